/* Some complete spans of one row of a statistic, by where they lie, so that a later pass can look inside them. */

#pragma once

#include "analysis/query/sl-brush.h"
#include "analysis/query/sl-query.h"
#include "store/sl-pass.h"

/* Of more, it keeps an even sample. */
#define SL_MAX_MEMBERS 500000

typedef struct
{
  guint64 track; /* its serial */
  gint64 start;
  gint64 end;
  gint64 reach;   /* the last end of this and all earlier members of its track */
  guint32 weight; /* how many spans of the set it stands for */
  gint16 depth;
  guint8 has_no_start; /* no set from a query has such a member */
} SlMember;

/* Immutable, once it is finished. */
typedef struct
{
  SL_VEC (SlMember) members; /* by track, then by start */
  SlRange time;
  SL_VEC (SlRange) parts; /* if there are any, nothing else of that time need be read */
  SlKind kind;
  gboolean is_sampled;
  /* A bit for the hash of each member's start and of its track, or none. Most searches end at a clear one. */
  SL_VEC (guint64) bits;
} SlSpanSet;

/* Gathers a set from members in any order. A zeroed one is empty. */
typedef struct
{
  SlSpanSet set;
  guint64 mask; /* the bits that are 0 in the hash of a member that is kept */
} SlSpanSetBuilder;

void sl_span_set_builder_add (SlSpanSetBuilder *self, guint64 track, SlRange time, int depth);
void sl_span_set_builder_clear (SlSpanSetBuilder *self);

/* All of its members; by duration, those from p40 to p60; and the slowest hundredth. Each has at least one, if the
 * builder has. Such a set can be counted at once, but must be ordered before it is searched. */
SlSpanSet *sl_span_set_builder_dup_all (SlSpanSetBuilder *self, SlKind kind);
SlSpanSet *sl_span_set_builder_dup_typical (SlSpanSetBuilder *self, SlKind kind);
SlSpanSet *sl_span_set_builder_dup_slowest (SlSpanSetBuilder *self, SlKind kind);
/* Finishes a set whose maker has put its members in order, and returns it. */
SlSpanSet *sl_span_set_settle (SlSpanSet *self);
/* Puts the members in order and finishes the set, unless that has been done. */
void sl_span_set_order (SlSpanSet *self);
void sl_span_set_free (SlSpanSet *self);

/* It may be wrong if it says yes. */
gboolean sl_span_set_may_have_track (const SlSpanSet *self, guint64 track);
/* The member that a span is, or NULL. */
const SlMember *sl_span_set_find (const SlSpanSet *self, const SlSegment *segment, const SlSpan *span);
/* Goes through the members of a track that meet @time, the latest first. @after is NULL at first. */
const SlMember *sl_span_set_next_meeting (const SlSpanSet *self, guint64 track, SlRange time, const SlMember *after);

/* A set of the members that may meet a track during @time. It shares the memory of @self, and is not freed. */
SlSpanSet sl_span_set_borrow_part (const SlSpanSet *self, guint64 track, SlRange time);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlSpanSet, sl_span_set_free)
