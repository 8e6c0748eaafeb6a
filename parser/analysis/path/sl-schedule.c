#include "analysis/path/sl-schedule.h"

#include "base/sl-ref-count.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

/* Something of a subject, at a time. */
typedef struct
{
  guint64 subject;
  gint64 time;
  guint32 index;
  guint32 detail; /* a span's kind or depth, or a sample's segment */
} Entry;

typedef struct
{
  SL_VEC (Entry) entries; /* in order */
  gboolean is_built;
  guint last_found; /* the place after that entry */
} Index;

/* A region or an ancestor of it. */
typedef struct
{
  gint64 latest_end; /* of it and those inside it; G_MAXINT64 if one is open */
  guint32 index;
} Enclosing;

struct _SlSchedule
{
  SlSegment *segment;
  const SlFormat *format;
  gint64 earlier_end;
  SlIdMap workers;
  SlIdMap task_ends;
  Index regions;           /* by track and start */
  SL_VEC (Enclosing) nest; /* from the region that was last looked up outwards, as far as was needed */
  Index children;          /* by parent and end */
  Index interruptions;     /* by start */
  Index samples;
  guint sampled_segment; /* while its samples are read */
};

static int
compare_entries (const void *a, const void *b)
{
  const Entry *x = a, *y = b;

  return x->subject != y->subject ? SL_COMPARE (x->subject, y->subject)
         : x->time != y->time     ? SL_COMPARE (x->time, y->time)
                                  : SL_COMPARE (x->detail, y->detail);
}

static void
index_add (Index *self, guint64 subject, gint64 time, guint32 index, guint32 detail)
{
  *sl_vec_push (&self->entries) = (Entry){ subject, time, index, detail };
}

/* Mostly only a few are out of order, which began in earlier segments. Those are sorted apart, and merged in. */
static void
index_finish (Index *self)
{
  SL_VEC (Entry) rest = { 0 };
  Entry *all = self->entries.at;
  guint n_sorted = 0;

  SL_VEC_FOREACH (entry, &self->entries)
    *(n_sorted == 0 || compare_entries (&all[n_sorted - 1], entry) <= 0 ? &all[n_sorted++] : sl_vec_push (&rest)) =
        *entry;
  sl_vec_sort (&rest, compare_entries);
  for (guint to = self->entries.len; rest.len > 0;)
    all[--to] = n_sorted > 0 && compare_entries (&all[n_sorted - 1], sl_vec_last (&rest)) > 0 ? all[--n_sorted]
                                                                                              : rest.at[--rest.len];
  sl_vec_clear (&rest);
  self->is_built = TRUE;
}

static inline gboolean
precedes (const Entry *entry, guint64 subject, gint64 time)
{
  return entry->subject != subject ? entry->subject < subject : entry->time < time;
}

#define NEAR 4

/* A subject's last entry before @time. */
static const Entry *
index_find (Index *self, guint64 subject, gint64 time)
{
  const Entry *all = self->entries.at;
  guint low = 0, high = self->entries.len;

  /* A walk goes back in small steps, so the answer is mostly just before the last one. */
  if (self->last_found > NEAR && precedes (&all[self->last_found - NEAR], subject, time))
    low = self->last_found - NEAR;
  if (self->last_found < high && !precedes (&all[self->last_found], subject, time))
    high = self->last_found;

  for (guint middle; (middle = (low + high) / 2) < high;)
    if (precedes (&all[middle], subject, time))
      low = middle + 1;
    else
      high = middle;
  self->last_found = low;
  return low > 0 && all[low - 1].subject == subject ? &all[low - 1] : NULL;
}

/* Samples */

static void
add_sample (const SlEvent *event, gpointer data)
{
  SlSchedule *self = data;

  if (event->stack != 0)
    index_add (&self->samples, event->track_id, event->time, event->stack, self->sampled_segment);
}

static SlEventHandler
want_samples (const SlEventCallsite *callsite, gpointer self)
{
  return (SlEventHandler){ callsite->role == SL_EVENT_SAMPLE ? add_sample : NULL, self };
}

/* The time up to the next segment's first event counts as this one's, but either may have its samples. */
static gboolean
read_samples (SlSchedule *self, SlStore *store, GError **error)
{
  guint last =
      MIN (sl_store_get_status (store).n_segments, sl_store_get_subtrace (store, self->segment->subtrace).end_segment);
  guint end = MIN (self->segment->index + 2, last);

  for (self->sampled_segment = self->segment->index; self->sampled_segment < end; self->sampled_segment++)
    if (!sl_store_dispatch_samples (store, self->sampled_segment, want_samples, self, error))
      return FALSE;
  index_finish (&self->samples);
  return TRUE;
}

SlStackRef
sl_schedule_find_sample (SlSchedule *self, guint64 id, gint64 from, gint64 to)
{
  const Entry *sample = index_find (&self->samples, id, to);

  return sample != NULL && sample->time >= from ? (SlStackRef){ sample->index, sample->detail } : (SlStackRef){ 0 };
}

/* The whole */

