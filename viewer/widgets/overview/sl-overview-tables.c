#include "widgets/overview/sl-overview-tables.h"

#include <glib/gi18n-lib.h>

#include "analysis/stacks/sl-stack-notes.h"
#include "analysis/stacks/sl-top.h"
#include "paint/charts/sl-duration-scale.h"
#include "paint/charts/sl-small-histogram.h"
#include "widgets/common/sl-chart.h"
#include "widgets/common/sl-panel.h"
#include "widgets/common/sl-section.h"
#include "widgets/common/sl-widget-utils.h"

#define MOST_ROWS 8
#define MOST_TYPES 5
#define MOST_FUNCTIONS 12

typedef struct
{
  SlPanel panel;
  GtkGrid *grid;
  int n_lines;
} Table;

static Table
table_new (const char *title)
{
  GtkWidget *grid = g_object_new (GTK_TYPE_GRID, "column-spacing", 14, "row-spacing", 9, "css-classes",
                                  (const char *[]){ "short-table", NULL }, NULL);

  return (Table){ sl_panel_new (title, grid), GTK_GRID (grid) };
}

/* @cells end with NULL. */
static void
add_line (Table *self, GtkWidget *const *cells)
{
  for (int i = 0; cells[i] != NULL; i++)
    gtk_grid_attach (self->grid, cells[i], i, self->n_lines, 1, 1);
  self->n_lines++;
}

static void
add_titles (Table *self, const char *const *titles)
{
  for (int i = 0; titles[i] != NULL; i++)
    gtk_grid_attach (self->grid,
                     i == 0 ? sl_label_new (titles[i], "secondary")
                            : sl_at_right (sl_label_new (titles[i], "secondary")),
                     i, 0, 1, 1);
  self->n_lines++;
}

static void
add_foot (Table *self, const char *text)
{
  GtkWidget *label = sl_wrapped (sl_text_new (text, "secondary caption-text"));

  gtk_label_set_max_width_chars (GTK_LABEL (label), 20);
  sl_box_add (self->panel.widget, sl_box_add (sl_hbox_new (0, "legend"), label, NULL), NULL);
}

static void
add_remainder (Table *self, guint n_shown, guint n_all)
{
  sl_section_add_remainder (&(SlSection){ self->grid, self->n_lines }, n_shown, n_all);
  self->n_lines += n_all > n_shown;
}

static GtkWidget *
number_new (const char *text)
{
  return sl_at_right (sl_text_new (text, "numeric"));
}

/* A link whose callback gets the session first, and then reads @key from the link. */
static GtkWidget *
link_new (SlSession *session, const char *title, GCallback clicked, const char *key)
{
  GtkWidget *link = sl_link_button_new (title, clicked, session);

  g_object_set_data_full (G_OBJECT (link), "key", g_strdup (key), g_free);
  return link;
}

static GtkWidget *
key_new (GtkWidget *link, guint hue)
{
  GtkWidget *swatch = sl_swatch_new (), *label = gtk_button_get_child (GTK_BUTTON (link));

  sl_swatch_set_hue (swatch, hue);
  g_object_set (sl_shortened (label, PANGO_ELLIPSIZE_MIDDLE), "xalign", 0.0, "max-width-chars", 20, NULL);
  gtk_widget_add_css_class (link, "plain");
  return sl_pair_new (swatch, link);
}

/* Requests */

typedef struct
{
  SlStats *stats;
  const SlStatsRow *row;
  SlRange domain;
  guint hue;
} Histogram;

static void
histogram_free (gpointer data)
{
  sl_stats_unref (((Histogram *) data)->stats);
  g_free (data);
}

static void
paint_histogram (SlChart *chart, SlCanvas *canvas, double width, double height)
{
  const Histogram *self = sl_chart_get_subject (chart);

  sl_small_histogram_paint (canvas, &self->row->durations, self->domain, self->hue, -1, (SlBox){ 0, 0, width, height });
}

static void
show_workload (SlSession *session, GObject *link)
{
  SlViewValues values = *sl_view_state_peek (session->view);

  values.page = SL_PAGE_WORKLOADS;
  values.rows = (SlRowChoice){ sl_subject_find ("region"), { SL_BY_WORKLOAD } };
  values.row = g_object_get_data (link, "key");
  values.brush = SL_NO_BRUSH;
  sl_view_state_remember (session->view);
  sl_view_state_set (session->view, &values);
}

static gboolean
is_explained (const SlOverview *overview, const char *workload)
{
  for (guint i = 0; i < overview->findings.all->len; i++)
    if (g_strcmp0 (((const SlFinding *) overview->findings.all->pdata[i])->workload, workload) == 0)
      return TRUE;
  return FALSE;
}

