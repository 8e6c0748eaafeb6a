#include "widgets/overview/sl-overview-view.h"

#include <glib/gi18n-lib.h>

#include "analysis/findings/sl-overview-text.h"
#include "analysis/stacks/sl-stack-notes.h"
#include "session/sl-object-utils.h"
#include "widgets/common/sl-panel.h"
#include "widgets/common/sl-section.h"
#include "widgets/common/sl-widget-utils.h"
#include "widgets/flame/sl-stack-loader.h"
#include "widgets/overview/sl-finding-row.h"
#include "widgets/overview/sl-overview-loader.h"
#include "widgets/overview/sl-overview-tables.h"
#include "widgets/overview/sl-runtime-chart.h"
#include "widgets/overview/sl-trace-facts.h"

#define PLOTS_WIDTH 712

struct _SlOverviewView
{
  AdwBin parent_instance;
  SlSession *session;
  SlOverviewLoader *loader;    /* NULL for a profile */
  SlStackLoader *stack_loader; /* NULL if there are better things to show than the heaviest stacks */
  SlOverview *shown;           /* or NULL */
  gboolean has_toggled;        /* the user has chosen what is expanded */
  gboolean shows_counters;
  guint begin_id;

  GtkBox *answers;
  GtkDropDown *files; /* whose runtime is shown; NULL unless there are several */
  GtkWidget *controls, *count, *remark, *copy_button;
  /* These are among the answers, or NULL. */
  SlFindingRow *expanded;
  SlRuntimeChart *chart;
};

G_DEFINE_FINAL_TYPE (SlOverviewView, sl_overview_view, ADW_TYPE_BIN)

static const SlRuntime *
get_runtime (SlOverviewView *self)
{
  GtkStringObject *file = self->files != NULL ? gtk_drop_down_get_selected_item (self->files) : NULL;
  SlStore *store = sl_session_get_store (self->session);

  SL_VEC_FOREACH (runtime, &self->shown->runtimes)
    if (file != NULL && runtime->file == sl_store_get_subtrace (store, gtk_drop_down_get_selected (self->files)).name)
      return runtime;
  return self->shown->runtimes.at;
}

/* Findings */

static void
expand (SlOverviewView *self, SlFindingRow *row)
{
  if (self->expanded != NULL)
    sl_finding_row_expand (self->expanded, FALSE);
  self->expanded = row;
  if (self->expanded != NULL)
    sl_finding_row_expand (row, TRUE);
  const SlFinding *finding = row != NULL ? sl_finding_row_get_finding (row) : NULL;

  if (self->chart != NULL)
    sl_runtime_chart_shade (
        self->chart,
        finding != NULL && (finding->file == NULL || finding->file == get_runtime (self)->file) ? finding : NULL);
}

static void
toggle (SlOverviewView *self, SlFindingRow *row)
{
  self->has_toggled = TRUE;
  expand (self, row != self->expanded ? row : NULL);
}

/* The finding that the user expanded before, which may be NULL, stays so. */
static GtkWidget *
findings_new (SlOverviewView *self, const SlFinding *before)
{
  const SlFindings *findings = &self->shown->findings;
  SlFindingRow *chosen = NULL;
  GtkBox *panel = sl_vbox_new (0, "panel findings");

  if (findings->all->len > 0)
    gtk_box_append (panel, sl_finding_row_new_header (self->shown));
  for (guint i = 0; i < findings->all->len; i++)
    {
      const SlFinding *finding = findings->all->pdata[i];
      SlFindingRow *row = sl_finding_row_new (self->session, self->shown, finding);

      if (i == 0
          || (before != NULL && finding->key == before->key && finding->file == before->file
              && g_strcmp0 (finding->culprit, before->culprit) == 0))
        chosen = row;
      g_signal_connect_object (row, "toggled", G_CALLBACK (toggle), self, G_CONNECT_SWAPPED);
      gtk_box_append (panel, GTK_WIDGET (row));
    }
  if (findings->fine->len > 0)
    gtk_box_append (panel, sl_finding_row_new_remarks (_ ("Fine"), "object-select-symbolic", findings->fine));
  if (findings->unchecked->len > 0)
    gtk_box_append (panel, sl_finding_row_new_remarks (_ ("Not checked"), "list-remove-symbolic", findings->unchecked));
  expand (self, chosen);
  g_object_set (panel, "overflow", GTK_OVERFLOW_HIDDEN, "visible",
                gtk_widget_get_first_child (GTK_WIDGET (panel)) != NULL, NULL);
  return GTK_WIDGET (panel);
}

