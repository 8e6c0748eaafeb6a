#include "net-simulation.h"

#define RUNTIME "Microsoft-Windows-DotNETRuntime"
#define MOST_WORKERS 32

enum
{
  REQUEST_START,
  REQUEST_STOP,
  QUERY_START,
  QUERY_STOP,
  LOG,
  ALARM,
  SAMPLE,
  SUSPEND,
  COLLECT,
  COLLECTED,
  RESUME,
  METHOD,
  N_TYPES
};

static const NetType types[N_TYPES] = {
  [REQUEST_START] = { "Shop", 1, "RequestStart", "workload:18 id:10", 4, 0x1 },
  [REQUEST_STOP] = { "Shop", 2, "RequestStop", "status:9", 4, 0x1 },
  [QUERY_START] = { "Shop", 3, "QueryStart", "table:18", 5, 0x2 },
  [QUERY_STOP] = { "Shop", 4, "QueryStop", "rows:9", 5, 0x2 },
  [LOG] = { "Shop", 5, "Log", "message:18", 4, 0x4 },
  [ALARM] = { "Shop", 9, "Alarm", "message:18", 2, 0x8 },
  [SAMPLE] = { "Microsoft-DotNETCore-SampleProfiler", 0, "", NULL, 5 },
  [SUSPEND] = { RUNTIME, 9, "", NULL, 4, 0x1 },
  [COLLECT] = { RUNTIME, 1, "", NULL, 4, 0x1 },
  [COLLECTED] = { RUNTIME, 2, "", NULL, 4, 0x1 },
  [RESUME] = { RUNTIME, 3, "", NULL, 4, 0x1 },
  [METHOD] = { RUNTIME "Rundown", 144, "", NULL, 5 },
};

static const guint64 in_parse[] = { 0x2010, 0x1010, 0 }, in_query[] = { 0x3010, 0x1020, 0 };

/* Each is at a step of its request. */
typedef struct
{
  guint step;
  guint64 activity; /* or 0 */
  guint64 request_start, query_start;
} Worker;

typedef struct
{
  const NetSimulation *about;
  NetWriter *writer;
  GRand *random;
  NetTruth truth;
  guint64 time;
  guint turn; /* of the metadata IDs */
  guint n_collections;
  guint n_activities;
  Worker workers[MOST_WORKERS + 1];
} Server;

static guint
pick (Server *self, guint n)
{
  return g_rand_int (self->random) % n;
}

static void
emit (Server *self, NetEvent event)
{
  event.type = (event.type + self->turn) % N_TYPES + 1;
  event.time = self->time;
  net_writer_event (self->writer, &event);
  self->truth.n_events++;
}

static void
define (Server *self, guint subjects)
{
  self->turn += (subjects & NET_FLUSH_METADATA) != 0;
  for (guint type = 0; (subjects & NET_FLUSH_METADATA) && type < N_TYPES; type++)
    net_writer_define (self->writer, (type + self->turn) % N_TYPES + 1, &types[type]);
  for (guint thread = 1; (subjects & NET_FLUSH_THREADS) && thread <= self->about->n_threads; thread++)
    net_writer_add_thread (self->writer, thread, NET_PROCESS, thread);
}

static void
collect (Server *self, guint64 duration)
{
  g_autofree char *payload = g_strdup_printf ("4:%u 4:2", ++self->n_collections);

  emit (self, (NetEvent){ SUSPEND, .thread = 1, .payload = "4:1 4:0" });
  emit (self, (NetEvent){ COLLECT, .thread = 1, .payload = payload });
  self->time += duration;
  emit (self, (NetEvent){ COLLECTED, .thread = 1, .payload = payload });
  emit (self, (NetEvent){ RESUME, .thread = 1 });
}

static void
advance (Server *self, guint thread)
{
  static const char *const requests[] = { "w:browse 4:1", "w:search 4:2", "w:checkout 4:3" };
  Worker *worker = &self->workers[thread];
  guint64 inner = worker->activity != 0 ? worker->activity + 1 : 0;
  guint last_thread = worker->activity != 0 ? pick (self, self->about->n_threads) + 1 : thread;

  switch (worker->step++ % 4)
    {
    case 0:
      worker->activity = pick (self, 2) == 0 ? 2 * (guint64) ++self->n_activities : 0;
      worker->request_start = self->time;
      emit (self, (NetEvent){ REQUEST_START, .thread = thread, .payload = requests[pick (self, 3)],
                              .activity = worker->activity });
      break;
    case 1:
      worker->query_start = self->time;
      emit (self, (NetEvent){ QUERY_START, .thread = thread, .payload = "w:orders", .activity = inner,
                              .related_activity = worker->activity });
      break;
    case 2:
      self->truth.n_queries++;
      self->truth.queries_ns += self->time - worker->query_start;
      emit (self, (NetEvent){ QUERY_STOP, .thread = last_thread, .payload = "4:12", .activity = inner });
      break;
    default:
      self->truth.n_requests++;
      self->truth.requests_ns += self->time - worker->request_start;
      emit (self, (NetEvent){ REQUEST_STOP, .thread = last_thread, .payload = "4:200", .activity = worker->activity });
    }
}

