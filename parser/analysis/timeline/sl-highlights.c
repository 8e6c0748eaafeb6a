#include "analysis/timeline/sl-highlights.h"

#include "base/sl-ref-count.h"

typedef struct
{
  SlHighlights found;
  SlRange time;
  gboolean follows_flush;
  gboolean is_first; /* of its subtrace */
} Part;

typedef struct
{
  SlReducer parent;
  SlStore *store;
  Part all;
} HighlightsReducer;

static SlHighlights
highlights_new (void)
{
  SlHighlights self;

  for (SlHighlightType type = 0; type < SL_N_HIGHLIGHT_TYPES; type++)
    self.lists[type] = sl_span_list_new (SL_MAX_HIGHLIGHTS);
  return self;
}

static void
highlights_clear (gpointer data)
{
  for (SlHighlightType type = 0; type < SL_N_HIGHLIGHT_TYPES; type++)
    sl_span_list_free (((SlHighlights *) data)->lists[type]);
}

SL_DEFINE_REF_COUNTED (SlHighlights, sl_highlights, highlights_clear)

static void
add_all (SlHighlights *self, const SlHighlights *more)
{
  for (SlHighlightType type = 0; type < SL_N_HIGHLIGHT_TYPES; type++)
    {
      sl_span_list_merge (self->lists[type], more->lists[type]);
      sl_span_list_settle (self->lists[type]);
    }
}

static void
add_gap (SlHighlights *self, SlRange time, gboolean is_at_flush)
{
  SlListedSpan *gap = time.from < time.to ? sl_span_list_add_place (self->lists[SL_HIGHLIGHT_GAP],
                                                                    (SlSpanRef){ SL_NONE, 0, time.from, time.to })
                                          : NULL;

  if (gap != NULL && is_at_flush)
    gap->flags = SL_SPAN_INCOMPLETE;
}

static gpointer
highlights_map (SlReducer *reducer, const SlSegment *segment, GError **error)
{
  SlSegmentState state;
  gboolean has_events = sl_store_get_segment_state (((HighlightsReducer *) reducer)->store, segment->index, &state);
  Part *part = g_new (Part, 1);

  *part =
      (Part){ highlights_new (), .time = has_events ? segment->time : SL_RANGE_EMPTY,
              .follows_flush = has_events && state.follows_flush, .is_first = segment->index == segment->first_index };
  SL_VEC_FOREACH (span, &segment->spans[SL_KIND_REGION])
    if ((span->flags & SL_SPAN_ENDS_HERE) && span->start < span->end && span->parent == SL_NONE)
      sl_span_list_add (part->found.lists[SL_HIGHLIGHT_REGION], segment, SL_KIND_REGION, span);
  SL_VEC_FOREACH (span, &segment->spans[SL_KIND_GC])
    if ((span->flags & SL_SPAN_ENDS_HERE) && span->start < span->end
        && segment->track_types[segment->tracks.at[span->track].type].shape == SL_TRACK_PAUSES)
      sl_span_list_add (part->found.lists[SL_HIGHLIGHT_PAUSE], segment, SL_KIND_GC, span);
  SL_VEC_FOREACH (gap, &segment->gaps)
    add_gap (&part->found, *gap, FALSE);
  return part;
}

static gboolean
highlights_merge (SlReducer *reducer, gpointer data, GError **error)
{
  HighlightsReducer *self = (HighlightsReducer *) reducer;
  const Part *part = data;

  add_all (&self->all.found, &part->found);
  if (part->is_first)
    self->all.time = SL_RANGE_EMPTY;
  if (sl_store_get_format (self->store)->tells_gaps && !sl_range_is_empty (self->all.time)
      && !sl_range_is_empty (part->time))
    add_gap (&self->all.found, (SlRange){ self->all.time.to, part->time.from }, part->follows_flush);
  sl_range_include (&self->all.time, part->time.from, part->time.to);
  return TRUE;
}

static void
part_free (gpointer part)
{
  highlights_clear (&((Part *) part)->found);
  g_free (part);
}

static void
highlights_restart (SlReducer *reducer)
{
  highlights_clear (&((HighlightsReducer *) reducer)->all.found);
  ((HighlightsReducer *) reducer)->all = (Part){ highlights_new (), SL_RANGE_EMPTY };
}

static void
highlights_save (SlReducer *reducer, GString *out)
{
  for (SlHighlightType type = 0; type < SL_N_HIGHLIGHT_TYPES; type++)
    sl_span_list_save (((HighlightsReducer *) reducer)->all.found.lists[type], out);
}

static void
highlights_restore (SlReducer *reducer, SlCursor *in)
{
  for (SlHighlightType type = 0; type < SL_N_HIGHLIGHT_TYPES; type++)
    sl_span_list_restore (((HighlightsReducer *) reducer)->all.found.lists[type], in);
}

static void
highlights_reducer_clear (SlReducer *reducer)
{
  highlights_clear (&((HighlightsReducer *) reducer)->all.found);
}

SlReducer *
sl_highlights_reducer_new (SlStore *store)
{
  HighlightsReducer *self = g_new (HighlightsReducer, 1);

  *self = (HighlightsReducer){ { SL_NEEDS_ALL, highlights_map, highlights_merge, part_free, highlights_restart,
                                 highlights_reducer_clear, .name = g_strdup ("highlights"), .save = highlights_save,
                                 .restore = highlights_restore },
                               store,
                               { highlights_new (), SL_RANGE_EMPTY } };
  self->parent.needs.gaps = TRUE;
  return &self->parent;
}

SlHighlights *
sl_highlights_reducer_copy (SlReducer *reducer)
{
  SlHighlights *copy = g_atomic_rc_box_new (SlHighlights);

  *copy = highlights_new ();

  add_all (copy, &((HighlightsReducer *) reducer)->all.found);
  return copy;
}
