/* What happened inside a span, read from the segments that it crosses. */

#include "analysis/details/sl-details-private.h"
#include "analysis/details/sl-inside.h"

#define MAX_PATHS 1000
#define MAX_LOGS 20

typedef struct
{
  SlDetails *details;
  SlStore *store;
  SlTrack track;
  SlSpanSet set; /* of this span alone */
  SlStringPool *names;
  SlIdMap paths; /* a parent path and a name, to an index of descendants */

  gint64 stated_until;
  const SlSegment *segment; /* that is being read */
  guint n_read;             /* all segments below this index that matter have been */
} Reader;

static void
reader_clear (Reader *self)
{
  g_clear_pointer (&self->names, sl_string_pool_free);
  sl_id_map_clear (&self->paths);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Reader, reader_clear)

/* Descendants */

static void
add_descendant (Reader *self, const SlSegment *segment, const SlSpan *span)
{
  SlDetails *details = self->details;
  const SlSpan *spans = segment->spans[details->kind].at, *line[SL_DETAILS_LEVELS], *top = span;
  guint32 path = SL_NONE;
  int n_levels = 0;

  if (span->start > details->ref.end || span->end < details->ref.start)
    return;
  do
    {
      if (n_levels == SL_DETAILS_LEVELS || top->parent == SL_NONE)
        return;
      line[n_levels++] = top;
      top = &spans[top->parent];
    }
  while (sl_span_set_find (&self->set, segment, top) == NULL);

  for (int level = 0; level < n_levels; level++)
    {
      const char *name = sl_segment_callsite (segment, line[n_levels - 1 - level])->name;
      gboolean is_full = details->descendants.len >= MAX_PATHS;
      guint32 number = is_full ? sl_string_pool_find (self->names, name) : sl_string_pool_add (self->names, name);
      if (is_full && sl_id_map_get (&self->paths, (guint64) path << 32 | number) == SL_NONE)
        number = sl_string_pool_add (self->names, name = "…");

      guint32 *index = sl_id_map_put (&self->paths, (guint64) path << 32 | number);
      if (*index == SL_NONE)
        {
          *index = details->descendants.len;
          *sl_vec_push (&details->descendants) =
              (SlDescendants){ .longest = { g_strdup (name), SL_NO_SPAN }, .level = (guint) level, .parent = path };
        }
      path = *index;
    }

  SlDescendants *row = &details->descendants.at[path];
  if (row->longest.place.row == SL_NONE || sl_span_duration (span) > row->longest.place.end - row->longest.place.start)
    row->longest.place = sl_span_ref_of (segment, details->kind, span);
  if (span->flags & SL_SPAN_INCOMPLETE)
    row->incomplete++;
  else
    {
      row->count++;
      sl_time_add (&row->total_ns, sl_span_duration (span));
    }
}

/* Compares two rows where their lines of ancestors part. */
static int
compare_in_tree (gconstpointer a, gconstpointer b, gpointer data)
{
  const SlDescendants *rows = data, *x = &rows[*(const guint32 *) a], *y = &rows[*(const guint32 *) b];
  int by_level = SL_COMPARE (x->level, y->level);

  while (x->level > y->level)
    x = &rows[x->parent];
  while (y->level > x->level)
    y = &rows[y->parent];
  if (x == y)
    return by_level;
  while (x->parent != y->parent)
    {
      x = &rows[x->parent];
      y = &rows[y->parent];
    }
  return x->total_ns != y->total_ns ? SL_COMPARE (y->total_ns, x->total_ns) : strcmp (x->longest.name, y->longest.name);
}

static void
order_descendants (SlDetails *self)
{
  guint n_rows = self->descendants.len;
  g_autofree SlDescendants *rows = g_memdup2 (self->descendants.at, n_rows * sizeof *rows);
  g_autofree guint32 *order = g_new (guint32, n_rows + 1);

  for (guint32 i = 0; i < n_rows; i++)
    order[i] = i;
  g_qsort_with_data (order, (int) n_rows, sizeof *order, compare_in_tree, rows);
  for (guint32 i = 0; i < n_rows; i++)
    self->descendants.at[i] = rows[order[i]];
}

/* States and events */

static void
add_state (const SlCallsite *state, const SlSpan *span, gint64 ns, gpointer data)
{
  Reader *self = data;

  sl_time_add (&self->details->state_ns[state->state], ns);
  if (span != NULL)
    self->stated_until = MAX (self->stated_until, span->end);
  if (span != NULL && span->end <= self->details->ref.end)
    sl_details_consider_wait (self->details, self->segment, span);
}

static int
compare_logs (const void *a, const void *b)
{
  return SL_COMPARE (((const SlLogLine *) a)->time, ((const SlLogLine *) b)->time);
}

static void
add_event (const SlEvent *event, const SlEventCallsite *callsite, const SlHolders *holders, const SlMember *latest,
           gpointer data)
{
  SlDetails *details = ((Reader *) data)->details;

  if (callsite->role == SL_EVENT_SAMPLE)
    {
      details->n_samples++;
      return;
    }
  details->n_logs++;
  if (details->logs.len == MAX_LOGS && event->time >= sl_vec_last (&details->logs)->time)
    return;
  if (details->logs.len == MAX_LOGS)
    sl_log_line_clear (&details->logs.at[--details->logs.len]);
  g_auto (SlFields) fields = { 0 };
  GString *message = g_string_new (NULL);

  sl_event_read_fields (event, &fields);
  if (sl_fields_find (&fields, "message") >= 0)
    sl_fields_print_value (&fields, (guint) sl_fields_find (&fields, "message"), message);
  *sl_vec_push (&details->logs) = (SlLogLine){ event->time, g_strdup (callsite->name), g_string_free (message, FALSE) };
  sl_vec_sort (&details->logs, compare_logs);
}

