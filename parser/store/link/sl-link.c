/* The lifetimes of tracks from segment to segment, and their rows. */

#include <glib/gi18n-lib.h>

#include "io/sort/sl-radix.h"
#include "store/link/sl-link-private.h"

/* A slotted track that is new in this segment. Rows are given in the order of time, not of tracks. */
typedef struct
{
  gint64 time;
  guint64 id;
  guint64 serial;
  guint32 track;
  guint64 namer; /* equal for those whose group has its name from the same callsite */
} Arrival;

typedef SL_VEC (Arrival) Arrivals;

static guint
live_hash (gconstpointer data)
{
  const SlLiveTrack *live = data;
  return g_int64_hash (&live->id) + live->type;
}

static gboolean
live_equal (gconstpointer a, gconstpointer b)
{
  const SlLiveTrack *x = a, *y = b;
  return x->id == y->id && x->type == y->type;
}

static SlLiveTrack *
find_live (const SlLink *self, const SlTrack *track)
{
  return g_hash_table_lookup (self->live, &(SlLiveTrack){ .id = track->id, .type = track->type });
}

SlLink *
sl_link_new (const SlTrackType *track_types, SlRows *rows, SlLateParents *late_parents,
             SlRequestCorrections *corrections, SlDiagnostics *diagnostics)
{
  SlLink *self = g_new0 (SlLink, 1);

  self->track_types = track_types;
  self->rows = rows;
  self->late_parents = late_parents;
  self->corrections = corrections;
  self->lent_callsites = g_ptr_array_new_with_free_func ((GDestroyNotify) sl_callsite_unref);
  self->diagnostics = diagnostics;
  self->live = g_hash_table_new_full (live_hash, live_equal, g_free, NULL);
  self->tasks = g_hash_table_new (g_int64_hash, g_int64_equal);
  self->async_matcher = sl_async_matcher_new (rows, diagnostics);
  return self;
}

void
sl_link_free (SlLink *self)
{
  g_autoptr (SlSegment) empty = sl_segment_new (self->track_types);

  g_bytes_unref (sl_link_close (self, empty, 0).context);
  g_hash_table_unref (self->live);
  g_hash_table_unref (self->tasks);
  g_ptr_array_unref (self->lent_callsites);
  sl_async_matcher_free (self->async_matcher);
  sl_vec_clear (&self->by_row);
  g_free (self);
}

guint64
sl_link_count_open (const SlLink *self)
{
  return self->open.count + sl_async_matcher_count (self->async_matcher);
}

/* Rows */

/* That of a track's lifetime as far as this segment knows it. It may be nameless. */
static guint32
find_life_callsite (const SlSegment *segment, const SlTrack *track)
{
  guint32 lifetime = track->first_span[SL_KIND_LIFETIME];

  return lifetime < track[1].first_span[SL_KIND_LIFETIME] ? segment->spans[SL_KIND_LIFETIME].at[lifetime].callsite : 0;
}

static const SlCallsite *
life_callsite (const SlSegment *segment, const SlTrack *track)
{
  return segment->callsites->pdata[find_life_callsite (segment, track)];
}

static guint32
group_of (SlLink *self, const SlSegment *segment, const SlTrack *track)
{
  const SlCallsite *title = segment->callsites->pdata[track->title];
  const char *name = track->title != 0 ? title->reason : life_callsite (segment, track)->name;
  return sl_rows_add_group (self->rows, name[0] != '\0' ? name : _ (self->track_types[track->type].group));
}

/* For a track that keeps it to itself. */
static guint32
add_row (SlLink *self, const SlSegment *segment, const SlTrack *track)
{
  guint32 row = sl_rows_add (self->rows, group_of (self, segment, track), track->type, track->id, self->beginning);

  if (track->title != 0)
    sl_rows_set_title (self->rows, row, ((const SlCallsite *) segment->callsites->pdata[track->title])->name);
  return row;
}

static void
set_row (SlLink *self, SlLiveTrack *live, guint32 row)
{
  live->row = row;
  sl_vec_extend (&self->by_row, row + 1);
  self->by_row.at[row] = live;
}

static void
leave_row (SlLink *self, const SlLiveTrack *live, gint64 time)
{
  if (live->row == SL_NONE)
    return;
  if (self->by_row.at[live->row] == live)
    self->by_row.at[live->row] = NULL;
  if (live->has_slot)
    sl_rows_release_slot (self->rows, live->row, time);
}

