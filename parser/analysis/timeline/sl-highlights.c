#include "analysis/timeline/sl-highlights.h"

typedef struct
{
  SlHighlights found;
  SlRange time;
  gboolean follows_flush;
} Part;

typedef struct
{
  SlReducer parent;
  SlStore *store;
  Part all;
} HighlightsReducer;

static void
highlights_clear (gpointer data)
{
  SlHighlights *self = data;

  for (SlHighlightType type = 0; type < SL_N_HIGHLIGHT_TYPES; type++)
    for (; self->lists[type].len > 0; self->lists[type].len--)
      g_clear_pointer (&self->lists[type].at[self->lists[type].len - 1].callsite, sl_callsite_unref);
}

SlHighlights *
sl_highlights_ref (SlHighlights *self)
{
  return g_atomic_rc_box_acquire (self);
}

void
sl_highlights_unref (SlHighlights *self)
{
  g_atomic_rc_box_release_full (self, highlights_clear);
}

static gboolean
comes_before (const SlSpanRef *a, const SlSpanRef *b)
{
  return a->end - a->start != b->end - b->start ? a->end - a->start > b->end - b->start : a->start < b->start;
}

static void
consider (SlHighlights *self, SlHighlightType type, const SlHighlight *highlight)
{
  SlHighlight *list = self->lists[type].at;
  guint *length = &self->lists[type].len;

  if (highlight->place.end <= highlight->place.start
      || (*length == SL_MAX_HIGHLIGHTS && !comes_before (&highlight->place, &list[*length - 1].place)))
    return;
  if (*length == SL_MAX_HIGHLIGHTS)
    g_clear_pointer (&list[--*length].callsite, sl_callsite_unref);

  guint at = (*length)++;

  for (; at > 0 && comes_before (&highlight->place, &list[at - 1].place); at--)
    list[at] = list[at - 1];
  list[at] = *highlight;
  list[at].callsite = highlight->callsite != NULL ? sl_callsite_ref (highlight->callsite) : NULL;
}

static void
consider_all (SlHighlights *self, const SlHighlights *more)
{
  for (SlHighlightType type = 0; type < SL_N_HIGHLIGHT_TYPES; type++)
    for (guint i = 0; i < more->lists[type].len; i++)
      consider (self, type, &more->lists[type].at[i]);
}

static void
consider_span (SlHighlights *self, SlHighlightType type, const SlSegment *segment, SlKind kind, const SlSpan *span)
{
  consider (self, type,
            &(SlHighlight){ sl_span_ref_of (segment, kind, span), segment->callsites->pdata[span->callsite],
                            span->flags & SL_SPAN_INCOMPLETE ? SL_DOUBT_INCOMPLETE : SL_DOUBT_NONE });
}

static gpointer
highlights_map (SlReducer *reducer, const SlSegment *segment, GError **error)
{
  SlSegmentState state;
  gboolean has_events = sl_store_get_segment_state (((HighlightsReducer *) reducer)->store, segment->index, &state);
  Part *part = g_new (Part, 1);

  *part =
      (Part){ .time = has_events ? segment->time : SL_RANGE_EMPTY, .follows_flush = has_events && state.follows_flush };
  SL_VEC_FOREACH (span, &segment->spans[SL_KIND_REGION])
    if ((span->flags & SL_SPAN_ENDS_HERE) && span->parent == SL_NONE)
      consider_span (&part->found, SL_HIGHLIGHT_REGION, segment, SL_KIND_REGION, span);
  SL_VEC_FOREACH (span, &segment->spans[SL_KIND_GC])
    if ((span->flags & SL_SPAN_ENDS_HERE)
        && segment->track_types[segment->tracks.at[span->track].type].shape == SL_TRACK_PAUSES)
      consider_span (&part->found, SL_HIGHLIGHT_PAUSE, segment, SL_KIND_GC, span);
  SL_VEC_FOREACH (gap, &segment->gaps)
    consider (&part->found, SL_HIGHLIGHT_GAP,
              &(SlHighlight){ { SL_NONE, 0, gap->from, gap->to }, NULL, SL_DOUBT_NONE });
  return part;
}

static gboolean
highlights_merge (SlReducer *reducer, gpointer data, GError **error)
{
  HighlightsReducer *self = (HighlightsReducer *) reducer;
  const Part *part = data;

  consider_all (&self->all.found, &part->found);
  if (sl_store_get_format (self->store)->tells_gaps && !sl_range_is_empty (self->all.time)
      && !sl_range_is_empty (part->time))
    consider (&self->all.found, SL_HIGHLIGHT_GAP,
              &(SlHighlight){ { SL_NONE, 0, self->all.time.to, part->time.from },
                              NULL,
                              part->follows_flush ? SL_DOUBT_FLUSH : SL_DOUBT_NONE });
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
  ((HighlightsReducer *) reducer)->all.time = SL_RANGE_EMPTY;
}

static void
highlights_save (SlReducer *reducer, GString *out)
{
  const SlHighlights *found = &((HighlightsReducer *) reducer)->all.found;

  sl_put_struct (out, found);
  for (SlHighlightType type = 0; type < SL_N_HIGHLIGHT_TYPES; type++)
    for (guint i = 0; i < found->lists[type].len; i++)
      if (found->lists[type].at[i].callsite != NULL)
        sl_callsite_save (found->lists[type].at[i].callsite, out);
}

static void
highlights_restore (SlReducer *reducer, SlCursor *in)
{
  SlHighlights *found = &((HighlightsReducer *) reducer)->all.found;

  sl_cursor_struct (in, found);
  for (SlHighlightType type = 0; type < SL_N_HIGHLIGHT_TYPES; type++)
    for (guint i = 0; i < found->lists[type].len; i++)
      if (found->lists[type].at[i].callsite != NULL)
        found->lists[type].at[i].callsite = sl_callsite_restore (in);
}

static void
highlights_free (SlReducer *reducer)
{
  highlights_restart (reducer);
  g_free (reducer);
}

SlReducer *
sl_highlights_reducer_new (SlStore *store)
{
  HighlightsReducer *self = g_new (HighlightsReducer, 1);

  *self = (HighlightsReducer){ { SL_NEEDS_ALL, highlights_map, highlights_merge, part_free, highlights_restart,
                                 highlights_free, .name = g_strdup ("highlights"), .save = highlights_save,
                                 .restore = highlights_restore },
                               store,
                               { .time = SL_RANGE_EMPTY } };
  return &self->parent;
}

SlHighlights *
sl_highlights_reducer_copy (SlReducer *reducer)
{
  SlHighlights *copy = g_atomic_rc_box_new0 (SlHighlights);

  consider_all (copy, &((HighlightsReducer *) reducer)->all.found);
  return copy;
}
