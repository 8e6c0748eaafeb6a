/* A trace's stacks, against oracles that go through time step by step, in any window and for any size of segment. */

#include "analysis/stacks/sl-instances.h"
#include "support/answers.h"
#include "writers/go-simulation.h"
#include "writers/net-writer.h"

#define N_GOROUTINES 3
#define N_STEPS 400
#define STEP 10000

static const char *const names[] = { "a", "b", "c", "d" };

typedef struct
{
  GRand *random;
  SlRange window;
  GHashTable *sums[3];
} Oracle;

enum
{
  WALL,
  SAMPLES,
  SYSCALLS
};

static Oracle
oracle_new (guint32 seed)
{
  Oracle self = { g_rand_new_with_seed (seed), SL_RANGE_ALL };

  if (seed % 3 != 0)
    {
      self.window.from = g_rand_int_range (self.random, 0, N_STEPS * STEP);
      self.window.to = self.window.from + g_rand_int_range (self.random, 1, N_STEPS * STEP / 3);
    }
  for (gsize i = 0; i < G_N_ELEMENTS (self.sums); i++)
    self.sums[i] = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  return self;
}

static void
oracle_clear (Oracle *self)
{
  g_rand_free (self->random);
  for (gsize i = 0; i < G_N_ELEMENTS (self->sums); i++)
    g_hash_table_unref (self->sums[i]);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Oracle, oracle_clear)

static guint
pick (Oracle *self, guint n)
{
  return (guint) g_rand_int_range (self->random, 0, (gint32) n);
}

/* Takes @stack. */
static void
credit (Oracle *self, guint sum, char *stack, gint64 from, gint64 to)
{
  gint64 ns = MIN (to, self->window.to) - MAX (from, self->window.from);

  if (ns > 0)
    g_hash_table_insert (
        self->sums[sum], g_strdup (stack),
        GSIZE_TO_POINTER (GPOINTER_TO_SIZE (g_hash_table_lookup (self->sums[sum], stack)) + (gsize) ns));
  g_free (stack);
}

static void
check (Oracle *self, guint sum, SlStore *store, const char *words)
{
  g_autoptr (GPtrArray) lines = g_ptr_array_new_with_free_func (g_free);
  GHashTableIter iter;
  gpointer stack, ns;

  for (g_hash_table_iter_init (&iter, self->sums[sum]); g_hash_table_iter_next (&iter, &stack, &ns);)
    g_ptr_array_add (lines, g_strdup_printf ("%s %" G_GSIZE_FORMAT, (char *) stack, GPOINTER_TO_SIZE (ns)));

  g_autofree char *expected = join_sorted (lines);

  assert_told (tell_stacks (store, words, self->window), expected);
}

/* Go */

typedef struct
{
  const char *regions[G_N_ELEMENTS (names) + 1];
  guint depth;
  const char *call; /* NULL unless it is in a system call */
} Goroutine;

/* The last goroutine seldom acts, so that many segments hold nothing of its regions. */
static void
act (Oracle *self, GoWriter *w, Goroutine *g, guint64 time, guint choice)
{
  if (g->call != NULL)
    {
      EVENT0 (w, time, EV_SYSCALL_END);
      g->call = NULL;
    }
  else if (choice == 0)
    EVENT (w, time, EV_SYSCALL_BEGIN, 1, go_writer_stack (w, g->call = names[pick (self, 2)]));
  else if (choice < 3 && g->depth < G_N_ELEMENTS (names))
    {
      g->regions[g->depth] = names[pick (self, G_N_ELEMENTS (names))];
      BEGIN (w, time, g->regions[g->depth]);
      g->depth++;
    }
  else if (g->depth > 0)
    {
      g->depth--;
      END (w, time, g->regions[g->depth]);
      g->regions[g->depth] = NULL;
    }
}

static GBytes *
write_goroutines (Oracle *self)
{
  GoWriter *w = go_writer_new (26, NULL);
  Goroutine all[N_GOROUTINES] = { 0 };

  go_writer_set_batch_size (w, 60);
  for (gint64 step = 0, time = 0; step < N_STEPS + 8; step++, time += STEP)
    {
      gboolean is_new_generation = step == 0 || pick (self, 25) == 0;

      if (is_new_generation && step > 0)
        go_writer_end_generation (w);
      for (guint64 id = 1; id <= N_GOROUTINES; id++)
        {
          Goroutine *g = &all[id - 1];

          go_writer_set_thread (w, id);
          if (is_new_generation)
            EVENT (w, (guint64) time, EV_STATUS, id, id, g->call != NULL ? IS_IN_SYSCALL : IS_RUNNING);
          if (step >= N_STEPS || pick (self, id == N_GOROUTINES ? 40 : 2) == 0)
            act (self, w, g, (guint64) time, step >= N_STEPS ? 3 : pick (self, 5));

          g_autofree char *path = g_strjoinv (";", (char **) g->regions);
          const char *workload = g->depth > 0 ? g->regions[0] : "", *function = names[pick (self, 2)];

          if (g->depth > 0)
            credit (self, WALL, g_strconcat (workload, ";", path, NULL), time, time + STEP);
          if (g->call != NULL)
            credit (self, SYSCALLS, g_strconcat (workload, ";", g->call, NULL), time, time + STEP);
          if (step >= N_STEPS || pick (self, 3) != 0)
            continue;
          go_writer_sample (w, (guint64) time + 5, id, go_writer_stack (w, function));
          credit (self, SAMPLES, g_strconcat (workload, ";", function, NULL), time + 5, time + 6);
        }
    }
  return go_writer_finish (w);
}

