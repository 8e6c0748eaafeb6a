#include "model/sl-fields.h"

#include "text/sl-append.h"

#include <math.h>

void
sl_fields_clear (SlFields *self)
{
  sl_vec_clear (&self->items);
  sl_vec_clear (&self->texts);
}

/* Makes room for @size bytes and a NUL. */
static char *
reserve_text (SlFields *self, gsize size, guint32 *place)
{
  sl_vec_reserve (&self->texts, self->texts.len + size + 1);
  *place = self->texts.len;
  self->texts.len += (guint) size + 1;
  self->texts.at[self->texts.len - 1] = '\0';
  return self->texts.at + *place;
}

SlField *
sl_fields_add (SlFields *self, const char *name, SlFieldType type)
{
  SlField *field = sl_vec_push (&self->items);
  gsize size = strlen (name);

  *field = (SlField){ .type = type };
  memcpy (reserve_text (self, size, &field->name), name, size + 1);
  return field;
}

void
sl_fields_add_text (SlFields *self, const char *name, const char *text, gssize size)
{
  g_autofree char *valid = g_utf8_validate (text, size, NULL) ? NULL : g_utf8_make_valid (text, size);
  gsize length = valid != NULL ? strlen (valid) : size < 0 ? strlen (text) : (gsize) size;
  SlField *field = sl_fields_add (self, name, SL_FIELD_TEXT);

  memcpy (reserve_text (self, length, &field->text), valid != NULL ? valid : text, length);
}

void
sl_fields_add_bytes (SlFields *self, const char *name, const guint8 *bytes, gsize size)
{
  SlField *field = sl_fields_add (self, name, SL_FIELD_BYTES);
  char *digits = reserve_text (self, 2 * size, &field->text);

  for (gsize i = 0; i < 2 * size; i++)
    digits[i] = "0123456789abcdef"[i % 2 == 0 ? bytes[i / 2] >> 4 : bytes[i / 2] & 15];
}

guint
sl_fields_skip (const SlFields *self, guint index)
{
  int depth = 0;

  do
    {
      SlFieldType type = self->items.at[index++].type;
      depth += type == SL_FIELD_END ? -1 : type >= SL_FIELD_OBJECT;
    }
  while (depth > 0);
  return index;
}

int
sl_fields_find (const SlFields *self, const char *name)
{
  for (guint i = 0; i < self->items.len; i = sl_fields_skip (self, i))
    if (g_str_equal (sl_fields_get_text (self, self->items.at[i].name), name))
      return (int) i;
  return -1;
}

void
sl_print_json_string (const char *text, GString *out)
{
  const char *plain = text;

  while (*text >= ' ' && *text < 0x7f && *text != '"' && *text != '\\')
    text++;
  sl_append_bytes (g_string_append_c (out, '"'), plain, (gsize) (text - plain));
  for (; *text != '\0'; text = g_utf8_next_char (text))
    {
      gunichar c = (guchar) *text < 0x80 ? (guchar) *text : g_utf8_get_char (text);

      if (c == '"' || c == '\\')
        g_string_append_c (out, '\\');
      if (c < 0x20 || (c >= 0x7f && c < 0xa0))
        g_string_append_printf (out, "\\u%04x", c);
      else if (c < 0x80)
        g_string_append_c (out, *text);
      else
        g_string_append_unichar (out, c);
    }
  g_string_append_c (out, '"');
}

/* With the fewest digits that give the same number again. JSON has no word for those that are not finite. */
static void
print_real (double value, GString *out)
{
  static const char *const formats[] = { "%.15g", "%.16g", "%.17g" };
  char text[G_ASCII_DTOSTR_BUF_SIZE];

  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++)
    if (g_ascii_strtod (g_ascii_formatd (text, sizeof text, formats[i], value), NULL) == value)
      break;
  sl_append (out, isnan (value) ? "\"NaN\"" : isfinite (value) ? text : value > 0 ? "\"Infinity\"" : "\"-Infinity\"");
}

static guint print_members (const SlFields *self, guint index, gboolean is_object, GString *out);

/* Returns the next index. */
static guint
print_json_value (const SlFields *self, guint index, GString *out)
{
  const SlField *field = &self->items.at[index];

  if (field->type >= SL_FIELD_OBJECT)
    return print_members (self, index + 1, field->type == SL_FIELD_OBJECT, out) + 1;

  if (field->type == SL_FIELD_NULL)
    sl_append (out, "null");
  else if (field->type == SL_FIELD_BOOLEAN)
    sl_append (out, field->integer != 0 ? "true" : "false");
  else if (field->type == SL_FIELD_REAL)
    print_real (field->real, out);
  else if (field->type >= SL_FIELD_TEXT)
    sl_print_json_string (sl_fields_get_text (self, field->text), out);
  else if (field->type == SL_FIELD_SIGNED)
    sl_append_integer (out, field->integer);
  else
    sl_append_natural (out, field->natural);
  return index + 1;
}

static guint
print_members (const SlFields *self, guint index, gboolean is_object, GString *out)
{
  g_string_append_c (out, is_object ? '{' : '[');
  for (guint first = index; index < self->items.len && self->items.at[index].type != SL_FIELD_END;)
    {
      if (index > first)
        sl_append (out, ", ");
      if (is_object)
        {
          sl_print_json_string (sl_fields_get_text (self, self->items.at[index].name), out);
          sl_append (out, ": ");
        }
      index = print_json_value (self, index, out);
    }
  g_string_append_c (out, is_object ? '}' : ']');
  return index;
}

void
sl_fields_print_value (const SlFields *self, guint index, GString *out)
{
  const SlField *field = &self->items.at[index];

  if (field->type == SL_FIELD_TEXT || field->type == SL_FIELD_BYTES)
    sl_append (out, sl_fields_get_text (self, field->text));
  else
    print_json_value (self, index, out);
}

void
sl_fields_print_json (const SlFields *self, GString *out)
{
  print_members (self, 0, TRUE, out);
}

void
sl_fields_print_line (const SlFields *self, gsize length, GString *out)
{
  for (guint i = 0; i < self->items.len && out->len <= length; i = sl_fields_skip (self, i))
    {
      sl_append (sl_append (out, out->len > 0 ? " " : ""), sl_fields_get_text (self, self->items.at[i].name));
      sl_fields_print_value (self, i, g_string_append_c (out, '='));
    }
}
