#include "model/sl-callsite.h"

#include "base/sl-string-pool.h"

#include "text/sl-append.h"

#include <glib/gi18n-lib.h>
#include <string.h>

SlCallsite *
sl_callsite_copy (const SlCallsite *model)
{
  gboolean has_key = !g_str_equal (model->key, model->name);
  gsize texts = strlen (model->name) + strlen (model->reason) + (has_key ? strlen (model->key) : 0)
                + (model->label != NULL ? strlen (model->label) : 0) + 4;
  SlCallsite *self = g_atomic_rc_box_alloc (sizeof *self + texts);
  char *name = (char *) (self + 1);
  char *reason = g_stpcpy (name, model->name) + 1;
  char *key = g_stpcpy (reason, model->reason) + 1;

  char *label = g_stpcpy (key, has_key ? model->key : "") + 1;

  g_stpcpy (label, model->label != NULL ? model->label : "");
  *self = (SlCallsite){
    has_key ? key : name, name, reason, model->state, model->category, model->label != NULL ? label : NULL,
    model->traits
  };
  return self;
}

SlCallsite *
sl_callsite_ref (SlCallsite *self)
{
  return g_atomic_rc_box_acquire (self);
}

void
sl_callsite_unref (SlCallsite *self)
{
  g_atomic_rc_box_release (self);
}

void
sl_callsite_save (const SlCallsite *self, GString *out)
{
  sl_put_text (out, self->key);
  sl_put_text (out, self->name);
  sl_put_text (out, self->reason);
  sl_put_varint (out, self->state);
  sl_put_varint (out, self->traits);
  sl_put_varint (out, self->category << 1 | (self->label != NULL));
  if (self->label != NULL)
    sl_put_text (out, self->label);
}

SlCallsite *
sl_callsite_restore (SlCursor *in)
{
  SlCallsite model = { 0 };

  model.key = sl_cursor_text (in);
  model.name = sl_cursor_text (in);
  model.reason = sl_cursor_text (in);
  model.state = (SlState) sl_cursor_varint (in);
  model.traits = (guint) sl_cursor_varint (in);

  guint64 rest = sl_cursor_varint (in);

  model.category = (SlCategory) (rest >> 1);
  model.label = rest & 1 ? sl_cursor_text (in) : NULL;
  return sl_callsite_copy (&model);
}

guint
sl_callsite_hash (gconstpointer self)
{
  const SlCallsite *callsite = self;
  return sl_text_hash (callsite->key) * 31 + g_str_hash (callsite->reason);
}

gboolean
sl_callsite_equal (gconstpointer a, gconstpointer b)
{
  const SlCallsite *x = a, *y = b;
  return x->state == y->state && x->category == y->category && x->traits == y->traits && g_str_equal (x->key, y->key)
         && g_str_equal (x->name, y->name) && g_str_equal (x->reason, y->reason);
}

char *
sl_name_with_number (const char *name, guint64 number)
{
  GString *text = sl_append (g_string_sized_new (strlen (name) + 21), name);

  sl_append_natural (g_string_append_c (text, ' '), number);
  return g_string_free (text, FALSE);
}

const char *
sl_state_get_title (SlState state)
{
  static const char *const titles[SL_N_STATES] = {
    [SL_STATE_NONE] = N_ ("Not recorded"),         [SL_STATE_RUNNING] = N_ ("Running"),
    [SL_STATE_RUNNABLE] = N_ ("Runnable"),         [SL_STATE_BLOCKED] = N_ ("Blocked"),
    [SL_STATE_SYSCALL] = N_ ("System call"),       [SL_STATE_COLLECTOR] = N_ ("Collector"),
    [SL_STATE_SLEEPING] = N_ ("Sleeping or idle"), [SL_STATE_WAITING] = N_ ("Waiting"),
    [SL_STATE_COMPILING] = N_ ("Compiling"),
  };
  return _ (titles[state]);
}

const char *
sl_key_or_none (const char *key)
{
  return key[0] != '\0' ? key : _ ("(unnamed)");
}

char *
sl_labels_new (const char *const *keys_and_values)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (; *keys_and_values != NULL; keys_and_values++)
    g_string_append_len (text, *keys_and_values, (gssize) strlen (*keys_and_values) + 1);
  return g_ref_string_new_len (text->str, (gssize) text->len);
}

char *
sl_labels_new_overriding (const char *labels, const GString *later)
{
  /* One label is looked for faster than a table is made. */
  gboolean has_many = g_ref_string_length ((char *) labels) > 0
                      && sl_label_get_next (labels) < labels + g_ref_string_length ((char *) labels);
  g_autoptr (GHashTable) keys = has_many ? g_hash_table_new (g_str_hash, g_str_equal) : NULL;
  g_autoptr (GString) text = g_string_sized_new (g_ref_string_length ((char *) labels) + later->len);
  gboolean overrides_only = FALSE;

  for (const char *key = later->str; key < later->str + later->len; key = sl_label_get_next (key))
    if (has_many)
      g_hash_table_add (keys, (gpointer) key);
    else
      overrides_only |= g_str_equal (key, labels);
  SL_LABELS_FOREACH (key, labels)
    if (has_many ? !g_hash_table_contains (keys, key) : !overrides_only)
      g_string_append_len (text, key, sl_label_get_next (key) - key);
  g_string_append_len (text, later->str, (gssize) later->len);
  return g_ref_string_new_len (text->str, (gssize) text->len);
}

const char *
sl_labels_find (const char *labels, const char *key)
{
  SL_LABELS_FOREACH (own, labels)
    if (g_str_equal (own, key))
      return sl_label_get_value (own);
  return NULL;
}
