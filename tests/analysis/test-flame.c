/* A flame graph adds up in every mode, and agrees with the table beside it. */

#include "analysis/query/sl-pattern.h"
#include "analysis/stacks/sl-flame.h"
#include "analysis/stacks/sl-stack-transform.h"
#include "analysis/stacks/sl-top.h"
#include "support/answers.h"
#include "support/boot-answers.h"
#include "writers/pprof-writer.h"

static SlFlame *
build (SlStacks *stacks, SlFlameMode mode, const char *focus)
{
  g_auto (GStrv) names = g_strsplit (focus, " ", -1);

  return sl_flame_new (stacks, mode, (const char *const *) names, NULL, NULL);
}

/* Few names, so that there is much recursion; and values so unequal that some frames are too narrow to keep. */
static SlStacks *
make_stacks (guint32 seed)
{
  PprofWriter *w = pprof_writer_new (&(PprofStyle){ "things/count" });
  g_autoptr (GRand) random = g_rand_new_with_seed (seed);

  for (int i = 0; i < 150; i++)
    {
      g_autoptr (GString) stack = g_string_new (NULL);
      gint64 value = (gint64) 1 << g_rand_int_range (random, 0, 16);

      for (int depth = g_rand_int_range (random, 0, 9); depth > 0; depth--)
        g_string_append_printf (stack, "%s%c", stack->len > 0 ? " " : "", 'a' + g_rand_int_range (random, 0, 4));
      pprof_writer_sample (w, stack->str, &(gint64){ seed % 5 == 0 && i % 3 == 0 ? -value : value },
                           i % 3 == 0   ? NULL
                           : i % 3 == 1 ? "workload=x"
                                        : "workload=a");
    }

  g_autoptr (GBytes) bytes = pprof_writer_finish (w);
  g_autoptr (SlStore) store = open_bytes (bytes, NULL);

  return gather_stacks (store, seed % 2 == 0 ? "things" : "things auto", SL_RANGE_ALL);
}

/* Each node is its own value and its children, which lie inside it side by side, the widest first. */
static void
assert_adds_up (const SlFlame *flame)
{
  const SlFlameNode *nodes = flame->nodes.at;
  g_autofree gint64 *below = g_new0 (gint64, flame->nodes.len);
  gint64 sums[2] = { nodes[0].self, 0 };

  for (guint32 i = 1; i < flame->nodes.len; i++)
    {
      const SlFlameNode *node = &nodes[i], *parent = &nodes[node->parent];
      gboolean is_caller = node->row < nodes[0].row;

      sums[is_caller] += node->self;
      below[node->parent] += is_caller && node->parent == 0 ? 0 : node->total.value;
      g_assert_cmpuint (node->row, ==, is_caller ? parent->row - 1 : parent->row + 1);
      g_assert_true (node->offset >= parent->offset && node->offset + node->width <= parent->offset + parent->width);
      g_assert_cmpuint (sl_flame_find_from (flame, node->row, node->offset), ==, i);
      g_assert_true (node[-1].parent != node->parent || node[-1].row != node->row || node->type == SL_FLAME_NARROW
                     || node->width <= node[-1].width);
    }
  for (guint32 i = 0; i < flame->nodes.len; i++)
    g_assert_cmpint (nodes[i].self + below[i], ==, nodes[i].total.value);
  g_assert_cmpint (sums[0], ==, nodes[0].total.value);

  /* The callers lack only the stacks that begin at the function itself. */
  g_autoptr (SlFlame) roots = flame->mode == SL_FLAME_CALLERS && !flame->stacks->is_split
                                  ? build (flame->stacks, SL_FLAME_HEAVIEST, sl_flame_get_name (flame, nodes))
                                  : NULL;

  if (flame->mode == SL_FLAME_CALLERS)
    g_assert_cmpint (sums[1] + (roots != NULL ? roots->nodes.at[0].total.value : 0), ==, nodes[0].total.value);
}

static void
check_modes (SlStacks *stacks)
{
  g_autoptr (GArray) rows = sl_top_functions (stacks);

  for (SlFlameMode mode = SL_FLAME_HEAVIEST; mode <= SL_FLAME_BOTTOM_UP; mode++)
    {
      g_autoptr (SlFlame) all = build (stacks, mode, "");
      const SlFlameNode *first = &all->nodes.at[all->rows.at[1].first], *second = &all->nodes.at[all->rows.at[2].first];
      const char *way[] = { sl_flame_get_name (all, &all->nodes.at[second->parent]), sl_flame_get_name (all, second),
                            NULL };
      g_autoptr (SlFlame) focused = sl_flame_new (stacks, mode, way, NULL, NULL);

      assert_adds_up (all);
      assert_adds_up (focused);
      g_assert_cmpint (all->nodes.at[0].total.value, ==, stacks->sum.value);
      g_assert_cmpint (focused->nodes.at[0].total.value, ==, second->total.value);
      g_assert_cmpint (first->type, ==, stacks->is_split ? SL_FLAME_GROUP : SL_FLAME_FRAME);
    }

  for (guint i = 0; i < rows->len; i++)
    {
      const SlTopRow *row = &g_array_index (rows, SlTopRow, i);
      g_autoptr (SlFlame) callers = build (stacks, SL_FLAME_CALLERS, row->key),
                          leaves = build (stacks, SL_FLAME_BOTTOM_UP, row->key);

      assert_adds_up (callers);
      g_assert_cmpint (callers->nodes.at[0].total.value, ==, row->total.value);
      if (!stacks->is_split)
        g_assert_cmpint (leaves->nodes.at[0].total.value, ==, row->self.value);
    }
}

