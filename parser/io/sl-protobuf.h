/* The fields of a protobuf message. */

#pragma once

#include "io/sl-cursor.h"

enum
{
  SL_PROTO_VARINT = 0,
  SL_PROTO_FIXED64 = 1,
  SL_PROTO_BYTES = 2,
  SL_PROTO_FIXED32 = 5
};

typedef struct
{
  guint64 number;
  guint type;
  guint64 value; /* 0 unless it is a number */
  SlCursor body; /* its bytes; of a varint too, so that packed and single ones are read alike */
} SlProtoField;

/* Returns FALSE at the end, or if @in fails. */
G_ALWAYS_INLINE static inline gboolean
sl_proto_next_field (SlCursor *in, SlProtoField *field)
{
  if (in->failed || sl_cursor_left (in) == 0)
    return FALSE;

  guint64 tag = sl_cursor_varint (in);

  *field = (SlProtoField){ tag >> 3, tag & 7, 0, *in };
  if (field->type == SL_PROTO_BYTES)
    field->body = sl_cursor_part (in, sl_cursor_varint (in));
  else if (field->type == SL_PROTO_VARINT)
    {
      field->value = sl_cursor_varint (in);
      field->body.end = in->at;
    }
  else if (field->type == SL_PROTO_FIXED64 || field->type == SL_PROTO_FIXED32)
    field->value = sl_cursor_fixed (in, field->type == SL_PROTO_FIXED64 ? 8 : 4);
  else
    in->failed = TRUE;
  in->failed |= field->number == 0;
  return !in->failed;
}

static inline double
sl_proto_get_double (const SlProtoField *field)
{
  double real;

  memcpy (&real, &field->value, sizeof real);
  return real;
}

/* The last field of this number, which has the number 0 and no bytes if there is none. */
static inline SlProtoField
sl_proto_find (SlCursor in, guint64 number)
{
  SlProtoField found = { .body = sl_cursor (NULL, 0) };

  for (SlProtoField field; sl_proto_next_field (&in, &field);)
    if (field.number == number)
      found = field;
  return found;
}

/* Valid UTF-8. */
static inline char *
sl_proto_dup_text (SlCursor text)
{
  return g_utf8_make_valid ((const char *) text.at, (gssize) sl_cursor_left (&text));
}

/* Reads a message's numbers into @numbers, by their fields' numbers. Those that it lacks are 0. */
static inline gboolean
sl_proto_read_numbers (SlCursor in, guint64 *numbers, guint n_numbers)
{
  memset (numbers, 0, n_numbers * sizeof *numbers);
  for (SlProtoField field; sl_proto_next_field (&in, &field);)
    if (field.number < n_numbers)
      numbers[field.number] = field.value;
  return !in.failed;
}
