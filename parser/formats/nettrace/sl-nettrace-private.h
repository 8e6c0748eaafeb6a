#pragma once

#include "formats/common/sl-format.h"
#include "formats/nettrace/sl-nettrace-catalogue.h"

/* Between two sequence points. With the runtime's blocks, that is 100 GB. */
#define NT_MAX_BLOCKS 2000000

typedef enum
{
  NT_TRACK_HEAP,
  NT_TRACK_COLLECTOR,
  NT_TRACK_BACKGROUND,
  NT_TRACK_PAUSES, /* one of each for a process */
  NT_TRACK_THREAD,
  NT_TRACK_ACTIVITY,
} NtTrackType;

/* What the format's functions share. */
typedef struct
{
  NtHeader header;
  NtCatalogue *catalogue;
} NtTrace;

/* A unit is the blocks between two sequence points that hold events, and any after them that hold none. A segment is
 * the events of a unit between two times. This is an entry's `details`. */
typedef struct
{
  guint64 epochs[NT_N_SUBJECTS]; /* where they begin */
  guint64 previous_point;        /* the offset of the sequence point before its unit, or 0 */
  SlRange time;                  /* the first of a unit reaches back as far as SL_RANGE_ALL, and the last as far on */
} NtPiece;

G_STATIC_ASSERT (sizeof (NtPiece) <= sizeof ((SlSegmentInfo *) NULL)->details);

static inline NtPiece
nt_piece_of (const SlSegmentInfo *info)
{
  NtPiece piece;

  memcpy (&piece, info->details, sizeof piece);
  return piece;
}

gboolean nt_scan (SlSource *source, SlScanner *scanner, GCancellable *cancellable, GError **error);
gboolean nt_decode (const SlDecoderInput *input, SlBuilder *builder, gpointer *workspace, GError **error);
void nt_free_workspace (gpointer workspace);
gboolean nt_dispatch (const SlDecoderInput *input, SlEventConsumer consumer, gpointer data, GError **error);
gboolean nt_write_slice (SlSlicing *slicing, GError **error);
