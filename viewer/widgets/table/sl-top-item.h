/* One row of an SlTopTable, and the columns that show it. */

#pragma once

#include "analysis/stacks/sl-top.h"
#include "text/sl-table.h"

#include <gtk/gtk.h>

#define SL_TYPE_TOP_ITEM (sl_top_item_get_type ())
G_DECLARE_FINAL_TYPE (SlTopItem, sl_top_item, SL, TOP_ITEM, GObject)

struct _SlTopItem
{
  GObject parent_instance;

  SlStacks *stacks;
  SlTopRow row;
  gboolean is_group;
  gint64 greatest[2]; /* of any row's self and total */
};

/* Each amount has all columns from SL_TOP_BASIS on: first the self, then the total. */
typedef enum
{
  SL_TOP_KEY,
  SL_TOP_BASIS,
  SL_TOP_VALUE,
  SL_TOP_MOST,
  SL_TOP_SHARE,
  SL_TOP_BAR,
  SL_TOP_N_PARTS
} SlTopPart;

/* Appends a column to @view, which keeps it. */
GtkColumnViewColumn *sl_top_columns_append (GtkColumnView *view, SlTopPart part, gboolean is_total);

/* The same column for a table that is copied. Its cells are filled by its ID. */
SlTableColumn sl_top_column_describe (SlTopPart part, gboolean is_total, const char *title, const SlStacks *stacks);
void sl_top_column_fill (int id, const SlTopItem *item, SlCell *cell);
