#include "paint/charts/sl-heatmap.h"

#include "analysis/stats/sl-durations.h"
#include "paint/charts/sl-duration-scale.h"
#include "paint/timeline/sl-axis.h"
#include "text/sl-humanize.h"

#include <glib/gi18n-lib.h>

#define TOP 8
#define BOTTOM 26
#define LEAST_CELL_HEIGHT 5
#define LEAST_CELL_WIDTH 7
/* A drag that is no wider, or no higher, than this does not narrow that way. */
#define LEAST_SWEEP 6

/* A cell is some of the distribution's bins and columns. */
typedef struct
{
  const SlDistribution *distribution;
  SlBox box;
  SlRange domain;
  SlRange time;
  int first_bin, end_bin;
  int cell_bins, cell_columns;
} Grid;

static gboolean
find_grid (const SlPlot *plot, Grid *grid)
{
  const SlDistribution *distribution = ((const SlHeatmap *) plot)->distribution;

  if (distribution == NULL || sl_range_is_empty (distribution->durations))
    return FALSE;

  SlBox box = { SL_PLOT_LEFT, TOP, MAX (plot->width - SL_PLOT_LEFT - SL_PLOT_RIGHT, 1),
                MAX (plot->height - TOP - BOTTOM, 1) };
  SlRange domain = sl_duration_scale_round_domain (distribution->durations.from, distribution->durations.to);
  int first = sl_bin_of (domain.from, SL_HEAT_PER_OCTAVE),
      end = MIN (sl_bin_of (domain.to, SL_HEAT_PER_OCTAVE) + 1, SL_HEAT_BINS);

  *grid =
      (Grid){ distribution,
              box,
              domain,
              { distribution->ticks.time.from, MAX (distribution->ticks.time.to, distribution->ticks.time.from + 1) },
              first,
              end,
              (int) ceil ((end - first) * LEAST_CELL_HEIGHT / box.height),
              box.width < SL_HEAT_COLUMNS * LEAST_CELL_WIDTH ? 2 : 1 };
  return TRUE;
}

static double
y_of (const Grid *grid, gint64 duration)
{
  return grid->box.y + grid->box.height * (1 - sl_duration_scale_get_share (grid->domain, duration));
}

static double
x_of (const Grid *grid, gint64 time)
{
  return grid->box.x
         + grid->box.width
               * CLAMP ((double) (time - grid->time.from) / (double) (grid->time.to - grid->time.from), 0, 1);
}

static gint64
time_at (const Grid *grid, double share)
{
  return grid->time.from + llround (CLAMP (share, 0, 1) * (double) (grid->time.to - grid->time.from));
}

static SlBox
box_of (const Grid *grid, SlBrush brush)
{
  double left = x_of (grid, brush.starts.from), top = y_of (grid, brush.durations.to);

  return (SlBox){ left, top, MAX (x_of (grid, brush.starts.to) - left, 1),
                  MAX (y_of (grid, brush.durations.from) - top, 1) };
}

typedef struct
{
  SlBrush extent;
  guint64 count;
} Cell;

static GArray *
list_cells (const Grid *grid)
{
  GArray *cells = g_array_new (FALSE, FALSE, sizeof (Cell));

  for (int bin = grid->first_bin; bin < grid->end_bin; bin += grid->cell_bins)
    for (int column = 0; column < SL_HEAT_COLUMNS; column += grid->cell_columns)
      {
        Cell cell = { { { sl_bin_start (bin, SL_HEAT_PER_OCTAVE),
                          sl_bin_start (bin + grid->cell_bins, SL_HEAT_PER_OCTAVE) },
                        { time_at (grid, (double) column / SL_HEAT_COLUMNS),
                          time_at (grid, (double) (column + grid->cell_columns) / SL_HEAT_COLUMNS) } } };

        for (int i = bin; i < MIN (bin + grid->cell_bins, grid->end_bin); i++)
          for (int j = column; j < column + grid->cell_columns; j++)
            cell.count += grid->distribution->heat[i][j];
        if (cell.count > 0)
          g_array_append_val (cells, cell);
      }
  return cells;
}

void
sl_heatmap_paint_cell (SlCanvas *canvas, SlBox box, guint hue, double heat)
{
  box = (SlBox){ box.x, box.y, MAX (box.width - 1, 1), MAX (box.height - 1, 3) };
  sl_canvas_fill (canvas, box, canvas->palette->tones[SL_TONE_DENSE][hue], 0.9);
  sl_canvas_fill (canvas, box, canvas->palette->tones[SL_TONE_CURVE][hue], MIN (heat * 1.5, 1));
  sl_canvas_fill (canvas, box, canvas->palette->tones[SL_TONE_LABEL][hue], MAX (heat - 0.6, 0));
}

