#include "formats/go/sl-go-frames.h"

/* Only generic functions over deeply nested types come near it. */
#define MOST_NAME_CHARACTERS 1024

typedef struct
{
  const GoTables *tables;
  SlStringPool *names;
  SlIdMap known; /* a string's ID, to an index of texts */
  SL_VEC (GoFunction) texts;
  GError *error;
} Reader;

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
      *sl_vec_push (&self->texts) = (GoFunction){ name, go_function_classify (name) };
    }
  g_assert (self->texts.at != NULL);
  return self->texts.at[*index];
}

gboolean
go_frames_foreach (const GoTables *tables, SlStringPool *names, GoStackFunc func, gpointer data, GError **error)
{
  Reader reader = { tables, names };
  GoFrames frames = { 0 };

  for (guint index = 0; index < tables->stacks.len && reader.error == NULL; index++)
    {
      g_autoptr (GArray) raw = go_tables_read_raw_stack (tables, &tables->stacks.at[index], &reader.error);

      frames.len = 0;
      for (guint i = raw != NULL && raw->len <= GO_MOST_WHOLE_FRAMES ? raw->len : 0; i > 0; i--)
        {
          const GoRawFrame *ids = &g_array_index (raw, GoRawFrame, i - 1);
          GoFunction function = read_text (&reader, ids->function);
          gboolean has_file = function.class == GO_FUNCTION_CLOSURE || function.class == GO_FUNCTION_SERVES;
          const char *file = has_file ? read_text (&reader, ids->file).name : "";

          *sl_vec_push (&frames) = (GoFrame){ function, file, ids->line };
        }
      func (index, &frames, data);
    }

  sl_vec_clear (&frames);
  sl_vec_clear (&reader.texts);
  sl_id_map_clear (&reader.known);
  if (reader.error != NULL)
    g_propagate_error (error, reader.error);
  return reader.error == NULL;
}
