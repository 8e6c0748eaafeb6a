/* A picture of a file's beginning, to look at while a format that must be sorted is read to its end. It has no figures
 * and cannot be clicked, since the rest of the file may change any of it. */

#pragma once

#include <adwaita.h>

#include "session/sl-document.h"

#define SL_TYPE_PREVIEW (sl_preview_get_type ())
G_DECLARE_FINAL_TYPE (SlPreview, sl_preview, SL, PREVIEW, AdwBin)

/* It stays empty unless the document's file is large and of such a format. */
GtkWidget *sl_preview_new (SlDocument *document);
