#include "formats/tracing/sl-tracing-line.h"

#include "model/sl-json-fields.h"

/* With flatten_event, a field may have the name of one of these. The line's own time and level come before its fields,
 * and all else after them. */
static inline SlJsonValue *
find_member (TracingLine *self, const SlJsonValue *key, SlJsonType type)
{
  if (type == SL_JSON_OBJECT)
    return sl_json_is (key, "fields") ? &self->fields : sl_json_is (key, "span") ? &self->span : NULL;
  if (type == SL_JSON_ARRAY)
    return sl_json_is (key, "spans") ? &self->spans : NULL;
  if (type == SL_JSON_NUMBER)
    return sl_json_is (key, "line_number") ? &self->line_number : NULL;
  if (type != SL_JSON_STRING)
    return NULL;
  if (sl_json_is (key, "timestamp") || sl_json_is (key, "level"))
    {
      SlJsonValue *member = key->text[0] == 't' ? &self->timestamp : &self->level;
      return member->type == SL_JSON_ABSENT ? member : NULL;
    }
  return sl_json_is (key, "target")       ? &self->target
         : sl_json_is (key, "filename")   ? &self->filename
         : sl_json_is (key, "threadName") ? &self->thread_name
         : sl_json_is (key, "threadId")   ? &self->thread_id
                                          : NULL;
}

void
tracing_line_parse (SlJson *json, gpointer line)
{
  TracingLine *self = line;
  SlJsonValue key, value;

  *self = (TracingLine){ .object = { json->at, 0, SL_JSON_OBJECT } };
  for (sl_json_enter (json, SL_JSON_OBJECT); sl_json_next_member (json, &key, &value);)
    {
      SlJsonValue *member = find_member (self, &key, value.type);

      /* The writer puts its own after the target. Earlier ones are the fields of a flattened event. */
      if (member == &self->target && self->fields.type == SL_JSON_ABSENT)
        self->filename = self->line_number = (SlJsonValue){ 0 };
      if (member != NULL)
        *member = value;
    }
  self->object.size = (guint32) (json->at - self->object.text);
}

guint8
tracing_line_get_level (const TracingLine *self)
{
  static const char *const names[] = { "ERROR", "WARN", "INFO", "DEBUG", "TRACE" };

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    if (sl_json_is (&self->level, names[i]))
      return (guint8) (SL_LEVEL_ERROR + i);
  return 0;
}

static SlJson
enter_fields (const TracingLine *self)
{
  return sl_json_inside (self->fields.type != SL_JSON_ABSENT ? &self->fields : &self->object, SL_JSON_OBJECT);
}

static gboolean
next_field (const TracingLine *self, SlJson *json, SlJsonValue *key, SlJsonValue *value)
{
  while (sl_json_next_member (json, key, value))
    {
      const char *text = value->text;

      if (text != self->timestamp.text && text != self->level.text && text != self->target.text
          && text != self->filename.text && text != self->line_number.text && text != self->span.text
          && text != self->spans.text && text != self->thread_name.text && text != self->thread_id.text)
        return TRUE;
    }
  return FALSE;
}

/* "92.1µs", which a program that rewrote the log may have escaped. */
static gboolean
read_timing (const SlJsonValue *value, gint64 *ns)
{
  static const struct
  {
    const char *text;
    int shift;
  } units[] = { { "ns", 0 }, { "µs", 3 }, { "ms", 6 }, { "s", 9 }, { "us", 3 }, { "\\u00b5s", 3 }, { "\\u00B5s", 3 } };

  if (value->type != SL_JSON_STRING)
    return FALSE;

  SlJsonValue number = { value->text, (guint32) strspn (value->text, "0123456789."), SL_JSON_NUMBER };
  SlJsonValue unit = { number.text + number.size, value->size - number.size, SL_JSON_STRING };
  for (gsize i = 0; i < G_N_ELEMENTS (units); i++)
    if (sl_json_is (&unit, units[i].text))
      return sl_json_read_fixed (&number, units[i].shift, ns) && *ns <= SL_TIME_MAX;
  return FALSE;
}

