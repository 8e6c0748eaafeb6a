#include <glib/gstdio.h>
#include <unistd.h>

#include "cli.h"
#include "paint/sl-histogram.h"
#include "paint/sl-sheet.h"
#include "paint/sl-timeline.h"

#define LEAST_SIDE 320
#define MOST_SIDE 16384
#define MOST_CURVES 8

static char *output;
static char *view;
static int width = 1440;
static int height;
static gboolean is_dark;

static gboolean
draw_histogram (Cli *cli, SlSheet *sheet, GError **error)
{
  if (!cli->has_grouping)
    cli->query->by[0] = SL_BY_WORKLOAD;

  g_autoptr (SlStats) stats = cli_compute_stats (cli, error);
  if (stats == NULL)
    return FALSE;

  g_autoptr (GPtrArray) keys = g_ptr_array_new_with_free_func (g_free);
  SlCurve curves[MOST_CURVES];
  guint n_curves = MIN (stats->rows->len, MOST_CURVES);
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
  double top = sl_sheet_paint_title (sheet, cli->path, note, sl_store_get_status (cli->store).has_loss);
  cairo_translate (sheet->canvas->cr, 0, top);
  sl_histogram_paint (sheet->canvas, curves, n_curves, sheet->width, sheet->height - top);
  return TRUE;
}

static gboolean
paint_timeline (Cli *cli, SlSheet *sheet, SlSummary *summary, GError **error)
{
  SlStoreStatus status = sl_store_get_status (cli->store);
  SlRange starts = cli->query->starts;
  g_autoptr (SlLayout) layout = sl_layout_new (sl_store_get_format (cli->store)->track_types);
  g_autoptr (GArray) losses = sl_store_dup_losses (cli->store);
  SlScene scene = SL_SCENE_INIT;

  sl_layout_update (layout, sl_row_list_new (summary));
  scene.layout = layout;
  scene.losses = losses;
  scene.wall_clock = status.wall_clock;
  scene.end = status.time.to;
  scene.only_name = cli->query->name;
  scene.view.from = MAX (starts.from, status.time.from);
  scene.view.to = MAX (starts.to < SL_TIME_MAX ? starts.to + 1 : status.time.to, scene.view.from + SL_LEAST_VIEW);
  scene.width = sheet->width;
  scene.height = sheet->height - SL_SHEET_TITLE_HEIGHT - SL_LEGEND_HEIGHT;

  g_autoptr (GArray) rows = sl_scene_list_rows (&scene, 0);
  SlViewport viewport = { scene.view, sl_scene_get_level (&scene, 1), (guint32 *) rows->data,
                          rows->len,  cli->query->workload,           SL_EFFORT_DECODE };
  g_autoptr (SlPicture) picture = sl_picture_take (summary, &viewport, NULL, error);
  if ((scene.picture = picture) == NULL)
    return FALSE;

  g_autofree char *note =
      sl_layout_get_height (layout) + SL_AXIS_HEIGHT > scene.height
          ? g_strdup_printf (_ ("The first rows; --height %d shows all"),
                             (int) (sheet->height - scene.height + sl_layout_get_height (layout) + SL_AXIS_HEIGHT))
          : g_strdup (_ ("Timeline"));
  cairo_translate (sheet->canvas->cr, 0, sl_sheet_paint_title (sheet, cli->path, note, status.has_loss));
  sl_timeline_paint (sheet->canvas, &scene);
  cairo_translate (sheet->canvas->cr, 0, scene.height);
  sl_legend_paint (sheet->canvas, &scene);
  return TRUE;
}

static gboolean
draw_timeline (Cli *cli, SlSheet *sheet, GError **error)
{
  if (!cli_open (cli, SL_KINDS_ALL, error))
    return FALSE;

  g_autoptr (SlSummary) summary = sl_summary_new (cli->store);
  g_autoptr (SlFold) fold = sl_summary_fold_new (summary, cli->query->workload);
  return cli_fold (cli, &fold, 1, error) && paint_timeline (cli, sheet, summary, error);
}

static gboolean
is_the_input (const Cli *cli)
{
  GStatBuf in, out;

  return (g_str_equal (cli->path, "-") ? fstat (STDIN_FILENO, &in) : g_stat (cli->path, &in)) == 0
         && g_stat (output, &out) == 0 && in.st_dev == out.st_dev && in.st_ino == out.st_ino;
}

static gboolean
run (Cli *cli, GError **error)
{
  gboolean is_timeline = view == NULL || g_str_equal (view, "timeline");
  const char *fault = NULL;

  height = height != 0 ? height : is_timeline ? 900 : 480;
  if (output == NULL)
    fault = _ ("Name the picture to write, as in -o timeline.png.");
  else if (!is_timeline && !g_str_equal (view, "histogram"))
    fault = _ ("--view takes timeline or histogram.");
  else if (MIN (width, height * 2) < LEAST_SIDE || MAX (width, height) > MOST_SIDE)
    fault = _ ("A picture measures from 320 by 160 up to 16384 by 16384.");
  else if (is_the_input (cli))
    fault = _ ("The picture would replace the trace. Choose another name.");
  if (fault != NULL)
    {
      g_set_error_literal (error, SL_ERROR, SL_ERROR_USAGE, fault);
      return FALSE;
    }

  g_autoptr (SlSheet) sheet = sl_sheet_new (output, width, height, is_dark, error);
  if (sheet == NULL || !(is_timeline ? draw_timeline : draw_histogram) (cli, sheet, error)
      || !sl_sheet_save (sheet, error))
    return FALSE;
  if (cli->style == CLI_JSON)
    {
      g_autofree char *name = g_filename_display_name (output);
      cli_print ("{\"output\": ");
      cli_print_json_string (name);
      cli_print (", \"width\": %d, \"height\": %d}\n", width, height);
    }
  return TRUE;
}

const CliCommand cli_render = {
  .name = "render",
  .summary = N_ ("A picture of the timeline or of the histograms"),
  .examples = N_ ("Examples:\n"
                  "  spanlight-cli render -o timeline.png --from 1s --to 1.1s app.trace\n"
                  "  spanlight-cli render -o workloads.svg --view histogram app.trace\n"),
  .options =
      (const GOptionEntry[]){
          { "output", 'o', 0, G_OPTION_ARG_FILENAME, &output, N_ ("The picture: .png, .svg or .pdf"), N_ ("OUT") },
          { "view", 0, 0, G_OPTION_ARG_STRING, &view,
            N_ ("timeline (default), or histogram, which groups by workload unless --by is given"), N_ ("VIEW") },
          { "width", 0, 0, G_OPTION_ARG_INT, &width, N_ ("In pixels (1440)"), "N" },
          { "height", 0, 0, G_OPTION_ARG_INT, &height, N_ ("In pixels (900 for the timeline, 480 for histograms)"),
            "N" },
          { "dark", 0, 0, G_OPTION_ARG_NONE, &is_dark, N_ ("Use the dark palette"), NULL },
          { 0 },
      },
  .selects_spans = TRUE,
  .run = run,
};
