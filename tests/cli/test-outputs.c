/* Awkward names through every output of spanlight-cli, and exports read back. */

#include <json-glib/json-glib.h>

#include "support/answers.h"
#include "writers/go-simulation.h"
#include "writers/net-simulation.h"

static const char *const names[] = {
  "=cmd|' /C calc'!A0",
  "+1",
  "-1",
  "@SUM(A1)",
  " =1",
  "\t=1",
  "a,\"b\"\r\nc",
  "\033]0;title\007\033[2J",
  "\302\23331m",
  "<script>alert(1)</script>&amp;",
  "[x](javascript:y) | `z` *w*",
  "\\\"}, {\"",
  "%s%n",
  "\342\200\256txt\342\200\254.exe",
  "日本語",
};

/* Returns its standard output and error. */
static char *
run (const char *arguments)
{
  g_autofree char *script = g_strdup_printf ("\"$SPANLIGHT_CLI\" %s 2>&1", arguments);
  const char *argv[] = { "sh", "-c", script, NULL };
  char *out;
  int status;

  g_assert_true (g_spawn_sync (g_get_user_data_dir (), (char **) argv, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &out,
                               NULL, &status, NULL));
  if (status != 0)
    g_error ("%s: %s", arguments, out);
  return out;
}

static char *
write_with (const char *arguments, const char *name)
{
  g_autofree char *all = g_strdup_printf ("%s -o %s", arguments, name),
                  *path = g_build_filename (g_get_user_data_dir (), name, NULL);
  char *text;

  g_free (run (all));
  g_assert_true (g_file_get_contents (path, &text, NULL, NULL));
  return text;
}

/* A region and a log of each name, the first the longest. */
static void
save_names (void)
{
  GoWriter *w = go_writer_new (26, NULL);

  RUNNING (w, 0, 1);
  for (guint64 i = 0; i < G_N_ELEMENTS (names); i++)
    {
      BEGIN (w, i * 1000, names[i]);
      EVENT (w, i * 1000, EV_LOG, 0, go_writer_string (w, names[i]), go_writer_string (w, names[i]), 0);
      END (w, i * 1000 + 900 - i, names[i]);
    }

  g_autoptr (GBytes) bytes = go_writer_finish (w);

  g_free (save_bytes ("t", bytes));
}

/* GStrv, a record each, as RFC 4180 has them. */
static GPtrArray *
read_csv (const char *text)
{
  GPtrArray *records = g_ptr_array_new_with_free_func ((GDestroyNotify) g_strfreev);
  g_autoptr (GString) field = g_string_new (NULL);
  gboolean is_quoted = FALSE;

  while (*text != '\0')
    {
      g_autoptr (GStrvBuilder) fields = g_strv_builder_new ();

      do
        if (text[0] == '"' && !(is_quoted && text[1] == '"'))
          is_quoted = !is_quoted;
        else if (is_quoted || (*text != ',' && *text != '\n'))
          g_string_append_c (field, *(text += *text == '"'));
        else
          {
            g_strv_builder_add (fields, field->str);
            g_string_truncate (field, 0);
          }
      while (*text++ != '\n' || is_quoted);
      g_ptr_array_add (records, g_strv_builder_end (fields));
    }
  return records;
}

static JsonArray *
events_of (JsonNode *node)
{
  return json_object_get_array_member (json_node_get_object (node), "traceEvents");
}

static const char *
text_at (JsonArray *array, guint index, const char *member)
{
  return json_object_get_string_member (json_array_get_object_element (array, index), member);
}

static void
test_names_come_back (void)
{
  save_names ();

  g_autofree char *csv = write_with ("export t", "a.csv"), *chrome = write_with ("export t", "a.json");
  g_autofree char *stats = run ("stats --json t"), *spans = run ("spans --json t"),
                  *events = run ("events --json t --provider log");
  g_autoptr (GPtrArray) records = read_csv (csv);
  g_autoptr (JsonNode) slices = json_from_string (chrome, NULL), rows = json_from_string (stats, NULL),
                       longest = json_from_string (spans, NULL);
  g_auto (GStrv) lines = g_strsplit (events, "\n", -1);

  g_assert_cmpuint (records->len, ==, 1 + G_N_ELEMENTS (names));
  for (guint i = 0; i < G_N_ELEMENTS (names); i++)
    {
      char **record = records->pdata[i + 1];
      g_autoptr (JsonNode) event = json_from_string (lines[i], NULL);

      /* The first six would be formulas. */
      g_assert_cmpuint (g_strv_length (record), ==, 10);
      g_assert_cmpint (record[0][0] == '\'', ==, i < 6);
      g_assert_cmpstr (record[0] + (i < 6), ==, names[i]);
      g_assert_cmpstr (record[6], ==, record[0]);
      g_assert_cmpstr (text_at (events_of (slices), i + 2, "name"), ==, names[i]);
      g_assert_cmpstr (text_at (json_node_get_array (rows), i, "key"), ==, names[i]);
      g_assert_cmpstr (text_at (json_node_get_array (longest), i, "name"), ==, names[i]);
      g_assert_cmpstr (json_object_get_string_member (
                           json_object_get_object_member (json_node_get_object (event), "fields"), "message"),
                       ==, names[i]);
    }
}

