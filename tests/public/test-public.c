/* The public header, as a program of somebody else's uses it. Whatever is asserted here is a promise. */
#include "include/spanlight.h"
#include "support/answers.h"
#include "writers/go-simulation.h"
#include "writers/net-simulation.h"

typedef struct
{
  GHashTable *asked; /* keys */
  const char *wanted;
  guint64 n_events;
  char *first;
} Watch;

static void
on_event (const SpanlightEvent *event, gpointer data)
{
  Watch *watch = data;
  g_autoptr (GVariant) fields = spanlight_event_dup_fields (event);
  g_autoptr (GVariant) labels = spanlight_event_dup_labels (event);
  g_autofree char *text = g_variant_print (fields, FALSE), *track = spanlight_event_dup_track (event);
  guint64 level;
  gboolean has_level = spanlight_event_get_trait (event, SPANLIGHT_TRAIT_LEVEL, &level);

  g_assert_true (g_variant_is_of_type (labels, G_VARIANT_TYPE_VARDICT));
  if (watch->n_events++ == 0)
    watch->first = g_strdup_printf ("%" G_GINT64_FORMAT "|%s|%d|%s", spanlight_event_get_time (event), track,
                                    has_level ? (int) level : -1, text);
}

static SpanlightHandler
choose (const SpanlightCallsite *callsite, gpointer *handler_data, gpointer data)
{
  Watch *watch = data;

  g_assert_true (*handler_data == data);
  g_assert_true (g_str_has_prefix (spanlight_callsite_get_key (callsite), spanlight_callsite_get_provider (callsite)));
  g_assert_true (g_hash_table_add (watch->asked, g_strdup (spanlight_callsite_get_key (callsite))));
  return g_str_equal (spanlight_callsite_get_name (callsite), watch->wanted) ? on_event : NULL;
}

/* Takes @bytes. */
static SpanlightTrace *
open_trace (GBytes *bytes)
{
  g_autofree char *path = save_bytes ("trace", bytes);

  g_bytes_unref (bytes);
  return spanlight_trace_open (path, NULL, NULL);
}

static Watch
watch_events (SpanlightTrace *trace, const char *name)
{
  g_autoptr (GHashTable) asked = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  Watch watch = { asked, name };

  g_assert_true (spanlight_trace_dispatch (trace, choose, &watch, NULL, NULL));
  return watch;
}

static void
test_asks_once_and_counts (void)
{
  NetTruth truth;
  g_autoptr (SpanlightTrace) trace =
      open_trace (net_simulate (&(NetSimulation){ 1, { 6, FALSE, 300 }, 3, 50000, 5000, NET_FLUSH_BOTH }, &truth));
  Watch watch = watch_events (trace, "QueryStop");
  g_autoptr (SpanlightStats) stats = spanlight_trace_compute_stats (trace, NULL, NULL, NULL, NULL, NULL);
  g_auto (GStrv) warnings = spanlight_trace_dup_warnings (trace, NULL, NULL);
  const SpanlightStatsRow *row = spanlight_stats_get_row (stats, 0);

  g_free (watch.first);
  g_assert_cmpuint (watch.n_events, ==, truth.n_queries);
  g_assert_cmpstr (spanlight_trace_get_format (trace), ==, "nettrace");
  g_assert_cmpstr (row->key, ==, "Request");
  g_assert_cmpuint (row->count, ==, truth.n_requests);
  g_assert_cmpint (row->total_ns, ==, truth.requests_ns);
  g_assert_cmpint (row->self_ns, ==, truth.requests_ns - truth.queries_ns);
  g_assert_null (spanlight_stats_get_row (stats, 2));
  g_assert_null (warnings[0]);
}

static void
test_fields (void)
{
  NetWriter *w = net_writer_new (&(NetStyle){ 6 });

  net_writer_add_thread (w, 1, NET_PROCESS, 12);
  net_writer_define (w, 1, &(NetType){ "P", 1, "E", "a:26 b:9 c:19.6 d:1{ e:18 f:13 }", 3 });
  NET_EVENT (w, 1, 40, 1, "1:1 4:-2 2:1 1:9 w:é 4:0x3fc00000");

  g_autoptr (SpanlightTrace) trace = open_trace (net_writer_finish (w));

  assert_told (watch_events (trace, "E").first,
               "40|Thread 12|3|{'a': <true>, 'b': <int64 -2>, 'c': <[<uint64 9>]>, 'd': <{'e': <'é'>, 'f': <1.5>}>}");
}

static void
test_errors (void)
{
  g_autoptr (SpanlightTrace) trace =
      open_trace (go_simulate (&(GoSimulation){ 1, 26, 4, 2, 9000, 3000, 300 }, NULL, NULL));
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GError) absent = NULL;
  g_autoptr (GError) missing = NULL;
  g_autoptr (GError) cancelled = NULL;

  g_cancellable_cancel (cancellable);
  g_assert_null (spanlight_trace_compute_stats (trace, "boot", NULL, NULL, NULL, &absent));
  g_assert_nonnull (strstr (absent->message, "region, task"));
  g_assert_null (spanlight_trace_open ("no such file", NULL, &missing));
  g_assert_nonnull (strstr (missing->message, "No such file"));
  g_assert_false (spanlight_trace_dispatch (trace, choose, NULL, cancellable, &cancelled));
  g_assert_error (cancelled, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

int
main (int argc, char **argv)
{
  init_tests (&argc, &argv);
  g_test_add_func ("/public/asks-once-and-counts", test_asks_once_and_counts);
  g_test_add_func ("/public/fields", test_fields);
  g_test_add_func ("/public/errors", test_errors);
  return g_test_run ();
}
