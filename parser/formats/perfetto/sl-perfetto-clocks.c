#include "formats/perfetto/sl-perfetto-clocks.h"

#define FIRST_OWN_CLOCK 64
#define LAST_OWN_CLOCK 127
#define MOST_CLOCKS 1000000
#define MOST_STEPS 4

enum
{
  SNAPSHOT_CLOCK = 1,
  SNAPSHOT_PRIMARY = 2,

  CLOCK_ID = 1,
  CLOCK_STAMP = 2,
  CLOCK_IS_INCREMENTAL = 3,
  CLOCK_UNIT = 4,
  N_CLOCK_FIELDS
};

void
perfetto_clocks_clear (PerfettoClocks *self)
{
  sl_vec_clear (&self->list);
  sl_id_map_clear (&self->by_id);
}

static inline gboolean
is_own (guint64 id)
{
  return id >= FIRST_OWN_CLOCK && id <= LAST_OWN_CLOCK;
}

static inline guint64
key_of (guint32 sequence, guint64 id)
{
  return (is_own (id) ? (guint64) sequence << 32 : 0) | (guint32) id;
}

static inline PerfettoClock *
find_clock (const PerfettoClocks *self, guint32 sequence, guint64 id)
{
  guint32 index = sl_id_map_get (&self->by_id, key_of (sequence, id));

  return index != SL_NONE ? &self->list.at[index] : NULL;
}

static inline gboolean
to_primary (const PerfettoClocks *self, guint32 id, guint64 *ns)
{
  const PerfettoClock *clock;

  for (guint step = 0; id != self->primary && step < MOST_STEPS && (clock = find_clock (self, 0, id)) != NULL; step++)
    {
      *ns += clock->offset;
      id = clock->anchor;
    }
  return id == self->primary;
}

static gboolean
next_clock (SlCursor *snapshot, guint64 *numbers)
{
  for (SlProtoField field; sl_proto_next_field (snapshot, &field);)
    if (field.number == SNAPSHOT_CLOCK && sl_proto_read_numbers (field.body, numbers, N_CLOCK_FIELDS)
        && numbers[CLOCK_ID] - 1 < G_MAXUINT32)
      {
        numbers[CLOCK_UNIT] = MAX (numbers[CLOCK_UNIT], 1);
        return TRUE;
      }
  return FALSE;
}

/* The anchor is the primary clock, or else one that leads to it, or else any that is shared. */
void
perfetto_clocks_read_snapshot (PerfettoClocks *self, guint32 sequence, SlCursor snapshot)
{
  guint64 numbers[N_CLOCK_FIELDS], anchor_ns = 0, named = sl_proto_find (snapshot, SNAPSHOT_PRIMARY).value;
  guint32 anchor = 0, wanted = self->primary != 0 ? self->primary : named != 0 ? (guint32) named : PERFETTO_BOOT_CLOCK;
  int best = 0;

  for (SlCursor in = snapshot; next_clock (&in, numbers);)
    {
      guint32 id = (guint32) numbers[CLOCK_ID];
      int merit = is_own (id)                                                    ? 0
                  : id == wanted                                                 ? 3
                  : self->primary != 0 && to_primary (self, id, &(guint64){ 0 }) ? 2
                                                                                 : 1;

      if (merit <= best)
        continue;
      best = merit;
      anchor = id;
      anchor_ns = numbers[CLOCK_STAMP] * numbers[CLOCK_UNIT];
    }
  self->primary = self->primary != 0 ? self->primary : named != 0 ? wanted : anchor;
  for (SlCursor in = snapshot; anchor != 0 && self->list.len < MOST_CLOCKS && next_clock (&in, numbers);)
    {
      guint32 *index =
          numbers[CLOCK_ID] != anchor ? sl_id_map_put (&self->by_id, key_of (sequence, numbers[CLOCK_ID])) : NULL;

      if (index == NULL)
        continue;
      *index = *index != SL_NONE ? *index : (guint32) (sl_vec_push (&self->list), self->list.len - 1);
      self->list.at[*index] =
          (PerfettoClock){ anchor, anchor_ns - numbers[CLOCK_STAMP] * numbers[CLOCK_UNIT], numbers[CLOCK_UNIT],
                           numbers[CLOCK_IS_INCREMENTAL] != 0, numbers[CLOCK_STAMP] };
    }
}

/* Without any snapshot, the first clock that is used is the primary one. */
gboolean
perfetto_clocks_convert (PerfettoClocks *self, guint32 sequence, guint64 id, guint64 stamp, gint64 *time)
{
  if (G_UNLIKELY (self->primary == 0) && !is_own (id))
    self->primary = (guint32) id;

  PerfettoClock *clock = id != self->primary ? find_clock (self, sequence, id) : NULL;

  if (clock != NULL)
    {
      clock->last = stamp += clock->is_incremental ? clock->last : 0;
      stamp = stamp * clock->unit + clock->offset;
    }
  *time = (gint64) stamp;
  if (id != self->primary
      && (clock == NULL || clock->anchor == 0 || !to_primary (self, clock->anchor, (guint64 *) time)))
    return FALSE;
  return *time >= 0 && *time < G_MAXINT64 / 4;
}

void
perfetto_clocks_lose (PerfettoClocks *self, guint32 sequence)
{
  for (guint64 id = FIRST_OWN_CLOCK; id <= LAST_OWN_CLOCK; id++)
    {
      PerfettoClock *clock = find_clock (self, sequence, id);

      if (clock != NULL && clock->is_incremental)
        clock->anchor = 0;
    }
}