static void
finish_requests (Server *self)
{
  for (guint thread = 1; thread <= self->about->n_threads; thread++)
    while (self->workers[thread].step % 4 != 0)
      {
        self->time += 100;
        advance (self, thread);
      }
}

static void
sample (Server *self, guint thread, gboolean is_parsing)
{
  self->truth.n_samples++;
  self->truth.n_in_parse += is_parsing;
  emit (self, (NetEvent){ SAMPLE, .thread = thread, .payload = "4:2", .stack = is_parsing ? in_parse : in_query });
}

static void
stall (Server *self)
{
  finish_requests (self);
  self->time += self->about->stall / 10;
  emit (self, (NetEvent){ ALARM, .thread = 1, .payload = "w:memory-is-low" });
  self->truth.stall_start = self->time += 1000;
  advance (self, 1);
  self->time += 1000;
  sample (self, 1, TRUE);
  collect (self, self->about->stall);
  finish_requests (self);
  self->time += self->about->stall / 10;
}

static void
step (Server *self)
{
  guint thread = pick (self, self->about->n_threads) + 1, chance = pick (self, 10000);

  self->time += 1 + pick (self, 4000);
  if (chance == 0)
    emit (self, (NetEvent){ ALARM, .thread = thread, .payload = "w:disk-is-full" });
  else if (chance < 5)
    collect (self, 20000);
  else if (chance < 1000)
    sample (self, thread, pick (self, 4) == 0);
  else if (chance < 3000)
    emit (self, (NetEvent){ LOG, .thread = thread, .payload = "w:cache-miss" });
  else
    advance (self, thread);
}

GBytes *
net_simulate (const NetSimulation *simulation, NetTruth *truth)
{
  static const char *const methods[] = { "Serve", "Parse", "Query" };
  g_autoptr (GRand) random = g_rand_new_with_seed (simulation->seed);
  Server self = { simulation, net_writer_new (&simulation->style), random };
  guint flushes = simulation->style.version >= 6 ? simulation->flushes : 0;

  g_assert_cmpuint (simulation->n_threads, <=, MOST_WORKERS);
  define (&self, NET_FLUSH_BOTH);
  for (guint64 size, point = 0; (size = net_writer_get_size (self.writer)) < simulation->size; step (&self))
    if (size - point >= simulation->segment_size)
      {
        net_writer_sequence_point (self.writer, self.time, flushes);
        define (&self, flushes);
        net_writer_drain (self.writer);
        point = net_writer_get_size (self.writer);
      }
    else if (simulation->stall > 0 && self.truth.stall_start == 0 && size > simulation->size / 3 * 2)
      stall (&self);
  finish_requests (&self);

  for (guint i = 0; i < G_N_ELEMENTS (methods); i++)
    {
      g_autofree char *payload =
          g_strdup_printf ("8:%u 8:1 8:0x%u000 4:256 4:0 4:0 w:Shop w:%s w:void()", i, i + 1, methods[i]);

      emit (&self, (NetEvent){ METHOD, .thread = 1, .payload = payload });
    }
  if (truth != NULL)
    *truth = self.truth;
  return net_writer_finish (self.writer);
}

GBytes *
net_simulate_many_rows (guint64 n_events, guint n_in_segment, FILE *file)
{
  NetWriter *writer = net_writer_new (&(NetStyle){ 6, .file = file });

  for (guint32 i = 0; i < n_events; i++)
    {
      char name[32];

      g_snprintf (name, sizeof name, "Step%u", i);
      if (i % n_in_segment == 0)
        net_writer_add_thread (writer, 1, NET_PROCESS, 1);
      net_writer_define (writer, i % n_in_segment + 1, &(NetType){ "Generated", i, name, "value:9", 4 });
      NET_EVENT (writer, i % n_in_segment + 1, (guint64) i * 1000, 1, "4:7");
      if ((i + 1) % n_in_segment == 0)
        net_writer_sequence_point (writer, (guint64) i * 1000, NET_FLUSH_BOTH);
    }
  return net_writer_finish (writer);
}
