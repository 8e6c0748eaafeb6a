/* The index that is kept between openings, and what else keeps an opening quick and small. */

#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/stat.h>

#include "analysis/stacks/sl-stack-notes.h"
#include "analysis/timeline/sl-highlights.h"
#include "analysis/timeline/sl-view-data.h"
#include "io/sl-disk-cache.h"
#include "support/answers.h"
#include "writers/go-simulation.h"
#include "writers/net-simulation.h"
#include "writers/packers.h"

static const SlStoreOptions small = { .segment_size = 8000 };

static GBytes *
simulate_go (guint32 seed, guint64 size)
{
  return go_simulate (&(GoSimulation){ seed, 26, 40, 4, size, 40000, 700, 0, TRUE }, NULL, NULL);
}

static char *
save_go (const char *name, guint32 seed)
{
  g_autoptr (GBytes) bytes = simulate_go (seed, 100000);

  return save_bytes (name, bytes);
}

static void
tell_picture (GString *text, SlLodTree *lod_tree, SlEffort effort)
{
  SlStore *store = sl_lod_tree_get_store (lod_tree);
  g_auto (GStrv) groups = NULL;
  g_autoptr (GArray) rows = sl_store_dup_rows (store, &groups);
  g_autoptr (SlRule) rule = sl_rule_parse ("auto", NULL);

  for (guint32 row = 0; row < MIN (rows->len, 30); row++)
    {
      SlViewport viewport = { sl_store_get_status (store).time, 10, &row, 1, rule, effort };
      g_autoptr (SlViewData) picture = sl_view_data_load (lod_tree, &viewport, NULL, NULL);
      const SlLane *lane = sl_view_data_get_lane (picture, row, 0);

      for (guint i = 0; lane != NULL && i < lane->items.len; i++)
        g_string_append_printf (text, "\n%s %" G_GINT64_FORMAT " %" G_GINT64_FORMAT,
                                sl_string_pool_get (picture->names, lane->items.at[i].name), lane->items.at[i].start,
                                lane->items.at[i].end);
    }
}

/* Answers that are kept, and then answers that need segments decoded with a kept link. */
static char *
tell_all (SlStore *store)
{
  g_autoptr (SlLodTree) lod_tree = build_lod_tree (store);
  g_autoptr (SlReducer) reducer = sl_highlights_reducer_new (store);
  g_autoptr (SlStats) stats = compute_stats (store, "region workload");
  g_auto (GStrv) facts = sl_store_dup_facts (store);
  g_autofree char *paths = tell_stats (store, "region path"), *events = tell_events (store),
                  *warnings = tell_warnings (store), *joined = g_strjoinv (" ", facts),
                  *stacks = tell_stacks (store, sl_store_get_values (store)->id, SL_RANGE_ALL);
  SlStoreStatus status = sl_store_get_status (store);
  GString *text = g_string_new (NULL);

  run_reducer (store, reducer);

  g_autoptr (SlHighlights) highlights = sl_highlights_reducer_copy (reducer);

  g_assert_cmpuint (highlights->lists[SL_HIGHLIGHT_REGION]->longest.len, >, 0);
  g_string_printf (text, "%s\n%s\n%s\n%s\n%s\n%s %d %" G_GINT64_FORMAT " %" G_GINT64_FORMAT " %s %" G_GINT64_FORMAT,
                   paths, events, warnings, joined, stacks, sl_store_get_version (store), status.truncated,
                   status.duration, status.wall_clock,
                   highlights->lists[SL_HIGHLIGHT_REGION]->longest.at[0].callsite->name,
                   sl_durations_percentile (&((SlStatsRow *) stats->rows->pdata[0])->durations, 90));
  tell_picture (text, lod_tree, SL_EFFORT_TILES);
  tell_picture (text, lod_tree, SL_EFFORT_DECODE);
  return g_string_free (text, FALSE);
}

static char *
open_and_tell (const char *path, gboolean is_restored)
{
  g_autoptr (SlStore) store = open_file (path, &small);

  g_assert_cmpint (sl_store_get_status (store).is_restored, ==, is_restored);
  return tell_all (store);
}

