/* The longest of the spans that it is offered, in bounded memory. The result does not depend on their order. */

#pragma once

#include "io/sl-cursor.h"
#include "model/sl-span-ref.h"

typedef struct
{
  SlSpanRef place;
  SlCallsite *callsite; /* NULL for a time that is no span */
  const char *name;     /* one of the callsite's texts */
  char *track;          /* or NULL */
  char *workload;       /* NULL unless the list's maker sets it */
  guint64 serial;       /* of the track */
  guint64 id;           /* of a task */
  gint64 busy_ns;       /* an estimate; negative if it does not tell */
  guint flags;          /* of being incomplete */
} SlListedSpan;

static inline gint64
sl_listed_span_duration (const SlListedSpan *self)
{
  return self->place.end - self->place.start;
}

typedef struct
{
  SL_VEC (SlListedSpan) longest; /* the longest first, once the list is settled */
  guint64 count;                 /* of all that were offered */

  /*< private >*/
  guint limit;
  SlSpanRef least; /* no span that comes after this one can be listed */
} SlSpanList;

SlSpanList *sl_span_list_new (guint limit);
void sl_span_list_free (SlSpanList *self);

/* Both return the entry, which is good until the next is added, or NULL if the span is too short to be listed. */
SlListedSpan *sl_span_list_add (SlSpanList *self, const SlSegment *segment, SlKind kind, const SlSpan *span);
SlListedSpan *sl_span_list_add_place (SlSpanList *self, SlSpanRef place);
void sl_span_list_merge (SlSpanList *self, const SlSpanList *more);
/* Puts it in order, and returns it. */
SlSpanList *sl_span_list_settle (SlSpanList *self);

/* These keep only each span's place, flags and callsite. */
void sl_span_list_save (SlSpanList *self, GString *out);
void sl_span_list_restore (SlSpanList *self, SlCursor *in);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlSpanList, sl_span_list_free)
