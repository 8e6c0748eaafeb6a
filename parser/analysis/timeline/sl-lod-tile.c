/* A chunk is its names, then rows. A row is its number, its size, then lanes. A lane is its ID, its length, then
 * items, each of which starts relative to the one before. */

#include "analysis/timeline/sl-lod-tile.h"

#include "analysis/timeline/sl-lod-builder.h"
#include "base/sl-ref-count.h"

#define CHUNK_SIZE ((gsize) 32 * 1024)

/* In an item's first number, beside its flags and its state. */
#define IS_MERGED 0x10
#define FLAGS_MASK (IS_MERGED - 1)
#define STATE_SHIFT 5
#define CATEGORY_SHIFT 9
#define HAS_CAPTION 0x2000
#define HAS_NUMBER 0x4000

G_STATIC_ASSERT (SL_N_STATES << STATE_SHIFT <= 1 << CATEGORY_SHIFT && SL_N_CATEGORIES << CATEGORY_SHIFT <= HAS_CAPTION);

struct _SlLodTileWriter
{
  const SlStringPool *names;
  SlLodTile *tile;
  SlChunk chunk;
  SlIdMap numbers; /* in names, to those in the chunk */
  GString *texts;
  GString *rows;
  GString *body;
};

static void
tile_clear (gpointer data)
{
  sl_vec_clear (&((SlLodTile *) data)->chunks);
  sl_block_file_unref (((SlLodTile *) data)->file);
}

SL_DEFINE_REF_COUNTED (SlLodTile, sl_lod_tile, tile_clear)

void
sl_lod_tile_save (const SlLodTile *self, GString *out)
{
  sl_put_struct (out, self);
  sl_put_vec (out, &self->chunks);
}

SlLodTile *
sl_lod_tile_restore (SlCursor *in, SlBlockFile *file)
{
  SlLodTile *self = g_atomic_rc_box_new (SlLodTile);

  sl_cursor_struct (in, self);
  sl_cursor_vec (in, &self->chunks);
  self->file = sl_block_file_ref (file);
  return self;
}

SlLodTileWriter *
sl_lod_tile_writer_new (SlBlockFile *index, const SlStringPool *names, guint level, SlRange own)
{
  SlLodTileWriter *self = g_new (SlLodTileWriter, 1);

  *self = (SlLodTileWriter){ .names = names,
                             .tile = g_atomic_rc_box_new (SlLodTile),
                             .texts = g_string_new (NULL),
                             .rows = g_string_new (NULL),
                             .body = g_string_new (NULL) };
  *self->tile = (SlLodTile){
    .level = level, .own = own, .extent = SL_RANGE_EMPTY, .inexact = SL_RANGE_EMPTY, .file = sl_block_file_ref (index)
  };
  return self;
}

void
sl_lod_tile_writer_free (SlLodTileWriter *self)
{
  sl_lod_tile_unref (self->tile);
  sl_id_map_clear (&self->numbers);
  g_string_free (self->texts, TRUE);
  g_string_free (self->rows, TRUE);
  g_string_free (self->body, TRUE);
  g_free (self);
}

static gboolean
flush (SlLodTileWriter *self, GError **error)
{
  if (self->rows->len == 0)
    return TRUE;

  g_autoptr (GString) bytes = g_string_new (NULL);
  sl_put_varint (bytes, self->numbers.len);
  g_string_append_len (bytes, self->texts->str, (gssize) self->texts->len);
  g_string_append_len (bytes, self->rows->str, (gssize) self->rows->len);
  if (!sl_block_file_append_numbers (self->tile->file, bytes->str, bytes->len, &self->chunk.block, error))
    return FALSE;

  *sl_vec_push (&self->tile->chunks) = self->chunk;
  self->chunk = (SlChunk){ 0 };
  sl_id_map_empty (&self->numbers);
  g_string_truncate (self->texts, 0);
  g_string_truncate (self->rows, 0);
  return TRUE;
}

static inline void
put_name (SlLodTileWriter *self, guint32 name)
{
  guint32 *number = sl_id_map_put (&self->numbers, name);

  if (*number == SL_NONE)
    {
      *number = self->numbers.len - 1;
      sl_put_text (self->texts, sl_string_pool_get (self->names, name));
    }
  sl_put_varint (self->body, *number);
}

static void
put_lane (SlLodTileWriter *self, const SlLane *lane)
{
  gboolean is_series = sl_lane_is_series (lane->id);
  SlLodTile *tile = self->tile;
  GString *out = self->body;
  gint64 time = 0;

  self->chunk.has_series |= is_series;
  sl_put_signed (out, lane->id);
  sl_put_varint (out, lane->items.len);
  SL_VEC_FOREACH (item, &lane->items)
    {
      gboolean has_number = !is_series && item->number != 0;

      sl_put_varint (out, (has_number ? HAS_NUMBER : 0) | item->flags | (guint) item->state << STATE_SHIFT
                              | (item->count > 1 ? IS_MERGED : 0) | (guint) item->category << CATEGORY_SHIFT
                              | (item->caption != 0 ? HAS_CAPTION : 0));
      sl_put_signed (out, item->start - time);
      sl_put_varint (out, (guint64) (item->end - item->start));
      if (item->count > 1)
        sl_put_varint (out, item->count);
      if (item->count > 1 || is_series)
        sl_put_signed (out, item->value);
      if (is_series)
        sl_put_signed (out, item->weight);
      else
        {
          put_name (self, item->name);
          put_name (self, item->detail);
        }
      if (item->caption != 0)
        put_name (self, item->caption);
      if (has_number)
        sl_put_varint (out, item->number);
      time = item->end;

      sl_range_include (&tile->extent, item->start, item->end);
      if (item->level != 0)
        {
          SlRange bin = sl_bin_around (item->start, item->level);
          sl_range_include (&tile->inexact, bin.from, bin.to + (is_series ? 0 : bin.to - bin.from + 1));
        }
    }
}