static GPtrArray *
list_kept (void)
{
  g_autofree char *folder = sl_disk_cache_dup_folder ();
  g_autoptr (GDir) dir = g_dir_open (folder, 0, NULL);
  GPtrArray *paths = g_ptr_array_new_with_free_func (g_free);

  for (const char *name; dir != NULL && (name = g_dir_read_name (dir)) != NULL;)
    g_ptr_array_add (paths, g_build_filename (folder, name, NULL));
  return paths;
}

static void
test_same_answers (void)
{
  g_autoptr (GBytes) go = simulate_go (1, 200000), packed = pack_zstd (go),
                     cut = g_bytes_new_from_bytes (go, 0, 150000);
  g_autoptr (GBytes) net = net_simulate (&(NetSimulation){ 1, { 6, FALSE, 1000 }, 4, 200000, 20000, 3 }, NULL);
  g_autoptr (GBytes) chrome = read_recording ("clang.json.zst"), rust = read_recording ("gallery.jsonl.zst");
  GBytes *traces[] = { go, packed, cut, net, chrome, rust };

  for (gsize i = 0; i < G_N_ELEMENTS (traces); i++)
    {
      g_autofree char *path = save_bytes ("same", traces[i]), *first = open_and_tell (path, FALSE);

      assert_told (open_and_tell (path, TRUE), first);
    }
}

/* The window's index serves a command, but not the other way round. */
static void
test_complete_index_is_shared (void)
{
  const SlStoreOptions few = { .kinds = SL_KIND_BIT (SL_KIND_REGION), .never_jumps = TRUE };
  g_autofree char *path = save_go ("shared", 5), *other = save_go ("unshared", 5);
  g_autoptr (SlStore) window = open_file (path, &(SlStoreOptions){ 0 }), command = open_file (other, &few);
  g_autofree char *warnings = tell_warnings (window), *expected = tell_stats (command, "region path");
  g_autoptr (SlStore) later_command = open_file (path, &few), later_window = open_file (other, &(SlStoreOptions){ 0 });

  g_assert_nonnull (warnings);
  g_assert_true (sl_store_get_status (later_command).is_restored);
  g_assert_false (sl_store_get_status (later_window).is_restored);
  assert_told (tell_stats (later_command, "region path"), expected);
}

static gboolean
is_restored_with (const char *path, const SlStoreOptions *options)
{
  g_autoptr (SlStore) store = open_file (path, options);

  return sl_store_get_status (store).is_restored;
}

static void
test_short_time_borrows (void)
{
  const guint regions = SL_KIND_BIT (SL_KIND_REGION), states = SL_KIND_BIT (SL_KIND_STATE);
  g_autofree char *path = save_go ("borrowed", 6);
  g_autoptr (SlStore) first = open_file (path, &(SlStoreOptions){ .kinds = regions, .never_jumps = TRUE });

  run_reducer (first, NULL);

  SlRange all = sl_store_get_status (first).time, part = { all.from, all.from + (all.to - all.from) / 20 };

  g_assert_true (is_restored_with (path, &(SlStoreOptions){ .kinds = regions, .time = &part }));
  g_assert_true (
      is_restored_with (path, &(SlStoreOptions){ .kinds = SL_NO_KINDS, .most_segment_size = 5000, .time = &part }));
  g_assert_false (
      is_restored_with (path, &(SlStoreOptions){ .kinds = regions, .most_segment_size = 500, .time = &part }));
  g_assert_false (is_restored_with (path, &(SlStoreOptions){ .kinds = regions, .time = &all }));
  g_assert_false (is_restored_with (path, &(SlStoreOptions){ .kinds = regions | states, .time = &part }));
  g_assert_false (is_restored_with (path, &(SlStoreOptions){ .kinds = regions, .infers_jobs = TRUE, .time = &part }));
  g_assert_false (is_restored_with (path, &(SlStoreOptions){ .kinds = regions, .segment_size = 9000, .time = &part }));
}

static guint
count_segments_read (const char *path, const char *words)
{
  g_autoptr (SlStore) store = open_file (path, &small);
  g_autoptr (SlQuery) query = parse_query (words);
  g_autoptr (SlReducer) reducer = sl_stats_reducer_new (query);
  guint n_steps = 0;

  g_assert_true (sl_pass_run (&(SlPass){ &reducer, 1, count_segments, &n_steps }, store, NULL, NULL));
  return n_steps;
}

