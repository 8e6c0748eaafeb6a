#include "support/boot-answers.h"

SlStore *
open_texts (const char *const *texts, const SlStoreOptions *options, GError **error)
{
  g_autoptr (GPtrArray) paths = g_ptr_array_new_null_terminated (2, g_free, TRUE);

  for (guint i = 0; texts[i] != NULL; i++)
    {
      g_autofree char *name = g_strdup_printf ("file-%u", i);
      g_autoptr (GBytes) bytes = g_bytes_new_static (texts[i], strlen (texts[i]));

      g_ptr_array_add (paths, save_bytes (name, bytes));
    }

  g_autoptr (GPtrArray) inputs = sl_inputs_new ((const char *const *) paths->pdata);
  return sl_store_open (inputs, options != NULL ? options : &(SlStoreOptions){ 0 }, NULL, error);
}

SlStore *
open_text (const char *text)
{
  g_autoptr (GBytes) bytes = g_bytes_new (text, strlen (text));

  return open_bytes (bytes, NULL);
}

char *
tell_folded (SlStore *store)
{
  SlStackQuery query = { sl_value_find (store, "boot", NULL), SL_RANGE_ALL, .has_pids = TRUE };
  g_autoptr (SlStacks) stacks = sl_stacks_gather (store, &query, &(SlPass){ 0 }, NULL, NULL);

  return tell_weights (stacks);
}

void
assert_refused (const char *text, SlError code, const char *words)
{
  g_autoptr (GError) error = NULL;

  g_assert_null (open_texts ((const char *const[]){ text, NULL }, NULL, &error));
  g_assert_error (error, SL_ERROR, (int) code);
  g_assert_nonnull (strstr (error->message, words));
}
