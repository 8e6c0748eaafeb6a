#include "paint/charts/sl-runtime-paint.h"

#include <glib/gi18n-lib.h>

#include "paint/timeline/sl-axis.h"

#define PLOT_HEIGHT 42
#define AXIS_HEIGHT 24
#define LEAST_GUTTER 210
#define INSET 14
#define BARS_HEADROOM 1.5
#define LEAST_TICK_DISTANCE 64

static double
x_of (SlRange time, SlBox box, gint64 instant)
{
  return box.x
         + box.width * (double) (CLAMP (instant, time.from, time.to) - time.from)
               / (double) MAX (time.to - time.from, 1);
}

gint64
sl_time_at (SlRange time, SlBox box, double x)
{
  return time.from + llround (CLAMP ((x - box.x) / box.width, 0, 1) * (double) (time.to - time.from));
}

static gint64
choose_step (SlRange time, SlBox box)
{
  /* The labels of a short time far from the start are long. */
  return sl_round_step ((time.from > 20 * (time.to - time.from) ? 1.6 : 1) * LEAST_TICK_DISTANCE
                        * (double) (time.to - time.from) / box.width);
}

void
sl_paint_time_labels (SlCanvas *canvas, SlRange time, SlBox box)
{
  gint64 step = choose_step (time, box);

  for (gint64 tick = sl_floor_to (time.from + step - 1, step); tick <= time.to; tick += step)
    {
      SlHumanized label = time.from == 0 ? sl_humanize_tick (tick) : sl_humanize_instant (tick, step);
      double half = sl_canvas_measure (canvas, label.text, SL_TEXT_FIGURES) / 2;

      sl_canvas_text (canvas, label.text, SL_TEXT_FIGURES, canvas->palette->dim_text,
                      CLAMP (x_of (time, box, tick), box.x + half, box.x + box.width - half), box.y + box.height / 2,
                      0.5);
    }
}

/* One path, so that marks which overlap are no darker. */
void
sl_paint_occurrences (SlCanvas *canvas, const SlFinding *finding, SlRange time, SlBox box, double alpha)
{
  for (guint i = 0; finding->occurrences.parts != NULL && i < SL_N_OCCURRENCES; i++)
    {
      SlRange when = finding->occurrences.parts[i].time;
      double x = MIN (x_of (time, box, when.from), box.x + box.width - 2);

      if (when.to > when.from)
        cairo_rectangle (canvas->cr, sl_canvas_snap (canvas, x), box.y,
                         sl_canvas_snap (canvas, MAX (x_of (time, box, when.to) - x, 2)), box.height);
    }
  sl_canvas_set_colour (canvas, canvas->palette->states[SL_STATE_BLOCKED], alpha);
  cairo_fill (canvas->cr);
}

/* Plots */

static const SlRuntimePlot *
get_plot (const SlRuntimeScene *self, guint index)
{
  const SlRuntimePlot *plot = self->plots->all->pdata[index];

  return plot->is_counter == self->of_counters ? plot : NULL;
}

guint
sl_runtime_scene_count (const SlRuntimeScene *self)
{
  guint count = 0;

  for (guint i = 0; i < self->plots->all->len; i++)
    count += get_plot (self, i) != NULL;
  return count;
}

double
sl_runtime_scene_get_least_height (const SlRuntimeScene *self)
{
  return sl_runtime_scene_count (self) * PLOT_HEIGHT + AXIS_HEIGHT;
}

SlBox
sl_runtime_scene_get_area (const SlRuntimeScene *self)
{
  double gutter = self->of_counters ? MAX (LEAST_GUTTER, self->width / 3) : LEAST_GUTTER;

  return (SlBox){ gutter, 0, MAX (self->width - gutter - SL_RUNTIME_FIGURES_WIDTH, 1), self->height - AXIS_HEIGHT };
}

static SlColour
colour_of (const SlCanvas *canvas, const SlRuntimeCurve *curve)
{
  return curve->state != SL_STATE_NONE ? canvas->palette->states[curve->state]
                                       : canvas->palette->tones[SL_TONE_CURVE][6];
}

static gboolean
has_own_scale (const SlRuntimePlot *plot, const SlRuntimeCurve *curve)
{
  return curve->measure != plot->curves[0].measure;
}

