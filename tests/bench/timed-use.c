/* timed-use MODE [TRACE]: the real application at 1920×1080, watched from inside. It prints milliseconds.
 *
 *     open    until every figure is final, and the main loop's longest stall meanwhile
 *     pan     the 99th percentile of frames, at the worst zoom and at all
 *     use     a jump, and the decoding of its segment; the longest stalls while searching and regrouping
 *     bare    the 99th percentile of the frames of a window that repaints one image */

#include "desktop/sl-application.h"
#include "desktop/sl-window.h"
#include "sl-program.h"
#include "support/widget-tree.h"
#include "widgets/timeline/sl-timeline-view.h"

#define WIDTH 1920
#define HEIGHT 1080
#define N_PANS 100
#define N_ZOOMS 20
#define ZOOM_BETWEEN_LEVELS 4
#define N_JUMPS 21

#define AWAIT(condition)                                                                                               \
  while (!(condition))                                                                                                 \
  g_main_context_iteration (NULL, TRUE)

static GArray *frames;
static gint64 frame_start, poll_end, longest_stall;

static gint64
now (void)
{
  return g_get_monotonic_time ();
}

static int
compare_times (gconstpointer a, gconstpointer b)
{
  return SL_COMPARE (*(const gint64 *) a, *(const gint64 *) b);
}

/* Of the times from @first on, which it sorts. */
static double
get_percentile (GArray *times, guint first, guint percent)
{
  qsort (&g_array_index (times, gint64, first), times->len - first, sizeof (gint64), compare_times);

  guint rank = ((times->len - first) * percent + 99) / 100;

  return (double) g_array_index (times, gint64, first + rank - 1) / 1000;
}

static int
timed_poll (GPollFD *fds, guint n_fds, int timeout)
{
  longest_stall = poll_end != 0 ? MAX (longest_stall, now () - poll_end) : 0;

  if (poll_end != 0 && now () - poll_end > 50 * G_TIME_SPAN_MILLISECOND)
    g_debug ("a stall of %.1f, in which the last frame took %.1f", (double) (now () - poll_end) / 1000,
             frames->len > 0 ? (double) g_array_index (frames, gint64, frames->len - 1) / 1000 : 0);

  int result = g_poll (fds, n_fds, timeout);

  poll_end = now ();
  return result;
}

static void
print_stall (void)
{
  g_print (" %.1f", (double) longest_stall / 1000);
  poll_end = 0;
}

static void
begin_frame (GdkFrameClock *clock, gpointer unused)
{
  frame_start = now ();
}

static void
end_frame (GdkFrameClock *clock, gpointer unused)
{
  gdk_display_sync (gdk_display_get_default ());
  g_array_append_vals (frames, &(gint64){ now () - frame_start }, 1);
}

static void
await_frame (GtkWidget *widget)
{
  guint before = frames->len;

  gtk_widget_queue_draw (widget);
  AWAIT (frames->len > before);
}

static void
show (GtkWindow *window)
{
  frames = g_array_new (FALSE, FALSE, sizeof (gint64));
  gtk_window_set_default_size (window, WIDTH, HEIGHT);
  gtk_window_present (window);
  g_signal_connect (gtk_widget_get_frame_clock (GTK_WIDGET (window)), "before-paint", G_CALLBACK (begin_frame), NULL);
  g_signal_connect_after (gtk_widget_get_frame_clock (GTK_WIDGET (window)), "after-paint", G_CALLBACK (end_frame),
                          NULL);
}

static void
draw_image (GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer image)
{
  cairo_set_source_surface (cr, image, 0, 0);
  cairo_paint (cr);
}

