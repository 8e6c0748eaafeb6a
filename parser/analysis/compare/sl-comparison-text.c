#include "analysis/compare/sl-comparison-text.h"

#include "analysis/stacks/sl-stack-notes.h"

#include <glib/gi18n-lib.h>

/* One run's length over the other's, past which their counts and their tails are not alike. */
#define UNEQUAL_LENGTHS 2
#define MOST_RENAMINGS_TOLD 3

static const char *const side_names[] = { "A", "B" };

static void add_sentence (GString *text, const char *format, ...) G_GNUC_PRINTF (2, 3);

static void
add_sentence (GString *text, const char *format, ...)
{
  va_list arguments;

  g_string_append (text, text->len > 0 ? " " : "");
  va_start (arguments, format);
  g_string_append_vprintf (text, format, arguments);
  va_end (arguments);
}

SlHumanized
sl_comparison_format_total (const SlComparison *self, guint side, gint64 total)
{
  return sl_comparison_has_stats (self) ? sl_humanize_duration (total) : sl_stacks_format (self->stacks[side], total);
}

static void
tell_omissions (const SlChange *change, GString *text)
{
  for (guint side = 0; side < 2; side++)
    if (change->omits_run[side])
      add_sentence (text, _ ("One run of %s lies far from the others, and is left out of the relative change."),
                    side_names[side]);
}

/* The headline */

static void
tell_whole (const SlComparison *self, GString *text)
{
  const SlComparedRow *whole = &self->whole;
  SlVerdict verdict = whole->judgement.verdict;
  double ratio = whole->judgement.change.ratio;
  SlHumanized amount = sl_value_format_growth (sl_comparison_get_value (self), sl_compared_row_get_growth (whole));
  g_autofree char *growth =
      ratio > 0 ? g_strdup_printf ("%s (%s)", amount.text, sl_humanize_change (ratio).text) : g_strdup (amount.text);

  add_sentence (text,
                self->sort == SL_RUN_OF_BOOT ? _ ("The boot takes %s in A and %s in B, a change of %s.")
                                             : _ ("The total is %s in A and %s in B, a change of %s."),
                sl_comparison_format_total (self, 0, whole->totals[0]).text,
                sl_comparison_format_total (self, 1, whole->totals[1]).text, growth);
  add_sentence (text,
                verdict == SL_SLOWER   ? _ ("That is slower, by a threshold of %g%%.")
                : verdict == SL_FASTER ? _ ("That is faster, by a threshold of %g%%.")
                : verdict == SL_SAME   ? _ ("That is within the threshold of %g%%.")
                                       : _ ("It is not certain that this passes the threshold of %g%%."),
                100 * self->threshold);
  if (ratio > 0 && whole->judgement.change.high == 0)
    add_sentence (text, "%s", _ ("With one run on each side, a change may be noise. Compare several runs to be sure."));
  tell_omissions (&whole->judgement.change, text);
}

char *
sl_comparison_dup_headline (const SlComparison *self)
{
  GString *text = g_string_new (NULL);
  guint n_slower = sl_comparison_count (self, SL_SLOWER), n_faster = sl_comparison_count (self, SL_FASTER);
  guint n_unsure = self->sort == SL_RUN_OF_SPANS ? sl_comparison_count (self, SL_UNSURE) : 0;

  if (self->sort != SL_RUN_OF_SPANS)
    tell_whole (self, text);
  if (n_slower > 0)
    add_sentence (text, g_dngettext (GETTEXT_PACKAGE, "%s row is slower.", "%s rows are slower.", n_slower),
                  sl_humanize_count (n_slower).text);
  else if (self->sort == SL_RUN_OF_SPANS)
    add_sentence (text, "%s", _ ("No row is clearly slower."));
  if (n_faster > 0)
    add_sentence (text, g_dngettext (GETTEXT_PACKAGE, "%s row is faster.", "%s rows are faster.", n_faster),
                  sl_humanize_count (n_faster).text);
  if (n_unsure > 0)
    add_sentence (text, g_dngettext (GETTEXT_PACKAGE, "%s row is unsure.", "%s rows are unsure.", n_unsure),
                  sl_humanize_count (n_unsure).text);
  if (sl_comparison_has_several_runs (self))
    add_sentence (text,
                  g_dngettext (GETTEXT_PACKAGE, "A has %u run and B has %u.", "A has %u runs and B has %u.",
                               self->sides[0]->n_runs),
                  self->sides[0]->n_runs, self->sides[1]->n_runs);
  return g_string_free (text, FALSE);
}

