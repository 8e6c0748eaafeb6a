#include "widgets/compare/sl-compare-controls.h"

#include "analysis/stacks/sl-stack-notes.h"
#include "analysis/stacks/sl-stack-query.h"
#include "widgets/common/sl-section.h"
#include "widgets/common/sl-widget-utils.h"
#include "widgets/compare/sl-side-question.h"

#include <glib/gi18n-lib.h>

#define MOST_PERCENT 1000

static GtkWidget *
labelled (const char *title, GtkWidget *control)
{
  sl_name_for_readers (control, title);
  return sl_pair_new (sl_label_new (title, "secondary"), control);
}

/* The value */

static gboolean
offers_spans (SlSession *session)
{
  return sl_store_get_profile (sl_session_get_store (session)) == NULL;
}

static guint
find_position (SlSession *session)
{
  const SlValue *value = sl_side_question_choose_value (session, session);

  return value == NULL
             ? 0
             : (guint) (value - sl_store_get_values (sl_session_get_store (session)) + offers_spans (session));
}

static void
show_value (GtkDropDown *list)
{
  gtk_drop_down_set_selected (list, find_position (g_object_get_data (G_OBJECT (list), "session")));
}

static void
on_value_chosen (GtkDropDown *list, GParamSpec *property, SlSession *session)
{
  const SlValue *values = sl_store_get_values (sl_session_get_store (session));
  SlViewValues chosen = *sl_view_state_peek (session->view);
  guint position = gtk_drop_down_get_selected (list);

  if (position == find_position (session))
    return;
  if (offers_spans (session))
    {
      chosen.comparing.value = position > 0 ? values[position - 1].id : NULL;
      g_object_set (session->view, "comparing", &chosen.comparing, NULL);
      return;
    }
  chosen.flame.value = values[position].id;
  sl_view_state_set_flame (session->view, chosen.flame);
}

GtkWidget *
sl_compared_value_chooser_new (SlSession *session)
{
  GtkStringList *titles = gtk_string_list_new ((const char *[]){ offers_spans (session) ? _ ("Spans") : NULL, NULL });

  for (const SlValue *value = sl_store_get_values (sl_session_get_store (session)); value->id != NULL; value++)
    gtk_string_list_take (titles, sl_text_printable (sl_value_get_title (value)));

  GtkWidget *list = gtk_drop_down_new (G_LIST_MODEL (titles), NULL);

  g_object_set_data_full (G_OBJECT (list), "session", g_object_ref (session), g_object_unref);
  show_value (GTK_DROP_DOWN (list));
  g_signal_connect_object (list, "notify::selected", G_CALLBACK (on_value_chosen), session, 0);
  sl_view_state_watch (session->view, "flame comparing", G_CALLBACK (show_value), list, G_CONNECT_DEFAULT);
  return labelled (_ ("Value"), list);
}

/* The threshold */

static void
on_threshold_changed (GtkSpinButton *button, SlSession *session)
{
  SlCompareChoice choice = sl_view_state_peek (session->view)->comparing;

  choice.threshold = gtk_spin_button_get_value (button) / 100;
  g_object_set (session->view, "comparing", &choice, NULL);
}

GtkWidget *
sl_threshold_chooser_new (SlSession *session)
{
  GtkWidget *button = gtk_spin_button_new_with_range (0, MOST_PERCENT, 5);

  gtk_spin_button_set_value (GTK_SPIN_BUTTON (button), 100 * sl_view_state_peek (session->view)->comparing.threshold);
  gtk_widget_set_tooltip_text (button, _ ("The least change that counts, in percent"));
  g_signal_connect_object (button, "value-changed", G_CALLBACK (on_threshold_changed), session, 0);
  return labelled (_ ("Threshold in %"), button);
}
