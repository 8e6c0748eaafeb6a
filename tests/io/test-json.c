/* The tokenizer beside json-glib, and what the text formats build on it. */

#include <json-glib/json-glib.h>

#include "io/sort/sl-record-packing.h"
#include "io/sort/sl-sorter.h"
#include "io/text/sl-json.h"
#include "io/text/sl-timestamp.h"
#include "support/answers.h"

#define PICK(random, list) (list)[g_rand_int_range (random, 0, G_N_ELEMENTS (list))]

static void
write_blanks (GString *text, GRand *random)
{
  static const char *const blanks[] = { "", "", "", "", " ", "\n", "\r\n\t  " };

  g_string_append (text, PICK (random, blanks));
}

static void
write_string (GString *text, GRand *random, const char *suffix)
{
  static const char *const pieces[] = {
    "a",       "name",    "longer than one word", "\\\"", "\\\\", "\\/", "\\n", "\\t", "\\b", "\\f", "\\r", "\\u0041",
    "\\u00b5", "\\u20AC", "\\ud83d\\ude00",       "µ",    "日本", "😀",   "{",   "]",   ",",   ":",   "\x7f"
  };

  g_string_append_c (text, '"');
  for (int left = g_rand_int_range (random, 0, 6); left > 0; left--)
    g_string_append (text, PICK (random, pieces));
  g_string_append_printf (text, "%s\"", suffix);
}

static void
write_value (GString *text, GRand *random, int depth) // NOLINT(misc-no-recursion)
{
  static const char *const words[] = { "null",          "true", "false",  "0",     "7",      "-12",
                                       "1234567890123", "0.5",  "-3.125", "1.5e3", "2.5E-2", "1.0e+6" };
  int choice = g_rand_int_range (random, depth == 0 ? 2 : 0, depth < 5 ? 4 : 2);

  write_blanks (text, random);
  if (choice == 0)
    g_string_append (text, PICK (random, words));
  else if (choice == 1)
    write_string (text, random, "");
  else
    {
      g_string_append_c (text, choice == 2 ? '[' : '{');
      for (int i = 0, n = g_rand_int_range (random, 0, 5); i < n; i++)
        {
          char unique[] = { (char) ('0' + i), '\0' };

          g_string_append (text, i > 0 ? "," : "");
          if (choice == 3)
            {
              write_blanks (text, random);
              write_string (text, random, unique);
              write_blanks (text, random);
              g_string_append_c (text, ':');
            }
          write_value (text, random, depth + 1);
        }
      write_blanks (text, random);
      g_string_append_c (text, choice == 2 ? ']' : '}');
    }
  write_blanks (text, random);
}

static void
assert_alike (const SlJsonValue *ours, JsonNode *theirs) // NOLINT(misc-no-recursion)
{
  g_autofree char *text = sl_json_dup_text (ours);
  SlJsonValue key, value;
  guint n = 0;
  gint64 thousandths;

  if (JSON_NODE_HOLDS_OBJECT (theirs))
    {
      for (SlJson json = sl_json_inside (ours, SL_JSON_OBJECT); sl_json_next_member (&json, &key, &value); n++)
        {
          g_autofree char *name = sl_json_dup_text (&key);

          g_assert_true (json_object_has_member (json_node_get_object (theirs), name));
          assert_alike (&value, json_object_get_member (json_node_get_object (theirs), name));
        }
      g_assert_true (ours->type == SL_JSON_OBJECT && n == json_object_get_size (json_node_get_object (theirs)));
    }
  else if (JSON_NODE_HOLDS_ARRAY (theirs))
    {
      for (SlJson json = sl_json_inside (ours, SL_JSON_ARRAY); sl_json_next_element (&json, &value); n++)
        assert_alike (&value, json_array_get_element (json_node_get_array (theirs), n));
      g_assert_true (ours->type == SL_JSON_ARRAY && n == json_array_get_length (json_node_get_array (theirs)));
    }
  else if (JSON_NODE_HOLDS_NULL (theirs))
    g_assert_cmpint (ours->type, ==, SL_JSON_NULL);
  else if (json_node_get_value_type (theirs) == G_TYPE_BOOLEAN)
    g_assert_cmpint (ours->type, ==, json_node_get_boolean (theirs) ? SL_JSON_TRUE : SL_JSON_FALSE);
  else if (json_node_get_value_type (theirs) == G_TYPE_STRING)
    {
      g_assert_cmpint (ours->type, ==, SL_JSON_STRING);
      g_assert_cmpstr (text, ==, json_node_get_string (theirs));
    }
  else
    {
      g_assert_true (ours->type == SL_JSON_NUMBER && sl_json_read_fixed (ours, 3, &thousandths));
      g_assert_cmpfloat_with_epsilon ((double) thousandths, json_node_get_double (theirs) * 1000, 0.5);
    }
}

