/* An event's fields or labels: named values, in which objects and arrays nest. They lie flat in one list, which is
 * used again from event to event. A zeroed list is empty. */

#pragma once

#include "base/sl-vec.h"

typedef enum
{
  SL_FIELD_NULL,
  SL_FIELD_BOOLEAN,
  SL_FIELD_SIGNED,
  SL_FIELD_UNSIGNED,
  SL_FIELD_REAL,
  SL_FIELD_TEXT,
  SL_FIELD_BYTES, /* as a text of hexadecimal digits */
  SL_FIELD_OBJECT,
  SL_FIELD_ARRAY,
  SL_FIELD_END, /* of the innermost object or array */
} SlFieldType;

typedef struct
{
  SlFieldType type;
  guint32 name; /* empty inside an array */
  union
  {
    gint64 integer; /* also a boolean */
    guint64 natural;
    double real;
    guint32 text;
  };
} SlField;

typedef struct
{
  SL_VEC (SlField) items;
  SL_VEC (char) texts;
} SlFields;

void sl_fields_clear (SlFields *self);

static inline void
sl_fields_reset (SlFields *self)
{
  self->items.len = self->texts.len = 0;
}

/* A field's name or text, which is valid UTF-8. It is borrowed until the list next changes. */
static inline const char *
sl_fields_get_text (const SlFields *self, guint32 text)
{
  return self->texts.at + text;
}

/* Returns the field, for its value to be set. */
SlField *sl_fields_add (SlFields *self, const char *name, SlFieldType type);
/* @text may be any bytes. A negative @size means that a NUL ends it. */
void sl_fields_add_text (SlFields *self, const char *name, const char *text, gssize size);
void sl_fields_add_bytes (SlFields *self, const char *name, const guint8 *bytes, gsize size);

/* The index that follows the field at @index and all that it holds. */
guint sl_fields_skip (const SlFields *self, guint index);
/* The index of the outermost field of this name, or -1. */
int sl_fields_find (const SlFields *self, const char *name);

/* The value at @index for people: a text as it is, all else as JSON. */
void sl_fields_print_value (const SlFields *self, guint index, GString *out);
/* All of them as one JSON object. */
void sl_fields_print_json (const SlFields *self, GString *out);
/* All of them as "name=value  name=value", giving up some time after @length bytes. */
void sl_fields_print_line (const SlFields *self, gsize length, GString *out);

void sl_print_json_string (const char *text, GString *out);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (SlFields, sl_fields_clear)
