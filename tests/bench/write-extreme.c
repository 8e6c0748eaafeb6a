/* write-extreme FORMAT SHAPE N: a trace that no healthy program writes, with N spans, on standard output.
 *
 *     deep      each is inside the last
 *     unended   none ends
 *     threads   each has a thread of its own
 *     names     each has a name of its own */

#include "writers/go-writer.h"
#include "writers/net-writer.h"

typedef struct
{
  gpointer writer;
  guint64 time;
  guint32 thread; /* from 1 */
  guint32 number; /* of the name, likewise */
  const char *name;
  gboolean is_new_thread, is_new_name;
  gboolean begins;
} Step;

static void
write_go (const Step *step)
{
  if (step->is_new_thread)
    RUNNING (step->writer, step->time, step->thread);
  EVENT (step->writer, step->time, step->begins ? EV_REGION_BEGIN : EV_REGION_END, 0,
         go_writer_string (step->writer, step->name), 0);
}

static void
write_nettrace (const Step *step)
{
  if (step->is_new_thread && step->thread % 50 == 0)
    net_writer_sequence_point (step->writer, step->time, NET_FLUSH_THREADS);
  if (step->is_new_thread)
    net_writer_add_thread (step->writer, step->thread % 50 + 1, NET_PROCESS, step->thread);
  for (guint32 stops = 0; step->is_new_name && stops < 2; stops++)
    {
      g_autofree char *name = g_strconcat (step->name, stops ? "Stop" : "Start", NULL);

      net_writer_define (step->writer, 2 * step->number + stops, &(NetType){ "P", 2 * step->number + stops, name });
    }
  NET_EVENT (step->writer, 2 * step->number + !step->begins, step->time, step->thread % 50 + 1);
}

static void
write_chrome (const Step *step)
{
  printf ("%c{\"ph\":\"%c\",\"name\":\"%s\",\"ts\":%" G_GUINT64_FORMAT ",\"tid\":%u}\n", step->time == 1 ? '[' : ',',
          step->begins ? 'B' : 'E', step->name, step->time, step->thread);
}

/* A line lists all its span's parents, so a log cannot be deep without being vast. */
static void
write_tracing (const Step *step)
{
  printf ("{\"timestamp\":\"2024-05-06T07:08:09.%09" G_GUINT64_FORMAT
          "Z\",\"level\":\"INFO\",\"fields\":{\"message\":%s},"
          "\"span\":{\"name\":\"%s\"},\"spans\":[],\"threadId\":\"ThreadId(%u)\"}\n",
          step->time, step->begins ? "\"new\"" : "\"close\",\"time.busy\":\"1ns\",\"time.idle\":\"0ns\"", step->name,
          step->thread);
}

static void
write_tslog (const Step *step)
{
  if (step->time == 1)
    printf ("machdep.tsc_freq: 1000000000\n0x1 1 ENTER mi_startup\n");
  printf ("0x%x %" G_GUINT64_FORMAT " %s %s\n", step->thread, step->time, step->begins ? "ENTER" : "EXIT", step->name);
}

static void
write_initcall (const Step *step)
{
  printf ("[%u.%06u] ", (guint) (step->time / 1000000), (guint) (step->time % 1000000));
  if (step->begins)
    printf ("calling  %s+0x0/0x1 @ %u\n", step->name, step->thread);
  else
    printf ("initcall %s+0x0/0x1 returned 0 after 1 usecs\n", step->name);
}

static void
write_steps (void (*write_step) (const Step *), gpointer writer, const char *shape, guint32 n_spans)
{
  gboolean is_flat = g_str_equal (shape, "threads") || g_str_equal (shape, "names");
  char name[16];
  Step step = { writer, .name = name };

  for (guint32 i = 0; i < (g_str_equal (shape, "unended") ? n_spans : 2 * n_spans); i++)
    {
      guint32 thread = g_str_equal (shape, "threads") ? i / 2 + 1 : 1,
              number = g_str_equal (shape, "names") ? i / 2 + 1 : 1;

      g_snprintf (name, sizeof name, "f%u", number);
      step = (Step){ writer,
                     i + 1,
                     thread,
                     number,
                     name,
                     thread != step.thread,
                     number != step.number,
                     is_flat ? i % 2 == 0 : i < n_spans };
      write_step (&step);
    }
}

int
main (int argc, char **argv)
{
  static const char *const formats[] = { "go", "nettrace", "chrome", "tracing", "tslog", "initcall" };
  static void (*const writers[]) (const Step *) = { write_go,      write_nettrace, write_chrome,
                                                    write_tracing, write_tslog,    write_initcall };
  gsize format = 0;

  while (argc == 4 && format < G_N_ELEMENTS (formats) && !g_str_equal (argv[1], formats[format]))
    format++;
  if (argc != 4 || format == G_N_ELEMENTS (formats))
    {
      fputs ("Usage: write-extreme go|nettrace|chrome|tracing|tslog|initcall deep|unended|threads|names N\n", stderr);
      return 2;
    }

  GoWriter *go = writers[format] == write_go ? go_writer_new (26, stdout) : NULL;
  NetWriter *net = writers[format] == write_nettrace ? net_writer_new (&(NetStyle){ 6, .file = stdout }) : NULL;

  write_steps (writers[format], go != NULL ? (gpointer) go : net, argv[2],
               (guint32) g_ascii_strtoull (argv[3], NULL, 10));
  g_bytes_unref (go != NULL ? go_writer_finish (go) : net != NULL ? net_writer_finish (net) : NULL);
  return fflush (stdout) != 0 || ferror (stdout);
}
