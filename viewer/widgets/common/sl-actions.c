#include "widgets/common/sl-actions.h"

#include <glib/gi18n-lib.h>
#include <gtk/gtk.h>

#include "text/sl-humanize.h"

#define ZOOM_STEP 2.0
#define PAN_STEP 0.25

typedef enum
{
  ALWAYS,
  WITH_TIMELINE,
  WITH_WORKLOADS,
  WITH_EVENTS,
  WITH_SELECTION,
  WITH_TARGET,
  WITH_RANGE,
  WITH_DETAILS,
  WITH_EVENT,
  WITH_ANYTHING,
  WITH_CHILDREN,
  WITH_PAST,
  WITH_FUTURE,
  WITH_BOOT,
  WITH_BOOT_SELECTION,
  WITH_MOVED_END,
  WITH_COLLAPSED_FIRMWARE,
  WITH_SHOWN_FIRMWARE,
  WITH_HOLDER,
  WITH_OWN_TRACK,
  WITH_WAKER,
  WITH_PATH,
  WITH_PATH_TO_FOLLOW,
  WITH_STEP,
  WITH_OTHER,
  WITH_BRUSH,
  WITH_SEARCH,
  WITH_ROW,
  WITH_TASK
} Condition;

typedef struct
{
  const char *name;
  void (*run) (SlSession *session, int argument);
  int argument;
  Condition condition;
} Action;

static SlRange
selected_time (SlSession *session)
{
  const SlSpanRef *selection = &sl_view_state_peek (session->view)->selection;
  return selection->row != SL_NONE ? (SlRange){ selection->start, selection->end } : SL_RANGE_EMPTY;
}

/* The selection stays put if it is in view. */
static void
zoom (SlSession *session, int direction)
{
  SlRange view = sl_view_state_peek (session->view)->view, around = selected_time (session);

  around = sl_range_meets (around, view) ? (SlRange){ MAX (around.from, view.from), MIN (around.to, view.to) } : view;
  sl_view_state_zoom (session->view, direction > 0 ? 1 / ZOOM_STEP : ZOOM_STEP,
                      around.from + (around.to - around.from) / 2);
}

static void
pan (SlSession *session, int direction)
{
  sl_view_state_pan (session->view, direction * PAN_STEP);
}

static void
zoom_to_all (SlSession *session, int unused)
{
  sl_view_state_fit (session->view, sl_view_state_get_extent (session->view));
}

static void
zoom_to_range (SlSession *session, int unused)
{
  sl_view_state_fit (session->view, sl_view_state_peek (session->view)->range);
}

static void
zoom_to_target (SlSession *session, int unused)
{
  SlRange time = selected_time (session);
  sl_view_state_fit (session->view, sl_range_is_empty (time) ? sl_view_state_peek (session->view)->range : time);
}

static void
range_from_span (SlSession *session, int unused)
{
  SlRange time = selected_time (session);

  if (time.from == time.to)
    return;
  sl_view_state_remember (session->view);
  sl_view_state_set_range (session->view, time);
}

static void
clear_range (SlSession *session, int unused)
{
  sl_view_state_remember (session->view);
  sl_view_state_set_range (session->view, SL_RANGE_EMPTY);
}

static void
clear_selection (SlSession *session, int unused)
{
  sl_selection_select (session->selection, &SL_NO_SPAN);
}

static void
hide_path (SlSession *session, int unused)
{
  g_object_set (session->view, "path-time", SL_NO_CURSOR, NULL);
}

/* It opens at what took the most time. Once it is open, it goes on by one step, and round at either end. */
static void
follow_path (SlSession *session, int direction)
{
  const SlCriticalPath *path = sl_selection_get_details (session->selection)->path;
  const SlCriticalStep *step = sl_selection_get_step (session->selection);

  sl_selection_show_step (
      session->selection,
      &path->steps.at[step == NULL ? path->shares.at[0].longest
                                   : (step - path->steps.at + path->steps.len + direction) % path->steps.len]);
}

static void
clear_brush (SlSession *session, int unused)
{
  sl_view_state_clear_brush (session->view);
}

