/* Go traces from before 1.22. */

#include "store/sl-slice.h"
#include "support/bytes-source.h"
#include "support/log-answers.h"
#include "writers/go-old-trace.h"

static void
test_figures (void)
{
  static const guint minors[] = { 11, 19, 21 };

  for (gsize i = 0; i < G_N_ELEMENTS (minors); i++)
    {
      g_autoptr (GBytes) bytes = go_old_trace_write (minors[i], NULL);
      g_autoptr (SlStore) store = open_bytes (bytes, NULL);
      g_autoptr (SlDetails) details = load_details (store, "handle");

      assert_told (tell_warnings (store), "");
      assert_stats (store, "region name", "handle 1 200 200 0");
      assert_stats (store, "task name", "request 1 220 220 0");
      assert_stats (store, "goroutine name", "main.main 0 0 0 1 | main.worker 1 160 160 0");
      assert_stats (store, "gc name", "GC concurrent mark 1 10 10 0 | Pause: GC sweep termination 1 4 4 0");
      assert_stats (store, "wait name", "chan receive 1 140 140 0");
      assert_stats (store, "state name auto syscall", "syscall 1 90 90 0");
      g_assert_cmpint (details->state_ns[SL_STATE_RUNNING], ==, 40);
      g_assert_cmpstr (details->logs.at[0].message, ==, "hello");
      g_assert_cmpstr (details->waker.name, ==, "Goroutine 2");
    }
}

static SlStore *
try_to_read (GBytes *bytes, GError **error)
{
  g_autoptr (SlStore) store =
      sl_store_open_source (bytes_source_new (bytes), NULL, &(SlStoreOptions){ 0 }, NULL, error);

  return store != NULL && sl_pass_run (&(SlPass){ 0 }, store, NULL, error) ? g_steal_pointer (&store) : NULL;
}

static void
test_cut_anywhere (void)
{
  gsize events_end;
  g_autoptr (GBytes) whole = go_old_trace_write (19, &events_end);

  for (gsize size = 16; size < g_bytes_get_size (whole); size++)
    {
      g_autoptr (GBytes) cut = g_bytes_new_from_bytes (whole, 0, size);
      g_autoptr (GError) error = NULL;
      g_autoptr (SlStore) store = try_to_read (cut, &error);

      if (size < events_end)
        g_assert_true (store == NULL && strstr (error->message, "clock's rate") != NULL);
      else
        {
          g_assert_no_error (error);
          assert_stats (store, "region name", "handle 1 200 200 0");
          assert_warns (store, "among its stacks");
        }
    }
}

static void
test_refusals (void)
{
  g_autoptr (GBytes) ancient = go_old_trace_write (10, NULL), bytes = go_old_trace_write (19, NULL);
  g_autoptr (SlStore) store = open_bytes (bytes, NULL);
  g_autoptr (GPtrArray) inputs = g_ptr_array_new ();
  g_autoptr (GError) age = NULL, slicing = NULL;
  g_autofree char *path = g_build_filename (g_get_user_data_dir (), "slice", NULL);

  g_assert_null (try_to_read (ancient, &age));
  g_assert_nonnull (strstr (age->message, "older than 1.11"));
  g_assert_false (sl_slice_write (store, inputs, SL_RANGE_ALL, path, &(SlSlice){ 0 }, NULL, &slicing));
  g_assert_nonnull (strstr (slicing->message, "cannot be sliced"));
  g_assert_false (g_file_test (path, G_FILE_TEST_EXISTS));
}

/* The counts are those of `go tool trace -d` from Go 1.19. */
static void
test_sample (void)
{
  static const char *const counts[] = { "go/CPUSample 17 |",        "go/GCBegin 2 |",      "go/GoDestroy 212 |",
                                        "go/GoSyscallBegin 1227 |", "go/GoUnblock 2199 |", "go/UserTaskBegin 1163 |",
                                        "go/UserTaskEnd 1165 |" };
  g_autofree char *path = g_build_filename (g_getenv ("SPANLIGHT_SAMPLES"), "kv-server-go1.19.trace.zst", NULL);
  g_autoptr (GMappedFile) file = g_mapped_file_new (path, FALSE, NULL);
  g_autoptr (GBytes) bytes = g_mapped_file_get_bytes (file);
  g_autoptr (SlStore) store = open_bytes (bytes, NULL),
                      parted = open_bytes (bytes, &(SlStoreOptions){ .segment_size = 9000 });
  g_autofree char *events = tell_events (store), *paths = tell_stats (store, "region workload,path"),
                  *states = tell_stats (store, "state name");

  g_assert_cmpstr (sl_store_get_version (store), ==, "1.19");
  for (gsize i = 0; i < G_N_ELEMENTS (counts); i++)
    g_assert_nonnull (strstr (events, counts[i]));
  assert_told (tell_warnings (store), "");
  assert_stats (parted, "region workload,path", paths);
  assert_stats (parted, "state name", states);
}

int
main (int argc, char **argv)
{
  init_tests (&argc, &argv);
  g_test_add_func ("/go-old/figures", test_figures);
  g_test_add_func ("/go-old/cut-anywhere", test_cut_anywhere);
  g_test_add_func ("/go-old/refusals", test_refusals);
  g_test_add_func ("/go-old/sample", test_sample);
  return g_test_run ();
}
