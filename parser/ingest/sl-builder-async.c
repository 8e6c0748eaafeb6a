/* Tracks whose events come in any order, and spans whose ends only the link can pair. */

#include "ingest/sl-builder-private.h"
#include "io/sort/sl-radix.h"

guint32
sl_builder_add_async_track (SlBuilder *self, guint8 type, guint64 id, guint32 title, gint64 time)
{
  SlTrack *track = sl_segment_add_empty_track (self->segment, type, id);

  track->title = title;
  track->first_time = time;
  self->is_async = TRUE;
  return self->segment->tracks.len - 1;
}

static inline SlSpan *
add_async_span (SlBuilder *self, SlKind kind, guint32 track, guint32 callsite, gint64 time, guint16 flags)
{
  SlSpan *span = add_span (self, kind, callsite, time, flags | SL_SPAN_BEGINS_HERE);

  span->track = track;
  span->id = self->segment->tracks.at[track].id;
  return span;
}

SlSpan *
sl_builder_add_instant (SlBuilder *self, guint32 track, guint32 callsite, gint64 time)
{
  return add_async_span (self, SL_KIND_EVENT, track, callsite, time, SETTLED);
}

SlSpan *
sl_builder_add_async_edge (SlBuilder *self, const SlAsyncEdge *edge, guint32 callsite)
{
  SlAsyncEdge *copy = sl_vec_push (&self->segment->async_edges);

  *copy = *edge;
  copy->callsite = callsite;
  if (!sl_async_edge_begins (edge))
    return NULL;
  copy->span = self->segment->spans[edge->kind].len;
  return add_async_span (self, edge->kind, edge->track, callsite, edge->time, SL_SPAN_NO_END);
}

void
sl_builder_number (SlBuilder *self, const SlNumbering *numbering)
{
  *sl_vec_push (&self->segment->numberings) = *numbering;
}

void
sl_builder_symbol (SlBuilder *self, const SlSymbol *symbol)
{
  *sl_vec_push (&self->segment->symbols) = *symbol;
}

void
sl_builder_want_gaps (SlBuilder *self, gboolean wants_gaps)
{
  self->wants_gaps = wants_gaps;
}

static void
keep_gap (SlSegment *segment, SlRange gap)
{
  guint at = segment->gaps.len;

  if (at < SL_MAX_GAPS)
    (void) sl_vec_push (&segment->gaps);
  for (; at > 0 && segment->gaps.at[at - 1].to - segment->gaps.at[at - 1].from < gap.to - gap.from; at--)
    if (at < SL_MAX_GAPS)
      segment->gaps.at[at] = segment->gaps.at[at - 1];
  if (at < SL_MAX_GAPS)
    segment->gaps.at[at] = gap;
}

/* With bins no wider than the average gap, every longer gap lies between two bins, so nothing need be sorted. */
void
sl_builder_find_gaps (SlBuilder *self, const gint64 *times, guint n_times)
{
  if (n_times < 2 || !self->wants_gaps)
    return;

  SlRange all = self->segment->time;
  guint shift = 63 - (guint) __builtin_clzll ((guint64) (all.to - all.from) / n_times | 1);
  gsize n_bins = (gsize) ((all.to - all.from) >> shift) + 1;
  g_autofree SlRange *bins = g_new0 (SlRange, n_bins);

  for (gsize i = 0; i < n_bins; i++)
    bins[i] = SL_RANGE_EMPTY;
  for (guint i = 0; i < n_times; i++)
    sl_range_include (&bins[(times[i] - all.from) >> shift], times[i], times[i]);
  for (gsize i = 1, last = 0; i < n_bins; i++)
    if (!sl_range_is_empty (bins[i]))
      {
        keep_gap (self->segment, (SlRange){ bins[last].to, bins[i].from });
        last = i;
      }
}

static int
compare_async_edges (gconstpointer a, gconstpointer b)
{
  return SL_COMPARE (((const SlAsyncEdge *) a)->time, ((const SlAsyncEdge *) b)->time);
}

/* Those of one time keep their order. */
void
sl_builder_sort_async_edges (SlBuilder *self)
{
  SlSegment *segment = self->segment;
  guint n_sorted = 1;

  while (n_sorted < segment->async_edges.len
         && segment->async_edges.at[n_sorted - 1].time <= segment->async_edges.at[n_sorted].time)
    n_sorted++;
  if (n_sorted >= segment->async_edges.len)
    return;

  g_autofree guint64 *order =
      sl_radix_order (segment->async_edges.at, sizeof (SlAsyncEdge), segment->async_edges.len, compare_async_edges);
  SlAsyncEdges unsorted = segment->async_edges;

  segment->async_edges = self->spare_async_edges;
  self->spare_async_edges = unsorted;
  sl_vec_reserve (&segment->async_edges, unsorted.len);
  for (segment->async_edges.len = 0; segment->async_edges.len < unsorted.len; segment->async_edges.len++)
    segment->async_edges.at[segment->async_edges.len] = unsorted.at[(guint32) order[segment->async_edges.len]];
}
