/* A widget that a painter draws. It follows the dark and high-contrast styles, the font's size and the screen's scale,
 * and keeps its picture until it is asked to draw again. */

#pragma once

#include <gtk/gtk.h>

#include "paint/common/sl-canvas.h"

#define SL_TYPE_CHART (sl_chart_get_type ())
G_DECLARE_DERIVABLE_TYPE (SlChart, sl_chart, SL, CHART, GtkWidget)

/* The size is in the painters' pixels. */
typedef void (*SlPaintFunc) (SlChart *chart, SlCanvas *canvas, double width, double height);

struct _SlChartClass
{
  GtkWidgetClass parent_class;
};

/* @width and @height are the least size, in the painters' pixels. @name is for screen readers, or NULL if the text
 * beside it says as much. */
GtkWidget *sl_chart_new (SlPaintFunc paint, int width, int height, const char *name);
/* The same, for a subclass. */
void sl_chart_setup (SlChart *self, SlPaintFunc paint, int width, int height);

/* Something for the paint function to read. Setting it draws again. */
void sl_chart_set_subject (SlChart *self, gpointer subject, GDestroyNotify free_subject);
gpointer sl_chart_get_subject (SlChart *self);

/* How many of the widget's pixels make one of the painters'. */
double sl_chart_get_zoom (SlChart *self);

/* Draws any mapped widget, with the charts inside it as strokes and not as pixels. */
void sl_charts_draw_within (GtkWidget *widget, SlCanvas *picture);
/* Keeps @widget out of all such drawings. */
void sl_charts_leave_out (GtkWidget *widget);
/* How much larger the user's font is than the one that sizes were chosen for. It is at least 1. */
double sl_measure_font_zoom (GtkWidget *widget);
