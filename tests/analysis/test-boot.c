/* What holds of every boot, on random ones; and the boot path's table. */

#include "analysis/details/sl-details.h"
#include "analysis/stacks/sl-stacks.h"
#include "analysis/stacks/sl-top.h"
#include "analysis/stats/sl-boot-stats.h"
#include "support/boot-answers.h"
#include "support/tslog-oracle.h"

#define N_SEEDS 400

static gint64
sum_rows (SlStats *stats)
{
  g_autoptr (SlStats) owned = stats;
  gint64 sum = 0;

  for (guint i = 0; i < stats->rows->len; i++)
    sum += sl_sum_get (((const SlStatsRow *) stats->rows->pdata[i])->self);
  return sum;
}

static void
assert_adds_up (const SlBoot *boot, SlRange window)
{
  g_autoptr (SlStacks) stacks = gather_stacks (boot->store, "boot", window);
  g_autoptr (SlStats) names = sl_boot_stats_names (boot, window);
  SlBootTotals totals = sl_boot_sum_categories (boot, window);
  gint64 in_stacks = 0, in_categories = 0;

  SL_VEC_FOREACH (weight, &stacks->weights)
    {
      g_assert_cmpint (weight->amount.value, >, 0);
      in_stacks += weight->amount.value;
    }
  for (SlCategory category = 0; category < SL_N_CATEGORIES; category++)
    in_categories += totals.self_ns[category];
  g_assert_cmpint (in_stacks, ==, window.to - window.from);
  g_assert_cmpint (in_categories, ==, in_stacks);
  g_assert_cmpint (sum_rows (sl_stats_ref (names)), ==, in_stacks);

  for (guint i = 0; i < names->rows->len; i++)
    {
      const SlStatsRow *row = names->rows->pdata[i];

      g_assert_cmpint (sum_rows (sl_boot_stats_callers (boot, window, row->keys[0])), ==, sl_sum_get (row->self));
      g_assert_cmpint (sl_sum_get (row->durations.total), <=, in_stacks);
    }
}

static void
test_path_adds_up (void)
{
  for (guint32 seed = 0; seed < 2 * N_SEEDS; seed++)
    {
      g_auto (SimulatedBoot) simulated = (seed < N_SEEDS ? simulate_tslog : simulate_initcalls) (seed);
      g_autoptr (SlStore) store = open_text (simulated.text->str);
      g_autoptr (SlBoot) boot = sl_boot_new (store);

      g_assert_cmpint (boot->time.to - boot->time.from, ==, simulated.length);
      g_assert_cmpint (sum_rows (compute_stats (store, "phase name")), ==, simulated.length);
      g_assert_cmpint (sum_rows (compute_stats (store, "boot path")), ==, simulated.length);
      assert_adds_up (boot, (SlRange){ 0, simulated.length });
      assert_adds_up (boot, (SlRange){ simulated.length / 3, simulated.length * 3 / 4 });
    }
}

static void
test_path_follows_the_rules (void)
{
  guint n_blames = 0;

  for (guint32 seed = 0; seed < N_SEEDS; seed++)
    {
      g_auto (SimulatedBoot) simulated = simulate_tslog (seed);
      g_autoptr (SlStore) store = open_text (simulated.text->str);
      g_autoptr (SlBoot) boot = sl_boot_new (store);
      g_autofree char *expected = reduce_slowly (&simulated);

      assert_folded (store, expected);
      n_blames += boot->blames.len;
    }
  g_assert_cmpuint (n_blames, >, N_SEEDS);
}

/* Every span's details, which need its ancestors and descendants from whatever segments they are in. */
static char *
tell_details (SlStore *store)
{
  g_autoptr (SlLodTree) lod_tree = build_lod_tree (store);
  g_autoptr (SlRule) rule = sl_rule_parse ("auto", NULL);
  g_autoptr (GPtrArray) lines = g_ptr_array_new_with_free_func (g_free);

  for (guint index = 0; index < sl_store_get_status (store).n_segments; index++)
    {
      g_autoptr (SlSegment) segment = sl_store_get_segment (store, index, NULL, NULL);

      for (SlKind kind = SL_KIND_PROCESS; kind <= SL_KIND_PATH; kind++)
        SL_VEC_FOREACH (span, &segment->spans[kind])
          {
            SlSpanRef ref = sl_span_ref_of (segment, kind, span), parent;
            g_autoptr (SlDetails) details = NULL;

            if (!(span->flags & SL_SPAN_COUNTED))
              continue;
            g_assert_true (sl_details_load (lod_tree, &ref, rule, G_MAXUINT, &details, NULL, NULL));
            g_assert_true (sl_find_relative (lod_tree, &ref, SL_MOVE_PARENT, &parent, NULL, NULL));
            g_assert_cmpint (parent.row == SL_NONE, ==, span->parent == SL_NONE);
            g_ptr_array_add (lines, g_strdup_printf ("%s %s %" G_GINT64_FORMAT " %u %u %u", details->track,
                                                     details->callsite->name, details->self_ns, details->ancestors.len,
                                                     details->descendants.len, parent.row));
          }
    }
  return join_sorted (lines);
}

