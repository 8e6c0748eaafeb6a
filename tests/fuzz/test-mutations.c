/* Runs the fuzz target without libFuzzer, on seeded mutations. A crash, a warning or a sanitizer's report fails it. */

#include "fuzz/fuzz-targets.h"
#include "support/answers.h"
#include "support/fixtures.h"
#include "writers/boot-simulation.h"
#include "writers/go-old-trace.h"
#include "writers/go-simulation.h"
#include "writers/log-simulation.h"
#include "writers/net-simulation.h"
#include "writers/pprof-writer.h"

/* Mutations that are refused at once test nothing, so each test also says how many of its own must be read. */
static guint n_tried, n_read;

static void
try_trace (const void *data, gsize size)
{
  n_tried++;
  n_read += fuzz_try_trace (data, size);
}

static void
assert_percent_read (guint least)
{
  g_test_message ("%u of %u were read", n_read, n_tried);
  g_assert_cmpuint ((guint64) n_read * 100, >=, (guint64) n_tried * least);
  n_tried = n_read = 0;
}

static void
test_mutations (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);

  for (guint32 seed = 0; seed < 600; seed++)
    {
      GoSimulation simulation = { seed, seed % 2 == 0 ? 26 : 23, 5, 2, 2500, 700, 150, seed % 7, TRUE };
      g_autoptr (GByteArray) bytes = g_bytes_unref_to_array (go_simulate (&simulation, NULL, NULL));

      for (guint32 i = 0; i <= seed % 10; i++)
        {
          guint at = (guint) g_rand_int_range (random, 16, (gint32) bytes->len - 10);
          if (g_rand_int_range (random, 0, 8) == 0)
            memset (bytes->data + at, 0xff, 8);
          else
            bytes->data[at] = (guint8) g_rand_int_range (random, 0, 56);
        }
      try_trace (bytes->data, bytes->len);
    }
  assert_percent_read (90);
}

static void
test_old_go_mutations (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);

  for (guint32 seed = 0; seed < 1000; seed++)
    {
      g_autoptr (GByteArray) bytes = g_bytes_unref_to_array (go_old_trace_write (19 + seed % 2 * 2, NULL));

      for (guint32 i = 0; i <= seed % 4; i++)
        bytes->data[g_rand_int_range (random, 16, (gint32) bytes->len)] ^= (guint8) g_rand_int_range (random, 1, 64);
      try_trace (bytes->data, bytes->len);
    }
  assert_percent_read (50);
}

static void
test_nettrace_mutations (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);

  for (guint32 seed = 0; seed < 600; seed++)
    {
      NetSimulation simulation = { seed,  { 4 + MIN (seed % 4, 2), seed % 5 == 0, 120 }, 3, 5000, 1500, seed / 4 % 4,
                                   100000 };
      g_autoptr (GByteArray) bytes = g_bytes_unref_to_array (net_simulate (&simulation, NULL));

      for (guint32 i = 0; i <= seed % 20; i++)
        bytes->data[g_rand_int_range (random, 16, (gint32) bytes->len)] =
            (guint8) g_rand_int_range (random, 0, i % 2 == 0 ? 27 : 256);
      try_trace (bytes->data, bytes->len);
    }
  assert_percent_read (85);
}

/* Text is mutated in its own alphabet and by whole lines, or hardly a record would survive. */
static void
mutate_text (GString *text, GRand *random)
{
  static const char alphabet[] = "0123456789 \n\"[]x;\xff";
  gsize at = (gsize) g_rand_int_range (random, 0, (gint32) text->len), length = strcspn (text->str + at, "\n");
  g_autofree char *rest = g_strndup (text->str + at, length + 1);

  if (g_rand_boolean (random))
    text->str[at] = alphabet[g_rand_int_range (random, 0, sizeof alphabet - 1)];
  else if (g_rand_boolean (random))
    g_string_insert (text, (gssize) at, "9999999");
  else
    g_string_insert (text, g_rand_int_range (random, 0, (gint32) text->len), rest);
}

