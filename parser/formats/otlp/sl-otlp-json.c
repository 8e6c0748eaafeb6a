/* OTLP and Jaeger in JSON. A file may be one object of any size, so only a span at a time is held. */

#include <glib/gi18n-lib.h>

#include "formats/otlp/sl-otlp-private.h"

/* OTLP has its spans at the third level, and some servers wrap that once more. */
#define MOST_LEVELS 6
#define MOST_VALUE_LEVELS 8

typedef struct
{
  Otlp *otlp;
  SlJsonStream stream;
  guint32 resource;
  SlIdMap processes; /* of Jaeger's present trace: by the hash of an ID, a resource */
  SlTally damaged, other_signals;
} Reader;

static void
reader_clear (Reader *self)
{
  sl_json_stream_clear (&self->stream);
  sl_id_map_clear (&self->processes);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Reader, reader_clear)

/* Attributes */

static const char *
get_text (Otlp *otlp, const SlJsonValue *value)
{
  sl_json_append_text (value, g_string_truncate (otlp->text, 0));
  return otlp->text->str;
}

/* OTLP wraps a value in an object that names its type. */
static void
append_value (const SlJsonValue *value, guint level, GString *out)
{
  SlJsonValue key, inner = *value, element;
  SlJson wrapper = sl_json_inside (value, SL_JSON_OBJECT);

  if (value->type == SL_JSON_OBJECT && !sl_json_next_member (&wrapper, &key, &inner))
    return;

  SlJsonValue values = sl_json_find (&inner, "values");

  if (inner.type != SL_JSON_OBJECT || level == MOST_VALUE_LEVELS)
    {
      sl_json_append_text (&inner, out);
      return;
    }

  const char *separator = "";

  g_string_append_c (out, '[');
  for (SlJson json = sl_json_inside (&values, SL_JSON_ARRAY); sl_json_next_element (&json, &element); separator = ", ")
    {
      SlJsonValue name = sl_json_find (&element, "key"), named = sl_json_find (&element, "value");

      sl_json_append_text (&name, g_string_append (out, separator));
      append_value (name.type != SL_JSON_ABSENT ? &named : &element, level + 1,
                    g_string_append (out, name.type != SL_JSON_ABSENT ? "=" : ""));
    }
  g_string_append_c (out, ']');
}

/* Jaeger tells a span's status by tags. */
static void
read_status_tag (Otlp *otlp, const SlJsonValue *key, const char *value)
{
  if (sl_json_is (key, "error") && g_str_equal (value, "true"))
    otlp->span.status = OTLP_STATUS_ERROR;
  else if (sl_json_is (key, "otel.status_code") && otlp->span.status != OTLP_STATUS_ERROR)
    otlp->span.status = g_str_equal (value, "ERROR") ? OTLP_STATUS_ERROR
                        : g_str_equal (value, "OK")  ? OTLP_STATUS_OK
                                                     : OTLP_STATUS_UNSET;
  else if (sl_json_is (key, "otel.status_description"))
    g_string_assign (otlp->span.message, value);
}

typedef enum
{
  OF_SPAN,
  OF_JAEGER_SPAN,
  OF_EVENT
} Owner;

static void
put_attributes (Otlp *otlp, const SlJsonValue *list, Owner owner)
{
  SlJsonValue attribute, member, content;

  for (SlJson json = sl_json_inside (list, SL_JSON_ARRAY); sl_json_next_element (&json, &attribute);)
    {
      SlJsonValue key = { 0 }, value = { 0 };

      for (SlJson inner = sl_json_inside (&attribute, SL_JSON_OBJECT); sl_json_next_member (&inner, &member, &content);)
        if (sl_json_is (&member, "key") || sl_json_is (&member, "value"))
          *(member.text[0] == 'k' ? &key : &value) = content;

      const char *name = get_text (otlp, &key);

      name = owner == OF_EVENT ? otlp_name_event_field (name) : otlp_name_attribute (name);
      sl_label_file_put (otlp->labels, name, strlen (name));
      append_value (&value, 0, g_string_truncate (otlp->text, 0));
      sl_label_file_put (otlp->labels, otlp->text->str, otlp->text->len);
      if (owner == OF_JAEGER_SPAN)
        read_status_tag (otlp, &key, otlp->text->str);
    }
}

static void
name_resource (Reader *self, guint32 resource, const SlJsonValue *object)
{
  SlJsonValue name = sl_json_find (object, "serviceName"), attributes = sl_json_find (object, "attributes"), attribute;

  for (SlJson json = sl_json_inside (&attributes, SL_JSON_ARRAY); sl_json_next_element (&json, &attribute);)
    {
      SlJsonValue key = sl_json_find (&attribute, "key");

      name = sl_json_is (&key, "service.name") ? sl_json_find (&attribute, "value") : name;
    }
  append_value (&name, 0, g_string_truncate (self->otlp->text, 0));
  if (self->otlp->text->len > 0)
    otlp_name_resource (self->otlp, resource, self->otlp->text->str);
}

/* Spans */

