/* What goes wrong around a trace: its file, the disks, the pipes, and the program's own life. */

#include <glib/gstdio.h>
#include <sys/wait.h>

#include "analysis/events/sl-event-page.h"
#include "bookmarks/sl-bookmark-store.h"
#include "support/answers.h"
#include "support/bytes-source.h"
#include "support/fixtures.h"
#include "writers/go-simulation.h"
#include "writers/log-simulation.h"
#include "writers/net-simulation.h"
#include "writers/packers.h"

static const SlStoreOptions options = { .jobs = 1, .no_cache = TRUE };

/* All figures and all events with their fields, or NULL. */
static char *
try_telling (SlStore *store, GError **error)
{
  g_autoptr (SlQuery) query = parse_query ("region workload,path");
  g_autoptr (SlReducer) reducer = sl_stats_reducer_new (query);
  SlStackQuery all = { sl_store_get_values (store), SL_RANGE_ALL };
  g_autoptr (SlStacks) stacks = sl_pass_run (&(SlPass){ &reducer, 1 }, store, NULL, error)
                                    ? sl_stacks_gather (store, &all, &(SlPass){ 0 }, NULL, error)
                                    : NULL;

  if (stacks == NULL)
    return NULL;

  g_autoptr (GPtrArray) page =
      sl_event_page_load (store, &SL_ALL_EVENTS, sl_event_key_before (SL_RANGE_ALL.from), 200, NULL, error);
  g_autoptr (SlStats) stats = sl_stats_reducer_take (reducer);
  g_autofree char *weights = tell_weights (stacks);
  g_auto (GStrv) warnings = sl_store_dup_warnings (store);
  g_autoptr (GString) text = g_string_new (weights);

  for (guint i = 0; i < stats->rows->len; i++)
    g_string_append_printf (text, "\n%s %" G_GINT64_FORMAT, ((SlStatsRow *) stats->rows->pdata[i])->keys[0],
                            sl_sum_get (((SlStatsRow *) stats->rows->pdata[i])->durations.total));
  for (guint i = 0; page != NULL && i < page->len; i++)
    g_string_append_printf (text, "\n%s", ((SlEventRecord *) page->pdata[i])->summary);
  g_string_append_printf (text, "\n%u warnings", g_strv_length (warnings));
  return page != NULL ? g_strdup (text->str) : NULL;
}

/* Reads */

typedef struct
{
  SlSource parent;
  SlSource *inner;
  gint *n_left; /* before one fails */
} Failing;

static gssize
failing_read (SlSource *source, guint64 offset, void *buffer, gsize size, GCancellable *cancellable, GError **error)
{
  Failing *self = (Failing *) source;

  if (g_atomic_int_add (self->n_left, -1) != 0)
    return sl_source_read (self->inner, offset, buffer, size, cancellable, error);
  g_set_error (error, SL_ERROR, SL_ERROR_READ, "The disk failed.");
  return -1;
}

static double
failing_fraction (SlSource *source, guint64 offset)
{
  return -1;
}

static void
failing_clear (SlSource *source)
{
  sl_source_unref (((Failing *) source)->inner);
}

static char *
tell_failing (GBytes *bytes, gint *n_left, GError **error)
{
  static const SlSourceClass class = { failing_read, failing_fraction, NULL, failing_clear };
  Failing *failing = (Failing *) sl_source_new (&class, sizeof (Failing));

  failing->inner = bytes_source_new (bytes);
  failing->n_left = n_left;

  SlSource *source = sl_input_unpack (&failing->parent, NULL, NULL, error);
  g_autoptr (SlStore) store = source != NULL ? sl_store_open_source (source, NULL, &options, NULL, error) : NULL;

  return store != NULL ? try_telling (store, error) : NULL;
}

/* Whichever read fails, that is told, or else it changes no answer. */
static void
test_each_read_fails (gconstpointer format)
{
  g_autoptr (GPtrArray) fixtures = list_fixtures (format);
  guint n_told = 0;

  for (guint i = 0; i < fixtures->len; i++)
    {
      gint n_left = -1;
      g_autofree char *expected = tell_failing (fixtures->pdata[i], &n_left, NULL);

      g_assert_nonnull (expected);
      for (gint n_reads = -1 - n_left, n_good = 0; n_good < n_reads; n_good++)
        {
          g_autoptr (GError) error = NULL;
          g_autofree char *text = tell_failing (fixtures->pdata[i], &(gint){ n_good }, &error);

          g_assert_true (text != NULL ? g_str_equal (text, expected)
                                      : strstr (error->message, "The disk failed.") != NULL);
          n_told += text == NULL;
        }
    }
  g_assert_cmpuint (n_told, >, 0);
  g_test_message ("%u failed reads were told", n_told);
}

/* The file */

