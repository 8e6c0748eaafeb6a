#include "store/link/sl-async-matcher.h"

#include "base/sl-latest-index.h"
#include "ingest/sl-coverage.h"

/* Spans that are trackless overlap their siblings, so each takes a lane that is free in its tree. Below this many, they
 * simply lie under their parents. */
#define N_LANES 64

/* Each segment that touches a held span restates all its ancestors. */
#define MAX_LEVELS 1000
/* A slot's track has the same serial in every segment, and one that no other track has. */
#define SLOT_SERIAL ((guint64) 1 << 62)

/* Held spans refer to one another by their numbers in the pool. */
typedef struct
{
  SlSpan span; /* its indexes are those of the segment of `step` */
  guint32 parent;
  guint32 root;
  guint64 family;      /* by which tracks are assigned to it */
  guint32 level;       /* below that */
  guint32 n_children;  /* that are held */
  SlCoverage children; /* that have ended */
  guint8 kind;
  guint8 is_held : 1;
  guint8 is_open : 1;
  guint8 has_lane : 1;
  guint8 has_slot : 1;
  guint8 lacks_id : 1;
  guint32 next_vacant;

  guint32 step;   /* the last that touched it */
  guint32 listed; /* the last that has it in `touched` */
  guint32 index;  /* of its span */
  guint32 edge;   /* that began it in that step, or SL_NONE */

  /* Once it has outlived its first segment. */
  SlCallsite *callsite;
  char *labels;

  /* Of a root. */
  guint64 lanes; /* in use, as bits */
  SlTrackPlace place;
  SlCallsite *title;
} HeldSpan;

/* A track's last assignment. */
typedef struct
{
  guint64 serial;
  guint64 family;
  gint64 time;
} Assigned;

struct _SlAsyncMatcher
{
  SlRows *rows;
  SlDiagnostics *diagnostics;
  SL_VEC (HeldSpan) pool;
  guint32 vacant;
  guint count;
  SlLatestIndex by_key[SL_N_ASYNC_KEYS]; /* the open ones */
  SlLatestIndex by_family[SL_N_FAMILIES];
  GHashTable *unbegun;  /* by name, the time of the last end that had neither an ID nor a beginning */
  GHashTable *assigned; /* a set of Assigned */

  /* Of the step: the linking of one segment. */
  guint32 step;
  const SlSegment *segment;
  SlContextWriter *writer;
  SlRange *starts;
  SlIdMap tracks;          /* by serial */
  SL_VEC (guint32) groups; /* by callsite, plus 1 */
  SL_VEC (guint32) touched;
};

SlAsyncMatcher *
sl_async_matcher_new (SlRows *rows, SlDiagnostics *diagnostics)
{
  SlAsyncMatcher *self = g_new0 (SlAsyncMatcher, 1);

  self->rows = rows;
  self->diagnostics = diagnostics;
  self->unbegun = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  self->assigned = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL);
  self->vacant = SL_NONE;
  return self;
}

static void
held_span_clear (HeldSpan *held)
{
  g_clear_pointer (&held->callsite, sl_callsite_unref);
  g_clear_pointer (&held->title, sl_callsite_unref);
  g_clear_pointer (&held->labels, g_ref_string_release);
}

static void
empty_pool (SlAsyncMatcher *self)
{
  SL_VEC_FOREACH (held, &self->pool)
    {
      held_span_clear (held);
      sl_coverage_clear (&held->children);
    }
  sl_vec_clear (&self->pool);
  self->vacant = SL_NONE;
  for (guint i = 0; i < SL_N_ASYNC_KEYS; i++)
    sl_latest_index_clear (&self->by_key[i]);
  for (guint i = 0; i < SL_N_FAMILIES; i++)
    sl_latest_index_clear (&self->by_family[i]);
  g_hash_table_remove_all (self->unbegun);
  g_hash_table_remove_all (self->assigned);
}

void
sl_async_matcher_free (SlAsyncMatcher *self)
{
  empty_pool (self);
  g_hash_table_unref (self->unbegun);
  g_hash_table_unref (self->assigned);
  sl_id_map_clear (&self->tracks);
  sl_vec_clear (&self->groups);
  sl_vec_clear (&self->touched);
  g_free (self);
}

