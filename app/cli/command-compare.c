#include "analysis/sl-boot-profile.h"
#include "analysis/sl-comparison.h"
#include "analysis/sl-stack-notes.h"
#include "cli.h"

#include <glib/gi18n.h>

/* One run's length over the other's, past which their totals and their tails are not alike. */
#define UNEQUAL_LENGTHS 2

static double threshold = 100 * SL_DEFAULT_THRESHOLD;
static gboolean fails_on_regression;

typedef enum
{
  OF_SPANS,
  OF_BOOTS,
  OF_PROFILES
} Sort;

/* Of spans and boots it has the statistics, and of profiles the other two. */
typedef struct
{
  Cli sides[2];
  Sort sort;
  SlStats *stats[2];
  SlStacks *stacks[2];
  GArray *tops[2];
  gint64 lengths[2];
  GArray *rows;
} Runs;

static void
runs_clear (Runs *self)
{
  g_clear_pointer (&self->rows, g_array_unref);
  for (guint side = 0; side < 2; side++)
    {
      g_clear_pointer (&self->stats[side], sl_stats_unref);
      g_clear_pointer (&self->tops[side], g_array_unref);
      g_clear_pointer (&self->stacks[side], sl_stacks_unref);
      cli_clear (&self->sides[side]);
    }
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Runs, runs_clear)

/* Reading */

static gboolean
refuse (GError **error, const char *message)
{
  g_set_error_literal (error, SL_ERROR, SL_ERROR_ABSENT, message);
  return FALSE;
}

static gboolean
read_profile (Runs *self, guint side, GError **error)
{
  const SlStacks *stacks = self->stacks[side] = cli_compute_stacks (&self->sides[side], error);

  if (stacks == NULL)
    return FALSE;

  const SlValue *a = self->stacks[0]->value, *b = stacks->value;

  self->tops[side] = (stacks->is_split ? sl_top_groups : sl_top_functions) (stacks);
  self->lengths[side] = sl_store_get_status (stacks->store).duration;
  if (stacks->weights.len == 0)
    return refuse (error, _ ("It has no samples of this value, so there is nothing to compare."));
  if (a->unit == b->unit && g_str_equal (a->id, b->id))
    return TRUE;
  g_set_error (error, SL_ERROR, SL_ERROR_ABSENT,
               _ ("Its value “%s” is not in the unit of A's “%s”. Choose one that both have with --value; the command "
                  "info lists them."),
               b->id, a->id);
  return FALSE;
}

/* Unless the options choose spans, a boot is its path after the firmware. */
static SlStats *
compute_stats (Cli *cli, GError **error)
{
  g_autoptr (SlBoot) boot =
      cli->has_grouping || cli->has_kind || cli->query->name != NULL ? NULL : sl_boot_new (cli->store);
  SlRange window = cli_get_window (cli);

  if (boot == NULL)
    return cli_compute_stats (cli, error);
  cli_print_warnings (cli);
  return sl_boot_profile_paths (boot, (SlRange){ MAX (window.from, boot->firmware_end), window.to });
}

static gboolean
read_spans (Runs *self, guint side, GError **error)
{
  Cli *cli = &self->sides[side];

  if ((self->stats[side] = compute_stats (cli, error)) == NULL)
    return FALSE;

  SlRange time = sl_store_get_status (cli->store).time, window = cli_get_window (cli);

  self->lengths[side] = MIN (time.to, window.to) - MAX (time.from, window.from);
  g_clear_pointer (&cli->store, sl_store_unref);
  return self->stats[side]->rows->len > 0
         || refuse (error,
                    _ ("It has no such spans, so there is nothing to compare. Try another --kind, or a longer time."));
}

static gboolean
read_side (Cli sides[2], guint side, gpointer data, GError **error)
{
  Runs *self = data;

  if (!cli_open_any (&sides[side], sl_query_get_kinds (sides[side].query) | SL_KIND_BIT (SL_KIND_PATH), error))
    return FALSE;

  SlStore *store = sides[side].store;
  Sort sort = sl_store_get_profile (store) != NULL                              ? OF_PROFILES
              : sl_store_get_format (store)->kinds & SL_KIND_BIT (SL_KIND_PATH) ? OF_BOOTS
                                                                                : OF_SPANS;

  if (side == 1 && sort != self->sort)
    return refuse (error, _ ("It is not of A's sort. Compare two traces, two boots or two profiles."));
  if (sort != OF_PROFILES && cli_has_stack_options ())
    return refuse (error, _ ("It is compared by its spans. --value and the options for stacks are for two profiles."));
  self->sort = sort;
  return (sort == OF_PROFILES ? read_profile : read_spans) (self, side, error);
}

/* Printing */

