/* The spans behind a function of a flame graph: the regions or calls of that name, or the waits under it. */

#pragma once

#include "analysis/stacks/sl-stack-query.h"
#include "model/sl-span-ref.h"

typedef struct
{
  SlSpanRef place;
  char *track;
  guint64 serial; /* of that */
  guint64 id;     /* of a task */
  gboolean is_unended;
} SlInstance;

typedef struct
{
  SL_VEC (SlInstance) longest; /* the longest first */
  guint64 count;               /* of all that meet the window */

  /*< private >*/
  guint limit;
  gint64 least; /* no shorter span can be listed */
} SlInstances;

static inline gboolean
sl_value_has_instances (const SlValue *value)
{
  return value->source != SL_OF_PROFILE && value->source != SL_OF_SAMPLES;
}

SlInstances *sl_instances_find (SlStore *store, const SlStackQuery *query, const char *function,
                                GCancellable *cancellable, GError **error);
/* It lists at most @limit spans, in order once it is settled. */
SlInstances *sl_instances_new (guint limit);
void sl_instances_add (SlInstances *self, const SlSegment *segment, SlKind kind, const SlSpan *span);
SlInstances *sl_instances_settle (SlInstances *self);
void sl_instances_free (SlInstances *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlInstances, sl_instances_free)
