#include "analysis/survey/sl-culprits.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "analysis/details/sl-inside.h"
#include "analysis/explain/sl-time-sample.h"

/* A tail begins at so many times the median, and at least so far above it. */
#define TAIL_FACTOR 5
#define LEAST_TAIL_NS ((gint64) 1000 * 1000)

/* Up to so many requests are all walked. */
#define MOST_EXACT_WALKS 50000
/* Of more, about so many are, each with a chance in proportion to its duration. That puts the standard error of a
 * cause's share below one percentage point, and misses no request that matters alone. */
#define N_SAMPLED_WALKS 10000
/* A row's tail and its other requests are also judged on their own, so each gets at least about so many. */
#define LEAST_WALKS_OF_GROUP 1000

typedef struct
{
  SlReducer parent;
  SlStore *store;
  const SlSurvey *survey;
  const SlStats *requests;
  SlRange time;
  SlCulprits *all;
  SlSampledSlice slices[SL_N_TIME_BINS];
  SL_VEC (SlRange) parts;
  double share;     /* of the requests, that lie in what is read; 0 if all of those are walked */
  gboolean goes_on; /* from an earlier pass */
} CulpritReducer;

typedef struct
{
  char *name;
  double stride_ns; /* one request is walked for so much of their time */
  double least_ns;  /* a shorter one has the chance of this duration, which bounds its weight */
} Group;

typedef struct
{
  gint64 tail;
  Group groups[2]; /* of the others, and of the tail */
} Row;

typedef struct
{
  const CulpritReducer *reducer;
  const SlSegment *segment;
  SlPathSums *paths;
  SlCauses *long_runs, *assists;
  GHashTable *known; /* the causes of both, by their stacks */
  GError *error;
} Part;

gint64
sl_row_find_tail (const SlStatsRow *row)
{
  gint64 median = row->durations.count > 0 ? sl_durations_percentile (&row->durations, 50) : 0;

  return (gint64) sl_log_bucket_start (
      sl_log_bucket_of ((guint64) MAX (median * TAIL_FACTOR, median + LEAST_TAIL_NS), 6), 6);
}

static void
part_free (gpointer data)
{
  Part *self = data;

  sl_path_sums_free (self->paths);
  sl_causes_free (self->long_runs);
  sl_causes_free (self->assists);
  g_hash_table_unref (self->known);
  g_free (self);
}

static guint
find_bin (const CulpritReducer *self, gint64 time)
{
  return (guint) MIN (sl_time_bins_find (&self->survey->bins, time), SL_N_TIME_BINS - 1);
}

static guint32
get_weight (const CulpritReducer *self, gint64 time)
{
  return time >= self->time.from && time < self->time.to ? self->slices[find_bin (self, time)].weight : 0;
}

/* Requests */

/* Takes @name. The group has @count requests, which take @ns. */
static Group
describe_group (const CulpritReducer *self, char *name, double count, double ns)
{
  double all_ns = (double) sl_time_bins_total (&self->survey->bins, SL_SUM_REQUEST_NS);

  if (count * self->share <= LEAST_WALKS_OF_GROUP)
    return (Group){ name, 0, 1 };
  return (Group){ name, self->share * MIN (all_ns / N_SAMPLED_WALKS, ns / LEAST_WALKS_OF_GROUP),
                  MAX (ns / count / 4, 1) };
}

static Row
describe_row (const CulpritReducer *self, const char *key)
{
  const GPtrArray *rows = self->requests->rows;
  const SlTimeBins *bins = &self->survey->bins;

  for (guint i = 0; i < MIN (rows->len, SL_MAX_EXPLAINED_ROWS); i++)
    {
      const SlStatsRow *row = rows->pdata[i];

      if (!g_str_equal (row->keys[0], key))
        continue;

      gint64 tail = sl_row_find_tail (row);
      guint64 n_slow = sl_durations_count_from (&row->durations, tail);

      return (Row){ tail,
                    { describe_group (self, g_strdup_printf ("%c%s", SL_GROUP_OF_OTHERS, key),
                                      (double) (row->durations.count - n_slow),
                                      sl_durations_sum_between (&row->durations, 0, tail)),
                      describe_group (self, g_strdup_printf ("%c%s", SL_GROUP_OF_TAIL, key), (double) n_slow,
                                      sl_durations_sum_between (&row->durations, tail, G_MAXINT64)) } };
    }
  return (Row){ G_MAXINT64,
                { describe_group (self, g_strdup_printf ("%c", SL_GROUP_OF_OTHERS),
                                  (double) sl_time_bins_total (bins, SL_SUM_REQUESTS),
                                  (double) sl_time_bins_total (bins, SL_SUM_REQUEST_NS)) } };
}

