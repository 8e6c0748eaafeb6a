/* The lasting bar that says what was lost or odd, or why reading stopped. It hides itself when there is nothing. */

#pragma once

#include <adwaita.h>

#include "widgets/sl-document.h"

#define SL_TYPE_NOTICE (sl_notice_get_type ())
G_DECLARE_FINAL_TYPE (SlNotice, sl_notice, SL, NOTICE, AdwBin)

GtkWidget *sl_notice_new (SlDocument *document);
