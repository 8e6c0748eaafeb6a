/* Writes a simulated Go trace to standard output, for the benchmark. */

#include "writers/go-simulation.h"

#define MOST_GENERATION_SIZE 60000000

int
main (int argc, char **argv)
{
  GoSimulation simulation = { .seed = 1, .n_threads = 8 };
  guint64 n_goroutines, version;

  if (argc != 4 || !g_ascii_string_to_unsigned (argv[1], 10, 1, G_MAXINT64, &simulation.size, NULL)
      || !g_ascii_string_to_unsigned (argv[2], 10, 1, G_MAXINT, &n_goroutines, NULL)
      || !g_ascii_string_to_unsigned (argv[3], 10, 22, 26, &version, NULL))
    {
      g_printerr ("Usage: write-trace BYTES GOROUTINES VERSION >FILE\n");
      return 2;
    }
  simulation.n_goroutines = (guint) n_goroutines;
  simulation.version = (guint) version;
  simulation.generation_size = MIN (simulation.size / 3 + 1, MOST_GENERATION_SIZE);

  g_bytes_unref (go_simulate (&simulation, stdout, NULL));
  return fflush (stdout) != 0 || ferror (stdout);
}
