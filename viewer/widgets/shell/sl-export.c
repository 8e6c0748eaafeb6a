#include "widgets/shell/sl-export.h"

#include <glib/gi18n-lib.h>

#include "analysis/export/sl-span-export.h"
#include "paint/charts/sl-plot.h"
#include "paint/common/sl-image-file.h"
#include "paint/export/sl-timeline-image.h"
#include "store/sl-slice.h"
#include "text/sl-humanize.h"
#include "widgets/common/sl-chart.h"

#define WIDTH 1440

/* What a job writes. Each sort uses some of the members. */
typedef struct
{
  SlStore *store;
  GPtrArray *inputs;
  SlQuery *query;
  char *path;

  SlTimelineImage image;
  SlRange time;
  SlSlice slice;
  SlExported exported;

  /* For telling of the progress */
  SlJobRun *run;
  gint64 next_report;
  double fraction;
} Export;

static Export *
export_new (SlSession *session, const char *path)
{
  Export export = { sl_store_ref (sl_session_get_store (session)),
                    g_ptr_array_ref (sl_document_get_inputs (session->document)), sl_session_dup_query (session),
                    g_strdup (path), .time = sl_view_state_peek (session->view)->range };

  return g_memdup2 (&export, sizeof export);
}

static void
export_free (gpointer data)
{
  Export *export = data;

  g_clear_pointer (&export->image.lod_tree, sl_lod_tree_unref);
  g_clear_pointer (&export->image.search, sl_search_unref);
  g_clear_pointer ((SlBoot **) &export->image.boot.boot, sl_boot_unref);
  sl_store_unref (export->store);
  g_ptr_array_unref (export->inputs);
  sl_query_unref (export->query);
  g_free (export->path);
  g_free (export);
}

static gboolean
run_export (SlJobRun *run, gpointer data, GCancellable *cancellable, GError **error)
{
  Export *export = data;

  return sl_timeline_image_save (&export->image, export->path, cancellable, error);
}

static void
tell_of_picture (SlSession *session, const char *path, const GError *error)
{
  g_autofree char *name = g_filename_display_basename (path);
  g_autofree char *done = g_strdup_printf (_ ("Exported %s"), name);

  sl_view_state_say (session->view, error != NULL ? error->message : done);
}

static void
on_exported (gpointer owner, gpointer data, const GError *error)
{
  tell_of_picture (owner, ((const Export *) data)->path, error);
}

void
sl_export_boot_chart (SlSession *session, const char *path, gboolean is_dark, SlJob *job)
{
  const SlDocumentState *known = sl_session_peek (session);
  Export *export = export_new (session, path);

  sl_boot_ref (known->boot);
  export->image = (SlTimelineImage){
    .lod_tree = sl_lod_tree_ref (known->lod_tree),
    .name = sl_input_get_name (export->inputs->pdata[0]),
    .workload = export->query->workload,
    .colouring = sl_view_state_peek (session->view)->colouring,
    .boot = sl_view_state_get_boot_view (session->view),
    .is_boot_chart = TRUE,
    .view = sl_view_state_peek (session->view)->view,
    .range = sl_view_state_peek (session->view)->range,
    .counted = sl_view_state_get_counted (session->view),
    .width = WIDTH,
    .is_dark = is_dark,
  };
  if (sl_searcher_peek (session->searcher)->is_done)
    export->image.search = sl_search_ref (sl_searcher_peek (session->searcher)->search);
  sl_job_start (job, run_export, on_exported, session, export, export_free);
}

static gboolean
run_saving (SlJobRun *run, gpointer data, GCancellable *cancellable, GError **error)
{
  Export *saving = data;

  return sl_slice_write (saving->store, saving->inputs, saving->time, saving->path, &saving->slice, cancellable, error);
}

static void
on_saved (gpointer owner, gpointer data, const GError *error)
{
  const Export *saving = data;
  g_autofree char *name = g_filename_display_basename (saving->path);
  g_autofree char *done =
      g_strdup_printf (_ ("Saved %s of %s segments as %s.%s"), sl_humanize_count (saving->slice.n_units).text,
                       sl_humanize_count (saving->slice.n_all_units).text, name,
                       saving->slice.leaves_symbols ? _ (" Symbols in the others stay behind.") : "");

  sl_view_state_say (SL_SESSION (owner)->view, error != NULL ? error->message : done);
}

