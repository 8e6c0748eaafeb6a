/* pprof in both forms, and the correction of old block profiles. */

#include "analysis/stacks/sl-stack-notes.h"
#include "analysis/stacks/sl-top.h"
#include "support/answers.h"
#include "support/boot-answers.h"
#include "support/bytes-source.h"
#include "writers/pprof-writer.h"

#include <math.h>

#define CPU "samples/count cpu/nanoseconds"
#define BLOCK "contentions/count delay/nanoseconds"
#define RATE 40000000

static SlStore *
try_bytes (GBytes *bytes, GError **error)
{
  return sl_store_open_source (bytes_source_new (bytes), NULL, &(SlStoreOptions){ 0 }, NULL, error);
}

static SlStore *
open_written (PprofWriter *writer)
{
  g_autoptr (GBytes) bytes = pprof_writer_finish (writer);

  return open_bytes (bytes, NULL);
}

static GBytes *
write_small (gboolean is_odd)
{
  PprofWriter *w = pprof_writer_new (&(PprofStyle){ CPU, is_odd ? "samples" : NULL, 10, is_odd });

  pprof_writer_sample (w, "main outer+inner", (gint64[]){ 1, 10 }, "workload.id=a tenant=x");
  pprof_writer_sample (w, "main outer inner", (gint64[]){ 2, 20 }, "workload.id=b");
  pprof_writer_sample (w, "main 0x4f0 f[a;b]", (gint64[]){ 4, -40 }, "workload=-7");
  pprof_writer_sample (w, "", (gint64[]){ 8, 80 }, NULL);
  pprof_writer_field (w, 99, "later", 5);
  return pprof_writer_finish (w);
}

static void
test_fields (void)
{
  for (gboolean is_odd = FALSE; is_odd <= TRUE; is_odd++)
    {
      g_autoptr (GBytes) bytes = write_small (is_odd);
      g_autoptr (SlStore) store = open_bytes (bytes, NULL);
      g_autoptr (SlStacks) stacks = gather_stacks (store, "cpu", SL_RANGE_ALL);
      g_auto (GStrv) notes = sl_stacks_dup_notes (stacks);

      g_assert_cmpstr (sl_store_get_format (store)->id, ==, "pprof");
      g_assert_cmpstr (sl_value_choose_default (store, NULL, NULL)->id, ==, is_odd ? "samples" : "cpu");
      assert_told (tell_weights (stacks), " 80 | main;0x4f0;f[a:b] -40 | main;outer;inner 30");
      assert_stacks (store, "samples auto",
                     " 8 | -7;main;0x4f0;f[a:b] 4 | a;main;outer;inner 1 | b;main;outer;inner 2");
      assert_stacks (store, "samples label:tenant",
                     " 8 | ;main;0x4f0;f[a:b] 4 | ;main;outer;inner 2 | x;main;outer;inner 1");
      assert_told (sl_stacks_describe (stacks),
                   "15 samples, and so an estimate. The profiler sampled once every 10 ns.");
      g_assert_cmpuint (g_strv_length (notes), ==, 2);
      g_assert_nonnull (strstr (notes[0], "negative"));
      g_assert_nonnull (strstr (notes[1], "80 ns has no frames"));
    }
}

/* Go writes the strings last, so no part of its profile can pass for the whole. */
static void
test_label_unit (void)
{
  PprofWriter *w = pprof_writer_new (&(PprofStyle){ "bytes/bytes" });

  /* The second sample is 7, at the same place. Its label has the number 5, and the first string as its key and its
   * unit. */
  pprof_writer_sample (w, "main", (gint64[]){ 3 }, "bytes=none");
  pprof_writer_field (w, 2, "\x08\x01\x10\x07\x1a\x06\x08\x01\x18\x05\x20\x01", 12);

  g_autoptr (SlStore) store = open_written (w);

  assert_stacks (store, "bytes label:bytes", "5 bytes;main 7 | none;main 3");
}

static void
test_cut_anywhere (void)
{
  g_autoptr (GBytes) bytes = write_small (FALSE);

  for (gsize size = 8; size < g_bytes_get_size (bytes); size++)
    {
      g_autoptr (GBytes) part = g_bytes_new_from_bytes (bytes, 0, size);
      g_autoptr (GError) error = NULL;

      g_assert_null (try_bytes (part, &error));
      g_assert_nonnull (strstr (error->message, "cut off or damaged"));
    }
}

