/* Merges digests row by row, with one chunk of each in memory. */

#include "analysis/timeline/sl-lod-tile.h"

typedef struct
{
  const SlDigest *digest;
  guint next_chunk;
  SlChunkReader reader;
  guint32 row; /* SL_NONE at the end */
} Input;

static gboolean
advance (Input *input, SlNames *names, GError **error)
{
  while (!sl_chunk_reader_next_row (&input->reader))
    {
      if (input->next_chunk == input->digest->chunks.len)
        {
          input->row = SL_NONE;
          return TRUE;
        }
      if (!sl_chunk_reader_open (&input->reader, input->digest, &input->digest->chunks.at[input->next_chunk++], names,
                                 error))
        return FALSE;
    }
  input->row = input->reader.row;
  return TRUE;
}

static SlDigest *
merge_inputs (Input *inputs, guint n_inputs, SlStrip *strip, SlRange own, SlBlockFile *index, GError **error)
{
  g_autoptr (SlNames) names = sl_names_new ();
  g_autoptr (SlDigestWriter) writer = sl_digest_writer_new (index, names, strip->level, own);

  for (guint i = 0; i < n_inputs; i++)
    if (!advance (&inputs[i], names, error))
      return NULL;

  for (;;)
    {
      guint32 row = SL_NONE;
      for (guint i = 0; i < n_inputs; i++)
        row = MIN (row, inputs[i].row);
      if (row == SL_NONE)
        return sl_digest_writer_finish (writer, error);

      sl_strip_reset (strip, strip->level);
      for (guint i = 0; i < n_inputs; i++)
        if (inputs[i].row == row)
          {
            sl_chunk_reader_add_row (&inputs[i].reader, SL_RANGE_ALL, strip);
            if (!advance (&inputs[i], names, error))
              return NULL;
          }
      if (!sl_digest_writer_add (writer, row, strip, error))
        return NULL;
    }
}

SlDigest *
sl_digest_merge (SlDigest *const *digests, guint n_digests, guint level, SlRange own, SlBlockFile *index,
                 GError **error)
{
  g_autofree Input *inputs = g_new0 (Input, n_digests);
  SlStrip strip = { .level = level };

  for (guint i = 0; i < n_digests; i++)
    inputs[i].digest = digests[i];

  SlDigest *merged = merge_inputs (inputs, n_digests, &strip, own, index, error);
  for (guint i = 0; i < n_digests; i++)
    sl_chunk_reader_clear (&inputs[i].reader);
  sl_strip_clear (&strip);
  return merged;
}
