/* Pairs begins with ends, in the order of time. */

#include "base/sl-latest-index.h"
#include "formats/chrome/sl-chrome-private.h"

/* An end closes the latest begin that it finds in one of these ways, tried in this order. */
enum
{
  BY_NAME_AND_PROCESS, /* an async ID is global, and yet two processes may each use it for a slice of their own */
  BY_NAME,
  BY_PROCESS,
  BY_TRACK,
  N_WAYS
};

typedef struct
{
  ChromeSortRecord sort_record;
  gboolean is_open;
} Begin;

typedef struct
{
  Chrome *chrome;
  SL_VEC (Begin) begins;
  SL_VEC (guint32) spare;
  SlLatestIndex open[N_WAYS];
} Pairer;

static void
pairer_clear (Pairer *self)
{
  sl_vec_clear (&self->begins);
  sl_vec_clear (&self->spare);
  for (int way = 0; way < N_WAYS; way++)
    sl_latest_index_clear (&self->open[way]);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Pairer, pairer_clear)

static inline guint64
key_of (const Pairer *self, const ChromeSortRecord *sort_record, int way)
{
  guint64 track = chrome_sort_record_get_track (sort_record), name = self->chrome->names.at[sort_record->callsite];

  if (way == BY_NAME || way == BY_NAME_AND_PROCESS)
    track ^= name << 32;
  if (way == BY_NAME || way == BY_TRACK)
    return track;
  return sort_record->is_async ? track ^ self->chrome->threads.list.at[sort_record->thread].process : 0;
}

static inline ChromeSortRecord *
pass_on (Pairer *self, const ChromeSortRecord *sort_record, ChromeRole role, gint64 rank)
{
  ChromeSortRecord *copy = sl_sorter_add (self->chrome->sort_records);

  *copy = *sort_record;
  copy->role = role;
  copy->key.rank = rank;
  return copy;
}

static void
open_slice (Pairer *self, const ChromeSortRecord *sort_record)
{
  guint32 index = self->spare.len > 0 ? self->spare.at[--self->spare.len] : self->begins.len;

  sl_vec_extend (&self->begins, index + 1);
  g_assert (self->begins.at != NULL);
  self->begins.at[index] = (Begin){ *sort_record, TRUE };
  for (int way = 0; way < N_WAYS; way++)
    sl_latest_index_add (&self->open[way], index, key_of (self, sort_record, way));
}

/* An async end that has a name closes only a begin of that name. */
static const ChromeSortRecord *
take_begin (Pairer *self, const ChromeSortRecord *end)
{
  gboolean has_name = self->chrome->names.at[end->callsite] != 0;
  int last_way = has_name && end->is_async ? BY_NAME : BY_TRACK;
  guint32 index = SL_NONE;

  for (int way = has_name ? BY_NAME_AND_PROCESS : BY_PROCESS; way <= last_way && index == SL_NONE; way++)
    index = sl_latest_index_find (&self->open[way], key_of (self, end, way));
  if (index == SL_NONE)
    return NULL;

  for (int way = 0; way < N_WAYS; way++)
    sl_latest_index_remove (&self->open[way], index);
  g_assert (self->begins.at != NULL);
  self->begins.at[index].is_open = FALSE;
  *sl_vec_push (&self->spare) = index;
  return &self->begins.at[index].sort_record;
}

void
chrome_join (Chrome *self, const ChromeSortRecord *begin, const ChromeSortRecord *end)
{
  ChromeSortRecord slice = *begin, closing = *end;

  slice.role = CHROME_SLICE;
  slice.key.rank = -end->key.time;
  if (!slice.is_linked)
    slice.end = end->has_args ? end->key.place : 0;
  closing.role = CHROME_CLOSING;
  closing.callsite = begin->callsite;
  *(ChromeSortRecord *) sl_sorter_add (self->sort_records) = slice;
  *(ChromeSortRecord *) sl_sorter_add (self->sort_records) = closing;
}

static void
close_slice (Pairer *self, const ChromeSortRecord *end)
{
  const ChromeSortRecord *begin = take_begin (self, end);

  if (begin != NULL)
    {
      chrome_join (self->chrome, begin, end);
      return;
    }
  pass_on (self, end, CHROME_CLOSING, G_MAXINT64);
  pass_on (self, end, CHROME_UNBEGUN, -end->key.time)->key.time = self->chrome->time.from;
  sl_tally_add (&self->chrome->unbegun, sl_file_place_get_offset (end->key.place));
}

gboolean
chrome_pair (Chrome *chrome, GError **error)
{
  g_auto (Pairer) self = { chrome };

  for (const ChromeSortRecord *sort_record; (sort_record = sl_sorter_next (chrome->ends)) != NULL;)
    {
      (sort_record->role == CHROME_BEGIN ? open_slice : close_slice) (&self, sort_record);
      if (self.begins.len > SL_MAX_OPEN_SPANS)
        {
          sl_set_open_spans_error (error);
          return FALSE;
        }
    }

  SL_VEC_FOREACH (begin, &self.begins)
    if (begin->is_open)
      {
        pass_on (&self, &begin->sort_record, begin->sort_record.is_async ? CHROME_UNENDED : CHROME_OPEN, G_MININT64);
        sl_tally_add (&chrome->unended, sl_file_place_get_offset (begin->sort_record.key.place));
      }
  return sl_sorter_check (chrome->ends, error);
}
