#include "formats/go/old/sl-go-old-wire.h"

enum
{
  TIMED = 1 << 4,
  STACK = 1 << 5,
  COUNT = TIMED - 1, /* of the arguments, the stack among them */
};

static const guint8 shapes[GO_OLD_N_TYPES] = {
  [GO_OLD_BATCH] = 2,
  [GO_OLD_FREQUENCY] = 1,
  [GO_OLD_PROCS] = TIMED | STACK | 2,
  [GO_OLD_PROC_START] = TIMED | 1,
  [GO_OLD_PROC_STOP] = TIMED,
  [GO_OLD_GC_START] = TIMED | STACK | 2,
  [GO_OLD_GC_DONE] = TIMED,
  [GO_OLD_STW_START] = TIMED | 1,
  [GO_OLD_STW_DONE] = TIMED,
  [GO_OLD_SWEEP_START] = TIMED | STACK | 1,
  [GO_OLD_SWEEP_DONE] = TIMED | 2,
  [GO_OLD_CREATE] = TIMED | STACK | 3,
  [GO_OLD_START] = TIMED | 2,
  [GO_OLD_END] = TIMED,
  [GO_OLD_STOP] = TIMED | STACK | 1,
  [GO_OLD_SCHED] = TIMED | STACK | 1,
  [GO_OLD_PREEMPT] = TIMED | STACK | 1,
  [GO_OLD_SLEEP] = TIMED | STACK | 1,
  [GO_OLD_BLOCK] = TIMED | STACK | 1,
  [GO_OLD_UNBLOCK] = TIMED | STACK | 3,
  [GO_OLD_BLOCK_SEND] = TIMED | STACK | 1,
  [GO_OLD_BLOCK_RECEIVE] = TIMED | STACK | 1,
  [GO_OLD_BLOCK_SELECT] = TIMED | STACK | 1,
  [GO_OLD_BLOCK_SYNC] = TIMED | STACK | 1,
  [GO_OLD_BLOCK_COND] = TIMED | STACK | 1,
  [GO_OLD_BLOCK_NET] = TIMED | STACK | 1,
  [GO_OLD_SYSCALL] = TIMED | STACK | 1,
  [GO_OLD_SYSCALL_EXIT] = TIMED | 3,
  [GO_OLD_SYSCALL_BLOCK] = TIMED,
  [GO_OLD_WAITING] = TIMED | 1,
  [GO_OLD_IN_SYSCALL] = TIMED | 1,
  [GO_OLD_HEAP_ALLOC] = TIMED | 1,
  [GO_OLD_HEAP_GOAL] = TIMED | 1,
  [GO_OLD_TIMER_GOROUTINE] = 1,
  [GO_OLD_FUTILE_WAKEUP] = TIMED,
  [GO_OLD_START_LOCAL] = TIMED | 1,
  [GO_OLD_UNBLOCK_LOCAL] = TIMED | STACK | 2,
  [GO_OLD_SYSCALL_EXIT_LOCAL] = TIMED | 2,
  [GO_OLD_START_LABEL] = TIMED | 3,
  [GO_OLD_BLOCK_GC] = TIMED | STACK | 1,
  [GO_OLD_ASSIST_START] = TIMED | STACK | 1,
  [GO_OLD_ASSIST_DONE] = TIMED,
  [GO_OLD_TASK_CREATE] = TIMED | STACK | 4,
  [GO_OLD_TASK_END] = TIMED | STACK | 2,
  [GO_OLD_REGION] = TIMED | STACK | 4,
  [GO_OLD_LOG] = TIMED | STACK | 3,
  [GO_OLD_CPU_SAMPLE] = TIMED | STACK | 4,
};

static inline gboolean
read_body (SlCursor *cursor, GoOldEvent *event)
{
  guint64 size = sl_cursor_varint (cursor);

  event->body = sl_cursor_part (cursor, size);
  return !cursor->failed && size <= GO_OLD_MAX_TEXT;
}

static inline void
read_numbers (SlCursor *cursor, guint shape, GoOldEvent *event)
{
  event->ticks += shape & TIMED ? sl_cursor_varint (cursor) : 0;
  for (guint i = 0; i < (shape & COUNT); i++)
    event->args[i] = sl_cursor_varint (cursor);
  event->stack = shape & STACK ? event->args[(shape & COUNT) - 1] : 0;
}

gboolean
go_old_event_read (SlCursor *cursor, GoOldEvent *event)
{
  guint head = sl_cursor_byte (cursor), n_numbers = (head >> 6) + 1;

  event->type = head & 0x3f;
  if (event->type == GO_OLD_NONE || event->type >= GO_OLD_N_TYPES)
    return FALSE;

  guint shape = shapes[event->type];
  event->is_timed = (shape & TIMED) != 0;
  event->stack = 0;
  if (event->type == GO_OLD_STRING)
    event->args[0] = sl_cursor_varint (cursor);
  if (event->type == GO_OLD_STRING || event->type == GO_OLD_STACK)
    return read_body (cursor, event);

  /* More than three numbers have their length before them. */
  if (n_numbers == 4)
    {
      if (!read_body (cursor, event))
        return FALSE;
      read_numbers (&event->body, shape, event);
      cursor->failed = event->body.failed || sl_cursor_left (&event->body) > 0;
    }
  else if (n_numbers == (shape & COUNT) + (guint) event->is_timed)
    read_numbers (cursor, shape, event);
  else
    return FALSE;

  if (event->type == GO_OLD_BATCH)
    event->ticks = event->args[1];
  return event->type == GO_OLD_LOG ? read_body (cursor, event) : !cursor->failed;
}
