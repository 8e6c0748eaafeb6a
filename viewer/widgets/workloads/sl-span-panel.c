#include "widgets/workloads/sl-span-panel.h"

#include "widgets/common/sl-panel.h"
#include "widgets/common/sl-widget-utils.h"
#include "widgets/table/sl-table-view.h"

#include <glib/gi18n-lib.h>

struct _SlSpanPanel
{
  GtkBox parent_instance;

  SlSession *session;
  SlExplanationLoader *loader;
  const SlSpanList *listed; /* the loader's, or NULL */
  guint n_waited;
  const gint64 *waited_ns; /* likewise */

  SlPanel panel;
  SlTableView *table;
  GtkWidget *show_button, *incomplete_button;
};

G_DEFINE_FINAL_TYPE (SlSpanPanel, sl_span_panel, GTK_TYPE_BOX)

enum
{
  DURATION,
  START,
  WAITED,
  TRACK
};

static void
fill_cell (gconstpointer data, guint row, int id, SlCell *cell)
{
  const SlSpanPanel *self = data;
  const SlListedSpan *span = &self->listed->longest.at[row];

  if (id == TRACK)
    cell->text = span->track;
  else if (id == START)
    sl_cell_print (cell, (double) span->place.start, "%s", sl_humanize_instant (span->place.start, 1000000).text);
  else if (id != WAITED)
    sl_cell_set_duration (cell, span->place.end - span->place.start);
  else if (self->waited_ns != NULL && row >= self->n_waited)
    cell->text = _ ("not read");
  else if (self->waited_ns != NULL && self->waited_ns[row] > 0)
    sl_cell_set_duration (cell, self->waited_ns[row]);
}

static char *
describe (SlSpanPanel *self, const SlExplanation *explanation, gboolean are_incomplete)
{
  const SlSpanList *listed = self->listed;
  const char *which = !are_incomplete && sl_brush_is_set (explanation->brush) ? _ ("brushed") : _ ("in all");

  if (listed->count > listed->longest.len)
    return g_strdup_printf (_ ("%s of %s %s"), sl_humanize_count (listed->longest.len).text,
                            sl_humanize_count (listed->count).text, which);
  return g_strdup_printf ("%s %s", sl_humanize_count (listed->count).text, which);
}

static void
show_list (SlSpanPanel *self)
{
  const SlExplanation *explanation = sl_explanation_loader_get (self->loader, 0);
  guint64 n_incomplete = explanation != NULL ? explanation->distribution->incomplete->count : 0;
  gboolean are_incomplete = n_incomplete > 0
                            && (gtk_toggle_button_get_active (GTK_TOGGLE_BUTTON (self->incomplete_button))
                                || sl_range_is_empty (explanation->distribution->durations));
  const SlSpanList *listed = explanation == NULL ? NULL
                             : are_incomplete    ? explanation->distribution->incomplete
                                                 : explanation->distribution->brushed;
  guint selected = listed == self->listed ? sl_table_view_get_selected (self->table) : 0;
  g_autofree char *incomplete = g_strdup_printf (_ ("%s Incomplete"), sl_humanize_count (n_incomplete).text);
  SlTable table = { fill_cell, self, listed != NULL ? listed->longest.len : 0 };

  sl_table_view_set (self->table, NULL);
  self->listed = listed;
  self->waited_ns = explanation != NULL && sl_loader_get_answer (self->loader) != NULL ? explanation->waited_ns : NULL;
  self->n_waited = self->waited_ns != NULL ? explanation->n_waited : 0;
  gtk_button_set_label (GTK_BUTTON (self->incomplete_button), incomplete);
  gtk_widget_set_visible (self->incomplete_button, n_incomplete > 0);
  gtk_widget_set_sensitive (self->show_button, table.n_rows > 0);
  sl_label_set (self->panel.title, are_incomplete ? _ ("Incomplete spans") : _ ("Slowest spans"));
  if (listed == NULL)
    {
      sl_label_set (self->panel.remark, "");
      return;
    }

  g_autofree char *remark = describe (self, explanation, are_incomplete);

  sl_table_add_column (
      &table, (SlTableColumn){ are_incomplete ? _ ("At least") : _ ("Duration"), "ns", DURATION, SL_SHOWS_QUANTITY });
  sl_table_add_column (&table, (SlTableColumn){ _ ("Start"), "ns", START, SL_SHOWS_QUANTITY });
  if (!are_incomplete && explanation->query->subject->kind == SL_KIND_REGION
      && (sl_store_get_format (explanation->store)->kinds & SL_KIND_BIT (SL_KIND_STATE)))
    sl_table_add_column (&table, (SlTableColumn){ _ ("Waited"), "ns", WAITED, SL_SHOWS_QUANTITY });
  sl_table_add_column (&table, (SlTableColumn){ _ ("Track"), NULL, TRACK, SL_SHOWS_TEXT });
  sl_table_view_set (self->table, &table);
  sl_table_view_select (self->table, selected);
  sl_label_set (self->panel.remark, remark);
}

static void
show_span (SlSpanPanel *self)
{
  guint row = sl_table_view_get_selected (self->table);

  if (row != GTK_INVALID_LIST_POSITION)
    sl_selection_show_listed (self->session->selection, &self->listed->longest.at[row]);
}

GtkWidget *
sl_span_panel_new (SlSession *session, SlExplanationLoader *loader)
{
  SlSpanPanel *self = g_object_new (SL_TYPE_SPAN_PANEL, NULL);
  GtkBox *foot = sl_hbox_new (8, "panel-foot");

  self->session = sl_hold (self, session);
  self->loader = sl_hold (self, loader);
  self->table = g_object_new (SL_TYPE_TABLE_VIEW, "height-request", 140, NULL);
  sl_name_for_readers (self->table, _ ("Slowest spans"));
  self->panel = sl_panel_fill (self, _ ("Slowest spans"), GTK_WIDGET (self->table));
  self->show_button = sl_button_new (_ ("Show on Timeline"), G_CALLBACK (show_span), self);
  self->incomplete_button = g_object_new (GTK_TYPE_TOGGLE_BUTTON, "tooltip-text",
                                          _ ("These spans have no beginning or no end in the trace, as when a request "
                                             "hangs. They are left out of the durations."),
                                          NULL);
  gtk_widget_set_hexpand (self->show_button, TRUE);
  sl_box_add (foot, self->incomplete_button, self->show_button, NULL);
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (foot));

  g_signal_connect_object (self->incomplete_button, "toggled", G_CALLBACK (show_list), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (self->table, "activated", G_CALLBACK (show_span), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (loader, "changed", G_CALLBACK (show_list), self, G_CONNECT_SWAPPED);
  show_list (self);
  return GTK_WIDGET (self);
}

static void
sl_span_panel_class_init (SlSpanPanelClass *klass)
{
}

static void
sl_span_panel_init (SlSpanPanel *self)
{
}
