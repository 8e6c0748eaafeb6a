#include "formats/nettrace/sl-nettrace.h"

#include <glib/gi18n-lib.h>

#include "formats/nettrace/sl-nettrace-reader.h"

static const SlTrackType track_types[] = {
  [NT_TRACK_HEAP] = { .shape = SL_TRACK_GAUGE,
                      .title = N_ ("Heap"),
                      .group = N_ ("Runtime"),
                      .in_bytes = TRUE,
                      .series = { { .title = N_ ("after a collection") } } },
  [NT_TRACK_COLLECTOR] = { .shape = SL_TRACK_FIXED, .title = N_ ("Collector"), .group = N_ ("Runtime") },
  [NT_TRACK_BACKGROUND] = { .shape = SL_TRACK_FIXED, .title = N_ ("Background collector"), .group = N_ ("Runtime") },
  [NT_TRACK_PAUSES] = { .shape = SL_TRACK_PAUSES, .title = N_ ("Pauses"), .group = N_ ("Runtime") },
  [NT_TRACK_THREAD] = { .shape = SL_TRACK_SLOTTED,
                        .has_events = TRUE,
                        .tick_titles = { N_ ("Event"), N_ ("Warning or error"), N_ ("Sample") },
                        .has_process = TRUE,
                        .trackless_type = NT_TRACK_ACTIVITY,
                        .title = N_ ("Thread"),
                        SL_COUNTED ("thread", "threads"),
                        .group = N_ ("Threads") },
  [NT_TRACK_ACTIVITY] = { .shape = SL_TRACK_SLOTTED,
                          .title = N_ ("Span"),
                          SL_COUNTED ("async span", "async spans"),
                          .group = N_ ("Async spans") },
};

/* The runtime's EP_MAX_STACK_DEPTH. */
#define MOST_FRAMES 100

static const SlValue values[] = {
  { "samples", N_ ("Samples"), SL_OF_SAMPLES, SL_UNIT_COUNT,
    N_ (".NET's own samples are thread time, as they include sleeping threads. Those of Universal.Events are CPU "
        "time."),
    N_ ("Record the provider Microsoft-DotNETCore-SampleProfiler."), .is_estimate = TRUE, .role = SL_EVENT_SAMPLE,
    .most_frames = MOST_FRAMES },
  SL_VALUE_WALL,
  { "lock", N_ ("Lock Waits"), SL_OF_WAITS, SL_UNIT_NANOSECONDS,
    N_ ("Every wait for a contended lock, or for a wait handle such as a Mutex or a Semaphore."),
    N_ ("Record Microsoft-Windows-DotNETRuntime with the keywords 0x40000004000, at level 5."),
    .states = 1u << SL_STATE_BLOCKED, .most_frames = MOST_FRAMES },
  { "wait", N_ ("Off the CPU"), SL_OF_SAMPLES, SL_UNIT_NANOSECONDS,
    N_ ("The time for which threads were switched out, by the stack at which they blocked."),
    N_ ("Record the cswitch events of the provider Universal.Events, with their stacks."), .role = SL_EVENT_SWITCH },
  { "alloc", N_ ("Allocations"), SL_OF_SAMPLES, SL_UNIT_BYTES,
    N_ ("After about every 100 kB, the runtime gives all of them to the type and the stack of the last object."),
    N_ ("Record Microsoft-Windows-DotNETRuntime with the keyword 0x1, at level 5."), .is_estimate = TRUE,
    .most_frames = MOST_FRAMES, .topic = SL_TOPIC_ALLOCATION },
  { "exceptions", N_ ("Exceptions"), SL_OF_SAMPLES, SL_UNIT_COUNT, N_ ("Every exception, by the stack that threw it."),
    N_ ("Record Microsoft-Windows-DotNETRuntime with the keyword 0x8000."), .most_frames = MOST_FRAMES,
    .topic = SL_TOPIC_EXCEPTION },
  { 0 },
};

/* Stacks are asked for one at a time, and their blocks stay loaded between. */
#define MOST_KEPT_SHELVES 8

typedef struct
{
  NtTrace trace;
  GMutex lock;
  NtReader stack_reader;
} Shared;

static void
close_trace (gpointer data)
{
  NtTrace *trace = data;

  nt_reader_clear (&((Shared *) trace)->stack_reader);
  g_mutex_clear (&((Shared *) trace)->lock);

  nt_catalogue_free (trace->catalogue);
  nt_header_clear (&trace->header);
  g_free (trace);
}

static gpointer
open_trace (SlSource *source, GCancellable *cancellable, GError **error)
{
  Shared *shared = g_new0 (Shared, 1);
  NtTrace *trace = &shared->trace;

  g_mutex_init (&shared->lock);

  trace->catalogue = nt_catalogue_new (&trace->header);
  if (!nt_header_read (&trace->header, source, cancellable, error))
    g_clear_pointer (&trace, close_trace);
  return trace;
}

/* A span's ID is that of the thread on which it began. */
static gboolean
read_stack (const SlDecoderInput *input, guint32 stack, guint64 id, GArray *frames, GError **error)
{
  Shared *shared = input->shared;
  NtReader *reader = &shared->stack_reader;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&shared->lock);

  if (reader->error != NULL || reader->loaded.len > MOST_KEPT_SHELVES)
    nt_reader_clear (reader);
  reader->header = &shared->trace.header;
  reader->tables = input->tables;
  nt_reader_read_stack (reader, stack, nt_process_of (id), frames);
  return nt_reader_check (reader, error);
}

const SlFormat sl_nettrace_format = {
.id = "nettrace",
.kinds = SL_KIND_BIT (SL_KIND_REGION) | SL_KIND_BIT (SL_KIND_STATE) | SL_KIND_BIT (SL_KIND_GC)
           | SL_KIND_BIT (SL_KIND_EVENT),
.track_types = track_types,
.traits = SL_TRAITS_ALL,
.names_events = TRUE,
.tells_gaps = TRUE,
.has_exact_times = TRUE, .values = values,
.worker_type = NT_TRACK_THREAD,
.has_late_symbols = TRUE,
  .has_idle_threads = TRUE,
.texts = { .title = "NetTrace", .region_hint = N_ (
      "Write events named …Start and …Stop from an EventSource, and record its provider, to see them as spans."), .unit_title = N_ ("Segments"), .level_titles = { N_ ("Always"), N_ ("Critical"), N_ ("Error"), N_ ("Warning"), N_ ("Information"), N_ ("Verbose") }, },
.detector = { .probe = nt_probe },
.decoder = &(const SlFormatDecoder){ .suffix = ".nettrace", .has_costly_labels = TRUE,  .open = open_trace, .close = close_trace, .scan = nt_scan, .load_tables = nt_tables_load, .clear_tables = (GDestroyNotify) nt_tables_clear, .decode = nt_decode, .free_workspace = nt_free_workspace, .dispatch = nt_dispatch, .read_stack = read_stack, .write_slice = nt_write_slice, },
};
