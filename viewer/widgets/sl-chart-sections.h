/* The sections of Details that have a chart. Each adds nothing if it has nothing to say. */

#pragma once

#include <gtk/gtk.h>

#include "analysis/sl-details.h"
#include "analysis/sl-stats.h"

/* @stats are by name, or NULL. */
void sl_sections_add_rank (GtkBox *content, const SlDetails *details, SlStats *stats, guint hue);
void sl_sections_add_states (GtkBox *content, const SlDetails *details);
/* How much of the span was read, or NULL if all of it. */
char *sl_sections_describe_coverage (const SlDetails *details);
