/* Writes a simulated NetTrace file to standard output, for the benchmark and as a seed for fuzzing. */
#include "support/net-simulation.h"

#define MOST_SEGMENT_SIZE 4000000
#define ROWS_IN_SEGMENT 20000

int
main (int argc, char **argv)
{
  guint64 size, number = 6;

  if (argc < 3 || !g_ascii_string_to_unsigned (argv[2], 10, 1, G_MAXINT64, &size, NULL)
      || (argc > 3 && !g_ascii_string_to_unsigned (argv[3], 10, 0, G_MAXINT, &number, NULL)))
    {
      g_printerr ("Usage: write-nettrace server BYTES [VERSION] >FILE\n       write-nettrace rows EVENTS >FILE\n");
      return 2;
    }

  gboolean is_seed = size < 1000000;
  NetSimulation simulation = { 1,
                               { (guint) number, is_seed && size % 2 != 0, is_seed ? 100 : 0, stdout },
                               is_seed ? 3 : 16,
                               size,
                               MIN (size / 3 + 1, MOST_SEGMENT_SIZE),
                               NET_FLUSH_BOTH,
                               800000000 };

  g_bytes_unref (g_str_equal (argv[1], "rows") ? net_simulate_many_rows (size, ROWS_IN_SEGMENT, stdout)
                                               : net_simulate (&simulation, NULL));
  return fflush (stdout) != 0 || ferror (stdout);
}
