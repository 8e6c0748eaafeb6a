#include "io/text/sl-json.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#define REPLACEMENT 0xfffd

static gboolean
fail (SlJson *self)
{
  if (self->fault == SL_JSON_SOUND)
    self->fault = self->at >= self->end ? SL_JSON_CUT : SL_JSON_MALFORMED;
  return FALSE;
}

static inline gboolean
is_blank (char c)
{
  return (guchar) c <= ' ' && (c == ' ' || c == '\n' || c == '\t' || c == '\r');
}

static inline gboolean
is_digit (char c)
{
  return c >= '0' && c <= '9';
}

static inline char
peek (SlJson *self)
{
  const char *at = self->at;

  if (G_LIKELY ((guchar) *at > ' '))
    return *at;
  while (is_blank (*at))
    at++;
  self->at = at;
  return *at;
}

static inline gboolean
expect (SlJson *self, char c)
{
  if (G_UNLIKELY (peek (self) != c))
    return fail (self);
  self->at++;
  return TRUE;
}

G_ALWAYS_INLINE static inline gboolean
pass_string (SlJson *self, SlJsonValue *value)
{
  const char *start = self->at + 1, *at = sl_json_find_special (start);

  for (; G_UNLIKELY (*at != '"'); at = sl_json_find_special (at + 1))
    {
      at += *at == '\\';
      if (*at == '\n' || *at == '\0')
        {
          self->at = at;
          return fail (self);
        }
    }
  *value = (SlJsonValue){ start, (guint32) (at - start), SL_JSON_STRING };
  self->at = at + 1;
  return TRUE;
}

/* These four return the end of what begins at @at, or NULL if that is something else. */

static const char *
find_word_end (const char *at, const char *word)
{
  return strncmp (at, word, strlen (word)) == 0 ? at + strlen (word) : NULL;
}

static inline const char *
find_digits_end (const char *at)
{
  if (!is_digit (*at))
    return NULL;
  while (is_digit (*at))
    at++;
  return at;
}

static inline const char *
find_number_end (const char *at)
{
  at += *at == '-';
  if (G_UNLIKELY (*at == 'N' || *at == 'I'))
    return find_word_end (at, *at == 'N' ? "NaN" : "Infinity");
  at = find_digits_end (at);
  if (at != NULL && *at == '.')
    at = find_digits_end (at + 1);
  if (at != NULL && (*at == 'e' || *at == 'E'))
    at = find_digits_end (at + (at[1] == '+' || at[1] == '-' ? 2 : 1));
  return at;
}

static const char *
find_bare_end (const char *at)
{
  const char *end = at + strcspn (at, ",:[]{}\"\n");

  while (end > at && is_blank (end[-1]))
    end--;
  return end > at ? end : NULL;
}

/* Returns the type, or SL_JSON_ABSENT if it fails. */
static inline SlJsonType
pass_scalar (SlJson *self)
{
  const char *start = self->at;
  SlJsonType type = *start == 't'   ? SL_JSON_TRUE
                    : *start == 'f' ? SL_JSON_FALSE
                    : *start == 'n' ? SL_JSON_NULL
                                    : SL_JSON_NUMBER;
  const char *end = type == SL_JSON_NUMBER ? find_number_end (start)
                                           : find_word_end (start, type == SL_JSON_TRUE    ? "true"
                                                                   : type == SL_JSON_FALSE ? "false"
                                                                                           : "null");

  if (G_UNLIKELY (end == NULL || (*end != ',' && *end != '}')))
    {
      const char *bare_end = find_bare_end (start);

      if (bare_end != end && (end == NULL || self->depth > 0))
        type = SL_JSON_BARE, end = bare_end;
    }
  if (end != NULL)
    self->at = end;
  if (end != NULL && (type != SL_JSON_BARE || self->depth > 0))
    return type;
  fail (self);
  return SL_JSON_ABSENT;
}

static gboolean
pass_container (SlJson *self, SlJsonType type)
{
  SlJsonValue key, value;

  sl_json_enter (self, type);
  while (type == SL_JSON_OBJECT ? sl_json_next_member (self, &key, &value) : sl_json_next_element (self, &value))
    continue;
  return self->fault == SL_JSON_SOUND;
}

G_ALWAYS_INLINE static inline gboolean
pass_value (SlJson *self, SlJsonValue *value)
{
  char first = peek (self);
  const char *start = self->at;
  SlJsonType type;
  gboolean is_sound;

  switch (first)
    {
    case '"':
      return pass_string (self, value);
    case '{':
    case '[':
      type = first == '{' ? SL_JSON_OBJECT : SL_JSON_ARRAY;
      is_sound = pass_container (self, type);
      break;
    default:
      type = pass_scalar (self);
      is_sound = type != SL_JSON_ABSENT;
    }
  *value = (SlJsonValue){ start, (guint32) (self->at - start), type };
  return is_sound;
}

