/* A trace that is read as it is written gives the answers of the finished file. */

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "analysis/explain/sl-table-stats.h"
#include "analysis/findings/sl-overview-text.h"
#include "analysis/search/sl-search.h"
#include "support/answers.h"
#include "writers/go-simulation.h"
#include "writers/net-simulation.h"

#define OPTIONS (&(SlStoreOptions){ .segment_size = 20000, .jobs = 2, .no_cache = TRUE })
#define N_PIECES 12

/* The file is this thread's until it has been opened, and then the writer's. */
typedef struct
{
  char *path;
  int fd;
  SlStore *store;
  GThread *opener;
} Followed;

static gpointer
open_followed (gpointer data)
{
  Followed *self = data;
  g_autoptr (GPtrArray) inputs = sl_inputs_new ((const char *[]){ self->path, NULL });
  g_autoptr (GError) error = NULL;

  sl_input_follow (inputs->pdata[0]);
  self->store = sl_store_open (inputs, OPTIONS, NULL, &error);
  g_assert_no_error (error);
  return NULL;
}

static void
append (const Followed *self, GBytes *bytes, gsize from, gsize to)
{
  g_assert_cmpint (write (self->fd, (const char *) g_bytes_get_data (bytes, NULL) + from, to - from), ==,
                   (gssize) (to - from));
}

/* It has the first @size of @bytes. A pipe ends at once when it is closed, and a file only after a pause. */
static void
begin (Followed *self, GBytes *bytes, gsize size, gboolean is_pipe)
{
  static guint n_files;
  g_autofree char *name = g_strdup_printf ("followed-%u", n_files++);

  self->path = g_build_filename (g_get_user_data_dir (), name, NULL);
  g_assert_cmpint (g_mkdir_with_parents (g_get_user_data_dir (), 0700), ==, 0);
  g_assert_true (is_pipe ? mkfifo (self->path, 0600) == 0 : g_file_set_contents (self->path, "", 0, NULL));
  self->opener = g_thread_new ("open", open_followed, self);
  self->fd = open (self->path, O_WRONLY | O_APPEND);
  append (self, bytes, 0, size);
  g_thread_join (self->opener);
}

static void
followed_clear (Followed *self)
{
  sl_store_unref (self->store);
  g_free (self->path);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Followed, followed_clear)

/* Passes that follow */

typedef struct
{
  SlStore *store;
  SlReducer *reducers[2];
  _Atomic guint frontier;
  GError *error;
} Follower;

static void
note_frontier (guint n_merged, gboolean is_waiting, gpointer data)
{
  ((Follower *) data)->frontier = n_merged;
}

static gpointer
follow (gpointer data)
{
  Follower *self = data;

  sl_pass_run (&(SlPass){ self->reducers, self->reducers[0] != NULL ? 2 : 0, .data = self, .follow = note_frontier },
               self->store, NULL, &self->error);
  return NULL;
}

static SlReducer *
search_new (SlStore *store, SlQuery *query)
{
  g_autoptr (SlFilter) filter = sl_filter_parse ("dur>1us", NULL, NULL);

  return sl_search_reducer_new (filter, query->workload, SL_KIND_BIT (SL_KIND_REGION),
                                sl_store_get_status (store).time);
}

static guint64
count_matches (SlReducer *reducer)
{
  g_autoptr (SlSearch) search = sl_search_reducer_copy (reducer);

  return search->count;
}

/* Answers that go on from where they were */

typedef struct
{
  SlStore *store;
  SlQuery *query;
  const char *const *values;
  SlReducer *stacks[4];
  char *told[4];
  SlSpanTable *table;
  SlOverviewReader *reader;
  char *requests;
} Answers;

/* @frontier is 0 for the end. */
static void
renew (Answers *self, guint frontier)
{
  const SlPass base = { .n_segments = frontier };
  g_autoptr (GError) error = NULL;
  g_autoptr (SlSpanTable) old = self->table;

  for (guint i = 0; self->values[i] != NULL; i++)
    {
      SlStackQuery query = { sl_value_find (self->store, self->values[i], NULL), SL_RANGE_ALL, self->query->workload };
      g_autoptr (SlStacks) stacks = sl_stacks_gather_more (self->store, &query, &self->stacks[i], &base, NULL, &error);

      g_assert_no_error (error);
      g_free (self->told[i]);
      self->told[i] = tell_weights (stacks);
    }
  self->table = old != NULL ? sl_span_table_bring_up_to_date (old, &base, NULL, &error)
                            : sl_span_table_new (self->store, self->query, NULL, NULL, &base, NULL, &error);
  g_assert_no_error (error);

  g_autoptr (SlOverview) overview = sl_overview_reader_read (self->reader, &base, NULL, &error);

  g_assert_no_error (error);
  g_free (self->requests);
  self->requests = tell_stats_rows (overview->requests);
}

