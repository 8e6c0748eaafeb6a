/* A TrackEvent: a begin, an end, an instant or a counter's value, with its names, annotations and flows. */

#define XXH_INLINE_ALL

#include <math.h>
#include <xxhash.h>

#include "formats/perfetto/sl-perfetto-private.h"
#include "text/sl-append.h"

#define MOST_LEVELS 8
#define MOST_KEY 512
#define MOST_MAGNITUDE 4e18

enum
{
  EVENT_DELTA_US = 1,
  EVENT_CATEGORY_ID = 3,
  EVENT_ANNOTATION = 4,
  EVENT_TASK = 5,
  EVENT_LEGACY = 6,
  EVENT_TYPE = 9,
  EVENT_NAME_ID = 10,
  EVENT_TRACK = 11,
  EVENT_EXTRA_VALUES = 12,
  EVENT_TIME_US = 16,
  EVENT_CATEGORY = 22,
  EVENT_NAME = 23,
  EVENT_VALUE = 30,
  EVENT_EXTRA_TRACKS = 31,
  EVENT_LOCATION_ID = 34,
  EVENT_OLD_FLOWS = 36,
  EVENT_OLD_FLOW_ENDS = 42,
  EVENT_REAL_VALUE = 44,
  EVENT_FLOWS = 47,
  EVENT_FLOW_ENDS = 48,

  TASK_LOCATION_ID = 1,

  LEGACY_NAME_ID = 1,
  LEGACY_PHASE = 2,
  LEGACY_DURATION_US = 3,
  LEGACY_ID = 6,
  LEGACY_LOCAL_ID = 10,
  LEGACY_GLOBAL_ID = 11,
  N_LEGACY_FIELDS = 12,

  ANNOTATION_NAME_ID = 1,
  ANNOTATION_BOOL = 2,
  ANNOTATION_UNSIGNED = 3,
  ANNOTATION_SIGNED = 4,
  ANNOTATION_REAL = 5,
  ANNOTATION_TEXT = 6,
  ANNOTATION_POINTER = 7,
  ANNOTATION_JSON = 9,
  ANNOTATION_NAME = 10,
  ANNOTATION_ENTRY = 11,
  ANNOTATION_ELEMENT = 12,
  ANNOTATION_TEXT_ID = 17,
};

typedef enum
{
  TYPE_BEGIN = 1,
  TYPE_END,
  TYPE_INSTANT,
  TYPE_COUNTER,
  TYPE_WHOLE = 256 /* only of the legacy form */
} Type;

/* The readings of other counters that an event brings along. */
typedef struct
{
  guint n_values, n_tracks;
  guint64 values[PERFETTO_MOST_EXTRAS], tracks[PERFETTO_MOST_EXTRAS];
} Extras;

/* It is kept small, as one is cleared for each event. */
typedef struct
{
  Perfetto *perfetto;
  PerfettoSequence *sequence;
  const SlCursor *bytes;
  Extras *extras;
  gint64 time;
  guint64 name_id;
  guint64 hash; /* of all that names it */
  union
  {
    double value;    /* of a counter */
    gint64 duration; /* of a whole slice */
  };
  guint32 track;
  guint16 type;
  guint8 has_flows, has_legacy;
} Event;

/* Annotations */

static GString *
append_bytes (GString *out, SlCursor bytes)
{
  return sl_append_bytes (out, (const char *) bytes.at, sl_cursor_left (&bytes));
}

static void
put_label (Perfetto *self, const void *value, gsize size)
{
  sl_label_file_put (&self->loaded->label_file, self->key->str, self->key->len);
  sl_label_file_put (&self->loaded->label_file, value, size);
}

static void
put_value (const Event *event, const SlProtoField *field)
{
  char number[G_ASCII_DTOSTR_BUF_SIZE];
  const char *text = number;

  switch (field->number)
    {
    case ANNOTATION_TEXT:
    case ANNOTATION_JSON:
      put_label (event->perfetto, field->body.at, field->type == SL_PROTO_BYTES ? sl_cursor_left (&field->body) : 0);
      return;
    case ANNOTATION_TEXT_ID:
      text = perfetto_get_interned (event->sequence, PERFETTO_ANNOTATION_TEXTS, field->value);
      break;
    case ANNOTATION_BOOL:
      text = field->value != 0 ? "true" : "false";
      break;
    case ANNOTATION_UNSIGNED:
      text = sl_append_natural (g_string_truncate (event->perfetto->text, 0), field->value)->str;
      break;
    case ANNOTATION_SIGNED:
      text = sl_append_integer (g_string_truncate (event->perfetto->text, 0), (gint64) field->value)->str;
      break;
    case ANNOTATION_POINTER:
      g_snprintf (number, sizeof number, "0x%" G_GINT64_MODIFIER "x", field->value);
      break;
    case ANNOTATION_REAL:
      g_ascii_formatd (number, sizeof number, "%.15g", sl_proto_get_double (field));
      break;
    default:
      event->perfetto->n_typed_arguments += field->type == SL_PROTO_BYTES && field->number != ANNOTATION_NAME;
      return;
    }
  put_label (event->perfetto, text, strlen (text));
}

