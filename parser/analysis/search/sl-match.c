#include "analysis/search/sl-match.h"

int
sl_match_key_compare (const SlMatchKey *a, const SlMatchKey *b)
{
  int order = SL_COMPARE (a->place.start, b->place.start);

  order = order != 0 ? order : SL_COMPARE (b->place.end, a->place.end);
  order = order != 0 ? order : SL_COMPARE (a->place.row, b->place.row);
  order = order != 0 ? order : SL_COMPARE (a->place.lane, b->place.lane);
  order = order != 0 ? order : SL_COMPARE (a->segment, b->segment);
  return order != 0 ? order : SL_COMPARE (a->index, b->index);
}

static void
shorten (SlSearchPage *self, guint length)
{
  for (; self->matches.len > length; self->matches.len--)
    {
      g_free (sl_vec_last (&self->matches)->name);
      g_free (sl_vec_last (&self->matches)->track);
    }
}

void
sl_search_page_free (SlSearchPage *self)
{
  shorten (self, 0);
  sl_vec_clear (&self->matches);
  g_free (self);
}

SlSearchPage *
sl_search_page_copy (const SlSearchPage *self)
{
  SlSearchPage *copy = g_memdup2 (&(SlSearchPage){ .n_before = self->n_before }, sizeof *copy);

  SL_VEC_FOREACH (match, &self->matches)
    *sl_vec_push (&copy->matches) =
        (SlMatch){ match->key, g_strdup (match->name), g_strdup (match->track), match->id, match->flags };
  return copy;
}

SlPager
sl_pager (SlMatchKey from, int count)
{
  return (SlPager){ from, count > 0 ? 1 : -1,      (guint) ABS (count), count > 0 ? G_MAXINT64 : G_MININT64,
                    0,    g_new0 (SlSearchPage, 1) };
}

static int
compare_distances (gconstpointer a, gconstpointer b, gpointer direction)
{
  return sl_match_key_compare (a, b) * GPOINTER_TO_INT (direction);
}

void
sl_pager_settle (SlPager *self)
{
  SlSearchPage *page = self->page;

  if (page->matches.len == 0)
    return;
  g_qsort_with_data (page->matches.at, (int) page->matches.len, sizeof (SlMatch), compare_distances,
                     GINT_TO_POINTER (self->direction));
  shorten (page, self->count);
  if (page->matches.len == self->count)
    self->bound = sl_vec_last (&page->matches)->key.place.start;
}

void
sl_pager_add (const SlSegment *segment, SlKind kind, const SlSpan *span, gpointer data)
{
  SlPager *self = data;
  const SlCallsite *callsite = sl_segment_callsite (segment, span);
  SlMatchKey key = { sl_span_ref_of (segment, kind, span), segment->index, (guint32) (span - segment->spans[kind].at) };

  if (sl_match_key_compare (&key, &self->from) != self->direction)
    self->n_behind++;
  else if (SL_COMPARE (span->start, self->bound) != self->direction)
    *sl_vec_push (&self->page->matches) = (SlMatch){
      key,
      g_strjoin (": ", callsite->name, kind == SL_KIND_STATE && callsite->reason[0] != '\0' ? callsite->reason : NULL,
                 NULL),
      sl_segment_describe_track (segment, &segment->tracks.at[span->track]),
      span->id,
      span->flags & SL_SPAN_INCOMPLETE,
    };
  if (self->page->matches.len > 2 * self->count)
    sl_pager_settle (self);
}