guint
sl_async_matcher_count (const SlAsyncMatcher *self)
{
  return self->count;
}

/* Steps */

static void
begin_step (SlAsyncMatcher *self, const SlSegment *segment, SlContextWriter *writer, SlRange *starts)
{
  self->step++;
  self->segment = segment;
  self->writer = writer;
  self->starts = starts;
  self->groups.len = self->touched.len = 0;
  sl_id_map_empty (&self->tracks);
  for (guint32 track = 0; self->count > 0 && track < segment->tracks.len; track++)
    *sl_id_map_put (&self->tracks, sl_context_get_place (writer, track)->serial) = track;
}

static void
list (SlAsyncMatcher *self, guint32 number)
{
  HeldSpan *held = &self->pool.at[number];

  if (held->listed != self->step)
    *sl_vec_push (&self->touched) = number;
  held->listed = held->step = self->step;
}

static guint32
find_track (SlAsyncMatcher *self, const HeldSpan *root)
{
  guint32 *track = sl_id_map_put (&self->tracks, root->place.serial);

  if (*track == SL_NONE)
    {
      SlTrackPlace place = root->place;

      if (root->callsite != NULL)
        place.title = root->title != NULL ? sl_context_add_callsite (self->writer, root->title) : 0;
      *track = sl_context_add_track (self->writer, &place);
    }
  return *track;
}

/* Appends a held span from an earlier segment to this one, with its ancestors. */
static void
touch (SlAsyncMatcher *self, guint32 number)
{
  g_assert (number == SL_NONE || self->pool.at != NULL);
  for (; number != SL_NONE && self->pool.at[number].step != self->step; number = self->pool.at[number].parent)
    {
      HeldSpan *held = &self->pool.at[number];

      list (self, number);
      held->edge = SL_NONE;
      held->index = sl_context_add_span (self->writer, held->kind);
      held->span.track = find_track (self, &self->pool.at[held->root]);
      held->span.callsite = sl_context_add_callsite (self->writer, held->callsite);
      held->span.labels = held->labels != NULL ? sl_context_add_labels (self->writer, held->labels) : 0;
      held->span.flags &= SL_SPAN_INCOMPLETE;
    }
}

static void
write_span (SlAsyncMatcher *self, const HeldSpan *held, SlSpan span)
{
  span.parent = held->parent != SL_NONE ? self->pool.at[held->parent].index : SL_NONE;
  sl_context_set_span (self->writer, held->kind, held->index, &span);
}

/* A held span that outlives its segment takes along what it has from there. */
static void
carry (SlAsyncMatcher *self, HeldSpan *held)
{
  const SlSegment *segment = self->segment;

  held->callsite = sl_callsite_ref (segment->callsites->pdata[held->span.callsite]);
  held->labels = held->span.labels != 0 ? g_ref_string_acquire (segment->labels->pdata[held->span.labels]) : NULL;
  if (held->parent != SL_NONE && held->is_open)
    sl_coverage_expect (&self->pool.at[held->parent].children, held->span.start);
  if (held->parent != SL_NONE)
    return;

  if (!held->has_slot)
    held->place = *sl_context_get_place (self->writer, held->span.track);
  held->title = held->place.title != 0 ? sl_callsite_ref (segment->callsites->pdata[held->place.title]) : NULL;
}

static void
finish_step (SlAsyncMatcher *self)
{
  SL_VEC_FOREACH (number, &self->touched)
    {
      HeldSpan *held = &self->pool.at[*number];

      if (held->is_held && (held->edge == SL_NONE || !held->is_open))
        write_span (self, held, held->span);
      if (held->is_held && held->edge != SL_NONE)
        carry (self, held);
    }
  SL_VEC_FOREACH (number, &self->touched)
    {
      HeldSpan *held = &self->pool.at[*number];

      sl_coverage_pack (&held->children, MIN (self->segment->time.from, held->is_open ? G_MAXINT64 : held->span.end));
    }
}

/* Assignments */

