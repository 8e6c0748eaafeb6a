/* Marks, pins and views in their files. */

#include <glib/gstdio.h>

#include "bookmarks/sl-bookmark-store.h"
#include "support/answers.h"

#define AWKWARD " a;b=[c]\\n\n#<d>\t\033 é "

/* Each test has a folder of its own. */
static char *
dup_folder (void)
{
  return g_build_filename (g_get_user_data_dir (), g_test_get_path (), NULL);
}

/* Traces with one seed begin alike. */
static SlBookmarkStore *
open_bookmarks (const char *name, guint32 seed, gsize size, guint64 tick_rate)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (seed);
  g_autoptr (GString) text = g_string_new (NULL);
  g_autofree char *folder = dup_folder ();

  while (text->len < size)
    g_string_append_c (text, (char) g_rand_int_range (random, 'a', 'z'));

  g_autoptr (GBytes) bytes = g_bytes_new (text->str, text->len);
  g_autofree char *path = save_bytes (name, bytes);
  g_autoptr (GPtrArray) inputs = sl_inputs_new ((const char *[]){ path, NULL });

  return sl_bookmark_store_new (folder, inputs, tick_rate, NULL, NULL);
}

static void
mark (SlBookmarkStore *bookmarks, const char *id, gint64 time)
{
  g_autoptr (GError) error = NULL;

  sl_bookmark_store_put_mark (bookmarks, &(SlBookmark){ id, { time, time + 10 }, "", "", "", 0 }, &error);
  g_assert_no_error (error);
}

static char *
tell_marks (SlBookmarkStore *bookmarks)
{
  GString *text = g_string_new (NULL);

  g_assert_true (sl_bookmark_store_read (bookmarks, NULL));
  SL_VEC_FOREACH (one, &sl_bookmark_store_peek (bookmarks)->marks)
    g_string_append_printf (text, "%s@%" G_GINT64_FORMAT " ", one->id, one->time.from);
  return g_string_free (text, FALSE);
}

static char *
find_only_file (void)
{
  g_autofree char *folder = dup_folder ();
  g_autoptr (GDir) dir = g_dir_open (folder, 0, NULL);
  char *path = g_build_filename (folder, g_dir_read_name (dir), NULL);

  g_assert_null (g_dir_read_name (dir));
  return path;
}

static void
test_round_trip (void)
{
  g_autoptr (SlBookmarkStore) first = open_bookmarks ("a", 1, 300000, 0), renamed = open_bookmarks ("b", 1, 400000, 0),
                              other = open_bookmarks ("a", 2, 300000, 0);
  const SlBookmarks *pages = sl_bookmark_store_peek (renamed);

  g_assert_true (sl_bookmark_store_put_mark (
      first, &(SlBookmark){ "m", { -5, SL_TIME_MAX }, AWKWARD, AWKWARD, AWKWARD, -7002 }, NULL));
  g_assert_true (sl_bookmark_store_pin (first, "gone", TRUE, NULL) && sl_bookmark_store_pin (first, AWKWARD, TRUE, NULL)
                 && sl_bookmark_store_pin (first, "gone", FALSE, NULL));
  g_assert_true (
      sl_bookmark_store_put_view (first, &(SlSavedView){ "flame", { 1, 2 }, { 3, 4 }, "", "", "", "" }, NULL));
  g_assert_true (sl_bookmark_store_put_view (
      first, &(SlSavedView){ "events", { 5, 6 }, SL_RANGE_EMPTY, "top", "busy", "name", AWKWARD }, NULL));

  assert_told (tell_marks (other), "");
  assert_told (tell_marks (renamed), "m@-5 ");
  g_assert_cmpint (pages->marks.at[0].time.to, ==, SL_TIME_MAX);
  g_assert_cmpint (pages->marks.at[0].lane, ==, -7002);
  g_assert_cmpstr (pages->marks.at[0].note, ==, AWKWARD);
  g_assert_cmpstr (pages->marks.at[0].row, ==, AWKWARD);
  g_assert_cmpuint (pages->pins.len, ==, 1);
  g_assert_cmpstr (pages->pins.at[0], ==, AWKWARD);
  g_assert_cmpstr (pages->view.page, ==, "events");
  g_assert_cmpstr (pages->view.order, ==, "busy");
  g_assert_cmpstr (pages->view.colouring, ==, "name");
  g_assert_cmpstr (pages->view.workload, ==, AWKWARD);
  g_assert_true (pages->view.view.to == 6 && sl_range_is_empty (pages->view.range));
}

static void
test_growth (void)
{
  g_autoptr (SlBookmarkStore) tiny = open_bookmarks ("t", 1, 16, 0), early = open_bookmarks ("t", 1, 1000, 0),
                              late = open_bookmarks ("t", 1, 5000, 0), last = open_bookmarks ("t", 1, 900000, 0);

  mark (tiny, "header", 1);
  mark (late, "late", 3);
  mark (early, "early", 2);
  mark (last, "last", 4);
  assert_told (tell_marks (last), "early@2 late@3 last@4 ");
  mark (last, "late", 5);
  assert_told (tell_marks (late), "early@2 last@4 late@5 ");
  g_assert_true (sl_bookmark_store_remove_mark (late, "early", NULL));
  assert_told (tell_marks (last), "last@4 late@5 ");
}

