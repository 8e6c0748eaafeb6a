#include "analysis/compare/sl-comparison-table.h"

#include "analysis/compare/sl-comparison-text.h"

#include <glib/gi18n-lib.h>
#include <math.h>

/* A full bar is a mean this many times as long, or as short. */
#define FULL_RATIO 4

/* What has two sides has two IDs in a row. A percentile's change has its percent for an ID. */
enum
{
  KEY,
  VERDICT,
  REASON,
  CAVEAT,
  COUNT,
  INCOMPLETE = COUNT + 2,
  MEAN = INCOMPLETE + 2,
  P99 = MEAN + 2,
  TOTAL = P99 + 2,
  END = TOTAL + 2,
  GROWTH = END + 2,
  CHANGE,
  INTERVAL,
  BAR
};

static void
set_ratio (SlCell *cell, double ratio, gboolean is_weak)
{
  if (ratio > 0)
    sl_cell_print (cell, ratio, "%s%s", is_weak ? "≈ " : "", sl_humanize_change (ratio).text);
}

/* Without a disturbed run, it is not the ratio of the figures beside it. */
static void
fill_relative (const SlChange *change, SlCell *cell)
{
  if (change->ratio > 0)
    sl_cell_print (cell, change->ratio, "%s%s", sl_humanize_change (change->ratio).text,
                   change->omits_run[0] || change->omits_run[1] ? " †" : "");
}

static SlCellTone
tone_of (SlVerdict verdict)
{
  return verdict == SL_SLOWER ? SL_CELL_MORE : verdict == SL_FASTER ? SL_CELL_LESS : SL_CELL_DIM;
}

static void
fill_verdict (SlVerdict verdict, SlCell *cell)
{
  cell->tone = tone_of (verdict);
  sl_cell_print (cell, verdict, "%s", sl_verdict_get_title (verdict));
}

static void
fill_interval (const SlChange *change, int id, SlCell *cell)
{
  if (change->high > 0 && id == INTERVAL)
    sl_cell_print (cell, change->low, _ ("%s to %s"), sl_humanize_change (change->low).text,
                   sl_humanize_change (change->high).text);
  else if (change->high > 0)
    set_ratio (cell, id == END ? change->low : change->high, FALSE);
}

/* Spans */

static void
fill_reason (const SlJudgement *judgement, SlCell *cell)
{
  static const char *const titles[] = { N_ ("unfinished"), N_ ("mean"), N_ ("tail") };

  if (judgement->reason != SL_FOR_NOTHING)
    sl_cell_print (cell, judgement->reason, "%s%s", _ (titles[judgement->reason]),
                   judgement->verdict == SL_UNSURE ? "?" : "");
}

static void
fill_side (const SlStatsRow *row, int id, SlCell *cell)
{
  const SlDurations *durations = &row->durations;

  if (id == COUNT && row->incomplete > 0)
    sl_cell_print (cell, (double) durations->count, "%s + %s", sl_humanize_count (durations->count).text,
                   sl_humanize_count (row->incomplete).text);
  else if (id == COUNT || id == INCOMPLETE)
    sl_cell_set_count (cell, id == COUNT ? durations->count : row->incomplete);
  else if (durations->count > 0)
    {
      gint64 ns = id == MEAN ? sl_durations_mean (durations) : sl_durations_percentile (durations, 99);

      sl_cell_print (cell, (double) ns, "%s%s", id == P99 && sl_percentile_is_weak (durations, 99) ? "≈ " : "",
                     sl_humanize_duration (ns).text);
    }
}

static void
fill_percentile (const SlDurations *a, const SlDurations *b, guint percent, SlCell *cell)
{
  gint64 before = sl_durations_percentile (a, percent);

  if (before > 0)
    set_ratio (cell, (double) sl_durations_percentile (b, percent) / (double) before,
               sl_percentile_is_weak (a, percent) || sl_percentile_is_weak (b, percent));
}

static double
to_bar (double ratio)
{
  return CLAMP (log (ratio) / log (FULL_RATIO), -1, 1);
}

