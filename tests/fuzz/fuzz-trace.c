/* Takes any bytes the way a file takes: unpacking, detection, reading, statistics, events, stacks, pictures and
 * details. It is the fuzz target of every format, each with seeds of its own. */

#include "fuzz/fuzz-targets.h"

#include "analysis/compare/sl-comparison-text.h"
#include "analysis/details/sl-details.h"
#include "analysis/events/sl-event-counts.h"
#include "analysis/events/sl-event-page.h"
#include "analysis/explain/sl-breakdown.h"
#include "analysis/explain/sl-explanation.h"
#include "analysis/search/sl-search-page.h"
#include "analysis/stacks/sl-stack-gather.h"
#include "analysis/stacks/sl-stack-transform.h"
#include "analysis/stacks/sl-top.h"
#include "analysis/stats/sl-boot-stats.h"
#include "analysis/stats/sl-stats.h"
#include "analysis/timeline/sl-highlights.h"
#include "io/sl-input.h"
#include "paint/charts/sl-flame-paint.h"
#include "paint/charts/sl-heatmap.h"
#include "paint/charts/sl-histogram.h"
#include "paint/common/sl-image-file.h"
#include "paint/timeline/sl-timeline.h"
#include "support/bytes-source.h"

static SlImageFile *
get_image_file (void)
{
  static SlImageFile *file;

  return file = file != NULL ? file : sl_image_file_new ("unsaved.png", 320, 320, FALSE, NULL);
}

/* Whatever the input, a flame's own values add up to its root. */
static void
check_flame (SlStacks *stacks, SlFlameMode mode)
{
  g_autoptr (SlFlame) flame = sl_flame_new (stacks, mode, (const char *[]){ NULL }, NULL, NULL);
  gint64 sum = 0;

  SL_VEC_FOREACH (node, &flame->nodes)
    sum += node->self;
  g_assert_true (flame->is_cut || sum == stacks->sum.value);
  sl_flame_paint (get_image_file ()->canvas,
                  &(SlFlameScene){ flame, NULL, NULL, 0, get_image_file ()->width, get_image_file ()->height, 0 });
  g_free (sl_flame_describe (&(SlFlameScene){ flame }, sl_vec_last (&flame->nodes)));
}

static void
explanation_row (SlStore *store, const SlStats *stats, const SlStatsRow *row)
{
  g_autofree char *key = sl_stats_dup_key (stats, row);
  g_auto (SlExplanation) explanation = { store, stats->query, key, SL_NO_BRUSH, .wants_distribution = TRUE };

  if (!sl_explanations_select ((SlExplanation *[]){ &explanation }, 1, &(SlPass){ 0 }, NULL, NULL)
      || !sl_explanation_attribute (&explanation, &(SlPass){ 0 }, NULL, NULL))
    return;

  SlHeatmap heatmap = sl_heatmap_new (explanation.distribution, 0, get_image_file ()->width, get_image_file ()->height);
  G_GNUC_UNUSED g_auto (SlBreakdown) breakdown =
      explanation.attributions[1].count > 0 ? sl_breakdown_new (explanation.attributions) : (SlBreakdown){ 0 };
  heatmap.plot.class->paint (get_image_file ()->canvas, &heatmap.plot);

  /* A breakdown adds up because of its remainder, so check that a sound trace leaves none. */
  g_auto (GStrv) warnings = sl_store_dup_warnings (store);

  for (guint side = 0; warnings[0] == NULL && side < 2; side++)
    {
      gint64 in_names = 0;

      SL_VEC_FOREACH (sum, &sl_path_sums_get_regions (explanation.attributions[side].paths)->sums)
        in_names += *sum;
      g_assert_cmpint (in_names, ==, explanation.attributions[side].total_ns);
    }
}

/* @choice varies the question from input to input. */
static void
sum_stacks (SlStore *store, const SlRule *workload, gsize choice)
{
  SlRange time = sl_store_get_status (store).time;
  gboolean is_profile = sl_store_get_profile (store) != NULL;

  for (const SlValue *value = sl_store_get_values (store); value->id != NULL && value < sl_store_get_values (store) + 9;
       value++, choice++)
    {
      SlStackQuery query = { value,
                             is_profile || choice % 3 != 0
                                 ? SL_RANGE_ALL
                                 : (SlRange){ time.from + (time.to - time.from) / 2, time.to },
                             value->source != SL_OF_BOOT && choice % 2 == 0 ? workload : NULL,
                             .block_rate = is_profile && choice % 5 == 0 ? 40000000 : 0 };
      g_autoptr (SlStacks) stacks = sl_stacks_gather (store, &query, &(SlPass){ 0 }, NULL, NULL);
      g_autoptr (SlStacks) folded =
          stacks != NULL ? sl_stacks_transform (stacks, (SlStackShape){ NULL, TRUE }, NULL) : NULL;

      if (stacks == NULL)
        continue;
      g_assert_true (is_profile || !stacks->has_negatives);
      g_array_unref (sl_top_functions (stacks));
      check_flame (choice % 7 == 0 ? folded : stacks, choice % 4 < 2 ? SL_FLAME_HEAVIEST : SL_FLAME_BOTTOM_UP);
    }
}

