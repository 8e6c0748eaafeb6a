#include "analysis/stats/sl-boot-saving.h"

#include "base/sl-sums.h"

/* The dependency of a unit that ends last, or SL_NONE. @gains tell how much earlier each unit ends. */
static guint32
find_blocker (const SlBootFacts *facts, guint32 unit, const gint64 *gains)
{
  const SlBootUnit *units = facts->units.at;
  guint32 last = SL_NONE;

  for (guint32 i = units[unit].first_dependency; i < units[unit].end_dependency; i++)
    {
      guint32 other = facts->dependencies.at[i];

      if (last == SL_NONE || units[other].time.to - gains[other] > units[last].time.to - gains[last])
        last = other;
    }
  return last;
}

static const char *
find_limit (const SlBootFacts *facts, const gint64 *none, const gint64 *gains)
{
  g_autofree gboolean *was_on_chain = g_new0 (gboolean, facts->units.len);
  const SlBootUnit *longest = NULL;

  for (guint32 unit = facts->units.len - 1; unit != SL_NONE; unit = find_blocker (facts, unit, none))
    was_on_chain[unit] = TRUE;
  for (guint32 unit = facts->units.len - 1; unit != SL_NONE; unit = find_blocker (facts, unit, gains))
    {
      const SlBootUnit *own = &facts->units.at[unit];

      if (!was_on_chain[unit]
          && (longest == NULL || own->time.to - own->time.from > longest->time.to - longest->time.from))
        longest = own;
    }
  return longest != NULL ? longest->name : NULL;
}

SlBootSaving
sl_boot_estimate_saving (const SlBoot *boot, const SlStatsRow *const *rows, guint n_rows)
{
  const SlBootFacts *facts = sl_store_get_boot_facts (boot->store);
  const SlBootUnit *units = facts->units.at;
  g_autofree gint64 *gains = g_new0 (gint64, facts->units.len + 1), *none = g_new0 (gint64, facts->units.len + 1);
  SlSums left = sl_sums_new ();
  SlBootSaving self = { .is_modelled = facts->units.len > 0 };

  for (guint i = 0; i < n_rows; i++)
    self.most_ns += *sl_sums_of (&left, rows[i]->keys[0]) = sl_sum_get (rows[i]->self);
  self.ns = self.most_ns;

  /* What is no unit, such as an initcall, lies before all units or between two, and is gained in full. */
  for (guint32 unit = 0; unit < facts->units.len; unit++)
    {
      guint32 before = find_blocker (facts, unit, none), after = find_blocker (facts, unit, gains);
      gint64 saved = MIN (sl_sums_get (&left, units[unit].name), units[unit].time.to - units[unit].time.from);

      gains[unit] = saved + (before != SL_NONE ? units[before].time.to - units[after].time.to + gains[after] : 0);
      self.ns -= saved;
    }
  sl_sums_clear (&left);
  if (!self.is_modelled)
    return self;
  self.ns = CLAMP (self.ns + gains[facts->units.len - 1], 0, self.most_ns);
  self.limit = self.ns < self.most_ns ? find_limit (facts, none, gains) : NULL;
  return self;
}
