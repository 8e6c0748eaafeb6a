#include "store/link/sl-async-matcher.h"

#include "base/sl-latest-index.h"
#include "ingest/sl-coverage.h"

/* Spans that are adrift overlap their siblings, so each takes a lane that is free in its tree. Below this many, they
 * simply lie under their parents. */
#define N_LANES 64

/* Each segment that touches a knot restates all its ancestors. */
#define MAX_LEVELS 1000
/* A slot's track has the same serial in every segment, and one that no other track has. */
#define SLOT_SERIAL ((guint64) 1 << 62)

/* Knots refer to one another by their numbers in the pool. */
typedef struct
{
  SlSpan span; /* its indexes are those of the segment of `step` */
  guint32 parent;
  guint32 root;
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
  guint32 tie;    /* that began it in that step, or SL_NONE */

  /* Once it has outlived its first segment. */
  SlCallsite *callsite;
  char *labels;

  /* Of a root. */
  guint64 lanes; /* in use, as bits */
  SlTrackPlace place;
  SlCallsite *title;
} Knot;

struct _SlKnots
{
  SlRows *rows;
  SlNotes *notes;
  SL_VEC (Knot) pool;
  guint32 vacant;
  guint count;
  SlChains by_key[SL_N_TIE_KEYS]; /* the open ones */
  SlChains by_family[SL_N_FAMILIES];
  GHashTable *unbegun; /* by name, the time of the last end that had neither an ID nor a beginning */

  /* Of the step: the linking of one segment. */
  guint32 step;
  const SlSegment *segment;
  SlContextWriter *writer;
  SlRange *starts;
  SlIdMap tracks;          /* by serial */
  SL_VEC (guint32) groups; /* by callsite, plus 1 */
  SL_VEC (guint32) touched;
};

SlKnots *
sl_knots_new (SlRows *rows, SlNotes *notes)
{
  SlKnots *self = g_new0 (SlKnots, 1);

  self->rows = rows;
  self->notes = notes;
  self->unbegun = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  self->vacant = SL_NONE;
  return self;
}

static void
knot_clear (Knot *knot)
{
  g_clear_pointer (&knot->callsite, sl_callsite_unref);
  g_clear_pointer (&knot->title, sl_callsite_unref);
  g_clear_pointer (&knot->labels, g_ref_string_release);
}

static void
empty_pool (SlKnots *self)
{
  SL_VEC_FOREACH (knot, &self->pool)
    {
      knot_clear (knot);
      sl_coverage_clear (&knot->children);
    }
  sl_vec_clear (&self->pool);
  self->vacant = SL_NONE;
  for (guint i = 0; i < SL_N_TIE_KEYS; i++)
    sl_chains_clear (&self->by_key[i]);
  for (guint i = 0; i < SL_N_FAMILIES; i++)
    sl_chains_clear (&self->by_family[i]);
  g_hash_table_remove_all (self->unbegun);
}

void
sl_knots_free (SlKnots *self)
{
  empty_pool (self);
  g_hash_table_unref (self->unbegun);
  sl_id_map_clear (&self->tracks);
  sl_vec_clear (&self->groups);
  sl_vec_clear (&self->touched);
  g_free (self);
}

guint
sl_knots_count (const SlKnots *self)
{
  return self->count;
}

/* Steps */

static void
begin_step (SlKnots *self, const SlSegment *segment, SlContextWriter *writer, SlRange *starts)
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
list (SlKnots *self, guint32 number)
{
  Knot *knot = &self->pool.at[number];

  if (knot->listed != self->step)
    *sl_vec_push (&self->touched) = number;
  knot->listed = knot->step = self->step;
}

static guint32
find_track (SlKnots *self, const Knot *root)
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

/* Appends a knot from an earlier segment to this one, with its ancestors. */
static void
touch (SlKnots *self, guint32 number)
{
  for (; number != SL_NONE && self->pool.at[number].step != self->step; number = self->pool.at[number].parent)
    {
      Knot *knot = &self->pool.at[number];

      list (self, number);
      knot->tie = SL_NONE;
      knot->index = sl_context_add_span (self->writer, knot->kind);
      knot->span.track = find_track (self, &self->pool.at[knot->root]);
      knot->span.callsite = sl_context_add_callsite (self->writer, knot->callsite);
      knot->span.labels = knot->labels != NULL ? sl_context_add_labels (self->writer, knot->labels) : 0;
      knot->span.flags &= SL_SPAN_INCOMPLETE;
    }
}

static void
write_span (SlKnots *self, const Knot *knot, SlSpan span)
{
  span.parent = knot->parent != SL_NONE ? self->pool.at[knot->parent].index : SL_NONE;
  sl_context_set_span (self->writer, knot->kind, knot->index, &span);
}

