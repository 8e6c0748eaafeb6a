/* OTLP in protobuf: one message, or several that each follow their length. The numbers are those of trace.proto. */

#include "formats/otlp/sl-otlp-private.h"
#include "io/sl-protobuf-stream.h"

#define FRAME_SIZE 4
#define MOST_VALUE_LEVELS 8

enum
{
  RESOURCE_SPANS = 1,
  RESOURCE = 1,
  SCOPE_SPANS = 2,
  SPAN = 2,

  SPAN_TRACE = 1,
  SPAN_ID = 2,
  SPAN_PARENT = 4,
  SPAN_NAME = 5,
  SPAN_KIND = 6,
  SPAN_START = 7,
  SPAN_END = 8,
  SPAN_ATTRIBUTE = 9,
  SPAN_EVENT = 11,
  SPAN_STATUS = 15,

  EVENT_TIME = 1,
  EVENT_NAME = 2,
  EVENT_ATTRIBUTE = 3,
  STATUS_MESSAGE = 2,
  STATUS_CODE = 3,

  KEY = 1,
  VALUE = 2,
  VALUE_STRING = 1,
  VALUE_BOOL = 2,
  VALUE_INT = 3,
  VALUE_DOUBLE = 4,
  VALUE_ARRAY = 5,
  VALUE_LIST = 6,
};

/* Detection */

/* Goes into the first field of this number, though the head may end inside it. */
static gboolean
enter (SlCursor *in, guint64 number)
{
  for (guint64 tag; ((tag = sl_cursor_varint (in)) & 7) == SL_PROTO_BYTES && !in->failed;)
    {
      guint64 size = sl_cursor_varint (in);
      SlCursor body = sl_cursor_part (in, tag >> 3 == number ? MIN (size, sl_cursor_left (in)) : size);

      if (tag >> 3 == number)
        {
          *in = body;
          return !body.failed;
        }
    }
  return FALSE;
}

/* A span has IDs of 16 and 8 bytes. A resource too long for the head has attributes with keys such as "host.name". */
gboolean
otlp_is_proto (const guint8 *head, gsize size)
{
  gsize start = size > FRAME_SIZE && head[0] < '\n' ? FRAME_SIZE : 0;

  if (size <= start || head[start] != (RESOURCE_SPANS << 3 | SL_PROTO_BYTES))
    return FALSE;

  SlCursor in = sl_cursor (head + start, size - start), resource;

  if (!enter (&in, RESOURCE_SPANS))
    return FALSE;
  resource = in;
  if (enter (&in, SCOPE_SPANS) && enter (&in, SPAN) && sl_cursor_left (&in) > 20)
    return memcmp (in.at, "\x0a\x10", 2) == 0 && memcmp (in.at + 18, "\x12\x08", 2) == 0;
  return enter (&resource, RESOURCE) && enter (&resource, 1) && enter (&resource, KEY) && sl_cursor_left (&resource) > 4
         && g_ascii_islower (resource.at[0]) && memchr (resource.at, '.', sl_cursor_left (&resource)) != NULL
         && g_utf8_validate_len ((const char *) resource.at, sl_cursor_left (&resource), NULL);
}

/* Attributes */

static GString *
append_bytes (GString *out, SlCursor bytes)
{
  return g_string_append_len (out, (const char *) bytes.at, (gssize) sl_cursor_left (&bytes));
}

static GString *
append_hex (GString *out, SlCursor bytes)
{
  for (const guint8 *at = bytes.at; at < bytes.end; at++)
    g_string_append_c (g_string_append_c (out, "0123456789abcdef"[*at >> 4]), "0123456789abcdef"[*at & 15]);
  return out;
}

static void append_value (SlCursor value, guint level, GString *out);

static void
append_list (SlCursor list, gboolean has_keys, guint level, GString *out)
{
  const char *separator = "";

  g_string_append_c (out, '[');
  for (SlProtoField element; level < MOST_VALUE_LEVELS && sl_proto_next_field (&list, &element); separator = ", ")
    {
      g_string_append (out, separator);
      if (has_keys)
        g_string_append_c (append_bytes (out, sl_proto_find (element.body, KEY).body), '=');
      append_value (has_keys ? sl_proto_find (element.body, VALUE).body : element.body, level + 1, out);
    }
  g_string_append_c (out, ']');
}

static void
append_value (SlCursor value, guint level, GString *out)
{
  char real[G_ASCII_DTOSTR_BUF_SIZE];
  SlProtoField field;

  if (!sl_proto_next_field (&value, &field))
    return;
  if (field.number == VALUE_STRING)
    append_bytes (out, field.body);
  else if (field.number == VALUE_BOOL)
    g_string_append (out, field.value != 0 ? "true" : "false");
  else if (field.number == VALUE_INT)
    g_string_append_printf (out, "%" G_GINT64_FORMAT, (gint64) field.value);
  else if (field.number == VALUE_DOUBLE)
    g_string_append (out, g_ascii_formatd (real, sizeof real, "%.15g", sl_proto_get_double (&field)));
  else if (field.number == VALUE_ARRAY || field.number == VALUE_LIST)
    append_list (field.body, field.number == VALUE_LIST, level, out);
  else if (field.type == SL_PROTO_BYTES)
    append_hex (out, field.body);
}

static const char *
get_text (Otlp *self, SlCursor bytes)
{
  return append_bytes (g_string_truncate (self->text, 0), bytes)->str;
}

