#include "support/answers.h"
#include "support/boot-answers.h"

static void
test_lines (void)
{
  static const struct
  {
    const char *text;
    const char *stacks;
    const char *warning;
  } cases[] = {
    { "a;b 1\na 2\na;b 4\n", "a 2 | a;b 5" },
    { "a;b 1\na 2", "a 2 | a;b 1", "may be cut inside its count" },
    { "# austin: 3.6\n# mode: wall\n# interval: 100\na 1\n# duration: 1200\n", "a 1" },
    { "a 1.2e+06\nb 5E3\n", "a 1200000 | b 5000" },
    { "main;log kernel: msg 5\nmain 3\n", "main 3 | main;log kernel: msg 5" },
    { "\xef\xbb\xbf"
      "a;retry 3;x_[k] 4 \r\n\r\nca\xe9 1\r\n",
      "a;retry 3;x_[k] 4 | ca\xef\xbf\xbd 1" },
    { " ;a 1\na;  2\na;;b 3\n 4\n", " 4 |  ;a 1 | a;  2 | a;;b 3" },
    { "a 5\nb -2\nc 0\n", "a 5 | b -2" },
    { "a;b c\t5\nb\t2\n", "a;b c 5 | b 2" },
    { "a 1\nno count\nb 2\n", "a 1 | b 2", "do not end in a count were left out. Once, at line 2" },
    { "a 0.4\nb 2.49\nc 3.00\na 0.4\nd 5e-3\n", "a 0.8 | b 2.49 | c 3 | d 0.005" },
    { "a 0.333333333333\nb 5000000000000\n", "a 0.33333 | b 5000000000000", "were rounded. Once, at line 1" },
    { "a 1 2\nb 3 4\n", "a 2 | b 4", "difference of two profiles" },
    { "a 1 2\nb 4\n", "a 1 2 | b 4" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (SlStore) store = open_text (cases[i].text);

      g_assert_cmpstr (sl_store_get_format (store)->id, ==, "folded");
      assert_stacks (store, "samples", cases[i].stacks);
      if (cases[i].warning != NULL)
        assert_warns (store, cases[i].warning);
      else
        assert_told (tell_warnings (store), "");
    }
}

static void
test_refusals (void)
{
  assert_refused ("Dear reader,\nthis is chapter 1\nof a book.\n", SL_ERROR_UNKNOWN_FORMAT, "not a trace in a format");
  assert_refused ("a 1\nb 9223372036854775808\n", SL_ERROR_LIMIT, "line 2");
}

static void
test_one_long_line (void)
{
  g_autoptr (GString) text = g_string_new ("main");

  for (int i = 1; i < 100000; i++)
    g_string_append_printf (text, ";frame%d", i);
  g_string_append (text, " 3");

  g_autoptr (SlStore) store = open_text (text->str);

  assert_stacks (store, "samples", text->str);
}

int
main (int argc, char **argv)
{
  init_tests (&argc, &argv);
  g_test_add_func ("/folded/lines", test_lines);
  g_test_add_func ("/folded/refusals", test_refusals);
  g_test_add_func ("/folded/one-long-line", test_one_long_line);
  return g_test_run ();
}
