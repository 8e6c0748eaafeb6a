#include "paint/export/sl-timeline-image.h"

#include <glib/gi18n-lib.h>

#include "analysis/search/sl-search-page.h"
#include "paint/common/sl-image-file.h"
#include "paint/timeline/sl-legend.h"
#include "paint/timeline/sl-overlay.h"
#include "paint/timeline/sl-timeline.h"
#include "text/sl-humanize.h"

#define N_TABLE_ROWS 10
#define TABLE_ROW_HEIGHT 22
#define TABLE_PADDING 8
/* A narrower picture has no table. */
#define LEAST_TABLE_WIDTH 720

static double
measure_table (const SlStats *stats)
{
  return stats != NULL && stats->rows->len > 0
             ? 2 * TABLE_PADDING + (1 + MIN (stats->rows->len, N_TABLE_ROWS)) * TABLE_ROW_HEIGHT
             : 0;
}

/* Cells are the name, the kind, and then figures from the right edge inward. */
static void
paint_cells (SlCanvas *canvas, const char *const *cells, SlTextStyle style, SlColour colour, double middle,
             double width)
{
  const double rights[] = { 520, 580, width - 172, width - 102, width - 12 };

  sl_canvas_text_within (canvas, cells[0], style, colour, 28, middle, 300);
  sl_canvas_text_within (canvas, cells[1], style, canvas->palette->dim_text, 340, middle, 110);
  for (gsize i = 0; i < G_N_ELEMENTS (rights); i++)
    if (i < 2 || rights[i] > rights[1] + 70)
      sl_canvas_text (canvas, cells[i + 2], style | SL_TEXT_FIGURES, colour, rights[i], middle, 1);
}

static void
paint_table (SlCanvas *canvas, const SlStats *stats, double width)
{
  const SlPalette *palette = canvas->palette;
  double middle = TABLE_PADDING + TABLE_ROW_HEIGHT / 2.0, whole = 0, bar_room = width - 250 - 596;
  double most = (double) sl_sum_get (((const SlStatsRow *) stats->rows->pdata[0])->self);
  g_autofree char *title =
      g_strdup_printf (_ ("Most self time on the boot path, of %s names"), sl_humanize_count (stats->rows->len).text);

  for (guint i = 0; i < stats->rows->len; i++)
    whole += (double) sl_sum_get (((const SlStatsRow *) stats->rows->pdata[i])->self);

  sl_canvas_fill (canvas, (SlBox){ 0, 0, width, 1 }, palette->hairline, 1);
  paint_cells (
      canvas,
      (const char *const[]){ title, _ ("Kind"), _ ("Self"), _ ("Share"), _ ("Total"), _ ("Calls"), _ ("Longest") },
      SL_TEXT_BOLD, palette->dim_text, middle, width);
  for (guint i = 0; i < MIN (stats->rows->len, N_TABLE_ROWS); i++)
    {
      const SlStatsRow *row = stats->rows->pdata[i];
      gint64 self_ns = sl_sum_get (row->self);
      SlHumanized figures[] = { sl_humanize_duration (self_ns), sl_humanize_share ((double) self_ns, whole),
                                sl_humanize_duration (sl_sum_get (row->durations.total)),
                                sl_humanize_count (row->durations.count), sl_humanize_duration (row->durations.max) };

      middle += TABLE_ROW_HEIGHT;
      paint_cells (canvas,
                   (const char *const[]){ row->keys[0], row->keys[1], figures[0].text, figures[1].text, figures[2].text,
                                          figures[3].text, figures[4].text },
                   SL_TEXT_SMALL, palette->text, middle, width);
      sl_canvas_trace_rounded (canvas, (SlBox){ 12, middle - 5, 10, 10 }, 3);
      if (bar_room > 40)
        sl_canvas_fill_rounded (canvas, (SlBox){ 596, middle - 4, MAX (bar_room * (double) self_ns / most, 1), 8 }, 3,
                                palette->tones[SL_TONE_SWATCH][sl_hue_of_category (row->category)], 1);
    }
}

/* A boot's chart ends after the rows that have no heading, and those with a remark, which are holders. */
static double
measure_rows (const SlTimelineImage *self, const SlLayout *layout)
{
  guint n_lines;
  const SlLine *lines = sl_layout_get_lines (layout, 0, &n_lines);
  double bottom = 0;

  for (guint i = 0; i < n_lines; i++)
    if (!self->is_boot_chart
        || (lines[i].row != SL_NONE
            && (lines[i].group == SL_NO_GROUP || sl_layout_get_row (layout, lines[i].row)->named->remark != NULL)))
      bottom = lines[i].y + lines[i].height;
  return SL_AXIS_HEIGHT + bottom;
}