static void
fill_change (const SlComparedRow *row, int id, SlCell *cell)
{
  const SlDurations *a = &((const SlStatsRow *) row->sides[0])->durations,
                    *b = &((const SlStatsRow *) row->sides[1])->durations;
  const SlChange *change = &row->judgement.change;
  double growth = (double) (sl_durations_mean (b) - sl_durations_mean (a));

  if (id == GROWTH)
    sl_cell_print (cell, growth, "%s", sl_value_format_growth (&sl_value_of_time, growth).text);
  else if (id == CHANGE)
    fill_relative (change, cell);
  else if (id > BAR)
    fill_percentile (a, b, (guint) id, cell);
  else if (id == BAR)
    *cell = (SlCell){ .number = to_bar (change->ratio),
                      .low = change->high > 0 ? to_bar (change->low) : 0,
                      .high = change->high > 0 ? to_bar (change->high) : 0,
                      .tone = cell->tone };
  else
    fill_interval (change, id, cell);
}

static const char *
get_caveat (const SlComparedRow *row)
{
  gboolean is_of_a = row->sides[1] == NULL || (row->sides[0] != NULL && sl_stats_row_is_biased (row->sides[0]));

  return sl_stats_row_get_caveat (row->sides[is_of_a ? 0 : 1]);
}

static gboolean
has_caveats (const SlComparison *self)
{
  SL_VEC_FOREACH (row, &self->rows)
    if (get_caveat (row) != NULL)
      return TRUE;
  return FALSE;
}

static void
fill_judged (gconstpointer data, guint index, int id, SlCell *cell)
{
  const SlComparedRow *row = &((const SlComparison *) data)->rows.at[index];
  const SlJudgement *judgement = &row->judgement;
  int side = (id - COUNT) % 2;

  if (id == REASON || ((id == GROWTH || id == CHANGE || id == BAR) && judgement->reason == SL_FOR_MEAN)
      || (id == 99 && judgement->reason == SL_FOR_TAIL))
    cell->tone = tone_of (judgement->verdict);
  else if (id >= GROWTH && id <= BAR)
    cell->tone = SL_CELL_DIM;
  if (id == KEY)
    cell->text = sl_key_or_none (row->key);
  else if (id == VERDICT)
    fill_verdict (judgement->verdict, cell);
  else if (id == CAVEAT)
    *cell = (SlCell){ get_caveat (row), .own = "–", .number = NAN, .tone = SL_CELL_DIM };
  else if (id == REASON)
    fill_reason (judgement, cell);
  else if (id < END && row->sides[side] != NULL)
    fill_side (row->sides[side], id - side, cell);
  else if (id >= END && judgement->change.ratio > 0)
    fill_change (row, id, cell);
}

/* Totals */

static void
fill_summed (gconstpointer data, guint index, int id, SlCell *cell)
{
  const SlComparison *self = data;
  const SlComparedRow *row = &self->rows.at[index];
  double growth = sl_compared_row_get_growth (row);

  if (id == GROWTH || id == BAR)
    cell->tone = growth > 0 ? SL_CELL_MORE : growth < 0 ? SL_CELL_LESS : SL_CELL_DIM;
  else if (id == INTERVAL)
    cell->tone = SL_CELL_DIM;
  if (id == KEY)
    cell->text = sl_key_or_none (row->key);
  else if (id == VERDICT)
    fill_verdict (row->judgement.verdict, cell);
  else if (id == GROWTH || id == BAR)
    sl_cell_print (cell, id == GROWTH ? growth : growth / MAX (self->most_growth, 1), "%s",
                   sl_value_format_growth (sl_comparison_get_value (self), growth).text);
  else if (id == CHANGE)
    fill_relative (&row->judgement.change, cell);
  else if (id >= END)
    fill_interval (&row->judgement.change, id, cell);
  else if (row->sides[id - TOTAL] != NULL)
    sl_cell_print (cell, (double) row->totals[id - TOTAL], "%s",
                   sl_comparison_format_total (self, (guint) (id - TOTAL), row->totals[id - TOTAL]).text);
}

/* The table */

