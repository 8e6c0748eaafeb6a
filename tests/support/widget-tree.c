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
