#define XXH_INLINE_ALL

#include "analysis/query/sl-span-set.h"

#include <xxhash.h>

typedef struct
{
  SlFold parent;
  const SlQuery *query;
  const char *key;
  SlBrush brush;
  SlCohort *all;
  guint64 mask;     /* the bits that are 0 in the hash of a member that is kept */
  SlFilter *filter; /* or NULL */
} CohortFold;

void
sl_cohort_free (SlCohort *self)
{
  sl_vec_clear (&self->members);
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

static SlCohort *
settle (SlCohort *self)
{
  self->time = SL_RANGE_EMPTY;
  sl_vec_sort (&self->members, compare_places);
  sl_vec_trim (&self->members);
  SL_VEC_FOREACH (member, &self->members)
    {
      member->reach = member > self->members.at && member[-1].track == member->track
                          ? MAX (member[-1].reach, member->end)
                          : member->end;
      sl_range_include (&self->time, member->start, member->end);
    }
  return self;
}

/* Gathering */

static gpointer
cohort_map (SlFold *fold, const SlSegment *segment, GError **error)
{
  const CohortFold *self = (CohortFold *) fold;
  g_autoptr (SlCohort) part = g_new0 (SlCohort, 1);
  g_autoptr (SlNames) names = sl_names_new ();
  g_auto (SlMatches) matches = { 0 };
  g_auto (SlJudge) judge = { 0 };

  if (self->filter != NULL)
    sl_judge_init (&judge, self->filter, self->query->workload, segment, self->query->subject->kind);

  for (sl_matches_init (&matches, self->query, segment, names); sl_matches_next_of (&matches, self->key);)
    {
      const SlSpan *span = matches.span;

      if (!(span->flags & SL_SPAN_INCOMPLETE) && sl_brush_holds (&self->brush, span)
          && (self->filter == NULL || sl_judge_passes (&judge, span)))
        *sl_vec_push (&part->members) =
            (SlMember){ segment->tracks.at[span->track].serial, span->start, span->end, 0, span->depth };
    }
  return sl_matches_check (&matches, error) && sl_filter_check (self->filter, error) ? g_steal_pointer (&part) : NULL;
}

/* By its start alone, so that the sample favours no duration and does not depend on the segments. */
static gboolean
is_kept (const CohortFold *self, const SlMember *member)
{
  return (XXH3_64bits (&member->start, sizeof member->start) & self->mask) == 0;
}

static gboolean
cohort_merge (SlFold *fold, gpointer data, GError **error)
{
  CohortFold *self = (CohortFold *) fold;
  SlCohort *all = self->all;

  SL_VEC_FOREACH (member, &((SlCohort *) data)->members)
    if (is_kept (self, member))
      *sl_vec_push (&all->members) = *member;
  while (all->members.len > SL_MAX_MEMBERS)
    {
      guint n_kept = 0;

      self->mask = self->mask << 1 | 1;
      SL_VEC_FOREACH (member, &all->members)
        if (is_kept (self, member))
          all->members.at[n_kept++] = *member;
      all->members.len = n_kept;
      all->is_sampled = TRUE;
    }
  return TRUE;
}

void
sl_cohort_fold_narrow (SlFold *fold, SlFilter *filter)
{
  fold->needs = sl_judge_add_needs (filter, ((CohortFold *) fold)->query->workload, fold->needs);
  ((CohortFold *) fold)->filter = filter;
}

SlCohort *
sl_cohort_fold_take (SlFold *fold)
{
  CohortFold *self = (CohortFold *) fold;
  SlCohort *all = self->all;

  self->all = g_new0 (SlCohort, 1);
  self->mask = 0;
  return settle (all);
}

static void
cohort_restart (SlFold *fold)
{
  sl_cohort_free (sl_cohort_fold_take (fold));
}

static void
cohort_fold_free (SlFold *fold)
{
  sl_cohort_free (((CohortFold *) fold)->all);
  g_free (fold);
}

SlFold *
sl_cohort_fold_new (const SlQuery *query, const char *key, SlBrush brush)
{
  CohortFold fold = { { sl_query_get_key_needs (query), cohort_map, cohort_merge, (GDestroyNotify) sl_cohort_free,
                        cohort_restart, cohort_fold_free },
                      query,
                      key,
                      brush,
                      g_new0 (SlCohort, 1),
                      0 };

  return g_memdup2 (&fold, sizeof fold);
}

/* Choosing */

static int
compare_durations (const void *a, const void *b)
{
  const SlMember *x = a, *y = b;

  return x->end - x->start != y->end - y->start ? SL_COMPARE (x->end - x->start, y->end - y->start)
                                                : SL_COMPARE (x->start, y->start);
}

/* Ranks count from 1 for the shortest. */
static SlCohort *
dup_ranks (const SlCohort *self, guint64 first, guint64 last)
{
  SlCohort *part = g_new0 (SlCohort, 1);

  part->is_sampled = self->is_sampled;
  SL_VEC_FOREACH (member, &self->members)
    *sl_vec_push (&part->members) = *member;
  if (part->members.len == 0)
    return settle (part);
  sl_vec_sort (&part->members, compare_durations);
  part->members.len = (guint) (last - first + 1);
  memmove (part->members.at, part->members.at + first - 1, part->members.len * sizeof (SlMember));
  return settle (part);
}

SlCohort *
sl_cohort_dup_typical (const SlCohort *self)
{
  return dup_ranks (self, ((guint64) self->members.len * 40 + 99) / 100, ((guint64) self->members.len * 60 + 99) / 100);
}

SlCohort *
sl_cohort_dup_slowest (const SlCohort *self)
{
  return dup_ranks (self, self->members.len - MAX (self->members.len / 100, 1) + 1, self->members.len);
}

/* Finding */

/* The first of those that come after all of @track that start by @time. */
static const SlMember *
find_after (const SlCohort *self, guint64 track, gint64 time)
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
sl_cohort_next_meeting (const SlCohort *self, guint64 track, SlRange time, const SlMember *after)
{
  if (self->members.len == 0)
    return NULL;
  for (after = after != NULL ? after : find_after (self, track, time.to);
       after > self->members.at && after[-1].track == track && after[-1].reach >= time.from;)
    if ((--after)->end >= time.from)
      return after;
  return NULL;
}

/* A region of no length may share its start and its lane with the next. */
const SlMember *
sl_cohort_find (const SlCohort *self, const SlSegment *segment, const SlSpan *span)
{
  guint64 track = segment->tracks.at[span->track].serial;

  if (self->members.len == 0 || (span->flags & SL_SPAN_NO_START))
    return NULL;
  for (const SlMember *after = find_after (self, track, span->start);
       after > self->members.at && after[-1].track == track && after[-1].start == span->start; after--)
    if (after[-1].depth == span->depth
        && (after[-1].end == span->end || (sl_span_is_open (span) && after[-1].end > span->start)))
      return &after[-1];
  return NULL;
}