static void
test_adds_up (void)
{
  g_autoptr (GRegex) hidden = sl_pattern_parse ("B", SL_TEXT_ANYWHERE, NULL);

  for (guint32 seed = 0; seed < 200; seed++)
    {
      g_autoptr (SlStacks) stacks = make_stacks (seed);
      g_autoptr (SlStacks) folded = sl_stacks_transform (stacks, (SlStackShape){ NULL, TRUE }, NULL),
                           fewer = sl_stacks_transform (stacks, (SlStackShape){ hidden, FALSE }, NULL);
      g_autoptr (GArray) rows = sl_top_functions (stacks), folded_rows = sl_top_functions (folded);

      check_modes (stacks);
      check_modes (folded);
      check_modes (fewer);
      g_assert_cmpint (fewer->sum.value, ==, stacks->sum.value);
      g_assert_cmpuint (folded_rows->len, ==, rows->len);
      for (guint i = 0; i < rows->len; i++)
        {
          g_assert_cmpint (g_array_index (folded_rows, SlTopRow, i).self.value, ==,
                           g_array_index (rows, SlTopRow, i).self.value);
          g_assert_cmpint (g_array_index (folded_rows, SlTopRow, i).total.value, ==,
                           g_array_index (rows, SlTopRow, i).total.value);
        }
    }
}

static char *
tell_reshaped (SlStacks *stacks, const char *pattern, gboolean reducers)
{
  g_autoptr (GRegex) hidden = pattern != NULL ? sl_pattern_parse (pattern, SL_TEXT_ANYWHERE, NULL) : NULL;
  g_autoptr (SlStacks) reshaped = sl_stacks_transform (stacks, (SlStackShape){ hidden, reducers }, NULL);

  return tell_weights (reshaped);
}

static void
test_reshaping (void)
{
  g_autoptr (SlStore) store = open_text ("m;a;a;a;z 1\nm;a;b;a;b;a;z 2\nm;(*x).Y;z 4\nm;z 8\nm;(*x).Y 16\n");
  g_autoptr (SlStacks) stacks = gather_stacks (store, "samples", SL_RANGE_ALL);
  g_autoptr (GRegex) pattern = sl_pattern_parse ("/^[ab]$/", SL_TEXT_ANYWHERE, NULL);
  g_autofree guint8 *matches = sl_stacks_match (stacks, pattern, NULL);
  g_autofree char *both = sl_pattern_add_name ("A", "(*x).Y");

  assert_told (tell_reshaped (stacks, NULL, TRUE), "m;(*x).Y 16 | m;(*x).Y;z 4 | m;a;b;a;z 2 | m;a;z 1 | m;z 8");
  assert_told (tell_reshaped (stacks, both, TRUE), "m 16 | m;b;z 2 | m;z 13");
  g_assert_cmpint (sl_stacks_sum_matches (stacks, matches).value, ==, 3);
}

static void
test_pasted_ids (void)
{
  static const char *const pastes[] = { "0e77d2485ab19c3f",    " 0E77D2485AB19C3F\n", "\\x0e77d2485ab19c3f",
                                        "'0xe77d2485ab19c3f'", "1042533046960626751", "77d2" };

  for (gsize i = 0; i < G_N_ELEMENTS (pastes); i++)
    {
      g_autoptr (GRegex) pattern = sl_pattern_for_key (pastes[i]);

      g_assert_true (g_regex_match (pattern, "0e77d2485ab19c3f", 0, NULL));
      g_assert_false (g_regex_match (pattern, "c41d07be92a6f358", 0, NULL));
    }
}

static void
test_deep (void)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (int line = 0; line < 2; line++)
    for (int i = 0; i < 100000; i++)
      g_string_append_printf (text, "f%d%s", line, i < 99999 ? ";" : " 1\n");

  g_autoptr (SlStore) store = open_text (text->str);
  g_autoptr (SlStacks) stacks = gather_stacks (store, "samples", SL_RANGE_ALL);
  g_autoptr (SlFlame) one = build (stacks, SL_FLAME_BOTTOM_UP, "f0"), both = build (stacks, SL_FLAME_HEAVIEST, "");

  g_assert_cmpuint (one->rows.len, ==, 100000);
  assert_adds_up (one);
  g_assert_true (both->is_cut);
  g_assert_cmpint (both->nodes.at[0].total.value, ==, 2);
}

int
main (int argc, char **argv)
{
  init_tests (&argc, &argv);
  g_test_add_func ("/flame/adds-up", test_adds_up);
  g_test_add_func ("/flame/reshaping", test_reshaping);
  g_test_add_func ("/flame/pasted-ids", test_pasted_ids);
  g_test_add_func ("/flame/deep", test_deep);
  return g_test_run ();
}
