#include "paint/timeline/sl-row-list.h"

#include "base/sl-ref-count.h"

SlRowList *
sl_row_list_new (SlLodTree *lod_tree)
{
  SlRowList *self = g_atomic_rc_box_new (SlRowList);

  self->loads = sl_lod_tree_dup_loads (lod_tree);
  self->rows = sl_store_dup_rows (sl_lod_tree_get_store (lod_tree), &self->groups);
  g_array_set_size (self->loads, self->rows->len);

  SlStore *store = sl_lod_tree_get_store (lod_tree);
  guint n_subtraces = sl_store_get_status (store).n_subtraces;

  self->ends = g_new (gint64, n_subtraces);
  for (guint i = 0; i < n_subtraces; i++)
    self->ends[i] = n_subtraces > 1 ? sl_store_get_subtrace (store, i).time.to : G_MAXINT64;
  return self;
}

static void
row_list_clear (gpointer data)
{
  SlRowList *self = data;
  g_array_unref (self->rows);
  g_array_unref (self->loads);
  g_strfreev (self->groups);
  g_free (self->ends);
}

SL_DEFINE_REF_COUNTED (SlRowList, sl_row_list, row_list_clear)