static void
test_damage (void)
{
  static const struct
  {
    guint field;
    const char *bytes;
    const char *words;
  } cases[] = {
    { 2, "\x08\x63\x10\x01\x10\x01", "lacks location 99" },
    { 2, "\x08\x01\x10\x01", "sample 2 does not have one value for each" },
    { 2, "\x0a\x01\x81\x10\x01\x10\x01", "cut off or damaged" },
    { 4, "\x08\x05\x22\x02\x08\x63", "lacks function 99" },
    { 4, "\x08\x01", "two locations have the ID 1" },
    { 5, "\x08\x01", "two functions have the ID 1" },
    { 5, "\x08\x05\x10\x63", "lacks string 99" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      PprofWriter *w = pprof_writer_new (&(PprofStyle){ CPU });
      g_autoptr (GError) error = NULL;

      pprof_writer_sample (w, "main", (gint64[]){ 1, 1 }, NULL);
      pprof_writer_field (w, cases[i].field, cases[i].bytes, strlen (cases[i].bytes));

      g_autoptr (GBytes) bytes = pprof_writer_finish (w);

      g_assert_null (try_bytes (bytes, &error));
      g_assert_nonnull (strstr (error->message, cases[i].words));
    }
}

static SlStacks *
try_correcting (SlStore *store, const char *value, guint64 rate, GError **error)
{
  return sl_stacks_gather (store,
                           &(SlStackQuery){ sl_value_find (store, value, NULL), SL_RANGE_ALL, .block_rate = rate },
                           &(SlPass){ 0 }, NULL, error);
}

static void
test_repeats (void)
{
  PprofWriter *twice = pprof_writer_new (&(PprofStyle){ "cpu/count cpu/ms", .period = 10 });
  PprofWriter *swollen = pprof_writer_new (&(PprofStyle){ CPU });
  g_autofree char *filling = g_strnfill (200000, 'x'), *label = g_strconcat ("k=", filling, NULL);
  g_autoptr (GError) error = NULL;

  pprof_writer_sample (twice, "main", (gint64[]){ 3, 30 }, NULL);
  for (guint i = 0; i < 1000; i++)
    pprof_writer_sample (swollen, "main", (gint64[]){ 1, 1 }, label);

  g_autoptr (SlStore) store = open_written (twice);
  g_autoptr (GBytes) bytes = pprof_writer_finish (swollen);

  assert_stacks (store, "cpu", "main 3");
  assert_stacks (store, "cpu-2", "main 30");
  g_assert_nonnull (strstr (sl_store_get_values (store)[1].meaning, "every 10.0 ms"));
  g_assert_null (try_bytes (bytes, &error));
  g_assert_error (error, SL_ERROR, SL_ERROR_LIMIT);
}

static void
test_extremes (void)
{
  g_autoptr (SlStore) empty = open_written (pprof_writer_new (&(PprofStyle){ CPU }));
  g_autoptr (SlStacks) nothing = gather_stacks (empty, "cpu", SL_RANGE_ALL);

  assert_told (sl_stacks_describe (nothing),
               "The profile has no samples. The program was idle, or its profiler was off.");

  PprofWriter *w = pprof_writer_new (&(PprofStyle){ BLOCK });
  g_autoptr (GString) deep = g_string_new ("main");

  for (int i = 1; i < 100000; i++)
    g_string_append (deep, " again");
  pprof_writer_sample (w, deep->str, (gint64[]){ (gint64) 1 << 40, G_MAXINT64 / 2 + 1 }, NULL);
  pprof_writer_sample (w, "main", (gint64[]){ 1, G_MAXINT64 / 2 + 1 }, NULL);

  g_autoptr (SlStore) store = open_written (w);
  g_autoptr (SlStacks) counts = gather_stacks (store, "contentions", SL_RANGE_ALL);
  g_autoptr (GArray) rows = sl_top_functions (counts);

  g_assert_cmpuint (sl_stack_table_get (counts->table, counts->weights.at[0].stack).len, ==, 100000);
  g_assert_cmpint (g_array_index (rows, SlTopRow, 0).total.value, ==, (gint64) 1 << 40);
  for (guint64 rate = 0; rate <= RATE; rate += RATE)
    {
      g_autoptr (GError) error = NULL;

      g_assert_null (try_correcting (store, rate != 0 ? "contentions" : "delay", rate, &error));
      g_assert_error (error, SL_ERROR, SL_ERROR_LIMIT);
    }
}

static void
test_drop_frames (void)
{
  PprofWriter *w = pprof_writer_new (&(PprofStyle){ "space/bytes" });

  pprof_writer_sample (w, "main caller+malloc(long) grow", (gint64[]){ 1 }, NULL);
  pprof_writer_sample (w, "malloc main malloc_usable mallocator", (gint64[]){ 2 }, NULL);
  pprof_writer_pattern (w, 7, "malloc.*");
  pprof_writer_pattern (w, 8, "malloc_usable");

  g_autoptr (SlStore) store = open_written (w);

  assert_stacks (store, "space", "main;caller 1 | malloc;main;malloc_usable 2");
}

#define HEAD "--- contention:\ncycles/second=2000000000\n"
#define RECORD                                                                                                         \
  "9001 3 @ 0x11 0x21\n#\t0x10\tsync.(*Mutex).Lock+0x10\tsync/mutex.go:190\n#\t0x20\tmain.f[a b]+0x20\t\tmy "          \
  "file.go:14\n\n"

static void
test_text (void)
{
  g_autoptr (SlStore) store =
      open_text ("\xef\xbb\xbf$ curl\r\n" HEAD "200 1 @ 0x31 0x41\r\n" RECORD RECORD "$ exit\n");
  g_autoptr (SlStore) mutexes = open_text ("--- mutex:\ncycles/second=1000000000\nsampling period=5\n" RECORD);
  g_autoptr (SlStore) scaled = open_text ("--- mutex:\ncycles/second=1000000000\nsampling period=3\n" RECORD);
  g_autoptr (SlStacks) declined = try_correcting (mutexes, "delay", RATE, NULL);

  assert_stacks (store, "delay", "0x41;0x31 100 | main.f[a b];sync.(*Mutex).Lock 9000");
  assert_stacks (store, "contentions", "0x41;0x31 1 | main.f[a b];sync.(*Mutex).Lock 6");
  assert_warns (store, "no part of a profile");
  assert_stacks (mutexes, "contentions", "main.f[a b];sync.(*Mutex).Lock 15");
  assert_stacks (scaled, "contentions", "main.f[a b];sync.(*Mutex).Lock 3");
  assert_warns (scaled, "scaled the values up already");
  g_assert_nonnull (strstr (declined->refusal, "mutex"));
  g_assert_cmpint (declined->sum.value, ==, 45005);

  for (guint i = 0; i < 3; i++)
    {
      g_autoptr (SlStore) cut = open_text ((const char *[]){ HEAD RECORD "9001 3", HEAD RECORD "9001 3 @ 0x11\n",
                                                             HEAD RECORD "9 3 @ 0x11\n#\t0x10\tsync.(*Mu" }[i]);

      assert_stacks (cut, "contentions", "main.f[a b];sync.(*Mutex).Lock 3");
      assert_warns (cut, "is cut off at line");
      g_assert_true (sl_store_get_status (cut).truncated);
    }
  assert_refused (HEAD "9001 3\n" RECORD, SL_ERROR_READ, "line 3: a record is cut off");
  assert_refused ("goroutineleak profile: total 0\n", SL_ERROR_VERSION, "without debug=1");
  assert_refused ("--- contention:\n" RECORD, SL_ERROR_READ, "cycles/second");
  assert_refused ("--- contention:\ncycles/second=1\n99999999999 1 @ 0x1\n", SL_ERROR_READ, "does not fit");
  assert_refused (HEAD RECORD HEAD, SL_ERROR_READ, "another profile");
  assert_refused ("goroutine profile: total 4\n1 @ 0x1\n", SL_ERROR_VERSION, "without debug=1");
}

/* Samples @n_waits as the runtime does. Like real ones, they last up to a thousandth longer than was meant. */
static void
add_waits (PprofWriter *w, GRand *random, const char *stack, gint64 n_waits, gint64 meant, gboolean is_fixed)
{
  double count = 0;
  gint64 delay = 0;

  for (gint64 i = 0; i < n_waits; i++)
    {
      gint64 length = meant + g_rand_int_range (random, 0, (gint32) (meant / 1000));

      if (g_rand_double (random) * RATE >= (double) length)
        continue;
      count += is_fixed && length < RATE ? (double) RATE / (double) length : 1;
      delay += is_fixed ? MAX (length, RATE) : length;
    }
  pprof_writer_sample (w, stack, (gint64[]){ (gint64) count, delay }, NULL);
}

/* Two goroutines are blocked equally long, one in waits that are ten times shorter. */
static SlStore *
simulate_blocking (guint32 seed, gboolean is_fixed, gboolean has_start_lines)
{
  PprofWriter *w = pprof_writer_new (&(PprofStyle){ BLOCK, .period = 1, .has_start_lines = has_start_lines });
  g_autoptr (GRand) random = g_rand_new_with_seed (seed);

  add_waits (w, random, "few", 1000, RATE, is_fixed);
  add_waits (w, random, "many", 10000, RATE / 10, is_fixed);
  return open_written (w);
}

static void
test_bias (void)
{
  /* A thousand waits are kept, with a standard deviation of 3%. */
  const double noise = sqrt (10000 * 0.1 * 0.9) / 1000;
  double sum = 0;

  for (guint32 seed = 0; seed < 100; seed++)
    {
      g_autoptr (SlStore) store = simulate_blocking (seed, FALSE, FALSE);
      g_autoptr (SlStacks) delays = try_correcting (store, "delay", RATE, NULL),
                           counts = try_correcting (store, "contentions", RATE, NULL);
      SlAmount few = delays->weights.at[0].amount, many = delays->weights.at[1].amount;

      g_assert_null (delays->refusal);
      g_assert_cmpint (few.value, ==, few.basis);
      g_assert_cmpfloat_with_epsilon ((double) many.value / (double) few.value, 1, 4 * noise);
      g_assert_cmpint (many.basis, <, few.basis / 8);
      g_assert_cmpint (many.most, ==, many.value + many.basis);
      g_assert_cmpfloat_with_epsilon ((double) many.value / (double) counts->weights.at[1].amount.value, RATE / 10.0,
                                      RATE / 10000.0);
      g_assert_cmpfloat_with_epsilon ((double) few.value / (double) counts->weights.at[0].amount.value, RATE,
                                      RATE / 1000.0);
      sum += (double) many.value / (double) few.value;
    }
  g_assert_cmpfloat_with_epsilon (sum / 100, 1, 4 * noise / 10);
}

static void
test_already_corrected (void)
{
  for (guint32 seed = 0; seed < 20; seed++)
    {
      g_autoptr (SlStore) store = simulate_blocking (seed, seed % 2 == 0, seed % 2 == 1);
      g_autoptr (SlStacks) declined = try_correcting (store, "delay", RATE, NULL),
                           raw = try_correcting (store, "delay", 0, NULL);

      g_assert_nonnull (strstr (declined->refusal, "already"));
      g_assert_cmpuint (declined->block_rate, ==, 0);
      g_assert_cmpint (declined->sum.value, ==, raw->sum.value);
    }
}

int
main (int argc, char **argv)
{
  init_tests (&argc, &argv);
  g_test_add_func ("/pprof/fields", test_fields);
  g_test_add_func ("/pprof/cut-anywhere", test_cut_anywhere);
  g_test_add_func ("/pprof/damage", test_damage);
  g_test_add_func ("/pprof/extremes", test_extremes);
  g_test_add_func ("/pprof/repeats", test_repeats);
  g_test_add_func ("/pprof/text", test_text);
  g_test_add_func ("/pprof/bias", test_bias);
  g_test_add_func ("/pprof/already-corrected", test_already_corrected);
  g_test_add_func ("/pprof/label-unit", test_label_unit);
  g_test_add_func ("/pprof/drop-frames", test_drop_frames);
  return g_test_run ();
}
