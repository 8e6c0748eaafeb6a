#include "paint/export/sl-comparison-image.h"

#include "analysis/compare/sl-comparison-table.h"
#include "analysis/compare/sl-comparison-text.h"
#include "analysis/compare/sl-difference.h"
#include "paint/charts/sl-flame-paint.h"
#include "paint/charts/sl-histogram.h"
#include "paint/common/sl-image-file.h"
#include "paint/common/sl-table-paint.h"
#include "paint/export/sl-timeline-image.h"

#include <glib/gi18n-lib.h>

#define MOST_ROWS 12
#define MARGIN 12
#define LINE_HEIGHT 20
#define HISTOGRAM_HEIGHT 260

static SlFlame *
build_flame (const SlDifference *difference, GError **error)
{
  g_autoptr (SlStacks) both = sl_difference_merge (difference, error);

  return both != NULL ? sl_flame_new (both, SL_FLAME_HEAVIEST, (const char *[]){ NULL }, NULL, error) : NULL;
}

/* Returns where the next line goes. */
static double
paint_line (SlImageFile *file, const char *text, SlColour colour, double y)
{
  sl_canvas_text_within (file->canvas, text, SL_TEXT_SMALL, colour, MARGIN, y + LINE_HEIGHT / 2.0,
                         file->width - 2 * MARGIN);
  return y + LINE_HEIGHT;
}

static void
paint_chart (SlImageFile *file, const SlComparison *comparison, const SlFlame *flame, const double divisors[2],
             double y)
{
  const SlComparedRow *first = comparison->rows.at;
  SlCanvas *canvas = file->canvas;
  g_autofree char *caption =
      flame == NULL ? g_strdup_printf (_ ("%s: share of spans by duration. A is outlined, and B is filled."),
                                       sl_key_or_none (first->key))
                    : g_strconcat (_ ("Widths are B's. Orange is more, and blue is less."),
                                   sl_flame_get_height (flame) + LINE_HEIGHT > file->height - y + SL_FLAME_MARGIN
                                       ? _ (" More rows lie below.")
                                       : "",
                                   NULL);

  y = paint_line (file, caption, canvas->palette->text, y);
  cairo_translate (canvas->cr, 0, y);
  if (flame != NULL)
    sl_flame_paint (canvas, &(SlFlameScene){ flame, NULL, NULL, SL_NONE, file->width, file->height - y, 0, divisors });
  else
    {
      SlCurve curves[SL_MOST_SIDE_CURVES];
      SlHistogram histogram = sl_histogram_of_sides (comparison, first, curves, file->width, file->height - y);

      histogram.plot.class->paint (canvas, &histogram.plot);
    }
}

gboolean
sl_comparison_image_save (const SlComparison *comparison, const char *title, int width, int *height, gboolean is_dark,
                          const char *path, GError **error)
{
  g_autoptr (SlFlame) flame = NULL;

  SlDifference difference = { { comparison->stacks[0], comparison->stacks[1] },
                              { comparison->sides[0]->n_runs, comparison->sides[1]->n_runs } };

  if (comparison->stacks[0] != NULL && (flame = build_flame (&difference, error)) == NULL)
    return FALSE;

  g_auto (GStrv) caveats = sl_comparison_dup_caveats (comparison);
  g_autofree char *legend = sl_comparison_dup_legend (comparison), *headline = sl_comparison_dup_headline (comparison);
  SlTable table = sl_comparison_get_table (comparison);
  guint n_rows = MIN (table.n_rows, *height > 0 ? (guint) MAX (*height / 2 / SL_TABLE_ROW_HEIGHT - 2, 1) : MOST_ROWS);
  double y = SL_IMAGE_FILE_TITLE_HEIGHT + (n_rows + 1) * SL_TABLE_ROW_HEIGHT + MARGIN;
  double needed = y + (g_strv_length (caveats) + 3) * LINE_HEIGHT + MARGIN
                  + (flame != NULL ? sl_flame_get_height (flame) : HISTOGRAM_HEIGHT);

  *height = *height > 0 ? *height : (int) MIN (needed, SL_IMAGE_MAX_SIDE);

  g_autoptr (SlImageFile) file = sl_image_file_new (path, width, *height, is_dark, error);
  g_autofree char *extent =
      g_strdup_printf (_ ("The first %u of %s rows"), n_rows, sl_humanize_count (table.n_rows).text);

  if (file == NULL)
    return FALSE;
  sl_table_paint (file->canvas, &table, n_rows, MARGIN,
                  sl_image_file_paint_title (file, title, n_rows < table.n_rows ? extent : "", FALSE) + 4,
                  width - 2 * MARGIN);
  y = paint_line (file, headline, file->canvas->palette->text, y);
  for (char **caveat = caveats; *caveat != NULL; caveat++)
    y = paint_line (file, *caveat, file->canvas->palette->warning, y);
  paint_chart (file, comparison, flame, difference.divisors,
               paint_line (file, legend, file->canvas->palette->dim_text, y) + MARGIN);
  return sl_image_file_save (file, error);
}