static guint32
find_process (Reader *self, const SlJsonValue *id)
{
  guint32 *resource = sl_id_map_put (&self->processes, sl_json_hash (id, 0));

  return *resource != SL_NONE ? *resource : (*resource = otlp_add_resource (self->otlp));
}

/* An enumeration is a number, or a name that ends in one of @words. */
static guint
read_choice (const SlJsonValue *value, const char *const *words)
{
  gint64 number = 0;

  for (guint i = 0; value->type == SL_JSON_STRING && words[i] != NULL; i++)
    if (g_strrstr_len (value->text, value->size, words[i]) != NULL)
      return i + 1;
  return sl_json_read_fixed (value, 0, &number) ? (guint) CLAMP (number, 0, G_MAXUINT8) : 0;
}

static guint64
find_parent (const SlJsonValue *references)
{
  SlJsonValue reference;

  for (SlJson json = sl_json_inside (references, SL_JSON_ARRAY); sl_json_next_element (&json, &reference);)
    {
      SlJsonValue type = sl_json_find (&reference, "refType"), id = sl_json_find (&reference, "spanID");

      if (sl_json_is (&type, "CHILD_OF"))
        return otlp_hash_id (id.text, id.size);
    }
  return 0;
}

static void
read_events (Otlp *otlp, const SlJsonValue *events)
{
  SlJsonValue event;

  for (SlJson json = sl_json_inside (events, SL_JSON_ARRAY); sl_json_next_element (&json, &event);)
    {
      SlJsonValue name = sl_json_find (&event, "name"), attributes = sl_json_find (&event, "attributes"),
                  fields = sl_json_find (&event, "fields"), nanoseconds = sl_json_find (&event, "timeUnixNano"),
                  microseconds = sl_json_find (&event, "timestamp");
      gint64 time = 0;

      if (nanoseconds.type == SL_JSON_ABSENT)
        nanoseconds = sl_json_find (&event, "time_unix_nano");
      if (!sl_json_read_fixed (&nanoseconds, 0, &time))
        sl_json_read_fixed (&microseconds, 3, &time);
      put_attributes (otlp, fields.type == SL_JSON_ARRAY ? &fields : &attributes, OF_EVENT);
      otlp_add_event (otlp, time, name.size > 0 ? get_text (otlp, &name) : "log");
    }
}

static void
read_status (Otlp *otlp, const SlJsonValue *status)
{
  SlJsonValue code = sl_json_find (status, "code"), message = sl_json_find (status, "message");

  otlp->span.status = read_choice (&code, (const char *const[]){ "OK", "ERROR", NULL });
  sl_json_append_text (&message, otlp->span.message);
}

/* Protobuf's own JSON may keep the names of the fields, with their underscores. */
static void
read_span (Reader *self, const SlJsonValue *object)
{
  Otlp *otlp = self->otlp;
  OtlpSpan *span = &otlp->span;
  SlJsonValue key, value, events = { 0 };
  gint64 duration = -1;

#define IS(name) sl_json_is (&key, name)
  otlp_begin_span (otlp, self->resource);
  for (SlJson json = sl_json_inside (object, SL_JSON_OBJECT); sl_json_next_member (&json, &key, &value);)
    if (IS ("traceId") || IS ("traceID") || IS ("trace_id"))
      otlp_set_trace (otlp, value.text, value.size);
    else if (IS ("spanId") || IS ("spanID") || IS ("span_id"))
      span->id = otlp_hash_id (value.text, value.size);
    else if (IS ("parentSpanId") || IS ("parentSpanID") || IS ("parent_span_id"))
      span->parent =
          value.type == SL_JSON_STRING && span->parent == 0 ? otlp_hash_id (value.text, value.size) : span->parent;
    else if (IS ("references"))
      span->parent = span->parent != 0 ? span->parent : find_parent (&value);
    else if (IS ("name") || IS ("operationName"))
      sl_json_append_text (&value, span->name);
    else if (IS ("startTimeUnixNano") || IS ("start_time_unix_nano") || IS ("startTime"))
      sl_json_read_fixed (&value, IS ("startTime") ? 3 : 0, &span->time.from);
    else if (IS ("endTimeUnixNano") || IS ("end_time_unix_nano"))
      sl_json_read_fixed (&value, 0, &span->time.to);
    else if (IS ("duration"))
      sl_json_read_fixed (&value, 3, &duration);
    else if (IS ("attributes") || IS ("tags"))
      put_attributes (otlp, &value, IS ("tags") ? OF_JAEGER_SPAN : OF_SPAN);
    else if (IS ("events") || IS ("logs"))
      events = value;
    else if (IS ("kind"))
      span->kind =
          read_choice (&value, (const char *const[]){ "INTERNAL", "SERVER", "CLIENT", "PRODUCER", "CONSUMER", NULL });
    else if (IS ("status"))
      read_status (otlp, &value);
    else if (IS ("processID") && value.size > 0)
      span->resource = find_process (self, &value);
    else if (IS ("process") && value.type == SL_JSON_OBJECT)
      name_resource (self, span->resource = otlp_add_resource (otlp), &value);
#undef IS

  if (duration >= 0 && __builtin_add_overflow (span->time.from, duration, &span->time.to))
    span->time.to = 0;
  otlp_end_span (otlp);
  read_events (otlp, &events);
}

