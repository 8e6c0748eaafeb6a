#include "formats/go/old/sl-go-interpreter.h"

enum
{

  PROC_STOP = 11,
  SWEEP_BEGIN = 32,
  SWEEP_END,
};

/* Events that the later layout has with the same arguments. */
static const guint8 equals[GO_OLD_N_TYPES] = {
  [GO_OLD_PROCS] = GO_PROCS_CHANGE,     [GO_OLD_PROC_STOP] = PROC_STOP,          [GO_OLD_STW_DONE] = GO_STW_END,
  [GO_OLD_SWEEP_START] = SWEEP_BEGIN,   [GO_OLD_SWEEP_DONE] = SWEEP_END,         [GO_OLD_HEAP_ALLOC] = GO_HEAP_ALLOC,
  [GO_OLD_HEAP_GOAL] = GO_HEAP_GOAL,    [GO_OLD_ASSIST_START] = GO_ASSIST_BEGIN, [GO_OLD_ASSIST_DONE] = GO_ASSIST_END,
  [GO_OLD_TASK_CREATE] = GO_TASK_BEGIN, [GO_OLD_TASK_END] = GO_TASK_END,
};

/* The texts are those that later runtimes write. */
static const char *const reasons[GO_OLD_N_TYPES] = {
  [GO_OLD_STOP] = "forever",
  [GO_OLD_SCHED] = "runtime.Gosched",
  [GO_OLD_PREEMPT] = "preempted",
  [GO_OLD_SLEEP] = "sleep",
  [GO_OLD_BLOCK] = "",
  [GO_OLD_BLOCK_SEND] = "chan send",
  [GO_OLD_BLOCK_RECEIVE] = "chan receive",
  [GO_OLD_BLOCK_SELECT] = "select",
  [GO_OLD_BLOCK_SYNC] = "sync",
  [GO_OLD_BLOCK_COND] = "sync.(*Cond).Wait",
  [GO_OLD_BLOCK_NET] = "network",
  [GO_OLD_BLOCK_GC] = "GC mark assist wait for work",
};

/* By their numbers in Go 1.21. Before that there were only the two of the collector, from 0. */
static const char *const pauses[] = {
  "unknown",
  "GC mark termination",
  "GC sweep termination",
  "write heap dump",
  "goroutine profile",
  "goroutine profile cleanup",
  "all goroutines stack trace",
  "read mem stats",
  "AllThreadsSyscall",
  "GOMAXPROCS",
  "start trace",
  "stop trace",
};

typedef struct
{
  guint64 id;
  GoStatus status;
  guint64 old_seq; /* that its next event has */
  guint64 seq;     /* that its last was given */
  guint32 thread;  /* of its system call, plus 1 */
} Goroutine;

struct _GoInterpreter
{
  GoBatcher *batcher;
  guint minor;
  guint64 first_string; /* those of the reasons, and then of the pauses */
  guint64 free_string;
  guint64 n_collector_events;
  gboolean has_started; /* any goroutine. Those that are created earlier were there before the trace */
  GHashTable *goroutines;
  guint32 n_threads;
  SL_VEC (guint32) idle_threads;
};

static guint64
add_string (GoInterpreter *self, const void *text, gsize size)
{
  go_batcher_add_string (self->batcher, self->free_string, text, size);
  return self->free_string++;
}

GoInterpreter *
go_interpreter_new (GoBatcher *batcher, guint minor, guint64 free_string)
{
  GoInterpreter *self = g_new (GoInterpreter, 1);

  *self = (GoInterpreter){ batcher, minor, free_string, free_string,
                           .goroutines = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL) };
  for (gsize i = 0; i < GO_OLD_N_TYPES + G_N_ELEMENTS (pauses); i++)
    {
      const char *text = i < GO_OLD_N_TYPES ? reasons[i] : pauses[i - GO_OLD_N_TYPES];

      add_string (self, text != NULL ? text : "", text != NULL ? strlen (text) : 0);
    }
  return self;
}

void
go_interpreter_free (GoInterpreter *self)
{
  g_hash_table_unref (self->goroutines);
  sl_vec_clear (&self->idle_threads);
  g_free (self);
}

guint
go_interpreter_count_goroutines (GoInterpreter *self)
{
  return g_hash_table_size (self->goroutines);
}

/* Order */

/* The state that an event finds the goroutine of its first argument in, if it moves one on. */
static inline GoStatus
get_needed_status (GoOldType type)
{
  switch (type)
    {
    case GO_OLD_START:
    case GO_OLD_START_LOCAL:
    case GO_OLD_START_LABEL:
      return GO_STATUS_RUNNABLE;
    case GO_OLD_UNBLOCK:
    case GO_OLD_UNBLOCK_LOCAL:
      return GO_STATUS_WAITING;
    case GO_OLD_SYSCALL_EXIT:
    case GO_OLD_SYSCALL_EXIT_LOCAL:
      return GO_STATUS_SYSCALL;
    default:
      return GO_STATUS_UNKNOWN;
    }
}

static inline gboolean
is_local (const GoOldEvent *event)
{
  return event->type >= GO_OLD_START_LOCAL && event->type <= GO_OLD_SYSCALL_EXIT_LOCAL;
}

