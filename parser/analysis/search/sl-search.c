#include "analysis/search/sl-search.h"

#include "base/sl-ref-count.h"

typedef struct
{
  SlReducer parent;
  SlSearch *search;
  SlPager pager; /* of its first page */
} SearchReducer;

typedef struct
{
  gint64 start;
  guint32 row;
  SlKind kind;
  const SlSpan *span;
} Hit;

typedef struct
{
  const SlSegment *segment;
  SlSegmentHits summary;
  SL_VEC (Hit) hits;
} Part;

guint
sl_search_choose_kinds (const SlFilter *filter, const SlFormat *format, gboolean has_regions)
{
  guint named = SL_KIND_BIT (SL_KIND_REGION) | SL_KIND_BIT (SL_KIND_GC) | SL_KIND_BIT (SL_KIND_EVENT)
                | SL_KIND_BIT (SL_KIND_PROCESS) | SL_KIND_BIT (SL_KIND_UNIT) | SL_KIND_BIT (SL_KIND_PATH);

  if (filter->subject != NULL)
    return format->kinds & SL_KIND_BIT (filter->subject->kind);
  return format->kinds & (named | (has_regions ? 0 : SL_KIND_BIT (SL_KIND_STATE) | SL_KIND_BIT (SL_KIND_LIFETIME)));
}

static void
search_clear (gpointer data)
{
  SlSearch *self = data;

  sl_filter_unref (self->filter);
  sl_rule_unref (self->workload);
  sl_vec_clear (&self->rows);
  sl_vec_clear (&self->segments);
  sl_search_page_free (self->first);
}

SL_DEFINE_REF_COUNTED (SlSearch, sl_search, search_clear)

gboolean
sl_search_has_row (const SlSearch *self, guint32 row)
{
  return row < self->rows.len && memcmp (&self->rows.at[row], &(SlRowBins){ 0 }, sizeof (SlRowBins)) != 0;
}

static gint64
tick_length (const SlSearch *self)
{
  return (self->ticks.time.to - self->ticks.time.from) / SL_N_TICKS;
}

SlRange
sl_search_get_bin_time (const SlSearch *self, guint bin)
{
  gint64 length = tick_length (self) * SL_TICKS_PER_BIN, from = self->ticks.time.from + bin * length;

  return (SlRange){ from, from + length - 1 };
}

gboolean
sl_search_visit (const SlSearch *self, const SlSegment *segment, SlMatchFunc func, gpointer data, GError **error)
{
  for (SlKind kind = 0; kind < SL_N_KINDS; kind++)
    {
      g_auto (SlFilterMatcher) matcher = { 0 };

      if (!(self->kinds & SL_KIND_BIT (kind)))
        continue;
      sl_filter_matcher_init (&matcher, self->filter, self->workload, segment, kind);
      SL_VEC_FOREACH (span, &segment->spans[kind])
        if ((span->flags & SL_SPAN_ENDS_HERE) && sl_filter_matcher_passes (&matcher, span))
          func (segment, kind, span, data);
      if (!sl_filter_matcher_check (&matcher, error))
        return FALSE;
    }
  return TRUE;
}

/* The reducer */

static void
part_free (gpointer data)
{
  sl_vec_clear (&((Part *) data)->hits);
  g_free (data);
}

static void
add_hit (const SlSegment *segment, SlKind kind, const SlSpan *span, gpointer data)
{
  Part *part = data;

  *sl_vec_push (&part->hits) = (Hit){ span->start, segment->tracks.at[span->track].row, kind, span };
  part->summary.count++;
  sl_range_include (&part->summary.starts, span->start, span->start);
  sl_range_include (&part->summary.reach, span->start, span->end);
}

static gpointer
search_map (SlReducer *reducer, const SlSegment *segment, GError **error)
{
  Part *part = g_new (Part, 1);

  *part = (Part){ segment, { 0, SL_RANGE_EMPTY, SL_RANGE_EMPTY }, { 0 } };
  if (!sl_search_visit (((SearchReducer *) reducer)->search, segment, add_hit, part, error))
    g_clear_pointer (&part, part_free);
  return part;
}

static void
light_bin (SlRowBins *bins, guint bin)
{
  bins->words[bin / 64] |= (guint64) 1 << bin % 64;
}

