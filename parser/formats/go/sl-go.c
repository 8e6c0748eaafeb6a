#include "formats/go/sl-go.h"

#include <glib/gi18n-lib.h>

#include "formats/go/old/sl-go-old.h"
#include "formats/go/sl-go-handlers.h"
#include "formats/go/sl-go-private.h"
#include "formats/go/sl-go-sample-period.h"
#include "formats/go/sl-go-tables.h"

#define OLDEST_VERSION 11
#define NEWEST_VERSION 26

static const SlTrackType track_types[] = {
  [GO_TRACK_TASKS] = { .shape = SL_TRACK_HIDDEN, .title = N_ ("Tasks") },
  [GO_TRACK_HEAP] = { .shape = SL_TRACK_GAUGE,
                      .title = N_ ("Heap"),
                      .group = N_ ("Runtime"),
                      .in_bytes = TRUE,
                      .series = { { .title = N_ ("in use") }, { .title = N_ ("goal") } } },
  [GO_TRACK_STATE_COUNTER] = { .shape = SL_TRACK_STATE_COUNTER,
                               .title = N_ ("Goroutines"),
                               .group = N_ ("Runtime"),
                               .series = { { N_ ("running"), SL_STATES_RUNNING },
                                           { N_ ("runnable"), 1u << SL_STATE_RUNNABLE } } },
  [GO_TRACK_COLLECTOR] = { .shape = SL_TRACK_FIXED, .title = N_ ("Collector"), .group = N_ ("Runtime") },
  [GO_TRACK_PAUSES] = { .shape = SL_TRACK_PAUSES, .title = N_ ("Pauses"), .group = N_ ("Runtime") },
  [GO_TRACK_GOROUTINE] = { .shape = SL_TRACK_SLOTTED,
                           .title = N_ ("Goroutine"),
                           SL_COUNTED ("goroutine", "goroutines"),
                           .group = N_ ("Start function unknown") },
  [GO_TRACK_PROCESSOR] = { .shape = SL_TRACK_FIXED,
                           .kind = SL_KIND_CPU_SLICE,
                           .starts_collapsed = TRUE,
                           .title = N_ ("Processor"),
                           .is_numbered = TRUE,
                           .group = N_ ("Processors") },
};

/* The runtime's maxCPUProfStack, and the default of GODEBUG=profstackdepth. */
#define MOST_SAMPLED_FRAMES 64
#define MOST_TRACED_FRAMES 128

#define SAMPLE_HINT N_ ("Run the CPU profiler of runtime/pprof while tracing.")
#define WAITS(id, title, meaning, bits, ...)                                                                           \
  {                                                                                                                    \
    id, title, SL_OF_WAITS, SL_UNIT_NANOSECONDS, meaning, .states = (bits), .most_frames = MOST_TRACED_FRAMES,         \
                                                          __VA_ARGS__                                                  \
  }
#define BLOCKED_BY(id, title, meaning, ...)                                                                            \
  WAITS (id, title, meaning, SL_STATES_WAITING, .reasons = (const char *const[]){ __VA_ARGS__, NULL })

