#include "io/sort/sl-radix.h"

#define DIGIT_BITS 11
#define N_DIGITS 3
#define MOST_INSERTED 8

/* A key has a time's leading bits above a record's index. */
typedef struct
{
  const char *records;
  gsize record_size;
  GCompareFunc compare;
} Order;

static inline const gint64 *
record_at (const Order *self, guint64 key)
{
  return (const gint64 *) (self->records + (guint32) key * self->record_size);
}

static int
compare_at (gconstpointer a, gconstpointer b, gpointer data)
{
  const Order *order = data;

  return order->compare (record_at (order, *(const guint64 *) a), record_at (order, *(const guint64 *) b));
}

static void
order_equal_keys (Order *self, guint64 *first, guint64 *end)
{
  if (end - first > MOST_INSERTED)
    g_qsort_with_data (first, (int) (end - first), sizeof *first, compare_at, self);
  else
    for (guint64 *next = first + 1; next < end; next++)
      for (guint64 *at = next; at > first && compare_at (at - 1, at, self) > 0; at--)
        {
          guint64 moved = at[0];
          at[0] = at[-1];
          at[-1] = moved;
        }
}

static inline guint
digit_of (guint64 key, int place)
{
  return (key >> (32 + place * DIGIT_BITS)) % (1 << DIGIT_BITS);
}

/* @next has the count of each digit. */
static void
order_by_digit (const guint64 *from, guint64 *to, gsize n, int place, guint32 *next)
{
  for (guint32 digit = 0, first = 0; digit < 1 << DIGIT_BITS; digit++)
    {
      guint32 count = next[digit];

      next[digit] = first;
      first += count;
    }
  for (gsize i = 0; i < n; i++)
    to[next[digit_of (from[i], place)]++] = from[i];
}

void
sl_radix_order_into (const void *records, gsize record_size, gsize n_records, GCompareFunc compare, guint64 *keys,
                     guint64 *spare)
{
  Order self = { records, record_size, compare };
  guint32 counts[N_DIGITS][1 << DIGIT_BITS] = { 0 };
  gint64 least = G_MAXINT64, most = G_MININT64;

  for (gsize i = 0; i < n_records; i++)
    {
      gint64 time = *record_at (&self, i);

      spare[i] = (guint64) time;
      least = MIN (least, time);
      most = MAX (most, time);
    }

  int n_dropped = MAX (32 - __builtin_clzll (((guint64) most - (guint64) least) | 1), 0);

  for (gsize i = 0; i < n_records; i++)
    {
      spare[i] = (spare[i] - (guint64) least) >> n_dropped << 32 | i;
      for (int place = 0; place < N_DIGITS; place++)
        counts[place][digit_of (spare[i], place)]++;
    }
  for (int place = 0; place < N_DIGITS; place++)
    order_by_digit (place % 2 == 0 ? spare : keys, place % 2 == 0 ? keys : spare, n_records, place, counts[place]);

  for (gsize first = 0, end = 1; first < n_records; end++)
    if (end == n_records || keys[end] >> 32 != keys[first] >> 32)
      {
        order_equal_keys (&self, keys + first, keys + end);
        first = end;
      }
}

guint64 *
sl_radix_order (const void *records, gsize record_size, gsize n_records, GCompareFunc compare)
{
  g_autofree guint64 *spare = g_new (guint64, n_records + 1);
  guint64 *keys = g_new (guint64, n_records + 1);

  sl_radix_order_into (records, record_size, n_records, compare, keys, spare);
  return keys;
}
