/* A sortable table of functions or groups, with bars in its cells. Corrected values stand beside their raw ones.
 *
 * Signals: "picked" when the user selects a row; "activated" for Enter or a double click. */

#pragma once

#include "analysis/stacks/sl-top.h"

#include <adwaita.h>

/* Past this it lists those with the greatest totals. */
#define SL_MAX_TOP_ROWS 20000

#define SL_TYPE_TOP_TABLE (sl_top_table_get_type ())
G_DECLARE_FINAL_TYPE (SlTopTable, sl_top_table, SL, TOP_TABLE, AdwBin)

/* @rows are SlTopRow of @stacks, or NULL. @group_title is NULL if they are functions. */
void sl_top_table_set_rows (SlTopTable *self, SlStacks *stacks, const GArray *rows, const char *group_title);

/* Selects the row of @key and scrolls to it. If there is none, or @key is NULL, no row is selected. */
void sl_top_table_select (SlTopTable *self, const char *key);
/* Its key, or NULL. */
const char *sl_top_table_get_selected (SlTopTable *self);
