/* From the counter's ticks to nanoseconds since it started. */

#include <glib/gi18n-lib.h>

#include "formats/tslog/sl-tslog-private.h"
#include "text/sl-humanize.h"

#define NS_PER_S G_GUINT64_CONSTANT (1000000000)

typedef struct
{
  guint64 rate;
  guint64 restart; /* the ticks that the kernel's counter lacks */
  gboolean overflows;
} Clock;

/* Rounds to the nearest. Ticks times 10^9 would overflow, so this divides by hand, three digits at a time. */
static guint64
convert (Clock *self, guint64 ticks, guint64 more, SlRange *extent)
{
  if (!g_uint64_checked_add (&ticks, ticks, more) || ticks / self->rate >= SL_TIME_MAX / NS_PER_S)
    {
      self->overflows = TRUE;
      return 0;
    }

  guint64 ns = ticks / self->rate, rest = ticks % self->rate;
  for (int i = 0; i < 3; i++)
    {
      ns = ns * 1000 + rest * 1000 / self->rate;
      rest = rest * 1000 % self->rate;
    }
  ns += 2 * rest >= self->rate;
  sl_range_include (extent, (gint64) ns, (gint64) ns);
  return ns;
}

static guint64
choose_rate (Tslog *self, guint64 given)
{
  if (self->tick_rate == 0 && given == 0)
    sl_loaded_trace_warn (
        self->loaded, SL_WARN_OF_RATE,
        _ ("The dump states no tick rate, so times assume 1 GHz. Proportions are right. Give the rate with "
           "--tsc-freq; “sysctl machdep.tsc_freq” prints it."));
  else if (self->tick_rate != 0 && given != 0 && given != self->tick_rate)
    sl_loaded_trace_warn (self->loaded, SL_WARN_OF_ODDITY,
                          _ ("The dump states its tick rate, %s Hz, which is used instead of --tsc-freq."),
                          sl_humanize_count (self->tick_rate).text);
  self->loaded->uses_given_rate = self->tick_rate == 0 && given != 0;
  self->loaded->assumed_rate = self->tick_rate != 0 ? 0 : given != 0 ? given : NS_PER_S;
  return self->tick_rate != 0 ? self->tick_rate : self->loaded->assumed_rate;
}

/* A thread that moves to a processor whose counter lags sees time go back. */
static void
raise_stamps (Tslog *self)
{
  g_autofree guint64 *latest = g_new0 (guint64, self->addresses.len + 1);
  guint64 n_raised = 0;

  SL_VEC_FOREACH (record, &self->records)
    {
      n_raised += record->stamp < latest[record->address];
      record->stamp = latest[record->address] = MAX (record->stamp, latest[record->address]);
    }
  if (n_raised > 0)
    sl_loaded_trace_warn (
        self->loaded, SL_WARN_OF_ROUTINE,
        _ ("Stamps that were below their thread's previous one were raised to it. Their number is %s."),
        sl_humanize_count (n_raised).text);
}

static const TslogRecord *
find_first_kernel_record (const Tslog *self)
{
  SL_VEC_FOREACH (record, &self->records)
    if (record->address != self->loader_address)
      return record;
  return NULL;
}

static guint64
measure_restart (Tslog *self, const TslogRecord *first)
{
  guint64 loader_end = 0;

  SL_VEC_FOREACH (record, &self->records)
    if (record->address == self->loader_address)
      loader_end = record->stamp;
  if (first == NULL || first->stamp >= loader_end)
    return 0;
  sl_loaded_trace_warn (
      self->loaded, SL_WARN_OF_ROUTINE,
      _ ("The counter restarted after the loader. The kernel is taken to begin where the loader ends, and "
         "any time between them is missing."));
  return loader_end - first->stamp;
}

static int
compare_forks (const void *a, const void *b)
{
  const TslogProcess *x = a, *y = b;

  return x->fork != y->fork ? SL_COMPARE (x->fork, y->fork) : SL_COMPARE (x->pid, y->pid);
}

gboolean
tslog_set_clock (Tslog *self, guint64 given_rate, GError **error)
{
  const TslogRecord *first = find_first_kernel_record (self);
  SlRange all = SL_RANGE_EMPTY;

  raise_stamps (self);

  Clock clock = { .rate = choose_rate (self, given_rate), .restart = measure_restart (self, first) };
  self->loader_time = self->kernel_time = self->table_time = SL_RANGE_EMPTY;
  SL_VEC_FOREACH (record, &self->records)
    record->stamp = record->address == self->loader_address
                        ? convert (&clock, record->stamp, 0, &self->loader_time)
                        : convert (&clock, record->stamp, clock.restart, &self->kernel_time);
  sl_vec_sort (&self->processes, compare_forks);
  SL_VEC_FOREACH (process, &self->processes)
    {
      process->fork = convert (&clock, process->fork, clock.restart, &self->table_time);
      process->exit = process->has_exited ? convert (&clock, process->exit, clock.restart, &self->table_time) : 0;
    }
  if (clock.overflows)
    return SL_FAIL (error, SL_ERROR_LIMIT,
                    _ ("At %s ticks a second, a stamp lies more than two years after power-on, which is the limit. "
                       "Check the tick rate (--tsc-freq), and look for a damaged line."),
                    sl_humanize_count (clock.rate).text);

  sl_range_include (&all, self->loader_time.from, self->loader_time.to);
  sl_range_include (&all, self->kernel_time.from, self->kernel_time.to);
  sl_range_include (&all, self->table_time.from, self->table_time.to);
  self->kernel_start = first != NULL ? (gint64) first->stamp : self->loader_time.to;
  self->loaded->duration = all.to - all.from;
  self->loaded->time = (SlRange){ self->records.len > 0 ? 0 : all.from, all.to };
  return TRUE;
}