/* Tables and plots */

static void
arrange_beside_plots (GtkWidget *line, gboolean is_narrow)
{
  gtk_orientable_set_orientation (GTK_ORIENTABLE (line),
                                  is_narrow ? GTK_ORIENTATION_VERTICAL : GTK_ORIENTATION_HORIZONTAL);
  gtk_widget_set_size_request (gtk_widget_get_last_child (line),
                               is_narrow ? -1 : (int) (PLOTS_WIDTH * sl_measure_font_zoom (line)), -1);
}

static GtkWidget *
plots_new (SlOverviewView *self, GtkWidget *table, GtkWidget *figures)
{
  const char *file = get_runtime (self)->file;
  g_autofree char *title = file != NULL ? g_strdup_printf (_ ("Over time in %s"), file) : g_strdup (_ ("Over time"));
  SlPanel panel = sl_panel_new (title, GTK_WIDGET (self->chart));

  sl_label_set (panel.remark, _ ("Drag to choose a range"));
  if (table == NULL && figures == NULL)
    return panel.widget;

  GtkWidget *column = sl_box_add (sl_box_add (sl_vbox_new (12, NULL), table, NULL), figures, NULL);
  GtkWidget *line = sl_box_add (sl_hbox_new (12, NULL), column, panel.widget, NULL);

  gtk_widget_set_hexpand (panel.widget, FALSE);
  arrange_beside_plots (line, FALSE);
  sl_follow_width (line, arrange_beside_plots);
  return line;
}

static void
toggle_counters (SlOverviewView *self, GtkWidget *link)
{
  self->shows_counters = !self->shows_counters;
  gtk_widget_set_visible (gtk_widget_get_next_sibling (gtk_widget_get_parent (link)), self->shows_counters);
  gtk_button_set_label (GTK_BUTTON (link), self->shows_counters ? _ ("Hide Plots") : _ ("Show Plots"));
}

static void
add_counters (SlOverviewView *self)
{
  GtkWidget *chart = GTK_WIDGET (sl_runtime_chart_new (self->session->view, self->shown, get_runtime (self), TRUE));

  if (chart == NULL)
    return;

  SlPanel panel = sl_panel_new (_ ("Counters"), chart);

  sl_label_set (panel.remark, _ ("The program's EventCounters and Metrics"));
  gtk_widget_set_visible (chart, self->shows_counters);
  sl_box_add (panel.controls,
              sl_link_button_new (self->shows_counters ? _ ("Hide Plots") : _ ("Show Plots"),
                                  G_CALLBACK (toggle_counters), self),
              NULL);
  gtk_box_append (self->answers, panel.widget);
}

static void
arrange_tables (GtkWidget *line, gboolean is_narrow)
{
  g_object_set (line, "orientation", is_narrow ? GTK_ORIENTATION_VERTICAL : GTK_ORIENTATION_HORIZONTAL, "homogeneous",
                !is_narrow, NULL);
}

/* The first table and the runtime's figures stand beside the plots, and the others share a line. */
static void
add_tables (SlOverviewView *self, GtkWidget *heaviest)
{
  SlOverview *overview = self->shown;
  const SlRuntime *runtime = get_runtime (self);
  GtkWidget *tables[] = { sl_phases_table_new (self->session),
                          sl_requests_table_new (self->session, overview),
                          heaviest,
                          sl_heaviest_table_new (self->session, runtime->allocations),
                          sl_heaviest_table_new (self->session, runtime->exceptions),
                          sl_collections_table_new (runtime) };
  GtkWidget *figures = sl_figures_table_new (self->session, runtime), *first = NULL;
  GtkWidget *line = g_object_new (GTK_TYPE_BOX, "spacing", 12, "homogeneous", TRUE, NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (tables); i++)
    if (first == NULL && self->chart != NULL)
      first = tables[i];
    else
      sl_box_add (line, tables[i], NULL);
  if (self->chart != NULL)
    gtk_box_append (self->answers, plots_new (self, first, g_steal_pointer (&figures)));
  sl_follow_width (line, arrange_tables);
  gtk_widget_set_visible (line, gtk_widget_get_first_child (line) != NULL);
  sl_box_add (self->answers, line, figures, NULL);
}

