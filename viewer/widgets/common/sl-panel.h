/* The cards that Workloads and Compare are made of, and their controls. */

#pragma once

#include <gtk/gtk.h>

typedef struct
{
  GtkWidget *widget;
  GtkWidget *title;
  GtkWidget *remark;
  GtkBox *controls; /* at the right of those */
} SlPanel;

/* Makes a card of @box, which is empty. It has @content below a title. */
SlPanel sl_panel_fill (gpointer box, const char *title, GtkWidget *content);

static inline SlPanel
sl_panel_new (const char *title, GtkWidget *content)
{
  return sl_panel_fill (g_object_new (GTK_TYPE_BOX, NULL), title, content);
}

/* With a handle between. @top begins with @share of the height. */
GtkWidget *sl_split_above (GtkWidget *top, GtkWidget *bottom, double share);
/* @side keeps to a narrow column. */
GtkWidget *sl_split_beside (GtkWidget *main, GtkWidget *side);

typedef void (*SlArrangeFunc) (GtkWidget *widget, gboolean is_narrow);

/* Gives @widget the style class "narrow" while its window is so. @arrange is told of each change. */
void sl_follow_width (GtkWidget *widget, SlArrangeFunc arrange);

/* Its callback gets @data first. */
GtkWidget *sl_button_new (const char *title, GCallback clicked, gpointer data);
/* The same, but it looks like a link. @title may come from a trace. */
GtkWidget *sl_link_button_new (const char *title, GCallback clicked, gpointer data);

/* Linked toggles, of which one is down. @titles end with NULL. The callback gets @data first. */
GtkWidget *sl_toggles_new (const char *const *titles, GCallback changed, gpointer data);
guint sl_toggles_get_active (GtkWidget *self);
GtkWidget *sl_toggles_get_nth (GtkWidget *self, guint index);

/* Names and their values, in as many columns as fit. */
GtkWidget *sl_facts_new (void);
void sl_facts_add (GtkWidget *self, GtkWidget *name, GtkWidget *value);

/* A line of advice, which is hidden while it has no text. */
GtkWidget *sl_advice_new (void);
void sl_advice_set (GtkWidget *self, const char *text);
