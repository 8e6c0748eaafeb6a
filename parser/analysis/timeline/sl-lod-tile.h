/* The strips of all rows for some segments at one level, in the index. They lie in compressed chunks of a few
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
} SlDigest;

SlDigest *sl_digest_ref (SlDigest *self);
void sl_digest_unref (SlDigest *self);

/* Of its file, nothing is saved. */
void sl_digest_save (const SlDigest *self, GString *out);
SlDigest *sl_digest_restore (SlCursor *in, SlBlockFile *file);

/* @level must be no finer than any of theirs. */
SlDigest *sl_digest_merge (SlDigest *const *digests, guint n_digests, guint level, SlRange own, SlBlockFile *index,
                           GError **error);

typedef struct _SlDigestWriter SlDigestWriter;

/* Items' names are numbers in @names. */
SlDigestWriter *sl_digest_writer_new (SlBlockFile *index, const SlNames *names, guint level, SlRange own);
void sl_digest_writer_free (SlDigestWriter *self);
/* Rows must come in rising order. */
gboolean sl_digest_writer_add (SlDigestWriter *self, guint32 row, const SlStrip *strip, GError **error);
SlDigest *sl_digest_writer_finish (SlDigestWriter *self, GError **error);

/* Goes through the rows of a chunk. A zeroed one has none. */
typedef struct
{
  guint32 row;

  /*< private >*/
  GBytes *bytes;
  SlCursor rows;
  SlCursor body;
  guint level;
  SlNames *names;
  SL_VEC (const char *) texts;
  SL_VEC (guint32) numbers; /* of texts in names; 0 until looked up */
} SlChunkReader;

gboolean sl_chunk_reader_open (SlChunkReader *self, const SlDigest *digest, const SlChunk *chunk, SlNames *names,
                               GError **error);
void sl_chunk_reader_clear (SlChunkReader *self);
gboolean sl_chunk_reader_next_row (SlChunkReader *self);
/* Adds what the present row shows in @view. */
void sl_chunk_reader_add_row (SlChunkReader *self, SlRange view, SlStrip *strip);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlDigest, sl_digest_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlDigestWriter, sl_digest_writer_free)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (SlChunkReader, sl_chunk_reader_clear)
