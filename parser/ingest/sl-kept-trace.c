#include "ingest/sl-kept-trace.h"

#include "io/sl-cursor.h"

#define NAME "trace"

/* The same functions write a trace and read it back, so its layout is stated once. Structures go as they lie in memory,
 * and their texts follow them. */
typedef struct
{
  SlLoadedTrace *trace;
  GString *out; /* NULL while reading */
  SlCursor in;
  SlBlockFile *blocks;
  gboolean has_failed;
} Transfer;

static gboolean
is_reading (const Transfer *self)
{
  return self->out == NULL;
}

/* Parts of any sort */

static guint64
transfer_number (Transfer *self, guint64 number)
{
  if (is_reading (self))
    return sl_cursor_varint (&self->in);
  sl_put_varint (self->out, number);
  return number;
}

static void
transfer_bytes (Transfer *self, gpointer bytes, gsize size)
{
  if (is_reading (self))
    memcpy (bytes, sl_cursor_take (&self->in, size), size);
  else
    g_string_append_len (self->out, bytes, (gssize) size);
}

static void
transfer_text (Transfer *self, const char **text)
{
  gboolean is_present = transfer_number (self, *text != NULL) != 0;

  if (is_reading (self))
    *text = is_present ? g_string_chunk_insert (self->trace->kept, sl_cursor_text (&self->in)) : NULL;
  else if (*text != NULL)
    sl_put_text (self->out, *text);
}

static void
transfer_texts (Transfer *self, GPtrArray *texts)
{
  if (is_reading (self))
    sl_cursor_texts (&self->in, texts);
  else
    sl_put_texts (self->out, texts);
}

static void
transfer_pool (Transfer *self, SlStringPool *pool)
{
  if (is_reading (self))
    sl_cursor_pool (&self->in, pool);
  else
    sl_put_pool (self->out, pool);
}

/* The first set is the empty one, which every table begins with. */
static void
transfer_labels (Transfer *self, GPtrArray *sets)
{
  for (guint64 i = 1, count = transfer_number (self, sets->len); i < count; i++)
    {
      gsize size = transfer_number (self, is_reading (self) ? 0 : g_ref_string_length (sets->pdata[i]));

      if (is_reading (self))
        g_ptr_array_add (sets, g_ref_string_new_len ((const char *) sl_cursor_take (&self->in, size), (gssize) size));
      else
        transfer_bytes (self, sets->pdata[i], size);
    }
}

/* An array is a block of its own, so that neither way needs a second copy of it in memory. Returns @items, or new ones
 * in their place, and sets @count to 0 if they cannot be read. */
static gpointer
transfer_array (Transfer *self, gpointer items, guint *count, gsize item_size)
{
  SlBlock block = { 0 };

  if (!is_reading (self) && *count > 0 && !self->has_failed)
    self->has_failed = !sl_block_file_append_plain (self->blocks, items, *count * item_size, &block, NULL);
  transfer_bytes (self, &block, sizeof block);
  if (!is_reading (self))
    return items;

  GBytes *bytes = block.size > 0 ? sl_block_file_read (self->blocks, &block, NULL) : NULL;

  self->has_failed |= block.size > 0 && bytes == NULL;
  *count = bytes != NULL ? (guint) (block.size / item_size) : 0;
  g_free (items);
  return bytes != NULL ? g_bytes_unref_to_data (bytes, &(gsize){ 0 }) : NULL;
}

#define transfer_vec(self, vec)                                                                                        \
  ((vec)->at = transfer_array (self, (vec)->at, &(vec)->len, sizeof *(vec)->at),                                       \
   (vec)->capacity = is_reading (self) ? (vec)->len : (vec)->capacity)

static void
transfer_string (Transfer *self, GString *string)
{
  guint size = (guint) string->len;

  if (is_reading (self))
    {
      g_autofree char *bytes = transfer_array (self, NULL, &size, 1);

      g_string_append_len (string, bytes, size);
    }
  else
    transfer_array (self, string->str, &size, 1);
}

/* The parts of a trace */

static void
transfer_profile (Transfer *self, SlProfile *profile)
{
  transfer_string (self, profile->frames_with_lines);
  transfer_pool (self, profile->names_with_lines);
  transfer_vec (self, &profile->functions);
  transfer_pool (self, profile->table->names);
  transfer_vec (self, &profile->table->frames);
  transfer_vec (self, &profile->table->ends);
  transfer_vec (self, &profile->records);
  transfer_vec (self, &profile->amounts);
  transfer_labels (self, profile->labels);
  transfer_pool (self, profile->label_keys);
  transfer_bytes (self, &profile->default_value, sizeof *profile - offsetof (SlProfile, default_value));

  for (guint64 i = 0, count = transfer_number (self, profile->values.len); i < count; i++)
    {
      SlValue value = is_reading (self) ? (SlValue){ 0 } : profile->values.at[i];

      transfer_bytes (self, &value, sizeof value);
      transfer_text (self, &value.id);
      transfer_text (self, &value.title);
      transfer_text (self, &value.meaning);
      if (is_reading (self))
        sl_profile_add_value (profile, &value);
    }
}

