/* The rows of the timeline.
 *
 * A trace can hold millions of short-lived tracks, so no table of them exists. A track that is born gets the lowest
 * free slot of its group, and frees it when it dies. One from before the trace keeps a row to itself. A row's number
 * never changes. */

#pragma once

#include "io/sl-cursor.h"

#include "base/sl-string-pool.h"
#include "base/sl-vec.h"
#include "model/sl-track.h"

/* The number of the row that stands for the whole trace. It belongs to no group. */
#define SL_MINIMAP_ROW 0

typedef struct
{
  guint32 group; /* a number in the groups' names */
  guint16 subtrace;
  guint8 type;
  guint64 first_id; /* of its first track */
  guint64 n_tracks;
  gint64 first_time;         /* or its track's rank */
  const SlNamedTrack *named; /* or NULL */
  const char *title;         /* its track's own, or NULL. It lives as long as the rows */
} SlRow;

typedef struct _SlRows SlRows;

SlRows *sl_rows_new (void);
void sl_rows_free (SlRows *self);

/* A copy in which every row is a free slot, except those that are not NULL in @taken. */
SlRows *sl_rows_copy_vacant (const SlRows *self, const gpointer *taken, guint n_taken);

/* The rows that are added from now on are of the next of several traces, and their groups are named after its file. */
void sl_rows_begin_subtrace (SlRows *self, guint32 subtrace, const char *file);
/* The row of that trace which a track keeps to itself, or SL_NONE. */
guint32 sl_rows_find (const SlRows *self, guint8 type, guint64 id);

guint32 sl_rows_add_group (SlRows *self, const char *name);
/* Returns a new row that no other track will get. */
guint32 sl_rows_add (SlRows *self, guint32 group, guint8 type, guint64 id, gint64 time);
guint32 sl_rows_add_named (SlRows *self, guint32 group, const SlNamedTrack *track);
void sl_rows_set_title (SlRows *self, guint32 row, const char *title);
void sl_rows_set_group (SlRows *self, guint32 row, guint32 group);
/* Returns a row that is free at @time. Calls should come in the order of their times. */
guint32 sl_rows_take_slot (SlRows *self, guint32 group, guint8 type, guint64 id, gint64 time);
void sl_rows_release_slot (SlRows *self, guint32 row, gint64 time);

/* Both are borrowed until the rows next change. */
const SlRow *sl_rows_peek (const SlRows *self, guint *n_rows);
const SlStringPool *sl_rows_peek_groups (const SlRows *self);

/* Rows of a finished link, which take no further tracks. They are restored into new ones. */
void sl_rows_save (const SlRows *self, GString *out);
void sl_rows_restore (SlRows *self, SlCursor *in);