TracingVerb
tracing_line_get_verb (const TracingLine *self, gint64 *busy_ns, gint64 *idle_ns)
{
  SlJsonValue key, value, message = { 0 }, busy = { 0 }, idle = { 0 };
  guint n_fields = 0;

  if (self->span.type == SL_JSON_ABSENT)
    return TRACING_EVENT;
  for (SlJson json = enter_fields (self); next_field (self, &json, &key, &value); n_fields++)
    if (sl_json_is (&key, "message"))
      message = value;
    else if (sl_json_is (&key, "time.busy"))
      busy = value;
    else if (sl_json_is (&key, "time.idle"))
      idle = value;

  *idle_ns = 0;
  if (sl_json_is (&message, "close") && read_timing (&busy, busy_ns)
      && (idle.type == SL_JSON_ABSENT || read_timing (&idle, idle_ns)))
    return TRACING_CLOSE;
  if (n_fields != 1)
    return TRACING_EVENT;
  return sl_json_is (&message, "new")     ? TRACING_NEW
         : sl_json_is (&message, "enter") ? TRACING_ENTER
         : sl_json_is (&message, "exit")  ? TRACING_EXIT
                                          : TRACING_EVENT;
}

TracingSpanIter
tracing_span_iter (const SlJsonValue *span)
{
  return (TracingSpanIter){ .name = sl_json_find (span, "name"), .json = sl_json_inside (span, SL_JSON_OBJECT) };
}

gboolean
tracing_span_iter_next (TracingSpanIter *self)
{
  while (sl_json_next_member (&self->json, &self->key, &self->value))
    if (self->value.text != self->name.text)
      return TRUE;
  return FALSE;
}

/* Reading again */

static void
read_span_labels (const SlJsonValue *object, GString *labels)
{
  for (TracingSpanIter iter = tracing_span_iter (object); tracing_span_iter_next (&iter);)
    sl_labels_add_json (labels, &iter.key, &iter.value);
}

static TracingLine
parse_again (const SlJsonValue *object)
{
  TracingLine line = { 0 };

  if (object->type == SL_JSON_OBJECT)
    {
      SlJson json = sl_json (object->text, object->size);
      tracing_line_parse (&json, &line);
    }
  return line;
}

static void
read_event_fields (const SlJsonValue *object, SlFields *fields)
{
  TracingLine line = parse_again (object);
  SlJsonValue key, value;

  for (SlJson json = enter_fields (&line); next_field (&line, &json, &key, &value);)
    sl_fields_add_json (fields, &key, &value);
}

static void
add_new_fields (const SlJsonValue *span, GHashTable *known, SlFields *labels)
{
  for (TracingSpanIter iter = tracing_span_iter (span); tracing_span_iter_next (&iter);)
    if (g_hash_table_add (known, sl_json_dup_text (&iter.key)))
      sl_fields_add_json (labels, &iter.key, &iter.value);
}

/* The name of its span, and the fields of that and of those around it. The innermost of a name is taken. */
static void
read_event_labels (const SlJsonValue *object, SlFields *labels)
{
  static const SlJsonValue key = { "span", 4, SL_JSON_STRING };
  TracingLine line = parse_again (object);
  SlJsonValue name = sl_json_find (&line.span, "name"), entry;
  g_autoptr (GHashTable) known = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GArray) entries = g_array_new (FALSE, FALSE, sizeof (SlJsonValue));

  if (name.type != SL_JSON_ABSENT && g_hash_table_add (known, g_strdup (key.text)))
    sl_fields_add_json (labels, &key, &name);
  for (SlJson json = sl_json_inside (&line.spans, SL_JSON_ARRAY); sl_json_next_element (&json, &entry);)
    g_array_append_val (entries, entry);
  g_array_append_val (entries, line.span);
  for (guint i = entries->len; i-- > 0;)
    add_new_fields (&g_array_index (entries, SlJsonValue, i), known, labels);
}

const SlSegmentFileClass tracing_segment_file_class = { read_span_labels, read_event_fields, read_event_labels };
