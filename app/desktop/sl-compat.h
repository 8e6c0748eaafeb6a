/* What GTK 4.8 and libadwaita 1.2 need and later versions deprecate. Nothing else may use such functions.
 *
 * No callback is called if the user cancels. */

#pragma once

#include <adwaita.h>

/* @files are GFile. */
typedef void (*SlFilesChosen) (GtkWindow *parent, GPtrArray *files);

void sl_choose_files (GtkWindow *parent, const char *title, SlFilesChosen chosen);
void sl_choose_folder (GtkWindow *parent, const char *title, SlFilesChosen chosen);
/* For one new file. @name is a suggestion. @kinds describes @suffixes, which end with NULL; both may be NULL. */
void sl_choose_new_file (GtkWindow *parent, const char *title, const char *name, const char *kinds,
                         const char *const *suffixes, SlFilesChosen chosen);

typedef struct
{
  const char *heading;
  const char *body;
  const char *example;
  const char *verb; /* on the button that answers */
  gboolean (*accepts) (const char *text);
  void (*answered) (GtkWindow *parent, const char *text);
  /* With a list to choose from, up to a NULL, this is called instead. */
  void (*chosen) (GtkWindow *parent, guint choice, const char *text);
  const char *const *choices;
} SlQuestion;

typedef struct
{
  const char *heading;
  const char *body;
  const char *refusal; /* on the button that changes nothing */
  const char *verb;
  void (*confirmed) (GtkWindow *parent);
} SlConfirmation;

void sl_confirm (GtkWindow *parent, const SlConfirmation *confirmation);
/* Asks for a line of text. */
void sl_ask (GtkWindow *parent, const SlQuestion *question);

void sl_show_preferences (GtkWindow *parent, AdwPreferencesPage *page);
void sl_show_shortcuts (GtkWindow *parent);
void sl_show_about (GtkWindow *parent);

/* When a widget with the focus is hidden or removed, GTK 4.8 holds it until the next frame. If that happens twice
 * before then, it never lets go of the first, and a whole trace stays open. This moves the focus at once: to an
 * ancestor, or else by activating @action. */
void sl_guard_focus (GtkWindow *window, const char *action);

/* Mends three things for every widget of the program:
 * - Before GTK 4.10.3, a popover that is open as its parent goes keeps its grab, and no window takes input again.
 * - A popover's keys take for granted that something has the focus.
 * - A gesture whose release went to a menu, or came after its page had gone, keeps its widget alive, and so the trace.
 */
void sl_guard_widgets (void);
