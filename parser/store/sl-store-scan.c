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
  guint subtrace = sl_vec_last (&self->records)->subtrace;

  *sl_vec_push (&self->records) = (SlRecord){
    .info = { .progress = last.progress, .time = { last.time.to, last.time.to } }, .subtrace = subtrace, .closes = TRUE
  };
}

static void
hurry (SlSubtraceReader *reader, guint64 offset, gboolean has_ended)
{
  SlStore *self = reader->store;

  if (!self->options.is_hurried || !reader->source->is_live || self->format->decoder->hurry == NULL
      || !self->format->decoder->hurry (reader->scanner.shared, offset, has_ended))
    return;

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  self->status.is_misread = TRUE;
}

static void
on_segment (SlScanner *scanner, const SlSegmentInfo *info)
{
  SlSubtraceReader *reader = (SlSubtraceReader *) scanner;
  SlStore *self = reader->store;

  /* Only this thread adds records. A writer that is followed must not be left waiting. */
  if (self->records.len == AHEAD && !reader->source->is_live)
    sl_thread_lower_priority ();
  hurry (reader, info->offset + info->size, FALSE);

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  while (self->is_paused && !self->is_scan_awaited && self->records.len == AHEAD)
    sl_store_wait (self, NULL, NULL);
  if (self->records.len == 0)
    self->status.time.from = self->status.time.to = self->origin = info->time.from;
  if (self->records.len == reader->about.first_segment)
    self->origin = MIN (self->origin, info->time.from);
  *sl_vec_push (&self->records) = (SlRecord){ *info, reader->index };
  self->status.n_units += info->unit + 1 - reader->n_units;
  self->status.n_bytes += info->progress - reader->about.n_bytes;
  reader->n_units = info->unit + 1;
  reader->about.n_bytes = info->progress;
  sl_range_include (&reader->about.time, info->time.from, info->time.to);
  sl_range_include (&self->status.time, info->time.from, info->time.to);
  g_cond_broadcast (&self->changed);
}

static void
on_loss (SlScanner *scanner, const char *message, gboolean is_end_of_file)
{
  SlSubtraceReader *reader = (SlSubtraceReader *) scanner;
  SlStore *self = reader->store;
  const char *damage = is_end_of_file ? sl_source_get_damage (reader->source) : NULL;

  if (is_end_of_file && damage == NULL && reader->source->cause_of_cut != NULL)
    message = reader->source->cause_of_cut;
  if (is_end_of_file && sl_source_is_being_written (reader->source))
    message = _ ("The file was still being written, so its unfinished end was left out.");
  /* The cause of the cut is told next, and says it better. */
  if (damage != NULL && damage != message && reader->source->is_live)
    return;

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  if (self->status.is_restored)
    return;
  add_closing_record (self);
  self->status.truncated |= is_end_of_file;
  reader->about.truncated |= is_end_of_file;
  self->n_losses++;
  if (self->loss_messages->len < MAX_LOSS_MESSAGES || is_end_of_file)
    g_ptr_array_add (self->loss_messages, sl_subtrace_reader_dup_message (reader, message));
}

static void
on_wall_clock (SlScanner *scanner, gint64 unix_ns)
{
  SlStore *self = ((SlSubtraceReader *) scanner)->store;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  if (self->subtraces->len == 1)
    self->status.wall_clock = sl_store_reader_at (self, 0)->about.wall_clock = unix_ns;
}

static void
on_sample_period (SlScanner *scanner, gint64 ns)
{
  SlSubtraceReader *reader = (SlSubtraceReader *) scanner;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&reader->store->lock);

  reader->about.sample_period = ns;
}

static void
on_version (SlScanner *scanner, const char *version)
{
  g_atomic_pointer_set (&((SlSubtraceReader *) scanner)->store->version, g_intern_string (version));
}

/* Only those of the first subtrace are kept. */
static void
on_fact (SlScanner *scanner, const char *title, const char *value)
{
  SlStore *self = ((SlSubtraceReader *) scanner)->store;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  gboolean is_last = self->facts->len == 2 * MAX_FACTS;

  if (self->facts->len > 2 * MAX_FACTS || self->status.is_restored || ((SlSubtraceReader *) scanner)->index > 0)
    return;
  g_ptr_array_add (self->facts, g_strdup (is_last ? "…" : title));
  g_ptr_array_add (self->facts, g_strdup (is_last ? _ ("The rest are not shown.") : value));
}

/* Being stopped is no fault: the trace then ends with what was found. */
static gboolean
scan_subtrace (SlSubtraceReader *reader, GError **error)
{
  SlStore *self = reader->store;
  g_autoptr (GError) failure = NULL;

  if (self->format->decoder->scan (reader->source, &reader->scanner, self->scan_cancellable, &failure)
      && sl_source_get_damage (reader->source) != NULL)
    on_loss (&reader->scanner, sl_source_get_damage (reader->source), TRUE);
  if (!g_cancellable_is_cancelled (self->scan_cancellable))
    hurry (reader, 0, TRUE);
  if (failure == NULL || g_cancellable_is_cancelled (self->scan_cancellable))
    return TRUE;

  g_autofree char *message = sl_subtrace_reader_dup_message (reader, failure->message);

  g_set_error_literal (error, failure->domain, failure->code, message);
  return FALSE;
}

