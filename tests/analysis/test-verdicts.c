/* The rule of verdicts: on figures that can be worked out by hand, and on simulated servers whose truth is known. */

#include "analysis/compare/sl-verdict.h"
#include "support/answers.h"

#include <math.h>

#define MS G_GINT64_CONSTANT (1000000)
#define N_TRIALS 600

typedef struct
{
  SL_VEC (gint64) durations, ends, open_times;
} Spans;

static void
add_span (Spans *self, gint64 duration, gint64 end)
{
  *sl_vec_push (&self->durations) = duration;
  *sl_vec_push (&self->ends) = end;
}

/* Empties @spans. */
static SlRowRun *
add_run (SlRowRuns *runs, Spans *spans)
{
  SlDurations durations, unfinished;
  SlTimeSlices slices;
  SlRowRun *run = sl_vec_push (runs);

  *run = (SlRowRun){ 0 };
  sl_durations_init (&durations, spans->durations.at, spans->durations.len);
  sl_durations_init (&unfinished, spans->open_times.at, spans->open_times.len);
  sl_time_slices_init (&slices, spans->durations.at, spans->ends.at, spans->ends.len);
  sl_row_run_add (run, &durations, &unfinished, &slices);
  sl_durations_clear (&durations);
  sl_durations_clear (&unfinished);
  sl_time_slices_clear (&slices);
  sl_vec_clear (&spans->durations);
  sl_vec_clear (&spans->ends);
  sl_vec_clear (&spans->open_times);
  return run;
}

