#include "widgets/shell/sl-trace-view.h"

#include <glib/gi18n-lib.h>

#include "paint/charts/sl-plot.h"
#include "text/sl-humanize.h"
#include "widgets/boot/sl-boot-legend.h"
#include "widgets/boot/sl-boot-panel.h"
#include "widgets/common/sl-chips.h"
#include "widgets/common/sl-widget-utils.h"
#include "widgets/common/sl-wrap-box.h"
#include "widgets/compare/sl-compare-view.h"
#include "widgets/details/sl-details-view.h"
#include "widgets/events/sl-events-view.h"
#include "widgets/flame/sl-flame-controls.h"
#include "widgets/flame/sl-flame-view.h"
#include "widgets/overview/sl-overview-view.h"
#include "widgets/search/sl-match-list.h"
#include "widgets/search/sl-search-bar.h"
#include "widgets/shell/sl-follow-chip.h"
#include "widgets/shell/sl-notice.h"
#include "widgets/timeline/sl-longest-list.h"
#include "widgets/timeline/sl-mark-list.h"
#include "widgets/timeline/sl-minimap.h"
#include "widgets/timeline/sl-timeline-view.h"
#include "widgets/timeline/sl-track-finder.h"
#include "widgets/workloads/sl-profile-workloads.h"
#include "widgets/workloads/sl-workloads-view.h"

/* A boot's table begins with this share of its page, but no higher than this. */
#define PANEL_SHARE 0.34
#define MOST_PANEL_HEIGHT 270

/* A lower page would leave too little of the timeline above the list of matches. */
#define LEAST_HEIGHT_FOR_LIST 480

struct _SlTraceView
{
  AdwBin parent_instance;
  SlSession *session;
  gboolean shows_details[SL_N_PAGES];
  GtkWidget *timeline;

  AdwBin *notice_bin, *minimap_bin, *details_bin;
  GtkMenuButton *longest_button, *marks_button, *tracks_button;
  SlSearchBar *search_bar; /* made when it is first needed */
  GSimpleActionGroup *actions;
  GtkWidget *scene, *name, *facts, *progress, *stop_button, *range_chip, *range_label, *sort_label;
  GtkWidget *boot_legend, *boot_panel; /* or NULL */
  GtkBox *name_box;
  GtkWidget *toolbar;
  GtkStack *controls;
  GtkDropDown *sort, *colour;
  AdwViewStack *pages;
  GtkBox *timeline_box;
  GtkScrolledWindow *scroller;
  GMenuModel *span_menu, *main_menu;
};

G_DEFINE_FINAL_TYPE (SlTraceView, sl_trace_view, ADW_TYPE_BIN)

enum
{
  PROP_SHOWS_DETAILS = 1
};

static SlPage
present_page (SlTraceView *self)
{
  return self->session != NULL ? sl_view_state_peek (self->session->view)->page : SL_PAGE_TIMELINE;
}

static gboolean
is_profile (SlTraceView *self)
{
  return sl_store_get_profile (sl_session_get_store (self->session)) != NULL;
}

/* Of any page but the timeline. */
static AdwBin *
bin_of (SlTraceView *self, SlPage page)
{
  return ADW_BIN (adw_view_stack_get_child_by_name (self->pages, sl_page_names[page]));
}

AdwViewStack *
sl_trace_view_get_pages (SlTraceView *self)
{
  return self->pages;
}

GMenuModel *
sl_trace_view_get_menu (SlTraceView *self)
{
  return self->main_menu;
}

static char *
describe_trace (SlTraceView *self)
{
  const SlDocumentState *known = sl_session_peek (self->session);
  SlStore *store = sl_lod_tree_get_store (known->lod_tree);
  guint n_files = sl_document_get_inputs (self->session->document)->len;

  if (sl_store_get_profile (store) != NULL)
    return g_strjoin (" · ", sl_store_get_title (store),
                      known->status.duration > 0 ? sl_humanize_duration (known->status.duration).text : NULL, NULL);
  if (known->boot != NULL)
    return n_files > 1 ? g_strdup_printf (_ ("%s · %u files"), sl_store_get_title (store), n_files)
                       : g_strdup_printf ("%s · %s", sl_store_get_title (store),
                                          sl_humanize_duration (known->boot->time.to - known->boot->time.from).text);
  gboolean is_whole = sl_lod_tree_get_length (known->lod_tree) == known->status.n_segments && known->status.is_scanned;
  g_autofree char *what =
      known->status.n_subtraces > 1
          ? g_strdup_printf (_ ("%u files"), known->status.n_subtraces)
          : g_strstrip (g_strjoin (" ", sl_store_get_format (store)->texts.title, sl_store_get_version (store), NULL));
  g_autofree char *extent = is_whole || known->state == SL_FOLLOWING
                                ? g_strdup (sl_humanize_duration (known->status.time.to - known->status.time.from).text)
                                : sl_describe_progress (known->fraction, _ ("partly read"));

  return g_strjoin (" · ", what, extent, NULL);
}

