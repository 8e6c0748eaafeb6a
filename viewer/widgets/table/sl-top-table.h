/* A table of functions or groups, with bars in its cells. Corrected values stand beside their raw ones. */

#pragma once

#include "analysis/stacks/sl-top.h"
#include "widgets/table/sl-table-view.h"

/* Past this it lists those with the greatest totals. */
#define SL_MAX_TOP_ROWS 20000

#define SL_TYPE_TOP_TABLE (sl_top_table_get_type ())
G_DECLARE_FINAL_TYPE (SlTopTable, sl_top_table, SL, TOP_TABLE, SlTableView)

/* @rows are SlTopRow of @stacks, or NULL. @group_title is NULL if they are functions. */
void sl_top_table_set_rows (SlTopTable *self, SlStacks *stacks, GArray *rows, const char *group_title);
