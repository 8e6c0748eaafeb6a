#include "model/sl-json-fields.h"

/* Each level reads its content again, so deeper values stay JSON texts. */
#define MAX_FIELD_DEPTH 32
#define MAX_LABEL_DEPTH 4
/* Each label repeats the keys above it. */
#define MAX_LABEL_PREFIX 128

static void
add_number (SlFields *self, const char *name, const char *text)
{
  SlField number = { .type = text[0] == '-' ? SL_FIELD_SIGNED : SL_FIELD_UNSIGNED };

  if (strpbrk (text, ".eEIN") != NULL)
    sl_fields_add (self, name, SL_FIELD_REAL)->real = g_ascii_strtod (text, NULL);
  else if (number.type == SL_FIELD_SIGNED
               ? g_ascii_string_to_signed (text, 10, G_MININT64, 0, &number.integer, NULL)
               : g_ascii_string_to_unsigned (text, 10, 0, G_MAXUINT64, &number.natural, NULL))
    sl_fields_add (self, name, number.type)->natural = number.natural;
  else
    sl_fields_add_text (self, name, text, -1); /* a double would lose digits */
}

static void
add_field (SlFields *self, const SlJsonValue *key, const SlJsonValue *value, guint depth)
{
  g_autofree char *name = sl_json_dup_text (key);

  if (value->type >= SL_JSON_ARRAY && depth < MAX_FIELD_DEPTH)
    {
      gboolean is_object = value->type == SL_JSON_OBJECT;
      SlJsonValue inner_key = { 0 }, inner;

      sl_fields_add (self, name, is_object ? SL_FIELD_OBJECT : SL_FIELD_ARRAY);
      for (SlJson json = sl_json_inside (value, value->type);
           is_object ? sl_json_next_member (&json, &inner_key, &inner) : sl_json_next_element (&json, &inner);)
        add_field (self, &inner_key, &inner, depth + 1);
      sl_fields_add (self, "", SL_FIELD_END);
      return;
    }

  g_autofree char *text = sl_json_dup_text (value);
  if (value->type == SL_JSON_NUMBER)
    add_number (self, name, text);
  else if (value->type >= SL_JSON_BARE)
    sl_fields_add_text (self, name, text, -1);
  else
    sl_fields_add (self, name, value->type <= SL_JSON_NULL ? SL_FIELD_NULL : SL_FIELD_BOOLEAN)->integer =
        value->type == SL_JSON_TRUE;
}

void
sl_fields_add_json (SlFields *self, const SlJsonValue *key, const SlJsonValue *value)
{
  add_field (self, key, value, 0);
}

void
sl_fields_add_members (SlFields *self, const SlJsonValue *object)
{
  SlJsonValue key, value;

  for (SlJson json = sl_json_inside (object, SL_JSON_OBJECT); sl_json_next_member (&json, &key, &value);)
    add_field (self, &key, &value, 0);
}

/* @keys has those from the outermost down to @depth. */
static void
add_label (GString *labels, SlJsonValue *keys, guint depth, const SlJsonValue *value)
{
  SlJsonValue inner;

  if (value->type == SL_JSON_OBJECT && depth < MAX_LABEL_DEPTH && keys[depth].size <= MAX_LABEL_PREFIX)
    {
      for (SlJson json = sl_json_inside (value, SL_JSON_OBJECT); sl_json_next_member (&json, &keys[depth + 1], &inner);)
        add_label (labels, keys, depth + 1, &inner);
      return;
    }
  for (guint i = 0; i <= depth; i++)
    {
      sl_json_append_text (&keys[i], labels);
      g_string_append_c (labels, i < depth ? '.' : '\0');
    }
  sl_json_append_text (value, labels);
  g_string_append_c (labels, '\0');
}

void
sl_labels_add_json (GString *labels, const SlJsonValue *key, const SlJsonValue *value)
{
  SlJsonValue keys[MAX_LABEL_DEPTH + 1] = { *key };

  add_label (labels, keys, 0, value);
}