static inline gboolean
is_next_of (const Goroutine *goroutine, const GoOldEvent *event)
{
  return goroutine != NULL && goroutine->status == get_needed_status (event->type)
         && (is_local (event) || goroutine->old_seq == event->args[1]);
}

gboolean
go_interpreter_is_ready (GoInterpreter *self, const GoOldEvent *event)
{
  return get_needed_status (event->type) == GO_STATUS_UNKNOWN
         || is_next_of (g_hash_table_lookup (self->goroutines, &event->args[0]), event);
}

static Goroutine *
get_goroutine (GoInterpreter *self, guint64 id)
{
  Goroutine *goroutine = g_hash_table_lookup (self->goroutines, &id);

  if (goroutine == NULL)
    g_hash_table_add (self->goroutines, goroutine = g_memdup2 (&(Goroutine){ .id = id }, sizeof (Goroutine)));
  return goroutine;
}

static Goroutine *
move_on (GoInterpreter *self, const GoOldEvent *event, GoStatus status)
{
  Goroutine *goroutine = get_goroutine (self, event->args[0]);

  goroutine->seq += !is_next_of (goroutine, event) + (guint) (get_needed_status (event->type) != GO_STATUS_SYSCALL);
  goroutine->old_seq = (is_local (event) ? goroutine->old_seq : event->args[1]) + 1;
  goroutine->status = status;
  return goroutine;
}

/* Threads */

/* These count from 1. */
static guint32
take_thread (GoInterpreter *self)
{
  return self->idle_threads.len > 0 ? self->idle_threads.at[--self->idle_threads.len] : ++self->n_threads;
}

static inline void
emit (GoInterpreter *self, GoOldProcessor *processor, guint8 type, guint64 ticks, const guint64 *args)
{
  if (G_UNLIKELY (processor->thread == 0))
    processor->thread = take_thread (self);
  go_batcher_add_event (self->batcher, processor->thread - 1, type, ticks, args);
}

static void
announce (GoInterpreter *self, GoOldProcessor *processor, guint64 ticks)
{
  emit (self, processor, GO_PROC_START, ticks, (guint64[GO_MAX_ARGUMENTS]){ processor->id });
  processor->is_announced = TRUE;
}

/* Goroutines */

static void
create (GoInterpreter *self, GoOldProcessor *processor, const GoOldEvent *event, const GoOldEvent *next)
{
  const guint64 *args = event->args;

  *get_goroutine (self, args[0]) = (Goroutine){ args[0], GO_STATUS_RUNNABLE, 1, 0, 0 };
  processor->new_stack = args[1];
  if ((next->type == GO_OLD_WAITING || next->type == GO_OLD_IN_SYSCALL) && next->args[0] == args[0])
    return;
  if (self->has_started)
    emit (self, processor, GO_CREATE, event->ticks, args);
  else
    emit (self, processor, GO_STATUS_STACK, event->ticks,
          (guint64[]){ args[0], GO_NO_THREAD, GO_STATUS_RUNNABLE, args[1] });
}

static void
restate (GoInterpreter *self, GoOldProcessor *processor, const GoOldEvent *event)
{
  Goroutine *goroutine = get_goroutine (self, event->args[0]);
  guint64 args[] = { goroutine->id, GO_NO_THREAD, event->type == GO_OLD_WAITING ? GO_STATUS_WAITING : GO_STATUS_SYSCALL,
                     processor->new_stack };

  goroutine->old_seq = 2;
  goroutine->status = (GoStatus) args[2];
  if (goroutine->status == GO_STATUS_WAITING)
    emit (self, processor, GO_STATUS_STACK, event->ticks, args);
  else
    {
      goroutine->thread = take_thread (self);
      args[1] = goroutine->thread - 1;
      go_batcher_add_event (self->batcher, goroutine->thread - 1, GO_STATUS_STACK, event->ticks, args);
    }
}

static void
start (GoInterpreter *self, GoOldProcessor *processor, const GoOldEvent *event)
{
  const Goroutine *goroutine = move_on (self, event, GO_STATUS_RUNNING);

  if (!processor->is_announced)
    announce (self, processor, event->ticks);
  self->has_started = TRUE;
  processor->goroutine = goroutine->id;
  emit (self, processor, GO_START, event->ticks, (guint64[GO_MAX_ARGUMENTS]){ goroutine->id, goroutine->seq });
  if (event->type == GO_OLD_START_LABEL)
    emit (self, processor, GO_LABEL, event->ticks, &event->args[2]);
}

static Goroutine *
leave (GoInterpreter *self, GoOldProcessor *processor, GoStatus status)
{
  Goroutine *goroutine = get_goroutine (self, processor->goroutine);

  goroutine->status = status;
  processor->goroutine = 0;
  return goroutine;
}

static void
stop (GoInterpreter *self, GoOldProcessor *processor, const GoOldEvent *event)
{
  gboolean may_go_on = event->type == GO_OLD_SCHED || event->type == GO_OLD_PREEMPT;

  leave (self, processor, may_go_on ? GO_STATUS_RUNNABLE : GO_STATUS_WAITING);
  emit (self, processor, may_go_on ? GO_STOP : GO_BLOCK, event->ticks,
        (guint64[GO_MAX_ARGUMENTS]){ self->first_string + event->type, event->stack });
}