/* The table, or the reason that it would be empty, or NULL. */
static GtkWidget *
heaviest_new (SlOverviewView *self)
{
  SlStacks *stacks = self->stack_loader != NULL ? sl_stack_loader_get (self->stack_loader) : NULL;

  if (stacks == NULL || stacks->weights.len > 0)
    return sl_heaviest_table_new (self->session, stacks);

  g_autofree char *reason = sl_stacks_describe (stacks);

  return sl_wrapped (sl_label_new (reason, "secondary"));
}

static void
rebuild (SlOverviewView *self)
{
  g_autoptr (SlOverview) old = self->shown;
  const SlFinding *before =
      self->has_toggled && self->expanded != NULL ? sl_finding_row_get_finding (self->expanded) : NULL;
  SlOverview *overview = self->loader != NULL ? sl_overview_loader_get (self->loader) : NULL;
  GtkWidget *heaviest = heaviest_new (self);

  self->shown = overview != NULL ? sl_overview_ref (overview) : NULL;
  self->expanded = NULL;
  self->chart = NULL;
  sl_box_empty (self->answers);
  gtk_widget_set_visible (GTK_WIDGET (self->answers), overview != NULL || heaviest != NULL);
  if (overview == NULL)
    {
      sl_box_add (self->answers, heaviest, NULL);
      return;
    }
  self->chart = sl_runtime_chart_new (self->session->view, overview, get_runtime (self), FALSE);
  gtk_box_append (self->answers, findings_new (self, before));
  add_tables (self, heaviest);
  add_counters (self);
}

/* The toolbar */

static void
update (SlOverviewView *self)
{
  if (sl_overview_loader_get (self->loader) != self->shown)
    rebuild (self);

  gboolean is_current = self->shown != NULL && !sl_overview_loader_is_stale (self->loader);
  g_autofree char *count = is_current ? sl_overview_describe_count (self->shown) : NULL;
  g_autofree char *cost = is_current ? sl_overview_describe_cost (self->shown) : g_strdup ("");
  gboolean tells_progress = !is_current || sl_session_peek (self->session)->state != SL_READING;
  g_autofree char *remark =
      g_strstrip (g_strjoin (" ", cost, tells_progress ? sl_loader_describe (self->loader) : NULL, NULL));

  sl_label_set (self->count, is_current                                   ? count
                             : sl_loader_get_error (self->loader) != NULL ? _ ("Nothing could be checked")
                                                                          : _ ("Looking for problems"));
  sl_label_set (self->remark, remark);
  sl_widget_set_class (self->remark, "partial", is_current && self->shown->is_partial);
  sl_widget_set_class (GTK_WIDGET (self->answers), "stale", !is_current);
  gtk_widget_set_sensitive (self->copy_button, is_current);
}

static void
copy_report (SlOverviewView *self)
{
  g_autofree char *report = sl_overview_to_markdown (self->shown);

  gdk_clipboard_set_text (gtk_widget_get_clipboard (GTK_WIDGET (self)), report);
  sl_view_state_say (self->session->view, _ ("Findings copied"));
}

GtkWidget *
sl_overview_view_get_controls (SlOverviewView *self)
{
  return self->controls;
}

/* A boot and a runtime have better things to show, unless the runtime tells of neither spans nor waits. */
static void
load_heaviest (SlOverviewView *self)
{
  const SlFormat *format = sl_store_get_format (sl_session_get_store (self->session));

  if (self->stack_loader != NULL || sl_session_peek (self->session)->boot != NULL
      || ((format->kinds & SL_KIND_BIT (SL_KIND_GC))
          && (format->tells_wakers || !sl_document_lacks_regions (self->session->document))))
    return;
  self->stack_loader = sl_stack_loader_new (self->session, SL_PAGE_OVERVIEW);
  g_signal_connect_object (self->stack_loader, "changed", G_CALLBACK (rebuild), self, G_CONNECT_SWAPPED);
}

