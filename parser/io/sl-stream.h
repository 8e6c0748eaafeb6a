/* Bytes that come only in order: a pipe, or what a decompressor gives. sl_spool_new() makes a source of them. */

#pragma once

#include "io/sl-source.h"

typedef struct _SlStream SlStream;

struct _SlStream
{
  /* Returns 0 at the end, and -1 if the input cannot be read. Damaged content is an early end, with `damage` set. */
  gssize (*read) (SlStream *self, void *buffer, gsize size, GCancellable *cancellable, GError **error);
  void (*free) (SlStream *self);
  double fraction; /* of the input read so far; negative if unknown */
  char *damage;
  SlSource *packed; /* what it unpacks, or NULL */
  gboolean is_live; /* as a source may be */
};

/* Takes @input. */
SlStream *sl_stream_new_for_input (GInputStream *input);

/* What `perf script` prints of the recording at @path. */
SlStream *sl_stream_new_for_perf (const char *path, GError **error);

/* These take @packed, also when they fail. */
SlStream *sl_stream_new_for_gzip (SlSource *packed);
SlStream *sl_stream_new_for_zstd (SlSource *packed);
SlStream *sl_stream_new_for_zip (SlSource *packed, GCancellable *cancellable, GError **error);

SlStream *sl_stream_new_for_tar (SlSource *packed, GCancellable *cancellable, GError **error);

/* Once it has ended. Damage to an outer layer is the cause of any inside it. */
static inline const char *
sl_stream_get_damage (const SlStream *self)
{
  const char *outer = self->packed != NULL ? sl_source_get_damage (self->packed) : NULL;

  return outer != NULL ? outer : self->damage;
}

static inline void
sl_stream_free (SlStream *self)
{
  G_GNUC_UNUSED g_autoptr (SlSource) packed = self->packed;

  g_free (self->damage);
  self->free (self);
}