static gboolean
walk_requests (Part *self, GError **error)
{
  const CulpritReducer *reducer = self->reducer;
  const SlSpans *regions = &self->segment->spans[SL_KIND_REGION];
  g_autoptr (SlStringPool) names = sl_string_pool_new ();
  g_autoptr (SlResolver) workloads =
      sl_resolver_new (reducer->requests->query->workload, self->segment, SL_KIND_REGION, names);
  SL_VEC (Row) rows = { 0 };

  for (guint32 i = 0; i < regions->len; i++)
    {
      const SlSpan *span = &regions->at[i];
      guint32 weight = get_weight (reducer, span->start);

      if (weight == 0 || !(span->flags & SL_SPAN_ENDS_HERE) || !sl_region_is_request (self->segment, i, workloads))
        continue;

      guint32 key = sl_resolver_get (workloads, i);

      sl_vec_extend (&rows, key + 1);
      g_assert (rows.at != NULL);
      if (rows.at[key].groups[0].name == NULL)
        rows.at[key] = describe_row (reducer, sl_string_pool_get (names, key));

      const Group *group = &rows.at[key].groups[sl_span_duration (span) >= rows.at[key].tail];
      guint32 one_in = (guint32) (group->stride_ns / MAX ((double) sl_span_duration (span), group->least_ns)) + 1;

      if (XXH3_64bits (&span->start, sizeof span->start) % one_in == 0)
        sl_path_sums_add (self->paths, SL_KIND_REGION, span, group->name, weight * one_in);
    }
  SL_VEC_FOREACH (row, &rows)
    {
      g_free (row->groups[0].name);
      g_free (row->groups[1].name);
    }
  sl_vec_clear (&rows);
  return sl_resolver_check (workloads, error) && sl_path_sums_finish_part (self->paths, error);
}

/* Runs */

/* @place is the span whose stack tells where the run was. @later is a later wait of its worker's, or NULL. */
static void
add_run (Part *self, SlCauses *causes, const SlSpan *run, const SlSpan *place, const SlSpan *later, SlRange time)
{
  guint32 weight = get_weight (self->reducer, time.from);
  guint64 key =
      ((guint64) place->origin << 32 | place->stack) << 2 | (guint) (later != NULL) << 1 | (causes == self->assists);
  SlCause *cause = g_hash_table_lookup (self->known, &key);
  const SlCauseExample example = { sl_span_ref_of (self->segment, SL_KIND_STATE, run), time };

  if (weight == 0 || self->error != NULL)
    return;
  if (cause == NULL)
    {
      const SlStepCause step = { sl_segment_callsite (self->segment, run),
                                 { place->stack, place->origin },
                                 SL_STACK_OF_SPAN,
                                 later != NULL ? sl_segment_callsite (self->segment, later) : NULL,
                                 { later != NULL ? later->stack : 0, later != NULL ? later->origin : 0 } };

      if ((cause = sl_causes_find (causes, "", &step, &self->error)) == NULL)
        return;
      g_hash_table_insert (self->known, g_memdup2 (&key, sizeof key), cause);
    }
  sl_time_add (&cause->ns, (time.to - time.from) * weight);
  cause->n_steps += weight;
  sl_cause_example_add (&cause->example, &example);
  sl_occurrences_add (&cause->occurrences, self->reducer->time, &example);
}

static void
add_assist (const SlSpan *run, const SlSpan *assist, SlRange time, gpointer self)
{
  add_run (self, ((Part *) self)->assists, run, assist, NULL, time);
}

/* The stack of a preemption may lack its outer frames, which that of a wait has. */
#define MOST_STATES_AHEAD 64

static const SlSpan *
find_later_wait (const SlSegment *segment, const SlSpan *run)
{
  const SlSpan *end = segment->spans[SL_KIND_STATE].at + segment->tracks.at[run->track + 1].first_span[SL_KIND_STATE];

  for (const SlSpan *span = run + 1; span < end && span - run < MOST_STATES_AHEAD; span++)
    if (span->stack != 0 && sl_segment_callsite (segment, span)->state != SL_STATE_RUNNABLE)
      return span;
  return NULL;
}

/* The state that follows a run begins in the segment where that ends. */
static void
add_long_runs (Part *self)
{
  const SlSpans *states = &self->segment->spans[SL_KIND_STATE];
  const SlTimeBins *bins = &self->reducer->survey->bins;

  for (guint32 i = 0; i + 1 < states->len; i++)
    {
      const SlSpan *run = &states->at[i];

      if (sl_span_duration (run) >= SL_LONG_DELAY_NS && !(run->flags & SL_SPAN_INCOMPLETE) && run[1].track == run->track
          && sl_segment_callsite (self->segment, run)->state == SL_STATE_RUNNING
          && sl_time_bins_get (bins, find_bin (self->reducer, run->end), SL_SUM_DELAY_NS) > 0)
        add_run (self, self->long_runs, run, &run[1], find_later_wait (self->segment, run), sl_span_get_time (run));
    }
}

