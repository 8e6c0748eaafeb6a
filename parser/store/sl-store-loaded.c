/* An unsegmented format's way into the table of segments. All of it happens before anybody else has the store. */

#include <glib/gi18n-lib.h>

#include "ingest/sl-kept-trace.h"
#include "ingest/sl-segmenter.h"
#include "store/sl-store-private.h"

/* A span in a segment file takes about as long to explain as so many bytes of a segmented trace. */
#define BYTES_FOR_A_SPAN 100

static int
compare_ranks (gconstpointer a, gconstpointer b)
{
  return SL_COMPARE ((*(const SlNamedTrack *const *) a)->rank, (*(const SlNamedTrack *const *) b)->rank);
}

static void
add_rows (SlStore *self, const SlLoadedTrace *loaded)
{
  g_autoptr (GPtrArray) grouped = g_ptr_array_new ();

  SL_VEC_FOREACH (track, &loaded->tracks)
    if (track->group != NULL)
      g_ptr_array_add (grouped, track);
  g_ptr_array_sort (grouped, compare_ranks);
  for (guint i = 0; i < grouped->len; i++)
    sl_rows_add_group (self->rows, ((const SlNamedTrack *) grouped->pdata[i])->group);

  SL_VEC_FOREACH (track, &loaded->tracks)
    {
      const char *group = self->format->track_types[track->type].group;
      sl_rows_add_named (self->rows,
                         sl_rows_add_group (self->rows, track->group != NULL ? track->group
                                                        : group != NULL      ? _ (group)
                                                                             : ""),
                         track);
    }
}

static gboolean
import (SlStore *self, SlLoadedTrace *loaded, const SlReading *reading, SlDiskCache *cache, GError **error)
{
  g_autoptr (GError) failure = NULL;
  gboolean is_read = self->format->importer->read (reading, loaded, &failure);

  for (guint i = 0; i < reading->n_sources; i++)
    {
      const char *damage = sl_source_get_damage (reading->sources[i]);

      if (damage == NULL)
        continue;
      loaded->truncated = TRUE;
      sl_loaded_trace_warn (loaded, SL_WARN_OF_LOSS, "%s", damage);
      g_prefix_error (&failure, "%s ", damage);
    }
  if (!is_read)
    g_propagate_error (error, g_steal_pointer (&failure));
  else
    self->status.is_import_kept &= cache != NULL && sl_loaded_trace_keep (loaded, cache, reading->segment_file.folder);
  return is_read;
}

gboolean
sl_store_import (SlStore *self, SlSubtraceReader *reader, const SlReading *reading, SlDiskCache *cache, GError **error)
{
  SlLoadedTrace *loaded = reader->loaded = sl_loaded_trace_new ();
  gboolean is_restored =
      cache != NULL && sl_loaded_trace_restore (loaded, cache, reading->sources, &reading->segment_file);

  if (!is_restored && !import (self, loaded, reading, cache, error))
    return FALSE;
  self->status.has_index &= cache != NULL;
  self->status.is_restored &= is_restored;
  reader->about.wall_clock = loaded->wall_clock;
  reader->about.truncated = loaded->truncated;
  return TRUE;
}

static void
add_segments (SlStore *self, SlSubtraceReader *reader)
{
  SlLoadedTrace *loaded = reader->loaded;
  gboolean is_in_memory = loaded->segments == NULL;

  loaded->offset = reader->about.offset;
  loaded->n_rows_before = (guint32) self->status.n_tracks;
  loaded->file = reader->about.name;
  sl_rows_begin_subtrace (self->rows, reader->index, reader->about.name);
  add_rows (self, loaded);
  if (is_in_memory)
    loaded->segments = sl_segmenter_cut (loaded, self->format->track_types, self->options.kinds,
                                         (guint) MIN (self->options.segment_size / sizeof (SlSpan), G_MAXINT / 4));
  reader->about.first_segment = self->records.len;
  SL_VEC_FOREACH (segment, &loaded->segments->segments)
    *sl_vec_push (&self->records) = (SlRecord){ .info.time = sl_range_shift (segment->time, loaded->offset),
                                                .subtrace = reader->index,
                                                .starts = sl_range_shift (segment->starts, loaded->offset),
                                                .resident = segment->resident };
  reader->about.end_segment = self->records.len;
  reader->about.time = sl_range_shift (loaded->time, loaded->offset);
  sl_loaded_trace_drop_spans (loaded);
  self->status.is_in_memory = is_in_memory;
  self->status.lacks_events = (is_in_memory && loaded->instants.len == 0)
                              || !(self->format->kinds & SL_KIND_BIT (SL_KIND_EVENT) || is_in_memory);
}

