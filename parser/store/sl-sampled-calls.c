#include "store/sl-sampled-calls.h"

/* Past so many in one segment, only the outermost calls are added. */
#define MOST_CALLS (1 << 20)
#define USUAL_PERIOD 1000000

typedef struct
{
  guint64 track_id;
  gint64 time;
  gint64 ns; /* that it stands for, or 0 if that is not known yet */
  guint32 stack;
  guint32 track;
} Sample;

typedef struct
{
  SlSegment *segment;
  SlStore *store;
  const SlValue *value;
  SlStackTable *table;
  SlIdMap by_handle;
  SL_VEC (guint32) frames;
  SL_VEC (Sample) samples;
} Charter;

static void
charter_clear (Charter *self)
{
  g_clear_pointer (&self->table, sl_stack_table_unref);
  sl_id_map_clear (&self->by_handle);
  sl_vec_clear (&self->frames);
  sl_vec_clear (&self->samples);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Charter, charter_clear)

/* Reading */

/* One that measures time comes before a count. */
static const SlValue *
choose_value (SlStore *store)
{
  const SlValue *chosen = NULL;

  for (const SlValue *value = sl_store_get_values (store); value->id != NULL; value++)
    if (value->source == SL_OF_SAMPLES && value->role == SL_EVENT_SAMPLE
        && (chosen == NULL || (value->unit == SL_UNIT_NANOSECONDS && chosen->unit != SL_UNIT_NANOSECONDS)))
      chosen = value;
  return chosen;
}

static guint32
read_stack (Charter *self, const SlEvent *event)
{
  g_autoptr (GArray) frames = sl_event_read_stack (event);

  sl_symbols_name_stack (sl_store_get_symbols (self->store, self->segment->index), frames, event->time);
  self->frames.len = 0;
  for (guint i = frames->len; i > 0 && self->frames.len < SL_MAX_SAMPLED_LANES; i--)
    *sl_vec_push (&self->frames) =
        sl_string_pool_add (self->table->names, g_array_index (frames, SlFrame, i - 1).function);
  return sl_stack_table_add (self->table, (SlFrames){ self->frames.at, self->frames.len });
}

static void
on_sample (const SlEvent *event, gpointer data)
{
  Charter *self = data;
  guint64 process = self->segment->track_types[event->track_type].has_process ? event->track_id >> 32 : 0;
  guint32 *stack = sl_id_map_put (&self->by_handle, process << 32 | event->stack);
  gboolean weighs_time = self->value->unit == SL_UNIT_NANOSECONDS && self->value->usual_period == 0;

  if (*stack == SL_NONE)
    *stack = read_stack (self, event);
  if (*stack != SL_NONE && event->track_id != 0)
    *sl_vec_push (&self->samples) =
        (Sample){ event->track_id, event->time, weighs_time ? MIN (sl_event_read_weight (event), SL_TIME_MAX) : 0,
                  *stack };
}

static SlEventHandler
on_callsite (const SlEventCallsite *callsite, gpointer data)
{
  return (SlEventHandler){ sl_value_takes (((Charter *) data)->value, callsite) ? on_sample : NULL, data };
}

/* Placing */

static int
compare_samples (const void *a, const void *b)
{
  const Sample *x = a, *y = b;

  return x->track != y->track ? SL_COMPARE (x->track, y->track)
         : x->time != y->time ? SL_COMPARE (x->time, y->time)
                              : SL_COMPARE (x->stack, y->stack);
}

/* An ID may have several lifetimes in one segment. A sample whose track has no part here gets none. */
static void
find_tracks (Charter *self)
{
  const SlTrack *tracks = self->segment->tracks.at;
  guint8 worker_type = sl_store_get_format (self->store)->worker_type;
  g_autofree guint32 *earlier = g_new (guint32, self->segment->tracks.len + 1);
  g_auto (SlIdMap) latest = { 0 };

  for (guint32 i = 0; i < self->segment->tracks.len; i++)
    if ((tracks[i].named != NULL || tracks[i].type == worker_type) && tracks[i].row != SL_NONE)
      {
        earlier[i] = sl_id_map_get (&latest, tracks[i].id);
        *sl_id_map_put (&latest, tracks[i].id) = i;
      }
  SL_VEC_FOREACH (sample, &self->samples)
    for (sample->track = sl_id_map_get (&latest, sample->track_id); sample->track != SL_NONE
                                                                    && earlier[sample->track] != SL_NONE
                                                                    && tracks[sample->track].first_time > sample->time;)
      sample->track = earlier[sample->track];
  sl_vec_sort (&self->samples, compare_samples);
}

static int
compare_gaps (const void *a, const void *b)
{
  return SL_COMPARE (*(const gint64 *) a, *(const gint64 *) b);
}

