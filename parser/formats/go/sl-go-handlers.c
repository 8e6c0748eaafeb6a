#include "formats/go/sl-go-handlers.h"

/* Generations are read until one ends past this. The first picture waits for them. */
#define LEARNT_BYTES ((guint64) 4 * 1024 * 1024)

/* A pipe from a file has brought as much by then. */
#define PATIENCE (200 * G_TIME_SPAN_MILLISECOND)

struct _GoHandlers
{
  SlSource *source;
  GMutex lock;
  gboolean has_learnt;
  guint64 n_usable; /* bytes. A generation that begins later is not waited for */
  GCond arrived;
  gboolean is_provisional;
  GHashTable *wrappers; /* the names of functions that were seen to pass a request on */
  GHashTable *callees;  /* a place in the source, to the one function that is called there, or "" for several */
  GHashTable *firsts;   /* the names that come first after the last dispatcher */
  gboolean has_one_route;
};

GoHandlers *
go_handlers_new (SlSource *source)
{
  GoHandlers *self = g_new0 (GoHandlers, 1);

  self->source = source;
  self->n_usable = LEARNT_BYTES;
  g_mutex_init (&self->lock);
  g_cond_init (&self->arrived);
  self->wrappers = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  self->firsts = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  self->callees = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  return self;
}

void
go_handlers_free (GoHandlers *self)
{
  g_hash_table_unref (self->wrappers);
  g_hash_table_unref (self->firsts);
  g_hash_table_unref (self->callees);
  g_mutex_clear (&self->lock);
  g_cond_clear (&self->arrived);
  g_free (self);
}

static GoFunctionClass
class_at (const GoFrames *frames, guint index)
{
  return index < frames->len ? frames->at[index].function.class : GO_FUNCTION_LIBRARY;
}

static guint
skip_passing (const GoFrames *frames, guint index)
{
  while (class_at (frames, index) == GO_FUNCTION_PASSES)
    index++;
  return index;
}

/* The first frame that may be the handler, or 0. */
static guint
find_first_candidate (const GoFrames *frames)
{
  for (guint i = frames->len; i > 0; i--)
    if (class_at (frames, i - 1) == GO_FUNCTION_SERVES)
      return i - 1;
    else if (class_at (frames, i - 1) == GO_FUNCTION_DISPATCHES)
      return skip_passing (frames, i);
  return 0;
}

static gboolean
may_lead_on (const GoFrames *frames, guint index)
{
  return class_at (frames, index) == GO_FUNCTION_CLOSURE || class_at (frames, index) == GO_FUNCTION_SERVES;
}

/* Each copy of an inlined closure has a name of its own, so they are known by their place. */
static char *
dup_place (const GoFrame *frame)
{
  return g_strdup_printf ("%s:%" G_GUINT64_FORMAT, frame->file, frame->line);
}

static gboolean
calls_several (const GoHandlers *self, const GoFrame *frame)
{
  g_autofree char *place = dup_place (frame);

  return g_strcmp0 (g_hash_table_lookup (self->callees, place), "") == 0;
}

/* Learning */

static guint
find_in_request (const GoFrames *frames)
{
  return frames->len > 0 && go_server_find (frames->at[0].function.name) != NULL ? find_first_candidate (frames) : 0;
}

static void
learn_calls (guint index, const GoFrames *frames, gpointer data)
{
  GoHandlers *self = data;
  guint first = find_in_request (frames);

  for (guint i = 0; i < first; i++)
    if (go_function_is_own (class_at (frames, i)))
      g_hash_table_add (self->wrappers, g_strdup (frames->at[i].function.name));
  if (first > 0 && go_function_is_own (class_at (frames, first)))
    g_hash_table_add (self->firsts, g_strdup (frames->at[first].function.name));

  for (guint i = first, next; first > 0 && may_lead_on (frames, i); i = next)
    if (go_function_is_own (class_at (frames, next = skip_passing (frames, i + 1))))
      {
        char *place = dup_place (&frames->at[i]);
        const char *known = g_hash_table_lookup (self->callees, place), *callee = frames->at[next].function.name;

        g_hash_table_replace (self->callees, place,
                              g_strdup (known == NULL || g_str_equal (known, callee) ? callee : ""));
      }
}

static void
learn_wrappers (guint index, const GoFrames *frames, gpointer data)
{
  GoHandlers *self = data;

  for (guint i = find_in_request (frames); i > 0 && may_lead_on (frames, i); i = skip_passing (frames, i + 1))
    if (calls_several (self, &frames->at[i]))
      g_hash_table_add (self->wrappers, g_strdup (frames->at[i].function.name));
}