/* Through cairo, which is the quickest way with this renderer: a GtkPicture takes several times as long. */
static void
time_bare (GtkApplication *application)
{
  cairo_surface_t *image = cairo_image_surface_create (CAIRO_FORMAT_ARGB32, WIDTH, HEIGHT);
  GtkWidget *window = adw_application_window_new (application), *area = gtk_drawing_area_new ();

  memset (cairo_image_surface_get_data (image), 0xff, (gsize) WIDTH * HEIGHT * 4);
  cairo_surface_mark_dirty (image);
  gtk_drawing_area_set_draw_func (GTK_DRAWING_AREA (area), draw_image, image, (GDestroyNotify) cairo_surface_destroy);
  adw_application_window_set_content (ADW_APPLICATION_WINDOW (window), area);
  show (GTK_WINDOW (window));
  for (guint i = 0; i < 3 * N_PANS; i++)
    await_frame (area);
  g_debug ("median %.1f", get_percentile (frames, 10, 50));
  g_print ("%.1f", get_percentile (frames, 10, 99));
}

static gint64
get_length (SlSession *session)
{
  return sl_view_state_peek (session->view)->view.to - sl_view_state_peek (session->view)->view.from;
}

/* From the whole trace down to microseconds, it pans at each level and zooms on to the next. */
static void
time_frames (SlSession *session, GtkWidget *timeline)
{
  double worst = 0;

  sl_view_state_set_view (session->view, sl_view_state_get_extent (session->view));
  AWAIT (sl_timeline_view_is_settled (SL_TIMELINE_VIEW (timeline)));
  for (g_array_set_size (frames, 0); get_length (session) > 10000;)
    {
      guint first = frames->len;

      for (guint i = 0; i < N_PANS + N_ZOOMS; i++)
        {
          if (i < N_PANS)
            sl_view_state_pan (session->view, i < N_PANS / 2 ? 0.02 : -0.02);
          else
            sl_view_state_zoom (session->view, pow (ZOOM_BETWEEN_LEVELS, -1.0 / N_ZOOMS),
                                sl_view_state_peek (session->view)->view.from + get_length (session) / 2);
          await_frame (timeline);
        }
      g_debug ("%s: median %.1f, p99 %.1f", sl_humanize_duration (get_length (session)).text,
               get_percentile (frames, first, 50), get_percentile (frames, first, 99));
      worst = MAX (worst, get_percentile (frames, first, 99));
    }
  g_print ("%.1f %.1f", worst, get_percentile (frames, 0, 99));
}

static void
regroup (SlSession *session, const char *rule_text)
{
  g_autoptr (SlRule) rule = sl_rule_parse (rule_text, NULL);

  sl_document_set_workload (session->document, rule);
}

static void
time_stalls (SlSession *session, GtkWidget *timeline)
{
  const SlDocumentState *known = sl_session_peek (session);

  /* The search bar and the page are opened first, as a user opens them. */
  sl_view_state_set_view (session->view, sl_view_state_get_extent (session->view));
  gtk_widget_activate_action (timeline, "view.search", NULL);
  await_frame (timeline);
  AWAIT (sl_timeline_view_is_settled (SL_TIMELINE_VIEW (timeline)));
  poll_end = 0;
  sl_view_state_set_search (session->view, "dur>=0");
  AWAIT (sl_searcher_peek (session->searcher)->is_done);
  print_stall ();

  sl_view_state_set_search (session->view, "");
  sl_view_state_set_page (session->view, SL_PAGE_WORKLOADS);
  await_frame (GTK_WIDGET (gtk_widget_get_root (timeline)));
  poll_end = 0;
  regroup (session, "regex:^(..)");
  AWAIT (known->state != SL_READING && known->stats_are_final);
  print_stall ();

  /* This is for the peak of memory. */
  regroup (session, "regex:^(.)");
  sl_view_state_set_page (session->view, SL_PAGE_FLAME);
  sl_view_state_set_search (session->view, "dur>=1us");
  sl_view_state_set_page (session->view, SL_PAGE_TIMELINE);
  for (guint index = 0; known->state == SL_READING; index += 7)
    {
      sl_view_state_set_view (session->view, sl_store_get_segment_time (sl_session_get_store (session),
                                                                        index % (known->status.n_segments - 1)));
      await_frame (timeline);
    }
  sl_view_state_set_search (session->view, "");
}

