/* Recording from a server, following a file, and not closing on a recording unasked. */

#include <glib/gi18n.h>

#include "desktop/sl-compat.h"
#include "desktop/sl-window-private.h"
#include "io/sl-address.h"

static const struct
{
  const char *title;
  const char *page;
  guint seconds;
} recordings[] = {
  { N_ ("A trace of 5 seconds"), "trace", SL_DEFAULT_RECORDING_SECONDS },
  { N_ ("A trace of 30 seconds"), "trace", 30 },
  { N_ ("A trace of 5 minutes"), "trace", 300 },
  { N_ ("A CPU profile of 30 seconds"), "profile", 30 },
  { N_ ("A profile of the heap"), "heap" },
  { N_ ("A profile of contended mutexes"), "mutex" },
  { N_ ("A profile of blocking"), "block" },
  { N_ ("The stacks of all goroutines"), "goroutine" },
};

/* Returns NULL if @text is no address. People leave out its scheme. */
static char *
compose (const char *text, guint choice)
{
  g_autofree char *server = g_strstrip (g_strdup (text));
  g_autofree char *whole = g_strconcat (strstr (server, "://") != NULL ? "" : "http://", server, NULL);

  return sl_address_compose (whole, recordings[choice].page, recordings[choice].seconds, NULL);
}

static gboolean
is_server (const char *text)
{
  g_autofree char *address = compose (text, 0);

  return address != NULL;
}

static void
record (GtkWindow *window, guint choice, const char *text)
{
  g_autofree char *address = compose (text, choice);

  sl_window_open_paths (SL_WINDOW (window), (const char *[]){ address, NULL });
}

static void
ask_server (GtkWidget *widget, const char *action, GVariant *parameter)
{
  const char *titles[G_N_ELEMENTS (recordings) + 1] = { NULL };

  for (gsize i = 0; i < G_N_ELEMENTS (recordings); i++)
    titles[i] = _ (recordings[i].title);
  sl_ask (GTK_WINDOW (widget),
          &(SlQuestion){
              _ ("Record From a Go Server"),
              _ ("The server must import net/http/pprof. The recording is shown as it arrives, and is kept in a file."),
              "localhost:6060", _ ("_Record"), is_server, .chosen = record, .choices = titles });
}

static void
follow (GtkWidget *widget, const char *action, GVariant *parameter)
{
  sl_window_reopen (SL_WINDOW (widget), TRUE);
  sl_view_state_go_to_end (SL_WINDOW (widget)->session->view);
}

void
sl_window_tell_recording (SlWindow *self)
{
  SlRecorder *recorder = sl_document_get_recorder (self->session->document);
  g_autofree char *path = recorder != NULL ? g_filename_display_name (sl_recorder_get_path (recorder)) : NULL;
  g_autofree char *message = path != NULL ? g_strdup_printf (_ ("The recording is kept in %s"), path) : NULL;

  if (message != NULL)
    sl_window_say (self, message);
}

static void
stop_and_close (GtkWindow *window)
{
  sl_document_stop (SL_WINDOW (window)->session->document);
  gtk_window_destroy (window);
}

gboolean
sl_window_ask_before_closing (SlWindow *self)
{
  if (self->session == NULL || !sl_document_is_recording (self->session->document))
    return FALSE;

  g_autofree char *path =
      g_filename_display_name (sl_recorder_get_path (sl_document_get_recorder (self->session->document)));
  g_autofree char *body =
      g_strdup_printf (_ ("Closing the window ends the recording. What has arrived so far is kept in %s"), path);

  sl_confirm (GTK_WINDOW (self), &(SlConfirmation){ _ ("Stop Recording?"), body, _ ("_Keep Recording"),
                                                    _ ("_Stop and Close"), stop_and_close });
  return TRUE;
}

void
sl_window_class_install_recording (GtkWidgetClass *widget_class)
{
  gtk_widget_class_install_action (widget_class, "win.record", NULL, ask_server);
  gtk_widget_class_install_action (widget_class, "win.follow", NULL, follow);
}