static void
show_progress (SlTraceView *self)
{
  const SlDocumentState *known = sl_session_peek (self->session);
  gboolean is_reading = known->state == SL_READING;
  g_autofree char *facts = describe_trace (self);
  const char *stop = sl_document_is_recording (self->session->document) ? _ ("Stop Recording")
                     : is_reading                                       ? _ ("Cancel Reading")
                                                                        : _ ("Stop Following");

  gtk_label_set_text (GTK_LABEL (self->facts), facts);
  gtk_widget_set_tooltip_text (self->facts, facts);
  gtk_widget_set_visible (self->stop_button, is_reading || known->state == SL_FOLLOWING);
  gtk_widget_set_tooltip_text (self->stop_button, stop);
  sl_name_for_readers (self->stop_button, stop);
  gtk_widget_set_visible (self->progress, is_reading);
  if (known->fraction >= 0)
    gtk_progress_bar_set_fraction (GTK_PROGRESS_BAR (self->progress), known->fraction);
  else
    gtk_progress_bar_pulse (GTK_PROGRESS_BAR (self->progress));
}

static void
show_range (SlTraceView *self)
{
  SlRange range = sl_view_state_peek (self->session->view)->range;

  gtk_widget_set_visible (self->range_chip, !sl_range_is_empty (range));
  if (sl_range_is_empty (range))
    return;

  g_autofree char *text = sl_range_describe (range);
  gtk_label_set_text (GTK_LABEL (self->range_label), text);
}

void
sl_trace_view_focus_page (SlTraceView *self)
{
  gtk_widget_grab_focus (present_page (self) == SL_PAGE_TIMELINE
                             ? self->timeline
                             : adw_bin_get_child (bin_of (self, present_page (self))));
}

static void
make_longest_list (GtkMenuButton *button, gpointer self)
{
  if (gtk_menu_button_get_popover (button) == NULL)
    gtk_menu_button_set_popover (button, sl_longest_list_new (SL_TRACE_VIEW (self)->session));
}

/* Finding and marking */

static void
on_popover_closed (SlTraceView *self)
{
  if (gtk_widget_get_mapped (GTK_WIDGET (self)))
    sl_trace_view_focus_page (self);
}

static void
make_popover (GtkMenuButton *button, gpointer data)
{
  SlTraceView *self = data;

  if (gtk_menu_button_get_popover (button) != NULL)
    return;

  GtkWidget *popover = (button == self->marks_button ? sl_mark_list_new : sl_track_finder_new) (self->session);

  gtk_menu_button_set_popover (button, popover);
  g_signal_connect_object (popover, "closed", G_CALLBACK (on_popover_closed), self,
                           G_CONNECT_SWAPPED | G_CONNECT_AFTER);
}

/* A button that has just been shown has no place yet for its popover to point at. Waiting for the next frame would
 * lose the keys that are typed ahead. */
static void
lay_out_now (GtkWidget *widget)
{
  GtkWidget *bin = gtk_widget_get_parent (widget);
  GtkRequisition least;

  gtk_widget_get_preferred_size (widget, &least, NULL);
  gtk_widget_allocate (widget, MAX (gtk_widget_get_width (bin), least.width),
                       MAX (gtk_widget_get_height (bin), least.height), -1, NULL);
  gtk_widget_queue_resize (widget);
}

