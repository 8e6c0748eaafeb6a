/* The sections of Details that tell of the selection's critical path. */

#pragma once

#include <gtk/gtk.h>

#include "session/sl-selection.h"

/* Adds nothing unless the path says more than the span's own figures do. */
void sl_sections_add_path (GtkBox *content, SlSelection *selection);