/* The box of one value. */
static SlBox
column_of (const SlRuntimePlots *plots, guint index, double share, SlBox box)
{
  double left = x_of (plots->time, box, plots->time.from + index * plots->step),
         height = CLAMP (share, 0, 1) * box.height;

  return (SlBox){ left, box.y + box.height - height,
                  x_of (plots->time, box, plots->time.from + (index + 1) * plots->step) - left, height };
}

static void
paint_curve (SlCanvas *canvas, const SlRuntimePlots *plots, const SlRuntimeCurve *curve, double most, SlBox box)
{
  gboolean has_line = curve->shape == SL_CURVE_AREA || curve->shape == SL_CURVE_LINE;
  SlColour colour = colour_of (canvas, curve);

  /* Bars keep below the line that they share a plot with. */
  most = most <= 0 ? 1 : curve->shape == SL_CURVE_BARS ? most * BARS_HEADROOM : most;
  for (guint i = 0; curve->shape != SL_CURVE_LINE && i < plots->n_values; i++)
    if (curve->values[i] > 0)
      {
        SlBox column =
            column_of (plots, i, curve->shape == SL_CURVE_MARKS ? 0.2 : MAX (curve->values[i] / most, 0.03), box);

        column.width = has_line ? column.width : CLAMP (column.width - 1, 1, 3);
        sl_canvas_fill (canvas, column, colour, has_line ? 0.16 : curve->shape == SL_CURVE_BARS ? 0.6 : 1);
      }
  for (guint i = 0; has_line && i < plots->n_values; i++)
    if (isnan (curve->values[i]))
      cairo_new_sub_path (canvas->cr);
    else
      {
        SlBox column = column_of (plots, i, curve->values[i] / most, box);

        cairo_line_to (canvas->cr, column.x, column.y);
        cairo_line_to (canvas->cr, column.x + column.width, column.y);
      }
  sl_canvas_stroke (canvas, 1, colour, 1);
}

static void
paint_legend (SlCanvas *canvas, const SlRuntimePlot *plot, SlBox box)
{
  double x = box.x;

  for (const SlRuntimeCurve *curve = plot->curves; curve < plot->curves + SL_MAX_CURVES && curve->title != NULL;
       curve++)
    {
      g_autofree char *text =
          has_own_scale (plot, curve) && curve->shape != SL_CURVE_MARKS
              ? g_strdup_printf (_ ("%s, up to %s"), curve->title, sl_measure_format (curve->measure, curve->most).text)
              : g_strdup (curve->title);

      if (text[0] == '\0')
        continue;
      sl_canvas_fill (
          canvas, curve->shape == SL_CURVE_MARKS ? (SlBox){ x + 3, box.y - 4, 2, 8 } : (SlBox){ x, box.y - 1, 7, 2 },
          colour_of (canvas, curve), 1);
      x += 18
           + sl_canvas_text_within (canvas, text, SL_TEXT_SMALL, canvas->palette->dim_text, x + 10, box.y,
                                    box.x + box.width - x - 10);
    }
}

/* Under the pointer they are those of its instant. */
static void
paint_figures (SlCanvas *canvas, const SlRuntimeScene *self, const SlRuntimePlot *plot, double top)
{
  const SlRuntimePlots *plots = self->plots;
  guint at = (guint) MIN (MAX (self->pointer - plots->time.from, 0) / plots->step, plots->n_values - 1);
  const SlRuntimeCurve *first = &plot->curves[0], *second = &plot->curves[1];
  SlHumanized value = sl_measure_format (first->measure, first->values[at]);
  g_autofree char *other =
      second->title != NULL && second->shape != SL_CURVE_MARKS
          ? g_strdup_printf ("%s %s", second->title, sl_measure_format (second->measure, second->values[at]).text)
          : NULL;
  const char *lines[] = { self->pointer >= 0 ? value.text : plot->overall[0],
                          self->pointer >= 0 ? other : plot->overall[1] };

  sl_canvas_text (canvas, lines[0], SL_TEXT_NORMAL | SL_TEXT_FIGURES,
                  self->pointer >= 0 ? canvas->palette->selection : canvas->palette->text, self->width - INSET,
                  top + (lines[1] != NULL ? 13 : PLOT_HEIGHT / 2), 1);
  if (lines[1] != NULL)
    sl_canvas_text (canvas, lines[1], SL_TEXT_FIGURES, canvas->palette->dim_text, self->width - INSET, top + 30, 1);
}

