#include "widgets/compare/sl-compare-view.h"

#include "analysis/compare/sl-comparison-table.h"
#include "analysis/compare/sl-comparison-text.h"
#include "analysis/stacks/sl-stack-notes.h"
#include "widgets/common/sl-chips.h"
#include "widgets/common/sl-panel.h"
#include "widgets/common/sl-section.h"
#include "widgets/common/sl-widget-utils.h"
#include "widgets/common/sl-wrap-box.h"
#include "widgets/compare/sl-change-panels.h"
#include "widgets/compare/sl-compare-controls.h"
#include "widgets/compare/sl-comparison-loader.h"
#include "widgets/compare/sl-sides-bar.h"
#include "widgets/table/sl-table-menu.h"
#include "widgets/table/sl-table-view.h"
#include "widgets/workloads/sl-rows-chooser.h"

#include <glib/gi18n-lib.h>

struct _SlCompareView
{
  GtkBox parent_instance;

  SlSession *session;
  SlComparisonLoader *loader;
  SlChangePanels *panels;
  SlComparison *shown; /* in the table, where it stays, dimmed, until the next is made */

  /* The sides that the head was built for, and whether the other had been opened. */
  SlSession *sides[2];
  gboolean has_other_lod_tree;

  AdwBin *head, *ranges;
  GtkWidget *progress, *advice, *body, *headline, *reason, *legend;
  GtkWidget *rows_chooser; /* of a trace; otherwise NULL */
  SlTableView *table;
};

G_DEFINE_FINAL_TYPE (SlCompareView, sl_compare_view, GTK_TYPE_BOX)

static void
show_sides (SlCompareView *self)
{
  gboolean has_lod_tree = sl_session_peek (sl_session_get_other (self->session))->lod_tree != NULL;
  gboolean has_changed = has_lod_tree != self->has_other_lod_tree;

  for (guint side = 0; side < 2; side++)
    has_changed |= g_set_object (&self->sides[side], sl_session_get_side (self->session, side));
  if (!has_changed)
    return;

  GtkWidget *chips = sl_wrap_box_new ((GtkWidget *[]){ sl_range_chip_new (self->sides[0], _ ("Range A")),
                                                       sl_range_chip_new (self->sides[1], _ ("Range B")),
                                                       sl_brush_chip_new (self->session, FALSE), NULL });

  self->has_other_lod_tree = has_lod_tree;
  adw_bin_set_child (self->head, sl_sides_bar_new (self->session));
  adw_bin_set_child (self->ranges, chips);
}

/* The first, unless the view state has one of them. */
static guint
find_row (SlCompareView *self)
{
  const char *key = sl_view_state_peek (self->session->view)->row;
  guint selected = sl_table_view_get_selected (self->table);

  if (key != NULL && selected < self->shown->rows.len && g_str_equal (self->shown->rows.at[selected].key, key))
    return selected;
  for (guint i = 0; key != NULL && i < self->shown->rows.len; i++)
    if (g_str_equal (self->shown->rows.at[i].key, key))
      return i;
  return 0;
}

static void
show_reason (SlCompareView *self, const SlComparedRow *row)
{
  g_autofree char *reason = sl_comparison_dup_reason (self->shown, row);
  g_autofree char *text = g_strdup_printf ("%s. %s", sl_verdict_get_title (row->judgement.verdict), reason);

  sl_label_set (self->reason, text);
}

static void
show_selection (SlCompareView *self)
{
  const SlViewValues *values = sl_view_state_peek (self->session->view);
  SlComparison *comparison = sl_comparison_loader_get (self->loader);
  const SlComparedRow *row = comparison != NULL ? &comparison->rows.at[find_row (self)] : NULL;

  if (self->rows_chooser != NULL)
    gtk_widget_set_visible (self->rows_chooser, values->comparing.value == NULL);
  if (values->page != SL_PAGE_COMPARE && comparison != NULL)
    return;
  if (row != NULL)
    {
      sl_table_view_select (self->table, find_row (self));
      show_reason (self, row);
    }
  sl_change_panels_set (self->panels, comparison, row);
}

static void
on_picked (SlCompareView *self)
{
  const char *key = self->shown->rows.at[sl_table_view_get_selected (self->table)].key;

  sl_view_state_set_row (self->session->view, key, sl_view_state_get_brush (self->session->view, key));
}

