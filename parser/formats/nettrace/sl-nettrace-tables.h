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

gpointer nt_tables_load (const SlPart *part, gsize *cost, GError **error);
void nt_tables_clear (NtTables *self);

/* The shelf that has @id for an event at @offset, and the one that has @handle. Both may be NULL. */
const NtShelf *nt_shelves_find (const NtShelves *self, guint32 id, guint64 offset);
const NtShelf *nt_shelves_find_handle (const NtShelves *self, guint32 handle);
