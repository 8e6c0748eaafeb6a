/* Tells ThreadSanitizer what GLib's locks, threads and counts order. They are futexes and atomics in a library that it
 * has not instrumented. The linker puts each of these in place of the function that it is named for. */

#include <glib.h>

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
void __tsan_acquire (void *address);
void __tsan_release (void *address);

#define DECLARE(name) __typeof__ (name) __real_##name, __wrap_##name

DECLARE (g_mutex_lock);
DECLARE (g_mutex_unlock);
DECLARE (g_cond_wait);
DECLARE (g_cond_wait_until);
DECLARE (g_thread_new);
DECLARE (g_thread_join);
DECLARE (g_once_impl);
DECLARE (g_atomic_rc_box_release);
DECLARE (g_ref_string_release);
DECLARE (g_bytes_unref);
DECLARE (g_atomic_rc_box_release_full);

void
__wrap_g_mutex_lock (GMutex *mutex)
{
  __real_g_mutex_lock (mutex);
  __tsan_acquire (mutex);
}

void
__wrap_g_mutex_unlock (GMutex *mutex)
{
  __tsan_release (mutex);
  __real_g_mutex_unlock (mutex);
}

void
__wrap_g_cond_wait (GCond *cond, GMutex *mutex)
{
  __tsan_release (mutex);
  __real_g_cond_wait (cond, mutex);
  __tsan_acquire (mutex);
}

gboolean
__wrap_g_cond_wait_until (GCond *cond, GMutex *mutex, gint64 end_time)
{
  __tsan_release (mutex);

  gboolean is_signalled = __real_g_cond_wait_until (cond, mutex, end_time);

  __tsan_acquire (mutex);
  return is_signalled;
}

typedef struct
{
  GThreadFunc func;
  gpointer data;
} Start;

static gpointer
run_thread (gpointer data)
{
  __tsan_acquire (data);

  g_autofree Start *start = data;
  gpointer result = start->func (start->data);

  __tsan_release (g_thread_self ());
  return result;
}

GThread *
__wrap_g_thread_new (const char *name, GThreadFunc func, gpointer data)
{
  Start *start = g_memdup2 (&(Start){ func, data }, sizeof *start);

  __tsan_release (start);
  return __real_g_thread_new (name, run_thread, start);
}

gpointer
__wrap_g_thread_join (GThread *thread)
{
  gpointer result = __real_g_thread_join (g_thread_ref (thread));

  __tsan_acquire (thread);
  g_thread_unref (thread);
  return result;
}

gpointer
__wrap_g_once_impl (GOnce *once, GThreadFunc func, gpointer arg)
{
  gpointer result = __real_g_once_impl (once, func, arg);

  __tsan_release (&once->status);
  __tsan_acquire (&once->status);
  return result;
}

static _Thread_local GDestroyNotify clear_box;

static void
acquire_and_clear (gpointer box)
{
  __tsan_acquire (box);
  if (clear_box != NULL)
    clear_box (box);
}

void
__wrap_g_atomic_rc_box_release_full (gpointer mem_block, GDestroyNotify clear_func)
{
  __tsan_release (mem_block);
  clear_box = clear_func;
  __real_g_atomic_rc_box_release_full (mem_block, acquire_and_clear);
}

void
__wrap_g_atomic_rc_box_release (gpointer mem_block)
{
  __wrap_g_atomic_rc_box_release_full (mem_block, NULL);
}

/* Strings and bytes give no word of which release is the last, so each is ordered after those before it. */
static GMutex *
lock_for (gconstpointer memory)
{
  static GMutex locks[4099];

  return &locks[GPOINTER_TO_SIZE (memory) % G_N_ELEMENTS (locks)];
}

void
__wrap_g_ref_string_release (char *str)
{
  GMutex *lock = lock_for (str);

  __wrap_g_mutex_lock (lock);
  __real_g_ref_string_release (str);
  __wrap_g_mutex_unlock (lock);
}

void
__wrap_g_bytes_unref (GBytes *bytes)
{
  GMutex *lock = lock_for (bytes);

  __wrap_g_mutex_lock (lock);
  __real_g_bytes_unref (bytes);
  __wrap_g_mutex_unlock (lock);
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
