/* The window for everybody: with a screen reader, by keyboard alone, on a small screen and with large text. */

#include "gui/driver.h"
#include "support/widget-tree.h"
#include "widgets/common/sl-chart.h"
#include "widgets/common/sl-wrap-box.h"
#include "widgets/overview/sl-overview-view.h"
#include "widgets/timeline/sl-minimap.h"

static const SlStoreOptions defaults;

static char *
sample_path (const char *name)
{
  return g_build_filename (g_getenv ("SPANLIGHT_SAMPLES"), name, NULL);
}

static SlWindow *
open_sample (const char *name)
{
  g_autofree char *path = sample_path (name);
  SlWindow *window = driver_open (path, &defaults);

  AWAIT (sl_session_peek (sl_window_get_session (window))->state == SL_READ_ALL);
  return window;
}

static gboolean
is_named (GtkWidget *widget)
{
  g_autofree char *text = collect_text (widget);

  /* A button or a row is named by its text, and a part of an entry or a menu button by the whole. */
  return gtk_test_accessible_has_property (GTK_ACCESSIBLE (widget), GTK_ACCESSIBLE_PROPERTY_LABEL)
         || gtk_test_accessible_has_relation (GTK_ACCESSIBLE (widget), GTK_ACCESSIBLE_RELATION_LABELLED_BY)
         || (text[0] != '\0' && !GTK_IS_LIST_VIEW (widget))
         || ((GTK_IS_TEXT (widget) || GTK_IS_MENU_BUTTON (gtk_widget_get_parent (widget)))
             && is_named (gtk_widget_get_parent (widget)));
}

static guint
check_names (GtkWidget *widget)
{
  gboolean needs_name =
      SL_IS_CHART (widget)
          ? gtk_accessible_get_accessible_role (GTK_ACCESSIBLE (widget)) != GTK_ACCESSIBLE_ROLE_PRESENTATION
          : GTK_IS_BUTTON (widget) || GTK_IS_CHECK_BUTTON (widget) || GTK_IS_TEXT (widget) || GTK_IS_LIST_VIEW (widget)
                || GTK_IS_PROGRESS_BAR (widget);
  guint n_checked = needs_name;

  if (!gtk_widget_get_mapped (widget))
    return 0;
  if (needs_name && !is_named (widget))
    {
      g_autoptr (GString) path = g_string_new (NULL);

      for (GtkWidget *outer = widget; outer != NULL; outer = gtk_widget_get_parent (outer))
        g_string_append_printf (path, " %s", G_OBJECT_TYPE_NAME (outer));
      g_test_message ("No name:%s", path->str);
      g_test_fail ();
    }
  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    n_checked += check_names (child);
  return n_checked;
}

static void
check_page (SlWindow *window, const char *page)
{
  GtkRequisition least;

  g_assert_cmpuint (check_names (GTK_WIDGET (window)), >, 3);
  gtk_widget_get_preferred_size (GTK_WIDGET (window), &least, NULL);
  if (least.width > 1024 || least.height > 600)
    g_test_fail_printf ("%s needs %d by %d pixels", page, least.width, least.height);
}

static void
test_pages (gconstpointer name)
{
  g_autofree char *path = sample_path (name);
  SlWindow *window = open_sample (name);
  SlSession *session = sl_window_get_session (window);

  sl_window_compare_with (window, (const char *const[]){ path, NULL });
  AWAIT (sl_session_peek (sl_session_get_other (session))->state == SL_READ_ALL);
  for (SlPage page = 0; page < SL_N_PAGES; page++)
    {
      driver_do ("key alt+%u sleep 0.4", page + 1);
      check_page (window, sl_page_names[page]);
    }
  driver_close (window);
}

static void
test_welcome (void)
{
  SlWindow *window = driver_open_files ((const char *const[]){ NULL }, &defaults);

  check_page (window, "The welcome page");

  GtkWidget *nameless = gtk_button_new ();

  gtk_box_append (find_widget (window, GTK_TYPE_BOX), nameless);
  g_assert_false (is_named (nameless));
  driver_close (window);
}

static void
test_narrow_overview (void)
{
  SlWindow *window = open_sample ("frames.pftrace.zst");

  driver_do ("getwindowfocus windowsize 1024 600 key alt+0");
  AWAIT (gtk_widget_get_width (GTK_WIDGET (window)) <= 1024 && driver_shows (window, "|Heaviest names|")
         && driver_shows (window, "|Open in Workloads|"));
  driver_do ("sleep 0.3");

  GtkAdjustment *across = gtk_scrolled_window_get_hadjustment (
      find_widget (find_widget (window, SL_TYPE_OVERVIEW_VIEW), GTK_TYPE_SCROLLED_WINDOW));

  g_assert_cmpfloat (gtk_adjustment_get_upper (across), ==, gtk_adjustment_get_page_size (across));
  driver_close (window);
}

