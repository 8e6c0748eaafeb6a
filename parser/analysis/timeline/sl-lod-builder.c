#include "analysis/timeline/sl-lod-builder.h"

void
sl_lod_builder_init (SlLodBuilder *self, const SlSegment *segment, const SlRule *workload, SlStringPool *names)
{
  *self = (SlLodBuilder){ segment, names, sl_resolver_new (workload, segment, SL_KIND_REGION, names),
                          g_new0 (guint32, segment->callsites->len) };
}

void
sl_lod_builder_clear (SlLodBuilder *self)
{
  g_clear_pointer (&self->workloads, sl_resolver_free);
  g_free (self->details);
}

/* A short span belongs to the bin in which it starts, wherever it ends. */
static inline gboolean
shows (gint64 start, gint64 end, guint level, SlRange view)
{
  return start <= view.to && ((end - start) >> level != 0 ? end : start) >= view.from;
}

static void
add_before_view (SlLodRow *self, SlLane *lane, const SlItem *item, SlRange view)
{
  SlItem *base = lane->items.len > 0 && lane->items.at[0].start < view.from ? lane->items.at : NULL;

  if (base == NULL)
    {
      sl_lod_row_add (self, lane, &(SlItem){ .start = item->end, .end = item->end, .count = 1 });
      base = lane->items.at;
    }
  if (lane->id >= SL_LANE_STATE_COUNTER)
    base->value += item->value;
  else if (item->end > base->end || (item->end == base->end && item->value > base->value))
    base->weight = base->value = item->value;
  base->start = base->end = MAX (base->end, item->end);
}

void
sl_lod_row_add_visible (SlLodRow *self, SlLane *lane, const SlItem *item, SlRange view)
{
  gboolean is_series = sl_lane_is_series (lane->id);

  if (is_series && item->end < view.from)
    add_before_view (self, lane, item, view);
  else if (item->level > self->level ? sl_range_meets (sl_bin_around (item->start, item->level), view)
                                     : shows (item->start, is_series ? item->start : item->end, self->level, view))
    sl_lod_row_add (self, lane, item);
}

static void
describe_region (SlLodBuilder *self, const SlSpan *span, SlItem *item)
{
  guint32 index = (guint32) (span - self->segment->spans[SL_KIND_REGION].at);
  guint32 workload = sl_resolver_get (self->workloads, index);

  if (sl_segment_callsite (self->segment, span)->traits & SL_CALLSITE_INFERRED)
    item->flags |= SL_ITEM_INFERRED;
  if (sl_segment_callsite (self->segment, span)->traits & SL_CALLSITE_FAILED)
    item->state = SL_STATE_OF_WARNING;
  if (workload == SL_NONE)
    return;
  item->detail = workload;
  if (!sl_resolver_begins (self->workloads, index))
    item->flags |= SL_ITEM_NESTED;
}

static void
describe_callsite (SlLodBuilder *self, const SlSpan *span, SlItem *item)
{
  const SlCallsite *callsite = sl_segment_callsite (self->segment, span);

  if (G_UNLIKELY (self->details[span->callsite] == 0))
    self->details[span->callsite] =
        sl_string_pool_add (self->names, callsite->category != SL_CATEGORY_NONE ? sl_callsite_get_label (callsite)
                                                                                : callsite->reason)
        + 1;
  item->detail = self->details[span->callsite] - 1;
  item->state = (guint8) callsite->state;
  item->category = (guint8) callsite->category;
}

static void
add_item (SlLodBuilder *self, SlKind kind, const SlSpan *span, SlLodRow *lod_row, SlLane *lane)
{
  SlItem item = {
    .start = span->start,
    .end = span->end,
    .value = sl_span_duration (span),
    .number = sl_segment_get_number (self->segment, span),
    .count = 1,
    .name = sl_resolver_get_name (self->workloads, span->callsite),
    .flags = span->flags & SL_SPAN_INCOMPLETE,
  };

  if (kind == SL_KIND_REGION && sl_segment_callsite (self->segment, span)->category == SL_CATEGORY_NONE)
    describe_region (self, span, &item);
  else
    describe_callsite (self, span, &item);

  g_autofree char *caption =
      span->labels != 0 && item.value >> lod_row->level != 0 ? sl_segment_dup_caption (self->segment, span) : NULL;
  item.caption = caption != NULL ? sl_string_pool_add (self->names, caption) : 0;
  sl_lod_row_add (lod_row, lane, &item);
}

/* @lane is that of the span before, or NULL. Returns what to pass for the next. */
G_ALWAYS_INLINE static inline SlLane *
add_span (SlLodBuilder *self, SlKind kind, const SlSpan *span, SlRange view, SlLodRow *lod_row, SlLane *lane)
{
  int id = sl_lane_of (kind, span->depth);

  if (!shows (span->start, span->end, lod_row->level, view))
    return lane;
  if (lane == NULL || lane->id != id)
    lane = sl_lod_row_get_lane (lod_row, id);
  if (!sl_lod_row_absorb (lod_row, lane, span->start, span->end))
    add_item (self, kind, span, lod_row, lane);
  return lane;
}

void
sl_lod_builder_add_span (SlLodBuilder *self, SlKind kind, const SlSpan *span, SlRange view, SlLodRow *lod_row)
{
  add_span (self, kind, span, view, lod_row, NULL);
}

static int
compare_starts (gconstpointer a, gconstpointer b)
{
  return SL_COMPARE ((*(const SlSpan *const *) a)->start, (*(const SlSpan *const *) b)->start);
}