/* Reasons */

static void
tell_excess (const SlComparedRow *row, GString *text)
{
  const SlJudgement *judgement = &row->judgement;
  gboolean is_tail = judgement->reason == SL_FOR_TAIL;
  guint worse = judgement->verdict != SL_FASTER;
  SlHumanized counts[2], totals[2];

  for (guint side = 0; side < 2; side++)
    {
      const SlStatsRow *own = row->sides[side];
      const SlDurations *unfinished = &sl_stats_row_peek_verdict_input (own)->unfinished;

      counts[side] =
          sl_humanize_count (sl_durations_count_from (is_tail ? &own->durations : unfinished, judgement->bound));
      totals[side] = sl_humanize_count (own->durations.count + (is_tail ? 0 : unfinished->count));
    }
  add_sentence (text,
                is_tail ? _ ("%s has a longer tail: %s of its %s spans take %s or more, against %s of %s in %s.")
                        : _ ("%s leaves more unfinished: %s of its %s spans never end, though they have been open for "
                             "%s or more, against %s of %s in %s."),
                side_names[worse], counts[worse].text, totals[worse].text, sl_humanize_duration (judgement->bound).text,
                counts[!worse].text, totals[!worse].text, side_names[!worse]);
  if (judgement->verdict == SL_UNSURE)
    add_sentence (text, "%s",
                  _ ("That may be due to chance, to the machine or to a single run. Record more runs to be sure."));
}

static void
tell_mean (const SlComparison *self, const SlComparedRow *row, GString *text)
{
  const SlChange *change = &row->judgement.change;
  SlHumanized figures[2];

  for (guint side = 0; side < 2; side++)
    figures[side] = self->sort == SL_RUN_OF_SPANS
                        ? sl_humanize_duration (sl_durations_mean (&((const SlStatsRow *) row->sides[side])->durations))
                        : sl_comparison_format_total (self, side, row->totals[side]);
  add_sentence (text,
                self->sort == SL_RUN_OF_SPANS ? _ ("The mean is %s in A and %s in B.")
                                              : _ ("Its total is %s in A and %s in B."),
                figures[0].text, figures[1].text);
  if (change->high > 0)
    add_sentence (text, _ ("The change lies between %s and %s."), sl_humanize_change (change->low).text,
                  sl_humanize_change (change->high).text);
  tell_omissions (change, text);
}

char *
sl_comparison_dup_reason (const SlComparison *self, const SlComparedRow *row)
{
  const SlJudgement *judgement = &row->judgement;
  GString *text = g_string_new (NULL);

  if (judgement->verdict == SL_ADDED || judgement->verdict == SL_REMOVED)
    add_sentence (text, _ ("Only %s has this row."), side_names[judgement->verdict == SL_ADDED]);
  else if (judgement->reason == SL_FOR_TAIL || judgement->reason == SL_FOR_UNFINISHED)
    tell_excess (row, text);
  else if (judgement->change.ratio > 0 || judgement->is_judged)
    tell_mean (self, row, text);
  if (row->other_key != NULL)
    add_sentence (text, _ ("It may be “%s” under another name."), row->other_key);
  if (self->sort == SL_RUN_OF_SPANS && judgement->verdict == SL_UNSURE && !judgement->is_judged)
    add_sentence (text, "%s", _ ("There are too few complete spans to judge by."));
  return g_string_free (text, FALSE);
}

/* Caveats */