SlJsonValue
sl_json_read (SlJson *self)
{
  SlJsonValue value;

  return self->fault == SL_JSON_SOUND && pass_value (self, &value) ? value : (SlJsonValue){ 0 };
}

gboolean
sl_json_enter (SlJson *self, SlJsonType type)
{
  if (self->fault == SL_JSON_SOUND && expect (self, type == SL_JSON_OBJECT ? '{' : '[')
      && ++self->depth > SL_JSON_MAX_DEPTH)
    self->fault = SL_JSON_TOO_DEEP;
  self->is_first = TRUE;
  return self->fault == SL_JSON_SOUND;
}

static inline gboolean
goes_on (SlJson *self, char closing)
{
  gboolean is_first = self->is_first;

  self->is_first = FALSE;
  if (self->fault != SL_JSON_SOUND)
    return FALSE;
  if (peek (self) != closing)
    return is_first || expect (self, ',');
  self->at++;
  self->depth--;
  return FALSE;
}

gboolean
sl_json_next_any_key (SlJson *self, SlJsonValue *key)
{
  return goes_on (self, '}') && (peek (self) == '"' ? pass_string (self, key) : fail (self)) && expect (self, ':');
}

/* No key begins with a digit, so a comma before one is a part of the member's number. */
gboolean
sl_json_read_any_into (SlJson *self, SlJsonValue *value)
{
  if (!pass_value (self, value))
    return FALSE;
  while (G_UNLIKELY (self->at[0] == ',' && is_digit (self->at[1]))
         && (value->type == SL_JSON_NUMBER || value->type == SL_JSON_BARE))
    {
      self->at = find_bare_end (self->at + 1);
      *value = (SlJsonValue){ value->text, (guint32) (self->at - value->text), SL_JSON_BARE };
    }
  return TRUE;
}

gboolean
sl_json_next_element (SlJson *self, SlJsonValue *value)
{
  return goes_on (self, ']') && pass_value (self, value);
}

SlJson
sl_json_inside (const SlJsonValue *container, SlJsonType type)
{
  if (container->type != type)
    return (SlJson){ .fault = SL_JSON_MALFORMED };

  SlJson json = sl_json (container->text, container->size);
  sl_json_enter (&json, type);
  return json;
}

SlJsonValue
sl_json_find (const SlJsonValue *object, const char *key)
{
  SlJsonValue name, value, found = { 0 };

  for (SlJson json = sl_json_inside (object, SL_JSON_OBJECT); sl_json_next_member (&json, &name, &value);)
    if (sl_json_is (&name, key))
      found = value;
  return found;
}

/* Texts */

/* The code unit of a \u escape at @at, or -1. */
static int
read_unit (const char *at, const char *end)
{
  int unit = 0;

  if (end - at < 6 || at[0] != '\\' || at[1] != 'u')
    return -1;
  for (int i = 2; i < 6 && unit >= 0; i++)
    unit = g_ascii_isxdigit (at[i]) ? unit * 16 + g_ascii_xdigit_value (at[i]) : -1;
  return unit;
}

static const char escape_letters[] = "\"\\/bfnrt";

/* An escape that JSON lacks shows that the writer escaped nothing, as in a Windows path. */
static gboolean
was_escaped (const char *at, const char *end)
{
  for (; at < end && (at = memchr (at, '\\', (gsize) (end - at))) != NULL; at += 2)
    if (strchr (escape_letters, at[1]) == NULL && read_unit (at, end) < 0)
      return FALSE;
  return TRUE;
}

/* Returns what follows the escape. A NUL would end the text, so it is replaced as half of a pair is. */
static const char *
append_escape (const char *at, const char *end, GString *out)
{
  static const char meanings[] = "\"\\/\b\f\n\r\t";
  int unit = read_unit (at, end), low = unit >= 0xd800 && unit < 0xdc00 ? read_unit (at + 6, end) : -1;

  if (unit < 0)
    {
      g_string_append_c (out, meanings[strchr (escape_letters, at[1]) - escape_letters]);
      return at + 2;
    }
  if (low >= 0xdc00 && low < 0xe000)
    {
      g_string_append_unichar (out, (gunichar) (0x10000 + (unit - 0xd800) * 0x400 + low - 0xdc00));
      return at + 12;
    }
  g_string_append_unichar (out, unit != 0 && g_unichar_validate ((gunichar) unit) ? (gunichar) unit : REPLACEMENT);
  return at + 6;
}

