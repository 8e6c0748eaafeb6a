#include "analysis/boot/sl-boot.h"

#include <glib/gi18n-lib.h>

#include "base/sl-ref-count.h"
#include "text/sl-humanize.h"

static int
compare_frames (const void *a, const void *b)
{
  const SlBootFrame *x = a, *y = b;

  return x->start != y->start ? SL_COMPARE (x->start, y->start) : x->depth - y->depth;
}

/* A holder's frame is the one that has a row of its own to lead to, and lies directly in a wait. */
static gboolean
is_holder (const SlSegment *segment, const SlSpan *span)
{
  return span->parent != SL_NONE && span->source.row != SL_NONE
         && sl_segment_callsite (segment, span)->category == SL_CATEGORY_UNEXPLAINED
         && sl_segment_callsite (segment, &segment->spans[SL_KIND_PATH].at[span->parent])->category == SL_CATEGORY_WAIT;
}

/* An unsegmented format's segments live as long as the store, so their callsites can be borrowed. */
static void
add_segment (SlBoot *self, const SlSegment *segment)
{
  SL_VEC_FOREACH (span, &segment->spans[SL_KIND_PHASE])
    if (span->flags & SL_SPAN_COUNTED)
      *sl_vec_push (&self->phases) = (SlBootFrame){ span->start, span->end, sl_segment_callsite (segment, span) };
  SL_VEC_FOREACH (span, &segment->spans[SL_KIND_PATH])
    {
      if (!(span->flags & SL_SPAN_COUNTED))
        continue;

      const SlCallsite *callsite = sl_segment_callsite (segment, span);

      self->n_calls = MAX (self->n_calls, (guint32) span->id + 1);
      self->row = segment->tracks.at[span->track].row;
      *sl_vec_push (&self->frames) = (SlBootFrame){ span->start,      span->end,
                                                    callsite,         sl_string_pool_add (self->names, callsite->name),
                                                    SL_NONE,          (guint32) span->id,
                                                    span->source.row, span->depth };
      if (is_holder (segment, span))
        *sl_vec_push (&self->blames) = (SlBlame){ sl_span_ref_of (segment, SL_KIND_PATH, span), span->source.row };
    }
}

/* No frame is empty, so a frame's parent is the last before it that lies higher. */
static void
find_parents (SlBoot *self)
{
  SlBootFrame *frames = self->frames.at;

  for (guint32 i = 1; i < self->frames.len; i++)
    {
      guint32 parent = i - 1;

      while (parent != SL_NONE && frames[parent].depth >= frames[i].depth)
        parent = frames[parent].parent;
      frames[i].parent = parent;
    }
}

SlBoot *
sl_boot_new (SlStore *store)
{
  if (!(sl_store_get_format (store)->kinds & SL_KIND_BIT (SL_KIND_PATH)))
    return NULL;

  SlBoot *self = g_atomic_rc_box_new (SlBoot);

  *self = (SlBoot){ .store = sl_store_ref (store), .row = SL_NONE, .names = sl_string_pool_new () };
  for (guint index = 0, n_segments = sl_store_get_status (store).n_segments; index < n_segments; index++)
    {
      g_autoptr (SlSegment) segment = sl_store_get_cached_segment (store, index);
      add_segment (self, segment);
    }
  sl_vec_sort (&self->frames, compare_frames);
  find_parents (self);

  if (self->frames.len > 0)
    {
      const SlBootFrame *first = self->frames.at;

      self->time.from = first->start;
      self->firmware_end = first->callsite->category == SL_CATEGORY_FIRMWARE ? first->end : first->start;
    }
  SL_VEC_FOREACH (frame, &self->frames)
    self->time.to = MAX (self->time.to, frame->end);
  return self;
}

static void
boot_clear (gpointer data)
{
  SlBoot *self = data;

  sl_vec_clear (&self->frames);
  sl_vec_clear (&self->blames);
  sl_vec_clear (&self->phases);
  sl_string_pool_free (self->names);
  sl_store_unref (self->store);
}

SL_DEFINE_REF_COUNTED (SlBoot, sl_boot, boot_clear)

gint64
sl_boot_measure_call (const SlBoot *self, const SlSpanRef *frame, guint *n_pieces)
{
  guint32 call = SL_NONE;
  gint64 ns = 0;

  SL_VEC_FOREACH (other, &self->frames)
    if (other->start == frame->start && sl_lane_of (SL_KIND_PATH, other->depth) == frame->lane)
      call = other->call;
  *n_pieces = 0;
  SL_VEC_FOREACH (other, &self->frames)
    if (other->call == call)
      {
        ns += other->end - other->start;
        ++*n_pieces;
      }
  return ns;
}

char *
sl_boot_describe_phases (const SlBoot *self, SlRange window, const char *separator)
{
  GString *text = g_string_new (NULL);

  SL_VEC_FOREACH (phase, &self->phases)
    if (sl_boot_frame_clip (phase, window) > 0)
      g_string_append_printf (text, "%s%s %s", text->len > 0 ? separator : "", sl_callsite_get_label (phase->callsite),
                              sl_humanize_duration (sl_boot_frame_clip (phase, window)).text);
  return g_string_free (text, FALSE);
}

const SlNamedTrack *
sl_boot_get_process (const SlBoot *self, guint32 row)
{
  const SlNamedTrack *track = sl_store_get_named_track (self->store, row);

  return track != NULL && sl_store_get_format (self->store)->track_types[track->type].kind == SL_KIND_PROCESS ? track
                                                                                                              : NULL;
}

const char *
sl_boot_get_category_title (const SlBoot *self, SlCategory category)
{
  const char *title = sl_store_get_format (self->store)->texts.category_titles[category];

  return title != NULL ? _ (title) : NULL;
}
