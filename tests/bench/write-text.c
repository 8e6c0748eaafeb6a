/* Writes a trace of an unsegmented format to standard output, for the benchmark.
 *
 *   write-text chrome|chrome-pairs|tracing|tracing-closes|folded|perf|otlp-json|otlp-proto|perfetto BYTES THREADS
 *
 * The number of its spans or samples goes to standard error. */

#include <stdio.h>

#include "writers/log-simulation.h"
#include "writers/span-simulation.h"

static void
print (const char *text, gsize size, gpointer unused)
{
  fwrite (text, 1, size, stdout);
}

/* Nearly every stack is different, as in the output of a sampler that does not merge them. */
static guint64
write_folded (guint64 size)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  guint64 n_samples = 0;

  for (guint64 n_written = 0; n_written < size; n_samples += 3)
    {
      for (int depth = g_rand_int_range (random, 8, 40); depth > 0; depth--)
        n_written += (guint64) printf ("shop::layer%d::step_%d;", depth, g_rand_int_range (random, 0, 100));
      n_written += (guint64) printf ("memcpy 3\n");
    }
  return n_samples;
}

/* Each thread walks about a tree of calls, in which the first callees are the likeliest. */
static guint64
write_perf (guint64 size, guint n_threads)
{
  enum
  {
    MOST_DEPTH = 32
  };
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  g_autofree guint *paths = g_new0 (guint, (gsize) MOST_DEPTH * n_threads);
  guint64 n_samples = 0;

  for (guint64 n_written = 0; n_written < size; n_samples++)
    {
      guint thread = (guint) (n_samples % n_threads), *path = paths + (gsize) MOST_DEPTH * thread;
      int depth = g_rand_int_range (random, 8, MOST_DEPTH);

      for (int i = depth - g_rand_int_range (random, 1, 5); i < MOST_DEPTH; i++)
        path[i] = (path[i - 1] * 31 + (guint) __builtin_ctz (g_rand_int (random) | 0x100) + 1) % 5000;
      n_written += (guint64) printf ("shop worker %u %u.%06u:     250000 cpu-clock: \n", 100 + thread,
                                     (guint) (1000 + n_samples / 4000), (guint) (n_samples % 4000 * 250));
      for (int i = depth - 1; i >= 0; i--)
        {
          guint offset = i == depth - 1 ? (guint) g_rand_int_range (random, 0, 256) : 0x40;

          n_written +=
              (guint64) printf ("\t    %llx shop::Layer%d::step_%u+0x%x (/usr/lib/libshop%d.so)\n",
                                0x7f3a00000000ull + ((guint64) path[i] << 8) + offset, i / 4, path[i], offset, i / 8);
        }
      n_written += (guint64) printf ("\n");
    }
  return n_samples;
}

int
main (int argc, char **argv)
{
  static const char *const dialects[] = { "chrome", "chrome-pairs", "tracing", "tracing-closes" };
  static const char *const forms[] = { "otlp-json", "otlp-proto", "perfetto" };
  SpanSimulation spans = { .write = print };
  guint64 size = argc == 4 ? g_ascii_strtoull (argv[2], NULL, 10) : 0, count = 0;
  LogSimulation simulation = { .n_threads = argc == 4 ? (guint) g_ascii_strtoull (argv[3], NULL, 10) : 0,
                               .write = print };

  while (size > 0 && simulation.dialect < G_N_ELEMENTS (dialects)
         && !g_str_equal (argv[1], dialects[simulation.dialect]))
    simulation.dialect++;
  while (size > 0 && spans.form < N_SPAN_FORMS && !g_str_equal (argv[1], forms[spans.form]))
    spans.form++;
  if (size > 0 && spans.form < N_SPAN_FORMS)
    {
      span_simulate (&spans, size);
      count = spans.n_spans;
    }
  else if (size > 0 && g_str_equal (argv[1], "folded"))
    count = write_folded (size);
  else if (size > 0 && simulation.n_threads > 0 && g_str_equal (argv[1], "perf"))
    count = write_perf (size, simulation.n_threads);
  else if (size > 0 && simulation.n_threads > 0 && simulation.dialect < G_N_ELEMENTS (dialects))
    log_simulate (&simulation, size);
  else
    {
      fputs ("Usage: write-text chrome|chrome-pairs|tracing|tracing-closes|folded|perf|otlp-json|otlp-proto|perfetto "
             "BYTES THREADS\n",
             stderr);
      return 2;
    }

  for (gsize i = 0; i < LOG_N_NAMES; i++)
    count += simulation.by_name[i].count;
  fprintf (stderr, "%" G_GUINT64_FORMAT "\n", count);
  return ferror (stdout) != 0;
}
