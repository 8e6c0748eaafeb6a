#include "writers/go-simulation.h"

#define MAX_DEPTH 3
#define UNKNOWN G_MAXUINT64
#define N_RANGES 20

static const char *const workloads[] = { "RAFT", "LDR", "8f3a61c2d94e07b5", "0e77d2485ab19c3f", "c41d07be92a6f358" };
static const char *const methods[] = { "Get", "Put", "Scan", "latch" };
static const char *const reasons[] = { "sync", "chan receive", "sleep", "network" };
static const char *const states[] = {
  [IS_RUNNABLE] = "runnable", [IS_RUNNING] = "running", [IS_IN_SYSCALL] = "syscall", [IS_WAITING] = "waiting"
};

typedef struct
{
  const char *name;
  guint64 since; /* UNKNOWN if before the trace */
} Open;

typedef struct
{
  guint64 id;
  guint64 seq;
  guint64 stated_in; /* the last generation that mentioned it */
  guint status;
  Open state, task, regions[MAX_DEPTH];
  guint64 task_id;
  guint depth;
  gboolean is_helper, has_served;
} Goroutine;

typedef struct
{
  Goroutine *running;
  guint64 seq;
  guint64 offset; /* of its clock */
} Thread;

typedef struct
{
  const GoSimulation *options;
  GoWriter *writer;
  GRand *random;
  GHashTable *truth;
  char *ranges[N_RANGES];
  Thread *threads;
  guint thread;
  GQueue runnable, waiting;
  guint64 now, generation, last_goroutine, last_task, gc_seq, heap;
  gboolean is_collecting;
} World;

static guint
pick (World *self, guint n)
{
  return (guint) g_rand_int_range (self->random, 0, (gint32) n);
}

static guint64
clock_now (const World *self)
{
  return self->now + self->threads[self->thread].offset;
}

static void
use_thread (World *self, guint thread)
{
  self->thread = thread;
  go_writer_set_thread (self->writer, thread);
}

static void
tally (World *self, const char *kind, const Open *open)
{
  if (self->truth == NULL || open->since == UNKNOWN)
    return;

  char *key = g_strconcat (kind, " ", open->name, NULL);
  GoTally *sum = g_hash_table_lookup (self->truth, key);
  if (sum == NULL)
    g_hash_table_insert (self->truth, g_strdup (key), sum = g_new0 (GoTally, 1));
  sum->count++;
  sum->total_ns += (MAX (clock_now (self), open->since) - open->since) * SIMULATED_TICK;
  g_free (key);
}

static void
set_status (World *self, Goroutine *g, guint status)
{
  tally (self, "state", &g->state);
  g->status = status;
  g->state = (Open){ states[status], clock_now (self) };
}

static guint64
stack_of (World *self, const Goroutine *g)
{
  return go_writer_stack (self->writer, g->is_helper ? "main.serve main.helper" : "main.serve main.client");
}

static void
mention (World *self, Goroutine *g, guint64 thread)
{
  if (g->stated_in == self->generation)
    return;
  g->stated_in = self->generation;
  g->seq = 0;
  if (thread == NO_THREAD && self->options->version >= 23)
    EVENT (self->writer, clock_now (self), EV_STATUS_STACK, g->id, thread, g->status, stack_of (self, g));
  else
    EVENT (self->writer, clock_now (self), EV_STATUS, g->id, thread, g->status);
}

static void
begin_region (World *self, Goroutine *g)
{
  const char *name = g->depth == 0   ? workloads[pick (self, G_N_ELEMENTS (workloads))]
                     : g->depth == 1 ? self->ranges[pick (self, N_RANGES)]
                                     : methods[pick (self, G_N_ELEMENTS (methods))];

  for (guint i = 0; i < g->depth; i++)
    if (g->regions[i].name == name)
      return;
  if (g->depth == 0)
    {
      g->task = (Open){ name[0] < 'A' ? "batch.sql" : "batch.system", clock_now (self) };
      g->task_id = ++self->last_task;
      EVENT (self->writer, clock_now (self), EV_TASK_BEGIN, g->task_id, 0,
             go_writer_string (self->writer, g->task.name), 0);
    }
  g->regions[g->depth++] = (Open){ name, clock_now (self) };
  EVENT (self->writer, clock_now (self), EV_REGION_BEGIN, g->task_id, go_writer_string (self->writer, name),
         stack_of (self, g));
}