/* The profiler's own if that is known, and otherwise the median gap between two samples of a track. */
static gint64
find_period (const Charter *self)
{
  gint64 period = sl_store_get_subtrace (self->store, self->segment->subtrace).sample_period;
  SL_VEC (gint64) gaps = { 0 };

  if (self->value->usual_period != 0)
    return period != 0 ? period : self->value->usual_period;
  for (guint i = 1; i < self->samples.len; i++)
    if (self->samples.at[i].track == self->samples.at[i - 1].track)
      *sl_vec_push (&gaps) = self->samples.at[i].time - self->samples.at[i - 1].time;
  sl_vec_sort (&gaps, compare_gaps);
  period = gaps.len > 0 ? gaps.at[gaps.len / 2] : USUAL_PERIOD;
  sl_vec_clear (&gaps);
  return period;
}

/* A sample lasts until the next, unless that comes so late that the track cannot have run in between. */
static SlRange
find_time (const Charter *self, const Sample *sample, gint64 period)
{
  const SlTrack *track = &self->segment->tracks.at[sample->track];
  SlRange bounds = self->segment->time;
  gint64 ns = sample->ns != 0 ? sample->ns : period;
  gboolean has_next = sample < sl_vec_last (&self->samples) && sample[1].track == sample->track
                      && sample[1].time - sample->time <= ns + ns / 2;

  if (track->dies_here)
    bounds.to = CLAMP (track->death, bounds.from, bounds.to);
  return (SlRange){ CLAMP (sample->time, bounds.from, bounds.to),
                    CLAMP (has_next ? sample[1].time : sample->time + ns, bounds.from, bounds.to) };
}

/* Adds the calls of the track that @sample is the first of, and returns the first sample of the next. */
static const Sample *
add_track (Charter *self, const Sample *sample, gint64 period, guint32 first_callsite)
{
  SlSpans *calls = &self->segment->spans[SL_KIND_SAMPLED_CALL];
  guint32 track = sample->track, open[SL_MAX_SAMPLED_LANES];

  for (guint n_open = 0; sample <= sl_vec_last (&self->samples) && sample->track == track; sample++)
    {
      SlRange time = find_time (self, sample, period);
      SlFrames frames = sl_stack_table_get (self->table, sample->stack);
      guint depth = 0;

      for (; time.from < time.to && depth < (calls->len < MOST_CALLS ? frames.len : MIN (frames.len, 1)); depth++)
        {
          guint32 callsite = first_callsite + frames.at[depth];

          if (depth >= n_open || calls->at[open[depth]].callsite != callsite || calls->at[open[depth]].end != time.from)
            {
              open[depth] = calls->len;
              n_open = depth + 1;
              *sl_vec_push (calls) = (SlSpan){ .start = time.from,
                                               .callsite = callsite,
                                               .track = track,
                                               .parent = depth > 0 ? open[depth - 1] : SL_NONE,
                                               .owner = SL_NONE,
                                               .depth = (gint16) depth,
                                               .flags = SL_SPAN_BEGINS_HERE | SL_SPAN_ENDS_HERE | SL_SPAN_COUNTED };
            }
          calls->at[open[depth]].end = time.to;
          calls->at[open[depth]].inner_ns += depth + 1 < frames.len ? time.to - time.from : 0;
        }
    }
  return sample;
}

gboolean
sl_segment_marks_samples (const SlSegment *self)
{
  SL_VEC_FOREACH (instant, &self->spans[SL_KIND_EVENT])
    if (sl_segment_callsite (self, instant)->state == SL_STATE_OF_SAMPLE)
      return TRUE;
  return FALSE;
}

/* Where a format marks its samples on its tracks, a segment without such marks need not be read again. */
static gboolean
may_have_samples (const SlSegment *segment, const SlFormat *format)
{
  return !sl_range_is_empty (segment->time)
         && ((format->decoder != NULL && format->decoder->dispatch_samples != NULL)
             || sl_segment_marks_samples (segment));
}

gboolean
sl_sampled_calls_add (SlSegment *segment, SlStore *store, GError **error)
{
  g_auto (Charter) self = { segment, store, choose_value (store) };

  if (self.value == NULL || !may_have_samples (segment, sl_store_get_format (store)))
    return TRUE;
  self.table = sl_stack_table_new ();
  if (!sl_store_dispatch_samples (store, segment->index, on_callsite, &self, error))
    return FALSE;
  if (self.samples.len == 0)
    return TRUE;
  find_tracks (&self);

  guint32 first_callsite = segment->callsites->len;
  gint64 period = find_period (&self);
  const Sample *next = self.samples.at;

  for (guint32 i = 0; i < sl_string_pool_count (self.table->names); i++)
    {
      const char *name = sl_string_pool_get (self.table->names, i);

      g_ptr_array_add (segment->callsites, sl_callsite_copy (&(SlCallsite){ name, name, "" }));
    }
  for (guint32 track = 0; track <= segment->tracks.len; track++)
    {
      segment->tracks.at[track].first_span[SL_KIND_SAMPLED_CALL] = segment->spans[SL_KIND_SAMPLED_CALL].len;
      if (next <= sl_vec_last (&self.samples) && next->track == track)
        next = add_track (&self, next, period, first_callsite);
    }
  return TRUE;
}