static int
compare_arrivals (const void *a, const void *b)
{
  const Arrival *x = a, *y = b;
  return x->time != y->time ? SL_COMPARE (x->time, y->time)
         : x->id != y->id   ? SL_COMPARE (x->id, y->id)
                            : SL_COMPARE (x->track, y->track);
}

static void
seat_arrivals (SlLink *self, const SlSegment *segment, Arrivals *arrivals)
{
  g_autofree guint64 *order = sl_radix_order (arrivals->at, sizeof *arrivals->at, arrivals->len, compare_arrivals);
  g_auto (SlIdMap) groups = { 0 };

  for (guint i = 0; i < arrivals->len; i++)
    {
      const Arrival *arrival = &arrivals->at[(guint32) order[i]];
      const SlTrack *track = &segment->tracks.at[arrival->track];
      guint32 *group = sl_id_map_put (&groups, arrival->namer);

      __builtin_prefetch (&segment->tracks.at[arrivals->at[(guint32) order[MIN (i + 8, arrivals->len - 1)]].track]);
      if (*group == SL_NONE)
        *group = group_of (self, segment, track);

      guint32 row = track->born_here ? sl_rows_take_slot (self->rows, *group, track->type, track->id, arrival->time)
                                     : add_row (self, segment, track);
      SlLiveTrack *live = track->dies_here ? NULL : find_live (self, track);

      sl_context_place_track (self->open.writer, arrival->track, row, arrival->serial);
      if (live != NULL && live->serial == arrival->serial)
        set_row (self, live, row);
      else if (track->born_here && track->dies_here)
        sl_rows_release_slot (self->rows, row, track->death);
    }
}

/* A track that is not slotted keeps its row when the link starts afresh after a loss. */
static guint32
fixed_row (SlLink *self, const SlSegment *segment, const SlTrack *track)
{
  guint32 row = sl_rows_find (self->rows, track->type, track->id);

  return row != SL_NONE ? row : add_row (self, segment, track);
}

/* Tracks */

static guint32
append_track (SlLink *self, const SlLiveTrack *live)
{
  return sl_context_add_track (
      self->open.writer,
      &(SlTrackPlace){ .id = live->id, .serial = live->serial, .row = live->row, .type = live->type });
}

/* A track with nothing open needs no part in the segment, unless it counts the spans of others. */
static gboolean
needs_part (const SlLink *self, const SlLiveTrack *live)
{
  for (SlKind kind = 0; kind < SL_N_KINDS; kind++)
    if (live->serial_spans[kind] != NULL)
      return TRUE;
  return live->nest != NULL || sl_link_has_open_request (live)
         || self->track_types[live->type].shape == SL_TRACK_STATE_COUNTER;
}

static void
give_up_track (SlLink *self, SlLiveTrack *live, gint64 time)
{
  guint32 track = needs_part (self, live) ? append_track (self, live) : SL_NONE;

  sl_link_abandon (self, live, track, time, FALSE);
  sl_link_give_up_request (self, live, track, time);
  leave_row (self, live, time);
}

static SlLiveTrack
begin_life (SlLink *self, const SlSegment *segment, guint32 index, Arrivals *arrivals)
{
  const SlTrack *track = &segment->tracks.at[index];
  SlTrackShape shape = self->track_types[track->type].shape;
  SlLiveTrack live = {
    .id = track->id,
    .serial = ++self->last_serial,
    .birth = track->born_here ? track->first_time : self->beginning,
    .row = SL_NONE,
    .type = track->type,
    .has_slot = track->born_here,
  };

  self->result.n_new_tracks += shape == SL_TRACK_SLOTTED;
  guint64 namer =
      track->title != 0 ? (guint64) track->title << 1 | 1 : (guint64) find_life_callsite (segment, track) << 1;

  if (self->rows != NULL && shape == SL_TRACK_SLOTTED)
    *sl_vec_push (arrivals) = (Arrival){ track->first_time, track->id, live.serial, index, namer << 8 | track->type };
  return live;
}

