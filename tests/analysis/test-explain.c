/* One row looked at closely. */

#include "analysis/explain/sl-breakdown.h"
#include "analysis/explain/sl-explanation.h"
#include "analysis/explain/sl-time-sample.h"
#include "support/answers.h"
#include "writers/go-simulation.h"
#include "writers/latch-trace.h"

#define MS G_GINT64_CONSTANT (1000000)

static const SlStoreOptions options[] = { { 0 }, { .segment_size = 700 } };

static void
run_explanation (SlExplanation *explanation)
{
  g_autoptr (SlReducer) linking = sl_stats_reducer_new ((SlQuery *) explanation->query);

  run_reducer (explanation->store, linking);
  explanation->wants_distribution = TRUE;
  g_assert_true (sl_explanations_select (&explanation, 1, &(SlPass){ 0 }, NULL, NULL));
  g_assert_true (sl_explanation_attribute (explanation, &(SlPass){ 0 }, NULL, NULL));
}

static char *
tell_means (const GArray *rows)
{
  GString *text = g_string_new (NULL);

  for (const SlBreakdownRow *row = (SlBreakdownRow *) rows->data; row < (SlBreakdownRow *) rows->data + rows->len;
       row++)
    g_string_append_printf (text, "%s %" G_GINT64_FORMAT " %" G_GINT64_FORMAT ", ", row->key, row->ns[0], row->ns[1]);
  return g_string_free (text, FALSE);
}

static guint64
sum_heat (const SlDistribution *distribution)
{
  guint64 sum = 0;

  for (int bin = 0; bin < SL_HEAT_BINS; bin++)
    for (int column = 0; column < SL_HEAT_COLUMNS; column++)
      sum += distribution->heat[bin][column];
  return sum;
}

/* Another row, a brush and a shorter time take no pass. Another grouping does. */
static void
test_table_is_reused (void)
{
  g_autoptr (GBytes) bytes = write_latch_trace (TRUE);
  g_autoptr (SlStore) store = open_bytes (bytes, &(SlStoreOptions){ .segment_size = 700 });
  g_autoptr (SlQuery) query = parse_query ("region workload"), early = sl_query_copy (query),
                      names = parse_query ("region name");
  g_auto (SlExplanation) first = { store, query, "put", SL_NO_BRUSH };
  guint n_segments = 0;
  const SlPass counting = { .progress = count_segments, .data = &n_segments };

  run_explanation (&first);
  early->starts = (SlRange){ 0, 5000 * MS };

  g_auto (SlExplanation) second = { store,
                                    early,
                                    "get",
                                    { { 20 * MS, 100 * MS }, SL_RANGE_ALL },
                                    .wants_distribution = TRUE,
                                    .table = sl_span_table_ref (first.table) };
  g_auto (SlExplanation) third = { store, names, "get", SL_NO_BRUSH, .table = sl_span_table_ref (first.table) };

  g_assert_true (sl_explanations_select ((SlExplanation *[]){ &second }, 1, &counting, NULL, NULL));
  g_assert_cmpuint (n_segments, ==, 0);
  g_assert_cmpuint (second.distribution->brushed->count, ==, 10);
  g_assert_cmpint (second.distribution->brushed->longest.at[0].place.start, ==, 4950 * MS);
  g_assert_true (g_str_has_prefix (second.distribution->brushed->longest.at[0].track, "Goroutine "));
  g_assert_true (sl_explanations_select ((SlExplanation *[]){ &third }, 1, &counting, NULL, NULL));
  g_assert_cmpuint (n_segments, >, 1);
  g_assert_cmpuint (third.row.n_members, ==, 200);
}

