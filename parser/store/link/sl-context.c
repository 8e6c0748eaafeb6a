#include "store/link/sl-context.h"

#include "io/sl-cursor.h"

typedef enum
{
  EDIT_CALLSITE,
  EDIT_LABELS,
  EDIT_RUN,
  EDIT_SPAN,
  EDIT_INNER_TIME,
  EDIT_REQUEST,
  EDIT_ASSIGNMENT,
} Edit;

struct _SlContextWriter
{
  const SlSegment *segment;
  SL_VEC (SlTrackPlace) tracks;
  guint32 n_spans[SL_N_KINDS];
  GHashTable *callsites; /* by address, to their indexes */
  guint32 n_labels;
  GString *async_edges;
  GString *edits;
};

/* SL_NONE wraps round to 0, the shortest number. */
static void
put_index (GString *out, guint32 index)
{
  sl_put_varint (out, (guint32) (index + 1));
}

static guint32
read_index (SlCursor *cursor)
{
  return (guint32) sl_cursor_varint (cursor) - 1;
}

SlContextWriter *
sl_context_writer_new (const SlSegment *segment)
{
  SlContextWriter *self = g_new0 (SlContextWriter, 1);

  self->segment = segment;
  sl_vec_reserve (&self->tracks, segment->tracks.len + segment->tracks.len / 8);
  SL_VEC_FOREACH (track, &segment->tracks)
    *sl_vec_push (&self->tracks) =
        (SlTrackPlace){ .id = track->id, .row = SL_NONE, .title = track->title, .type = track->type };
  for (SlKind kind = 0; kind < SL_N_KINDS; kind++)
    self->n_spans[kind] = segment->spans[kind].len;
  self->callsites = g_hash_table_new (NULL, NULL);
  self->n_labels = segment->labels->len;
  self->async_edges = g_string_new (NULL);
  self->edits = g_string_new (NULL);
  return self;
}

void
sl_context_place_track (SlContextWriter *self, guint32 track, guint32 row, guint64 serial)
{
  self->tracks.at[track].row = row;
  self->tracks.at[track].serial = serial;
}

const SlTrackPlace *
sl_context_get_place (const SlContextWriter *self, guint32 track)
{
  return &self->tracks.at[track];
}

guint32
sl_context_add_track (SlContextWriter *self, const SlTrackPlace *place)
{
  *sl_vec_push (&self->tracks) = *place;
  return self->tracks.len - 1;
}

guint32
sl_context_add_callsite (SlContextWriter *self, const SlCallsite *callsite)
{
  guint32 index = GPOINTER_TO_UINT (g_hash_table_lookup (self->callsites, callsite));

  if (index == 0)
    {
      index = self->segment->callsites->len + g_hash_table_size (self->callsites);
      g_hash_table_insert (self->callsites, (gpointer) callsite, GUINT_TO_POINTER (index));
      sl_put_varint (self->edits, EDIT_CALLSITE);
      sl_callsite_save (callsite, self->edits);
    }
  return index;
}

guint32
sl_context_add_labels (SlContextWriter *self, const char *labels)
{
  gsize size = g_ref_string_length ((char *) labels);

  sl_put_varint (self->edits, EDIT_LABELS);
  sl_put_varint (self->edits, size);
  g_string_append_len (self->edits, labels, (gssize) size);
  return self->n_labels++;
}

guint32
sl_context_add_span (SlContextWriter *self, SlKind kind)
{
  return self->n_spans[kind]++;
}

void
sl_context_move_run (SlContextWriter *self, guint32 first, guint32 end, guint32 parent, int depth)
{
  sl_put_varint (self->edits, EDIT_RUN);
  sl_put_varint (self->edits, first);
  sl_put_varint (self->edits, end - first);
  put_index (self->edits, parent);
  sl_put_signed (self->edits, depth);
}

void
sl_context_set_span (SlContextWriter *self, SlKind kind, guint32 index, const SlSpan *span)
{
  const guint64 numbers[] = { EDIT_SPAN,
                              kind,
                              index,
                              (guint64) sl_span_duration (span),
                              (guint64) span->inner_ns,
                              span->id,
                              span->callsite,
                              span->labels,
                              span->track,
                              span->stack,
                              span->origin,
                              span->flags };

  for (gsize i = 0; i < G_N_ELEMENTS (numbers); i++)
    sl_put_varint (self->edits, numbers[i]);
  put_index (self->edits, span->parent);
  put_index (self->edits, span->owner);
  sl_put_signed (self->edits, span->start);
  sl_put_signed (self->edits, span->depth);
}

void
sl_context_set_inner_time (SlContextWriter *self, SlKind kind, guint32 index, gint64 inner_ns)
{
  sl_put_varint (self->edits, EDIT_INNER_TIME);
  sl_put_varint (self->edits, (guint64) index * SL_N_KINDS + kind);
  sl_put_varint (self->edits, (guint64) inner_ns);
}

