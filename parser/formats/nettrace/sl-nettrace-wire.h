/* The bytes of a NetTrace file: its header, its blocks and their rows of events. The specification is
 * NetTraceFormat.md in Microsoft's PerfView, and NetTraceFormat_v5.md beside it for the older versions. */

#pragma once

#include "base/sl-vec.h"
#include "io/sl-cursor.h"
#include "io/sl-source.h"
#include "model/sl-span.h"

#define NT_GUID_SIZE 16

/* Numbered as in version 6. */
typedef enum
{
  NT_BLOCK_END,
  NT_BLOCK_TRACE,
  NT_BLOCK_EVENTS,
  NT_BLOCK_METADATA,
  NT_BLOCK_SEQUENCE,
  NT_BLOCK_STACKS,
  NT_BLOCK_THREADS,
  NT_BLOCK_REMOVAL,
  NT_BLOCK_LABELS,

  NT_BLOCK_UNKNOWN,
  NT_BLOCK_EMPTY,  /* of events, without any */
  NT_BLOCK_FAULTY, /* too short for its kind */
} NtBlockKind;

/* What a sequence point may flush. Its flag is 1 shifted by this. */
typedef enum
{
  NT_THREADS,
  NT_METADATA,
  NT_N_SUBJECTS
} NtSubject;

typedef struct
{
  SlSource *source;
  gboolean is_version_6;
  guint64 first_block; /* after the header and the trace block */
  guint64 sync_ticks;  /* at its own time 0 */
  gint64 offset;       /* of that time, from the scan */
  guint64 frequency;
  gint64 ns_per_tick; /* 0 unless it is a whole number */
  gint64 wall_clock;  /* 0 if unknown */
  guint pointer_size;
  guint32 process;
  GPtrArray *facts; /* a key, a value, a key and so on */
} NtHeader;

/* As SlFormat.probe. Versions 4 and 5 both give "4". */
char *nt_probe (const guint8 *head, gsize size, GError **error);
gboolean nt_header_read (NtHeader *self, SlSource *source, GCancellable *cancellable, GError **error);
void nt_header_clear (NtHeader *self);
gint64 nt_scale_ticks (const NtHeader *self, gint64 ticks);

static inline gint64
nt_header_get_time (const NtHeader *self, guint64 ticks)
{
  gint64 since = (gint64) (ticks - self->sync_ticks), ns;

  if (self->ns_per_tick == 0 || __builtin_mul_overflow (since, self->ns_per_tick, &ns))
    ns = nt_scale_ticks (self, since);
  ns = CLAMP (ns, -SL_TIME_MAX, SL_TIME_MAX) + self->offset;
  return MIN (ns, SL_TIME_MAX);
}

typedef struct
{
  guint64 offset; /* of its body */
  guint32 size;
  guint8 kind;
  guint8 frame_size; /* the bytes that name its kind and size */
  guint8 padding;    /* between those and its body */
  union
  {
    SlRange time; /* of events, as it claims */
    struct
    {
      guint32 first_id;
      guint32 count;
    } rows; /* of stacks or label lists */
    struct
    {
      gint64 time;
      guint32 flushes;
    } point; /* of a sequence point */
  };
} NtBlock;

typedef enum
{
  NT_READ_OK,
  NT_READ_CUT,     /* the source ends before the block does */
  NT_READ_DAMAGED, /* this is no block */
  NT_READ_FAILED,  /* the error is set */
} NtRead;

/* Goes from block to block by their sizes, with one small read for each. */
typedef struct
{
  const NtHeader *header;
  guint64 offset; /* of the next block */
  GCancellable *cancellable;

  /*< private >*/
  guint64 held_offset;
  gsize n_held;
  guint8 held[160];
} NtWalk;

NtRead nt_walk_next (NtWalk *self, NtBlock *block, GError **error);
/* For blocks that the scan has found whole. */
gboolean nt_walk_again (NtWalk *self, NtBlock *block, GError **error);

typedef SL_VEC (guint8) NtBuffer;

/* Sets @body to the block's, which lies in @buffer. */
gboolean nt_block_load (const NtHeader *header, const NtBlock *block, NtBuffer *buffer, SlCursor *body, GError **error);

/* An event or, before version 6, a row of metadata. */
typedef struct
{
  guint64 ticks;
  guint64 thread;
  guint64 writer; /* the thread that captured it */
  guint32 metadata;
  guint32 number;
  guint32 stack;
  guint32 labels;
  const guint8 *activity; /* only before version 6, like the next; may be NULL */
  const guint8 *related_activity;
  const guint8 *payload;
  guint32 size;
} NtRow;

typedef struct
{
  SlCursor cursor; /* it has failed if the rest of the block cannot be read */
  gboolean is_version_6;
  gboolean is_compressed;
  NtRow row;
} NtRows;

NtRows nt_rows_open (const NtHeader *header, SlCursor body);
void nt_rows_read_plain (NtRows *self);

/* A compressed header holds what differs from the one before. */
static inline void
nt_rows_read_compressed (NtRows *self)
{
  /* A copy stays in registers, whereas any store to the row might change the original. */
  SlCursor copy = self->cursor, *in = &copy;
  NtRow *row = &self->row;
  guint8 present = sl_cursor_byte (in);

  if (present & 1)
    row->metadata = (guint32) sl_cursor_varint (in);
  if (present & 2)
    {
      row->number += (guint32) sl_cursor_varint (in);
      row->writer = sl_cursor_varint (in);
      sl_cursor_varint (in); /* the processor */
    }
  row->number += self->is_version_6 || row->metadata != 0;
  if (present & 4)
    row->thread = sl_cursor_varint (in);
  if (present & 8)
    row->stack = (guint32) sl_cursor_varint (in);
  row->ticks += sl_cursor_varint (in);
  if ((present & 16) && self->is_version_6)
    row->labels = (guint32) sl_cursor_varint (in);
  else if (present & 16)
    row->activity = sl_cursor_take (in, NT_GUID_SIZE);
  if ((present & 32) && !self->is_version_6)
    row->related_activity = sl_cursor_take (in, NT_GUID_SIZE);
  if (present & 128)
    row->size = (guint32) sl_cursor_varint (in);
  row->payload = sl_cursor_take (in, row->size);
  self->cursor = copy;
}

static inline gboolean
nt_rows_next (NtRows *self)
{
  if (self->cursor.failed || sl_cursor_left (&self->cursor) == 0)
    return FALSE;
  if (self->is_compressed)
    nt_rows_read_compressed (self);
  else
    nt_rows_read_plain (self);
  return !self->cursor.failed;
}

/* The bytes of a text that follows its length, and of one in UTF-16 that ends in a zero. */
static inline SlCursor
nt_take_utf8 (SlCursor *in)
{
  return sl_cursor_part (in, sl_cursor_varint (in));
}

SlCursor nt_take_utf16 (SlCursor *in);

/* Both return valid UTF-8. */
char *nt_dup_utf8 (SlCursor text);
char *nt_dup_utf16 (SlCursor text);

/* Eight 16-bit numbers, from the year to the millisecond. Returns NULL if they are no date. */
GDateTime *nt_read_calendar_time (SlCursor *in);

typedef struct
{
  char text[40];
} NtIdText;

NtIdText nt_format_guid (const guint8 *bytes);
