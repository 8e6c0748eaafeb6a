#include "widgets/details/sl-details-view.h"

#include <glib/gi18n-lib.h>

#include "text/sl-humanize.h"
#include "widgets/common/sl-section.h"
#include "widgets/common/sl-widget-utils.h"
#include "widgets/details/sl-chart-sections.h"
#include "widgets/details/sl-event-sections.h"
#include "widgets/details/sl-path-sections.h"
#include "widgets/details/sl-range-details.h"
#include "widgets/details/sl-task-log-section.h"

#define MAX_LINES 14

/* Details that come sooner than this replace the old ones with no blank between. */
#define BLANK_DELAY_MS 200

/* The address of the link to the waker. The others are numbers. */
#define WAKER_LINK "waker"

typedef struct
{
  SlSpanRef place;
  gboolean is_exact; /* otherwise it is the span that is open at its start */
} Link;

struct _SlDetailsView
{
  AdwBin parent_instance;
  SlSession *session;
  GtkBox *content;
  SL_VEC (Link) links;
  guint rebuild_id;
};

G_DEFINE_FINAL_TYPE (SlDetailsView, sl_details_view, ADW_TYPE_BIN)

/* Links */

static gboolean
on_link (SlDetailsView *self, const char *uri)
{
  if (g_str_equal (uri, WAKER_LINK))
    return gtk_widget_activate_action (GTK_WIDGET (self), "trace.follow-waker", NULL);

  Link link = self->links.at[g_ascii_strtoull (uri, NULL, 10)];

  if (link.is_exact)
    sl_selection_show (self->session->selection, &link.place);
  else
    sl_selection_move (self->session->selection, &link.place, SL_MOVE_HERE);
  return GDK_EVENT_STOP;
}

static char *
link_markup (SlDetailsView *self, const char *name, const SlSpanRef *place, gboolean is_exact)
{
  g_autofree char *printable = sl_text_printable (name);

  *sl_vec_push (&self->links) = (Link){ *place, is_exact };
  return g_markup_printf_escaped ("<a href=\"%u\">%s</a>", self->links.len - 1, printable);
}

static GtkWidget *
with_links (SlDetailsView *self, GtkWidget *label, const char *markup)
{
  gtk_label_set_markup (GTK_LABEL (label), markup);
  g_signal_connect_object (label, "activate-link", G_CALLBACK (on_link), self, G_CONNECT_SWAPPED);
  return label;
}

static GtkWidget *
link_new (SlDetailsView *self, const char *name, const SlSpanRef *place, gboolean is_exact)
{
  if (place->row == SL_NONE)
    return sl_shortened (sl_text_new (name, NULL), PANGO_ELLIPSIZE_END);

  g_autofree char *markup = link_markup (self, name, place, is_exact);
  return with_links (self, sl_shortened (sl_label_new (name, NULL), PANGO_ELLIPSIZE_END), markup);
}

/* Sections */

static guint
hue_of (const SlDetails *details)
{
  if (details->callsite->category != SL_CATEGORY_NONE)
    return sl_hue_of_category (details->callsite->category);
  return details->workload[0] != '\0' ? sl_hue_of_key (details->workload) : sl_hue_of_name (details->callsite->name);
}