void
sl_context_assign (SlContextWriter *self, const SlAssignment *assignment)
{
  sl_put_varint (self->edits, EDIT_ASSIGNMENT);
  sl_put_signed (self->edits, assignment->time);
  sl_put_varint (self->edits, assignment->track);
  put_index (self->edits, assignment->region);
}

void
sl_context_carry_request (SlContextWriter *self, const SlCarriedRequest *request)
{
  sl_put_varint (self->edits, EDIT_REQUEST);
  sl_put_struct (self->edits, request);
}

void
sl_context_async_beginning (SlContextWriter *self, const SlAsyncEdge *edge, guint32 parent, guint32 track, int depth)
{
  /* No span is its own parent, so 0 is none. */
  sl_put_signed (self->async_edges, parent != SL_NONE ? (gint64) parent - edge->span : 0);
  sl_put_varint (self->async_edges, (guint64) depth << 1 | (track != edge->track));
  if (track != edge->track)
    sl_put_varint (self->async_edges, track);
}

void
sl_context_async_end (SlContextWriter *self, guint32 distance)
{
  sl_put_varint (self->async_edges, distance);
}

GBytes *
sl_context_writer_finish (SlContextWriter *self)
{
  g_autoptr (GString) head = g_string_new (NULL);
  GString *edits = self->edits;
  guint64 serial = 0;

  sl_put_varint (head, self->tracks.len);
  for (guint i = 0; i < self->tracks.len; i++)
    {
      const SlTrackPlace *track = &self->tracks.at[i];
      if (i >= self->segment->tracks.len)
        {
          sl_put_varint (head, track->type);
          sl_put_varint (head, track->id);
          sl_put_varint (head, track->title);
        }
      put_index (head, track->row);
      sl_put_signed (head, (gint64) (track->serial - serial));
      serial = track->serial;
    }
  for (SlKind kind = 0; kind < SL_N_KINDS; kind++)
    sl_put_varint (head, self->n_spans[kind]);
  g_string_append_len (head, self->async_edges->str, (gssize) self->async_edges->len);
  g_string_free (self->async_edges, TRUE);
  g_string_prepend_len (edits, head->str, (gssize) head->len);

  sl_vec_clear (&self->tracks);
  g_hash_table_unref (self->callsites);
  g_free (self);
  return g_string_free_to_bytes (edits);
}

static void
apply_tracks (SlCursor *cursor, SlSegment *segment)
{
  guint64 n_tracks = sl_cursor_varint (cursor), serial = 0;

  for (guint i = 0; i < n_tracks; i++)
    {
      if (i == segment->tracks.len)
        {
          guint8 type = (guint8) sl_cursor_varint (cursor);
          SlTrack *track = sl_segment_add_empty_track (segment, type, sl_cursor_varint (cursor));

          track->title = (guint32) sl_cursor_varint (cursor);
        }
      segment->tracks.at[i].row = read_index (cursor);
      segment->tracks.at[i].serial = serial += (guint64) sl_cursor_signed (cursor);
    }
}

static void
apply_beginning (SlCursor *cursor, const SlAsyncEdge *edge, SlSpan *spans)
{
  gint64 to_parent = sl_cursor_signed (cursor);
  guint64 place = sl_cursor_varint (cursor);
  SlSpan *span = &spans[edge->span];

  span->parent = to_parent != 0 ? (guint32) (edge->span + to_parent) : SL_NONE;
  span->depth = (gint16) (place >> 1);
  span->track = place & 1 ? (guint32) sl_cursor_varint (cursor) : edge->track;
}

static void
apply_end (SlCursor *cursor, const SlAsyncEdge *edge, SlSpan *spans)
{
  const SlAsyncEdge *beginning = edge - sl_cursor_varint (cursor);

  if (beginning == edge)
    return;

  SlSpan *span = &spans[beginning->span];
  span->end = edge->time;
  span->flags = SL_SPAN_BEGINS_HERE | SL_SPAN_ENDS_HERE | SL_SPAN_COUNTED;
}

static void
apply_inner_time (SlCursor *cursor, SlSegment *segment)
{
  guint64 place = sl_cursor_varint (cursor);

  segment->spans[place % SL_N_KINDS].at[place / SL_N_KINDS].inner_ns = (gint64) sl_cursor_varint (cursor);
}

static void
apply_assignment (SlCursor *cursor, SlSegment *segment)
{
  SlAssignment *assignment = sl_vec_push (&segment->assignments);

  assignment->time = sl_cursor_signed (cursor);
  assignment->track = (guint32) sl_cursor_varint (cursor);
  assignment->region = read_index (cursor);
}