/* System calls. One that does not block has no recorded end, and takes no time. */

static void
begin_syscall (GoInterpreter *self, GoOldProcessor *processor, const GoOldEvent *event, gboolean blocks)
{
  const guint64 args[GO_MAX_ARGUMENTS] = { 0, event->stack };

  emit (self, processor, GO_SYSCALL_BEGIN, event->ticks, args);
  if (!blocks)
    emit (self, processor, GO_SYSCALL_END, event->ticks, args);
  processor->is_in_syscall = blocks;
}

static void
block_in_syscall (GoInterpreter *self, GoOldProcessor *processor, const GoOldEvent *event)
{
  if (!processor->is_in_syscall)
    begin_syscall (self, processor, event, TRUE);
  leave (self, processor, GO_STATUS_SYSCALL)->thread = processor->thread;
  *processor = (GoOldProcessor){ .id = processor->id };
}

/* It is written when the goroutine next gets a processor, with the time at which the call returned. */
static void
end_syscall (GoInterpreter *self, const GoOldEvent *event)
{
  Goroutine *goroutine = move_on (self, event, GO_STATUS_RUNNABLE);
  guint64 returned = event->args[is_local (event) ? 1 : 2];

  if (goroutine->thread == 0)
    return;
  if (returned == 0 || returned > event->ticks)
    returned = event->ticks;
  go_batcher_add_event (self->batcher, goroutine->thread - 1, GO_SYSCALL_END_BLOCKED,
                        MAX (returned, go_batcher_get_ticks (self->batcher, goroutine->thread - 1)), event->args);
  *sl_vec_push (&self->idle_threads) = goroutine->thread;
  goroutine->thread = 0;
}

static guint64
name_pause (const GoInterpreter *self, guint64 kind)
{
  guint64 number = self->minor >= 21 ? kind : kind <= 1 ? kind + 1 : 0;

  return self->first_string + GO_OLD_N_TYPES + (number < G_N_ELEMENTS (pauses) ? number : 0);
}

void
go_interpreter_take (GoInterpreter *self, GoOldProcessor *processor, const GoOldEvent *event, const GoOldEvent *next)
{
  const guint64 *args = event->args;
  const guint64 ticks = event->ticks;

  switch (event->type)
    {
    case GO_OLD_PROC_START:
      announce (self, processor, ticks);
      break;
    case GO_OLD_GC_START:
    case GO_OLD_GC_DONE:
      emit (self, processor, event->type == GO_OLD_GC_START ? GO_GC_BEGIN : GO_GC_END, ticks,
            (guint64[GO_MAX_ARGUMENTS]){ ++self->n_collector_events, event->stack });
      break;
    case GO_OLD_STW_START:
      emit (self, processor, GO_STW_BEGIN, ticks, (guint64[GO_MAX_ARGUMENTS]){ name_pause (self, args[0]) });
      break;
    case GO_OLD_CREATE:
      create (self, processor, event, next);
      break;
    case GO_OLD_WAITING:
    case GO_OLD_IN_SYSCALL:
      restate (self, processor, event);
      break;
    case GO_OLD_START:
    case GO_OLD_START_LOCAL:
    case GO_OLD_START_LABEL:
      start (self, processor, event);
      break;
    case GO_OLD_UNBLOCK:
    case GO_OLD_UNBLOCK_LOCAL:
      emit (self, processor, GO_UNBLOCK, ticks,
            (guint64[GO_MAX_ARGUMENTS]){ args[0], move_on (self, event, GO_STATUS_RUNNABLE)->seq, event->stack });
      break;
    case GO_OLD_END:
      g_hash_table_remove (self->goroutines, &processor->goroutine);
      processor->goroutine = 0;
      emit (self, processor, GO_DESTROY, ticks, args);
      break;
    case GO_OLD_SYSCALL:
      begin_syscall (self, processor, event, next->type == GO_OLD_SYSCALL_BLOCK);
      break;
    case GO_OLD_SYSCALL_BLOCK:
      block_in_syscall (self, processor, event);
      break;
    case GO_OLD_SYSCALL_EXIT:
    case GO_OLD_SYSCALL_EXIT_LOCAL:
      end_syscall (self, event);
      break;
    case GO_OLD_REGION:
      emit (self, processor, args[1] == 0 ? GO_REGION_BEGIN : GO_REGION_END, ticks,
            (guint64[GO_MAX_ARGUMENTS]){ args[0], args[2], event->stack });
      break;
    case GO_OLD_LOG:
      emit (self, processor, GO_LOG, ticks,
            (guint64[]){ args[0], args[1], add_string (self, event->body.at, sl_cursor_left (&event->body)),
                         event->stack });
      break;
    default:
      if (reasons[event->type] != NULL)
        stop (self, processor, event);
      else if (equals[event->type] != 0)
        emit (self, processor, equals[event->type], ticks, args);
      break;
    }
}
