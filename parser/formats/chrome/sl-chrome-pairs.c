/* Pairs begins with ends, in the order of time. An end closes the latest begin of its name, which need not be the
 * latest of its track, so both are found at once. */

#include "formats/chrome/sl-chrome-private.h"

typedef struct
{
  ChromeMark mark;
  guint32 earlier, later; /* on its track */
  guint32 namesake;       /* the one before it there */
  gboolean is_open;
} Begin;

typedef struct
{
  Chrome *chrome;
  SL_VEC (Begin) begins;
  SL_VEC (guint32) spare;
  SlIdMap latest; /* by track */
  SlIdMap latest_by_name;
} Pairer;

static void
pairer_clear (Pairer *self)
{
  sl_vec_clear (&self->begins);
  sl_vec_clear (&self->spare);
  sl_id_map_clear (&self->latest);
  sl_id_map_clear (&self->latest_by_name);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Pairer, pairer_clear)

static inline guint64
track_of (const ChromeMark *mark)
{
  return mark->is_async ? mark->id : mark->thread;
}

static inline guint64
name_of (const Pairer *self, const ChromeMark *mark)
{
  return track_of (mark) ^ (guint64) self->chrome->names.at[mark->callsite] << 32;
}

static inline ChromeMark *
pass_on (Pairer *self, const ChromeMark *mark, ChromeRole role, gint64 rank)
{
  ChromeMark *copy = sl_sorter_add (self->chrome->marks);

  *copy = *mark;
  copy->role = role;
  copy->key.rank = rank;
  return copy;
}

static inline guint32
exchange (SlIdMap *map, guint64 id, guint32 index)
{
  if (index == SL_NONE)
    return sl_id_map_remove (map, id);

  guint32 *place = sl_id_map_put (map, id), old = *place;
  *place = index;
  return old;
}

static void
open_slice (Pairer *self, const ChromeMark *mark)
{
  guint32 index = self->spare.len > 0 ? self->spare.at[--self->spare.len] : self->begins.len;
  Begin begin = { *mark, exchange (&self->latest, track_of (mark), index), SL_NONE,
                  exchange (&self->latest_by_name, name_of (self, mark), index), TRUE };

  sl_vec_extend (&self->begins, index + 1);
  g_assert (self->begins.at != NULL);
  self->begins.at[index] = begin;
  if (begin.earlier != SL_NONE)
    self->begins.at[begin.earlier].later = index;
}

/* Whichever way it was found, it is the latest of its name. */
static const ChromeMark *
take (Pairer *self, guint32 index)
{
  g_assert (self->begins.at != NULL);

  Begin *begin = &self->begins.at[index];
  exchange (&self->latest_by_name, name_of (self, &begin->mark), begin->namesake);
  if (begin->earlier != SL_NONE)
    self->begins.at[begin->earlier].later = begin->later;
  if (begin->later != SL_NONE)
    self->begins.at[begin->later].earlier = begin->earlier;
  else
    exchange (&self->latest, track_of (&begin->mark), begin->earlier);
  begin->is_open = FALSE;
  *sl_vec_push (&self->spare) = index;
  return &begin->mark;
}

static void
close_slice (Pairer *self, const ChromeMark *end)
{
  gboolean has_name = self->chrome->names.at[end->callsite] != 0;
  guint32 index = has_name ? sl_id_map_get (&self->latest_by_name, name_of (self, end)) : SL_NONE;

  if (index == SL_NONE && (!has_name || !end->is_async))
    index = sl_id_map_get (&self->latest, track_of (end));

  const ChromeMark *begin = index != SL_NONE ? take (self, index) : NULL;
  pass_on (self, end, CHROME_CLOSING, G_MAXINT64)->callsite = begin != NULL ? begin->callsite : end->callsite;
  if (begin != NULL)
    pass_on (self, begin, CHROME_SLICE, -end->key.time)->end = end->has_args ? end->key.place : 0;
  else
    {
      pass_on (self, end, CHROME_UNBEGUN, -end->key.time)->key.time = self->chrome->time.from;
      sl_tally_add (&self->chrome->unbegun, sl_file_place_get_offset (end->key.place));
    }
}

gboolean
chrome_pair (Chrome *chrome, GError **error)
{
  g_auto (Pairer) self = { chrome };

  for (const ChromeMark *mark; (mark = sl_sorter_next (chrome->ends)) != NULL;)
    {
      (mark->role == CHROME_BEGIN ? open_slice : close_slice) (&self, mark);
      if (self.begins.len > SL_MAX_OPEN_SPANS)
        {
          sl_set_open_spans_error (error);
          return FALSE;
        }
    }

  SL_VEC_FOREACH (begin, &self.begins)
    if (begin->is_open)
      {
        pass_on (&self, &begin->mark, CHROME_UNENDED, G_MININT64);
        sl_tally_add (&chrome->unended, sl_file_place_get_offset (begin->mark.key.place));
      }
  return sl_sorter_check (chrome->ends, error);
}
