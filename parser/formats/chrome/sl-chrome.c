#include "formats/chrome/sl-chrome-private.h"
#include "model/sl-json-fields.h"

#include <glib/gi18n-lib.h>

/* No clock that counts from a machine's start gets as far as 2001. */
#define EARLIEST_WALL_CLOCK G_GINT64_CONSTANT (1000000000000000000)

/* Those of clang, CMake, and browsers and Node. */
static const char *const telling_keys[] = {
  "detail", "functionArgs", "data.functionName", "data.url", "data.type", "url", "fileName", "path", "src_func", NULL
};

static const SlTrackType track_types[] = {
  [CHROME_THREAD_TRACK] = { .shape = SL_TRACK_FIXED, .work = SL_WORK_OF_THREAD, .telling_keys = telling_keys },
  [CHROME_TICKING_THREAD_TRACK] = { .shape = SL_TRACK_FIXED,
                                    .work = SL_WORK_OF_THREAD,
                                    .has_events = TRUE,
                                    .tick_titles = { N_ ("Instant"), NULL, N_ ("Sample") },
                                    .telling_keys = telling_keys },
  [CHROME_ASYNC_TRACK] = { .shape = SL_TRACK_FIXED, .work = SL_WORK_NONE, .telling_keys = telling_keys },
  [CHROME_COUNTER_TRACK] = { .shape = SL_TRACK_GAUGE },
  [CHROME_EXPORTED_TRACK] = { .shape = SL_TRACK_FIXED, .telling_keys = telling_keys },
};

static void
read_event_fields (const SlJsonValue *object, SlFields *fields)
{
  SlJsonValue args = sl_json_find (object, "args");

  sl_fields_add_members (fields, &args);
}

/* All that is not told in another way. */
static void
read_event_labels (const SlJsonValue *object, SlFields *labels)
{
  SlJsonValue key, value;

  for (SlJson json = sl_json_inside (object, SL_JSON_OBJECT); sl_json_next_member (&json, &key, &value);)
    if (!sl_json_is (&key, "name") && !sl_json_is (&key, "cat") && !sl_json_is (&key, "ts") && !sl_json_is (&key, "pid")
        && !sl_json_is (&key, "tid") && !sl_json_is (&key, "spanlight")
        && !(sl_json_is (&key, "args") && value.type == SL_JSON_OBJECT))
      sl_fields_add_json (labels, &key, &value);
}

static const SlSegmentFileClass segment_file_class = { chrome_read_labels, read_event_fields, read_event_labels };

static gint64
find_record (SlJsonStream *stream)
{
  g_auto (ChromeDocument) document = { stream };

  while (chrome_document_next (&document) && !document.has_list)
    if (document.event.ph.type == SL_JSON_STRING
        && (document.event.ts.type != SL_JSON_ABSENT || sl_json_is (&document.event.ph, "M")))
      return (gint64) sl_file_place_get_offset (sl_json_stream_get_place (stream, &document.event.object));
  return document.has_list ? (gint64) document.list_offset : -1;
}

static void
chrome_clear (Chrome *self)
{
  sl_json_stream_clear (&self->stream);
  g_clear_pointer (&self->ends, sl_sorter_free);
  sl_sorter_free (self->sort_records);
  sl_vec_clear (&self->processes.list);
  sl_id_map_clear (&self->processes.by_hash);
  sl_vec_clear (&self->threads.list);
  sl_id_map_clear (&self->threads.by_hash);
  sl_vec_clear (&self->counters);
  sl_id_map_clear (&self->counters_by_hash);
  sl_id_map_clear (&self->callsites);
  sl_vec_clear (&self->names);
  chrome_clear_profiles (self);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Chrome, chrome_clear)