/* The trace has turned out longer than the bins. */
static void
double_time (SlSearch *self)
{
  self->ticks.time.to += self->ticks.time.to - self->ticks.time.from;
  for (gsize tick = 0; tick < SL_N_TICKS; tick++)
    self->ticks.are_lit[tick] =
        tick < SL_N_TICKS / 2 && (self->ticks.are_lit[2 * tick] || self->ticks.are_lit[2 * tick + 1]);
  for (guint32 row = 0; row < self->rows.len; row++)
    {
      SlRowBins halved = { 0 };

      for (guint bin = 0; bin < SL_ROW_BINS; bin++)
        if (sl_search_has_bin (self, row, bin))
          light_bin (&halved, bin / 2);
      self->rows.at[row] = halved;
    }
}

static gboolean
search_merge (SlReducer *reducer, gpointer data, GError **error)
{
  SlSearch *self = ((SearchReducer *) reducer)->search;
  SlPager *pager = &((SearchReducer *) reducer)->pager;
  const Part *part = data;

  while (part->summary.starts.to >= self->ticks.time.to)
    double_time (self);

  gint64 length = tick_length (self);

  SL_VEC_FOREACH (hit, &part->hits)
    {
      guint tick = (guint) (MAX (hit->start - self->ticks.time.from, 0) / length);

      if (hit->start <= pager->bound)
        sl_pager_add (part->segment, hit->kind, hit->span, pager);
      self->ticks.are_lit[tick] = TRUE;
      if (hit->row == SL_NONE)
        continue;
      sl_vec_extend (&self->rows, hit->row + 1);
      g_assert (self->rows.at != NULL);
      light_bin (&self->rows.at[hit->row], tick / SL_TICKS_PER_BIN);
    }
  sl_pager_settle (pager);
  self->count += part->summary.count;
  sl_vec_extend (&self->segments, part->segment->index);
  *sl_vec_push (&self->segments) = part->summary;
  return TRUE;
}

static void
begin_first_page (SearchReducer *self)
{
  g_clear_pointer (&self->search->first, sl_search_page_free);
  self->pager = sl_pager (sl_match_key_before (SL_RANGE_ALL.from), SL_SEARCH_PAGE_LENGTH);
  self->search->first = self->pager.page;
}

static void
search_restart (SlReducer *reducer)
{
  SlSearch *self = ((SearchReducer *) reducer)->search;

  begin_first_page ((SearchReducer *) reducer);

  self->count = self->rows.len = self->segments.len = 0;
  memset (self->ticks.are_lit, 0, sizeof self->ticks.are_lit);
}

static void
search_reducer_clear (SlReducer *reducer)
{
  sl_search_unref (((SearchReducer *) reducer)->search);
}

SlReducer *
sl_search_reducer_new (SlFilter *filter, SlRule *workload, guint kinds, SlRange time)
{
  SlNeeds needs = sl_filter_matcher_add_needs (filter, workload, sl_needs_of_kinds (kinds));
  SearchReducer reducer = { { needs, search_map, search_merge, part_free, search_restart, search_reducer_clear },
                            g_atomic_rc_box_new (SlSearch) };
  gint64 from = MIN (time.from, 0), length = MAX (time.to - from, 0) / SL_N_TICKS + 1;

  *reducer.search = (SlSearch){ sl_filter_ref (filter), sl_rule_ref (workload), kinds,
                                .ticks.time = { from, from + length * SL_N_TICKS } };
  begin_first_page (&reducer);
  return g_memdup2 (&reducer, sizeof reducer);
}

SlSearch *
sl_search_reducer_copy (SlReducer *reducer)
{
  SlSearch *copy = g_atomic_rc_box_dup (sizeof (SlSearch), ((SearchReducer *) reducer)->search);

  sl_filter_ref (copy->filter);
  sl_rule_ref (copy->workload);
  copy->first = sl_search_page_copy (copy->first);
  copy->rows.at = g_memdup2 (copy->rows.at, (copy->rows.capacity = copy->rows.len) * sizeof (SlRowBins));
  copy->segments.at =
      g_memdup2 (copy->segments.at, (copy->segments.capacity = copy->segments.len) * sizeof (SlSegmentHits));
  return copy;
}
