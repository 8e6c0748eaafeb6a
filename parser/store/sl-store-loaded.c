/* An unsegmented format's way into the table of segments. All of it happens before anybody else has the store. */

#include <glib/gi18n-lib.h>

#include "ingest/sl-coverage.h"
#include "ingest/sl-segmenter.h"
#include "store/sl-store-private.h"

static SlRange
counted_starts (const SlSegment *segment)
{
  SlRange starts = SL_RANGE_EMPTY;

  for (SlKind kind = 0; kind < SL_N_KINDS; kind++)
    SL_VEC_FOREACH (span, &segment->spans[kind])
      if (span->flags & SL_SPAN_COUNTED)
        sl_range_include (&starts, span->start, span->start);
  return starts;
}

static int
compare_instants (gconstpointer a, gconstpointer b, gpointer unused)
{
  return SL_COMPARE (((const SlInstant *) a)->time, ((const SlInstant *) b)->time);
}

static void
add_records (SlStore *self)
{
  SlLoadedTrace *loaded = self->loaded;

  for (SlKind kind = 0; kind < SL_N_KINDS; kind++)
    if (self->options.kinds & SL_KIND_BIT (kind))
      sl_spans_measure_children (&loaded->spans[kind]);

  g_autoptr (SlSegmenter) segmenter =
      sl_segmenter_new (loaded, self->format->track_types, self->options.kinds,
                        (guint) MIN (self->options.segment_size / sizeof (SlSpan), G_MAXINT / 2));
  guint32 instant = 0;

  g_qsort_with_data (loaded->instants.at, (int) loaded->instants.len, sizeof (SlInstant), compare_instants, NULL);
  for (SlSegment *segment; (segment = sl_segmenter_next (segmenter)) != NULL;)
    {
      SlRecord record = {
        .info.time = segment->time, .starts = counted_starts (segment), .finished = segment, .first_instant = instant
      };

      while (instant < loaded->instants.len && loaded->instants.at[instant].time <= segment->time.to)
        instant++;
      record.end_instant = instant;
      *sl_vec_push (&self->records) = record;
    }
}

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

gboolean
sl_store_read_loaded (SlStore *self, const SlReading *reading, GError **error)
{
  SlLoadedTrace *loaded = self->loaded = sl_loaded_trace_new ();
  g_autoptr (GError) failure = NULL;
  gboolean is_read = self->format->read (reading, loaded, &failure);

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
    {
      g_propagate_error (error, g_steal_pointer (&failure));
      return FALSE;
    }

  add_rows (self);
  if (loaded->segment_file == NULL)
    add_records (self);
  else
    SL_VEC_FOREACH (segment, &loaded->segment_file->segments)
      *sl_vec_push (&self->records) = (SlRecord){ .info.time = segment->time, .starts = segment->starts };
  sl_loaded_trace_drop_spans (loaded);

  self->status = (SlStoreStatus){
    .n_units = 1,
    .n_segments = self->records.len,
    .n_linked = self->records.len,
    .is_scanned = TRUE,
    .is_linked = TRUE,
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

typedef struct
{
  SlEvent parent;
  const char *text;
  const char *track;
} TextEvent;

static void
read_fields (const SlEvent *event, SlFields *fields)
{
  sl_fields_add_text (fields, "message", ((const TextEvent *) event)->text, -1);
}

static char *
describe_track (const SlEvent *event)
{
  return g_strdup (((const TextEvent *) event)->track);
}

static const SlEventClass text_event_class = { .read_fields = read_fields, .describe_track = describe_track };

void
sl_store_dispatch_loaded (SlStore *self, guint index, SlEventConsumer consumer, gpointer data)
{
  const SlLoadedTrace *loaded = self->loaded;
  SlRecord record = sl_store_get_record (self, index);
  g_autofree SlEventHandler *handlers = g_new0 (SlEventHandler, record.end_instant - record.first_instant + 1);
  g_auto (SlIdMap) by_text = { 0 };

  for (guint32 i = record.first_instant; i < record.end_instant; i++)
    {
      const SlInstant *instant = &loaded->instants.at[i];
      const SlNamedTrack *track = &loaded->tracks.at[instant->track];
      TextEvent event = { { &text_event_class, instant->time, i, sl_loaded_trace_row_of (instant->track), 0,
                            track->type },
                          sl_string_pool_get (loaded->texts, instant->text),
                          track->name };
      guint32 *handler = sl_id_map_put (&by_text, instant->text);

      if (*handler == SL_NONE)
        handlers[ *handler = by_text.len - 1] = consumer (&(SlEventCallsite){ event.text, "", "", SL_EVENT_LOG }, data);
      if (handlers[*handler].call != NULL)
        handlers[*handler].call (&event.parent, handlers[*handler].data);
    }
}
