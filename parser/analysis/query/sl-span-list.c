#include "analysis/query/sl-span-list.h"

#include "io/sort/sl-radix.h"

/* A radix sort has a fixed cost, which fewer spans would not repay. */
#define LEAST_TO_SORT 128

SlSpanList *
sl_span_list_new (guint limit)
{
  return g_memdup2 (&(SlSpanList){ .limit = limit, .least = { .start = 1 } }, sizeof (SlSpanList));
}

static void
shorten (SlSpanList *self, guint length)
{
  while (self->longest.len > length)
    {
      SlListedSpan *span = &self->longest.at[--self->longest.len];

      g_clear_pointer (&span->callsite, sl_callsite_unref);
      g_free (span->track);
      g_free (span->workload);
    }
}

void
sl_span_list_free (SlSpanList *self)
{
  shorten (self, 0);
  sl_vec_clear (&self->longest);
  g_free (self);
}

static inline int
compare_places (const SlSpanRef *a, const SlSpanRef *b)
{
  int order = SL_COMPARE (b->end - b->start, a->end - a->start);

  return order != 0 ? order : SL_COMPARE (a->start, b->start);
}

typedef struct
{
  gint64 shortness;
  const SlListedSpan *span;
} SortKey;

static int
compare_keys (const void *a, const void *b)
{
  const SlListedSpan *x = ((const SortKey *) a)->span, *y = ((const SortKey *) b)->span;
  int order = compare_places (&x->place, &y->place);

  order = order != 0 ? order : g_strcmp0 (x->track, y->track);
  order = order != 0 ? order : g_strcmp0 (x->name, y->name);
  return order != 0 ? order : g_strcmp0 (x->workload, y->workload);
}

static void
sort (SlSpanList *self)
{
  guint n_spans = self->longest.len;
  g_autofree SlListedSpan *spans = g_memdup2 (self->longest.at, n_spans * sizeof *spans);
  g_autofree SortKey *keys = g_new (SortKey, n_spans);

  for (guint i = 0; i < n_spans; i++)
    keys[i] = (SortKey){ -sl_listed_span_duration (&spans[i]), &spans[i] };

  g_autofree guint64 *order = sl_radix_order (keys, sizeof *keys, n_spans, compare_keys);

  for (guint i = 0; i < n_spans; i++)
    self->longest.at[i] = spans[(guint32) order[i]];
}

SlSpanList *
sl_span_list_settle (SlSpanList *self)
{
  if (self->longest.len > 1)
    sort (self);
  shorten (self, self->limit);
  if (self->longest.len == self->limit)
    self->least = sl_vec_last (&self->longest)->place;
  return self;
}

SlListedSpan *
sl_span_list_add_place (SlSpanList *self, SlSpanRef place)
{
  self->count++;
  if (self->longest.len == MAX (2 * self->limit, LEAST_TO_SORT))
    sl_span_list_settle (self);
  if (compare_places (&place, &self->least) > 0)
    return NULL;
  *sl_vec_push (&self->longest) = (SlListedSpan){ place, .busy_ns = -1 };
  return sl_vec_last (&self->longest);
}

SlListedSpan *
sl_span_list_add (SlSpanList *self, const SlSegment *segment, SlKind kind, const SlSpan *span)
{
  SlListedSpan *listed = sl_span_list_add_place (self, sl_span_ref_of (segment, kind, span));
  const SlTrack *track = &segment->tracks.at[span->track];
  SlCallsite *callsite = segment->callsites->pdata[span->callsite];

  if (listed != NULL)
    *listed = (SlListedSpan){ listed->place,
                              sl_callsite_ref (callsite),
                              callsite->name,
                              sl_segment_describe_track (segment, track),
                              NULL,
                              track->serial,
                              span->id,
                              span->flags & SL_SPAN_TELLS_BUSY ? span->busy_ns : -1,
                              span->flags & SL_SPAN_INCOMPLETE };
  return listed;
}

void
sl_span_list_merge (SlSpanList *self, const SlSpanList *more)
{
  self->count += more->count - more->longest.len;
  SL_VEC_FOREACH (span, &more->longest)
    {
      SlListedSpan *copy = sl_span_list_add_place (self, span->place);

      if (copy == NULL)
        continue;
      *copy = *span;
      copy->callsite = span->callsite != NULL ? sl_callsite_ref (span->callsite) : NULL;
      copy->track = g_strdup (span->track);
      copy->workload = g_strdup (span->workload);
    }
}

void
sl_span_list_save (SlSpanList *self, GString *out)
{
  sl_put_vec (out, &self->longest);
  SL_VEC_FOREACH (span, &self->longest)
    if (span->callsite != NULL)
      sl_callsite_save (span->callsite, out);
}

void
sl_span_list_restore (SlSpanList *self, SlCursor *in)
{
  sl_cursor_vec (in, &self->longest);
  self->count = self->longest.len;
  SL_VEC_FOREACH (span, &self->longest)
    {
      SlCallsite *callsite = span->callsite != NULL ? sl_callsite_restore (in) : NULL;

      *span = (SlListedSpan){ span->place, callsite, callsite != NULL ? callsite->name : NULL, .busy_ns = -1,
                              .flags = span->flags };
    }
}
