#include "analysis/survey/sl-survey-private.h"

#include "analysis/details/sl-inside.h"

typedef struct
{
  SlSurveyPart *part;
  SlSurvey *survey;
  const SlFormat *format;
  const SlSegment *segment;
  SlRange window;
  SlIdMap long_waits; /* by their stacks */
  SlIdMap ticks;
  gint64 last_tick;
  gboolean has_next; /* segment, as far as it matters: the last gives up workers that are still alive */
} Surveyor;

static inline SlRange
clip (const Surveyor *self, SlRange time)
{
  return (SlRange){ MAX (time.from, self->window.from), MIN (time.to, self->window.to) };
}

static inline gboolean
holds (const Surveyor *self, gint64 time)
{
  return time >= self->window.from && time < self->window.to;
}

static inline void
add (Surveyor *self, SlSumKind kind, gint64 time, gint64 amount)
{
  sl_time_add (&sl_time_bins_at (&self->survey->bins, time)->sums[kind], amount);
}

/* Nearly every span lies in one bin. */
static inline void
cover (Surveyor *self, SlSumKind kind, SlRange time)
{
  SlTimeBins *bins = &self->survey->bins;

  if (G_LIKELY (time.from < time.to && sl_time_bins_find (bins, time.from) == sl_time_bins_find (bins, time.to)))
    add (self, kind, time.from, time.to - time.from);
  else
    sl_time_bins_cover (bins, kind, time, 1);
}

static inline void
mark_tick (Surveyor *self, gint64 time)
{
  if (G_LIKELY (time >> SL_TICK_SHIFT == self->last_tick) || !holds (self, time))
    return;
  self->last_tick = time >> SL_TICK_SHIFT;

  guint32 *seen = sl_id_map_put (&self->ticks, (guint64) self->last_tick);

  if (*seen == SL_NONE)
    *sl_vec_push (&self->part->ticks) = self->last_tick;
  *seen = TRUE;
}

static SlNotedSpan
note (Surveyor *self, SlKind kind, const SlSpan *span)
{
  const SlCallsite *callsite = sl_segment_callsite (self->segment, span);
  gboolean has_stack = self->segment->tracks.at[span->track].named == NULL && !(span->flags & SL_SPAN_TELLS_BUSY);

  return (SlNotedSpan){ sl_span_ref_of (self->segment, kind, span),
                        span->id,
                        has_stack ? span->stack : 0,
                        span->origin,
                        sl_string_pool_add (self->survey->names, SL_STATES_WAITING & 1u << callsite->state
                                                                     ? callsite->reason
                                                                     : callsite->name),
                        (guint16) callsite->traits,
                        span->flags };
}

/* States */

static void
take_long_wait (Surveyor *self, const SlSpan *span)
{
  SlNotedSpans *waits = &self->survey->long_waits;
  guint32 *index = sl_id_map_put (&self->long_waits, (guint64) span->origin << 32 | span->stack);

  if (*index == SL_NONE)
    {
      *index = waits->len;
      *sl_vec_push (waits) = note (self, SL_KIND_STATE, span);
    }
  else if (sl_span_duration (span) > waits->at[*index].span.end - waits->at[*index].span.start)
    waits->at[*index] = note (self, SL_KIND_STATE, span);
}

/* A worker has a state at every instant of its life. Where events are missing, one state is given up as the next is
 * found in progress. */
static void
take_rare_state (Surveyor *self, const SlSpan *span, SlState state)
{
  gboolean is_first = span->start <= self->window.from && span->end > self->window.from;

  self->survey->totals.n_first_workers += (guint64) is_first;
  if (is_first
      || ((span->flags & SL_SPAN_NO_START) && span->start > self->window.from && span->start < self->window.to))
    add (self, SL_SUM_WORKERS, MAX (span->start, self->window.from), 1);
  if ((span->flags & SL_SPAN_NO_END) && span->end > self->window.from && span->end < self->window.to && self->has_next)
    add (self, SL_SUM_WORKERS, span->end, -1);

  if (!(SL_STATES_WAITING & 1u << state))
    {
      if (state != SL_STATE_SYSCALL && sl_span_duration (span) >= SL_LONG_SPAN_NS
          && !(span->flags & SL_SPAN_INCOMPLETE))
        *sl_vec_push (&self->survey->long_runs) = note (self, SL_KIND_STATE, span);
    }
  else if (span->stack != 0 && (span->flags & SL_SPAN_NO_END))
    *sl_vec_push (&self->survey->unended_waits) = note (self, SL_KIND_STATE, span);
  else if (span->stack != 0 && sl_span_duration (span) >= SL_LONG_SPAN_NS)
    take_long_wait (self, span);
}