/* Whatever the input, the path has no gap and no overlap. */
static void
check_boot (SlLodTree *lod_tree, const SlBoot *boot, const SlRule *workload)
{
  g_autoptr (SlStacks) stacks = sl_stacks_gather (
      boot->store, &(SlStackQuery){ sl_store_get_values (boot->store), boot->time }, &(SlPass){ 0 }, NULL, NULL);
  g_autoptr (SlStats) names = sl_boot_stats_names (boot, boot->time);
  gint64 in_stacks = stacks->sum.value, in_names = 0;

  g_assert_false (stacks->has_negatives);
  for (guint i = 0; i < names->rows->len; i++)
    {
      const SlStatsRow *row = names->rows->pdata[i];
      g_autoptr (SlDetails) details = NULL;

      in_names += sl_sum_get (row->self);
      if (i > 2)
        continue;
      sl_stats_unref (sl_boot_stats_callers (boot, boot->time, row->keys[0]));
      sl_details_load (lod_tree, &row->longest, workload, 4, &details, NULL, NULL);
      g_assert_nonnull (details);
    }
  g_assert_cmpint (in_stacks, ==, boot->time.to - boot->time.from);
  g_assert_cmpint (in_names, ==, in_stacks);
}

static void
look_at (SlLodTree *lod_tree, const SlStats *stats, const SlBookmarks *marks)
{
  SlImageFile *file = get_image_file ();
  SlStore *store = sl_lod_tree_get_store (lod_tree);
  SlRange time = sl_store_get_status (store).time;
  g_autoptr (SlLayout) layout = sl_layout_new (sl_store_get_format (store)->track_types);
  g_autoptr (SlBoot) boot = sl_boot_new (store);
  SlScene scene = SL_SCENE_INIT;

  sl_layout_update (layout, sl_row_list_new (lod_tree));
  scene.layout = layout;
  scene.bookmarks = marks;
  if (boot != NULL)
    {
      check_boot (lod_tree, boot, stats->query->workload);
      scene.boot = (SlBootView){ boot, boot->time.to, FALSE };
    }
  scene.view = (SlRange){ time.from, MAX (time.to, time.from + SL_LEAST_VIEW) };
  scene.end = time.to;
  scene.width = scene.height = file->width;

  g_autoptr (GArray) rows = sl_scene_list_rows (&scene, 0);
  g_autoptr (SlViewData) view_data =
      sl_view_data_load (lod_tree,
                         &(SlViewport){ scene.view, sl_scene_get_level (&scene, 1), (guint32 *) rows->data, rows->len,
                                        stats->query->workload, SL_EFFORT_DECODE },
                         NULL, NULL);
  scene.view_data = view_data;
  sl_timeline_paint (file->canvas, &scene);

  const SlStatsRow *row = stats->rows->len > 0 ? stats->rows->pdata[0] : NULL;
  if (row != NULL && row->durations.count > 0)
    {
      g_autoptr (SlDetails) details = NULL;
      SlSpanRef next;
      SlCurve curve = { row->keys[0], &row->durations, TRUE };

      for (SlHeights heights = 0; heights <= SL_HEIGHTS_CUMULATIVE; heights++)
        {
          SlHistogram histogram = sl_histogram_new (&curve, 1, heights, file->width, file->height);

          histogram.plot.class->paint (file->canvas, &histogram.plot);
        }
      explanation_row (sl_lod_tree_get_store (lod_tree), stats, row);
      sl_details_load (lod_tree, &row->longest, stats->query->workload, 4, &details, NULL, NULL);
      sl_find_relative (lod_tree, &row->longest, SL_MOVE_NEXT, &next, NULL, NULL);
    }
}

/* Pages read fields and labels, and a record reads the stack too. */
static void
list_events (SlStore *store)
{
  g_autoptr (GPtrArray) page =
      sl_event_page_load (store, &SL_ALL_EVENTS, sl_event_key_before (SL_RANGE_ALL.from), 500, NULL, NULL);

  for (guint i = 0; page != NULL && i < page->len; i += 37)
    {
      g_autoptr (SlEventRecord) event =
          sl_event_record_load (store, ((SlEventRecord *) page->pdata[i])->key, NULL, NULL);

      g_assert_true (event != NULL && g_utf8_validate (event->summary, -1, NULL));
    }
}