/* The search goes first. The brush comes next on its own pages, and last on the others. */
static void
clear (SlSession *session, int unused)
{
  const SlViewValues *values = sl_view_state_peek (session->view);
  gboolean has_other = values->selection.row != SL_NONE || values->has_event || !sl_range_is_empty (values->range);

  if (values->search != NULL)
    sl_view_state_set_search (session->view, "");
  else if (sl_brush_is_set (values->brush)
           && (values->page == SL_PAGE_WORKLOADS || values->page == SL_PAGE_COMPARE || !has_other))
    sl_view_state_clear_brush (session->view);
  else if (values->path_time != SL_NO_CURSOR)
    hide_path (session, 0);
  else if (sl_view_state_peek (session->view)->selection.row != SL_NONE
           || sl_view_state_peek (session->view)->has_event)
    sl_selection_select (session->selection, &SL_NO_SPAN);
  else
    clear_range (session, 0);
}

static void
move (SlSession *session, int how)
{
  sl_selection_move (session->selection, &sl_view_state_peek (session->view)->selection, (SlMove) how);
}

static void
copy (SlSession *session, int unused)
{
  const SlEventRecord *event = sl_selection_get_event (session->selection);
  g_autofree char *text = event != NULL ? sl_event_record_describe (event)
                                        : sl_details_describe (sl_selection_get_details (session->selection));

  gdk_clipboard_set_text (gdk_display_get_clipboard (gdk_display_get_default ()), text);
  sl_view_state_say (session->view, event != NULL ? _ ("Event copied") : _ ("Span copied"));
}

static void
use_children (SlSession *session, int unused)
{
  g_autoptr (SlRule) rule =
      sl_rule_new (SL_RULE_UNDER, sl_selection_get_details (session->selection)->callsite->name, NULL);

  sl_document_set_workload (session->document, rule);
  sl_view_state_say (session->view, _ ("Its children are now the workloads"));
}

static void
collapse_all (SlSession *session, int is_collapsed)
{
  sl_view_state_collapse (session->view, SL_NONE, is_collapsed);
}

static void
show_page (SlSession *session, int page)
{
  if (sl_view_state_peek (session->view)->page != (SlPage) page)
    sl_view_state_remember (session->view);
  sl_view_state_set_page (session->view, (SlPage) page);
}

static void
show_event (SlSession *session, int unused)
{
  sl_selection_show_event (session->selection);
}

static void
zoom_to_boot (SlSession *session, int unused)
{
  sl_view_state_fit_boot (session->view);
}

static void
move_boot_end (SlSession *session, int is_to_selection)
{
  sl_view_state_remember (session->view);
  sl_view_state_set_boot_end (session->view, is_to_selection ? selected_time (session).to : SL_TIME_MAX);
}

static void
follow (SlSession *session, int unused)
{
  sl_selection_move (session->selection, &sl_selection_get_details (session->selection)->source.place, SL_MOVE_HERE);
}

static void
follow_waker (SlSession *session, int unused)
{
  sl_selection_follow_waker (session->selection);
}

static void
compare_ranges (SlSession *session, int unused)
{
  sl_view_state_remember (session->view);
  sl_session_compare (session, session->document);
}

static void
swap_sides (SlSession *session, int unused)
{
  sl_session_swap_sides (session);
}

static void
search_task (SlSession *session, int unused)
{
  g_autofree char *query =
      g_strdup_printf ("task:%" G_GUINT64_FORMAT, sl_selection_get_details (session->selection)->task_id);

  sl_view_state_set_search (session->view, query);
}

static void
mark (SlSession *session, int unused)
{
  sl_marks_add (session->marks);
}

static void
pin (SlSession *session, int unused)
{
  sl_marks_toggle_pin (session->marks, sl_view_state_get_chosen_row (session->view));
}

static void
step (SlSession *session, int direction)
{
  sl_searcher_step (session->searcher, direction);
}

static void
show_firmware (SlSession *session, int is_shown)
{
  sl_view_state_show_firmware (session->view, is_shown);
}

static void
travel (SlSession *session, int direction)
{
  sl_view_state_travel (session->view, direction);
}

