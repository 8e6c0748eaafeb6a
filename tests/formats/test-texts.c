/* Every text format, as people save it and at its limits. */

#include <json-glib/json-glib.h>

#include "io/text/sl-json-stream.h"
#include "support/log-answers.h"
#include "writers/boot-simulation.h"
#include "writers/packers.h"

static char *
write_sample (const char *format)
{
  if (g_str_equal (format, "folded"))
    return g_strdup ("main;a;b 12\nmain;a 3\nmain;c d 4\nidle 9\nmain 1\n");
  if (g_str_equal (format, "chrome-json") || g_str_equal (format, "rust-tracing"))
    return g_string_free (
        log_simulate_text (&(LogSimulation){ format[0] == 'c' ? LOG_CHROME_PAIRS : LOG_TRACING, 2 }, 30000), FALSE);

  g_auto (SimulatedBoot) boot = (g_str_equal (format, "tslog") ? simulate_tslog : simulate_initcalls) (7);

  return g_strdup (boot.text->str);
}

static char *
tell_all (SlStore *store)
{
  g_autofree char *stacks = tell_stacks (store, sl_store_get_values (store)->id, SL_RANGE_ALL);
  g_autofree char *spans =
      sl_store_get_profile (store) == NULL ? tell_stats (store, "region workload,path") : g_strdup ("");
  SlStoreStatus status = sl_store_get_status (store);

  g_assert_cmpstr (stacks, !=, "");
  return g_strdup_printf ("%s %" G_GINT64_FORMAT " %d\n%s\n%s", sl_store_get_format (store)->id, status.duration,
                          status.truncated, stacks, spans);
}

static char *
rewrite (const char *text, const char *pattern, const char *replacement)
{
  g_autoptr (GRegex) regex = g_regex_new (pattern, 0, 0, NULL);
  char *changed = g_regex_replace (regex, text, -1, 0, replacement, 0, NULL);

  g_assert_cmpstr (changed, !=, text);
  return changed;
}

static void
test_as_people_save_it (gconstpointer format)
{
  static const char *const rewrites[][2] = {
    { "\n", "\r\n" }, { "\\A", "\xef\xbb\xbf" }, { "\n|\\A", "\n\n \t\n" }, { "\n\\z", "" }
  };
  static GBytes *(*const packers[]) (GBytes *) = { g_bytes_ref, pack_gzip, pack_zstd, pack_zip };
  g_autofree char *clean = write_sample (format);
  g_autoptr (SlStore) reference = open_text (clean);
  g_autofree char *expected = tell_all (reference);

  g_assert_true (g_str_has_prefix (expected, format));
  for (gsize i = 0; i < G_N_ELEMENTS (rewrites) * G_N_ELEMENTS (packers); i++)
    {
      char *text = rewrite (clean, rewrites[i / G_N_ELEMENTS (packers)][0], rewrites[i / G_N_ELEMENTS (packers)][1]);
      g_autoptr (GBytes) plain = g_bytes_new_take (text, strlen (text)),
                         packed = packers[i % G_N_ELEMENTS (packers)](plain);
      g_autofree char *path = save_bytes (i % 2 == 0 ? "résumé (1).pb.gz" : "a.nettrace", packed);
      g_autoptr (GPtrArray) inputs = sl_inputs_new ((const char *const[]){ path, NULL });
      g_autoptr (SlStore) store = sl_store_open (inputs, &(SlStoreOptions){ 0 }, NULL, NULL);

      g_assert_nonnull (store);
      assert_told (tell_all (store), expected);
      g_assert_cmpint (sl_store_get_status (store).has_loss, ==, sl_store_get_status (reference).has_loss);
    }
}

