/* Runs the fuzz target without libFuzzer, on seeded mutations. A crash, a warning or a sanitizer's report fails it. */

#include "fuzz/fuzz-target.h"
#include "support/go-simulation.h"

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
      g_assert_cmpint (LLVMFuzzerTestOneInput (bytes->data, bytes->len), ==, 0);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/fuzz/go-mutations", test_mutations);
  return g_test_run ();
}
