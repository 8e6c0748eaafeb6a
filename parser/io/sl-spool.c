#include "io/sl-spool.h"

#include <glib/gi18n-lib.h>

#include "io/sl-block-file.h"
#include "io/sl-error.h"

#define FRAME_SIZE ((gsize) 128 * 1024)
#define RECENT_FRAMES 32
/* No trace repeats itself so much that a gibibyte of it packs into two mebibytes. A small file that does could keep a
 * reader busy for days without ever filling a disk. */
#define FRAMES_JUDGED 8192
#define MAX_RATIO 500

/* Packing a frame takes several times as long as unpacking it did. So frames stay plain until they have taken a share
 * of the disk, unless one that is packed now and then shows that they repeat themselves. */
#define MOST_PLAIN_BYTES ((guint64) 4 * 1024 * 1024 * 1024)
#define PLAIN_SHARE_OF_DISK 16
#define FRAMES_BETWEEN_TRIALS 64
#define REPETITIVE_RATIO 50

typedef struct
{
  guint64 number;
  GBytes *bytes;
} Frame;

/* Two locks, so that what has arrived can be read while another thread waits for more. */
typedef struct
{
  SlSource parent;
  SlBlockFile *file;

  GMutex pump_lock;
  SlStream *stream;
  GError *failure;
  guint64 plain_until; /* the number of the next frame that is packed */
  guint64 judged_from; /* the offset of the frames that are judged next */

  GMutex lock;
  GArray *blocks; /* SlBlock; all but the last hold FRAME_SIZE bytes */
  char *filling;  /* the frame after those. The pump writes past its filled part without this lock */
  gsize n_filled;
  guint64 n_arrived;
  gboolean ended;
  double fraction;
  Frame recent[RECENT_FRAMES]; /* by number, modulo their count */
} Spool;

static void
remember (Spool *self, guint64 number, GBytes *bytes)
{
  Frame *frame = &self->recent[number % RECENT_FRAMES];

  g_clear_pointer (&frame->bytes, g_bytes_unref);
  *frame = (Frame){ number, g_bytes_ref (bytes) };
}

static gboolean
judge_frames (Spool *self, guint64 end, GError **error)
{
  gboolean is_plausible = (end - self->judged_from) * MAX_RATIO >= FRAMES_JUDGED * FRAME_SIZE;

  self->judged_from = end;
  if (!is_plausible)
    g_set_error (error, SL_ERROR, SL_ERROR_LIMIT,
                 _ ("A gibibyte of it repeats itself so much that it packs more than %d to 1, which is the limit. No "
                    "tracer writes that."),
                 MAX_RATIO);
  return is_plausible;
}

static gboolean
write_frame (Spool *self, const char *bytes, gsize size, SlBlock *block, GError **error)
{
  if (self->blocks->len < self->plain_until)
    return sl_block_file_append_plain (self->file, bytes, size, block, error);
  if (!sl_block_file_append (self->file, bytes, size, block, error))
    return FALSE;
  if ((guint64) block->stored_size * REPETITIVE_RATIO > size
      && block->offset + FRAMES_BETWEEN_TRIALS * FRAME_SIZE
             < MIN (sl_block_file_measure_room (self->file) / PLAIN_SHARE_OF_DISK, MOST_PLAIN_BYTES))
    self->plain_until = self->blocks->len + FRAMES_BETWEEN_TRIALS;
  return TRUE;
}

static gboolean
finish_frame (Spool *self, gboolean is_last, GError **error)
{
  SlBlock block;

  if (!write_frame (self, self->filling, self->n_filled, &block, error)
      || (self->blocks->len % FRAMES_JUDGED == 0 && self->blocks->len > 0 && !judge_frames (self, block.offset, error)))
    return FALSE;

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  g_autoptr (GBytes) bytes = g_bytes_new_take (g_steal_pointer (&self->filling), self->n_filled);

  remember (self, self->blocks->len, bytes);
  g_array_append_val (self->blocks, block);
  self->filling = is_last ? NULL : g_malloc (FRAME_SIZE);
  self->n_filled = 0;
  self->ended = is_last;
  return TRUE;
}

/* Takes whatever the stream has now. */
static gboolean
pump (Spool *self, GCancellable *cancellable, GError **error)
{
  gssize got = self->stream->read (self->stream, self->filling + self->n_filled, FRAME_SIZE - self->n_filled,
                                   cancellable, error);

  if (got < 0)
    return FALSE;
  g_mutex_lock (&self->lock);
  self->n_filled += (gsize) got;
  self->n_arrived += (gsize) got;
  self->fraction = self->stream->fraction;
  g_mutex_unlock (&self->lock);
  return (got > 0 && self->n_filled < FRAME_SIZE) || finish_frame (self, got == 0, error);
}