static void
pop_up (SlTraceView *self, GtkMenuButton *button)
{
  if (is_profile (self))
    return;
  if (!gtk_widget_is_visible (GTK_WIDGET (button)))
    sl_view_state_set_page (self->session->view, SL_PAGE_TIMELINE);
  if (gtk_widget_get_width (GTK_WIDGET (button)) == 0)
    lay_out_now (GTK_WIDGET (self));
  gtk_menu_button_popup (button);
}

void
sl_trace_view_show_longest (SlTraceView *self)
{
  pop_up (self, self->longest_button);
}

static void
on_marked (SlTraceView *self, const char *id)
{
  pop_up (self, self->marks_button);
  sl_mark_list_edit (SL_MARK_LIST (gtk_menu_button_get_popover (self->marks_button)), id);
}

static void
build_search (SlTraceView *self)
{
  if (self->search_bar != NULL)
    return;

  GtkWidget *list = sl_match_list_new (self->session);
  int height = gtk_widget_get_height (GTK_WIDGET (self->pages)); /* 0 after a reload */

  self->search_bar = sl_search_bar_new (self->session, list, height == 0 || height >= LEAST_HEIGHT_FOR_LIST);
  gtk_box_append (GTK_BOX (gtk_widget_get_parent (GTK_WIDGET (self->pages))), list);
  gtk_box_insert_child_after (GTK_BOX (gtk_widget_get_parent (self->scene)), GTK_WIDGET (self->search_bar),
                              self->scene);
}

static void
begin_search (SlTraceView *self)
{
  if (present_page (self) == SL_PAGE_OVERVIEW || is_profile (self))
    sl_view_state_set_page (self->session->view, is_profile (self) ? SL_PAGE_FLAME : SL_PAGE_TIMELINE);
  if (present_page (self) == SL_PAGE_FLAME)
    gtk_widget_activate_action (adw_bin_get_child (bin_of (self, SL_PAGE_FLAME)), "flame.search", NULL);
  else
    {
      build_search (self);
      sl_search_bar_begin (self->search_bar);
    }
}

static void
on_action (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  SlTraceView *self = data;
  const char *name = g_action_get_name (G_ACTION (action));

  if (g_str_equal (name, "search"))
    begin_search (self);
  else if (g_str_equal (name, "focus-page"))
    sl_trace_view_focus_page (self);
  else
    pop_up (self, g_str_equal (name, "marks") ? self->marks_button : self->tracks_button);
}

GActionGroup *
sl_trace_view_get_actions (SlTraceView *self)
{
  return G_ACTION_GROUP (self->actions);
}

/* Pages */

/* With a child hidden, GtkPaned 4.8 goes on taking the clicks where its handle was. */
static void
show_pane (GtkWidget *pane, gboolean is_shown)
{
  g_autoptr (GListModel) controllers = gtk_widget_observe_controllers (gtk_widget_get_parent (pane));

  gtk_widget_set_visible (pane, is_shown);
  for (guint i = 0; i < g_list_model_get_n_items (controllers); i++)
    {
      g_autoptr (GObject) controller = g_list_model_get_item (controllers, i);

      if (GTK_IS_GESTURE_DRAG (controller))
        gtk_event_controller_set_propagation_phase (GTK_EVENT_CONTROLLER (controller),
                                                    is_shown ? GTK_PHASE_CAPTURE : GTK_PHASE_NONE);
    }
}

/* A page takes about as long to build as all the rest, and the first picture need not wait for it. */
static void
build_page (SlTraceView *self, SlPage page)
{
  GtkWidget *view, *controls;

  if (page == SL_PAGE_FLAME || (page == SL_PAGE_WORKLOADS && is_profile (self)))
    {
      view = (page == SL_PAGE_FLAME ? sl_flame_view_new : sl_profile_workloads_new) (self->session);
      controls = sl_flame_controls_new (self->session, page == SL_PAGE_FLAME);
    }
  else if (page == SL_PAGE_WORKLOADS)
    controls = sl_workloads_view_get_controls (SL_WORKLOADS_VIEW (view = sl_workloads_view_new (self->session)));
  else if (page == SL_PAGE_EVENTS)
    controls = sl_events_view_get_controls (SL_EVENTS_VIEW (view = sl_events_view_new (self->session)));
  else if (page == SL_PAGE_OVERVIEW)
    controls = sl_overview_view_get_controls (SL_OVERVIEW_VIEW (view = sl_overview_view_new (self->session)));
  else
    {
      view = sl_compare_view_new (self->session);
      controls = adw_bin_new ();
    }

  adw_bin_set_child (bin_of (self, page), view);
  gtk_stack_add_named (self->controls, controls, sl_page_names[page]);
}

