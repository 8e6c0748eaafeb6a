#include "model/sl-profile.h"

#include <math.h>

#include "base/sl-sums.h"
#include "io/sl-cursor.h"

#include <glib/gi18n-lib.h>

SlProfile *
sl_profile_new (void)
{
  SlProfile *self = g_new0 (SlProfile, 1);

  self->table = sl_stack_table_new ();
  self->label_keys = sl_string_pool_new ();
  self->names_with_lines = sl_string_pool_new ();
  self->frames_with_lines = g_string_new (NULL);
  self->labels = g_ptr_array_new_with_free_func ((GDestroyNotify) g_ref_string_release);
  g_ptr_array_add (self->labels, g_ref_string_new (""));
  return self;
}

void
sl_profile_free (SlProfile *self)
{
  sl_stack_table_unref (self->table);
  sl_string_pool_free (self->label_keys);
  sl_string_pool_free (self->names_with_lines);
  g_string_free (self->frames_with_lines, TRUE);
  sl_vec_clear (&self->functions);
  g_ptr_array_unref (self->labels);
  sl_vec_clear (&self->values);
  sl_vec_clear (&self->records);
  sl_vec_clear (&self->amounts);
  g_free (self);
}

void
sl_profile_add_value (SlProfile *self, const SlValue *value)
{
  *sl_vec_push (&self->values) = *value;
  *sl_vec_push (&self->values) = (SlValue){ 0 };
  self->values.len--;
}

gboolean
sl_profile_refuse_size (GError **error)
{
  return SL_FAIL (error, SL_ERROR_LIMIT,
                  _ ("The profile has more than %s frames or %s values in all, which are the limits."),
                  sl_humanize_count (SL_MAX_FRAMES).text, sl_humanize_count (SL_MAX_PROFILE_AMOUNTS).text);
}

gboolean
sl_profile_add_record (SlProfile *self, SlFrames frames, guint32 labels, const gint64 *amounts, GError **error)
{
  guint32 stack = sl_stack_table_add (self->table, frames);

  if (stack == SL_NONE || self->amounts.len + self->values.len > SL_MAX_PROFILE_AMOUNTS)
    return sl_profile_refuse_size (error);
  *sl_vec_push (&self->records) = (SlProfileRecord){ stack, labels };
  for (guint i = 0; i < self->values.len; i++)
    *sl_vec_push (&self->amounts) = amounts[i];
  return TRUE;
}

guint32
sl_profile_add_frame (SlProfile *self, const SlFrame *frame)
{
  g_autofree char *name = sl_frame_dup_name_with_line (frame);
  guint32 number = sl_string_pool_add (self->names_with_lines, name);

  self->has_lines |= sl_name_get_line (name) != NULL;
  sl_vec_extend (&self->functions, number + 1);
  self->functions.at[number] = sl_string_pool_add (self->table->names, frame->function);
  return number;
}

gboolean
sl_profile_add_record_with_lines (SlProfile *self, guint32 *frames, guint n_frames, guint32 labels,
                                  const gint64 *amounts, GError **error)
{
  for (guint i = 0; i < n_frames; i++)
    {
      sl_put_varint (self->frames_with_lines, frames[i]);
      frames[i] = self->functions.at[frames[i]];
    }
  return sl_profile_add_record (self, (SlFrames){ frames, n_frames }, labels, amounts, error);
}

/* A label with more values than this is an ID or a size. */
#define MOST_TELLING_VALUES 200
#define MOST_TRIED_KEYS 32

/* How much the label says of a record, in bits. Those that lack it add nothing. */
static double
measure_entropy (const SlProfile *self, const guint *n_records, const char *key)
{
  SlSums counts = sl_sums_new ();
  double entropy = 0, n_labelled = 0;

  for (guint i = 0; i < self->labels->len && counts.sums.len <= MOST_TELLING_VALUES; i++)
    {
      const char *value = sl_labels_find (self->labels->pdata[i], key);

      if (value == NULL)
        continue;
      *sl_sums_of (&counts, value) += n_records[i];
      n_labelled += n_records[i];
    }
  SL_VEC_FOREACH (count, &counts.sums)
    if (*count > 0 && counts.sums.len <= MOST_TELLING_VALUES)
      entropy += (double) *count / self->records.len * log2 ((n_labelled + 1) / (double) *count);
  sl_sums_clear (&counts);
  return entropy;
}

const char *
sl_profile_choose_label (const SlProfile *self)
{
  g_autofree guint *n_records = g_new0 (guint, self->labels->len);
  const char *best = NULL;
  double most = 0;

  SL_VEC_FOREACH (record, &self->records)
    n_records[record->labels]++;
  for (guint32 i = 1; i < MIN (sl_string_pool_count (self->label_keys), MOST_TRIED_KEYS); i++)
    {
      const char *key = sl_string_pool_get (self->label_keys, i);
      /* A heap profile gives each record the size of its objects under that key. */
      double entropy =
          !g_str_equal (key, "bytes") && !g_str_equal (key, SL_FILE_LABEL) ? measure_entropy (self, n_records, key) : 0;

      best = entropy > most ? key : best;
      most = MAX (entropy, most);
    }
  return best;
}

gboolean
sl_profile_finish (SlProfile *self, SlSource *source, GError **error)
{
  sl_stack_table_seal (self->table);
  if (sl_source_get_damage (source) == NULL)
    return TRUE;
  return SL_FAIL (error, SL_ERROR_READ,
                  _ ("A profile that is cut off or damaged would give wrong figures. Copy or record it again."));
}

guint32
sl_profile_find_value (const SlProfile *self, const char *id)
{
  for (guint32 i = 0; i < self->values.len; i++)
    if (g_str_equal (self->values.at[i].id, id))
      return i;
  return SL_NONE;
}
