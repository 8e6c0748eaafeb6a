/* What one program has read of a trace, the other need not read again. */

#include "analysis/index/sl-indexing.h"
#include "support/answers.h"

static const SlStoreOptions small = { .segment_size = 20000 };

static char *
save_recording (const char *name)
{
  g_autoptr (GBytes) bytes = read_recording (name);

  return save_bytes (name, bytes);
}

/* Returns the figures, and sets how many segments it read. */
static char *
index_file (const char *path, const SlStoreOptions *options, guint *n_segments, gboolean *is_kept)
{
  g_autoptr (SlStore) store = open_file (path, options);
  g_autoptr (SlLodTree) lod_tree = sl_lod_tree_new (store);
  g_autoptr (SlQuery) query = parse_query ("region workload");
  g_auto (SlIndexing) indexing = { lod_tree, { query } };
  const SlPass counting = { .progress = count_segments, .data = n_segments };

  *n_segments = 0;
  g_assert_true (sl_indexing_run (&indexing, &counting, NULL, NULL));
  g_assert_true (sl_indexing_answer_ahead (&indexing, &counting, NULL, NULL));
  g_assert_cmpuint (sl_lod_tree_count_spans (lod_tree, SL_KIND_REGION), >, 0);
  *is_kept = sl_lod_tree_is_kept (lod_tree, query->workload);
  return tell_stats_rows (indexing.stats);
}

static void
test_second_reads_nothing (void)
{
  g_autofree char *path = save_recording ("kv-server");
  guint n_segments;
  gboolean is_kept;
  g_autofree char *first = index_file (path, &small, &n_segments, &is_kept);

  g_assert_cmpuint (n_segments, >, 10);
  g_assert_true (is_kept);
  assert_told (index_file (path, &small, &n_segments, &is_kept), first);
  g_assert_cmpuint (n_segments, ==, 0);
}

static void
test_too_large_to_keep (void)
{
  g_autoptr (GBytes) bytes = read_recording ("kv-server");
  g_autofree char *path = save_bytes ("large", bytes);
  guint n_segments;
  gboolean is_kept;

  g_free (index_file (path, &(SlStoreOptions){ .disk_cache_limit = 30000 }, &n_segments, &is_kept));
  g_assert_false (is_kept);
}

static void
test_figures_are_recalled (gconstpointer recording)
{
  g_autofree char *path = save_recording (recording);
  g_autoptr (SlQuery) query = parse_query ("region workload"), other = parse_query ("region workload root");
  const SlStoreOptions narrow = { .kinds = sl_query_get_key_needs (query).kinds, .never_jumps = TRUE };
  g_autoptr (SlStore) window = open_file (path, NULL), command = open_file (path, &narrow);

  g_assert_null (sl_stats_recall (window, query));

  g_autofree char *expected = tell_stats (command, "region workload");
  g_autoptr (SlStats) recalled = sl_stats_recall (window, query);

  assert_told (tell_stats_rows (recalled), expected);
  g_assert_cmpuint (((SlStatsRow *) recalled->rows->pdata[0])->longest.row, ==, SL_NONE);
  g_assert_null (sl_stats_recall (window, other));
  assert_stats (window, "region workload", expected);
}

int
main (int argc, char **argv)
{
  init_tests (&argc, &argv);
  g_test_add_func ("/indexing/a-second-reads-nothing", test_second_reads_nothing);
  g_test_add_func ("/indexing/too-large-to-keep", test_too_large_to_keep);
  g_test_add_data_func ("/indexing/figures-are-recalled/go", "kv-server", test_figures_are_recalled);
  g_test_add_data_func ("/indexing/figures-are-recalled/nettrace", "shop.nettrace.zst", test_figures_are_recalled);
  g_test_add_data_func ("/indexing/figures-are-recalled/chrome", "clang.json.zst", test_figures_are_recalled);
  return g_test_run ();
}
