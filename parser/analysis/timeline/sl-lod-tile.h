/* The LOD rows of all rows for some segments at one level, in the index. They lie in compressed chunks of a few
 * thousand items, by row, so that a view reads little more than its own rows. */

#pragma once

#include "analysis/timeline/sl-lod-row.h"
#include "base/sl-string-pool.h"
#include "io/sl-block-file.h"
#include "io/sl-cursor.h"

typedef struct
{
  SlBlock block;
  guint32 first_row;
  guint32 last_row;
  gboolean has_series;
} SlChunk;

/* Immutable and shared, once it is written. */
typedef struct
{
  guint level;
  SlRange own;     /* the times of its segments' events */
  SlRange extent;  /* of all its items, which may begin much earlier */
  SlRange inexact; /* the bins that hold merged items. Elsewhere it is exact at any zoom */
  SL_VEC (SlChunk) chunks;
  SlBlockFile *file;
} SlLodTile;

SlLodTile *sl_lod_tile_ref (SlLodTile *self);
void sl_lod_tile_unref (SlLodTile *self);

/* Of its file, nothing is saved. */
void sl_lod_tile_save (const SlLodTile *self, GString *out);
SlLodTile *sl_lod_tile_restore (SlCursor *in, SlBlockFile *file);

/* @level must be no finer than any of theirs. */
SlLodTile *sl_lod_tile_merge (SlLodTile *const *tiles, guint n_tiles, guint level, SlRange own, SlBlockFile *index,
                              GError **error);

typedef struct _SlLodTileWriter SlLodTileWriter;

/* Items' names are numbers in @names. */
SlLodTileWriter *sl_lod_tile_writer_new (SlBlockFile *index, const SlStringPool *names, guint level, SlRange own);
void sl_lod_tile_writer_free (SlLodTileWriter *self);
/* Rows must come in rising order. */
gboolean sl_lod_tile_writer_add (SlLodTileWriter *self, guint32 row, const SlLodRow *lod_row, GError **error);
SlLodTile *sl_lod_tile_writer_finish (SlLodTileWriter *self, GError **error);

/* Goes through the rows of a chunk. A zeroed one has none. */
typedef struct
{
  guint32 row;

  /*< private >*/
  GBytes *bytes;
  SlCursor rows;
  SlCursor body;
  guint level;
  SlStringPool *names;
  SL_VEC (const char *) texts;
  SL_VEC (guint32) numbers; /* of texts in names; 0 until looked up */
} SlChunkReader;

gboolean sl_chunk_reader_open (SlChunkReader *self, const SlLodTile *tile, const SlChunk *chunk, SlStringPool *names,
                               GError **error);
void sl_chunk_reader_clear (SlChunkReader *self);
gboolean sl_chunk_reader_next_row (SlChunkReader *self);
/* Adds what the present row shows in @view. */
void sl_chunk_reader_add_row (SlChunkReader *self, SlRange view, SlLodRow *lod_row);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlLodTile, sl_lod_tile_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlLodTileWriter, sl_lod_tile_writer_free)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (SlChunkReader, sl_chunk_reader_clear)
