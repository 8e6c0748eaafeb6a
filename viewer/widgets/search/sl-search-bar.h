/* The query that all views share, with its count and its steps. It shows while there is one, or one is being typed. */

#pragma once

#include <adwaita.h>

#include "session/sl-session.h"

#define SL_TYPE_SEARCH_BAR (sl_search_bar_get_type ())
G_DECLARE_FINAL_TYPE (SlSearchBar, sl_search_bar, SL, SEARCH_BAR, GtkBox)

/* It shows and hides @list, which is from sl_match_list_new(), and which begins hidden unless there is room. */
SlSearchBar *sl_search_bar_new (SlSession *session, GtkWidget *list, gboolean has_room);
void sl_search_bar_begin (SlSearchBar *self);

/* Makes any entry edit the shared query. */
void sl_search_entry_share (GtkSearchEntry *entry, SlSession *session);
