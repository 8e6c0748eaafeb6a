/* The thread that finds a trace's segments. */

#include <glib/gi18n-lib.h>
#include <sys/resource.h>

#include "store/sl-store-private.h"

#define MAX_LOSS_MESSAGES 10
#define MAX_FACTS 100
/* The scan is far faster than decoding. With so many segments it is ahead, and need not hurry. */
#define AHEAD 16

/* Only on Linux does a thread have a priority of its own. */
void
sl_thread_lower_priority (void)
{
#ifdef __linux__
  setpriority (PRIO_PROCESS, 0, MIN (getpriority (PRIO_PROCESS, 0) + 10, 19));
#endif
}

static void
add_closing_record (SlStore *self)
{
  if (self->records.len == 0 || sl_vec_last (&self->records)->closes)
    return;

  SlSegmentInfo last = sl_vec_last (&self->records)->info;
  *sl_vec_push (&self->records) =
      (SlRecord){ .info = { .progress = last.progress, .time = { last.time.to, last.time.to } }, .closes = TRUE };
}

static void
on_segment (SlScanner *scanner, const SlSegmentInfo *info)
{
  SlStore *self = (SlStore *) scanner;

  /* Only this thread adds records. */
  if (self->records.len == AHEAD)
    sl_thread_lower_priority ();

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  while (self->is_paused && self->records.len == AHEAD)
    sl_store_wait (self, NULL, NULL);
  if (self->records.len == 0)
    self->status.time.from = self->status.time.to = self->origin = info->time.from;
  *sl_vec_push (&self->records) = (SlRecord){ .info = *info };
  self->status.n_units = info->unit + 1;
  sl_range_include (&self->status.time, info->time.from, info->time.to);
  g_cond_broadcast (&self->changed);
}

static void
on_loss (SlScanner *scanner, const char *message, gboolean is_end_of_file)
{
  SlStore *self = (SlStore *) scanner;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  if (self->status.is_restored)
    return;
  add_closing_record (self);
  self->status.truncated |= is_end_of_file;
  self->n_losses++;
  if (self->loss_messages->len < MAX_LOSS_MESSAGES || is_end_of_file)
    g_ptr_array_add (self->loss_messages, g_strdup (message));
}

static void
on_wall_clock (SlScanner *scanner, gint64 unix_ns)
{
  SlStore *self = (SlStore *) scanner;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  self->status.wall_clock = unix_ns;
}

static void
on_sample_period (SlScanner *scanner, gint64 ns)
{
  SlStore *self = (SlStore *) scanner;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  self->status.sample_period = ns;
}

static void
on_version (SlScanner *scanner, const char *version)
{
  g_atomic_pointer_set (&((SlStore *) scanner)->version, g_intern_string (version));
}

static void
on_fact (SlScanner *scanner, const char *title, const char *value)
{
  SlStore *self = (SlStore *) scanner;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  gboolean is_last = self->facts->len == 2 * MAX_FACTS;

  if (self->facts->len > 2 * MAX_FACTS || self->status.is_restored)
    return;
  g_ptr_array_add (self->facts, g_strdup (is_last ? "…" : title));
  g_ptr_array_add (self->facts, g_strdup (is_last ? _ ("The rest are not shown.") : value));
}

static gpointer
scan (gpointer data)
{
  SlStore *self = data;
  g_autoptr (GError) error = NULL;

  if (self->format->decoder->scan (self->source, &self->scanner, self->scan_cancellable, &error)
      && sl_source_get_damage (self->source) != NULL)
    on_loss (&self->scanner, sl_source_get_damage (self->source), TRUE);

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  add_closing_record (self);
  if (self->failure == NULL)
    self->failure = g_steal_pointer (&error);
  self->status.is_scanned = TRUE;
  g_cond_broadcast (&self->changed);
  return NULL;
}

/* With a link from the disk cache, the scan only fills what the format shares, and unpacks the source. */

static void
on_known_segment (SlScanner *scanner, const SlSegmentInfo *info)
{
  SlStore *self = (SlStore *) scanner;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  self->rescanned_until = info->offset + info->size;
  g_cond_broadcast (&self->changed);
}

static gpointer
rescan (gpointer data)
{
  SlStore *self = data;
  g_autoptr (GError) error = NULL;

  self->format->decoder->scan (self->source, &self->scanner, self->scan_cancellable, &error);

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  self->failure = g_steal_pointer (&error);
  self->rescanned_until = G_MAXUINT64;
  g_cond_broadcast (&self->changed);
  return NULL;
}

void
sl_store_start_scan (SlStore *self, gpointer shared)
{
  gboolean is_restored = sl_store_restore_link (self);

  self->scanner = (SlScanner){ self->options.segment_size,
                               shared,
                               is_restored ? on_known_segment : on_segment,
                               on_loss,
                               on_wall_clock,
                               on_sample_period,
                               on_version,
                               on_fact };
  self->rescanned_until = is_restored ? 0 : G_MAXUINT64;
  self->scan_thread = g_thread_new ("scan", is_restored ? rescan : scan, self);
}

static gboolean
is_found (const SlStore *self, guint index)
{
  const SlSegmentInfo *info = index < self->records.len ? &self->records.at[index].info : NULL;

  return info != NULL ? info->offset + info->size <= self->rescanned_until : self->status.is_scanned;
}

static gboolean
await_segment (SlStore *self, guint index, gboolean *exists, GCancellable *cancellable, GError **error)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  while (!is_found (self, index))
    if (!sl_store_wait (self, cancellable, error))
      return FALSE;
  *exists = index < self->records.len;
  if (!*exists && self->failure != NULL)
    {
      g_propagate_error (error, g_error_copy (self->failure));
      return FALSE;
    }
  return !g_cancellable_set_error_if_cancelled (cancellable, error);
}

gboolean
sl_store_await_segment (SlStore *self, guint index, gboolean *exists, GCancellable *cancellable, GError **error)
{
  gulong handler = sl_store_wake_on_cancel (self, cancellable);
  gboolean is_done = await_segment (self, index, exists, cancellable, error);

  g_cancellable_disconnect (cancellable, handler);
  return is_done;
}