/* Inner ones are labels of their own, as "data.url" and "sizes[0]". */
static void
read_annotation (const Event *event, SlCursor annotation, guint level)
{
  GString *key = event->perfetto->key;
  gsize above = key->len;
  SlCursor in = annotation, name = sl_cursor_failed ();
  guint n_elements = 0;
  SlProtoField field;

  while (sl_proto_next_field (&in, &field))
    if (field.number == ANNOTATION_NAME)
      name = field.body;
    else if (field.number == ANNOTATION_NAME_ID)
      {
        const char *text = perfetto_get_interned (event->sequence, PERFETTO_ANNOTATION_NAMES, field.value);

        name = sl_cursor (text, strlen (text));
      }
  if (!name.failed)
    append_bytes (sl_append (key, above > 0 ? "." : ""), name);

  gsize own = key->len > MOST_KEY ? g_string_truncate (key, MOST_KEY)->len : key->len;

  while (sl_proto_next_field (&annotation, &field))
    {
      if (field.number == ANNOTATION_ELEMENT)
        g_string_append_printf (key, "[%u]", n_elements++);
      if (field.number != ANNOTATION_ENTRY && field.number != ANNOTATION_ELEMENT)
        put_value (event, &field);
      else if (level < MOST_LEVELS)
        read_annotation (event, field.body, level + 1);
      if (key->len > own)
        g_string_truncate (key, own);
    }
  g_string_truncate (key, above);
}

/* Fields */

/* A repeated number is packed or not. */
static void
read_numbers (SlProtoField field, guint64 *numbers, guint *count)
{
  while (field.type != SL_PROTO_FIXED64 && field.type != SL_PROTO_FIXED32 && sl_cursor_left (&field.body) > 0
         && !field.body.failed && *count < PERFETTO_MOST_EXTRAS)
    numbers[(*count)++] = sl_cursor_varint (&field.body);
}

static inline void
read_field (Event *self, const SlProtoField *field)
{
  switch (field->number)
    {
    case EVENT_TYPE:
      self->type = (guint16) MIN (field->value, TYPE_WHOLE - 1);
      break;
    case EVENT_TRACK:
      self->track = perfetto_find_track (self->perfetto, field->value);
      break;
    case EVENT_NAME_ID:
      self->name_id = field->value;
      break;
    case EVENT_CATEGORY_ID:
    case EVENT_CATEGORY:
    case EVENT_NAME:
      self->hash = XXH3_64bits_withSeed (field->body.at, sl_cursor_left (&field->body), self->hash + field->number);
      break;
    case EVENT_ANNOTATION:
      read_annotation (self, field->body, 0);
      break;
    case EVENT_TASK:
    case EVENT_LOCATION_ID:
      sl_label_file_put_pair (&self->perfetto->loaded->label_file, "src_func",
                              perfetto_get_interned (self->sequence, PERFETTO_SOURCE_LOCATIONS,
                                                     field->number == EVENT_TASK
                                                         ? sl_proto_find (field->body, TASK_LOCATION_ID).value
                                                         : field->value));
      break;
    case EVENT_VALUE:
    case EVENT_REAL_VALUE:
      self->value = field->number == EVENT_VALUE ? (double) (gint64) field->value : sl_proto_get_double (field);
      break;
    case EVENT_EXTRA_VALUES:
      read_numbers (*field, self->extras->values, &self->extras->n_values);
      break;
    case EVENT_EXTRA_TRACKS:
      read_numbers (*field, self->extras->tracks, &self->extras->n_tracks);
      break;
    case EVENT_FLOWS:
    case EVENT_FLOW_ENDS:
    case EVENT_OLD_FLOWS:
    case EVENT_OLD_FLOW_ENDS:
      self->has_flows = TRUE;
      break;
    case EVENT_DELTA_US:
    case EVENT_TIME_US:
      {
        guint64 us = field->value + (field->number == EVENT_DELTA_US ? (guint64) self->sequence->legacy_us : 0);

        self->sequence->legacy_us = field->number == EVENT_DELTA_US ? (gint64) us : self->sequence->legacy_us;
        self->time = us < G_MAXINT64 / 4000 ? (gint64) us * 1000 : -1;
      }
      break;
    case EVENT_LEGACY:
      self->has_legacy = TRUE;
      break;
    default:
      self->perfetto->n_typed_arguments += field->type == SL_PROTO_BYTES;
    }
}