/* The first picture does not wait for any answer. */
static void
begin_loading (gpointer data)
{
  SlOverviewView *self = data;
  SlStore *store = sl_session_get_store (self->session);

  self->begin_id = 0;
  load_heaviest (self);
  g_signal_connect_object (self->session->document, "changed", G_CALLBACK (load_heaviest), self, G_CONNECT_SWAPPED);
  if (sl_store_get_profile (store) == NULL)
    {
      self->loader = sl_overview_loader_new (self->session);
      g_signal_connect_object (self->loader, "changed", G_CALLBACK (update), self, G_CONNECT_SWAPPED);
      g_signal_connect_object (self->loader, "progressed", G_CALLBACK (update), self, G_CONNECT_SWAPPED);
    }
  sl_document_note_painted (self->session->document);
}

static GtkWidget *
file_chooser_new (SlOverviewView *self)
{
  GtkWidget *label = sl_label_new (_ ("Runtime of"), "secondary");
  g_auto (GStrv) names = sl_document_dup_file_names (self->session->document);

  self->files =
      GTK_DROP_DOWN (gtk_drop_down_new (G_LIST_MODEL (gtk_string_list_new ((const char *const *) names)), NULL));
  gtk_label_set_mnemonic_widget (GTK_LABEL (label), GTK_WIDGET (self->files));
  g_signal_connect_object (self->files, "notify::selected", G_CALLBACK (rebuild), self, G_CONNECT_SWAPPED);
  return sl_box_add (sl_hbox_new (4, NULL), label, self->files, NULL);
}

GtkWidget *
sl_overview_view_new (SlSession *session)
{
  SlOverviewView *self = g_object_new (SL_TYPE_OVERVIEW_VIEW, NULL);

  GtkWidget *content = sl_box_add (sl_vbox_new (12, "overview"), self->answers = sl_vbox_new (12, NULL),
                                   sl_trace_facts_new (session), NULL);

  self->session = sl_hold (self, session);
  g_object_set (self->answers, "visible", FALSE, "vexpand", FALSE, NULL);
  adw_bin_set_child (ADW_BIN (self),
                     g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child",
                                   g_object_new (GTK_TYPE_VIEWPORT, "scroll-to-focus", TRUE, "vscroll-policy",
                                                 GTK_SCROLL_NATURAL, "child", content, NULL),
                                   NULL));
  self->controls = sl_hbox_new (10, NULL);
  if (sl_store_get_profile (sl_session_get_store (session)) != NULL)
    return GTK_WIDGET (self);

  sl_box_add (self->controls, self->count = sl_label_new (_ ("Looking for problems"), "section-title"),
              self->remark = sl_cell_label_new ("secondary", PANGO_ELLIPSIZE_END), NULL);
  if (sl_session_peek (session)->status.n_subtraces > 1)
    sl_box_add (self->controls, file_chooser_new (self), NULL);
  sl_box_add (self->controls,
              self->copy_button = sl_button_new (_ ("Copy as Markdown"), G_CALLBACK (copy_report), self), NULL);
  gtk_widget_set_sensitive (self->copy_button, FALSE);
  return GTK_WIDGET (self);
}

static void
sl_overview_view_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  SlOverviewView *self = SL_OVERVIEW_VIEW (widget);

  GTK_WIDGET_CLASS (sl_overview_view_parent_class)->snapshot (widget, snapshot);
  if (self->loader == NULL && self->stack_loader == NULL && self->begin_id == 0)
    self->begin_id = g_idle_add_once (begin_loading, self);
}

static gboolean
sl_overview_view_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (adw_bin_get_child (ADW_BIN (widget)));
}

static void
sl_overview_view_dispose (GObject *object)
{
  SlOverviewView *self = SL_OVERVIEW_VIEW (object);

  g_clear_handle_id (&self->begin_id, g_source_remove);
  g_clear_object (&self->loader);
  g_clear_object (&self->stack_loader);
  g_clear_pointer (&self->shown, sl_overview_unref);
  G_OBJECT_CLASS (sl_overview_view_parent_class)->dispose (object);
}

static void
sl_overview_view_class_init (SlOverviewViewClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = sl_overview_view_dispose;
  GTK_WIDGET_CLASS (klass)->snapshot = sl_overview_view_snapshot;
  GTK_WIDGET_CLASS (klass)->grab_focus = sl_overview_view_grab_focus;
}

static void
sl_overview_view_init (SlOverviewView *self)
{
}