static void
add_requests (Table *table, const SlOverview *overview, GtkWidget *name, Histogram histogram)
{
  const SlDurations *durations = &histogram.row->durations;
  double rate = (double) durations->count * 1e9 / (double) MAX (overview->time.to - overview->time.from, 1);
  GtkWidget *chart = sl_chart_new (paint_histogram, 110, 18, NULL),
            *p99 = sl_duration_new (durations->count > 0 ? sl_durations_percentile (durations, 99) : -1);

  sl_stats_ref (histogram.stats);
  sl_chart_set_subject (SL_CHART (chart), g_memdup2 (&histogram, sizeof histogram), histogram_free);
  sl_widget_set_class (p99, "more", is_explained (overview, histogram.row->keys[0]));
  add_line (table,
            (GtkWidget *[]){ name, number_new (sl_humanize_count (durations->count).text),
                             number_new (sl_measure_format (SL_MEASURE_RATE, rate).text),
                             sl_duration_new (sl_sum_get (durations->total)),
                             sl_duration_new (durations->count > 0 ? sl_durations_percentile (durations, 50) : -1), p99,
                             chart, NULL });
}

GtkWidget *
sl_requests_table_new (SlSession *session, SlOverview *overview)
{
  const GPtrArray *rows = overview->requests->rows;
  g_autoptr (SlStats) sums = sl_stats_new (overview->requests->query);
  SlStatsRow *all = sl_stats_add_row (sums, "", "");

  for (guint i = 0; i < rows->len; i++)
    sl_stats_row_add (all, rows->pdata[i]);
  if (all->durations.count == 0 || sl_session_peek (session)->boot != NULL)
    return NULL;

  Table table = table_new (overview->request_ns > 0 ? _ ("Requests") : _ ("Workloads"));
  SlRange domain = sl_duration_scale_round_domain (all->durations.min, all->durations.max);
  g_autofree char *scale =
      g_strdup_printf (_ ("%s to %s"), sl_humanize_tick (domain.from).text, sl_humanize_tick (domain.to).text);

  sl_box_add (table.panel.controls, link_new (session, _ ("Open in Workloads"), G_CALLBACK (show_workload), NULL),
              NULL);
  add_titles (&table,
              (const char *[]){ _ ("Workload"), _ ("Count"), _ ("Rate"), _ ("Total"), "p50", "p99", scale, NULL });
  for (guint i = 0; i < MIN (rows->len, MOST_ROWS); i++)
    {
      const SlStatsRow *row = rows->pdata[i];
      guint hue = sl_hue_of_key (row->keys[0]);
      GtkWidget *name =
          key_new (link_new (session, sl_key_or_none (row->keys[0]), G_CALLBACK (show_workload), row->keys[0]), hue);

      if (sl_stats_row_is_biased (row))
        sl_box_add (name, sl_label_new (sl_stats_row_get_caveat (row), "partial caption-text"), NULL);
      add_requests (&table, overview, name, (Histogram){ overview->requests, row, domain, hue });
    }
  add_remainder (&table, MOST_ROWS, rows->len);
  if (rows->len > 1)
    add_requests (&table, overview, sl_label_new (_ ("All"), "section-title"), (Histogram){ sums, all, domain, 6 });
  if (sl_stats_row_is_inferred (all))
    {
      sl_label_set (table.panel.remark, _ ("inferred"));
      add_foot (&table,
                _ ("The program did not mark these requests, so they were inferred from its stacks. A handler is seen "
                   "only if a stack was recorded while it ran, which short requests often lack."));
    }
  return table.panel.widget;
}

/* Stacks */

static void
show_stacks (SlSession *session, GObject *link)
{
  SlFlameChoice flame = sl_view_state_peek (session->view)->flame;
  const char *value = g_object_get_data (link, "key");

  sl_view_state_show_flame (session->view, value != NULL ? (SlFlameChoice){ .value = value } : flame);
}

static void
show_function (SlSession *session, GObject *link)
{
  SlFlameChoice flame = sl_view_state_peek (session->view)->flame;

  flame.function = g_object_get_data (link, "key");
  flame.focus = NULL;
  sl_view_state_show_flame (session->view, flame);
}

static void
show_type (SlSession *session, GObject *link)
{
  sl_view_state_show_flame (session->view, (SlFlameChoice){ .value = g_object_get_data (link, "value"),
                                                            .split = SL_SPLIT_BY_TYPE,
                                                            .focus = g_object_get_data (link, "key") });
}

