/* Two panels, one above the other. Where they do not both fit, toggles choose between them. */

#pragma once

#include <gtk/gtk.h>

#define SL_TYPE_PANEL_PAIR (sl_panel_pair_get_type ())
G_DECLARE_FINAL_TYPE (SlPanelPair, sl_panel_pair, SL, PANEL_PAIR, GtkWidget)

/* The first gets @share of the height, as far as both are left their least. Either may be hidden. */
GtkWidget *sl_panel_pair_new (GtkWidget *first, const char *first_title, GtkWidget *second, const char *second_title,
                              double share);
