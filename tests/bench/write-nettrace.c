/* Writes a simulated NetTrace file to standard output, for the benchmark. */
#include "writers/net-simulation.h"

#define MOST_SEGMENT_SIZE 4000000
#define ROWS_IN_SEGMENT 20000

int
main (int argc, char **argv)
{
  guint64 size;

  if (argc != 3 || !g_ascii_string_to_unsigned (argv[2], 10, 1, G_MAXINT64, &size, NULL))
    {
      g_printerr ("Usage: write-nettrace server BYTES  >FILE\n       write-nettrace rows EVENTS >FILE\n");
      return 2;
    }

  NetSimulation simulation = {
    1, { 6, FALSE, 0, stdout }, 16, size, MIN (size / 3 + 1, MOST_SEGMENT_SIZE), NET_FLUSH_BOTH, 800000000
  };

  g_bytes_unref (g_str_equal (argv[1], "rows") ? net_simulate_many_rows (size, ROWS_IN_SEGMENT, stdout)
                                               : net_simulate (&simulation, NULL));
  return fflush (stdout) != 0 || ferror (stdout);
}
