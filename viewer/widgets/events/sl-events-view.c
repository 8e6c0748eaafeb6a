#include "widgets/events/sl-events-view.h"

#include <glib/gi18n-lib.h>

#include "text/sl-humanize.h"
#include "widgets/common/sl-widget-utils.h"

#include "widgets/events/sl-event-filter-bar.h"
#include "widgets/events/sl-event-table.h"
#include "widgets/events/sl-event-tally.h"

/* After a jump, this share of the view is of the events before it. */
#define LEAD_IN 0.4
/* The scrollbar's slider is at least this share of it. */
#define LEAST_SLIDER 0.03

struct _SlEventsView
{
  AdwBin parent_instance;

  SlSession *session;
  SlEventList *list;
  GtkSingleSelection *selection;
  SlEventFilter *filter; /* in force; NULL until the page is first shown */
  SlRange range;         /* that the rows were made for */
  SlViewValues left;     /* as the page was left */
  gboolean is_shown;
  gboolean is_updating;
  gboolean wants_focus; /* for a row that is still to be read */
  guint n_scanned;

  guint target; /* the position to scroll to, once the rows have their heights */
  guint scroll_id;
  int n_frames;

  SlJob cataloguing; /* all events, for the choices of the bar */
  SlJob counting;
  SlEventTally all;
  SlEventTally passed;

  SlEventFilterBar *bar;
  GtkBox *column;
  GtkScrolledWindow *scroller;
  SlEventTable *table;
  GtkAdjustment *position;
  GtkWidget *blank, *blank_label, *clear_button, *controls, *spinner, *total, *only_range;
};

G_DEFINE_FINAL_TYPE (SlEventsView, sl_events_view, ADW_TYPE_BIN)

static SlStore *
store_of (SlEventsView *self)
{
  return sl_session_get_store (self->session);
}

static guint
count_rows (SlEventsView *self)
{
  return g_list_model_get_n_items (sl_event_list_get_model (self->list));
}

static gboolean
is_filtered (SlEventsView *self)
{
  return self->filter != NULL && !sl_event_filter_equal (self->filter, &SL_ALL_EVENTS);
}

/* What is shown */

static void
show_state (SlEventsView *self)
{
  const SlEventTally *tally = is_filtered (self) ? &self->passed : &self->all;
  const char *error = sl_event_list_get_error (self->list);
  gboolean is_busy = sl_event_list_is_busy (self->list);
  g_autofree char *total = g_strdup_printf (
      tally->is_final ? g_dngettext (GETTEXT_PACKAGE, "%s event", "%s events", tally->total) : _ ("%s events so far"),
      sl_humanize_count (tally->total).text);

  gtk_label_set_text (GTK_LABEL (self->total), tally->is_final || tally->total > 0 ? total : _ ("Counting…"));
  gtk_spinner_set_spinning (GTK_SPINNER (self->spinner), is_busy);
  gtk_widget_set_visible (self->blank, count_rows (self) == 0);
  gtk_widget_set_visible (self->clear_button, !is_busy && error == NULL && is_filtered (self));
  sl_label_set (self->blank_label, error != NULL        ? error
                                   : is_busy            ? _ ("Looking for events…")
                                   : is_filtered (self) ? _ ("No event matches.")
                                                        : _ ("This trace has no events."));
}

static void
on_catalogued (gpointer owner, gpointer data, const GError *error)
{
  SlEventsView *self = owner;

  self->all = *(SlEventTally *) data;
  sl_event_filter_bar_offer (self->bar, self->all.rows);
  show_state (self);
}

static void
on_counted (gpointer owner, gpointer data, const GError *error)
{
  SL_EVENTS_VIEW (owner)->passed = *(SlEventTally *) data;
  show_state (owner);
}

/* Scrolling */

/* The times that the scrollbar stands for. */
static SlRange
get_extent (SlEventsView *self)
{
  SlRange all = sl_session_peek (self->session)->status.time;

  return (SlRange){ CLAMP (self->filter->time.from, all.from, all.to),
                    CLAMP (self->filter->time.to, all.from, all.to) };
}

/* All rows have one height. */
static SlRange
get_visible_rows (SlEventsView *self)
{
  GtkAdjustment *scroll = gtk_scrolled_window_get_vadjustment (self->scroller);
  double per_pixel = count_rows (self) / MAX (gtk_adjustment_get_upper (scroll), 1),
         top = gtk_adjustment_get_value (scroll);
  gint64 last = (gint64) count_rows (self) - 1;

  return (SlRange){ MIN ((gint64) (top * per_pixel), last),
                    MIN ((gint64) ((top + gtk_adjustment_get_page_size (scroll)) * per_pixel), last) };
}

