/* The bytes of a Go trace: batches and events. The specification is Go's own source, src/internal/trace. */

#pragma once

#include "io/sl-cursor.h"
#include "io/sl-source.h"

#define GO_HEADER_SIZE 16
#define GO_MAX_BATCH_SIZE 65536
#define GO_MAX_BATCH_HEADER_SIZE (2 + 4 * SL_VARINT_MAX)
#define GO_MAX_ARGUMENTS 4

typedef enum
{
  GO_UNREADABLE, /* no real event: the rest of a batch cannot be read, so the thread's goroutine is no longer known */
  GO_BATCH,
  GO_STACKS,
  GO_STACK,
  GO_STRINGS,
  GO_STRING,
  GO_CPU_SAMPLES,
  GO_CPU_SAMPLE,
  GO_FREQUENCY,
  GO_PROCS_CHANGE,     /* how many, stack */
  GO_PROC_START,       /* processor, seq */
  GO_PROC_STATUS = 13, /* processor, status */
  GO_CREATE,           /* goroutine, its stack, the creator's stack */
  GO_CREATE_SYSCALL,   /* goroutine */
  GO_START,            /* goroutine, seq */
  GO_DESTROY,
  GO_DESTROY_SYSCALL,
  GO_STOP,          /* reason, stack */
  GO_BLOCK,         /* reason, stack */
  GO_UNBLOCK,       /* goroutine, seq, stack */
  GO_SYSCALL_BEGIN, /* processor's seq, stack */
  GO_SYSCALL_END,
  GO_SYSCALL_END_BLOCKED,
  GO_STATUS,    /* goroutine, thread, status */
  GO_STW_BEGIN, /* reason, stack */
  GO_STW_END,
  GO_GC_ACTIVE,         /* seq */
  GO_GC_BEGIN,          /* seq, stack */
  GO_GC_END,            /* seq */
  GO_ASSIST_BEGIN = 35, /* stack */
  GO_ASSIST_END,
  GO_HEAP_ALLOC,     /* bytes */
  GO_HEAP_GOAL,      /* bytes */
  GO_LABEL,          /* string */
  GO_TASK_BEGIN,     /* task, parent, name, stack */
  GO_TASK_END,       /* task, stack */
  GO_REGION_BEGIN,   /* task, name, stack */
  GO_REGION_END,     /* task, name, stack */
  GO_LOG,            /* task, category, message, stack */
  GO_SWITCH,         /* goroutine, seq */
  GO_SWITCH_DESTROY, /* goroutine, seq */
  GO_CREATE_BLOCKED, /* as GO_CREATE */
  GO_STATUS_STACK,   /* as GO_STATUS, then stack */
  GO_EXPERIMENTAL_BATCH,
  GO_SYNC,
  GO_CLOCK_SNAPSHOT,
  GO_END_OF_GENERATION,
} GoEventType;

typedef enum
{
  GO_STATUS_UNKNOWN,
  GO_STATUS_RUNNABLE,
  GO_STATUS_RUNNING,
  GO_STATUS_SYSCALL,
  GO_STATUS_WAITING,
} GoStatus;

static inline gboolean
go_status_is_valid (guint64 status)
{
  return status >= GO_STATUS_RUNNABLE && status <= GO_STATUS_WAITING;
}

typedef struct
{
  const char *name;                     /* NULL for a byte that begins no timed event */
  guint8 n_arguments;                   /* after the time */
  guint8 strings;                       /* which of them are IDs of strings, as bits */
  guint8 stacks;                        /* and of stacks */
  const char *fields[GO_MAX_ARGUMENTS]; /* their names, but for the event's own stack */
} GoEventSpec;

#define GO_ARG(n) (1 << (n))

