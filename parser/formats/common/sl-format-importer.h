/* How an unsegmented format is read: once, from its start to its end, as the trace is opened. */

#pragma once

#include "ingest/sl-segment-file-builder.h"
#include "io/sort/sl-sorter.h"

/* The files of a trace of an unsegmented format, and what the user has said of it. */
typedef struct
{
  SlSource *const *sources;
  const char *const *names; /* for messages; the only one is NULL */
  guint n_sources;
  guint64 tick_rate; /* in hertz, for a trace that states none; or 0 */
  GCancellable *cancellable;

  SlSegmentFileOptions segment_file; /* for a format that writes one */
  const char *const *paths;          /* NULL unless there are files */
  gboolean is_of_folder;             /* which was searched for them, so some may be no part of the trace */
} SlReading;

/* For an unsegmented format that writes a segment file. */
SlSorter *sl_reading_new_sorter (const SlReading *self, gsize record_size);

typedef struct
{
  gboolean (*read) (const SlReading *reading, SlLoadedTrace *loaded, GError **error);
  const SlSegmentFileClass *segment_file_class; /* NULL unless it writes a segment file */
  gboolean joins_files;                         /* a trace may come in several */
  const struct _SlFormat *of_several;           /* if not, the format that several of its files make up, or NULL */
  gboolean holds_earlier_runs;                  /* so a file's beginning may be no part of the trace */
} SlFormatImporter;