gboolean
sl_lod_tile_writer_add (SlLodTileWriter *self, guint32 row, const SlLodRow *lod_row, GError **error)
{
  if (self->rows->len >= CHUNK_SIZE && !flush (self, error))
    return FALSE;

  g_string_truncate (self->body, 0);
  SL_VEC_FOREACH (lane, &lod_row->lanes)
    if (lane->items.len > 0)
      put_lane (self, lane);
  if (self->body->len == 0)
    return TRUE;

  self->chunk.first_row = self->rows->len == 0 ? row : self->chunk.first_row;
  self->chunk.last_row = row;
  sl_put_varint (self->rows, row);
  sl_put_varint (self->rows, self->body->len);
  g_string_append_len (self->rows, self->body->str, (gssize) self->body->len);
  return TRUE;
}

SlLodTile *
sl_lod_tile_writer_finish (SlLodTileWriter *self, GError **error)
{
  SlLodTile *tile = self->tile;

  if (!flush (self, error))
    return NULL;
  sl_vec_trim (&tile->chunks);
  sl_range_include (&tile->extent, tile->inexact.from, tile->inexact.to);
  return sl_lod_tile_ref (tile);
}

gboolean
sl_chunk_reader_open (SlChunkReader *self, const SlLodTile *tile, const SlChunk *chunk, SlStringPool *names,
                      GError **error)
{
  g_clear_pointer (&self->bytes, g_bytes_unref);
  if ((self->bytes = sl_block_file_read (tile->file, &chunk->block, error)) == NULL)
    return FALSE;

  self->rows = sl_cursor_for_bytes (self->bytes);
  self->level = tile->level;
  self->names = names;
  self->texts.len = self->numbers.len = 0;
  sl_vec_extend (&self->numbers, (guint) sl_cursor_varint (&self->rows));
  while (self->texts.len < self->numbers.len)
    *sl_vec_push (&self->texts) = sl_cursor_text (&self->rows);
  return TRUE;
}

void
sl_chunk_reader_clear (SlChunkReader *self)
{
  g_clear_pointer (&self->bytes, g_bytes_unref);
  sl_vec_clear (&self->texts);
  sl_vec_clear (&self->numbers);
}

gboolean
sl_chunk_reader_next_row (SlChunkReader *self)
{
  if (sl_cursor_left (&self->rows) == 0)
    return FALSE;

  self->row = (guint32) sl_cursor_varint (&self->rows);
  guint64 size = sl_cursor_varint (&self->rows);
  self->body = sl_cursor (sl_cursor_take (&self->rows, size), size);
  return TRUE;
}

static inline guint32
read_name (SlChunkReader *self)
{
  guint64 number = sl_cursor_varint (&self->body);

  if (self->numbers.at[number] == 0)
    self->numbers.at[number] = sl_string_pool_add (self->names, self->texts.at[number]);
  return self->numbers.at[number];
}

static inline void
read_item (SlChunkReader *self, gboolean is_series, SlItem *item)
{
  SlCursor *in = &self->body;
  guint head = (guint) sl_cursor_varint (in);

  item->flags = head & FLAGS_MASK;
  item->state = (guint8) head >> STATE_SHIFT;
  item->category = (guint8) ((head & (HAS_CAPTION - 1)) >> CATEGORY_SHIFT);
  item->start = item->end + sl_cursor_signed (in);
  item->end = item->start + (gint64) sl_cursor_varint (in);
  item->count = head & IS_MERGED ? (guint32) sl_cursor_varint (in) : 1;
  item->value = (head & IS_MERGED) || is_series ? sl_cursor_signed (in) : item->end - item->start;
  item->level = (guint8) ((is_series ? item->end > item->start : item->count > 1) ? self->level : 0);
  if (is_series)
    item->weight = sl_cursor_signed (in);
  else
    {
      item->name = read_name (self);
      item->detail = read_name (self);
      item->caption = head & HAS_CAPTION ? read_name (self) : 0;
      item->number = head & HAS_NUMBER ? sl_cursor_varint (in) : 0;
    }
}

void
sl_chunk_reader_add_row (SlChunkReader *self, SlRange view, SlLodRow *lod_row)
{
  while (sl_cursor_left (&self->body) > 0)
    {
      SlLane *lane = sl_lod_row_get_lane (lod_row, (int) sl_cursor_signed (&self->body));
      SlItem item = { 0 };

      for (guint64 left = sl_cursor_varint (&self->body); left > 0; left--)
        {
          read_item (self, sl_lane_is_series (lane->id), &item);
          sl_lod_row_add_visible (lod_row, lane, &item, view);
        }
    }
}