/* It stands here so that the compiler can read the row of a type that it knows. */
static const GoEventSpec go_event_specs[256] = {
  [GO_PROCS_CHANGE] = { "ProcsChange", 2, 0, GO_ARG (1), { "procs" } },
  [10] = { "ProcStart", 2, 0, 0, { "p", "p_seq" } },
  [11] = { "ProcStop", 0, 0, 0 },
  [12] = { "ProcSteal", 3, 0, 0, { "p", "p_seq", "m" } },
  [13] = { "ProcStatus", 2, 0, 0, { "p", "status" } },
  [GO_CREATE] = { "GoCreate", 3, 0, GO_ARG (1) | GO_ARG (2), { "new_g", "new_function" } },
  [GO_CREATE_SYSCALL] = { "GoCreateSyscall", 1, 0, 0, { "new_g" } },
  [GO_START] = { "GoStart", 2, 0, 0, { "g", "seq" } },
  [GO_DESTROY] = { "GoDestroy", 0, 0, 0 },
  [GO_DESTROY_SYSCALL] = { "GoDestroySyscall", 0, 0, 0 },
  [GO_STOP] = { "GoStop", 2, GO_ARG (0), GO_ARG (1), { "reason" } },
  [GO_BLOCK] = { "GoBlock", 2, GO_ARG (0), GO_ARG (1), { "reason" } },
  [GO_UNBLOCK] = { "GoUnblock", 3, 0, GO_ARG (2), { "g", "seq" } },
  [GO_SYSCALL_BEGIN] = { "GoSyscallBegin", 2, 0, GO_ARG (1), { "p_seq" } },
  [GO_SYSCALL_END] = { "GoSyscallEnd", 0, 0, 0 },
  [GO_SYSCALL_END_BLOCKED] = { "GoSyscallEndBlocked", 0, 0, 0 },
  [GO_STATUS] = { "GoStatus", 3, 0, 0, { "g", "m", "status" } },
  [GO_STW_BEGIN] = { "STWBegin", 2, GO_ARG (0), GO_ARG (1), { "kind" } },
  [GO_STW_END] = { "STWEnd", 0, 0, 0 },
  [GO_GC_ACTIVE] = { "GCActive", 1, 0, 0, { "seq" } },
  [GO_GC_BEGIN] = { "GCBegin", 2, 0, GO_ARG (1), { "seq" } },
  [GO_GC_END] = { "GCEnd", 1, 0, 0, { "seq" } },
  [31] = { "GCSweepActive", 1, 0, 0, { "p" } },
  [32] = { "GCSweepBegin", 1, 0, GO_ARG (0) },
  [33] = { "GCSweepEnd", 2, 0, 0, { "swept", "reclaimed" } },
  [34] = { "GCMarkAssistActive", 1, 0, 0, { "g" } },
  [GO_ASSIST_BEGIN] = { "GCMarkAssistBegin", 1, 0, GO_ARG (0) },
  [GO_ASSIST_END] = { "GCMarkAssistEnd", 0, 0, 0 },
  [GO_HEAP_ALLOC] = { "HeapAlloc", 1, 0, 0, { "bytes" } },
  [GO_HEAP_GOAL] = { "HeapGoal", 1, 0, 0, { "bytes" } },
  [GO_LABEL] = { "GoLabel", 1, GO_ARG (0), 0, { "label" } },
  [GO_TASK_BEGIN] = { "UserTaskBegin", 4, GO_ARG (2), GO_ARG (3), { "task", "parent", "name" } },
  [GO_TASK_END] = { "UserTaskEnd", 2, 0, GO_ARG (1), { "task" } },
  [GO_REGION_BEGIN] = { "UserRegionBegin", 3, GO_ARG (1), GO_ARG (2), { "task", "name" } },
  [GO_REGION_END] = { "UserRegionEnd", 3, GO_ARG (1), GO_ARG (2), { "task", "name" } },
  [GO_LOG] = { "UserLog", 4, GO_ARG (1) | GO_ARG (2), GO_ARG (3), { "task", "category", "message" } },
  [GO_SWITCH] = { "GoSwitch", 2, 0, 0, { "g", "seq" } },
  [GO_SWITCH_DESTROY] = { "GoSwitchDestroy", 2, 0, 0, { "g", "seq" } },
  [GO_CREATE_BLOCKED] = { "GoCreateBlocked", 3, 0, GO_ARG (1) | GO_ARG (2), { "new_g", "new_function" } },
  [GO_STATUS_STACK] = { "GoStatusStack", 4, 0, GO_ARG (3), { "g", "m", "status" } },
  /* GODEBUG=traceallocfree=1 */
  [128] = { "Span", 3, 0, 0, { "id", "npages", "kindclass" } },
  [129] = { "SpanAlloc", 3, 0, 0, { "id", "npages", "kindclass" } },
  [130] = { "SpanFree", 1, 0, 0, { "id" } },
  [131] = { "HeapObject", 2, 0, 0, { "id", "type" } },
  [132] = { "HeapObjectAlloc", 2, 0, 0, { "id", "type" } },
  [133] = { "HeapObjectFree", 1, 0, 0, { "id" } },
  [134] = { "GoroutineStack", 2, 0, 0, { "id", "order" } },
  [135] = { "GoroutineStackAlloc", 2, 0, 0, { "id", "order" } },
  [136] = { "GoroutineStackFree", 1, 0, 0, { "id" } },
};

typedef struct
{
  guint8 type;    /* GO_BATCH, GO_EXPERIMENTAL_BATCH or GO_END_OF_GENERATION */
  guint8 content; /* the first byte of the payload, 0 if there is none */
  guint8 has_padded_size;
  guint32 size;
  guint64 generation;
  guint64 thread;
  guint64 ticks;
  guint64 offset; /* of the payload */
} GoBatch;

typedef enum
{
  GO_READ_OK,
  GO_READ_END,     /* the source ends before the batch */
  GO_READ_CUT,     /* inside it. `generation` is set if it could be read */
  GO_READ_DAMAGED, /* this is no batch */
  GO_READ_FAILED,  /* the error is set */
} GoRead;

/* Parses a header from memory. @offset is that of its first byte. */
GoRead go_batch_parse (const guint8 *bytes, gsize size, guint64 offset, GoBatch *batch);
/* Reads the header at @offset, and checks that the payload is there. */
GoRead go_batch_read (SlSource *source, guint64 offset, GoBatch *batch, GCancellable *cancellable, GError **error);

static inline gboolean
go_batch_has_events (const GoBatch *self)
{
  return self->type == GO_BATCH && self->size > 0 && self->content != GO_STACKS && self->content != GO_STRINGS
         && self->content != GO_CPU_SAMPLES && self->content != GO_FREQUENCY && self->content != GO_SYNC;
}

/* It is no processor either. */
#define GO_NO_THREAD G_MAXUINT64

typedef struct
{
  guint64 ticks;
  guint64 goroutine;
  guint64 stack;
  guint64 thread;
  guint64 processor;
} GoSample;

/* Returns FALSE at the end of a batch of CPU samples, with the cursor failed if it is damaged. */
gboolean go_sample_read (SlCursor *cursor, GoSample *sample);

/* An ID of a string or stack. One that is too large becomes one that no table holds. */
static inline guint32
go_table_id (guint64 id)
{
  return (guint32) MIN (id, G_MAXUINT32);
}
