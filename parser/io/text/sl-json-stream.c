#include "io/text/sl-json-stream.h"

#include "io/sl-error.h"

#include <glib/gi18n-lib.h>

#define BUFFER_SIZE ((gsize) 256 * 1024)
#define MAX_OFFSET (sl_file_place_get_offset (G_MAXUINT64) - SL_MAX_RECORD)
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

void
sl_json_stream_init (SlJsonStream *self, SlSource *source, GCancellable *cancellable)
{
  *self = (SlJsonStream){ .stop_at = G_MAXUINT64,
                          .source = source,
                          .cancellable = cancellable,
                          .buffer = g_malloc (BUFFER_SIZE + SL_JSON_PADDING),
                          .size = BUFFER_SIZE };
  memset (self->buffer, 0, SL_JSON_PADDING);
}

void
sl_json_stream_clear (SlJsonStream *self)
{
  g_clear_error (&self->error);
  g_clear_pointer (&self->buffer, g_free);
}

gboolean
sl_json_stream_check (SlJsonStream *self, GError **error)
{
  if (self->error == NULL)
    return TRUE;
  g_propagate_error (error, g_steal_pointer (&self->error));
  return FALSE;
}

SlLineTally
sl_json_stream_locate (SlJsonStream *self, const SlTally *tally)
{
  g_autofree char *bytes = g_malloc (BUFFER_SIZE);
  SlLineTally lines = { tally->count, 1, NULL };
  gssize got = 1;

  for (guint64 offset = 0; offset < tally->first && got > 0 && self->error == NULL; offset += (guint64) got)
    {
      got = sl_source_read (self->source, offset, bytes, MIN (BUFFER_SIZE, tally->first - offset), self->cancellable,
                            &self->error);
      for (const char *at = bytes; got > 0 && (at = memchr (at, '\n', (gsize) (bytes + got - at))) != NULL; at++)
        lines.first++;
    }
  return lines;
}

void
sl_json_stream_refuse (SlJsonStream *self, guint64 offset, const char *message, const char *limit)
{
  SlLineTally lines = sl_json_stream_locate (self, &(SlTally){ 1, offset });
  g_autofree char *cause = g_strdup_printf (message, limit);

  if (self->error == NULL)
    g_set_error (&self->error, SL_ERROR, SL_ERROR_LIMIT, _ ("Line %llu: %s"), (unsigned long long) lines.first, cause);
}

static void
refuse_depth (SlJsonStream *self, guint64 offset)
{
  sl_json_stream_refuse (self, offset, _ ("JSON is nested more than %s levels deep, which is the limit."),
                         G_STRINGIFY (SL_JSON_MAX_DEPTH));
}

/* Moves what is not yet passed to the front, and reads on behind it. Returns whether there was more. */
static gboolean
refill (SlJsonStream *self)
{
  gsize kept = self->filled - self->next;

  if (self->has_ended || self->error != NULL)
    return FALSE;
  if (kept >= SL_MAX_RECORD - 1 || self->offset > MAX_OFFSET)
    {
      gboolean is_record = self->offset <= MAX_OFFSET;
      g_autofree char *limit = g_format_size_full (is_record ? SL_MAX_RECORD : MAX_OFFSET + 1, G_FORMAT_SIZE_IEC_UNITS);

      sl_json_stream_refuse (self, sl_json_stream_tell (self),
                             is_record
                                 ? _ ("A line or an event, with its strings, is longer than %s, which is the limit.")
                                 : _ ("The JSON is longer than %s, which is the limit."),
                             limit);
      return FALSE;
    }

  memmove (self->buffer, self->buffer + self->next, kept);
  if (kept == self->size)
    {
      self->size = MIN (2 * self->size, SL_MAX_RECORD - 1);
      self->buffer = g_realloc (self->buffer, self->size + SL_JSON_PADDING);
      g_assert (self->buffer != NULL);
    }
  self->offset += self->next;
  self->next = 0;

  gssize got = sl_source_read (self->source, self->offset + kept, self->buffer + kept, self->size - kept,
                               self->cancellable, &self->error);
  self->filled = kept + (gsize) MAX (got, 0);
  self->has_ended = self->filled < self->size;
  memset (self->buffer + self->filled, 0, SL_JSON_PADDING);
  return got > 0;
}

static inline gboolean
has_more (SlJsonStream *self)
{
  return self->next < self->filled || refill (self);
}

void
sl_json_stream_rewind (SlJsonStream *self, guint64 offset)
{
  if (self->n_rewound > 8 * (sl_json_stream_tell (self) + BUFFER_SIZE))
    return;
  self->n_rewound += sl_json_stream_tell (self) - offset;
  if (offset < self->offset)
    {
      self->offset = offset;
      self->filled = 0;
      self->has_ended = FALSE;
      memset (self->buffer, 0, SL_JSON_PADDING);
    }
  self->next = offset - self->offset;
}

