/* The lasting bar that says what was lost or odd, or why reading stopped. It hides itself when there is nothing. */

#pragma once

#include <adwaita.h>

#include "session/sl-document.h"

#define SL_TYPE_NOTICE (sl_notice_get_type ())
G_DECLARE_FINAL_TYPE (SlNotice, sl_notice, SL, NOTICE, AdwBin)

/* If the tick rate is a guess, its button activates "win.set-tick-rate". If the file has grown, that is "win.follow" or
 * "win.reload". */
GtkWidget *sl_notice_new (SlDocument *document);
/* A small button that lists the routine warnings, which raise no bar. NULL if there are none. */
GtkWidget *sl_notice_new_for_routine (SlDocument *document);
