/* What one line says. */

#pragma once

#include "ingest/sl-segment-file.h"

typedef enum
{
  TRACING_EVENT,
  TRACING_NEW,
  TRACING_ENTER,
  TRACING_EXIT,
  TRACING_CLOSE,
} TracingVerb;

typedef struct
{
  SlJsonValue object;
  SlJsonValue timestamp, level, target, filename, line_number, span, spans, thread_name, thread_id, fields;
} TracingLine;

/* For sl_json_stream_parse(). */
void tracing_line_parse (SlJson *json, gpointer line);
/* 0 if it has none of the five, and so is not such a line. */
guint8 tracing_line_get_level (const TracingLine *self);
/* For a close, it sets both times. */
TracingVerb tracing_line_get_verb (const TracingLine *self, gint64 *busy_ns, gint64 *idle_ns);

/* Goes through the fields of a span's object. Its own name is the last member called "name". */
typedef struct
{
  SlJsonValue name, key, value;
  SlJson json;
} TracingSpanIter;

TracingSpanIter tracing_span_iter (const SlJsonValue *span);
gboolean tracing_span_iter_next (TracingSpanIter *self);

extern const SlSegmentFileClass tracing_segment_file_class;
