#include "widgets/details/sl-chart-sections.h"

#include <glib/gi18n-lib.h>

#include "paint/charts/sl-small-histogram.h"
#include "text/sl-humanize.h"
#include "widgets/common/sl-section.h"
#include "widgets/common/sl-widget-utils.h"

typedef struct
{
  SlStats *stats;
  const SlDurations *durations;
  gint64 mark;
  guint hue;
} Rank;

static void
rank_free (gpointer data)
{
  sl_stats_unref (((Rank *) data)->stats);
  g_free (data);
}

static void
paint_rank (SlChart *chart, SlCanvas *canvas, double width, double height)
{
  const Rank *rank = sl_chart_get_subject (chart);
  SlRange domain = sl_duration_scale_round_domain (rank->durations->min, rank->durations->max);

  sl_small_histogram_paint (canvas, rank->durations, domain, rank->hue, rank->mark,
                            (SlBox){ 0, 0, width, height - 16 });
  sl_canvas_text (canvas, sl_humanize_tick (domain.from).text, SL_TEXT_FIGURES, canvas->palette->dim_text, 0,
                  height - 7, 0);
  sl_canvas_text (canvas, sl_humanize_tick (domain.to).text, SL_TEXT_FIGURES, canvas->palette->dim_text, width,
                  height - 7, 1);
}

void
sl_sections_add_rank (GtkBox *content, const SlDetails *details, SlStats *stats, guint hue)
{
  const SlStatsRow *row = stats != NULL && details->kind == SL_KIND_REGION && !(details->flags & SL_SPAN_INCOMPLETE)
                              ? sl_stats_find (stats, details->callsite->name)
                              : NULL;
  if (row == NULL || row->durations.count < 2)
    return;

  Rank rank = { sl_stats_ref (stats), &row->durations, details->ref.end - details->ref.start, hue };
  gboolean is_exact;
  guint64 place = sl_durations_rank (rank.durations, rank.mark, &is_exact);
  g_autofree char *text =
      g_strdup_printf (_ ("%s%s of %s, slowest first"), is_exact ? "" : "≈ ", sl_humanize_count (place).text,
                       sl_humanize_count (row->durations.count).text);
  SlSection section = sl_section_new (content, _ ("Rank"), text);
  GtkWidget *chart = sl_chart_new (paint_rank, 100, 54, _ ("Durations of all spans of this name"));

  sl_chart_set_subject (SL_CHART (chart), g_memdup2 (&rank, sizeof rank), rank_free);
  sl_section_add_line (&section, chart, NULL, NULL);
}

typedef struct
{
  SlState state;
  gint64 ns;
} Share;

static int
compare_shares (const void *a, const void *b)
{
  return SL_COMPARE (((const Share *) b)->ns, ((const Share *) a)->ns);
}

static void
paint_shares (SlChart *chart, SlCanvas *canvas, double width, double height)
{
  const Share *shares = sl_chart_get_subject (chart);
  double total = 0, x = 0;

  for (int i = 0; i < SL_N_STATES; i++)
    total += (double) shares[i].ns;
  sl_canvas_trace_rounded (canvas, (SlBox){ 0, 0, width, height }, height / 2);
  cairo_clip (canvas->cr);
  for (int i = 0; i < SL_N_STATES && shares[i].ns > 0; i++)
    {
      double part = width * (double) shares[i].ns / total;
      sl_canvas_fill (canvas, (SlBox){ x, 0, MAX (part - 1, 1), height }, canvas->palette->states[shares[i].state], 1);
      x += part;
    }
}

char *
sl_sections_describe_coverage (const SlDetails *details)
{
  return details->read_until < details->ref.end
             ? g_strdup_printf (_ ("%s read"), sl_humanize_share ((double) (details->read_until - details->ref.start),
                                                                  (double) (details->ref.end - details->ref.start))
                                                   .text)
             : NULL;
}

SlSection
sl_sections_add_shares (GtkBox *content, const char *remark, const gint64 *state_ns, gboolean tells_busy)
{
  Share shares[SL_N_STATES];
  double total = 0;

  for (SlState state = 0; state < SL_N_STATES; state++)
    {
      shares[state] = (Share){ state, state_ns[state] };
      total += (double) state_ns[state];
    }
  if (total == (double) state_ns[SL_STATE_NONE])
    return (SlSection){ NULL };

  SlSection section = sl_section_new (content, tells_busy ? _ ("Busy and idle") : _ ("Time by state"), remark);
  GtkWidget *bar = sl_chart_new (paint_shares, 100, 8, NULL);
  qsort (shares, SL_N_STATES, sizeof *shares, compare_shares);
  sl_chart_set_subject (SL_CHART (bar), g_memdup2 (shares, sizeof shares), g_free);
  gtk_widget_set_margin_bottom (bar, 2);
  sl_section_add_line (&section, bar, NULL, NULL);
  for (int i = 0; i < SL_N_STATES && shares[i].ns > 0; i++)
    {
      GtkWidget *swatch = sl_swatch_new ();
      const char *title = !tells_busy                           ? sl_state_get_title (shares[i].state)
                          : shares[i].state == SL_STATE_RUNNING ? _ ("Busy")
                                                                : _ ("Idle");

      sl_swatch_set_state (swatch, shares[i].state);
      sl_section_add_line (
          &section, sl_pair_new (swatch, sl_wrapped (sl_text_new (title, NULL))),
          sl_at_right (sl_text_new (sl_humanize_share ((double) shares[i].ns, total).text, "secondary numeric")),
          sl_duration_new (shares[i].ns));
    }
  return section;
}

void
sl_sections_add_states (GtkBox *content, const SlDetails *details, const char *undercount)
{
  gboolean tells_busy = (details->flags & SL_SPAN_TELLS_BUSY) != 0;
  g_autofree char *coverage =
      tells_busy ? g_strdup (_ ("≈ as the program recorded it")) : sl_sections_describe_coverage (details);
  SlSection section = sl_sections_add_shares (content, coverage, details->state_ns, tells_busy);

  if (section.grid == NULL)
    return;
  if (details->n_samples > 0)
    sl_section_add_line (&section,
                         sl_label_new (details->knows_wakers ? _ ("CPU samples") : _ ("Samples"), "secondary"), NULL,
                         sl_at_right (sl_text_new (sl_humanize_count (details->n_samples).text, "secondary numeric")));
  if (undercount != NULL)
    gtk_box_append (content, sl_wrapped (sl_label_new (undercount, "secondary caption-text")));
}
