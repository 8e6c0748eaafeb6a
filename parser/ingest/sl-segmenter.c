#include "ingest/sl-segmenter.h"

/* A span of the whole trace, in a list that is ordered by `key`. */
typedef struct
{
  gint64 key;
  guint32 index;
  guint8 kind;
} Listed;

typedef SL_VEC (Listed) List;

/* What a span is to the segment that is being cut. Once it is copied, its place is its index there instead. */
enum
{
  OUTSIDE,
  ANCESTOR,
  OWN
};

struct _SlSegmenter
{
  SlLoadedTrace *loaded;
  const SlTrackType *track_types;
  guint n_spans;
  List by_end;
  guint n_taken;
  guint n_left[SL_N_KINDS];
  guint n_segments;
  gint64 time;

  List members; /* of the present segment, by track */
  guint32 *places[SL_N_KINDS];
  SlIdMap callsites;
  SlIdMap labels;
};

static int
compare_listed (const void *a, const void *b)
{
  const Listed *x = a, *y = b;

  return x->key != y->key     ? SL_COMPARE (x->key, y->key)
         : x->kind != y->kind ? x->kind - y->kind
                              : SL_COMPARE (x->index, y->index);
}

SlSegmenter *
sl_segmenter_new (SlLoadedTrace *loaded, const SlTrackType *track_types, guint kinds, guint n_spans)
{
  SlSegmenter *self = g_new (SlSegmenter, 1);

  *self = (SlSegmenter){
    .loaded = loaded, .track_types = track_types, .n_spans = MAX (n_spans, 1), .time = loaded->time.from
  };
  for (SlKind kind = 0; kind < SL_N_KINDS; kind++)
    {
      guint length = kinds & SL_KIND_BIT (kind) ? loaded->spans[kind].len : 0;

      self->places[kind] = g_new0 (guint32, length);
      self->n_left[kind] = length;
      if (length == 0)
        sl_vec_clear (&loaded->spans[kind]);
      for (guint32 i = 0; i < length; i++)
        *sl_vec_push (&self->by_end) = (Listed){ loaded->spans[kind].at[i].end, i, (guint8) kind };
    }
  sl_vec_sort (&self->by_end, compare_listed);
  return self;
}

void
sl_segmenter_free (SlSegmenter *self)
{
  for (SlKind kind = 0; kind < SL_N_KINDS; kind++)
    g_free (self->places[kind]);
  sl_vec_clear (&self->by_end);
  sl_vec_clear (&self->members);
  sl_id_map_clear (&self->callsites);
  sl_id_map_clear (&self->labels);
  g_free (self);
}

/* A segment takes more than its share until it has as many spans as ancestors, so deep nests at most double memory. */
static void
choose_members (SlSegmenter *self)
{
  self->members.len = 0;
  for (guint n_own = 0; self->n_taken < self->by_end.len && (n_own < self->n_spans || 2 * n_own < self->members.len);
       n_own++)
    {
      const Listed *next = &self->by_end.at[self->n_taken++];
      const SlSpan *spans = self->loaded->spans[next->kind].at;
      guint32 *places = self->places[next->kind];

      for (guint32 i = next->index; i != SL_NONE && places[i] == OUTSIDE; i = spans[i].parent)
        {
          places[i] = ANCESTOR;
          *sl_vec_push (&self->members) = (Listed){ spans[i].track, i, next->kind };
        }
      places[next->index] = OWN;
      self->n_left[next->kind]--;
      self->time = next->key;
    }
  sl_vec_sort (&self->members, compare_listed);
}

static void
copy_member (SlSegmenter *self, const Listed *member, SlSegment *segment)
{
  const SlLoadedTrace *loaded = self->loaded;
  SlSpan span = loaded->spans[member->kind].at[member->index];
  guint32 *place = &self->places[member->kind][member->index];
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
  if (*place == OWN)
    span.flags |= SL_SPAN_BEGINS_HERE | SL_SPAN_ENDS_HERE | SL_SPAN_COUNTED;
  *place = segment->spans[member->kind].len;
  *sl_vec_push (&segment->spans[member->kind]) = span;
}

SlSegment *
sl_segmenter_next (SlSegmenter *self)
{
  if (self->n_taken == self->by_end.len && self->n_segments > 0)
    return NULL;

  SlSegment *segment = sl_segment_new (self->track_types);
  segment->index = self->n_segments++;
  segment->time.from = self->time;
  choose_members (self);
  segment->time.to = self->n_taken < self->by_end.len ? self->time : self->loaded->time.to;

  sl_id_map_empty (&self->callsites);
  sl_id_map_empty (&self->labels);
  SL_VEC_FOREACH (member, &self->members)
    copy_member (self, member, segment);
  sl_segment_end_tracks (segment);

  for (SlKind kind = 0; kind < SL_N_KINDS; kind++)
    SL_VEC_FOREACH (span, &segment->spans[kind])
      if (span->parent != SL_NONE)
        span->parent = self->places[kind][span->parent];
  SL_VEC_FOREACH (member, &self->members)
    self->places[member->kind][member->index] = OUTSIDE;
  for (SlKind kind = 0; kind < SL_N_KINDS; kind++)
    if (self->n_left[kind] == 0)
      sl_vec_clear (&self->loaded->spans[kind]);
  sl_segment_trim (segment);
  return segment;
}