/* The reasons are the runtime's, from traceBlockReasonStrings. */
static const SlValue values[] = {
  { "cpu", N_ ("CPU"), SL_OF_SAMPLES, SL_UNIT_NANOSECONDS, N_ ("The CPU time that the samples stand for."), SAMPLE_HINT,
    .usual_period = GO_USUAL_SAMPLE_PERIOD, .is_estimate = TRUE, .role = SL_EVENT_SAMPLE,
    .most_frames = MOST_SAMPLED_FRAMES },
  { "samples", N_ ("Samples"), SL_OF_SAMPLES, SL_UNIT_COUNT, N_ ("Each is a tick of the CPU profiler."), SAMPLE_HINT,
    .is_estimate = TRUE, .role = SL_EVENT_SAMPLE, .most_frames = MOST_SAMPLED_FRAMES },
  SL_VALUE_WALL,
  BLOCKED_BY ("lock", N_ ("Lock Waits"), N_ ("Every wait for a mutex, a condition or a wait group."), "sync",
              "sync.(*Cond).Wait"),
  BLOCKED_BY ("channel", N_ ("Channel Waits"), N_ ("Every wait to send, receive or select."), "chan send",
              "chan receive", "select"),
  BLOCKED_BY ("network", N_ ("Network Waits"), N_ ("Every wait for the network poller."), "network"),
  WAITS ("syscall", N_ ("System Calls"), N_ ("All time in system calls."), 1u << SL_STATE_SYSCALL, ),
  WAITS ("scheduler", N_ ("Scheduler Waits"),
         N_ ("Every wait for a processor, under the stack that was ready to go on."), 1u << SL_STATE_RUNNABLE, ),
  WAITS ("wait", N_ ("All Blocking"), N_ ("Every wait of a goroutine that could not run, sleeps too."),
         SL_STATES_WAITING, ),
  WAITS ("assist", N_ ("Collector Assists"),
         N_ ("The time for which goroutines had to help the collector, under the stack that was allocating."),
         1u << SL_STATE_COLLECTOR, .is_of_assists = TRUE),
  { "blocker", N_ ("Blockers"), SL_OF_BLOCKERS, SL_UNIT_NANOSECONDS,
    N_ ("Every wait for a lock, a channel or another goroutine, under the stack of its root cause."),
    .states = 1u << SL_STATE_BLOCKED },
  { 0 },
};

/* The minor number of the version that @head names, or 0 if it is no Go trace. */
static guint
parse_header (const guint8 *head, gsize size)
{
  char text[GO_HEADER_SIZE + 1] = { 0 };
  char *rest;

  if (size < GO_HEADER_SIZE)
    return 0;
  memcpy (text, head, GO_HEADER_SIZE);
  if (!g_str_has_prefix (text, "go 1.") || !g_ascii_isdigit (text[5]))
    return 0;

  guint64 minor = g_ascii_strtoull (text + 5, &rest, 10);
  return g_str_equal (rest, " trace") ? (guint) minor : 0;
}

gboolean
go_is_header_at (SlSource *source, guint64 offset)
{
  guint8 header[GO_HEADER_SIZE];

  return sl_source_read (source, offset, header, sizeof header, NULL, NULL) == sizeof header
         && parse_header (header, sizeof header) != 0;
}

char *
go_describe_joined (guint64 offset)
{
  return g_strdup_printf (
      _ ("This file holds several Go traces, one after the other, and only the first is shown. To "
         "see the next, unpack the file if it is compressed, and open the output of: tail -c +%llu FILE"),
      (unsigned long long) offset + 1);
}

guint
go_read_version (SlSource *source, GError **error)
{
  guint8 header[GO_HEADER_SIZE];

  if (!sl_source_read_exactly (source, 0, header, sizeof header, error))
    return 0;

  guint minor = parse_header (header, sizeof header);
  if (minor == 0)
    sl_source_set_changed_error (error);
  return minor;
}

static char *
probe (const guint8 *head, gsize size, GError **error)
{
  guint minor = parse_header (head, size);

  /* What is left of a cut header could pass for a folded stack. */
  if (size < GO_HEADER_SIZE && size >= strlen ("go 1") && memcmp (head, "go 1.", MIN (size, strlen ("go 1."))) == 0)
    g_set_error (error, SL_ERROR, SL_ERROR_READ,
                 _ ("This Go trace is cut off inside its header. Copy or record it again."));
  else if (minor > NEWEST_VERSION)
    g_set_error (error, SL_ERROR, SL_ERROR_VERSION,
                 _ ("This Go trace has version 1.%u, which is newer than 1.%d, the latest that this Spanlight reads. "
                    "Update Spanlight, or record with Go 1.%d."),
                 minor, NEWEST_VERSION, NEWEST_VERSION);
  else if (minor >= OLDEST_VERSION)
    return g_strdup_printf ("1.%u", minor);
  else if (minor > 0)
    g_set_error (error, SL_ERROR, SL_ERROR_VERSION,
                 _ ("This Go trace has version 1.%u, which is older than 1.%d, the first that Spanlight reads. Build "
                    "the program with Go 1.%d or later and record again."),
                 minor, OLDEST_VERSION, OLDEST_VERSION);
  return NULL;
}

