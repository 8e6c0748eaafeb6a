#include "widgets/flame/sl-flame-view.h"

#include "analysis/query/sl-pattern.h"
#include "analysis/stacks/sl-stack-notes.h"
#include "widgets/common/sl-key-filter.h"
#include "widgets/common/sl-widget-utils.h"
#include "widgets/flame/sl-breadcrumbs.h"
#include "widgets/flame/sl-flame-chart.h"
#include "widgets/flame/sl-function-source.h"
#include "widgets/flame/sl-instance-list.h"
#include "widgets/flame/sl-rate-bar.h"
#include "widgets/flame/sl-stack-loader.h"
#include "widgets/search/sl-search-bar.h"
#include "widgets/table/sl-top-table.h"

#include <glib/gi18n-lib.h>

#define GRAPH_SHARE 0.58

struct _SlFlameView
{
  AdwBin parent_instance;

  SlSession *session;
  SlStackLoader *loader;
  SlJob job;
  SlFlameChoice asked; /* of the job */
  const char *asked_search;
  SlFlameAnswer *answer; /* the last, which is dimmed while other stacks are gathered; or NULL */
  gboolean is_outdated;  /* it is that of another question, and not just of a shorter trace */
  char *error;

  GtkBox *graph_box, *breadcrumbs;
  SlFlameChart *chart;
  GtkScrollbar *scrollbar;
  GtkWidget *status, *title, *meaning, *matched, *notes;
  GtkMenuButton *notes_button, *spans_button;
  GtkSearchEntry *search;
  SlTopTable *table;
  GMenuModel *menu;
};

G_DEFINE_FINAL_TYPE (SlFlameView, sl_flame_view, ADW_TYPE_BIN)

static SlFlameChoice
get_choice (SlFlameView *self)
{
  return sl_view_state_peek (self->session->view)->flame;
}

static gboolean
is_current (SlFlameView *self)
{
  return self->answer != NULL && !self->is_outdated && sl_stack_loader_get (self->loader) != NULL;
}

gboolean
sl_flame_view_is_settled (SlFlameView *self)
{
  return is_current (self) && !sl_job_is_running (&self->job);
}

/* Showing */

static const SlFlameNode *
get_selected (SlFlameView *self)
{
  SlFlameScene scene = sl_flame_chart_get_scene (self->chart);

  return scene.selected != SL_NONE ? &scene.flame->nodes.at[scene.selected] : NULL;
}

static void
enable_actions (SlFlameView *self)
{
  GtkWidget *widget = GTK_WIDGET (self);
  SlFlameChoice flame = get_choice (self);
  const SlFlameNode *node = get_selected (self);
  gboolean has_function = is_current (self) && flame.function != NULL,
           has_focus = flame.focus != NULL && flame.mode != SL_FLAME_CALLERS;
  gboolean has_spans = self->answer != NULL && sl_value_has_instances (self->answer->stacks->value);

  gtk_widget_action_set_enabled (
      widget, "flame.focus",
      has_function
          || (is_current (self) && node != NULL && node->type == SL_FLAME_GROUP && flame.mode != SL_FLAME_CALLERS));
  gtk_widget_action_set_enabled (widget, "flame.widen", has_focus);
  gtk_widget_action_set_enabled (widget, "flame.show-all", has_focus);
  gtk_widget_action_set_enabled (widget, "flame.show-callers", has_function);
  gtk_widget_action_set_enabled (widget, "flame.hide", has_function);
  gtk_widget_action_set_enabled (widget, "flame.copy", node != NULL || has_function);
  gtk_widget_action_set_enabled (widget, "flame.show-spans", has_function && has_spans);
  g_object_set (self->spans_button, "visible", has_spans, "sensitive", has_function, NULL);
}

static char *
describe_status (SlFlameView *self)
{
  if (sl_stack_loader_get (self->loader) == NULL)
    return g_strdup (sl_loader_describe (self->loader));
  if (!is_current (self))
    return g_strdup (self->error != NULL ? self->error : _ ("Reading…"));
  if (self->answer->stacks->weights.len == 0)
    return sl_stacks_describe (self->answer->stacks);
  return self->answer->flame->nodes.at[0].width == 0 ? g_strdup (
             _ ("The frame that you focused on has no part in this value. Press Backspace to see all frames."))
                                                     : NULL;
}

