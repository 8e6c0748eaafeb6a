#include "analysis/stacks/sl-stack-sources.h"

#include "analysis/stacks/sl-block-rate.h"

#include <glib/gi18n-lib.h>

static gboolean
settle_rate (SlStacks *self, const SlProfile *profile, guint64 rate, GError **error)
{
  if (rate == 0)
    return TRUE;
  if (!sl_value_is_of_blocking (self->value, profile))
    return SL_FAIL (error, SL_ERROR_ABSENT,
                    _ ("Only the delay and the contentions of a block profile have a sampling rate to correct for."));
  self->refusal = sl_block_rate_find_objection (profile, (gint64) rate);
  self->block_rate = self->refusal == NULL ? rate : 0;
  return TRUE;
}

static SlAmount
correct (SlStacks *self, const SlProfile *profile, guint record)
{
  SlAmount counts, delays;

  self->tally.overflows |= !sl_block_rate_correct (
      (gint64) self->block_rate,
      sl_profile_get_amount (profile, record, sl_profile_find_value (profile, "contentions")),
      sl_profile_get_amount (profile, record, sl_profile_find_value (profile, "delay")), &counts, &delays);
  return g_str_equal (self->value->id, "delay") ? delays : counts;
}

/* In Go's heap, block and mutex profiles, this value over the period tells how many samples a record holds. */
static guint32
find_sampled_value (const SlProfile *profile, const char *id)
{
  return sl_profile_find_value (profile, g_str_has_prefix (id, "alloc_")   ? "alloc_space"
                                         : g_str_has_prefix (id, "inuse_") ? "inuse_space"
                                                                           : "contentions");
}

static gint64
count_samples (const SlProfile *profile, guint record, guint32 sampled)
{
  gint64 amount = sampled != SL_NONE ? sl_profile_get_amount (profile, record, sampled) : 0;

  return amount > 0 ? MAX (amount / MAX (profile->period, 1), 1) : 0;
}

gboolean
sl_stacks_add_profile (SlStacks *self, const SlStackQuery *query, GError **error)
{
  const SlProfile *profile = sl_store_get_profile (self->store);
  guint32 value = (guint32) (query->value - profile->values.at), samples = sl_profile_find_value (profile, "samples");
  guint32 sampled = find_sampled_value (profile, query->value->id);
  g_autofree guint32 *groups = g_new0 (guint32, profile->labels->len);

  if (!settle_rate (self, profile, query->block_rate, error))
    return FALSE;
  self->has_samples = samples != SL_NONE && samples != value && self->block_rate == 0;
  for (guint i = 0; query->split != NULL && i < profile->labels->len; i++)
    {
      const char *label = sl_rule_find_label (query->split, profile->labels->pdata[i]);

      groups[i] = label != NULL ? sl_stacks_add_group (self, label) : 0;
    }

  for (guint i = 0; i < profile->records.len; i++)
    {
      SlAmount amount = { sl_profile_get_amount (profile, i, value),
                          self->has_samples ? sl_profile_get_amount (profile, i, samples)
                                            : count_samples (profile, i, sampled),
                          0 };

      sl_stacks_add (self,
                     sl_stacks_find_weight (self, profile->records.at[i].stack, groups[profile->records.at[i].labels]),
                     self->block_rate != 0 ? correct (self, profile, i) : amount);
    }
  return TRUE;
}
