/* A pull tokenizer for JSON in memory. It builds nothing: a value is a piece of the text, and a container is checked
 * as it is passed over. To look inside one, start another tokenizer on it.
 *
 * Like a cursor it fails softly, so a caller reads a whole record and checks once. Beyond the standard it takes what
 * careless writers leave: NaN and Infinity, bare words and decimal commas inside a container, backslashes that were not
 * escaped, and control characters in strings, but for line feeds. */

#pragma once

#include <glib.h>
#include <string.h>

#define SL_JSON_MAX_DEPTH 512
/* So many NULs must follow the text. */
#define SL_JSON_PADDING 8

typedef enum
{
  SL_JSON_ABSENT,
  SL_JSON_NULL,
  SL_JSON_FALSE,
  SL_JSON_TRUE,
  SL_JSON_NUMBER,
  SL_JSON_BARE, /* no JSON, such as N/A or 3,5 without quotes */
  SL_JSON_STRING,
  SL_JSON_ARRAY,
  SL_JSON_OBJECT,
} SlJsonType;

/* A zeroed one is absent. */
typedef struct
{
  const char *text; /* as it is written; of a string, without the quotes */
  guint32 size;
  SlJsonType type;
} SlJsonValue;

typedef enum
{
  SL_JSON_SOUND,
  SL_JSON_CUT, /* more text might make it whole */
  SL_JSON_MALFORMED,
  SL_JSON_TOO_DEEP,
} SlJsonFault;

typedef struct
{
  const char *at;
  const char *end;
  SlJsonFault fault;

  /*< private >*/
  gboolean is_first; /* nothing of the innermost container has been read */
  guint depth;
} SlJson;

static inline SlJson
sl_json (const char *text, gsize size)
{
  return (SlJson){ .at = text, .end = text + size };
}

/* Reads the next value whole. */
SlJsonValue sl_json_read (SlJson *self);
/* Goes into the next value, which must be a container of @type. */
gboolean sl_json_enter (SlJson *self, SlJsonType type);
/* These return FALSE at a fault, or once they have left the container. */
gboolean sl_json_next_element (SlJson *self, SlJsonValue *value);
static inline gboolean sl_json_next_member (SlJson *self, SlJsonValue *key, SlJsonValue *value);

/* The two halves of that, for a reader that has a place for each value. */
static inline gboolean sl_json_next_key (SlJson *self, SlJsonValue *key);
static inline gboolean sl_json_read_into (SlJson *self, SlJsonValue *value);

/* A tokenizer that has entered @container. It yields nothing unless that is of @type. */
SlJson sl_json_inside (const SlJsonValue *container, SlJsonType type);
/* The last member of this name. */
SlJsonValue sl_json_find (const SlJsonValue *object, const char *key);

/* Whether it is written as @word, with no escapes. */
static inline gboolean
sl_json_is (const SlJsonValue *self, const char *word)
{
  return self->size == strlen (word) && memcmp (self->text, word, strlen (word)) == 0;
}

/* Whether it is a number with a comma in it, as some locales write one. */
static inline gboolean
sl_json_has_comma (const SlJsonValue *self)
{
  return self->type == SL_JSON_BARE && memchr (self->text, ',', self->size) != NULL;
}

/* Appends valid UTF-8: a string's content, and any other value as it is written, but for blanks. */
void sl_json_append_text (const SlJsonValue *self, GString *out);
char *sl_json_dup_text (const SlJsonValue *self);

/* Reads a decimal number, which may be in a string, times 10^@shift. It rounds half away from zero, and never goes
 * through floating point. Returns FALSE if it is no number; one that does not fit becomes ±G_MAXINT64. */
gboolean sl_json_read_fixed (const SlJsonValue *self, int shift, gint64 *result);
/* Equal for values that are written alike, as 5 and "5" are. */
guint64 sl_json_hash (const SlJsonValue *self, guint64 seed);

/* What programs mostly write is read inline: no blanks, no escapes, and whole numbers. */

gboolean sl_json_next_any_key (SlJson *self, SlJsonValue *key);
gboolean sl_json_read_any_into (SlJson *self, SlJsonValue *value);

/* The next quote, backslash or control character, sought eight bytes at a time. */
static inline const char *
sl_json_find_special (const char *at)
{
  const guint64 ones = G_GUINT64_CONSTANT (0x0101010101010101);

  for (guint64 word;; at += sizeof word)
    {
      memcpy (&word, at, sizeof word);
      word = GUINT64_FROM_LE (word);

      guint64 below = (word - ones * ' ') | ((word ^ ones * '"') - ones) | ((word ^ ones * '\\') - ones);
      guint64 found = below & ~word & ones * 0x80;
      if (found != 0)
        return at + __builtin_ctzll (found) / 8;
    }
}

G_ALWAYS_INLINE static inline gboolean
sl_json_next_key (SlJson *self, SlJsonValue *key)
{
  const char *at = self->at;

  if (self->fault != SL_JSON_SOUND)
    return FALSE;
  if ((self->is_first || *at++ == ',') && *at == '"')
    {
      const char *end = sl_json_find_special (at + 1);

      if (end[0] == '"' && end[1] == ':')
        {
          *key = (SlJsonValue){ at + 1, (guint32) (end - at - 1), SL_JSON_STRING };
          self->at = end + 2;
          self->is_first = FALSE;
          return TRUE;
        }
    }
  return sl_json_next_any_key (self, key);
}

G_ALWAYS_INLINE static inline gboolean
sl_json_read_into (SlJson *self, SlJsonValue *value)
{
  const char *at = self->at, *end;

  if (*at == '"' && *(end = sl_json_find_special (at + 1)) == '"')
    {
      *value = (SlJsonValue){ at + 1, (guint32) (end - at - 1), SL_JSON_STRING };
      self->at = end + 1;
      return TRUE;
    }
  for (end = at; *end >= '0' && *end <= '9';)
    end++;
  if (end == at || *end != ',' || (end[1] >= '0' && end[1] <= '9'))
    return sl_json_read_any_into (self, value);
  *value = (SlJsonValue){ at, (guint32) (end - at), SL_JSON_NUMBER };
  self->at = end;
  return TRUE;
}

G_ALWAYS_INLINE static inline gboolean
sl_json_next_member (SlJson *self, SlJsonValue *key, SlJsonValue *value)
{
  return sl_json_next_key (self, key) && sl_json_read_into (self, value);
}
