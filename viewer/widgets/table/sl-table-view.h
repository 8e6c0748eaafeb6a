/* Shows an SlTable, and lets people sort and copy it. Rows go by their numbers in the table, whatever their order.
 *
 * Signals: "picked" when the user selects a row; "activated" for Enter or a double click.
 */

#pragma once

#include "text/sl-table.h"

#include <adwaita.h>

#define SL_TYPE_TABLE_VIEW (sl_table_view_get_type ())
G_DECLARE_FINAL_TYPE (SlTableView, sl_table_view, SL, TABLE_VIEW, AdwBin)

/* It borrows the table's data until the next call. @table may be NULL. The row @selected is scrolled to. */
void sl_table_view_set (SlTableView *self, const SlTable *table, guint selected);
void sl_table_view_select (SlTableView *self, guint row);
/* GTK_INVALID_LIST_POSITION if it is empty. */
guint sl_table_view_get_selected (SlTableView *self);