/* All that the second step found, and how many segments it read. */
static char *
explain_file (const char *path, const char *words, guint row, SlExplainMode mode, SlBrush brush, guint *n_segments)
{
  g_autoptr (SlStore) store = open_file (path, &(SlStoreOptions){ .segment_size = 20000 });
  g_autoptr (SlStats) stats = compute_stats (store, words);
  g_auto (SlExplanation)
      self = { store, stats->query, ((const SlStatsRow *) stats->rows->pdata[row])->keys[0], brush, mode, TRUE };
  GString *text = g_string_new (NULL);

  *n_segments = 0;
  g_assert_true (sl_explanations_select ((SlExplanation *[]){ &self }, 1, &(SlPass){ 0 }, NULL, NULL));
  g_assert_true (
      sl_explanation_attribute (&self, &(SlPass){ .progress = count_segments, .data = n_segments }, NULL, NULL));
  for (guint i = 0; i < self.n_waited; i++)
    g_string_append_printf (text, "%" G_GINT64_FORMAT " ", self.waited_ns[i]);
  for (const SlAttribution *side = self.attributions; side < self.attributions + 2 && side->count > 0; side++)
    {
      g_autoptr (GPtrArray) causes = sl_causes_list (sl_path_sums_get_causes (side->paths));
      g_autofree char *stacks = side->stacks != NULL ? tell_weights (side->stacks) : NULL;
      const SlSums *sums[] = { sl_path_sums_get_regions (side->paths), &side->by_state, &side->states,
                               &side->features };

      g_string_append_printf (text, "\n%" G_GUINT64_FORMAT " %" G_GINT64_FORMAT " %s %" G_GINT64_FORMAT, side->count,
                              side->total_ns, stacks != NULL ? stacks : "",
                              stacks != NULL ? side->stacks->sum.value : 0);
      for (gsize i = 0; i < G_N_ELEMENTS (sums); i++)
        for (guint32 key = 0; key < sums[i]->sums.len; key++)
          g_string_append_printf (text, "\n%s %" G_GINT64_FORMAT, sl_string_pool_get (sums[i]->keys, key),
                                  sums[i]->sums.at[key]);
      for (guint i = 0; i < causes->len; i++)
        {
          const SlCause *cause = causes->pdata[i];
          g_autofree char *frames = sl_frames_fold (cause->frames), *waiter = sl_frames_fold (cause->waiter_frames);

          g_string_append_printf (text, "\n%s|%s|%s|%s|%s|%s|%" G_GINT64_FORMAT "|%" G_GINT64_FORMAT, cause->title,
                                  cause->action, cause->state, cause->stack, frames, waiter, cause->ns,
                                  cause->example.time.from);
        }
    }
  return g_string_free (text, FALSE);
}

/* A second opening reads nothing for a whole row, and never takes one question's answer for another's. */
static void
test_answer_is_kept (void)
{
  static const struct
  {
    const char *words;
    guint row;
    SlExplainMode mode;
  } questions[] = { { "region workload", 0, SL_EXPLAIN_TAIL },
                    { "region workload", 1, SL_EXPLAIN_TAIL },
                    { "region workload", 0, SL_EXPLAIN_CHOSEN },
                    { "region name", 0, SL_EXPLAIN_TAIL },
                    { "task name", 0, SL_EXPLAIN_TAIL } };
  g_autoptr (GBytes) bytes = read_recording ("kv-server");
  g_autofree char *path = save_bytes ("kept", bytes);
  guint n_segments;

  for (gsize i = 0; i < G_N_ELEMENTS (questions); i++)
    {
      g_autofree char *first =
          explain_file (path, questions[i].words, questions[i].row, questions[i].mode, SL_NO_BRUSH, &n_segments);

      g_assert_cmpuint (n_segments, >, 0);
      g_assert_nonnull (strstr (first, " in main."));
      assert_told (
          explain_file (path, questions[i].words, questions[i].row, questions[i].mode, SL_NO_BRUSH, &n_segments),
          first);
      g_assert_cmpuint (n_segments, ==, 0);
    }
  g_free (explain_file (path, "region workload", 0, SL_EXPLAIN_TAIL, (SlBrush){ { 1, SL_TIME_MAX }, SL_RANGE_ALL },
                        &n_segments));
  g_assert_cmpuint (n_segments, >, 0);
}