static GBytes *
simulate (guint format, guint32 seed)
{
  if (format == 0)
    return go_simulate (&(GoSimulation){ seed, 26, 20, 3, 600000, 200000, 2000 }, NULL, NULL);
  if (format == 1)
    return net_simulate (&(NetSimulation){ seed, { 6 }, 3, 600000, 200000, NET_FLUSH_BOTH }, NULL);
  return g_string_free_to_bytes (
      log_simulate_text (&(LogSimulation){ format == 2 ? LOG_CHROME : LOG_TRACING, 2, seed }, 60000));
}

static void
write_into (const char *path, const char *mode, GBytes *bytes)
{
  FILE *file = fopen (path, mode);

  g_assert_nonnull (file);
  g_assert_cmpuint (fwrite (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes), 1, file), ==, 1);
  g_assert_cmpint (fclose (file), ==, 0);
}

static void
test_file_changes (void)
{
  enum
  {
    IS_REMOVED,
    IS_REPLACED,
    GROWS,
    SHRINKS,
    IS_WRITTEN_ANEW,
    N_CHANGES
  };

  for (guint i = 0; i < 4 * N_CHANGES; i++)
    {
      g_autoptr (GBytes) bytes = simulate (i / N_CHANGES, 1), other = simulate (i / N_CHANGES, 2);
      g_autofree char *path = save_bytes ("changing", bytes);
      g_autoptr (SlStore) store = open_file (path, &(SlStoreOptions){ .memory = 1, .no_cache = TRUE });
      g_autofree char *before = try_telling (store, NULL);
      g_autoptr (GError) error = NULL;
      guint change = i % N_CHANGES;

      if (change == IS_REMOVED)
        g_assert_cmpint (g_unlink (path), ==, 0);
      else if (change == IS_REPLACED)
        g_free (save_bytes ("changing", other));
      else if (change == SHRINKS)
        g_assert_cmpint (truncate (path, (off_t) g_bytes_get_size (bytes) - 100), ==, 0);
      else
        write_into (path, change == GROWS ? "a" : "r+", other);

      g_autofree char *after = try_telling (store, &error);

      g_assert_nonnull (before);
      g_assert_cmpstr (after, ==, change < SHRINKS ? before : NULL);
      g_assert_true (change < SHRINKS || strstr (error->message, "shrunk or changed") != NULL);
    }
}

static void
test_bomb (void)
{
  g_autoptr (GBytes) zeros = g_bytes_new_take (g_malloc0 (1 << 24), 1 << 24), frame = pack_zstd (zeros);
  GByteArray *frames = g_byte_array_new ();
  g_autoptr (GError) error = NULL;

  for (guint i = 0; i < 1000; i++)
    g_byte_array_append (frames, g_bytes_get_data (frame, NULL), (guint) g_bytes_get_size (frame));

  g_autoptr (GBytes) bytes = g_byte_array_free_to_bytes (frames);
  g_autoptr (SlSource) source = sl_input_unpack (bytes_source_new (bytes), NULL, NULL, NULL);

  g_assert_cmpint (sl_source_read (source, (guint64) 15 << 30, (char[1]){ 0 }, 1, NULL, &error), ==, -1);
  g_assert_error (error, SL_ERROR, SL_ERROR_LIMIT);
  g_assert_nonnull (strstr (error->message, "500 to 1"));
}

/* The command line */

/* Each runs in an empty folder, with a Go trace in ../t. A limit on files' size stands in for a full disk. */
static const char *const scripts[][3] = {
  { "full-output", "cli events ../t >/dev/full; echo $?", "^spanlight-cli: .*cannot be written.*\n1\n$" },
  { "closed-pipe", "cli events ../t | head -n 1 | wc -l", "^1\n$" },
  { "full-export", "echo old >a.csv; (full; cli export -o a.csv ../t; echo $?); ls -A; cat a.csv",
    "^spanlight-cli: .*cannot be written.*\n1\na.csv\nold\n$" },
  { "full-picture", "(full; cli render --no-cache -o a.svg ../t; echo $?); ls -A", "cannot be written.*\n1\n$" },
  { "full-spool", "gzip <../t | (full; cli stats -; echo $?)",
    "^spanlight-cli: The temporary file.*Make room there.\n1\n$" },
  { "full-cache",
    "export XDG_CACHE_HOME=$PWD; a=$(cli stats --no-cache ../t); b=$(full 2; cli stats ../t); c=$(cli stats ../t); "
    "[ \"$a\" = \"$c\" ] && { [ \"$a\" = \"$b\" ] || [ -z \"$b\" ]; } && ls -A spanlight | grep -vc '[.]index$'",
    "(^|room there.\n)0\n$" },
  { "short-reads",
    "a=$(cli stats ../t); b=$(dd if=../t bs=777 2>/dev/null | cli stats -); [ \"$a\" = \"$b\" ] && echo same",
    "^same\n$" },
  { "interrupted", "stop INT", "^130\na.csv\nold\n$" },
  { "killed", "stop KILL", "137\na.csv\nold\n$" },
};