static void
add_renamings (const SlComparison *self, GPtrArray *caveats)
{
  guint count = 0;

  SL_VEC_FOREACH (row, &self->rows)
    if (row->judgement.verdict == SL_REMOVED && row->other_key != NULL && count++ < MOST_RENAMINGS_TOLD)
      g_ptr_array_add (caveats,
                       g_strdup_printf (_ ("“%s” was removed and “%s” was added. If that is a renaming, the row was "
                                           "not judged."),
                                        row->key, row->other_key));
  if (count > MOST_RENAMINGS_TOLD)
    g_ptr_array_add (caveats, g_strdup_printf (_ ("In all, %u rows may have been renamed."), count));
}

GStrv
sl_comparison_dup_caveats (const SlComparison *self)
{
  SlSide *const *sides = self->sides;
  gint64 lengths[] = { sides[0]->length / sides[0]->n_runs, sides[1]->length / sides[1]->n_runs };
  double shorter = (double) MIN (lengths[0], lengths[1]), longer = (double) MAX (lengths[0], lengths[1]);
  GPtrArray *caveats = g_ptr_array_new ();

  if (sl_comparison_count (self, SL_ADDED) + sl_comparison_count (self, SL_REMOVED) == self->rows.len
      && sl_comparison_has_stats (self))
    g_ptr_array_add (
        caveats,
        g_strdup (_ (
            "A and B have no key in common. If their names hold IDs, group them by another rule, such as a pattern.")));
  add_renamings (self, caveats);
  if (self->sort != SL_RUN_OF_BOOT && shorter > 0
      && longer > shorter * (self->sort == SL_RUN_OF_SPANS ? UNEQUAL_LENGTHS : 1 + self->threshold))
    g_ptr_array_add (
        caveats,
        g_strdup_printf (self->sort == SL_RUN_OF_SPANS
                             ? _ ("A lasts %s and B %s, so their counts, totals and tails cannot be compared directly.")
                             : _ ("A lasts %s and B %s. Their totals can be compared only if both did the same work."),
                         sl_humanize_duration (lengths[0]).text, sl_humanize_duration (lengths[1]).text));
  for (guint side = 0; side < 2; side++)
    {
      if (sides[side]->has_loss)
        g_ptr_array_add (caveats, g_strdup_printf (_ ("Some of %s's data was lost, and is missing from its figures."),
                                                   side_names[side]));
      if (sides[side]->guesses_rate)
        g_ptr_array_add (
            caveats, g_strdup_printf (_ ("%s's tick rate is unknown, so its times assume 1 GHz."), side_names[side]));
    }
  g_ptr_array_add (caveats, NULL);
  return (GStrv) g_ptr_array_free (caveats, FALSE);
}

char *
sl_comparison_dup_legend (const SlComparison *self)
{
  GString *text = g_string_new (NULL);

  add_sentence (
      text,
      self->sort == SL_RUN_OF_SPANS
          ? _ ("A row is slower if its mean clearly grew by more than %g%%, if it has a new tail, or if more of "
               "its spans never end. A count of 1,050 + 3 means that 3 more spans never finished, and those are left "
               "out of the durations. ≈ marks a percentile that rests on fewer than ten spans.")
          : _ ("A row is slower if its total clearly grew by more than %g%%, and by a hundredth of the whole."),
      100 * self->threshold);
  if (sl_comparison_has_several_runs (self))
    add_sentence (text, "%s",
                  self->sort == SL_RUN_OF_SPANS
                      ? _ ("Counts and durations are of all runs together, and the relative change is of their means.")
                      : _ ("Totals are the mean of a side's runs."));
  if (self->sides[0]->n_runs > 2 || self->sides[1]->n_runs > 2)
    add_sentence (text, "%s", _ ("† marks a change that leaves out one run, which lies far from the others."));
  if (self->sort == SL_RUN_OF_BOOT && !sl_comparison_has_several_runs (self))
    add_sentence (text, "%s",
                  _ ("With one boot on each side, a row counts as slower or faster only if the whole boot does."));
  return g_string_free (text, FALSE);
}