/* A knot that outlives its segment takes along what it has from there. */
static void
carry (SlKnots *self, Knot *knot)
{
  const SlSegment *segment = self->segment;

  knot->callsite = sl_callsite_ref (segment->callsites->pdata[knot->span.callsite]);
  knot->labels = knot->span.labels != 0 ? g_ref_string_acquire (segment->labels->pdata[knot->span.labels]) : NULL;
  if (knot->parent != SL_NONE && knot->is_open)
    sl_coverage_expect (&self->pool.at[knot->parent].children, knot->span.start);
  if (knot->parent != SL_NONE)
    return;

  if (!knot->has_slot)
    knot->place = *sl_context_get_place (self->writer, knot->span.track);
  knot->title = knot->place.title != 0 ? sl_callsite_ref (segment->callsites->pdata[knot->place.title]) : NULL;
}

static void
finish_step (SlKnots *self)
{
  SL_VEC_FOREACH (number, &self->touched)
    {
      Knot *knot = &self->pool.at[*number];

      if (knot->is_held && (knot->tie == SL_NONE || !knot->is_open))
        write_span (self, knot, knot->span);
      if (knot->is_held && knot->tie != SL_NONE)
        carry (self, knot);
    }
  SL_VEC_FOREACH (number, &self->touched)
    {
      Knot *knot = &self->pool.at[*number];

      sl_coverage_pack (&knot->children, MIN (self->segment->time.from, knot->is_open ? G_MAXINT64 : knot->span.end));
    }
}

/* Beginnings */

static guint32
allocate (SlKnots *self)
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

/* Each tie names one family to look in, and it is the only one of its hash. */
static guint32
find_parent (const SlKnots *self, const SlTie *tie)
{
  guint32 parent = SL_NONE;

  for (guint i = 0; i < SL_N_FAMILIES && parent == SL_NONE; i++)
    parent = sl_chains_find (&self->by_family[i], tie->parent_family);
  return parent;
}

static void
join_chains (SlKnots *self, guint32 number, const SlTie *tie)
{
  for (guint i = 0; i < SL_N_TIE_KEYS; i++)
    sl_chains_add (&self->by_key[i], number, tie->keys[i]);
  for (guint i = 0; i < SL_N_FAMILIES; i++)
    sl_chains_add (&self->by_family[i], number, tie->families[i]);
}

