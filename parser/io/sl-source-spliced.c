#include "io/sl-source.h"

typedef struct
{
  SlSource parent;
  SlSource *first, *second;
  guint64 size;   /* of the first's part */
  guint64 offset; /* of the second's */
} Spliced;

static gssize
spliced_read (SlSource *source, guint64 offset, void *buffer, gsize size, GCancellable *cancellable, GError **error)
{
  const Spliced *self = (const Spliced *) source;
  gsize in_first = (gsize) MIN (size, self->size - MIN (offset, self->size));

  if (!sl_source_read_exactly (self->first, offset, buffer, in_first, error))
    return -1;

  gssize got = sl_source_read (self->second, MAX (offset, self->size) - self->size + self->offset,
                               (char *) buffer + in_first, size - in_first, cancellable, error);

  return got >= 0 ? (gssize) in_first + got : -1;
}

/* The two are taken to be of one size. */
static double
spliced_fraction (SlSource *source, guint64 offset)
{
  const Spliced *self = (const Spliced *) source;

  return offset < self->size
             ? (double) offset / (double) self->size / 2
             : (1 + MAX (sl_source_get_fraction (self->second, offset - self->size + self->offset), 0)) / 2;
}

static const char *
spliced_damage (SlSource *source)
{
  return sl_source_get_damage (((Spliced *) source)->second);
}

static void
spliced_clear (SlSource *source)
{
  sl_source_unref (((Spliced *) source)->first);
  sl_source_unref (((Spliced *) source)->second);
}

SlSource *
sl_source_new_spliced (SlSource *first, guint64 size, SlSource *second, guint64 offset)
{
  static const SlSourceClass class = { spliced_read, spliced_fraction, spliced_damage, spliced_clear };
  Spliced *self = (Spliced *) sl_source_new (&class, sizeof (Spliced));

  *self = (Spliced){ self->parent, sl_source_ref (first), sl_source_ref (second), size, offset };
  return &self->parent;
}
