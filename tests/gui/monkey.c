/* Random keys, clicks, drags and actions in the real window, which also closes windows and opens files while they load.
 * A warning, a crash, a sanitizer's report, a window that is too large for a small screen or an object of ours that
 * outlives the windows fails it.
 *
 * MONKEY_ACTIONS and MONKEY_SEED choose a longer or another run. What background work has finished varies between runs.
 */

#include "gui/driver.h"
#include "support/answers.h"
#include "support/fixtures.h"
#include "widgets/common/sl-actions.h"
#include "writers/go-simulation.h"
#include "writers/net-simulation.h"

static GRand *dice;
static GPtrArray *paths;
static GHashTable *living; /* our objects */
static void (*construct_object) (GObject *object);

static int
roll (gsize n)
{
  return g_rand_int_range (dice, 0, (gint32) n);
}

#define PICK(array) ((array)[roll (G_N_ELEMENTS (array))])

static void
add_trace (GBytes *bytes)
{
  g_autofree char *name = g_strdup_printf ("trace-%u", paths->len);

  g_ptr_array_add (paths, save_bytes (name, bytes));
  g_bytes_unref (bytes);
}

static void
list_traces (void)
{
  static const char *const formats[] = { "go",    "nettrace", "tslog",    "initcall", "systemd", "perf",   "cpuprofile",
                                         "ninja", "otlp",     "perfetto", "pprof",    "folded",  "chrome", "tracing" };
  static const char *const samples[] = { "simulated-freebsd.zst", "gallery.jsonl.zst",
                                         "clang.json.zst",        "kv-server-cpu.pb.gz",
                                         "debian.boot.zst",       "library-build",
                                         "shop.otlp.zst",         "absent" };

  paths = g_ptr_array_new_with_free_func (g_free);
  for (gsize i = 0; i < G_N_ELEMENTS (samples); i++)
    g_ptr_array_add (paths, g_build_filename (g_getenv ("SPANLIGHT_SAMPLES"), samples[i], NULL));
  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++)
    {
      g_autoptr (GPtrArray) fixtures = list_fixtures (formats[i]);

      add_trace (g_bytes_new_from_bytes (fixtures->pdata[0], 0, g_bytes_get_size (fixtures->pdata[0]) - i % 2 * 9));
    }
  for (guint32 seed = 1; seed <= 4; seed++)
    {
      add_trace (
          go_simulate (&(GoSimulation){ seed, 26, 30, 4, (guint64) seed * 500000, 200000, 3000, 0, TRUE }, NULL, NULL));
      add_trace (
          net_simulate (&(NetSimulation){ seed, { 6 }, 4, (guint64) seed * 500000, 100000, seed % 4, 9000000 }, NULL));
    }
}

static const char *
pick_path (void)
{
  return paths->pdata[roll (paths->len)];
}

static void
note_end (gpointer unused, GObject *object)
{
  g_hash_table_remove (living, object);
}

/* Classes that are made from now on inherit this. Ours are all made and ended on the main thread. */
static void
note_beginning (GObject *object)
{
  construct_object (object);
  if (!g_str_has_prefix (G_OBJECT_TYPE_NAME (object), "Sl") || SL_IS_APPLICATION (object))
    return;
  g_hash_table_add (living, object);
  g_object_weak_ref (object, note_end, NULL);
}

static void
tell_of_survivor (gpointer object, gpointer value, gpointer unused)
{
  g_autoptr (GString) path = g_string_new (G_OBJECT_TYPE_NAME (object));

  while (GTK_IS_WIDGET (object) && (object = gtk_widget_get_parent (object)) != NULL)
    g_string_append_printf (path, " in %s", G_OBJECT_TYPE_NAME (object));
  g_test_message ("%s outlives the windows", path->str);
}

/* Dialogs go, and all windows but the last @n_kept. */
static void
close_windows (guint n_kept)
{
  GListModel *windows = gtk_window_get_toplevels ();

  for (guint i = g_list_model_get_n_items (windows); i-- > 0;)
    {
      g_autoptr (GtkWindow) window = g_list_model_get_item (windows, i);

      if (window != NULL && SL_IS_WINDOW (window) && n_kept > 0)
        n_kept--;
      else if (window != NULL && gtk_widget_get_visible (GTK_WIDGET (window)))
        gtk_window_close (window);
    }
}

static SlWindow *
get_window (void)
{
  GList *link = gtk_application_get_windows (GTK_APPLICATION (g_application_get_default ()));

  while (link != NULL && !SL_IS_WINDOW (link->data))
    link = link->next;
  return link != NULL ? link->data : NULL;
}

static void
open_window (void)
{
  /* The last traces are Go's and .NET's by turns, so two with one between them open as one. */
  guint way = (guint) roll (8), first = paths->len - 3 - (guint) roll (6);
  g_autoptr (GPtrArray) inputs = sl_inputs_new (
      way < 2 ? (const char *const[]){ paths->pdata[first], way == 0 ? paths->pdata[first + 2] : NULL, NULL }
              : (const char *const[]){ pick_path (), NULL });

  if (way == 1)
    sl_input_follow (inputs->pdata[0]);

  g_autoptr (SlDocument) document = sl_document_new (
      inputs, &(SlStoreOptions){ .segment_size = 30000, .memory = 2000000, .no_cache = roll (3) > 0 }, NULL);
  GtkWindow *window =
      sl_window_new (GTK_APPLICATION (g_application_get_default ()),
                     sl_application_get_options (SL_APPLICATION (g_application_get_default ())), document);

  gtk_window_set_default_size (window, 1024, 600);
  gtk_window_present (window);
}

