/* Writes a build's folder with Ninja's log and a file of clang's for each edge, for the benchmark.
 *
 *   write-build FOLDER FILES
 *
 * The number of its spans goes to standard output. */

#include <glib.h>
#include <stdio.h>

#define N_LANES 16
#define N_PAIRS 400
#define EDGE_MS 2000
#define ORIGIN_MS G_GINT64_CONSTANT (1700000000000)

static void
append_span (GString *out, const char *name, guint start, guint length, const char *detail)
{
  g_string_append_printf (
      out, "{\"pid\":7,\"tid\":7,\"ph\":\"X\",\"ts\":%u,\"dur\":%u,\"name\":\"%s\",\"args\":{\"detail\":\"%s\"}},",
      start, length, name, detail);
}

/* Headers come again in other files. Nearly every instance of a template is the only one. */
static GString *
write_compilation (guint file, gint64 start_ms)
{
  GString *out = g_string_new ("{\"traceEvents\":[");

  for (guint i = 0; i < N_PAIRS; i++)
    {
      g_autofree char *header = g_strdup_printf ("/usr/include/shop/part%u/header%u.h", i % 20, (file + i * 7) % 3000),
                      *instance = g_strdup_printf ("shop::Table%u<shop::Row%u, std::allocator<shop::Key%u>>::insert",
                                                   i % 50, file, i);

      append_span (out, "InstantiateFunction", 1500 + i * 4000, 1000, instance);
      append_span (out, "Source", 1000 + i * 4000, 3000, header);
    }
  g_string_append_printf (out,
                          "{\"pid\":7,\"tid\":7,\"ph\":\"X\",\"ts\":1,\"dur\":1900000,\"name\":\"ExecuteCompiler\"}],"
                          "\"beginningOfTime\":%" G_GINT64_FORMAT "}\n",
                          (ORIGIN_MS + start_ms + 20) * 1000);
  return out;
}

static gboolean
save (const char *folder, const char *name, GString *text)
{
  g_autofree char *path = g_build_filename (folder, name, NULL), *content = g_string_free (text, FALSE);

  return g_file_set_contents_full (path, content, -1, G_FILE_SET_CONTENTS_NONE, 0644, NULL);
}

int
main (int argc, char **argv)
{
  guint n_files = argc == 3 ? (guint) g_ascii_strtoull (argv[2], NULL, 10) : 0;
  gboolean is_saved = n_files > 0 && g_mkdir_with_parents (argv[1], 0755) == 0;
  GString *log = g_string_new ("# ninja log v5\n");

  for (guint file = 0; file < n_files && is_saved; file++)
    {
      gint64 start = (gint64) (file / N_LANES) * EDGE_MS;
      g_autofree char *name = g_strdup_printf ("unit%u.cpp.json", file);

      g_string_append_printf (
          log, "%" G_GINT64_FORMAT "\t%" G_GINT64_FORMAT "\t%" G_GINT64_FORMAT "000000\tunit%u.cpp.o\t%016x\n", start,
          start + EDGE_MS, ORIGIN_MS + start + EDGE_MS, file, file);
      is_saved = save (argv[1], name, write_compilation (file, start));
    }
  if (!is_saved || !save (argv[1], ".ninja_log", log))
    {
      fputs ("Usage: write-build FOLDER FILES\n", stderr);
      return 2;
    }
  printf ("%u\n", n_files * (2 * N_PAIRS + 2));
  return 0;
}
