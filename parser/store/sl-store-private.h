#pragma once

#include "io/sl-disk-cache.h"
#include "store/sl-reducer.h"

#include "base/sl-lru-cache.h"

#include "store/link/sl-link.h"
#include "store/link/sl-lost-events.h"
#include "store/sl-store.h"

typedef struct
{
  SlSegmentInfo info;
  guint subtrace;
  gboolean closes;
  /* Once it is linked. */
  SlBlock context;
  SlRange starts;                /* of the spans that it counts */
  guint32 shape;                 /* a digest of its arrays' lengths, which its context relies on */
  guint32 skipped_shape;         /* the same without the kinds that can be skipped */
  guint32 n_tracks, n_callsites; /* before its context */
  SlSegment *resident;           /* borrowed from the loaded trace, if it keeps its segments in memory */
} SlRecord;

/* A decoder's memory is about this many times a segment's bytes. */
#define SL_DECODER_FACTOR ((guint64) 12)

/* The memory that decoding reuses. */
typedef struct
{
  SlBuilder *builder;
  gpointer workspace;
  SlSegment *segment;    /* for passes to use again, or NULL */
  gboolean skips;        /* the format's skippable kinds. Only a linked segment may be loaded so */
  gboolean skips_labels; /* of a segment file */
  gboolean adds_sampled_calls;
} SlDecoder;

/* A subtrace, and what it is read from. */
typedef struct
{
  SlScanner scanner;
  SlSubtrace about; /* under the store's lock */
  SlStore *store;
  guint index;
  const SlFormat *format;
  SlInput *input;        /* its first, or NULL */
  SlSource *source;      /* of a segmented format */
  SlLoadedTrace *loaded; /* of the others */
  SlSymbols *symbols;
  guint n_units;
  guint64 rescanned_until; /* an offset; all of them, unless the link was restored */
} SlSubtraceReader;

typedef struct
{
  guint64 key;
  gpointer box; /* or NULL */
} SlRecentTables;

struct _SlStore
{
  SlStoreOptions options;
  gboolean wants_rows;
  GPtrArray *subtraces;    /* SlSubtraceReader */
  SlLoadedTrace *loaded;   /* NULL for a segmented format; else borrowed from the first of those, or the next */
  SlLoadedTrace *merged;   /* of several profiles, or NULL */
  SL_VEC (SlValue) values; /* of the loaded traces' samples, and a zeroed one after them */
  const SlFormat *format;
  const char *version; /* interned */
  SlBlockFile *index;
  SlDiskCache *disk_cache; /* or NULL, if nothing of this trace is kept */
  SlDiagnosticType *restored_diagnostic_types;
  SlLruCache *cache;
  SlLateParents *late_parents;
  SlRequestCorrections *corrections;
  GThread *scan_thread;
  GCancellable *scan_cancellable;

  GMutex lock; /* never held for long; taken after any other */
  GCond changed;
  SL_VEC (SlRecord) records;
  SlStoreStatus status;
  SlRange linked_time;
  guint revision;  /* counts the times that linked segments gained a late parent */
  GError *failure; /* of the scan or the link, which stop there */
  gboolean is_link_broken;
  gint64 origin; /* where the first segment begins */
  GPtrArray *facts;
  GPtrArray *notes; /* on how its files were combined */
  GPtrArray *loss_messages;
  guint n_losses;
  SlDiagnostics diagnostics;
  guint64 n_open_spans;
  gboolean is_kept;
  guint64 memory;
  guint max_decoders;
  GQueue passes; /* those that run, in the order in which they get their next decoders */
  gboolean is_paused;
  gboolean is_scan_awaited; /* a pass needs the end of a file, so the scan goes on in spite of a pause */
  guint n_busy_decoders;
  GPtrArray *idle_decoders;
  GPtrArray *kept_segments; /* that decoders have left to reducers, until no pass is running */

  GMutex link_lock;
  SlLink *link;
  gint64 link_end; /* the latest time of the subtrace that it is in */
  SlRows *rows;
  SlLostEvents *lost_events;
  SlDiagnostics link_diagnostics;

  GMutex tables_lock;
  SlRecentTables recent_tables[2]; /* under that lock; the latest first */
  GMutex cache_decoder_lock;
  SlDecoder *cache_decoder;
};

/* sl-store.c */

/* It has no subtraces yet. */
SlStore *sl_store_new (const SlFormat *format, const SlStoreOptions *options);
/* NULL for the system's. */
char *sl_store_dup_temporary_folder (const SlStoreOptions *options);

/* sl-store-subtraces.c */

/* @input and @name may be NULL. */
SlSubtraceReader *sl_subtrace_reader_new (const SlFormat *format, SlInput *input, SlSource *source, const char *name);
void sl_subtrace_reader_free (SlSubtraceReader *self);
/* @message, after its file's name if it has one. */
char *sl_subtrace_reader_dup_message (const SlSubtraceReader *self, const char *message);
/* Finds the wall clocks of readers of a segmented format, and makes one of those that are snapshots of one recording.
 */
