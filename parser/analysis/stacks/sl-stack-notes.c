#include "analysis/stacks/sl-stack-notes.h"

#include <glib/gi18n-lib.h>

static const char *
translate (const SlValue *value, const char *text)
{
  return value->source != SL_OF_PROFILE ? _ (text) : text;
}

const char *
sl_value_get_title (const SlValue *self)
{
  return translate (self, self->title);
}

const char *
sl_group_or_none (const char *name)
{
  return name[0] != '\0' ? name : _ ("(none)");
}

const char *
sl_stacks_get_mark (const SlStacks *self)
{
  if (self->block_rate != 0 || sl_store_describe_undercount (self->store, self->value->states) != NULL)
    return "≥ ";
  /* A number of samples is exact, whatever it stands for. */
  return self->value->is_estimate && !g_str_equal (self->value->id, "samples") ? "≈ " : "";
}

SlHumanized
sl_stacks_format (const SlStacks *self, gint64 value)
{
  SlHumanized figure;

  g_strlcpy (figure.text, sl_stacks_get_mark (self), sizeof figure.text);
  g_strlcat (figure.text, sl_value_format (self->value, value).text, sizeof figure.text);
  return figure;
}

static char *
describe_period (const SlStacks *self)
{
  if (self->has_other_periods)
    return g_strdup (
        _ ("The files were sampled at different rates, and each sample counts for the usual gap in its own file."));
  return g_strdup_printf (self->is_period_measured
                              ? _ ("Each counts for %s, the usual gap between two samples of a thread in this trace.")
                              : _ ("Each counts for %s, the profiler's default. The trace shows no other rate."),
                          sl_humanize_duration (self->period).text);
}

char *
sl_stacks_describe (const SlStacks *self)
{
  const SlValue *value = self->value;
  g_autofree char *of_period = self->period != 0 ? describe_period (self) : NULL;
  const char *meaning = of_period != NULL ? of_period : translate (value, value->meaning),
             *hint =
                 value->source == SL_OF_REGIONS ? sl_store_get_format (self->store)->texts.region_hint : value->hint;
  guint64 n_samples = self->has_samples ? (guint64) MAX (self->sum.basis, 0) : self->tally.n_samples;

  if (self->weights.len == 0 && value->source == SL_OF_PROFILE)
    return g_strdup (sl_store_get_profile (self->store)->records.len == 0
                         ? _ ("The profile has no samples. The program was idle, or its profiler was off.")
                         : _ ("No sample has any of this value."));
  if (self->weights.len == 0 && self->tally.is_narrowed)
    return g_strdup (_ ("Nothing of this value was recorded in the chosen time or track."));
  if (self->weights.len == 0)
    return g_strstrip (g_strconcat (value->source == SL_OF_SAMPLES   ? _ ("There are no samples here.")
                                    : value->source == SL_OF_REGIONS ? _ ("No time was spent in spans.")
                                                                     : _ ("No wait of this kind was recorded."),
                                    " ", hint != NULL ? _ (hint) : "", NULL));
  if (self->block_rate != 0)
    return g_strdup_printf (
        _ ("Corrected for a sampling rate of %s, so each figure is an estimate, and the truth may be higher."),
        sl_humanize_tick ((gint64) self->block_rate).text);
  if (value->is_estimate && n_samples > 0)
    return g_strdup_printf (g_dngettext (GETTEXT_PACKAGE, "%s sample, and so an estimate. %s",
                                         "%s samples, and so an estimate. %s", n_samples),
                            sl_humanize_count (n_samples).text, meaning);
  return value->is_estimate ? g_strdup_printf (_ ("An estimate. %s"), meaning) : g_strdup (meaning);
}

static void
add_note (GStrvBuilder *notes, guint64 count, const char *format)
{
  g_autofree char *note = count > 0 ? g_strdup_printf (format, sl_humanize_count (count).text) : NULL;

  if (note != NULL)
    g_strv_builder_add (notes, note);
}

GStrv
sl_stacks_dup_notes (const SlStacks *self)
{
  g_autoptr (GStrvBuilder) notes = g_strv_builder_new ();
  SlAmount bare = { 0 };

  SL_VEC_FOREACH (weight, &self->weights)
    if (weight->stack == SL_EMPTY_STACK)
      sl_amount_add (&bare, weight->amount);

  g_autofree char *of_bare = g_strdup_printf (_ ("Of the total, %s has no frames, and is in no function."),
                                              sl_stacks_format (self, bare.value).text);

  const char *undercount = sl_store_describe_undercount (self->store, self->value->states);
  g_autofree char *of_cut = g_strdup_printf (
      _ ("The recorder keeps only the innermost %u frames of a stack, so the totals of outer callers are too low. "
         "Stacks that reach this limit: %s."),
      self->value->most_frames, sl_humanize_count (self->tally.n_cut).text);

  add_note (notes, (guint64) MAX (self->tally.idle, 0), _ ("Samples of idle threads that are hidden: %s."));
  if (undercount != NULL)
    g_strv_builder_add (notes, undercount);
  if (self->tally.n_cut > 0)
    g_strv_builder_add (notes, of_cut);
  if (self->tally.has_rest)
    g_strv_builder_add (
        notes,
        _ ("There are too many different stacks or groups. Those that appear later share “(all further keys)”."));
  if (self->has_negatives)
    g_strv_builder_add (notes, _ ("Some values are negative. A frame's width counts them as if they were positive, but "
                                  "its figure subtracts them."));
  if (bare.value != 0)
    g_strv_builder_add (notes, of_bare);
  add_note (notes, self->tally.n_stackless, _ ("Samples without a stack are left out. Their number is %s."));
  add_note (notes, self->tally.n_unnamed,
            _ ("Samples at an address without a symbol: %s. Most symbols come at a trace's end."));
  if (self->tally.has_inferred)
    g_strv_builder_add (notes, _ ("Requests that the program did not mark were inferred from its stacks."));
  if (self->tally.has_unended)
    g_strv_builder_add (
        notes,
        _ ("Some spans have no end in the trace. The time that they had taken by then is under “(never ended)”."));
  add_note (
      notes, self->tally.n_unbegun,
      _ ("Some spans have no beginning in the trace, so only the spans inside them are counted. Their number is %s."));
  return g_strv_builder_end (notes);
}
