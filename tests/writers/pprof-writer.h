/* Writes pprof profiles. It shares no code with the reader. */

#pragma once

#include <glib.h>

typedef struct _PprofWriter PprofWriter;

typedef struct
{
  const char *types;        /* "samples/count cpu/nanoseconds" */
  const char *default_type; /* or NULL */
  guint64 period;           /* in the last type's unit */
  gboolean is_odd;          /* its numbers are not packed, its IDs are sparse, and its strings come first */
  gboolean has_start_lines;
} PprofStyle;

PprofWriter *pprof_writer_new (const PprofStyle *style);
/* @stack is functions with spaces between, root first. "a+b" has b inlined in a, and "0x10" is a bare address.
 * @labels are "key=value" with spaces between, or NULL; a value that is a number is written as one. */
void pprof_writer_sample (PprofWriter *self, const char *stack, const gint64 *values, const char *labels);
/* A field of the profile itself. */
void pprof_writer_field (PprofWriter *self, guint field, const char *bytes, gsize size);
/* One that names a string, as drop_frames does. */
void pprof_writer_pattern (PprofWriter *self, guint field, const char *text);
/* Frees the writer. */
GBytes *pprof_writer_finish (PprofWriter *self);

/* A CPU profile of @n_stacks different stacks of 10 to 30 frames, with workloads. */
GBytes *pprof_simulate (guint32 seed, guint n_stacks, gboolean is_odd);
