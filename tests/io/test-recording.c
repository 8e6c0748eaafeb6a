/* Recording from a server of the test's own. */

#include "io/sl-address.h"
#include "support/answers.h"
#include "support/pprof-server.h"

static char *
dup_address (const PprofServer *server, const char *user, const char *path)
{
  return g_strdup_printf ("http://%s127.0.0.1:%u%s", user, pprof_server_get_port (server), path);
}

static PprofServer *
serve_text (const char *head, const char *text)
{
  g_autoptr (GBytes) body = g_bytes_new_static (text, strlen (text));

  return pprof_server_new (head, body, SERVER_FINISHES);
}

static PprofServer *
serve_trace (ServerManner manner)
{
  g_autoptr (GBytes) trace = read_recording ("kv-server");

  return pprof_server_new ("200 OK", trace, manner);
}

static void
assert_holds (const char *text, const char *words)
{
  if (strstr (text, words) == NULL)
    g_error ("“%s” lacks “%s”", text, words);
}

static void
assert_fails (const char *address, const char *words)
{
  g_autoptr (GPtrArray) inputs = sl_inputs_new ((const char *[]){ address, NULL });
  g_autoptr (GError) error = NULL;

  g_assert_null (sl_store_open (inputs, &(SlStoreOptions){ 0 }, NULL, &error));
  assert_holds (error->message, words);
  g_assert_null (strstr (error->message, "secret"));
}

static void
test_trace (void)
{
  g_autoptr (PprofServer) server = serve_trace (SERVER_AWAITS_PROFILE);
  g_autofree char *address = dup_address (server, "ann:secret@", "");
  g_autoptr (GPtrArray) inputs = sl_inputs_new ((const char *[]){ address, NULL });
  g_autoptr (SlStore) store = sl_store_open (inputs, &(SlStoreOptions){ 0 }, NULL, NULL),
                      original = open_recording ("kv-server", NULL);
  g_autofree char *rows = tell_stats (original, "region workload");
  g_auto (GStrv) paths = sl_inputs_dup_paths (inputs);

  assert_stats (store, "region workload", rows);
  assert_told (tell_warnings (store), "");

  g_autoptr (SlStore) kept = open_file (paths[0], NULL);
  g_autofree char *requests = pprof_server_dup_requests (server);

  assert_stats (kept, "region workload", rows);
  assert_holds (requests, "GET /debug/pprof/trace?seconds=5 ");
  assert_holds (requests, "GET /debug/pprof/profile?seconds=");
  assert_holds (requests, "Authorization: Basic YW5uOnNlY3JldA==");
  g_assert_true (g_str_has_prefix (paths[0], g_get_user_data_dir ()));
  g_assert_null (strstr (paths[0], "secret"));
  g_assert_null (strstr (sl_input_get_path (inputs->pdata[0]), "secret"));
  g_assert_true (g_str_has_prefix (sl_input_get_name (inputs->pdata[0]), "127.0.0.1:"));
}

static void
test_profile (void)
{
  g_autoptr (GBytes) profile = read_recording ("block-go1.15.pb.gz");
  g_autoptr (PprofServer) server = pprof_server_new ("200 OK", profile, SERVER_FINISHES);
  g_autofree char *address = dup_address (server, "", "/debug/pprof/block");
  g_autoptr (SlStore) store = open_file (address, NULL), original = open_bytes (profile, NULL);
  g_autofree char *stacks = tell_stacks (original, "delay", SL_RANGE_ALL),
                  *requests = pprof_server_dup_requests (server);

  assert_stacks (store, "delay", stacks);
  g_assert_null (strstr (requests, "/profile"));
}

static void
test_refusals (void)
{
  static const struct
  {
    const char *head, *body, *words;
  } cases[] = {
    { "404 Not Found", "404 page not found\n", "must import net/http/pprof" },
    { "500 Internal Server Error\r\nContent-Type: text/plain\r\nX-Go-Pprof: 1", "Could not enable tracing\n",
      "500 (Could not enable tracing" },
    { "401 Unauthorized", "no", "a user and a password" },
    { "200 OK\r\nContent-Type: text/html", "<html><body>Welcome</body></html>", "a page of HTML" },
    { "302 Found\r\nLocation: /debug/pprof/trace", "again", "again and again" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      PprofServer *server = serve_text (cases[i].head, cases[i].body);
      g_autofree char *address = dup_address (server, "ann:secret@", "");

      assert_fails (address, cases[i].words);
      pprof_server_free (server);
      assert_fails (address, "connection was refused");
    }
}

static void
test_redirect (void)
{
  g_autoptr (PprofServer) other = serve_trace (SERVER_FINISHES);
  g_autofree char *head =
      g_strdup_printf ("302 Found\r\nLocation: http://127.0.0.1:%u/debug/pprof/trace", pprof_server_get_port (other));
  g_autoptr (PprofServer) server = serve_text (head, "moved");
  g_autofree char *address = dup_address (server, "", "");

  assert_fails (address, "redirects to another host");
  assert_told (pprof_server_dup_requests (other), "");
}

static void
test_death (void)
{
  g_autoptr (PprofServer) server = serve_trace (SERVER_DIES);
  g_autofree char *address = dup_address (server, "", "");
  g_autoptr (SlStore) store = open_file (address, NULL);
  g_autofree char *warnings = tell_warnings (store), *rows = tell_stats (store, "region workload");

  assert_holds (warnings, "broke off halfway");
  g_assert_cmpstr (rows, !=, "");
}

/* Returns the bytes that it kept. */
static gssize
record (const PprofServer *server, SlRecorderLimits limits, const char *words)
{
  g_autofree char *address = dup_address (server, "", "/debug/pprof/trace?seconds=1"), *kept = NULL;
  g_autoptr (SlRecorder) recorder = sl_recorder_start (address, limits, NULL);
  gsize size = 0;

  while (sl_recorder_is_running (recorder))
    g_usleep (1000);
  assert_holds (sl_source_get_damage (sl_recorder_get_source (recorder)), words);
  return g_file_get_contents (sl_recorder_get_path (recorder), &kept, &size, NULL) ? (gssize) size : -1;
}

static void
test_limits (void)
{
  g_autoptr (PprofServer) server = serve_trace (SERVER_STALLS);
  g_autoptr (GBytes) trace = read_recording ("kv-server");

  g_assert_cmpint (record (server, (SlRecorderLimits){ 1, 0 }, "stalled: it sent nothing for 1 s"), ==,
                   (gssize) g_bytes_get_size (trace) / 2);
  g_assert_cmpint (record (server, (SlRecorderLimits){ 1, G_MAXINT64 }, "its disk has only"), ==, -1);
}

static void
test_addresses (void)
{
  assert_told (sl_address_dup_public ("https://ann:s%40cret@shop:6060/debug/pprof/heap?token=x"),
               "https://shop:6060/debug/pprof/heap");
  assert_fails ("http://ann:secret@", "address");
  g_assert_false (sl_is_address ("http.trace"));
}

int
main (int argc, char **argv)
{
  init_tests (&argc, &argv);
  g_test_add_func ("/recording/trace", test_trace);
  g_test_add_func ("/recording/profile", test_profile);
  g_test_add_func ("/recording/refusals", test_refusals);
  g_test_add_func ("/recording/redirect", test_redirect);
  g_test_add_func ("/recording/death", test_death);
  g_test_add_func ("/recording/limits", test_limits);
  g_test_add_func ("/recording/addresses", test_addresses);
  return g_test_run ();
}