static inline void
take_delay (Surveyor *self, const SlSpan *span, SlRange time)
{
  gint64 duration = sl_span_duration (span);

  if ((span->flags & SL_SPAN_INCOMPLETE) || !holds (self, span->start))
    return;
  sl_time_bin_count (sl_time_bins_at (&self->survey->bins, span->start), SL_SPREAD_OF_DELAYS, duration);
  self->survey->totals.delays[MIN (sl_log_bucket_of ((guint64) duration, SL_DELAY_BITS), SL_N_DELAY_BUCKETS - 1)]++;
  if (duration >= SL_LONG_DELAY_NS)
    cover (self, SL_SUM_DELAY_NS, time);
}

static void
take_assist (const SlSpan *run, const SlSpan *assist, SlRange time, gpointer data)
{
  Surveyor *self = data;

  time = clip (self, time);
  sl_time_bins_cover (&self->survey->bins, SL_SUM_RUNNING_NS, time, -1);
  cover (self, SL_SUM_COLLECTOR_NS, time);
  cover (self, SL_SUM_ASSIST_NS, time);
  sl_collector_edges_add (&self->survey->collector, time, FALSE);
}

static void
take_states (Surveyor *self)
{
  const SlSegment *segment = self->segment;

  SL_VEC_FOREACH (span, &segment->spans[SL_KIND_STATE])
    {
      const SlCallsite *callsite = sl_segment_callsite (segment, span);
      SlRange time = clip (self, sl_span_get_time (span));

      if (!(span->flags & SL_SPAN_ENDS_HERE) || span->start >= self->window.to)
        continue;
      mark_tick (self, span->end);
      if (callsite->state == SL_STATE_RUNNING)
        cover (self, SL_SUM_RUNNING_NS, time);
      else if (callsite->state == SL_STATE_RUNNABLE)
        take_delay (self, span, time);
      else if (G_UNLIKELY (callsite->state == SL_STATE_COLLECTOR) && (callsite->traits & SL_CALLSITE_OF_COLLECTOR))
        {
          cover (self, SL_SUM_COLLECTOR_NS, time);
          sl_collector_edges_add (&self->survey->collector, time, FALSE);
        }
      if (G_UNLIKELY (sl_span_duration (span) >= SL_LONG_SPAN_NS || (span->flags & SL_SPAN_INCOMPLETE)
                      || span->start <= self->window.from))
        take_rare_state (self, span, callsite->state);
    }
  sl_segment_walk_assists (segment, take_assist, self);

  SL_VEC_FOREACH (track, &segment->tracks)
    {
      if (track->born_here && track->first_time > self->window.from && track->first_time < self->window.to)
        add (self, SL_SUM_WORKERS, track->first_time, 1);
      if (track->dies_here && track->death > self->window.from && track->death < self->window.to)
        add (self, SL_SUM_WORKERS, track->death, -1);
    }
}

/* The collector */

static inline gboolean
is_pause (const SlSegment *segment, const SlSpan *span)
{
  return segment->track_types[segment->tracks.at[span->track].type].shape == SL_TRACK_PAUSES;
}

static void
take_pause (Surveyor *self, const SlSpan *span)
{
  SlRange time = clip (self, sl_span_get_time (span));
  SlSurveyTotals *totals = &self->survey->totals;

  if (sl_span_duration (span) >= SL_LONG_PAUSE_NS)
    *sl_vec_push (&self->survey->long_pauses) = note (self, SL_KIND_GC, span);
  if (!(sl_segment_callsite (self->segment, span)->traits & SL_CALLSITE_OF_COLLECTOR))
    return;
  cover (self, SL_SUM_PAUSE_NS, time);
  sl_collector_edges_add (&self->survey->collector, time, TRUE);
  totals->pause_ns = MAX (totals->pause_ns, sl_span_duration (span));
  totals->n_pauses++;
}