static void
link_track (SlLink *self, const SlSegment *segment, guint32 index, Arrivals *arrivals)
{
  const SlTrack *track = &segment->tracks.at[index];
  SlTrackShape shape = self->track_types[track->type].shape;
  SlLiveTrack *live = find_live (self, track);
  SlLiveTrack passing;

  if (live != NULL && track->born_here)
    {
      sl_diagnostics_add (self->diagnostics, &sl_diagnostic_state_jump, 1, track->first_time);
      give_up_track (self, live, track->first_time);
      g_hash_table_remove (self->live, g_steal_pointer (&live));
    }

  if (live == NULL)
    {
      passing = begin_life (self, segment, index, arrivals);
      live = track->dies_here ? &passing : g_memdup2 (&passing, sizeof passing);
      if (live != &passing)
        g_hash_table_add (self->live, live);
      if (self->rows != NULL && shape != SL_TRACK_SLOTTED && shape != SL_TRACK_HIDDEN)
        set_row (self, live, fixed_row (self, segment, track));
    }
  else if (live->row != SL_NONE && !live->has_slot && live->serial_spans[SL_KIND_LIFETIME] != NULL
           && sl_callsite_yields_to (live->serial_spans[SL_KIND_LIFETIME]->callsite, life_callsite (segment, track)))
    sl_rows_set_group (self->rows, live->row, group_of (self, segment, track));

  sl_context_place_track (self->open.writer, index, live->row, live->serial);
  sl_link_pair_track (self, live, index);
  sl_link_follow_requests (self, live, index);
  if (track->dies_here && live != &passing)
    {
      sl_link_abandon (self, live, index, track->death, FALSE);
      leave_row (self, live, track->death);
      g_hash_table_remove (self->live, live);
    }
}

static SlLinked
finish_step (SlLink *self)
{
  self->result.context = sl_open_spans_finish_step (&self->open, NULL);
  self->result.starts = self->open.starts;
  g_ptr_array_set_size (self->lent_callsites, 0);
  return self->result;
}

static int
compare_tasks (gconstpointer a, gconstpointer b)
{
  const SlOpenSpan *x = *(SlOpenSpan *const *) a, *y = *(SlOpenSpan *const *) b;

  return x->start != y->start ? SL_COMPARE (x->start, y->start) : SL_COMPARE (x->id, y->id);
}

/* Only those that the segment has no part of. */
static void
give_up_old_tasks (SlLink *self, gint64 time)
{
  g_autoptr (GPtrArray) tasks = g_ptr_array_new ();
  GHashTableIter iter;
  gpointer item;

  for (g_hash_table_iter_init (&iter, self->tasks); g_hash_table_iter_next (&iter, NULL, &item);)
    if (!((SlOpenSpan *) item)->is_touched)
      g_ptr_array_add (tasks, item);
  if (tasks->len < 2)
    return;
  g_ptr_array_sort (tasks, compare_tasks);

  guint32 track =
      sl_context_add_track (self->open.writer, &(SlTrackPlace){ .row = SL_NONE, .type = self->task_track_type });

  for (guint i = 0; i < tasks->len / 2; i++)
    {
      g_hash_table_remove (self->tasks, &((SlOpenSpan *) tasks->pdata[i])->id);
      sl_open_spans_end (&self->open, tasks->pdata[i], track, time, FALSE);
    }
  sl_diagnostics_add (self->diagnostics, &sl_diagnostic_many_tasks, tasks->len / 2, time);
}

SlLinked
sl_link_add (SlLink *self, const SlSegment *segment, gint64 start)
{
  Arrivals arrivals = { 0 };

  if (!self->has_begun)
    self->beginning = start;
  self->has_begun = TRUE;
  if (segment->index == segment->first_index)
    {
      self->was_covered[FALSE] = FALSE;
      self->was_covered[TRUE] = TRUE;
    }
  self->result = (SlLinked){ 0 };
  SL_VEC_FOREACH (diagnostic, &segment->diagnostics)
    sl_diagnostics_add (self->diagnostics, diagnostic->type, diagnostic->count, diagnostic->first_time);

  sl_open_spans_begin_step (&self->open, segment);
  sl_link_pair_tasks (self);
  for (guint32 i = 0; i < segment->tracks.len; i++)
    link_track (self, segment, i, &arrivals);
  seat_arrivals (self, segment, &arrivals);
  sl_vec_clear (&arrivals);
  sl_async_matcher_add (self->async_matcher, segment, self->open.writer, &self->open.starts);
  if (g_hash_table_size (self->tasks) > SL_MAX_OPEN_TASKS)
    give_up_old_tasks (self, segment->time.to);
  return finish_step (self);
}

