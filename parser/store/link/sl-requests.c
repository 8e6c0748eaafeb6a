#include "store/link/sl-requests.h"

#include "store/link/sl-request-tracker.h"

#define MAX_CORRECTIONS (1024 * 1024)

typedef struct
{
  guint64 track_serial;
  gint64 start;
  SlCallsite *callsite;
} Correction;

struct _SlRequestCorrections
{
  GMutex lock;
  GHashTable *all; /* a set of Correction */
};

static guint
correction_hash (gconstpointer self)
{
  return g_int64_hash (&((const Correction *) self)->start);
}

static gboolean
correction_equal (gconstpointer a, gconstpointer b)
{
  return memcmp (a, b, offsetof (Correction, callsite)) == 0;
}

static void
correction_free (gpointer self)
{
  g_clear_pointer (&((Correction *) self)->callsite, sl_callsite_unref);
  g_free (self);
}

SlRequestCorrections *
sl_request_corrections_new (void)
{
  SlRequestCorrections *self = g_new (SlRequestCorrections, 1);

  g_mutex_init (&self->lock);
  self->all = g_hash_table_new_full (correction_hash, correction_equal, correction_free, NULL);
  return self;
}

void
sl_request_corrections_free (SlRequestCorrections *self)
{
  g_hash_table_unref (self->all);
  g_mutex_clear (&self->lock);
  g_free (self);
}

gboolean
sl_request_corrections_add (SlRequestCorrections *self, guint64 track_serial, gint64 start, SlCallsite *callsite)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  if (g_hash_table_size (self->all) == MAX_CORRECTIONS)
    return FALSE;

  Correction correction = { track_serial, start, callsite != NULL ? sl_callsite_ref (callsite) : NULL };

  g_hash_table_add (self->all, g_memdup2 (&correction, sizeof correction));
  return TRUE;
}

void
sl_request_corrections_save (SlRequestCorrections *self, GString *out)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  GHashTableIter iter;
  const Correction *correction;

  sl_put_varint (out, g_hash_table_size (self->all));
  for (g_hash_table_iter_init (&iter, self->all); g_hash_table_iter_next (&iter, (gpointer *) &correction, NULL);)
    {
      sl_put_struct (out, correction);
      if (correction->callsite != NULL)
        sl_callsite_save (correction->callsite, out);
    }
}

void
sl_request_corrections_restore (SlRequestCorrections *self, SlCursor *in)
{
  for (guint64 left = sl_cursor_varint (in); left > 0; left--)
    {
      Correction saved;

      sl_cursor_struct (in, &saved);

      g_autoptr (SlCallsite) callsite = saved.callsite != NULL ? sl_callsite_restore (in) : NULL;

      sl_request_corrections_add (self, saved.track_serial, saved.start, callsite);
    }
}

/* Returns the callsite that the open request turned out to have, or else @presumed. */
static guint32
correct (SlRequestCorrections *self, SlSegment *segment, guint64 track_serial, gint64 start, guint32 presumed)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  const Correction *correction = g_hash_table_lookup (self->all, &(Correction){ track_serial, start, NULL });

  if (correction == NULL || correction->callsite == NULL)
    return correction == NULL ? presumed : 0;

  g_ptr_array_add (segment->callsites, sl_callsite_ref (correction->callsite));
  return segment->callsites->len - 1;
}

/* Adding */

typedef struct
{
  SlSegment *segment;
  SlIdMap tasks; /* stand-ins that carry their names, by callsite */
} Adder;

static guint32
add_task (Adder *self, guint32 callsite, guint32 track)
{
  SlSpans *tasks = &self->segment->spans[SL_KIND_TASK];
  guint32 *index = sl_id_map_put (&self->tasks, callsite);

  if (*index == SL_NONE)
    {
      *index = tasks->len;
      *sl_vec_push (tasks) = (SlSpan){
        .callsite = callsite, .track = track, .parent = SL_NONE, .owner = SL_NONE, .flags = SL_SPAN_INCOMPLETE
      };
    }
  return *index;
}