static void
take_collections (Surveyor *self)
{
  const SlSegment *segment = self->segment;

  SL_VEC_FOREACH (span, &segment->spans[SL_KIND_GC])
    if (!(span->flags & SL_SPAN_COUNTED) || segment->tracks.at[span->track].type == self->format->worker_type)
      continue;
    else if (is_pause (segment, span) && !(span->flags & SL_SPAN_INCOMPLETE) && span->end > self->window.from
             && span->start < self->window.to)
      take_pause (self, span);
    else if (!is_pause (segment, span) && !(span->flags & SL_SPAN_NO_START) && holds (self, span->start))
      {
        const char *reason = sl_labels_find (segment->labels->pdata[span->labels], SL_COLLECTION_REASON_KEY);
        g_autofree char *key = g_strjoin (", ", sl_segment_callsite (segment, span)->name, reason, NULL);

        add (self, SL_SUM_COLLECTIONS, span->start, 1);
        ++*sl_sums_of (&self->survey->collections, key);
      }
}

static int
compare_sizes (const void *a, const void *b)
{
  const SlHeapSize *x = a, *y = b;

  return x->time != y->time ? SL_COMPARE (x->time, y->time) : SL_COMPARE (x->size, y->size);
}

static void
mark_sizes_in (SlSurveyPart *part, const SlSpan *pause)
{
  guint first = 0;

  for (guint high = part->heap.len, middle; (middle = (first + high) / 2) < high;)
    if (part->heap.at[middle].time >= pause->start)
      high = middle;
    else
      first = middle + 1;
  for (; first < part->heap.len && (sl_span_is_open (pause) || part->heap.at[first].time <= pause->end); first++)
    part->heap.at[first].is_in_pause = TRUE;
}

static void
take_heap (Surveyor *self)
{
  const SlSegment *segment = self->segment;

  SL_VEC_FOREACH (sample, &segment->samples)
    {
      const SlTrack *track = &segment->tracks.at[sample->track];

      if (!segment->track_types[track->type].in_bytes || track->title != 0 || !holds (self, sample->time))
        continue;

      gint64 *most = &sl_time_bins_at (&self->survey->bins, sample->time)->heap[sample->series];

      *most = MAX (*most, sample->value);
      if (sample->series == 0 && self->format->tells_wakers)
        *sl_vec_push (&self->part->heap) = (SlHeapSize){ sample->time, sample->value };
    }
  sl_vec_sort (&self->part->heap, compare_sizes);
  SL_VEC_FOREACH (span, &segment->spans[SL_KIND_GC])
    if (is_pause (segment, span))
      mark_sizes_in (self->part, span);
}

/* Requests */

static gboolean
take_requests (Surveyor *self, const SlRule *workload, GError **error)
{
  const SlSpans *regions = &self->segment->spans[SL_KIND_REGION];
  g_autoptr (SlStringPool) names = sl_string_pool_new ();
  g_autoptr (SlResolver) workloads = sl_resolver_new (workload, self->segment, SL_KIND_REGION, names);

  SL_VEC_FOREACH (span, regions)
    if ((span->flags & SL_SPAN_COUNTED) && holds (self, span->start)
        && sl_region_is_request (self->segment, (guint32) (span - regions->at), workloads))
      {
        SlTimeBin *bin = sl_time_bins_at (&self->survey->bins, span->start);

        bin->sums[SL_SUM_REQUESTS]++;
        sl_time_add (&bin->sums[SL_SUM_REQUEST_NS], sl_span_duration (span));
        sl_time_bin_count (bin, SL_SPREAD_OF_REQUESTS, sl_span_duration (span));
        if (sl_span_duration (span) >= 2 * SL_LONG_SPAN_NS)
          *sl_vec_push (&self->survey->long_requests) = note (self, SL_KIND_REGION, span);
      }
  return sl_resolver_check (workloads, error);
}

/* Events */

static void
on_allocation (const SlEvent *event, gpointer self)
{
  if (holds (self, event->time))
    add (self, SL_SUM_ALLOCATED, event->time, sl_event_read_weight (event));
}

