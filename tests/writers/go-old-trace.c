#include "writers/go-old-trace.h"

#include "formats/go/old/sl-go-old-wire.h"

enum
{
  MAIN = 1,
  WORKER,
  FILE_NAME,
  REQUEST,
  HANDLE,
  CATEGORY
};

static void
put_number (GString *out, guint64 number)
{
  for (; number >= 0x80; number >>= 7)
    g_string_append_c (out, (char) (number | 0x80));
  g_string_append_c (out, (char) number);
}

static void
put_text (GString *out, const char *text, gsize size)
{
  put_number (out, size);
  g_string_append_len (out, text, (gssize) size);
}

static void
put_event (GString *out, GoOldType type, const guint64 *numbers, gsize count)
{
  g_autoptr (GString) body = g_string_new (NULL);

  for (gsize i = 0; i < count; i++)
    put_number (body, numbers[i]);
  g_string_append_c (out, (char) (type | MIN (count - 1, 3) << 6));
  if (count > 3)
    put_number (out, body->len);
  g_string_append_len (out, body->str, (gssize) body->len);
}

/* Most events' first number is the time since the last. */
#define PUT(type, ...)                                                                                                 \
  put_event (out, GO_OLD_##type, (const guint64[]){ __VA_ARGS__ },                                                     \
             sizeof ((const guint64[]){ __VA_ARGS__ }) / sizeof (guint64))

static void
put_worker (GString *out)
{
  PUT (BATCH, 1, 1000);
  PUT (PROC_START, 40, 8);
  PUT (START, 10, 2, 1); /* at 50 */
  PUT (SYSCALL, 10, 2);
  PUT (SYSCALL_BLOCK, 5);
  PUT (PROC_STOP, 1);
  PUT (PROC_START, 94, 8);
  PUT (SYSCALL_EXIT, 5, 2, 2, 1150); /* at 165, but it returned at 150 */
  PUT (START, 5, 2, 3);
  PUT (UNBLOCK, 10, 1, 2, 2); /* at 180 */
  PUT (END, 10);
}

static void
put_main (GString *out, guint minor)
{
  PUT (BATCH, 0, 1000);
  PUT (CREATE, 0, 1, 1, 0);
  PUT (PROC_START, 0, 7);
  PUT (START_LOCAL, 0, 1);
  PUT (TASK_CREATE, 10, 5, 0, REQUEST, 1);
  PUT (REGION, 10, 5, 0, HANDLE, 1); /* at 20 */
  PUT (CREATE, 10, 2, 2, 1);
  PUT (LOG, 5, 5, CATEGORY, 1);
  put_text (out, "hello", 5);
  PUT (BLOCK_RECEIVE, 5, 1); /* at 40 */
  PUT (START, 160, 1, 3);    /* at 200 */
  PUT (GC_START, 5, 0, 1);
  PUT (STW_START, 1, minor >= 21 ? 2 : 1);
  PUT (STW_DONE, 4);
  PUT (GC_DONE, 5);
  PUT (REGION, 5, 5, 1, HANDLE, 1); /* at 220 */
  PUT (TASK_END, 10, 5, 1);
  PUT (SCHED, 10, 1);
}

GBytes *
go_old_trace_write (guint minor, gsize *events_end)
{
  static const char *const strings[] = {
    [MAIN] = "main.main", "main.worker", "main.go", "request", "handle", "greeting"
  };
  GString *out = g_string_new (NULL);

  g_string_printf (out, "go 1.%u trace%c%c%c", minor, 0, 0, 0);
  put_worker (out);
  put_main (out, minor);
  for (guint id = MAIN; id < G_N_ELEMENTS (strings); id++)
    {
      PUT (STRING, id);
      put_text (out, strings[id], strlen (strings[id]));
    }
  PUT (FREQUENCY, 1000000000);
  if (events_end != NULL)
    *events_end = out->len;
  PUT (STACK, 1, 1, 0x1000, MAIN, FILE_NAME, 10);
  PUT (STACK, 2, 1, 0x2000, WORKER, FILE_NAME, 20);
  return g_string_free_to_bytes (out);
}
