/* Viewport queries, moves and details, against a plain list of all spans. */

#include "analysis/details/sl-details.h"
#include "support/answers.h"
#include "writers/go-simulation.h"

typedef struct
{
  SlLodTree *lod_tree;
  SlRule *rule;
  SlRange time;
  guint n_rows;
  guint32 state_counter_row;
  SL_VEC (SlSpanRef) spans; /* by row, lane and start */
  SL_VEC (SlRange) runs;
} Fixture;

static int
compare_refs (const void *a, const void *b)
{
  const SlSpanRef *x = a, *y = b;
  return x->row != y->row     ? SL_COMPARE (x->row, y->row)
         : x->lane != y->lane ? SL_COMPARE (x->lane, y->lane)
                              : SL_COMPARE (x->start, y->start);
}

static void
set_up (Fixture *self, gconstpointer unused)
{
  g_autoptr (GBytes) bytes = go_simulate (&(GoSimulation){ 1, 26, 30, 3, 300000, 80000, 600 }, NULL, NULL);
  g_autoptr (SlStore) store = open_bytes (bytes, &(SlStoreOptions){ .segment_size = 4000, .memory = 400000 });

  self->lod_tree = build_lod_tree (store);
  self->rule = sl_rule_parse ("auto", NULL);
  self->time = sl_store_get_status (store).time;
  for (guint i = 0; i < sl_store_get_status (store).n_segments; i++)
    {
      g_autoptr (SlSegment) segment = sl_store_get_segment (store, i, NULL, NULL);
      for (SlKind kind = 0; kind < SL_N_KINDS; kind++)
        SL_VEC_FOREACH (span, &segment->spans[kind])
          {
            if (!(span->flags & SL_SPAN_ENDS_HERE) || kind == SL_KIND_TASK || kind == SL_KIND_LIFETIME)
              continue;
            *sl_vec_push (&self->spans) = sl_span_ref_of (segment, kind, span);
            self->n_rows = MAX (self->n_rows, sl_vec_last (&self->spans)->row + 1);
            if (sl_segment_callsite (segment, span)->state == SL_STATE_RUNNING)
              *sl_vec_push (&self->runs) = (SlRange){ span->start, span->end };
          }
      SL_VEC_FOREACH (track, &segment->tracks)
        if (segment->track_types[track->type].shape == SL_TRACK_STATE_COUNTER)
          self->state_counter_row = track->row;
    }
  sl_vec_sort (&self->spans, compare_refs);
}

static void
tear_down (Fixture *self, gconstpointer unused)
{
  sl_lod_tree_unref (self->lod_tree);
  sl_rule_unref (self->rule);
  sl_vec_clear (&self->spans);
  sl_vec_clear (&self->runs);
}

static SlViewData *
take (Fixture *self, SlRange time, guint level, guint32 row, SlEffort effort)
{
  SlViewData *view_data =
      sl_view_data_load (self->lod_tree, &(SlViewport){ time, level, &row, 1, self->rule, effort }, NULL, NULL);

  g_assert_nonnull (view_data);
  return view_data;
}

static void
check_item (Fixture *self, guint32 row, int lane, const SlItem *item, guint level)
{
  gboolean is_short = (item->end - item->start) >> level == 0;
  gint64 total = 0, longest = 0;
  guint count = 0;

  SL_VEC_FOREACH (span, &self->spans)
    {
      gint64 duration = span->end - span->start;
      if (span->row == row && span->lane == lane
          && (is_short ? duration >> level == 0 && span->start >> level == item->start >> level
                       : span->start == item->start && span->end == item->end))
        {
          count++;
          total += duration;
          longest = MAX (longest, duration);
        }
    }
  g_assert_cmpuint (item->count, ==, count);
  g_assert_cmpint (item->value, ==, total);
  g_assert_cmpint (item->end - item->start, ==, longest);
}

static void
test_pictures (Fixture *self, gconstpointer unused)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  guint n_items = 0;

  for (guint i = 0; i < 150; i++)
    {
      guint32 row = self->spans.at[g_rand_int_range (random, 0, (gint32) self->spans.len)].row;
      guint level = (guint) g_rand_int_range (random, 4, 21);
      gint64 middle = g_rand_int_range (random, 0, (gint32) self->time.to);
      g_autoptr (SlViewData) view_data =
          take (self, (SlRange){ middle - ((gint64) 30 << level), middle + ((gint64) 30 << level) }, level, row,
                SL_EFFORT_DECODE);
      guint64 n_drawn = 0, n_expected = 0;

      SL_VEC_FOREACH (lane, &sl_view_data_get_lod_row (view_data, row)->lanes)
        SL_VEC_FOREACH (item, &lane->items)
          {
            check_item (self, row, lane->id, item, level);
            n_drawn += item->count;
            n_items++;
          }
      SL_VEC_FOREACH (span, &self->spans)
        n_expected += span->row == row
                      && sl_range_meets (
                          view_data->time,
                          (SlRange){ span->start, (span->end - span->start) >> level != 0 ? span->end : span->start });
      g_assert_cmpuint (n_drawn, ==, n_expected);
      g_assert_false (view_data->is_coarse);
    }
  g_assert_cmpuint (n_items, >, 1000);
}

