/* The sections of Details that tell of an event. */

#pragma once

#include <gtk/gtk.h>

#include "analysis/events/sl-event-page.h"

void sl_sections_add_event (GtkBox *content, const SlEventRecord *event, SlStore *store);
/* @frames are SlFrame, all named. Returns their list (sl-frame-list.h), or NULL if there are none. */
GtkWidget *sl_sections_add_stack (GtkBox *content, const char *title, const GArray *frames);
