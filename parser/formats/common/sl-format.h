/* What a format offers. Nothing above this folder asks which format a trace has.
 *
 * A segmented format finds parts of a file that can be decoded on their own. A whole one reads it in one pass. */

#pragma once

#include "ingest/sl-builder.h"
#include "ingest/sl-loaded-trace.h"
#include "ingest/sl-segment-file-builder.h"
#include "io/sl-sorter.h"
#include "model/sl-event.h"

/* Enough for any format to know itself. */
#define SL_FORMAT_HEAD_SIZE 4096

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
  gpointer shared; /* what the format's `open` gave */
  void (*add_segment) (SlScanner *self, const SlSegmentInfo *info);
  /* Data is missing after the segments so far, so nothing that is open may be paired with what follows. */
  void (*add_loss) (SlScanner *self, const char *message, gboolean is_end_of_file);
  /* The wall-clock time of the trace's start, in nanoseconds since 1970. */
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

/* The files of a trace of an unsegmented format, and what the user has said of it. */
typedef struct
{
  SlSource *const *sources;
  const char *const *names; /* for messages; the only one is NULL */
  guint n_sources;
  guint64 tick_rate; /* in hertz, for a trace that states none; or 0 */
  GCancellable *cancellable;
  const char *folder;   /* for temporary files, or NULL */
  guint64 segment_size; /* of a segment file */
} SlReading;

/* For an unsegmented format that writes a segment file. */
SlSorter *sl_reading_new_sorter (const SlReading *self, gsize record_size);
SlSegmentFileBuilder *sl_reading_new_file_builder (const SlReading *self, SlLoadedTrace *loaded,
                                                   const SlSegmentFileClass *class, const SlTrackType *track_types);

/* What one line says of a text's format. */
typedef enum
{
  SL_EVIDENCE_NONE,
  SL_EVIDENCE_WORD, /* the same as a hint, unless the text resembles another format */
  SL_EVIDENCE_HINT, /* the format's reader can best explain this text, if no format has a record in it */
  SL_EVIDENCE_RECORD,
} SlEvidence;

typedef struct
{
  const char *id;    /* "go-trace" */
  const char *title; /* "Go" */

  const char *region_hint; /* how to record regions, for a trace that has none */
  const char *label_hint;  /* how to give a profile's samples their workloads; NULL if they can have no labels */
  guint kinds;

  /* Those that it can leave out of a segment that was linked with them: all other tracks and callsites keep their
   * numbers. */
  guint skippable_kinds;

  const SlTrackType *track_types;
  const char *category_titles[SL_N_CATEGORIES]; /* NULL for those that it does not use */
  const char *suffix;                           /* of the slices that it writes */
  const char *unit_title;                       /* "Generations", of a segmented format */
  guint traits;                                 /* of its events, as bits */
  const char *level_titles[SL_N_LEVELS];        /* NULL for those that it does not use */
  gboolean names_events;                        /* their names are the program's own */
  gboolean tells_gaps;
  gboolean has_costly_labels; /* it asks its builder which are wanted */
  gboolean has_exact_times;   /* no event lies outside its segment's time */
  const SlValue *values;      /* up to a zeroed one; the first that a trace has is its default. A profile has its own */
  guint8 worker_type;         /* of the tracks that wait and are sampled */
  gboolean has_late_symbols;  /* its stacks are addresses, which have names only once all of it is linked */
  gboolean joins_files;       /* a trace may come in several */

  /* If a version's time in any of @states, which are bits, is only a lower bound, returns a sentence that says why. */
  const char *(*describe_undercount) (const char *version, guint states);

  /* A format is known by its first bytes or, where other output may surround its records, by any line. */
  SlEvidence (*recognise) (const char *line);
  /* A format in JSON, whose records need not be lines, seeks the first with its own reader. Returns its offset, or -1.
   * Later formats read only up to there, so one whose file is a single huge object comes first. */
  gint64 (*find_record) (SlJsonStream *stream);
  /* Failing all else, by what most of its first lines look like. */
  gboolean (*resembles) (const char *line);

  /* Returns the version if @head begins a trace of this format. Otherwise NULL, with @error set if it is this
   * format in a version that is not read. */
  char *(*probe) (const guint8 *head, gsize size, GError **error);

  /* An unsegmented format has this, and none of the functions below. */
  gboolean (*read) (const SlReading *reading, SlLoadedTrace *loaded, GError **error);

  /* Returns the source that all the rest read, if that need not be the file's own. @folder is for temporary files. */
  SlSource *(*translate) (SlSource *source, const char *folder, GError **error);

  /* If the format has these, all other functions share what `open` returns, from any thread. */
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

  gboolean (*write_slice) (SlSlicing *slicing, GError **error);
} SlFormat;

/* The IDs of the formats that have spans of @kind, with commas between. */
char *sl_format_list_offering (SlKind kind);
/* A value of this ID in any format, or NULL. */
const SlValue *sl_format_find_any_value (const char *id);

/* Finds the format from the content. @version is the caller's to free, and NULL until an unsegmented format has read.
 */
const SlFormat *sl_format_detect (SlSource *source, char **version, GCancellable *cancellable, GError **error);