/* Segments */

/* Its self time is final only where its last descendant ends, which may be long after it. */
static void
find_self_time (Reader *self)
{
  SL_VEC_FOREACH (span, &self->segment->spans[self->details->kind])
    if ((span->flags & SL_SPAN_COUNTED) && sl_span_set_find (&self->set, self->segment, span) != NULL)
      self->details->self_ns = sl_span_self_ns (span);
}

static gboolean
lacks_self_time (const Reader *self)
{
  return self->details->self_ns < 0 && !(self->details->flags & SL_SPAN_INCOMPLETE);
}

static gboolean
read_segment (Reader *self, const SlSegment *segment, GError **error)
{
  guint flag = segment->knows_ends ? SL_SPAN_BEGINS_HERE : SL_SPAN_ENDS_HERE;

  self->segment = segment;
  self->n_read = segment->index + 1;
  self->stated_until = segment->knows_ends ? segment->time.to : self->stated_until;
  if (sl_lane_is_nested (self->details->ref.lane))
    SL_VEC_FOREACH (span, &segment->spans[self->details->kind])
      if (span->flags & flag)
        add_descendant (self, segment, span);
  sl_inside_walk_states (&self->set, segment, add_state, self);
  return sl_inside_walk_events ((const SlSpanSet *[]){ &self->set }, 1, self->store, segment, &self->track,
                                1u << SL_EVENT_LOG | 1u << SL_EVENT_SAMPLE, add_event, (gpointer[]){ self }, error);
}

/* What is going on as the span ends is told by whichever segment that ends in, unless it is still open. */
static gboolean
read_last_states (Reader *self, SlLodTree *lod_tree, GCancellable *cancellable, GError **error)
{
  const SlSpanRef *ref = &self->details->ref;
  g_autoptr (SlViewData) view_data = sl_find_instant (lod_tree, ref->row, ref->end, cancellable, error);
  guint last_read = SL_NONE;

  for (SlKind kind = SL_KIND_STATE; view_data != NULL && kind <= SL_KIND_GC; kind++)
    {
      const SlLane *lane = sl_view_data_get_lane (view_data, ref->row, SL_LANE_OF_KIND (kind));

      for (guint i = 0; lane != NULL && i < lane->items.len; i++)
        {
          const SlItem *item = &lane->items.at[i];
          g_autoptr (SlSegment) segment = NULL;
          const SlSpan *span;

          if (item->end <= ref->end)
            continue;
          if (!sl_find_span (self->store, &(SlSpanRef){ ref->row, lane->id, item->start, item->end }, &segment, &span,
                             cancellable, error))
            return FALSE;
          if (segment == NULL && kind == SL_KIND_STATE)
            sl_time_add (&self->details->state_ns[item->state],
                         MAX (ref->end - MAX (item->start, self->stated_until), 0));
          else if (segment != NULL && segment->index >= self->n_read && segment->index != last_read)
            {
              last_read = segment->index;
              sl_inside_walk_states (&self->set, self->segment = segment, add_state, self);
            }
        }
    }
  return view_data != NULL;
}

static gboolean
read_inside (Reader *self, SlLodTree *lod_tree, SlRange segments, guint max_segments, GCancellable *cancellable,
             GError **error)
{
  SlDetails *details = self->details;
  SlRange time = { details->ref.start, details->ref.end };

  for (guint index = (guint) segments.from; index <= segments.to; index++)
    {
      gboolean is_inside = sl_range_meets (sl_store_get_segment_time (self->store, index), time);

      if (!is_inside
          && !(lacks_self_time (self) && sl_range_meets (sl_store_get_segment_reach (self->store, index), time)))
        continue;
      if (max_segments-- == 0)
        {
          details->read_until = is_inside ? MIN (self->stated_until, time.to - 1) : time.to;
          break;
        }

      g_autoptr (SlSegment) segment = sl_store_get_segment (self->store, index, cancellable, error);

      if ((self->segment = segment) == NULL || (is_inside && !read_segment (self, segment, error)))
        return FALSE;
      if (lacks_self_time (self))
        find_self_time (self);
    }
  return details->read_until < time.to || read_last_states (self, lod_tree, cancellable, error);
}

gboolean
sl_details_read_inside (SlDetails *details, SlLodTree *lod_tree, guint subtrace, const SlTrack *track, int depth,
                        guint max_segments, GCancellable *cancellable, GError **error)
{
  const SlSpanRef *ref = &details->ref;
  SlMember member = {
    track->serial, ref->start, ref->end, ref->end, 1, (gint16) depth, (details->flags & SL_SPAN_NO_START) != 0
  };
  g_auto (Reader) reader = { details,
                             sl_lod_tree_get_store (lod_tree),
                             *track,
                             { { &member, 1 } },
                             sl_string_pool_new (),
                             .stated_until = ref->start };

  if (!read_inside (&reader, lod_tree, sl_store_get_linked_segments (reader.store, subtrace), max_segments, cancellable,
                    error))
    return FALSE;
  order_descendants (details);

  gint64 remainder = details->read_until - ref->start;

  for (SlState state = SL_STATE_NONE + 1; state < SL_N_STATES; state++)
    remainder -= details->state_ns[state];
  details->state_ns[SL_STATE_NONE] = MAX (remainder, 0);
  return TRUE;
}
