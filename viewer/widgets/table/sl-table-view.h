/* Shows an SlTable, and lets people sort and copy it. Rows go by their numbers in the table, whatever their order.
 * A subclass holds the data of one kind of table, and may give it cells of its own.
 *
 * Signals: "picked" when the user selects a row; "activated" for Enter or a double click. */

#pragma once

#include "text/sl-table.h"

#include <adwaita.h>

#define SL_TYPE_TABLE_VIEW (sl_table_view_get_type ())
G_DECLARE_DERIVABLE_TYPE (SlTableView, sl_table_view, SL, TABLE_VIEW, AdwBin)

struct _SlTableViewClass
{
  AdwBinClass parent_class;

  /* Each has a default, for what the column shows. */
  void (*style_column) (SlTableView *self, GtkColumnViewColumn *built, const SlTableColumn *column);
  GtkWidget *(*new_cell) (SlTableView *self, const SlTableColumn *column);
  void (*bind_cell) (SlTableView *self, GtkWidget *widget, const SlTableColumn *column, guint row, const SlCell *cell);
  /* Optional. Rows that have keys keep their place and their selection from one table to the next. */
  char *(*dup_key) (SlTableView *self, guint row);
};

/* It borrows the table's data until the next call. @table may be NULL. Columns with the same IDs as before stay, and
 * with them the user's order. */
void sl_table_view_set (SlTableView *self, const SlTable *table);
/* For rows that slide over more than can be held: they are the items of @rows, and cannot be sorted. Call it once. */
void sl_table_view_set_sliding (SlTableView *self, const SlTable *table, GListModel *rows);
/* Fills the cells again. */
void sl_table_view_refresh (SlTableView *self);

/* Shows only the rows whose keys hold @text, as sl_pattern_for_key() reads it. Returns how many those are. */
guint sl_table_view_filter (SlTableView *self, const char *text);

/* At first a row is always selected. */
void sl_table_view_set_needs_selection (SlTableView *self, gboolean needs_selection);
/* Selects a row and scrolls to it. */
void sl_table_view_select (SlTableView *self, guint row);
/* The same, for as long as a row has @key, which may be NULL. Returns whether that is a new choice. */
gboolean sl_table_view_select_key (SlTableView *self, const char *key);
/* Without a selection these are GTK_INVALID_LIST_POSITION and NULL. */
guint sl_table_view_get_selected (SlTableView *self);
const char *sl_table_view_get_selected_key (SlTableView *self);

/* Its model is a GtkSingleSelection, and its parent a GtkScrolledWindow. */
GtkColumnView *sl_table_view_get_column_view (SlTableView *self);
