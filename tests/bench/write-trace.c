/* Writes a simulated Go trace to standard output, for the benchmark. */

#include "writers/go-simulation.h"

#define MOST_GENERATION_SIZE 60000000
#define PIECE_SIZE 65536

typedef struct
{
  guint64 rate; /* in bytes a second */
  guint64 n_written;
  gint64 start;
} Pace;

/* It tells on standard error how many bytes have been written, and when. */
static ssize_t
write_at_pace (void *data, const char *bytes, size_t size)
{
  Pace *pace = data;

  for (gsize done = 0, piece; done < size; done += piece)
    {
      gint64 due = pace->start + (gint64) (pace->n_written * G_USEC_PER_SEC / pace->rate);

      g_usleep ((gulong) MAX (due - g_get_monotonic_time (), 0));
      piece = MIN (size - done, PIECE_SIZE);
      if (fwrite (bytes + done, 1, piece, stdout) != piece || fflush (stdout) != 0)
        return 0;
      pace->n_written += piece;
      g_printerr ("%" G_GUINT64_FORMAT " %" G_GINT64_FORMAT "\n", pace->n_written, g_get_monotonic_time ());
    }
  return (ssize_t) size;
}

int
main (int argc, char **argv)
{
  GoSimulation simulation = { .seed = 1, .n_threads = 8 };
  guint64 n_goroutines, version;

  Pace pace = { .start = g_get_monotonic_time () };

  if (argc < 4 || argc > 5 || (argc == 5 && !g_ascii_string_to_unsigned (argv[4], 10, 1, G_MAXINT, &pace.rate, NULL))
      || !g_ascii_string_to_unsigned (argv[1], 10, 1, G_MAXINT64, &simulation.size, NULL)
      || !g_ascii_string_to_unsigned (argv[2], 10, 1, G_MAXINT, &n_goroutines, NULL)
      || !g_ascii_string_to_unsigned (argv[3], 10, 22, 26, &version, NULL))
    {
      g_printerr ("Usage: write-trace BYTES GOROUTINES VERSION [BYTES-A-SECOND] >FILE\n");
      return 2;
    }
  simulation.n_goroutines = (guint) n_goroutines;
  simulation.version = (guint) version;
  simulation.generation_size = pace.rate != 0 ? pace.rate : MIN (simulation.size / 3 + 1, MOST_GENERATION_SIZE);

  FILE *out = pace.rate != 0 ? fopencookie (&pace, "w", (cookie_io_functions_t){ .write = write_at_pace }) : stdout;

  if (pace.rate != 0)
    setbuf (out, NULL);
  g_bytes_unref (go_simulate (&simulation, out, NULL));
  return fflush (stdout) != 0 || ferror (stdout);
}
