/* A pull tokenizer for JSON in memory. It builds nothing: a value is a piece of the text, and a container is checked
 * as it is passed over. To look inside one, start another tokenizer on it.
 *
 * Like a cursor it fails softly, so a caller reads a whole record and checks once. Beyond the standard it takes what
 * careless writers leave: NaN and Infinity, unknown escapes, and control characters in strings, but for line feeds. */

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
/* Both return FALSE at a fault, or once they have left the container. */
gboolean sl_json_next_member (SlJson *self, SlJsonValue *key, SlJsonValue *value);
gboolean sl_json_next_element (SlJson *self, SlJsonValue *value);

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

/* Appends valid UTF-8: a string's content, and any other value as it is written, but for blanks. */
void sl_json_append_text (const SlJsonValue *self, GString *out);
char *sl_json_dup_text (const SlJsonValue *self);

/* Reads a decimal number, which may be in a string, times 10^@shift. It rounds half away from zero, and never goes
 * through floating point. Returns FALSE if it is no number; one that does not fit becomes ±G_MAXINT64. */
gboolean sl_json_read_fixed (const SlJsonValue *self, int shift, gint64 *result);
/* Equal for values that are written alike, as 5 and "5" are. */
guint64 sl_json_hash (const SlJsonValue *self, guint64 seed);