static void
add_title (SlDetailsView *self, const SlDetails *details)
{
  const SlCallsite *callsite = details->callsite;
  gboolean is_state = details->kind == SL_KIND_STATE;
  SlSection section = sl_section_new (self->content, NULL, NULL);
  GtkWidget *swatch = sl_swatch_new ();
  g_autofree char *title =
      is_state && callsite->reason[0] != '\0'
          ? g_strdup_printf ("%s: %s", sl_state_get_title (callsite->state), callsite->reason)
          : g_strdup (is_state ? sl_state_get_title (callsite->state) : sl_key_or_none (callsite->name));
  g_autoptr (GString) place = g_string_new (NULL);

  if (callsite->state != SL_STATE_NONE)
    sl_swatch_set_state (swatch, callsite->state);
  else
    sl_swatch_set_hue (swatch, hue_of (details));
  if (callsite->category != SL_CATEGORY_NONE && details->kind != SL_KIND_PHASE)
    g_string_append_printf (place, " · %s",
                            sl_boot_get_category_title (sl_session_peek (self->session)->boot, callsite->category));
  if (callsite->traits & SL_CALLSITE_FAILED)
    g_string_append (place, _ (" · failed"));
  if (details->origin != NULL)
    g_string_append_printf (place, _ (" · began on %s"), details->origin);
  if (details->task[0] != '\0')
    g_string_append_printf (place, _ (" · task %s"), details->task);
  if (details->workload[0] != '\0' && !g_str_equal (details->workload, callsite->name))
    g_string_append_printf (place, _ (" · workload %s"), details->workload);

  g_autofree char *rest = sl_text_printable (place->str);
  gboolean is_trackless = details->kind == SL_KIND_REGION && details->track_id == 0;
  g_autofree char *track = link_markup (self, is_trackless ? _ ("Span") : details->track, &details->ref, TRUE);
  g_autofree char *start =
      g_strdup_printf (callsite->traits & SL_CALLSITE_INFERRED            ? _ ("Inferred from the stacks of %s")
                       : details->kind == SL_KIND_REGION && !is_trackless ? _ ("Span on %s")
                       : details->kind == SL_KIND_SAMPLED_CALL            ? _ ("Sampled on %s")
                       : is_state                                         ? _ ("State of %s")
                                                                          : "%s",
                       track);
  g_autofree char *end = g_markup_escape_text (rest, -1);
  g_autofree char *markup = g_strconcat (start, end, NULL);
  sl_section_add_line (&section, sl_pair_new (swatch, sl_wrapped (sl_text_new (title, "details-title"))), NULL, NULL);
  sl_section_add_line (&section, with_links (self, sl_wrapped (sl_text_new ("", "secondary")), markup), NULL, NULL);
}

static void
add_figures (SlDetailsView *self, const SlDetails *details)
{
  static const char *const gaps[] = {
    [SL_SPAN_NO_START] = N_ ("The trace does not hold its beginning, so it is left out of the statistics."),
    [SL_SPAN_NO_END] = N_ ("The trace does not hold its end, so it is left out of the statistics."),
    [SL_SPAN_INCOMPLETE] =
        N_ ("The trace holds neither its beginning nor its end, so it is left out of the statistics."),
  };
  guint missing = details->flags & SL_SPAN_INCOMPLETE;
  gboolean has_self =
      sl_lane_is_nested (details->ref.lane) && details->kind != SL_KIND_PHASE && details->kind != SL_KIND_CPU_SLICE;
  SlSection section = sl_section_new (self->content, NULL, NULL);
  GtkWidget *values[] = {
    sl_text_new (sl_humanize_duration (details->ref.end - details->ref.start).text, "details-duration numeric"),
    sl_text_new (!has_self               ? ""
                 : details->self_ns >= 0 ? sl_humanize_duration (details->self_ns).text
                                         : "–",
                 "numeric"),
    sl_text_new (missing & SL_SPAN_NO_START ? "–" : sl_humanize_instant (details->ref.start, 1000).text, "numeric"),
  };

  for (gsize i = 0; i < G_N_ELEMENTS (values); i++)
    g_object_set (values[i], "valign", GTK_ALIGN_BASELINE, "hexpand", TRUE, NULL);
  gtk_grid_set_row_spacing (section.grid, 0);
  sl_section_add_line (&section,
                       sl_label_new (missing                                 ? _ ("At least")
                                     : details->kind == SL_KIND_SAMPLED_CALL ? _ ("About")
                                     : details->kind == SL_KIND_PATH         ? _ ("On the path")
                                                                             : _ ("Duration"),
                                     "secondary caption-text"),
                       sl_label_new (has_self ? _ ("Self") : "", "secondary caption-text"),
                       sl_label_new (_ ("Start"), "secondary caption-text"));
  sl_section_add_line (&section, values[0], values[1], values[2]);
  guint n_pieces = 0;
  gint64 call_ns = details->kind == SL_KIND_PATH
                       ? sl_boot_measure_call (sl_session_peek (self->session)->boot, &details->ref, &n_pieces)
                       : 0;
  g_autofree char *pieces =
      g_strdup_printf (_ ("Other work interrupts this call on the path. Its %s pieces there take %s."),
                       sl_humanize_count (n_pieces).text, sl_humanize_duration (call_ns).text);
  if (n_pieces > 1)
    sl_section_add_line (&section, sl_wrapped (sl_label_new (pieces, "secondary")), NULL, NULL);
  if (details->kind == SL_KIND_SAMPLED_CALL)
    sl_section_add_line (
        &section,
        sl_wrapped (sl_label_new (
            _ ("This is an estimate from neighbouring samples. It may be many calls, or a part of one."), "secondary")),
        NULL, NULL);
  if (missing)
    sl_section_add_line (&section, sl_wrapped (sl_label_new (_ (gaps[missing]), "secondary")), NULL, NULL);
}

