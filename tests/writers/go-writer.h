/* Writes Go execution traces, event by event. It shares no code with the reader, and checks nothing, so it can write
 * faulty traces too. Times are in ticks, which are nanoseconds unless the frequency is changed. */

#pragma once

#include <glib.h>
#include <stdio.h>

#define NO_THREAD G_MAXUINT64

enum
{
  EV_PROC_STATUS = 13,
  EV_CREATE,
  EV_CREATE_SYSCALL,
  EV_START,
  EV_DESTROY,
  EV_DESTROY_SYSCALL,
  EV_STOP,
  EV_BLOCK,
  EV_UNBLOCK,
  EV_SYSCALL_BEGIN,
  EV_SYSCALL_END,
  EV_SYSCALL_END_BLOCKED,
  EV_STATUS,
  EV_STW_BEGIN,
  EV_STW_END,
  EV_GC_ACTIVE,
  EV_GC_BEGIN,
  EV_GC_END,
  EV_ASSIST_BEGIN = 35,
  EV_ASSIST_END,
  EV_HEAP_ALLOC,
  EV_HEAP_GOAL,
  EV_LABEL,
  EV_TASK_BEGIN,
  EV_TASK_END,
  EV_REGION_BEGIN,
  EV_REGION_END,
  EV_LOG,
  EV_SWITCH,
  EV_SWITCH_DESTROY,
  EV_CREATE_BLOCKED,
  EV_STATUS_STACK,
};

enum
{
  IS_RUNNABLE = 1,
  IS_RUNNING,
  IS_IN_SYSCALL,
  IS_WAITING
};

typedef struct _GoWriter GoWriter;

/* @version is the minor number. Whole generations go to @file if it is not NULL. */
GoWriter *go_writer_new (guint version, FILE *file);
/* Ends the last generation and frees the writer. Returns what was not written to a file. */
GBytes *go_writer_finish (GoWriter *self);

void go_writer_set_batch_size (GoWriter *self, gsize size);
void go_writer_set_frequency (GoWriter *self, guint64 ticks_per_second);
/* Bytes in all finished batches. */
guint64 go_writer_get_size (const GoWriter *self);

void go_writer_set_thread (GoWriter *self, guint64 thread);
void go_writer_event (GoWriter *self, guint64 time, guint8 type, const guint64 *arguments, gsize n_arguments);
void go_writer_sample (GoWriter *self, guint64 time, guint64 goroutine, guint64 stack);
/* Both return an ID that is good until the generation ends. A stack is functions with spaces between, leaf first,
 * and FUNCTION@LINE gives one its line. */
guint64 go_writer_string (GoWriter *self, const char *text);
guint64 go_writer_stack (GoWriter *self, const char *functions);
void go_writer_end_batches (GoWriter *self);
void go_writer_end_generation (GoWriter *self);

#define EVENT0(writer, time, type) go_writer_event (writer, time, type, NULL, 0)
#define EVENT(writer, time, type, ...)                                                                                 \
  go_writer_event (writer, time, type, (const guint64[]){ __VA_ARGS__ },                                               \
                   sizeof ((const guint64[]){ __VA_ARGS__ }) / sizeof (guint64))
#define BEGIN(writer, time, name) EVENT (writer, time, EV_REGION_BEGIN, 0, go_writer_string (writer, name), 0)
#define END(writer, time, name) EVENT (writer, time, EV_REGION_END, 0, go_writer_string (writer, name), 0)
/* Says that the present thread is running a goroutine. */
#define RUNNING(writer, time, goroutine) EVENT (writer, time, EV_STATUS, goroutine, 0, IS_RUNNING)