static void
warn (Chrome *self, const ChromeDocument *document)
{
  const SlFault faults[] = {
    { &document->damaged, SL_WARN_OF_LOSS, _ ("Events that are not valid JSON were left out.") },
    { &self->untimed, SL_WARN_OF_LOSS, _ ("Events without a time in “ts” were left out.") },
    { &self->stray, SL_WARN_OF_LOSS, _ ("Events whose time or duration is years from all the others were left out.") },
    { &self->unsampled, SL_WARN_OF_LOSS,
      _ ("Samples of JavaScript without a time, or without the event that begins their profile, were left out.") },
    { &document->unread, SL_WARN_OF_LOSS,
      _ ("The file also has “systemTraceEvents” or “samples”, which are not read.") },
    { &document->foreign, SL_WARN_OF_ODDITY, _ ("Lines that are not part of the trace were skipped.") },
    { &self->eventless, SL_WARN_OF_ODDITY, _ ("Objects without a phase in “ph” were skipped.") },
    { &self->unplotted, SL_WARN_OF_ODDITY,
      _ ("Values of counters that are not numbers, or exceed 4e18, are not plotted.") },
    { &self->unbegun, SL_WARN_OF_ROUTINE, _ ("Some spans end without having begun. They count as incomplete.") },
    { &self->unended, SL_WARN_OF_ROUTINE, _ ("Some spans begin but never end. They count as incomplete.") },
    { &self->unbound, SL_WARN_OF_ROUTINE,
      _ ("Flow events without a span around them, or without a start, have no arrow.") },
  };

  self->loaded->truncated = document->is_cut;
  if (document->is_cut)
    sl_loaded_trace_warn (self->loaded, SL_WARN_OF_LOSS,
                          _ ("The file ends inside an event, which was left out. Whatever followed is missing."));
  if (document->beginnings.len > 1)
    sl_loaded_trace_warn (
        self->loaded, SL_WARN_OF_ODDITY,
        self->clock->is_shifted
            ? _ ("This file holds %u traces, one after the other. Each is shown at the time that it says it began.")
        : self->clock->has_own_clocks
            ? _ ("This file holds %u traces, one after the other. They do not say when they began, so all are shown "
                 "from 0, side by side.")
            : _ ("This file holds %u traces, one after the other. They are shown as one, on the same clock."),
        document->beginnings.len);
  sl_loaded_trace_warn_of_faults (self->loaded, &self->stream, faults, G_N_ELEMENTS (faults));
}

/* Sets @must_repeat if the clock has learnt something that changes the events. */
static gboolean
read_once (const SlReading *reading, SlLoadedTrace *loaded, ChromeClock *clock, gboolean *must_repeat, GError **error)
{
  g_auto (Chrome) self = { loaded, .ends = sl_reading_new_sorter (reading, sizeof (ChromeSortRecord)),
                           .sort_records = sl_reading_new_sorter (reading, sizeof (ChromeSortRecord)), .clock = clock,
                           .time = SL_RANGE_EMPTY_WIDE };
  g_auto (ChromeDocument) document = { &self.stream };

  sl_json_stream_init (&self.stream, reading->sources[0], reading->cancellable);
  while (chrome_document_next (&document))
    {
      self.trace = MAX (document.beginnings.len, 1) - 1;
      chrome_add_event (&self, &document.event);
    }
  chrome_end_events (&self);
  chrome_end_profiles (&self);
  if (chrome_clock_overflows (clock))
    sl_json_stream_refuse (&self.stream, self.stray.first,
                           _ ("A time is more than %s microseconds from 0, which is the limit. Is it in nanoseconds?"),
                           "4e15");
  if (!sl_json_stream_check (&self.stream, error))
    return FALSE;
  if ((*must_repeat = !clock->is_settled && chrome_clock_settle (clock, &document)))
    return TRUE;
  if (!sl_loaded_trace_set_extent (loaded, self.time, error) || !chrome_pair (&self, error))
    return FALSE;
  g_clear_pointer (&self.ends, sl_sorter_free);

  loaded->title = _ ("Chrome trace");
  if (!sl_range_is_empty (self.time)
      && (__builtin_add_overflow (clock->beginning, self.time.from, &loaded->wall_clock)
          || loaded->wall_clock < EARLIEST_WALL_CLOCK || loaded->wall_clock > G_MAXINT64 / 2))
    loaded->wall_clock = 0;

  g_autoptr (SlSegmentFileBuilder) builder = sl_segment_file_builder_new (loaded, &reading->segment_file);

  if (!chrome_play (&self, builder, error))
    return FALSE;
  warn (&self, &document);
  return sl_json_stream_check (&self.stream, error);
}

static gboolean
read_trace (const SlReading *reading, SlLoadedTrace *loaded, GError **error)
{
  g_auto (ChromeClock) clock = { 0 };
  gboolean must_repeat = FALSE;

  if (!read_once (reading, loaded, &clock, &must_repeat, error))
    return FALSE;
  if (!must_repeat)
    return TRUE;
  sl_loaded_trace_reset (loaded);
  return read_once (reading, loaded, &clock, &must_repeat, error);
}

static const SlValue values[] = {
  SL_VALUES_OF_SLICES,
  SL_VALUES_OF_V8 (
      N_ ("Record the category disabled-by-default-v8.cpu_profiler, as a browser's performance panel does.")),
  { 0 },
};

const SlFormat sl_chrome_format = {
  .id = "chrome-json",
  .kinds = SL_KIND_BIT (SL_KIND_REGION) | SL_KIND_BIT (SL_KIND_EVENT),
  .track_types = track_types,
  .names_events = TRUE,
  .has_exact_times = TRUE,
  .values = values,
  .texts = { .title = "Chrome", .region_hint = N_ ("Spans come from events of the phases X, B and E, or b and e.") },
  .detector = { .find_record = find_record },
  .importer = &(const SlFormatImporter){ read_trace, &segment_file_class, .of_several = &sl_clang_format },
};
