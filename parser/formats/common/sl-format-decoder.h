/* How a segmented format is read. A scan finds parts of the file that can be decoded on their own, and each is decoded
 * whenever it is needed. */

#pragma once

#include "ingest/sl-builder.h"
#include "io/sl-source.h"
#include "model/sl-event.h"
#include "model/sl-stack-table.h"

/* Where a segment lies. This is all that is kept of one that is not in use. */
typedef struct
{
  guint unit;     /* the format's own unit that it is cut from. Segments of one unit share their tables */
  guint64 offset; /* of the unit */
  guint64 size;
  guint64 progress;       /* the offset that stands for this segment being done */
  SlRange time;           /* as far as headers tell */
  gboolean follows_flush; /* its unit needs no definitions from those before it */
  guint64 details[7];     /* the format's own */
} SlSegmentInfo;

/* Receives what a scan finds, as it finds it. */
typedef struct _SlScanner SlScanner;

struct _SlScanner
{
  guint64 segment_size;
  gint64 offset;   /* which is added to all of the trace's times */
  gpointer shared; /* what the format's `open` gave */
  void (*add_segment) (SlScanner *self, const SlSegmentInfo *info);
  /* Data is missing after the segments so far, so nothing that is open may be paired with what follows. */
  void (*add_loss) (SlScanner *self, const char *message, gboolean is_end_of_file);
  /* The wall-clock time of the trace's own start, in nanoseconds since 1970. */
  void (*set_wall_clock) (SlScanner *self, gint64 unix_ns);
  /* The CPU time that one sample stands for, if the trace shows it. */
  void (*set_sample_period) (SlScanner *self, gint64 ns);
  /* For a version that the head alone does not tell. */
  void (*set_version) (SlScanner *self, const char *version);
  /* Something that the trace says of itself, for people. */
  void (*add_fact) (SlScanner *self, const char *title, const char *value);
};

/* One segment and all that is needed to read it. */
typedef struct
{
  SlSource *source;
  gpointer shared;
  const SlSegmentInfo *info;
  gpointer tables;
  gboolean infers_jobs;
  const char *file; /* for its events */
} SlDecoderInput;

/* Whole units that follow one another, to be written as a trace of their own. */
typedef struct
{
  SlSource *source;
  gpointer shared;
  const SlSegmentInfo *units; /* a segment of each */
  guint n_units;
  GOutputStream *out;
  GCancellable *cancellable;
  gboolean has_addresses; /* set by the format: its stacks need symbols, which may lie anywhere in the trace */
} SlSlicing;

typedef struct
{
  const char *suffix; /* of the slices that it writes; NULL if it has no `write_slice` */
  /* The kinds that it can leave out of a segment that was linked with them: all other tracks and callsites keep their
   * numbers. */
  guint skippable_kinds;
  gboolean has_costly_labels; /* it asks its builder which are wanted */

  /* Sets @joined if @second begins inside @first or right after it, as snapshots of one recording do. It may be NULL.
   */
  gboolean (*join) (SlSource *first, SlSource *second, SlSource **joined, GCancellable *cancellable, GError **error);
  /* For a format that learns from a trace's beginning how to read it; or NULL. The scan has come to @offset, and
   * decoding is to make do with that. Returns TRUE once it turns out that the rest of the beginning says something
   * else. */
  gboolean (*hurry) (gpointer shared, guint64 offset, gboolean has_ended);
  /* Returns the source that all the rest read, if that need not be the file's own. @folder is for temporary files. */
  SlSource *(*translate) (SlSource *source, const char *folder, GError **error);

  /* All other functions share what `open` returns, from any thread. */
  gpointer (*open) (SlSource *source, GCancellable *cancellable, GError **error);
  GDestroyNotify close;

  /* Walks the whole source, reading as little as it can. It fails only if the source does. */
  gboolean (*scan) (SlSource *source, SlScanner *scanner, GCancellable *cancellable, GError **error);

  /* Tables are an atomic rc box that threads share. @cost is their size in memory. */
  gpointer (*load_tables) (const SlDecoderInput *input, gsize *cost, GError **error);
  GDestroyNotify clear_tables;

  /* Gives the same spans on any thread, in any order. @workspace is kept from call to call, and begins as NULL. */
  gboolean (*decode) (const SlDecoderInput *input, SlBuilder *builder, gpointer *workspace, GError **error);
  GDestroyNotify free_workspace;

  /* Passes each event to its callsite's handler, in no particular order. */
  gboolean (*dispatch) (const SlDecoderInput *input, SlEventConsumer consumer, gpointer data, GError **error);
  /* The same for only the samples, if the format can find those sooner; or NULL. */
  gboolean (*dispatch_samples) (const SlDecoderInput *input, SlEventConsumer consumer, gpointer data, GError **error);
  /* Appends SlFrame to @frames. @id is that of the stack's span. */
  gboolean (*read_stack) (const SlDecoderInput *input, guint32 stack, guint64 id, GArray *frames, GError **error);
  /* Appends only the functions of the same frames. NULL if they are addresses. */
  gboolean (*read_functions) (const SlDecoderInput *input, guint32 stack, SlFunctionNumbers *numbers, GError **error);

  gboolean (*write_slice) (SlSlicing *slicing, GError **error);
} SlFormatDecoder;
