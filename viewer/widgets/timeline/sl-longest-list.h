/* The popover that lists the longest outermost spans, pauses and gaps so far. Choosing one goes there. */

#pragma once

#include <gtk/gtk.h>

#include "session/sl-session.h"

#define SL_TYPE_LONGEST_LIST (sl_longest_list_get_type ())
G_DECLARE_FINAL_TYPE (SlLongestList, sl_longest_list, SL, LONGEST_LIST, GtkPopover)

GtkWidget *sl_longest_list_new (SlSession *session);