static void
on_exception (const SlEvent *event, gpointer self)
{
  if (holds (self, event->time))
    add (self, SL_SUM_EXCEPTIONS, event->time, 1);
}

static void
on_reading (const SlEvent *event, gpointer data)
{
  Surveyor *self = data;
  SlStringPool *names = self->survey->names;
  SlCounterReading reading;

  if (holds (self, event->time) && event->class->read_counter (event, &reading))
    *sl_vec_push (&self->survey->readings) =
        (SlNotedReading){ event->time, reading.value, sl_string_pool_add (names, reading.name),
                          sl_string_pool_add (names, reading.unit), reading.kind };
}

static SlEventHandler
want_topics (const SlEventCallsite *callsite, gpointer self)
{
  return (SlEventHandler){ callsite->topic == SL_TOPIC_ALLOCATION  ? on_allocation
                           : callsite->topic == SL_TOPIC_EXCEPTION ? on_exception
                           : callsite->topic == SL_TOPIC_READING   ? on_reading
                                                                   : NULL,
                           self };
}

static gboolean
has_topics (const SlFormat *format)
{
  for (const SlValue *value = format->values; value != NULL && value->id != NULL; value++)
    if (value->topic != SL_TOPIC_NONE)
      return TRUE;
  return FALSE;
}

/* The whole */

static int
compare_ticks (const void *a, const void *b)
{
  return SL_COMPARE (*(const gint64 *) a, *(const gint64 *) b);
}

static int
compare_readings (const void *a, const void *b)
{
  return SL_COMPARE (((const SlNotedReading *) a)->time, ((const SlNotedReading *) b)->time);
}

SlSurveyPart *
sl_survey_part_new (SlStore *store, const SlSegment *segment, const SlRule *workload, SlRange window, GError **error)
{
  SlSurveyPart *part = g_new0 (SlSurveyPart, 1);
  Surveyor self = {
    part, &part->survey, sl_store_get_format (store), segment, window, .last_tick = -1, .has_next = TRUE
  };

  if (segment->time.from == segment->time.to
      && !sl_store_await_segment (store, segment->index + 1, &self.has_next, NULL, error))
    {
      g_free (part);
      return NULL;
    }
  self.has_next &= segment->index + 1 != sl_store_get_subtrace (store, segment->subtrace).end_segment
                   || segment->time.from != segment->time.to;
  sl_survey_init (&part->survey, window.from);
  if (self.format->tells_wakers)
    take_states (&self);
  if (self.format->tells_gaps)
    SL_VEC_FOREACH (instant, &segment->spans[SL_KIND_EVENT])
      mark_tick (&self, instant->start);
  take_collections (&self);
  take_heap (&self);

  gboolean is_done =
      take_requests (&self, workload, error)
      && (!has_topics (self.format) || sl_store_dispatch (store, segment->index, want_topics, &self, error));

  sl_vec_sort (&part->ticks, compare_ticks);
  sl_vec_sort (&part->survey.readings, compare_readings);
  sl_id_map_clear (&self.long_waits);
  sl_id_map_clear (&self.ticks);
  if (!is_done)
    g_clear_pointer (&part, sl_survey_part_free);
  return part;
}

void
sl_survey_part_free (SlSurveyPart *self)
{
  sl_survey_clear (&self->survey);
  sl_vec_clear (&self->ticks);
  sl_vec_clear (&self->heap);
  g_free (self);
}

void
sl_survey_init (SlSurvey *self, gint64 origin)
{
  *self = (SlSurvey){ .names = sl_string_pool_new (), .collections = sl_sums_new () };
  sl_time_bins_init (&self->bins, origin);
}

void
sl_survey_clear (SlSurvey *self)
{
  sl_time_bins_clear (&self->bins);
  sl_string_pool_free (self->names);
  sl_vec_clear (&self->collector);
  sl_sums_clear (&self->collections);
  sl_vec_clear (&self->unended_waits);
  sl_vec_clear (&self->long_waits);
  sl_vec_clear (&self->long_pauses);
  sl_vec_clear (&self->long_runs);
  sl_vec_clear (&self->long_requests);
  sl_vec_clear (&self->silences);
  sl_vec_clear (&self->readings);
}