/* The brush has requests 9, 19 and so on to 99: on average number 54. */
static void
test_brush (gconstpointer store_options)
{
  g_autoptr (GBytes) bytes = write_latch_trace (TRUE);
  g_autoptr (SlStore) store = open_bytes (bytes, store_options);
  g_autoptr (SlQuery) query = parse_query ("region workload");
  g_auto (SlExplanation) explanation = { store, query, "get", { { 20 * MS, 100 * MS }, { 0, 5000 * MS } } };
  guint n_lit = 0;

  run_explanation (&explanation);
  for (int i = 0; i < SL_N_TICKS; i++)
    n_lit += explanation.distribution->ticks.are_lit[i];
  g_assert_cmpuint (n_lit, ==, 10);
  g_assert_cmpuint (sum_heat (explanation.distribution), ==, 200);
  g_assert_cmpuint (explanation.distribution->brushed->count, ==, 10);
  g_assert_cmpint (explanation.distribution->brushed->longest.at[0].place.start, ==, 4950 * MS);
  g_assert_cmpint (explanation.waited_ns[0], ==, 30990000);
  g_assert_cmpuint (explanation.distribution->incomplete->count, ==, 1);
  g_assert_cmpint (explanation.distribution->incomplete->longest.at[0].place.end
                       - explanation.distribution->incomplete->longest.at[0].place.start,
                   ==, 3 * MS);
  g_assert_cmpint (explanation.slowest_from, ==, 33305000);

  g_auto (SlBreakdown) breakdown = sl_breakdown_new (explanation.attributions);

  /* Ranks 80 to 120 are one read of 1.1 ms and forty of 1.2 ms. The wait for the latch goes to its holder's region. */
  assert_told (tell_means (breakdown.by_name), "compact 0 30538000, read 1197560 1400000, latch 10000 17000, ");
  assert_told (tell_means (breakdown.by_state), "waiting: sync 0 30540000, running 1207560 1410000, runnable 0 5000, ");
  g_assert_cmpuint (breakdown.apart->len, ==, 1);
  g_assert_cmpstr (g_array_index (breakdown.apart, SlFeature, 0).key, ==, "slow: compaction");
  g_assert_cmpfloat (g_array_index (breakdown.apart, SlFeature, 0).shares[1], ==, 1);
}

/* A remainder would hide a miscount, so this looks at the sums before there is one. */
static void
assert_adds_up (const SlSums *sums, const GArray *rows, const SlAttribution *attribution, guint side)
{
  gint64 total = 0, mean = 0;

  SL_VEC_FOREACH (sum, &sums->sums)
    total += *sum;
  for (guint i = 0; i < rows->len; i++)
    mean += g_array_index (rows, SlBreakdownRow, i).ns[side];
  g_assert_cmpint (total, ==, attribution->total_ns);
  g_assert_cmpint (mean, ==, attribution->total_ns / (gint64) attribution->count);
}

static void
test_breakdown_adds_up (void)
{
  for (guint32 seed = 1; seed <= 6; seed++)
    {
      g_autoptr (GBytes) bytes =
          go_simulate (&(GoSimulation){ seed, 26, 12, 3, 50000, 15000, 0, 0, seed % 2 == 0 }, NULL, NULL);
      g_autoptr (SlStore) store = open_bytes (bytes, &(SlStoreOptions){ .segment_size = (guint64) (seed % 3) * 2000 });
      g_autoptr (SlStats) stats = compute_stats (store, seed < 4 ? "region workload" : "region name");

      for (guint i = 0; i < 3; i++)
        {
          const SlStatsRow *row = stats->rows->pdata[i];
          g_auto (SlExplanation)
              explanation = { store,
                              stats->query,
                              row->keys[0],
                              { { sl_durations_percentile (&row->durations, 50), SL_TIME_MAX }, SL_RANGE_ALL },
                              SL_EXPLAIN_SIDE };

          run_explanation (&explanation);

          g_auto (SlBreakdown) breakdown = sl_breakdown_new (explanation.attributions);

          g_assert_cmpint (explanation.attributions[0].total_ns, ==, sl_sum_get (row->durations.total));
          g_assert_cmpuint (explanation.attributions[1].count, ==, explanation.distribution->brushed->count);
          for (guint side = 0; side < 2; side++)
            {
              assert_adds_up (sl_path_sums_get_regions (explanation.attributions[side].paths), breakdown.by_name,
                              &explanation.attributions[side], side);
              assert_adds_up (&explanation.attributions[side].by_state, breakdown.by_state,
                              &explanation.attributions[side], side);
            }
        }
    }
}

