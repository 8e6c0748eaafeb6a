/* The critical path of one span, step by step. */

#pragma once

#include "analysis/path/sl-causes.h"
#include "analysis/query/sl-query.h"
#include "store/sl-pass.h"

/* Of more, the earliest become one step that says so. */
#define SL_MAX_PATH_STEPS 100000
#define SL_MAX_RANK 1000000

typedef struct
{
  gint64 start;
  gint64 end;
  const SlCause *cause;
  const char *track;
  guint32 row; /* or SL_NONE */
  int lane;
  guint level; /* as in SlPathStep */
} SlCriticalStep;

/* All of the path's time that has one title. */
typedef struct
{
  guint longest; /* the index of a step */
  gint64 ns;
} SlPathShare;

typedef struct
{
  guint32 row;
  guint longest; /* likewise */
  gint64 ns;
  gboolean has_several_tracks;
} SlPathRow;

/* Immutable and shared. */
typedef struct
{
  SlRange time;
  SL_VEC (SlCriticalStep) steps; /* in the order of time, without gaps */
  SL_VEC (SlPathShare) shares;   /* the greatest first */
  SL_VEC (SlPathRow) rows;       /* that its steps lie on: the span's own, and then the latest first */
  guint depth;                   /* the highest level of a step */

  /*< private >*/
  SlCauses *causes;
  SlStringPool *tracks;
} SlCriticalPath;

/* @span ends in @segment, which is from sl_store_get_segment(). */
SlCriticalPath *sl_critical_path_find (SlStore *store, SlSegment *segment, SlKind kind, const SlSpan *span,
                                       GCancellable *cancellable, GError **error);
/* The same for one row's slowest complete span, if @rank is 1, or for a later one. @key is as sl_stats_dup_key() gives
 * it. */
SlCriticalPath *sl_critical_path_of_row (SlStore *store, SlQuery *query, const char *key, guint rank,
                                         const SlPass *base, GCancellable *cancellable, GError **error);
SlCriticalPath *sl_critical_path_ref (SlCriticalPath *self);
void sl_critical_path_unref (SlCriticalPath *self);

/* The step that holds @time, or else the nearest. NULL if it has none. */
const SlCriticalStep *sl_critical_path_get_step (const SlCriticalPath *self, gint64 time);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlCriticalPath, sl_critical_path_unref)