static void
show_page (SlTraceView *self)
{
  SlPage page = present_page (self);

  if (page != SL_PAGE_TIMELINE && adw_bin_get_child (bin_of (self, page)) == NULL)
    build_page (self, page);
  for (SlPage each = 0; each < SL_N_PAGES; each++)
    adw_view_stack_page_set_visible (
        adw_view_stack_get_page (self->pages, adw_view_stack_get_child_by_name (self->pages, sl_page_names[each])),
        sl_view_state_has_page (self->session->view, each));
  if (g_str_equal (gtk_stack_get_visible_child_name (self->controls), sl_page_names[page]))
    return;

  gtk_widget_set_visible (self->scene, page != SL_PAGE_COMPARE);
  gtk_widget_set_visible (self->toolbar, page != SL_PAGE_COMPARE);
  if (self->boot_panel != NULL)
    {
      gtk_widget_set_visible (self->boot_legend, page == SL_PAGE_TIMELINE);
      gtk_widget_set_hexpand (GTK_WIDGET (self->controls), page != SL_PAGE_TIMELINE);
      show_pane (self->boot_panel, page == SL_PAGE_TIMELINE);
    }
  gtk_widget_set_visible (GTK_WIDGET (self->longest_button), (page == SL_PAGE_TIMELINE || page == SL_PAGE_EVENTS)
                                                                 && self->boot_panel == NULL && !is_profile (self));
  gtk_widget_set_visible (GTK_WIDGET (self->marks_button), page == SL_PAGE_TIMELINE || page == SL_PAGE_EVENTS);
  gtk_widget_set_visible (GTK_WIDGET (self->tracks_button), page == SL_PAGE_TIMELINE);
  gtk_widget_set_halign (GTK_WIDGET (self->controls),
                         page == SL_PAGE_FLAME || page == SL_PAGE_OVERVIEW ? GTK_ALIGN_FILL : GTK_ALIGN_END);
  gtk_stack_set_visible_child_name (self->controls, sl_page_names[page]);
  adw_view_stack_set_visible_child_name (self->pages, sl_page_names[page]);
  g_object_set (self, "shows-details", self->shows_details[page], NULL);
  sl_trace_view_focus_page (self);
}

static void
on_view_changed (SlTraceView *self)
{
  const SlViewValues *values = sl_view_state_peek (self->session->view);

  show_range (self);
  show_page (self);
  gtk_drop_down_set_selected (self->sort, values->order);

  if (values->search != NULL)
    build_search (self);
}

static void
on_page_switched (SlTraceView *self)
{
  for (SlPage page = 0; self->session != NULL && page < SL_N_PAGES; page++)
    if (page != present_page (self)
        && g_strcmp0 (adw_view_stack_get_visible_child_name (self->pages), sl_page_names[page]) == 0)
      sl_view_state_set_page (self->session->view, page);
}

static void
on_sort_chosen (SlTraceView *self)
{
  SlOrder order = (SlOrder) gtk_drop_down_get_selected (self->sort);

  if (order != sl_view_state_peek (self->session->view)->order)
    sl_view_state_sort (self->session->view, order);
}

/* A boot has its legend in the toolbar and a table below. Details begin closed, as the chart needs the width. */
static void
arrange_for_boot (SlTraceView *self)
{
  g_autoptr (GtkStringList) colourings =
      gtk_string_list_new ((const char *[]){ _ ("Kind"), _ ("Name"), _ ("Waste"), NULL });
  g_autoptr (GtkWidget) body = g_object_ref (gtk_widget_get_parent (GTK_WIDGET (self->details_bin)));
  GtkBox *column = GTK_BOX (gtk_widget_get_parent (body));

  gtk_box_remove (column, body);
  self->boot_panel = sl_boot_panel_new (self->session);

  GtkWidget *paned =
      g_object_new (GTK_TYPE_PANED, "orientation", GTK_ORIENTATION_VERTICAL, "vexpand", TRUE, "start-child", body,
                    "end-child", self->boot_panel, "shrink-start-child", FALSE, "shrink-end-child", FALSE, NULL);
  sl_paned_divide (GTK_PANED (paned), 1 - PANEL_SHARE, MOST_PANEL_HEIGHT);
  gtk_box_append (column, paned);

  self->boot_legend = sl_boot_legend_new (self->session);
  gtk_widget_insert_after (self->boot_legend, self->toolbar, self->range_chip);
  gtk_widget_set_hexpand (GTK_WIDGET (self->controls), FALSE);
  gtk_widget_set_visible (GTK_WIDGET (self->longest_button), FALSE);
  gtk_widget_set_visible (self->sort_label, FALSE);
  gtk_widget_set_visible (GTK_WIDGET (self->sort), FALSE);
  gtk_drop_down_set_model (self->colour, G_LIST_MODEL (colourings));
  self->shows_details[SL_PAGE_TIMELINE] = FALSE;
}