static const char *
describe_undercount (const char *version, guint states)
{
  gboolean is_old = g_ascii_strtoull (version + strlen ("1."), NULL, 10) < GO_FIRST_WITH_GENERATIONS;

  return is_old && (states & 1u << SL_STATE_SYSCALL)
             ? _ ("Time in system calls is only a lower bound. Before version 1.22, Go does not record when a call "
                  "that did not block ended.")
             : NULL;
}

static SlSource *
translate (SlSource *source, const char *folder, GError **error)
{
  guint minor = go_read_version (source, error);

  return minor == 0                          ? NULL
         : minor < GO_FIRST_WITH_GENERATIONS ? go_old_translate (source, minor, folder, error)
                                             : sl_source_ref (source);
}

static gpointer
open_trace (SlSource *source, GCancellable *cancellable, GError **error)
{
  return go_handlers_new (source);
}

static gpointer
load_tables (const SlDecoderInput *input, gsize *cost, GError **error)
{
  GoTables *tables = go_tables_load (input->source, input->info->offset, input->info->size, error);

  if (tables != NULL)
    *cost = go_tables_get_cost (tables);
  return tables;
}

static gboolean
read_stack (const SlDecoderInput *input, guint32 stack, guint64 id, GArray *frames, GError **error)
{
  return go_tables_read_stack (input->tables, stack, frames, error);
}

static gboolean
read_functions (const SlDecoderInput *input, guint32 stack, SlFunctionNumbers *numbers, GError **error)
{
  return go_tables_read_functions (input->tables, stack, numbers, error);
}

/* A generation restates all that it needs, so any run of them is a trace. */
static gboolean
write_slice (SlSlicing *slicing, GError **error)
{
  guint minor = go_read_version (slicing->source, error);

  if (minor > 0 && minor < GO_FIRST_WITH_GENERATIONS)
    g_set_error (error, SL_ERROR, SL_ERROR_ABSENT,
                 _ ("A trace from before Go 1.22 is one segment, and cannot be sliced. Use --from and --to with "
                    "another command."));

  gboolean is_written =
      minor >= GO_FIRST_WITH_GENERATIONS
      && sl_source_copy (slicing->source, 0, GO_HEADER_SIZE, slicing->out, slicing->cancellable, error);

  for (guint i = 0; is_written && i < slicing->n_units; i++)
    is_written = sl_source_copy (slicing->source, slicing->units[i].offset, slicing->units[i].size, slicing->out,
                                 slicing->cancellable, error);
  return is_written;
}

const SlFormat sl_go_format = {
.id = "go-trace",
.kinds = SL_KIND_BIT (SL_KIND_REGION) | SL_KIND_BIT (SL_KIND_TASK) | SL_KIND_BIT (SL_KIND_LIFETIME)
           | SL_KIND_BIT (SL_KIND_STATE) | SL_KIND_BIT (SL_KIND_GC) | SL_KIND_BIT (SL_KIND_CPU_SLICE),
.track_types = track_types,
.values = values,
.worker_type = GO_TRACK_GOROUTINE,
  .tells_wakers = TRUE,
  .has_lines = TRUE,
.texts = { .title = "Go", .region_hint =
      N_ ("No HTTP or gRPC server handled a request in it. Wrap other work in trace.WithRegion(ctx, workloadID, …) "
          "from runtime/trace to see it as a workload."), .unit_title = N_ ("Generations"), .describe_undercount = describe_undercount, },
.detector = { .probe = probe },
.decoder = &(const SlFormatDecoder){ .skippable_kinds = SL_KIND_BIT (SL_KIND_TASK) | SL_KIND_BIT (SL_KIND_STATE) | SL_KIND_BIT (SL_KIND_CPU_SLICE), .suffix = ".trace", .join = go_join, .hurry = go_handlers_hurry, .translate = translate,
        .open = open_trace,
        .close = (GDestroyNotify) go_handlers_free, .scan = go_scan, .load_tables = load_tables, .clear_tables = (GDestroyNotify) go_tables_clear, .decode = go_decode, .free_workspace = go_free_workspace, .dispatch = go_dispatch, .dispatch_samples = go_dispatch_samples, .read_stack = read_stack, .read_functions = read_functions, .write_slice = write_slice, },
};