static void
show_status (SlFlameView *self)
{
  g_autofree char *status = describe_status (self);
  GtkWidget *figures[] = { GTK_WIDGET (self->chart), GTK_WIDGET (self->table), self->meaning };

  sl_label_set (self->status, status != NULL ? status : "");
  gtk_widget_set_visible (self->status, status != NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (figures); i++)
    sl_widget_set_class (figures[i], "stale", !is_current (self));
  enable_actions (self);
}

static char *
describe_matches (const SlFlameAnswer *answer)
{
  const SlStacks *stacks = answer->stacks;

  if (answer->matches == NULL)
    return g_strdup ("");
  if (answer->functions->len == 0)
    return g_strdup (_ ("No match"));
  if (stacks->has_negatives)
    return g_strdup_printf (_ ("Matches: %s"), sl_stacks_format (stacks, answer->matched.value).text);
  return g_strdup_printf (_ ("Matches: %s, %s"), sl_stacks_format (stacks, answer->matched.value).text,
                          sl_humanize_share ((double) answer->matched.value, (double) stacks->sum.value).text);
}

static void
show_matched (SlFlameView *self, const char *matched)
{
  const SlSearchResults *found = sl_searcher_peek (self->session->searcher);
  g_autofree char *text = g_strconcat (matched, matched[0] != '\0' ? " · " : "",
                                       _ ("Only the names in the search apply to a flame graph"), NULL);

  sl_label_set (self->matched, found->fault != NULL                                              ? found->fault
                               : found->filter != NULL && !sl_filter_is_of_names (found->filter) ? text
                                                                                                 : matched);
}

static void
show_words (SlFlameView *self, const SlFlameAnswer *answer)
{
  g_autofree char *meaning = sl_stacks_describe (answer->stacks), *matched = describe_matches (answer);
  g_autoptr (GString) notes = g_string_new (NULL);
  guint n_notes = g_strv_length (answer->notes) + (answer->functions->len > SL_MAX_TOP_ROWS);
  g_autofree char *count = g_strdup_printf (g_dngettext (GETTEXT_PACKAGE, "%u Note", "%u Notes", n_notes), n_notes);

  if (answer->functions->len > SL_MAX_TOP_ROWS)
    g_string_printf (notes, _ ("The table lists the %s greatest totals, out of %s. Search to find any other."),
                     sl_humanize_count (SL_MAX_TOP_ROWS).text, sl_humanize_count (answer->functions->len).text);
  for (char **note = answer->notes; *note != NULL; note++)
    g_string_append_printf (notes, "%s%s", notes->len > 0 ? "\n\n" : "", *note);
  gtk_label_set_text (GTK_LABEL (self->notes), notes->str);
  g_object_set (self->notes_button, "label", count, "visible", n_notes > 0, NULL);
  sl_label_set (self->title, sl_value_has_functions (answer->stacks->value) ? _ ("Functions") : _ ("Names"));
  guint frontier = sl_loader_get_frontier (self->loader);
  g_autofree char *until = frontier > 0 ? sl_describe_frontier (answer->stacks->store, frontier) : NULL;
  g_autofree char *dated = until != NULL ? g_strconcat (until, " · ", meaning, NULL) : NULL;

  sl_label_set (self->meaning, answer->stacks->weights.len == 0 ? "" : dated != NULL ? dated : meaning);
  show_matched (self, matched);
}

static void
on_answered (gpointer owner, gpointer data, const GError *error)
{
  SlFlameView *self = owner;
  SlFlameAnswer *answer = data, *old = self->answer;

  sl_set_string (&self->error, error != NULL ? error->message : NULL);
  sl_widget_set_class (self->matched, "error",
                       error != NULL || sl_searcher_peek (self->session->searcher)->fault != NULL);
  if (error != NULL)
    sl_label_set (self->matched, error->message);
  else
    {
      self->answer = sl_flame_answer_ref (answer);
      self->is_outdated = FALSE;
      if (old == NULL || old->functions != answer->functions)
        sl_top_table_set_rows (self->table, answer->stacks, answer->functions, NULL);
      sl_table_view_select_key (SL_TABLE_VIEW (self->table), get_choice (self).function);
      sl_flame_chart_set_answer (self->chart, answer);
      sl_breadcrumbs_show (self->breadcrumbs, answer->choice.mode != SL_FLAME_CALLERS ? answer->choice.focus : NULL);
      show_words (self, answer);
      g_clear_pointer (&old, sl_flame_answer_unref);
    }
  show_status (self);
}

