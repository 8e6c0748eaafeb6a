/* The fields of a protobuf message. */

#pragma once

#include "io/sl-cursor.h"

enum
{
  PPROF_VARINT = 0,
  PPROF_FIXED64 = 1,
  PPROF_BYTES = 2,
  PPROF_FIXED32 = 5
};

typedef struct
{
  guint64 number;
  guint type;
  guint64 value; /* 0 unless it is a number */
  SlCursor body; /* its bytes; of a varint too, so that packed and single ones are read alike */
} PprofField;

/* Returns FALSE at the end, or if @in fails. */
static inline gboolean
pprof_next_field (SlCursor *in, PprofField *field)
{
  if (in->failed || sl_cursor_left (in) == 0)
    return FALSE;

  guint64 tag = sl_cursor_varint (in);

  *field = (PprofField){ tag >> 3, tag & 7, 0, *in };
  if (field->type == PPROF_BYTES)
    field->body = sl_cursor_part (in, sl_cursor_varint (in));
  else if (field->type == PPROF_VARINT)
    {
      field->value = sl_cursor_varint (in);
      field->body.end = in->at;
    }
  else if (field->type == PPROF_FIXED64 || field->type == PPROF_FIXED32)
    field->value = sl_cursor_fixed (in, field->type == PPROF_FIXED64 ? 8 : 4);
  else
    in->failed = TRUE;
  in->failed |= field->number == 0;
  return !in->failed;
}

/* Reads a message's numbers into @numbers, by their fields' numbers. Those that it lacks are 0. */
static inline gboolean
pprof_read_numbers (SlCursor in, guint64 *numbers, guint n_numbers)
{
  memset (numbers, 0, n_numbers * sizeof *numbers);
  for (PprofField field; pprof_next_field (&in, &field);)
    if (field.number < n_numbers)
      numbers[field.number] = field.value;
  return !in.failed;
}
