#include "analysis/survey/sl-survey-private.h"

/* The lists' bounds. The link holds no more open spans than the first. */
#define MOST_UNENDED SL_MAX_OPEN_SPANS
#define MOST_NOTED 100000
#define MOST_READINGS 500000

/* In ticks. */
#define LEAST_SILENCE 12

typedef struct
{
  SlReducer parent;
  SlStore *store;
  const SlRule *workload;
  SlRange window;
  SlSurvey all;

  /* The latest so far, or -1. */
  gint64 tick;
  gint64 heap_size;
  double pool_size;
} SurveyReducer;

GArray *
sl_noted_span_read_stack (const SlNotedSpan *self, SlStore *store, GError **error)
{
  return sl_store_read_stack (
      store, &(SlSpan){ .start = self->span.start, .id = self->id, .stack = self->stack, .origin = self->origin },
      error);
}

static gpointer
survey_map (SlReducer *reducer, const SlSegment *segment, GError **error)
{
  const SurveyReducer *self = (SurveyReducer *) reducer;

  return sl_survey_part_new (self->store, segment, self->workload, self->window, error);
}

static guint32
copy_name (SlSurvey *all, const SlSurvey *more, guint32 name)
{
  return sl_string_pool_add (all->names, sl_string_pool_get (more->names, name));
}

static void
merge_spans (SlSurvey *all, SlNotedSpans *to, const SlSurvey *more, const SlNotedSpans *from, guint most)
{
  for (guint i = 0; i < from->len && to->len < most; i++)
    {
      *sl_vec_push (to) = from->at[i];
      sl_vec_last (to)->name = copy_name (all, more, from->at[i].name);
    }
}

static void
merge_ticks (SurveyReducer *self, const SlSurveyPart *part)
{
  SL_VEC_FOREACH (tick, &part->ticks)
    {
      if (self->tick >= 0 && *tick - self->tick > LEAST_SILENCE && self->all.silences.len < MOST_NOTED)
        *sl_vec_push (&self->all.silences) = (SlRange){ (self->tick + 1) << SL_TICK_SHIFT, *tick << SL_TICK_SHIFT };
      self->all.totals.n_ticks += *tick > self->tick;
      self->tick = MAX (self->tick, *tick);
    }
}

/* The heap grows by what is allocated, and only a pause at a collection's end takes anything away. Its small falls
 * elsewhere give back what a processor had reserved. */
static void
merge_heap (SurveyReducer *self, const SlSurveyPart *part)
{
  SL_VEC_FOREACH (size, &part->heap)
    {
      if (self->heap_size >= 0 && !(size->is_in_pause && size->size < self->heap_size))
        sl_time_add (&sl_time_bins_at (&self->all.bins, size->time)->sums[SL_SUM_ALLOCATED],
                     size->size - self->heap_size);
      self->heap_size = size->size;
    }
}

static void
merge_readings (SurveyReducer *self, const SlSurvey *more)
{
  SlSurvey *all = &self->all;

  SL_VEC_FOREACH (reading, &more->readings)
    {
      if (reading->kind == SL_READING_POOL_GROWTH && reading->value > self->pool_size)
        sl_time_bins_at (&all->bins, reading->time)->sums[SL_SUM_POOL_GROWTH]++;
      if (reading->kind != SL_READING_LEVEL)
        self->pool_size = reading->value;
      if (all->readings.len < MOST_READINGS)
        *sl_vec_push (&all->readings) =
            (SlNotedReading){ reading->time, reading->value, copy_name (all, more, reading->name),
                              copy_name (all, more, reading->unit), reading->kind };
    }
}

static gboolean
survey_merge (SlReducer *reducer, gpointer data, GError **error)
{
  SurveyReducer *self = (SurveyReducer *) reducer;
  SlSurveyPart *part = data;
  SlSurvey *all = &self->all, *more = &part->survey;

  sl_time_bins_merge (&all->bins, &more->bins);
  all->totals.pause_ns = MAX (all->totals.pause_ns, more->totals.pause_ns);
  all->totals.n_pauses += more->totals.n_pauses;
  all->totals.n_first_workers += more->totals.n_first_workers;
  for (guint i = 0; i < SL_N_DELAY_BUCKETS; i++)
    all->totals.delays[i] += more->totals.delays[i];
  for (guint i = 0; i < more->collector.len && all->collector.len < SL_MAX_COLLECTOR_EDGES; i++)
    *sl_vec_push (&all->collector) = more->collector.at[i];
  for (guint32 i = 0; i < more->collections.sums.len && all->collections.sums.len < MOST_NOTED; i++)
    *sl_sums_of (&all->collections, sl_string_pool_get (more->collections.keys, i)) += more->collections.sums.at[i];

  merge_spans (all, &all->unended_waits, more, &more->unended_waits, MOST_UNENDED);
  merge_spans (all, &all->long_waits, more, &more->long_waits, MOST_NOTED);
  merge_spans (all, &all->long_pauses, more, &more->long_pauses, MOST_NOTED);
  merge_spans (all, &all->long_runs, more, &more->long_runs, MOST_NOTED);
  merge_spans (all, &all->long_requests, more, &more->long_requests, MOST_NOTED);
  merge_ticks (self, part);
  merge_heap (self, part);
  merge_readings (self, more);
  return TRUE;
}