static void
on_scrolled (SlEventsView *self)
{
  if (self->session == NULL || !self->is_shown || self->scroll_id != 0 || self->is_updating)
    return;
  if (count_rows (self) == 0)
    {
      g_object_set (self->session->view, "listed", &SL_RANGE_EMPTY, NULL);
      return;
    }

  SlRange rows = get_visible_rows (self), extent = get_extent (self);
  SlRange time = { sl_event_list_peek (self->list, (guint) rows.from)->key.time,
                   sl_event_list_peek (self->list, (guint) rows.to)->key.time };
  gboolean is_at_start = rows.from == 0 && sl_event_list_has_end (self->list, -1),
           is_at_end = rows.to + 1 == count_rows (self) && sl_event_list_has_end (self->list, 1);
  double value = is_at_start ? 0
                 : is_at_end ? 1
                             : (double) (time.from - extent.from) / (double) MAX (extent.to - extent.from, 1);

  if (!sl_event_list_is_busy (self->list))
    {
      self->is_updating = TRUE;
      gtk_adjustment_configure (self->position, value, 0, is_at_start && is_at_end ? LEAST_SLIDER : 1 + LEAST_SLIDER,
                                0.01, 0.1, LEAST_SLIDER);
      self->is_updating = FALSE;
    }
  g_object_set (self->session->view, "listed", &time, NULL);
  sl_event_list_approach (self->list, (guint) rows.from, (guint) rows.to);
}

static void
jump (SlEventsView *self, SlEventKey place)
{
  sl_event_list_jump (self->list, self->filter, place);
}

static void
on_position_dragged (SlEventsView *self)
{
  if (self->is_updating || self->filter == NULL)
    return;

  SlRange extent = get_extent (self);
  double share = gtk_adjustment_get_value (self->position);

  jump (self, sl_event_key_before (extent.from + llround (share * (double) (extent.to - extent.from + 1))));
}

/* GTK 4.8 cannot be told to scroll until new rows have been measured. */
static gboolean
on_frame (GtkWidget *widget, GdkFrameClock *clock, gpointer unused)
{
  SlEventsView *self = SL_EVENTS_VIEW (widget);
  GtkAdjustment *scroll = gtk_scrolled_window_get_vadjustment (self->scroller);
  GtkWidget *focus = gtk_root_get_focus (gtk_widget_get_root (widget));

  if (self->n_frames > 0 && count_rows (self) > 0 && gtk_widget_get_mapped (GTK_WIDGET (self->table)))
    gtk_adjustment_set_value (scroll, gtk_adjustment_get_upper (scroll) * self->target / MAX (count_rows (self), 1)
                                          - gtk_adjustment_get_page_size (scroll) * LEAD_IN);
  if (++self->n_frames < 3)
    return G_SOURCE_CONTINUE;
  if (self->is_shown
      && (self->wants_focus || focus == NULL || gtk_widget_is_ancestor (focus, GTK_WIDGET (self->table))))
    sl_event_table_focus_row (self->table, self->target);
  self->wants_focus = FALSE;
  self->scroll_id = 0;
  on_scrolled (self);
  return G_SOURCE_REMOVE;
}

static void
on_rows_replaced (SlEventsView *self)
{
  self->n_frames = 0;
}

static void
on_jumped (SlEventsView *self, guint position)
{
  self->target = MIN (position, MAX (count_rows (self), 1) - 1);
  self->n_frames = 0;
  if (self->scroll_id == 0)
    self->scroll_id = gtk_widget_add_tick_callback (GTK_WIDGET (self), on_frame, NULL, NULL);
}

static gboolean
on_key_pressed (GtkWidget *table, guint keyval)
{
  if (keyval != GDK_KEY_Home && keyval != GDK_KEY_End)
    return GDK_EVENT_PROPAGATE;
  jump (SL_EVENTS_VIEW (gtk_widget_get_ancestor (table, SL_TYPE_EVENTS_VIEW)),
        sl_event_key_before (keyval == GDK_KEY_Home ? SL_RANGE_ALL.from : SL_RANGE_ALL.to));
  return GDK_EVENT_STOP;
}

/* The selection */

static void
show_selection (SlEventsView *self)
{
  const SlViewValues *values = sl_view_state_peek (self->session->view);
  guint found = GTK_INVALID_LIST_POSITION;

  for (guint i = 0; values->has_event && i < count_rows (self); i++)
    found = sl_event_key_compare (&sl_event_list_peek (self->list, i)->key, &values->event) == 0 ? i : found;
  self->is_updating = TRUE;
  gtk_single_selection_set_selected (self->selection, found);
  self->is_updating = FALSE;
}

static void
on_selected (SlEventsView *self)
{
  if (!self->is_updating)
    sl_selection_select_event (
        self->session->selection,
        sl_event_list_peek (self->list, gtk_single_selection_get_selected (self->selection))->key);
}