/* They come in the order of time, which a counting sort keeps. */
static void
order_assignments (SlSegment *segment)
{
  guint n = segment->assignments.len;

  if (n < 2)
    return;

  g_autofree SlAssignment *by_time = g_memdup2 (segment->assignments.at, n * sizeof *by_time);
  g_autofree guint32 *firsts = g_new0 (guint32, segment->tracks.len + 1);

  for (guint i = 0; i < n; i++)
    firsts[by_time[i].track + 1]++;
  for (guint track = 1; track < segment->tracks.len; track++)
    firsts[track] += firsts[track - 1];
  for (guint i = 0; i < n; i++)
    segment->assignments.at[firsts[by_time[i].track]++] = by_time[i];
}

static void
apply_request (SlCursor *cursor, SlSegment *segment)
{
  SlCarriedRequest *request = sl_vec_push (&segment->carried_requests);

  sl_cursor_struct (cursor, request);
}

static void
apply_callsite (SlCursor *cursor, SlSegment *segment)
{
  g_ptr_array_add (segment->callsites, sl_callsite_restore (cursor));
}

static void
apply_labels (SlCursor *cursor, SlSegment *segment)
{
  guint64 size = sl_cursor_varint (cursor);

  g_ptr_array_add (segment->labels, g_ref_string_new_len ((const char *) sl_cursor_take (cursor, size), (gssize) size));
}

static void
apply_run (SlCursor *cursor, SlSegment *segment)
{
  SlSpan *span = segment->spans[SL_KIND_REGION].at + sl_cursor_varint (cursor);
  const SlSpan *end = span + sl_cursor_varint (cursor);
  guint32 parent = read_index (cursor);
  int depth = (int) sl_cursor_signed (cursor);

  for (; span < end && (depth != 0 || parent != SL_NONE); span++)
    {
      span->depth = sl_depth_add (span->depth, depth);
      if (span->parent == SL_NONE)
        span->parent = parent;
    }
}

static void
apply_span (SlCursor *cursor, SlSegment *segment)
{
  SlKind kind = (SlKind) sl_cursor_varint (cursor);
  guint32 index = (guint32) sl_cursor_varint (cursor);
  gint64 duration = (gint64) sl_cursor_varint (cursor);
  SlSpan skipped, *span = segment->spans[kind].len > 0 ? &segment->spans[kind].at[index] : &skipped;

  span->inner_ns = (gint64) sl_cursor_varint (cursor);
  span->id = sl_cursor_varint (cursor);
  span->callsite = (guint32) sl_cursor_varint (cursor);
  span->labels = (guint32) sl_cursor_varint (cursor);
  span->track = (guint32) sl_cursor_varint (cursor);
  span->stack = (guint32) sl_cursor_varint (cursor);
  span->origin = (guint32) sl_cursor_varint (cursor);
  span->flags = (guint16) sl_cursor_varint (cursor);
  span->parent = read_index (cursor);
  span->owner = read_index (cursor);
  if (segment->spans[SL_KIND_TASK].len == 0)
    span->owner = SL_NONE;
  span->start = sl_cursor_signed (cursor);
  span->depth = (gint16) sl_cursor_signed (cursor);
  span->end = span->start + duration;
}

/* A task that was mentioned, but that the link did not know, is nobody's parent. A stand-in has no ID. */
static void
orphan_tasks (SlSpans *tasks)
{
  SL_VEC_FOREACH (task, tasks)
    if (task->parent != SL_NONE && task->id != 0 && (tasks->at[task->parent].flags & SL_SPAN_NO_START))
      task->parent = SL_NONE;
}

void
sl_context_apply (GBytes *context, SlSegment *segment, guint skipped)
{
  static void (*const appliers[]) (SlCursor *, SlSegment *) = {
    [EDIT_CALLSITE] = apply_callsite,
    [EDIT_LABELS] = apply_labels,
    [EDIT_RUN] = apply_run,
    [EDIT_SPAN] = apply_span,
    [EDIT_INNER_TIME] = apply_inner_time,
    [EDIT_REQUEST] = apply_request,
    [EDIT_ASSIGNMENT] = apply_assignment,
  };
  SlCursor cursor = sl_cursor_for_bytes (context);

  apply_tracks (&cursor, segment);
  for (SlKind kind = 0; kind < SL_N_KINDS; kind++)
    {
      guint length = (guint) sl_cursor_varint (&cursor);

      sl_vec_extend (&segment->spans[kind], skipped & SL_KIND_BIT (kind) ? 0 : length);
    }
  SL_VEC_FOREACH (edge, &segment->async_edges)
    (sl_async_edge_begins (edge) ? apply_beginning : apply_end) (&cursor, edge, segment->spans[edge->kind].at);
  while (sl_cursor_left (&cursor) > 0)
    appliers[sl_cursor_varint (&cursor)](&cursor, segment);
  order_assignments (segment);
  sl_segment_index_strays (segment);
  orphan_tasks (&segment->spans[SL_KIND_TASK]);
}
