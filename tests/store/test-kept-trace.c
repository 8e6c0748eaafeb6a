/* A format that is read whole gives the same answers from its index, and notices what makes that stale. */

#include "support/answers.h"
#include "writers/span-simulation.h"

static void
add_told (GString *text, char *told)
{
  g_string_append_c (g_string_append (text, told), '\n');
  g_free (told);
}

static char *
tell_all (SlStore *store)
{
  GString *text = g_string_new (sl_store_get_version (store));
  g_auto (GStrv) facts = sl_store_dup_facts (store);

  add_told (text, g_strjoinv (" ", facts));
  add_told (text, tell_warnings (store));
  for (const SlValue *value = sl_store_get_values (store); value->id != NULL; value++)
    {
      add_told (text, g_strdup_printf ("%s %s %d", value->title, value->meaning, value->unit));
      add_told (text, tell_stacks (store, value->id, SL_RANGE_ALL));
    }
  if (sl_store_get_format (store)->kinds != 0)
    {
      add_told (text, tell_stats (store, "region workload,path"));
      add_told (text, tell_stats (store, "region label:detail"));
      add_told (text, tell_events (store));
      add_told (text, tell_overview (store));
    }
  return g_string_free (text, FALSE);
}

static char *
open_and_tell (const char *const *paths, const SlStoreOptions *options, gboolean is_restored)
{
  g_autoptr (SlStore) store = open_files (paths, options);

  g_assert_cmpint (sl_store_get_status (store).is_restored, ==, is_restored);
  return tell_all (store);
}

/* The second opening has only the trace from the cache, and the third also its answers. */
static char *
assert_same_again (const char *const *paths)
{
  char *expected = open_and_tell (paths, &(SlStoreOptions){ .no_cache = TRUE }, FALSE);
  g_autoptr (SlStore) first = open_files (paths, NULL);

  g_assert_false (sl_store_get_status (first).is_restored);
  g_assert_true (sl_store_get_status (first).is_import_kept);
  assert_told (open_and_tell (paths, NULL, TRUE), expected);
  assert_told (open_and_tell (paths, NULL, TRUE), expected);
  return expected;
}

static void
test_sample (gconstpointer name)
{
  g_autofree char *path = g_build_filename (g_getenv ("SPANLIGHT_SAMPLES"), name, NULL),
                  *answers = assert_same_again ((const char *const[]){ path, NULL });

  g_assert_cmpuint (strlen (answers), >, 200);
}

static char *
save_text (const char *name, const char *text)
{
  g_autoptr (GBytes) bytes = g_bytes_new (text, strlen (text));

  return save_bytes (name, bytes);
}

#define COMPILATION(header)                                                                                            \
  "{\"traceEvents\":[{\"ph\":\"X\",\"name\":\"Source\",\"ts\":0,\"dur\":9,\"args\":{\"detail\":\"" header              \
  "\"}}],\"beginningOfTime\":1700000000000000}"

static void
test_changed_build (void)
{
  g_autofree char *folder = g_build_filename (g_get_user_data_dir (), "build", NULL);
  const char *const paths[] = { folder, NULL };

  g_assert_cmpint (g_mkdir_with_parents (folder, 0700), ==, 0);
  g_free (save_text ("build/a.json", COMPILATION ("first.h")));
  g_free (save_text ("build/b.json", COMPILATION ("old.h")));

  g_autofree char *before = assert_same_again (paths);

  g_free (save_text ("build/b.json", COMPILATION ("new.h")));

  g_autofree char *changed = assert_same_again (paths);

  g_free (save_text ("build/c.json", COMPILATION ("added.h")));

  g_autofree char *grown = assert_same_again (paths);

  g_assert_nonnull (strstr (before, "old.h"));
  g_assert_nonnull (strstr (changed, "new.h"));
  g_assert_null (strstr (changed, "old.h"));
  g_assert_nonnull (strstr (grown, "added.h"));
}

/* By itself it is a trace in Chrome's JSON, and in its folder a build. */
static void
test_one_compilation (void)
{
  g_autofree char *folder = g_build_filename (g_get_user_data_dir (), "one", NULL);

  g_assert_cmpint (g_mkdir_with_parents (folder, 0700), ==, 0);

  g_autofree char *file = save_text ("one/a.json", COMPILATION ("only.h"));

  g_free (assert_same_again ((const char *const[]){ file, NULL }));
  g_free (assert_same_again ((const char *const[]){ folder, NULL }));
}

static void
test_joined_files (void)
{
  g_autoptr (GBytes) json = span_simulate_bytes (&(SpanSimulation){ AS_OTLP_JSON }, 20000),
                     proto = span_simulate_bytes (&(SpanSimulation){ AS_OTLP_PROTO }, 20000);
  g_autofree char *first = save_bytes ("first", json), *second = save_bytes ("second", proto),
                  *alone = assert_same_again ((const char *const[]){ first, NULL }),
                  *both = assert_same_again ((const char *const[]){ first, second, NULL });

  g_assert_cmpstr (alone, !=, both);
}

static void
test_other_tick_rate (void)
{
  g_autofree char *path = save_text ("ticks", "0xa 1000 ENTER start_init\n0xa 5000 EXIT start_init\n");

  for (guint i = 0; i < 4; i++)
    {
      g_autoptr (SlStore) store = open_file (path, &(SlStoreOptions){ .tick_rate = i < 2 ? 1000 : 2000 });

      g_assert_cmpint (sl_store_get_status (store).is_restored, ==, i % 2);
      assert_stats (store, "region name",
                    i < 2 ? "start_init 1 4000000000 4000000000 0" : "start_init 1 2000000000 2000000000 0");
    }
}

static void
test_too_large (void)
{
  g_autofree char *path = save_text ("stacks", "main;work 3\nmain;rest 4\n");

  for (guint i = 0; i < 2; i++)
    {
      g_autoptr (SlStore) store = open_file (path, &(SlStoreOptions){ .disk_cache_limit = 10 });

      g_assert_false (sl_store_get_status (store).is_import_kept);
      assert_stacks (store, "samples", "main;rest 4 | main;work 3");
    }
}

int
main (int argc, char **argv)
{
  static const char *const samples[] = { "library-build",         "debian.boot.zst",     "linux-dmesg.zst",
                                         "simulated-freebsd.zst", "kv-server-cpu.pb.gz", "block-go1.15.pb.gz",
                                         "shop.folded.zst",       "spanlight.perf.zst",  "frames.pftrace.zst" };

  init_tests (&argc, &argv);
  for (gsize i = 0; i < G_N_ELEMENTS (samples); i++)
    {
      g_autofree char *name = g_strconcat ("/kept-trace/same-answers/", samples[i], NULL);

      g_test_add_data_func (name, samples[i], test_sample);
    }
  g_test_add_func ("/kept-trace/a-changed-build", test_changed_build);
  g_test_add_func ("/kept-trace/one-compilation", test_one_compilation);
  g_test_add_func ("/kept-trace/joined-files", test_joined_files);
  g_test_add_func ("/kept-trace/another-tick-rate", test_other_tick_rate);
  g_test_add_func ("/kept-trace/too-large", test_too_large);
  return g_test_run ();
}
