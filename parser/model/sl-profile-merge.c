#include "model/sl-profile.h"

#include <glib/gi18n-lib.h>

#include "io/sl-cursor.h"
#include "model/sl-callsite.h"

static char *
list_values (const SlProfile *self)
{
  GString *list = g_string_new (NULL);

  SL_VEC_FOREACH (value, &self->values)
    g_string_append_printf (list, "%s%s", list->len > 0 ? ", " : "", value->id);
  return g_string_free (list, FALSE);
}

static gboolean
check_values (const SlProfile *self, const SlProfile *other, const char *file, GError **error)
{
  gboolean are_alike = self->values.len == other->values.len && self->is_of_mutexes == other->is_of_mutexes;

  for (guint i = 0; are_alike && i < self->values.len; i++)
    are_alike = g_str_equal (self->values.at[i].id, other->values.at[i].id)
                && self->values.at[i].unit == other->values.at[i].unit
                && self->values.at[i].decimals == other->values.at[i].decimals;
  if (are_alike)
    return TRUE;

  g_autofree char *own = list_values (self), *others = list_values (other);

  return SL_FAIL (
      error, SL_ERROR_USAGE,
      _ ("These profiles cannot be merged, because they do not measure the same thing in the same unit. The "
         "first has %s, and %s has %s."),
      own, file, others);
}

static void
begin_like (SlProfile *self, const SlProfile *model)
{
  SL_VEC_FOREACH (value, &model->values)
    sl_profile_add_value (self, value);
  self->default_value = model->default_value;
  self->is_of_mutexes = model->is_of_mutexes;
  sl_string_pool_add (self->label_keys, SL_FILE_LABEL);
}

static void
add_labels (SlProfile *self, const SlProfile *other, const char *file)
{
  g_autoptr (GString) own = g_string_new (NULL);

  sl_put_text (own, SL_FILE_LABEL);
  sl_put_text (own, file);
  for (guint i = 0; i < other->labels->len; i++)
    g_ptr_array_add (self->labels, sl_labels_new_overriding (other->labels->pdata[i], own));
  for (guint32 i = 0; i < sl_string_pool_count (other->label_keys); i++)
    sl_string_pool_add (self->label_keys, sl_string_pool_get (other->label_keys, i));
}

/* Returns the numbers of its names with lines in @self. One without lines has only its functions. */
static guint32 *
add_names (SlProfile *self, const SlProfile *other)
{
  const SlStringPool *names = other->has_lines ? other->names_with_lines : other->table->names;
  guint32 *numbers = g_new (guint32, sl_string_pool_count (names));

  for (guint32 i = 0; i < sl_string_pool_count (names); i++)
    {
      const char *name = sl_string_pool_get (names, i);
      g_autofree char *function = g_strndup (name, sl_name_measure_function (name));

      numbers[i] = sl_string_pool_add (self->names_with_lines, name);
      sl_vec_extend (&self->functions, numbers[i] + 1);
      self->functions.at[numbers[i]] = sl_string_pool_add (self->table->names, function);
    }
  return numbers;
}

gboolean
sl_profile_merge (SlProfile *self, const SlProfile *other, const char *file, GError **error)
{
  if (self->values.len == 0)
    begin_like (self, other);
  if (!check_values (self, other, file, error))
    return FALSE;

  g_autofree guint32 *names = add_names (self, other);
  g_autoptr (GArray) frames = g_array_new (FALSE, FALSE, sizeof (guint32));
  SlCursor lines = sl_cursor (other->frames_with_lines->str, other->frames_with_lines->len);
  guint32 first_labels = self->labels->len;

  add_labels (self, other, file);
  self->has_lines |= other->has_lines;
  self->has_start_lines |= other->has_start_lines;
  self->period = MAX (self->period, other->period);
  for (guint i = 0; i < other->records.len; i++)
    {
      SlFrames stack = sl_stack_table_get (other->table, other->records.at[i].stack);

      g_array_set_size (frames, stack.len);
      for (guint frame = 0; frame < stack.len; frame++)
        g_array_index (frames, guint32, frame) = names[other->has_lines ? sl_cursor_varint (&lines) : stack.at[frame]];
      if (!sl_profile_add_record_with_lines (self, (guint32 *) frames->data, stack.len,
                                             first_labels + other->records.at[i].labels,
                                             other->amounts.at + (gsize) i * other->values.len, error))
        return FALSE;
    }
  return TRUE;
}