static char *
describe (const SlTimelineImage *self, double lacking)
{
  SlStore *store = sl_lod_tree_get_store (self->lod_tree);
  const char *caveat = sl_store_get_status (store).guesses_rate ? _ (" · tick rate unknown, times assume 1 GHz") : "";

  if (lacking > 0)
    return g_strdup_printf (_ ("The first rows; --height %d shows all%s"), self->height + (int) lacking, caveat);
  if (!self->is_boot_chart)
    return g_strconcat (_ ("Timeline"), caveat, NULL);

  g_autofree char *phases = sl_boot_describe_phases (self->boot.boot, self->counted, " · ");
  return g_strconcat (sl_store_get_title (store), caveat, phases[0] != '\0' ? " · " : "", phases, NULL);
}

static void
paint (const SlTimelineImage *self, SlImageFile *file, const SlScene *scene, const SlStats *table, double lacking)
{
  SlCanvas *canvas = file->canvas;
  g_autofree char *view = describe (self, lacking);
  g_autofree char *subject = self->search == NULL
                                 ? g_strdup (view)
                                 : g_strdup_printf (_ ("%s · matches of %s: %s"), view, self->search->filter->text,
                                                    sl_humanize_count (self->search->count).text);

  cairo_translate (canvas->cr, 0,
                   sl_image_file_paint_title (file, self->name, subject,
                                              sl_store_get_status (sl_lod_tree_get_store (self->lod_tree)).has_loss));
  if (self->boot.boot != NULL)
    {
      SlBootTotals totals = sl_boot_sum_categories (self->boot.boot, self->counted);

      sl_legend_paint_boot (canvas, self->boot.boot, &totals, scene->width);
      sl_canvas_fill (canvas, (SlBox){ 0, SL_LEGEND_HEIGHT - 1, scene->width, 1 }, canvas->palette->hairline, 1);
      cairo_translate (canvas->cr, 0, SL_LEGEND_HEIGHT);
    }
  sl_timeline_paint (canvas, scene);
  cairo_translate (canvas->cr, 0, scene->height);
  if (self->boot.boot == NULL)
    sl_legend_paint (canvas, scene);
  else if (table != NULL && table->rows->len > 0)
    paint_table (canvas, table, scene->width);
}

gboolean
sl_timeline_image_save (SlTimelineImage *self, const char *path, GCancellable *cancellable, GError **error)
{
  SlStore *store = sl_lod_tree_get_store (self->lod_tree);
  SlStoreStatus status = sl_store_get_status (store);
  g_autoptr (SlLayout) layout = sl_layout_new (sl_store_get_format (store)->track_types);
  g_autoptr (GArray) losses = sl_store_dup_losses (store);
  g_autoptr (SlStats) table = self->is_boot_chart && self->width >= LEAST_TABLE_WIDTH
                                  ? sl_boot_stats_names (self->boot.boot, self->counted)
                                  : NULL;
  SlScene scene = SL_SCENE_INIT;

  sl_layout_update (layout, sl_row_list_new (self->lod_tree));
  if (self->boot.boot != NULL && !self->is_boot_chart)
    sl_layout_collapse_all (layout, FALSE);

  double frame = SL_IMAGE_FILE_TITLE_HEIGHT + SL_LEGEND_HEIGHT, needed = measure_rows (self, layout);
  if (self->height == 0)
    self->height = (int) MIN (frame + needed + measure_table (table), SL_IMAGE_MAX_SIDE);
  if (self->height < frame + needed + measure_table (table))
    g_clear_pointer (&table, sl_stats_unref);

  scene.layout = layout;
  scene.losses = losses;
  scene.wall_clock = status.wall_clock;
  scene.end = status.time.to;
  scene.only_name = self->only_name;
  scene.colouring = self->colouring;
  scene.boot = self->boot;
  scene.range = self->range;
  scene.view = (SlRange){ self->view.from, MAX (self->view.to, self->view.from + SL_LEAST_VIEW) };
  scene.width = self->width;
  scene.height = self->height - frame - measure_table (table);

  g_autoptr (GArray) rows = sl_scene_list_rows (&scene, 0);
  SlViewport viewport = {
    scene.view, sl_scene_get_level (&scene, 1), (guint32 *) rows->data, rows->len, self->workload, SL_EFFORT_DECODE
  };
  g_autoptr (SlViewData) view_data = sl_view_data_load (self->lod_tree, &viewport, cancellable, error);
  g_autoptr (SlViewData) matches = NULL;

  if (view_data != NULL && self->search != NULL
      && sl_search_count_segments (self->search, scene.view) <= SL_MOST_MATCHED_SEGMENTS
      && (matches = sl_search_load_view_data (self->search, store, &viewport, cancellable, error)) == NULL)
    return FALSE;

  g_autoptr (SlImageFile) file =
      view_data != NULL ? sl_image_file_new (path, self->width, self->height, self->is_dark, error) : NULL;

  if (file == NULL)
    return FALSE;
  scene.view_data = view_data;
  scene.search = self->search;
  scene.matches = matches;
  paint (self, file, &scene, table, needed - scene.height);
  return sl_image_file_save (file, error);
}
