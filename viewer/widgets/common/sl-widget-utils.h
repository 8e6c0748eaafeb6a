/* Small widgets that several views show in the same way. */

#pragma once

#include "session/sl-object-utils.h"
#include "widgets/common/sl-chart.h"
#include "widgets/common/sl-containers.h"

/* A label at the left. @text may come from a trace. @classes are style classes with spaces between, or NULL. */
GtkWidget *sl_label_new (const char *text, const char *classes);
void sl_label_set (GtkWidget *label, const char *text);

/* An empty label that is shortened to fit, and then has its whole text as a tooltip. */
GtkWidget *sl_cell_label_new (const char *classes, PangoEllipsizeMode where);

/* Digits at the right, then the unit in a dim column of its own. */
GtkWidget *sl_duration_label_new (void);
/* It takes any figure, with or without a unit. */
void sl_figure_label_set (GtkWidget *self, const char *figure);

/* The first at or below @widget, or NULL. */
GtkColumnView *sl_column_view_find (GtkWidget *widget);
/* No function aligns a column's title, so this finds it among the header's own widgets. */
GtkWidget *sl_column_view_get_last_title (GtkColumnView *view);
void sl_column_view_scroll_to (GtkColumnView *view, guint position);
/* The arrows start from the row that has the focus, so it goes to the selected one. */
gboolean sl_column_view_grab_focus (GtkColumnView *view);

GtkWidget *sl_swatch_new (void);
void sl_swatch_set_hue (GtkWidget *self, guint hue);
void sl_swatch_set_state (GtkWidget *self, SlState state);

/* A bar that fills a share of its room, which is at least @width. With SL_NONE for a hue it is grey. */
GtkWidget *sl_meter_new (int width);
void sl_meter_set (GtkWidget *self, double share, guint hue);

void sl_widget_set_class (GtkWidget *widget, const char *name, gboolean is_set);

/* Takes the focus away if it is on @widget or inside it, and tells whether it was. Call it before hiding or emptying
 * @widget: GTK 4.8 takes a reference to one that goes with the focus in it, and may never give it back. */
gboolean sl_widget_release_focus (GtkWidget *widget);

/* Sets the name that a screen reader speaks. If @widget holds a table, its list gets it too. */
void sl_name_for_readers (gpointer widget, const char *name);

/* A scale of colours between the words for its ends, which keep their sides in every locale. */
GtkWidget *sl_scale_legend_new (const char *low, GtkWidget *scale, const char *high);

/* A flat button or toggle, of @type, whose title is its tooltip and its accessible name. */
GtkWidget *sl_icon_button_new (GType type, const char *icon, const char *title);

/* For a drop-down of strings, whose labels it gives from @least to @most characters. @least may be -1. */
GtkListItemFactory *sl_choice_factory_new (int least, int most);

/* For a list in a popover, which keeps its size. It follows the focus. */
GtkWidget *sl_scroller_new (GtkWidget *child, int height);
