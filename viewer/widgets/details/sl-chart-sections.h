/* The sections of Details that have a chart. Each adds nothing if it has nothing to say. */

#pragma once

#include "widgets/common/sl-section.h"

#include <gtk/gtk.h>

#include "analysis/details/sl-details.h"
#include "analysis/stats/sl-stats.h"

/* @stats are by name, or NULL. */
void sl_sections_add_rank (GtkBox *content, const SlDetails *details, SlStats *stats, guint hue);
/* @undercount says why the time of some state is only a lower bound, or is NULL. */
void sl_sections_add_states (GtkBox *content, const SlDetails *details, const char *undercount);
/* The same for any times, of which there is one for each state. @tells_busy calls them only busy and idle. */
SlSection sl_sections_add_shares (GtkBox *content, const char *remark, const gint64 *state_ns, gboolean tells_busy);

/* How much of the span was read, or NULL if all of it. */
char *sl_sections_describe_coverage (const SlDetails *details);