/* The longest span of B, or else of A. Stacks have none. */
static void
on_activated (SlCompareView *self)
{
  const SlComparedRow *row = &self->shown->rows.at[sl_table_view_get_selected (self->table)];
  guint side = row->sides[1] != NULL;
  const SlStatsRow *own = row->sides[side];

  if (self->shown == sl_comparison_loader_get (self->loader) && sl_comparison_has_stats (self->shown)
      && own->durations.count > 0 && !sl_span_ref_equal (&own->longest, &SL_NO_SPAN))
    sl_session_show_on_side (self->session, side, &(SlListedSpan){ own->longest });
}

static char *
join_caveats (const SlComparison *comparison)
{
  g_auto (GStrv) caveats = sl_comparison_dup_caveats (comparison);
  g_autofree char *joined = g_strjoinv (" ", caveats);
  GString *text = g_string_new (joined);

  for (guint side = 0; side < 2 && !sl_comparison_has_stats (comparison); side++)
    {
      g_auto (GStrv) notes = sl_stacks_dup_notes (comparison->stacks[side]);

      for (char **note = notes; *note != NULL; note++)
        g_string_append_printf (text, "%s%c: %s", text->len > 0 ? " " : "", side == 0 ? 'A' : 'B', *note);
    }
  return g_string_free (text, FALSE);
}

static void
show_table (SlCompareView *self, SlComparison *comparison)
{
  g_autoptr (SlComparison) old = self->shown;
  g_autofree char *caveats = join_caveats (comparison), *legend = sl_comparison_dup_legend (comparison);
  g_autofree char *headline = sl_comparison_dup_headline (comparison);
  SlTable table = sl_comparison_get_table (comparison);

  self->shown = sl_comparison_ref (comparison);
  sl_table_view_set (self->table, &table);
  sl_table_view_select (self->table, find_row (self));
  sl_advice_set (self->advice, caveats);
  sl_label_set (self->headline, headline);
  sl_label_set (self->legend, legend);
}

static void
on_compared (SlCompareView *self)
{
  SlComparison *comparison = sl_comparison_loader_get (self->loader);
  const char *error = sl_comparison_loader_get_error (self->loader);
  g_autofree char *progress = sl_describe_progress (sl_comparison_loader_get_fraction (self->loader), _ ("Reading…"));
  gboolean moves_focus = error != NULL && sl_widget_release_focus (self->body);

  sl_label_set (self->progress, progress);
  gtk_widget_set_visible (self->progress, comparison == NULL && error == NULL);
  gtk_widget_set_visible (self->body, error == NULL);
  sl_widget_set_class (self->body, "stale", comparison == NULL);
  if (error != NULL)
    sl_label_set (self->headline, "");
  if (comparison == NULL)
    sl_advice_set (self->advice, error);
  else if (comparison != self->shown)
    show_table (self, comparison);
  if (error != NULL)
    sl_table_view_set (self->table, NULL);
  show_selection (self);
  if (moves_focus)
    gtk_widget_grab_focus (GTK_WIDGET (self));
}

/* The page */

static GtkWidget *
toolbar_new (SlCompareView *self)
{
  GtkBox *controls = g_object_new (GTK_TYPE_BOX, "spacing", 8, "hexpand", TRUE, "halign", GTK_ALIGN_END, NULL);

  self->ranges = g_object_new (ADW_TYPE_BIN, "margin-top", 7, "margin-bottom", 7, NULL);
  gtk_box_append (controls, self->progress = sl_label_new ("", "partial numeric"));
  if (sl_run_sort_of (sl_session_get_store (self->session)) == SL_RUN_OF_SPANS)
    gtk_box_append (controls, self->rows_chooser = sl_rows_chooser_new (self->session));
  sl_box_add (controls, sl_button_new (_ ("Swap A and B"), G_CALLBACK (sl_session_swap_sides), self->session),
              sl_table_copy_markdown_button_new (GTK_WIDGET (self->table)), NULL);

  GtkWidget *toolbar = sl_wrap_box_new ((GtkWidget *[]){ GTK_WIDGET (self->ranges), GTK_WIDGET (controls), NULL });

  gtk_widget_add_css_class (toolbar, "trace-toolbar");
  return toolbar;
}