static guint32
find_callsite (const Event *self)
{
  Perfetto *perfetto = self->perfetto;
  guint32 *callsite =
      sl_id_map_put (&self->sequence->callsites, self->hash ^ self->name_id * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15));
  SlCursor in = *self->bytes;

  if (G_LIKELY (*callsite != SL_NONE))
    return *callsite;

  g_autoptr (GString) name = g_string_new (perfetto_get_interned (self->sequence, PERFETTO_NAMES, self->name_id)),
                      category = g_string_new (NULL);

  for (SlProtoField field; sl_proto_next_field (&in, &field);)
    if (field.number == EVENT_NAME)
      append_bytes (g_string_truncate (name, 0), field.body);
    else if (field.number == EVENT_CATEGORY)
      append_bytes (g_string_append (category, category->len > 0 ? "," : ""), field.body);
    else if (field.number == EVENT_CATEGORY_ID)
      while (sl_cursor_left (&field.body) > 0 && !field.body.failed && category->len < MOST_KEY)
        g_string_append (g_string_append (category, category->len > 0 ? "," : ""),
                         perfetto_get_interned (self->sequence, PERFETTO_CATEGORIES, sl_cursor_varint (&field.body)));
  return *callsite = perfetto_find_callsite (perfetto, category->str, name->str);
}

/* The phases of Chrome's JSON. An async slice's track is made of its ID, and lies under its thread's process. */
static void
read_legacy (Event *self)
{
  Perfetto *perfetto = self->perfetto;
  guint64 numbers[N_LEGACY_FIELDS];

  sl_proto_read_numbers (sl_proto_find (*self->bytes, EVENT_LEGACY).body, numbers, N_LEGACY_FIELDS);
  self->name_id = self->name_id != 0 ? self->name_id : numbers[LEGACY_NAME_ID];
  if (self->type != 0)
    return;

  guint64 phase = numbers[LEGACY_PHASE];

  self->type = phase == 'B' || phase == 'b'                                   ? TYPE_BEGIN
               : phase == 'E' || phase == 'e'                                 ? TYPE_END
               : phase == 'X'                                                 ? TYPE_WHOLE
               : phase == 'I' || phase == 'i' || phase == 'n' || phase == 'R' ? TYPE_INSTANT
                                                                              : 0;
  self->duration = (gint64) MIN (numbers[LEGACY_DURATION_US], (guint64) SL_TIME_MAX / 1000) * 1000;
  if (phase != 'b' && phase != 'e' && phase != 'n')
    return;

  guint32 thread = self->track;
  const char *category = ((const SlCallsite *) perfetto->loaded->callsites->pdata[find_callsite (self)])->reason;
  const guint64 id[] = { numbers[LEGACY_ID] | numbers[LEGACY_LOCAL_ID] | numbers[LEGACY_GLOBAL_ID],
                         numbers[LEGACY_LOCAL_ID] != 0 ? (guint32) perfetto->tracks.at[thread].pid : 0,
                         g_str_hash (category) };

  self->track = perfetto_find_track (perfetto, XXH3_64bits (id, sizeof id));
  if (self->track != thread && perfetto->tracks.at[self->track].parent == SL_NONE)
    perfetto->tracks.at[self->track].parent = thread;
}

/* What it becomes */

/* Returns the counter's value, which is NaN if it is absurd. A thread's time is no plot. */
static double
add_reading (const Event *self, guint32 index, double value)
{
  PerfettoTrack *track = &self->perfetto->tracks.at[index];

  if (track->is_incremental)
    track->total = value += track->generation == self->sequence->generation ? track->total : 0;
  track->generation = self->sequence->generation;
  value *= track->unit;
  if (!(fabs (value) < MOST_MAGNITUDE))
    return NAN;
  if (track->sort == PERFETTO_THREAD_TIME_TRACK || self->time < 0)
    return value;
  track->greatest = MAX (track->greatest, fabs (value));
  track->has_fractions |= value != floor (value);
  perfetto_add_event (self->perfetto, PERFETTO_READING, index, self->time)->value = value;
  return value;
}

