#include "store/link/sl-late-parents.h"

#define MAX_PER_TRACK 256
#define MAX_IN_ALL (1024 * 1024)

typedef struct
{
  SlCallsite *callsite;
  SlRange time;
} Parent;

typedef struct
{
  guint64 track_serial;
  guint last_segment; /* later ones hold nothing that these enclose */
  SL_VEC (Parent) parents;
} Chain;

struct _SlLateParents
{
  GMutex lock;
  SlIdMap by_serial;
  SL_VEC (Chain) chains;
  guint n_parents;
  guint last_segment;
};

SlLateParents *
sl_late_parents_new (void)
{
  SlLateParents *self = g_new0 (SlLateParents, 1);

  g_mutex_init (&self->lock);
  return self;
}

void
sl_late_parents_free (SlLateParents *self)
{
  SL_VEC_FOREACH (chain, &self->chains)
    {
      SL_VEC_FOREACH (parent, &chain->parents)
        sl_callsite_unref (parent->callsite);
      sl_vec_clear (&chain->parents);
    }
  sl_vec_clear (&self->chains);
  sl_id_map_clear (&self->by_serial);
  g_mutex_clear (&self->lock);
  g_free (self);
}

gboolean
sl_late_parents_add (SlLateParents *self, guint64 track_serial, guint segment, SlCallsite *callsite, SlRange time)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  if (self->n_parents == MAX_IN_ALL)
    return FALSE;

  guint32 *index = sl_id_map_put (&self->by_serial, track_serial);
  if (*index == SL_NONE)
    {
      *index = self->chains.len;
      *sl_vec_push (&self->chains) = (Chain){ track_serial };
    }

  Chain *chain = &self->chains.at[*index];
  if (chain->parents.len == MAX_PER_TRACK)
    return FALSE;
  *sl_vec_push (&chain->parents) = (Parent){ sl_callsite_ref (callsite), time };
  chain->last_segment = segment;
  self->last_segment = MAX (self->last_segment, segment);
  self->n_parents++;
  return TRUE;
}

/* Appends the chain, innermost first, as spans that are neither drawn nor counted here. */
static void
append_chain (const Chain *chain, guint32 track, SlSegment *segment)
{
  SlSpans *regions = &segment->spans[SL_KIND_REGION];

  for (guint i = 0; i < chain->parents.len; i++)
    {
      const Parent *parent = &chain->parents.at[i];
      SlSpan span = {
        .start = parent->time.from,
        .end = parent->time.to,
        .callsite = segment->callsites->len,
        .track = track,
        .parent = i + 1 < chain->parents.len ? regions->len + 1 : SL_NONE,
        .owner = SL_NONE,
        .depth = (gint16) (-1 - (int) i),
        .flags = SL_SPAN_NO_START,
      };
      *sl_vec_push (regions) = span;
      g_ptr_array_add (segment->callsites, sl_callsite_ref (parent->callsite));
    }
}

void
sl_late_parents_apply (SlLateParents *self, SlSegment *segment)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  SlSpans *regions = &segment->spans[SL_KIND_REGION];
  guint n_regions = regions->len;

  if (self->n_parents == 0 || segment->index > self->last_segment)
    return;

  /* Where each track's chain begins, and so where the one before it ends. */
  g_autofree guint32 *chains = g_new (guint32, segment->tracks.len + 1);
  for (guint32 track = 0; track < segment->tracks.len; track++)
    {
      guint32 index = sl_id_map_get (&self->by_serial, segment->tracks.at[track].serial);
      chains[track] = regions->len;
      if (index != SL_NONE && segment->index <= self->chains.at[index].last_segment)
        append_chain (&self->chains.at[index], track, segment);
    }
  chains[segment->tracks.len] = regions->len;

  for (guint i = 0; i < n_regions; i++)
    {
      SlSpan *span = &regions->at[i];
      if (span->parent == SL_NONE && span->depth <= 0
          && chains[span->track] + (guint) -span->depth < chains[span->track + 1])
        span->parent = chains[span->track] + (guint) -span->depth;
    }
}

void
sl_late_parents_save (SlLateParents *self, GString *out)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  sl_put_varint (out, self->n_parents);
  SL_VEC_FOREACH (chain, &self->chains)
    SL_VEC_FOREACH (parent, &chain->parents)
      {
        sl_put_varint (out, chain->track_serial);
        sl_put_varint (out, chain->last_segment);
        sl_put_struct (out, &parent->time);
        sl_callsite_save (parent->callsite, out);
      }
}

void
sl_late_parents_restore (SlLateParents *self, SlCursor *in)
{
  for (guint64 left = sl_cursor_varint (in); left > 0; left--)
    {
      guint64 track_serial = sl_cursor_varint (in), segment = sl_cursor_varint (in);
      SlRange time;

      sl_cursor_struct (in, &time);

      g_autoptr (SlCallsite) callsite = sl_callsite_restore (in);

      sl_late_parents_add (self, track_serial, (guint) segment, callsite, time);
    }
}
