/* A popover of the trace's marks, each with its note. */

#pragma once

#include <gtk/gtk.h>

#include "session/sl-session.h"

#define SL_TYPE_MARK_LIST (sl_mark_list_get_type ())
G_DECLARE_FINAL_TYPE (SlMarkList, sl_mark_list, SL, MARK_LIST, GtkPopover)

GtkWidget *sl_mark_list_new (SlSession *session);

/* Puts the keyboard in a mark's note. */
void sl_mark_list_edit (SlMarkList *self, const char *id);