static void
end_region (World *self, Goroutine *g)
{
  guint level =
      self->options->misnests && g->depth > 1 && g->regions[g->depth - 2].since != UNKNOWN && pick (self, 8) == 0
          ? g->depth - 2
          : g->depth - 1;

  EVENT (self->writer, clock_now (self), EV_REGION_END, g->task_id,
         go_writer_string (self->writer, g->regions[level].name), 0);
  tally (self, "region", &g->regions[level]);
  g->regions[level] = g->regions[--g->depth];
  if (g->depth == 0 && g->task_id != 0)
    {
      EVENT (self->writer, clock_now (self), EV_TASK_END, g->task_id, 0);
      tally (self, "task", &g->task);
      g->has_served = TRUE;
    }
}

static void
spawn_helper (World *self)
{
  Goroutine *g = g_new (Goroutine, 1);

  *g = (Goroutine){ .id = ++self->last_goroutine,
                    .stated_in = self->generation,
                    .status = IS_RUNNABLE,
                    .state = { states[IS_RUNNABLE], clock_now (self) },
                    .is_helper = TRUE };
  EVENT (self->writer, clock_now (self), EV_CREATE, g->id, go_writer_stack (self->writer, "main.helper"), 0);
  g_queue_push_head (&self->runnable, g);
}

static void
wake_one (World *self)
{
  /* Mostly the latest, so that some goroutines sleep through whole generations. */
  Goroutine *g = (pick (self, 4) == 0 ? g_queue_pop_head : g_queue_pop_tail) (&self->waiting);
  if (g == NULL)
    return;

  mention (self, g, self->thread);
  g->seq++;
  EVENT (self->writer, clock_now (self), EV_UNBLOCK, g->id, g->seq, 0);
  set_status (self, g, IS_RUNNABLE);
  g_queue_push_tail (&self->runnable, g);
}

static void
leave_thread (World *self, Goroutine *g, gboolean blocks)
{
  guint64 reason = go_writer_string (self->writer, blocks ? reasons[pick (self, G_N_ELEMENTS (reasons))] : "preempted");

  EVENT (self->writer, clock_now (self), blocks ? EV_BLOCK : EV_STOP, reason, stack_of (self, g));
  set_status (self, g, blocks ? IS_WAITING : IS_RUNNABLE);
  g_queue_push_tail (blocks ? &self->waiting : &self->runnable, g);
  self->threads[self->thread].running = NULL;
}

static void
use_runtime (World *self, Goroutine *g)
{
  Thread *thread = &self->threads[self->thread];
  guint choice = pick (self, 400);

  if (choice == 0)
    {
      self->gc_seq++;
      if (self->is_collecting)
        EVENT (self->writer, clock_now (self), EV_GC_END, self->gc_seq);
      else
        EVENT (self->writer, clock_now (self), EV_GC_BEGIN, self->gc_seq, 0);
      self->is_collecting = !self->is_collecting;
      self->heap /= 2;
      EVENT (self->writer, clock_now (self), EV_STW_BEGIN, go_writer_string (self->writer, "GC"), 0);
      self->now += 100;
      EVENT0 (self->writer, clock_now (self), EV_STW_END);
      self->now += self->options->skew + 1;
    }
  else if (choice < 100)
    EVENT (self->writer, clock_now (self), EV_HEAP_ALLOC, self->heap += 8192);
  else if (choice < 250)
    {
      go_writer_sample (self->writer, clock_now (self), g->id, stack_of (self, g));
      EVENT (self->writer, clock_now (self), EV_LOG, g->task_id, go_writer_string (self->writer, "rows"),
             go_writer_string (self->writer, self->ranges[choice % N_RANGES]), 0);
    }
  else
    {
      thread->seq++;
      EVENT (self->writer, clock_now (self), EV_SYSCALL_BEGIN, thread->seq, 0);
      set_status (self, g, IS_IN_SYSCALL);
      self->now += 1 + pick (self, 40);
      EVENT0 (self->writer, clock_now (self), EV_SYSCALL_END);
      set_status (self, g, IS_RUNNING);
    }
}