static void
test_segments_change_nothing (void)
{
  static const char *const queries[] = { "region path", "process path", "boot path", "region label:returned" };

  for (guint32 seed = 0; seed < 60; seed++)
    {
      g_auto (SimulatedBoot) simulated = (seed % 3 != 0 ? simulate_tslog : simulate_initcalls) (seed);
      g_autoptr (GBytes) bytes = g_bytes_new (simulated.text->str, simulated.text->len);
      g_autoptr (SlStore) one = open_bytes (bytes, NULL),
                          many = open_bytes (bytes, &(SlStoreOptions){ .segment_size = 1 + seed * 5 });
      g_autofree char *folded = tell_folded (one), *events = tell_events (one), *details = tell_details (one);

      g_assert_cmpuint (sl_store_get_status (many).n_segments, >, sl_store_get_status (one).n_segments);
      assert_folded (many, folded);
      assert_told (tell_events (many), events);
      assert_told (tell_details (many), details);
      for (gsize i = 0; i < G_N_ELEMENTS (queries); i++)
        {
          g_autofree char *stats = tell_stats (one, queries[i]);
          assert_stats (many, queries[i], stats);
        }
    }
}

/* "NAME KIND SELF TOTAL CALLS LONGEST" for each row, in order. It takes @stats. */
static char *
tell_profile (SlStats *stats)
{
  g_autoptr (SlStats) owned = stats;
  GString *told = g_string_new (NULL);

  for (guint i = 0; i < stats->rows->len; i++)
    {
      const SlStatsRow *row = stats->rows->pdata[i];

      g_string_append_printf (told, "%s%s %s %d %d %d %d", i > 0 ? " | " : "", row->keys[0], row->keys[1],
                              (int) sl_sum_get (row->self), (int) sl_sum_get (row->durations.total),
                              (int) row->durations.count, (int) row->durations.max);
    }
  return g_string_free (told, FALSE);
}

static void
test_profile (void)
{
  g_autoptr (SlStore) store = open_text ("0xa 10 ENTER start_init\n0xa 10 ENTER open\n0xa 12 ENTER open\n0xa 13 ENTER "
                                         "DELAY\n0xa 15 EXIT DELAY\n0xa 16 EXIT open\n"
                                         "0xa 16 ENTER DELAY\n0xa 19 EXIT DELAY\n0xa 20 EXIT open\n0xa 20 EVENT WAIT "
                                         "x\n0xa 20 ENTER DELAY\n0xa 50 EXIT DELAY\n"
                                         "0xa 50 EVENT UNWAIT x\n0xa 51 EXIT start_init\ntsc_freq=1000000000\n");
  g_autoptr (SlBoot) boot = sl_boot_new (store);

  g_assert_cmpint (boot->firmware_end, ==, 10);
  assert_told (tell_profile (sl_boot_stats_names (boot, (SlRange){ 10, 51 })),
               "DELAY Spinning 35 35 3 30 | open Function 5 10 2 10 | start_init Function 1 41 1 41 | WAIT x Wait 0 30 "
               "1 30 | kernel Unexplained 0 41 1 41");
  assert_told (tell_profile (sl_boot_stats_callers (boot, boot->time, "DELAY")),
               "start_init Function 30 30 1 30 | open Function 5 5 2 3");
  assert_told (tell_profile (sl_boot_stats_callers (boot, (SlRange){ 14, 25 }, "DELAY")),
               "start_init Function 5 5 1 5 | open Function 4 4 2 3");
}

static void
test_top_agrees_with_table (void)
{
  g_autofree char *path = g_build_filename (g_getenv ("SPANLIGHT_SAMPLES"), "simulated-freebsd.zst", NULL);
  g_autoptr (SlStore) store = open_file (path, NULL);
  g_autoptr (SlBoot) boot = sl_boot_new (store);
  SlRange window = { boot->firmware_end, boot->time.to };
  g_autoptr (SlStats) table = sl_boot_stats_names (boot, window), calls = compute_stats (store, "boot name");
  g_autoptr (SlStacks) stacks = gather_stacks (store, "boot", window);
  g_autoptr (GArray) top = sl_top_functions (stacks);

  g_assert_cmpint (stacks->sum.value, ==, window.to - window.from);
  g_assert_cmpuint (sl_stats_find (table, "/sbin/sysctl")->durations.count, >, 10);
  for (guint i = 0; i < top->len; i++)
    {
      const SlTopRow *row = &g_array_index (top, SlTopRow, i);
      const SlStatsRow *listed = sl_stats_find (table, row->key);

      g_assert_cmpint (row->self.value, ==, sl_sum_get (listed->self));
      g_assert_cmpint (row->total.value, ==, sl_sum_get (listed->durations.total));
      g_assert_cmpuint (sl_stats_find (calls, row->key)->durations.count, ==, listed->durations.count);
    }
}

int
main (int argc, char **argv)
{
  init_tests (&argc, &argv);
  g_test_add_func ("/boot/path-adds-up", test_path_adds_up);
  g_test_add_func ("/boot/path-follows-the-rules", test_path_follows_the_rules);
  g_test_add_func ("/boot/segments-change-nothing", test_segments_change_nothing);
  g_test_add_func ("/boot/profile", test_profile);
  g_test_add_func ("/boot/top-agrees-with-table", test_top_agrees_with_table);
  return g_test_run ();
}
