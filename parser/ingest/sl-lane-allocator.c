#include "ingest/sl-lane-allocator.h"

#include "ingest/sl-slots.h"

/* A child with so many siblings in its way takes a slot. Otherwise a long-lived root would have a heap of requests
 * under it. */
#define MOST_LANES_BELOW 4
#define MOST_SLOTS_WITHOUT_HEADING 3

typedef SL_VEC (gint64) Lanes; /* until when each is taken */

typedef struct
{
  guint32 model;
  guint32 name;
  SL_VEC (guint32) tracks;
} Pool;

struct _SlLaneAllocator
{
  SlLoadedTrace *loaded;
  SL_VEC (Lanes) lanes; /* by track */
  SL_VEC (SlNamedTrack) models;
  SL_VEC (Pool) pools;
  SlIdMap by_name; /* a model and a name, to a pool */
  SlStringPool *names;
  SlSlots slots;
};

SlLaneAllocator *
sl_lane_allocator_new (SlLoadedTrace *loaded)
{
  return g_memdup2 (&(SlLaneAllocator){ .loaded = loaded, .names = sl_string_pool_new () }, sizeof (SlLaneAllocator));
}

void
sl_lane_allocator_free (SlLaneAllocator *self)
{
  SL_VEC_FOREACH (lanes, &self->lanes)
    sl_vec_clear (lanes);
  SL_VEC_FOREACH (pool, &self->pools)
    sl_vec_clear (&pool->tracks);
  sl_vec_clear (&self->lanes);
  sl_vec_clear (&self->models);
  sl_vec_clear (&self->pools);
  sl_id_map_clear (&self->by_name);
  sl_string_pool_free (self->names);
  sl_slots_clear (&self->slots);
  g_free (self);
}

guint32
sl_lane_allocator_add_slots (SlLaneAllocator *self, const SlNamedTrack *model)
{
  *sl_vec_push (&self->models) = *model;
  return self->models.len - 1;
}

static guint32
add_slot (SlLaneAllocator *self, Pool *pool)
{
  SlNamedTrack track = self->models.at[pool->model];
  const char *name = sl_key_or_none (sl_string_pool_get (self->names, pool->name));

  track.name = pool->tracks.len == 0 ? sl_loaded_trace_keep_text (self->loaded, "%s", name)
                                     : sl_loaded_trace_keep_text (self->loaded, "%s #%u", name, pool->tracks.len + 1);
  track.rank += pool - self->pools.at;
  return *sl_vec_push (&pool->tracks) = sl_loaded_trace_add_track (self->loaded, &track);
}

static guint32
take_slot (SlLaneAllocator *self, const char *title, guint32 model, SlRange tree)
{
  guint32 name = sl_string_pool_add (self->names, title);
  guint32 *pool = sl_id_map_put (&self->by_name, (guint64) model << 32 | name);

  if (*pool == SL_NONE)
    {
      *pool = self->pools.len;
      *sl_vec_push (&self->pools) = (Pool){ model, name, { 0 } };
    }

  guint32 track = sl_slots_take (&self->slots, *pool, tree.from);
  if (track == SL_NONE)
    track = add_slot (self, &self->pools.at[*pool]);
  sl_slots_release (&self->slots, *pool, track, tree.to);
  return track;
}

/* The first that is free from @first on, or else @last. */
static inline guint
find_lane (SlLaneAllocator *self, guint32 track, guint first, guint last, gint64 time)
{
  sl_vec_extend (&self->lanes, track + 1);
  g_assert (self->lanes.at != NULL);

  const Lanes *lanes = &self->lanes.at[track];
  while (first < MIN (lanes->len, last) && lanes->at[first] > time)
    first++;
  return MIN (first, last);
}

void
sl_lane_allocator_place (SlLaneAllocator *self, SlSpan *span, const SlSpan *parent, guint32 slots, const char *name,
                         SlRange tree)
{
  guint first = parent != NULL ? (guint) parent->depth + 1 : 0;

  if (span->track == SL_NONE && parent != NULL
      && find_lane (self, parent->track, first, first + MOST_LANES_BELOW, span->start) < first + MOST_LANES_BELOW)
    span->track = parent->track;
  else if (span->track == SL_NONE)
    span->track = take_slot (
        self, name != NULL ? name : ((const SlCallsite *) self->loaded->callsites->pdata[span->callsite])->name, slots,
        tree);

  guint lane = find_lane (self, span->track, parent != NULL && parent->track == span->track ? first : 0, SL_MAX_DEPTH,
                          span->start);
  Lanes *lanes = &self->lanes.at[span->track];

  while (lanes->len <= lane)
    *sl_vec_push (lanes) = G_MININT64;
  lanes->at[lane] = span->end;
  span->depth = (gint16) lane;
  self->loaded->tracks.at[span->track].has_spans = TRUE;
}

void
sl_lane_allocator_finish (SlLaneAllocator *self)
{
  SL_VEC_FOREACH (pool, &self->pools)
    {
      if (pool->tracks.len <= MOST_SLOTS_WITHOUT_HEADING
          || g_str_equal (self->models.at[pool->model].group, sl_string_pool_get (self->names, pool->name)))
        continue;

      const char *group = sl_loaded_trace_keep_text (self->loaded, "%s · %s", self->models.at[pool->model].group,
                                                     self->loaded->tracks.at[pool->tracks.at[0]].name);
      SL_VEC_FOREACH (track, &pool->tracks)
        {
          self->loaded->tracks.at[*track].group = group;
          self->loaded->tracks.at[*track].rank += SL_SLOT_RANKS / 2;
        }
    }
}