static void
paint_plot (SlCanvas *canvas, const SlRuntimeScene *self, const SlRuntimePlot *plot, double top, double height)
{
  const SlPalette *palette = canvas->palette;
  SlBox area = sl_runtime_scene_get_area (self);
  g_autofree char *scale =
      g_strconcat ("0 – ", sl_measure_format (plot->curves[0].measure, plot->curves[0].most).text, NULL);
  double scale_width = sl_canvas_text (canvas, scale, SL_TEXT_FIGURES, palette->dim_text, area.x - 8, top + 13, 1);

  sl_canvas_fill (canvas, (SlBox){ 0, top, self->width, 1 }, palette->hairline, 1);
  sl_canvas_text_within (canvas, plot->title, SL_TEXT_NORMAL, palette->text, INSET, top + 13,
                         area.x - INSET - 14 - scale_width);
  paint_legend (canvas, plot, (SlBox){ INSET, top + 30, area.x - INSET - 4, 0 });
  for (const SlRuntimeCurve *curve = plot->curves; curve < plot->curves + SL_MAX_CURVES && curve->title != NULL;
       curve++)
    paint_curve (canvas, self->plots, curve, has_own_scale (plot, curve) ? curve->most : plot->curves[0].most,
                 (SlBox){ area.x, top + 5, area.width, height - 6 });
  paint_figures (canvas, self, plot, top);
}

static void
paint_axis (SlCanvas *canvas, const SlRuntimeScene *self, SlBox area)
{
  SlRange time = self->plots->time;
  double x = x_of (time, area, self->pointer);

  sl_canvas_fill (canvas, (SlBox){ 0, area.height, self->width, 1 }, canvas->palette->hairline, 1);
  if (self->pointer < 0)
    {
      sl_paint_time_labels (canvas, time, (SlBox){ area.x, area.height, area.width, AXIS_HEIGHT });
      return;
    }
  sl_canvas_fill (canvas, (SlBox){ x, 0, 1, area.height }, canvas->palette->selection, 1);
  sl_canvas_text (canvas, sl_humanize_instant (self->pointer, self->plots->step).text, SL_TEXT_FIGURES,
                  canvas->palette->selection, x, area.height + AXIS_HEIGHT / 2.0, 0.5);
}

/* Its shade would only hide the plots. */
static gboolean
is_everywhere (const SlFinding *finding)
{
  guint count = 0;

  for (guint i = 0; finding->occurrences.parts != NULL && i < SL_N_OCCURRENCES; i++)
    count += finding->occurrences.parts[i].time.to > finding->occurrences.parts[i].time.from;
  return count > SL_N_OCCURRENCES / 2;
}

void
sl_runtime_scene_paint (SlCanvas *canvas, const SlRuntimeScene *self)
{
  SlBox area = sl_runtime_scene_get_area (self);
  SlRange time = self->plots->time;
  gint64 step = choose_step (time, area);
  double top = 0, height = area.height / sl_runtime_scene_count (self);

  for (gint64 tick = sl_floor_to (time.from + step - 1, step); tick <= time.to; tick += step)
    sl_canvas_fill (canvas, (SlBox){ x_of (time, area, tick), 0, 1, area.height }, canvas->palette->grid, 1);
  if (self->finding != NULL && !is_everywhere (self->finding))
    sl_paint_occurrences (canvas, self->finding, time, area, 0.1);
  for (guint i = 0; i < self->plots->all->len; i++)
    if (get_plot (self, i) != NULL)
      {
        paint_plot (canvas, self, get_plot (self, i), top, height);
        top += height;
      }
  if (!sl_range_is_empty (self->swept))
    sl_canvas_fill (canvas,
                    (SlBox){ x_of (time, area, self->swept.from), 0,
                             x_of (time, area, self->swept.to) - x_of (time, area, self->swept.from), area.height },
                    canvas->palette->selection, 0.15);
  paint_axis (canvas, self, area);
}
