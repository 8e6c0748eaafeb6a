/* Says what each old event is in the later layout, and whether its turn has come.
 *
 * Old events belong to processors and later ones to threads. So each processor is lent a thread, which stays with its
 * goroutine when that blocks in a system call. */

#pragma once

#include "formats/go/old/sl-go-batcher.h"
#include "formats/go/old/sl-go-old-wire.h"

typedef struct _GoInterpreter GoInterpreter;

/* All but the ID begins as zeros. */
typedef struct
{
  guint64 id;
  guint32 thread;        /* plus 1, or 0 */
  gboolean is_announced; /* its thread has said that it has this processor */
  guint64 goroutine;
  guint64 new_stack; /* of the goroutine whose state the next event tells */
  gboolean is_in_syscall;
} GoOldProcessor;

/* It adds strings of its own, from @free_string on. @minor is of the trace's version. */
GoInterpreter *go_interpreter_new (GoBatcher *batcher, guint minor, guint64 free_string);
void go_interpreter_free (GoInterpreter *self);

/* Whether all that must come before it, on other processors, has been taken. */
gboolean go_interpreter_is_ready (GoInterpreter *self, const GoOldEvent *event);

/* @next is the processor's following event, of no type after its last. An event that is taken before it is ready
 * leaves a gap in its goroutine's numbers, which the reader reports. */
void go_interpreter_take (GoInterpreter *self, GoOldProcessor *processor, const GoOldEvent *event,
                          const GoOldEvent *next);

guint go_interpreter_count_goroutines (GoInterpreter *self);
