#include "writers/log-simulation.h"

#include <glib/gprintf.h>

#define REQUESTS_IN_A_BURST 8
#define DEEPEST 3
/* In microseconds. No span then lasts 1 ms, so a close line's three digits are exact. */
#define LONGEST_STEP 20

const char *const log_names[LOG_N_NAMES] = { "checkout", "browse", "parse", "query", "render", "encode" };

typedef struct
{
  LogSimulation *out;
  GRand *random;
  GString *text;
  guint64 n_written;
  guint64 n_spans;
  guint thread;
  gint64 *clocks;     /* by thread, in microseconds */
  GString *ancestors; /* as the elements of a Rust log's list */
} Run;

static gboolean
is_chrome (const Run *self)
{
  return self->out->dialect <= LOG_CHROME_PAIRS;
}

static void
write_chrome (Run *self, char phase, const char *name, gint64 time, const char *rest)
{
  g_string_append_printf (self->text,
                          "%s\n{\"pid\":4242,\"tid\":%u,\"ph\":\"%c\",\"ts\":%" G_GINT64_FORMAT
                          ",\"cat\":\"shop\",\"name\":\"%s\"%s}",
                          self->out->n_events++ > 0 ? "," : "", 100 + self->thread, phase, time, name, rest);
}

static void
write_line (Run *self, const char *level, const char *fields, const char *span, guint place)
{
  gint64 time = self->clocks[self->thread], seconds = time / 1000000;

  g_string_append_printf (
      self->text,
      "{\"timestamp\":\"2024-05-06T%02d:%02d:%02d.%06dZ\",\"level\":\"%s\",\"fields\":{%s},\"target\":\"shop\","
      "\"filename\":\"src/main.rs\",\"line_number\":%u,\"span\":%s,\"spans\":[%s],\"threadId\":\"ThreadId(%u)\"}\n",
      (int) (seconds / 3600), (int) (seconds / 60 % 60), (int) (seconds % 60), (int) (time % 1000000), level, fields,
      place, span, self->ancestors->str, self->thread + 1);
  self->out->n_events++;
}

static void
pass_time (Run *self)
{
  self->clocks[self->thread] += g_rand_int_range (self->random, 1, LONGEST_STEP);
}

static void
write_extras (Run *self, guint64 number, const char *span)
{
  gint64 now = self->clocks[self->thread];
  char rest[100];

  if (!is_chrome (self))
    write_line (self, number % 3 == 0 ? "WARN" : "DEBUG", "\"message\":\"cache miss\",\"shard\":3", span, 90);
  if (self->out->dialect != LOG_CHROME_PAIRS)
    return;
  write_chrome (self, 'i', "cache miss", now, ",\"s\":\"t\"");
  g_sprintf (rest, ",\"args\":{\"depth\":%d}", (int) (number % 17));
  write_chrome (self, 'C', "queue", now, rest);
  g_sprintf (rest, ",\"id\":%" G_GUINT64_FORMAT ",\"bp\":\"e\"", number);
  write_chrome (self, 's', "reply", now, rest);
  write_chrome (self, 'f', "reply", now + 1, rest);
}

/* Returns its duration. */
static gint64
play_span (Run *self, guint depth, gboolean is_async) // NOLINT(misc-no-recursion)
{
  guint name =
      (guint) (depth == 0 ? g_rand_int_range (self->random, 0, 2) : g_rand_int_range (self->random, 2, LOG_N_NAMES));
  guint64 number = self->n_spans++;
  gint64 start = self->clocks[self->thread], inner = 0;
  gsize outside = self->ancestors->len;
  LogDialect dialect = self->out->dialect;
  char own[100], id[40] = "", rest[200];

  g_sprintf (own, "{\"item\":%" G_GUINT64_FORMAT ",\"name\":\"%s\"}", number, log_names[name]);
  if (is_async)
    g_sprintf (id, ",\"id\":\"0x%x\"", self->thread);
  g_sprintf (rest, "%s,\"args\":{\"item\":%" G_GUINT64_FORMAT "}", id, number);
  if (dialect == LOG_CHROME_PAIRS)
    write_chrome (self, is_async ? 'b' : 'B', log_names[name], start, rest);
  if (dialect == LOG_TRACING)
    write_line (self, "INFO", "\"message\":\"new\"", own, name);
  g_string_append (outside > 0 ? g_string_append_c (self->ancestors, ',') : self->ancestors, own);
  if (dialect == LOG_TRACING)
    write_line (self, "INFO", "\"message\":\"enter\"", own, name);

  pass_time (self);
  if (number % 16 == 0 && !is_async)
    write_extras (self, number, own);
  for (int left = depth < DEEPEST ? g_rand_int_range (self->random, 0, 3) : 0; left > 0; left--)
    inner += play_span (self, depth + 1, is_async);
  pass_time (self);
  g_string_truncate (self->ancestors, outside);

  gint64 duration = self->clocks[self->thread] - start;
  if (dialect == LOG_TRACING)
    write_line (self, "INFO", "\"message\":\"exit\"", own, name);
  g_sprintf (rest,
             is_chrome (self) ? ",\"dur\":%d,\"args\":{\"detail\":\"include/item%d.h\"}"
                              : "\"message\":\"close\",\"time.busy\":\"%dµs\",\"time.idle\":\"%dµs\"",
             (int) duration - !is_chrome (self), is_chrome (self) ? (int) (number % 5000) : 1);
  if (dialect == LOG_CHROME)
    write_chrome (self, 'X', log_names[name], start, rest);
  else if (dialect == LOG_CHROME_PAIRS)
    write_chrome (self, is_async ? 'e' : 'E', log_names[name], start + duration, id);
  else
    write_line (self, "INFO", rest, own, name);

  LogFigures *figures = &self->out->by_name[name];
  *figures = (LogFigures){ figures->count + 1, figures->total_ns + duration * 1000,
                           figures->self_ns + (duration - inner) * 1000 };
  pass_time (self);
  return duration;
}

static void
flush (Run *self)
{
  self->out->write (self->text->str, self->text->len, self->out->data);
  self->n_written += self->text->len;
  g_string_truncate (self->text, 0);
}

void
log_simulate (LogSimulation *self, guint64 size)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (self->seed);
  g_autoptr (GString) text = g_string_new (self->dialect <= LOG_CHROME_PAIRS ? "{\"traceEvents\":[" : "");
  g_autoptr (GString) ancestors = g_string_new (NULL);
  g_autofree gint64 *clocks = g_new0 (gint64, self->n_threads);
  Run run = { self, random, text, .clocks = clocks, .ancestors = ancestors };

  for (; run.n_written < size; flush (&run))
    {
      run.thread = (guint) g_rand_int_range (random, 0, (int) self->n_threads);
      for (guint i = 0; i < REQUESTS_IN_A_BURST && run.n_written + text->len < size; i++)
        play_span (&run, 0, self->dialect == LOG_CHROME_PAIRS && i % 4 == 1);
    }
  g_string_append (text, is_chrome (&run) ? "\n]}\n" : "");
  flush (&run);
}

static void
append (const char *text, gsize size, gpointer all)
{
  g_string_append_len (all, text, (gssize) size);
}

GString *
log_simulate_text (LogSimulation *self, guint64 size)
{
  self->write = append;
  self->data = g_string_new (NULL);
  log_simulate (self, size);
  return self->data;
}
