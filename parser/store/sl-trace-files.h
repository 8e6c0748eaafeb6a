/* From what a person names to opened files, and their format. */

#pragma once

#include "formats/sl-formats.h"
#include "io/sl-input.h"

/* A zeroed one is empty. */
typedef struct
{
  const SlFormat *format;
  gboolean is_of_build; /* its folder was searched, so some files may be no part of it */
  char *remark;         /* on the files of a folder that were skipped, or NULL */
  GPtrArray *versions;  /* the different ones, of a segmented format */
  /* These have an entry for each file. A bare source has no input and no path. */
  GPtrArray *inputs;
  GPtrArray *sources;
  GPtrArray *names; /* for people, and all different */
  GStrv paths;
} SlTraceFiles;

/* @inputs are SlInput, and must be of one format. @spool_folder is as for sl_spool_new(). */
gboolean sl_trace_files_open (SlTraceFiles *self, GPtrArray *inputs, const char *spool_folder,
                              GCancellable *cancellable, GError **error);
/* Those in and below @folder that a build may be made of. It fails with SL_ERROR_ABSENT if there are none. */
gboolean sl_trace_files_open_build (SlTraceFiles *self, const char *folder, const char *spool_folder,
                                    GCancellable *cancellable, GError **error);
/* The traces that lie directly in @folder. If there are none, it has no format. */
gboolean sl_trace_files_open_folder (SlTraceFiles *self, const char *folder, const char *spool_folder,
                                     GCancellable *cancellable, GError **error);
/* Takes @source. Its format is detected unless @format is given. */
gboolean sl_trace_files_open_source (SlTraceFiles *self, SlSource *source, const SlFormat *format,
                                     GCancellable *cancellable, GError **error);
void sl_trace_files_clear (SlTraceFiles *self);

/* "1.26", or "1.22, 1.26" with the oldest first. */
char *sl_trace_files_dup_version (const SlTraceFiles *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (SlTraceFiles, sl_trace_files_clear)