static void
test_zoomed_out_decodes_nothing (Fixture *self, gconstpointer unused)
{
  SlStore *store = sl_lod_tree_get_store (self->lod_tree);
  guint64 n_decoded = sl_store_get_status (store).n_decoded;
  guint32 row = self->spans.at[self->spans.len / 2].row;
  g_autoptr (SlViewData) whole = take (self, self->time, sl_level_for (self->time.to / 1000), row, SL_EFFORT_DECODE);
  g_autoptr (SlViewData) stand_in = take (self, (SlRange){ 100000, 200000 }, 2, row, SL_EFFORT_TILES);

  g_assert_false (whole->is_coarse);
  g_assert_true (stand_in->is_coarse);
  g_assert_cmpuint (sl_store_get_status (store).n_decoded, ==, n_decoded);
}

static void
test_state_counter (Fixture *self, gconstpointer unused)
{
  for (guint level = 0; level <= 18; level += 6)
    for (gint64 time = 0; time < self->time.to; time += self->time.to / 23)
      {
        g_autoptr (SlViewData) view_data =
            take (self, (SlRange){ time - 1000, time }, level, self->state_counter_row, SL_EFFORT_DECODE);
        gint64 counted = 0, expected = 0;

        const SlLane *lane = sl_view_data_get_lane (view_data, self->state_counter_row, SL_LANE_STATE_COUNTER);
        for (guint i = 0; lane != NULL && i < lane->items.len; i++)
          counted += lane->items.at[i].value;
        SL_VEC_FOREACH (run, &self->runs)
          expected += run->from <= view_data->time.to && view_data->time.to < run->to;
        g_assert_cmpint (counted, ==, expected);
      }
}

static void
test_neighbours (Fixture *self, gconstpointer unused)
{
  for (guint i = 0; i + 1 < self->spans.len; i += 97)
    {
      const SlSpanRef *a = &self->spans.at[i], *b = a + 1;
      gboolean share_lane = a->row == b->row && a->lane == b->lane;
      SlSpanRef found;

      g_assert_true (sl_find_relative (self->lod_tree, a, SL_MOVE_NEXT, &found, NULL, NULL));
      g_assert_true (sl_span_ref_equal (&found, share_lane ? b : &SL_NO_SPAN));
      g_assert_true (sl_find_relative (self->lod_tree, b, SL_MOVE_PREVIOUS, &found, NULL, NULL));
      g_assert_true (sl_span_ref_equal (&found, share_lane ? a : &SL_NO_SPAN));
    }
}

static void
test_details_add_up (Fixture *self, gconstpointer unused)
{
  guint n_with_children = 0;

  for (guint i = 0; i < self->spans.len; i += 61)
    {
      const SlSpanRef *span = &self->spans.at[i];
      g_autoptr (SlDetails) details = NULL;
      gint64 stated = 0, inner = 0;
      SlSpanRef there, back;

      g_assert_true (sl_details_load (self->lod_tree, span, self->rule, G_MAXUINT, &details, NULL, NULL));
      if (details->kind != SL_KIND_REGION || (details->flags & SL_SPAN_INCOMPLETE))
        continue;
      for (SlState state = SL_STATE_NONE + 1; state < SL_N_STATES; state++)
        stated += details->state_ns[state];
      SL_VEC_FOREACH (row, &details->descendants)
        inner += row->level == 0 ? row->total_ns : 0;
      g_assert_cmpint (stated, ==, span->end - span->start);
      g_assert_cmpint (inner + details->self_ns, ==, span->end - span->start);
      g_assert_cmpstr (g_array_index (details->stack, SlFrame, 0).function, ==, "main.serve");

      g_assert_true (sl_find_relative (self->lod_tree, span, SL_MOVE_NEXT_SAME_NAME, &there, NULL, NULL));
      g_assert_true (there.row == SL_NONE
                     || (sl_find_relative (self->lod_tree, &there, SL_MOVE_PREVIOUS_SAME_NAME, &back, NULL, NULL)
                         && sl_span_ref_equal (&back, span)));
      g_assert_true (sl_find_relative (self->lod_tree, span, SL_MOVE_CHILD, &there, NULL, NULL));
      g_assert_cmpint (there.row != SL_NONE, ==, details->descendants.len > 0);
      g_assert_true (there.row == SL_NONE
                     || (sl_find_relative (self->lod_tree, &there, SL_MOVE_PARENT, &back, NULL, NULL)
                         && sl_span_ref_equal (&back, span)));
      n_with_children += there.row != SL_NONE;
    }
  g_assert_cmpuint (n_with_children, >, 20);
}