static void
on_activated (SlEventsView *self)
{
  sl_selection_show_event (self->session->selection);
}

static void
on_list_changed (SlEventsView *self)
{
  show_state (self);
  if (!sl_event_list_is_busy (self->list))
    show_selection (self);
  if (sl_event_list_get_error (self->list) != NULL && count_rows (self) > 0)
    sl_view_state_say (self->session->view, sl_event_list_get_error (self->list));
}

/* The filter, and the view state */

/* Where the user is on the timeline. */
static SlEventKey
find_focus (SlEventsView *self)
{
  const SlViewValues *values = sl_view_state_peek (self->session->view);

  if (values->has_event)
    return values->event;
  if (values->cursor >= values->view.from && values->cursor <= values->view.to && values->selection.row == SL_NONE)
    return sl_event_key_before (values->cursor);
  return sl_event_key_before (values->selection.row != SL_NONE     ? values->selection.start
                              : !sl_range_is_empty (values->range) ? values->range.from
                                                                   : values->view.from);
}

/* Returns whether anything changed. */
static gboolean
update_filter (SlEventsView *self)
{
  SlRange range = sl_view_state_peek (self->session->view)->range;
  SlEventFilter filter = sl_event_filter_bar_get (self->bar);
  gboolean has_new_range = !sl_range_equal (range, self->range);

  self->range = range;
  filter.query = sl_searcher_peek (self->session->searcher)->filter;
  gtk_widget_set_visible (self->only_range, !sl_range_is_empty (range));
  if (!sl_range_is_empty (range) && gtk_check_button_get_active (GTK_CHECK_BUTTON (self->only_range)))
    filter.time = range;
  if (self->filter != NULL && sl_event_filter_equal (&filter, self->filter))
    return has_new_range;

  sl_event_filter_free (self->filter);
  self->filter = sl_event_filter_copy (&filter);
  self->passed = (SlEventTally){ 0 };
  sl_job_cancel (&self->counting);
  if (is_filtered (self))
    sl_event_tally_start (&self->counting, store_of (self), self->filter, on_counted, self);
  return TRUE;
}

/* The list stays where it is, or at the selected event if that is in view. */
static void
on_filter_changed (SlEventsView *self)
{
  const SlViewValues *values = sl_view_state_peek (self->session->view);
  SlRange listed = values->listed;
  gboolean shows_selection =
      values->has_event && sl_range_meets (listed, (SlRange){ values->event.time, values->event.time });

  if (update_filter (self))
    jump (self, shows_selection || sl_range_is_empty (listed) ? find_focus (self) : sl_event_key_before (listed.from));
}

static void
on_clear (SlEventsView *self)
{
  if (self->filter->query != NULL)
    sl_view_state_set_search (self->session->view, "");
  else if (sl_event_filter_equal (&(SlEventFilter){ self->filter->time, .level = SL_ANY, .opcode = SL_ANY },
                                  self->filter))
    gtk_check_button_set_active (GTK_CHECK_BUTTON (self->only_range), FALSE);
  else
    sl_event_filter_bar_clear (self->bar);
}

static gboolean
has_moved_since_left (SlEventsView *self, const SlViewValues *values)
{
  return !sl_range_equal (values->view, self->left.view)
         || !sl_span_ref_equal (&values->selection, &self->left.selection);
}

/* Nothing is read while the page is hidden, or every drag on the timeline would start a pass. */
static void
on_view_changed (SlEventsView *self)
{
  const SlViewValues *values = sl_view_state_peek (self->session->view);
  gboolean was_shown = self->is_shown;

  self->is_shown = values->page == SL_PAGE_EVENTS;
  if (was_shown)
    self->left = *values;
  if (!self->is_shown)
    return;

  if (was_shown)
    on_filter_changed (self);
  else if (update_filter (self) || has_moved_since_left (self, values))
    jump (self, find_focus (self));
  if (!self->is_updating)
    show_selection (self);
}

static void
on_went_to (SlEventsView *self)
{
  if (self->is_shown)
    jump (self, sl_event_key_before (sl_view_state_peek (self->session->view)->cursor));
}

static void
on_document_changed (SlEventsView *self)
{
  guint n_scanned = sl_session_peek (self->session)->status.n_segments;

  if (n_scanned > self->n_scanned)
    sl_event_list_reopen (self->list);
  self->n_scanned = n_scanned;
  on_scrolled (self);
}

GtkWidget *
sl_events_view_get_controls (SlEventsView *self)
{
  return self->controls;
}

