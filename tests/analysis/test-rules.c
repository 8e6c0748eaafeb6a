/* Workload rules, on a format of the test's own. It has labels, which Go lacks, and shows that nothing above the
 * formats needs a trace to be Go's. Each line is a segment, and each word 10 ns: "+NAME,KEY,VALUE" or "-NAME". */

#include "analysis/stats/sl-dominant-root.h"
#include "support/answers.h"
#include "support/bytes-source.h"

static const SlTrackType track_types[] = { { .shape = SL_TRACK_FIXED, .title = "Thread", .group = "Threads" } };

static gboolean
scan (SlSource *source, SlScanner *scanner, GCancellable *cancellable, GError **error)
{
  char text[1024] = { 0 };
  SlSegmentInfo info = { 0 };

  sl_source_read (source, 0, text, sizeof text - 1, cancellable, error);
  for (; text[info.offset] != '\0'; info.offset += info.size + 1, info.unit++)
    {
      info.size = strcspn (text + info.offset, "\n");
      scanner->add_segment (scanner, &info);
      for (guint64 i = 0; i <= info.size; i++)
        info.time.to = info.time.from += g_ascii_isspace (text[info.offset + i]) ? 10 : 0;
    }
  return TRUE;
}

static gpointer
load_tables (const SlDecoderInput *input, gsize *cost, GError **error)
{
  const SlSegmentInfo *info = input->info;
  char *line = g_atomic_rc_box_alloc0 (info->size + 1);

  *cost = info->size;
  sl_source_read_exactly (input->source, info->offset, line, info->size, error);
  return line;
}

static gboolean
decode (const SlDecoderInput *input, SlBuilder *builder, gpointer *workspace, GError **error)
{
  g_auto (GStrv) words = g_strsplit (input->tables, " ", -1);
  gint64 time = input->info->time.from;

  sl_builder_track (builder, 0, 1);
  for (char **word = words; *word != NULL; word++, time += 10)
    {
      g_auto (GStrv) fields = g_strsplit (g_strdelimit (*word + 1, "~", ' '), ",", -1);
      guint32 callsite = sl_builder_callsite (builder, &(SlCallsite){ fields[0], fields[0], "", SL_STATE_NONE });
      g_autoptr (GRefString) text = sl_labels_new ((const char *const *) fields + 1);
      guint32 labels = sl_builder_labels (builder, text, g_ref_string_length (text));

      sl_builder_cover (builder, time, time);
      if (**word == '+')
        sl_builder_begin_nested (builder, callsite, time)->labels = labels;
      else
        sl_builder_end_nested (builder, callsite, time);
    }
  return TRUE;
}

static SlStore *
open_words (const char *text)
{
  static const SlFormatDecoder decoder = { .scan = scan, .load_tables = load_tables, .decode = decode };
  static const SlFormat format = {
    .id = "words", .kinds = SL_KIND_BIT (SL_KIND_REGION), .track_types = track_types, .decoder = &decoder
  };
  g_autoptr (GBytes) bytes = g_bytes_new (text, strlen (text));

  return sl_store_open_source (bytes_source_new (bytes), &format, &(SlStoreOptions){ 0 }, NULL, NULL);
}

static void
test_auto (void)
{
  g_autoptr (SlStore) store = open_words ("+run +w:flat~r:1 +get -get -w:flat~r:1\n"
                                          "+rpc,workload,late,workload.id,first +w:weak~r:2\n"
                                          "+get,workloadID,inner -get -w:weak~r:2 -rpc -run\n");

  assert_stats (store, "region workload", "first 1 50 20 0 | flat 1 30 20 0 | inner 1 10 10 0 | run 1 110 30 0");
  assert_stats (store, "region workload auto get", "flat 1 10 10 0 | inner 1 10 10 0");
  assert_stats (store, "region workload root", "run 1 110 30 0");
}

static void
test_labels (void)
{
  g_autoptr (SlStore) store = open_words ("+a,user,ann +b\n-b +c,user,bob -c\n-a +d -d\n");

  assert_stats (store, "region label:user", "ann 1 50 30 0 | bob 1 10 10 0");
  assert_stats (store, "region label:user auto b", "ann 1 10 10 0");
  assert_stats (store, "region label:user,name", ";d 1 10 10 0 | ann;a 1 50 30 0 | ann;b 1 10 10 0 | bob;c 1 10 10 0");
  assert_stats (store, "region workload label:user", "ann 1 50 30 0 | bob 1 10 10 0");

  g_autoptr (SlStats) stats = compute_stats (store, "region workload label:user");
  g_assert_cmpuint (stats->n_without_workload, ==, 1);
}

static void
test_under_and_regex (void)
{
  g_autoptr (SlStore) store = open_words ("+run +q1 +run +get\n-get -run -q1 +q22 -q22 -run +get -get\n");

  assert_stats (store, "region workload under:run", "q1 1 50 20 0 | q22 1 10 10 0");
  assert_stats (store, "region workload under:run get", " 1 10 10 0 | q1 1 10 10 0");
  assert_stats (store, "region workload regex:^q(\\d+)$", "1 1 50 20 0 | 22 1 10 10 0");
  assert_stats (
      store, "region workload,name regex:q\\d",
      ";get 1 10 10 0 | ;run 1 90 30 0 | q1;get 1 10 10 0 | q1;q1 1 50 20 0 | q1;run 1 30 20 0 | q2;q22 1 10 10 0");
}

static char *
find_dominant_root (const char *text)
{
  g_autoptr (SlStore) store = open_words (text);
  g_autoptr (SlRule) rule = sl_rule_parse ("auto", NULL);
  g_autoptr (SlReducer) reducer = sl_dominant_root_reducer_new (rule, SL_RANGE_ALL);

  run_reducer (store, reducer);
  return sl_dominant_root_reducer_dup_name (reducer);
}

static void
test_dominant_root (void)
{
  g_autofree char *found = find_dominant_root ("+run +a -a\n+b -b -run\n");

  g_assert_cmpstr (found, ==, "run");
  g_assert_null (find_dominant_root ("+run +a -a +a -a -run\n"));
  g_assert_null (find_dominant_root ("+run +a -a +b -b -run +other -other\n"));
}

static void
test_spelling (void)
{
  static const char *const good[] = { "auto", "root", "task", "under:a: b", "label:k", "regex:(a)" };
  static const char *const bad[] = { "", "rooted", "under:", "label", "path", "regex:(" };

  for (gsize i = 0; i < G_N_ELEMENTS (good); i++)
    {
      g_autoptr (SlRule) rule = sl_rule_parse (good[i], NULL);
      g_autoptr (GError) error = NULL;
      g_assert_cmpint (rule->argument[0] != '\0', ==, strchr (good[i], ':') != NULL);
      g_assert_true (g_str_has_suffix (good[i], rule->argument));
      g_assert_null (sl_rule_parse (bad[i], &error));
      g_assert_error (error, SL_ERROR, SL_ERROR_USAGE);
    }
}

int
main (int argc, char **argv)
{
  init_tests (&argc, &argv);
  g_test_add_func ("/rules/auto", test_auto);
  g_test_add_func ("/rules/labels", test_labels);
  g_test_add_func ("/rules/under-and-regex", test_under_and_regex);
  g_test_add_func ("/rules/dominant-root", test_dominant_root);
  g_test_add_func ("/rules/spelling", test_spelling);
  return g_test_run ();
}
