/* The log gives the jobs, and each of clang's files gives the spans inside one. Without a log, each file is a job. All
 * spans go through a sorter to the file builder, and their labels stay in the files. */

#pragma once

#include "formats/chrome/sl-chrome.h"

#define BUILD_MS G_GINT64_CONSTANT (1000000)

typedef struct
{
  SlRange time;
  GPtrArray *outputs; /* the first names it. The texts are the trace's */
  SlFilePlace labels;
  guint32 track;
  gboolean has_compilation;
} BuildJob;

typedef struct
{
  SlSortKey key; /* the rank is the end, negated. clang writes a parent after its children, so the place is inverted */
  guint32 callsite;
  guint32 job;
} BuildRecord;

typedef struct
{
  const SlReading *reading;
  SlLoadedTrace *loaded;
  SL_VEC (BuildJob) jobs;
  gboolean has_log;
  gint64 origin;       /* the wall clock as the build began, or 0 if the log does not tell */
  GHashTable *by_stem; /* an output's whole path without its suffix, to its job plus 1 */
  SlSorter *records;
  SlIdMap callsites;         /* by hash */
  SlIdMap costs_by_name;     /* by number in the trace's texts, and sort */
  SlIdMap costs_by_spelling; /* by hash */
  guint n_stale;
} Build;

/* sl-build-log.c */
char *build_probe_log (const guint8 *head, gsize size, GError **error);
/* Adds the jobs of the last build in file number @index. */
gboolean build_read_log (Build *self, guint index, GError **error);

/* sl-build-clang.c */
/* Adds what file number @index has, if it is clang's. Its places count from @offset. Sets @size to how many of its
 * bytes are needed again. */
gboolean build_read_compilation (Build *self, guint index, guint64 offset, guint64 *size, GError **error);

/* sl-build.c */
/* The whole path of @name in @folder, without the last suffix. */
char *build_dup_stem (const char *name, const char *folder);
