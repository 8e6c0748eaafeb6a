/* The language of queries, and searches against a plain scan. */

#include "analysis/events/sl-event-counts.h"
#include "analysis/search/sl-search-page.h"
#include "support/answers.h"
#include "writers/boot-simulation.h"
#include "writers/go-simulation.h"
#include "writers/latch-trace.h"
#include "writers/net-simulation.h"

static SlFilter *
parse (const char *text)
{
  g_autoptr (GError) error = NULL;
  SlFilter *filter = sl_filter_parse (text, NULL, &error);

  g_assert_no_error (error);
  return filter;
}

static SlSearch *
run_search (SlStore *store, const char *text, GError **error)
{
  g_autoptr (SlFilter) filter = parse (text);
  g_autoptr (SlRule) rule = sl_rule_new (SL_RULE_ROOT, "", NULL);

  /* With no time to begin with, the bins must grow. */
  g_autoptr (SlReducer) reducer = sl_search_reducer_new (
      filter, rule, sl_search_choose_kinds (filter, sl_store_get_format (store), TRUE), (SlRange){ 0, 0 });

  return sl_pass_run (&(SlPass){ &reducer, 1 }, store, NULL, error) ? sl_search_reducer_copy (reducer) : NULL;
}

static guint64
count_events (SlStore *store, const char *text)
{
  g_autoptr (SlFilter) query = parse (text);
  SlEventFilter filter = SL_ALL_EVENTS;
  guint64 count = 0;

  filter.query = query;

  g_autoptr (SlReducer) reducer = sl_event_counts_reducer_new (store, &filter);

  run_reducer (store, reducer);

  g_autoptr (GArray) rows = sl_event_counts_reducer_dup (reducer);

  for (guint i = 0; i < rows->len; i++)
    count += g_array_index (rows, SlEventCount, i).count;
  return count;
}

/* The figures follow from latch-trace.h. */
static void
test_language (void)
{
  static const struct
  {
    const char *query;
    guint64 n_spans, n_events;
  } cases[] = {
    { "LATCH", 200, 0 },
    { "  la  ch ", 200, 0 },
    { "\"la ch\"", 0, 0 },
    { "/^(latch|put)$/", 400, 0 },
    { "/^LATCH$/", 0, 0 },
    { "/etc/latch", 0, 0 },
    { "latch dur>5ms", 20, 0 },
    { "latch dur > 5ms dur<31ms", 9, 0 },
    { "put dur>1ms", 0, 0 },
    { "put dur>=1ms dur<=1ms", 200, 0 },
    { "get dur>=0", 201, 0 },
    { "get dur<1000s", 200, 0 },
    { "workload:put", 200, 0 },
    { "workload:pu", 0, 0 },
    { "workload:/^g/ read", 200, 0 },
    { "compact track:2", 20, 0 },
    { "level track:2", 0, 20 },
    { "\"compact\" track:\"goroutine 1\"", 0, 20 },
    { "kind:wait sync", 20, 0 },
    { "kind:task dur>5ms dur<1s", 20, 0 },
    { "task:10", 3, 0 },
    { "level=3", 0, 20 },
    { "message=/^comp/", 0, 20 },
    { "level=33", 0, 0 },
  };
  g_autoptr (GBytes) bytes = write_latch_trace (TRUE);
  g_autoptr (SlStore) store = open_bytes (bytes, &(SlStoreOptions){ .segment_size = 900 });

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (SlSearch) search = run_search (store, cases[i].query, NULL);
      guint64 n_events = count_events (store, cases[i].query);

      if (search->count != cases[i].n_spans || n_events != cases[i].n_events)
        g_test_fail_printf ("%s: %" G_GUINT64_FORMAT " spans, %" G_GUINT64_FORMAT " events", cases[i].query,
                            search->count, n_events);
    }
}

static void
test_faults (void)
{
  static const struct
  {
    const char *query;
    SlRange place;
    const char *message;
  } cases[] = {
    { "é /a(/ b", { 3, 7 }, "At character 3 of the query, “/a(/”: *" },
    { "a /b+", { 2, 5 }, "*closing slash*" },
    { "track:\"a b", { 0, 10 }, "*closing quote*" },
    { "a dur>5parsecs", { 2, 14 }, "At character 3 *" },
    { "workload: a", { 0, 9 }, "*value must follow*" },
    { "kind:frog", { 0, 9 }, "*not a kind of span*" },
    { "task:x", { 0, 6 }, "*by its number*" },
    { "a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a b", { 64, 65 }, "*at most 32*" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GError) error = NULL;
      SlRange place;

      g_assert_null (sl_filter_parse (cases[i].query, &place, &error));
      g_assert_error (error, SL_ERROR, SL_ERROR_USAGE);
      g_assert_true (sl_range_equal (place, cases[i].place));
      g_assert_true (g_pattern_match_simple (cases[i].message, error->message));
    }
}

