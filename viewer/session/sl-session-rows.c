/* What Workloads and Compare share: the rows, the selected one with its brush, and the other side. */

#include "session/sl-session-private.h"

gboolean
sl_session_lacks_regions (SlSession *self)
{
  const SlDocumentState *known = sl_session_peek (self);

  return known->state == SL_READ_ALL && known->boot == NULL
         && sl_lod_tree_count_spans (known->lod_tree, SL_KIND_REGION) == 0;
}

gboolean
sl_session_has_page (SlSession *self, SlPage page)
{
  SlStore *store = sl_session_get_store (self);

  gboolean is_profile = sl_store_get_profile (store) != NULL;

  switch (page)
    {
    case SL_PAGE_TIMELINE:
      return !is_profile;
    case SL_PAGE_WORKLOADS:
      return !is_profile || sl_store_get_format (store)->texts.label_hint != NULL;
    case SL_PAGE_EVENTS:
      return !sl_session_peek (self)->status.lacks_events;
    case SL_PAGE_COMPARE:
      return sl_session_get_other (self) != NULL;
    default:
      return TRUE;
    }
}

SlRowChoice
sl_session_get_rows (SlSession *self)
{
  if (self->place.rows.subject != NULL)
    return self->place.rows;
  /* In a boot, idle threads' sleeps would top any other ranking. */
  if (sl_session_peek (self)->boot != NULL)
    return (SlRowChoice){ sl_subject_find ("boot"), { SL_BY_NAME } };
  if (sl_session_lacks_regions (self)
      && (sl_store_get_format (sl_session_get_store (self))->kinds & SL_KIND_BIT (SL_KIND_LIFETIME)))
    return (SlRowChoice){ sl_subject_find ("goroutine"), { SL_BY_NAME } };
  return (SlRowChoice){ sl_subject_find ("region"), { SL_BY_WORKLOAD } };
}

void
sl_session_set_rows (SlSession *self, SlRowChoice rows)
{
  self->place.rows = rows;
  sl_session_set_row (self, NULL, SL_NO_BRUSH);
}

SlQuery *
sl_session_dup_query (SlSession *self)
{
  SlQuery *query = sl_query_copy (sl_document_get_query (self->document));
  SlRowChoice rows = sl_session_get_rows (self);

  query->subject = rows.subject;
  memcpy (query->by, rows.by, sizeof query->by);
  query->starts = sl_range_is_empty (self->place.range) ? SL_RANGE_ALL : self->place.range;
  sl_query_set_filter (query, self->found.filter);
  return query;
}

/* The brush */

void
sl_session_set_row (SlSession *self, const char *key, SlBrush brush)
{
  self->place.row = g_intern_string (key);
  self->place.brush = brush;
  g_signal_emit (self, sl_session_signals[MOVED], 0);
}

void
sl_session_clear_brush (SlSession *self)
{
  sl_session_set_row (self, self->place.row, SL_NO_BRUSH);
}

SlBrush
sl_session_get_brush (SlSession *self, const char *key)
{
  return g_strcmp0 (key, self->place.row) == 0 ? self->place.brush : SL_NO_BRUSH;
}

void
sl_session_set_ticks (SlSession *self, const char *key, const SlDistribution *distribution)
{
  self->ticks = distribution->ticks;
  self->ticked_row = g_intern_string (key);
  self->ticked_brush = distribution->brush;
  sl_session_note_decoding (self);
}

const SlTicks *
sl_session_get_ticks (SlSession *self, SlSession *owner)
{
  const SlPlace *place = &owner->place;

  return sl_brush_is_set (place->brush) && self->ticked_row == place->row
                 && sl_brush_equal (self->ticked_brush, place->brush)
             ? &self->ticks
             : NULL;
}

/* The other side */

static void
on_other_changed (SlSession *self)
{
  g_signal_emit (self, sl_session_signals[OTHER_CHANGED], 0);
}

/* Two times of one trace begin as its halves, or as the range and what comes before it. */
static void
part_time (SlSession *self)
{
  SlRange all = sl_session_get_extent (self), range = self->place.range;

  if (sl_range_is_empty (range))
    self->place.range = range = (SlRange){ all.from + (all.to - all.from) / 2, all.to };
  self->other->place.range = range.from - all.from >= all.to - range.to
                                 ? (SlRange){ all.from, MAX (range.from - 1, all.from) }
                                 : (SlRange){ range.to + 1, all.to };
}

static void
set_other (SlSession *self, SlDocument *other)
{
  g_autoptr (SlSession) old = self->other;

  self->other = sl_session_new (other, NULL);
  self->other->place.page = SL_PAGE_COMPARE;
  self->other->is_sorted |= other == self->document;

  if (old != NULL)
    {
      g_signal_handlers_disconnect_by_data (old, self);
      g_signal_handlers_disconnect_by_func (old->document, on_other_changed, self);
    }
  g_signal_connect_object (self->other, "moved", G_CALLBACK (on_other_changed), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (other, "changed", G_CALLBACK (on_other_changed), self, G_CONNECT_SWAPPED);
}

void
sl_session_resume_comparing (SlSession *self, SlSession *old, SlDocument *other, gboolean keeps_range)
{
  set_other (self, other);
  self->other->place.range = keeps_range ? old->other->place.range : SL_RANGE_EMPTY;
  self->place.is_side_a = old->place.is_side_a;
  self->place.comparing = old->place.comparing;
  sl_session_set_further_runs (self, sl_session_get_further_runs (old));
  sl_session_set_further_runs (self->other, sl_session_get_further_runs (old->other));
  sl_session_set_page (self, old->place.page);
}

void
sl_session_compare (SlSession *self, SlDocument *other)
{
  set_other (self, other);
  if (other == self->document)
    {
      g_clear_pointer (&self->further_runs, g_strfreev);
      part_time (self);
    }
  self->place.is_side_a = FALSE;
  self->place.page = SL_PAGE_COMPARE;
  sl_session_set_row (self, NULL, SL_NO_BRUSH);
  on_other_changed (self);
}

SlSession *
sl_session_get_other (SlSession *self)
{
  return self->other;
}

SlSession *
sl_session_get_side (SlSession *self, guint side)
{
  return (side == 0) == self->place.is_side_a ? self : self->other;
}

void
sl_session_swap_sides (SlSession *self)
{
  self->place.is_side_a = !self->place.is_side_a;
  on_other_changed (self);
}

void
sl_session_set_comparing (SlSession *self, SlCompareChoice choice)
{
  self->place.comparing = choice;
  g_signal_emit (self, sl_session_signals[MOVED], 0);
}

const char *const *
sl_session_get_further_runs (SlSession *self)
{
  static const char *const none[] = { NULL };

  return self->further_runs != NULL ? (const char *const *) self->further_runs : none;
}

void
sl_session_set_further_runs (SlSession *self, const char *const *paths)
{
  g_auto (GStrv) old = self->further_runs;

  self->further_runs = g_strdupv ((char **) paths);
  g_signal_emit (self, sl_session_signals[MOVED], 0);
}

void
sl_session_show_on_side (SlSession *self, guint side, const SlListedSpan *span)
{
  if (sl_session_get_side (self, side)->document == self->document)
    sl_session_show_instance (self, span);
  else
    g_signal_emit (self, sl_session_signals[SHOW_OTHER], 0, span);
}
