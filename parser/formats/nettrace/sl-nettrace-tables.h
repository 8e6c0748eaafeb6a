/* What the segments of one unit share: where its blocks lie. */

#pragma once

#include "formats/nettrace/sl-nettrace-private.h"

/* A block of stacks or of label lists. */
typedef struct
{
  NtBlock block;
  guint32 first_handle; /* its rows' numbers in the unit, from 1 on, which unlike IDs are never used twice */
  guint32 run;          /* the first block from which IDs rise up to this one */
} NtShelf;

typedef SL_VEC (NtShelf) NtShelves;

typedef struct
{
  SL_VEC (NtBlock) events;
  SL_VEC (NtBlock) marks; /* sequence points, and removals of threads */
  NtShelves stacks;
  NtShelves labels;
  guint n_unknown;
  guint n_faulty;
} NtTables;

gpointer nt_tables_load (const SlDecoderInput *input, gsize *cost, GError **error);
void nt_tables_clear (NtTables *self);

/* The last search, which the next mostly repeats. A zeroed one is none. */
typedef struct
{
  guint64 offset;
  const NtShelf *shelf;
} NtShelfHint;

const NtShelf *nt_shelves_search (const NtShelves *self, guint32 id, guint64 offset, NtShelfHint *hint);

/* The shelf that has @id for an event at @offset, or NULL. */
static inline const NtShelf *
nt_shelves_find (const NtShelves *self, guint32 id, guint64 offset, NtShelfHint *hint)
{
  if (G_LIKELY (hint->offset == offset && id - hint->shelf->block.rows.first_id < hint->shelf->block.rows.count))
    return hint->shelf;
  return nt_shelves_search (self, id, offset, hint);
}

/* The one that has @handle, or NULL. */
const NtShelf *nt_shelves_find_handle (const NtShelves *self, guint32 handle);
