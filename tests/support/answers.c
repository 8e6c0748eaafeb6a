#include "support/answers.h"

#include "analysis/events/sl-event-counts.h"
#include "analysis/findings/sl-overview-text.h"
#include "io/sl-input.h"
#include "support/bytes-source.h"

static char *home;

static void
remove_home (void)
{
  g_spawn_sync (NULL, (char *[]){ "rm", "-rf", home, NULL }, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, NULL, NULL,
                NULL);
}

void
make_home (void)
{
  home = g_dir_make_tmp ("spanlight-test-XXXXXX", NULL);
  g_assert_nonnull (home);
  g_setenv ("XDG_DATA_HOME", home, TRUE);
  g_setenv ("XDG_CACHE_HOME", home, TRUE);
  atexit (remove_home);
}

void
init_tests (int *argc, char ***argv)
{
  make_home ();
  g_test_init (argc, argv, NULL);
}

SlStore *
open_bytes (GBytes *bytes, const SlStoreOptions *options)
{
  g_autoptr (GError) error = NULL;
  SlSource *source = sl_input_unpack (bytes_source_new (bytes), NULL, NULL, &error);

  g_assert_no_error (error);
  SlStore *store =
      sl_store_open_source (source, NULL, options != NULL ? options : &(SlStoreOptions){ 0 }, NULL, &error);
  g_assert_no_error (error);
  return store;
}

SlStore *
open_file (const char *path, const SlStoreOptions *options)
{
  return open_files ((const char *const[]){ path, NULL }, options);
}

SlStore *
open_files (const char *const *paths, const SlStoreOptions *options)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GPtrArray) inputs = sl_inputs_new (paths);
  SlStore *store = sl_store_open (inputs, options != NULL ? options : &(SlStoreOptions){ 0 }, NULL, &error);

  g_assert_no_error (error);
  return store;
}

static char *
find_recording (const char *name)
{
  g_autofree char *file = g_strconcat (name, strchr (name, '.') != NULL ? "" : ".trace.zst", NULL);
  g_autofree char *own = g_build_filename (g_getenv ("SPANLIGHT_RECORDINGS"), file, NULL);

  return g_file_test (own, G_FILE_TEST_EXISTS) ? g_steal_pointer (&own)
                                               : g_build_filename (g_getenv ("SPANLIGHT_SAMPLES"), file, NULL);
}

SlStore *
open_recording (const char *name, const SlStoreOptions *options)
{
  g_autofree char *path = find_recording (name);

  return open_file (path, options);
}

GBytes *
read_recording (const char *name)
{
  g_autofree char *path = find_recording (name);
  g_autoptr (GPtrArray) inputs = sl_inputs_new ((const char *[]){ path, NULL });
  g_autoptr (SlSource) source = sl_input_open (inputs->pdata[0], NULL, NULL, NULL);
  const gsize most = 16 << 20;
  gpointer bytes = g_malloc (most);
  gssize size = sl_source_read (source, 0, bytes, most, NULL, NULL);

  g_assert_true (size > 0 && (gsize) size < most);
  return g_bytes_new_take (bytes, (gsize) size);
}

void
run_reducer (SlStore *store, SlReducer *reducer)
{
  g_autoptr (GError) error = NULL;

  sl_pass_run (&(SlPass){ .reducers = &reducer, .n_reducers = reducer != NULL }, store, NULL, &error);
  g_assert_no_error (error);
}

SlQuery *
parse_query (const char *words)
{
  g_auto (GStrv) parts = g_strsplit (words, " ", 4);
  g_autoptr (SlRule) rule = sl_rule_parse (parts[2] != NULL ? parts[2] : "auto", NULL);
  SlQuery *query = sl_query_new ();

  query->subject = sl_subject_find (parts[0]);
  g_assert_true (query->subject != NULL && rule != NULL && sl_query_parse_by (query, parts[1], NULL));
  sl_query_set_workload (query, rule);
  query->name = parts[2] != NULL ? g_strdup (parts[3]) : NULL;
  return query;
}

SlStats *
compute_stats (SlStore *store, const char *words)
{
  g_autoptr (SlQuery) query = parse_query (words);
  g_autoptr (SlReducer) reducer = sl_stats_reducer_new (query);

  run_reducer (store, reducer);
  return sl_stats_reducer_take (reducer);
}

static int
compare_lines (gconstpointer a, gconstpointer b)
{
  return strcmp (*(char *const *) a, *(char *const *) b);
}

char *
join_sorted (GPtrArray *lines)
{
  g_ptr_array_sort (lines, compare_lines);
  g_ptr_array_add (lines, NULL);
  return g_strjoinv (" | ", (GStrv) lines->pdata);
}

char *
tell_stats (SlStore *store, const char *words)
{
  g_autoptr (SlStats) stats = compute_stats (store, words);

  return tell_stats_rows (stats);
}