static void
write_assignment (SlAsyncMatcher *self, guint32 track, const Assigned *assigned)
{
  guint32 number = sl_latest_index_find (&self->by_family[SL_N_FAMILIES - 1], assigned->family);

  touch (self, number);
  sl_context_assign (self->writer, &(SlAssignment){ assigned->time, track,
                                                    number != SL_NONE ? self->pool.at[number].index : SL_NONE });
}

static Assigned *
find_assigned (SlAsyncMatcher *self, guint32 track)
{
  return g_hash_table_lookup (self->assigned, &sl_context_get_place (self->writer, track)->serial);
}

static void
assign (SlAsyncMatcher *self, const SlAsyncEdge *edge, guint64 family)
{
  Assigned *assigned = find_assigned (self, edge->track);

  if (assigned == NULL)
    g_hash_table_add (self->assigned,
                      assigned = g_memdup2 (&(Assigned){ sl_context_get_place (self->writer, edge->track)->serial },
                                            sizeof (Assigned)));
  if (assigned->family != family)
    {
      *assigned = (Assigned){ assigned->serial, family, edge->time };
      write_assignment (self, edge->track, assigned);
    }
}

static void
restate_assignments (SlAsyncMatcher *self)
{
  for (guint32 track = 0; g_hash_table_size (self->assigned) > 0 && track < self->segment->tracks.len; track++)
    if (find_assigned (self, track) != NULL)
      write_assignment (self, track, find_assigned (self, track));
}

/* Beginnings */

static guint32
allocate (SlAsyncMatcher *self)
{
  guint32 number = self->vacant != SL_NONE ? self->vacant : self->pool.len;

  if (number == self->vacant)
    self->vacant = self->pool.at[number].next_vacant;
  else
    sl_vec_extend (&self->pool, number + 1);
  self->count++;
  list (self, number);
  return number;
}

/* Each async edge names one family to look in, and it is the only one of its hash. */
static guint32
find_parent (const SlAsyncMatcher *self, const SlAsyncEdge *edge)
{
  guint32 parent = SL_NONE;

  for (guint i = 0; i < SL_N_FAMILIES && parent == SL_NONE; i++)
    parent = sl_latest_index_find (&self->by_family[i], edge->parent_family);
  return parent;
}

static void
add_to_indexes (SlAsyncMatcher *self, guint32 number, const SlAsyncEdge *edge)
{
  for (guint i = 0; i < SL_N_ASYNC_KEYS; i++)
    sl_latest_index_add (&self->by_key[i], number, edge->keys[i]);
  for (guint i = 0; i < SL_N_FAMILIES; i++)
    sl_latest_index_add (&self->by_family[i], number, edge->families[i]);
}

static void
take_slot (SlAsyncMatcher *self, HeldSpan *root)
{
  const SlSegment *segment = self->segment;
  guint8 type = segment->track_types[segment->tracks.at[root->span.track].type].trackless_type;

  sl_vec_extend (&self->groups, root->span.callsite + 1);
  guint32 *group = &self->groups.at[root->span.callsite];
  if (*group == 0)
    *group = sl_rows_add_group (self->rows, sl_segment_callsite (segment, &root->span)->name) + 1;

  guint32 row = sl_rows_take_slot (self->rows, *group - 1, type, 0, root->span.start);
  root->place = (SlTrackPlace){ .serial = SLOT_SERIAL | row, .row = row, .title = root->span.callsite, .type = type };
  root->has_slot = TRUE;
  root->lanes = 0;
  root->span.track = find_track (self, root);
}

static void
place_under (HeldSpan *held, HeldSpan *parent, HeldSpan *root)
{
  int depth = sl_depth_add (parent->span.depth, 1);
  guint64 free_lanes = root->has_slot && depth < N_LANES ? ~root->lanes >> depth : 0;

  if (free_lanes != 0)
    {
      depth += __builtin_ctzll (free_lanes);
      root->lanes |= (guint64) 1 << depth;
      held->has_lane = TRUE;
    }
  held->span.depth = (gint16) depth;
  held->span.track = parent->span.track;
  parent->n_children++;
}

