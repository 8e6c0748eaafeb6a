/* Without states, the Go decoder leaves out most events. No region and no warning may depend on that. */

#include "formats/go/sl-go-wire.h"
#include "support/answers.h"
#include "writers/go-simulation.h"

#define REGIONS SL_KIND_BIT (SL_KIND_REGION)

/* Asking for lifetimes makes it keep every event. */
static char *
tell_all (GBytes *bytes, SlStoreOptions options, gboolean keeps_all)
{
  options.no_cache = TRUE;
  options.kinds = REGIONS | SL_KIND_BIT (SL_KIND_TASK) | (keeps_all ? SL_KIND_BIT (SL_KIND_LIFETIME) : 0);

  g_autoptr (SlStore) store = open_bytes (bytes, &options);
  g_autofree char *paths = tell_stats (store, "region path"), *tasks = tell_stats (store, "region workload task");
  g_autofree char *samples = tell_stacks (store, "samples auto", SL_RANGE_ALL), *warnings = tell_warnings (store);

  return g_strjoin ("\n", paths, tasks, samples, warnings, NULL);
}

/* Returns whether events were found to be missing. */
static gboolean
assert_alike (GBytes *bytes, SlStoreOptions options)
{
  g_autofree char *expected = tell_all (bytes, options, TRUE);

  assert_told (tell_all (bytes, options, FALSE), expected);
  return strstr (expected, "events are missing") != NULL;
}

static void
test_recording (gconstpointer name)
{
  g_autoptr (GBytes) bytes = read_recording (name);

  for (guint i = 0; i < 4; i++)
    g_assert_false (
        assert_alike (bytes, (SlStoreOptions){ .segment_size = (guint64) i % 2 * 5000, .infers_jobs = i >= 2 }));
}

static void
test_short_goroutines (void)
{
  guint64 n_tracks[2];

  for (guint i = 0; i < 2; i++)
    {
      g_autoptr (SlStore) store =
          open_recording ("http-service", &(SlStoreOptions){ .kinds = i * REGIONS, .no_cache = TRUE });

      run_reducer (store, NULL);
      n_tracks[i] = sl_store_get_status (store).n_tracks;
    }
  g_assert_cmpuint (n_tracks[1], <, n_tracks[0] / 2);
}

static void
test_missing_batch (void)
{
  g_autoptr (GBytes) whole = go_simulate (&(GoSimulation){ 7, 26, 8, 3, 12000, 6000, 100 }, NULL, NULL);
  gsize size;
  const guint8 *bytes = g_bytes_get_data (whole, &size);
  guint n_found = 0;
  GoBatch batch;

  for (gsize at = GO_HEADER_SIZE; at < size; at = batch.offset + batch.size)
    {
      g_assert_cmpint (go_batch_parse (bytes + at, size - at, at, &batch), ==, GO_READ_OK);
      if (!go_batch_has_events (&batch))
        continue;

      GString *rest = g_string_new_len ((const char *) bytes, (gssize) size);
      g_autoptr (GBytes) damaged =
          g_string_free_to_bytes (g_string_erase (rest, (gssize) at, (gssize) (batch.offset + batch.size - at)));

      n_found += (guint) assert_alike (damaged, (SlStoreOptions){ 0 });
      assert_alike (damaged, (SlStoreOptions){ .segment_size = 1500 });
    }
  g_assert_cmpuint (n_found, >, 20);
}

int
main (int argc, char **argv)
{
  init_tests (&argc, &argv);
  g_test_add_data_func ("/go-omission/http", "http-service", test_recording);
  g_test_add_data_func ("/go-omission/http2", "http2", test_recording);
  g_test_add_data_func ("/go-omission/inner-regions", "inner-regions", test_recording);
  g_test_add_data_func ("/go-omission/all-regions", "all-regions", test_recording);
  g_test_add_func ("/go-omission/short-goroutines", test_short_goroutines);
  g_test_add_func ("/go-omission/missing-batch", test_missing_batch);
  return g_test_run ();
}