static void
add_path (SlDetailsView *self, const SlDetails *details)
{
  sl_sections_add_path (self->content, self->session->selection);
}

static void
add_creator (SlDetailsView *self, const SlDetails *details)
{
  if (details->kind != SL_KIND_LIFETIME)
    return;

  SlSection section = sl_section_new (self->content, _ ("Created by"), NULL);
  const char *unknown =
      details->flags & SL_SPAN_NO_START ? _ ("It was created before the trace began.") : _ ("The runtime");

  sl_section_add_line (&section,
                       details->creator.name != NULL
                           ? link_new (self, details->creator.name, &details->creator.place, FALSE)
                           : sl_wrapped (sl_label_new (unknown, "secondary")),
                       NULL, NULL);
  sl_sections_add_stack (self->content, _ ("Creation stack"), details->stack);
}

static void
add_charts (SlDetailsView *self, const SlDetails *details)
{
  sl_sections_add_rank (self->content, details, sl_session_peek (self->session)->by_name, hue_of (details));
  sl_sections_add_states (self->content, details,
                          sl_store_describe_undercount (sl_session_get_store (self->session), G_MAXUINT));
}

static void
add_ancestors (SlDetailsView *self, const SlDetails *details)
{
  if (details->ancestors.len == 0)
    return;

  SlSection section = sl_section_new (self->content, _ ("Inside"),
                                      details->ancestors.len == SL_MAX_ANCESTORS ? _ ("the nearest only") : NULL);
  for (guint i = 0; i < details->ancestors.len; i++)
    {
      const SlLinkedName *ancestor = &details->ancestors.at[details->ancestors.len - 1 - i];
      GtkWidget *link = link_new (self, sl_key_or_none (ancestor->name), &ancestor->place, FALSE);
      gtk_widget_set_margin_start (link, 12 * (int) MIN (i, 6));
      sl_section_add_line (&section, link, NULL, NULL);
    }
}