static void
test_reads_nothing_again (void)
{
  g_autofree char *path = save_go ("again", 2);

  g_assert_cmpuint (count_segments_read (path, "region workload"), >, 10);
  g_assert_cmpuint (count_segments_read (path, "region workload"), ==, 0);
  g_assert_cmpuint (count_segments_read (path, "region workload root"), >, 10);
  g_assert_cmpuint (count_segments_read (path, "task workload"), >, 10);
}

/* Returns them with their notes, and sets how many segments it read. */
static char *
tell_kept_stacks (const char *path, const char *value, gboolean is_split, gboolean has_lines, guint *n_segments)
{
  g_autoptr (SlStore) store = open_file (path, &(SlStoreOptions){ .segment_size = 50000 });
  g_autoptr (SlRule) rule = sl_rule_parse ("auto", NULL);
  SlStackQuery query = { sl_value_find (store, value, NULL), SL_RANGE_ALL, is_split ? rule : NULL,
                         .has_lines = has_lines };

  *n_segments = 0;

  g_autoptr (SlStacks) stacks =
      sl_stacks_gather (store, &query, &(SlPass){ .progress = count_segments, .data = n_segments }, NULL, NULL);
  g_auto (GStrv) notes = sl_stacks_dup_notes (stacks);
  g_autofree char *weights = tell_weights (stacks), *meaning = sl_stacks_describe (stacks),
                  *joined = g_strjoinv (" ", notes);

  g_assert_cmpint (stacks->sum.value, >, 0);
  return g_strconcat (weights, meaning, joined, NULL);
}

/* No question takes another's answer, since each is read once. */
static void
test_stacks_are_kept (void)
{
  static const char *const values[] = { "cpu", "wall", "scheduler", "blocker" };
  g_autoptr (GBytes) bytes = read_recording ("kv-server");
  g_autofree char *path = save_bytes ("stacks", bytes);
  guint n_segments;

  for (gsize i = 0; i < 3 * G_N_ELEMENTS (values); i++)
    {
      const char *value = values[i / 3];

      if (i % 3 == 2 && g_str_equal (value, "wall"))
        continue;

      g_autofree char *first = tell_kept_stacks (path, value, i % 3 == 1, i % 3 == 2, &n_segments);

      g_assert_cmpuint (n_segments, >, 0);
      assert_told (tell_kept_stacks (path, value, i % 3 == 1, i % 3 == 2, &n_segments), first);
      g_assert_cmpuint (n_segments, ==, 0);
    }
}

