/* The traces that were opened before, in the desktop's own list of recent files. */

#pragma once

#include <adwaita.h>

#include "session/sl-document.h"

/* For a document that has been shown. Pipes and traces of several files are left out. */
void sl_recent_add (SlDocument *document);

/* The latest that still exist, as rows that activate win.open-path. */
GtkWidget *sl_recent_group_new (guint n_rows);
