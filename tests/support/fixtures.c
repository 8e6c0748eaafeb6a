#include "support/fixtures.h"

#include "writers/boot-simulation.h"
#include "writers/go-old-trace.h"
#include "writers/go-simulation.h"
#include "writers/log-simulation.h"
#include "writers/net-simulation.h"
#include "writers/packers.h"
#include "writers/pprof-writer.h"
#include "writers/span-simulation.h"
#include "writers/systemd-simulation.h"

static int
compare_paths (gconstpointer a, gconstpointer b)
{
  return strcmp (*(char *const *) a, *(char *const *) b);
}

void
add_files (GPtrArray *inputs, const char *folder, const char *name)
{
  g_autofree char *place = g_build_filename (FUZZ_FOLDER, folder, name, NULL);
  g_autoptr (GDir) dir = g_dir_open (place, 0, NULL);
  g_autoptr (GPtrArray) paths = g_ptr_array_new_with_free_func (g_free);

  for (const char *file; dir != NULL && (file = g_dir_read_name (dir)) != NULL;)
    g_ptr_array_add (paths, g_build_filename (place, file, NULL));
  g_ptr_array_sort (paths, compare_paths);
  for (guint i = 0; i < paths->len; i++)
    {
      char *bytes;
      gsize size;

      g_assert_true (g_file_get_contents (paths->pdata[i], &bytes, &size, NULL));
      g_ptr_array_add (inputs, g_bytes_new_take (bytes, size));
    }
}

static GBytes *
simulate (const char *format, guint number)
{
  static const guint go_versions[] = { 26, 25, 23, 22 };

  if (g_str_equal (format, "go") && number < 4)
    return go_simulate (&(GoSimulation){ number, go_versions[number], 4, 3, 1500, 500, 100 }, NULL, NULL);
  if (g_str_equal (format, "go") && number < 6)
    return go_old_trace_write (number == 4 ? 19 : 21, NULL);
  if (g_str_equal (format, "nettrace") && number < 5)
    return net_simulate (
        &(NetSimulation){ number, { 6 - number % 3, number >= 3, 100 }, 3, 2000, 700, 3 - number % 4, 100000 }, NULL);
  if (g_str_equal (format, "pprof") && number < 2)
    return pprof_simulate (1, 2, number == 1);
  if ((g_str_equal (format, "chrome") || g_str_equal (format, "tracing")) && number < 2)
    return g_string_free_to_bytes (log_simulate_text (
        &(LogSimulation){ (g_str_equal (format, "chrome") ? LOG_CHROME : LOG_TRACING) + number, 2, number }, 1500));
  if ((g_str_equal (format, "tslog") || g_str_equal (format, "initcall")) && number < 4)
    {
      g_auto (SimulatedBoot) boot = (g_str_equal (format, "tslog") ? simulate_tslog : simulate_initcalls) (22 + number);

      return g_bytes_new (boot.text->str, boot.text->len);
    }
  if ((g_str_equal (format, "otlp") && number < 2) || (g_str_equal (format, "perfetto") && number == 0))
    return span_simulate_bytes (&(SpanSimulation){ g_str_equal (format, "otlp") ? AS_OTLP_JSON + number : AS_PERFETTO },
                                1000);
  if (g_str_equal (format, "systemd") && number < N_SYSTEMD_FORMS)
    {
      SimulatedSystem system = simulate_system (1, 4, G_MAXUINT);
      char *text = simulated_system_print (&system, number);

      return g_bytes_new_take (text, strlen (text));
    }
  return NULL;
}

GPtrArray *
list_fixtures (const char *name)
{
  GPtrArray *fixtures = g_ptr_array_new_with_free_func ((GDestroyNotify) g_bytes_unref);

  for (GBytes *bytes; (bytes = simulate (name, fixtures->len)) != NULL;)
    g_ptr_array_add (fixtures, bytes);
  add_files (fixtures, "seeds", name);
  if (!g_strv_contains ((const char *const[]){ "json", "query", "index", "marks", NULL }, name))
    g_ptr_array_add (fixtures, pack_gzip (fixtures->pdata[0]));
  return fixtures;
}