static void
begin (SlAsyncMatcher *self, const SlAsyncEdge *edge, guint32 edge_index)
{
  guint32 number = allocate (self);
  HeldSpan *held = &self->pool.at[number];

  held->span = self->segment->spans[edge->kind].at[edge->span];
  held->parent = find_parent (self, edge);
  held->level = held->parent != SL_NONE ? (self->pool.at[held->parent].level + 1) % MAX_LEVELS : 0;
  if (held->level == 0 && held->parent != SL_NONE)
    {
      sl_diagnostics_add (self->diagnostics, &sl_diagnostic_deep_async_spans, 1, edge->time);
      held->parent = SL_NONE;
    }
  held->root = held->parent != SL_NONE ? self->pool.at[held->parent].root : number;
  held->kind = edge->kind;
  held->family = edge->families[SL_N_FAMILIES - 1];
  held->is_held = held->is_open = TRUE;
  held->has_lane = held->has_slot = FALSE;
  held->index = edge->span;
  held->edge = edge_index;
  held->lacks_id = edge->lacks_id;
  add_to_indexes (self, number, edge);

  HeldSpan *parent = held->parent != SL_NONE ? &self->pool.at[held->parent] : NULL;
  touch (self, held->parent);
  if (parent != NULL)
    place_under (held, parent, &self->pool.at[held->root]);
  else if (edge->type == SL_ASYNC_BEGIN_TRACKLESS && self->rows != NULL)
    take_slot (self, held);
  sl_context_async_beginning (self->writer, edge, parent != NULL ? parent->index : SL_NONE, held->span.track,
                              held->span.depth);
}

/* Ends */

/* Lets go of a held span and its ancestors, as far as they have ended and hold no other. */
static void
let_go (SlAsyncMatcher *self, guint32 number, gint64 time)
{
  while (number != SL_NONE && !self->pool.at[number].is_open && self->pool.at[number].n_children == 0)
    {
      HeldSpan *held = &self->pool.at[number];

      held->span.flags |= SL_SPAN_COUNTED;
      held->span.inner_ns = sl_coverage_take (&held->children, sl_span_get_time (&held->span));
      if (held->edge == SL_NONE)
        {
          write_span (self, held, held->span);
          sl_range_include (self->starts, held->span.start, held->span.start);
          held_span_clear (held);
        }
      else if (held->span.inner_ns > 0)
        sl_context_set_inner_time (self->writer, held->kind, held->index, held->span.inner_ns);
      if (held->has_slot)
        sl_rows_release_slot (self->rows, held->place.row, time);
      held->is_held = FALSE;
      held->next_vacant = self->vacant;
      self->vacant = number;
      self->count--;
      if ((number = held->parent) != SL_NONE)
        self->pool.at[number].n_children--;
    }
}

static void
remove_from_indexes (SlAsyncMatcher *self, guint32 number)
{
  for (guint i = 0; i < SL_N_ASYNC_KEYS; i++)
    sl_latest_index_remove (&self->by_key[i], number);
  for (guint i = 0; i < SL_N_FAMILIES; i++)
    sl_latest_index_remove (&self->by_family[i], number);
}

static void
end (SlAsyncMatcher *self, guint32 number, gint64 time, gboolean is_seen)
{
  HeldSpan *held = &self->pool.at[number];

  touch (self, number);
  remove_from_indexes (self, number);
  held->is_open = FALSE;
  held->span.end = MAX (time, held->span.start);
  held->span.flags = (held->span.flags & SL_SPAN_BEGINS_HERE) | SL_SPAN_ENDS_HERE | (is_seen ? 0 : SL_SPAN_NO_END);
  if (held->parent != SL_NONE && held->edge == SL_NONE)
    sl_coverage_stop_expecting (&self->pool.at[held->parent].children, held->span.start);
  if (held->parent != SL_NONE && is_seen)
    sl_coverage_add (&self->pool.at[held->parent].children, sl_span_get_time (&held->span));
  if (held->has_lane)
    self->pool.at[held->root].lanes &= ~((guint64) 1 << held->span.depth);
  let_go (self, number, time);
}