/* Sets @end to that of the generation at @offset, or to @offset itself if it is not whole. */
static gboolean
find_generation_end (SlSource *source, guint64 offset, guint64 *end, GError **error)
{
  guint64 number = 0;
  GoBatch batch;

  for (*end = offset;; *end = batch.offset + batch.size)
    {
      GoRead result = go_batch_read (source, *end, &batch, NULL, error);

      if (result != GO_READ_OK || batch.type == GO_END_OF_GENERATION || (number != 0 && batch.generation != number))
        {
          if (result == GO_READ_OK && batch.type == GO_END_OF_GENERATION)
            *end = batch.offset;
          return result != GO_READ_FAILED;
        }
      number = batch.generation;
    }
}

static gboolean
read_generations (GoHandlers *self, GError **error)
{
  for (guint64 offset = GO_HEADER_SIZE, end; offset < self->n_usable; offset = end)
    {
      if (!find_generation_end (self->source, offset, &end, error))
        return FALSE;
      if (end == offset)
        break;

      g_autoptr (GoTables) tables = go_tables_load (self->source, offset, end - offset, error);
      g_autoptr (SlStringPool) names = sl_string_pool_new ();

      if (tables == NULL || !go_frames_foreach (tables, names, learn_calls, self, error)
          || !go_frames_foreach (tables, names, learn_wrappers, self, error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
is_wrapper (gpointer name, gpointer unused, gpointer wrappers)
{
  return g_hash_table_contains (wrappers, name);
}

static gboolean
is_several (gpointer place, gpointer callee, gpointer unused)
{
  return *(const char *) callee == '\0';
}

gboolean
go_handlers_learn (GoHandlers *self, GError **error)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  for (gint64 deadline = g_get_monotonic_time () + PATIENCE; !self->has_learnt && self->n_usable < LEARNT_BYTES;)
    if (!g_cond_wait_until (&self->arrived, &self->lock, deadline))
      break;
  if (!self->has_learnt && read_generations (self, error))
    {
      self->is_provisional = self->n_usable < LEARNT_BYTES;
      g_hash_table_foreach_remove (self->firsts, is_wrapper, self->wrappers);
      self->has_one_route =
          g_hash_table_size (self->firsts) <= 1 && g_hash_table_find (self->callees, is_several, NULL) == NULL;
      self->has_learnt = TRUE;
    }
  return self->has_learnt;
}

static guint
count_forks (const GoHandlers *self)
{
  GHashTableIter iter;
  gpointer callee;
  guint count = 0;

  for (g_hash_table_iter_init (&iter, self->callees); g_hash_table_iter_next (&iter, NULL, &callee);)
    count += (guint) is_several (NULL, callee, NULL);
  return count;
}

/* What is learnt only grows, so its size tells whether it has changed. */
gboolean
go_handlers_hurry (gpointer data, guint64 offset, gboolean has_ended)
{
  GoHandlers *self = data;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  self->n_usable = has_ended ? LEARNT_BYTES : MIN (offset, LEARNT_BYTES);
  g_cond_broadcast (&self->arrived);
  if (!self->is_provisional || self->n_usable < LEARNT_BYTES)
    return FALSE;
  self->is_provisional = FALSE;

  GoHandlers *final = go_handlers_new (self->source);
  gboolean differs = go_handlers_learn (final, NULL)
                     && (final->has_one_route != self->has_one_route || count_forks (final) != count_forks (self)
                         || g_hash_table_size (final->wrappers) != g_hash_table_size (self->wrappers));

  go_handlers_free (final);
  return differs;
}

/* Finding */

/* Such as a file server or a reverse proxy, when the program gives it a route. */
static gboolean
is_library_handler (const GoFrames *frames, guint index)
{
  return index < frames->len
         && (g_str_has_suffix (frames->at[index].function.name, ".ServeHTTP")
             || g_str_equal (frames->at[index - 1].function.name, "net/http.HandlerFunc.ServeHTTP"));
}

guint
go_handlers_find (const GoHandlers *self, const GoFrames *frames)
{
  guint first = find_first_candidate (frames), shared = 0, index = first;

  if (first == 0 || !go_function_is_own (class_at (frames, first)))
    return first > 0 && is_library_handler (frames, first) ? first : 0;

  for (; go_function_is_own (class_at (frames, index)); index = skip_passing (frames, index + 1))
    {
      const GoFrame *frame = &frames->at[index];

      if (may_lead_on (frames, index) && calls_several (self, frame))
        continue;
      if (g_hash_table_contains (self->wrappers, frame->function.name))
        return 0;
      if (!may_lead_on (frames, index) || !self->has_one_route)
        return index;
      shared = shared != 0 ? shared : index;
    }
  return shared;
}
