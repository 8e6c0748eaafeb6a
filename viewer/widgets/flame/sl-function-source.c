#include "widgets/flame/sl-function-source.h"

#include "widgets/common/sl-panel.h"
#include "widgets/flame/sl-stack-loader.h"
#include "widgets/source/sl-source-view.h"

#define WIDTH 560
#define NARROW_WIDTH 380

static void
update (GtkWidget *self)
{
  SlSession *session = g_object_get_data (G_OBJECT (self), "session");
  SlStacks *stacks = sl_stack_loader_get (g_object_get_data (G_OBJECT (self), "loader"));
  const char *function = sl_view_state_peek (session->view)->flame.function;

  gtk_widget_set_visible (self, stacks != NULL && function != NULL
                                    && sl_source_view_show_costs (SL_SOURCE_VIEW (self), stacks, function));
}

static void
arrange (GtkWidget *self, gboolean is_narrow)
{
  gtk_widget_set_size_request (self, is_narrow ? NARROW_WIDTH : WIDTH, -1);
}

GtkWidget *
sl_function_source_new (SlSession *session)
{
  GtkWidget *self = GTK_WIDGET (sl_source_view_new (3));
  SlStore *store = sl_session_get_store (session);

  gtk_widget_add_css_class (self, "function-source");
  gtk_widget_set_visible (self, FALSE);
  if (sl_store_get_profile (store) == NULL && !sl_store_get_format (store)->has_lines)
    return self;

  SlStackLoader *loader = sl_stack_loader_new_for_lines (session);

  g_object_set_data_full (G_OBJECT (self), "loader", loader, g_object_unref);
  g_object_set_data (G_OBJECT (self), "session", session);
  g_signal_connect_object (loader, "changed", G_CALLBACK (update), self, G_CONNECT_SWAPPED);
  sl_view_state_watch (session->view, "flame", G_CALLBACK (update), self, G_CONNECT_DEFAULT);
  arrange (self, FALSE);
  sl_follow_width (self, arrange);
  return self;
}
