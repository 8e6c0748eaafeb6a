/* The toolbar's sign that a trace is still being written, with the way back to its newest end. */

#pragma once

#include <gtk/gtk.h>

#include "session/sl-session.h"

#define SL_TYPE_FOLLOW_CHIP (sl_follow_chip_get_type ())
G_DECLARE_FINAL_TYPE (SlFollowChip, sl_follow_chip, SL, FOLLOW_CHIP, GtkBox)

/* It hides itself unless the document follows. */
GtkWidget *sl_follow_chip_new (SlSession *session);