void
sl_export_range (SlSession *session, const char *path, SlJob *job)
{
  sl_job_start (job, run_saving, on_saved, session, export_new (session, path), export_free);
}

/* Any page */

/* A picture travels without the chips that say what narrows it. */
static char *
describe_page (SlSession *session, const char *title)
{
  const SlViewValues *values = sl_view_state_peek (session->view);
  GString *text = g_string_new (title);
  g_autofree char *range = sl_range_is_empty (values->range) ? NULL : sl_range_describe (values->range);

  if (range != NULL)
    g_string_append_printf (text, _ (" · range %s"), range);
  if (values->search != NULL)
    g_string_append_printf (text, _ (" · search %s"), values->search);
  if (sl_session_peek (session)->state != SL_READ_ALL)
    g_string_append (text, _ (" · partly read"));
  return g_string_free (text, FALSE);
}

void
sl_export_page (SlSession *session, AdwViewStack *pages, const char *path, gboolean is_dark)
{
  GtkWidget *page = adw_view_stack_get_visible_child (pages);
  g_autofree char *subject =
      describe_page (session, adw_view_stack_page_get_title (adw_view_stack_get_page (pages, page)));
  g_autoptr (GError) error = NULL;
  g_autoptr (SlImageFile) file =
      sl_image_file_new (path, gtk_widget_get_width (GTK_WIDGET (pages)),
                         gtk_widget_get_height (GTK_WIDGET (pages)) + SL_IMAGE_FILE_TITLE_HEIGHT, is_dark, &error);

  if (file != NULL)
    {
      cairo_translate (file->canvas->cr, 0,
                       sl_image_file_paint_title (file, sl_document_get_name (session->document), subject,
                                                  sl_session_peek (session)->status.has_loss));
      sl_charts_draw_within (page, file->canvas);
      sl_image_file_save (file, &error);
    }
  tell_of_picture (session, path, error);
}

/* Spans */

static void
tell_progress (gpointer owner, gpointer data, const GError *error)
{
  double fraction = ((const Export *) data)->fraction;
  g_autofree char *text = g_strdup_printf (_ ("Exporting spans: %d%%"), (int) MIN (fraction * 100, 99));

  sl_view_state_say (SL_SESSION (owner)->view, fraction >= 0 ? text : _ ("Exporting spans…"));
}

static void
on_progress (double fraction, gpointer data)
{
  Export *listing = data;

  if (g_get_monotonic_time () < listing->next_report)
    return;
  listing->fraction = fraction;
  listing->next_report = g_get_monotonic_time () + 3 * G_TIME_SPAN_SECOND;
  sl_job_report (listing->run, tell_progress, listing);
}

static gboolean
run_listing (SlJobRun *run, gpointer data, GCancellable *cancellable, GError **error)
{
  Export *listing = data;

  listing->run = run;
  listing->next_report = g_get_monotonic_time () + G_TIME_SPAN_SECOND;
  return sl_span_export (listing->store, listing->query, listing->path,
                         &(SlPass){ .progress = on_progress, .data = listing, .is_background = TRUE },
                         &listing->exported, cancellable, error);
}

static void
on_listed (gpointer owner, gpointer data, const GError *error)
{
  const Export *listing = data;
  g_autofree char *name = g_filename_display_basename (listing->path);
  g_autofree char *done = g_strdup_printf (_ ("%s exported to %s: %s"), _ (listing->query->subject->title), name,
                                           sl_humanize_count (listing->exported.count).text);

  sl_view_state_say (SL_SESSION (owner)->view, error != NULL ? error->message : done);
}

void
sl_export_spans (SlSession *session, const char *path, SlJob *job)
{
  Export *listing = export_new (session, path);

  /* Every span, and not only those at which a workload begins. */
  listing->query->by[0] = SL_BY_NAME;
  sl_job_start (job, run_listing, on_listed, session, listing, export_free);
}
