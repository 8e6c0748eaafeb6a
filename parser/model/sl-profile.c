#include "model/sl-profile.h"

#include <glib/gi18n-lib.h>

SlProfile *
sl_profile_new (void)
{
  SlProfile *self = g_new0 (SlProfile, 1);

  self->table = sl_stack_table_new ();
  self->label_keys = sl_string_pool_new ();
  self->labels = g_ptr_array_new_with_free_func ((GDestroyNotify) g_ref_string_release);
  g_ptr_array_add (self->labels, g_ref_string_new (""));
  return self;
}

void
sl_profile_free (SlProfile *self)
{
  sl_stack_table_unref (self->table);
  sl_string_pool_free (self->label_keys);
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
