#include "widgets/table/sl-incremental-model.h"

#define N_EAGER_ROWS 210
#define BATCH 10
#define FRAME_MS 17

static gboolean
is_behind (GtkSliceListModel *self)
{
  return gtk_slice_list_model_get_size (self) < g_list_model_get_n_items (gtk_slice_list_model_get_model (self));
}

void
sl_incremental_model_reach (GtkSliceListModel *self, guint n_rows)
{
  if (n_rows > gtk_slice_list_model_get_size (self))
    gtk_slice_list_model_set_size (self, n_rows < N_EAGER_ROWS ? n_rows : G_MAXINT);
}

static gboolean
give_batch (gpointer self)
{
  if (is_behind (self))
    sl_incremental_model_reach (self, gtk_slice_list_model_get_size (self) + BATCH);
  if (is_behind (self))
    return G_SOURCE_CONTINUE;
  g_object_set_data (self, "is-catching-up", NULL);
  return G_SOURCE_REMOVE;
}

static void
catch_up (GtkSliceListModel *self)
{
  if (!is_behind (self) || g_object_get_data (G_OBJECT (self), "is-catching-up") != NULL)
    return;
  g_object_set_data (G_OBJECT (self), "is-catching-up", self);
  g_timeout_add_full (G_PRIORITY_DEFAULT_IDLE, FRAME_MS, give_batch, g_object_ref (self), g_object_unref);
}

void
sl_incremental_model_restart (GtkSliceListModel *self)
{
  gtk_slice_list_model_set_size (self, BATCH);
  catch_up (self);
}

GtkSliceListModel *
sl_incremental_model_new (GListModel *rows)
{
  GtkSliceListModel *self = gtk_slice_list_model_new (rows, 0, BATCH);

  g_signal_connect_object (rows, "items-changed", G_CALLBACK (catch_up), self, G_CONNECT_SWAPPED);
  return self;
}
