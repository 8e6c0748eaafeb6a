/* One finding: its sentence, its cost, when it happened, and a button that shows it.
 *
 * Signals: "toggled" when the user wants to see its evidence, or to hide it. */

#pragma once

#include <gtk/gtk.h>

#include "analysis/findings/sl-overview.h"
#include "session/sl-session.h"

#define SL_TYPE_FINDING_ROW (sl_finding_row_get_type ())
G_DECLARE_FINAL_TYPE (SlFindingRow, sl_finding_row, SL, FINDING_ROW, GtkBox)

/* @finding is the overview's. */
SlFindingRow *sl_finding_row_new (SlSession *session, SlOverview *overview, const SlFinding *finding);

const SlFinding *sl_finding_row_get_finding (SlFindingRow *self);
void sl_finding_row_expand (SlFindingRow *self, gboolean is_expanded);

/* The titles of the rows' columns. */
GtkWidget *sl_finding_row_new_header (SlOverview *overview);
/* A line in the same columns, for a list of the findings' short texts. */
GtkWidget *sl_finding_row_new_remarks (const char *title, const char *icon, const GPtrArray *texts);
