/* The popover that lists the longest spans behind a function of the flame graph. Choosing one goes there. */

#pragma once

#include "analysis/stacks/sl-instances.h"
#include "session/sl-session.h"

#include <gtk/gtk.h>

#define SL_TYPE_INSTANCE_LIST (sl_instance_list_get_type ())
G_DECLARE_FINAL_TYPE (SlInstanceList, sl_instance_list, SL, INSTANCE_LIST, GtkPopover)

/* It borrows @session: GTK 4.8 can keep a popover for good if it closes as the page changes. */
GtkWidget *sl_instance_list_new (SlSession *session);
/* Begins to look for them. The texts must be interned, and @query has no split. */
void sl_instance_list_find (SlInstanceList *self, const SlStackQuery *query, const char *function);
