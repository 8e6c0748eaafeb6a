#include "formats/tracing/sl-tracing-private.h"

#include <glib/gi18n-lib.h>

/* So many come before the spans. More would push those out of view. */
#define FEW_THREADS 8
/* Each reading but the last has learnt of more fields that record() replaces. */
#define MOST_READINGS 8

static const char *const no_keys[] = { NULL };

static const SlTrackType track_types[] = {
  [TRACING_SPAN_TRACK] = { .shape = SL_TRACK_FIXED, .telling_keys = no_keys },
  [TRACING_THREAD_TRACK] = { .shape = SL_TRACK_FIXED,
                             .kind = SL_KIND_CPU_SLICE,
                             .has_events = TRUE,
                             .tick_titles = { N_ ("Event"), N_ ("Warning or error"),
                                              N_ ("A span is created or closed") },
                             .telling_keys = no_keys },
};

static void
tracing_clear (Tracing *self)
{
  sl_json_stream_clear (&self->stream);
  sl_sorter_free (self->sort_records);
  tracing_index_free (self->index);
  sl_vec_clear (&self->own.fields);
  sl_vec_clear (&self->other.fields);
  SL_VEC_FOREACH (cpu_slices, &self->entered)
    sl_vec_clear (cpu_slices);
  sl_vec_clear (&self->entered);
  sl_vec_clear (&self->just_created);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Tracing, tracing_clear)

static void
play_sort_record (const TracingSortRecord *sort_record, gint64 origin, guint32 slots, SlSegmentFileBuilder *builder)
{
  guint32 related = sort_record->parent != 0 ? sl_segment_file_builder_find (builder, sort_record->parent) : SL_NONE;

  if (sort_record->type == TRACING_SORT_RECORD_LINE)
    {
      sl_segment_file_builder_add_event (builder, sort_record->key.place, sort_record->callsite, sort_record->track,
                                         sort_record->is_log ? related : SL_NONE, sort_record->level,
                                         sort_record->is_log ? SL_EVENT_LOG : SL_EVENT_PLAIN);
      if (sort_record->tick != SL_NONE)
        sl_segment_file_builder_add_tick (builder, sort_record->tick, sort_record->track);
      return;
    }

  SlSpanDraft draft = { .span = { .start = sort_record->time.from - origin,
                                  .end = sort_record->time.to - origin,
                                  .callsite = sort_record->callsite,
                                  .track = sort_record->track,
                                  .parent = SL_NONE,
                                  .flags = sort_record->flags },
                        .labels = { sort_record->key.place },
                        .slots = slots };
  if (sort_record->type == TRACING_SORT_RECORD_CPU_SLICE)
    {
      const SlSpan *span = related != SL_NONE ? sl_segment_file_builder_peek (builder, related) : NULL;

      draft.span.source.row = span != NULL ? sl_loaded_trace_row_of (span->track) : SL_NONE;
      draft.span.source.depth = span != NULL ? span->depth : 0;
    }
  else
    {
      draft.span.track = SL_NONE;
      draft.span.parent = related;

      draft.span.busy_ns = sort_record->busy_ns;
      draft.reach = sort_record->reach - origin;
      draft.key = sort_record->id;
      draft.is_uncounted = sort_record->flags == SL_SPAN_INCOMPLETE;
    }
  sl_segment_file_builder_add_span (builder, &draft);
}

static gboolean
read_once (const SlReading *reading, SlLoadedTrace *loaded, SlIdMap *replaced, gboolean may_learn,
           gboolean *must_repeat, GError **error)
{
  g_auto (Tracing) self = { loaded,
                            .sort_records = sl_reading_new_sorter (reading, sizeof (TracingSortRecord)),
                            .time = SL_RANGE_EMPTY_WIDE,
                            .index = tracing_index_new (),
                            .replaced = replaced,
                            .may_learn = may_learn };

  loaded->title = _ ("Rust log");
  sl_json_stream_init (&self.stream, reading->sources[0], reading->cancellable);
  if (!tracing_read_lines (&self, must_repeat, error))
    return FALSE;
  if (*must_repeat)
    return TRUE;

  SL_VEC_FOREACH (thread, &loaded->tracks)
    thread->rank = loaded->tracks.len <= FEW_THREADS ? -1 : SL_SLOT_RANKS;

  g_autoptr (SlSegmentFileBuilder) builder = sl_segment_file_builder_new (loaded, &reading->segment_file);
  guint32 slots =
      sl_segment_file_builder_add_slots (builder, &(SlNamedTrack){ .type = TRACING_SPAN_TRACK, .group = _ ("Spans") });
  for (const TracingSortRecord *sort_record;
       (sort_record = sl_sorter_next (self.sort_records)) != NULL
       && sl_segment_file_builder_advance (builder, sort_record->key.time - self.time.from);)
    play_sort_record (sort_record, self.time.from, slots, builder);
  return sl_sorter_check (self.sort_records, error) && sl_segment_file_builder_finish (builder, error);
}

static gboolean
read_log (const SlReading *reading, SlLoadedTrace *loaded, GError **error)
{
  g_auto (SlIdMap) replaced = { 0 };

  for (guint n_readings = 1;; n_readings++, sl_loaded_trace_reset (loaded))
    {
      gboolean must_repeat = FALSE;

      if (!read_once (reading, loaded, &replaced, n_readings < MOST_READINGS, &must_repeat, error))
        return FALSE;
      if (!must_repeat)
        return TRUE;
    }
}

const SlFormat sl_tracing_format = {
.id = "rust-tracing",
.kinds = SL_KIND_BIT (SL_KIND_REGION) | SL_KIND_BIT (SL_KIND_EVENT) | SL_KIND_BIT (SL_KIND_CPU_SLICE),
.track_types = track_types,
.traits = 1u << SL_TRAIT_LEVEL,
.has_exact_times = TRUE, .values = (const SlValue[]){ SL_VALUE_WALL, { 0 } },
.texts = { .title = "Rust", .region_hint = N_ ("To record spans, add .with_span_events(FmtSpan::NEW | FmtSpan::CLOSE) to the subscriber."), .level_titles = { [SL_LEVEL_ERROR] = N_ ("Error"), N_ ("Warning"), N_ ("Info"), N_ ("Debug"), N_ ("Trace") }, },
.detector = { .find_record = tracing_find_record },
.importer = &(const SlFormatImporter){ read_log, &tracing_segment_file_class },
};
