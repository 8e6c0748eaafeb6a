#include "widgets/workloads/sl-rows-chooser.h"

#include "widgets/common/sl-widget-utils.h"
#include "widgets/workloads/sl-rule-chooser.h"

#include <glib/gi18n-lib.h>

struct _SlRowsChooser
{
  GtkBox parent_instance;

  SlSession *session;
  SL_VEC (SlRowChoice) choices; /* by their places in the list */
  GtkWidget *rule_box;
  GtkDropDown *list;
};

G_DEFINE_FINAL_TYPE (SlRowsChooser, sl_rows_chooser, GTK_TYPE_BOX)

static gboolean
is_in_force (SlRowsChooser *self, const SlRowChoice *choice)
{
  SlRowChoice rows = sl_view_state_get_rows (self->session->view);

  return rows.subject == choice->subject && rows.by[0] == choice->by[0] && rows.by[1] == choice->by[1];
}

static void
show_choice (SlRowsChooser *self)
{
  gtk_widget_set_visible (self->rule_box, sl_view_state_get_rows (self->session->view).by[0] == SL_BY_WORKLOAD);
  SL_VEC_FOREACH (choice, &self->choices)
    if (is_in_force (self, choice))
      gtk_drop_down_set_selected (self->list, (guint) (choice - self->choices.at));
}

static void
on_chosen (SlRowsChooser *self)
{
  const SlRowChoice *choice = &self->choices.at[gtk_drop_down_get_selected (self->list)];

  if (!is_in_force (self, choice))
    sl_view_state_set_rows (self->session->view, *choice);
}

static GListModel *
list_choices (SlRowsChooser *self)
{
  GtkStringList *titles =
      gtk_string_list_new ((const char *[]){ _ ("Workloads"), _ ("Workloads and Inner Spans"), NULL });
  guint kinds = sl_store_get_format (sl_session_get_store (self->session))->kinds;

  *sl_vec_push (&self->choices) = (SlRowChoice){ sl_subject_find ("region"), { SL_BY_WORKLOAD } };
  *sl_vec_push (&self->choices) = (SlRowChoice){ sl_subject_find ("region"), { SL_BY_WORKLOAD, SL_BY_NAME } };
  if (sl_session_peek (self->session)->status.n_subtraces > 1)
    {
      *sl_vec_push (&self->choices) = (SlRowChoice){ sl_subject_find ("region"), { SL_BY_WORKLOAD, SL_BY_FILE } };
      gtk_string_list_append (titles, _ ("Workloads and Files"));
    }
  for (const SlSubject *subject = sl_subjects; subject->id != NULL; subject++)
    if (kinds & SL_KIND_BIT (subject->kind))
      {
        *sl_vec_push (&self->choices) = (SlRowChoice){ subject, { SL_BY_NAME } };
        gtk_string_list_append (titles, _ (subject->title));
      }
  if (kinds & SL_KIND_BIT (SL_KIND_STATE))
    {
      *sl_vec_push (&self->choices) = (SlRowChoice){ sl_subject_find ("wait"), { SL_BY_STACK } };
      gtk_string_list_append (titles, _ ("Waits by Stack"));
    }
  return G_LIST_MODEL (titles);
}

GtkWidget *
sl_rows_chooser_new (SlSession *session)
{
  SlRowsChooser *self = g_object_new (SL_TYPE_ROWS_CHOOSER, "spacing", 4, NULL);
  GtkWidget *label = sl_label_new (_ ("Rows"), "secondary");

  self->session = sl_hold (self, session);
  self->list = GTK_DROP_DOWN (gtk_drop_down_new (list_choices (self), NULL));
  self->rule_box = g_object_new (GTK_TYPE_BOX, "spacing", 4, "margin-end", 8, NULL);
  gtk_label_set_mnemonic_widget (GTK_LABEL (label), GTK_WIDGET (self->list));
  sl_box_add (self->rule_box, sl_label_new (_ ("Group by"), "secondary"), sl_rule_chooser_new (session), NULL);
  sl_box_add (self, self->rule_box, label, self->list, NULL);

  show_choice (self);
  g_signal_connect_object (self->list, "notify::selected", G_CALLBACK (on_chosen), self, G_CONNECT_SWAPPED);
  sl_view_state_watch (session->view, "rows", G_CALLBACK (show_choice), self, G_CONNECT_DEFAULT);
  g_signal_connect_object (session->document, "changed", G_CALLBACK (show_choice), self, G_CONNECT_SWAPPED);
  return GTK_WIDGET (self);
}

static void
sl_rows_chooser_finalize (GObject *object)
{
  sl_vec_clear (&SL_ROWS_CHOOSER (object)->choices);
  G_OBJECT_CLASS (sl_rows_chooser_parent_class)->finalize (object);
}

static void
sl_rows_chooser_class_init (SlRowsChooserClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = sl_rows_chooser_finalize;
}

static void
sl_rows_chooser_init (SlRowsChooser *self)
{
}