static GBytes *
write_request (void)
{
  GoWriter *w = go_writer_new (26, NULL);

  RUNNING (w, 0, 1);
  BEGIN (w, 1000, "request");
  EVENT (w, 1100, EV_ASSIST_BEGIN, 0);
  EVENT0 (w, 1300, EV_ASSIST_END);
  EVENT (w, 1500, EV_BLOCK, go_writer_string (w, "sync"), 0);
  go_writer_end_generation (w);
  RUNNING (w, 3000, 2);
  EVENT (w, 3000, EV_LOG, 0, go_writer_string (w, "other"), 0, 0);
  EVENT (w, 4500, EV_STATUS, 1, NO_THREAD, IS_WAITING);
  EVENT (w, 4500, EV_UNBLOCK, 1, 1, 0);
  EVENT0 (w, 4600, EV_DESTROY);
  EVENT (w, 4900, EV_START, 1, 2);
  EVENT (w, 4950, EV_LOG, 0, go_writer_string (w, "slow"), go_writer_string (w, "cache miss"), 0);
  go_writer_sample (w, 4960, 1, 0);
  END (w, 5000, "request");
  go_writer_end_generation (w);
  RUNNING (w, 9000, 1);
  return go_writer_finish (w);
}

static void
test_details (void)
{
  const gint64 expected[SL_N_STATES] = {
    [SL_STATE_RUNNING] = 400, [SL_STATE_COLLECTOR] = 200, [SL_STATE_BLOCKED] = 3000, [SL_STATE_RUNNABLE] = 400
  };
  g_autoptr (GBytes) bytes = write_request ();
  g_autoptr (SlStore) store = open_bytes (bytes, NULL);
  g_autoptr (SlLodTree) lod_tree = build_lod_tree (store);
  g_autoptr (SlStats) stats = compute_stats (store, "region name");
  const SlSpanRef *span = &sl_stats_find (stats, "request")->longest;
  g_autoptr (SlDetails) details = NULL;
  g_autoptr (SlDetails) partial = NULL;

  g_assert_true (sl_details_load (lod_tree, span, stats->query->workload, G_MAXUINT, &details, NULL, NULL));
  g_assert_cmpstr (details->track, ==, "Goroutine 1");
  g_assert_cmpmem (details->state_ns, sizeof expected, expected, sizeof expected);
  g_assert_cmpstr (details->wait->reason, ==, "sync");
  g_assert_cmpstr (details->waker.name, ==, "Goroutine 2");
  g_assert_cmpuint (details->n_samples, ==, 1);
  g_assert_cmpuint (details->n_logs, ==, 1);
  g_assert_cmpstr (details->logs.at[0].message, ==, "cache miss");

  g_assert_true (sl_details_load (lod_tree, span, stats->query->workload, 1, &partial, NULL, NULL));
  g_assert_cmpint (partial->read_until, ==, 1500);
}

/* A turn on a processor has the name of its goroutine, both in the tiles and in a decoded segment. */
static void
test_names_of_turns (Fixture *self, gconstpointer unused)
{
  const int lane = sl_lane_of (SL_KIND_CPU_SLICE, 0);
  const SlSpanRef *turn = self->spans.at;

  while (turn->lane != lane)
    turn++;
  for (SlEffort effort = SL_EFFORT_TILES; effort <= SL_EFFORT_DECODE; effort += SL_EFFORT_DECODE)
    {
      g_autoptr (SlViewData) view_data =
          take (self, self->time,
                sl_level_for ((self->time.to - self->time.from) / (effort == SL_EFFORT_TILES ? 60 : 1 << 20)),
                turn->row, effort);
      const SlLane *turns = sl_view_data_get_lane (view_data, turn->row, lane);

      g_assert_cmpuint (turns->items.len, >, 20);
      for (guint i = 0; i < turns->items.len; i += turns->items.len / 20)
        {
          const SlItem *item = &turns->items.at[i];
          SlSpanRef ref = { turn->row, lane, item->start, item->end };
          g_autoptr (SlDetails) details = NULL;

          g_assert_true (sl_details_load (self->lod_tree, &ref, self->rule, 1, &details, NULL, NULL));
          g_assert_true (g_str_has_prefix (details->source.name, "Goroutine "));
          g_assert_cmpstr (details->callsite->name, ==, details->source.name);
          g_assert_cmpstr (sl_string_pool_get (view_data->names, item->name), ==, details->source.name);
        }
    }
}

int
main (int argc, char **argv)
{
  init_tests (&argc, &argv);
  g_test_add ("/view-data/agrees-with-all-spans", Fixture, NULL, set_up, test_pictures, tear_down);
  g_test_add ("/view-data/zoomed-out-decodes-nothing", Fixture, NULL, set_up, test_zoomed_out_decodes_nothing,
              tear_down);
  g_test_add ("/view-data/state-counter", Fixture, NULL, set_up, test_state_counter, tear_down);
  g_test_add ("/view-data/neighbours", Fixture, NULL, set_up, test_neighbours, tear_down);
  g_test_add ("/view-data/details-add-up", Fixture, NULL, set_up, test_details_add_up, tear_down);
  g_test_add ("/view-data/names-of-turns", Fixture, NULL, set_up, test_names_of_turns, tear_down);
  g_test_add_func ("/view-data/details", test_details);
  return g_test_run ();
}
