/* An event's label list or, before version 6, the two IDs in its header. */

#pragma once

#include "formats/nettrace/sl-nettrace-wire.h"
#include "model/sl-event.h"

/* It borrows its bytes. A zeroed one is empty. */
typedef struct
{
  /* Each is NULL if it is absent, and the first two also if they are zero. */
  const guint8 *activity;
  const guint8 *related_activity;
  const guint8 *trace_id;
  const guint8 *span_id;

  guint64 traits[SL_N_TRAITS];
  guint overridden; /* as bits */
  SlCursor pairs;   /* from the first key with a value on */
} NtLabels;

#define NT_SPAN_ID_SIZE 8

/* Reads one list. A label of an unknown kind has no known length, so that fails @in. */
void nt_labels_parse (NtLabels *self, SlCursor *in);
void nt_labels_init_for_row (NtLabels *self, const NtRow *row);
/* Of the IDs, up to a NULL. */
extern const char *const nt_id_keys[];

/* Appends the pairs, and perhaps the IDs. */
void nt_labels_list (const NtLabels *self, gboolean with_ids, SlFields *fields);

static inline guint64
nt_labels_choose (const NtLabels *self, const guint64 *usual, SlTrait trait)
{
  return self->overridden & 1u << trait ? self->traits[trait] : usual[trait];
}