static void
add_descendants (SlDetailsView *self, const SlDetails *details)
{
  if (details->descendants.len == 0)
    return;

  g_autofree char *coverage = sl_sections_describe_coverage (details);
  SlSection section = sl_section_new (self->content, _ ("Children"), coverage);
  guint n_shown = MIN (details->descendants.len, MAX_LINES);
  for (guint i = 0; i < n_shown; i++)
    {
      const SlDescendants *row = &details->descendants.at[i];
      g_autofree char *name =
          row->count + row->incomplete > 1
              ? g_strdup_printf ("%s × %s", sl_humanize_count (row->count + row->incomplete).text, row->longest.name)
              : g_strdup (sl_key_or_none (row->longest.name));
      GtkWidget *link = link_new (self, name, &row->longest.place, TRUE);
      gboolean has_share = row->incomplete == 0 && !(details->flags & SL_SPAN_INCOMPLETE);
      SlHumanized share = sl_humanize_share ((double) row->total_ns, (double) (details->ref.end - details->ref.start));

      gtk_widget_set_margin_start (link, 12 * (int) row->level);
      sl_section_add_line (&section, link,
                           sl_at_right (sl_text_new (has_share             ? share.text
                                                     : row->incomplete > 0 ? _ ("incomplete")
                                                                           : "",
                                                     "secondary numeric")),
                           sl_duration_new (row->count > 0 ? row->total_ns : -1));
    }
  sl_section_add_remainder (&section, n_shown, details->descendants.len);
}

static const char *
name_nameless_waker (const char *reason)
{
  if (g_str_equal (reason, "sleep"))
    return _ ("a timer");
  return g_str_equal (reason, "network") ? _ ("the network") : _ ("the runtime (a timer or the network)");
}

static void
add_wait (SlDetailsView *self, const SlDetails *details)
{
  if (details->wait == NULL || (!details->knows_wakers && details->kind == SL_KIND_STATE))
    return;

  gboolean is_itself = details->kind == SL_KIND_STATE;
  SlSection section = sl_section_new (self->content, is_itself ? _ ("Woken by") : _ ("Longest wait"), NULL);
  const char *reason =
      details->wait->reason[0] != '\0' ? details->wait->reason : sl_state_get_title (details->wait->state);

  if (!is_itself)
    sl_section_add_line (&section, link_new (self, reason, &details->wait_ref, TRUE), NULL,
                         sl_duration_new (details->wait_ref.end - details->wait_ref.start));
  if (!details->knows_wakers)
    return;

  GtkWidget *waker = link_new (self, details->waker.name != NULL ? details->waker.name : name_nameless_waker (reason),
                               &details->waker.place, FALSE);

  g_autofree char *markup =
      g_markup_printf_escaped ("<a href=\"" WAKER_LINK "\">%s</a>", gtk_label_get_text (GTK_LABEL (waker)));

  if (details->waker.place.row != SL_NONE)
    gtk_label_set_markup (GTK_LABEL (waker), markup);
  sl_section_add_line (&section, is_itself ? waker : sl_pair_new (sl_label_new (_ ("Woken by"), "secondary"), waker),
                       NULL, NULL);
}

static void
add_source (SlDetailsView *self, const SlDetails *details)
{
  gboolean is_wait = details->callsite->category == SL_CATEGORY_WAIT;

  if (details->source.name == NULL && !is_wait)
    return;

  SlSection section = sl_section_new (self->content, is_wait ? _ ("Held longest by") : _ ("Its own track"), NULL);
  sl_section_add_line (
      &section,
      link_new (self, details->source.name != NULL ? details->source.name : _ ("No thread that was recorded"),
                &details->source.place, FALSE),
      NULL, NULL);
}

static void
add_flows (SlDetailsView *self, const SlDetails *details)
{
  if (details->n_flows == 0)
    return;

  gboolean is_unit = details->kind == SL_KIND_UNIT;
  const char *const directions[] = { is_unit ? _ ("Waited for") : _ ("From"), is_unit ? _ ("Held up") : _ ("To") };
  SlSection section =
      sl_section_new (self->content, is_unit ? _ ("Order") : _ ("Flows"), is_unit ? details->flows.at[0].name : NULL);
  guint n_shown = MIN (details->flows.len, MAX_LINES);

  for (guint i = 0; i < n_shown; i++)
    {
      const SlLinkedFlow *flow = &details->flows.at[i];
      GtkWidget *link = link_new (self, flow->other.name, &flow->other.place, TRUE);
      g_autofree char *name = sl_text_brief (flow->name, SL_BRIEF);

      gtk_widget_set_tooltip_text (link, name);
      sl_section_add_line (&section, sl_pair_new (sl_label_new (directions[flow->leaves], "secondary"), link), NULL,
                           sl_duration_new (ABS (flow->other_time - flow->own_time)));
    }
  sl_section_add_remainder (&section, n_shown, details->n_flows);
}

