#include "analysis/timeline/sl-view-data.h"

#include "analysis/timeline/sl-lod-builder.h"

/* Zoomed out further than this, the part that the link has not reached stays empty. */
#define MAX_GUESSED_SEGMENTS 6

typedef struct
{
  SlPicture *picture;
  SlSummary *summary;
  SlStore *store;
  const SlViewport *viewport;
  GCancellable *cancellable;
  SlChunkReader reader;
} Query;

static void
query_clear (Query *self)
{
  sl_chunk_reader_clear (&self->reader);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Query, query_clear)

SlPicture *
sl_picture_new (const SlViewport *viewport)
{
  SlPicture *self = g_new0 (SlPicture, 1);

  self->time = (SlRange){ sl_bin_around (viewport->time.from, viewport->level).from,
                          sl_bin_around (viewport->time.to, viewport->level).to };
  self->level = viewport->level;
  self->names = sl_names_new ();
  self->read_until = G_MAXINT64;
  self->segments = SL_RANGE_EMPTY;
  for (guint i = 0; i < viewport->n_rows; i++)
    {
      *sl_id_map_put (&self->by_row, viewport->rows[i]) = i;
      *sl_vec_push (&self->strips) = (SlStrip){ .level = viewport->level };
    }
  return self;
}

const SlStrip *
sl_picture_get_strip (const SlPicture *self, guint32 row)
{
  guint32 index = sl_id_map_get (&self->by_row, row);
  return index != SL_NONE ? &self->strips.at[index] : NULL;
}

const SlLane *
sl_picture_get_lane (const SlPicture *self, guint32 row, int lane)
{
  const SlStrip *strip = sl_picture_get_strip (self, row);
  const SlLane *found = strip != NULL ? sl_strip_find_lane (strip, lane) : NULL;

  return found != NULL && found->items.len > 0 ? found : NULL;
}

void
sl_picture_free (SlPicture *self)
{
  SL_VEC_FOREACH (strip, &self->strips)
    sl_strip_clear (strip);
  sl_vec_clear (&self->strips);
  sl_id_map_clear (&self->by_row);
  sl_names_free (self->names);
  g_free (self);
}

/* A census needs every change since the beginning, which a segment that is only guessed at cannot give. */
static void
add_segment (Query *self, const SlSegment *segment, gboolean is_provisional)
{
  g_auto (SlTracer) tracer = { 0 };

  sl_tracer_init (&tracer, segment, self->viewport->workload, self->picture->names);
  SL_VEC_FOREACH (track, &segment->tracks)
    {
      SlStrip *strip = (SlStrip *) sl_picture_get_strip (self->picture, track->row);
      if (strip != NULL && !(is_provisional && segment->track_types[track->type].shape == SL_TRACK_CENSUS))
        sl_tracer_add_track (&tracer, track, self->picture->time, strip);
    }
}

static gboolean
has_wanted_row (const Query *self, const SlChunk *chunk)
{
  for (guint i = 0; i < self->viewport->n_rows; i++)
    if (self->viewport->rows[i] >= chunk->first_row && self->viewport->rows[i] <= chunk->last_row)
      return TRUE;
  return FALSE;
}

static gboolean
add_digest (Query *self, const SlDigest *digest, GError **error)
{
  SlPicture *picture = self->picture;
  gboolean is_before = digest->extent.to < picture->time.from;

  SL_VEC_FOREACH (chunk, &digest->chunks)
    {
      if ((is_before && !chunk->has_series) || !has_wanted_row (self, chunk))
        continue;
      if (!sl_chunk_reader_open (&self->reader, digest, chunk, picture->names, error))
        return FALSE;
      while (sl_chunk_reader_next_row (&self->reader))
        {
          SlStrip *strip = (SlStrip *) sl_picture_get_strip (picture, self->reader.row);
          if (strip != NULL)
            sl_chunk_reader_add_row (&self->reader, picture->time, strip);
        }
    }
  return TRUE;
}

