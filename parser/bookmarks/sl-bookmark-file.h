/* One file of a notebook, as a GKeyFile. Groups and keys that this version does not know are kept. */

#pragma once

#include "bookmarks/sl-bookmark-store.h"

#define SL_NOTEBOOK_VERSION 1
#define SL_NOTEBOOK_VIEW_GROUP "View"

GKeyFile *sl_notebook_file_new (void);

/* Adds what it holds to @pages. */
gboolean sl_notebook_file_parse (GKeyFile *file, guint64 tick_rate, SlNotebookPages *pages, GError **error);

char *sl_notebook_name_mark (const char *id);
char *sl_notebook_name_pin (const char *row);

/* They take an SlBookmark, a row's key and an SlKeptView. */
void sl_notebook_file_put_mark (GKeyFile *file, const char *group, gconstpointer data, guint64 tick_rate);
void sl_notebook_file_put_pin (GKeyFile *file, const char *group, gconstpointer row, guint64 tick_rate);
void sl_notebook_file_put_view (GKeyFile *file, const char *group, gconstpointer data, guint64 tick_rate);
