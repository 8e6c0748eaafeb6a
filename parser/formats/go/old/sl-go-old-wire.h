/* The bytes of a trace from Go 1.11 to 1.21. The specification is Go's source, src/internal/trace/internal/tracev1. */

#pragma once

#include "io/sl-cursor.h"

/* The runtime's buffers are no larger. */
#define GO_OLD_MAX_TEXT 65000
#define GO_OLD_MAX_EVENT (GO_OLD_MAX_TEXT + 256)

typedef enum
{
  GO_OLD_NONE,
  GO_OLD_BATCH, /* processor, ticks */
  GO_OLD_FREQUENCY,
  GO_OLD_STACK, /* its body is its ID, its count and its frames */
  GO_OLD_PROCS,
  GO_OLD_PROC_START,
  GO_OLD_PROC_STOP,
  GO_OLD_GC_START,
  GO_OLD_GC_DONE,
  GO_OLD_STW_START, /* kind */
  GO_OLD_STW_DONE,
  GO_OLD_SWEEP_START,
  GO_OLD_SWEEP_DONE,
  GO_OLD_CREATE, /* goroutine, its stack, the creator's stack */
  GO_OLD_START,  /* goroutine, seq */
  GO_OLD_END,
  GO_OLD_STOP,
  GO_OLD_SCHED,
  GO_OLD_PREEMPT,
  GO_OLD_SLEEP,
  GO_OLD_BLOCK,
  GO_OLD_UNBLOCK, /* goroutine, seq, stack */
  GO_OLD_BLOCK_SEND,
  GO_OLD_BLOCK_RECEIVE,
  GO_OLD_BLOCK_SELECT,
  GO_OLD_BLOCK_SYNC,
  GO_OLD_BLOCK_COND,
  GO_OLD_BLOCK_NET,
  GO_OLD_SYSCALL,
  GO_OLD_SYSCALL_EXIT, /* goroutine, seq, its true ticks or 0 */
  GO_OLD_SYSCALL_BLOCK,
  GO_OLD_WAITING,    /* goroutine */
  GO_OLD_IN_SYSCALL, /* goroutine */
  GO_OLD_HEAP_ALLOC,
  GO_OLD_HEAP_GOAL,
  GO_OLD_TIMER_GOROUTINE,
  GO_OLD_FUTILE_WAKEUP,
  GO_OLD_STRING,      /* ID; its body is the text */
  GO_OLD_START_LOCAL, /* these three are the same without seq */
  GO_OLD_UNBLOCK_LOCAL,
  GO_OLD_SYSCALL_EXIT_LOCAL,
  GO_OLD_START_LABEL, /* goroutine, seq, string */
  GO_OLD_BLOCK_GC,
  GO_OLD_ASSIST_START,
  GO_OLD_ASSIST_DONE,
  GO_OLD_TASK_CREATE, /* task, parent, name, stack */
  GO_OLD_TASK_END,
  GO_OLD_REGION,     /* task, whether it is the end, name, stack */
  GO_OLD_LOG,        /* task, category, stack; its body is the message */
  GO_OLD_CPU_SAMPLE, /* its true ticks, processor, goroutine, stack */
  GO_OLD_N_TYPES,
} GoOldType;

typedef struct
{
  GoOldType type;
  gboolean is_timed;
  guint64 ticks; /* it is added to from one event to the next, and a batch sets it */
  guint64 args[4];
  guint64 stack; /* its own, which is also its last argument; or 0 */
  SlCursor body;
} GoOldEvent;

/* Returns FALSE for what is cut off or damaged. The body lies in the cursor's bytes. */
gboolean go_old_event_read (SlCursor *cursor, GoOldEvent *event);