static const Action actions[] = {
  { "next-match", step, 1, WITH_SEARCH },
  { "previous-match", step, -1, WITH_SEARCH },
  { "search-task", search_task, 0, WITH_TASK },
  { "mark", mark, 0, WITH_TIMELINE },
  { "pin", pin, 0, WITH_ROW },
  { "zoom-in", zoom, 1, WITH_TIMELINE },
  { "zoom-out", zoom, -1, WITH_TIMELINE },
  { "zoom-to-all", zoom_to_all, 0, WITH_TIMELINE },
  { "zoom-to-selection", zoom_to_target, 0, WITH_TARGET },
  { "zoom-to-range", zoom_to_range, 0, WITH_RANGE },
  { "pan-left", pan, -1, WITH_TIMELINE },
  { "pan-right", pan, 1, WITH_TIMELINE },
  { "range-from-span", range_from_span, 0, WITH_SELECTION },
  { "clear-range", clear_range, 0, WITH_RANGE },
  { "clear-selection", clear_selection, 0, WITH_DETAILS },
  { "clear", clear, 0, WITH_ANYTHING },
  { "select-previous", move, SL_MOVE_PREVIOUS, WITH_SELECTION },
  { "select-next", move, SL_MOVE_NEXT, WITH_SELECTION },
  { "select-parent", move, SL_MOVE_PARENT, WITH_SELECTION },
  { "select-child", move, SL_MOVE_CHILD, WITH_SELECTION },
  { "select-previous-namesake", move, SL_MOVE_PREVIOUS_SAME_NAME, WITH_SELECTION },
  { "select-next-namesake", move, SL_MOVE_NEXT_SAME_NAME, WITH_SELECTION },
  { "copy", copy, 0, WITH_DETAILS },
  { "use-children", use_children, 0, WITH_CHILDREN },
  { "fold-all", collapse_all, TRUE, WITH_TIMELINE },
  { "unfold-all", collapse_all, FALSE, WITH_TIMELINE },
  { "show-timeline", show_page, SL_PAGE_TIMELINE, WITH_TIMELINE },
  { "show-flame", show_page, SL_PAGE_FLAME, ALWAYS },
  { "show-workloads", show_page, SL_PAGE_WORKLOADS, WITH_WORKLOADS },
  { "show-events", show_page, SL_PAGE_EVENTS, WITH_EVENTS },
  { "show-overview", show_page, SL_PAGE_OVERVIEW, ALWAYS },
  { "show-event", show_event, 0, WITH_EVENT },
  { "zoom-to-boot", zoom_to_boot, 0, WITH_BOOT },
  { "show-firmware", show_firmware, TRUE, WITH_COLLAPSED_FIRMWARE },
  { "fold-firmware", show_firmware, FALSE, WITH_SHOWN_FIRMWARE },
  { "end-boot-here", move_boot_end, TRUE, WITH_BOOT_SELECTION },
  { "restore-boot-end", move_boot_end, FALSE, WITH_MOVED_END },
  { "follow-wait", follow, 0, WITH_HOLDER },
  { "follow-call", follow, 0, WITH_OWN_TRACK },
  { "follow-waker", follow_waker, 0, WITH_WAKER },
  { "show-path", follow_path, 0, WITH_PATH },
  { "follow-path", follow_path, -1, WITH_PATH_TO_FOLLOW },
  { "next-step", follow_path, 1, WITH_STEP },
  { "compare-ranges", compare_ranges, 0, WITH_TIMELINE },
  { "show-compare", show_page, SL_PAGE_COMPARE, WITH_OTHER },
  { "swap-sides", swap_sides, 0, WITH_OTHER },
  { "clear-brush", clear_brush, 0, WITH_BRUSH },
  { "back", travel, -1, WITH_PAST },
  { "forward", travel, 1, WITH_FUTURE },
};