static void
runs_clear (SlRowRuns *runs)
{
  SL_VEC_FOREACH (run, runs)
    sl_row_run_clear (run);
  sl_vec_clear (runs);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (SlRowRuns, runs_clear)

static char *
tell (const SlRowRuns *a, const SlRowRuns *b, double threshold)
{
  SlJudgement judgement = sl_verdict_judge_spans (a, b, threshold);

  return g_strstrip (g_strjoin (" ", sl_verdict_get_id (judgement.verdict), sl_reason_get_id (judgement.reason), NULL));
}

/* By hand */

/* @count spans, one every millisecond, which last @mean less and plus @spread by turns. */
static Spans
alternate (guint count, gint64 mean, gint64 spread)
{
  Spans spans = { 0 };

  for (guint i = 0; i < count; i++)
    add_span (&spans, mean + (i % 2 == 0 ? -spread : spread), i * MS);
  return spans;
}

static SlRowRun *
add_steady_run (SlRowRuns *runs, guint count, gint64 mean, gint64 spread)
{
  Spans spans = alternate (count, mean, spread);

  return add_run (runs, &spans);
}

static void
test_means (void)
{
  static const struct
  {
    gint64 mean, spread;
    guint count;
    const char *verdict;
  } cases[] = {
    { 1500, 100, 100, "slower mean" },
    { 600, 100, 100, "faster mean" },
    { 1100, 100, 100, "same" },
    { 1260, 100, 100, "unsure" }, /* just past the threshold, but its interval is not */
    { 1100, 900, 100, "unsure" },
    { 1500, 100, 2, "unsure" },
    { 9000, 0, 1, "unsure" },
    { 0, 0, 0, "unsure" },
  };
  g_auto (SlRowRuns) a = { 0 };
  SlChange change;

  add_steady_run (&a, 100, 1000, 100);
  for (gsize i = G_N_ELEMENTS (cases); i-- > 0;)
    {
      g_auto (SlRowRuns) b = { 0 };

      add_steady_run (&b, cases[i].count, cases[i].mean, cases[i].spread);
      assert_told (tell (&a, &b, 0.25), cases[i].verdict);
      change = sl_verdict_judge_spans (&a, &b, 0.25).change;
    }

  /* The first case. Each error is 100/√99, and Student's t for 99 degrees of freedom is 3.078 where z is 3. */
  double reach = 3.078 * 100 / sqrt (99) * hypot (1 / 1000.0, 1 / 1500.0);

  g_assert_cmpfloat (change.ratio, ==, 1.5);
  g_assert_cmpfloat_with_epsilon (change.low, 1.5 * exp (-reach), 1e-4);
  g_assert_cmpfloat_with_epsilon (change.high, 1.5 * exp (reach), 1e-4);
}

/* 2,000 spans of about 10 ms, and @count of 50 ms that end @gap apart. */
static SlRowRun *
add_tailed_run (SlRowRuns *runs, guint count, gint64 gap)
{
  Spans spans = alternate (2000, 10 * MS, 1000);

  for (guint i = 0; i < count; i++)
    add_span (&spans, 50 * MS, i * gap);
  return add_run (runs, &spans);
}

static void
test_tails (void)
{
  g_auto (SlRowRuns) clean = { 0 }, spread = { 0 }, burst = { 0 }, few = { 0 }, small = { 0 };

  add_tailed_run (&clean, 0, 0);
  add_tailed_run (&spread, 40, 50 * MS);
  add_tailed_run (&burst, 40, 1000);
  add_tailed_run (&few, 6, 50 * MS);
  add_steady_run (&small, 20, 10 * MS, MS);
  assert_told (tell (&clean, &spread, 0.25), "slower tail");
  assert_told (tell (&spread, &clean, 0.25), "faster tail");
  assert_told (tell (&clean, &spread, 0.01), "slower tail");
  assert_told (tell (&clean, &spread, 3), "same");
  assert_told (tell (&clean, &few, 0.25), "unsure tail");
  g_assert_cmpint (sl_verdict_judge_spans (&clean, &burst, 0.25).reason, ==, SL_FOR_NOTHING);
  g_assert_cmpint (sl_verdict_judge_spans (&small, &spread, 0.25).reason, ==, SL_FOR_NOTHING);

  spread.at[0].machine_delay = 40 * MS;
  assert_told (tell (&clean, &spread, 0.25), "unsure tail");
}

static SlRowRun *
add_hanging_run (SlRowRuns *runs, guint n_complete, gint64 mean, guint n_open, gint64 open_time)
{
  Spans spans = alternate (n_complete, mean, mean / 10);

  for (guint i = 0; i < n_open; i++)
    *sl_vec_push (&spans.open_times) = open_time;
  return add_run (runs, &spans);
}

static void
test_unfinished (void)
{
  static const struct
  {
    guint n_open_in_a, n_complete, n_open;
    gint64 mean, open_time;
    guint64 n_lost_events;
    const char *verdict;
  } cases[] = {
    { 0, 1960, 40, 10 * MS, 500 * MS, 0, "slower unfinished" },
    { 0, 1000, 1000, 2 * MS, 500 * MS, 0, "slower unfinished" }, /* the slow ones hang, and the mean falls */
    { 0, 0, 2000, 0, 500 * MS, 0, "slower unfinished" },
    { 0, 0, 1, 0, 500 * MS, 0, "slower unfinished" }, /* the only worker hangs at once */
    { 0, 1998, 2, 2 * MS, 500 * MS, 0, "unsure unfinished" },
    { 0, 1960, 40, 10 * MS, 9 * MS, 0, "same" },    /* under way as the trace ends */
    { 0, 1960, 40, 10 * MS, 500 * MS, 40, "same" }, /* their ends may have been lost */
    { 16, 200, 16, 10 * MS, 500 * MS, 0, "same" },  /* a pool, in a shorter run */
    { 40, 2000, 0, 10 * MS, 500 * MS, 0, "faster unfinished" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_auto (SlRowRuns) a = { 0 }, b = { 0 };

      add_hanging_run (&a, 2000, 10 * MS, cases[i].n_open_in_a, 500 * MS);
      add_hanging_run (&b, cases[i].n_complete, cases[i].mean, cases[i].n_open, cases[i].open_time)->n_lost_events =
          cases[i].n_lost_events;
      assert_told (tell (&a, &b, 0.25), cases[i].verdict);
    }
}

/* One for each number up to a 0. */
static SlEstimates
estimate (const double *values)
{
  SlEstimates self = { 0 };

  for (; *values > 0; values++)
    self.at[self.len++] = (SlEstimate){ *values, -1 };
  return self;
}

static void
test_several_runs (void)
{
  static const struct
  {
    double a[6], b[6];
    SlVerdict verdict;
  } cases[] = {
    { { 100, 101, 99, 100, 100 }, { 120, 121, 119, 120, 120 }, SL_SLOWER },
    { { 100, 120, 80, 110, 90 }, { 120, 140, 100, 130, 110 }, SL_UNSURE },
    { { 100, 101, 99, 100, 100 }, { 100, 101, 99, 100, 900 }, SL_SAME },
    { { 100, 101, 99, 100, 900 }, { 120, 121, 119, 120, 120 }, SL_SLOWER },
    { { 100, 101 }, { 100, 900 }, SL_UNSURE },
    { { 100, 101, 99, 100, 100 }, { 120 }, SL_SLOWER },
    { { 100 }, { 106 }, SL_SLOWER },
    { { 100 }, { 104 }, SL_SAME },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    g_assert_cmpint (
        sl_verdict_judge_amounts ((SlEstimates[]){ estimate (cases[i].a), estimate (cases[i].b) }, 0.05).verdict, ==,
        cases[i].verdict);

  /* Both sides deviate by 15.81%, and Student's t for 8 degrees of freedom is 3.355 at 99%. */
  SlChange change = sl_change_estimate (
      (SlEstimates[]){ estimate (cases[1].a), estimate ((const double[]){ 200, 240, 160, 220, 180, 0 }) });

  g_assert_cmpfloat_with_epsilon (log (change.high / 2), 3.355 * 0.1581 * sqrt (2 / 5.0), 0.005);

  g_auto (SlRowRuns) clean = { 0 }, one_tail = { 0 }, tails = { 0 };

  for (guint i = 0; i < 5; i++)
    {
      add_tailed_run (&clean, 0, 0);
      add_tailed_run (&one_tail, i == 2 ? 40 : 0, 50 * MS);
      add_tailed_run (&tails, 40, 50 * MS);
    }
  assert_told (tell (&clean, &one_tail, 0.25), "same");
  assert_told (tell (&one_tail, &tails, 0.25), "slower tail");
}

static void
test_slices_ignore_splits (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  SlTimeSlices whole, merged = { 0 };
  gint64 durations[3000], ends[3000];
  SlTail tails[2];

  for (guint i = 0; i < 3000; i++)
    {
      durations[i] = (gint64) exp (g_rand_double_range (random, 0, 20));
      ends[i] = ((gint64) i - 1000) * g_rand_int_range (random, 999000, 1001000);
    }
  sl_time_slices_init (&whole, durations, ends, 3000);
  for (guint first = 0, count = 0; first < 3000; first += count)
    {
      SlTimeSlices part;

      count = (guint) g_rand_int_range (random, 0, 400);
      count = MIN (count, 3000 - first);
      sl_time_slices_init (&part, durations + first, ends + first, count);
      sl_time_slices_merge (&merged, &part);
      sl_time_slices_clear (&part);
    }
  sl_tail_init (&tails[0], &whole);
  sl_tail_init (&tails[1], &merged);
  g_assert_cmpuint (tails[0].len, >, 100);
  g_assert_cmpmem (tails[0].at, tails[0].len * sizeof (SlTailStep), tails[1].at, tails[1].len * sizeof (SlTailStep));
  g_assert_cmpfloat (sl_time_slices_get_error (&whole, &(double){ 0 }), ==,
                     sl_time_slices_get_error (&merged, &(double){ 0 }));
  sl_vec_clear (&tails[0]);
  sl_vec_clear (&tails[1]);
  sl_time_slices_clear (&whole);
  sl_time_slices_clear (&merged);
}

/* Simulated */

/* Requests of about 10 ms arrive at random for two seconds, and the trace ends with some under way. */
typedef struct
{
  guint n_runs;
  guint n_requests;
  double sigma;      /* of the logarithm of their durations */
  guint most_stalls; /* of 5 to 300 ms. Each holds up all that is under way or arrives */
  double drift;      /* the deviation of a whole run's speed */
} Server;

typedef struct
{
  double tail; /* the share that is five times as slow */
  double hang;
  double slowing;
} Fault;

static double
draw_normal (GRand *random)
{
  double radius = sqrt (-2 * log (1 - g_rand_double (random)));

  return radius * cos (2 * G_PI * g_rand_double (random));
}

static void
simulate_run (GRand *random, const Server *server, Fault fault, SlRowRuns *runs)
{
  const gint64 length = 2000 * MS;
  guint n_stalls = (guint) g_rand_int_range (random, 0, (gint32) server->most_stalls + 1);
  double median = 10 * MS * (1 + fault.slowing) * exp (server->drift * draw_normal (random));
  SlRange stalls[8];
  Spans spans = { 0 };

  for (guint i = 0; i < n_stalls; i++)
    {
      stalls[i].from = (gint64) ((i + g_rand_double (random)) / n_stalls * (double) (length - 300 * MS));
      stalls[i].to = stalls[i].from + (gint64) (5 * MS * pow (60, g_rand_double (random)));
    }
  for (guint request = 0; request < server->n_requests; request++)
    {
      gint64 start = (gint64) (g_rand_double (random) * (double) length);
      double factor = g_rand_double (random) < fault.tail ? 5 : 1;
      gint64 end = start + (gint64) (median * factor * exp (server->sigma * draw_normal (random)));

      for (guint i = 0; i < n_stalls; i++)
        if (start < stalls[i].to && end > stalls[i].from)
          end += stalls[i].to - MAX (start, stalls[i].from);
      if (end > length || g_rand_double (random) < fault.hang)
        *sl_vec_push (&spans.open_times) = length - start;
      else
        add_span (&spans, end - start, end);
    }
  add_run (runs, &spans);
}

/* Fills in how many trials are slower for each reason. */
static void
count_slower (const Server *server, Fault fault, double threshold, guint counts[SL_FOR_NOTHING])
{
  g_autoptr (GRand) random = g_rand_new_with_seed (7);

  memset (counts, 0, SL_FOR_NOTHING * sizeof *counts);
  for (guint trial = 0; trial < N_TRIALS; trial++)
    {
      g_auto (SlRowRuns) a = { 0 }, b = { 0 };

      for (guint run = 0; run < server->n_runs; run++)
        {
          simulate_run (random, server, (Fault){ 0 }, &a);
          simulate_run (random, server, fault, &b);
        }

      SlJudgement judgement = sl_verdict_judge_spans (&a, &b, threshold);

      if (judgement.verdict == SL_SLOWER)
        counts[judgement.reason]++;
    }
  g_test_message ("unfinished %u, mean %u, tail %u of %u", counts[0], counts[1], counts[2], N_TRIALS);
}

static void
test_false_alarms (void)
{
  static const struct
  {
    Server server;
    double threshold;
  } cases[] = {
    { { 1, 2000, 0.1 }, 0.25 },        { { 1, 2000, 1.5 }, 0.25 },
    { { 1, 40, 0.5 }, 0.25 },          { { 1, 2000, 0.3 }, 0 },
    { { 1, 2000, 0.1, 1 }, 0.25 },     { { 1, 2000, 0.1, 4 }, 0.25 },
    { { 1, 8000, 0.5, 4 }, 0.25 },     { { 3, 500, 0.1, 0, 0.1 }, 0.05 },
    { { 5, 500, 0.1, 0, 0.1 }, 0.05 }, { { 5, 1000, 0.1, 4, 0.02 }, 0.25 },
  };
  guint counts[SL_FOR_NOTHING];

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      count_slower (&cases[i].server, (Fault){ 0 }, cases[i].threshold, counts);
      for (SlReason reason = 0; reason < SL_FOR_NOTHING; reason++)
        g_assert_cmpuint (counts[reason], <, N_TRIALS / 100);
    }

  /* A change below the threshold does not come back as a tail. */
  count_slower (&(Server){ 1, 8000, 0.3 }, (Fault){ .slowing = 0.2 }, 0.25, counts);
  g_assert_cmpuint (counts[SL_FOR_TAIL] + counts[SL_FOR_MEAN], ==, 0);
}

static void
test_faults_are_caught (void)
{
  static const struct
  {
    Server server;
    Fault fault;
    SlReason reason;
  } cases[] = {
    { { 1, 2000, 0.1 }, { .tail = 0.02 }, SL_FOR_TAIL },
    { { 5, 500, 0.1, 0, 0.02 }, { .tail = 0.02 }, SL_FOR_TAIL },
    { { 1, 2000, 0.1, 1 }, { .hang = 0.02 }, SL_FOR_UNFINISHED },
    { { 5, 500, 0.1, 1, 0.02 }, { .hang = 0.02 }, SL_FOR_UNFINISHED },
    { { 1, 2000, 0.5 }, { .slowing = 0.5 }, SL_FOR_MEAN },
    { { 5, 500, 0.1, 0, 0.05 }, { .slowing = 0.6 }, SL_FOR_MEAN },
  };
  guint counts[SL_FOR_NOTHING];

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      count_slower (&cases[i].server, cases[i].fault, 0.25, counts);
      g_assert_cmpuint (counts[cases[i].reason], >=, N_TRIALS * 95 / 100);
    }
}

static void
test_means_mirror (void)
{
  static const SlVerdict mirrors[] = {
    [SL_SLOWER] = SL_FASTER, [SL_UNSURE] = SL_UNSURE, [SL_SAME] = SL_SAME, [SL_FASTER] = SL_SLOWER
  };
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  guint counts[SL_FASTER + 1] = { 0 };

  for (guint i = 0; i < 5000; i++)
    {
      SlEstimates sides[3] = { 0 };
      double threshold = i % 2 == 0 ? 0 : 0.25;

      for (guint side = 0; side < 2; side++)
        {
          double mean = exp (g_rand_double_range (random, 9, 10)), spread = g_rand_double_range (random, 0, 0.2);

          for (int n = g_rand_int_range (random, 1, SL_MAX_RUNS); n > 0; n--)
            sides[side].at[sides[side].len++] =
                (SlEstimate){ mean * exp (spread * draw_normal (random)), mean * spread };
        }
      sides[2] = sides[0];

      SlVerdict verdict = sl_verdict_judge_amounts (sides, threshold).verdict;

      counts[verdict]++;
      g_assert_cmpint (sl_verdict_judge_amounts (sides + 1, threshold).verdict, ==, mirrors[verdict]);
      g_assert_false (
          sl_verdict_is_change (sl_verdict_judge_amounts ((SlEstimates[]){ sides[0], sides[0] }, threshold).verdict));
    }
  g_assert_cmpuint (MIN (MIN (counts[SL_SLOWER], counts[SL_FASTER]), MIN (counts[SL_SAME], counts[SL_UNSURE])), >, 50);
}

int
main (int argc, char **argv)
{
  init_tests (&argc, &argv);
  g_test_add_func ("/verdicts/means", test_means);
  g_test_add_func ("/verdicts/means-mirror", test_means_mirror);
  g_test_add_func ("/verdicts/tails", test_tails);
  g_test_add_func ("/verdicts/unfinished", test_unfinished);
  g_test_add_func ("/verdicts/several-runs", test_several_runs);
  g_test_add_func ("/verdicts/slices-ignore-splits", test_slices_ignore_splits);
  g_test_add_func ("/verdicts/false-alarms", test_false_alarms);
  g_test_add_func ("/verdicts/faults-are-caught", test_faults_are_caught);
  return g_test_run ();
}
