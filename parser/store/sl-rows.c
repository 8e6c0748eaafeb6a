#include "store/sl-rows.h"

typedef struct
{
  gint64 priority;
  gint64 free_since;
  guint32 row;
} Slot;

/* A binary heap with the lowest priority first. */
typedef SL_VEC (Slot) Heap;

struct _SlRows
{
  SL_VEC (SlRow) rows;
  SlNames *groups;
  SlNames *titles;
  SL_VEC (Heap) free_slots; /* of each group, by row */
  Heap releases;            /* slots whose tracks die at a time that births have not reached, by that time */
};

static void
heap_push (Heap *self, Slot slot)
{
  guint at = self->len;

  (void) sl_vec_push (self);
  for (; at > 0 && self->at[(at - 1) / 2].priority > slot.priority; at = (at - 1) / 2)
    self->at[at] = self->at[(at - 1) / 2];
  self->at[at] = slot;
}

static Slot
heap_pop (Heap *self)
{
  Slot first = self->at[0], moved = self->at[--self->len];
  guint at = 0;

  for (guint child = 1; child < self->len; child = 2 * at + 1)
    {
      if (child + 1 < self->len && self->at[child + 1].priority < self->at[child].priority)
        child++;
      if (moved.priority <= self->at[child].priority)
        break;
      self->at[at] = self->at[child];
      at = child;
    }
  self->at[at] = moved;
  return first;
}

SlRows *
sl_rows_new (void)
{
  SlRows *self = g_new0 (SlRows, 1);

  self->groups = sl_names_new ();
  self->titles = sl_names_new ();
  sl_vec_extend (&self->rows, SL_OVERVIEW_ROW + 1);
  return self;
}

void
sl_rows_free (SlRows *self)
{
  SL_VEC_FOREACH (heap, &self->free_slots)
    sl_vec_clear (heap);
  sl_vec_clear (&self->free_slots);
  sl_vec_clear (&self->releases);
  sl_vec_clear (&self->rows);
  sl_names_free (self->groups);
  sl_names_free (self->titles);
  g_free (self);
}

SlRows *
sl_rows_copy_vacant (const SlRows *self, const gpointer *taken, guint n_taken)
{
  SlRows *copy = sl_rows_new ();

  for (guint32 number = SL_OVERVIEW_ROW + 1; number < self->rows.len; number++)
    {
      const SlRow *row = &self->rows.at[number];
      sl_rows_add (copy, sl_rows_find_group (copy, sl_names_get (self->groups, row->group)), row->type, 0, 0);
      if (number >= n_taken || taken[number] == NULL)
        sl_rows_release_slot (copy, number, -SL_TIME_MAX);
    }
  return copy;
}

guint32
sl_rows_find_group (SlRows *self, const char *name)
{
  guint32 group = sl_names_add (self->groups, name);

  sl_vec_extend (&self->free_slots, group + 1);
  return group;
}

guint32
sl_rows_add (SlRows *self, guint32 group, guint8 type, guint64 id, gint64 time)
{
  *sl_vec_push (&self->rows) = (SlRow){ group, type, id, 1, time };
  return self->rows.len - 1;
}

guint32
sl_rows_add_named (SlRows *self, guint32 group, const SlNamedTrack *track)
{
  guint32 row = sl_rows_add (self, group, track->type, self->rows.len, track->rank);

  self->rows.at[row].named = track;
  return row;
}

void
sl_rows_set_title (SlRows *self, guint32 row, const char *title)
{
  self->rows.at[row].title = sl_names_get (self->titles, sl_names_add (self->titles, title));
}

void
sl_rows_set_group (SlRows *self, guint32 row, guint32 group)
{
  self->rows.at[row].group = group;
}

guint32
sl_rows_take_slot (SlRows *self, guint32 group, guint8 type, guint64 id, gint64 time)
{
  while (self->releases.len > 0 && self->releases.at[0].priority <= time)
    {
      Slot slot = heap_pop (&self->releases);
      slot.priority = slot.row;
      heap_push (&self->free_slots.at[self->rows.at[slot.row].group], slot);
    }

  for (Heap *slots = &self->free_slots.at[group]; slots->len > 0;)
    {
      Slot slot = heap_pop (slots);
      if (slot.free_since <= time)
        {
          self->rows.at[slot.row].n_tracks++;
          return slot.row;
        }
      /* Segments overlap in time, so births can step back. */
      sl_rows_release_slot (self, slot.row, slot.free_since);
    }
  return sl_rows_add (self, group, type, id, time);
}

void
sl_rows_release_slot (SlRows *self, guint32 row, gint64 time)
{
  heap_push (&self->releases, (Slot){ time, time, row });
}

const SlRow *
sl_rows_peek (const SlRows *self, guint *n_rows)
{
  *n_rows = self->rows.len;
  return self->rows.at;
}

const SlNames *
sl_rows_peek_groups (const SlRows *self)
{
  return self->groups;
}