static void
test_go (void)
{
  for (guint32 seed = 0; seed < 90; seed++)
    {
      g_auto (Oracle) oracle = oracle_new (seed);
      g_autoptr (GBytes) bytes = write_goroutines (&oracle);
      g_autoptr (SlStore) store = open_bytes (bytes, &(SlStoreOptions){ .segment_size = (guint64) seed % 4 * 70 });

      /* The first reading links, and the second skips what lies outside the window. */
      for (int reading = 0; reading < 2; reading++)
        for (guint i = 0; i < 3; i++)
          check (&oracle, (seed / 3 + i) % 3, store,
                 (const char *[]){ "wall root", "samples root", "syscall root" }[(seed / 3 + i) % 3]);
    }
}

/* .NET */

typedef struct
{
  guint name;
  char *path;
  guint root;
  guint level;
  gboolean is_open;
} Activity;

static void
credit_deepest (Oracle *self, const GArray *all, gint64 time)
{
  g_autofree const Activity **deepest = g_new0 (const Activity *, all->len + 1);

  for (const Activity *a = (Activity *) all->data; all->len > 0 && a < (Activity *) all->data + all->len; a++)
    if (a->is_open && (deepest[a->root] == NULL || a->level >= deepest[a->root]->level))
      deepest[a->root] = a;
  for (guint i = 0; i < all->len; i++)
    if (deepest[i] != NULL)
      credit (self, WALL, g_strdup (deepest[i]->path), time, time + STEP);
}

/* Children overlap each other, outlive their parents, and stop on other threads. */
static GBytes *
write_activities (Oracle *self)
{
  NetWriter *w = net_writer_new (&(NetStyle){ 6, FALSE, 100 });
  g_autoptr (GArray) all = g_array_new (FALSE, FALSE, sizeof (Activity)),
                     open = g_array_new (FALSE, FALSE, sizeof (guint));

  for (guint32 type = 0; type < 2 * G_N_ELEMENTS (names); type++)
    net_writer_define (w, type + 1, &(NetType){ "P", type + 1, names[type / 2], .opcode = (guint8) (type % 2 + 1) });
  for (guint32 thread = 1; thread <= 2; thread++)
    net_writer_add_thread (w, thread, NET_PROCESS, thread);
  for (gint64 time = 0; time < (gint64) N_STEPS * STEP || open->len > 0; time += STEP)
    {
      guint place = open->len > 0 ? open->len - 1 - pick (self, pick (self, open->len) + 1) : 0,
            index = open->len > 0 ? g_array_index (open, guint, place) : 0;
      Activity *chosen = open->len > 0 ? &g_array_index (all, Activity, index) : NULL;

      if (pick (self, 30) == 0)
        net_writer_sequence_point (w, (guint64) time, 0);
      if (chosen != NULL && (time >= (gint64) N_STEPS * STEP || pick (self, 12) < open->len))
        {
          NET_EVENT (w, 2 * chosen->name + 2, (guint64) time, 1 + pick (self, 2), .activity = index + 1);
          chosen->is_open = FALSE;
          g_array_remove_index (open, place);
        }
      else
        {
          const Activity *parent = pick (self, 4) != 0 ? chosen : NULL;
          guint name = pick (self, G_N_ELEMENTS (names));
          Activity added = { name,
                             g_strjoin (";", parent != NULL ? parent->path : names[name],
                                        parent != NULL ? names[name] : NULL, NULL),
                             parent != NULL ? parent->root : all->len, parent != NULL ? parent->level + 1 : 0, TRUE };

          NET_EVENT (w, 2 * name + 1, (guint64) time, 1 + pick (self, 2), .activity = all->len + 1,
                     .related_activity = parent != NULL ? index + 1 : 0);
          g_array_append_val (open, all->len);
          g_array_append_val (all, added);
        }
      credit_deepest (self, all, time);
    }
  for (guint i = 0; i < all->len; i++)
    g_free (g_array_index (all, Activity, i).path);
  return net_writer_finish (w);
}

static void
test_overlapping (void)
{
  for (guint32 seed = 0; seed < 90; seed++)
    {
      g_auto (Oracle) oracle = oracle_new (seed);
      g_autoptr (GBytes) bytes = write_activities (&oracle);
      g_autoptr (SlStore) store = open_bytes (bytes, &(SlStoreOptions){ .segment_size = (guint64) seed % 4 * 200 });

      for (int reading = 0; reading < 2; reading++)
        check (&oracle, WALL, store, "wall");
    }
}

/* Cases */

