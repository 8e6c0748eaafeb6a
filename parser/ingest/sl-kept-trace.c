#include "ingest/sl-kept-trace.h"

#include "io/sl-cursor.h"

#define NAME "trace"

/* The same texts, in the same order, are written and read. Any may be NULL. */
#define TEXTS_OF_TRACE(self)                                                                                           \
  {                                                                                                                    \
    &(self)->version, &(self)->title, &(self)->origin                                                                  \
  }
#define TEXTS_OF_TRACK(track)                                                                                          \
  {                                                                                                                    \
    &(track)->name, &(track)->remark, &(track)->group                                                                  \
  }
#define N_TEXTS 3

static void
put_present_texts (GString *out, const char *const *const texts[N_TEXTS])
{
  for (guint i = 0; i < N_TEXTS; i++)
    if (*texts[i] != NULL)
      sl_put_text (out, *texts[i]);
}

static void
read_present_texts (SlLoadedTrace *self, SlCursor *in, const char **const texts[N_TEXTS])
{
  for (guint i = 0; i < N_TEXTS; i++)
    if (*texts[i] != NULL)
      *texts[i] = sl_loaded_trace_keep_text (self, "%s", sl_cursor_text (in));
}

void
sl_loaded_trace_keep (const SlLoadedTrace *self, SlDiskCache *cache)
{
  const SlSegmentFile *segment_file = (const SlSegmentFile *) self->segments;
  g_autoptr (GString) out = g_string_new (NULL);

  g_string_append_len (out, (const char *) self, offsetof (SlLoadedTrace, losses));
  put_present_texts (out, (const char *const *const[]) TEXTS_OF_TRACE (self));
  sl_put_vec (out, &self->losses);
  for (SlWarningLevel level = 0; level < SL_N_WARNING_LEVELS; level++)
    sl_put_texts (out, self->warnings[level]);
  sl_put_texts (out, self->facts);

  sl_put_vec (out, &self->tracks);
  SL_VEC_FOREACH (track, &self->tracks)
    put_present_texts (out, (const char *const *const[]) TEXTS_OF_TRACK (track));

  sl_put_varint (out, self->callsites->len);
  for (guint i = 0; i < self->callsites->len; i++)
    sl_callsite_save (self->callsites->pdata[i], out);

  sl_sample_table_save (self->samples, out);
  sl_put_vec (out, &self->label_file.blocks);
  sl_put_vec (out, &segment_file->stored);
  sl_disk_cache_put (cache, NAME, out, segment_file->file);
}

gboolean
sl_loaded_trace_restore (SlLoadedTrace *self, SlDiskCache *cache, const SlSegmentFileOptions *options)
{
  SlBlockFile *blocks = NULL;
  g_autoptr (GBytes) head = sl_disk_cache_get (cache, NAME, &blocks);

  if (head == NULL)
    return FALSE;

  SlSegmentFile *segment_file = sl_segment_file_new (self, options);
  SlCursor in = sl_cursor_for_bytes (head);

  memcpy (self, sl_cursor_take (&in, offsetof (SlLoadedTrace, losses)), offsetof (SlLoadedTrace, losses));
  read_present_texts (self, &in, (const char **const[]) TEXTS_OF_TRACE (self));
  sl_cursor_vec (&in, &self->losses);
  for (SlWarningLevel level = 0; level < SL_N_WARNING_LEVELS; level++)
    sl_cursor_texts (&in, self->warnings[level]);
  sl_cursor_texts (&in, self->facts);

  sl_cursor_vec (&in, &self->tracks);
  SL_VEC_FOREACH (track, &self->tracks)
    read_present_texts (self, &in, (const char **const[]) TEXTS_OF_TRACK (track));

  for (guint64 left = sl_cursor_varint (&in); left > 0; left--)
    g_ptr_array_add (self->callsites, sl_callsite_restore (&in));

  sl_sample_table_restore (self->samples, &in);
  sl_cursor_vec (&in, &self->label_file.blocks);
  sl_cursor_vec (&in, &segment_file->stored);
  sl_block_file_unref (segment_file->file);
  segment_file->file = blocks;
  sl_segment_file_list_segments (segment_file);
  self->segments = &segment_file->parent;
  return TRUE;
}
