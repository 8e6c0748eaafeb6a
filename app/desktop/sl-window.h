/* One window a trace: its header, and the pages for having none, opening one, and failing to. */

#pragma once

#include "session/sl-session.h"
#include <adwaita.h>

#define SL_TYPE_WINDOW (sl_window_get_type ())
G_DECLARE_FINAL_TYPE (SlWindow, sl_window, SL, WINDOW, AdwApplicationWindow)

/* It opens files with @options, which must outlive it. @document may be NULL. */
GtkWindow *sl_window_new (GtkApplication *application, const SlStoreOptions *options, SlDocument *document);
/* Compares its trace with the one in these files, which becomes A. If they are not one trace, each is a run of A. */
void sl_window_compare_with (SlWindow *self, const char *const *paths);
/* The same for files that are known to be runs. */
void sl_window_compare_with_runs (SlWindow *self, const char *const *paths);

/* Returns whether it had to ask, as it is recording. It then closes itself if the answer is yes. */
gboolean sl_window_ask_before_closing (SlWindow *self);

/* NULL while it has no trace. */
SlSession *sl_window_get_session (SlWindow *self);
