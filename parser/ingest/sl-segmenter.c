#include "ingest/sl-segmenter.h"

#include "ingest/sl-coverage.h"

/* A span of the whole trace, in a list that is ordered by `key`. */
typedef struct
{
  gint64 key;
  guint32 index;
  guint8 kind;
} Listed;

typedef SL_VEC (Listed) List;

typedef struct
{
  SlLoadedTrace *loaded;
  gint64 *tree_ends[SL_N_KINDS]; /* the last end in each span's tree */
  guint n_uncounted[SL_N_KINDS];
  guint32 *places[SL_N_KINDS]; /* each member's index in the present segment */
  List by_start;               /* of the trees */
  guint n_taken;

  List members; /* of the present segment, by track */
  SlIdMap callsites;
  SlIdMap labels;
} Segmenter;

static int
compare_listed (const void *a, const void *b)
{
  const Listed *x = a, *y = b;

  return x->key != y->key     ? SL_COMPARE (x->key, y->key)
         : x->kind != y->kind ? x->kind - y->kind
                              : SL_COMPARE (x->index, y->index);
}

static void
list_spans (Segmenter *self, SlKind kind)
{
  SlSpans *spans = &self->loaded->spans[kind];
  gint64 *ends = self->tree_ends[kind] = g_new0 (gint64, spans->len);
  guint first = self->by_start.len;

  self->places[kind] = g_new (guint32, spans->len);
  self->n_uncounted[kind] = spans->len;
  sl_spans_measure_children (spans);
  for (guint32 i = 0; i < spans->len; i++)
    {
      *sl_vec_push (&self->by_start) = (Listed){ spans->at[i].start, i, (guint8) kind };
      ends[i] = spans->at[i].end;
    }

  SL_VEC_FOREACH (span, spans)
    for (guint32 i = span->parent;
         i != SL_NONE && (self->by_start.at[first + i].key > span->start || ends[i] < span->end);
         i = spans->at[i].parent)
      {
        self->by_start.at[first + i].key = MIN (self->by_start.at[first + i].key, span->start);
        ends[i] = MAX (ends[i], span->end);
      }
}

/* The segments are a second copy of the spans, so each kind goes as soon as it can. */
static void
drop_counted_kinds (Segmenter *self)
{
  for (SlKind kind = 0; kind < SL_N_KINDS; kind++)
    if (self->n_uncounted[kind] == 0)
      {
        sl_vec_clear (&self->loaded->spans[kind]);
        g_clear_pointer (&self->tree_ends[kind], g_free);
        g_clear_pointer (&self->places[kind], g_free);
      }
}

/* Returns the time up to which it took all spans. It takes at least as many as are carried over from the last segment,
 * so long spans at most double memory. */
static gint64
take_members (Segmenter *self, guint n_spans)
{
  guint wanted = self->members.len + MAX (n_spans, self->members.len);
  gint64 time = G_MININT64;

  for (; self->n_taken < self->by_start.len; self->n_taken++)
    {
      const Listed *next = &self->by_start.at[self->n_taken];
      const SlSpan *span = &self->loaded->spans[next->kind].at[next->index];

      if (self->members.len >= wanted && next->key > time)
        return time;
      time = MAX (time, span->start);
      *sl_vec_push (&self->members) = (Listed){ span->track, next->index, next->kind };
    }
  return G_MAXINT64;
}

/* The segment has what happens after @time.from, and up to @time.to. */
static void
copy_member (Segmenter *self, const Listed *member, SlRange time, SlSegment *segment)
{
  const SlLoadedTrace *loaded = self->loaded;
  SlSpan span = loaded->spans[member->kind].at[member->index];

  guint32 row = sl_loaded_trace_row_of (span.track);

  if (segment->tracks.len == 0 || sl_vec_last (&segment->tracks)->row != row)
    sl_loaded_trace_lend_track (loaded, span.track, segment);

  span.track = segment->tracks.len - 1;
  span.callsite = sl_loaded_trace_lend_callsite (loaded, span.callsite, segment, &self->callsites);
  if (span.labels != 0)
    {
      guint32 *labels = sl_id_map_put (&self->labels, span.labels);

      if (*labels == SL_NONE)
        {
          *labels = segment->labels->len;
          g_ptr_array_add (segment->labels, g_ref_string_acquire (loaded->labels->pdata[span.labels]));
        }
      span.labels = *labels;
    }
  span.flags |= (span.start > time.from ? SL_SPAN_BEGINS_HERE : 0)
                | (span.end > time.from && span.end <= time.to ? SL_SPAN_ENDS_HERE : 0)
                | (self->tree_ends[member->kind][member->index] <= time.to ? SL_SPAN_COUNTED : 0);
  self->places[member->kind][member->index] = segment->spans[member->kind].len;
  *sl_vec_push (&segment->spans[member->kind]) = span;
}

