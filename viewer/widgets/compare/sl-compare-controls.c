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

  return value == NULL ? 0 : (guint) (value - sl_values_of (sl_session_get_store (session)) + offers_spans (session));
}

static void
show_value (SlSession *session, GtkDropDown *list)
{
  gtk_drop_down_set_selected (list, find_position (session));
}

static void
on_value_chosen (GtkDropDown *list, GParamSpec *property, SlSession *session)
{
  const SlValue *values = sl_values_of (sl_session_get_store (session));
  SlPlace place = *sl_session_get_place (session);
  guint position = gtk_drop_down_get_selected (list);

  if (position == find_position (session))
    return;
  if (offers_spans (session))
    {
      place.comparing.value = position > 0 ? values[position - 1].id : NULL;
      sl_session_set_comparing (session, place.comparing);
      return;
    }
  place.flame.value = values[position].id;
  sl_session_set_flame (session, place.flame);
}

GtkWidget *
sl_compared_value_chooser_new (SlSession *session)
{
  GtkStringList *titles = gtk_string_list_new ((const char *[]){ offers_spans (session) ? _ ("Spans") : NULL, NULL });

  for (const SlValue *value = sl_values_of (sl_session_get_store (session)); value->id != NULL; value++)
    gtk_string_list_take (titles, sl_text_printable (sl_value_get_title (value)));

  GtkWidget *list = gtk_drop_down_new (G_LIST_MODEL (titles), NULL);

  show_value (session, GTK_DROP_DOWN (list));
  g_signal_connect_object (list, "notify::selected", G_CALLBACK (on_value_chosen), session, 0);
  g_signal_connect_object (session, "moved", G_CALLBACK (show_value), list, 0);
  return labelled (_ ("Value"), list);
}

/* The threshold */

static void
on_threshold_changed (GtkSpinButton *button, SlSession *session)
{
  SlCompareChoice choice = sl_session_get_place (session)->comparing;

  choice.threshold = gtk_spin_button_get_value (button) / 100;
  sl_session_set_comparing (session, choice);
}

GtkWidget *
sl_threshold_chooser_new (SlSession *session)
{
  GtkWidget *button = gtk_spin_button_new_with_range (0, MOST_PERCENT, 5);

  gtk_spin_button_set_value (GTK_SPIN_BUTTON (button), 100 * sl_session_get_place (session)->comparing.threshold);
  gtk_widget_set_tooltip_text (button, _ ("The least change that counts, in percent"));
  g_signal_connect_object (button, "value-changed", G_CALLBACK (on_threshold_changed), session, 0);
  return labelled (_ ("Threshold in %"), button);
}