static void
test_boot_mutations (gconstpointer is_linux)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);

  for (guint32 seed = 0; seed < 300; seed++)
    {
      g_auto (SimulatedBoot) boot = (is_linux != NULL ? simulate_initcalls : simulate_tslog) (seed);

      for (guint32 i = 0; i <= seed % 40; i++)
        mutate_text (boot.text, random);
      try_trace (boot.text->str, boot.text->len);
    }
  assert_percent_read (80);
}

static void
test_log_mutations (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);

  for (guint32 seed = 0; seed < 600; seed++)
    {
      g_autoptr (GString) text = log_simulate_text (&(LogSimulation){ seed % 4, 2, seed }, 6000);

      for (guint32 i = 0; i <= seed % 41; i++)
        mutate_text (text, random);
      try_trace (text->str, text->len);
    }
  assert_percent_read (90);
}

static void
test_profile_mutations (void)
{
  static const char *const texts[] = { "a;b;c 12\na;d 3.5\n e;; -4\n",
                                       "--- contention:\ncycles/second=2000\nsampling period=1\n90 3 @ 0x1 "
                                       "0x2\n#\t0x1\ta+0x1\tf:1\n#\t0x2\n\n5 1 @ 0x3\n#\t0x3\tb+0x1\n" };
  g_autoptr (GRand) random = g_rand_new_with_seed (1);

  for (guint32 seed = 0; seed < 600; seed++)
    {
      g_autoptr (GByteArray) bytes = g_bytes_unref_to_array (pprof_simulate (seed, 3, seed % 2 == 0));
      g_autoptr (GString) text = g_string_new (texts[seed % 2]);

      for (guint32 i = 0; i <= seed % 4; i++)
        {
          bytes->data[g_rand_int_range (random, 0, (gint32) bytes->len)] =
              (guint8) g_rand_int_range (random, 0, i % 2 == 0 ? 40 : 256);
          mutate_text (text, random);
        }
      try_trace (bytes->data, bytes->len);
      try_trace (text->str, text->len);
    }
  assert_percent_read (30);
}

/* Every seed and every past finding, and the seeds again with a few bytes changed. */
static void
test_target (gconstpointer data)
{
  const FuzzTarget *target = data;
  g_autoptr (GPtrArray) inputs = list_fixtures (target->name);
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  guint n_seeds = inputs->len;

  g_assert_cmpuint (n_seeds, >, 0);
  add_files (inputs, "findings", target->name);
  for (guint i = 0; i < inputs->len; i++)
    target->run (g_bytes_get_data (inputs->pdata[i], NULL), g_bytes_get_size (inputs->pdata[i]));
  for (guint round = 0; round < 60; round++)
    {
      gsize size;
      gconstpointer seed = g_bytes_get_data (inputs->pdata[round % n_seeds], &size);
      g_autofree guint8 *bytes = g_memdup2 (seed, size);

      for (guint i = 0; i <= round % 3; i++)
        bytes[g_rand_int_range (random, 0, (gint32) size)] ^= (guint8) (1 << g_rand_int_range (random, 0, 8));
      target->run (bytes, size);
    }
}

int
main (int argc, char **argv)
{
  init_tests (&argc, &argv);
  for (const FuzzTarget *target = fuzz_targets; target->name != NULL; target++)
    {
      g_autofree char *path = g_strconcat ("/fuzz/seeds-and-findings/", target->name, NULL);

      g_test_add_data_func (path, target, test_target);
    }
  g_test_add_func ("/fuzz/go-mutations", test_mutations);
  g_test_add_func ("/fuzz/old-go-mutations", test_old_go_mutations);
  g_test_add_func ("/fuzz/log-mutations", test_log_mutations);
  g_test_add_func ("/fuzz/nettrace-mutations", test_nettrace_mutations);
  g_test_add_data_func ("/fuzz/tslog-mutations", NULL, test_boot_mutations);
  g_test_add_data_func ("/fuzz/initcall-mutations", "Linux", test_boot_mutations);
  g_test_add_func ("/fuzz/profile-mutations", test_profile_mutations);
  return g_test_run ();
}
