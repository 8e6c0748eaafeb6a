/* Passes that run at once, stop, wait and share the cores. */

#include "support/answers.h"
#include "writers/go-simulation.h"

static GBytes *
simulate (guint32 seed)
{
  return go_simulate (&(GoSimulation){ seed, 26, 60, 4, 400000, 90000, 700, 0, TRUE }, NULL, NULL);
}

static gpointer
tell_paths (gpointer store)
{
  return tell_stats (store, "region path");
}

static void
test_passes_at_once (void)
{
  g_autoptr (GBytes) bytes = simulate (7);
  g_autoptr (SlStore) alone = open_bytes (bytes, NULL);
  g_autoptr (SlStore) shared = open_bytes (bytes, &(SlStoreOptions){ .jobs = 3, .segment_size = 2000 });
  g_autofree char *expected = tell_paths (alone);
  GThread *threads[4];

  for (gsize i = 0; i < G_N_ELEMENTS (threads); i++)
    threads[i] = g_thread_new ("test", tell_paths, shared);
  for (gsize i = 0; i < G_N_ELEMENTS (threads); i++)
    {
      g_autofree char *answer = g_thread_join (threads[i]);
      g_assert_cmpstr (answer, ==, expected);
    }
}

static void
cancel_halfway (double fraction, gpointer cancellable)
{
  if (fraction > 0.5)
    g_cancellable_cancel (cancellable);
}

static void
test_cancel_and_go_on (void)
{
  g_autoptr (GBytes) bytes = simulate (8);
  g_autoptr (SlStore) whole = open_bytes (bytes, NULL);
  g_autoptr (SlStore) store = open_bytes (bytes, &(SlStoreOptions){ .segment_size = 2000 });
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GError) error = NULL;
  g_autofree char *expected = tell_paths (whole);

  g_assert_false (
      sl_pass_run (&(SlPass){ .progress = cancel_halfway, .data = cancellable }, store, cancellable, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  SlStoreStatus status = sl_store_get_status (store);
  g_assert_false (status.is_linked);

  /* Ahead of the link, a segment is laid out alone. */
  g_autoptr (SlSegment) guessed = sl_store_guess_segment (store, status.n_linked + 5, NULL, NULL);
  guint n_placed = 0;
  SL_VEC_FOREACH (span, &guessed->spans[SL_KIND_REGION])
    {
      n_placed += guessed->tracks.at[span->track].row != SL_NONE;
      g_assert_true (span->flags & SL_SPAN_ENDS_HERE);
    }
  g_assert_cmpuint (n_placed, >, guessed->spans[SL_KIND_REGION].len / 2);
  assert_stats (store, "region path", expected);
}

typedef struct
{
  SlStore *store;
  guint n_merged;
  gboolean is_resumed;
} Pause;

static void
count_merge (double fraction, gpointer data)
{
  Pause *pause = data;

  g_assert_true (pause->n_merged == 0 || g_atomic_int_get (&pause->is_resumed));
  g_atomic_int_inc (&pause->n_merged);
}

static gpointer
read_in_background (gpointer data)
{
  g_assert_true (sl_pass_run (&(SlPass){ .progress = count_merge, .data = data, .is_background = TRUE },
                              ((Pause *) data)->store, NULL, NULL));
  return NULL;
}

static void
test_pause (void)
{
  g_autoptr (GBytes) bytes = go_simulate (&(GoSimulation){ 1, 26, 30, 4, 500000, 200000, 3000, 0, TRUE }, NULL, NULL);
  g_autoptr (SlStore) store =
      open_bytes (bytes, &(SlStoreOptions){ .segment_size = 5000, .jobs = 3, .starts_paused = TRUE });
  Pause pause = { store };
  GThread *reader = g_thread_new ("reader", read_in_background, &pause);

  while (g_atomic_int_get (&pause.n_merged) == 0)
    g_thread_yield ();
  g_assert_cmpuint (sl_store_get_status (store).n_linked, ==, 1);
  g_assert_false (sl_store_get_status (store).is_scanned);
  g_atomic_int_set (&pause.is_resumed, TRUE);
  sl_store_resume (store);
  g_thread_join (reader);
  g_assert_true (sl_store_get_status (store).is_linked);
}

typedef struct
{
  SlReducer parent;
  gint n_inside;
} Meeting;

#define N_CORES 16

/* It returns only once so many threads are in it at once. */
static gpointer
meet (SlReducer *reducer, const SlSegment *segment, GError **error)
{
  gint64 deadline = g_get_monotonic_time () + G_TIME_SPAN_MINUTE;

  g_atomic_int_inc (&((Meeting *) reducer)->n_inside);
  while (g_atomic_int_get (&((Meeting *) reducer)->n_inside) < N_CORES)
    {
      g_assert_cmpint (g_get_monotonic_time (), <, deadline);
      g_thread_yield ();
    }
  return g_malloc (1);
}

static gboolean
merge_nothing (SlReducer *reducer, gpointer part, GError **error)
{
  return TRUE;
}

static void
test_many_cores (void)
{
  g_autoptr (GBytes) bytes = go_simulate (&(GoSimulation){ 1, 26, 4, 2, 60000, 1000, 300, 0, TRUE }, NULL, NULL);
  g_autoptr (SlStore) store = open_bytes (bytes, &(SlStoreOptions){ .jobs = N_CORES });
  Meeting meeting = { { sl_needs_of_kinds (SL_KIND_BIT (SL_KIND_STATE)), meet, merge_nothing, g_free } };

  g_assert_true (sl_pass_run (&(SlPass){ (SlReducer *[]){ &meeting.parent }, 1 }, store, NULL, NULL));
  g_assert_cmpint (meeting.n_inside, >, N_CORES);
}

int
main (int argc, char **argv)
{
  init_tests (&argc, &argv);
  g_test_add_func ("/pass/several-at-once", test_passes_at_once);
  g_test_add_func ("/pass/cancel-and-go-on", test_cancel_and_go_on);
  g_test_add_func ("/pass/pause", test_pause);
  g_test_add_func ("/pass/default-budget-uses-many-cores", test_many_cores);
  return g_test_run ();
}