static void
print_json_side (const Runs *self, const SlComparedRow *row, guint side)
{
  cli_print (", \"%s\": ", side == 0 ? "a" : "b");
  if (row->sides[side] == NULL)
    {
      cli_print ("null");
      return;
    }
  if (self->sort == OF_PROFILES)
    cli_print_json_top_row (self->stacks[side], row->sides[side]);
  else
    cli_print_json_stats_row (self->stats[side], row->sides[side]);
  cli_print ("}");
}

static void
print_json_real (const char *name, double value)
{
  char digits[G_ASCII_DTOSTR_BUF_SIZE];

  if (value > 0 && value <= G_MAXDOUBLE)
    cli_print (", \"%s\": %s", name, g_ascii_formatd (digits, sizeof digits, "%.6g", value));
}

static char *
dup_key (const Runs *self, const SlComparedRow *row)
{
  guint side = row->sides[0] != NULL ? 0 : 1;

  return self->sort == OF_PROFILES ? g_strdup (row->key) : sl_stats_dup_key (self->stats[side], row->sides[side]);
}

static void
print_json (const Runs *self)
{
  for (guint i = 0; i < self->rows->len; i++)
    {
      const SlComparedRow *row = &g_array_index (self->rows, SlComparedRow, i);
      g_autofree char *key = dup_key (self, row);

      cli_begin_json_row (i, "key", key);
      cli_print (", \"verdict\": \"%s\"", sl_verdict_get_id (row->verdict));
      print_json_real ("ratio", row->change.ratio);
      print_json_real ("ratio_low", row->change.low);
      print_json_real ("ratio_high", row->change.high);
      print_json_side (self, row, 0);
      print_json_side (self, row, 1);
    }
  cli_end_json_rows (self->rows->len);
}

static void
add_counts (CliTable *table, const SlStatsRow *row)
{
  g_autofree char *text = row == NULL
                              ? g_strdup ("–")
                              : g_strjoin (" + ", sl_figure_count (row->durations.count).text,
                                           row->incomplete > 0 ? sl_figure_count (row->incomplete).text : NULL, NULL);

  cli_table_add (table, text);
}

static void
add_percentile (CliTable *table, const SlStatsRow *a, const SlStatsRow *b, guint percent)
{
  gint64 before =
      a != NULL && b != NULL && b->durations.count > 0 ? sl_durations_percentile (&a->durations, percent) : 0;
  g_autofree char *text =
      before == 0
          ? g_strdup ("–")
          : g_strconcat (
              sl_percentile_is_weak (&a->durations, percent) || sl_percentile_is_weak (&b->durations, percent) ? "≈ "
                                                                                                               : "",
              sl_figure_change ((double) sl_durations_percentile (&b->durations, percent) / (double) before).text,
              NULL);

  cli_table_add (table, text);
}

static void
add_judged_row (CliTable *table, const SlComparedRow *row)
{
  const SlStatsRow *const sides[] = { row->sides[0], row->sides[1] };
  g_autofree char *interval = g_strdup_printf (_ ("%s to %s"), sl_figure_change (row->change.low).text,
                                               sl_figure_change (row->change.high).text);

  cli_table_add (table, sl_verdict_get_title (row->verdict));
  for (guint side = 0; side < 2; side++)
    add_counts (table, sides[side]);
  for (guint side = 0; side < 2; side++)
    cli_table_add (table, sides[side] != NULL && sides[side]->durations.count > 0
                              ? sl_figure_duration (sl_durations_mean (&sides[side]->durations)).text
                              : "–");
  cli_table_add (table, row->change.ratio > 0 ? sl_figure_change (row->change.ratio).text : "–");
  cli_table_add (table, row->change.high > 0 ? interval : "–");
  add_percentile (table, sides[0], sides[1], 50);
  add_percentile (table, sides[0], sides[1], 90);
  add_percentile (table, sides[0], sides[1], 99);
}

static void
add_totals_row (CliTable *table, const Runs *self, const SlComparedRow *row)
{
  const SlValue *value = self->sort == OF_PROFILES ? self->stacks[0]->value : &(SlValue){ .unit = SL_UNIT_NANOSECONDS };
  gint64 totals[2] = { 0 };

  for (guint side = 0; side < 2; side++)
    if (row->sides[side] != NULL)
      totals[side] = self->sort == OF_PROFILES ? ((const SlTopRow *) row->sides[side])->total.value
                                               : sl_sum_get (((const SlStatsRow *) row->sides[side])->durations.total);

  g_autofree char *growth =
      g_strconcat (row->growth > 0 ? "+" : "",
                   sl_value_format (value, (gint64) CLAMP (row->growth, -0x1.fp62, 0x1.fp62)).text, NULL);

  cli_table_add (table, growth);
  cli_table_add (table, row->verdict != SL_UNSURE ? sl_verdict_get_title (row->verdict)
                        : totals[0] > 0 && totals[1] >= 0
                            ? sl_figure_change ((double) totals[1] / (double) totals[0]).text
                            : "–");
  for (guint side = 0; side < 2; side++)
    cli_table_add (table, row->sides[side] == NULL
                              ? "–"
                              : (self->sort == OF_PROFILES ? sl_stacks_format (self->stacks[side], totals[side])
                                                           : sl_value_format (value, totals[side]))
                                    .text);
}

