/* Sorts any number of records in bounded memory. Those that do not fit go to a temporary file in sorted runs, and
 * are merged as they are taken. A second thread does both. */

#pragma once

#include <gio/gio.h>

/* Each record begins with this. No two should be equal. */
typedef struct
{
  gint64 time;
  gint64 rank;
  guint64 place;
} SlSortKey;

typedef struct _SlSorter SlSorter;

/* It holds two runs of @run_size bytes. @folder is as for a block file. */
SlSorter *sl_sorter_new (gsize record_size, gsize run_size, const char *folder, GCancellable *cancellable);
void sl_sorter_free (SlSorter *self);

/* Returns room for a record, which the caller fills at once. */
gpointer sl_sorter_add (SlSorter *self);
/* The least that is left, good until the next call; NULL after the last, or if it fails. Nothing more may be added. */
gconstpointer sl_sorter_next (SlSorter *self);
gboolean sl_sorter_check (SlSorter *self, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlSorter, sl_sorter_free)