static void
ask (SlFlameView *self)
{
  SlFilter *filter = sl_searcher_peek (self->session->searcher)->filter;
  SlStacks *stacks = sl_stack_loader_get (self->loader);

  self->is_outdated |= stacks == NULL;
  self->asked = get_choice (self);
  self->asked_search = sl_view_state_peek (self->session->view)->search;
  sl_job_cancel (&self->job);
  if (stacks != NULL)
    sl_flame_answer_start (&self->job, stacks, &self->asked,
                           filter != NULL && filter->of_type[SL_TERM_NAME] != 0 ? filter : NULL, self->answer,
                           on_answered, self);
  show_status (self);
}

static void
on_view_changed (SlFlameView *self)
{
  SlFlameChoice flame = get_choice (self);

  if (sl_view_state_peek (self->session->view)->page != SL_PAGE_FLAME)
    return;
  sl_flame_chart_set_function (self->chart, flame.function);
  sl_table_view_select_key (SL_TABLE_VIEW (self->table), flame.function);
  if (!sl_flame_choice_looks_like (&flame, &self->asked)
      || sl_view_state_peek (self->session->view)->search != self->asked_search)
    ask (self);
  enable_actions (self);
}

/* Acting */

static void
on_frame_picked (SlFlameView *self)
{
  SlFlameChoice flame = get_choice (self);

  flame.function = sl_flame_chart_get_scene (self->chart).function;
  sl_view_state_set_flame (self->session->view, flame);
}

/* Going down the table shows each function's callers in turn. */
static void
on_row_picked (SlFlameView *self)
{
  SlFlameChoice flame = get_choice (self);

  flame.function = sl_table_view_get_selected_key (SL_TABLE_VIEW (self->table));
  flame.focus = flame.mode == SL_FLAME_CALLERS ? flame.function : flame.focus;
  sl_view_state_set_flame (self->session->view, flame);
}

static void
jump (SlFlameView *self, SlFlameMode mode, const char *focus)
{
  SlFlameChoice flame = get_choice (self);

  if (flame.mode == mode && flame.focus == g_intern_string (focus))
    return;
  flame.mode = mode;
  flame.focus = focus;
  sl_view_state_remember (self->session->view);
  sl_view_state_set_flame (self->session->view, flame);
}

static void
show_callers (GtkWidget *widget, const char *action, GVariant *parameter)
{
  jump (SL_FLAME_VIEW (widget), SL_FLAME_CALLERS, get_choice (SL_FLAME_VIEW (widget)).function);
}

/* A function that is too narrow to have a frame can still be seen with its callers. */
static void
focus (GtkWidget *widget, const char *action, GVariant *parameter)
{
  SlFlameView *self = SL_FLAME_VIEW (widget);
  guint32 node = sl_flame_chart_get_scene (self->chart).selected;
  g_autofree char *way = node != SL_NONE ? sl_flame_answer_dup_focus (self->answer, node) : NULL;

  if (node != SL_NONE)
    jump (self, self->answer->choice.mode, way);
  else
    show_callers (widget, action, parameter);
}

static void
on_row_activated (SlFlameView *self)
{
  gtk_widget_activate_action (GTK_WIDGET (self), "flame.focus", NULL);
}

static void
keep (GtkWidget *widget, const char *action, GVariant *n_names)
{
  SlFlameView *self = SL_FLAME_VIEW (widget);
  SlFlameChoice flame = get_choice (self);
  g_autofree char *way = flame.focus != NULL
                             ? sl_breadcrumbs_cut (flame.focus, n_names != NULL ? g_variant_get_int32 (n_names)
                                                                : g_str_equal (action, "flame.widen") ? -1
                                                                                                      : 0)
                             : NULL;

  jump (self, flame.mode, way);
  gtk_widget_grab_focus (GTK_WIDGET (self->chart));
}

