#include "formats/go/sl-go-frames.h"

/* Only generic functions over deeply nested types come near it. */
#define MOST_NAME_CHARACTERS 1024

typedef struct
{
  const GoTables *tables;
  SlStringPool *names;
  GoStackFunc func;
  gpointer data;
  GoFrames frames;
  SlIdMap known; /* a string's ID, to an index of texts */
  SL_VEC (GoFunction) texts;
  GError *error;
} Reader;

/* A name is matched by its beginning. */
static const struct
{
  const char *prefix;
  guint mark;
} marks[] = {
  { "internal/poll.(*FD).Accept", GO_IN_ACCEPT },
  { "sync.(*Mutex).Lock", GO_IN_LOCK },
  { "sync.(*RWMutex).Lock", GO_IN_LOCK },
  { "sync.(*RWMutex).RLock", GO_IN_LOCK },
  { "database/sql.(*DB).conn", GO_IN_POOL },
  { "golang.org/x/sync/semaphore.(*Weighted).Acquire", GO_IN_POOL },
  { "internal/poll.(*fdMutex).", GO_IN_POOL },
  { "runtime.asyncPreempt", GO_IN_CHANCE },
  { "runtime.mallocgc", GO_IN_CHANCE },
  { "runtime.gcStart", GO_IN_CHANCE },
  { "sync.(*Mutex).", GO_IN_CHANCE },
  { "sync.(*RWMutex).", GO_IN_CHANCE },
  { "net/http.(*body).", GO_IN_BODY },
  { "net/http/pprof.Trace", GO_IN_RECORDING },
};

static guint
find_marks (const char *name)
{
  guint found = go_server_find (name) != NULL && go_function_classify (name) == GO_FUNCTION_LIBRARY ? GO_IN_SERVER : 0;

  for (gsize i = 0; i < G_N_ELEMENTS (marks); i++)
    found |= g_str_has_prefix (name, marks[i].prefix) ? marks[i].mark : 0;
  return found;
}

static GoFunction
read_text (Reader *self, guint64 id)
{
  guint32 *index = sl_id_map_put (&self->known, id);

  if (*index == SL_NONE)
    {
      g_autofree char *text = self->error == NULL ? go_tables_read_string (self->tables, id, &self->error) : NULL;

      if (text != NULL && g_utf8_strlen (text, -1) > MOST_NAME_CHARACTERS)
        *g_utf8_offset_to_pointer (text, MOST_NAME_CHARACTERS) = '\0';

      const char *name = sl_string_pool_get (self->names, sl_string_pool_add (self->names, text != NULL ? text : ""));

      *index = self->texts.len;
      *sl_vec_push (&self->texts) = (GoFunction){ name, go_function_classify (name), find_marks (name) };
    }
  g_assert (self->texts.at != NULL);
  return self->texts.at[*index];
}

static void
name_frames (guint index, const GoRawFrames *raw, gpointer data)
{
  Reader *self = data;

  self->frames.len = 0;
  for (guint i = raw->len; i-- > 0;)
    {
      GoFunction function = read_text (self, raw->at[i].function);
      gboolean has_file = function.class == GO_FUNCTION_CLOSURE || function.class == GO_FUNCTION_SERVES;
      const char *file = has_file ? read_text (self, raw->at[i].file).name : "";

      *sl_vec_push (&self->frames) = (GoFrame){ function, file, raw->at[i].line };
    }
  self->func (index, &self->frames, self->data);
}

gboolean
go_frames_foreach (const GoTables *tables, SlStringPool *names, GoStackFunc func, gpointer data, GError **error)
{
  Reader reader = { tables, names, func, data };
  gboolean is_read = go_tables_foreach_stack (tables, GO_MOST_WHOLE_FRAMES, name_frames, &reader, error);

  sl_vec_clear (&reader.frames);
  sl_vec_clear (&reader.texts);
  sl_id_map_clear (&reader.known);
  if (reader.error == NULL)
    return is_read;
  g_propagate_error (is_read ? error : NULL, reader.error);
  return FALSE;
}
