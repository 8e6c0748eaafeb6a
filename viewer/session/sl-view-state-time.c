/* The time in view, the cursor, and how a boot is framed. */

#include <glib/gi18n-lib.h>
#include <math.h>

#include "session/sl-view-state-private.h"
#include "text/sl-humanize.h"
#include "text/sl-parse-units.h"

/* Going to a time shows no more than this part of the trace. */
#define CURSOR_ZOOM 10
/* A trace of which the first news covers less than this opens on its beginning, and not on all of it. */
#define LEAST_SHOWN_FRACTION 0.04
/* One that turns out so small is read before anybody has looked, and is then shown whole after all. So is any that was
 * read behind the Overview. */
#define FEW_SEGMENTS 16
/* Of a trace that is followed, so much is shown at first. */
#define NEWEST_LENGTH ((gint64) 10 * 1000 * 1000 * 1000)

SlRange
sl_view_state_get_extent (SlViewState *self)
{
  SlRange time = sl_document_peek (self->document)->status.time;
  SlBootView view = sl_view_state_get_boot_view (self);

  if (view.boot != NULL)
    time.to = MAX (time.to, sl_boot_view_get_fit (&view).to);
  if (sl_boot_view_collapses_firmware (&view))
    time.from = sl_boot_view_get_fit (&view).from;
  return (SlRange){ time.from, MAX (time.to, time.from + SL_LEAST_VIEW) };
}

void
sl_view_state_set_view (SlViewState *self, SlRange view)
{
  SlRange all = sl_view_state_get_extent (self);
  gint64 length = CLAMP (view.to - view.from, SL_LEAST_VIEW, all.to - all.from);
  gint64 from = CLAMP (view.from - (length - (view.to - view.from)) / 2, all.from, all.to - length);

  self->values.view = (SlRange){ from, from + length };
  self->has_view = TRUE;
  self->is_moved |= !self->is_following;
  self->follows_trace = sl_range_equal (self->values.view, all);
  self->follows_end = self->values.view.to == all.to || (self->follows_end && self->is_following);
  sl_view_state_commit (self);
}

void
sl_view_state_zoom (SlViewState *self, double factor, gint64 anchor)
{
  SlRange view = self->values.view, all = sl_view_state_get_extent (self);
  double length = (double) (view.to - view.from);

  factor = CLAMP (length * factor, SL_LEAST_VIEW, (double) (all.to - all.from)) / length;
  gint64 from = anchor - llround ((double) (anchor - view.from) * factor);
  sl_view_state_set_view (self, (SlRange){ from, from + llround (length * factor) });
}

void
sl_view_state_pan (SlViewState *self, double share)
{
  SlRange view = self->values.view;
  gint64 shift = llround ((double) (view.to - view.from) * CLAMP (share, -4, 4));

  sl_view_state_set_view (self, (SlRange){ view.from + shift, view.to + shift });
}

void
sl_view_state_fit (SlViewState *self, SlRange time)
{
  gint64 margin = (time.to - time.from) / 10;

  sl_view_state_remember (self);
  sl_view_state_set_view (self, (SlRange){ time.from - margin, time.to + margin });
}

gboolean
sl_view_state_is_at_end (SlViewState *self)
{
  return self->follows_end;
}

static void
view_end (SlViewState *self, gint64 length)
{
  SlRange all = sl_view_state_get_extent (self);

  sl_view_state_set_view (self, (SlRange){ MAX (all.to - length, all.from), all.to });
}

void
sl_view_state_go_to_end (SlViewState *self)
{
  if (sl_document_peek (self->document)->lod_tree != NULL)
    view_end (self, self->values.view.to - self->values.view.from);
  self->follows_end = TRUE;
}

/* The length of the first segment that reaches @time. */
static gint64
measure_segment (SlViewState *self, gint64 time)
{
  const SlDocumentState *known = sl_document_peek (self->document);
  SlRange found = SL_RANGE_EMPTY;

  for (guint index = 0; index < known->status.n_segments && found.to < time; index++)
    found = sl_store_get_segment_time (sl_lod_tree_get_store (known->lod_tree), index);
  return found.to - found.from;
}

gint64
sl_view_state_choose_close_length (SlViewState *self, gint64 time)
{
  SlRange all = sl_view_state_get_extent (self);
  gint64 length = MIN (self->values.view.to - self->values.view.from, (all.to - all.from) / CURSOR_ZOOM);

  return MIN (length, MAX (measure_segment (self, time) / 4, (gint64) SL_LEAST_VIEW * 1000));
}

void
sl_view_state_set_cursor (SlViewState *self, gint64 time)
{
  gint64 length = sl_view_state_choose_close_length (self, time);

  sl_view_state_remember (self);
  self->values.cursor = time;
  sl_view_state_set_view (self, (SlRange){ time - length / 2, time - length / 2 + length });
  g_signal_emit (self, sl_view_state_signals[WENT_TO], 0);
}