static void
hide (GtkWidget *widget, const char *action, GVariant *parameter)
{
  SlFlameView *self = SL_FLAME_VIEW (widget);
  SlFlameChoice flame = get_choice (self);
  g_autofree char *pattern = sl_pattern_add_name (flame.hidden, flame.function);

  flame.hidden = pattern;
  flame.focus = flame.mode == SL_FLAME_CALLERS && flame.focus != flame.function ? flame.focus : NULL;
  flame.function = NULL;
  sl_view_state_remember (self->session->view);
  sl_view_state_set_flame (self->session->view, flame);
}

static void
copy (GtkWidget *widget, const char *action, GVariant *parameter)
{
  SlFlameView *self = SL_FLAME_VIEW (widget);
  const char *name = get_selected (self) != NULL ? sl_flame_get_name (self->answer->flame, get_selected (self))
                                                 : get_choice (self).function;
  g_autofree char *printable = sl_text_printable (name != NULL ? name : "");

  gdk_clipboard_set_text (gtk_widget_get_clipboard (widget), printable);
  sl_view_state_say (self->session->view, _ ("Name copied"));
}

static void
show_spans (GtkWidget *widget, const char *action, GVariant *parameter)
{
  gtk_menu_button_popup (SL_FLAME_VIEW (widget)->spans_button);
}

static void
find_spans (SlFlameView *self, SlInstanceList *list)
{
  SlStackQuery query = sl_stack_loader_get_query (self->loader);

  sl_instance_list_find (list, &query, get_choice (self).function);
}

static void
begin_search (GtkWidget *widget, const char *action, GVariant *parameter)
{
  gtk_widget_grab_focus (GTK_WIDGET (SL_FLAME_VIEW (widget)->search));
}

/* The search, then the selection, then the focus. The range is left to the window. */
static gboolean
on_escape (GtkWidget *widget, GVariant *arguments, gpointer unused)
{
  SlFlameView *self = SL_FLAME_VIEW (widget);

  if (gtk_editable_get_text (GTK_EDITABLE (self->search))[0] != '\0')
    gtk_editable_set_text (GTK_EDITABLE (self->search), "");
  else if (get_selected (self) != NULL || get_choice (self).function != NULL)
    sl_flame_chart_unselect (self->chart);
  else if (get_choice (self).focus != NULL && get_choice (self).mode != SL_FLAME_CALLERS)
    jump (self, get_choice (self).mode, NULL);
  else
    return GDK_EVENT_PROPAGATE;
  return GDK_EVENT_STOP;
}

/* The widget */