/* A profile has no time, and so none of what shows it. */
static void
arrange_for_profile (SlTraceView *self)
{
  gtk_widget_set_visible (GTK_WIDGET (self->minimap_bin), FALSE);
  g_object_set (self->name_box, "hexpand", TRUE, "margin-bottom", 6, NULL);
}

GtkWidget *
sl_trace_view_new (SlSession *session)
{
  SlTraceView *self = g_object_new (SL_TYPE_TRACE_VIEW, NULL);
  SlDocument *document = session->document;

  self->session = g_object_ref (session);
  self->timeline = sl_timeline_view_new (session, self->span_menu);
  gtk_scrolled_window_set_child (self->scroller, self->timeline);
  if (sl_session_peek (session)->boot != NULL)
    arrange_for_boot (self);
  else if (is_profile (self))
    arrange_for_profile (self);
  else
    gtk_box_append (self->timeline_box, sl_timeline_view_new_legend (SL_TIMELINE_VIEW (self->timeline)));
  g_object_set (self, "shows-details", self->shows_details[present_page (self)], NULL);

  GtkWidget *notes = sl_notice_new_for_routine (document);
  if (notes != NULL)
    gtk_box_append (self->name_box, notes);
  gtk_widget_insert_after (sl_brush_chip_new (session, TRUE), self->toolbar, self->range_chip);
  gtk_widget_insert_after (sl_path_chip_new (session), self->toolbar, self->range_chip);
  gtk_widget_insert_after (sl_follow_chip_new (session), self->toolbar, NULL);
  adw_bin_set_child (self->notice_bin, sl_notice_new (document));
  adw_bin_set_child (self->minimap_bin, sl_minimap_new (session));
  adw_bin_set_child (self->details_bin, sl_details_view_new (session));
  sl_label_set (self->name, sl_document_get_name (document));
  gtk_widget_set_tooltip_text (self->name, gtk_label_get_text (GTK_LABEL (self->name)));

  sl_view_state_watch (session->view, "page range order search is-comparing", G_CALLBACK (on_view_changed), self,
                       G_CONNECT_DEFAULT);
  g_signal_connect_object (session->marks, "marked", G_CALLBACK (on_marked), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (document, "changed", G_CALLBACK (show_progress), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (self->stop_button, "clicked", G_CALLBACK (sl_document_stop), document, G_CONNECT_SWAPPED);
  g_signal_connect_object (self->pages, "notify::visible-child", G_CALLBACK (on_page_switched), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (self->sort, "notify::selected", G_CALLBACK (on_sort_chosen), self, G_CONNECT_SWAPPED);
  g_object_bind_property (session->view, "colouring", self->colour, "selected",
                          G_BINDING_BIDIRECTIONAL | G_BINDING_SYNC_CREATE);
  show_progress (self);
  on_view_changed (self);
  return GTK_WIDGET (self);
}

static void
sl_trace_view_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  SlTraceView *self = SL_TRACE_VIEW (object);
  g_value_set_boolean (value, self->shows_details[present_page (self)]);
}

static void
sl_trace_view_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  SlTraceView *self = SL_TRACE_VIEW (object);

  self->shows_details[present_page (self)] = g_value_get_boolean (value);
  show_pane (GTK_WIDGET (self->details_bin), g_value_get_boolean (value));
}

static void
sl_trace_view_dispose (GObject *object)
{
  g_clear_object (&SL_TRACE_VIEW (object)->session);
  g_clear_object (&SL_TRACE_VIEW (object)->actions);
  G_OBJECT_CLASS (sl_trace_view_parent_class)->dispose (object);
}

static void
sl_trace_view_class_init (SlTraceViewClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->dispose = sl_trace_view_dispose;
  object_class->get_property = sl_trace_view_get_property;
  object_class->set_property = sl_trace_view_set_property;
  g_object_class_install_property (
      object_class, PROP_SHOWS_DETAILS,
      g_param_spec_boolean ("shows-details", NULL, NULL, TRUE, G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS));
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "trace.clear", NULL);

  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_f, GDK_CONTROL_MASK, "view.search", NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_slash, 0, "view.search", NULL);
  g_type_ensure (SL_TYPE_WRAP_BOX);
  gtk_widget_class_set_template_from_resource (widget_class, "/org/spanlight/Spanlight/sl-trace-view.ui");
  gtk_widget_class_bind_template_child (widget_class, SlTraceView, notice_bin);
  gtk_widget_class_bind_template_child (widget_class, SlTraceView, scene);
  gtk_widget_class_bind_template_child (widget_class, SlTraceView, minimap_bin);
  gtk_widget_class_bind_template_child (widget_class, SlTraceView, longest_button);
  gtk_widget_class_bind_template_child (widget_class, SlTraceView, marks_button);
  gtk_widget_class_bind_template_child (widget_class, SlTraceView, tracks_button);
  gtk_widget_class_bind_template_child (widget_class, SlTraceView, details_bin);
  gtk_widget_class_bind_template_child (widget_class, SlTraceView, name);
  gtk_widget_class_bind_template_child (widget_class, SlTraceView, facts);
  gtk_widget_class_bind_template_child (widget_class, SlTraceView, progress);
  gtk_widget_class_bind_template_child (widget_class, SlTraceView, stop_button);
  gtk_widget_class_bind_template_child (widget_class, SlTraceView, range_chip);
  gtk_widget_class_bind_template_child (widget_class, SlTraceView, range_label);
  gtk_widget_class_bind_template_child (widget_class, SlTraceView, controls);
  gtk_widget_class_bind_template_child (widget_class, SlTraceView, sort);
  gtk_widget_class_bind_template_child (widget_class, SlTraceView, sort_label);
  gtk_widget_class_bind_template_child (widget_class, SlTraceView, name_box);
  gtk_widget_class_bind_template_child (widget_class, SlTraceView, toolbar);
  gtk_widget_class_bind_template_child (widget_class, SlTraceView, colour);
  gtk_widget_class_bind_template_child (widget_class, SlTraceView, pages);
  gtk_widget_class_bind_template_child (widget_class, SlTraceView, timeline_box);
  gtk_widget_class_bind_template_child (widget_class, SlTraceView, scroller);
  gtk_widget_class_bind_template_child (widget_class, SlTraceView, span_menu);
  gtk_widget_class_bind_template_child (widget_class, SlTraceView, main_menu);
}

