/* Ninja's log, a build's folder, and the findings of a build. */

#include <unistd.h>

#include "analysis/findings/sl-overview.h"
#include "support/answers.h"
#include "support/boot-answers.h"
#include "support/log-answers.h"

#define HEADING "# ninja log v5\n"
/* @date is in milliseconds, and has five digits. */
#define EDGE(start, end, date, output) #start "\t" #end "\t17000000" #date "000000\t" output "\t" #start #end "\n"

static char *
tell_names (SlStore *store)
{
  g_autoptr (SlStats) stats = compute_stats (store, "region name");
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);

  for (guint i = 0; i < stats->rows->len; i++)
    g_ptr_array_add (names, g_strdup (((const SlStatsRow *) stats->rows->pdata[i])->keys[0]));
  return join_sorted (names);
}

static void
test_last_build (void)
{
  static const char *const cases[][3] = {
    { HEADING EDGE (0, 500, 10500, "a") EDGE (0, 500, 10500, "a too") EDGE (500, 600, 10600, "b c"), "a | b c", "" },
    { HEADING EDGE (0, 500, 10500, "a") EDGE (0, 100, 20100, "b"), "b", "2 builds" },
    /* Only the dates show this one. */
    { HEADING EDGE (0, 100, 10100, "a") EDGE (0, 200, 10200, "b") EDGE (0, 500, 20500, "c") EDGE (500, 600, 20600, "a"),
      "a | c", "2 builds" },
    { HEADING EDGE (0, 100, 10100, "a") EDGE (0, 500, 20500, "c") EDGE (500, 600, 20600, "a"), "a | c", "2 builds" },
    { HEADING "0\t100\t0\ta\t1\n0\t200\t0\ta\t1\n200\t300\t0\tb\t2\n", "a | b", "2 builds" },
    /* The first command left its output alone, in the first build and in a later one. */
    { HEADING EDGE (0, 100, 01000, "a") EDGE (0, 200, 20200, "b") EDGE (200, 300, 20300, "c"), "a | b | c", "" },
    { HEADING EDGE (0, 100, 10100, "a") EDGE (0, 900, 10900, "b") EDGE (0, 50, 10100, "a") EDGE (0, 200, 20200, "b"),
      "a | b", "2 builds" },
    { "# ninja log v7\n" EDGE (0, 5000, 10000, "a") EDGE (5000, 5010, 15000, "b") EDGE (5010, 9000, 15010, "c"),
      "a | b | c", "" },
    { HEADING EDGE (300, 400, 20400, "c") EDGE (0, 900, 10900, "old") EDGE (0, 300, 20300, "b")
          EDGE (0, 100, 20100, "a"),
      "a | b | c", "rewritten" },
    { HEADING EDGE (0, 100, 10100, "a") "100\t200\t17", "a", "cut or damaged" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (SlStore) store = open_text (cases[i][0]);

      assert_told (tell_names (store), cases[i][1]);
      if (cases[i][2][0] != '\0')
        assert_warns (store, cases[i][2]);
      else
        assert_told (tell_warnings (store), "");
    }
  assert_refused (HEADING, SL_ERROR_ABSENT, "Run the build");
}

static void
save (const char *folder, const char *name, const char *text)
{
  g_autofree char *path = g_build_filename (folder, name, NULL), *parent = g_path_get_dirname (path),
                  *content = requote (text);

  g_assert_cmpint (g_mkdir_with_parents (parent, 0700), ==, 0);
  g_assert_true (g_file_set_contents (path, content, -1, NULL));
}

#define SPAN(name, start, length, detail)                                                                              \
  "{'ph':'X','name':'" name "','ts':" #start "000,'dur':" #length "000,'args':{'detail':'" detail "'}},"
#define COMPILATION(spans, date)                                                                                       \
  "{'traceEvents':[" spans "{'ph':'X','name':'ExecuteCompiler','ts':0,'dur':900000},"                                  \
  "{'ph':'X','name':'Total Source','ts':0,'dur':5,'args':{'count':1,'avg ms':0}}],'beginningOfTime':17000000" #date    \
  "000}"

static char *
save_folder (const char *name, gboolean has_log)
{
  char *folder = g_build_filename (g_get_user_data_dir (), name, NULL);
  g_autofree char *loop = g_build_filename (folder, "obj", "loop", NULL);

  if (has_log)
    save (folder, ".ninja_log",
          HEADING EDGE (0, 1000, 11000, "obj/a.cpp.o") EDGE (0, 1001, 11001, "obj/b.o")
              EDGE (0, 1002, 11002, "obj/cached.o") EDGE (1002, 4000, 14000, "app"));
  save (folder, "obj/a.cpp.json",
        COMPILATION (SPAN ("Source", 20, 100, "/usr/bin/../include/v") SPAN ("Source", 10, 300, "./x.h")
                         SPAN ("InstantiateClass", 410, 50, "T<T<int>>") SPAN ("InstantiateClass", 400, 200, "T<char>"),
                     10050));
  save (folder, "obj/b.json",
        COMPILATION ("{'ph':'b','cat':'Source','name':'Source','id':0,'ts':0,'args':{'detail':'x.h'}},{'ph':'e','cat':'"
                     "Source','name':'Source','id':0,'ts':200000},",
                     10150));
  save (folder, "obj/cached.json", COMPILATION ("", 01000));
  save (folder, "obj/cut.json", "{'traceEvents':[{'ph':'X','na");
  save (folder, "compile_commands.json", "[{'file':'a.cpp'}]");
  g_assert_cmpint (symlink ("..", loop), ==, 0);
  return folder;
}

static void
test_folder (void)
{
  g_autofree char *folder = save_folder ("with-log", TRUE);
  g_autoptr (SlStore) store = open_file (folder, NULL);
  g_autoptr (SlDetails) header = load_details (store, "Source");
  g_autofree char *paths = tell_stats (store, "region path");

  g_assert_cmpint (header->ref.start, ==, 60000000);
  g_assert_cmpstr (sl_labels_find (header->labels, "detail"), ==, "./x.h");
  g_assert_cmpstr (header->workload, ==, ".o");
  g_assert_nonnull (
      strstr (paths, "obj/b.o 1 1001000000 101000000 0 | obj/b.o;ExecuteCompiler 1 900000000 700000000 0"));
  g_assert_true (g_str_has_suffix (paths, "obj/cached.o 1 1002000000 1002000000 0"));
  assert_told (tell_stacks (store, "wall", (SlRange){ 100000000, 101000000 }),
               "obj/a.cpp.o;ExecuteCompiler;Source ./x.h;Source /usr/bin/../include/v 1000000 | obj/b.o 1000000 | "
               "obj/cached.o 1000000");
  assert_warns (store, "cut.json is cut or damaged");
  assert_warns (store, "were left out: 1.");
}

static void
test_folder_without_log (void)
{
  g_autofree char *folder = save_folder ("without-log", FALSE);
  g_autoptr (SlStore) store = open_file (folder, NULL);

  g_assert_cmpint (sl_store_get_status (store).duration, ==, G_GINT64_CONSTANT (10050000000));
  assert_told (tell_names (store), "ExecuteCompiler | InstantiateClass | Source");
}

static void
test_findings (void)
{
  g_autofree char *folder = save_folder ("findings", TRUE);
  g_autoptr (SlStore) store = open_file (folder, NULL);
  g_autoptr (SlQuery) query = sl_query_new ();
  g_autoptr (SlOverview) overview = sl_overview_compute (store, query, &(SlPass){ 0 }, NULL, NULL);
  g_autoptr (GPtrArray) titles = g_ptr_array_new_with_free_func (g_free);

  for (guint i = 0; i < overview->findings.all->len; i++)
    if (g_str_equal (((const SlFinding *) overview->findings.all->pdata[i])->key, "build"))
      g_ptr_array_add (titles, g_strdup (((const SlFinding *) overview->findings.all->pdata[i])->title));
  assert_told (join_sorted (titles), "Instantiating T<> takes 200 ms over all files. | "
                                     "On average only 1.5 jobs ran at once, though at times 3 did. | "
                                     "Reading the header x.h takes 500 ms over all files. | "
                                     "app ran alone for 3.00 s, at the end of the build.");
}

/* They are opened again for each read. */
static void
test_many_files (void)
{
  g_autofree char *folder = g_build_filename (g_get_user_data_dir (), "many", NULL);

  for (guint i = 0; i < 50; i++)
    {
      g_autofree char *name = g_strdup_printf ("%u.json", i);

      save (folder, name, COMPILATION (SPAN ("Source", 1, 2, "x.h"), 10000));
    }

  g_autoptr (SlStore) store = open_file (folder, NULL);
  g_autoptr (GError) error = NULL;

  assert_told (tell_stats (store, "region label:detail"), "x.h 50 100000000 100000000 0");
  save (folder, "7.json", COMPILATION (SPAN ("Source", 1, 2, "other.h"), 10000));
  g_assert_null (sl_store_get_segment (store, 0, NULL, &error));
  g_assert_nonnull (strstr (error->message, "changed"));
}

int
main (int argc, char **argv)
{
  init_tests (&argc, &argv);
  g_test_add_func ("/builds/last-build", test_last_build);
  g_test_add_func ("/builds/folder", test_folder);
  g_test_add_func ("/builds/folder-without-log", test_folder_without_log);
  g_test_add_func ("/builds/findings", test_findings);
  g_test_add_func ("/builds/many-files", test_many_files);
  return g_test_run ();
}