static gboolean
holds (SlSession *session, Condition condition)
{
  const SlDetails *details = sl_selection_get_details (session->selection);
  gboolean has_selection = sl_view_state_peek (session->view)->selection.row != SL_NONE;
  gboolean has_range = !sl_range_is_empty (sl_view_state_peek (session->view)->range);
  SlBootView view = sl_view_state_get_boot_view (session->view);
  gboolean has_path = view.boot != NULL && view.boot->frames.len > 0;
  gboolean has_source = details != NULL && details->source.name != NULL;
  gboolean has_step = sl_selection_get_step (session->selection) != NULL;
  const gboolean truths[] = {
    [ALWAYS] = TRUE,
    [WITH_TIMELINE] = sl_view_state_has_page (session->view, SL_PAGE_TIMELINE),
    [WITH_WORKLOADS] = sl_view_state_has_page (session->view, SL_PAGE_WORKLOADS),
    [WITH_EVENTS] = sl_view_state_has_page (session->view, SL_PAGE_EVENTS),
    [WITH_SELECTION] = has_selection,
    [WITH_TARGET] = has_selection || has_range,
    [WITH_RANGE] = has_range,
    [WITH_DETAILS] = details != NULL || sl_selection_get_event (session->selection) != NULL,
    [WITH_EVENT] = sl_view_state_peek (session->view)->has_event,
    [WITH_WAKER] = details != NULL && details->waker.place.row != SL_NONE,
    [WITH_PATH] = details != NULL && details->path != NULL,
    [WITH_PATH_TO_FOLLOW] = has_step || (details != NULL && details->path != NULL && details->path->depth > 0),
    [WITH_STEP] = has_step,
    [WITH_OTHER] = sl_session_get_other (session) != NULL,
    [WITH_BRUSH] = sl_brush_is_set (sl_view_state_peek (session->view)->brush),
    [WITH_SEARCH] = sl_searcher_peek (session->searcher)->filter != NULL
                    && sl_store_get_profile (sl_session_get_store (session)) == NULL,
    [WITH_ROW] = sl_view_state_get_chosen_row (session->view) != SL_NONE,
    [WITH_TASK] = details != NULL && details->task_id != 0,
    [WITH_ANYTHING] = sl_view_state_peek (session->view)->search != NULL
                      || sl_brush_is_set (sl_view_state_peek (session->view)->brush) || has_selection || has_range
                      || sl_view_state_peek (session->view)->has_event,
    [WITH_CHILDREN] = details != NULL && details->descendants.len > 0 && details->kind == SL_KIND_REGION,
    [WITH_PAST] = sl_view_state_can_travel (session->view, -1),
    [WITH_FUTURE] = sl_view_state_can_travel (session->view, 1),
    [WITH_BOOT] = has_path,
    [WITH_BOOT_SELECTION] = has_path && has_selection,
    [WITH_MOVED_END] = has_path && view.end < view.boot->time.to,
    [WITH_COLLAPSED_FIRMWARE] = sl_boot_view_collapses_firmware (&view),
    [WITH_SHOWN_FIRMWARE] = has_path && view.shows_firmware,
    [WITH_HOLDER] = has_source && details->callsite->category == SL_CATEGORY_WAIT,
    [WITH_OWN_TRACK] = has_source && details->callsite->category != SL_CATEGORY_WAIT,
  };

  return truths[condition];
}

static void
update (GActionMap *group)
{
  SlSession *session = g_object_get_data (G_OBJECT (group), "session");
  for (gsize i = 0; i < G_N_ELEMENTS (actions); i++)
    g_simple_action_set_enabled (G_SIMPLE_ACTION (g_action_map_lookup_action (group, actions[i].name)),
                                 holds (session, actions[i].condition));

  GSimpleAction *hiding = G_SIMPLE_ACTION (g_action_map_lookup_action (group, "hide-idle"));

  g_simple_action_set_enabled (hiding, holds (session, WITH_RANGE));
  g_simple_action_set_state (hiding, g_variant_new_boolean (sl_view_state_peek (session->view)->hides_idle));

  GSimpleAction *sampling = G_SIMPLE_ACTION (g_action_map_lookup_action (group, "show-samples"));
  const SlLayout *layout = sl_view_state_get_layout (session->view);

  g_simple_action_set_enabled (sampling, layout != NULL && sl_layout_has_samples (layout));
  g_simple_action_set_state (sampling, g_variant_new_boolean (layout != NULL && sl_layout_shows_samples (layout)));
}

