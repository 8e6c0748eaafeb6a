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
  GPtrArray *segments;   /* for passes to use again: one, and more while reducers keep some */
  gboolean skips;        /* the format's skippable kinds. Only a linked segment may be loaded so */
  gboolean skips_labels; /* of a segment file */
  gboolean adds_sampled_calls;
} SlDecoder;

struct _SlStore
{
  SlScanner scanner;
  SlStoreOptions options;
  SlSource *source;      /* of a segmented format */
  SlLoadedTrace *loaded; /* of the others */
  const SlFormat *format;
  const char *version; /* interned */
  SlSymbols *symbols;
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
  GPtrArray *loss_messages;
  guint n_losses;
  SlDiagnostics diagnostics;
  guint64 n_open_spans;
  guint64 rescanned_until; /* an offset; all of them, unless the link was restored */
  gboolean is_kept;
  guint64 memory;
  guint max_decoders;
  GQueue passes; /* those that run, in the order in which they get their next decoders */
  gboolean is_paused;
  guint n_busy_decoders;
  GPtrArray *idle_decoders;

  GMutex link_lock;
  SlLink *link;
  SlRows *rows;
  SlLostEvents *lost_events;
  SlDiagnostics link_diagnostics;

  GMutex tables_lock;
  GMutex cache_decoder_lock;
  SlDecoder *cache_decoder;
};

/* sl-store-scan.c */

/* Lowers the calling thread's priority for good. */
void sl_thread_lower_priority (void);

/* Restores the link, if it was kept. @shared is what the format's `open` gave. */
void sl_store_start_scan (SlStore *self, gpointer shared);

/* sl-store-persist.c */

/* Once all is linked, and only once. */
void sl_store_save_link (SlStore *self);
gboolean sl_store_has_kept_link (SlStore *self);

/* Before anybody else has the store. */
gboolean sl_store_restore_link (SlStore *self);
void sl_store_save_answer (SlStore *self, SlReducer *reducer);
gboolean sl_store_restore_answer (SlStore *self, SlReducer *reducer);

/* sl-store-loaded.c */

/* Reads an unsegmented format, and fills the table with its finished segments. */
gboolean sl_store_read_loaded (SlStore *self, const SlReading *reading, GError **error);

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
