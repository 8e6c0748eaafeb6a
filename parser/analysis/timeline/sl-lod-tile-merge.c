/* Merges tiles row by row, with one chunk of each in memory. */

#include "analysis/timeline/sl-lod-tile.h"

typedef struct
{
  const SlLodTile *tile;
  guint next_chunk;
  SlChunkReader reader;
  guint32 row; /* SL_NONE at the end */
} Input;

static gboolean
advance (Input *input, SlStringPool *names, GError **error)
{
  while (!sl_chunk_reader_next_row (&input->reader))
    {
      if (input->next_chunk == input->tile->chunks.len)
        {
          input->row = SL_NONE;
          return TRUE;
        }
      if (!sl_chunk_reader_open (&input->reader, input->tile, &input->tile->chunks.at[input->next_chunk++], names,
                                 error))
        return FALSE;
    }
  input->row = input->reader.row;
  return TRUE;
}

static SlLodTile *
merge_inputs (Input *inputs, guint n_inputs, SlLodRow *lod_row, SlRange own, SlBlockFile *index, GError **error)
{
  g_autoptr (SlStringPool) names = sl_string_pool_new ();
  g_autoptr (SlLodTileWriter) writer = sl_lod_tile_writer_new (index, names, lod_row->level, own);

  for (guint i = 0; i < n_inputs; i++)
    if (!advance (&inputs[i], names, error))
      return NULL;

  for (;;)
    {
      guint32 row = SL_NONE;
      for (guint i = 0; i < n_inputs; i++)
        row = MIN (row, inputs[i].row);
      if (row == SL_NONE)
        return sl_lod_tile_writer_finish (writer, error);

      sl_lod_row_reset (lod_row, lod_row->level);
      for (guint i = 0; i < n_inputs; i++)
        if (inputs[i].row == row)
          {
            sl_chunk_reader_add_row (&inputs[i].reader, SL_RANGE_ALL, lod_row);
            if (!advance (&inputs[i], names, error))
              return NULL;
          }
      if (!sl_lod_tile_writer_add (writer, row, lod_row, error))
        return NULL;
    }
}

SlLodTile *
sl_lod_tile_merge (SlLodTile *const *tiles, guint n_tiles, guint level, SlRange own, SlBlockFile *index, GError **error)
{
  g_autofree Input *inputs = g_new0 (Input, n_tiles);
  SlLodRow lod_row = { .level = level };

  for (guint i = 0; i < n_tiles; i++)
    inputs[i].tile = tiles[i];

  SlLodTile *merged = merge_inputs (inputs, n_tiles, &lod_row, own, index, error);
  for (guint i = 0; i < n_tiles; i++)
    sl_chunk_reader_clear (&inputs[i].reader);
  sl_lod_row_clear (&lod_row);
  return merged;
}
