#define XXH_INLINE_ALL

#include "analysis/query/sl-span-set.h"

#include "io/sort/sl-radix.h"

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

void
sl_span_set_order (SlSpanSet *self)
{
  if (self->bits.len > 0)
    return;

  g_autofree SlMember *members = self->members.at;
  g_autofree guint64 *order = sl_radix_order (members, sizeof *members, self->members.len, compare_places);

  self->members.at = g_new (SlMember, self->members.capacity);
  for (guint i = 0; i < self->members.len; i++)
    self->members.at[i] = members[(guint32) order[i]];
  sl_span_set_settle (self);
}

/* Gathering */

/* By its start alone, so that the sample favours no duration and does not depend on the segments. */
static inline gboolean
is_kept (const SlSpanSetBuilder *self, gint64 start)
{
  return (XXH3_64bits (&start, sizeof start) & self->mask) == 0;
}

static void
halve_sample (SlSpanSetBuilder *self)
{
  SlMember *members = self->set.members.at;
  guint n_kept = 0;

  self->mask = self->mask << 1 | 1;
  for (guint i = 0; i < self->set.members.len; i++)
    {
      gboolean stays = is_kept (self, members[i].start);

      members[n_kept] = members[i];
      n_kept += stays;
    }
  self->set.members.len = n_kept;
  self->set.is_sampled = TRUE;
}

/* No branch could foresee which are kept, so each is written, and the next may take its place. */
void
sl_span_set_builder_add (SlSpanSetBuilder *self, guint64 track, SlRange time, int depth)
{
  *sl_vec_push (&self->set.members) = (SlMember){ track, time.from, time.to, .weight = 1, .depth = (gint16) depth };
  self->set.members.len -= !is_kept (self, time.from);
  while (G_UNLIKELY (self->set.members.len > SL_MAX_MEMBERS))
    halve_sample (self);
}

void
sl_span_set_builder_clear (SlSpanSetBuilder *self)
{
  sl_vec_clear (&self->set.members);
}

/* Choosing */

static inline gboolean
is_shorter (const SlMember *a, const SlMember *b)
{
  gint64 lead = (b->end - b->start) - (a->end - a->start);

  return G_LIKELY (lead != 0) ? lead > 0 : a->start != b->start ? a->start < b->start : compare_places (a, b) < 0;
}

/* Quickselect: moves the @n_first shortest members before the others. */
static void
partition (SlMember *members, gint64 n_members, gint64 n_first)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (0);

  for (gint64 low = 0, high = n_members - 1; low < n_first && n_first <= high;)
    {
      const SlMember pivot = members[g_rand_int_range (random, (gint32) low, (gint32) high + 1)];
      gint64 left = low, right = high;

      while (left <= right)
        if (is_shorter (&members[left], &pivot))
          left++;
        else if (is_shorter (&pivot, &members[right]))
          right--;
        else
          {
            SlMember moved = members[left];

            members[left++] = members[right];
            members[right--] = moved;
          }
      if (n_first <= right)
        high = right;
      else
        low = left;
    }
}

/* Ranks count from 0 for the shortest, and @end is not included. */
static SlSpanSet *
dup_ranks (SlSpanSetBuilder *self, SlKind kind, guint first, guint end)
{
  SlSpanSet *part = g_memdup2 (&(SlSpanSet){ .kind = kind, .is_sampled = self->set.is_sampled }, sizeof *part);
  SlMember *all = self->set.members.at;

  if (self->set.members.len == 0)
    return part;
  partition (all, self->set.members.len, end);
  partition (all, end, first);
  part->members.len = part->members.capacity = end - first;
  part->members.at = g_memdup2 (all + first, (end - first) * sizeof *all);
  return part;
}

SlSpanSet *
sl_span_set_builder_dup_all (SlSpanSetBuilder *self, SlKind kind)
{
  return dup_ranks (self, kind, 0, self->set.members.len);
}

SlSpanSet *
sl_span_set_builder_dup_typical (SlSpanSetBuilder *self, SlKind kind)
{
  guint n = self->set.members.len;

  return dup_ranks (self, kind, (n * 40 + 99) / 100 - 1, (n * 60 + 99) / 100);
}

SlSpanSet *
sl_span_set_builder_dup_slowest (SlSpanSetBuilder *self, SlKind kind)
{
  guint n = self->set.members.len;

  return dup_ranks (self, kind, n - MAX (n / 100, 1), n);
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
