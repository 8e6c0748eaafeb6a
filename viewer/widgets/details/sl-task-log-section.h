#pragma once

#include "analysis/details/sl-details.h"

#include <gtk/gtk.h>

/* Makes a label that leads to a span. */
typedef GtkWidget *(*SlLinkFunc) (gpointer data, const char *name, const SlSpanRef *place);

/* The section of Details that lists a span's task. */
void sl_sections_add_task_log (GtkBox *content, const SlDetails *details, SlLinkFunc link_new, gpointer data);