/* Each request waits at a stack of its own, and the last waits longest. */
static void
test_many_deep_stacks (void)
{
  const guint n_requests = 4000, depth = 100;
  GoWriter *w = go_writer_new (26, NULL);
  gint64 ns = 0;
  gsize n_frames = 0;

  RUNNING (w, 0, 1);
  for (guint64 i = 0; i < n_requests; i++)
    {
      g_autoptr (GString) stack = g_string_new ("runtime.Gosched main.wait");
      guint64 time = i * 10000 + 1;

      for (guint level = 0; level < depth; level++)
        g_string_append (stack, level < 16 && (i >> level & 1) ? " main.left" : " main.right");
      g_string_append (stack, " main.main");
      BEGIN (w, time, "request");
      EVENT (w, time, EV_STOP, go_writer_string (w, "yield"), go_writer_stack (w, stack->str));
      EVENT (w, time + 100 + i, EV_START, 1, i + 1);
      END (w, time + 100 + i, "request");
    }

  g_autoptr (GBytes) bytes = go_writer_finish (w);
  g_autoptr (SlStore) store = open_bytes (bytes, NULL);
  g_autoptr (SlQuery) query = parse_query ("region name");
  g_auto (SlExplanation) explanation = { store, query, "request", SL_NO_BRUSH, SL_EXPLAIN_CHOSEN };

  run_explanation (&explanation);

  g_autoptr (GPtrArray) causes = sl_causes_list (sl_path_sums_get_causes (explanation.attributions[0].paths));
  const SlCause *shortened = causes->pdata[0], *longest = causes->pdata[1];

  for (guint i = 0; i < causes->len; i++)
    {
      const SlCause *cause = causes->pdata[i];

      g_assert_cmpstr (cause->title, ==, "waiting for a processor in main.wait");
      ns += cause->ns;
      n_frames += cause->frames->len + cause->waiter_frames->len;
    }
  g_assert_cmpint (ns, ==, explanation.attributions[0].total_ns);
  g_assert_cmpuint (n_frames, <, SL_MAX_FRAMES_OF_CAUSES + 3 * depth);
  g_assert_cmpstr (shortened->stack, ==, "main.main;…;main.wait;runtime.Gosched");
  g_assert_cmpint (longest->ns, ==, 100 + n_requests - 1);
  g_assert_cmpuint (longest->frames->len, ==, depth + 3);
}

/* Slices of one thread cross, so that several hold each instant. */
static void
test_features_of_crossing_spans (void)
{
  g_autoptr (GString) json = g_string_new ("[");

  for (guint i = 0; i < 10; i++)
    g_string_append_printf (json, "{\"ph\":\"X\",\"name\":\"work\",\"pid\":1,\"tid\":1,\"ts\":%u,\"dur\":35},\n",
                            10 * i);
  for (guint time = 32; time < 60; time += 10)
    g_string_append_printf (json, "{\"ph\":\"X\",\"name\":\"miss\",\"pid\":1,\"tid\":1,\"ts\":%u,\"dur\":1},\n", time);
  g_string_append (json, "{}]");

  g_autoptr (GBytes) bytes = g_bytes_new (json->str, json->len);
  g_autoptr (SlStore) store = open_bytes (bytes, NULL);
  g_autoptr (SlQuery) query = parse_query ("region name");
  g_auto (SlExplanation) explanation = { store, query, "work", SL_NO_BRUSH, SL_EXPLAIN_CHOSEN };

  run_explanation (&explanation);
  g_assert_cmpint (*sl_sums_of (&explanation.attributions[0].features, "miss"), ==, 6);
}