static const char *
get_key_title (const SlComparison *self)
{
  if (sl_comparison_has_stats (self))
    return sl_query_get_level_title (self->sides[0]->stats->query, 0);
  return self->stacks[0]->is_split ? _ ("Group") : _ ("Function");
}

/* A boot's paths are long, so the keys of totals come last. */
SlTable
sl_comparison_get_table (const SlComparison *comparison)
{
  const char *unit = sl_unit_get_title (sl_comparison_get_value (comparison)->unit), *ratio = _ ("B/A");
  SlShows amount = sl_comparison_get_value (comparison)->unit == SL_UNIT_COUNT ? SL_SHOWS_NUMBER : SL_SHOWS_QUANTITY;
  const SlTableColumn judged[] = {
    { get_key_title (comparison), NULL, KEY, SL_SHOWS_KEY },
    { _ ("Spans"), NULL, CAVEAT, SL_SHOWS_WORD },
    { _ ("Verdict"), NULL, VERDICT, SL_SHOWS_VERDICT },
    { _ ("Reason"), NULL, REASON, SL_SHOWS_WORD },
    { _ ("Count A"), NULL, COUNT, SL_SHOWS_NUMBER },
    { _ ("Count B"), NULL, COUNT + 1, SL_SHOWS_NUMBER },
    { _ ("Incomplete A"), NULL, INCOMPLETE, SL_SHOWS_NUMBER, SL_FOR_PROGRAMS },
    { _ ("Incomplete B"), NULL, INCOMPLETE + 1, SL_SHOWS_NUMBER, SL_FOR_PROGRAMS },
    { _ ("Mean A"), unit, MEAN, SL_SHOWS_QUANTITY },
    { _ ("Mean B"), unit, MEAN + 1, SL_SHOWS_QUANTITY },
    { _ ("Change"), unit, GROWTH, SL_SHOWS_QUANTITY },
    { _ ("Relative"), ratio, CHANGE, SL_SHOWS_NUMBER },
    { _ ("Interval"), NULL, INTERVAL, SL_SHOWS_NUMBER, SL_FOR_PEOPLE },
    { _ ("Low"), ratio, END, SL_SHOWS_NUMBER, SL_FOR_PROGRAMS },
    { _ ("High"), ratio, END + 1, SL_SHOWS_NUMBER, SL_FOR_PROGRAMS },
    { "", NULL, BAR, SL_SHOWS_BAR },
    { "p50", ratio, 50, SL_SHOWS_NUMBER },
    { "p90", ratio, 90, SL_SHOWS_NUMBER },
    { "p99", ratio, 99, SL_SHOWS_NUMBER },
    { _ ("p99 A"), unit, P99, SL_SHOWS_QUANTITY },
    { _ ("p99 B"), unit, P99 + 1, SL_SHOWS_QUANTITY },
    { 0 },
  };
  const SlTableColumn summed[] = {
    { _ ("Verdict"), NULL, VERDICT, SL_SHOWS_VERDICT },
    { _ ("Change"), unit, GROWTH, amount },
    { _ ("Relative"), ratio, CHANGE, SL_SHOWS_NUMBER },
    { _ ("Interval"), NULL, INTERVAL, SL_SHOWS_NUMBER, SL_FOR_PEOPLE },
    { "", NULL, BAR, SL_SHOWS_BAR },
    { _ ("Total A"), unit, TOTAL, amount },
    { _ ("Total B"), unit, TOTAL + 1, amount },
    { get_key_title (comparison), NULL, KEY, SL_SHOWS_TEXT },
    { 0 },
  };
  gboolean is_judged = comparison->sort == SL_RUN_OF_SPANS;
  SlTable table = { is_judged ? fill_judged : fill_summed, comparison, comparison->rows.len };

  for (const SlTableColumn *column = is_judged ? judged : summed; column->title != NULL; column++)
    if (column->id == CAVEAT ? has_caveats (comparison)
                             : column->id != INTERVAL || is_judged || comparison->whole.judgement.change.high > 0)
      sl_table_add_column (&table, *column);
  return table;
}
