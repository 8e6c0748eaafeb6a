/* One file of a bookmark store, as a GKeyFile. Groups and keys that this version does not know are kept. */

#pragma once

#include "bookmarks/sl-bookmarks.h"

#define SL_BOOKMARK_FILE_VERSION 1
#define SL_BOOKMARK_FILE_VIEW_GROUP "View"
#define SL_BOOKMARK_FILE_CLOCK_GROUP "Clock"

GKeyFile *sl_bookmark_file_new (void);

/* Adds what it holds to @pages. */
gboolean sl_bookmark_file_parse (GKeyFile *file, guint64 tick_rate, SlBookmarks *pages, GError **error);

char *sl_bookmark_file_name_mark (const char *id);
char *sl_bookmark_file_name_pin (const char *row);

/* They take an SlBookmark, a row's key, an SlSavedView and a gint64. */
void sl_bookmark_file_put_mark (GKeyFile *file, const char *group, gconstpointer data, guint64 tick_rate);
void sl_bookmark_file_put_pin (GKeyFile *file, const char *group, gconstpointer row, guint64 tick_rate);
void sl_bookmark_file_put_view (GKeyFile *file, const char *group, gconstpointer data, guint64 tick_rate);
void sl_bookmark_file_put_correction (GKeyFile *file, const char *group, gconstpointer ns, guint64 tick_rate);
