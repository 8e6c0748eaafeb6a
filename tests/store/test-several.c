/* Several traces as one give the answers of each alone. */

#include "analysis/findings/sl-overview.h"
#include "support/answers.h"
#include "support/boot-answers.h"
#include "writers/go-simulation.h"

static char *
save_recording (const char *name, const char *as)
{
  g_autoptr (GBytes) bytes = read_recording (name);

  return save_bytes (as, bytes);
}

/* The lines of @told, each with @prefix and with @suffix after its key, which ends at the space @n_figures before its
 * end. */
static void
add_lines (GPtrArray *lines, char *told, const char *prefix, const char *suffix, guint n_figures)
{
  g_auto (GStrv) parts = g_strsplit (told, " | ", -1);

  for (char **part = parts; *part != NULL; part++)
    {
      const char *end = strchr (*part, '\0');

      for (guint n_spaces = 0; n_spaces < n_figures;)
        n_spaces += *--end == ' ';
      g_ptr_array_add (lines, g_strdup_printf ("%s%.*s%s%s", prefix, (int) (end - *part), *part, suffix, end));
    }
  g_free (told);
}

static char *
tell_stacks_by_file (SlStore *store, const char *value)
{
  g_autoptr (SlStacks) stacks = sl_stacks_gather (
      store, &(SlStackQuery){ sl_value_find (store, value, NULL), SL_RANGE_ALL, .splits_by_file = TRUE },
      &(SlPass){ 0 }, NULL, NULL);

  return tell_weights (stacks);
}

static void
assert_stacks_of_each (SlStore *both, SlStore *const *each, const char *value)
{
  g_autoptr (GPtrArray) lines = g_ptr_array_new_with_free_func (g_free);

  for (guint i = 0; i < 2; i++)
    add_lines (lines, tell_stacks (each[i], value, SL_RANGE_ALL), i == 0 ? "a;" : "b;", "", 0);

  g_autofree char *expected = join_sorted (lines);

  assert_told (tell_stacks_by_file (both, value), expected);
}

static void
assert_figures_of_each (SlStore *both, SlStore *const *each)
{
  g_autoptr (SlQuery) query = sl_query_new ();
  g_autoptr (SlOverview) all = sl_overview_compute (both, query, &(SlPass){ 0 }, NULL, NULL);
  guint n_findings = 0;

  SL_VEC_FOREACH (runtime, &all->runtimes)
    {
      g_autoptr (SlOverview) own =
          sl_overview_compute (each[runtime->file[0] - 'a'], query, &(SlPass){ 0 }, NULL, NULL);

      n_findings += own->findings.all->len;
      for (SlFigure figure = 0; figure < SL_N_FIGURES; figure++)
        g_assert_cmpstr (sl_runtime_figures_format (&runtime->figures, figure).text, ==,
                         sl_runtime_figures_format (&own->runtimes.at[0].figures, figure).text);
    }
  g_assert_cmpuint (all->runtimes.len, ==, 2);
  g_assert_cmpuint (all->findings.all->len, ==, n_findings);
}

/* The second opening of both begins with the index of the first. */
static void
check_pair (const char *first, const char *second, const char *const *values)
{
  g_autofree char *a = save_recording (first, "a"), *b = save_recording (second, "b");
  g_autoptr (SlStore) of_a = open_file (a, NULL), of_b = open_file (b, NULL);
  g_autoptr (GPtrArray) lines = g_ptr_array_new_with_free_func (g_free);

  add_lines (lines, tell_stats (of_a, "region workload"), "", ";a", 4);
  add_lines (lines, tell_stats (of_b, "region workload"), "", ";b", 4);

  g_autofree char *rows = join_sorted (lines);

  for (guint round = 0; round < 2; round++)
    {
      g_autoptr (SlStore) both =
          open_files ((const char *[]){ a, b, NULL }, &(SlStoreOptions){ .segment_size = 100000 });

      assert_stats (both, "region workload,file", rows);
      for (const char *const *value = values; *value != NULL; value++)
        assert_stacks_of_each (both, (SlStore *[]){ of_a, of_b }, *value);
      assert_figures_of_each (both, (SlStore *[]){ of_a, of_b });
    }
}

static void
test_go (void)
{
  check_pair ("http-service", "kv-server", (const char *[]){ "wall", "cpu", "wait", "blocker", NULL });
}

/* The weight of a sample is known at the end of its file, which the window's paused scan has yet to reach: it stops
 * after 16 segments, and each file has more than 30. */