static void
append_unescaped (const char *at, const char *end, GString *out)
{
  for (const char *escape; at < end && (escape = memchr (at, '\\', (gsize) (end - at))) != NULL;
       at = append_escape (escape, end, out))
    g_string_append_len (out, at, escape - at);
  g_string_append_len (out, at, MAX (end - at, 0));
}

static void
append_without_blanks (const SlJsonValue *self, GString *out)
{
  SlJsonValue string;

  for (SlJson json = sl_json (self->text, self->size); json.at < json.end;)
    {
      char first = peek (&json);
      const char *start = json.at;

      if (first != '"' || !pass_string (&json, &string))
        json.at = start + 1;
      g_string_append_len (out, start, json.at - start);
    }
}

void
sl_json_append_text (const SlJsonValue *self, GString *out)
{
  gsize start = out->len;

  if (self->type == SL_JSON_STRING && was_escaped (self->text, self->text + self->size))
    append_unescaped (self->text, self->text + self->size, out);
  else if (self->type > SL_JSON_STRING)
    append_without_blanks (self, out);
  else if (self->type != SL_JSON_ABSENT)
    g_string_append_len (out, self->text, self->size);

  if (!g_utf8_validate_len (out->str + start, out->len - start, NULL))
    {
      g_autofree char *valid = g_utf8_make_valid (out->str + start, (gssize) (out->len - start));
      g_string_append (g_string_truncate (out, start), valid);
    }
}

char *
sl_json_dup_text (const SlJsonValue *self)
{
  GString *text = g_string_new (NULL);

  sl_json_append_text (self, text);
  return g_string_free (text, FALSE);
}

guint64
sl_json_hash (const SlJsonValue *self, guint64 seed)
{
  return XXH3_64bits_withSeed (self->text, self->size, seed);
}

/* Numbers */

static inline const char *
skip_digits (const char *at, const char *end)
{
  while (at < end && is_digit (*at))
    at++;
  return at;
}

/* Returns FALSE unless it is all that is left. */
static gboolean
read_exponent (const char *at, const char *end, gint64 *exponent)
{
  if (end - at < 2 || (*at != 'e' && *at != 'E'))
    return FALSE;

  const char *digit = at + (at[1] == '+' || at[1] == '-' ? 2 : 1);
  if (digit == end || skip_digits (digit, end) != end)
    return FALSE;
  for (; digit < end; digit++)
    *exponent = MIN (*exponent * 10 + (*digit - '0'), G_MAXINT32);
  *exponent *= at[1] == '-' ? -1 : 1;
  return TRUE;
}

/* It stays at the greatest number once it has reached that. */
static inline guint64
append_digit (guint64 number, int digit)
{
  return G_LIKELY (number <= G_MAXINT64 / 10) ? number * 10 + (guint) digit : G_MAXINT64;
}

/* Most are digits alone, or have no more decimals than they are moved by, and cannot overflow. */
static inline gboolean
read_plain_number (const SlJsonValue *self, int shift, gint64 *result)
{
  gboolean has_point = FALSE;
  guint64 number = 0;

  if (self->size > 19 || !is_digit (self->text[0]))
    return FALSE;
  for (const char *at = self->text; at < self->text + self->size; at++)
    if (is_digit (*at))
      {
        number = number * 10 + (guint) (*at - '0');
        shift -= has_point;
      }
    else if (*at == '.' && !has_point)
      has_point = TRUE;
    else
      return FALSE;
  for (; shift > 0; shift--)
    number = append_digit (number, 0);
  *result = (gint64) MIN (number, G_MAXINT64);
  return shift == 0;
}

gboolean
sl_json_read_fixed (const SlJsonValue *self, int shift, gint64 *result)
{
  if (self->size == 0)
    return FALSE;

  if (read_plain_number (self, shift, result))
    return TRUE;

  const char *end = self->text + self->size, *at = self->text + (*self->text == '-' || *self->text == '+');
  const char *point = skip_digits (at, end),
             *last = point < end && *point == '.' ? skip_digits (point + 1, end) : point;
  gint64 exponent = 0;
  guint64 number = 0;

  if (last - at == (last != point) || (last != end && !read_exponent (last, end, &exponent)))
    return FALSE;

  /* The digits that stand before the point once it has moved. */
  gint64 n_whole = point - at + exponent + shift;
  for (; at < last && n_whole >= 0; at++)
    if (at != point)
      number = n_whole-- > 0 ? append_digit (number, *at - '0') : number + (*at >= '5');
  for (n_whole = MIN (n_whole, 20); n_whole > 0; n_whole--)
    number = append_digit (number, 0);

  *result = (gint64) MIN (number, G_MAXINT64) * (*self->text == '-' ? -1 : 1);
  return TRUE;
}
