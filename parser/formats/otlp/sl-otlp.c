#define XXH_INLINE_ALL

#include <glib/gi18n-lib.h>
#include <xxhash.h>

#include "formats/otlp/sl-otlp-private.h"

#define TRACE_KEY "trace.id"
#define MOST_SERVICES 100000

static const char *const telling_keys[] = {
  "status.message", "db.statement", "db.query.text", "http.route", "url.path", "http.url", NULL
};

static const SlTrackType track_types[] = {
  [OTLP_TRACK] = { .shape = SL_TRACK_FIXED,
                   .telling_keys = telling_keys,
                   .searched_key = TRACE_KEY,
                   .has_only_telling_captions = TRUE },
  [OTLP_TICKING_TRACK] = { .shape = SL_TRACK_FIXED,
                           .has_events = TRUE,
                           .tick_titles = { N_ ("Event") },
                           .telling_keys = telling_keys,
                           .searched_key = TRACE_KEY,
                           .has_only_telling_captions = TRUE },
};

/* Detection */

/* A collector may write its metrics and logs to the same file. */
static char *
probe_otlp (const guint8 *head, gsize size, GError **error)
{
  char *of_list = sl_probe_json (head, size, '[', "\\{\\s*\"resourceSpans\"");

  return of_list != NULL ? of_list
         : otlp_is_proto (head, size)
             ? g_strdup ("")
             : sl_probe_json (head, size, '{',
                              "(?:\"result\"\\s*:\\s*\\{\\s*)?\"(?:resource_?(?i:spans|metrics|logs)\"\\s*:|"
                              "batches\"\\s*:\\s*\\[\\s*\\{\\s*\"resource\")");
}

static char *
probe_jaeger (const guint8 *head, gsize size, GError **error)
{
  return sl_probe_json (head, size, '{',
                        "(?:\"data\"\\s*:\\s*\\[\\s*\\{\\s*)?(?:\"traceID\"\\s*:\\s*\"\\w*\"\\s*,\\s*)?\"(?:spans|"
                        "processes)\"\\s*:(?s:.*?)\"(?:spanID|operationName|serviceName)\"");
}

/* What the readers share */

void
otlp_name_resource (Otlp *self, guint32 resource, const char *service)
{
  guint32 name = sl_string_pool_add (self->loaded->texts,
                                     self->services.len < MOST_SERVICES ? service : _ ("Further services")),
          *index = sl_id_map_put (&self->services_by_name, name);

  if (*index == SL_NONE)
    {
      *index = self->services.len;
      *sl_vec_push (&self->services) = (OtlpService){ sl_string_pool_get (self->loaded->texts, name), 0, SL_NONE };
    }
  self->resources.at[resource] = *index;
}

guint32
otlp_add_resource (Otlp *self)
{
  (void) sl_vec_push (&self->resources);
  otlp_name_resource (self, self->resources.len - 1, "unknown_service");
  return self->resources.len - 1;
}

guint64
otlp_hash_id (const char *text, gsize size)
{
  char digits[32];

  for (; size > 0 && text[0] == '0'; size--)
    text++;
  size = MIN (size, sizeof digits);
  for (gsize i = 0; i < size; i++)
    digits[i] = (char) (text[i] >= 'A' && text[i] <= 'F' ? text[i] + ('a' - 'A') : text[i]);
  return size > 0 ? XXH3_64bits (digits, size) >> 1 | 1 : 0;
}

void
otlp_begin_span (Otlp *self, guint32 resource)
{
  self->span = (OtlpSpan){ .name = g_string_truncate (self->span.name, 0),
                           .message = g_string_truncate (self->span.message, 0),
                           .resource = resource };
}

void
otlp_set_trace (Otlp *self, const char *text, gsize size)
{
  size = MIN (size, sizeof self->span.trace - 1);
  if (size > 0)
    memcpy (self->span.trace, text, size);
  self->span.trace[size] = '\0';
}

static guint32
find_callsite (Otlp *self, const char *name, guint traits)
{
  guint32 *callsite = sl_id_map_put (&self->callsites, XXH3_64bits_withSeed (name, strlen (name), traits));

  if (*callsite == SL_NONE)
    {
      g_autofree char *valid = g_utf8_make_valid (name, (gssize) MIN (strlen (name), SL_MAX_NAME));

      *callsite = sl_loaded_trace_add_callsite (self->loaded, &(SlCallsite){ valid, valid, "", .traits = traits });
    }
  return *callsite;
}

/* A tracer that was never given a time writes 0. */
static gboolean
is_time (gint64 time)
{
  return time > 0 && time < G_MAXINT64 / 2;
}

static void
add_record (Otlp *self, OtlpRecord record)
{
  const OtlpSpan *span = &self->span;

  record.key = (SlSortKey){ (gint64) otlp_hash_id (span->trace, strlen (span->trace)),
                            record.is_event ? 0 : (gint64) span->id, self->n_records++ };
  record.resource = span->resource & G_MAXINT32;
  *(OtlpRecord *) sl_sorter_add (self->records) = record;
}

void
otlp_end_span (Otlp *self)
{
  static const char *const statuses[] = { "unset", "ok", "error" }, *const kinds[] = {
    NULL, "internal", "server", "client", "producer", "consumer"
  };
  OtlpSpan *span = &self->span;

  sl_label_file_put_pair (self->labels, "status", statuses[span->status < G_N_ELEMENTS (statuses) ? span->status : 0]);
  if (span->message->len > 0)
    sl_label_file_put_pair (self->labels, "status.message", span->message->str);
  if (span->kind > 0 && span->kind < G_N_ELEMENTS (kinds))
    sl_label_file_put_pair (self->labels, "span.kind", kinds[span->kind]);
  sl_label_file_put_pair (self->labels, TRACE_KEY, span->trace);

  SlFilePlace labels = sl_label_file_end_set (self->labels);

  if (!is_time (span->time.from) || !is_time (span->time.to) || span->time.to < span->time.from)
    {
      self->n_untimed++;
      span->id = 0;
      return;
    }
  self->n_spans++;
  sl_range_include (&self->time, span->time.from, span->time.to);
  add_record (self, (OtlpRecord){ .time = span->time,
                                  span->parent,
                                  labels,
                                  find_callsite (self, span->name->str,
                                                 span->status == OTLP_STATUS_ERROR ? SL_CALLSITE_FAILED : 0) });
}