GtkWidget *
sl_heaviest_table_new (SlSession *session, SlStacks *stacks)
{
  if (stacks == NULL || stacks->weights.len == 0)
    return NULL;

  gboolean has_types = stacks->value->topic != SL_TOPIC_NONE;
  g_autoptr (GArray) rows = (has_types ? sl_top_groups : sl_top_functions) (stacks);
  guint most = has_types ? MOST_TYPES : MOST_FUNCTIONS;
  Table table = table_new (has_types                                ? sl_value_get_title (stacks->value)
                           : sl_value_has_functions (stacks->value) ? _ ("Heaviest functions")
                                                                    : _ ("Heaviest names"));
  g_autofree char *sum = g_strdup_printf (_ ("%s in all"), sl_stacks_format (stacks, stacks->sum.value).text);
  g_autofree char *remark = g_strjoin (" · ", sum, has_types ? NULL : sl_value_get_title (stacks->value), NULL);

  sl_label_set (table.panel.remark, remark);
  sl_box_add (
      table.panel.controls,
      link_new (session, _ ("Open in Flame Graph"), G_CALLBACK (show_stacks), has_types ? stacks->value->id : NULL),
      NULL);
  if (!has_types)
    add_titles (&table, (const char *[]){ _ ("Name"), _ ("Self"), _ ("Share"), "", _ ("Total"), NULL });
  for (guint i = 0; i < MIN (rows->len, most); i++)
    {
      const SlTopRow *row = &g_array_index (rows, SlTopRow, i);
      GtkWidget *link = link_new (session, sl_key_or_none (row->key),
                                  has_types ? G_CALLBACK (show_type) : G_CALLBACK (show_function), row->key);
      GtkWidget *meter = sl_meter_new (has_types ? 30 : 120);

      g_object_set_data (G_OBJECT (link), "value", (gpointer) g_intern_string (stacks->value->id));
      sl_meter_set (meter,
                    fabs ((double) row->self.value)
                        / MAX (fabs ((double) g_array_index (rows, SlTopRow, 0).self.value), 1),
                    sl_hue_of_name (row->key));
      gtk_widget_set_valign (meter, GTK_ALIGN_CENTER);
      add_line (&table,
                (GtkWidget *[]){
                    key_new (link, sl_hue_of_name (row->key)),
                    number_new (sl_stacks_format (stacks, row->self.value).text),
                    number_new (stacks->has_negatives
                                    ? "–"
                                    : sl_humanize_share ((double) row->self.value, (double) stacks->sum.value).text),
                    meter, has_types ? NULL : number_new (sl_stacks_format (stacks, row->total.value).text), NULL });
    }
  add_remainder (&table, most, rows->len);
  return table.panel.widget;
}

/* The rest */

GtkWidget *
sl_phases_table_new (SlSession *session)
{
  const SlBoot *boot = sl_session_peek (session)->boot;

  if (boot == NULL || boot->phases.len == 0)
    return NULL;

  SlRange counted = sl_view_state_get_counted (session->view);
  Table table = table_new (_ ("Phases"));

  SL_VEC_FOREACH (phase, &boot->phases)
    if (sl_boot_frame_clip (phase, counted) > 0)
      {
        double share = (double) sl_boot_frame_clip (phase, counted) / (double) (counted.to - counted.from);
        GtkWidget *meter = sl_meter_new (120);

        sl_meter_set (meter, share, sl_hue_of_key (phase->callsite->name));
        g_object_set (meter, "hexpand", TRUE, "valign", GTK_ALIGN_CENTER, NULL);
        add_line (&table, (GtkWidget *[]){ sl_text_new (phase->callsite->name, NULL),
                                           sl_duration_new (sl_boot_frame_clip (phase, counted)),
                                           number_new (sl_humanize_share (share, 1).text), meter, NULL });
      }
  g_autofree char *remark = g_strdup_printf (boot->firmware_end > boot->time.from && counted.from == boot->firmware_end
                                                 ? _ ("%s, without the firmware")
                                                 : "%s",
                                             sl_humanize_duration (counted.to - counted.from).text);

  sl_label_set (table.panel.remark, remark);
  return table.panel.widget;
}

/* Go's are all alike. */
GtkWidget *
sl_collections_table_new (const SlRuntime *runtime)
{
  const SlSums *counts = &runtime->collections;

  if (!isnan (runtime->figures.at[SL_FIGURE_PROCESSORS]) || !(runtime->figures.at[SL_FIGURE_COLLECTIONS] > 0))
    return NULL;

  Table table = table_new (_ ("Collections"));

  sl_label_set (table.panel.remark, _ ("by generation and reason"));
  for (guint32 i = 0; i < counts->sums.len && table.n_lines < 2 * MOST_ROWS; i++)
    if (counts->sums.at[i] > 0)
      add_line (&table, (GtkWidget *[]){ sl_shortened (sl_text_new (sl_string_pool_get (counts->keys, i), NULL),
                                                       PANGO_ELLIPSIZE_END),
                                         number_new (sl_humanize_count ((guint64) counts->sums.at[i]).text), NULL });
  return table.panel.widget;
}

GtkWidget *
sl_figures_table_new (SlSession *session, const SlRuntime *runtime)
{
  const SlRuntimeFigures *figures = &runtime->figures;

  if (isnan (figures->at[SL_FIGURE_COLLECTIONS]))
    return NULL;

  GtkWidget *facts = sl_facts_new ();
  SlPanel panel = sl_panel_new (_ ("Runtime"), facts);

  for (SlFigure figure = SL_FIGURE_DELAY_P50; figure <= SL_FIGURE_ALLOCATION_RATE; figure++)
    if (!isnan (figures->at[figure]))
      sl_facts_add (facts,
                    sl_shortened (sl_text_new (sl_figure_get_title (figure), "secondary"), PANGO_ELLIPSIZE_MIDDLE),
                    number_new (sl_runtime_figures_format (figures, figure).text));
  if (figures->at[SL_FIGURE_ASSIST_SHARE] > 0)
    sl_box_add (panel.controls, link_new (session, _ ("Assists by Stack"), G_CALLBACK (show_stacks), "assist"), NULL);
  return panel.widget;
}
