#include "analysis/timeline/sl-find.h"

/* Each step of a search narrows the time by this much. */
#define SEARCH_BINS 64

typedef struct
{
  SlLodTree *lod_tree;
  guint32 row;
  int lane;
  SlRange starts; /* that the span may have */
  gboolean is_forward;
  SlSpanRef *found;
  GCancellable *cancellable;
} Search;

static SlViewData *
take_row (SlLodTree *lod_tree, guint32 row, SlRange time, guint level, GCancellable *cancellable, GError **error)
{
  g_autoptr (SlRule) rule = sl_rule_new (SL_RULE_ROOT, "", NULL);
  return sl_view_data_load (lod_tree, &(SlViewport){ time, level, &row, 1, rule, SL_EFFORT_DECODE }, cancellable,
                            error);
}

SlViewData *
sl_find_instant (SlLodTree *lod_tree, guint32 row, gint64 time, GCancellable *cancellable, GError **error)
{
  return take_row (lod_tree, row, (SlRange){ time, time }, 0, cancellable, error);
}

/* Zooms in on the nearest bin that holds anything, so a long gap costs no decoding. */
static gboolean
search_lane (const Search *self, SlRange time, GError **error)
{
  g_autoptr (SlViewData) view_data = take_row (
      self->lod_tree, self->row, time, sl_level_for ((time.to - time.from) / SEARCH_BINS), self->cancellable, error);
  if (view_data == NULL)
    return FALSE;

  const SlLane *lane = sl_view_data_get_lane (view_data, self->row, self->lane);
  for (guint i = 0; lane != NULL && i < lane->items.len && self->found->row == SL_NONE; i++)
    {
      const SlItem *item = &lane->items.at[self->is_forward ? i : lane->items.len - 1 - i];
      if (item->level != 0)
        {
          if (!search_lane (self, sl_bin_around (item->start, item->level), error))
            return FALSE;
        }
      else if (item->start >= MAX (self->starts.from, time.from) && item->start <= self->starts.to)
        *self->found = (SlSpanRef){ self->row, self->lane, item->start, item->end };
    }
  return TRUE;
}

static gboolean
find_in_lane (SlLodTree *lod_tree, const SlSpanRef *from, int lane, SlRange starts, gboolean is_forward,
              SlSpanRef *found, GCancellable *cancellable, GError **error)
{
  return sl_range_is_empty (starts)
         || search_lane (&(Search){ lod_tree, from->row, lane, starts, is_forward, found, cancellable }, starts, error);
}

static gboolean
find_open (SlLodTree *lod_tree, guint32 row, int lane_id, gint64 time, SlSpanRef *found, GCancellable *cancellable,
           GError **error)
{
  g_autoptr (SlViewData) view_data = sl_find_instant (lod_tree, row, time, cancellable, error);
  const SlLane *lane = view_data != NULL ? sl_view_data_get_lane (view_data, row, lane_id) : NULL;

  /* Of two that meet at this instant, the one that begins. */
  if (lane != NULL)
    *found = (SlSpanRef){ row, lane_id, sl_vec_last (&lane->items)->start, sl_vec_last (&lane->items)->end };
  return view_data != NULL;
}

gboolean
sl_find_span (SlStore *store, const SlSpanRef *ref, SlSegment **segment, const SlSpan **span, GCancellable *cancellable,
              GError **error)
{
  SlKind kind = sl_lane_get_kind (ref->lane);
  guint n_linked = sl_store_get_status (store).n_linked;

  *segment = NULL;
  *span = NULL;
  for (guint index = 0; index < n_linked; index++)
    {
      if (!sl_range_meets (sl_store_get_segment_time (store, index), (SlRange){ ref->end, ref->end }))
        continue;

      g_autoptr (SlSegment) candidate = sl_store_get_segment (store, index, cancellable, error);
      if (candidate == NULL)
        return FALSE;
      SL_VEC_FOREACH (other, &candidate->spans[kind])
        {
          SlSpanRef place = other->end == ref->end && (other->flags & SL_SPAN_ENDS_HERE)
                                ? sl_span_ref_of (candidate, kind, other)
                                : SL_NO_SPAN;
          if (sl_span_ref_equal (&place, ref))
            {
              *span = other;
              *segment = g_steal_pointer (&candidate);
              return TRUE;
            }
        }
    }
  return TRUE;
}

static gint64
measure_distance (const SlSpanRef *span, gint64 time)
{
  return MAX (MAX (span->start - time, time - span->end), 0);
}

/* A lifetime is known where it ends. That is most often near the time, or at the trace's end. */
gboolean
sl_find_lifetime (SlStore *store, guint32 row, gint64 time, SlSpanRef *found, GCancellable *cancellable, GError **error)
{
  SlRange segments = sl_store_get_linked_segments (store, sl_store_find_subtrace_of_row (store, row));
  guint first = (guint) segments.from, n_linked = (guint) MAX (segments.to - segments.from + 1, 0), near = 0;

  while (near + 1 < n_linked && sl_store_get_segment_time (store, first + near).to < time)
    near++;

  *found = SL_NO_SPAN;
  for (guint turn = 0;
       turn <= n_linked && n_linked > 0 && (found->row == SL_NONE || (turn == 1 && measure_distance (found, time) > 0));
       turn++)
    {
      guint index = first + (turn == 1 ? n_linked - 1 : (near + turn - (turn > 0)) % n_linked);
      g_autoptr (SlSegment) segment = sl_store_get_segment (store, index, cancellable, error);

      if (segment == NULL)
        return FALSE;
      SL_VEC_FOREACH (span, &segment->spans[SL_KIND_LIFETIME])
        {
          SlSpanRef place = sl_span_ref_of (segment, SL_KIND_LIFETIME, span);

          if (place.row == row && (span->flags & SL_SPAN_ENDS_HERE)
              && (found->row == SL_NONE || measure_distance (&place, time) < measure_distance (found, time)))
            *found = place;
        }
    }
  return TRUE;
}