void
sl_view_state_try_destination (SlViewState *self)
{
  const SlDocumentState *known = sl_document_peek (self->document);
  g_autoptr (GError) error = NULL;
  gint64 time;

  if (self->destination == NULL || known->lod_tree == NULL
      || sl_store_get_profile (sl_document_get_store (self->document)) != NULL)
    return;

  SlRange all = known->status.time;
  gboolean is_time = sl_parse_instant (self->destination, known->status.wall_clock, &time, &error);
  g_autofree char *outside =
      g_strdup_printf (_ ("The trace only runs from %s to %s."), sl_humanize_instant (all.from, 1000000).text,
                       sl_humanize_instant (all.to, 1000000).text);

  if (is_time && time > all.to && (known->state == SL_READING || known->state == SL_FOLLOWING)
      && !known->status.is_scanned)
    return;
  g_clear_pointer (&self->destination, g_free);
  if (is_time)
    {
      sl_view_state_set_cursor (self, CLAMP (time, all.from, all.to));
      sl_view_state_set_page (self, self->values.page == SL_PAGE_EVENTS ? SL_PAGE_EVENTS : SL_PAGE_TIMELINE);
    }
  if (!is_time || time < all.from || time > all.to)
    sl_view_state_say (self, is_time ? outside : error->message);
}

void
sl_view_state_go_to (SlViewState *self, const char *text)
{
  sl_set_string (&self->destination, text);
  sl_view_state_try_destination (self);
  if (self->destination != NULL && sl_document_peek (self->document)->lod_tree != NULL)
    sl_view_state_say (self, _ ("The trace has not been read so far yet. The view goes there when it has."));
}

/* A boot */

SlBootView
sl_view_state_get_boot_view (SlViewState *self)
{
  const SlBoot *boot = sl_document_peek (self->document)->boot;
  gint64 end = boot != NULL ? boot->time.to : 0;

  return (SlBootView){ boot, self->values.boot_end != 0 ? MIN (self->values.boot_end, end) : end,
                       self->values.shows_firmware };
}

SlRange
sl_view_state_get_counted (SlViewState *self)
{
  SlBootView view = sl_view_state_get_boot_view (self);

  g_return_val_if_fail (view.boot != NULL, SL_RANGE_EMPTY);

  SlRange time = sl_boot_view_get_time (&view), range = self->values.range;

  return sl_range_is_empty (range)
             ? time
             : (SlRange){ CLAMP (range.from, time.from, time.to), CLAMP (range.to, time.from, time.to) };
}

void
sl_view_state_set_boot_end (SlViewState *self, gint64 time)
{
  const SlBoot *boot = sl_document_peek (self->document)->boot;

  time = MAX (time, boot->firmware_end + SL_LEAST_VIEW);
  self->values.boot_end = time < boot->time.to ? time : 0;
  sl_view_state_commit (self);
}

static void
view_boot (SlViewState *self)
{
  SlBootView view = sl_view_state_get_boot_view (self);

  sl_view_state_set_view (self, view.boot != NULL && view.boot->frames.len > 0 ? sl_boot_view_get_fit (&view)
                                                                               : sl_view_state_get_extent (self));
}

void
sl_view_state_fit_boot (SlViewState *self)
{
  sl_view_state_remember (self);
  view_boot (self);
}

void
sl_view_state_show_firmware (SlViewState *self, gboolean is_shown)
{
  sl_view_state_remember (self);
  self->values.shows_firmware = is_shown;
  view_boot (self);
}

void
sl_view_state_follow_time (SlViewState *self)
{
  const SlDocumentState *known = sl_document_peek (self->document);
  SlRange first = known->status.n_linked > 0 ? sl_store_get_segment_time (sl_document_get_store (self->document), 0)
                                             : SL_RANGE_EMPTY;

  /* The trace's last segments come together with its end. */
  gboolean was_following = self->was_following;

  self->was_following = known->state == SL_FOLLOWING;
  gint64 length = self->values.view.to - self->values.view.from;
  gboolean is_usual = !self->is_moved || (self->follows_trace && length <= NEWEST_LENGTH);

  if ((known->state == SL_FOLLOWING || was_following) && (is_usual || (self->follows_end && !self->follows_trace)))
    view_end (self, is_usual ? NEWEST_LENGTH : length);
  else if (!self->has_view && known->boot != NULL)
    view_boot (self);
  else if (!self->has_view && known->state != SL_READ_ALL && known->fraction < LEAST_SHOWN_FRACTION
           && !sl_range_is_empty (first))
    sl_view_state_set_view (self, first);
  else if (!self->has_view || self->follows_trace
           || (self->is_untouched && known->boot == NULL && known->state == SL_READ_ALL
               && (known->status.n_segments <= FEW_SEGMENTS || self->values.page == SL_PAGE_OVERVIEW)))
    sl_view_state_set_view (self, sl_view_state_get_extent (self));
  else if (known->state == SL_READ_ALL)
    sl_view_state_set_view (self, self->values.view);
}