/* The reducer */

static gpointer
culprits_map (SlReducer *reducer, const SlSegment *segment, GError **error)
{
  const CulpritReducer *self = (CulpritReducer *) reducer;
  g_autoptr (SlSchedule) schedule = sl_schedule_new (self->store, segment, error);

  if (schedule == NULL)
    return NULL;

  Part *part = g_new (Part, 1);

  *part = (Part){ self,
                  segment,
                  sl_path_sums_new_part (self->all->paths, schedule),
                  sl_causes_new (self->store),
                  sl_causes_new (self->store),
                  g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL) };
  if (sl_store_get_format (self->store)->tells_wakers)
    {
      add_long_runs (part);
      sl_segment_walk_assists (segment, add_assist, part);
    }
  if (part->error == NULL && walk_requests (part, &part->error))
    return part;
  g_propagate_error (error, part->error);
  part_free (part);
  return NULL;
}

static gboolean
culprits_merge (SlReducer *reducer, gpointer data, GError **error)
{
  SlCulprits *all = ((CulpritReducer *) reducer)->all;
  Part *part = data;

  sl_causes_merge (all->long_runs, part->long_runs);
  sl_causes_merge (all->assists, part->assists);
  return sl_path_sums_merge (all->paths, part->paths, error);
}

/* The sample */

static void
score_slices (CulpritReducer *self)
{
  static const struct
  {
    SlSumKind kind;
    double share;
  } scores[] = { { SL_SUM_REQUEST_NS, 0.7 }, { SL_SUM_DELAY_NS, 0.2 }, { SL_SUM_ASSIST_NS, 0.1 } };
  const SlTimeBins *bins = &self->survey->bins;

  for (gsize i = 0; i < G_N_ELEMENTS (scores); i++)
    {
      double total = (double) MAX (sl_time_bins_total (bins, scores[i].kind), 1);

      for (guint bin = 0; bin < SL_N_TIME_BINS; bin++)
        self->slices[bin].score += (double) sl_time_bins_get (bins, bin, scores[i].kind) / total * scores[i].share;
    }
}

/* A slice must be read until its longest request has ended. */
static SlRange
find_time_to_read (const CulpritReducer *self, guint bin)
{
  SlRange time = sl_time_bins_get_time (&self->survey->bins, bin, self->time.to);
  gint64 longest = sl_buckets_find_percentile (self->survey->bins.at[bin]->spreads[SL_SPREAD_OF_REQUESTS],
                                               SL_N_SPREAD_BUCKETS, SL_SPREAD_BITS, 100);

  return (SlRange){ time.from, time.to + longest + longest / 8 + SL_SLICE_MARGIN_NS };
}

/* Returns the share of the trace that is read. */
static double
choose_slices (CulpritReducer *self)
{
  double share = sl_time_sample_measure_share (self->store, self->time);

  if (self->goes_on || sl_time_sample_count_slices (self->store, share) == 0)
    {
      for (guint bin = 0; bin < SL_N_TIME_BINS; bin++)
        self->slices[bin].weight = 1;
      return 1;
    }

  score_slices (self);
  sl_time_sample_choose (self->slices, SL_N_TIME_BINS);
  for (guint bin = 0; bin < SL_N_TIME_BINS; bin++)
    if (self->slices[bin].weight > 0)
      *sl_vec_push (&self->parts) = find_time_to_read (self, bin);
  self->parent.needs.parts = self->parts.at;
  self->parent.needs.n_parts = self->parts.len;
  return (double) self->parts.len / (find_bin (self, self->time.to) + 1);
}

static void
choose_sample (CulpritReducer *self)
{
  double share = choose_slices (self);
  gint64 n_all = sl_time_bins_total (&self->survey->bins, SL_SUM_REQUESTS);

  share *= 1 - (double) self->all->n_requests / (double) MAX (n_all, 1);
  self->all->n_requests = n_all;
  self->share = (double) n_all * share >= MOST_EXACT_WALKS ? share : 0;
  self->all->is_estimate |= self->goes_on || self->parts.len > 0 || self->share > 0;
}

static gboolean
has_work (const SlTimeBins *bins)
{
  return sl_time_bins_total (bins, SL_SUM_REQUEST_NS) > 0 || sl_time_bins_total (bins, SL_SUM_DELAY_NS) > 0
         || sl_time_bins_total (bins, SL_SUM_ASSIST_NS) > 0;
}