static gpointer
scan (gpointer data)
{
  SlStore *self = data;
  g_autoptr (GError) error = NULL;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  for (guint i = 0; i < self->subtraces->len; i++)
    {
      SlSubtraceReader *reader = sl_store_reader_at (self, i);

      reader->about.first_segment = self->records.len;
      g_mutex_unlock (&self->lock);
      if (error == NULL)
        scan_subtrace (reader, &error);
      g_mutex_lock (&self->lock);
      add_closing_record (self);
      reader->about.end_segment = self->records.len;
      g_cond_broadcast (&self->changed);
    }
  if (self->failure == NULL)
    self->failure = g_steal_pointer (&error);
  sl_store_relate_subtraces (self);
  self->status.is_scanned = TRUE;
  self->status.is_live = FALSE;
  g_cond_broadcast (&self->changed);
  return NULL;
}

/* With a link from the disk cache, the scan only fills what the format shares, and unpacks the source. */

static void
on_known_segment (SlScanner *scanner, const SlSegmentInfo *info)
{
  SlSubtraceReader *reader = (SlSubtraceReader *) scanner;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&reader->store->lock);

  reader->rescanned_until = info->offset + info->size;
  g_cond_broadcast (&reader->store->changed);
}

static gpointer
rescan (gpointer data)
{
  SlStore *self = data;

  for (guint i = 0; i < self->subtraces->len; i++)
    {
      g_autoptr (GError) error = NULL;

      scan_subtrace (sl_store_reader_at (self, i), &error);

      g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

      if (self->failure == NULL)
        self->failure = g_steal_pointer (&error);
      sl_store_reader_at (self, i)->rescanned_until = G_MAXUINT64;
      g_cond_broadcast (&self->changed);
    }
  return NULL;
}

void
sl_store_start_scan (SlStore *self)
{
  gboolean is_restored = sl_store_restore_link (self);

  for (guint i = 0; i < self->subtraces->len; i++)
    {
      SlSubtraceReader *reader = sl_store_reader_at (self, i);

      reader->scanner = (SlScanner){ self->options.segment_size,
                                     reader->about.offset,
                                     reader->scanner.shared,
                                     is_restored ? on_known_segment : on_segment,
                                     on_loss,
                                     on_wall_clock,
                                     on_sample_period,
                                     on_version,
                                     on_fact };
      reader->rescanned_until = is_restored ? 0 : G_MAXUINT64;
    }
  self->scan_thread = g_thread_new ("scan", is_restored ? rescan : scan, self);
}

/* Following */

gboolean
sl_store_can_follow (SlStore *self)
{
  return self->format->decoder != NULL;
}

void
sl_store_go_live (SlStore *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  self->status.is_live = !self->status.is_scanned && self->subtraces->len == 1;
  g_cond_broadcast (&self->changed);
}

void
sl_store_stop_following (SlStore *self)
{
  if (sl_store_get_status (self).is_live)
    g_cancellable_cancel (self->scan_cancellable);
}

/* Waiting */

gboolean
sl_store_expect_segment (SlStore *self, guint index, gint64 timeout)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  for (gint64 deadline = g_get_monotonic_time () + timeout; index >= self->records.len && !self->status.is_scanned;)
    if (!g_cond_wait_until (&self->changed, &self->lock, deadline))
      return FALSE;
  return TRUE;
}

static gboolean
await_subtrace (SlStore *self, guint index, GCancellable *cancellable, GError **error)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  if (!self->is_scan_awaited)
    g_cond_broadcast (&self->changed);
  self->is_scan_awaited = TRUE;
  while (sl_store_reader_at (self, index)->about.end_segment == G_MAXUINT)
    if (!sl_store_wait (self, cancellable, error))
      return FALSE;
  return TRUE;
}

gboolean
sl_store_await_subtrace (SlStore *self, guint index, SlSubtrace *subtrace, GCancellable *cancellable, GError **error)
{
  gulong handler = sl_store_wake_on_cancel (self, cancellable);
  gboolean is_done = await_subtrace (self, index, cancellable, error);

  g_cancellable_disconnect (cancellable, handler);
  *subtrace = sl_store_get_subtrace (self, index);
  return is_done;
}

static gboolean
is_found (const SlStore *self, guint index)
{
  const SlRecord *record = index < self->records.len ? &self->records.at[index] : NULL;

  return record != NULL
             ? record->info.offset + record->info.size <= sl_store_reader_at (self, record->subtrace)->rescanned_until
             : self->status.is_scanned || (self->status.is_live && index > 0);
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