/* A range and a brush each put a chip into the toolbar, which then has too much for one line. */
static void
test_crowded_toolbar (void)
{
  SlWindow *window = open_sample ("kv-server.trace.zst");
  SlSession *session = sl_window_get_session (window);
  SlRange all = sl_view_state_get_extent (session->view);
  GtkWidget *toolbar = find_widget (window, SL_TYPE_WRAP_BOX);
  graphene_rect_t controls;

  driver_do ("getwindowfocus windowsize 1024 600 key alt+1");
  AWAIT (gtk_widget_get_width (GTK_WIDGET (window)) <= 1024 && gtk_widget_get_width (toolbar) < 800);

  int one_line = gtk_widget_get_height (toolbar);

  sl_view_state_set_range (session->view, (SlRange){ all.to / 7, all.to / 3 });
  sl_view_state_set_row (session->view, "RAFT", (SlBrush){ { 1234, 5678901 }, SL_RANGE_ALL });
  AWAIT (gtk_widget_get_height (toolbar) > one_line);
  check_page (window, "A crowded toolbar");
  g_assert_true (gtk_widget_compute_bounds (gtk_widget_get_last_child (toolbar), toolbar, &controls));
  g_assert_cmpfloat (controls.origin.y, >=, one_line);
  g_assert_cmpfloat (controls.origin.x + controls.size.width, ==, gtk_widget_get_width (toolbar));

  sl_view_state_clear_brush (session->view);
  sl_view_state_set_range (session->view, SL_RANGE_EMPTY);
  AWAIT (gtk_widget_get_height (toolbar) == one_line);
  driver_close (window);
}

static void
test_range_by_keys (void)
{
  SlWindow *window = open_sample ("clang.json.zst");
  SlSession *session = sl_window_get_session (window);
  SlRange all = sl_view_state_get_extent (session->view);
  gint64 step = (all.to - all.from) / 100;

  for (int i = 0; i < 60 && !SL_IS_MINIMAP (gtk_root_get_focus (GTK_ROOT (window))); i++)
    driver_do ("key shift+Tab");
  driver_do ("key Right Right Right Left shift+Left");
  g_assert_cmpint (sl_view_state_peek (session->view)->range.from, ==, all.from + 2 * step);
  g_assert_cmpint (sl_view_state_peek (session->view)->range.to, ==, all.to - step);

  /* Back undoes Escape, and the turning of a page. */
  driver_do ("key Escape alt+3");
  g_assert_true (sl_range_is_empty (sl_view_state_peek (session->view)->range));
  driver_do ("key alt+Left alt+Left");
  g_assert_cmpint (sl_view_state_peek (session->view)->page, ==, SL_PAGE_TIMELINE);
  g_assert_cmpint (sl_view_state_peek (session->view)->range.to, ==, all.to - step);
  driver_close (window);
}

static gboolean
comes_before (SlWindow *window, const char *first, const char *second)
{
  g_autofree char *text = collect_text (find_widget (window, GTK_TYPE_COLUMN_VIEW));

  return strstr (text, first) != NULL && strstr (text, second) != NULL && strstr (text, first) < strstr (text, second);
}

static void
test_sorting_by_keys (void)
{
  SlWindow *window = open_sample ("kv-server.trace.zst");

  driver_do ("key alt+3");
  AWAIT (comes_before (window, "|LDR|", "|0e77"));
  driver_do ("key shift+F10 sleep 0.3 key a sleep 0.3");
  AWAIT (driver_shows (window, "|Sort Ascending By|Workload|"));
  driver_do ("key Down Return");
  AWAIT (comes_before (window, "|0e77", "|LDR|"));
  driver_close (window);
}

static gboolean
speaks (gpointer widget, const char *label)
{
  g_autofree char *other = gtk_test_accessible_check_property (widget, GTK_ACCESSIBLE_PROPERTY_LABEL, label);

  return other == NULL;
}

static void
test_spoken_headings (void)
{
  SlWindow *window = open_sample ("kv-server.trace.zst");
  SlTimelineView *timeline = driver_await_timeline (window);

  for (int i = 0; i < 20 && !speaks (timeline, "Processors, a folded group"); i++)
    driver_do ("key Down");
  g_assert_true (speaks (timeline, "Processors, a folded group"));
  driver_do ("key Return");
  g_assert_true (speaks (timeline, "Processors, an open group"));
  driver_close (window);
}

int
main (int argc, char **argv)
{
  static const char *const samples[] = { "kv-server.trace.zst", "shop.nettrace.zst", "gallery.jsonl.zst",
                                         "simulated-freebsd.zst", "block-go1.15.pb.gz" };

  g_setenv ("GTK_A11Y", "test", TRUE);
  driver_init (&argc, &argv);
  for (gsize i = 0; i < G_N_ELEMENTS (samples); i++)
    {
      g_autofree char *name = g_strconcat ("/access/pages/", samples[i], NULL);
      g_test_add_data_func (name, samples[i], test_pages);
    }
  g_test_add_func ("/access/narrow-overview", test_narrow_overview);
  g_test_add_func ("/access/crowded-toolbar", test_crowded_toolbar);
  g_test_add_func ("/access/welcome", test_welcome);
  g_test_add_func ("/access/range-by-keys", test_range_by_keys);
  g_test_add_func ("/access/sorting-by-keys", test_sorting_by_keys);
  g_test_add_func ("/access/spoken-headings", test_spoken_headings);
  return g_test_run ();
}