static void
test_samples_while_paused (void)
{
  g_autofree char *a = save_recording ("http-service", "a"), *b = save_recording ("kv-server", "b");
  const char *paths[] = { a, b, NULL };
  g_autoptr (SlStore) paused = open_files (paths, &(SlStoreOptions){ .segment_size = 10000, .starts_paused = TRUE });
  g_autofree char *told = tell_stacks_by_file (paused, "cpu");
  g_autoptr (SlStore) plain = open_files (paths, &(SlStoreOptions){ 0 });

  assert_told (tell_stacks_by_file (plain, "cpu"), told);
}

static void
test_nettrace (void)
{
  check_pair ("shop.nettrace.zst", "shop.nettrace.zst", (const char *[]){ "wall", "samples", "alloc", NULL });
}

static void
test_unsegmented (void)
{
  check_pair ("gallery.jsonl.zst", "gallery.jsonl.zst", (const char *[]){ "wall", NULL });
  check_pair ("frames.pftrace.zst", "frames.pftrace.zst", (const char *[]){ "wall", NULL });
}

/* Placing */

static SlStore *
open_logs (const char *first_time, const char *second_time)
{
  static const char line[] =
      "{\"timestamp\":\"%sZ\",\"level\":\"INFO\",\"fields\":{\"message\":\"close\",\"time.busy\":\"2s\",\"time.idle\":"
      "\"0ns\"},\"target\":\"t\",\"span\":{\"name\":\"job\"},\"spans\":[]}\n";
  g_autofree char *first = g_strdup_printf (line, first_time), *second = g_strdup_printf (line, second_time);
  g_autoptr (GError) error = NULL;
  SlStore *store = open_texts ((const char *[]){ first, second, NULL }, NULL, &error);

  g_assert_no_error (error);
  return store;
}

static void
test_clocks (void)
{
  g_autoptr (SlStore) close = open_logs ("2026-03-01T10:00:03.500000", "2026-03-01T10:00:02.000000");

  g_assert_cmpstr (sl_store_get_subtrace (close, 1).name, ==, "file-0");
  g_assert_cmpint (sl_store_get_subtrace (close, 1).offset, ==, 1500000000);
  g_assert_cmpint (sl_store_get_status (close).relation, ==, SL_FILES_TOGETHER);
  g_assert_true (sl_store_correct_subtrace (close, 1, -2000000000, NULL));

  g_autoptr (SlStore) corrected = open_logs ("2026-03-01T10:00:03.500000", "2026-03-01T10:00:02.000000");

  g_assert_cmpstr (sl_store_get_subtrace (corrected, 1).name, ==, "file-1");
  g_assert_cmpint (sl_store_get_subtrace (corrected, 1).offset, ==, 500000000);
  assert_warns (corrected, "file-0 lies 2.00 s earlier than its clock says");

  g_autoptr (SlStore) apart = open_logs ("2026-03-01T10:00:00.000000", "2026-03-04T10:00:09.000000");

  g_assert_cmpint (sl_store_get_status (apart).relation, ==, SL_FILES_APART);
  assert_warns (apart, "file-1 begins 3 days after");
}

static void
test_no_clocks (void)
{
  g_autoptr (GBytes) first = go_simulate (&(GoSimulation){ 1, 22, 5, 2, 20000, 8000 }, NULL, NULL),
                     second = go_simulate (&(GoSimulation){ 2, 22, 7, 3, 20000, 8000 }, NULL, NULL);
  g_autofree char *a = save_bytes ("one", first), *b = save_bytes ("other", second);
  g_autoptr (SlStore) both = open_files ((const char *[]){ a, b, NULL }, NULL);

  assert_warns (both, "no wall clock, so they begin together");
  g_assert_cmpint (sl_store_get_subtrace (both, 1).offset, ==, 0);
  g_assert_cmpint (sl_store_get_status (both).relation, ==, SL_FILES_UNCLEAR);
}

static void
test_profiles (void)
{
  g_autoptr (SlStore) both =
      open_texts ((const char *[]){ "main;parse 3\nmain 1\n", "main;parse 4\nmain;run 5\n", NULL }, NULL, NULL);

  assert_stacks (both, "samples", "main 1 | main;parse 7 | main;run 5");
  assert_told (tell_stacks_by_file (both, "samples"),
               "file-0;main 1 | file-0;main;parse 3 | file-1;main;parse 4 | file-1;main;run 5");
}

int
main (int argc, char **argv)
{
  init_tests (&argc, &argv);
  g_test_add_func ("/several/go", test_go);
  g_test_add_func ("/several/samples-while-paused", test_samples_while_paused);
  g_test_add_func ("/several/nettrace", test_nettrace);
  g_test_add_func ("/several/unsegmented", test_unsegmented);
  g_test_add_func ("/several/clocks", test_clocks);
  g_test_add_func ("/several/no-clocks", test_no_clocks);
  g_test_add_func ("/several/profiles", test_profiles);
  return g_test_run ();
}