static void
print_table (const Runs *self, CliStyle style)
{
  const char *level = self->sort != OF_PROFILES   ? sl_query_get_level_title (self->stats[0]->query, 0)
                      : self->stacks[0]->is_split ? sl_query_get_level_title (self->sides[0].query, 0)
                                                  : _ ("Function");
  const char *const judged[] = { level,        _ ("Verdict"),  _ ("Count A"), _ ("Count B"), _ ("Mean A"), _ ("Mean B"),
                                 _ ("Change"), _ ("Interval"), "p50",         "p90",         "p99",        NULL };
  const char *const summed[] = { _ ("Change"), _ ("Relative"), _ ("Total A"), _ ("Total B"), level, NULL };
  g_autoptr (CliTable) table = cli_table_new (self->sort == OF_SPANS ? "llrrrrrrrrr" : "rrrrl");

  for (const char *const *title = self->sort == OF_SPANS ? judged : summed; *title != NULL; title++)
    cli_table_add (table, *title);
  for (guint i = 0; i < self->rows->len; i++)
    {
      const SlComparedRow *row = &g_array_index (self->rows, SlComparedRow, i);
      g_autofree char *key = dup_key (self, row);

      if (self->sort != OF_SPANS)
        add_totals_row (table, self, row);
      cli_table_add (table, sl_key_or_none (key));
      if (self->sort == OF_SPANS)
        add_judged_row (table, row);
    }
  cli_table_print (table, style);
  if (self->sort == OF_SPANS)
    cli_print (
        _ ("\nA verdict is of the mean, and needs its whole interval beyond %g%%. A count's + gives the incomplete "
           "spans, which are\nin no figure. ≈ marks a percentile with fewer than ten spans beyond it.\n"),
        threshold);
  else
    cli_print (_ ("\nOne run of each holds no spread to judge by, so any change may be noise.\n"));
}

static void
warn_of_weaknesses (const Runs *self)
{
  gint64 shorter = MIN (self->lengths[0], self->lengths[1]), longer = MAX (self->lengths[0], self->lengths[1]);

  if (sl_comparison_count_common (self->rows) == 0)
    cli_say (_ ("warning: A and B have no key in common. If their names hold IDs, group them otherwise with --by or "
                "--workload."));
  if (self->sort != OF_BOOTS && shorter > 0 && longer / UNEQUAL_LENGTHS >= shorter)
    cli_say (_ ("warning: A lasts %s and B %s, so their counts, totals and tails are not alike."),
             sl_figure_duration (self->lengths[0]).text, sl_figure_duration (self->lengths[1]).text);
}

static gboolean
run (Cli *cli, GError **error)
{
  g_auto (Runs) self = { 0 };

  if (!(threshold >= 0 && threshold <= 1e6))
    {
      g_set_error (error, SL_ERROR, SL_ERROR_USAGE, _ ("--threshold takes a percentage, such as 25."));
      return FALSE;
    }
  if (!cli_read_sides (cli, self.sides, read_side, &self, error))
    return FALSE;

  self.rows = self.sort == OF_PROFILES ? sl_compare_tops (self.tops[0], self.tops[1])
              : self.sort == OF_BOOTS  ? sl_compare_totals (self.stats[0], self.stats[1])
                                       : sl_compare_spans (self.stats[0], self.stats[1], threshold / 100);
  warn_of_weaknesses (&self);
  if (cli->style == CLI_JSON)
    print_json (&self);
  else
    print_table (&self, cli->style);
  cli->has_regression =
      fails_on_regression && self.rows->len > 0 && g_array_index (self.rows, SlComparedRow, 0).verdict == SL_SLOWER;
  return TRUE;
}

const CliCommand cli_compare = {
  .name = "compare",
  .summary = N_ ("What became slower from run A to run B"),
  .examples = N_ ("Examples:\n"
                  "  spanlight-cli compare --by workload --fail-on-regression old.trace new.trace\n"
                  "  spanlight-cli compare --by workload --to-a 10s --from-b 50s app.trace\n"
                  "  spanlight-cli compare old-boot.txt new-boot.txt\n"),
  .options =
      (const GOptionEntry[]){
          { "threshold", 0, 0, G_OPTION_ARG_DOUBLE, &threshold, N_ ("The least change of a mean that counts (25)"),
            N_ ("PERCENT") },
          { "fail-on-regression", 0, 0, G_OPTION_ARG_NONE, &fails_on_regression,
            N_ ("Exit with status 3 if any row is slower"), NULL },
          { 0 },
      },
  .selects_spans = TRUE,
  .sums_stacks = TRUE,
  .has_sides = TRUE,
  .run = run,
};