static void
test_runaway (void)
{
  GoWriter *w = go_writer_new (26, NULL);
  g_autoptr (GError) error = NULL;

  RUNNING (w, 0, 1);
  BEGIN (w, 1, "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa!");

  g_autoptr (GBytes) bytes = go_writer_finish (w);
  g_autoptr (SlStore) store = open_bytes (bytes, NULL);

  g_assert_null (run_search (store, "/^(a+)+$/", &error));
  g_assert_error (error, SL_ERROR, SL_ERROR_LIMIT);
}

/* A plain scan */

typedef struct
{
  const char *name;  /* in lower case, a part */
  const char *root;  /* or NULL */
  const char *track; /* its end, or NULL */
  gint64 above;      /* or negative */
} Question;

static gboolean
answers (const Question *question, const SlSegment *segment, SlKind kind, const SlSpan *span)
{
  const SlSpan *root = span;
  g_autofree char *name = g_ascii_strdown (sl_segment_callsite (segment, span)->name, -1);
  g_autofree char *track = sl_segment_describe_track (segment, &segment->tracks.at[span->track]);

  while (root->parent != SL_NONE)
    root = &segment->spans[kind].at[root->parent];
  return strstr (name, question->name) != NULL && span->end - span->start > question->above
         && (question->track == NULL || g_str_has_suffix (track, question->track))
         && (question->root == NULL || g_str_equal (sl_segment_callsite (segment, root)->name, question->root));
}

static void
add_line (GPtrArray *lines, const char *name, const char *track, gint64 start, gint64 end)
{
  g_ptr_array_add (lines, g_strdup_printf ("%" G_GINT64_FORMAT " %" G_GINT64_FORMAT " %s %s", start, end, track, name));
}

/* By the segments that count spans, where a search goes by those that draw them. */
static char *
scan (SlStore *store, guint kinds, const Question *question)
{
  g_autoptr (GPtrArray) lines = g_ptr_array_new_with_free_func (g_free);

  for (guint index = 0; index < sl_store_get_status (store).n_segments; index++)
    {
      g_autoptr (SlSegment) segment = sl_store_get_segment (store, index, NULL, NULL);

      for (SlKind kind = 0; kind < SL_N_KINDS; kind++)
        SL_VEC_FOREACH (span, &segment->spans[kind])
          if ((kinds & SL_KIND_BIT (kind)) && (span->flags & SL_SPAN_COUNTED)
              && answers (question, segment, kind, span))
            {
              g_autofree char *track = sl_segment_describe_track (segment, &segment->tracks.at[span->track]);

              add_line (lines, sl_segment_callsite (segment, span)->name, track, span->start, span->end);
            }
    }
  return join_sorted (lines);
}

static gboolean
is_in_a_bin (const SlSearch *search, const SlSpanRef *place)
{
  for (guint bin = 0; bin < SL_ROW_BINS; bin++)
    if (sl_search_get_bin_time (search, bin).to >= place->start)
      return sl_search_has_bin (search, place->row, bin)
             && (search->ticks.are_lit[(gsize) 2 * bin] || search->ticks.are_lit[2 * bin + 1]);
  return FALSE;
}

/* Page by page, from one end to the other. */
static char *
walk (const SlSearch *search, SlStore *store, int count)
{
  g_autoptr (GPtrArray) lines = g_ptr_array_new_with_free_func (g_free);
  SlMatchKey from = sl_match_key_before (count > 0 ? SL_RANGE_ALL.from : SL_RANGE_ALL.to);

  for (;;)
    {
      g_autoptr (SlSearchPage) page = sl_search_page_load (search, store, from, count, NULL, NULL);

      g_assert_cmpuint (page->n_before, ==, count > 0 ? lines->len : search->count - lines->len - page->matches.len);
      if (page->matches.len == 0)
        break;
      SL_VEC_FOREACH (match, &page->matches)
        {
          g_assert_true (match == page->matches.at || sl_match_key_compare (&match[-1].key, &match->key) < 0);
          g_assert_true (match->key.place.row == SL_NONE || is_in_a_bin (search, &match->key.place));
          add_line (lines, match->name, match->track, match->key.place.start, match->key.place.end);
        }
      from = page->matches.at[count > 0 ? page->matches.len - 1 : 0].key;
    }
  g_assert_cmpuint (lines->len, ==, search->count);
  return join_sorted (lines);
}

static GBytes *
simulate (guint32 seed)
{
  if (seed % 3 == 0)
    return go_simulate (&(GoSimulation){ seed, 26, 12, 3, 40000, 9000, 700, 0, seed % 2 == 0 }, NULL, NULL);
  if (seed % 3 == 1)
    return net_simulate (&(NetSimulation){ seed, { 6, FALSE, 300 }, 3, 40000, 6000, NET_FLUSH_BOTH, 0 }, NULL);

  g_auto (SimulatedBoot) boot = simulate_tslog (seed);

  return g_bytes_new (boot.text->str, boot.text->len);
}