/* Returns -1 if it must wait. */
static gint64
count_arrived (Spool *self, guint64 wanted)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  return self->n_arrived >= wanted || self->ended ? (gint64) self->n_arrived : -1;
}

/* One who is cancelled leaves the stream good for the next. */
static gint64
spool_await (SlSource *source, guint64 size, GCancellable *cancellable, GError **error)
{
  Spool *self = (Spool *) source;
  gint64 n_arrived = count_arrived (self, size);

  if (n_arrived >= 0)
    return n_arrived;

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->pump_lock);

  while ((n_arrived = count_arrived (self, size)) < 0)
    if (self->failure != NULL || !pump (self, cancellable, &self->failure))
      {
        g_propagate_error (error, g_error_matches (self->failure, G_IO_ERROR, G_IO_ERROR_CANCELLED)
                                      ? g_steal_pointer (&self->failure)
                                      : g_error_copy (self->failure));
        break;
      }
  return n_arrived;
}

/* Past the end, a frame is empty. */
static GBytes *
get_frame (Spool *self, guint64 number, GError **error)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  const Frame *frame = &self->recent[number % RECENT_FRAMES];

  if (number >= self->blocks->len)
    return g_bytes_new (self->filling, number == self->blocks->len ? self->n_filled : 0);
  if (frame->bytes != NULL && frame->number == number)
    return g_bytes_ref (frame->bytes);

  SlBlock block = g_array_index (self->blocks, SlBlock, number);
  g_mutex_unlock (&self->lock);
  GBytes *bytes = sl_block_file_read (self->file, &block, error);
  g_mutex_lock (&self->lock);
  if (bytes != NULL)
    remember (self, number, bytes);
  return bytes;
}

static gssize
spool_read (SlSource *source, guint64 offset, void *buffer, gsize size, GCancellable *cancellable, GError **error)
{
  Spool *self = (Spool *) source;
  gsize done = 0;

  while (done < size)
    {
      guint64 number = (offset + done) / FRAME_SIZE;
      gsize skip = (offset + done) % FRAME_SIZE;
      g_autoptr (GBytes) frame =
          spool_await (source, MIN (offset + size, (number + 1) * FRAME_SIZE), cancellable, error) >= 0
              ? get_frame (self, number, error)
              : NULL;
      if (frame == NULL)
        return -1;
      if (skip >= g_bytes_get_size (frame))
        break;

      gsize part = MIN (size - done, g_bytes_get_size (frame) - skip);
      memcpy ((char *) buffer + done, (const char *) g_bytes_get_data (frame, NULL) + skip, part);
      done += part;
    }
  return (gssize) done;
}

static double
spool_fraction (SlSource *source, guint64 offset)
{
  Spool *self = (Spool *) source;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  double arrived = (double) MAX (self->n_arrived, 1);

  if (!self->ended && self->fraction < 0)
    return -1;
  return (self->ended ? 1 : self->fraction) * MIN (1, (double) offset / arrived);
}

static const char *
spool_damage (SlSource *source)
{
  Spool *self = (Spool *) source;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  return self->ended ? sl_stream_get_damage (self->stream) : NULL;
}

static void
spool_clear (SlSource *source)
{
  Spool *self = (Spool *) source;

  for (guint i = 0; i < RECENT_FRAMES; i++)
    g_clear_pointer (&self->recent[i].bytes, g_bytes_unref);
  g_array_unref (self->blocks);
  g_free (self->filling);
  g_clear_error (&self->failure);
  sl_stream_free (self->stream);
  sl_block_file_unref (self->file);
  g_mutex_clear (&self->lock);
  g_mutex_clear (&self->pump_lock);
}

SlSource *
sl_spool_new (SlStream *stream, const char *folder)
{
  static const SlSourceClass class = { spool_read, spool_fraction, spool_damage, spool_clear, spool_await };
  Spool *self = (Spool *) sl_source_new (&class, sizeof (Spool));
  self->file = sl_block_file_new (folder);
  self->parent.is_live = stream->is_live || (stream->packed != NULL && stream->packed->is_live);
  self->stream = stream;
  self->filling = g_malloc (FRAME_SIZE);
  self->blocks = g_array_new (FALSE, FALSE, sizeof (SlBlock));
  g_mutex_init (&self->lock);
  g_mutex_init (&self->pump_lock);
  return &self->parent;
}