static GtkWidget *
headline_new (SlCompareView *self)
{
  GtkBox *line = sl_hbox_new (12, NULL);

  self->headline = sl_label_new ("", "heading");
  g_object_set (self->headline, "hexpand", TRUE, "wrap", TRUE, "margin-start", 4, NULL);
  gtk_box_append (line, self->headline);
  if (sl_run_sort_of (sl_session_get_store (self->session)) != SL_RUN_OF_BOOT)
    gtk_box_append (line, sl_compared_value_chooser_new (self->session));
  gtk_box_append (line, sl_threshold_chooser_new (self->session));
  return GTK_WIDGET (line);
}

static GtkWidget *
content_new (SlCompareView *self)
{
  GtkBox *content = sl_vbox_new (8, NULL);
  GtkBox *card =
      g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "overflow", GTK_OVERFLOW_HIDDEN, NULL);
  GtkWidget *panels;

  self->panels = sl_change_panels_new (self->session, &panels);
  self->advice = sl_advice_new ();
  self->legend = sl_cell_label_new ("secondary caption-text legend", PANGO_ELLIPSIZE_END);
  self->reason = sl_cell_label_new ("legend", PANGO_ELLIPSIZE_END);
  self->body = sl_split_above (GTK_WIDGET (card), panels, 0.44);
  gtk_widget_add_css_class (GTK_WIDGET (card), "panel");
  gtk_widget_add_css_class (GTK_WIDGET (content), "workloads");
  sl_box_add (card, self->table, self->reason, self->legend, NULL);
  return sl_box_add (content, headline_new (self), self->advice, self->body, NULL);
}

GtkWidget *
sl_compare_view_new (SlSession *session)
{
  SlCompareView *self = g_object_new (SL_TYPE_COMPARE_VIEW, "orientation", GTK_ORIENTATION_VERTICAL, NULL);

  self->session = sl_hold (self, session);
  self->head = g_object_new (ADW_TYPE_BIN, NULL);
  self->table = g_object_new (SL_TYPE_TABLE_VIEW, "vexpand", TRUE, "height-request", 90, NULL);
  sl_name_for_readers (self->table, _ ("Changes from A to B"));

  sl_box_add (self, self->head, toolbar_new (self), NULL);
  gtk_box_append (GTK_BOX (self), sl_page_scroller_new (content_new (self)));
  self->loader = sl_comparison_loader_new (session);

  g_signal_connect_object (self->table, "picked", G_CALLBACK (on_picked), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (self->table, "activated", G_CALLBACK (on_activated), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (self->loader, "changed", G_CALLBACK (on_compared), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (self->loader, "progressed", G_CALLBACK (on_compared), self, G_CONNECT_SWAPPED);
  sl_view_state_watch (session->view, "page row comparing", G_CALLBACK (show_selection), self, G_CONNECT_DEFAULT);
  g_signal_connect_object (session, "other-changed", G_CALLBACK (show_sides), self, G_CONNECT_SWAPPED);
  show_sides (self);
  on_compared (self);
  return GTK_WIDGET (self);
}

static gboolean
sl_compare_view_grab_focus (GtkWidget *widget)
{
  SlCompareView *self = SL_COMPARE_VIEW (widget);

  return gtk_widget_get_visible (self->body) ? gtk_widget_grab_focus (GTK_WIDGET (self->table))
                                             : gtk_widget_child_focus (GTK_WIDGET (self->head), GTK_DIR_TAB_FORWARD);
}

static void
sl_compare_view_dispose (GObject *object)
{
  SlCompareView *self = SL_COMPARE_VIEW (object);

  g_clear_object (&self->loader);
  g_clear_object (&self->panels);
  G_OBJECT_CLASS (sl_compare_view_parent_class)->dispose (object);
  g_clear_pointer (&self->shown, sl_comparison_unref);
  g_clear_object (&self->sides[0]);
  g_clear_object (&self->sides[1]);
}

static void
sl_compare_view_class_init (SlCompareViewClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = sl_compare_view_dispose;
  GTK_WIDGET_CLASS (klass)->grab_focus = sl_compare_view_grab_focus;
}

static void
sl_compare_view_init (SlCompareView *self)
{
}