static void
end_alone (SlAsyncMatcher *self, const SlAsyncEdge *edge)
{
  SlSpan span = { .start = edge->time,
                  .end = edge->time,
                  .callsite = edge->callsite,
                  .track = edge->track,
                  .parent = SL_NONE,
                  .owner = SL_NONE,
                  .flags = SL_SPAN_NO_START | SL_SPAN_BEGINS_HERE | SL_SPAN_ENDS_HERE | SL_SPAN_COUNTED };

  sl_context_set_span (self->writer, edge->kind, sl_context_add_span (self->writer, edge->kind), &span);
  if (edge->lacks_id)
    g_hash_table_replace (self->unbegun, g_strdup (sl_segment_callsite (self->segment, &span)->name),
                          g_memdup2 (&edge->time, sizeof edge->time));
}

static void
end_latest (SlAsyncMatcher *self, const SlAsyncEdge *edge, guint32 edge_index)
{
  guint32 number = SL_NONE;

  for (guint i = 0; i < SL_N_ASYNC_KEYS && number == SL_NONE; i++)
    number = sl_latest_index_find (&self->by_key[i], edge->keys[i]);

  const HeldSpan *held = number != SL_NONE ? &self->pool.at[number] : NULL;
  gboolean began_here = held != NULL && held->step == self->step && held->edge != SL_NONE;

  sl_context_async_end (self->writer, began_here ? edge_index - held->edge : 0);

  /* Its track goes on with the parent. */
  if (held != NULL && held->kind == SL_KIND_REGION && g_hash_table_size (self->assigned) > 0 && !edge->lacks_id)
    assign (self, edge, held->parent != SL_NONE ? self->pool.at[held->parent].family : 0);
  if (edge->type == SL_ASYNC_ASSIGN)
    assign (self, edge, edge->parent_family);
  else if (held != NULL)
    end (self, number, edge->time, TRUE);
  else if (edge->type == SL_ASYNC_END)
    end_alone (self, edge);
}

void
sl_async_matcher_add (SlAsyncMatcher *self, const SlSegment *segment, SlContextWriter *writer, SlRange *starts)
{
  begin_step (self, segment, writer, starts);
  restate_assignments (self);
  for (guint32 i = 0; i < segment->async_edges.len; i++)
    (sl_async_edge_begins (&segment->async_edges.at[i]) ? begin : end_latest) (self, &segment->async_edges.at[i], i);
  finish_step (self);
}

/* The trace's own ends also leave ends and beginnings over, but in the other order. */
static gboolean
has_ended_elsewhere (const SlAsyncMatcher *self, const HeldSpan *held)
{
  const gint64 *time = held->lacks_id ? g_hash_table_lookup (self->unbegun, held->callsite->name) : NULL;

  return time != NULL && *time >= held->span.start;
}

void
sl_async_matcher_close (SlAsyncMatcher *self, const SlSegment *segment, SlContextWriter *writer, gint64 time,
                        SlRange *starts)
{
  begin_step (self, segment, writer, starts);
  for (guint32 number = 0; number < self->pool.len; number++)
    {
      const HeldSpan *held = &self->pool.at[number];

      if (!held->is_open)
        continue;
      if (has_ended_elsewhere (self, held))
        sl_diagnostics_add (self->diagnostics, &sl_diagnostic_async_without_ids, 1, held->span.start);
      end (self, number, time, FALSE);
    }
  empty_pool (self);
}

void
sl_async_matcher_peek (SlAsyncMatcher *self, const SlSegment *segment, SlContextWriter *writer, const guint32 *rows,
                       guint n_rows, gint64 time)
{
  g_auto (SlIdMap) wanted = { 0 };

  for (guint i = 0; self->count > 0 && i < n_rows; i++)
    *sl_id_map_put (&wanted, rows[i]) = i;
  begin_step (self, segment, writer, NULL);
  for (guint32 number = 0; number < self->pool.len; number++)
    if (self->pool.at[number].is_open
        && sl_id_map_get (&wanted, self->pool.at[self->pool.at[number].root].place.row) != SL_NONE)
      touch (self, number);

  SL_VEC_FOREACH (number, &self->touched)
    {
      const HeldSpan *held = &self->pool.at[*number];
      SlSpan span = held->span;

      if (held->is_open)
        {
          span.end = MAX (span.start, time);
          span.flags |= SL_SPAN_ENDS_HERE;
        }
      write_span (self, held, span);
    }
}