GtkWidget *
sl_flame_view_new (SlSession *session)
{
  SlFlameView *self = g_object_new (SL_TYPE_FLAME_VIEW, NULL);
  GtkWidget *spans = sl_instance_list_new (session);

  self->session = sl_hold (self, session);
  self->loader = sl_stack_loader_new (session, SL_PAGE_FLAME);
  gtk_box_prepend (self->graph_box, sl_rate_bar_new (session));
  gtk_box_append (GTK_BOX (gtk_widget_get_parent (GTK_WIDGET (self->table))), sl_function_source_new (session));
  gtk_menu_button_set_popover (self->spans_button, spans);
  g_signal_connect_object (spans, "show", G_CALLBACK (find_spans), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (self->loader, "changed", G_CALLBACK (ask), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (self->loader, "progressed", G_CALLBACK (ask), self, G_CONNECT_SWAPPED);
  sl_search_entry_share (self->search, session);
  sl_view_state_watch (session->view, "page flame search", G_CALLBACK (on_view_changed), self, G_CONNECT_DEFAULT);
  ask (self);
  on_view_changed (self);
  return GTK_WIDGET (self);
}

static gboolean
sl_flame_view_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (GTK_WIDGET (SL_FLAME_VIEW (widget)->chart));
}

static void
sl_flame_view_dispose (GObject *object)
{
  SlFlameView *self = SL_FLAME_VIEW (object);

  sl_job_cancel (&self->job);
  g_clear_pointer (&self->answer, sl_flame_answer_unref);
  g_clear_pointer (&self->error, g_free);
  g_clear_object (&self->loader);
  G_OBJECT_CLASS (sl_flame_view_parent_class)->dispose (object);
}

static void
sl_flame_view_class_init (SlFlameViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = sl_flame_view_dispose;
  widget_class->grab_focus = sl_flame_view_grab_focus;
  gtk_widget_class_install_action (widget_class, "flame.focus", NULL, focus);
  gtk_widget_class_install_action (widget_class, "flame.keep", "i", keep);
  gtk_widget_class_install_action (widget_class, "flame.widen", NULL, keep);
  gtk_widget_class_install_action (widget_class, "flame.show-all", NULL, keep);
  gtk_widget_class_install_action (widget_class, "flame.show-callers", NULL, show_callers);
  gtk_widget_class_install_action (widget_class, "flame.show-spans", NULL, show_spans);
  gtk_widget_class_install_action (widget_class, "flame.hide", NULL, hide);
  gtk_widget_class_install_action (widget_class, "flame.search", NULL, begin_search);
  gtk_widget_class_install_action (widget_class, "flame.copy", NULL, copy);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Escape, 0, on_escape, NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_c, GDK_CONTROL_MASK, "flame.copy", NULL);

  g_type_ensure (SL_TYPE_FLAME_CHART);
  g_type_ensure (SL_TYPE_TOP_TABLE);
  gtk_widget_class_set_template_from_resource (widget_class, "/org/spanlight/Spanlight/sl-flame-view.ui");
  gtk_widget_class_bind_template_child (widget_class, SlFlameView, graph_box);
  gtk_widget_class_bind_template_child (widget_class, SlFlameView, breadcrumbs);
  gtk_widget_class_bind_template_child (widget_class, SlFlameView, chart);
  gtk_widget_class_bind_template_child (widget_class, SlFlameView, scrollbar);
  gtk_widget_class_bind_template_child (widget_class, SlFlameView, status);
  gtk_widget_class_bind_template_child (widget_class, SlFlameView, title);
  gtk_widget_class_bind_template_child (widget_class, SlFlameView, meaning);
  gtk_widget_class_bind_template_child (widget_class, SlFlameView, matched);
  gtk_widget_class_bind_template_child (widget_class, SlFlameView, notes);
  gtk_widget_class_bind_template_child (widget_class, SlFlameView, notes_button);
  gtk_widget_class_bind_template_child (widget_class, SlFlameView, spans_button);
  gtk_widget_class_bind_template_child (widget_class, SlFlameView, search);
  gtk_widget_class_bind_template_child (widget_class, SlFlameView, table);
  gtk_widget_class_bind_template_child (widget_class, SlFlameView, menu);

  gtk_widget_class_bind_template_callback (widget_class, on_frame_picked);
  gtk_widget_class_bind_template_callback (widget_class, on_row_picked);
  gtk_widget_class_bind_template_callback (widget_class, on_row_activated);
}

/* The scrollbar lies over the graph's margin, and is only seen if there is more. */
static void
show_scrollbar (GtkWidget *scrollbar, GtkAdjustment *scroll)
{
  gtk_widget_set_opacity (scrollbar, gtk_adjustment_get_upper (scroll) > gtk_adjustment_get_page_size (scroll));
}

static void
sl_flame_view_init (SlFlameView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  sl_paned_divide (GTK_PANED (gtk_widget_get_ancestor (GTK_WIDGET (self->graph_box), GTK_TYPE_PANED)), GRAPH_SHARE,
                   G_MAXINT);
  sl_name_for_readers (self->table, _ ("Functions"));
  gtk_scrollbar_set_adjustment (self->scrollbar, sl_flame_chart_get_adjustment (self->chart));
  g_signal_connect_object (sl_flame_chart_get_adjustment (self->chart), "changed", G_CALLBACK (show_scrollbar),
                           self->scrollbar, G_CONNECT_SWAPPED);
  sl_flame_chart_set_menu (self->chart, self->menu);
  g_object_bind_property (self->meaning, "label", self->meaning, "tooltip-text", G_BINDING_DEFAULT);
  sl_key_filter_setup (self->search, GTK_WIDGET (self), GTK_WIDGET (self->table));
}
