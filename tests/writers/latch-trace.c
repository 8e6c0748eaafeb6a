#include "writers/latch-trace.h"

#include "writers/go-writer.h"

#define US G_GUINT64_CONSTANT (1000)
#define MS (1000 * US)

static void
restate (GoWriter *w, guint64 time)
{
  for (guint64 thread = 2; thread-- > 0;)
    {
      go_writer_set_thread (w, thread);
      EVENT (w, time, EV_PROC_STATUS, thread, 1);
      EVENT (w, time, EV_STATUS, thread + 1, thread, IS_RUNNING);
    }
}

/* Returns when goroutine 1 runs again, 5 µs after it is woken. */
static guint64
contend (GoWriter *w, guint64 time, guint64 task, guint64 *seq)
{
  guint64 woken = time + 30 * MS + (task - 1) * 10 * US;

  EVENT (w, time, EV_BLOCK, go_writer_string (w, "sync"), go_writer_stack (w, "sync.(*Mutex).Lock main.get"));
  go_writer_set_thread (w, 1);
  EVENT (w, time + US, EV_REGION_BEGIN, task, go_writer_string (w, "compact"), 0);
  EVENT (w, time + 2 * US, EV_LOG, task, go_writer_string (w, "level"), go_writer_string (w, "3"), 0);
  END (w, woken - US, "compact");
  EVENT (w, woken, EV_UNBLOCK, 1, *seq + 1, go_writer_stack (w, "sync.(*Mutex).Unlock main.compactor"));
  go_writer_set_thread (w, 0);
  EVENT (w, woken + 5 * US, EV_START, 1, *seq + 2);
  *seq += 2;
  EVENT (w, woken + 5 * US, EV_LOG, task, go_writer_string (w, "slow"), go_writer_string (w, "compaction"), 0);
  return woken + 5 * US;
}

GBytes *
write_latch_trace (gboolean is_new)
{
  GoWriter *w = go_writer_new (26, NULL);
  guint64 seq = 0;

  go_writer_set_batch_size (w, 300);
  for (guint64 i = 0; i < 200; i++)
    {
      guint64 start = i * 50 * MS, time = start + 10 * US;

      if (i % 64 == 0)
        {
          if (i > 0)
            go_writer_end_generation (w);
          restate (w, start);
          seq = 0;
        }
      EVENT (w, start, EV_TASK_BEGIN, i + 1, 0, go_writer_string (w, "request"), 0);
      EVENT (w, start, EV_REGION_BEGIN, i + 1, go_writer_string (w, "get"), 0);
      EVENT (w, start, EV_REGION_BEGIN, i + 1, go_writer_string (w, "latch"), 0);
      if (is_new && i % 10 == 9)
        time = contend (w, time, i + 1, &seq);
      END (w, time, "latch");
      BEGIN (w, time, "read");
      time += !is_new && i < 10 ? 40 * MS : MS + i % 5 * 100 * US;
      END (w, time, "read");
      END (w, time, "get");
      EVENT (w, time, EV_TASK_END, i + 1, 0);
      BEGIN (w, start + 45 * MS, "put");
      END (w, start + 46 * MS, "put");
    }
  if (is_new)
    BEGIN (w, 9997 * MS, "get");
  EVENT (w, 10000 * MS, EV_HEAP_ALLOC, 1);
  return go_writer_finish (w);
}