SlLinked
sl_link_close (SlLink *self, const SlSegment *empty, gint64 time)
{
  GHashTableIter iter;
  gpointer item;

  self->has_begun = FALSE;
  self->result = (SlLinked){ 0 };
  sl_open_spans_begin_step (&self->open, empty);

  for (g_hash_table_iter_init (&iter, self->live); g_hash_table_iter_next (&iter, &item, NULL);)
    give_up_track (self, item, time);
  g_hash_table_remove_all (self->live);

  sl_async_matcher_close (self->async_matcher, empty, self->open.writer, time, &self->open.starts);

  guint32 track =
      sl_context_add_track (self->open.writer, &(SlTrackPlace){ .row = SL_NONE, .type = self->task_track_type });
  for (g_hash_table_iter_init (&iter, self->tasks); g_hash_table_iter_next (&iter, NULL, &item);)
    sl_open_spans_end (&self->open, item, track, time, FALSE);
  g_hash_table_remove_all (self->tasks);
  finish_step (self);
  sl_open_spans_clear (&self->open);
  return self->result;
}

GBytes *
sl_link_peek (SlLink *self, const SlSegment *empty, const guint32 *rows, guint n_rows, gint64 time)
{
  sl_open_spans_begin_step (&self->open, empty);
  for (guint i = 0; i < n_rows; i++)
    {
      const SlLiveTrack *live = rows[i] < self->by_row.len ? self->by_row.at[rows[i]] : NULL;
      if (live == NULL || !needs_part (self, live))
        continue;

      guint32 track = append_track (self, live);
      for (SlOpenSpan *span = live->nest; span != NULL; span = span->below)
        sl_open_spans_touch (&self->open, span, track);
      for (SlKind kind = 0; kind < SL_N_KINDS; kind++)
        if (live->serial_spans[kind] != NULL)
          sl_open_spans_touch (&self->open, live->serial_spans[kind], track);
    }
  sl_async_matcher_peek (self->async_matcher, empty, self->open.writer, rows, n_rows, time);
  return sl_open_spans_finish_step (&self->open, &time);
}

/* Each end without a beginning encloses all that came before it here. */
static void
guess_nesting (SlContextWriter *writer, const SlSegment *segment, const SlTrack *track, int depth)
{
  guint32 parent = SL_NONE;

  for (guint32 i = track[1].first_edge; i > track->first_edge; i--)
    {
      const SlEdge *edge = &segment->edges.at[i - 1];
      if (edge->type == SL_EDGE_RUN)
        sl_context_move_run (writer, edge->index, edge->end, parent, depth);
      else if (edge->type == SL_EDGE_END)
        {
          sl_context_move_run (writer, edge->index, edge->index + 1, parent, depth);
          parent = edge->index;
          depth = sl_depth_add (depth, 1);
        }
    }
}

/* Tracks that are alive now keep their rows. Those born in the segment are seated in a copy of the other rows. */
GBytes *
sl_link_guess (SlLink *self, const SlSegment *segment)
{
  SlContextWriter *writer = sl_context_writer_new (segment);
  SlRows *copy = sl_rows_copy_vacant (self->rows, (gpointer *) self->by_row.at, self->by_row.len);
  Arrivals arrivals = { 0 };
  guint n_rows;

  sl_rows_peek (self->rows, &n_rows);
  for (guint32 i = 0; i < segment->tracks.len; i++)
    {
      const SlTrack *track = &segment->tracks.at[i];
      const SlLiveTrack *live = find_live (self, track);
      if (track->born_here)
        *sl_vec_push (&arrivals) = (Arrival){ track->first_time, track->id, 0, i };
      else if (live != NULL)
        {
          sl_context_place_track (writer, i, live->row, 0);
          guess_nesting (writer, segment, track, live->base_depth);
        }
    }

  sl_vec_sort (&arrivals, compare_arrivals);
  SL_VEC_FOREACH (arrival, &arrivals)
    {
      const SlTrack *track = &segment->tracks.at[arrival->track];
      guint32 row = sl_rows_take_slot (copy, sl_rows_add_group (copy, life_callsite (segment, track)->name),
                                       track->type, track->id, arrival->time);
      if (track->dies_here)
        sl_rows_release_slot (copy, row, track->death);
      if (row < n_rows)
        sl_context_place_track (writer, arrival->track, row, 0);
    }

  SlDiagnostics diagnostics = { 0 }; /* The link will tell them, when it comes here. */
  SlAsyncMatcher *async_matcher = sl_async_matcher_new (copy, &diagnostics);
  sl_async_matcher_add (async_matcher, segment, writer, &SL_RANGE_EMPTY);
  sl_async_matcher_free (async_matcher);
  sl_vec_clear (&diagnostics);
  sl_vec_clear (&arrivals);
  sl_rows_free (copy);
  return sl_context_writer_finish (writer);
}