static void
use_devices (void)
{
  static const char *const keys[] = {
    "Left",        "Right", "Up",    "Down",   "Tab",    "Tab",    "shift+Tab", "Return", "Escape", "Escape", "space",
    "w",           "s",     "a",     "d",      "f",      "r",      "m",         "p",      "h",      "comma",  "period",
    "bracketleft", "End",   "Next",  "ctrl+f", "ctrl+g", "ctrl+c", "ctrl+l",    "ctrl+m", "ctrl+p", "F9",     "Menu",
    "alt+Left",    "alt+1", "alt+1", "alt+2",  "alt+3",  "alt+4",  "alt+5",     "alt+6",
  };
  int y = 50 + roll (550), way = roll (10);

  /* GTK 4.8 warns of two things that no hand is quick enough for: a click on a tooltip, and closing a window within 50
   * ms of scrolling past an end. */
  driver_do ("mousemove %d %d", roll (1024), y);
  if (way < 4)
    driver_do ("key %s", PICK (keys));
  else if (way < 8)
    driver_do ("click --delay 5 --repeat %d %d sleep 0.05", 1 + roll (3) / 2, PICK (((int[]){ 1, 1, 1, 1, 3, 4, 5 })));
  else if (way < 9)
    driver_do ("keydown ctrl click --delay 5 --repeat 4 %d keyup ctrl sleep 0.05", 4 + roll (2));
  else
    driver_do ("mousedown 1 sleep 0.02 mousemove %d %d sleep 0.02 mouseup 1", roll (1024), y + roll (40));
}

static void
use_session (SlWindow *window, SlSession *session)
{
  static const char *const queries[] = { "", "", "a", "dur>1us", "/./", "kind:wait", "workload:e", "/(/", "level=4" };
  static const char *const rules[] = { "auto", "root", "task", "regex:^(.)", "label:workload" };
  g_autoptr (GSimpleActionGroup) actions = sl_actions_new (session);
  g_auto (GStrv) names = g_action_group_list_actions (G_ACTION_GROUP (actions));
  g_autoptr (SlRule) rule = sl_rule_parse (PICK (rules), NULL);
  const char *name = names[roll (g_strv_length (names))];
  int way = roll (12);

  if (way == 0)
    sl_view_state_set_search (session->view, PICK (queries));
  else if (way == 1 && sl_store_get_profile (sl_session_get_store (session)) == NULL)
    sl_document_set_workload (session->document, rule);
  else if (way == 2)
    sl_window_compare_with (
        window,
        (const char *const[]){
            roll (2) ? pick_path () : sl_input_get_path (sl_document_get_inputs (session->document)->pdata[0]), NULL });
  else if (g_action_group_get_action_parameter_type (G_ACTION_GROUP (actions), name) == NULL)
    g_action_group_activate_action (G_ACTION_GROUP (actions), name, NULL);
}

static void
act (void)
{
  SlWindow *window = get_window ();
  int way = roll (100);

  if (window == NULL || way < 4)
    open_window ();
  else if (way < 6)
    gtk_window_close (GTK_WINDOW (window));
  else if (way < 9)
    gtk_widget_activate_action (GTK_WIDGET (window), roll (2) ? "win.reload" : "win.stop", NULL);
  else if (way < 55 && find_widget (window, SL_TYPE_TIMELINE_VIEW) != NULL)
    use_session (window, sl_window_get_session (window));
  else
    use_devices ();
}

static void
assert_fits_screen (GtkWidget *window)
{
  int least;

  gtk_widget_measure (window, GTK_ORIENTATION_HORIZONTAL, -1, &least, NULL, NULL, NULL);
  g_assert_cmpint (least, <=, 1024);
  gtk_widget_measure (window, GTK_ORIENTATION_VERTICAL, 1024, &least, NULL, NULL, NULL);
  g_assert_cmpint (least, <=, 600);
}

static guint
get_setting (const char *name, guint otherwise)
{
  return g_getenv (name) != NULL ? (guint) g_ascii_strtoull (g_getenv (name), NULL, 10) : otherwise;
}

static void
test_monkey (void)
{
  guint n_with_trace = 0, most_living = 0, n_actions = get_setting ("MONKEY_ACTIONS", 400);

  dice = g_rand_new_with_seed (get_setting ("MONKEY_SEED", 1));
  list_traces ();
  for (guint i = 0; i < n_actions; i++)
    {
      act ();
      for (int n_turns = roll (20); n_turns > 0; n_turns--)
        driver_turn (G_MAXINT64, "");
      close_windows (2);
      if (get_window () != NULL)
        assert_fits_screen (GTK_WIDGET (get_window ()));
      n_with_trace += get_window () != NULL && find_widget (get_window (), SL_TYPE_TIMELINE_VIEW) != NULL;
      most_living = MAX (most_living, g_hash_table_size (living));
    }
  g_assert_cmpuint (n_with_trace, >, n_actions / 2);
  g_assert_cmpuint (most_living, >, 0);
  close_windows (0);

  /* Cancelled jobs free what they hold on their own threads. */
  gint64 later = g_get_monotonic_time () + (gint64) 2 * G_USEC_PER_SEC;

  AWAIT (g_get_monotonic_time () > later && !g_main_context_pending (NULL));
  g_hash_table_foreach (living, tell_of_survivor, NULL);
  g_assert_cmpuint (g_hash_table_size (living), ==, 0);
  g_ptr_array_unref (paths);
  g_rand_free (dice);
}

int
main (int argc, char **argv)
{
  GObjectClass *object_class = g_type_class_ref (G_TYPE_OBJECT);

  living = g_hash_table_new (NULL, NULL);
  construct_object = object_class->constructed;
  object_class->constructed = note_beginning;
  driver_init (&argc, &argv);
  g_test_add_func ("/monkey/random-actions", test_monkey);
  return g_test_run ();
}
