#include "widgets/flame/sl-breadcrumbs.h"

#include "analysis/stacks/sl-stack-notes.h"
#include "session/sl-session.h"
#include "widgets/common/sl-widget-utils.h"

#include <glib/gi18n-lib.h>

#define MOST_SHOWN 6

static void
add_breadcrumb (GtkBox *box, const char *name, int n_names)
{
  GtkWidget *label = sl_cell_label_new (NULL, PANGO_ELLIPSIZE_START);

  g_object_set (label, "hexpand", FALSE, "max-width-chars", 48, NULL);
  sl_label_set (label, name);
  if (n_names > 0)
    gtk_box_append (box, sl_label_new ("›", "secondary"));
  gtk_box_append (box,
                  g_object_new (GTK_TYPE_BUTTON, "child", label, "has-frame", FALSE, "focus-on-click", FALSE,
                                "action-target", g_variant_new_int32 (n_names), "action-name", "flame.keep", NULL));
}

void
sl_breadcrumbs_show (GtkBox *box, const char *focus)
{
  sl_box_empty (box);
  gtk_widget_set_visible (GTK_WIDGET (box), focus != NULL);
  if (focus == NULL)
    return;

  g_auto (GStrv) names = g_strsplit (focus, SL_FOCUS_SEPARATOR, -1);
  int n_names = MAX ((int) g_strv_length (names), 1), first = MAX (n_names - MOST_SHOWN, 0);

  add_breadcrumb (box, _ ("Everything"), 0);
  if (first > 0)
    add_breadcrumb (box, "…", first);
  for (int i = first; i < n_names; i++)
    add_breadcrumb (box, sl_group_or_none (names[0] != NULL ? names[i] : ""), i + 1);
}

char *
sl_breadcrumbs_cut (const char *focus, int n_names)
{
  const char *end = n_names < 0 ? strrchr (focus, *SL_FOCUS_SEPARATOR) : NULL;

  for (const char *name = focus; n_names > 0 && (end == NULL || *end != '\0'); n_names--, name = end + 1)
    end = name + strcspn (name, SL_FOCUS_SEPARATOR);
  return end != NULL ? g_strndup (focus, (gsize) (end - focus)) : NULL;
}
