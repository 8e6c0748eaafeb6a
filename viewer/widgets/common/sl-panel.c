#include "widgets/common/sl-panel.h"

#include "text/sl-humanize.h"
#include "widgets/common/sl-chart.h"
#include "widgets/common/sl-section.h"
#include "widgets/common/sl-widget-utils.h"

#define SIDE_WIDTH 370
/* A table of all its columns fits beside that. */
#define LEAST_WIDE_WINDOW 1360

SlPanel
sl_panel_fill (gpointer box, const char *title, GtkWidget *content)
{
  SlPanel panel = { box, sl_label_new (title, "section-title"), sl_cell_label_new ("secondary", PANGO_ELLIPSIZE_END),
                    sl_hbox_new (8, NULL) };

  g_object_set (box, "orientation", GTK_ORIENTATION_VERTICAL, "overflow", GTK_OVERFLOW_HIDDEN, NULL);
  g_object_set (panel.title, "ellipsize", PANGO_ELLIPSIZE_MIDDLE, "width-chars", (int) g_utf8_strlen (title, -1) - 1,
                NULL);
  g_object_set (panel.remark, "max-width-chars", 1, NULL);
  gtk_widget_add_css_class (box, "panel");
  gtk_widget_add_css_class (GTK_WIDGET (panel.controls), "panel-title");
  gtk_widget_set_vexpand (content, TRUE);
  sl_box_add (panel.controls, panel.title, panel.remark, NULL);
  sl_box_add (box, panel.controls, content, NULL);
  return panel;
}

GtkWidget *
sl_split_above (GtkWidget *top, GtkWidget *bottom, double share)
{
  GtkWidget *paned = g_object_new (GTK_TYPE_PANED, "orientation", GTK_ORIENTATION_VERTICAL, "vexpand", TRUE,
                                   "wide-handle", TRUE, "start-child", top, "end-child", bottom, "shrink-start-child",
                                   FALSE, "shrink-end-child", FALSE, NULL);

  sl_paned_divide (GTK_PANED (paned), share, G_MAXINT);
  return paned;
}

GtkWidget *
sl_split_beside (GtkWidget *main, GtkWidget *side)
{
  GtkWidget *box = sl_pair_new (main, side);

  gtk_box_set_spacing (GTK_BOX (box), 12);
  gtk_widget_set_hexpand (main, TRUE);
  g_object_set (side, "hexpand", FALSE, "width-request", SIDE_WIDTH, NULL);
  return box;
}

static void
check_width (GtkWidget *widget)
{
  GdkSurface *surface = gtk_widget_get_mapped (widget) ? gtk_native_get_surface (gtk_widget_get_native (widget)) : NULL;
  SlArrangeFunc arrange = g_object_get_data (G_OBJECT (widget), "arrange");

  if (surface == NULL)
    return;

  gboolean is_narrow = gdk_surface_get_width (surface) < LEAST_WIDE_WINDOW * sl_measure_font_zoom (widget);

  if (is_narrow == gtk_widget_has_css_class (widget, "narrow"))
    return;
  sl_widget_set_class (widget, "narrow", is_narrow);
  arrange (widget, is_narrow);
}

static void
watch_surface (GtkWidget *widget)
{
  g_signal_connect_object (gtk_native_get_surface (gtk_widget_get_native (widget)), "notify::width",
                           G_CALLBACK (check_width), widget, G_CONNECT_SWAPPED);
}

void
sl_follow_width (GtkWidget *widget, SlArrangeFunc arrange)
{
  g_object_set_data (G_OBJECT (widget), "arrange", (gpointer) arrange);
  g_signal_connect (widget, "realize", G_CALLBACK (watch_surface), NULL);
  g_signal_connect (widget, "map", G_CALLBACK (check_width), NULL);
}

GtkWidget *
sl_button_new (const char *title, GCallback clicked, gpointer data)
{
  GtkWidget *button = g_object_new (GTK_TYPE_BUTTON, "label", title, "valign", GTK_ALIGN_CENTER, NULL);

  g_signal_connect_object (button, "clicked", clicked, data, G_CONNECT_SWAPPED);
  return button;
}

GtkWidget *
sl_link_button_new (const char *title, GCallback clicked, gpointer data)
{
  g_autofree char *printable = sl_text_brief (title, SL_BRIEF);
  GtkWidget *button = sl_button_new (printable, clicked, data);

  gtk_widget_add_css_class (button, "text-link");
  gtk_widget_set_cursor_from_name (button, "pointer");
  return button;
}

GtkWidget *
sl_toggles_new (const char *const *titles, GCallback changed, gpointer data)
{
  GtkWidget *self = g_object_new (GTK_TYPE_BOX, "valign", GTK_ALIGN_CENTER, NULL);

  gtk_widget_add_css_class (self, "linked");
  for (guint i = 0; titles[i] != NULL; i++)
    {
      GtkWidget *toggle = g_object_new (GTK_TYPE_TOGGLE_BUTTON, "label", titles[i], "active", i == 0, "group",
                                        gtk_widget_get_first_child (self), NULL);

      g_signal_connect_object (toggle, "clicked", changed, data, G_CONNECT_SWAPPED | G_CONNECT_AFTER);
      gtk_box_append (GTK_BOX (self), toggle);
    }
  return self;
}

GtkWidget *
sl_toggles_get_nth (GtkWidget *self, guint index)
{
  GtkWidget *toggle = gtk_widget_get_first_child (self);

  for (; index > 0; index--)
    toggle = gtk_widget_get_next_sibling (toggle);
  return toggle;
}

guint
sl_toggles_get_active (GtkWidget *self)
{
  guint index = 0;

  for (GtkWidget *toggle = gtk_widget_get_first_child (self); toggle != NULL;
       toggle = gtk_widget_get_next_sibling (toggle), index++)
    if (gtk_toggle_button_get_active (GTK_TOGGLE_BUTTON (toggle)))
      return index;
  return 0;
}

GtkWidget *
sl_facts_new (void)
{
  return g_object_new (GTK_TYPE_FLOW_BOX, "selection-mode", GTK_SELECTION_NONE, "homogeneous", TRUE,
                       "max-children-per-line", 4, "column-spacing", 32, "row-spacing", 6, "valign", GTK_ALIGN_START,
                       "css-classes", (const char *[]){ "short-table", NULL }, NULL);
}

void
sl_facts_add (GtkWidget *self, GtkWidget *name, GtkWidget *value)
{
  gtk_flow_box_append (GTK_FLOW_BOX (self), g_object_new (GTK_TYPE_FLOW_BOX_CHILD, "focusable", FALSE, "child",
                                                          sl_pair_new (name, value), NULL));
}

GtkWidget *
sl_advice_new (void)
{
  GtkWidget *self = g_object_new (GTK_TYPE_BOX, "spacing", 12, "visible", FALSE, NULL);

  gtk_widget_add_css_class (self, "advice");
  gtk_box_append (GTK_BOX (self), sl_wrapped (sl_text_new ("", NULL)));
  return self;
}

void
sl_advice_set (GtkWidget *self, const char *text)
{
  sl_label_set (gtk_widget_get_first_child (self), text != NULL ? text : "");
  gtk_widget_set_visible (self, text != NULL && text[0] != '\0');
}