static void
take_slot (SlKnots *self, Knot *root)
{
  const SlSegment *segment = self->segment;
  guint8 type = segment->track_types[segment->tracks.at[root->span.track].type].adrift_type;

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
place_under (Knot *knot, Knot *parent, Knot *root)
{
  int depth = sl_depth_add (parent->span.depth, 1);
  guint64 free_lanes = root->has_slot && depth < N_LANES ? ~root->lanes >> depth : 0;

  if (free_lanes != 0)
    {
      depth += __builtin_ctzll (free_lanes);
      root->lanes |= (guint64) 1 << depth;
      knot->has_lane = TRUE;
    }
  knot->span.depth = (gint16) depth;
  knot->span.track = parent->span.track;
  parent->n_children++;
}

static void
begin (SlKnots *self, const SlTie *tie, guint32 tie_index)
{
  guint32 number = allocate (self);
  Knot *knot = &self->pool.at[number];

  knot->span = self->segment->spans[tie->kind].at[tie->span];
  knot->parent = find_parent (self, tie);
  knot->level = knot->parent != SL_NONE ? (self->pool.at[knot->parent].level + 1) % MAX_LEVELS : 0;
  if (knot->level == 0 && knot->parent != SL_NONE)
    {
      sl_notes_add (self->notes, &sl_note_deep_ties, 1, tie->time);
      knot->parent = SL_NONE;
    }
  knot->root = knot->parent != SL_NONE ? self->pool.at[knot->parent].root : number;
  knot->kind = tie->kind;
  knot->is_held = knot->is_open = TRUE;
  knot->has_lane = knot->has_slot = FALSE;
  knot->index = tie->span;
  knot->tie = tie_index;
  knot->lacks_id = tie->lacks_id;
  join_chains (self, number, tie);

  Knot *parent = knot->parent != SL_NONE ? &self->pool.at[knot->parent] : NULL;
  touch (self, knot->parent);
  if (parent != NULL)
    place_under (knot, parent, &self->pool.at[knot->root]);
  else if (tie->type == SL_TIE_BEGIN_ADRIFT && self->rows != NULL)
    take_slot (self, knot);
  sl_context_tie_beginning (self->writer, tie, parent != NULL ? parent->index : SL_NONE, knot->span.track,
                            knot->span.depth);
}

/* Ends */

/* Lets go of a knot and its ancestors, as far as they have ended and hold no other. */
static void
let_go (SlKnots *self, guint32 number, gint64 time)
{
  while (number != SL_NONE && !self->pool.at[number].is_open && self->pool.at[number].n_children == 0)
    {
      Knot *knot = &self->pool.at[number];

      knot->span.flags |= SL_SPAN_COUNTED;
      knot->span.inner_ns = sl_coverage_take (&knot->children, sl_span_get_time (&knot->span));
      if (knot->tie == SL_NONE)
        {
          write_span (self, knot, knot->span);
          sl_range_include (self->starts, knot->span.start, knot->span.start);
          knot_clear (knot);
        }
      else if (knot->span.inner_ns > 0)
        sl_context_set_inner_time (self->writer, knot->kind, knot->index, knot->span.inner_ns);
      if (knot->has_slot)
        sl_rows_release_slot (self->rows, knot->place.row, time);
      knot->is_held = FALSE;
      knot->next_vacant = self->vacant;
      self->vacant = number;
      self->count--;
      if ((number = knot->parent) != SL_NONE)
        self->pool.at[number].n_children--;
    }
}

static void
leave_chains (SlKnots *self, guint32 number)
{
  for (guint i = 0; i < SL_N_TIE_KEYS; i++)
    sl_chains_remove (&self->by_key[i], number);
  for (guint i = 0; i < SL_N_FAMILIES; i++)
    sl_chains_remove (&self->by_family[i], number);
}

static void
end (SlKnots *self, guint32 number, gint64 time, gboolean is_seen)
{
  Knot *knot = &self->pool.at[number];

  touch (self, number);
  leave_chains (self, number);
  knot->is_open = FALSE;
  knot->span.end = MAX (time, knot->span.start);
  knot->span.flags = (knot->span.flags & SL_SPAN_BEGINS_HERE) | SL_SPAN_ENDS_HERE | (is_seen ? 0 : SL_SPAN_NO_END);
  if (knot->parent != SL_NONE && knot->tie == SL_NONE)
    sl_coverage_stop_expecting (&self->pool.at[knot->parent].children, knot->span.start);
  if (knot->parent != SL_NONE && is_seen)
    sl_coverage_add (&self->pool.at[knot->parent].children, sl_span_get_time (&knot->span));
  if (knot->has_lane)
    self->pool.at[knot->root].lanes &= ~((guint64) 1 << knot->span.depth);
  let_go (self, number, time);
}

static void
end_alone (SlKnots *self, const SlTie *tie)
{
  SlSpan span = { .start = tie->time,
                  .end = tie->time,
                  .callsite = tie->callsite,
                  .track = tie->track,
                  .parent = SL_NONE,
                  .owner = SL_NONE,
                  .flags = SL_SPAN_NO_START | SL_SPAN_BEGINS_HERE | SL_SPAN_ENDS_HERE | SL_SPAN_COUNTED };

  sl_context_set_span (self->writer, tie->kind, sl_context_add_span (self->writer, tie->kind), &span);
  if (tie->lacks_id)
    g_hash_table_replace (self->unbegun, g_strdup (sl_segment_callsite (self->segment, &span)->name),
                          g_memdup2 (&tie->time, sizeof tie->time));
}

static void
end_latest (SlKnots *self, const SlTie *tie, guint32 tie_index)
{
  guint32 number = SL_NONE;

  for (guint i = 0; i < SL_N_TIE_KEYS && number == SL_NONE; i++)
    number = sl_chains_find (&self->by_key[i], tie->keys[i]);

  const Knot *knot = number != SL_NONE ? &self->pool.at[number] : NULL;
  gboolean began_here = knot != NULL && knot->step == self->step && knot->tie != SL_NONE;

  sl_context_tie_end (self->writer, began_here ? tie_index - knot->tie : 0);

  if (knot != NULL)
    end (self, number, tie->time, TRUE);
  else if (tie->type == SL_TIE_END)
    end_alone (self, tie);
}

void
sl_knots_add (SlKnots *self, const SlSegment *segment, SlContextWriter *writer, SlRange *starts)
{
  begin_step (self, segment, writer, starts);
  for (guint32 i = 0; i < segment->ties.len; i++)
    (sl_tie_begins (&segment->ties.at[i]) ? begin : end_latest) (self, &segment->ties.at[i], i);
  finish_step (self);
}

/* The trace's own ends also leave ends and beginnings over, but in the other order. */
static gboolean
has_ended_elsewhere (const SlKnots *self, const Knot *knot)
{
  const gint64 *time = knot->lacks_id ? g_hash_table_lookup (self->unbegun, knot->callsite->name) : NULL;

  return time != NULL && *time >= knot->span.start;
}

void
sl_knots_close (SlKnots *self, const SlSegment *segment, SlContextWriter *writer, gint64 time, SlRange *starts)
{
  begin_step (self, segment, writer, starts);
  for (guint32 number = 0; number < self->pool.len; number++)
    {
      const Knot *knot = &self->pool.at[number];

      if (!knot->is_open)
        continue;
      if (has_ended_elsewhere (self, knot))
        sl_notes_add (self->notes, &sl_note_async_without_ids, 1, knot->span.start);
      end (self, number, time, FALSE);
    }
  empty_pool (self);
}

void
sl_knots_peek (SlKnots *self, const SlSegment *segment, SlContextWriter *writer, const guint32 *rows, guint n_rows,
               gint64 time)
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
      const Knot *knot = &self->pool.at[*number];
      SlSpan span = knot->span;

      if (knot->is_open)
        {
          span.end = MAX (span.start, time);
          span.flags |= SL_SPAN_ENDS_HERE;
        }
      write_span (self, knot, span);
    }
}