GtkWidget *
sl_events_view_new (SlSession *session)
{
  SlEventsView *self = g_object_new (SL_TYPE_EVENTS_VIEW, NULL);
  GtkAdjustment *scroll = gtk_scrolled_window_get_vadjustment (self->scroller);

  self->session = g_object_ref (session);
  self->list = sl_event_list_new (store_of (self));
  self->bar = SL_EVENT_FILTER_BAR (sl_event_filter_bar_new (sl_store_get_format (store_of (self))));

  self->n_scanned = sl_session_peek (session)->status.n_segments;
  gtk_box_prepend (self->column, GTK_WIDGET (self->bar));
  sl_event_table_setup (self->table, session, self->list);

  g_signal_connect_object (self->table, "picked", G_CALLBACK (on_selected), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (self->selection, "items-changed", G_CALLBACK (on_rows_replaced), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (self->list, "jumped", G_CALLBACK (on_jumped), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (self->list, "changed", G_CALLBACK (on_list_changed), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (self->bar, "changed", G_CALLBACK (on_filter_changed), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (scroll, "value-changed", G_CALLBACK (on_scrolled), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (scroll, "changed", G_CALLBACK (on_scrolled), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (session->view, "notify", G_CALLBACK (on_view_changed), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (session->view, "went-to", G_CALLBACK (on_went_to), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (session->document, "changed", G_CALLBACK (on_document_changed), self, G_CONNECT_SWAPPED);
  sl_event_tally_start (&self->cataloguing, store_of (self), &SL_ALL_EVENTS, on_catalogued, self);
  on_view_changed (self);
  return GTK_WIDGET (self);
}

static gboolean
sl_events_view_grab_focus (GtkWidget *widget)
{
  SlEventsView *self = SL_EVENTS_VIEW (widget);
  guint selected = gtk_single_selection_get_selected (self->selection);

  self->wants_focus = sl_event_list_is_busy (self->list) || self->scroll_id != 0;
  if (count_rows (self) > 0)
    sl_event_table_focus_row (self->table,
                              selected != GTK_INVALID_LIST_POSITION ? selected : (guint) get_visible_rows (self).from);
  return TRUE;
}

static void
sl_events_view_dispose (GObject *object)
{
  SlEventsView *self = SL_EVENTS_VIEW (object);

  sl_job_cancel (&self->cataloguing);
  sl_job_cancel (&self->counting);
  g_clear_object (&self->session);

  g_clear_object (&self->list);
  g_clear_pointer (&self->filter, sl_event_filter_free);
  G_OBJECT_CLASS (sl_events_view_parent_class)->dispose (object);
}

static void
sl_events_view_class_init (SlEventsViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = sl_events_view_dispose;
  widget_class->grab_focus = sl_events_view_grab_focus;
  g_type_ensure (SL_TYPE_EVENT_TABLE);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_c, GDK_CONTROL_MASK, "trace.copy", NULL);
  gtk_widget_class_set_template_from_resource (widget_class, "/org/spanlight/Spanlight/sl-events-view.ui");
  gtk_widget_class_bind_template_child (widget_class, SlEventsView, column);

  gtk_widget_class_bind_template_child (widget_class, SlEventsView, table);
  gtk_widget_class_bind_template_child (widget_class, SlEventsView, position);
  gtk_widget_class_bind_template_child (widget_class, SlEventsView, blank);
  gtk_widget_class_bind_template_child (widget_class, SlEventsView, blank_label);
  gtk_widget_class_bind_template_child (widget_class, SlEventsView, clear_button);
  gtk_widget_class_bind_template_child (widget_class, SlEventsView, controls);
  gtk_widget_class_bind_template_child (widget_class, SlEventsView, spinner);
  gtk_widget_class_bind_template_child (widget_class, SlEventsView, total);
  gtk_widget_class_bind_template_child (widget_class, SlEventsView, only_range);
  gtk_widget_class_bind_template_callback (widget_class, on_activated);
  gtk_widget_class_bind_template_callback (widget_class, on_position_dragged);
  gtk_widget_class_bind_template_callback (widget_class, on_clear);
  gtk_widget_class_bind_template_callback (widget_class, on_filter_changed);
}

static void
sl_events_view_init (SlEventsView *self)
{
  self->range = SL_RANGE_EMPTY;
  gtk_widget_init_template (GTK_WIDGET (self));
  GtkColumnView *columns = sl_table_view_get_column_view (SL_TABLE_VIEW (self->table));

  self->selection = GTK_SINGLE_SELECTION (gtk_column_view_get_model (columns));
  self->scroller = GTK_SCROLLED_WINDOW (gtk_widget_get_parent (GTK_WIDGET (columns)));
  gtk_scrolled_window_set_policy (self->scroller, GTK_POLICY_AUTOMATIC, GTK_POLICY_EXTERNAL);
  sl_name_for_readers (self, _ ("Events"));
  gtk_event_controller_set_propagation_phase (
      sl_add_controller (self->table, gtk_event_controller_key_new (), "key-pressed", on_key_pressed, NULL),
      GTK_PHASE_CAPTURE);
}