static gboolean
add_leaf (Query *self, const SlDigest *digest, guint index, GError **error)
{
  SlEffort effort = self->viewport->effort;
  g_autoptr (SlSegment) segment = NULL;

  sl_range_include (&self->picture->segments, index, index);
  if (effort == SL_EFFORT_CACHED)
    segment = sl_store_get_cached_segment (self->store, index);
  else if (effort == SL_EFFORT_DECODE
           && (segment = sl_store_get_segment (self->store, index, self->cancellable, error)) == NULL)
    return FALSE;

  if (segment != NULL)
    {
      add_segment (self, segment, FALSE);
      return TRUE;
    }
  self->picture->is_coarse = TRUE;
  return add_digest (self, digest, error);
}

/* Adds the segments below @length that a node covers. */
static gboolean
add_node (Query *self, guint height, guint index, guint length, GError **error)
{
  guint64 first = (guint64) index << (2 * height), end = ((guint64) index + 1) << (2 * height);
  g_autoptr (SlDigest) digest = end <= length ? sl_summary_get_digest (self->summary, height, index) : NULL;
  SlRange view = self->picture->time;

  G_STATIC_ASSERT (SL_SUMMARY_FAN == 1 << 2);
  if (first >= length || (digest == NULL && height == 0) || (digest != NULL && digest->extent.from > view.to))
    return TRUE;
  if (g_cancellable_set_error_if_cancelled (self->cancellable, error))
    return FALSE;
  if (digest != NULL && (digest->level <= self->picture->level || !sl_range_meets (digest->inexact, view)))
    return add_digest (self, digest, error);
  if (height == 0)
    return add_leaf (self, digest, index, error);

  for (guint child = 0; child < SL_SUMMARY_FAN; child++)
    if (!add_node (self, height - 1, index * SL_SUMMARY_FAN + child, length, error))
      return FALSE;
  return TRUE;
}

/* Another pass may have linked segments that the summary has not reached. Those need no guessing. */
static gboolean
add_guesses (Query *self, guint first, const SlStoreStatus *status, GError **error)
{
  guint visible[MAX_GUESSED_SEGMENTS], n_visible = 0;

  for (guint index = first; index < status->n_segments; index++)
    {
      if (!sl_range_meets (sl_store_get_segment_time (self->store, index), self->picture->time))
        continue;
      if (n_visible == MAX_GUESSED_SEGMENTS)
        return TRUE;
      visible[n_visible++] = index;
    }

  self->picture->is_coarse |= n_visible > 0 && self->viewport->effort != SL_EFFORT_DECODE;
  for (guint i = 0; i < n_visible && self->viewport->effort == SL_EFFORT_DECODE; i++)
    {
      g_autoptr (SlSegment) segment = (visible[i] < status->n_linked ? sl_store_get_segment : sl_store_guess_segment) (
          self->store, visible[i], self->cancellable, error);
      if (segment == NULL)
        return FALSE;
      add_segment (self, segment, TRUE);
    }
  return TRUE;
}

/* While the trace is being read: the spans that are open at the frontier, and a guess at what lies far beyond it. */
static gboolean
add_provisional (Query *self, guint length, const SlStoreStatus *status, GError **error)
{
  const SlViewport *viewport = self->viewport;
  g_autoptr (SlSegment) open = sl_store_peek_open (self->store, viewport->rows, viewport->n_rows);

  self->picture->read_until = status->time.from;
  for (guint index = length - MIN (length, SL_SUMMARY_FAN); index < length; index++)
    self->picture->read_until = MAX (self->picture->read_until, sl_store_get_segment_time (self->store, index).to);
  add_segment (self, open, TRUE);
  return self->picture->time.from <= self->picture->read_until || add_guesses (self, length, status, error);
}

SlPicture *
sl_picture_take (SlSummary *summary, const SlViewport *viewport, GCancellable *cancellable, GError **error)
{
  g_autoptr (SlPicture) self = sl_picture_new (viewport);
  g_auto (Query) query = { self, summary, sl_summary_get_store (summary), viewport, cancellable, { 0 } };
  guint length = sl_summary_get_length (summary), height = 0;
  SlStoreStatus status = sl_store_get_status (query.store);

  while ((guint64) 1 << (2 * height) < length)
    height++;
  if (!add_node (&query, height, 0, length, error))
    return NULL;
  if ((!status.is_scanned || length < status.n_segments) && !add_provisional (&query, length, &status, error))
    return NULL;
  return g_steal_pointer (&self);
}