/* The levels above them. Each returns FALSE if its value is cut or damaged. */

static gboolean
read_spans (Reader *self)
{
  SlJsonValue span;

  if (!sl_json_stream_take (&self->stream, '['))
    return sl_json_stream_skip_value (&self->stream);
  while (sl_json_stream_peek (&self->stream) == '{' && sl_json_stream_read (&self->stream, &span))
    read_span (self, &span);
  return sl_json_stream_take (&self->stream, ']');
}

static gboolean
read_owners (Reader *self, gboolean are_processes)
{
  SlJsonValue value, id, process;

  if (!sl_json_stream_read (&self->stream, &value))
    return FALSE;
  if (!are_processes)
    name_resource (self, self->resource, &value);
  for (SlJson json = sl_json_inside (&value, SL_JSON_OBJECT);
       are_processes && sl_json_next_member (&json, &id, &process);)
    name_resource (self, find_process (self, &id), &process);
  return TRUE;
}

static gboolean read_object (Reader *self, guint level);

/* Each element of some lists has a resource of its own, or processes of its own. */
static gboolean
read_inner (Reader *self, guint level, gboolean has_owners)
{
  if (!sl_json_stream_take (&self->stream, '['))
    return sl_json_stream_peek (&self->stream) == '{' ? read_object (self, level)
                                                      : sl_json_stream_skip_value (&self->stream);
  while (sl_json_stream_peek (&self->stream) == '{')
    {
      if (has_owners)
        {
          self->resource = otlp_add_resource (self->otlp);
          sl_id_map_empty (&self->processes);
        }
      if (!read_object (self, level))
        return FALSE;
    }
  return sl_json_stream_take (&self->stream, ']');
}

static gboolean
read_member (Reader *self, const char *key, guint level)
{
  static const char *const with_owners[] = { "resourceSpans", "resource_spans", "batches", "data", NULL },
                           *const without[] = { "scopeSpans", "scope_spans", "instrumentationLibrarySpans", "result",
                                                NULL };

  if (g_str_equal (key, "spans"))
    return read_spans (self);
  if (g_str_equal (key, "resource") || g_str_equal (key, "processes"))
    return read_owners (self, key[0] == 'p');
  if (level < MOST_LEVELS && (g_strv_contains (with_owners, key) || g_strv_contains (without, key)))
    return read_inner (self, level + 1, g_strv_contains (with_owners, key));
  if (level == 0 && g_str_has_prefix (key, "resource"))
    sl_tally_add (&self->other_signals, sl_json_stream_tell (&self->stream));
  return sl_json_stream_skip_value (&self->stream);
}

static gboolean
read_object (Reader *self, guint level)
{
  gboolean is_sound = sl_json_stream_take (&self->stream, '{');

  for (SlJsonValue key;
       is_sound && sl_json_stream_peek (&self->stream) == '"' && sl_json_stream_read (&self->stream, &key);)
    {
      char name[32];

      g_snprintf (name, sizeof name, "%.*s", (int) MIN (key.size, sizeof name), key.text);
      is_sound = sl_json_stream_take (&self->stream, ':') && read_member (self, name, level);
    }
  return is_sound && sl_json_stream_take (&self->stream, '}');
}

/* After damage it goes on with the next line, which in a collector's file is the next batch. */
gboolean
otlp_read_json (Otlp *otlp, SlSource *source, GError **error)
{
  g_auto (Reader) self = { otlp };
  gboolean is_cut = FALSE, is_lost = FALSE;

  sl_json_stream_init (&self.stream, source, otlp->reading->cancellable);
  while (sl_json_stream_peek (&self.stream) != '\0')
    {
      guint64 start = sl_json_stream_tell (&self.stream), n_spans = otlp->n_spans;

      /* jq -s puts the lines in a list. */
      if (sl_json_stream_take (&self.stream, '[') || sl_json_stream_take (&self.stream, ']'))
        continue;
      self.resource = is_lost ? self.resource : otlp_add_resource (otlp);
      sl_id_map_empty (&self.processes);
      if (read_object (&self, 0))
        {
          is_lost &= otlp->n_spans == n_spans;
          continue;
        }
      sl_json_stream_skip_line (&self.stream, '\n');
      is_cut = sl_json_stream_peek (&self.stream) == '\0';
      if (!is_cut && !is_lost)
        sl_tally_add (&self.damaged, start);
      is_lost = TRUE;
    }
  if (is_cut)
    otlp_warn_of_cut (otlp);
  otlp->loaded->truncated |= self.damaged.count > 0;
  sl_loaded_trace_warn_of_faults (
      otlp->loaded, &self.stream,
      (const SlFault[]){ { &self.damaged, SL_WARN_OF_LOSS,
                           _ ("A batch is not valid JSON, and its spans after the fault are missing.") },
                         { &self.other_signals, SL_WARN_OF_ROUTINE, _ ("Metrics or logs were skipped.") } },
      2);
  return sl_json_stream_check (&self.stream, error);
}