static void
add_span (Adder *self, guint32 track, const SlRequestState *state, gint64 end, guint flags)
{
  guint32 owner = state->task != 0 ? add_task (self, state->task, track) : SL_NONE;

  *sl_vec_push (&self->segment->spans[SL_KIND_REGION]) = (SlSpan){
    .start = state->start,
    .end = end,
    .inner_ns = state->inner_ns,
    .callsite = state->callsite,
    .track = track,
    .parent = SL_NONE,
    .owner = owner,
    .depth = state->depth,
    .flags =
        (guint16) (flags | (state->has_start ? 0 : SL_SPAN_NO_START) | (state->is_shown ? 0 : SL_SPAN_BEGINS_HERE)),
  };
}

static void
add_ended (Adder *self, guint32 track, const SlRequest *request)
{
  if (request->is_span)
    add_span (self, track, &request->state, request->end,
              SL_SPAN_ENDS_HERE | SL_SPAN_COUNTED | (request->has_end ? 0 : SL_SPAN_NO_END));
}

static void
add_track (Adder *self, const SlCarriedRequest *carried, SlRequestCorrections *corrections)
{
  SlTrack *track = &self->segment->tracks.at[carried->track];
  SlRequestState state = carried->state;
  SlRequest ended;

  for (guint32 i = track->first_clue; i < track[1].first_clue; i++)
    if (sl_request_state_take (&state, &self->segment->clues.at[i], &ended))
      add_ended (self, carried->track, &ended);
  if ((track->dies_here || carried->given_up != G_MAXINT64)
      && sl_request_state_finish (&state, track->dies_here ? track->death : carried->given_up, track->dies_here,
                                  &ended))
    add_ended (self, carried->track, &ended);

  gboolean is_shown = state.phase == SL_REQUEST_OPEN && state.n_regions > 0;

  track->has_requests = TRUE;
  track->unsettled =
      is_shown || state.phase == SL_REQUEST_NONE || state.phase == SL_REQUEST_RESTING ? G_MAXINT64 : state.start;
  if (is_shown
      && (state.callsite = correct (corrections, self->segment, track->serial, state.start, carried->presumed)) != 0)
    add_span (self, carried->track, &state, state.start, SL_SPAN_NO_END);
}

/* A track's requests lie together, in order. Returns the one that holds @region, or SL_NONE. */
static guint32
find_holder (const SlSpan *spans, guint32 first, guint32 end, const SlSpan *region)
{
  guint32 low = first;

  for (guint32 high = end; low < high;)
    if (spans[(low + high) / 2].start > region->start)
      high = (low + high) / 2;
    else
      low = (low + high) / 2 + 1;

  return low > first
                 && (sl_span_is_open (&spans[low - 1])
                     || (!sl_span_is_open (region) && region->end <= spans[low - 1].end))
             ? low - 1
             : SL_NONE;
}

void
sl_requests_add (SlSegment *segment, SlRequestCorrections *corrections)
{
  if (segment->clues.len == 0 && segment->carried_requests.len == 0)
    return;

  SlSpans *regions = &segment->spans[SL_KIND_REGION];
  guint n_tracks = segment->tracks.len, n_regions = regions->len;
  g_autofree const SlCarriedRequest **carried = g_new0 (const SlCarriedRequest *, n_tracks);
  g_autofree guint32 *firsts = g_new (guint32, n_tracks + 1);
  Adder adder = { segment, { 0 } };

  SL_VEC_FOREACH (request, &segment->carried_requests)
    carried[request->track] = request;
  for (guint32 i = 0; i < n_tracks; i++)
    {
      const SlTrack *track = &segment->tracks.at[i];

      firsts[i] = regions->len;
      if (carried[i] != NULL)
        add_track (&adder, carried[i], corrections);
      else if (track->first_clue < track[1].first_clue)
        add_track (&adder, &(SlCarriedRequest){ sl_request_state_new (track->first_time), G_MAXINT64, i, 0 },
                   corrections);
    }
  firsts[n_tracks] = regions->len;

  for (SlSpan *region = regions->at; region < regions->at + n_regions; region++)
    if (region->parent == SL_NONE)
      region->parent = find_holder (regions->at, firsts[region->track], firsts[region->track + 1], region);
  sl_segment_index_strays (segment);
  sl_id_map_clear (&adder.tasks);
}