static void
add_labels (SlDetailsView *self, const SlDetails *details)
{
  if (g_ref_string_length (details->labels) == 0)
    return;

  SlSection section = sl_section_new (self->content, _ ("Labels"), NULL);
  SL_LABELS_FOREACH (key, details->labels)
    sl_section_add_value (&section, key, sl_label_get_value (key));
}

static void
add_stack (SlDetailsView *self, const SlDetails *details)
{
  if (details->kind != SL_KIND_LIFETIME)
    sl_sections_add_stack (self->content, _ ("Stack"), details->stack);
}

static void
add_stack_at_time (SlDetailsView *self, const SlDetails *details)
{
  if (details->stack_at_time != NULL)
    sl_sections_add_stack (self->content, _ ("Stack as it ended the wait"), details->stack_at_time);
}

static GtkWidget *
task_log_link_new (gpointer self, const char *name, const SlSpanRef *place)
{
  return link_new (self, name, place, TRUE);
}

static void
add_task_log (SlDetailsView *self, const SlDetails *details)
{
  sl_sections_add_task_log (self->content, details, task_log_link_new, self);
}

static void
add_logs (SlDetailsView *self, const SlDetails *details)
{
  if (details->n_logs == 0)
    return;

  g_autofree char *coverage = sl_sections_describe_coverage (details);
  SlSection section = sl_section_new (self->content, _ ("Log"), coverage);
  SL_VEC_FOREACH (log, &details->logs)
    {
      g_autofree char *text = g_strconcat (log->category, log->category[0] != '\0' ? ": " : "", log->message, NULL);
      g_autofree char *offset = g_strconcat ("+", sl_humanize_duration (log->time - details->ref.start).text, NULL);
      GtkWidget *time = sl_at_right (sl_text_new (offset, "secondary numeric"));

      gtk_widget_set_valign (time, GTK_ALIGN_START);
      sl_section_add_line (&section, sl_wrapped (sl_text_new (text, NULL)), NULL, time);
    }
  sl_section_add_remainder (&section, details->logs.len, details->n_logs);
}

static void
add_hints (SlDetailsView *self)
{
  /* The first are the timeline's. */
  const gsize first_for_events = 5;
  const char *const hints[][2] = {
    { _ ("Ctrl+wheel, W, S"), _ ("zoom") },
    { _ ("Shift+wheel, A, D"), _ ("pan") },
    { _ ("Drag"), _ ("choose a range") },
    { _ ("Double click, F"), _ ("fit a span") },
    { _ ("Arrows"), _ ("select a neighbour") },
    { _ ("Ctrl+F"), _ ("search") },
    { _ ("M"), _ ("mark") },
    { _ ("Ctrl+I"), _ ("go to a time") },
    { _ ("Alt+Left"), _ ("go back") },
    { _ ("Ctrl+?"), _ ("all keys") },
  };
  gboolean is_for_events = sl_view_state_peek (self->session->view)->page == SL_PAGE_EVENTS;
  SlSection section = sl_section_new (self->content, _ ("Nothing selected"), NULL);

  sl_section_add_line (
      &section,
      sl_wrapped (sl_label_new (is_for_events
                                    ? _ ("Click an event to see all its fields.")
                                    : _ ("Click a span to see where its time went, or an event to see its fields."),
                                "secondary")),
      NULL, NULL);
  section = sl_section_new (self->content, NULL, NULL);
  for (gsize i = is_for_events ? first_for_events : 0; i < G_N_ELEMENTS (hints); i++)
    sl_section_add_line (&section, sl_label_new (hints[i][0], NULL),
                         sl_wrapped (sl_label_new (hints[i][1], "secondary")), NULL);
}

