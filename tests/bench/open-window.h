#pragma once

#include "desktop/sl-application.h"
#include "desktop/sl-window.h"

/* Begins to read @inputs, and presents the real window with them on @page. The application lasts until the process
 * ends. */
static inline SlWindow *
open_window (GPtrArray *inputs, SlPage page)
{
  SlApplication *application = sl_application_new ();
  g_autoptr (SlDocument) document = sl_document_new (inputs, sl_application_get_options (application), NULL);

  g_application_register (G_APPLICATION (application), NULL, NULL);

  GtkWindow *window = sl_window_new (GTK_APPLICATION (application), sl_application_get_options (application), document);

  sl_view_state_open_on (sl_window_get_session (SL_WINDOW (window))->view, page);
  gtk_window_present (window);
  return SL_WINDOW (window);
}
