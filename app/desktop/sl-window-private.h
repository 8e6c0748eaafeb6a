#pragma once

#include "desktop/sl-window.h"
#include "session/sl-job.h"

struct _SlWindow
{
  AdwApplicationWindow parent_instance;
  const SlStoreOptions *options;
  SlSession *session;
  SlJob exporting;
  SlJob exporting_spans;
  SlJob saving;
  guint parting_id;
  guint parting_other_id;
  guint asking_id;
  gboolean has_settled_files; /* it is known that they belong in one window */
  guint side_to_add_to;       /* while its runs are being chosen */
  gboolean is_recent;         /* its trace has been added to that list */
  AdwToast *toast;            /* weak */
  SlWindow *other_window;     /* weak; it shows spans of the other side of a comparison */

  GtkWidget *back_button, *search_button, *details_button;
  GtkStack *title_stack, *states;
  AdwViewSwitcher *switcher;
  AdwToastOverlay *toasts;
  AdwStatusPage *opening_page, *unreadable_page;
  AdwBin *welcome_bin, *preview_bin, *trace_bin;
  GtkMenuButton *menu_button;
  GMenuModel *menu;
};

GtkWindow *sl_window_new_sibling (SlWindow *self, SlDocument *document);
/* @values are from an earlier reading of the same files, or NULL. */
void sl_window_set_document (SlWindow *self, SlDocument *document, const SlViewValues *values);

/* In passing. A new message replaces the old one, so that they do not queue up. */
void sl_window_say (SlWindow *self, const char *message);

/* sl-window-open.c: win.open, win.open-build, win.open-sample and win.open-path. */
void sl_window_class_install_opening (GtkWidgetClass *widget_class);
void sl_window_accept_drops (SlWindow *self);
/* A window that shows a trace keeps it, and another opens. */
void sl_window_open_paths (SlWindow *self, const char *const *paths);
/* Calls @use with their paths, or says why they have none. @files are GFile. */
void sl_window_use_files (GtkWindow *window, GPtrArray *files, void (*use) (SlWindow *self, const char *const *paths));

/* sl-window-reload.c: win.reload and win.set-tick-rate. */
void sl_window_class_install_reloading (GtkWidgetClass *widget_class);
void sl_window_reopen (SlWindow *self, gboolean follows);
/* Reads the trace again if @document turns out to need other options. */
void sl_window_check_reading (SlWindow *self, SlDocument *document);

/* sl-window-compare.c: win.compare, win.add-runs and win.drop-runs. */
void sl_window_class_install_comparing (GtkWidgetClass *widget_class);
/* Files of the other side that turn out not to be one trace become its runs. */
void sl_window_on_other_changed (SlWindow *self);

/* sl-window-files.c: win.correct-clock. */
void sl_window_class_install_files (GtkWidgetClass *widget_class);
/* Several files are first tried as one trace, and get a window each if they are unrelated. Returns whether the document
 * can be shown. */
gboolean sl_window_settle_files (SlWindow *self);

/* sl-window-record.c: win.record and win.follow. */
void sl_window_class_install_recording (GtkWidgetClass *widget_class);
/* Says where it is kept, if the trace is one. */
void sl_window_tell_recording (SlWindow *self);

/* sl-window-export.c: win.export, win.export-spans and win.save-range. */
void sl_window_class_install_exports (GtkWidgetClass *widget_class);
