#include "widgets/flame/sl-rate-bar.h"

#include "analysis/stacks/sl-block-rate.h"
#include "widgets/common/sl-panel.h"
#include "widgets/common/sl-widget-utils.h"

#include <glib/gi18n-lib.h>

struct _SlRateBar
{
  GtkBox parent_instance;

  SlSession *session;
  guint64 shown_rate;
  GtkWidget *label;
  GtkEditable *entry;
  GtkWidget *undo_button;
};

G_DEFINE_FINAL_TYPE (SlRateBar, sl_rate_bar, GTK_TYPE_BOX)

static void
show_rate (SlRateBar *self, guint64 rate)
{
  const char *objection =
      rate != 0
          ? sl_block_rate_find_objection (sl_store_get_profile (sl_session_get_store (self->session)), (gint64) rate)
          : NULL;

  self->shown_rate = rate;
  gtk_editable_set_text (self->entry, rate != 0 ? sl_humanize_tick ((gint64) rate).text : "");
  gtk_widget_set_visible (self->undo_button, rate != 0);
  sl_label_set (self->label, objection != NULL ? objection
                             : rate != 0 ? _ ("Short waits are weighted up. The figures are estimates, and hold only "
                                              "if the program used this rate and a Go before 1.17.")
                                         : _ ("Go before 1.17 under-counts the waits that are shorter than its "
                                              "sampling rate. If this profile is from one, give the rate."));
}

static void
on_view_changed (SlRateBar *self)
{
  if (sl_view_state_peek (self->session->view)->flame.block_rate != self->shown_rate)
    show_rate (self, sl_view_state_peek (self->session->view)->flame.block_rate);
}

static void
set_rate (SlRateBar *self, guint64 rate)
{
  SlFlameChoice flame = sl_view_state_peek (self->session->view)->flame;

  flame.block_rate = rate;
  sl_view_state_remember (self->session->view);
  sl_view_state_set_flame (self->session->view, flame);
}

static void
on_correct (SlRateBar *self)
{
  const char *text = gtk_editable_get_text (self->entry);
  g_autoptr (GError) error = NULL;
  guint64 rate = 0;

  if (text[0] == '\0' || sl_block_rate_parse (text, &rate, &error))
    set_rate (self, rate);
  else
    sl_view_state_say (self->session->view, error->message);
}

static void
on_undo (SlRateBar *self)
{
  set_rate (self, 0);
}

GtkWidget *
sl_rate_bar_new (SlSession *session)
{
  const SlProfile *profile = sl_store_get_profile (sl_session_get_store (session));
  SlRateBar *self =
      g_object_new (SL_TYPE_RATE_BAR, "spacing", 8, "visible",
                    sl_profile_is_of_waits (profile) && !profile->is_of_mutexes && !profile->has_start_lines, NULL);

  self->session = sl_hold (self, session);
  self->label = g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "wrap", TRUE, "hexpand", TRUE, NULL);
  self->entry = g_object_new (GTK_TYPE_ENTRY, "placeholder-text", _ ("such as 10 ms"), "width-chars", 13,
                              "max-width-chars", 13, "valign", GTK_ALIGN_CENTER, NULL);
  sl_name_for_readers (self->entry, _ ("Sampling Rate"));
  gtk_widget_add_css_class (GTK_WIDGET (self), "advice");
  self->undo_button = sl_button_new (_ ("Show Raw"), G_CALLBACK (on_undo), self);
  sl_box_add (self, self->label, self->entry, sl_button_new (_ ("Correct"), G_CALLBACK (on_correct), self),
              self->undo_button, NULL);
  if (!gtk_widget_get_visible (GTK_WIDGET (self)))
    return GTK_WIDGET (self);

  g_signal_connect_swapped (self->entry, "activate", G_CALLBACK (on_correct), self);
  sl_view_state_watch (session->view, "flame", G_CALLBACK (on_view_changed), self, G_CONNECT_DEFAULT);
  show_rate (self, sl_view_state_peek (session->view)->flame.block_rate);
  return GTK_WIDGET (self);
}

static void
sl_rate_bar_class_init (SlRateBarClass *klass)
{
}

static void
sl_rate_bar_init (SlRateBar *self)
{
}