/* A span begins in each millisecond of 1,000 seconds. Those of one second stall, and hold a tenth of all the time. */
static void
test_time_sample (void)
{
  g_autoptr (SlSpanSet) set = g_new0 (SlSpanSet, 1);
  gint64 total = 0, estimate = 0, n_stalled = 0, count = 0;

  for (gint64 i = 0; i < 1000000; i++)
    {
      gint64 duration = i / 1000 == 617 ? 111 * MS : MS / 2 + i;

      *sl_vec_push (&set->members) = (SlMember){ 1, i * MS, i * MS + duration, 0, 1 };
      total += duration;
    }
  sl_time_sample_take (&set, 1, (SlRange){ 0, 1000000 * MS }, 1000);

  SL_VEC_FOREACH (member, &set->members)
    {
      count += member->weight;
      estimate += (member->end - member->start) * member->weight;
      n_stalled += member->end - member->start == 111 * MS && member->weight == 1;
    }
  g_assert_true (set->is_sampled);
  g_assert_cmpuint (set->parts.len, <=, 33);
  g_assert_cmpint (n_stalled, >=, 999);
  g_assert_cmpfloat_with_epsilon ((double) count, 1e6, 1e3);
  g_assert_cmpfloat_with_epsilon ((double) estimate / (double) total, 1, 0.01);
}

static GBytes *
write_many_slices (void)
{
  GString *text = g_string_new ("[");

  for (guint i = 0; i < 500000; i++)
    g_string_append_printf (text, "{\"ph\":\"X\",\"name\":\"f%u\",\"ts\":%u,\"dur\":%u},", i % 2, i * 200, 10 + i % 97);
  return g_string_free_to_bytes (text);
}

/* The first estimate reads a few slices of a trace that has many, and comes near the mean. */
static void
test_estimate (gconstpointer is_go)
{
  g_autoptr (GBytes) bytes =
      is_go ? go_simulate (&(GoSimulation){ 1, 26, 40, 4, 48000000, 4000000 }, NULL, NULL) : write_many_slices ();
  g_autoptr (SlStore) store = open_bytes (bytes, NULL);
  g_autoptr (SlStats) stats = compute_stats (store, "region name");
  g_auto (SlExplanation)
      explanation = { store, stats->query, ((SlStatsRow *) stats->rows->pdata[stats->rows->len - 2])->keys[0],
                      SL_NO_BRUSH };

  g_assert_true (sl_explanations_select (&(SlExplanation *){ &explanation }, 1, &(SlPass){ 0 }, NULL, NULL));
  g_assert_true (sl_explanation_estimate (&explanation, &(SlPass){ 0 }, NULL, NULL));

  const SlAttribution *typical = &explanation.estimates[0];
  double median =
      (double) sl_durations_percentile (&((SlStatsRow *) stats->rows->pdata[stats->rows->len - 2])->durations, 50);

  g_assert_true (typical->is_sampled);
  g_assert_cmpuint (typical->most_weight, >, 1);
  g_assert_cmpfloat_with_epsilon ((double) typical->total_ns / (double) typical->count / median, 1, 0.1);
}