static void
answers_clear (Answers *self)
{
  for (guint i = 0; self->values[i] != NULL; i++)
    {
      sl_reducer_free (self->stacks[i]);
      g_free (self->told[i]);
    }
  sl_span_table_unref (self->table);
  sl_overview_reader_free (self->reader);
  g_free (self->requests);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Answers, answers_clear)

static void
assert_renewed (const Answers *self, SlStore *whole)
{
  g_autoptr (SlStats) counted = sl_span_table_count (self->table, self->query, NULL, NULL, NULL);
  g_autofree char *rows = tell_stats (whole, "region workload");

  for (guint i = 0; self->values[i] != NULL; i++)
    {
      g_autofree char *words = g_strconcat (self->values[i], " auto", NULL);

      assert_stacks (whole, words, self->told[i]);
    }
  assert_told (tell_stats_rows (counted), rows);
  g_assert_cmpstr (self->requests, ==, rows);
}

static void
assert_same (SlStore *store, SlStore *whole)
{
  char *(*const tellers[]) (SlStore *) = { tell_warnings, tell_events, tell_overview };
  g_autofree char *samples = tell_stacks (whole, "samples", SL_RANGE_ALL), *names = tell_stats (whole, "region name");

  for (gsize i = 0; i < G_N_ELEMENTS (tellers); i++)
    {
      g_autofree char *expected = tellers[i](whole);

      assert_told (tellers[i](store), expected);
    }
  assert_stacks (store, "samples", samples);
  assert_stats (store, "region name", names);
  g_assert_cmpint (sl_store_get_status (store).duration, ==, sl_store_get_status (whole).duration);
}

static int
compare_sizes (const void *a, const void *b)
{
  return SL_COMPARE (*(const gsize *) a, *(const gsize *) b);
}

/* @values are those whose stacks need no names from the trace's end. Returns how often the answers were renewed. */
static guint
check_pieces (GBytes *bytes, const char *const *values, gboolean is_pipe)
{
  g_autoptr (SlStore) whole = open_bytes (bytes, OPTIONS);
  g_autoptr (SlQuery) query = parse_query ("region workload");
  g_auto (Followed) file = { 0 };
  gsize cuts[N_PIECES + 1] = { [N_PIECES] = g_bytes_get_size (bytes) };
  guint n_renewals = 0, frontier = 0;

  for (guint i = 0; i < N_PIECES; i++)
    cuts[i] = (gsize) g_test_rand_int_range (4096, (gint32) cuts[N_PIECES]);
  qsort (cuts, N_PIECES, sizeof *cuts, compare_sizes);
  begin (&file, bytes, cuts[0], is_pipe);

  g_autoptr (SlReducer) stats = sl_stats_reducer_new (query), search = search_new (file.store, query),
                        whole_search = search_new (whole, query);
  Follower follower = { file.store, { stats, search } };
  GThread *thread = g_thread_new ("follow", follow, &follower);
  g_auto (Answers) answers = { file.store, query, values, .reader = sl_overview_reader_new (file.store, query) };

  for (guint i = 0; i < N_PIECES; i++)
    {
      append (&file, bytes, cuts[i], cuts[i + 1]);
      g_usleep (120 * G_TIME_SPAN_MILLISECOND);
      /* A slow follower gets time to catch up once, before the file ends. */
      for (guint left = 3000; !is_pipe && i == N_PIECES - 1 && follower.frontier == 0 && left > 0; left--)
        g_usleep (10 * G_TIME_SPAN_MILLISECOND);
      if (follower.frontier > frontier)
        {
          renew (&answers, frontier = follower.frontier);
          n_renewals++;
        }
    }
  close (file.fd);
  g_thread_join (thread);
  g_assert_no_error (follower.error);
  renew (&answers, 0);
  run_reducer (whole, whole_search);

  g_autoptr (SlStats) followed = sl_stats_reducer_take (stats);
  g_autofree char *rows = tell_stats_rows (followed);

  assert_stats (whole, "region workload", rows);
  g_assert_cmpuint (count_matches (search), ==, count_matches (whole_search));
  g_assert_cmpuint (count_matches (search), >, 0);
  assert_renewed (&answers, whole);
  assert_same (file.store, whole);
  return n_renewals;
}

