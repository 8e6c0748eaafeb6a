#include "widgets/sl-notice.h"

#include <glib/gi18n-lib.h>

#include "widgets/sl-parts.h"

struct _SlNotice
{
  AdwBin parent_instance;
  SlDocument *document;
  GtkRevealer *revealer;
  GtkWidget *label;
  GtkWidget *more_button;
  GtkWidget *more_label;
  GtkWidget *resume_button;
};

G_DEFINE_FINAL_TYPE (SlNotice, sl_notice, ADW_TYPE_BIN)

static void
update (SlNotice *self)
{
  const SlKnowledge *known = sl_document_peek (self->document);
  gboolean is_stopped = known->state == SL_READ_STOPPED;
  g_autofree char *stop = g_strdup_printf (_ ("Reading stopped before the end, so the figures may be partial. %s"),
                                           known->error != NULL ? known->error : "");
  const char *first = is_stopped ? stop : known->warnings[0];
  GStrv others = known->warnings + (!is_stopped && first != NULL);
  g_autofree char *more = g_strjoinv ("\n\n", others);
  g_autofree char *more_title = g_strdup_printf (_ ("%u More"), g_strv_length (others));

  if (first != NULL)
    sl_label_set (self->label, first);
  gtk_label_set_text (GTK_LABEL (self->more_label), more);
  gtk_menu_button_set_label (GTK_MENU_BUTTON (self->more_button), more_title);
  gtk_widget_set_visible (self->more_button, others[0] != NULL);
  gtk_widget_set_visible (self->resume_button, is_stopped && known->error == NULL);
  gtk_revealer_set_reveal_child (self->revealer, first != NULL);
}

GtkWidget *
sl_notice_new (SlDocument *document)
{
  SlNotice *self = g_object_new (SL_TYPE_NOTICE, NULL);

  self->document = g_object_ref (document);
  g_signal_connect_object (document, "changed", G_CALLBACK (update), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (self->resume_button, "clicked", G_CALLBACK (sl_document_resume), document,
                           G_CONNECT_SWAPPED);
  update (self);
  return GTK_WIDGET (self);
}

static void
sl_notice_dispose (GObject *object)
{
  g_clear_object (&SL_NOTICE (object)->document);
  G_OBJECT_CLASS (sl_notice_parent_class)->dispose (object);
}

static void
sl_notice_class_init (SlNoticeClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = sl_notice_dispose;
}

static void
sl_notice_init (SlNotice *self)
{
  GtkBox *box = g_object_new (GTK_TYPE_BOX, "spacing", 10, "accessible-role", GTK_ACCESSIBLE_ROLE_ALERT, "css-classes",
                              (const char *[]){ "notice", NULL }, NULL);

  self->label = g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "wrap", TRUE, "hexpand", TRUE, "selectable", TRUE,
                              "focusable", FALSE, NULL);
  self->more_label = g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "wrap", TRUE, "max-width-chars", 70, NULL);
  self->more_button = g_object_new (GTK_TYPE_MENU_BUTTON, "valign", GTK_ALIGN_CENTER, "popover",
                                    g_object_new (GTK_TYPE_POPOVER, "child", self->more_label, NULL), NULL);
  self->resume_button = g_object_new (GTK_TYPE_BUTTON, "label", _ ("Read the Rest"), "valign", GTK_ALIGN_CENTER, NULL);
  gtk_box_append (box, gtk_image_new_from_icon_name ("dialog-warning-symbolic"));
  gtk_box_append (box, self->label);
  gtk_box_append (box, self->more_button);
  gtk_box_append (box, self->resume_button);
  self->revealer = g_object_new (GTK_TYPE_REVEALER, "child", box, NULL);
  adw_bin_set_child (ADW_BIN (self), GTK_WIDGET (self->revealer));
}
