/* Drives the real window with real events from xdotool, while the test looks at it from inside the process. */

#pragma once

#include "desktop/sl-application.h"
#include "desktop/sl-window.h"
#include "support/widget-tree.h"
#include "widgets/timeline/sl-timeline-view.h"

/* Runs the main loop until @condition holds. Not getting there fails the test. */
#define AWAIT(condition)                                                                                               \
  G_STMT_START                                                                                                         \
  {                                                                                                                    \
    for (gint64 deadline = driver_get_deadline (); !(condition);)                                                      \
      driver_turn (deadline, G_STRLOC ": " #condition);                                                                \
  }                                                                                                                    \
  G_STMT_END

gint64 driver_get_deadline (void);
void driver_turn (gint64 deadline, const char *awaited);

/* Starts the tests and the application. From here on a warning of the toolkit is fatal. */
void driver_init (int *argc, char ***argv);

/* Opens a window on a file, or on none, and gives it the keyboard. */
SlWindow *driver_open (const char *path, const SlStoreOptions *options);
SlWindow *driver_open_files (const char *const *paths, const SlStoreOptions *options);
/* From the welcome page, by its title there. */
SlWindow *driver_open_sample (const char *title);
/* Waits until the trace is read, leaves the Overview, and waits until the timeline has painted. */
SlTimelineView *driver_await_timeline (SlWindow *window);
void driver_focus (gpointer window);

/* The first also forgets all marks, pins and views, so that the next test finds none. */
void driver_close (SlWindow *window);
void driver_close_keeping_marks (SlWindow *window);
void driver_forget_marks (void);
/* Waits for the window of that title, whose first word must tell it from others, and gives it the keyboard. */
GtkWindow *driver_await_dialog (const char *title);
/* Replaces the text in a dialog whose title matches @title, and presses Enter. Neither may have spaces. */
void driver_answer (const char *title, const char *text);

/* Runs xdotool, and returns when the window has dealt with its events. */
void driver_do (const char *format, ...) G_GNUC_PRINTF (1, 2);
void driver_point_at (gpointer widget, double x, double y);
void driver_click_label (gpointer root, const char *text);
gboolean driver_shows (gpointer root, const char *text);
