#include "store/link/sl-rows.h"

#include "ingest/sl-slots.h"

struct _SlRows
{
  SL_VEC (SlRow) rows;
  SlStringPool *groups;
  SlStringPool *titles;
  SlSlots slots; /* in a pool for each group */
  guint32 subtrace;
  guint32 first_row; /* of that */
  const char *file;
};

SlRows *
sl_rows_new (void)
{
  SlRows *self = g_new0 (SlRows, 1);

  self->groups = sl_string_pool_new ();
  self->titles = sl_string_pool_new ();
  sl_vec_extend (&self->rows, SL_MINIMAP_ROW + 1);
  return self;
}

void
sl_rows_free (SlRows *self)
{
  sl_slots_clear (&self->slots);
  sl_vec_clear (&self->rows);
  sl_string_pool_free (self->groups);
  sl_string_pool_free (self->titles);
  g_free (self);
}

SlRows *
sl_rows_copy_vacant (const SlRows *self, const gpointer *taken, guint n_taken)
{
  SlRows *copy = sl_rows_new ();

  for (guint32 number = SL_MINIMAP_ROW + 1; number < self->rows.len; number++)
    {
      const SlRow *row = &self->rows.at[number];
      sl_rows_add (copy, sl_rows_add_group (copy, sl_string_pool_get (self->groups, row->group)), row->type, 0, 0);
      if (number >= n_taken || taken[number] == NULL)
        sl_rows_release_slot (copy, number, -SL_TIME_MAX);
    }
  return copy;
}

void
sl_rows_begin_subtrace (SlRows *self, guint32 subtrace, const char *file)
{
  self->subtrace = subtrace;
  self->first_row = self->rows.len;
  self->file = file;
}

guint32
sl_rows_find (const SlRows *self, guint8 type, guint64 id)
{
  for (guint32 row = MAX (self->first_row, SL_MINIMAP_ROW + 1); row < self->rows.len; row++)
    if (self->rows.at[row].type == type && self->rows.at[row].first_id == id)
      return row;
  return SL_NONE;
}

guint32
sl_rows_add_group (SlRows *self, const char *name)
{
  g_autofree char *whole =
      self->file != NULL ? g_strjoin (" · ", self->file, name[0] != '\0' ? name : NULL, NULL) : NULL;

  return sl_string_pool_add (self->groups, whole != NULL ? whole : name);
}

guint32
sl_rows_add (SlRows *self, guint32 group, guint8 type, guint64 id, gint64 time)
{
  *sl_vec_push (&self->rows) = (SlRow){ group, self->subtrace, type, id, 1, time };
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
  self->rows.at[row].title = sl_string_pool_get (self->titles, sl_string_pool_add (self->titles, title));
}

void
sl_rows_set_group (SlRows *self, guint32 row, guint32 group)
{
  self->rows.at[row].group = group;
}

guint32
sl_rows_take_slot (SlRows *self, guint32 group, guint8 type, guint64 id, gint64 time)
{
  guint32 row = sl_slots_take (&self->slots, group, time);

  if (row == SL_NONE)
    return sl_rows_add (self, group, type, id, time);
  self->rows.at[row].n_tracks++;
  return row;
}

void
sl_rows_release_slot (SlRows *self, guint32 row, gint64 time)
{
  sl_slots_release (&self->slots, self->rows.at[row].group, row, time);
}

const SlRow *
sl_rows_peek (const SlRows *self, guint *n_rows)
{
  *n_rows = self->rows.len;
  return self->rows.at;
}

const SlStringPool *
sl_rows_peek_groups (const SlRows *self)
{
  return self->groups;
}

void
sl_rows_save (const SlRows *self, GString *out)
{
  sl_put_vec (out, &self->rows);
  SL_VEC_FOREACH (row, &self->rows)
    if (row->title != NULL)
      sl_put_text (out, row->title);
  sl_put_varint (out, sl_string_pool_count (self->groups));
  for (guint32 group = 0; group < sl_string_pool_count (self->groups); group++)
    sl_put_text (out, sl_string_pool_get (self->groups, group));
}

void
sl_rows_restore (SlRows *self, SlCursor *in)
{
  sl_vec_clear (&self->rows);
  sl_cursor_vec (in, &self->rows);
  for (guint32 row = 0; row < self->rows.len; row++)
    if (self->rows.at[row].title != NULL)
      sl_rows_set_title (self, row, sl_cursor_text (in));
  for (guint64 left = sl_cursor_varint (in); left > 0; left--)
    sl_rows_add_group (self, sl_cursor_text (in));
}