static char *
pad (const char *text, gsize size)
{
  return memcpy (g_malloc0 (size + SL_JSON_PADDING), text, size);
}

static SlJsonFault
matcher (const char *text, gsize size)
{
  g_autofree char *padded = pad (text, size);
  SlJson json = sl_json (padded, size);

  sl_json_read (&json);
  return json.fault;
}

static void
test_agrees_with_json_glib (void)
{
  for (guint32 seed = 0; seed < 3000; seed++)
    {
      g_autoptr (GRand) random = g_rand_new_with_seed (seed);
      g_autoptr (GString) text = g_string_new (NULL);
      g_autoptr (GError) error = NULL;

      write_value (text, random, 0);

      g_autoptr (JsonNode) theirs = json_from_string (text->str, &error);
      g_autofree char *padded = pad (text->str, text->len);
      SlJson json = sl_json (padded, text->len);
      SlJsonValue ours = sl_json_read (&json);
      gsize end = (gsize) (json.at - padded);

      g_assert_no_error (error);
      g_assert_cmpint (json.fault, ==, SL_JSON_SOUND);
      assert_alike (&ours, theirs);
      for (gsize size = 0; seed < 300 && size < end; size++)
        g_assert_cmpint (matcher (text->str, size), ==, SL_JSON_CUT);
    }
}

static void
test_both_refuse (void)
{
  static const char *const texts[] = { "[\"a\" 2]", "[1,,2]", "{\"a\" 1}",        "{\"a\":}",
                                       "{a:1}",     "[}",     "{\"a\":1]",        "tru ",
                                       "[1,]",      "{,}",    "{\"a\":1 \"b\":2}" };

  for (gsize i = 0; i < G_N_ELEMENTS (texts); i++)
    {
      g_autoptr (GError) error = NULL;

      g_assert_null (json_from_string (texts[i], &error));
      g_assert_cmpint (matcher (texts[i], strlen (texts[i])), ==, SL_JSON_MALFORMED);
    }
}

/* What careless writers leave costs only its own value, which is kept as it is written. */
static void
test_careless_values (void)
{
  static const char *const cases[][2] = {
    { "inf", "inf" },
    { "-nan(ind)", "-nan(ind)" },
    { "N/A ", "N/A" },
    { "tru", "tru" },
    { "3,500000", "3,500000" },
    { "1,234,567", "1,234,567" },
    { "[1 2,+]", "[12,+]" },
    { "\"C:\\code\\train\\new\"", "C:\\code\\train\\new" },
    { "\"C:\\users\\t\"", "C:\\users\\t" },
    { "\"a\\\\b\\tc\"", "a\\b\tc" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      char text[64] = { 0 };
      SlJson json = sl_json (text, (gsize) g_snprintf (text, sizeof text, "{\"a\": %s,\"b\":7}", cases[i][0]));
      SlJsonValue object = sl_json_read (&json), a = sl_json_find (&object, "a"), b = sl_json_find (&object, "b");
      g_autofree char *value = sl_json_dup_text (&a);

      g_assert_cmpstr (value, ==, cases[i][1]);
      g_assert_true (sl_json_is (&b, "7"));
    }
}

static void
test_fixed_point (void)
{
  static const struct
  {
    const char *text;
    gint64 thousandths;
  } cases[] = {
    { "1700000000123456.789", 1700000000123456789 },
    { "0.0005", 1 },
    { "-0.0005", -1 },
    { "0.00049999", 0 },
    { "1.5e3", 1500000 },
    { "15E-4", 2 },
    { "1e400", G_MAXINT64 },
    { "-1e400", -G_MAXINT64 },
    { "0e999999999999", 0 },
    { "1e-999999999999", 0 },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *text = pad (cases[i].text, strlen (cases[i].text));
      gint64 result;

      g_assert_true (sl_json_read_fixed (&(SlJsonValue){ text, (guint32) strlen (text), SL_JSON_STRING }, 3, &result));
      g_assert_cmpint (result, ==, cases[i].thousandths);
    }
}

static void
test_timestamps (void)
{
  static const struct
  {
    const char *text;
    gint64 after_ns;
  } cases[] = {
    { "2016-12-31T23:59:59Z", 0 },
    { "2016-12-31t23:59:59.5z", 500000000 },
    { "2016-12-31 23:59:59.123456789+00:00", 123456789 },
    { "2017-01-01T05:29:59.000001+05:30", 1000 },
    { "2016-12-31T15:59:59.0000000015-08:00", 2 },
    { "2016-12-31T23:59:59-00:00", 0 },
    { "2016-12-31T23:59:60Z", 1000000000 },
  };
  static const char *const others[] = {
    "", "   0.001s", "2016-13-31T23:59:59Z", "2016-12-31T23:59:99Z", "9999-12-31T23:59:59Z", "Dec 31 23:59:59.123"
  };
  SlTimestamps stamps = { 0 };
  gint64 ns;

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_assert_true (sl_timestamps_read (&stamps, cases[i].text, strlen (cases[i].text), &ns));
      g_assert_cmpint (ns, ==, G_GINT64_CONSTANT (1483228799000000000) + cases[i].after_ns);
    }
  for (gsize i = 0; i < G_N_ELEMENTS (others); i++)
    g_assert_false (sl_timestamps_read (&stamps, others[i], strlen (others[i]), &ns));
}