static void
sl_trace_view_init (SlTraceView *self)
{
  static const GActionEntry entries[] = {
    { "search", on_action }, { "focus-page", on_action }, { "marks", on_action }, { "find-track", on_action }
  };

  self->actions = g_simple_action_group_new ();
  g_action_map_add_action_entries (G_ACTION_MAP (self->actions), entries, G_N_ELEMENTS (entries), self);
  self->shows_details[SL_PAGE_TIMELINE] = self->shows_details[SL_PAGE_EVENTS] = TRUE;
  gtk_widget_init_template (GTK_WIDGET (self));
  adw_view_stack_set_visible_child_name (self->pages, sl_page_names[SL_PAGE_TIMELINE]);
  /* The minimap stays above the timeline's spans. */
  gtk_widget_set_direction (gtk_widget_get_parent (GTK_WIDGET (self->minimap_bin)), GTK_TEXT_DIR_LTR);
  sl_name_for_readers (self->progress, _ ("Reading the trace"));
  gtk_menu_button_set_create_popup_func (self->longest_button, make_longest_list, self, NULL);
  gtk_menu_button_set_create_popup_func (self->marks_button, make_popover, self, NULL);
  gtk_menu_button_set_create_popup_func (self->tracks_button, make_popover, self, NULL);
}
