#include "widgets/shell/sl-notice.h"

#include <glib/gi18n-lib.h>

#include "text/sl-humanize.h"
#include "widgets/common/sl-widget-utils.h"

struct _SlNotice
{
  AdwBin parent_instance;
  SlDocument *document;
  GtkRevealer *revealer;
  GtkWidget *label;
  GtkWidget *more_button;
  GtkWidget *more_label;
  GtkWidget *resume_button;
  GtkWidget *rate_button;
  GtkWidget *follow_button;
};

G_DEFINE_FINAL_TYPE (SlNotice, sl_notice, ADW_TYPE_BIN)

/* The warnings from number @first on, as paragraphs. */
static char *
join_warnings (const SlDocumentState *known, guint first)
{
  GString *text = g_string_new (NULL);

  for (char **warning = known->warnings + first; *warning != NULL; warning++)
    {
      g_autofree char *printable = sl_text_printable (*warning);
      g_string_append_printf (text, "%s%s", text->len > 0 ? "\n\n" : "", printable);
    }
  return g_string_free (text, FALSE);
}

static GtkWidget *
list_button_new (GtkWidget **label)
{
  *label = g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "wrap", TRUE, "max-width-chars", 70, NULL);
  return g_object_new (GTK_TYPE_MENU_BUTTON, "valign", GTK_ALIGN_CENTER, "popover",
                       g_object_new (GTK_TYPE_POPOVER, "child", *label, NULL), NULL);
}

GtkWidget *
sl_notice_new_for_routine (SlDocument *document)
{
  const SlDocumentState *known = sl_document_peek (document);
  GtkWidget *label;

  if (known->status.n_routine_warnings == 0)
    return NULL;

  g_autofree char *text = join_warnings (known, g_strv_length (known->warnings) - known->status.n_routine_warnings);
  GtkWidget *button = list_button_new (&label);

  gtk_label_set_text (GTK_LABEL (label), text);
  g_object_set (button, "icon-name", "help-about-symbolic", "has-frame", FALSE, "tooltip-text",
                _ ("Notes on This Trace"), NULL);
  sl_name_for_readers (button, _ ("Notes on This Trace"));
  return button;
}

static void
update (SlNotice *self)
{
  const SlDocumentState *known = sl_document_peek (self->document);
  gboolean is_stopped = known->state == SL_READ_STOPPED;
  g_autofree char *stop = g_strdup_printf (_ ("Reading stopped before the end, so the figures may be partial. %s"),
                                           known->error != NULL ? known->error : "");
  guint n_warnings = g_strv_length (known->warnings), n_grave = n_warnings - known->status.n_routine_warnings;
  guint n_shown = !is_stopped && !known->has_grown && n_grave > 0 ? 1 : 0;
  g_autofree char *more = join_warnings (known, n_shown);
  g_autofree char *more_title = g_strdup_printf (_ ("%u More"), n_warnings - n_shown);

  gboolean can_follow = sl_store_can_follow (sl_document_get_store (self->document));

  gtk_widget_set_visible (self->follow_button, known->has_grown);
  g_object_set (self->follow_button, "label", can_follow ? _ ("_Follow") : _ ("_Reload"), "action-name",
                can_follow ? "win.follow" : "win.reload", NULL);
  if (known->has_grown)
    sl_label_set (self->label, _ ("The file has grown since it was read. What is shown here lacks the new part."));
  else if (known->status.guesses_rate && !is_stopped)
    gtk_label_set_markup (GTK_LABEL (self->label),
                          _ ("<b>Tick rate unknown</b>  Times assume 1 GHz. Proportions are right."));
  else if (is_stopped || n_grave > 0)
    sl_label_set (self->label, is_stopped ? stop : known->warnings[0]);
  gtk_label_set_text (GTK_LABEL (self->more_label), more);
  gtk_widget_set_visible (self->rate_button, known->status.guesses_rate);
  gtk_menu_button_set_label (GTK_MENU_BUTTON (self->more_button), more_title);
  gtk_widget_set_visible (self->more_button, n_grave > n_shown);
  gtk_widget_set_visible (self->resume_button, is_stopped && known->error == NULL);
  gtk_revealer_set_reveal_child (self->revealer, is_stopped || known->has_grown || n_grave > 0);
}

GtkWidget *
sl_notice_new (SlDocument *document)
{
  SlNotice *self = g_object_new (SL_TYPE_NOTICE, NULL);

  self->document = sl_hold (self, document);
  g_signal_connect_object (document, "changed", G_CALLBACK (update), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (self->resume_button, "clicked", G_CALLBACK (sl_document_resume), document,
                           G_CONNECT_SWAPPED);
  update (self);
  return GTK_WIDGET (self);
}

static void
sl_notice_class_init (SlNoticeClass *klass)
{
}

static void
sl_notice_init (SlNotice *self)
{
  GtkBox *box = g_object_new (GTK_TYPE_BOX, "spacing", 10, "accessible-role", GTK_ACCESSIBLE_ROLE_ALERT, "css-classes",
                              (const char *[]){ "notice", NULL }, NULL);

  self->label = g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "wrap", TRUE, "hexpand", TRUE, "selectable", TRUE,
                              "focusable", FALSE, NULL);
  self->more_button = list_button_new (&self->more_label);
  self->rate_button = g_object_new (GTK_TYPE_BUTTON, "label", _ ("Set Tick Rate…"), "action-name", "win.set-tick-rate",
                                    "valign", GTK_ALIGN_CENTER, NULL);
  self->resume_button = g_object_new (GTK_TYPE_BUTTON, "label", _ ("Read the Rest"), "valign", GTK_ALIGN_CENTER, NULL);
  self->follow_button = g_object_new (GTK_TYPE_BUTTON, "use-underline", TRUE, "valign", GTK_ALIGN_CENTER, NULL);
  sl_box_add (box, gtk_image_new_from_icon_name ("dialog-warning-symbolic"), self->label, self->more_button,
              self->rate_button, self->resume_button, self->follow_button, NULL);
  self->revealer = g_object_new (GTK_TYPE_REVEALER, "child", box, NULL);
  adw_bin_set_child (ADW_BIN (self), GTK_WIDGET (self->revealer));
}