static int
compare_keys (gconstpointer first, gconstpointer second)
{
  const SlSortKey *a = first, *b = second;

  if (a->time != b->time)
    return a->time < b->time ? -1 : 1;
  return a->rank != b->rank ? (a->rank < b->rank ? -1 : 1) : (a->place > b->place) - (a->place < b->place);
}

/* Each word of a record varies within another width. */
static void
test_packing (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);

  for (guint32 n_records = 1; n_records < 200; n_records += 33)
    {
      guint32 records[200][10], unpacked[200][10];
      guint8 packed[sizeof records + SL_PACKING_ROOM];

      for (guint i = 0; i < n_records; i++)
        for (guint word = 0; word < 10; word++)
          records[i][word] =
              word == 9 ? G_MAXUINT32 * (i % 2) : 0xfffffff0 + (guint32) ((guint64) g_rand_int (random) >> 4 * word);

      gsize size = sl_records_pack (records, sizeof records[0], n_records, packed);

      g_assert_true (n_records < 100 || size < n_records * sizeof records[0] * 2 / 3);
      g_assert_cmpuint (sl_records_unpack (packed, sizeof records[0], unpacked), ==, n_records);
      g_assert_cmpmem (unpacked, n_records * sizeof records[0], records, n_records * sizeof records[0]);
    }
}

static void
test_sorter (void)
{
  for (guint32 seed = 0; seed < 24; seed++)
    {
      g_autoptr (GRand) random = g_rand_new_with_seed (seed);
      g_autoptr (SlSorter) sorter = sl_sorter_new (sizeof (SlSortKey), (gsize) 4096 << seed % 8, NULL, NULL);
      g_autoptr (GArray) keys = g_array_new (FALSE, FALSE, sizeof (SlSortKey));

      for (guint i = 0; i < seed * 997; i++)
        {
          gint64 scale = G_GINT64_CONSTANT (1) << seed % 3 * 25;
          SlSortKey key = { g_rand_int_range (random, -500, 500) * scale + (seed % 4 == 0 ? i : 0),
                            g_rand_int_range (random, -2, 2), (guint64) g_rand_int (random) << 20 | i };

          g_array_append_val (keys, key);
          *(SlSortKey *) sl_sorter_add (sorter) = key;
        }
      g_array_sort (keys, compare_keys);
      for (guint i = 0; i < keys->len; i++)
        {
          const SlSortKey *key = sl_sorter_next (sorter);

          g_assert_cmpmem (key, sizeof *key, &g_array_index (keys, SlSortKey, i), sizeof *key);
        }
      g_assert_null (sl_sorter_next (sorter));
      g_assert_true (sl_sorter_check (sorter, NULL));
    }
}

int
main (int argc, char **argv)
{
  init_tests (&argc, &argv);
  g_test_add_func ("/json/agrees-with-json-glib", test_agrees_with_json_glib);
  g_test_add_func ("/json/both-refuse", test_both_refuse);
  g_test_add_func ("/json/fixed-point", test_fixed_point);
  g_test_add_func ("/json/timestamps", test_timestamps);
  g_test_add_func ("/json/packing", test_packing);
  g_test_add_func ("/json/sorter", test_sorter);
  g_test_add_func ("/json/careless-values", test_careless_values);
  return g_test_run ();
}
