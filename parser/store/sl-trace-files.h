/* From what a person names to the opened files of one trace, and their format. */

#pragma once

#include "formats/sl-formats.h"

/* A zeroed one is empty. */
typedef struct
{
  const SlFormat *format;
  char *version; /* NULL for an unsegmented format */
  gboolean is_of_folder;
  /* These three have an entry for each file. */
  GPtrArray *sources;
  GPtrArray *names; /* for messages; the only one is NULL */
  GStrv paths;
} SlTraceFiles;

/* @inputs are SlInput: the files of one trace, or one folder. @spool_folder is as for sl_spool_new(). */
gboolean sl_trace_files_open (SlTraceFiles *self, GPtrArray *inputs, const char *spool_folder,
                              GCancellable *cancellable, GError **error);
void sl_trace_files_clear (SlTraceFiles *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (SlTraceFiles, sl_trace_files_clear)
