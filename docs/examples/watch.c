/* Prints the events of one callsite, and then the trace's workloads.
 *
 *   cc watch.c -o watch $(pkg-config --cflags --libs spanlight)
 *   ./watch shop.nettrace Microsoft-Windows-DotNETRuntime/80
 */

#include <spanlight.h>

/* Only these events are decoded. A trace's texts may hold control characters, which g_variant_print() spells out. */
static void
print_event (const SpanlightEvent *event, gpointer unused)
{
  g_autoptr (GVariant) fields = spanlight_event_dup_fields (event);
  g_autofree char *text = g_variant_print (fields, FALSE);

  g_print ("%" G_GINT64_FORMAT " ns %s\n", spanlight_event_get_time (event), text);
}

/* This is called once for each callsite, so no event's name is ever compared. */
static SpanlightHandler
choose (const SpanlightCallsite *callsite, gpointer *handler_data, gpointer key)
{
  return g_str_equal (spanlight_callsite_get_key (callsite), key) ? print_event : NULL;
}

static gboolean
watch (const char *path, char *key, GError **error)
{
  g_autoptr (SpanlightTrace) trace = spanlight_trace_open (path, NULL, error);

  if (trace == NULL || !spanlight_trace_dispatch (trace, choose, key, NULL, error))
    return FALSE;

  g_autoptr (SpanlightStats) stats = spanlight_trace_compute_stats (trace, "region", "workload", NULL, NULL, error);
  g_auto (GStrv) warnings = stats != NULL ? spanlight_trace_dup_warnings (trace, NULL, error) : NULL;
  const SpanlightStatsRow *row;

  if (warnings == NULL)
    return FALSE;
  for (guint i = 0; (row = spanlight_stats_get_row (stats, i)) != NULL; i++)
    {
      g_autofree char *name = g_strescape (row->key, NULL);

      g_print ("%s: %" G_GUINT64_FORMAT " spans, p99 %" G_GINT64_FORMAT " ns\n", name, row->count, row->p99_ns);
    }
  for (guint i = 0; warnings[i] != NULL; i++)
    g_printerr ("warning: %s\n", warnings[i]);
  return TRUE;
}

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;

  if (argc != 3)
    {
      g_printerr ("Usage: watch TRACE CALLSITE\n");
      return 2;
    }
  if (watch (argv[1], argv[2], &error))
    return 0;
  g_printerr ("%s\n", error->message);
  return 1;
}