/* More than a set holds, gathered forwards and backwards. */
static void
test_sampled_members (void)
{
  const gint64 n_spans = 3 * (gint64) SL_MAX_MEMBERS;
  g_autoptr (SlSpanSet) forwards = NULL;
  g_autoptr (SlSpanSet) backwards = NULL;

  for (guint round = 0; round < 2; round++)
    {
      SlSpanSetBuilder builder = { 0 };

      for (gint64 i = 0; i < n_spans; i++)
        {
          gint64 start = round == 0 ? i : n_spans - 1 - i;

          sl_span_set_builder_add (&builder, (guint64) start % 1000, (SlRange){ start, 2 * start }, 0);
        }
      g_assert_cmpfloat_with_epsilon (builder.set.members.len, (double) n_spans / 4, (double) n_spans / 400);
      *(round == 0 ? &forwards : &backwards) = sl_span_set_builder_dup_slowest (&builder, SL_KIND_REGION);
      sl_span_set_builder_clear (&builder);
    }
  sl_span_set_order (forwards);
  sl_span_set_order (backwards);
  g_assert_true (forwards->is_sampled);
  g_assert_cmpfloat_with_epsilon ((double) forwards->time.from, 0.99 * (double) n_spans, 0.001 * (double) n_spans);
  g_assert_cmpuint (forwards->members.len, ==, backwards->members.len);
  for (guint i = 0; i < forwards->members.len; i++)
    {
      const SlMember *member = &forwards->members.at[i];

      g_assert_cmpint (member->start, ==, backwards->members.at[i].start);
      g_assert_true (sl_span_set_next_meeting (forwards, member->track, (SlRange){ member->start, member->start }, NULL)
                     == member);
    }
}

/* If each span stands for three, every sum is three times as great. */
static void
test_weights (void)
{
  g_autoptr (SlStore) store =
      open_recording ("inner-regions", &(SlStoreOptions){ .segment_size = 700, .no_cache = TRUE });
  g_autoptr (SlQuery) query = parse_query ("region workload");
  gint64 sums[2][5];

  for (guint i = 0; i < 2; i++)
    {
      g_auto (SlExplanation) explanation = { store, query, "main.(*shop).quotePrice", SL_NO_BRUSH, SL_EXPLAIN_CHOSEN };
      const SlAttribution *all = &explanation.attributions[0];

      g_assert_true (sl_explanations_select ((SlExplanation *[]){ &explanation }, 1, &(SlPass){ 0 }, NULL, NULL));
      SL_VEC_FOREACH (member, &explanation.span_sets[0]->members)
        member->weight = 1 + 2 * i;
      g_assert_true (sl_explanation_attribute (&explanation, &(SlPass){ 0 }, NULL, NULL));

      g_autoptr (GPtrArray) causes = sl_causes_list (sl_path_sums_get_causes (all->paths));

      memcpy (sums[i],
              (gint64[]){ all->total_ns, ((SlCause *) causes->pdata[0])->ns,
                          sl_sums_get (&all->by_state, "waiting: sync"),
                          sl_sums_get (sl_path_sums_get_regions (all->paths), "price list"), all->stacks->sum.value },
              sizeof sums[i]);
    }
  for (gsize i = 0; i < G_N_ELEMENTS (sums[0]); i++)
    {
      g_assert_cmpint (sums[0][i], >, 0);
      g_assert_cmpint (sums[1][i], ==, 3 * sums[0][i]);
    }
}

int
main (int argc, char **argv)
{
  init_tests (&argc, &argv);
  g_test_add_data_func ("/explain/brush", &options[0], test_brush);
  g_test_add_data_func ("/explain/brush-in-small-segments", &options[1], test_brush);
  g_test_add_func ("/explain/breakdown-adds-up", test_breakdown_adds_up);
  g_test_add_func ("/explain/many-deep-stacks", test_many_deep_stacks);
  g_test_add_func ("/explain/features-of-crossing-spans", test_features_of_crossing_spans);
  g_test_add_func ("/explain/table-is-reused", test_table_is_reused);
  g_test_add_func ("/explain/answer-is-kept", test_answer_is_kept);
  g_test_add_func ("/explain/time-sample", test_time_sample);
  g_test_add_func ("/explain/sampled-members", test_sampled_members);
  g_test_add_func ("/explain/weights", test_weights);
  g_test_add_data_func ("/explain/estimate/go", GINT_TO_POINTER (TRUE), test_estimate);
  g_test_add_data_func ("/explain/estimate/chrome", GINT_TO_POINTER (FALSE), test_estimate);
  return g_test_run ();
}
