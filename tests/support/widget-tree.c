#include "support/widget-tree.h"

static GtkWidget *
next_widget (GtkWidget *widget, GtkWidget *root)
{
  if (gtk_widget_get_first_child (widget) != NULL)
    return gtk_widget_get_first_child (widget);
  while (widget != root && gtk_widget_get_next_sibling (widget) == NULL)
    widget = gtk_widget_get_parent (widget);
  return widget != root ? gtk_widget_get_next_sibling (widget) : NULL;
}

gpointer
find_widget (gpointer root, GType type)
{
  GtkWidget *widget = root;

  while (widget != NULL && !g_type_is_a (G_OBJECT_TYPE (widget), type))
    widget = next_widget (widget, root);
  return widget;
}

static const char *
text_of (GtkWidget *widget)
{
  return GTK_IS_LABEL (widget) && gtk_widget_get_mapped (widget) ? gtk_label_get_text (GTK_LABEL (widget)) : NULL;
}

GtkWidget *
find_label (gpointer root, const char *text)
{
  GtkWidget *widget = root;

  while (widget != NULL && g_strcmp0 (text_of (widget), text) != 0)
    widget = next_widget (widget, root);
  return widget;
}

char *
collect_text (gpointer root)
{
  GString *text = g_string_new (NULL);

  for (GtkWidget *widget = root; widget != NULL; widget = next_widget (widget, root))
    if (text_of (widget) != NULL)
      g_string_append_printf (text, "%s|", text_of (widget));
  return g_string_free (text, FALSE);
}

guint32
get_colour_at (gpointer widget, double x, double y)
{
  GtkSnapshot *snapshot = gtk_snapshot_new ();
  guint32 pixel = 0;

  GTK_WIDGET_GET_CLASS (widget)->snapshot (widget, snapshot);

  g_autoptr (GskRenderNode) node = gtk_snapshot_free_to_node (snapshot);
  cairo_surface_t *surface =
      cairo_image_surface_create_for_data ((guint8 *) &pixel, CAIRO_FORMAT_RGB24, 1, 1, sizeof pixel);
  cairo_t *cr = cairo_create (surface);

  cairo_translate (cr, -(int) x, -(int) y);
  gsk_render_node_draw (node, cr);
  cairo_destroy (cr);
  cairo_surface_destroy (surface);
  return pixel & 0xffffff;
}
