/* A source is the bytes of a trace, read by position from any thread.
 *
 * Files are read, never mapped: one that shrinks must give an error and not SIGBUS. */

#pragma once

#include <sys/stat.h>

#include "io/sl-error.h"

typedef struct _SlSource SlSource;

typedef struct
{
  gssize (*read) (SlSource *self, guint64 offset, void *buffer, gsize size, GCancellable *cancellable, GError **error);
  double (*fraction) (SlSource *self, guint64 offset);
  const char *(*damage) (SlSource *self); /* optional */
  void (*clear) (SlSource *self);
  /* Optional. Waits until @size bytes have arrived or no more will, and returns how many have; or -1. */
  gint64 (*await) (SlSource *self, guint64 size, GCancellable *cancellable, GError **error);
  gboolean (*is_being_written) (SlSource *self); /* optional */
} SlSourceClass;

/* The first member of every kind of source. */
struct _SlSource
{
  const SlSourceClass *class;
  gboolean is_live;         /* its bytes come when another program writes them */
  const char *cause_of_cut; /* if its bytes turn out to end early though it knows of no damage; or NULL */
};

SlSource *sl_source_new (const SlSourceClass *class, gsize size);

/* Takes @fd, a regular file of @size bytes. */
SlSource *sl_source_new_for_file (int fd, guint64 size);
/* The same, but a read fails once the file has shrunk or been written anew. */
SlSource *sl_source_new_watching (int fd, const struct stat *status);
/* The same, but it opens @path for each read, so that a trace may be of more files than a process can have open. */
SlSource *sl_source_new_reopening (const char *path, const struct stat *status);
/* The first @sizes bytes of each of @sources, one after another, and then @tail. */
SlSource *sl_source_new_joined (SlSource *const *sources, const guint64 *sizes, guint n_sources, GBytes *tail);
/* The first @size bytes of @first, and then those of @second from @offset on. */
SlSource *sl_source_new_spliced (SlSource *first, guint64 size, SlSource *second, guint64 offset);
SlSource *sl_source_ref (SlSource *self);
void sl_source_unref (SlSource *self);

/* Returns how many bytes were read, fewer than @size only at the end, or -1. Waits for bytes yet to arrive. */
gssize sl_source_read (SlSource *self, guint64 offset, void *buffer, gsize size, GCancellable *cancellable,
                       GError **error);
/* The same, but it waits only for the first @least of them. */
gssize sl_source_read_some (SlSource *self, guint64 offset, void *buffer, gsize least, gsize size,
                            GCancellable *cancellable, GError **error);
/* Reads bytes that are known to have been there. */
gboolean sl_source_read_exactly (SlSource *self, guint64 offset, void *buffer, gsize size, GError **error);
/* Writes such bytes to @out. */
gboolean sl_source_copy (SlSource *self, guint64 offset, guint64 size, GOutputStream *out, GCancellable *cancellable,
                         GError **error);
/* For a reader that does not find what was there before. */
void sl_source_set_changed_error (GError **error);
/* The share of the input that lies before @offset, or a negative number if its length is unknown. */
double sl_source_get_fraction (SlSource *self, guint64 offset);
/* Why the bytes ended early or cannot be trusted, once a read has met the end. NULL if all is well. */
const char *sl_source_get_damage (SlSource *self);

/* Whether its end may be no more than where a writer has got to. */
gboolean sl_source_is_being_written (SlSource *self);

typedef enum
{
  SL_WRITER_UNKNOWN,
  SL_WRITER_ABSENT,
  SL_WRITER_PRESENT
} SlWriter;

/* Whether any process has the file open for writing. @fd must be open only for reading. */
SlWriter sl_file_find_writer (int fd);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlSource, sl_source_unref)