static void
add_values (SlStore *self, const SlSampleTable *samples)
{
  SL_VEC_FOREACH (value, &samples->values)
    {
      gboolean is_new = TRUE;

      SL_VEC_FOREACH (known, &self->values)
        is_new &= !g_str_equal (known->id, value->id);
      if (is_new)
        *sl_vec_push (&self->values) = *value;
    }
  *sl_vec_push (&self->values) = (SlValue){ 0 };
  self->values.len--;
}

static void
add_status (SlStoreStatus *status, const SlSubtraceReader *reader)
{
  const SlLoadedTrace *loaded = reader->loaded;

  status->n_units++;
  status->n_bytes += BYTES_FOR_A_SPAN * loaded->segments->n_stored_spans;
  status->uses_given_rate |= loaded->uses_given_rate;
  status->assumed_rate = loaded->assumed_rate;
  status->truncated |= loaded->truncated;
  status->has_loss |= loaded->warnings[SL_WARN_OF_LOSS]->len > 0;
  status->guesses_rate |= loaded->warnings[SL_WARN_OF_RATE]->len > 0;
  status->n_routine_warnings += loaded->warnings[SL_WARN_OF_ROUTINE]->len;
  status->n_lost_events += loaded->n_lost_events;
  status->n_tracks += loaded->tracks.len;
  sl_range_include (&status->time, reader->about.time.from, reader->about.time.to);
  /* Profiles count one after another, as pprof has it. */
  if (reader->index == 0 || loaded->profile != NULL)
    sl_time_add (&status->duration, loaded->duration);
  else
    status->duration = status->time.to - status->time.from;
  if (loaded->profile != NULL && loaded->wall_clock != 0
      && (status->wall_clock == 0 || loaded->wall_clock < status->wall_clock))
    status->wall_clock = loaded->wall_clock;
}

static gboolean
merge_profiles (SlStore *self, GError **error)
{
  SlLoadedTrace *merged = self->merged = sl_loaded_trace_new ();

  merged->profile = sl_profile_new ();
  merged->title = self->loaded->title;
  merged->version = self->loaded->version;
  self->loaded = merged;
  self->status.relation = SL_FILES_UNCLEAR;
  for (guint i = 0; i < self->subtraces->len; i++)
    {
      const SlSubtraceReader *reader = sl_store_reader_at (self, i);

      if (!sl_profile_merge (merged->profile, reader->loaded->profile, reader->about.name, error))
        return FALSE;
      g_clear_pointer (&reader->loaded->profile, sl_profile_free);
    }
  sl_stack_table_seal (merged->profile->table);
  return TRUE;
}

gboolean
sl_store_add_loaded (SlStore *self, GError **error)
{
  self->loaded = sl_store_reader_at (self, 0)->loaded;
  self->version = g_intern_string (self->loaded->version);
  self->status.time = SL_RANGE_EMPTY;
  for (guint i = 0; i < self->subtraces->len; i++)
    {
      add_segments (self, sl_store_reader_at (self, i));
      add_values (self, sl_store_reader_at (self, i)->loaded->samples);
      add_status (&self->status, sl_store_reader_at (self, i));
    }
  self->status.n_segments = self->status.n_linked = self->records.len;
  self->status.is_scanned = self->status.is_linked = TRUE;
  if (self->loaded->profile != NULL)
    return self->subtraces->len == 1 || merge_profiles (self, error);
  sl_store_relate_subtraces (self);
  return TRUE;
}
