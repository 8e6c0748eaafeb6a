/* Where metadata and threads are defined. Any thread may use it.
 *
 * An epoch is the part of a file from one flush of a subject to the next. The scan only notes where the defining
 * blocks lie. An epoch's rows are indexed when a segment needs them, and no further than that segment; a row is parsed
 * when it is first used. A few epochs are kept, so a file that never flushes is indexed once, and one that does
 * leaves its rows behind. */

#pragma once

#include "formats/nettrace/sl-nettrace-metadata.h"

/* Of one subject between two flushes. */
#define NT_MAX_DEFINITIONS 4000000

typedef struct _NtCatalogue NtCatalogue;
typedef struct _NtEpoch NtEpoch;

NtCatalogue *nt_catalogue_new (const NtHeader *header);
void nt_catalogue_free (NtCatalogue *self);
/* Takes every block of the file in turn, which lies from @start to @end. */
void nt_catalogue_add (NtCatalogue *self, const NtBlock *block, guint64 start, guint64 end);

typedef gboolean (*NtBlockFunc) (const NtBlock *block, gpointer data, GError **error);

/* Goes through the blocks of @subject between two offsets, at which blocks begin. */
gboolean nt_catalogue_visit (NtCatalogue *self, NtSubject subject, guint64 from, guint64 to, NtBlockFunc visit,
                             gpointer data, GError **error);

/* Returns a reference to the epoch that begins at @start, indexed as far as @end. */
NtEpoch *nt_catalogue_get_epoch (NtCatalogue *self, NtSubject subject, guint64 start, guint64 end, GError **error);
void nt_epoch_unref (NtEpoch *self);

/* What an ID means between two offsets. */
typedef struct
{
  gpointer row; /* a reference to an NtType or an NtThread, which stands in for one that is missing */
  guint64 from;
  guint64 to;
  guint32 lifetime; /* how often the ID was given up before */
} NtDefinition;

/* Rows that are used together lie together, so they are read a few at a time. A zeroed one is empty. */
typedef struct
{
  guint64 offset;
  NtBuffer bytes;
} NtReadAhead;

gboolean nt_epoch_find (NtEpoch *self, guint64 id, guint64 offset, NtReadAhead *ahead, NtDefinition *definition,
                        GError **error);
