#include "analysis/stacks/sl-stack-transform.h"
#include "cli.h"
#include "paint/charts/sl-histogram.h"
#include "paint/common/sl-image-file.h"
#include "paint/common/sl-name-paint.h"
#include "paint/export/sl-comparison-image.h"
#include "paint/export/sl-flame-image.h"
#include "paint/export/sl-timeline-image.h"

#define LEAST_WIDTH 320
#define LEAST_HEIGHT 160
#define MOST_CURVES 8

static char *output;
static char *view;
static int width = 1440;
static int height;
static gboolean is_dark;

static gboolean is_bottom_up;
static char *callers_of;

static gboolean
draw_flame (Cli *cli, GError **error)
{
  g_autoptr (SlStacks) stacks = cli_compute_stacks (cli, error);
  SlFlameMode mode = callers_of != NULL ? SL_FLAME_CALLERS : is_bottom_up ? SL_FLAME_BOTTOM_UP : SL_FLAME_HEAVIEST;
  g_autoptr (SlFlame) flame =
      stacks != NULL ? sl_flame_new (stacks, mode, (const char *[]){ callers_of, NULL }, NULL, error) : NULL;
  SlFilter *filter = cli->query->filter;
  g_autofree guint8 *matches = flame != NULL && filter != NULL ? sl_stacks_search (stacks, filter, error) : NULL;
  SlFlameScene scene = { flame, matches, callers_of, SL_NONE, width, height, 0 };

  if (matches != NULL && !sl_filter_is_of_names (filter))
    g_set_error (error, SL_ERROR, SL_ERROR_USAGE, _ ("A flame graph's filter takes only text and /regex/."));
  else if (*error == NULL && flame != NULL && callers_of != NULL && flame->nodes.at[0].width == 0)
    g_set_error (error, SL_ERROR, SL_ERROR_ABSENT,
                 _ ("No stack has that function. The command top lists those that there are."));
  if (*error != NULL
      || !sl_flame_image_save (&scene, sl_input_get_name (cli->inputs->pdata[0]), is_dark, output, error))
    return FALSE;
  height = (int) scene.height;
  return TRUE;
}

static gboolean
draw_histogram (Cli *cli, GError **error)
{
  if (!cli->has_grouping)
    cli->query->by[0] = SL_BY_WORKLOAD;

  g_autoptr (SlStats) stats = cli_compute_stats (cli, error);
  g_autoptr (SlImageFile) file = stats != NULL ? sl_image_file_new (output, width, height, is_dark, error) : NULL;
  if (file == NULL)
    return FALSE;

  g_autoptr (GPtrArray) keys = g_ptr_array_new_with_free_func (g_free);
  SlCurve curves[MOST_CURVES];
  guint n_curves = MIN (stats->rows->len, MOST_CURVES);

  sl_hues_spread_rows (stats);
  for (guint i = 0; i < n_curves; i++)
    {
      const SlStatsRow *row = stats->rows->pdata[i];
      g_ptr_array_add (keys, sl_stats_dup_key (stats, row));
      curves[i] = (SlCurve){ keys->pdata[i], &row->durations, i == 0 };
    }

  g_autofree char *note = stats->rows->len > n_curves
                              ? g_strdup_printf (_ ("Durations of the %u keys with the greatest totals, out of %u"),
                                                 n_curves, stats->rows->len)
                              : g_strdup (_ ("Durations"));
  double top = sl_image_file_paint_title (file, sl_input_get_name (cli->inputs->pdata[0]), note,
                                          sl_store_get_status (cli->store).has_loss);
  cairo_translate (file->canvas->cr, 0, top);

  SlHistogram histogram = sl_histogram_new (curves, n_curves, SL_HEIGHTS_COUNT, file->width, file->height - top);

  histogram.plot.class->paint (file->canvas, &histogram.plot);
  return sl_image_file_save (file, error);
}

