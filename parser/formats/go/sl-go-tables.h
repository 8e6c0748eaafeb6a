/* What the segments of one generation share: where its batches, strings and stacks lie.
 *
 * Log messages can make the strings as large as the events, so a batch of strings or stacks is read only when one of
 * its rows is used, and only so many of those are kept. */

#pragma once

#include <stdatomic.h>

#include "base/sl-vec.h"
#include "formats/go/sl-go-wire.h"
#include "model/sl-stack-table.h"

#define GO_GOROUTINE_UNKNOWN G_MAXUINT64

typedef struct
{
  guint64 thread;
  guint64 offset;
  guint64 ticks;
  /* An event's place is its time, kept within these. Places never fall along a thread, whatever its clock does. */
  guint64 floor;
  guint64 ceiling;
  guint32 size;
  /* What the thread runs after this batch, once some reader has found out. */
  _Atomic guint64 last_goroutine;
  _Atomic guint64 last_seq;
  _Atomic guint64 last_processor; /* that it took, as in a walk */
} GoEventBatch;

#define GO_ROW_SIZE_BITS 17

/* In twelve bytes, since a generation may have millions of strings. */
typedef struct __attribute__ ((packed, aligned (4)))
{
  guint64 offset : 64 - GO_ROW_SIZE_BITS;
  guint64 size : GO_ROW_SIZE_BITS;
  guint32 id;
} GoRow;

G_STATIC_ASSERT (GO_MAX_BATCH_SIZE < 1 << GO_ROW_SIZE_BITS);

/* A batch of strings or stacks. */
typedef struct
{
  guint64 offset;
  guint32 size;
  gboolean has_stacks;
  guint64 least_count; /* of frames or bytes in any of its rows */
  guint8 *bytes;       /* NULL unless it is kept. It is set once, atomically */
} GoTableBatch;

typedef SL_VEC (GoRow) GoRows;

typedef struct _GoRoles GoRoles;

typedef struct
{
  SlSource *source;
  SL_VEC (GoEventBatch) batches;       /* by thread, then in the file's order */
  SL_VEC (GoTableBatch) table_batches; /* in the file's order */
  _Atomic gint64 room[2];              /* for more bytes of those: of strings, and of stacks */
  GoRows sample_batches;
  GoRows strings; /* by ID */
  GoRows stacks;
  gboolean is_damaged; /* a batch of strings, stacks or samples could not be read to its end */
                       /* For sl-go-roles.c. */
  GMutex roles_lock;
  GoRoles *roles;
  void (*free_roles) (GoRoles *roles);
} GoTables;

/* The runtime records 128 frames, counting a few of its own that it skips. A longer stack may lack its outer ones. */
#define GO_MOST_WHOLE_FRAMES 120

typedef struct
{
  guint64 function; /* both are IDs of strings */
  guint64 file;
  guint64 line;
} GoRawFrame;

/* Leaf first. */
typedef SL_VEC (GoRawFrame) GoRawFrames;

/* Gets the index of a stack among the rows. */
typedef void (*GoRawStackFunc) (guint index, const GoRawFrames *frames, gpointer data);

/* Returns an atomic rc box. */
GoTables *go_tables_load (SlSource *source, guint64 offset, guint64 size, GError **error);
void go_tables_clear (GoTables *self);
void go_tables_unref (GoTables *self);
gsize go_tables_get_cost (const GoTables *self);

const GoRow *go_rows_search (const GoRows *rows, guint64 id);

static inline const GoRow *
go_rows_find (const GoRows *rows, guint64 id)
{
  /* The runtime counts from 1 and seldom skips. */
  return id - 1 < rows->len && rows->at[id - 1].id == id ? &rows->at[id - 1] : go_rows_search (rows, id);
}

/* Returns valid UTF-8: a stand-in if the table lacks @id, and NULL only if reading fails. */
char *go_tables_read_string (const GoTables *self, guint64 id, GError **error);
/* Goes through those that have at most so many frames, in the order of the file. */
gboolean go_tables_foreach_stack (const GoTables *self, guint most_frames, GoRawStackFunc func, gpointer data,
                                  GError **error);
/* Appends SlFrame to @frames. */
gboolean go_tables_read_stack (const GoTables *self, guint64 id, GArray *frames, GError **error);
gboolean go_tables_read_functions (const GoTables *self, guint64 id, SlFunctionNumbers *numbers, GError **error);
/* The function of a stack's outermost frame, or "" if the stack is absent or was cut short. */
char *go_tables_read_root (const GoTables *self, guint64 id, GError **error);
/* Sets @is_whole to whether all strings that the stacks refer to exist. */
gboolean go_tables_check_stacks (const GoTables *self, gboolean *is_whole, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GoTables, go_tables_unref)