static gint64
sum_ended (SlStore *store, const char *value)
{
  g_autoptr (SlStacks) stacks = gather_stacks (store, value, SL_RANGE_ALL);
  gint64 sum = 0;

  SL_VEC_FOREACH (weight, &stacks->weights)
    {
      g_autofree char *key = sl_stacks_dup_key (stacks, weight);

      sum += g_str_has_suffix (key, "(never ended)") ? 0 : weight->amount.value;
    }
  return sum;
}

static void
test_waits_are_exact (void)
{
  g_autoptr (GHashTable) truth = NULL;
  g_autoptr (GBytes) bytes = go_simulate (&(GoSimulation){ 1, 26, 12, 3, 60000, 9000, 300 }, NULL, &truth);
  g_autoptr (SlStore) whole = open_bytes (bytes, NULL),
                      cut = open_bytes (bytes, &(SlStoreOptions){ .segment_size = 300 });
  const char *const pairs[][2] = { { "wait", "state waiting" },
                                   { "scheduler auto", "state runnable" },
                                   { "syscall track", "state syscall" } };

  for (gsize i = 0; i < G_N_ELEMENTS (pairs); i++)
    {
      g_autofree char *expected = tell_stacks (whole, pairs[i][0], SL_RANGE_ALL);

      g_assert_cmpint (sum_ended (whole, pairs[i][0]), ==,
                       (gint64) ((const GoTally *) g_hash_table_lookup (truth, pairs[i][1]))->total_ns);
      assert_stacks (cut, pairs[i][0], expected);
    }
}

/* A lock's wait and the time to get a processor after it each span a generation, and then a deadlock. */
static void
test_waits_across_generations (void)
{
  GoWriter *w = go_writer_new (22, NULL);

  RUNNING (w, 0, 1);
  BEGIN (w, 50, "get");
  EVENT (w, 100, EV_BLOCK, go_writer_string (w, "sync"), go_writer_stack (w, "Lock main"));
  go_writer_end_generation (w);
  EVENT (w, 1000, EV_STATUS, 1, NO_THREAD, IS_WAITING);
  EVENT (w, 1100, EV_UNBLOCK, 1, 1, 0);
  go_writer_end_generation (w);
  EVENT (w, 2000, EV_STATUS, 1, NO_THREAD, IS_RUNNABLE);
  EVENT (w, 2300, EV_START, 1, 1);
  END (w, 2400, "get");
  BEGIN (w, 2500, "put");
  EVENT (w, 2600, EV_BLOCK, go_writer_string (w, "chan send"), go_writer_stack (w, "send main"));
  EVENT (w, 3000, EV_HEAP_ALLOC, 1);

  g_autoptr (GBytes) bytes = go_writer_finish (w);
  g_autoptr (SlStore) store = open_bytes (bytes, NULL);
  SlStackQuery locks = { sl_value_find (store, "lock", NULL), { 500, 600 } };

  assert_stacks (store, "lock auto", "get;main;Lock 1000");
  assert_stacks (store, "scheduler track", "Goroutine 1;main;Lock 1200");
  assert_stacks (store, "channel auto", "put;main;send;(never ended) 400");
  assert_stacks (store, "wall", "get 2350 | put;(never ended) 500");
  assert_told (tell_stacks (store, "lock", locks.window), "main;Lock 100");

  g_autoptr (SlSpanList) found = sl_instances_find (store, &locks, "main", NULL, NULL),
                         none = sl_instances_find (store, &locks, "send", NULL, NULL);

  g_assert_cmpuint (none->count, ==, 0);
  g_assert_cmpuint (found->count, ==, 1);
  g_assert_cmpint (found->longest.at[0].place.end, ==, 1100);
}

static void
test_deep_regions (void)
{
  const guint64 depth = 100000;
  GoWriter *w = go_writer_new (26, NULL);

  RUNNING (w, 0, 1);
  for (guint64 i = 0; i < 2 * depth; i++)
    EVENT (w, i, i < depth ? EV_REGION_BEGIN : EV_REGION_END, 0, go_writer_string (w, "again"), 0);

  g_autoptr (GBytes) bytes = go_writer_finish (w);
  g_autoptr (SlStore) store = open_bytes (bytes, NULL);
  g_autoptr (SlStacks) stacks = gather_stacks (store, "wall", SL_RANGE_ALL);
  g_autofree char *deepest = sl_stacks_dup_key (stacks, sl_vec_last (&stacks->weights));

  g_assert_cmpint (stacks->sum.value, ==, (gint64) (2 * depth - 1));
  g_assert_true (g_str_has_suffix (deepest, ";again;(deeper frames)"));
}

int
main (int argc, char **argv)
{
  init_tests (&argc, &argv);
  g_test_add_func ("/stacks/go", test_go);
  g_test_add_func ("/stacks/overlapping", test_overlapping);
  g_test_add_func ("/stacks/waits-are-exact", test_waits_are_exact);
  g_test_add_func ("/stacks/waits-across-generations", test_waits_across_generations);
  g_test_add_func ("/stacks/deep-regions", test_deep_regions);
  return g_test_run ();
}