/* Returns its thread's CPU time so far, or -1. */
static gint64
add_extra_readings (const Event *self)
{
  guint n_tracks = self->extras->n_tracks > 0 ? self->extras->n_tracks : self->sequence->extra_counters.len;
  gint64 thread_ns = -1;

  for (guint i = 0; i < MIN (self->extras->n_values, n_tracks); i++)
    {
      guint32 track = self->extras->n_tracks > 0 ? perfetto_find_track (self->perfetto, self->extras->tracks[i])
                                                 : self->sequence->extra_counters.at[i];
      double value = add_reading (self, track, (double) (gint64) self->extras->values[i]);

      if (self->perfetto->tracks.at[track].sort == PERFETTO_THREAD_TIME_TRACK && value >= 0)
        thread_ns = (gint64) value;
    }
  return thread_ns;
}

static void
add_flow (const Event *self, PerfettoRole role, guint64 id, guint32 callsite)
{
  PerfettoEvent *event = perfetto_add_event (self->perfetto, role, self->track, self->time);

  event->flow = id;
  event->callsite = callsite;
}

static void
add_flows (const Event *self, guint32 callsite)
{
  SlCursor in = *self->bytes;

  for (SlProtoField field; sl_proto_next_field (&in, &field);)
    {
      gboolean is_fixed = field.number == EVENT_FLOWS || field.number == EVENT_FLOW_ENDS;
      PerfettoRole role =
          field.number == EVENT_FLOWS || field.number == EVENT_OLD_FLOWS ? PERFETTO_FLOW : PERFETTO_FLOW_END;

      if (!is_fixed && field.number != EVENT_OLD_FLOWS && field.number != EVENT_OLD_FLOW_ENDS)
        continue;
      if (field.type != SL_PROTO_BYTES)
        add_flow (self, role, field.value, callsite);
      while (field.type == SL_PROTO_BYTES && sl_cursor_left (&field.body) > 0 && !field.body.failed)
        add_flow (self, role,
                  is_fixed ? sl_cursor_fixed (&field.body, sizeof (guint64)) : sl_cursor_varint (&field.body),
                  callsite);
    }
}

/* A flow belongs to the innermost open slice, so it comes after a begin and before an end. */
static void
add_event (const Event *self, gint64 thread_ns, SlFilePlace labels)
{
  guint32 callsite = find_callsite (self);
  PerfettoRole role = self->type == TYPE_BEGIN   ? PERFETTO_BEGIN
                      : self->type == TYPE_END   ? PERFETTO_END
                      : self->type == TYPE_WHOLE ? PERFETTO_WHOLE
                                                 : PERFETTO_INSTANT;

  if (self->has_flows && role == PERFETTO_END)
    add_flows (self, callsite);

  PerfettoEvent *event = perfetto_add_event (self->perfetto, role, self->track, self->time);

  event->key.place = labels;
  event->thread_ns = thread_ns;
  event->callsite = callsite;
  event->stretch = self->sequence->stretch;
  if (role == PERFETTO_WHOLE)
    {
      event->end = self->time + self->duration;
      sl_range_include (&self->perfetto->time, event->end, event->end);
    }
  if (self->has_flows && role != PERFETTO_END)
    add_flows (self, callsite);
}

void
perfetto_read_track_event (Perfetto *perfetto, PerfettoSequence *sequence, SlCursor bytes, gint64 time)
{
  Extras extras;
  Event self = { perfetto, sequence, &bytes, &extras, time, .track = sequence->track };
  SlCursor in = sl_cursor (bytes.at, sl_cursor_left (&bytes));

  extras.n_values = extras.n_tracks = 0;
  for (SlProtoField field; sl_proto_next_field (&in, &field);)
    read_field (&self, &field);
  self.track = self.track != SL_NONE ? self.track : perfetto_find_track (perfetto, 0);
  if (self.has_legacy)
    read_legacy (&self);

  SlFilePlace labels = sl_label_file_end_set (&perfetto->loaded->label_file);
  gint64 thread_ns = add_extra_readings (&self);

  sequence->last_time = MAX (sequence->last_time, self.time);
  if (in.failed || self.time < 0)
    ++*(in.failed ? &perfetto->n_damaged : &perfetto->n_untimed);
  else if (self.type == TYPE_COUNTER)
    add_reading (&self, self.track, self.value);
  else if (self.type == TYPE_WHOLE || (self.type >= TYPE_BEGIN && self.type <= TYPE_INSTANT))
    add_event (&self, thread_ns, labels);
  else
    perfetto->n_unread_events++;
}