/* This pass spares what it can, and must still find what whole segments hold. */
void
fuzz_search (SlStore *store, SlFilter *filter, SlRule *workload)
{
  g_autoptr (SlReducer) reducer = sl_search_reducer_new (
      filter, workload, sl_search_choose_kinds (filter, sl_store_get_format (store), TRUE), (SlRange){ 0, 0 });

  if (!sl_pass_run (&(SlPass){ &reducer, 1 }, store, NULL, NULL))
    {
      g_assert_false (sl_filter_check (filter, NULL));
      return;
    }

  g_autoptr (SlSearch) found = sl_search_reducer_copy (reducer);
  g_autoptr (SlSearchPage) page =
      sl_search_page_load (found, store, sl_match_key_before (SL_RANGE_ALL.from), 1000, NULL, NULL);
  SlRange time = sl_store_get_status (store).time;
  g_autoptr (SlViewData) view_data =
      sl_search_load_view_data (found, store,
                                &(SlViewport){ time, sl_level_for ((time.to - time.from) / 100),
                                               (guint32[]){ 1, 4, 5, 6 }, 4, workload, SL_EFFORT_DECODE },
                                NULL, NULL);

  g_assert_true (page != NULL && page->matches.len == MIN (found->count, 1000) && view_data != NULL);
}

static void
compare_with_itself (SlStore *store, SlQuery *query)
{
  g_autoptr (SlSide) side = sl_side_new ();

  for (guint i = 0; i < 2; i++)
    {
      g_auto (SlRun) run = { 0 };

      if (!sl_run_read (&run, store, &(SlRunRequest){ query, .wants_spans = TRUE }, &(SlPass){ 0 }, NULL, NULL))
        return;
      g_assert_true (sl_side_add_run (side, &run, NULL));
    }

  g_autoptr (SlComparison) comparison = sl_comparison_new ((SlSide *[]){ side, side }, 0, NULL);

  if (comparison == NULL)
    return;
  g_assert_false (sl_comparison_has_regression (comparison));
  g_free (sl_comparison_dup_headline (comparison));
  g_free (sl_comparison_dup_reason (comparison, comparison->rows.at));
}

gboolean
fuzz_examine (SlStore *store, gsize choice, const SlBookmarks *marks)
{
  g_autoptr (SlFilter) filter = sl_filter_parse ("/./ workload:/./", NULL, NULL);
  g_autoptr (SlQuery) regions = sl_query_new ();
  g_autoptr (SlQuery) trees = sl_query_new ();
  sl_query_parse_by (regions, "workload,path", NULL);
  sl_query_parse_by (trees, "path", NULL);
  trees->subject =
      sl_subject_find (sl_store_get_format (store)->kinds & SL_KIND_BIT (SL_KIND_PROCESS) ? "process" : "task");

  g_autoptr (SlLodTree) lod_tree = sl_lod_tree_new (store);
  SlReducer *reducers[] = { sl_stats_reducer_new (regions), sl_stats_reducer_new (trees),
                            sl_lod_tree_reducer_new (lod_tree, regions->workload),
                            sl_event_counts_reducer_new (store, &SL_ALL_EVENTS), sl_highlights_reducer_new (store) };
  gboolean is_read =
      sl_pass_run (&(SlPass){ .reducers = reducers, .n_reducers = G_N_ELEMENTS (reducers) }, store, NULL, NULL);

  if (is_read)
    {
      g_autoptr (SlStats) stats = sl_stats_reducer_take (reducers[0]);
      look_at (lod_tree, stats, marks);
      list_events (store);
      fuzz_search (store, filter, regions->workload);
      sum_stacks (store, regions->workload, choice);
      compare_with_itself (store, regions);
    }
  g_strfreev (sl_store_dup_warnings (store));
  for (gsize i = 0; i < G_N_ELEMENTS (reducers); i++)
    sl_reducer_free (reducers[i]);
  return is_read;
}

gboolean
fuzz_try_trace (const guint8 *data, gsize size)
{
  const SlStoreOptions options = { .jobs = 1, .no_cache = TRUE, .segment_size = size % 2 == 0 ? 0 : size / 6 + 1 };
  g_autoptr (GBytes) bytes = g_bytes_new_static (data, size);
  SlSource *source = sl_input_unpack (bytes_source_new (bytes), NULL, NULL, NULL);
  g_autoptr (SlStore) store = source != NULL ? sl_store_open_source (source, NULL, &options, NULL, NULL) : NULL;

  return store != NULL && fuzz_examine (store, size / 2, NULL);
}

void
fuzz_trace (const guint8 *data, gsize size)
{
  fuzz_try_trace (data, size);
}
