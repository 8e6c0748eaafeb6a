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
  [CHROME_THREAD_TRACK] = { .shape = SL_TRACK_FIXED, .telling_keys = telling_keys },
  [CHROME_TICKING_THREAD_TRACK] = { .shape = SL_TRACK_FIXED,
                                    .has_events = TRUE,
                                    .tick_titles = { N_ ("Instant") },
                                    .telling_keys = telling_keys },
  [CHROME_ASYNC_TRACK] = { .shape = SL_TRACK_FIXED, .telling_keys = telling_keys },
  [CHROME_COUNTER_TRACK] = { .shape = SL_TRACK_GAUGE },
};

static void
read_span_labels (const SlJsonValue *object, GString *labels)
{
  SlJsonValue args = sl_json_find (object, "args"), key, value;

  for (SlJson json = sl_json_inside (&args, SL_JSON_OBJECT); sl_json_next_member (&json, &key, &value);)
    sl_labels_add_json (labels, &key, &value);
}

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
        && !sl_json_is (&key, "tid") && !(sl_json_is (&key, "args") && value.type == SL_JSON_OBJECT))
      sl_fields_add_json (labels, &key, &value);
}

static const SlArchiveClass archive_class = { read_span_labels, read_event_fields, read_event_labels };

static gint64
find_record (SlJsonStream *stream)
{
  ChromeDocument document = { stream };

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
  sl_sorter_free (self->marks);
  sl_vec_clear (&self->processes.list);
  sl_id_map_clear (&self->processes.by_hash);
  sl_vec_clear (&self->threads.list);
  sl_id_map_clear (&self->threads.by_hash);
  sl_vec_clear (&self->counters);
  sl_id_map_clear (&self->counters_by_hash);
  sl_id_map_clear (&self->callsites);
  sl_vec_clear (&self->names);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Chrome, chrome_clear)

static void
warn (Chrome *self, const ChromeDocument *document)
{
  const SlFault faults[] = {
    { &document->damaged, SL_WARN_OF_LOSS, _ ("Events that are not valid JSON were left out.") },
    { &self->untimed, SL_WARN_OF_LOSS, _ ("Events without a time in “ts” were left out.") },
    { &document->unread, SL_WARN_OF_LOSS,
      _ ("The file also has “systemTraceEvents” or “samples”, which are not read.") },
    { &document->foreign, SL_WARN_OF_ODDITY, _ ("Lines that are not part of the trace were skipped.") },
    { &self->eventless, SL_WARN_OF_ODDITY, _ ("Objects without a phase in “ph” were skipped.") },
    { &self->unplotted, SL_WARN_OF_ODDITY,
      _ ("Values of counters that are not numbers, or exceed 4e18, are not plotted.") },
    { &self->unbegun, SL_WARN_OF_ROUTINE, _ ("Slices end that never began. They count as incomplete.") },
    { &self->unended, SL_WARN_OF_ROUTINE, _ ("Slices begin that never end. They count as incomplete.") },
    { &self->unbound, SL_WARN_OF_ROUTINE,
      _ ("Flow events without a slice around them, or without a start, have no arrow.") },
  };

  self->whole->truncated = document->is_cut;
  if (document->is_cut)
    sl_whole_warn (self->whole, SL_WARN_OF_LOSS,
                   _ ("The file ends inside an event, which was left out. Whatever followed is missing."));
  sl_whole_warn_of_faults (self->whole, &self->stream, faults, G_N_ELEMENTS (faults));
}

static gboolean
read_trace (const SlReading *reading, SlWhole *whole, GError **error)
{
  g_auto (Chrome) self = { whole, .ends = sl_reading_new_sorter (reading, sizeof (ChromeMark)),
                           .marks = sl_reading_new_sorter (reading, sizeof (ChromeMark)), .time = SL_RANGE_EMPTY_WIDE };
  ChromeDocument document = { &self.stream };

  sl_json_stream_init (&self.stream, reading->sources[0], reading->cancellable);
  while (chrome_document_next (&document))
    chrome_add_event (&self, &document.event);
  if (!sl_json_stream_check (&self.stream, error) || !sl_whole_set_extent (whole, self.time, error)
      || !chrome_pair (&self, error))
    return FALSE;
  g_clear_pointer (&self.ends, sl_sorter_free);

  whole->title = _ ("Chrome trace");
  if (!sl_range_is_empty (self.time)
      && (__builtin_add_overflow (document.beginning, self.time.from, &whole->wall_clock)
          || whole->wall_clock < EARLIEST_WALL_CLOCK || whole->wall_clock > G_MAXINT64 / 2))
    whole->wall_clock = 0;

  g_autoptr (SlArchiver) archiver = sl_reading_new_archiver (reading, whole, &archive_class, track_types);

  if (!chrome_play (&self, archiver, error))
    return FALSE;
  warn (&self, &document);
  return sl_json_stream_check (&self.stream, error);
}

const SlFormat sl_chrome_format = {
  .id = "chrome-json",
  .title = "Chrome",
  .summary = N_ ("trace events, as clang, CMake, Node and browsers write them"),
  .region_hint = N_ ("Slices come from events of the phases X, B and E, or b and e."),
  .kinds = SL_KIND_BIT (SL_KIND_REGION) | SL_KIND_BIT (SL_KIND_EVENT),
  .track_types = track_types,
  .names_events = TRUE,
  .has_exact_times = TRUE,
  .values = (const SlValue[]){ SL_VALUE_WALL, { 0 } },
  .find_record = find_record,
  .read = read_trace,
};
