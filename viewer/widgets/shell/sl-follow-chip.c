#include "widgets/shell/sl-follow-chip.h"

#include <glib/gi18n-lib.h>

#include "session/sl-object-utils.h"
#include "widgets/common/sl-panel.h"
#include "widgets/common/sl-widget-utils.h"

struct _SlFollowChip
{
  GtkBox parent_instance;
  SlSession *session;
  GtkWidget *label, *return_button;
};

G_DEFINE_FINAL_TYPE (SlFollowChip, sl_follow_chip, GTK_TYPE_BOX)

static void
update (SlFollowChip *self)
{
  SlViewState *view = self->session->view;

  gtk_widget_set_visible (GTK_WIDGET (self), sl_session_peek (self->session)->state == SL_FOLLOWING);
  sl_label_set (self->label, sl_document_is_recording (self->session->document) ? _ ("Recording") : _ ("Following"));
  gtk_widget_set_visible (self->return_button,
                          !sl_view_state_is_at_end (view) && sl_view_state_peek (view)->page == SL_PAGE_TIMELINE);
}

static void
return_to_end (SlFollowChip *self)
{
  sl_view_state_remember (self->session->view);
  sl_view_state_go_to_end (self->session->view);
}

GtkWidget *
sl_follow_chip_new (SlSession *session)
{
  SlFollowChip *self = g_object_new (SL_TYPE_FOLLOW_CHIP, "spacing", 6, "valign", GTK_ALIGN_CENTER, NULL);
  GtkWidget *dot = gtk_image_new_from_icon_name ("media-record-symbolic");

  self->session = sl_hold (self, session);
  gtk_widget_add_css_class (dot, "error");
  sl_box_add (self, dot, self->label = sl_label_new ("", "section-title"),
              self->return_button = sl_button_new (_ ("Go to Newest"), G_CALLBACK (return_to_end), self), NULL);
  sl_view_state_watch (session->view, "page view", G_CALLBACK (update), self, G_CONNECT_DEFAULT);
  g_signal_connect_object (session->document, "changed", G_CALLBACK (update), self,
                           G_CONNECT_SWAPPED | G_CONNECT_AFTER);
  update (self);
  return GTK_WIDGET (self);
}

static void
sl_follow_chip_class_init (SlFollowChipClass *klass)
{
}

static void
sl_follow_chip_init (SlFollowChip *self)
{
}