/* Its time is held to its span's, since nothing else can be true. */
void
otlp_add_event (Otlp *self, gint64 time, const char *name)
{
  SlFilePlace fields = sl_label_file_end_set (self->labels);

  time = CLAMP (time, self->span.time.from, self->span.time.to);
  if (self->span.id != 0)
    add_record (
        self,
        (OtlpRecord){ .time = { time, time }, self->span.id, fields, find_callsite (self, name, 0), .is_event = TRUE });
}

void
otlp_warn_of_cut (Otlp *self)
{
  self->loaded->truncated = TRUE;
  sl_loaded_trace_warn (self->loaded, SL_WARN_OF_LOSS,
                        _ ("%s ends inside a batch of spans. Whatever followed its last whole span is missing."),
                        self->file != NULL ? self->file : _ ("The file"));
}

/* The whole */

static void
otlp_clear (Otlp *self)
{
  g_string_free (self->span.name, TRUE);
  g_string_free (self->span.message, TRUE);
  g_string_free (self->text, TRUE);
  g_clear_pointer (&self->records, sl_sorter_free);
  sl_id_map_clear (&self->callsites);
  sl_vec_clear (&self->resources);
  sl_vec_clear (&self->services);
  sl_id_map_clear (&self->services_by_name);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Otlp, otlp_clear)

static void
warn (const Otlp *self)
{
  const SlCountedFault faults[] = {
    { self->n_untimed, SL_WARN_OF_LOSS,
      _ ("Spans that have no start, or that end before it, were left out. Their number is %s.") },
    { self->n_orphans, SL_WARN_OF_ODDITY, _ ("Spans whose parent is missing count as outermost. Their number is %s.") },
    { self->n_cycles, SL_WARN_OF_ODDITY,
      _ ("Spans that are their own ancestors were taken from their parents. Their number is %s.") },
    { self->n_copies, SL_WARN_OF_ODDITY, _ ("Repeated copies of a span were left out. Their number is %s.") },
    { self->n_shared_ids, SL_WARN_OF_ODDITY,
      _ ("Spans with the ID of another: %s. The one that starts last has the children.") },
  };

  sl_loaded_trace_warn_of_counts (self->loaded, faults, G_N_ELEMENTS (faults));
}

static gboolean
read_file (Otlp *self, SlSource *source, GError **error)
{
  guint8 head[SL_FORMAT_HEAD_SIZE] = { 0 };
  gssize size = sl_source_read (source, 0, head, sizeof head, self->reading->cancellable, error);

  return size >= 0
         && (otlp_is_proto (head, (gsize) size) ? otlp_read_proto (self, source, head[0] != '\n', error)
                                                : otlp_read_json (self, source, error));
}

static gboolean
read_spans (const SlReading *reading, SlLoadedTrace *loaded, GError **error)
{
  g_auto (Otlp) self = { reading,
                         loaded,
                         &loaded->label_file,
                         .span = { .name = g_string_new (NULL), .message = g_string_new (NULL) },
                         .text = g_string_new (NULL),
                         .records = sl_reading_new_sorter (reading, sizeof (OtlpRecord)),
                         .time = SL_RANGE_EMPTY_WIDE };

  sl_label_file_init (self.labels, reading->segment_file.folder);
  for (guint i = 0; i < reading->n_sources; i++)
    {
      self.file = reading->names[i];
      if (!read_file (&self, reading->sources[i], error))
        return FALSE;
    }
  if (self.n_spans == 0)
    return SL_FAIL (
        error, SL_ERROR_ABSENT,
        _ ("There is no whole span here. Spanlight reads OpenTelemetry's traces, and not its metrics or logs."));
  SL_VEC_FOREACH (service, &self.services)
    {
      sl_label_file_put_pair (self.labels, "service.name", service->name);
      service->labels = sl_label_file_end_set (self.labels);
    }
  if (!sl_label_file_finish (self.labels, error) || !sl_loaded_trace_set_extent (loaded, self.time, error)
      || !otlp_link (&self, error))
    return FALSE;
  loaded->wall_clock = self.time.from;
  warn (&self);
  return TRUE;
}

static const SlFormatImporter importer = { read_spans, &sl_self_contained_class, .joins_files = TRUE };

/* JavaScript's SDK gives starts in whole milliseconds. */
#define SHARED_MEMBERS                                                                                                 \
  .kinds = SL_KIND_BIT (SL_KIND_REGION) | SL_KIND_BIT (SL_KIND_EVENT), .track_types = track_types,                     \
  .names_events = TRUE, .has_exact_times = TRUE, .clock_error = 1000000, .importer = &importer

const SlFormat sl_otlp_format = { .id = "otlp",
                                  SHARED_MEMBERS,
                                  .texts = { .title = "OpenTelemetry" },
                                  .detector = { .probe = probe_otlp },
                                  .companion = &sl_jaeger_format };

const SlFormat sl_jaeger_format = {
  .id = "jaeger", SHARED_MEMBERS, .texts = { .title = "Jaeger" }, .detector = { .probe = probe_jaeger }
};