void
sl_culprits_init (SlCulprits *self, SlStore *store, guint first_segment)
{
  *self = (SlCulprits){ .paths = sl_path_sums_new (store, SL_RANGE_ALL, FALSE),
                        .long_runs = sl_causes_new (store),
                        .assists = sl_causes_new (store),
                        .place = { first_segment } };
}

static void
drop_list (GPtrArray **causes, SlRange time)
{
  for (guint i = 0; *causes != NULL && i < (*causes)->len; i++)
    sl_occurrences_spread (&((SlCause *) (*causes)->pdata[i])->occurrences, time);
  g_clear_pointer (causes, g_ptr_array_unref);
}

/* Keeping */

/* Only an answer about the whole of one trace is kept. */
static char *
name_answer (SlStore *store, const SlQuery *query, const SlPass *base)
{
  return sl_store_keeps_answers (store) && base->n_segments == 0 && sl_store_get_status (store).n_subtraces == 1
             ? sl_query_dup_answer_name (query, "culprits")
             : NULL;
}

static void
keep_answer (const SlCulprits *self, SlStore *store, const char *name)
{
  g_autoptr (GString) out = g_string_new (NULL);

  sl_put_struct (out, &self->is_estimate);
  sl_path_sums_save (self->paths, out);
  sl_causes_save (self->long_runs, out);
  sl_causes_save (self->assists, out);
  sl_store_keep_answer (store, name, out);
}

static void
restore_answer (SlCulprits *self, GBytes *answer)
{
  SlCursor in = sl_cursor_for_bytes (answer);

  sl_cursor_struct (&in, &self->is_estimate);
  sl_path_sums_restore (self->paths, &in);
  sl_causes_restore (self->long_runs, &in);
  sl_causes_restore (self->assists, &in);
}

/* The whole */

/* The survey has linked the trace, so this pass never begins again. */
static gboolean
read_sample (SlCulprits *self, SlStore *store, const SlSurvey *survey, const SlStats *requests, SlRange time,
             const SlPass *base, GCancellable *cancellable, GError **error)
{
  g_autofree CulpritReducer *reducer = g_new (CulpritReducer, 1);

  *reducer = (CulpritReducer){ { sl_needs_during (SL_NEEDS_ALL, time), culprits_map, culprits_merge, part_free },
                               store,
                               survey,
                               requests,
                               time,
                               self };
  reducer->parent.needs.ancestors = FALSE;
  reducer->parent.place = self->place;
  reducer->goes_on = self->place.next_segment > self->place.first_segment;
  sl_path_sums_look_for_faults (self->paths, time);
  choose_sample (reducer);

  gboolean is_done = (time.to <= time.from || !has_work (&survey->bins)
                      || sl_pass_run_with (base, (SlReducer *[]){ &reducer->parent }, 1, store, cancellable, error))
                     && sl_path_sums_finish (self->paths, cancellable, error);

  sl_vec_clear (&reducer->parts);
  self->place = reducer->parent.place;
  return is_done;
}

gboolean
sl_culprits_find (SlCulprits *self, SlStore *store, const SlSurvey *survey, const SlStats *requests, SlRange time,
                  const SlPass *base, GCancellable *cancellable, GError **error)
{
  g_autofree char *name = self->of_requests == NULL ? name_answer (store, requests->query, base) : NULL;
  g_autoptr (GBytes) kept = sl_store_find_answer (store, name);
  gboolean is_done = TRUE;

  drop_list (&self->of_requests, time);
  drop_list (&self->of_long_runs, time);
  drop_list (&self->of_assists, time);
  if (kept != NULL)
    restore_answer (self, kept);
  else if ((is_done = read_sample (self, store, survey, requests, time, base, cancellable, error)) && name != NULL)
    keep_answer (self, store, name);
  self->of_requests = sl_causes_list (sl_path_sums_get_causes (self->paths));
  self->of_long_runs = sl_causes_list (self->long_runs);
  self->of_assists = sl_causes_list (self->assists);
  return is_done;
}

void
sl_culprits_clear (SlCulprits *self)
{
  g_clear_pointer (&self->of_requests, g_ptr_array_unref);
  g_clear_pointer (&self->of_long_runs, g_ptr_array_unref);
  g_clear_pointer (&self->of_assists, g_ptr_array_unref);
  g_clear_pointer (&self->paths, sl_path_sums_free);
  g_clear_pointer (&self->long_runs, sl_causes_free);
  g_clear_pointer (&self->assists, sl_causes_free);
}
