/* What the parts of decoding share. */

#pragma once

#include "formats/nettrace/sl-nettrace-reader.h"

typedef enum
{
  NT_NAMED_BY_EVENT,
  NT_NAMED_WRAPPER, /* the same, and it only holds requests */
  NT_NAMED_BY_ACTIVITY,
  NT_NAMED_BY_ROUTE,
  NT_NAMED_WITH_ROUTE, /* by its event, though its workload is its route */
} NtNaming;

/* What is known of one of the reader's types or threads. Indexes are the segment's, plus 1, or 0 until needed. */
typedef struct
{
  guint32 instants[2]; /* of plain events, and of those that warn */
  guint32 region;
  NtNaming naming;
  gboolean is_judged;
  gboolean has_labels; /* a field that is wanted as one */
  guint64 name_hash;   /* of its provider and its spans' name */
} NtSite;

typedef struct
{
  guint32 track;
  guint64 activity; /* the family that it was last assigned to, 1 for none, or 0 if that is not known */
  gboolean is_numbering;
  SlNumbering numbering; /* of the events that it has captured without a gap */
} NtThreadState;

typedef struct
{
  NtReader reader;
  SlBuilder *builder;
  guint kinds;
  gboolean wants_ids; /* as labels */

  /* Of the present event. */
  guint64 thread_id;
  guint32 track;
  guint32 stack;

  SL_VEC (NtSite) sites;
  SL_VEC (NtThreadState) threads;
  SlIdMap tracks[NT_TRACK_ACTIVITY]; /* of each type, by ID */
  SlIdMap writers;                   /* by index, to the thread that last captured an event */
  SL_VEC (gint64) times;
  SlFields fields;
  GString *text;
} NtDecoder;

/* Hashes are of some numbers, of which the first tells their uses apart. None is 0. */
typedef enum
{
  NT_KEY_WRITER,
  NT_KEY_THREAD,
  NT_KEY_ACTIVITY,
  NT_KEY_TRACE,
  NT_KEY_SPAN,
  NT_KEY_COLLECTION,
  NT_KEY_PAUSE,
  NT_KEY_JIT,
  NT_KEY_CONTENTION,
  NT_KEY_WAIT_HANDLE,
  NT_KEY_STATE
} NtKey;

guint64 nt_hash (NtKey use, guint64 a, guint64 b, guint64 c);

/* Returns the index of the track of @type for the present event's process. */
guint32 nt_decoder_get_process_track (NtDecoder *self, NtTrackType type);
/* Adds the present event as an async edge. A beginning gets its stack and, as labels, @labels and its own texts and
 * integers. */
void nt_decoder_add_edge (NtDecoder *self, SlAsyncEdge *edge, guint32 callsite, const NtLabels *labels);

/* sl-nettrace-regions.c */
NtNaming nt_type_get_naming (const NtType *type);
/* The callsite of the region that the present event begins, for a naming that reads the payload. */
guint32 nt_decoder_name_region (NtDecoder *self, const NtSite *site);

/* sl-nettrace-semantics.c: what the present event says of the runtime's work, or of symbols. */
void nt_decoder_interpret (NtDecoder *self);

/* sl-nettrace-numbers.c: the numbers from which lost events are counted. */
void nt_decoder_begin_numbers (NtDecoder *self);
void nt_decoder_number_event (NtDecoder *self);
void nt_decoder_finish_numbers (NtDecoder *self);

static inline NtThreadState *
nt_decoder_get_thread (NtDecoder *self, guint32 number)
{
  sl_vec_extend (&self->threads, number + 1);
  return &self->threads.at[number];
}
