#include "analysis/explain/sl-number-pairs.h"
#include "support/answers.h"

/* Each power of two and the number below it, in both places. */
static void
test_every_size (void)
{
  guint64 numbers[2 * 64 + 1] = { G_MAXUINT64 };
  g_autoptr (GString) out = g_string_new (NULL);

  for (guint bit = 0; bit < 64; bit++)
    {
      numbers[2 * bit + 1] = (guint64) 1 << bit;
      numbers[2 * bit + 2] = ((guint64) 1 << bit) - 1;
    }
  for (gsize i = 0; i < G_N_ELEMENTS (numbers); i++)
    for (gsize j = 0; j < G_N_ELEMENTS (numbers); j++)
      sl_put_pair (out, numbers[i], numbers[j]);

  /* The sanitizer sees any read past the padding. */
  g_autofree guint8 *bytes = memset (g_malloc (out->len + SL_PAIR_PADDING), 0xff, out->len + SL_PAIR_PADDING);
  SlCursor in = sl_cursor (memcpy (bytes, out->str, out->len), out->len);

  for (gsize i = 0; i < G_N_ELEMENTS (numbers); i++)
    for (gsize j = 0; j < G_N_ELEMENTS (numbers); j++)
      {
        SlNumberPair pair = sl_cursor_pair (&in);

        g_assert_cmpuint (pair.first, ==, numbers[i]);
        g_assert_cmpuint (pair.second, ==, numbers[j]);
      }
  g_assert_cmpuint (sl_cursor_left (&in), ==, 0);
}

static void
test_small_numbers_are_short (void)
{
  g_autoptr (GString) out = g_string_new (NULL);

  sl_put_pair (out, 0, 0xffff);
  g_assert_cmpmem (out->str, out->len, "\x21\x00\xff\xff", 4);
}

int
main (int argc, char **argv)
{
  init_tests (&argc, &argv);
  g_test_add_func ("/number-pairs/every-size", test_every_size);
  g_test_add_func ("/number-pairs/small-numbers-are-short", test_small_numbers_are_short);
  return g_test_run ();
}
