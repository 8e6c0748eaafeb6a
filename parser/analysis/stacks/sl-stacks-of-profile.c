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

static gboolean
has_label (const char *labels, const char *wanted)
{
  gsize length = strcspn (wanted, "=");

  SL_LABELS_FOREACH (key, labels)
    if (strlen (key) == length && strncmp (key, wanted, length) == 0
        && g_str_equal (sl_label_get_value (key), wanted + length + 1))
      return TRUE;
  return FALSE;
}

/* The automatic rule takes the most telling label of a profile that has none of the usual ones. */
static const char *
choose_label (const SlProfile *profile, const SlRule *rule)
{
  if (rule == NULL || rule->type != SL_RULE_AUTO)
    return NULL;
  for (const char *const *key = rule->label_keys; *key != NULL; key++)
    if (sl_string_pool_find (profile->label_keys, *key) != 0)
      return NULL;
  return sl_profile_choose_label (profile);
}

static const char *
find_key (const SlRule *rule, const char *chosen, const char *labels)
{
  const char *value = rule == NULL     ? NULL
                      : chosen != NULL ? sl_labels_find (labels, chosen)
                                       : sl_rule_find_label (rule, labels);

  return value != NULL ? value : "";
}

/* The group of each set of labels, or SL_NONE if its records are not wanted. */
static guint32 *
group_labels (SlStacks *self, const SlProfile *profile, const SlStackQuery *query)
{
  guint32 *groups = g_new (guint32, profile->labels->len);
  const char *second_label = choose_label (profile, query->second_split);

  self->group_label = choose_label (profile, query->split);
  for (guint i = 0; i < profile->labels->len; i++)
    {
      const char *labels = profile->labels->pdata[i];
      g_autofree char *key =
          g_strjoin (";", find_key (query->split, self->group_label, labels),
                     query->second_split != NULL ? find_key (query->second_split, second_label, labels) : NULL, NULL);

      groups[i] = sl_stacks_add_group (self, key);
      for (const char *const *wanted = query->labels; wanted != NULL && *wanted != NULL; wanted++)
        groups[i] = has_label (labels, *wanted) ? groups[i] : SL_NONE;
    }
  return groups;
}

/* @in is at the record's frames. The table's names are numbered as the profile's names with lines. */
static guint32
read_stack_with_lines (SlStacks *self, SlCursor *in, guint n_frames)
{
  g_autofree guint32 *frames = g_new (guint32, n_frames + 1);

  for (guint i = 0; i < n_frames; i++)
    frames[i] = (guint32) sl_cursor_varint (in);
  return sl_stack_table_add (self->table, (SlFrames){ frames, n_frames });
}

gboolean
sl_stacks_add_profile (SlStacks *self, const SlStackQuery *query, GError **error)
{
  const SlProfile *profile = sl_store_get_profile (self->store);
  guint32 value = (guint32) (query->value - profile->values.at), samples = sl_profile_find_value (profile, "samples");
  guint32 sampled = find_sampled_value (profile, query->value->id);
  g_autofree guint32 *groups = group_labels (self, profile, query);
  SlCursor lines = sl_cursor (profile->frames_with_lines->str, profile->frames_with_lines->len);

  if (query->has_lines && !profile->has_lines)
    return SL_FAIL (error, SL_ERROR_ABSENT, _ ("This profile has no files and lines."));
  if (!settle_rate (self, profile, query->block_rate, error))
    return FALSE;
  self->has_samples = samples != SL_NONE && samples != value && self->block_rate == 0;
  self->tally.is_narrowed = query->labels != NULL;
  self->is_sharing = TRUE; /* A profile is in memory anyway, so it has no limits. */
  for (guint32 i = 0; query->has_lines && i < sl_string_pool_count (profile->names_with_lines); i++)
    sl_string_pool_add (self->table->names, sl_string_pool_get (profile->names_with_lines, i));

  for (guint i = 0; i < profile->records.len; i++)
    {
      SlAmount amount = { sl_profile_get_amount (profile, i, value),
                          self->has_samples ? sl_profile_get_amount (profile, i, samples)
                                            : count_samples (profile, i, sampled),
                          0 };

      guint32 stack = profile->records.at[i].stack, group = groups[profile->records.at[i].labels];

      if (query->has_lines
          && (stack = read_stack_with_lines (self, &lines, sl_stack_table_get (profile->table, stack).len)) == SL_NONE)
        return sl_profile_refuse_size (error);
      if (group != SL_NONE)
        sl_stacks_add (self, sl_stacks_find_weight (self, stack, group),
                       self->block_rate != 0 ? correct (self, profile, i) : amount);
    }
  return TRUE;
}
