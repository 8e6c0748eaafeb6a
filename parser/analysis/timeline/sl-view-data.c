#include "analysis/timeline/sl-view-data.h"

#include "analysis/timeline/sl-lod-builder.h"

/* Zoomed out further than this, the part that the link has not reached stays empty. */
#define MAX_GUESSED_SEGMENTS 6

typedef struct
{
  SlViewData *view_data;
  SlLodTree *lod_tree;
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

SlViewData *
sl_view_data_new (const SlViewport *viewport)
{
  SlViewData *self = g_new0 (SlViewData, 1);

  self->time = (SlRange){ sl_bin_around (viewport->time.from, viewport->level).from,
                          sl_bin_around (viewport->time.to, viewport->level).to };
  self->level = viewport->level;
  self->names = sl_string_pool_new ();
  self->read_until = G_MAXINT64;
  self->segments = SL_RANGE_EMPTY;
  for (guint i = 0; i < viewport->n_rows; i++)
    {
      *sl_id_map_put (&self->by_row, viewport->rows[i]) = i;
      *sl_vec_push (&self->lod_rows) = (SlLodRow){ .level = viewport->level };
    }
  return self;
}

const SlLodRow *
sl_view_data_get_lod_row (const SlViewData *self, guint32 row)
{
  guint32 index = sl_id_map_get (&self->by_row, row);
  return index != SL_NONE ? &self->lod_rows.at[index] : NULL;
}

const SlLane *
sl_view_data_get_lane (const SlViewData *self, guint32 row, int lane)
{
  const SlLodRow *lod_row = sl_view_data_get_lod_row (self, row);
  const SlLane *found = lod_row != NULL ? sl_lod_row_find_lane (lod_row, lane) : NULL;

  return found != NULL && found->items.len > 0 ? found : NULL;
}

void
sl_view_data_free (SlViewData *self)
{
  SL_VEC_FOREACH (lod_row, &self->lod_rows)
    sl_lod_row_clear (lod_row);
  sl_vec_clear (&self->lod_rows);
  sl_id_map_clear (&self->by_row);
  sl_string_pool_free (self->names);
  g_free (self);
}

/* A state counter needs every change since the beginning, which a segment that is only guessed at cannot give. */
static void
add_segment (Query *self, const SlSegment *segment, gboolean is_provisional)
{
  g_auto (SlLodBuilder) builder = { 0 };

  sl_lod_builder_init (&builder, segment, self->viewport->workload, self->view_data->names);
  SL_VEC_FOREACH (track, &segment->tracks)
    {
      SlLodRow *lod_row = (SlLodRow *) sl_view_data_get_lod_row (self->view_data, track->row);
      if (lod_row != NULL && !(is_provisional && segment->track_types[track->type].shape == SL_TRACK_STATE_COUNTER))
        sl_lod_builder_add_track (&builder, track, self->view_data->time, lod_row);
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
add_tile (Query *self, const SlLodTile *tile, GError **error)
{
  SlViewData *view_data = self->view_data;
  gboolean is_before = tile->extent.to < view_data->time.from;

  SL_VEC_FOREACH (chunk, &tile->chunks)
    {
      if ((is_before && !chunk->has_series) || !has_wanted_row (self, chunk))
        continue;
      if (!sl_chunk_reader_open (&self->reader, tile, chunk, view_data->names, error))
        return FALSE;
      while (sl_chunk_reader_next_row (&self->reader))
        {
          SlLodRow *lod_row = (SlLodRow *) sl_view_data_get_lod_row (view_data, self->reader.row);
          if (lod_row != NULL)
            sl_chunk_reader_add_row (&self->reader, view_data->time, lod_row);
        }
    }
  return TRUE;
}

static gboolean
add_leaf (Query *self, const SlLodTile *tile, guint index, GError **error)
{
  SlEffort effort = self->viewport->effort;
  g_autoptr (SlSegment) segment = NULL;

  sl_range_include (&self->view_data->segments, index, index);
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
  self->view_data->is_coarse = TRUE;
  return add_tile (self, tile, error);
}

/* Adds the segments below @length that a node covers. */
static gboolean
add_node (Query *self, guint height, guint index, guint length, GError **error)
{
  guint64 first = (guint64) index << (2 * height), end = ((guint64) index + 1) << (2 * height);
  g_autoptr (SlLodTile) tile = end <= length ? sl_lod_tree_get_tile (self->lod_tree, height, index) : NULL;
  SlRange view = self->view_data->time;

  G_STATIC_ASSERT (SL_LOD_TREE_FAN == 1 << 2);
  if (first >= length || (tile == NULL && height == 0) || (tile != NULL && tile->extent.from > view.to))
    return TRUE;
  if (g_cancellable_set_error_if_cancelled (self->cancellable, error))
    return FALSE;
  if (tile != NULL && (tile->level <= self->view_data->level || !sl_range_meets (tile->inexact, view)))
    return add_tile (self, tile, error);
  if (height == 0)
    return add_leaf (self, tile, index, error);

  for (guint child = 0; child < SL_LOD_TREE_FAN; child++)
    if (!add_node (self, height - 1, index * SL_LOD_TREE_FAN + child, length, error))
      return FALSE;
  return TRUE;
}

/* Another pass may have linked segments that the level-of-detail tree has not reached. Those need no guessing. */
static gboolean
add_guesses (Query *self, guint first, const SlStoreStatus *status, GError **error)
{
  guint visible[MAX_GUESSED_SEGMENTS], n_visible = 0;

  for (guint index = first; index < status->n_segments; index++)
    {
      if (!sl_range_meets (sl_store_get_segment_time (self->store, index), self->view_data->time))
        continue;
      if (n_visible == MAX_GUESSED_SEGMENTS)
        return TRUE;
      visible[n_visible++] = index;
    }

  self->view_data->is_coarse |= n_visible > 0 && self->viewport->effort != SL_EFFORT_DECODE;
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

  self->view_data->read_until = status->time.from;
  for (guint index = length - MIN (length, SL_LOD_TREE_FAN); index < length; index++)
    self->view_data->read_until = MAX (self->view_data->read_until, sl_store_get_segment_time (self->store, index).to);
  add_segment (self, open, TRUE);
  return self->view_data->time.from <= self->view_data->read_until || status->n_subtraces > 1
         || add_guesses (self, length, status, error);
}

/* Only the few names that are shown are worth putting together. */
static void
add_numbers_to_names (SlViewData *self, SlLane *lane)
{
  SL_VEC_FOREACH (item, &lane->items)
    if (item->number != 0)
      {
        g_autofree char *name = sl_name_with_number (sl_string_pool_get (self->names, item->name), item->number);

        item->name = sl_string_pool_add (self->names, name);
        item->number = 0;
      }
}

SlViewData *
sl_view_data_load (SlLodTree *lod_tree, const SlViewport *viewport, GCancellable *cancellable, GError **error)
{
  g_autoptr (SlViewData) self = sl_view_data_new (viewport);
  g_auto (Query) query = { self, lod_tree, sl_lod_tree_get_store (lod_tree), viewport, cancellable, { 0 } };
  guint length = sl_lod_tree_get_length (lod_tree), height = 0;
  SlStoreStatus status = sl_store_get_status (query.store);

  while ((guint64) 1 << (2 * height) < length)
    height++;
  if (!add_node (&query, height, 0, length, error))
    return NULL;
  if ((!status.is_scanned || length < status.n_segments) && !add_provisional (&query, length, &status, error))
    return NULL;
  SL_VEC_FOREACH (lod_row, &self->lod_rows)
    SL_VEC_FOREACH (lane, &lod_row->lanes)
      if (!sl_lane_is_series (lane->id))
        add_numbers_to_names (self, lane);
  return g_steal_pointer (&self);
}
