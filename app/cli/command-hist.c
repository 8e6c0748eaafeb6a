#include "cli.h"
#include "text/sl-humanize.h"

#define JSON_BINS_PER_OCTAVE 4
#define MOST_LINES 24
#define BAR_WIDTH 40

typedef struct
{
  guint per_octave;
  int first;
  int n_bins;
  guint64 *counts;
} Bins;

static void
bins_clear (Bins *self)
{
  g_free (self->counts);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Bins, bins_clear)

static Bins
count_bins (const SlDurations *durations, guint per_octave, int most_bins)
{
  Bins bins = { .per_octave = per_octave * 2 };

  do
    {
      bins.per_octave /= 2;
      bins.first = sl_bin_of (durations->min, bins.per_octave);
      bins.n_bins = durations->count > 0 ? sl_bin_of (durations->max, bins.per_octave) - bins.first + 1 : 0;
    }
  while (bins.n_bins > most_bins && bins.per_octave > 1);
  bins.counts = g_new0 (guint64, bins.n_bins + 1);
  sl_durations_fill (durations, bins.per_octave, bins.first, bins.n_bins, bins.counts);
  return bins;
}

static gint64
edge (const Bins *self, int i)
{
  return sl_bin_start (self->first + i, self->per_octave);
}

static void
print_json (const SlStats *stats)
{
  for (guint i = 0; i < stats->rows->len; i++)
    {
      const SlStatsRow *row = stats->rows->pdata[i];
      g_auto (Bins) bins = count_bins (&row->durations, JSON_BINS_PER_OCTAVE, G_MAXINT);

      cli_separate_json_rows (i);
      cli_begin_json_stats_row (stats, row);
      cli_print (", \"count\": %" G_GUINT64_FORMAT ", \"incomplete\": %" G_GUINT64_FORMAT ", \"buckets\": [",
                 row->durations.count, row->incomplete);
      for (int bin = 0; bin < bins.n_bins; bin++)
        if (edge (&bins, bin) < edge (&bins, bin + 1))
          cli_print ("%s{\"from_ns\": %" G_GINT64_FORMAT ", \"to_ns\": %" G_GINT64_FORMAT
                     ", \"count\": %" G_GUINT64_FORMAT "}",
                     bin > 0 ? ", " : "", edge (&bins, bin), edge (&bins, bin + 1), bins.counts[bin]);
      cli_print ("]");
    }
  cli_end_json_rows (stats->rows->len);
}

/* Any count above 0 gets a sliver, so that one outlier shows. */
static char *
draw_bar (guint64 count, guint64 most)
{
  static const char *const eighths[] = { "", "▏", "▎", "▍", "▌", "▋", "▊", "▉" };
  guint length = count > 0 ? MAX ((guint) ((double) count / (double) most * BAR_WIDTH * 8), 1) : 0;
  GString *bar = g_string_new (NULL);

  for (; length >= 8; length -= 8)
    g_string_append (bar, "█");
  return g_string_free (g_string_append (bar, eighths[length]), FALSE);
}

static void
print_bars (const SlStats *stats, const SlStatsRow *row, CliStyle style)
{
  g_auto (Bins) bins = count_bins (&row->durations, JSON_BINS_PER_OCTAVE, MOST_LINES);
  g_autoptr (CliTable) table = cli_table_new ("rrrl");
  g_autofree char *key = sl_stats_dup_key (stats, row);
  g_autofree char *title =
      g_strdup_printf (_ ("%s: %s complete, %s incomplete"), sl_key_or_none (key),
                       sl_humanize_count (row->durations.count).text, sl_humanize_count (row->incomplete).text);
  guint64 most = 1;

  cli_table_add (table, _ ("From"), _ ("Below"), _ ("Count"), title);
  for (int bin = 0; bin < bins.n_bins; bin++)
    most = MAX (most, bins.counts[bin]);
  for (int bin = 0; bin < bins.n_bins; bin++)
    {
      g_autofree char *bar = draw_bar (bins.counts[bin], most);
      cli_table_add (table, sl_humanize_duration (edge (&bins, bin)).text,
                     sl_humanize_duration (edge (&bins, bin + 1)).text, sl_humanize_count (bins.counts[bin]).text, bar);
    }
  cli_table_print (table, style);
}

static gboolean
run (Cli *cli, GError **error)
{
  g_autoptr (SlStats) stats = cli_compute_stats (cli, error);

  if (stats == NULL)
    return FALSE;
  if (cli->style == CLI_JSON)
    print_json (stats);
  for (guint i = 0; cli->style != CLI_JSON && i < stats->rows->len; i++)
    {
      cli_print ("%s", i > 0 ? "\n" : "");
      print_bars (stats, stats->rows->pdata[i], cli->style);
    }
  return TRUE;
}

const CliCommand cli_hist = {
  .name = "hist",
  .summary = N_ ("Histograms of durations, on a logarithmic scale"),
  .examples = N_ ("Examples:\n"
                  "  spanlight-cli hist --by workload app.trace\n"
                  "  spanlight-cli hist --kind state --name runnable app.trace\n"),
  .selects_spans = TRUE,
  .run = run,
};