/* The terms come from one of the trace's own regions, so most questions have answers. */
static char *
choose_question (SlStore *store, GRand *random, Question *question, GStringChunk *texts)
{
  g_autoptr (SlSegment) segment = sl_store_get_segment (store, 0, NULL, NULL);
  const SlSpans *spans = &segment->spans[SL_KIND_REGION];
  const SlSpan *span = &spans->at[g_rand_int_range (random, 0, (int) spans->len)], *root = span;
  g_autofree char *name = g_ascii_strdown (sl_segment_callsite (segment, span)->name, g_rand_int_range (random, 0, 4));
  g_autofree char *track = sl_segment_describe_track (segment, &segment->tracks.at[span->track]);

  while (root->parent != SL_NONE)
    root = &spans->at[root->parent];
  *question =
      (Question){ g_string_chunk_insert (texts, name),
                  g_rand_boolean (random) ? g_string_chunk_insert (texts, sl_segment_callsite (segment, root)->name)
                                          : NULL,
                  segment->tracks.at[span->track].named == NULL && g_rand_int_range (random, 0, 3) == 0
                      ? g_string_chunk_insert (texts, track)
                      : NULL,
                  g_rand_boolean (random) ? sl_span_duration (span) / 2 : -1 };

  g_autofree char *by_name = sl_filter_quote ("", name);
  g_autofree char *by_root = question->root != NULL ? sl_filter_quote ("workload:", question->root) : g_strdup ("");
  g_autofree char *by_track = question->track != NULL ? sl_filter_quote ("track:", track) : g_strdup ("");

  return g_strdup_printf ("%s %s %s dur>=%" G_GINT64_FORMAT "ns", by_name, by_root, by_track, question->above + 1);
}

static void
test_against_a_scan (void)
{
  guint64 n_matches = 0;

  for (guint32 seed = 0; seed < 30; seed++)
    {
      g_autoptr (GRand) random = g_rand_new_with_seed (seed);
      g_autoptr (GStringChunk) texts = g_string_chunk_new (100);
      g_autoptr (GBytes) bytes = simulate (seed);
      g_autoptr (SlStore) whole = open_bytes (bytes, NULL);
      g_autoptr (SlStore) cut =
          open_bytes (bytes, &(SlStoreOptions){ .segment_size = (guint64) g_rand_int_range (random, 300, 6000) });

      g_assert_true (sl_pass_run (&(SlPass){ 0 }, whole, NULL, NULL));

      /* The first search links the trace, and the others skip what they can. */
      for (guint round = 0; round < 4; round++)
        {
          Question question;
          g_autofree char *query = choose_question (whole, random, &question, texts);
          g_autoptr (SlSearch) search = run_search (cut, query, NULL);
          g_autofree char *expected = scan (whole, search->kinds, &question);

          assert_told (walk (search, cut, (int[]){ 37, -37, SL_SEARCH_PAGE_LENGTH, -1000 }[round]), expected);
          n_matches += search->count;
        }
    }
  g_assert_cmpuint (n_matches, >, 5000);
}

static void
test_picture (void)
{
  g_autoptr (GBytes) bytes = write_latch_trace (TRUE);
  g_autoptr (SlStore) store = open_bytes (bytes, &(SlStoreOptions){ .segment_size = 900 });
  g_autoptr (SlSearch) search = run_search (store, "latch dur>5ms", NULL);
  g_autoptr (SlSearchPage) page = sl_search_page_load (search, store, sl_match_key_before (0), 3, NULL, NULL);
  const SlSpanRef *third = &page->matches.at[2].key.place;
  g_autoptr (SlViewData) view_data = sl_search_load_view_data (
      search, store, &(SlViewport){ { 0, third->end }, 10, &third->row, 1, search->workload }, NULL, NULL);
  const SlLane *lane = sl_view_data_get_lane (view_data, third->row, third->lane);

  g_assert_cmpuint (sl_view_data_get_lod_row (view_data, third->row)->lanes.len, ==, 1);
  g_assert_cmpuint (lane->items.len, ==, 3);
  g_assert_cmpint (lane->items.at[2].start, ==, third->start);
  g_assert_cmpuint (sl_search_count_segments (search, (SlRange){ 0, third->end }), ==, 3);
}

int
main (int argc, char **argv)
{
  init_tests (&argc, &argv);
  g_test_add_func ("/search/language", test_language);
  g_test_add_func ("/search/faults", test_faults);
  g_test_add_func ("/search/runaway", test_runaway);
  g_test_add_func ("/search/against-a-scan", test_against_a_scan);
  g_test_add_func ("/search/picture", test_picture);
  return g_test_run ();
}
