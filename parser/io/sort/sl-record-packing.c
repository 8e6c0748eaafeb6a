#include "io/sort/sl-record-packing.h"

#include <string.h>

#define WORD sizeof (guint32)

static inline guint32
load (const guint8 *at)
{
  guint32 word;

  memcpy (&word, at, WORD);
  return GUINT32_FROM_LE (word);
}

static inline void
store (guint8 *at, guint32 word)
{
  word = GUINT32_TO_LE (word);
  memcpy (at, &word, WORD);
}

/* The widths of the columns. It goes through the words in the order in which they lie, which the compiler turns into
 * vector instructions. */
static void
measure_columns (const guint8 *records, gsize record_size, guint32 n_records, guint32 *restrict widths)
{
  for (const guint8 *record = records; record < records + n_records * record_size; record += record_size)
    for (gsize i = 0; i < record_size / WORD; i++)
      {
        guint32 difference = load (record + i * WORD) - load (records + i * WORD);

        widths[i] |= difference << 1 ^ -(difference >> 31);
      }
  for (gsize i = 0; i < record_size / WORD; i++)
    widths[i] = widths[i] != 0 ? (g_bit_storage (widths[i]) + 7) / 8 : 0;
}

/* What makes every difference of that width positive. */
static inline guint32
bias_of (guint width)
{
  return (guint32) ((guint64) 1 << 8 * width >> 1);
}

/* Each word is stored whole, and the next one over its unwanted bytes. A spare word at the end is for the last. */
gsize
sl_records_pack (const void *records, gsize record_size, guint32 n_records, guint8 *packed)
{
  guint32 widths[SL_MOST_RECORD_SIZE / WORD] = { 0 };
  guint8 *out = packed + WORD;

  store (packed, n_records);

  measure_columns (records, record_size, n_records, widths);
  for (gsize offset = 0; offset < record_size; offset += WORD)
    {
      const guint8 *in = (const guint8 *) records + offset;
      guint width = widths[offset / WORD];
      guint32 base = load (in) - bias_of (width);

      *out++ = (guint8) width;
      store (out, base);
      out += WORD;
#pragma GCC unroll 4
      for (guint32 left = width > 0 ? n_records : 0; left > 0; left--, in += record_size, out += width)
        store (out, load (in) - base);
    }
  store (out, 0);
  return (gsize) (out - packed) + WORD;
}

guint32
sl_records_unpack (const guint8 *packed, gsize record_size, void *records)
{
  guint32 n_records = load (packed);
  const guint8 *in = packed + WORD;

  for (gsize offset = 0; offset < record_size; offset += WORD)
    {
      guint width = *in++;
      guint32 mask = (guint32) (((guint64) 1 << 8 * width) - 1), base = load (in);
      guint8 *out = (guint8 *) records + offset;

      in += WORD;

#pragma GCC unroll 4
      for (guint32 left = n_records; left > 0; left--, in += width, out += record_size)
        store (out, base + (load (in) & mask));
    }
  return n_records;
}