static void
add_spans (SlLodBuilder *self, const SlTrack *track, SlKind kind, SlRange view, SlLodRow *lod_row)
{
  SlSpanIter iter = sl_segment_iter (self->segment, track, kind);
  g_autoptr (GPtrArray) deepest = NULL;
  SlLane *lane = NULL;

  for (const SlSpan *span; (span = sl_span_iter_next (&iter)) != NULL;)
    if (G_LIKELY (span->depth < SL_MAX_DEPTH))
      lane = add_span (self, kind, span, view, lod_row, lane);
    else
      {
        deepest = deepest != NULL ? deepest : g_ptr_array_new ();
        g_ptr_array_add (deepest, (gpointer) span);
      }
  if (deepest == NULL)
    return;

  /* These share a lane and end from the inside out, so each would move all the others along. */
  g_ptr_array_sort (deepest, compare_starts);
  for (guint i = 0; i < deepest->len; i++)
    sl_lod_builder_add_span (self, kind, deepest->pdata[i], view, lod_row);
}

static void
add_gauge (SlLodBuilder *self, const SlTrack *track, SlRange view, SlLodRow *lod_row)
{
  const SlSample *sample = self->segment->samples.at;
  guint32 own = (guint32) (track - self->segment->tracks.at);
  guint first = 0;

  /* Named tracks may be thousands, and have their samples in their own order. */
  for (guint last = self->segment->samples.len; track->named != NULL && first < last;)
    if (sample[(first + last) / 2].track < own)
      first = (first + last) / 2 + 1;
    else
      last = (first + last) / 2;

  for (guint i = first;
       i < self->segment->samples.len && (track->named == NULL || self->segment->samples.at[i].track == own); i++)
    if ((sample = &self->segment->samples.at[i])->track == own)
      sl_lod_row_add_visible (
          lod_row, sl_lod_row_get_lane (lod_row, SL_LANE_GAUGE + sample->series),
          &(SlItem){
              .start = sample->time, .end = sample->time, .value = sample->value, .weight = sample->value, .count = 1 },
          view);
}

/* Changes come by track and not by time. So they are merged here first, in a place that their bin tells. */
typedef struct
{
  SlLodRow *lod_row;
  int lane;
  SlRange view;
  SlItem bins[SL_LOD_ROW_HINTS]; /* until one is written, its weight is of times from 0, and may wrap round */
} Changes;

static void
write_changes (Changes *self, SlItem *bin)
{
  if (bin->count == 0)
    return;
  bin->weight = (gint64) ((guint64) bin->weight - (guint64) bin->value * (guint64) bin->start);
  bin->level = (guint8) (bin->end > bin->start ? self->lod_row->level : 0);
  sl_lod_row_add_visible (self->lod_row, sl_lod_row_get_lane (self->lod_row, self->lane), bin, self->view);
}

static inline void
add_change (Changes *self, gint64 time, gint64 change)
{
  guint level = self->lod_row->level;
  SlItem *bin = &self->bins[(guint64) (time >> level) % G_N_ELEMENTS (self->bins)];

  if (G_UNLIKELY (bin->count == 0 || bin->start >> level != time >> level))
    {
      write_changes (self, bin);
      *bin = (SlItem){ .start = time, .end = time };
    }
  bin->start = MIN (bin->start, time);
  bin->end = MAX (bin->end, time);
  bin->value += change;
  bin->weight = (gint64) ((guint64) bin->weight + (guint64) (change * time));
  bin->count++;
}

/* Each segment tells the changes that it holds. The count at any time is the sum of all changes before it. */
static void
add_state_counters (SlLodBuilder *self, const SlTrackType *type, SlRange view, SlLodRow *lod_row)
{
  Changes all[SL_MAX_SERIES];
  Changes *by_state[SL_N_STATES] = { NULL };

  for (int i = 0; i < SL_MAX_SERIES; i++)
    {
      all[i] = (Changes){ lod_row, SL_LANE_STATE_COUNTER + i, view };
      for (SlState state = 0; state < SL_N_STATES; state++)
        if (type->series[i].states & 1u << state)
          by_state[state] = &all[i];
    }
  SL_VEC_FOREACH (span, &self->segment->spans[SL_KIND_STATE])
    {
      Changes *changes = by_state[sl_segment_callsite (self->segment, span)->state];

      if (changes != NULL && (span->flags & SL_SPAN_BEGINS_HERE))
        add_change (changes, span->start, 1);
      if (changes != NULL && (span->flags & SL_SPAN_ENDS_HERE))
        add_change (changes, span->end, -1);
    }
  for (Changes *changes = all; changes < all + SL_MAX_SERIES; changes++)
    for (gsize i = 0; i < G_N_ELEMENTS (changes->bins); i++)
      write_changes (changes, &changes->bins[i]);
}

void
sl_lod_builder_add_track (SlLodBuilder *self, const SlTrack *track, SlRange view, SlLodRow *lod_row)
{
  const SlTrackType *type = &self->segment->track_types[track->type];
  const SlKind kinds[] = { type->kind, SL_KIND_STATE, SL_KIND_GC, SL_KIND_EVENT, SL_KIND_SAMPLED_CALL };

  if (type->shape == SL_TRACK_GAUGE)
    add_gauge (self, track, view, lod_row);
  else if (type->shape == SL_TRACK_STATE_COUNTER)
    add_state_counters (self, type, view, lod_row);
  else
    for (gsize i = 0; i < G_N_ELEMENTS (kinds); i++)
      if (track->first_span[kinds[i]] < track[1].first_span[kinds[i]] || track->first_stray < track[1].first_stray)
        add_spans (self, track, kinds[i], view, lod_row);
}