static void
test_names_stay_text (void)
{
  static const char *const commands[] = { "stats t",
                                          "stats --by workload,name t",
                                          "spans t",
                                          "hist t",
                                          "events t",
                                          "events --count t",
                                          "top --value wall t",
                                          "compare t t",
                                          "explain --key +1 t" };
  static const char *const pictures[] = { "render t", "render --view flame t", "render --view histogram t",
                                          "render --view compare t t" };
  static const char *const styles[] = { "", "--json", "--markdown" };

  save_names ();
  for (gsize i = 0; i <= G_N_ELEMENTS (commands) * G_N_ELEMENTS (styles); i++)
    {
      g_autofree char *command = i / 3 < G_N_ELEMENTS (commands) ? g_strjoin (" ", commands[i / 3], styles[i % 3], NULL)
                                                                 : g_strdup ("folded --value wall t");
      g_autofree char *out = run (command);

      if (g_regex_match_simple ("[\\x00-\\x09\\x0b-\\x1f\\x7f-\\x9f]", out, 0, 0)
          || (i % 3 == 2 && g_regex_match_simple ("(?<!\\\\)[<\\[`*]", out, 0, 0)))
        g_test_fail_printf ("%s: %s", command, out);
    }

  for (gsize i = 0; i < G_N_ELEMENTS (pictures); i++)
    {
      g_autofree char *svg = write_with (pictures[i], "a.svg");
      g_autoptr (GMarkupParseContext) context = g_markup_parse_context_new (&(GMarkupParser){ 0 }, 0, NULL, NULL);

      g_assert_true (g_markup_parse_context_parse (context, svg, -1, NULL)
                     && g_markup_parse_context_end_parse (context, NULL));
      g_assert_null (strstr (svg, "<script"));
    }
}

/* Exports add up */

typedef struct
{
  guint64 count;
  gint64 total_ns;
  guint64 incomplete;
} Tally;

static Tally
tally_stats (const char *options)
{
  g_autofree char *command = g_strconcat ("stats --json ", options, " 2>/dev/null | cat", NULL), *text = run (command);
  g_autoptr (JsonNode) rows = json_from_string (text, NULL);
  Tally tally = { 0 };

  for (guint i = 0; i < json_array_get_length (json_node_get_array (rows)); i++)
    {
      JsonObject *row = json_array_get_object_element (json_node_get_array (rows), i);

      tally.count += (guint64) json_object_get_int_member (row, "count");
      tally.total_ns += json_object_get_int_member (row, "total_ns");
      tally.incomplete += (guint64) json_object_get_int_member (row, "incomplete");
    }
  return tally;
}

static Tally
tally_csv (const char *text)
{
  g_autoptr (GPtrArray) records = read_csv (text);
  Tally tally = { 0 };

  for (guint i = 1; i < records->len; i++)
    {
      char **record = records->pdata[i];

      ++*(record[8][0] == '\0' ? &tally.count : &tally.incomplete);
      tally.total_ns += g_ascii_strtoll (record[3], NULL, 10);
    }
  return tally;
}

static gint64
read_ns (JsonObject *event, const char *member)
{
  return (gint64) (json_object_get_double_member (event, member) * 1000 + 0.5);
}

static Tally
tally_chrome (const char *text)
{
  g_autoptr (JsonNode) node = json_from_string (text, NULL);
  g_autoptr (GHashTable) begun = g_hash_table_new (g_str_hash, g_str_equal);
  Tally tally = { 0 };

  for (guint i = 0; i < json_array_get_length (events_of (node)); i++)
    {
      JsonObject *event = json_array_get_object_element (events_of (node), i), *beginning = NULL;
      char phase = json_object_get_string_member (event, "ph")[0];
      const char *id = json_object_get_string_member_with_default (event, "id", "");

      if (phase == 'b')
        g_assert_true (g_hash_table_insert (begun, (gpointer) id, event));
      else if (phase == 'e' && !g_hash_table_steal_extended (begun, id, NULL, (gpointer *) &beginning))
        tally.incomplete++;
      else if (phase != 'M')
        {
          tally.count++;
          tally.total_ns +=
              beginning != NULL ? read_ns (event, "ts") - read_ns (beginning, "ts") : read_ns (event, "dur");
        }
    }
  tally.incomplete += g_hash_table_size (begun);
  return tally;
}

static void
test_exports_add_up (void)
{
  static const char *const options[] = {
    "go",  "go --segment-size 2000", "go --kind task", "go --kind wait", "go --filter 'dur>2us' --from 100us",
    "net", "net --kind gc"
  };
  g_autoptr (GBytes) go = go_simulate (&(GoSimulation){ 1, 26, 12, 3, 60000, 9000, 700, 0, TRUE }, NULL, NULL);
  g_autoptr (GBytes) net =
      net_simulate (&(NetSimulation){ 1, { 6, FALSE, 300 }, 3, 60000, 6000, NET_FLUSH_BOTH, 1000000 }, NULL);

  g_free (save_bytes ("go", go));
  g_free (save_bytes ("net", net));
  for (gsize i = 0; i < G_N_ELEMENTS (options); i++)
    {
      g_autofree char *command = g_strconcat ("export ", options[i], NULL);
      g_autofree char *csv = write_with (command, "a.csv"), *chrome = write_with (command, "a.json");
      Tally expected = tally_stats (options[i]), found[] = { tally_csv (csv), tally_chrome (chrome) };

      g_assert_cmpuint (expected.count, >, 0);
      for (gsize j = 0; j < G_N_ELEMENTS (found); j++)
        g_assert_cmpmem (&found[j], sizeof (Tally), &expected, sizeof (Tally));
    }
}

int
main (int argc, char **argv)
{
  init_tests (&argc, &argv);
  g_test_add_func ("/outputs/names-come-back", test_names_come_back);
  g_test_add_func ("/outputs/names-stay-text", test_names_stay_text);
  g_test_add_func ("/outputs/exports-add-up", test_exports_add_up);
  return g_test_run ();
}