static void
paint_axes (SlCanvas *canvas, const Grid *grid)
{
  const SlPalette *palette = canvas->palette;
  SlBox box = grid->box;
  gint64 step = sl_round_step (70 * (double) (grid->time.to - grid->time.from) / box.width);
  double bottom = box.y + box.height, last_y = bottom;

  sl_canvas_fill (canvas, (SlBox){ box.x, bottom, box.width, 1 }, palette->tick, 1);
  for (gint64 time = sl_floor_to (grid->time.from + step - 1, step); time <= grid->time.to; time += step)
    {
      sl_canvas_fill (canvas, (SlBox){ x_of (grid, time), bottom, 1, 5 }, palette->tick, 1);
      sl_canvas_text (canvas, sl_humanize_tick (time).text, SL_TEXT_FIGURES, palette->dim_text, x_of (grid, time),
                      bottom + 15, 0.5);
    }
  sl_canvas_text (canvas, sl_humanize_tick (grid->domain.from).text, SL_TEXT_FIGURES, palette->dim_text, box.x - 8,
                  bottom, 1);
  sl_canvas_text (canvas, sl_humanize_tick (grid->domain.to).text, SL_TEXT_FIGURES, palette->dim_text, box.x - 8, box.y,
                  1);
  for (gint64 decade = 1; decade < grid->domain.to; decade *= 10)
    if (y_of (grid, decade) < last_y - 16 && y_of (grid, decade) > box.y + 16)
      {
        last_y = y_of (grid, decade);
        sl_canvas_fill (canvas, (SlBox){ box.x, last_y, box.width, 1 }, palette->grid, 1);
        sl_canvas_text (canvas, sl_humanize_tick (decade).text, SL_TEXT_FIGURES, palette->dim_text, box.x - 8, last_y,
                        1);
      }
}

static SlBox
get_brush_box (const SlPlot *plot)
{
  Grid grid;

  return sl_brush_is_set (plot->brush) && find_grid (plot, &grid) ? box_of (&grid, plot->brush) : (SlBox){ 0 };
}

static void
paint (SlCanvas *canvas, const SlPlot *plot)
{
  guint64 most = 2;
  Grid grid;

  if (!find_grid (plot, &grid))
    return;

  g_autoptr (GArray) cells = list_cells (&grid);

  paint_axes (canvas, &grid);
  for (guint i = 0; i < cells->len; i++)
    most = MAX (most, g_array_index (cells, Cell, i).count);
  for (guint i = 0; i < cells->len; i++)
    {
      const Cell *cell = &g_array_index (cells, Cell, i);

      sl_heatmap_paint_cell (canvas, box_of (&grid, cell->extent), ((const SlHeatmap *) plot)->hue,
                             log ((double) cell->count) / log ((double) most));
    }
  sl_plot_paint_brush (canvas, plot, get_brush_box (plot), FALSE);
}

/* Times fall on round numbers that are no further apart than a pixel. */
static SlBrush
sweep (const SlPlot *plot, SlBox box)
{
  SlBrush brush = SL_NO_BRUSH;
  Grid grid;

  if (!find_grid (plot, &grid))
    return brush;

  gint64 step = sl_round_step ((double) (grid.time.to - grid.time.from) / grid.box.width / 2.5);
  double left = (box.x - grid.box.x) / grid.box.width, low = 1 - (box.y + box.height - grid.box.y) / grid.box.height;

  if (box.height > LEAST_SWEEP)
    brush.durations = (SlRange){ sl_duration_scale_get_duration (grid.domain, low),
                                 sl_duration_scale_get_duration (grid.domain, low + box.height / grid.box.height) };
  if (box.width > LEAST_SWEEP && box.width < grid.box.width)
    brush.starts = (SlRange){ sl_floor_to (time_at (&grid, left), step),
                              sl_floor_to (time_at (&grid, left + box.width / grid.box.width), step) + step };
  return brush;
}

static char *
describe (const SlPlot *plot, double x, double y)
{
  Grid grid;
  g_autoptr (GArray) cells = find_grid (plot, &grid) ? list_cells (&grid) : NULL;

  for (guint i = 0; cells != NULL && i < cells->len; i++)
    {
      const Cell *cell = &g_array_index (cells, Cell, i);

      if (sl_box_holds (box_of (&grid, cell->extent), x, y))
        {
          g_autofree char *extent = sl_brush_describe (cell->extent);

          return g_strdup_printf (g_dngettext (GETTEXT_PACKAGE, "%s span of %s", "%s spans of %s", cell->count),
                                  sl_humanize_count (cell->count).text, extent);
        }
    }
  return NULL;
}

SlHeatmap
sl_heatmap_new (const SlDistribution *distribution, guint hue, double width, double height)
{
  static const SlPlotClass class = { paint, get_brush_box, sweep, describe };

  return (SlHeatmap){ { &class, width, height, SL_NO_BRUSH, NULL }, distribution, hue };
}