static void
add_range (SlDetailsView *self)
{
  gtk_box_append (self->content, sl_range_details_new (self->session));
}

static gboolean
rebuild (gpointer data)
{
  static void (*const sections[]) (SlDetailsView *, const SlDetails *) = {
    add_title, add_figures, add_path,   add_creator,       add_charts, add_source,   add_ancestors, add_descendants,
    add_wait,  add_flows,   add_labels, add_stack_at_time, add_logs,   add_task_log, add_stack,
  };
  SlDetailsView *self = data;
  const SlDetails *details = sl_selection_get_details (self->session->selection);

  self->rebuild_id = 0;
  self->links.len = 0;
  self->content = sl_vbox_new (16, "details");
  for (gsize i = 0; details != NULL && i < G_N_ELEMENTS (sections); i++)
    sections[i](self, details);
  if (sl_selection_get_event (self->session->selection) != NULL)
    sl_sections_add_event (self->content, sl_selection_get_event (self->session->selection),
                           sl_lod_tree_get_store (sl_session_peek (self->session)->lod_tree));
  else if (sl_view_state_peek (self->session->view)->selection.row == SL_NONE
           && !sl_view_state_peek (self->session->view)->has_event)
    (sl_range_is_empty (sl_view_state_peek (self->session->view)->range) ? add_hints : add_range) (self);
  else if (details == NULL)
    gtk_box_append (self->content, sl_wrapped (sl_label_new (sl_session_is_busy (self->session)
                                                                 ? _ ("Reading…")
                                                                 : _ ("This span has not been read to its end yet."),
                                                             "secondary")));
  gtk_scrolled_window_set_child (GTK_SCROLLED_WINDOW (adw_bin_get_child (ADW_BIN (self))), GTK_WIDGET (self->content));
  return G_SOURCE_REMOVE;
}

/* Never at once: the link that was clicked would be destroyed under its own handler. */
static void
on_details_changed (SlDetailsView *self)
{
  gboolean is_awaited =
      sl_selection_get_details (self->session->selection) == NULL && sl_session_is_busy (self->session);

  g_clear_handle_id (&self->rebuild_id, g_source_remove);
  self->rebuild_id = g_timeout_add (is_awaited ? BLANK_DELAY_MS : 0, rebuild, self);
}

static void
on_view_changed (SlDetailsView *self)
{
  const SlViewValues *values = sl_view_state_peek (self->session->view);

  if (values->selection.row == SL_NONE && !values->has_event)
    on_details_changed (self);
}

GtkWidget *
sl_details_view_new (SlSession *session)
{
  SlDetailsView *self = g_object_new (SL_TYPE_DETAILS_VIEW, NULL);

  self->session = sl_hold (self, session);
  g_signal_connect_object (session->selection, "changed", G_CALLBACK (on_details_changed), self, G_CONNECT_SWAPPED);
  sl_view_state_watch (session->view, "page range", G_CALLBACK (on_view_changed), self, G_CONNECT_DEFAULT);
  rebuild (self);
  return GTK_WIDGET (self);
}

static void
sl_details_view_dispose (GObject *object)
{
  SlDetailsView *self = SL_DETAILS_VIEW (object);

  g_clear_handle_id (&self->rebuild_id, g_source_remove);
  sl_vec_clear (&self->links);
  G_OBJECT_CLASS (sl_details_view_parent_class)->dispose (object);
}

static void
sl_details_view_class_init (SlDetailsViewClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = sl_details_view_dispose;
}

static void
sl_details_view_init (SlDetailsView *self)
{
  adw_bin_set_child (ADW_BIN (self),
                     g_object_new (GTK_TYPE_SCROLLED_WINDOW, "hscrollbar-policy", GTK_POLICY_NEVER, NULL));
  gtk_widget_set_hexpand (GTK_WIDGET (self), FALSE);
  sl_name_for_readers (self, _ ("Details"));
}
