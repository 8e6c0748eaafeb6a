/* The window's commands that write a file: each asks for its name first. */

#include <glib/gi18n.h>

#include "desktop/sl-compat.h"
#include "desktop/sl-window-private.h"
#include "io/sl-output.h"
#include "store/sl-slice.h"
#include "widgets/shell/sl-export.h"
#include "widgets/shell/sl-trace-view.h"

/* Says why, and returns NULL, if it cannot be written. */
static const char *
peek_path (SlWindow *self, GPtrArray *files)
{
  const char *path = g_file_peek_path (files->pdata[0]);

  if (path == NULL)
    sl_window_say (self, _ ("Only local files can be written."));
  else if (sl_inputs_include (sl_document_get_inputs (self->session->document), path))
    sl_window_say (self, _ ("The file would replace the trace. Choose another name."));
  else
    return path;
  return NULL;
}

/* "app.nettrace.zst" gives "app" and @ending. */
static char *
suggest_name (GtkWidget *window, const char *ending)
{
  const char *trace = sl_document_get_name (SL_WINDOW (window)->session->document);

  return g_strdup_printf ("%.*s%s", (int) strcspn (trace, "."), trace, ending);
}

static void
save_range_to (GtkWindow *window, GPtrArray *files)
{
  SlWindow *self = SL_WINDOW (window);
  const char *path = peek_path (self, files);

  if (path != NULL)
    sl_export_range (self->session, path, &self->saving);
}

static void
save_range (GtkWidget *widget, const char *action, GVariant *parameter)
{
  g_autofree char *ending =
      g_strconcat (_ ("-range"), sl_slice_get_suffix (sl_session_get_store (SL_WINDOW (widget)->session)), NULL);
  g_autofree char *name = suggest_name (widget, ending);

  sl_choose_new_file (GTK_WINDOW (widget), _ ("Save Range"), name, NULL, NULL, save_range_to);
}

static void
save_boot_to (GtkWindow *window, GPtrArray *files)
{
  SlWindow *self = SL_WINDOW (window);
  const char *path = peek_path (self, files),
             *text = sl_store_get_boot_facts (sl_session_get_store (self->session))->shareable;
  g_autoptr (GError) error = NULL;

  if (path != NULL && text != NULL)
    sl_window_say (self, sl_output_save_text (path, text, &error)
                             ? _ ("Saved the boot's times and dependencies, without its commands or its log")
                             : error->message);
}

static void
save_boot (GtkWidget *widget, const char *action, GVariant *parameter)
{
  g_autoptr (GDateTime) now = g_date_time_new_now_local ();
  g_autofree char *name = g_date_time_format (now, "%F.boot");

  sl_choose_new_file (GTK_WINDOW (widget), _ ("Save Boot"), name, NULL, NULL, save_boot_to);
}

static void
export_picture_to (GtkWindow *window, GPtrArray *files)
{
  SlWindow *self = SL_WINDOW (window);
  const char *path = peek_path (self, files);
  gboolean is_dark = adw_style_manager_get_dark (adw_style_manager_get_default ());

  if (path == NULL)
    return;
  if (sl_session_peek (self->session)->boot != NULL
      && sl_view_state_peek (self->session->view)->page == SL_PAGE_TIMELINE)
    sl_export_boot_chart (self->session, path, is_dark, &self->exporting);
  else
    sl_export_page (self->session, sl_trace_view_get_pages (SL_TRACE_VIEW (adw_bin_get_child (self->trace_bin))), path,
                    is_dark);
}

static void
export_picture (GtkWidget *widget, const char *action, GVariant *parameter)
{
  g_autofree char *name = suggest_name (widget, ".svg");

  sl_choose_new_file (GTK_WINDOW (widget), _ ("Export Picture"), name, _ ("SVG, PNG or PDF, by the name's ending"),
                      (const char *[]){ "svg", "png", "pdf", NULL }, export_picture_to);
}

static void
export_spans_to (GtkWindow *window, GPtrArray *files)
{
  SlWindow *self = SL_WINDOW (window);
  const char *path = peek_path (self, files);

  if (path != NULL)
    sl_export_spans (self->session, path, &self->exporting_spans);
}

static void
export_spans (GtkWidget *widget, const char *action, GVariant *parameter)
{
  g_autofree char *name = suggest_name (widget, ".csv");

  if (sl_job_is_running (&SL_WINDOW (widget)->exporting_spans))
    sl_window_say (SL_WINDOW (widget), _ ("The last export is still being written."));
  else
    sl_choose_new_file (GTK_WINDOW (widget), _ ("Export Spans"), name, _ ("CSV, or JSON for Chrome's trace events"),
                        (const char *[]){ "csv", "json", NULL }, export_spans_to);
}

void
sl_window_class_install_exports (GtkWidgetClass *widget_class)
{
  gtk_widget_class_install_action (widget_class, "win.export", NULL, export_picture);
  gtk_widget_class_install_action (widget_class, "win.export-spans", NULL, export_spans);
  gtk_widget_class_install_action (widget_class, "win.save-range", NULL, save_range);
  gtk_widget_class_install_action (widget_class, "win.save-boot", NULL, save_boot);
}