static void
schedule_clear (gpointer data)
{
  SlSchedule *self = data;

  sl_segment_let_go (self->segment);
  sl_id_map_clear (&self->workers);
  sl_id_map_clear (&self->task_ends);
  sl_vec_clear (&self->regions.entries);
  sl_vec_clear (&self->nest);
  sl_vec_clear (&self->children.entries);
  sl_vec_clear (&self->interruptions.entries);
  sl_vec_clear (&self->samples.entries);
}

SL_DEFINE_REF_COUNTED (SlSchedule, sl_schedule, schedule_clear)

SlSchedule *
sl_schedule_new (SlStore *store, const SlSegment *segment, GError **error)
{
  g_autoptr (SlSchedule) self = g_atomic_rc_box_new0 (SlSchedule);

  self->segment = sl_segment_keep (segment);
  self->format = sl_store_get_format (store);
  self->earlier_end =
      segment->index > segment->first_index ? sl_store_get_segment_time (store, segment->index - 1).to : G_MININT64;
  return !self->format->tells_wakers || read_samples (self, store, error) ? g_steal_pointer (&self) : NULL;
}

const SlSegment *
sl_schedule_get_segment (const SlSchedule *self)
{
  return self->segment;
}

gboolean
sl_schedule_may_be_earlier (const SlSchedule *self, gint64 time)
{
  return self->segment->index > self->segment->first_index
         && (time <= self->segment->time.from || time <= self->earlier_end);
}

/* Workers */

const SlTrack *
sl_schedule_find_worker (SlSchedule *self, guint64 id, gint64 time)
{
  const SlTrack *tracks = self->segment->tracks.at;

  for (guint32 i = self->workers.len == 0 ? self->segment->tracks.len : 0; i > 0; i--)
    if (tracks[i - 1].type == self->format->worker_type)
      *sl_id_map_put (&self->workers, tracks[i - 1].id) = i - 1;

  guint32 index = sl_id_map_get (&self->workers, id);

  /* The lives of an ID that is used again follow one another. */
  while (index != SL_NONE && index + 1 < self->segment->tracks.len && tracks[index + 1].id == id
         && tracks[index + 1].born_here && tracks[index + 1].first_time < time)
    index++;
  return index != SL_NONE ? &tracks[index] : NULL;
}

const SlSpan *
sl_schedule_find_state (const SlSchedule *self, const SlTrack *worker, gint64 time)
{
  const SlSpan *states = self->segment->spans[SL_KIND_STATE].at;
  guint32 first = worker->first_span[SL_KIND_STATE], end = worker[1].first_span[SL_KIND_STATE], low = first;

  if (first < end && !(states[end - 1].flags & SL_SPAN_ENDS_HERE))
    end--;
  for (guint32 high = end, middle; (middle = (low + high) / 2) < high;)
    if (states[middle].start >= time)
      high = middle;
    else
      low = middle + 1;

  /* A first state of no length still tells the creator. */
  if (low == first && first < end && states[first].end == time && states[first].id != 0
      && sl_segment_callsite (self->segment, &states[first])->state == SL_STATE_RUNNABLE)
    low++;
  return low > first ? &states[low - 1] : NULL;
}

SlStackRef
sl_schedule_get_wake_stack (const SlSchedule *self, const SlSpan *state)
{
  const SlWakeStack *all = self->segment->wakes.at;
  guint32 wait = (guint32) (state - self->segment->spans[SL_KIND_STATE].at);

  for (guint low = 0, high = self->segment->wakes.len, middle; (middle = (low + high) / 2) < high;)
    if (all[middle].wait == wait)
      return (SlStackRef){ all[middle].stack, self->segment->index };
    else if (all[middle].wait > wait)
      high = middle;
    else
      low = middle + 1;
  return (SlStackRef){ 0 };
}

guint64
sl_schedule_find_task_end (SlSchedule *self, guint64 task)
{
  for (guint32 i = self->task_ends.len == 0 ? self->segment->task_ends.len : 0; i > 0; i--)
    *sl_id_map_put (&self->task_ends, self->segment->task_ends.at[i - 1].task) = i - 1;

  guint32 index = sl_id_map_get (&self->task_ends, task);

  return index != SL_NONE ? self->segment->task_ends.at[index].track : 0;
}

/* Regions */

static gboolean
is_marked (const SlSegment *segment, const SlSpan *region)
{
  return !(sl_segment_callsite (segment, region)->traits & SL_CALLSITE_INFERRED);
}

/* Returns the place in the nest of the first that lasts until @time, or its length. A walk through a deep nest asks
 * about the same region once for each level. */
