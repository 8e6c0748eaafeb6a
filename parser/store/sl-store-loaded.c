/* An unsegmented format's way into the table of segments. All of it happens before anybody else has the store. */

#include <glib/gi18n-lib.h>

#include "ingest/sl-kept-trace.h"
#include "ingest/sl-segmenter.h"
#include "store/sl-store-private.h"

static int
compare_ranks (gconstpointer a, gconstpointer b)
{
  return SL_COMPARE ((*(const SlNamedTrack *const *) a)->rank, (*(const SlNamedTrack *const *) b)->rank);
}

static void
add_rows (SlStore *self)
{
  g_autoptr (GPtrArray) grouped = g_ptr_array_new ();

  SL_VEC_FOREACH (track, &self->loaded->tracks)
    if (track->group != NULL)
      g_ptr_array_add (grouped, track);
  g_ptr_array_sort (grouped, compare_ranks);
  for (guint i = 0; i < grouped->len; i++)
    sl_rows_add_group (self->rows, ((const SlNamedTrack *) grouped->pdata[i])->group);

  SL_VEC_FOREACH (track, &self->loaded->tracks)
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
import (SlStore *self, const SlReading *reading, GError **error)
{
  SlLoadedTrace *loaded = self->loaded;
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
  else if (self->disk_cache != NULL)
    sl_loaded_trace_keep (loaded, self->disk_cache);
  return is_read;
}

gboolean
sl_store_read_loaded (SlStore *self, const SlReading *reading, GError **error)
{
  SlLoadedTrace *loaded = self->loaded = sl_loaded_trace_new ();
  gboolean is_restored =
      self->disk_cache != NULL && sl_loaded_trace_restore (loaded, self->disk_cache, &reading->segment_file);

  if (!is_restored && !import (self, reading, error))
    return FALSE;
  add_rows (self);
  gboolean is_in_memory = loaded->segments == NULL;

  if (is_in_memory)
    loaded->segments = sl_segmenter_cut (loaded, self->format->track_types, self->options.kinds,
                                         (guint) MIN (self->options.segment_size / sizeof (SlSpan), G_MAXINT / 4));
  SL_VEC_FOREACH (segment, &loaded->segments->segments)
    *sl_vec_push (&self->records) =
        (SlRecord){ .info.time = segment->time, .starts = segment->starts, .resident = segment->resident };
  sl_loaded_trace_drop_spans (loaded);

  self->status = (SlStoreStatus){
    .n_units = 1,
    .n_segments = self->records.len,
    .n_linked = self->records.len,
    .is_scanned = TRUE,
    .is_linked = TRUE,
    .has_index = reading->segment_file.class != NULL,
    .is_restored = is_restored,
    .is_in_memory = is_in_memory,
    .lacks_events = (is_in_memory && loaded->instants.len == 0)
                    || !(self->format->kinds & SL_KIND_BIT (SL_KIND_EVENT) || is_in_memory),
    .uses_given_rate = loaded->uses_given_rate,
    .assumed_rate = loaded->assumed_rate,
    .truncated = loaded->truncated,
    .has_loss = loaded->warnings[SL_WARN_OF_LOSS]->len > 0,
    .guesses_rate = loaded->warnings[SL_WARN_OF_RATE]->len > 0,
    .n_routine_warnings = loaded->warnings[SL_WARN_OF_ROUTINE]->len,
    .time = loaded->time,
    .duration = loaded->duration,
    .wall_clock = loaded->wall_clock,
    .n_lost_events = loaded->n_lost_events,
    .n_tracks = loaded->tracks.len,
  };
  return TRUE;
}