static void
begin (SurveyReducer *self)
{
  sl_survey_init (&self->all, self->window.from);
  self->tick = self->heap_size = -1;
  self->pool_size = -1;
}

static void
survey_reducer_clear (SlReducer *reducer)
{
  sl_survey_clear (&((SurveyReducer *) reducer)->all);
}

static void
survey_restart (SlReducer *reducer)
{
  survey_reducer_clear (reducer);
  begin ((SurveyReducer *) reducer);
}

/* Keeping */

static void
save_pool (const SlStringPool *pool, GString *out)
{
  sl_put_varint (out, sl_string_pool_count (pool));
  for (guint32 i = 0; i < sl_string_pool_count (pool); i++)
    sl_put_text (out, sl_string_pool_get (pool, i));
}

static void
restore_pool (SlStringPool *pool, SlCursor *in)
{
  for (guint64 left = sl_cursor_varint (in); left > 0; left--)
    sl_string_pool_add (pool, sl_cursor_text (in));
}

#define FOR_EACH_LIST(call, stream, survey)                                                                            \
  G_STMT_START                                                                                                         \
  {                                                                                                                    \
    call (stream, &(survey)->collector);                                                                               \
    call (stream, &(survey)->collections.sums);                                                                        \
    call (stream, &(survey)->unended_waits);                                                                           \
    call (stream, &(survey)->long_waits);                                                                              \
    call (stream, &(survey)->long_pauses);                                                                             \
    call (stream, &(survey)->long_runs);                                                                               \
    call (stream, &(survey)->long_requests);                                                                           \
    call (stream, &(survey)->silences);                                                                                \
    call (stream, &(survey)->readings);                                                                                \
  }                                                                                                                    \
  G_STMT_END

static void
survey_save (SlReducer *reducer, GString *out)
{
  const SlSurvey *all = &((SurveyReducer *) reducer)->all;

  sl_put_struct (out, &all->bins);
  for (guint i = 0; i < SL_N_TIME_BINS; i++)
    if (all->bins.at[i] != NULL)
      sl_put_struct (out, all->bins.at[i]);
  sl_put_struct (out, &all->totals);
  save_pool (all->names, out);
  save_pool (all->collections.keys, out);
  FOR_EACH_LIST (sl_put_vec, out, all);
}

static void
survey_restore (SlReducer *reducer, SlCursor *in)
{
  SlSurvey *all = &((SurveyReducer *) reducer)->all;

  sl_cursor_struct (in, &all->bins);
  for (guint i = 0; i < SL_N_TIME_BINS; i++)
    if (all->bins.at[i] != NULL)
      all->bins.at[i] = sl_cursor_dup (in, sizeof (SlTimeBin));
  sl_cursor_struct (in, &all->totals);
  restore_pool (all->names, in);
  restore_pool (all->collections.keys, in);
  FOR_EACH_LIST (sl_cursor_vec, in, all);
}

SlReducer *
sl_survey_reducer_new (SlStore *store, const SlRule *workload, SlRange window)
{
  SurveyReducer *self = g_new (SurveyReducer, 1);
  gboolean is_whole = window.from == 0 && window.to >= SL_RANGE_ALL.to;

  *self = (SurveyReducer){ { is_whole ? SL_NEEDS_ALL : sl_needs_during (SL_NEEDS_ALL, window), survey_map, survey_merge,
                             (GDestroyNotify) sl_survey_part_free, survey_restart, survey_reducer_clear,
                             is_whole ? sl_rule_dup_key (workload, "survey") : NULL, survey_save, survey_restore },
                           store,
                           workload,
                           window };
  begin (self);
  return &self->parent;
}

const SlSurvey *
sl_survey_reducer_get (SlReducer *reducer)
{
  return &((SurveyReducer *) reducer)->all;
}