gboolean sl_subtraces_join (GPtrArray *readers, GCancellable *cancellable, GError **error);
/* Gives several their offsets and their order, and sets @wall_clock to that of time 0. */
gboolean sl_subtraces_place (GPtrArray *readers, gint64 *wall_clock, GError **error);
/* With the lock held, once all of them have their times. */
void sl_store_relate_subtraces (SlStore *self);

static inline SlSubtraceReader *
sl_store_reader_at (const SlStore *self, guint subtrace)
{
  return self->subtraces->pdata[subtrace];
}

/* That of a segment. */
SlSubtraceReader *sl_store_find_reader (SlStore *self, guint index);

/* sl-store-scan.c */

/* Lowers the calling thread's priority for good. */
void sl_thread_lower_priority (void);

/* Restores the link, if it was kept. */
void sl_store_start_scan (SlStore *self);
/* Whether the segment is there within @timeout microseconds, or the scan has ended. */
gboolean sl_store_expect_segment (SlStore *self, guint index, gint64 timeout);

/* sl-store-persist.c */

/* Once all is linked, and only once. */
void sl_store_save_link (SlStore *self);
gboolean sl_store_has_kept_link (SlStore *self);

/* Before anybody else has the store. */
gboolean sl_store_restore_link (SlStore *self);
void sl_store_save_answer (SlStore *self, SlReducer *reducer);
gboolean sl_store_restore_answer (SlStore *self, SlReducer *reducer);

/* sl-store-loaded.c */

/* Reads an unsegmented format, or takes it from @cache if that is not NULL and has it. */
gboolean sl_store_import (SlStore *self, SlSubtraceReader *reader, const SlReading *reading, SlDiskCache *cache,
                          GError **error);
/* Fills the table with the finished segments of its subtraces, or merges their profiles. */
gboolean sl_store_add_loaded (SlStore *self, GError **error);

/* sl-store-decode.c */

SlDecoder *sl_decoder_new (SlStore *store);
void sl_decoder_free (SlDecoder *self, SlStore *store);
/* One that nobody keeps. */
SlSegment *sl_decoder_lend_segment (SlDecoder *self, SlStore *store);
SlRecord sl_store_get_record (SlStore *self, guint index);
/* Decodes a segment and applies its context. If it is not linked, this waits for its turn and links it: the caller
 * must know that somebody is at work on every earlier one. */
gboolean sl_store_load (SlStore *self, SlDecoder *decoder, guint index, SlSegment *segment, GCancellable *cancellable,
                        GError **error);
/* With the lock held, gives the cache what the passes and the link leave of the budget. */
void sl_store_share_budget (SlStore *self);
/* Without the lock, makes @cancellable end any wait. Returns an ID for g_cancellable_disconnect(). */
gulong sl_store_wake_on_cancel (SlStore *self, GCancellable *cancellable);
/* With the lock held, waits for a change. Returns FALSE if cancelled. */
gboolean sl_store_wait (SlStore *self, GCancellable *cancellable, GError **error);

/* What the cache holds. */
typedef enum
{
  SL_CACHED_TABLES,
  SL_CACHED_SEGMENT,
  SL_CACHED_UNNAMED_SEGMENT, /* from before the names in stacks were known */
  SL_CACHED_GUESS
} SlCached;

static inline guint64
sl_cache_key (SlCached what, guint revision, guint index)
{
  return (guint64) revision << 34 | (guint64) what << 32 | index;
}

/* sl-store-parts.c */

/* A segment's entry, with a reference to its tables. */
typedef struct
{
  SlDecoderInput input;
  SlSegmentInfo info;
  GDestroyNotify clear_tables;
} SlOpenPart;

static inline void
sl_open_part_clear (SlOpenPart *self)
{
  if (self->input.tables != NULL)
    g_atomic_rc_box_release_full (self->input.tables, self->clear_tables);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (SlOpenPart, sl_open_part_clear)

gboolean sl_store_open_part (SlStore *self, guint index, SlOpenPart *out, GError **error);
/* Lets go of all but the latest @n_kept. */
void sl_store_drop_recent_tables (SlStore *self, guint n_kept);

/* sl-store-variants.c */

/* All of its options that an index depends on. */
char *sl_store_describe_variant (const SlStore *self);
/* Call as its link is kept. */
void sl_store_list_variant (SlStore *self);
/* Returns a new store of the same trace whose link is kept, and which can stand in for this one; or NULL, also if
 * its own link is kept. @asked are
 * the options that this one was made with. */
SlStore *sl_store_borrow_link (SlStore *self, const SlStoreOptions *asked);