static guint
climb_nest (SlSchedule *self, guint32 innermost, gint64 time)
{
  const SlSpan *regions = self->segment->spans[SL_KIND_REGION].at;
  guint low = 0;

  if (self->nest.len > 0 && self->nest.at[0].index != innermost)
    self->nest.len = 0;
  for (gint64 end = self->nest.len > 0 ? sl_vec_last (&self->nest)->latest_end : G_MININT64;
       self->nest.len == 0 || end < time;)
    {
      guint32 next = self->nest.len > 0 ? regions[sl_vec_last (&self->nest)->index].parent : innermost;

      if (next == SL_NONE)
        break;
      end = sl_span_is_open (&regions[next]) ? G_MAXINT64 : MAX (end, regions[next].end);
      *sl_vec_push (&self->nest) = (Enclosing){ end, next };
    }
  for (guint high = self->nest.len, middle; (middle = (low + high) / 2) < high;)
    if (self->nest.at[middle].latest_end >= time)
      high = middle;
    else
      low = middle + 1;
  return low;
}

const SlSpan *
sl_schedule_find_region (SlSchedule *self, const SlTrack *worker, gint64 time, gint64 *since)
{
  const SlSpans *regions = &self->segment->spans[SL_KIND_REGION];

  if (!self->regions.is_built)
    {
      SL_VEC_FOREACH (region, regions)
        if (is_marked (self->segment, region))
          index_add (&self->regions, region->track, region->start, (guint32) (region - regions->at),
                     (guint32) (region->depth - G_MININT16));
      index_finish (&self->regions);
    }

  const Entry *last = index_find (&self->regions, (guint64) (worker - self->segment->tracks.at), time);

  *since = last != NULL ? last->time : G_MININT64;
  if (last == NULL)
    return NULL;

  guint place = climb_nest (self, last->index, time);
  const SlSpan *region = place < self->nest.len ? &regions->at[self->nest.at[place].index] : NULL;

  if (place > 0)
    *since = MAX (*since, self->nest.at[place - 1].latest_end);
  return region != NULL && is_marked (self->segment, region) ? region : NULL;
}

guint64
sl_span_get_subject (const SlSegment *segment, const SlSpan *span)
{
  const gint64 place[] = { (gint64) segment->tracks.at[span->track].serial, span->start, span->depth };

  return XXH3_64bits (place, sizeof place) | 1;
}

/* A segment that knows ends may draw a child later, but the child is in it for as long as it lasts. */
static const Entry *
find_last_child (SlSchedule *self, SlKind kind, guint64 parent, gint64 time)
{
  const SlSpans *spans = &self->segment->spans[kind];

  if (!self->children.is_built)
    {
      /* Of those that end together, the longest is taken. */
      SL_VEC_FOREACH (span, spans)
        if (!(span->flags & SL_SPAN_INCOMPLETE) && span->parent != SL_NONE && span->end > span->start
            && ((span->flags & SL_SPAN_ENDS_HERE)
                || (self->format->clock_error > 0 && span->end > self->segment->time.to)))
          index_add (&self->children, sl_span_get_subject (self->segment, &spans->at[span->parent]), span->end,
                     (guint32) (span - spans->at), (guint32) MIN (sl_span_duration (span), G_MAXUINT32));
      index_finish (&self->children);
    }
  return index_find (&self->children, parent, time + 1);
}

const SlSpan *
sl_schedule_find_child (SlSchedule *self, SlKind kind, guint64 parent, gint64 time, gint64 latest_end)
{
  const SlSpan *spans = self->segment->spans[kind].at;

  for (const Entry *child = find_last_child (self, kind, parent, latest_end); child != NULL && child->subject == parent;
       child = child > self->children.entries.at ? child - 1 : NULL)
    if (spans[child->index].start < time)
      return &spans[child->index];
  return NULL;
}

/* Interruptions */

static void
index_interruptions (SlSchedule *self)
{
  const SlSegment *segment = self->segment;

  for (guint32 i = 0; i < segment->spans[SL_KIND_GC].len; i++)
    {
      const SlSpan *span = &segment->spans[SL_KIND_GC].at[i];
      const SlTrack *track = &segment->tracks.at[span->track];
      gboolean is_pause = segment->track_types[track->type].shape == SL_TRACK_PAUSES;

      if (!(span->flags & SL_SPAN_NO_START) && (is_pause || track->type == self->format->worker_type))
        index_add (&self->interruptions, is_pause ? SL_EVERY_SUBJECT : track->id, span->start, i, SL_KIND_GC);
    }

  for (guint32 i = 0; !self->format->tells_wakers && i < segment->spans[SL_KIND_STATE].len; i++)
    {
      const SlSpan *span = &segment->spans[SL_KIND_STATE].at[i];
      guint32 region = sl_segment_find_assignment (segment, span->track, span->start);

      if (region != SL_NONE && span->parent == SL_NONE && !(span->flags & SL_SPAN_NO_START))
        index_add (&self->interruptions, sl_span_get_subject (segment, &segment->spans[SL_KIND_REGION].at[region]),
                   span->start, i, SL_KIND_STATE);
    }
  index_finish (&self->interruptions);
}

const SlSpan *
sl_schedule_find_interruption (SlSchedule *self, guint64 subject, gint64 time, SlKind *kind)
{
  if (!self->interruptions.is_built)
    index_interruptions (self);

  const Entry *entry = index_find (&self->interruptions, subject, time);

  if (entry == NULL)
    return NULL;

  *kind = (SlKind) entry->detail;
  return &self->segment->spans[*kind].at[entry->index];
}