static void
transfer_boot (Transfer *self, SlBootFacts *boot)
{
  const char *shareable = boot->shareable;

  transfer_bytes (self, &boot->finished, sizeof boot->finished);
  transfer_text (self, &boot->end_title);
  transfer_vec (self, &boot->units);
  SL_VEC_FOREACH (unit, &boot->units)
    transfer_text (self, &unit->name);
  transfer_vec (self, &boot->dependencies);
  transfer_text (self, &shareable);
  if (is_reading (self))
    boot->shareable = g_strdup (shareable);
}

static void
transfer_build (Transfer *self, SlBuildFacts *build)
{
  transfer_vec (self, &build->jobs);
  SL_VEC_FOREACH (job, &build->jobs)
    transfer_text (self, &job->name);
  transfer_vec (self, &build->costs);
  SL_VEC_FOREACH (cost, &build->costs)
    transfer_text (self, &cost->name);
  transfer_bytes (self, &build->has_compilations, sizeof build->has_compilations);
}

static void
transfer_description (Transfer *self, SlLoadedTrace *trace)
{
  transfer_bytes (self, trace, offsetof (SlLoadedTrace, losses));
  transfer_text (self, &trace->version);
  transfer_text (self, &trace->title);
  transfer_text (self, &trace->origin);
  transfer_vec (self, &trace->losses);
  for (SlWarningLevel level = 0; level < SL_N_WARNING_LEVELS; level++)
    transfer_texts (self, trace->warnings[level]);
  transfer_texts (self, trace->facts);

  transfer_vec (self, &trace->tracks);
  SL_VEC_FOREACH (track, &trace->tracks)
    {
      transfer_text (self, &track->name);
      transfer_text (self, &track->remark);
      transfer_text (self, &track->group);
    }
  for (guint64 i = 0, count = transfer_number (self, trace->callsites->len); i < count; i++)
    if (is_reading (self))
      g_ptr_array_add (trace->callsites, sl_callsite_restore (&self->in));
    else
      sl_callsite_save (trace->callsites->pdata[i], self->out);
  transfer_boot (self, &trace->boot);
  transfer_build (self, &trace->build);
}

static void
transfer_in_memory (Transfer *self, SlLoadedTrace *trace)
{
  for (SlKind kind = 0; kind < SL_N_KINDS; kind++)
    transfer_vec (self, &trace->spans[kind]);
  transfer_labels (self, trace->labels);
  transfer_vec (self, &trace->flows);
  transfer_vec (self, &trace->instants);
  if (trace->instants.len > 0)
    transfer_pool (self, trace->texts);
  if (!transfer_number (self, trace->profile != NULL))
    return;
  if (is_reading (self))
    trace->profile = sl_profile_new ();
  transfer_profile (self, trace->profile);
}

/* All that leads into a segment file, but for its list of segments. */
static void
transfer_places (Transfer *self, SlLoadedTrace *trace)
{
  if (is_reading (self))
    sl_sample_table_restore (trace->samples, &self->in);
  else
    sl_sample_table_save (trace->samples, self->out);
  transfer_vec (self, &trace->label_file.blocks);
  transfer_vec (self, &trace->joined.sizes);
  transfer_string (self, trace->joined.tail);
}

/* The whole */

gboolean
sl_loaded_trace_keep (SlLoadedTrace *self, SlDiskCache *cache, const char *folder)
{
  SlSegmentFile *segment_file = (SlSegmentFile *) self->segments;
  g_autoptr (GString) out = g_string_new (NULL);
  g_autoptr (SlBlockFile) blocks =
      segment_file != NULL ? sl_block_file_ref (segment_file->file) : sl_block_file_new (folder);
  Transfer transfer = { self, out, .blocks = blocks };

  transfer_description (&transfer, self);
  if (segment_file == NULL)
    transfer_in_memory (&transfer, self);
  else
    {
      transfer_places (&transfer, self);
      transfer_vec (&transfer, &segment_file->stored);
    }
  if (!transfer.has_failed)
    sl_disk_cache_put (cache, NAME, out, blocks);
  return sl_disk_cache_has (cache, NAME);
}

static void
restore_segment_file (Transfer *transfer, SlLoadedTrace *self, SlSource *const *sources, SlSegmentFileOptions options)
{
  transfer_places (transfer, self);

  g_autoptr (SlSource) joined = self->joined.sizes.len > 0 ? sl_loaded_trace_join_sources (self, sources) : NULL;

  options.source = joined != NULL ? joined : options.source;

  SlSegmentFile *segment_file = sl_segment_file_new (self, &options);

  transfer_vec (transfer, &segment_file->stored);
  sl_block_file_unref (segment_file->file);
  segment_file->file = sl_block_file_ref (transfer->blocks);
  sl_segment_file_list_segments (segment_file);
  self->segments = &segment_file->parent;
}

gboolean
sl_loaded_trace_restore (SlLoadedTrace *self, SlDiskCache *cache, SlSource *const *sources,
                         const SlSegmentFileOptions *options)
{
  g_autoptr (SlBlockFile) blocks = NULL;
  g_autoptr (GBytes) head = sl_disk_cache_get (cache, NAME, &blocks);

  if (head == NULL)
    return FALSE;

  Transfer transfer = { self, .in = sl_cursor_for_bytes (head), .blocks = blocks };

  transfer_description (&transfer, self);
  if (options->class == NULL)
    transfer_in_memory (&transfer, self);
  else
    restore_segment_file (&transfer, self, sources, *options);
  if (transfer.has_failed)
    sl_loaded_trace_reset (self);
  return !transfer.has_failed;
}
