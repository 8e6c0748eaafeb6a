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
                             .kind = SL_KIND_TURN,
                             .has_events = TRUE,
                             .tick_titles = { N_ ("Event"), N_ ("Warning or error"),
                                              N_ ("A span is created or closed") },
                             .telling_keys = no_keys },
};

static void
tracing_clear (Tracing *self)
{
  sl_json_stream_clear (&self->stream);
  sl_sorter_free (self->marks);
  tracing_index_free (self->index);
  sl_vec_clear (&self->own.fields);
  sl_vec_clear (&self->other.fields);
  SL_VEC_FOREACH (turns, &self->entered)
    sl_vec_clear (turns);
  sl_vec_clear (&self->entered);
  sl_vec_clear (&self->just_created);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Tracing, tracing_clear)

static void
play_mark (const TracingMark *mark, gint64 origin, guint32 slots, SlArchiver *archiver)
{
  guint32 related = mark->parent != 0 ? sl_archiver_find (archiver, mark->parent) : SL_NONE;

  if (mark->type == TRACING_MARK_LINE)
    {
      sl_archiver_add_event (archiver, mark->key.place, mark->callsite, mark->track, mark->is_log ? related : SL_NONE,
                             mark->level, mark->is_log ? SL_EVENT_LOG : SL_EVENT_PLAIN);
      if (mark->tick != SL_NONE)
        sl_archiver_add_tick (archiver, mark->tick, mark->track);
      return;
    }

  SlDraft draft = { .span = { .start = mark->time.from - origin,
                              .end = mark->time.to - origin,
                              .callsite = mark->callsite,
                              .track = mark->track,
                              .parent = SL_NONE,
                              .flags = mark->flags },
                    .labels = { mark->key.place },
                    .slots = slots };
  if (mark->type == TRACING_MARK_TURN)
    {
      const SlSpan *span = related != SL_NONE ? sl_archiver_peek (archiver, related) : NULL;

      draft.span.source.row = span != NULL ? sl_whole_row_of (span->track) : SL_NONE;
      draft.span.source.depth = span != NULL ? span->depth : 0;
    }
  else
    {
      draft.span.track = SL_NONE;
      draft.span.parent = related;

      draft.span.busy_ns = mark->busy_ns;
      draft.reach = mark->reach - origin;
      draft.key = mark->id;
      draft.is_uncounted = mark->flags == SL_SPAN_INCOMPLETE;
    }
  sl_archiver_add_span (archiver, &draft);
}

static gboolean
read_once (const SlReading *reading, SlWhole *whole, SlIdMap *replaced, gboolean may_learn, gboolean *must_repeat,
           GError **error)
{
  g_auto (Tracing) self = { whole,
                            .marks = sl_reading_new_sorter (reading, sizeof (TracingMark)),
                            .time = SL_RANGE_EMPTY_WIDE,
                            .index = tracing_index_new (),
                            .replaced = replaced,
                            .may_learn = may_learn };

  whole->title = _ ("Rust log");
  sl_json_stream_init (&self.stream, reading->sources[0], reading->cancellable);
  if (!tracing_read_lines (&self, must_repeat, error))
    return FALSE;
  if (*must_repeat)
    return TRUE;

  SL_VEC_FOREACH (thread, &whole->tracks)
    thread->rank = whole->tracks.len <= FEW_THREADS ? -1 : SL_SLOT_RANKS;

  g_autoptr (SlArchiver) archiver = sl_reading_new_archiver (reading, whole, &tracing_archive_class, track_types);
  guint32 slots = sl_archiver_add_slots (archiver, &(SlNamedTrack){ .type = TRACING_SPAN_TRACK, .group = _ ("Spans") });
  for (const TracingMark *mark;
       (mark = sl_sorter_next (self.marks)) != NULL && sl_archiver_advance (archiver, mark->key.time - self.time.from);)
    play_mark (mark, self.time.from, slots, archiver);
  return sl_sorter_check (self.marks, error) && sl_archiver_finish (archiver, error);
}

static gboolean
read_log (const SlReading *reading, SlWhole *whole, GError **error)
{
  g_auto (SlIdMap) replaced = { 0 };

  for (guint n_readings = 1;; n_readings++, sl_whole_reset (whole))
    {
      gboolean must_repeat = FALSE;

      if (!read_once (reading, whole, &replaced, n_readings < MOST_READINGS, &must_repeat, error))
        return FALSE;
      if (!must_repeat)
        return TRUE;
    }
}

const SlFormat sl_tracing_format = {
  .id = "rust-tracing",
  .title = "Rust",
  .region_hint = N_ ("To record spans, add .with_span_events(FmtSpan::NEW | FmtSpan::CLOSE) to the subscriber."),
  .kinds = SL_KIND_BIT (SL_KIND_REGION) | SL_KIND_BIT (SL_KIND_EVENT) | SL_KIND_BIT (SL_KIND_TURN),
  .track_types = track_types,
  .traits = 1u << SL_TRAIT_LEVEL,
  .level_titles = { [SL_LEVEL_ERROR] = N_ ("Error"), N_ ("Warning"), N_ ("Info"), N_ ("Debug"), N_ ("Trace") },
  .has_exact_times = TRUE,
  .values = (const SlValue[]){ SL_VALUE_WALL, { 0 } },
  .find_record = tracing_find_record,
  .read = read_log,
};