static void
step (World *self)
{
  use_thread (self, pick (self, self->options->n_threads));
  self->now += 1 + (pick (self, 50) == 0 ? pick (self, 200) : pick (self, 4));

  Goroutine *g = self->threads[self->thread].running;
  guint choice = pick (self, 100);
  if (g == NULL && (g = g_queue_pop_head (&self->runnable)) != NULL)
    {
      mention (self, g, self->thread);
      g->seq++;
      EVENT (self->writer, clock_now (self), EV_START, g->id, g->seq);
      set_status (self, g, IS_RUNNING);
      self->threads[self->thread].running = g;
    }
  else if (g == NULL || choice < 5)
    wake_one (self);
  else if (g->is_helper && g->has_served)
    {
      EVENT0 (self->writer, clock_now (self), EV_DESTROY);
      tally (self, "state", &g->state);
      g_free (g_steal_pointer (&self->threads[self->thread].running));
    }
  else if (choice < 13)
    leave_thread (self, g, choice < 12 && !g->is_helper);
  else if (choice < 14 && !g->is_helper)
    spawn_helper (self);
  else if (choice < 17)
    use_runtime (self, g);
  else
    (g->depth == MAX_DEPTH || (g->depth > 0 && choice >= 60) ? end_region : begin_region) (self, g);
}

static void
begin_generation (World *self)
{
  self->generation++;
  for (guint i = 0; i < self->options->n_threads; i++)
    {
      use_thread (self, i);
      self->threads[i].seq = 0;
      EVENT (self->writer, clock_now (self), EV_PROC_STATUS, i, 1);
      if (self->threads[i].running != NULL)
        mention (self, self->threads[i].running, i);
    }
}

static void
end_generation (World *self)
{
  go_writer_set_thread (self->writer, NO_THREAD);
  for (GList *item = self->runnable.head; item != NULL; item = item->next)
    mention (self, item->data, NO_THREAD);
  for (GList *item = self->waiting.head; item != NULL; item = item->next)
    mention (self, item->data, NO_THREAD);
  go_writer_end_generation (self->writer);
}

/* A third of them are inside a request as the trace begins. */
static void
populate (World *self)
{
  for (guint i = 0; i < self->options->n_goroutines; i++)
    {
      Goroutine *g = g_new (Goroutine, 1);
      *g = (Goroutine){
        .id = ++self->last_goroutine, .status = IS_WAITING, .state = { NULL, UNKNOWN }, .depth = i % 3 == 0 ? 2 : 0
      };
      g->regions[0] = (Open){ workloads[i % G_N_ELEMENTS (workloads)], UNKNOWN };
      g->regions[1] = (Open){ "ongoing", UNKNOWN };
      g_queue_push_tail (&self->waiting, g);
    }
  for (guint i = 0; i < N_RANGES; i++)
    self->ranges[i] = g_strdup_printf ("%u/1:/Table/106/1", 70 + i);
  for (guint i = 0; i < self->options->n_threads; i++)
    self->threads[i].offset = pick (self, self->options->skew + 1);
}

GBytes *
go_simulate (const GoSimulation *simulation, FILE *file, GHashTable **truth)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (simulation->seed);
  g_autofree Thread *threads = g_new0 (Thread, simulation->n_threads);
  World self = { .options = simulation,
                 .writer = go_writer_new (simulation->version, file),
                 .random = random,
                 .threads = threads,
                 .now = 1000000 };

  if (truth != NULL)
    self.truth = *truth = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  if (simulation->batch_size != 0)
    go_writer_set_batch_size (self.writer, simulation->batch_size);
  go_writer_set_frequency (self.writer, 1000000000 / SIMULATED_TICK);
  populate (&self);

  while (go_writer_get_size (self.writer) < simulation->size)
    {
      guint64 end = MIN (go_writer_get_size (self.writer) + simulation->generation_size, simulation->size);
      begin_generation (&self);
      while (go_writer_get_size (self.writer) < end)
        step (&self);
      end_generation (&self);
    }

  for (guint i = 0; i < simulation->n_threads; i++)
    g_free (threads[i].running);
  for (guint i = 0; i < N_RANGES; i++)
    g_free (self.ranges[i]);
  g_queue_clear_full (&self.runnable, g_free);
  g_queue_clear_full (&self.waiting, g_free);
  return go_writer_finish (self.writer);
}