static gboolean
draw_comparison (Cli *cli, GError **error)
{
  g_autoptr (SlComparison) comparison = cli_compare_runs (cli, TRUE, error);
  g_autofree char *a = cli_dup_side_name (cli, 0), *b = cli_dup_side_name (cli, 1);
  g_autofree char *title = g_strdup_printf (_ ("A: %s    B: %s"), a, b);

  return comparison != NULL && sl_comparison_image_save (comparison, title, width, &height, is_dark, output, error);
}

/* --from and --to frame a boot as its firmware and its marker do in the window. */
static void
frame_boot (SlTimelineImage *image, const SlBoot *boot, SlRange window)
{
  gboolean has_start = window.from >= 0, has_end = window.to < SL_TIME_MAX;

  image->boot = (SlBootView){ boot, has_end ? MIN (window.to, boot->time.to) : boot->time.to,
                              cli_shows_firmware () || (has_start && window.from < boot->firmware_end)
                                  || window.to <= boot->firmware_end };
  image->counted = sl_boot_view_get_time (&image->boot);
  image->counted.from = MAX (image->counted.from, window.from);
  if (boot->frames.len == 0)
    return;

  SlRange fit = sl_boot_view_get_fit (&image->boot);
  if (!has_start)
    image->view.from = fit.from;
  if (!has_end && image->is_boot_chart)
    image->view.to = fit.to;
}

static gboolean
draw_timeline (Cli *cli, gboolean is_boot_chart, GError **error)
{
  g_autoptr (SlBoot) boot = NULL;

  if (is_boot_chart ? (boot = cli_open_boot (cli, SL_KINDS_ALL, "--view boot", error)) == NULL
                    : !cli_open (cli, SL_KINDS_ALL, error))
    return FALSE;

  g_autoptr (SlLodTree) lod_tree = sl_lod_tree_new (cli->store);
  g_autoptr (SlReducer) reducer = sl_lod_tree_reducer_new (lod_tree, cli->query->workload);
  SlFilter *filter = cli->query->filter;
  guint kinds = filter == NULL  ? 0
                : cli->has_kind ? SL_KIND_BIT (cli->query->subject->kind)
                                : sl_search_choose_kinds (filter, sl_store_get_format (cli->store), TRUE);
  g_autoptr (SlReducer) searching = filter != NULL ? sl_search_reducer_new (filter, cli->query->workload, kinds,
                                                                            sl_store_get_status (cli->store).time)
                                                   : NULL;

  if (!cli_reduce (cli, (SlReducer *[]){ reducer, searching }, filter != NULL ? 2 : 1, error)
      || !sl_lod_tree_complete (lod_tree, cli->query->workload, &(SlPass){ 0 }, NULL, error))
    return FALSE;

  g_autoptr (SlSearch) search = filter != NULL ? sl_search_reducer_copy (searching) : NULL;

  SlRange time = sl_store_get_status (cli->store).time, window = cli_get_window (cli);
  SlTimelineImage image = {
    .lod_tree = lod_tree,
    .name = sl_input_get_name (cli->inputs->pdata[0]),
    .workload = cli->query->workload,
    .only_name = cli->query->name,
    .is_boot_chart = is_boot_chart,
    .view = { MAX (window.from, time.from), window.to < SL_TIME_MAX ? window.to : time.to },
    .range = SL_RANGE_EMPTY,
    .width = width,
    .height = height,
    .search = search,
    .is_dark = is_dark,
  };

  if (boot != NULL || (boot = sl_boot_new (cli->store)) != NULL)
    frame_boot (&image, boot, window);
  gboolean is_saved = sl_timeline_image_save (&image, output, NULL, error);
  height = image.height;
  return is_saved;
}