static void
on_sampling_toggled (SlSession *session, GVariant *state, GSimpleAction *action)
{
  sl_view_state_show_samples (session->view, g_variant_get_boolean (state));
  g_simple_action_set_state (action, state);
}

static void
on_hiding_toggled (SlSession *session, GVariant *state)
{
  g_object_set (session->view, "hides-idle", g_variant_get_boolean (state), NULL);
}

static void
on_activate (GAction *activated, GVariant *parameter, SlSession *session)
{
  for (gsize i = 0; i < G_N_ELEMENTS (actions); i++)
    if (g_str_equal (actions[i].name, g_action_get_name (activated)))
      actions[i].run (session, actions[i].argument);
}

static void
show_named (SlSession *session, GVariant *name)
{
  g_autofree char *query = sl_filter_quote ("", g_variant_get_string (name, NULL));

  show_page (session, SL_PAGE_TIMELINE);
  sl_view_state_set_search (session->view, query);
}

static void
show_path_of (SlSession *session, GVariant *example)
{
  SlSpanRef span;
  gint64 time;

  g_variant_get (example, "(uixxx)", &span.row, &span.lane, &span.start, &span.end, &time);
  sl_selection_show_path (session->selection, &span, time);
}

GSimpleActionGroup *
sl_actions_new (SlSession *session)
{
  g_autoptr (GSimpleAction) path_of = g_simple_action_new ("show-path-of", G_VARIANT_TYPE ("(uixxx)"));
  GSimpleActionGroup *group = g_simple_action_group_new ();
  g_autoptr (GSimpleAction) named = g_simple_action_new ("show-named", G_VARIANT_TYPE_STRING);

  g_autoptr (GSimpleAction) hiding = g_simple_action_new_stateful ("hide-idle", NULL, g_variant_new_boolean (FALSE));
  g_autoptr (GSimpleAction) sampling =
      g_simple_action_new_stateful ("show-samples", NULL, g_variant_new_boolean (FALSE));
  g_autoptr (GPropertyAction) only_matches = g_property_action_new ("only-matches", session->view, "only-matches");

  g_signal_connect_object (named, "activate", G_CALLBACK (show_named), session, G_CONNECT_SWAPPED);
  g_signal_connect_object (hiding, "change-state", G_CALLBACK (on_hiding_toggled), session, G_CONNECT_SWAPPED);
  g_signal_connect_object (path_of, "activate", G_CALLBACK (show_path_of), session, G_CONNECT_SWAPPED);
  g_action_map_add_action (G_ACTION_MAP (group), G_ACTION (path_of));
  g_action_map_add_action (G_ACTION_MAP (group), G_ACTION (named));
  g_signal_connect_object (sampling, "change-state", G_CALLBACK (on_sampling_toggled), session, G_CONNECT_SWAPPED);
  g_action_map_add_action (G_ACTION_MAP (group), G_ACTION (sampling));
  g_action_map_add_action (G_ACTION_MAP (group), G_ACTION (hiding));
  g_action_map_add_action (G_ACTION_MAP (group), G_ACTION (only_matches));

  for (gsize i = 0; i < G_N_ELEMENTS (actions); i++)
    {
      g_autoptr (GSimpleAction) action = g_simple_action_new (actions[i].name, NULL);
      g_signal_connect_object (action, "activate", G_CALLBACK (on_activate), session, 0);
      g_action_map_add_action (G_ACTION_MAP (group), G_ACTION (action));
    }
  g_object_set_data_full (G_OBJECT (group), "session", g_object_ref (session), g_object_unref);
  g_signal_connect_object (session->view, "notify", G_CALLBACK (update), group, G_CONNECT_SWAPPED);
  g_signal_connect_object (session->selection, "changed", G_CALLBACK (update), group, G_CONNECT_SWAPPED);
  g_signal_connect_object (session->document, "changed", G_CALLBACK (update), group, G_CONNECT_SWAPPED);
  update (G_ACTION_MAP (group));
  return group;
}