char *
tell_stats_rows (const SlStats *stats)
{
  g_autoptr (GPtrArray) lines = g_ptr_array_new_with_free_func (g_free);

  for (guint i = 0; i < stats->rows->len; i++)
    {
      const SlStatsRow *row = stats->rows->pdata[i];
      g_autofree char *key = sl_stats_dup_key (stats, row);
      g_ptr_array_add (lines, g_strdup_printf ("%s %" G_GUINT64_FORMAT " %" G_GINT64_FORMAT " %" G_GINT64_FORMAT
                                               " %" G_GUINT64_FORMAT,
                                               key, row->durations.count, sl_sum_get (row->durations.total),
                                               sl_sum_get (row->self), row->incomplete));
    }
  return join_sorted (lines);
}

char *
tell_overview (SlStore *store)
{
  g_autoptr (SlQuery) query = sl_query_new ();
  g_autoptr (GError) error = NULL;
  g_autoptr (SlOverview) overview = sl_overview_compute (store, query, &(SlPass){ 0 }, NULL, &error);

  g_assert_no_error (error);

  g_autofree char *report = sl_overview_to_markdown (overview);
  GString *text = g_string_new (report);

  SL_VEC_FOREACH (runtime, &overview->runtimes)
    for (SlFigure figure = 0; figure < SL_N_FIGURES; figure++)
      g_string_append_printf (text, " %.9g", runtime->figures.at[figure]);
  return g_string_free (text, FALSE);
}

char *
tell_events (SlStore *store)
{
  g_autoptr (SlReducer) reducer = sl_event_counts_reducer_new (store, &SL_ALL_EVENTS);
  g_autoptr (GPtrArray) lines = g_ptr_array_new_with_free_func (g_free);

  run_reducer (store, reducer);
  g_autoptr (GArray) rows = sl_event_counts_reducer_dup (reducer);
  for (guint i = 0; i < rows->len; i++)
    g_ptr_array_add (lines,
                     g_strdup_printf ("%s %" G_GUINT64_FORMAT, g_array_index (rows, SlEventCount, i).callsite.key,
                                      g_array_index (rows, SlEventCount, i).count));
  return join_sorted (lines);
}

char *
tell_warnings (SlStore *store)
{
  run_reducer (store, NULL);

  g_auto (GStrv) warnings = sl_store_dup_warnings (store);
  return g_strjoinv ("\n", warnings);
}

void
assert_warns (SlStore *store, const char *words)
{
  g_autofree char *warnings = tell_warnings (store);

  if (strstr (warnings, words) == NULL)
    g_test_fail_printf ("“%s” is in none of these warnings: %s", words, warnings);
}

SlLodTree *
build_lod_tree (SlStore *store)
{
  SlLodTree *lod_tree = sl_lod_tree_new (store);
  g_autoptr (SlRule) rule = sl_rule_parse ("auto", NULL);
  g_autoptr (SlReducer) reducer = sl_lod_tree_reducer_new (lod_tree, rule);

  run_reducer (store, reducer);
  return lod_tree;
}

char *
save_bytes (const char *name, GBytes *bytes)
{
  char *path = g_build_filename (g_get_user_data_dir (), name, NULL);
  const char *data = g_bytes_get_data (bytes, NULL);

  g_assert_cmpint (g_mkdir_with_parents (g_get_user_data_dir (), 0700), ==, 0);
  g_assert_true (g_file_set_contents (path, data != NULL ? data : "", (gssize) g_bytes_get_size (bytes), NULL));
  return path;
}

SlStacks *
gather_stacks (SlStore *store, const char *words, SlRange window)
{
  g_auto (GStrv) parts = g_strsplit (words, " ", 2);
  gboolean is_by_track = g_strcmp0 (parts[1], "track") == 0;
  g_autoptr (GError) error = NULL;
  g_autoptr (SlRule) rule = parts[1] != NULL && !is_by_track ? sl_rule_parse (parts[1], &error) : NULL;
  SlStackQuery query = { sl_value_find (store, parts[0], &error), window, rule, is_by_track };

  g_assert_no_error (error);

  SlStacks *stacks = sl_stacks_gather (store, &query, &(SlPass){ 0 }, NULL, &error);

  g_assert_no_error (error);
  return stacks;
}

char *
tell_weights (const SlStacks *stacks)
{
  g_autoptr (GPtrArray) lines = g_ptr_array_new_with_free_func (g_free);

  SL_VEC_FOREACH (weight, &stacks->weights)
    {
      g_autofree char *key = sl_stacks_dup_key (stacks, weight);

      g_ptr_array_add (lines,
                       g_strjoin (" ", key, sl_value_format_plain (stacks->value, weight->amount.value).text, NULL));
    }
  return join_sorted (lines);
}

char *
tell_stacks (SlStore *store, const char *words, SlRange window)
{
  g_autoptr (SlStacks) stacks = gather_stacks (store, words, window);

  return tell_weights (stacks);
}

void
count_segments (double fraction, gpointer n_segments)
{
  ++*(guint *) n_segments;
}