static void
test_tick_rate (void)
{
  g_autoptr (SlBookmarkStore) guessed = open_bookmarks ("t", 1, 1000, 1000000000),
                              given = open_bookmarks ("t", 1, 1000, 2500000000);

  mark (guessed, "m", 1000);
  assert_told (tell_marks (given), "m@400 ");
}

static gpointer
mark_often (gpointer bookmarks)
{
  for (int i = 0; i < 25; i++)
    {
      g_autofree char *id = g_uuid_string_random ();

      mark (bookmarks, id, i);
    }
  return NULL;
}

static void
test_two_writers (void)
{
  g_autoptr (SlBookmarkStore) one = open_bookmarks ("t", 1, 1000, 0), two = open_bookmarks ("t", 1, 1000, 0);
  GThread *thread = g_thread_new ("two", mark_often, two);

  mark_often (one);
  g_thread_join (thread);
  g_assert_true (sl_bookmark_store_read (one, NULL));
  g_assert_cmpuint (sl_bookmark_store_peek (one)->marks.len, ==, 50);
  g_free (find_only_file ());
}

/* This text is version 1 as it was released, and must open whole in every later one. */
static void
test_version_1 (void)
{
  g_autoptr (SlBookmarkStore) bookmarks = open_bookmarks ("t", 1, 1000, 0);
  const SlBookmarks *pages = sl_bookmark_store_peek (bookmarks);
  g_autofree char *after = NULL;

  mark (bookmarks, "replaced", 1);

  g_autofree char *path = find_only_file ();

  g_autofree char *trace_path = g_build_filename (g_get_user_data_dir (), "t", NULL), *trace = NULL;

  g_assert_true (g_file_get_contents (trace_path, &trace, NULL, NULL));

  g_autofree char *digest = g_compute_checksum_for_string (G_CHECKSUM_SHA256, trace, -1),
                  *name = g_strconcat ("/001000-", digest, ".ini", NULL);

  g_assert_true (g_str_has_suffix (path, name));
  g_file_set_contents (path,
                       "[Spanlight]\nversion=1\n\n"
                       "[Mark 5e3c]\ntime=3818496;42483456\nnote=cache "
                       "miss\nname=storage.read\nrow=21/0/Goroutine/\nlane=3\ncolour=red\n\n"
                       "[Pin 0123456789abcdef]\nrow=0/0/Thread/swapper\n\n"
                       "[View]\npage=timeline\ntime=0;1546598400\nrange=5;9\nrow=20/0/Goroutine/\n",
                       -1, NULL);
  assert_told (tell_marks (bookmarks), "5e3c@3818496 ");
  g_assert_cmpstr (pages->marks.at[0].note, ==, "cache miss");
  g_assert_cmpstr (pages->marks.at[0].name, ==, "storage.read");
  g_assert_cmpstr (pages->marks.at[0].row, ==, "21/0/Goroutine/");
  g_assert_cmpstr (pages->pins.at[0], ==, "0/0/Thread/swapper");
  g_assert_cmpstr (pages->view.top_row, ==, "20/0/Goroutine/");
  g_assert_true (pages->marks.at[0].lane == 3 && pages->view.view.to == 1546598400 && pages->view.range.from == 5);

  mark (bookmarks, "5e3c", 1);
  g_file_get_contents (path, &after, NULL, NULL);
  g_assert_nonnull (strstr (after, "colour=red"));
}

static void
test_strange_files (void)
{
  static const char *const cases[][2] = {
    { "[Spanlight]\nversion=2\n", "*newer version*" },
    { "", "*no version*" },
    { "\xff\xfe junk", "*left as it is*" },
    { "[Spanlight]\nversion=1\n[Mark a]\ntime=1\n", "*[Mark a]*" },
    { "[Spanlight]\nversion=1\n[Mark a]\ntime=1;9223372036854775807\n", "*[Mark a]*" },
    { "[Spanlight]\nversion=1\n[Mark a]\ntime=1;2\nnote=\xff\n", "*[Mark a]*" },
  };
  g_autoptr (SlBookmarkStore) bookmarks = open_bookmarks ("t", 1, 1000, 0);

  mark (bookmarks, "m", 1);

  g_autofree char *path = find_only_file ();

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GError) error = NULL;
      g_autofree char *after = NULL;

      g_file_set_contents (path, cases[i][0], -1, NULL);
      g_assert_false (sl_bookmark_store_read (bookmarks, &error));
      g_assert_true (g_pattern_match_simple (cases[i][1], error->message) && strstr (error->message, path) != NULL);
      g_assert_true (g_utf8_validate (error->message, -1, NULL));
      g_assert_false (sl_bookmark_store_pin (bookmarks, "row", TRUE, NULL));
      g_file_get_contents (path, &after, NULL, NULL);
      g_assert_cmpstr (after, ==, cases[i][0]);
    }
}

int
main (int argc, char **argv)
{
  init_tests (&argc, &argv);
  g_test_add_func ("/bookmarks/round-trip", test_round_trip);
  g_test_add_func ("/bookmarks/growth", test_growth);
  g_test_add_func ("/bookmarks/tick-rate", test_tick_rate);
  g_test_add_func ("/bookmarks/two-writers", test_two_writers);
  g_test_add_func ("/bookmarks/version-1", test_version_1);
  g_test_add_func ("/bookmarks/strange-files", test_strange_files);
  return g_test_run ();
}
