/* What the rows and the columns of an SlTableView share. */

#pragma once

#include "widgets/table/sl-table-view.h"

typedef struct
{
  SlTable table;
  GtkColumnView *view;

  /* Columns, by their index in the table */
  GtkColumnViewColumn *built[SL_MAX_COLUMNS]; /* NULL for one that is for programs */

  double *numbers[SL_MAX_COLUMNS]; /* of all rows, once the column has been sorted by */
  GHashTable *bound;               /* from each GtkListItem that shows a cell to its column */

  /* Rows */
  GListStore *items;
  GtkCustomFilter *filter;
  GListModel *listed; /* the items that pass it, sorted */
  GtkSliceListModel *incremental_model;
  GtkSingleSelection *selection;
  char *selected_key; /* the user's choice, which outlasts a row that goes and comes back */
  gboolean is_sliding, is_updating;
} SlTableViewPrivate;

SlTableViewPrivate *sl_table_view_get_private (SlTableView *self);
guint sl_table_item_get_row (gconstpointer item);

void sl_table_view_class_init_cells (SlTableViewClass *klass);
/* Makes @table the view's, with its columns. */
void sl_table_view_adopt (SlTableView *self, const SlTable *table);
void sl_table_view_fit_columns (GtkWidget *widget, gboolean is_narrow);