static GBytes *
simulate_go (guint version)
{
  return go_simulate (&(GoSimulation){ (guint32) g_test_rand_int (), version, 30, 4, 400000, 30000, 2000, 3 }, NULL,
                      NULL);
}

static void
test_pieces_of_go (void)
{
  for (guint version = 22; version <= 26; version += 4)
    {
      g_autoptr (GBytes) bytes = simulate_go (version);

      g_assert_cmpuint (check_pieces (bytes, (const char *[]){ "wall", "wait", "blocker", NULL }, version == 22), >, 0);
    }
}

/* It is so short that its handlers are learnt only at its end. */
static void
test_pieces_of_server (void)
{
  g_autoptr (GBytes) bytes = read_recording ("http-service");

  check_pieces (bytes, (const char *[]){ "wall", "samples", NULL }, TRUE);
}

static void
test_pieces_of_nettrace (void)
{
  g_autoptr (GBytes) simulated =
      net_simulate (&(NetSimulation){ (guint32) g_test_rand_int (), { 6 }, 4, 400000, 20000, 1 }, NULL);
  g_autoptr (GBytes) recorded = read_recording ("shop.nettrace.zst");

  g_assert_cmpuint (check_pieces (simulated, (const char *[]){ "wall", NULL }, FALSE), >, 0);
  check_pieces (recorded, (const char *[]){ "wall", NULL }, TRUE);
}

/* Mishaps */

static GThread *
catch_up (Followed *file, Follower *follower)
{
  g_autoptr (GBytes) bytes = simulate_go (26);

  begin (file, bytes, g_bytes_get_size (bytes) / 2, FALSE);
  follower->store = file->store;

  GThread *thread = g_thread_new ("follow", follow, follower);

  while (follower->frontier == 0)
    g_usleep (1000);
  return thread;
}

static void
test_truncation (void)
{
  g_auto (Followed) file = { 0 };
  Follower follower = { 0 };
  GThread *thread = catch_up (&file, &follower);

  g_assert_cmpint (ftruncate (file.fd, 0), ==, 0);
  g_thread_join (thread);
  g_assert_error (follower.error, SL_ERROR, SL_ERROR_READ);
  g_assert_nonnull (strstr (follower.error->message, "was truncated"));
  g_error_free (follower.error);
  close (file.fd);
}

static void
test_rotation (void)
{
  g_auto (Followed) file = { 0 };
  Follower follower = { 0 };
  GThread *thread = catch_up (&file, &follower);
  g_autofree char *older = g_strconcat (file.path, ".1", NULL);

  g_assert_cmpint (rename (file.path, older), ==, 0);
  close (file.fd);
  g_thread_join (thread);
  g_assert_no_error (follower.error);

  g_autofree char *warnings = tell_warnings (file.store);

  g_assert_nonnull (strstr (warnings, "rotated"));
}

static void
test_stopping (void)
{
  g_auto (Followed) file = { 0 };
  Follower follower = { 0 };
  GThread *thread = catch_up (&file, &follower);
  g_autoptr (SlStore) unfollowed = open_file (file.path, OPTIONS);
  g_autofree char *rows = tell_stats (unfollowed, "region name"), *warnings = tell_warnings (unfollowed);

  g_assert_null (strstr (warnings, "damaged"));
  g_assert_nonnull (strstr (warnings, "still being written"));
  sl_store_stop_following (file.store);
  g_thread_join (thread);
  g_assert_no_error (follower.error);
  assert_stats (file.store, "region name", rows);
  close (file.fd);
}

int
main (int argc, char **argv)
{
  init_tests (&argc, &argv);
  g_test_add_func ("/following/pieces/go", test_pieces_of_go);
  g_test_add_func ("/following/pieces/server", test_pieces_of_server);
  g_test_add_func ("/following/pieces/nettrace", test_pieces_of_nettrace);
  g_test_add_func ("/following/truncation", test_truncation);
  g_test_add_func ("/following/rotation", test_rotation);
  g_test_add_func ("/following/stopping", test_stopping);
  return g_test_run ();
}