static void
put_attribute (Otlp *self, SlCursor attribute, const char *(*name_key) (const char *key))
{
  const char *key = name_key (get_text (self, sl_proto_find (attribute, KEY).body));

  sl_label_file_put (self->labels, key, strlen (key));
  append_value (sl_proto_find (attribute, VALUE).body, 0, g_string_truncate (self->text, 0));
  sl_label_file_put (self->labels, self->text->str, self->text->len);
}

static void
read_resource (Otlp *self, guint32 resource, SlCursor in)
{
  for (SlProtoField attribute; sl_proto_next_field (&in, &attribute);)
    if (attribute.type == SL_PROTO_BYTES
        && g_str_equal (get_text (self, sl_proto_find (attribute.body, KEY).body), "service.name"))
      {
        g_autofree char *name =
            sl_proto_dup_text (sl_proto_find (sl_proto_find (attribute.body, VALUE).body, VALUE_STRING).body);

        otlp_name_resource (self, resource, name);
      }
}

/* Spans */

static guint64
hash_id (Otlp *self, SlCursor id)
{
  append_hex (g_string_truncate (self->text, 0), id);
  return otlp_hash_id (self->text->str, self->text->len);
}

static void
read_event (Otlp *self, SlCursor event)
{
  SlCursor in = event;

  for (SlProtoField field; sl_proto_next_field (&in, &field);)
    if (field.number == EVENT_ATTRIBUTE)
      put_attribute (self, field.body, otlp_name_event_field);
  otlp_add_event (self, (gint64) sl_proto_find (event, EVENT_TIME).value,
                  get_text (self, sl_proto_find (event, EVENT_NAME).body));
}

static void
read_field (Otlp *self, const SlProtoField *field)
{
  OtlpSpan *span = &self->span;

  switch (field->number)
    {
    case SPAN_TRACE:
      append_hex (g_string_truncate (self->text, 0), field->body);
      otlp_set_trace (self, self->text->str, self->text->len);
      break;
    case SPAN_ID:
    case SPAN_PARENT:
      *(field->number == SPAN_ID ? &span->id : &span->parent) = hash_id (self, field->body);
      break;
    case SPAN_NAME:
      append_bytes (span->name, field->body);
      break;
    case SPAN_KIND:
      span->kind = (guint) MIN (field->value, G_MAXUINT8);
      break;
    case SPAN_START:
    case SPAN_END:
      *(field->number == SPAN_START ? &span->time.from : &span->time.to) = (gint64) field->value;
      break;
    case SPAN_ATTRIBUTE:
      put_attribute (self, field->body, otlp_name_attribute);
      break;
    case SPAN_STATUS:
      span->status = (guint) MIN (sl_proto_find (field->body, STATUS_CODE).value, G_MAXUINT8);
      append_bytes (span->message, sl_proto_find (field->body, STATUS_MESSAGE).body);
      break;
    default:
      break;
    }
}

/* One that is damaged has no time, and is left out for that. */
static void
read_span (Otlp *self, guint32 resource, SlCursor span)
{
  SlCursor in = span;
  gboolean has_events = FALSE;
  SlProtoField field;

  otlp_begin_span (self, resource);
  for (; sl_proto_next_field (&in, &field); has_events |= field.number == SPAN_EVENT)
    read_field (self, &field);
  self->span.time.to = in.failed ? 0 : self->span.time.to;
  otlp_end_span (self);
  while (has_events && sl_proto_next_field (&span, &field))
    if (field.number == SPAN_EVENT)
      read_event (self, field.body);
}

/* The levels above them */

static void
read_scope (Otlp *self, SlProtoStream *stream, guint32 resource, guint64 end)
{
  for (guint64 number, size; sl_proto_stream_next (stream, end, &number, &size);)
    {
      SlCursor body = sl_proto_stream_take (stream, size);

      if (number == SPAN && !body.failed)
        read_span (self, resource, body);
    }
}

static void
read_batch (Otlp *self, SlProtoStream *stream, guint64 end)
{
  guint32 resource = otlp_add_resource (self);

  for (guint64 number, size; sl_proto_stream_next (stream, end, &number, &size);)
    if (number == SCOPE_SPANS)
      read_scope (self, stream, resource, stream->offset + size);
    else if (number == RESOURCE)
      read_resource (self, resource, sl_proto_stream_take (stream, size));
    else
      sl_proto_stream_take (stream, size);
}

static void
read_message (Otlp *self, SlProtoStream *stream, guint64 end)
{
  for (guint64 number, size; sl_proto_stream_next (stream, end, &number, &size);)
    if (number == RESOURCE_SPANS)
      read_batch (self, stream, MIN (stream->offset + size, G_MAXUINT64 - 1));
    else
      sl_proto_stream_take (stream, size);
}

gboolean
otlp_read_proto (Otlp *self, SlSource *source, gboolean is_framed, GError **error)
{
  g_auto (SlProtoStream) stream = { 0 };

  sl_proto_stream_init (&stream, source, self->reading->cancellable);
  while (sl_proto_stream_has_more (&stream))
    {
      SlCursor frame = sl_proto_stream_take (&stream, is_framed ? FRAME_SIZE : 0);

      guint32 size = (guint32) sl_cursor_fixed (&frame, FRAME_SIZE);

      read_message (self, &stream, is_framed ? stream.offset + GUINT32_SWAP_LE_BE (size) : G_MAXUINT64);
    }
  return sl_loaded_trace_end_protobuf (self->loaded, &stream, self->file, error);
}