/* The name, the inode, the size and the time of modification all stay as they were. */
static void
test_stale (void)
{
  g_autofree char *path = save_go ("stale", 3), *before = open_and_tell (path, FALSE), *text = NULL;
  struct stat status;
  gsize size;

  g_assert_cmpint (stat (path, &status), ==, 0);
  g_assert_true (g_file_get_contents (path, &text, &size, NULL));
  for (char *at = text; (at = memmem (at, size - (gsize) (at - text), "RAFT", 4)) != NULL;)
    *at = 'D';
  g_assert_true (g_file_set_contents_full (path, text, (gssize) size, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
  g_assert_cmpint (utimensat (AT_FDCWD, path, (struct timespec[]){ status.st_atim, status.st_mtim }, 0), ==, 0);

  g_autofree char *after = open_and_tell (path, FALSE);

  g_assert_nonnull (strstr (before, "RAFT"));
  g_assert_nonnull (strstr (after, "DAFT"));
  g_assert_null (strstr (after, "RAFT"));
}

static void
test_damaged (void)
{
  g_assert_true (sl_disk_cache_clear (NULL));

  g_autofree char *path = save_go ("damaged", 4), *expected = open_and_tell (path, FALSE);
  g_autoptr (GPtrArray) kept = list_kept ();
  g_autoptr (GRand) random = g_rand_new_with_seed (4);

  g_assert_cmpuint (kept->len, >=, 4);
  for (guint round = 0; round < 6; round++)
    {
      for (guint i = 0; i < kept->len; i++)
        {
          g_autofree char *bytes = NULL;
          gsize size;

          g_assert_true (g_file_get_contents (kept->pdata[i], &bytes, &size, NULL));
          if (round % 2 == 0)
            bytes[g_rand_int_range (random, 0, round == 0 ? 1 : (gint32) size)] ^= 0x10;
          else
            size = (gsize) g_rand_int_range (random, 0, (gint32) size);
          g_assert_true (g_file_set_contents (kept->pdata[i], bytes, (gssize) size, NULL));
        }
      assert_told (open_and_tell (path, FALSE), expected);
    }
  assert_told (open_and_tell (path, TRUE), expected);
}

static void
test_private (void)
{
  g_autofree char *path = save_go ("private", 5), *folder = sl_disk_cache_dup_folder ();
  mode_t mask = umask (0);
  struct stat status;

  g_assert_true (sl_disk_cache_clear (NULL));
  g_assert_cmpint (g_rmdir (folder), ==, 0);
  g_free (open_and_tell (path, FALSE));
  umask (mask);

  g_autoptr (GPtrArray) kept = list_kept ();

  g_ptr_array_add (kept, g_strdup (folder));
  g_assert_cmpuint (kept->len, >, 1);
  for (guint i = 0; i < kept->len; i++)
    {
      g_assert_cmpint (stat (kept->pdata[i], &status), ==, 0);
      g_assert_cmpuint (status.st_mode & 077, ==, 0);
    }
}

static gboolean
link_is_kept (const char *path, guint64 limit)
{
  g_autoptr (SlStore) store = open_file (path, &(SlStoreOptions){ .disk_cache_limit = limit });

  run_reducer (store, NULL);
  return sl_store_get_status (store).is_restored;
}

static void
test_oldest_goes (void)
{
  g_autofree char *a = save_go ("a", 6), *b = save_go ("b", 6), *c = save_go ("c", 6);

  g_assert_true (sl_disk_cache_clear (NULL));
  g_assert_false (link_is_kept (a, 0));

  g_autoptr (GArray) one = sl_disk_cache_list ();
  guint64 limit = sl_disk_cache_add_up (one) * 5 / 2;

  g_assert_false (link_is_kept (b, limit));
  g_usleep (20000); /* The file system's clock has ticks. */
  g_assert_true (link_is_kept (a, limit));
  g_usleep (20000);
  g_assert_false (link_is_kept (c, limit));

  g_autoptr (GArray) uses = sl_disk_cache_list ();

  g_assert_cmpuint (uses->len, ==, 2);
  g_assert_cmpuint (sl_disk_cache_add_up (uses), <=, limit);
  g_assert_cmpstr (g_array_index (uses, SlDiskCacheUse, 0).trace, ==, c);
  g_assert_cmpstr (g_array_index (uses, SlDiskCacheUse, 1).trace, ==, a);
}

static void
test_without_cache (void)
{
  g_autofree char *path = save_go ("uncached", 7), *folder = sl_disk_cache_dup_folder ();

  g_assert_true (sl_disk_cache_clear (NULL));

  g_autoptr (SlStore) store = open_file (path, &(SlStoreOptions){ .segment_size = 8000, .no_cache = TRUE });
  g_autofree char *expected = tell_all (store);

  /* Only an empty folder can be removed. A file in its place stops even root. */
  g_assert_cmpint (g_rmdir (folder), ==, 0);
  g_assert_true (g_file_set_contents (folder, "", 0, NULL));
  assert_told (open_and_tell (path, FALSE), expected);
  assert_told (open_and_tell (path, FALSE), expected);
  g_assert_cmpint (g_unlink (folder), ==, 0);
}

static void
test_cleared_while_open (void)
{
  g_autofree char *path = save_go ("cleared", 8), *expected = open_and_tell (path, FALSE);
  g_autoptr (SlStore) store = open_file (path, &small);

  g_assert_true (sl_store_get_status (store).is_restored);
  g_assert_true (sl_disk_cache_clear (NULL));
  assert_told (tell_all (store), expected);
}

static void
test_skipped_labels (void)
{
  static const char *const rules[] = { "auto", "label:workload", "label:absent", "root" };
  g_autoptr (GBytes) bytes = net_simulate (&(NetSimulation){ 2, { 6, FALSE, 1000 }, 4, 200000, 20000, 3 }, NULL);
  g_autoptr (SlStore) whole = open_bytes (bytes, &small);

  for (gsize i = 0; i < G_N_ELEMENTS (rules); i++)
    {
      g_autofree char *words = g_strconcat ("region workload,name ", rules[i], NULL),
                      *expected = tell_stats (whole, words);
      g_autoptr (SlQuery) query = parse_query (words);
      g_auto (GStrv) keys = sl_query_dup_label_keys (query);
      g_autoptr (SlStore) skipping =
          open_bytes (bytes, &(SlStoreOptions){ .segment_size = 8000, .label_keys = (const char *const *) keys });

      g_assert_nonnull (keys);
      assert_stats (skipping, words, expected);
    }
}

typedef struct
{
  SlStore *store;
  gint n_mapping, most_mapping;
} Watch;

typedef struct
{
  SlReducer parent;
  Watch *watch;
} WatchingReducer;

static gpointer
watch_map (SlReducer *reducer, const SlSegment *segment, GError **error)
{
  Watch *watch = ((WatchingReducer *) reducer)->watch;
  gint n_mapping = g_atomic_int_add (&watch->n_mapping, 1) + 1;

  for (gint most; (most = g_atomic_int_get (&watch->most_mapping)) < n_mapping;)
    g_atomic_int_compare_and_exchange (&watch->most_mapping, most, n_mapping);
  sl_segment_unref (sl_store_get_segment (watch->store, segment->index, NULL, NULL));
  g_usleep (200);
  g_atomic_int_add (&watch->n_mapping, -1);
  return g_malloc (1);
}

static gboolean
watch_merge (SlReducer *reducer, gpointer part, GError **error)
{
  g_assert_cmpuint (sl_store_get_status (((WatchingReducer *) reducer)->watch->store).cache_used, <=, 200000);
  return TRUE;
}

static gpointer
run_watched (gpointer watch)
{
  WatchingReducer reducer = { { SL_NEEDS_ALL, watch_map, watch_merge, g_free }, watch };

  run_reducer (((Watch *) watch)->store, &reducer.parent);
  return NULL;
}

/* The budget has room for four decoders, and four passes of eight threads want them. */
static void
test_budget (void)
{
  g_autoptr (GBytes) bytes = simulate_go (9, 300000);
  g_autoptr (SlStore) store =
      open_bytes (bytes, &(SlStoreOptions){ .memory = 200000, .segment_size = 4000, .jobs = 8 });
  Watch watch = { store };
  GThread *threads[4];

  run_reducer (store, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (threads); i++)
    threads[i] = g_thread_new ("test", run_watched, &watch);
  for (gsize i = 0; i < G_N_ELEMENTS (threads); i++)
    g_thread_join (threads[i]);
  g_assert_cmpint (watch.most_mapping, >=, 1);
  g_assert_cmpint (watch.most_mapping, <=, 4);

  for (guint i = 0; i < 20; i++)
    sl_segment_unref (sl_store_get_segment (store, i, NULL, NULL));
  g_assert_cmpuint (sl_store_get_status (store).cache_used, >, 50000);
  sl_store_set_memory (store, 50000);
  g_assert_cmpuint (sl_store_get_status (store).cache_used, <=, 50000);
}

int
main (int argc, char **argv)
{
  init_tests (&argc, &argv);
  g_test_add_func ("/disk-cache/same-answers", test_same_answers);
  g_test_add_func ("/disk-cache/a-kept-answer-reads-nothing", test_reads_nothing_again);
  g_test_add_func ("/disk-cache/stale", test_stale);
  g_test_add_func ("/disk-cache/damaged", test_damaged);
  g_test_add_func ("/disk-cache/private", test_private);
  g_test_add_func ("/disk-cache/oldest-goes-first", test_oldest_goes);
  g_test_add_func ("/disk-cache/without-a-cache", test_without_cache);
  g_test_add_func ("/disk-cache/cleared-while-open", test_cleared_while_open);
  g_test_add_func ("/store/skipped-labels-change-nothing", test_skipped_labels);
  g_test_add_func ("/store/budget-holds-for-several-passes", test_budget);
  g_test_add_func ("/disk-cache/complete-index-is-shared", test_complete_index_is_shared);
  g_test_add_func ("/disk-cache/a-short-time-borrows-an-index", test_short_time_borrows);
  g_test_add_func ("/disk-cache/stacks-are-kept", test_stacks_are_kept);
  return g_test_run ();
}