/* The signal comes when all of the trace but its end has been sent, and the export has begun. */
#define FUNCTIONS                                                                                                      \
  "exec 2>&1; cli () { \"$SPANLIGHT_CLI\" \"$@\"; }; "                                                                 \
  "full () { trap '' XFSZ; ulimit -f ${1:-8}; export GCOV_PREFIX=../gcov GCOV_ERROR_FILE=/dev/null; }; "               \
  "stop () { echo old >a.csv; mkfifo ../fifo; "                                                                        \
  "sh -c '{ cat ../t; until ls -l /proc/$$/fd | grep -q \"$PWD/\"; do sleep 0.05; done; kill -$0 $$; } >../fifo & "    \
  "exec \"$SPANLIGHT_CLI\" export -o a.csv ../fifo' $1; echo $?; rm ../fifo; ls -A; cat a.csv; }; "

static void
test_script (gconstpointer data)
{
  const char *const *script = data;
  g_autoptr (GBytes) bytes = simulate (0, 1);
  g_free (save_bytes ("t", bytes));

  g_autofree char *folder = g_build_filename (g_get_user_data_dir (), script[0], NULL);
  g_autofree char *text = g_strconcat (FUNCTIONS, script[1], NULL), *said = NULL;

  signal (SIGPIPE, SIG_DFL);
  signal (SIGINT, SIG_DFL);
  g_assert_cmpint (g_mkdir (folder, 0700), ==, 0);
  g_assert_true (g_spawn_sync (folder, (char *[]){ (char[]){ "sh" }, (char[]){ "-c" }, text, NULL }, NULL,
                               G_SPAWN_SEARCH_PATH, NULL, NULL, &said, NULL, NULL, NULL));
  if (!g_regex_match_simple (script[2], said, 0, 0))
    g_test_fail_printf ("It said: %s", said);
}

/* Marks */

/* It writes a byte to @fd for each mark that it has kept. */
G_GNUC_NORETURN static void
mark_for_ever (SlBookmarkStore *bookmarks, guint first, int fd)
{
  for (guint number = first;; number++)
    {
      g_autofree char *id = g_strdup_printf ("%u", number);

      if (!sl_bookmark_store_put_mark (bookmarks, &(SlBookmark){ id, { number, number }, "a note", "", "" }, NULL)
          || write (fd, "", 1) != 1)
        _exit (1);
    }
}

static void
test_killed_while_marking (void)
{
  g_autoptr (GBytes) bytes = simulate (2, 1);
  g_autofree char *path = save_bytes ("marked", bytes), *folder = sl_bookmark_store_dup_folder ();
  g_autoptr (GPtrArray) inputs = sl_inputs_new ((const char *const[]){ path, NULL });
  g_autoptr (SlBookmarkStore) bookmarks = sl_bookmark_store_new (folder, inputs, 0, NULL, NULL);

  for (guint round = 0, n_kept = 0; round < 30; round++)
    {
      int ends[2], status;

      g_assert_cmpint (pipe (ends), ==, 0);

      pid_t child = fork ();

      if (child == 0)
        mark_for_ever (bookmarks, n_kept, ends[1]);
      close (ends[1]);
      g_assert_cmpint (read (ends[0], (char[1]){ 0 }, 1), ==, 1);
      g_usleep ((gulong) round * 97);
      kill (child, SIGKILL);
      for (n_kept++; read (ends[0], (char[1]){ 0 }, 1) == 1;)
        n_kept++;
      close (ends[0]);
      g_assert_true (waitpid (child, &status, 0) == child && WIFSIGNALED (status));
      g_assert_true (sl_bookmark_store_read (bookmarks, NULL));
      g_assert_cmpuint (sl_bookmark_store_peek (bookmarks)->marks.len - n_kept, <=, 1);
    }
}

int
main (int argc, char **argv)
{
  static const char *const formats[] = { "go",    "nettrace", "tslog",    "initcall", "systemd", "perf",   "cpuprofile",
                                         "ninja", "otlp",     "perfetto", "pprof",    "folded",  "chrome", "tracing" };

  init_tests (&argc, &argv);
  /* It forks, which is safe only before there are threads. */
  g_test_add_func ("/faults/killed-while-marking", test_killed_while_marking);
  g_test_add_func ("/faults/file-changes", test_file_changes);
  g_test_add_func ("/faults/bomb", test_bomb);
  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++)
    {
      g_autofree char *path = g_strconcat ("/faults/each-read-fails/", formats[i], NULL);

      g_test_add_data_func (path, formats[i], test_each_read_fails);
    }
  for (gsize i = 0; i < G_N_ELEMENTS (scripts); i++)
    {
      g_autofree char *path = g_strconcat ("/faults/", scripts[i][0], NULL);

      g_test_add_data_func (path, scripts[i], test_script);
    }
  return g_test_run ();
}