/* The view is the middle half of a segment. Emptying the cache then makes it decode the same one again. */
static void
time_jumps (SlSession *session, GtkWidget *timeline)
{
  SlStore *store = sl_session_get_store (session);
  SlStoreStatus status = sl_store_get_status (store);
  g_autoptr (GArray) jumps = g_array_new (FALSE, FALSE, sizeof (gint64)),
                     decodings = g_array_new (FALSE, FALSE, sizeof (gint64));

  for (guint i = 1; i <= N_JUMPS; i++)
    {
      guint index = (status.n_segments - 1) * i / (N_JUMPS + 1);
      SlRange time = sl_store_get_segment_time (store, index);
      gint64 quarter = (time.to - time.from) / 4;

      g_usleep (G_USEC_PER_SEC / 10);
      sl_store_set_memory (store, 0);
      sl_store_set_memory (store, status.cache_budget);

      gint64 start = now ();

      sl_segment_unref (sl_store_get_segment (store, index, NULL, NULL));
      g_array_append_vals (decodings, &(gint64){ now () - start }, 1);
      sl_store_set_memory (store, 0);
      sl_store_set_memory (store, status.cache_budget);

      start = now ();
      sl_view_state_set_view (session->view, (SlRange){ time.from + quarter, time.to - quarter });
      AWAIT (sl_timeline_view_is_settled (SL_TIMELINE_VIEW (timeline)));
      g_array_append_vals (jumps, &(gint64){ now () - start }, 1);
    }
  g_print ("%.1f %.1f", get_percentile (jumps, 0, 50), get_percentile (decodings, 0, 50));
}

static void
time_use (SlApplication *application, SlDocument *document, const char *mode, gint64 start)
{
  GtkWindow *window = sl_window_new (GTK_APPLICATION (application), sl_application_get_options (application), document);
  const SlDocumentState *known = sl_document_peek (document);
  GtkWidget *timeline;

  sl_view_state_open_on (sl_window_get_session (SL_WINDOW (window))->view, SL_PAGE_TIMELINE);
  show (window);
  AWAIT ((timeline = find_widget (window, SL_TYPE_TIMELINE_VIEW)) != NULL || known->state == SL_READ_STOPPED);
  await_frame (GTK_WIDGET (window));
  g_main_context_set_poll_func (NULL, timed_poll);
  AWAIT (known->state != SL_READING);
  if (known->state != SL_READ_ALL || !known->stats_are_final)
    g_error ("Reading stopped: %s", known->error);
  AWAIT (sl_timeline_view_is_settled (SL_TIMELINE_VIEW (timeline)));
  if (g_str_equal (mode, "open"))
    {
      g_print ("%.0f", (double) (now () - start) / 1000);
      print_stall ();
      g_print (" %" G_GUINT64_FORMAT, sl_lod_tree_count_spans (known->lod_tree, SL_KIND_REGION));
      return;
    }
  if (g_str_equal (mode, "pan"))
    time_frames (sl_window_get_session (SL_WINDOW (window)), timeline);
  else
    {
      time_jumps (sl_window_get_session (SL_WINDOW (window)), timeline);
      time_stalls (sl_window_get_session (SL_WINDOW (window)), timeline);
    }
}

int
main (int argc, char **argv)
{
  gint64 start = now ();

  g_return_val_if_fail (argc >= 2, 2);
  if (argc > 2) /* The bare window has the C library's own settings. */
    sl_program_init ();

  g_autoptr (GPtrArray) inputs = sl_inputs_new ((const char *const *) argv + 2);
  g_autoptr (SlDocument) document = argc > 2 ? sl_document_new (inputs, &(SlStoreOptions){ 0 }, NULL) : NULL;
  g_autoptr (GtkApplication) application = document != NULL
                                               ? GTK_APPLICATION (sl_application_new ())
                                               : GTK_APPLICATION (adw_application_new (NULL, G_APPLICATION_NON_UNIQUE));

  g_application_register (G_APPLICATION (application), NULL, NULL);
  if (document == NULL)
    time_bare (application);
  else
    time_use (SL_APPLICATION (application), document, argv[1], start);
  g_print ("\n");
  return 0;
}