static void
test_other_output (gconstpointer format)
{
  g_autofree char *clean = write_sample (format);
  g_autofree char *among = rewrite (clean, "\\A(.*\n.*\n.*\n)", "\\1thread 'main' panicked at {oh: \"no\n");
  g_autofree char *above = rewrite (among, "\\A", "$ run --trace\n   Compiling app [v1] {debug}\n");
  g_autoptr (SlStore) reference = open_text (clean), noisy = open_text (among), noisier = open_text (above);
  g_autofree char *expected = tell_all (reference);

  assert_told (tell_all (noisy), expected);
  assert_told (tell_all (noisier), expected);
  /* A kernel's log is mostly other lines. */
  if (!g_str_equal (format, "linux-initcall"))
    assert_warns (noisy, "line 4");
}

static void
test_pretty (gconstpointer format)
{
  g_autofree char *clean = write_sample (format);
  g_auto (GStrv) documents = g_strsplit (clean, "\n", g_str_equal (format, "chrome-json") ? 1 : 0);
  g_autoptr (GString) pretty = g_string_new (NULL);

  for (guint i = 0; documents[i] != NULL && documents[i][0] != '\0'; i++)
    {
      g_autoptr (JsonNode) node = json_from_string (documents[i], NULL);
      g_autofree char *text = json_to_string (node, TRUE);

      g_string_append_printf (pretty, "%s\n", text);
    }

  g_autoptr (SlStore) reference = open_text (clean), store = open_text (pretty->str);
  g_autofree char *expected = tell_all (reference);

  assert_told (tell_all (store), expected);
  assert_told (tell_warnings (store), "");
}

static void
test_limits (void)
{
  static const char chrome[] = "[{'ph':'i','ts':1},\n{'ph':'i','ts':2,'name':";
  static const char tracing[] = "{'timestamp':'2024-05-06T07:08:09Z','level':'INFO','fields':{}}\n{'timestamp':'2024-"
                                "05-06T07:08:09Z','level':'INFO','target':";
  static const struct
  {
    const char *before;
    char filler;
    gsize size;
    const char *after;
    const char *words;
  } cases[] = {
    { "", '[', SL_JSON_MAX_DEPTH + 1, "", "512 levels" },
    { "'", 'x', SL_MAX_NAME + 1, "'}", "1.0\u00a0MiB" },
    { "'", 'x', SL_MAX_RECORD, "'}", "64.0\u00a0MiB" },
  };

  for (gsize i = 0; i < 2 * G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *filling = g_strnfill (cases[i / 2].size, cases[i / 2].filler);
      g_autofree char *text =
          g_strconcat (i % 2 == 0 ? chrome : tracing, cases[i / 2].before, filling, cases[i / 2].after, NULL);

      assert_refused (g_strdelimit (text, "'", '"'), SL_ERROR_LIMIT, cases[i / 2].words);
    }

  g_autofree char *frame = g_strnfill (SL_MAX_STACK_LINE, 'x'),
                  *folded = g_strconcat ("a 1\nb 2\n", frame, " 3\n", NULL);

  assert_refused (folded, SL_ERROR_LIMIT, "Line 3 is longer than 16 MB");
  assert_refused ("[{\"ph\":\"i\",\"ts\":1700000000000000000}]", SL_ERROR_LIMIT, "nanoseconds?");
  assert_refused ("[{\"ph\":\"i\",\"ts\":1},{\"ph\":\"i\",\"ts\":1700000000000000}]", SL_ERROR_LIMIT, "two years");
}

int
main (int argc, char **argv)
{
  static const char *const formats[] = { "chrome-json", "rust-tracing", "tslog", "linux-initcall", "folded" };
  static const struct
  {
    const char *name;
    GTestDataFunc run;
    gsize n_formats;
  } tests[] = { { "as-people-save-it", test_as_people_save_it, 5 },
                { "other-output", test_other_output, 5 },
                { "pretty", test_pretty, 2 } };

  init_tests (&argc, &argv);
  for (gsize i = 0; i < G_N_ELEMENTS (tests); i++)
    for (gsize j = 0; j < tests[i].n_formats; j++)
      {
        g_autofree char *path = g_strdup_printf ("/texts/%s/%s", tests[i].name, formats[j]);

        g_test_add_data_func (path, formats[j], tests[i].run);
      }
  g_test_add_func ("/texts/limits", test_limits);
  return g_test_run ();
}
