#include "analysis/sl-search-page.h"

#include "analysis/sl-tracer.h"

typedef struct
{
  SlMatchKey from;
  int direction;
  guint count;
  gint64 bound;     /* no match that starts beyond it can be among the nearest */
  guint64 n_behind; /* at @from, or on its other side */
  SlSearchPage *page;
} Paging;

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

static int
compare_distances (gconstpointer a, gconstpointer b, gpointer direction)
{
  return sl_match_key_compare (a, b) * GPOINTER_TO_INT (direction);
}

static void
keep_nearest (Paging *self)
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

static void
add_match (const SlSegment *segment, SlKind kind, const SlSpan *span, gpointer data)
{
  Paging *self = data;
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
    keep_nearest (self);
}

SlSearchPage *
sl_search_page_load (const SlSearch *search, SlStore *store, SlMatchKey from, int count, GCancellable *cancellable,
                     GError **error)
{
  g_return_val_if_fail (count != 0, NULL);

  g_autoptr (SlSearchPage) page = g_new0 (SlSearchPage, 1);
  gboolean is_forward = count > 0;
  Paging self = { from, is_forward ? 1 : -1, (guint) ABS (count), is_forward ? G_MAXINT64 : G_MININT64, 0, page };

  for (guint i = 0; i < search->segments.len; i++)
    {
      guint index = is_forward ? i : search->segments.len - 1 - i;
      const SlSegmentHits *hits = &search->segments.at[index];

      if (is_forward ? hits->starts.to < from.place.start : hits->starts.from > from.place.start)
        self.n_behind += hits->count;
      else if (hits->count > 0 && (is_forward ? hits->starts.from <= self.bound : hits->starts.to >= self.bound))
        {
          g_autoptr (SlSegment) segment = sl_store_get_segment (store, index, cancellable, error);

          if (segment == NULL || !sl_search_visit (search, segment, add_match, &self, error))
            return NULL;
          keep_nearest (&self);
        }
    }

  self.direction = 1;
  keep_nearest (&self);
  page->n_before = is_forward ? self.n_behind : search->count - MIN (self.n_behind + page->matches.len, search->count);
  return g_steal_pointer (&page);
}

/* Pictures */

typedef struct
{
  SlPicture *picture;
  SlTracer tracer;
} Tracing;

static gboolean
shows (const SlSegmentHits *hits, SlRange time)
{
  return hits->count > 0 && sl_range_meets (hits->reach, time);
}

guint
sl_search_count_segments (const SlSearch *search, SlRange time)
{
  guint count = 0;

  SL_VEC_FOREACH (hits, &search->segments)
    count += shows (hits, time) ? 1 : 0;
  return count;
}

static void
trace_match (const SlSegment *segment, SlKind kind, const SlSpan *span, gpointer data)
{
  Tracing *self = data;
  SlStrip *strip = (SlStrip *) sl_picture_get_strip (self->picture, segment->tracks.at[span->track].row);

  if (strip != NULL)
    sl_tracer_add_span (&self->tracer, kind, span, self->picture->time, strip);
}

SlPicture *
sl_search_take_picture (const SlSearch *search, SlStore *store, const SlViewport *viewport, GCancellable *cancellable,
                        GError **error)
{
  g_autoptr (SlPicture) picture = sl_picture_new (viewport);

  for (guint index = 0; index < search->segments.len; index++)
    {
      if (!shows (&search->segments.at[index], picture->time))
        continue;

      g_autoptr (SlSegment) segment = sl_store_get_segment (store, index, cancellable, error);
      Tracing tracing = { picture, { 0 } };

      if (segment == NULL)
        return NULL;
      sl_tracer_init (&tracing.tracer, segment, viewport->workload, picture->names);

      gboolean is_traced = sl_search_visit (search, segment, trace_match, &tracing, error);

      sl_tracer_clear (&tracing.tracer);
      if (!is_traced)
        return NULL;
    }
  return g_steal_pointer (&picture);
}
