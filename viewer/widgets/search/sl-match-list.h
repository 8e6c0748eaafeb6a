/* A page of the search's matches, in the order of their starts. */

#pragma once

#include <gtk/gtk.h>

#include "session/sl-session.h"

#define SL_TYPE_MATCH_LIST (sl_match_list_get_type ())
G_DECLARE_FINAL_TYPE (SlMatchList, sl_match_list, SL, MATCH_LIST, GtkBox)

GtkWidget *sl_match_list_new (SlSession *session);
