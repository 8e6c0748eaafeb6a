#include "paint/charts/sl-plot.h"

#include "text/sl-humanize.h"

#include <glib/gi18n-lib.h>
#include <string.h>

static void
paint_label (SlCanvas *canvas, const SlPlot *self, SlBox box)
{
  double width = sl_canvas_measure (canvas, self->brush_label, SL_TEXT_BOLD) + 18;
  SlBox pill = { MIN (box.x + 9, self->width - width - 4), box.y + 12, width, 18 };

  sl_canvas_fill_rounded (canvas, pill, 9, canvas->palette->pill, 1);
  sl_canvas_text (canvas, self->brush_label, SL_TEXT_BOLD, 0xffffff, pill.x + 9, pill.y + 9, 0);
}

void
sl_plot_paint_brush (SlCanvas *canvas, const SlPlot *self, SlBox box, gboolean has_handles)
{
  SlColour colour = canvas->palette->selection;

  if (box.width == 0)
    return;
  sl_canvas_fill (canvas, box, colour, 0.08);
  for (int side = 0; side < 2; side++)
    {
      sl_canvas_fill (canvas, (SlBox){ box.x + side * box.width, box.y, 1, box.height }, colour, 1);
      if (has_handles)
        sl_canvas_trace_rounded (canvas, (SlBox){ box.x + side * box.width - 2, box.y + box.height / 2 - 9, 5, 18 },
                                 2.5);
      else
        sl_canvas_fill (canvas, (SlBox){ box.x, box.y + side * box.height, box.width + 1, 1 }, colour, 1);
      cairo_fill (canvas->cr);
    }
  if (self->brush_label != NULL)
    paint_label (canvas, self, box);
}

char *
sl_range_describe (SlRange range)
{
  gint64 resolution = MIN ((range.to - range.from) / 10, 1000000);
  SlHumanized from = sl_humanize_instant (range.from, resolution);

  return g_strdup_printf ("%.*s – %s", (int) strcspn (from.text, " "), from.text,
                          sl_humanize_instant (range.to, resolution).text);
}

static SlHumanized
write_edge (gint64 ns)
{
  SlHumanized round = sl_humanize_tick (ns), usual = sl_humanize_duration (ns);

  return strlen (round.text) < strlen (usual.text) ? round : usual;
}

char *
sl_brush_describe (SlBrush brush)
{
  GString *text = g_string_new (NULL);

  if (!sl_range_equal (brush.durations, SL_RANGE_ALL))
    g_string_printf (text, "%s – %s", write_edge (brush.durations.from).text, write_edge (brush.durations.to).text);
  if (!sl_range_equal (brush.starts, SL_RANGE_ALL))
    {
      g_autofree char *starts = sl_range_describe (brush.starts);

      g_string_append_printf (text, text->len > 0 ? _ (" at %s") : _ ("at %s"), starts);
    }
  return g_string_free (text, FALSE);
}
