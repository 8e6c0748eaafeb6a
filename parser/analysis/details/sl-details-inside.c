/* What happened inside a span, read from the segments that it crosses. */

#include "analysis/details/sl-details-private.h"
#include "analysis/events/sl-event-filter.h"

#define MAX_PATHS 1000
#define MAX_LOGS 20
/* Runs are kept until no assist can reach back to them, which is taken to be this many later. */
#define RUNS_KEPT 4096

typedef SL_VEC (SlRange) Ranges;

typedef struct
{
  SlDetails *details;
  SlStore *store;
  SlTrack track;
  int depth;
  SlStringPool *names;
  SlIdMap paths; /* a parent path and a name, to an index of descendants */
  Ranges runs;
  Ranges assists;
  gint64 stated_until;
  GPtrArray *sites;         /* SlEventSite */
  const SlSegment *segment; /* whose events are being read */
} Reader;

static void
reader_clear (Reader *self)
{
  g_clear_pointer (&self->names, sl_string_pool_free);
  sl_id_map_clear (&self->paths);
  sl_vec_clear (&self->runs);
  sl_vec_clear (&self->assists);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Reader, reader_clear)

/* Descendants */

static gboolean
is_subject (const Reader *self, const SlSegment *segment, const SlSpan *span)
{
  return span->start == self->details->ref.start && span->depth == self->depth
         && segment->tracks.at[span->track].serial == self->track.serial;
}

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
  while (!is_subject (self, segment, top));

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

/* States */

static SlRange
clip (const Reader *self, gint64 start, gint64 end)
{
  return (SlRange){ MAX (start, self->details->ref.start), MIN (end, self->details->ref.end) };
}

/* Running that helps the collector counts as the collector's. */
static void
settle_runs (Reader *self, guint n_runs)
{
  gint64 *state_ns = self->details->state_ns;

  for (guint i = 0; i < n_runs; i++)
    SL_VEC_FOREACH (assist, &self->assists)
      {
        gint64 shared = MAX (MIN (assist->to, self->runs.at[i].to) - MAX (assist->from, self->runs.at[i].from), 0);
        state_ns[SL_STATE_RUNNING] -= shared;
        state_ns[SL_STATE_COLLECTOR] += shared;
      }
  if (n_runs > 0)
    memmove (self->runs.at, self->runs.at + n_runs, (self->runs.len - n_runs) * sizeof *self->runs.at);
  self->runs.len -= n_runs;
}

static void
add_state (Reader *self, SlState state, SlRange time)
{
  if (time.from >= time.to)
    return;
  sl_time_add (&self->details->state_ns[state], time.to - time.from);
  self->stated_until = MAX (self->stated_until, time.to);
  if (state == SL_STATE_RUNNING)
    *sl_vec_push (&self->runs) = time;
}

static void
read_track (Reader *self, const SlSegment *segment, const SlTrack *track)
{
  const SlSpanRef *ref = &self->details->ref;
  SlSpanIter iter = sl_segment_iter (segment, track, self->details->kind);
  const SlSpan *span;

  while (sl_lane_is_nested (ref->lane) && (span = sl_span_iter_next (&iter)) != NULL)
    add_descendant (self, segment, span);
  for (iter = sl_segment_iter (segment, track, SL_KIND_GC); (span = sl_span_iter_next (&iter)) != NULL;)
    if (span->end > ref->start && span->end <= ref->end)
      *sl_vec_push (&self->assists) = clip (self, span->start, span->end);
  for (iter = sl_segment_iter (segment, track, SL_KIND_STATE); (span = sl_span_iter_next (&iter)) != NULL;)
    if (span->end > ref->start && span->end <= ref->end && span->parent == SL_NONE)
      {
        add_state (self, sl_segment_callsite (segment, span)->state, clip (self, span->start, span->end));
        sl_details_consider_wait (self->details, segment, span);
      }
  if (self->runs.len > 2 * RUNS_KEPT)
    settle_runs (self, self->runs.len - RUNS_KEPT);
}

/* What is going on as the span ends is in whichever segment that ends in. */
static gboolean
read_last_state (Reader *self, SlLodTree *lod_tree, GCancellable *cancellable, GError **error)
{
  const SlSpanRef *ref = &self->details->ref;
  g_autoptr (SlViewData) view_data = sl_find_instant (lod_tree, ref->row, ref->end, cancellable, error);

  for (SlKind kind = SL_KIND_STATE; view_data != NULL && kind <= SL_KIND_GC; kind++)
    {
      const SlLane *lane = sl_view_data_get_lane (view_data, ref->row, SL_LANE_OF_KIND (kind));
      for (guint i = 0; lane != NULL && i < lane->items.len; i++)
        {
          const SlItem *item = &lane->items.at[i];
          if (item->end > ref->end && kind == SL_KIND_STATE)
            add_state (self, item->state, clip (self, MAX (item->start, self->stated_until), item->end));
          else if (item->end > ref->end)
            *sl_vec_push (&self->assists) = clip (self, item->start, item->end);
        }
    }
  return view_data != NULL;
}