/* Returns the starts of the spans that it counts, and keeps the others as members of the next. */
static SlRange
fill_segment (Segmenter *self, SlRange time, SlSegment *segment)
{
  SlRange starts = SL_RANGE_EMPTY;
  guint n_kept = 0;

  sl_vec_sort (&self->members, compare_listed);
  sl_id_map_empty (&self->callsites);
  sl_id_map_empty (&self->labels);
  SL_VEC_FOREACH (member, &self->members)
    copy_member (self, member, time, segment);
  sl_segment_end_tracks (segment);

  SL_VEC_FOREACH (member, &self->members)
    {
      SlSpan *span = &segment->spans[member->kind].at[self->places[member->kind][member->index]];

      if (span->parent != SL_NONE)
        span->parent = self->places[member->kind][span->parent];
      self->n_uncounted[member->kind] -= (span->flags & SL_SPAN_COUNTED) != 0;
      if (span->flags & SL_SPAN_COUNTED)
        sl_range_include (&starts, span->start, span->start);
      else
        self->members.at[n_kept++] = *member;
    }
  self->members.len = n_kept;
  drop_counted_kinds (self);
  sl_segment_trim (segment);
  return starts;
}

/* Events */

typedef struct
{
  SlSegmentSource parent;
  const SlLoadedTrace *loaded;
  SL_VEC (guint32) instant_ends; /* by segment */
} Source;

typedef struct
{
  SlEvent parent;
  const char *text;
  const char *track;
} TextEvent;

static void
read_fields (const SlEvent *event, SlFields *fields)
{
  sl_fields_add_text (fields, "message", ((const TextEvent *) event)->text, -1);
}

static char *
describe_track (const SlEvent *event)
{
  return g_strdup (((const TextEvent *) event)->track);
}

static gboolean
dispatch (const SlSegmentSource *source, guint index, SlEventConsumer consumer, gpointer data, GError **error)
{
  static const SlEventClass event_class = { .read_fields = read_fields, .describe_track = describe_track };
  const Source *self = (const Source *) source;
  guint32 first = index > 0 ? self->instant_ends.at[index - 1] : 0, end = self->instant_ends.at[index];
  g_autofree SlEventHandler *handlers = g_new0 (SlEventHandler, end - first + 1);
  g_auto (SlIdMap) by_text = { 0 };

  for (guint32 i = first; i < end; i++)
    {
      const SlInstant *instant = &self->loaded->instants.at[i];
      const SlNamedTrack *track = &self->loaded->tracks.at[instant->track];
      TextEvent event = { { &event_class, instant->time, i, sl_loaded_trace_row_of (instant->track), 0, track->type },
                          sl_string_pool_get (self->loaded->texts, instant->text),
                          track->name };
      guint32 *handler = sl_id_map_put (&by_text, instant->text);

      if (*handler == SL_NONE)
        {
          *handler = by_text.len - 1;
          handlers[*handler] = consumer (&(SlEventCallsite){ event.text, "", "", SL_EVENT_LOG }, data);
        }
      if (handlers[*handler].call != NULL)
        handlers[*handler].call (&event.parent, handlers[*handler].data);
    }
  return TRUE;
}

static gboolean
find_flows (const SlSegmentSource *source, guint32 row, int depth, SlRange span, GArray *found, GError **error)
{
  const SlLoadedTrace *loaded = ((const Source *) source)->loaded;

  sl_loaded_trace_pick_flows (loaded, loaded->flows.at, loaded->flows.len,
                              &(SlFlowEnd){ .span = span, .row = row, .depth = depth }, found);
  return TRUE;
}

static int
compare_instants (gconstpointer a, gconstpointer b, gpointer unused)
{
  return SL_COMPARE (((const SlInstant *) a)->time, ((const SlInstant *) b)->time);
}

static void
source_free (SlSegmentSource *source)
{
  sl_vec_clear (&((Source *) source)->instant_ends);
  g_free (source);
}

SlSegmentSource *
sl_segmenter_cut (SlLoadedTrace *loaded, const SlTrackType *track_types, guint kinds, guint n_spans)
{
  Source source = { { .dispatch = dispatch, .find_flows = find_flows, .free = source_free }, loaded };
  Segmenter self = { loaded };
  guint32 instant = 0;

  for (SlKind kind = 0; kind < SL_N_KINDS; kind++)
    if (kinds & SL_KIND_BIT (kind))
      list_spans (&self, kind);
  sl_vec_sort (&self.by_start, compare_listed);
  g_qsort_with_data (loaded->instants.at, (int) loaded->instants.len, sizeof (SlInstant), compare_instants, NULL);

  for (SlRange time = { G_MININT64, G_MININT64 }; time.to < G_MAXINT64; time.from = time.to)
    {
      SlSegment *segment = sl_segment_new (track_types);

      time.to = take_members (&self, MAX (n_spans, 1));
      segment->index = source.parent.segments.len;
      segment->time = (SlRange){ MAX (time.from, loaded->time.from), time.to < G_MAXINT64 ? time.to : loaded->time.to };
      segment->knows_ends = TRUE;
      *sl_vec_push (&source.parent.segments) =
          (SlSourceSegment){ segment->time, fill_segment (&self, time, segment), segment };
      while (instant < loaded->instants.len && loaded->instants.at[instant].time <= segment->time.to)
        instant++;
      *sl_vec_push (&source.instant_ends) = instant;
    }

  sl_vec_clear (&self.by_start);
  sl_vec_clear (&self.members);
  sl_id_map_clear (&self.callsites);
  sl_id_map_clear (&self.labels);
  return g_memdup2 (&source, sizeof source);
}
