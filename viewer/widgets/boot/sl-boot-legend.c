#include "widgets/boot/sl-boot-legend.h"

#include <glib/gi18n-lib.h>

#include "paint/timeline/sl-legend.h"

typedef struct
{
  SlBoot *boot;
  SlRange counted;
  SlBootTotals totals;
} Legend;

static void
legend_free (gpointer data)
{
  sl_boot_unref (((Legend *) data)->boot);
  g_free (data);
}

static void
paint (SlChart *chart, SlCanvas *canvas, double width, double height)
{
  const Legend *legend = sl_chart_get_subject (chart);

  /* The toolbar has the margin already. */
  cairo_translate (canvas->cr, -12, 0);
  sl_legend_paint_boot (canvas, legend->boot, &legend->totals, width + 12);
}

static void
update (SlViewState *view, GParamSpec *property, SlChart *chart)
{
  const Legend *old = sl_chart_get_subject (chart);
  SlRange counted = sl_view_state_get_counted (view);
  gboolean is_by_kind = sl_view_state_peek (view)->colouring != SL_COLOUR_BY_NAME;

  /* It keeps its place, as it holds the toolbar's other controls to the right. */
  g_object_set (chart, "opacity", is_by_kind ? 1.0 : 0.0, "can-target", is_by_kind, NULL);
  if (old != NULL && sl_range_equal (old->counted, counted))
    return;

  SlBoot *boot = (SlBoot *) sl_view_state_get_boot_view (view).boot;
  Legend legend = { sl_boot_ref (boot), counted, sl_boot_sum_categories (boot, counted) };
  g_autofree char *words = sl_legend_describe_boot (boot, &legend.totals);

  sl_chart_set_subject (chart, g_memdup2 (&legend, sizeof legend), legend_free);
  gtk_widget_set_tooltip_text (GTK_WIDGET (chart), words);
  gtk_accessible_update_property (GTK_ACCESSIBLE (chart), GTK_ACCESSIBLE_PROPERTY_LABEL, words, -1);
}

GtkWidget *
sl_boot_legend_new (SlSession *session)
{
  GtkWidget *chart = sl_chart_new (paint, 0, SL_LEGEND_HEIGHT, _ ("Time by kind"));

  g_object_set (chart, "hexpand", TRUE, "valign", GTK_ALIGN_CENTER, NULL);
  g_signal_connect_object (session->view, "notify", G_CALLBACK (update), chart, 0);
  update (session->view, NULL, SL_CHART (chart));
  return chart;
}