static gboolean
is_at_mark (SlJsonStream *self)
{
  if (self->filled - self->next < strlen (BYTE_ORDER_MARK))
    refill (self);
  return memcmp (self->buffer + self->next, BYTE_ORDER_MARK, strlen (BYTE_ORDER_MARK)) == 0;
}

char
sl_json_stream_peek (SlJsonStream *self)
{
  for (; self->error == NULL && sl_json_stream_tell (self) < self->stop_at && has_more (self); self->next++)
    {
      char c = self->buffer[self->next];

      /* A crash can leave NULs at a file's end. */
      if (c == BYTE_ORDER_MARK[0] && is_at_mark (self))
        self->next += strlen (BYTE_ORDER_MARK) - 1;
      else if (c != ',' && c != '\n' && c != ' ' && c != '\t' && c != '\r' && c != '\0')
        return c;
    }
  return '\0';
}

gboolean
sl_json_stream_take (SlJsonStream *self, char c)
{
  if (sl_json_stream_peek (self) != c)
    return FALSE;
  self->next++;
  return TRUE;
}

SlJsonFault
sl_json_stream_parse (SlJsonStream *self, void (*parse) (SlJson *json, gpointer data), gpointer data)
{
  SlJson json;

  do
    {
      json = sl_json (self->buffer + self->next, self->filled - self->next);
      parse (&json, data);
    }
  while (json.fault == SL_JSON_CUT && refill (self));

  guint64 start = sl_json_stream_tell (self);
  if (G_UNLIKELY (json.fault == SL_JSON_TOO_DEEP))
    refuse_depth (self, start);
  self->next = json.fault == SL_JSON_CUT ? self->filled : (gsize) (json.at - self->buffer);
  if (G_UNLIKELY (json.fault != SL_JSON_SOUND))
    sl_json_stream_rewind (self, start);
  return json.fault;
}

char *
sl_json_stream_read_place (SlJsonStream *self, SlFilePlace place)
{
  gsize size = sl_file_place_get_size (place);
  g_autofree char *text = g_malloc0 (size + SL_JSON_PADDING);

  return self->error == NULL
                 && sl_source_read_exactly (self->source, sl_file_place_get_offset (place), text, size, &self->error)
             ? g_steal_pointer (&text)
             : NULL;
}

char *
sl_json_stream_dup_name (SlJsonStream *self, const SlJsonValue *value)
{
  if (value->size <= SL_MAX_NAME)
    return sl_json_dup_text (value);

  g_autofree char *limit = g_format_size_full (SL_MAX_NAME, G_FORMAT_SIZE_IEC_UNITS);
  sl_json_stream_refuse (self, sl_file_place_get_offset (sl_json_stream_get_place (self, value)),
                         _ ("A string that names something is longer than %s, which is the limit."), limit);
  return g_strdup ("");
}

static gboolean
skip_string (SlJsonStream *self)
{
  gboolean is_escaped = FALSE;

  for (self->next++; has_more (self) && self->buffer[self->next] != '\n';)
    {
      char c = self->buffer[self->next++];

      if (c == '"' && !is_escaped)
        return TRUE;
      is_escaped = c == '\\' && !is_escaped;
    }
  return FALSE;
}

gboolean
sl_json_stream_skip_value (SlJsonStream *self)
{
  sl_json_stream_peek (self);

  guint64 start = sl_json_stream_tell (self);

  for (guint depth = 0; self->error == NULL && has_more (self);)
    {
      char c = self->buffer[self->next];
      gboolean closes = c == '}' || c == ']';

      if (depth == 0 && (closes || c == ',' || (c == '\n' && sl_json_stream_tell (self) > start)))
        return TRUE;
      if (c != '"')
        self->next++;
      else if (!skip_string (self))
        return FALSE;

      depth += c == '{' || c == '[';
      depth -= closes;
      if (depth > SL_JSON_MAX_DEPTH)
        refuse_depth (self, start);
      else if (depth == 0 && (closes || c == '"'))
        return TRUE;
    }
  return FALSE;
}

char
sl_json_stream_skip_line (SlJsonStream *self, char stop)
{
  for (self->next += has_more (self); sl_json_stream_tell (self) < self->stop_at && has_more (self); self->next++)
    if (self->buffer[self->next] == '\n' || self->buffer[self->next] == stop)
      return self->buffer[self->next];
  return '\0';
}

static void
parse_value (SlJson *json, gpointer value)
{
  *(SlJsonValue *) value = sl_json_read (json);
}

gboolean
sl_json_stream_read (SlJsonStream *self, SlJsonValue *value)
{
  return sl_json_stream_peek (self) != '\0' && sl_json_stream_parse (self, parse_value, value) == SL_JSON_SOUND;
}