static int
compare_refs (const SlSpanRef *a, const SlSpanRef *b)
{
  int order = SL_COMPARE (a->end, b->end);

  order = order != 0 ? order : SL_COMPARE (a->row, b->row);
  order = order != 0 ? order : SL_COMPARE (a->lane, b->lane);
  return order != 0 ? order : SL_COMPARE (a->start, b->start);
}

static gboolean
are_same_names (const SlCallsite *a, const SlCallsite *b)
{
  return a->state == b->state && g_str_equal (a->name, b->name) && g_str_equal (a->reason, b->reason);
}

static gboolean
find_same_name (SlStore *store, const SlSpanRef *from, int direction, SlSpanRef *found, GCancellable *cancellable,
                GError **error)
{
  SlKind kind = sl_lane_get_kind (from->lane);
  guint n_linked = sl_store_get_status (store).n_linked;
  g_autoptr (SlSegment) home = NULL;
  const SlSpan *span;

  if (!sl_find_span (store, from, &home, &span, cancellable, error))
    return FALSE;

  for (guint i = 0; span != NULL && i < n_linked; i++)
    {
      guint index = direction > 0 ? i : n_linked - 1 - i;
      gint64 bound = found->row != SL_NONE ? found->end : direction * SL_TIME_MAX;
      if (!sl_range_meets (sl_store_get_segment_time (store, index),
                           (SlRange){ MIN (from->end, bound), MAX (from->end, bound) }))
        continue;

      g_autoptr (SlSegment) segment = sl_store_get_segment (store, index, cancellable, error);
      if (segment == NULL)
        return FALSE;
      SL_VEC_FOREACH (other, &segment->spans[kind])
        {
          SlSpanRef place = sl_span_ref_of (segment, kind, other);
          if ((other->flags & SL_SPAN_ENDS_HERE) && compare_refs (&place, from) == direction
              && (found->row == SL_NONE || compare_refs (found, &place) == direction)
              && are_same_names (sl_segment_callsite (segment, other), sl_segment_callsite (home, span))
              && sl_segment_get_number (segment, other) == sl_segment_get_number (home, span))
            *found = place;
        }
    }
  return TRUE;
}

/* The lane above usually holds the parent, but not where spans overlap or a child has a row of its own. */
static gboolean
find_parent (SlLodTree *lod_tree, const SlSpanRef *from, SlSpanRef *found, GCancellable *cancellable, GError **error)
{
  g_autoptr (SlSegment) segment = NULL;
  const SlSpan *span;

  if (!sl_find_span (sl_lod_tree_get_store (lod_tree), from, &segment, &span, cancellable, error))
    return FALSE;
  if (span != NULL && span->parent == SL_NONE)
    return TRUE;

  SlSpanRef place = span != NULL ? sl_span_ref_of_parent (segment, sl_lane_get_kind (from->lane), span)
                                 : (SlSpanRef){ from->row, from->lane - 1, from->start };
  return find_open (lod_tree, place.row, place.lane, place.start, found, cancellable, error);
}

gboolean
sl_find_relative (SlLodTree *lod_tree, const SlSpanRef *from, SlMove move, SlSpanRef *found, GCancellable *cancellable,
                  GError **error)
{
  SlStore *store = sl_lod_tree_get_store (lod_tree);
  SlRange all = sl_store_get_status (store).time;
  gboolean is_nested = sl_lane_is_nested (from->lane);

  *found = SL_NO_SPAN;
  switch (move)
    {
    case SL_MOVE_PREVIOUS:
      return find_in_lane (lod_tree, from, from->lane, (SlRange){ all.from, from->start - 1 }, FALSE, found,
                           cancellable, error);
    case SL_MOVE_NEXT:
      return find_in_lane (lod_tree, from, from->lane, (SlRange){ from->start + 1, all.to }, TRUE, found, cancellable,
                           error);
    case SL_MOVE_PARENT:
      return !is_nested || find_parent (lod_tree, from, found, cancellable, error);
    case SL_MOVE_CHILD:
      return !is_nested
             || find_in_lane (lod_tree, from, from->lane + 1, (SlRange){ from->start, from->end }, TRUE, found,
                              cancellable, error);
    case SL_MOVE_PREVIOUS_SAME_NAME:
    case SL_MOVE_NEXT_SAME_NAME:
      return find_same_name (store, from, move == SL_MOVE_NEXT_SAME_NAME ? 1 : -1, found, cancellable, error);
    case SL_MOVE_HERE:
    default:
      return find_open (lod_tree, from->row, from->lane, from->start, found, cancellable, error)
             && (found->row != SL_NONE
                 || find_in_lane (lod_tree, from, from->lane, (SlRange){ from->start + 1, from->end }, TRUE, found,
                                  cancellable, error));
    }
}
