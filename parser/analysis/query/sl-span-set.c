#define XXH_INLINE_ALL

#include "analysis/query/sl-span-set.h"

#include "io/sl-radix.h"

#include <xxhash.h>

void
sl_span_set_free (SlSpanSet *self)
{
  sl_vec_clear (&self->members);
  sl_vec_clear (&self->bits);
  sl_vec_clear (&self->parts);
  g_free (self);
}

static int
compare_places (const void *a, const void *b)
{
  const SlMember *x = a, *y = b;

  return x->track != y->track   ? SL_COMPARE (x->track, y->track)
         : x->start != y->start ? SL_COMPARE (x->start, y->start)
         : x->depth != y->depth ? x->depth - y->depth
                                : SL_COMPARE (x->end, y->end);
}

static inline guint64
find_bit (const SlSpanSet *self, guint64 value)
{
  return (value * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15) >> 32) * self->bits.len >> 26;
}

static inline void
set_bit (SlSpanSet *self, guint64 value)
{
  self->bits.at[find_bit (self, value) / 64] |= (guint64) 1 << find_bit (self, value) % 64;
}

static inline gboolean
may_have (const SlSpanSet *self, guint64 value)
{
  return self->bits.len == 0 || (self->bits.at[find_bit (self, value) / 64] >> find_bit (self, value) % 64 & 1);
}

SlSpanSet *
sl_span_set_settle (SlSpanSet *self)
{
  self->time = SL_RANGE_EMPTY;
  sl_vec_trim (&self->members);
  sl_vec_extend (&self->bits, self->members.len / 2 + 1);
  SL_VEC_FOREACH (member, &self->members)
    {
      member->reach = member > self->members.at && member[-1].track == member->track
                          ? MAX (member[-1].reach, member->end)
                          : member->end;
      sl_range_include (&self->time, member->start, member->end);
      set_bit (self, member->track);
      set_bit (self, (guint64) member->start);
    }
  return self;
}

/* Gathering */

/* By its start alone, so that the sample favours no duration and does not depend on the segments. */
static gboolean
is_kept (const SlSpanSetBuilder *self, const SlMember *member)
{
  return (XXH3_64bits (&member->start, sizeof member->start) & self->mask) == 0;
}

void
sl_span_set_builder_add (SlSpanSetBuilder *self, SlMember member)
{
  SlSpanSet *all = &self->set;

  if (is_kept (self, &member))
    *sl_vec_push (&all->members) = member;
  while (all->members.len > SL_MAX_MEMBERS)
    {
      guint n_kept = 0;

      self->mask = self->mask << 1 | 1;
      SL_VEC_FOREACH (other, &all->members)
        if (is_kept (self, other))
          all->members.at[n_kept++] = *other;
      all->members.len = n_kept;
      all->is_sampled = TRUE;
    }
}

SlSpanSet *
sl_span_set_builder_finish (SlSpanSetBuilder *self, SlKind kind)
{
  SlSpanSet *all = g_memdup2 (&self->set, sizeof *all);
  g_autofree guint64 *order = sl_radix_order (all->members.at, sizeof (SlMember), all->members.len, compare_places);
  g_autofree SlMember *unordered = all->members.at;

  *self = (SlSpanSetBuilder){ 0 };
  all->kind = kind;
  all->members.at = g_new (SlMember, all->members.capacity = all->members.len);
  for (guint i = 0; i < all->members.len; i++)
    all->members.at[i] = unordered[(guint32) order[i]];
  return sl_span_set_settle (all);
}

/* Choosing */

typedef struct
{
  gint64 duration;
  gint64 start;
} Rank;

static int
compare_ranks (const void *a, const void *b)
{
  const Rank *x = a, *y = b;

  return x->duration != y->duration ? SL_COMPARE (x->duration, y->duration) : SL_COMPARE (x->start, y->start);
}

/* Ranks count from 1 for the shortest. */
static SlSpanSet *
dup_ranks (const SlSpanSet *self, guint64 first, guint64 last)
{
  SlSpanSet *part = g_memdup2 (&(SlSpanSet){ .kind = self->kind, .is_sampled = self->is_sampled }, sizeof *part);
  guint n = self->members.len;
  g_autofree Rank *ranks = g_new (Rank, n);
  g_autofree guint8 *is_chosen = g_new0 (guint8, n);

  for (guint i = 0; i < n; i++)
    ranks[i] = (Rank){ self->members.at[i].end - self->members.at[i].start, self->members.at[i].start };

  g_autofree guint64 *order = sl_radix_order (ranks, sizeof *ranks, n, compare_ranks);

  for (guint64 rank = first; n > 0 && rank <= last; rank++)
    is_chosen[(guint32) order[rank - 1]] = TRUE;
  for (guint i = 0; i < n; i++)
    if (is_chosen[i])
      *sl_vec_push (&part->members) = self->members.at[i];
  return sl_span_set_settle (part);
}

SlSpanSet *
sl_span_set_dup_typical (const SlSpanSet *self)
{
  return dup_ranks (self, ((guint64) self->members.len * 40 + 99) / 100, ((guint64) self->members.len * 60 + 99) / 100);
}

SlSpanSet *
sl_span_set_dup_slowest (const SlSpanSet *self)
{
  return dup_ranks (self, self->members.len - MAX (self->members.len / 100, 1) + 1, self->members.len);
}

/* Finding */

/* The first of those that come after all of @track that start by @time. */
static const SlMember *
find_after (const SlSpanSet *self, guint64 track, gint64 time)
{
  guint low = 0;

  for (guint high = self->members.len; low < high;)
    {
      const SlMember *middle = &self->members.at[(low + high) / 2];

      if (middle->track != track ? middle->track > track : middle->start > time)
        high = (low + high) / 2;
      else
        low = (low + high) / 2 + 1;
    }
  return self->members.at + low;
}

const SlMember *
sl_span_set_next_meeting (const SlSpanSet *self, guint64 track, SlRange time, const SlMember *after)
{
  if (self->members.len == 0 || !may_have (self, track))
    return NULL;
  for (after = after != NULL ? after : find_after (self, track, time.to);
       after > self->members.at && after[-1].track == track && after[-1].reach >= time.from;)
    if ((--after)->end >= time.from)
      return after;
  return NULL;
}

gboolean
sl_span_set_may_have_track (const SlSpanSet *self, guint64 track)
{
  return may_have (self, track);
}

/* A region of no length may share its start and its lane with the next. */
const SlMember *
sl_span_set_find (const SlSpanSet *self, const SlSegment *segment, const SlSpan *span)
{
  guint64 track = segment->tracks.at[span->track].serial;

  if (self->members.len == 0 || !may_have (self, (guint64) span->start))
    return NULL;
  for (const SlMember *after = find_after (self, track, span->start);
       after > self->members.at && after[-1].track == track && after[-1].start == span->start; after--)
    if (after[-1].depth == span->depth && after[-1].has_no_start == ((span->flags & SL_SPAN_NO_START) != 0)
        && (after[-1].end == span->end || (sl_span_is_open (span) && after[-1].end > span->start)))
      return &after[-1];
  return NULL;
}

SlSpanSet
sl_span_set_borrow_part (const SlSpanSet *self, guint64 track, SlRange time)
{
  const SlMember *last = sl_span_set_next_meeting (self, track, time, NULL), *first = last;
  SlSpanSet part = *self;

  for (const SlMember *member = last; member != NULL; member = sl_span_set_next_meeting (self, track, time, member))
    first = member;
  part.members.at = (SlMember *) first;
  part.members.len = last != NULL ? (guint) (last - first + 1) : 0;
  return part;
}