/* Events */

static gboolean
is_inside (const Reader *self, const SlEvent *event)
{
  const SlSpan *regions = self->segment->spans[SL_KIND_REGION].at;

  for (guint32 region = event->region - 1; region != SL_NONE && self->details->kind == SL_KIND_REGION;
       region = regions[region].parent)
    if (is_subject (self, self->segment, &regions[region]))
      return TRUE;
  return event->track_id == self->track.id && event->track_type == self->track.type
         && event->time >= self->details->ref.start && event->time <= self->details->ref.end;
}

static void
on_sample (const SlEvent *event, gpointer data)
{
  ((Reader *) data)->details->n_samples += is_inside (data, event) ? 1 : 0;
}

static int
compare_logs (const void *a, const void *b)
{
  return SL_COMPARE (((const SlLogLine *) a)->time, ((const SlLogLine *) b)->time);
}

static void
on_log (const SlEvent *event, gpointer data)
{
  const SlEventSite *site = data;
  SlDetails *details = ((Reader *) site->owner)->details;

  if (!is_inside (site->owner, event))
    return;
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
  *sl_vec_push (&details->logs) =
      (SlLogLine){ event->time, g_strdup (site->callsite.name), g_string_free (message, FALSE) };
  sl_vec_sort (&details->logs, compare_logs);
}

static SlEventHandler
on_callsite (const SlEventCallsite *callsite, gpointer data)
{
  Reader *self = data;

  if (callsite->role != SL_EVENT_LOG)
    return (SlEventHandler){ callsite->role == SL_EVENT_SAMPLE ? on_sample : NULL, self };

  SlEventSite *site = sl_event_site_new (callsite, self);

  g_ptr_array_add (self->sites, site);
  return (SlEventHandler){ on_log, site };
}

static gboolean
read_segment (Reader *self, guint index, GCancellable *cancellable, GError **error)
{
  g_autoptr (SlSegment) segment = sl_store_get_segment (self->store, index, cancellable, error);
  g_autoptr (GPtrArray) sites = g_ptr_array_new_with_free_func (g_free);

  if (segment == NULL)
    return FALSE;
  self->segment = segment;
  self->sites = sites;

  /* Children may have tracks of their own. A segment file's are known whole from their beginnings. */
  if (sl_store_get_segment_file (self->store) != NULL)
    {
      SL_VEC_FOREACH (span, &segment->spans[self->details->kind])
        if (span->flags & SL_SPAN_BEGINS_HERE)
          add_descendant (self, segment, span);
    }
  else
    SL_VEC_FOREACH (track, &segment->tracks)
      if (track->serial == self->track.serial || self->details->kind == SL_KIND_PROCESS)
        read_track (self, segment, track);
  return sl_store_dispatch (self->store, index, on_callsite, self, error);
}

static gboolean
read_inside (Reader *self, SlLodTree *lod_tree, guint max_segments, GCancellable *cancellable, GError **error)
{
  SlDetails *details = self->details;
  guint n_linked = sl_store_get_status (self->store).n_linked, index;
  /* A process's children may outlive it. */
  SlRange ends = { details->ref.start, details->kind == SL_KIND_PROCESS ? SL_TIME_MAX : details->ref.end };

  for (index = 0; index < n_linked; index++)
    {
      if (!sl_range_meets (sl_store_get_segment_time (self->store, index), ends))
        continue;
      if (max_segments-- == 0)
        break;
      if (!read_segment (self, index, cancellable, error))
        return FALSE;
      if (sl_store_get_segment_file (self->store) != NULL)
        self->stated_until = sl_store_get_segment_time (self->store, index).to;
    }

  if (index < n_linked)
    details->read_until = MIN (self->stated_until, details->ref.end - 1);
  else if (!read_last_state (self, lod_tree, cancellable, error))
    return FALSE;
  settle_runs (self, self->runs.len);
  order_descendants (details);

  gint64 remainder = details->read_until - details->ref.start;
  for (SlState state = SL_STATE_NONE + 1; state < SL_N_STATES; state++)
    remainder -= details->state_ns[state];
  details->state_ns[SL_STATE_NONE] = MAX (remainder, 0);
  return TRUE;
}

gboolean
sl_details_read_inside (SlDetails *details, SlLodTree *lod_tree, const SlTrack *track, int depth, guint max_segments,
                        GCancellable *cancellable, GError **error)
{
  g_auto (Reader) reader = {
    details, sl_lod_tree_get_store (lod_tree), *track, depth, sl_string_pool_new (), .stated_until = details->ref.start
  };

  return read_inside (&reader, lod_tree, max_segments, cancellable, error);
}
