#include "formats/chrome/sl-chrome-document.h"

#include "model/sl-json-fields.h"

/* An empty string or container, with room for a pretty-printer's blanks. */
#define LEAST_DATA 16

void
chrome_read_labels (const SlJsonValue *event, GString *labels)
{
  SlJsonValue args = sl_json_find (event, "args"), key, value;

  for (SlJson json = sl_json_inside (&args, SL_JSON_OBJECT); sl_json_next_member (&json, &key, &value);)
    sl_labels_add_json (labels, &key, &value);
}

gboolean
chrome_event_is_sum (const ChromeEvent *self)
{
  return (sl_json_is (&self->ts, "0") || sl_json_is (&self->ts, "0.0"))
         && sl_json_find (&self->args, "count").type != SL_JSON_ABSENT
         && sl_json_find (&self->args, "avg ms").type != SL_JSON_ABSENT;
}

gboolean
chrome_event_is_source (const ChromeEvent *self)
{
  return sl_json_is (&self->name, "Source") && sl_json_is (&self->cat, "Source") && sl_json_is (&self->id, "0");
}

static inline SlJsonValue *
find_member (ChromeEvent *event, const SlJsonValue *key)
{
#define MEMBER(member)                                                                                                 \
  if (sl_json_is (key, #member))                                                                                       \
  return &event->member

  MEMBER (ph);
  MEMBER (ts);
  MEMBER (pid);
  MEMBER (tid);
  MEMBER (name);
  MEMBER (cat);
  MEMBER (dur);
  MEMBER (args);
  MEMBER (tdur);
  MEMBER (id);
  MEMBER (id2);
  MEMBER (scope);
  MEMBER (bind_id);
  MEMBER (bp);
  MEMBER (flow_in);
  MEMBER (flow_out);
  MEMBER (spanlight);
  return NULL;
#undef MEMBER
}

static void
parse_event (SlJson *json, gpointer data)
{
  ChromeEvent *event = data;
  static const ChromeEvent none;
  SlJsonValue key, ignored;

  *event = none;
  event->object = (SlJsonValue){ json->at, 0, SL_JSON_OBJECT };
  for (sl_json_enter (json, SL_JSON_OBJECT); sl_json_next_key (json, &key);)
    {
      SlJsonValue *member = find_member (event, &key);

      if (!sl_json_read_into (json, member != NULL ? member : &ignored) || member == NULL)
        continue;
      if (G_UNLIKELY (member->type == SL_JSON_NULL))
        *member = none.object;
      /* Only the arguments may be careless. A time with a comma gets a message of its own. */
      if (G_UNLIKELY (member->type == SL_JSON_BARE) && !sl_json_has_comma (member) && json->at < json->end)
        json->fault = SL_JSON_MALFORMED;
    }
  event->object.size = (guint32) (json->at - event->object.text);
}

/* Reads the outermost object up to its list of events or its end. Returns FALSE if it is no object after all. */
static gboolean
read_members (ChromeDocument *self)
{
  SlJsonStream *stream = self->stream;
  SlJsonValue text;

  self->is_in_object = FALSE;
  while (sl_json_stream_peek (stream) == '"' && sl_json_stream_read (stream, &text))
    {
      gboolean is_list = sl_json_is (&text, "traceEvents"), is_beginning = sl_json_is (&text, "beginningOfTime");
      gboolean is_data = sl_json_is (&text, "systemTraceEvents") || sl_json_is (&text, "samples");
      guint64 start = sl_json_stream_tell (stream);

      if (!sl_json_stream_take (stream, ':'))
        return FALSE;
      if (is_list && sl_json_stream_take (stream, '['))
        return self->has_list = self->is_in_array = self->is_in_object = TRUE;
      if (is_beginning && sl_json_stream_read (stream, &text))
        sl_json_read_fixed (&text, 3, &self->beginning);
      else if (!sl_json_stream_skip_value (stream))
        return FALSE;
      if (is_data && sl_json_stream_tell (stream) - start > LEAST_DATA)
        sl_tally_add (&self->unread, start);
    }
  return sl_json_stream_take (stream, '}');
}

/* Goes into a list of events if one begins here. Otherwise the stream stays where it is. */
static gboolean
enter_list (ChromeDocument *self)
{
  SlJsonStream *stream = self->stream;
  guint64 start = sl_json_stream_tell (stream), stop_at = stream->stop_at;

  /* What comes before the list may be of any size. */
  stream->stop_at = G_MAXUINT64;
  self->beginning = 0;
  if (sl_json_stream_take (stream, '{'))
    read_members (self);
  else if (sl_json_stream_take (stream, '['))
    {
      self->is_in_array = sl_json_stream_peek (stream) == '{';
      if (sl_json_stream_peek (stream) == '[')
        sl_json_stream_skip_value (stream);
    }
  stream->stop_at = stop_at;

  if (!self->is_in_array)
    {
      sl_json_stream_rewind (stream, start);
      return FALSE;
    }
  /* After damage, a bare list may be a part of an event. */
  if (self->beginnings.len == 0 || self->is_in_object || self->damaged.count == 0)
    *sl_vec_push (&self->beginnings) = self->beginning;
  self->list_offset = start;
  return TRUE;
}

void
chrome_document_clear (ChromeDocument *self)
{
  sl_vec_clear (&self->beginnings);
}

/* All events may be on one line, so reading goes on at the next brace. */
static void
skip (ChromeDocument *self, SlTally *tally, guint64 offset)
{
  if (!self->is_tallied)
    sl_tally_add (tally, offset);
  self->is_tallied = sl_json_stream_skip_line (self->stream, '{') == '{';
}

gboolean
chrome_document_next (ChromeDocument *self)
{
  SlJsonStream *stream = self->stream;

  for (char c; (c = sl_json_stream_peek (stream)) != '\0';)
    {
      guint64 offset = sl_json_stream_tell (stream);

      if (G_UNLIKELY (!self->is_in_array) && enter_list (self))
        self->is_tallied = FALSE;
      else if (c == '{')
        {
          SlJsonFault fault = sl_json_stream_parse (stream, parse_event, &self->event);

          self->is_cut = fault != SL_JSON_SOUND && (self->is_in_array || !self->has_list);
          if (fault == SL_JSON_CUT && self->is_cut)
            return FALSE;
          /* What seemed to be inside a damaged event is another event. */
          self->is_tallied &= fault == SL_JSON_SOUND
                              || (self->event.ph.type == SL_JSON_ABSENT && self->event.ts.type == SL_JSON_ABSENT);
          if (fault != SL_JSON_SOUND)
            skip (self, self->is_in_array ? &self->damaged : &self->foreign, offset);
          else if (self->event.ph.type != SL_JSON_ABSENT || !self->is_tallied)
            {
              /* The bracket that seemed to end the list was inside a damaged event. */
              self->is_in_array |= self->has_list && self->event.ph.type != SL_JSON_ABSENT;
              self->is_tallied = FALSE;
              return TRUE;
            }
        }
      else if (self->is_in_array && sl_json_stream_take (stream, ']'))
        {
          self->is_in_array = self->is_cut = FALSE;
          if (self->is_in_object && !read_members (self) && sl_json_stream_peek (stream) != '\0')
            skip (self, &self->foreign, sl_json_stream_tell (stream));
          if (self->beginning != 0)
            *sl_vec_last (&self->beginnings) = self->beginning;
        }
      else
        skip (self, &self->foreign, offset);
    }
  self->is_cut &= self->is_in_array;
  return FALSE;
}