/* A profile has only a flame graph. */
static gboolean
draw (Cli *cli, GError **error)
{
  if (view == NULL && !cli_open_any (cli, SL_KINDS_ALL, error))
    return FALSE;

  const char *chosen = view != NULL ? view : sl_store_get_profile (cli->store) != NULL ? "flame" : "timeline";

  if (g_str_equal (chosen, "flame"))
    return draw_flame (cli, error);
  if (g_str_equal (chosen, "compare"))
    return draw_comparison (cli, error);
  if (g_str_equal (chosen, "boot"))
    return draw_timeline (cli, TRUE, error);
  height = height != 0 ? height : g_str_equal (chosen, "timeline") ? 900 : 480;
  return g_str_equal (chosen, "timeline") ? draw_timeline (cli, FALSE, error) : draw_histogram (cli, error);
}

static gboolean
run (Cli *cli, GError **error)
{
  const char *fault = NULL;

  if (output == NULL)
    fault = _ ("Name the picture to write, as in -o timeline.png.");
  else if (view != NULL
           && !g_strv_contains ((const char *[]){ "timeline", "flame", "histogram", "boot", "compare", NULL }, view))
    fault = _ ("--view takes timeline, flame, histogram, boot or compare.");
  else if (cli_has_side_times () && g_strcmp0 (view, "compare") != 0)
    fault = _ ("The times of A and B are for --view compare.");
  else if (width < LEAST_WIDTH || (height != 0 && height < LEAST_HEIGHT) || MAX (width, height) > SL_IMAGE_MAX_SIDE)
    fault = _ ("A picture measures from 320 by 160 up to 16384 by 16384.");
  else if (sl_inputs_include (cli->inputs, output))
    fault = _ ("The picture would replace the trace. Choose another name.");
  if (fault != NULL)
    return SL_FAIL (error, SL_ERROR_USAGE, "%s", fault);
  if (!sl_image_file_check_path (output, error) || !draw (cli, error))
    return FALSE;

  if (cli->style == CLI_JSON)
    {
      g_autofree char *name = g_filename_display_name (output);
      cli_begin_json_object ("output", name);
      cli_print (", \"width\": %d, \"height\": %d}\n", width, height);
    }
  return TRUE;
}

const CliCommand cli_render = {
  .name = "render",
  .summary = N_ ("A picture of the timeline, a flame graph, the histograms, a boot or a comparison"),
  .examples = N_ ("Examples:\n"
                  "  spanlight-cli render -o timeline.png --from 1s --to 1.1s app.trace\n"
                  "  spanlight-cli render -o locks.svg --view flame --value lock app.trace\n"
                  "  spanlight-cli render -o workloads.svg --view histogram app.trace\n"
                  "  spanlight-cli render -o boot.pdf --view boot boot.tslog boot.tslog_user\n"
                  "  spanlight-cli render -o change.png --view compare --by workload old.trace new.trace\n"),
  .options =
      (const GOptionEntry[]){
          { "output", 'o', 0, G_OPTION_ARG_FILENAME, &output, N_ ("The picture: .png, .svg or .pdf"), N_ ("OUT") },
          { "view", 0, 0, G_OPTION_ARG_STRING, &view,
            N_ ("timeline (default); flame; boot; compare; or histogram, which groups by workload unless --by is "
                "given"),
            N_ ("VIEW") },
          { "width", 0, 0, G_OPTION_ARG_INT, &width, N_ ("In pixels (1440)"), "N" },
          { "height", 0, 0, G_OPTION_ARG_INT, &height,
            N_ ("In pixels (900 for the timeline, 480 for histograms, and what the others need)"), "N" },

          { "bottom-up", 0, 0, G_OPTION_ARG_NONE, &is_bottom_up, N_ ("Draw a flame graph from its leaves"), NULL },
          { "callers", 0, 0, G_OPTION_ARG_FILENAME, &callers_of, N_ ("Draw this function's callers above its callees"),
            N_ ("FUNCTION") },
          { "dark", 0, 0, G_OPTION_ARG_NONE, &is_dark, N_ ("Use the dark palette"), NULL },
          { 0 },
      },
  .selects_spans = TRUE,
  .sums_stacks = TRUE,
  .has_sides = TRUE,
  .compares = TRUE,
  .run = run,
};
