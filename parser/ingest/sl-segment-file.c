#include "ingest/sl-segment-file.h"

#include "ingest/sl-segment-file-wire.h"

/* A reader that goes on where it left off doubles what it reads ahead. */
#define LEAST_WINDOW ((gsize) 2048)
#define MOST_WINDOW ((gsize) 256 * 1024)

const SlSegmentFileClass sl_self_contained_class = { NULL };

/* Reading records again, best in the order of their places */

typedef struct
{
  const SlSegmentFile *segment_file;
  GBytes *label_block; /* whose number is the offset */
  SL_VEC (char) bytes;
  guint64 offset;
  gsize ahead;
  GError *error;
} Window;

static void
window_clear (Window *self)
{
  sl_vec_clear (&self->bytes);
  g_clear_pointer (&self->label_block, g_bytes_unref);
  g_clear_error (&self->error);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Window, window_clear)

static void
window_move (Window *self, guint64 offset, gsize size)
{
  self->ahead = offset >= self->offset && offset < self->offset + self->bytes.len + self->ahead
                    ? MIN (2 * self->ahead, MOST_WINDOW)
                    : LEAST_WINDOW;
  sl_vec_reserve (&self->bytes, size + self->ahead + SL_JSON_PADDING);

  gssize got =
      sl_source_read (self->segment_file->source, offset, self->bytes.at, size + self->ahead, NULL, &self->error);
  self->offset = offset;
  self->bytes.len = (guint) MAX (got, 0);
  memset (self->bytes.at + self->bytes.len, 0, SL_JSON_PADDING);
}

/* The object is absent once anything has failed. */
static SlJsonValue
window_get (Window *self, SlFilePlace place)
{
  guint64 offset = sl_file_place_get_offset (place);
  gsize size = sl_file_place_get_size (place);

  if (self->error == NULL
      && (self->bytes.at == NULL || offset < self->offset || offset + size > self->offset + self->bytes.len))
    window_move (self, offset, size);
  if (self->error != NULL)
    return (SlJsonValue){ 0 };

  const char *text = self->bytes.at + (offset - self->offset);
  if (offset + size <= self->offset + self->bytes.len && text[0] == '{' && text[size - 1] == '}')
    return (SlJsonValue){ text, (guint32) size, SL_JSON_OBJECT };
  sl_source_set_changed_error (&self->error);
  return (SlJsonValue){ 0 };
}

/* Appends a set of the label file. */
static void
window_append_set (Window *self, SlFilePlace place, GString *out)
{
  guint64 number = sl_file_place_get_offset (place) >> SL_LABEL_BLOCK_BITS,
          offset = sl_file_place_get_offset (place) - (number << SL_LABEL_BLOCK_BITS);

  if (place != 0 && self->error == NULL && (self->label_block == NULL || number != self->offset))
    {
      g_clear_pointer (&self->label_block, g_bytes_unref);
      self->offset = number;
      self->label_block = sl_block_file_read (self->segment_file->file,
                                              &self->segment_file->loaded->label_file.blocks.at[number], &self->error);
    }
  if (place != 0 && self->label_block != NULL)
    g_string_append_len (out, (const char *) g_bytes_get_data (self->label_block, NULL) + offset,
                         (gssize) sl_file_place_get_size (place));
}

static gboolean
window_check (Window *self, GError **error)
{
  if (self->error == NULL)
    return TRUE;
  g_propagate_error (error, g_steal_pointer (&self->error));
  return FALSE;
}

/* Spans */

typedef struct
{
  SlFilePlace place;
  guint32 index;
  guint8 kind;
  guint8 is_second; /* the span's first labels lie elsewhere */
} Labelled;

typedef struct
{
  const SlSegmentFile *segment_file;
  SlSegment *segment;
  SlWireIn in;
  SlIdMap callsites;
  gboolean wants_labels;
  SL_VEC (Labelled) labelled;
} Loader;

static void
loader_clear (Loader *self)
{
  sl_id_map_clear (&self->callsites);
  sl_vec_clear (&self->labelled);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Loader, loader_clear)

static void
load_spans (Loader *self, SlKind usual_kind, guint64 count)
{
  SlSegment *segment = self->segment;

  for (; count > 0; count--)
    {
      guint64 head = sl_cursor_varint (&self->in.cursor);
      SlKind kind = head & SL_WIRE_STATE ? SL_KIND_STATE : usual_kind;
      SlSpan *span = sl_vec_push (&segment->spans[kind]);
      SlFilePlace labels[2];

      sl_wire_get_span (&self->in, head, span, labels);
      span->track = segment->tracks.len - 1;
      if (kind == SL_KIND_CPU_SLICE && span->source.row != SL_NONE)
        span->source.row += self->segment_file->loaded->n_rows_before;
      span->callsite =
          sl_loaded_trace_lend_callsite (self->segment_file->loaded, span->callsite, segment, &self->callsites);
      for (guint8 i = 0; self->wants_labels && i < 2; i++)
        if (labels[i] != 0)
          *sl_vec_push (&self->labelled) = (Labelled){ labels[i], segment->spans[kind].len - 1, (guint8) kind, i };
    }
}

static void
load_track (Loader *self)
{
  SlCursor *cursor = &self->in.cursor;
  const SlTrack *track =
      sl_loaded_trace_lend_track (self->segment_file->loaded, (guint32) sl_cursor_varint (cursor), self->segment);
  guint64 n_spans = sl_cursor_varint (cursor), n_ticks = sl_cursor_varint (cursor),
          n_samples = sl_cursor_varint (cursor);

  load_spans (self, self->segment_file->track_types[track->type].kind, n_spans);
  load_spans (self, SL_KIND_EVENT, n_ticks);
  for (; n_samples > 0; n_samples--)
    {
      gint64 time = sl_wire_get_time (&self->in);
      *sl_vec_push (&self->segment->samples) =
          (SlSample){ time, sl_cursor_signed (cursor), self->segment->tracks.len - 1, 0 };
    }
}

static int
compare_labelled (const void *a, const void *b)
{
  const Labelled *x = a, *y = b;

  return x->is_second != y->is_second ? x->is_second - y->is_second : SL_COMPARE (x->place, y->place);
}

static gboolean
load_labels (Loader *self, GError **error)
{
  g_auto (Window) window = { self->segment_file };
  gboolean is_self_contained = self->segment_file->class == &sl_self_contained_class;
  const Labelled *last = NULL;
  g_autoptr (GString) text = g_string_new (NULL);
  GPtrArray *all = self->segment->labels;

  sl_vec_sort (&self->labelled, compare_labelled);
  SL_VEC_FOREACH (labelled, &self->labelled)
    {
      SlSpan *span = &self->segment->spans[labelled->kind].at[labelled->index];
      char *first = all->pdata[span->labels];

      if (last != NULL && last->place == labelled->place && !labelled->is_second)
        {
          span->labels = all->len - 1;
          continue;
        }
      g_string_truncate (text, 0);
      if (is_self_contained)
        window_append_set (&window, labelled->place, text);
      else
        {
          SlJsonValue object = window_get (&window, labelled->place);

          self->segment_file->class->read_span_labels (&object, text);
        }
      if (text->len == 0)
        continue;
      last = labelled;
      g_ptr_array_add (all, span->labels != 0 ? sl_labels_new_overriding (first, text)
                                              : g_ref_string_new_len (text->str, (gssize) text->len));
      span->labels = all->len - 1;
    }
  return window_check (&window, error);
}

static gboolean
load (const SlSegmentSource *source, SlSegment *segment, gboolean wants_labels, GError **error)
{
  const SlSegmentFile *self = (const SlSegmentFile *) source;
  const SlStoredSegment *stored = &self->stored.at[segment->index - segment->first_index];
  g_autoptr (GBytes) bytes = sl_block_file_read (self->file, &stored->spans, error);

  if (bytes == NULL)
    return FALSE;

  g_auto (Loader) loader = {
    self, segment, { sl_cursor_for_bytes (bytes), { self->loaded->offset } }, .wants_labels = wants_labels
  };
  while (sl_cursor_left (&loader.in.cursor) > 0)
    load_track (&loader);
  sl_segment_end_tracks (segment);
  segment->time = sl_range_shift (stored->time, self->loaded->offset);
  segment->knows_ends = TRUE;
  return load_labels (&loader, error);
}

/* Events */

typedef struct
{
  SlEvent parent;
  const SlSegmentFile *segment_file;
  Window *window;
  const SlStoredEvent *stored;
} Event;

static void
read_fields (const SlEvent *event, SlFields *fields)
{
  const Event *self = (const Event *) event;
  SlJsonValue object = window_get (self->window, event->place);

  self->segment_file->class->read_event_fields (&object, fields);
}

static void
read_labels (const SlEvent *event, SlFields *labels)
{
  const Event *self = (const Event *) event;
  SlJsonValue object = window_get (self->window, event->place);

  self->segment_file->class->read_event_labels (&object, labels);
}

static void
read_traits (const SlEvent *event, SlTraits *traits)
{
  guint8 level = ((const Event *) event)->stored->level;

  traits->values[SL_TRAIT_LEVEL] = traits->usual[SL_TRAIT_LEVEL] = level;
  traits->present = level != 0 ? 1u << SL_TRAIT_LEVEL : 0;
}

static char *
describe_track (const SlEvent *event)
{
  return g_strdup (
      event->track_id != 0
          ? sl_loaded_trace_get_row (((const Event *) event)->segment_file->loaded, (guint32) event->track_id)->name
          : "");
}

static const SlEventClass event_class = {
  .read_fields = read_fields, .read_labels = read_labels, .read_traits = read_traits, .describe_track = describe_track
};

static const SlSampleTable *
get_samples (const SlEvent *event)
{
  return ((const Event *) event)->segment_file->loaded->samples;
}

static void
read_stack (const SlEvent *event, GArray *frames)
{
  sl_sample_table_read_stack (get_samples (event), event->stack, frames);
}

static gint64
read_weight (const SlEvent *event)
{
  return ((const Event *) event)->stored->weight;
}

static void
read_sample_fields (const SlEvent *event, SlFields *fields)
{
  sl_fields_add (fields, "weight", SL_FIELD_SIGNED)->integer = read_weight (event);
  sl_fields_add_text (fields, "library", sl_sample_table_get_library (get_samples (event), event->stack), -1);
}

static const SlEventClass sample_class = { .read_fields = read_sample_fields,
                                           .read_stack = read_stack,
                                           .describe_track = describe_track,
                                           .read_weight = read_weight,
                                           .get_table = get_samples };

static void
read_own_fields (const SlEvent *event, SlFields *fields)
{
  g_autoptr (GString) set = g_string_new (NULL);

  window_append_set (((const Event *) event)->window, ((const Event *) event)->stored->fields, set);
  for (const char *key = set->str; key < set->str + set->len; key = sl_label_get_next (key))
    sl_fields_add_text (fields, key, sl_label_get_value (key), -1);
}

static const SlEventClass own_event_class = { .read_fields = read_own_fields, .describe_track = describe_track };

typedef struct
{
  SlStoredEvent event;
  SlEventHandler handler;
} Wanted;

typedef SL_VEC (Wanted) WantedList;

static int
compare_wanted (const void *a, const void *b)
{
  return SL_COMPARE (((const Wanted *) a)->event.place, ((const Wanted *) b)->event.place);
}

static WantedList
list_wanted (const SlSegmentFile *self, GBytes *bytes, SlEventConsumer consumer, gpointer data)
{
  g_autoptr (GArray) handlers = g_array_new (FALSE, FALSE, sizeof (SlEventHandler));
  g_auto (SlIdMap) by_callsite = { 0 };
  WantedList list = { 0 };
  Wanted next;

  for (SlWireIn in = { sl_cursor_for_bytes (bytes), { self->loaded->offset } }; sl_cursor_left (&in.cursor) > 0;)
    {
      sl_wire_get_event (&in, &next.event);

      guint32 *handler = sl_id_map_put (&by_callsite, next.event.callsite);
      if (*handler == SL_NONE)
        {
          const SlCallsite *site = self->loaded->callsites->pdata[next.event.callsite];

          next.handler = consumer (&(SlEventCallsite){ site->key, site->name, site->reason, next.event.role,
                                                       .is_embedded = (site->traits & SL_CALLSITE_EMBEDDED) != 0 },
                                   data);
          *handler = handlers->len;
          g_array_append_val (handlers, next.handler);
        }
      next.handler = g_array_index (handlers, SlEventHandler, *handler);
      if (next.handler.call != NULL)
        *sl_vec_push (&list) = next;
    }
  sl_vec_sort (&list, compare_wanted);
  return list;
}

static gboolean
dispatch (const SlSegmentSource *source, guint index, SlEventConsumer consumer, gpointer data, GError **error)
{
  const SlSegmentFile *self = (const SlSegmentFile *) source;
  g_autoptr (GBytes) bytes = sl_block_file_read (self->file, &self->stored.at[index].events, error);
  g_auto (Window) window = { self };

  if (bytes == NULL)
    return FALSE;

  WantedList list = list_wanted (self, bytes, consumer, data);
  SL_VEC_FOREACH (wanted, &list)
    {
      const SlStoredEvent *stored = &wanted->event;
      gboolean has_track = stored->track != SL_NONE;
      Event event = { { stored->role == SL_EVENT_SAMPLE           ? &sample_class
                        : self->class == &sl_self_contained_class ? &own_event_class
                                                                  : &event_class,
                        stored->time, stored->place,
                        has_track ? self->loaded->n_rows_before + sl_loaded_trace_row_of (stored->track) : 0,
                        stored->stack, has_track ? self->loaded->tracks.at[stored->track].type : 0, stored->region + 1,
                        self->loaded->file },
                      self,
                      &window,
                      stored };

      wanted->handler.call (&event.parent, wanted->handler.data);
    }
  sl_vec_clear (&list);
  return window_check (&window, error);
}

/* Flows */

static gboolean
find_flows (const SlSegmentSource *source, guint32 row, int depth, SlRange span, GArray *found, GError **error)
{
  const SlSegmentFile *self = (const SlSegmentFile *) source;

  SL_VEC_FOREACH (segment, &self->stored)
    {
      if (!sl_range_meets (sl_range_shift (segment->flow_times, self->loaded->offset), span))
        continue;

      g_autoptr (GBytes) bytes = sl_block_file_read (self->file, &segment->flows, error);
      if (bytes == NULL)
        return FALSE;

      sl_loaded_trace_pick_flows (self->loaded, g_bytes_get_data (bytes, NULL),
                                  g_bytes_get_size (bytes) / sizeof (SlFlow),
                                  &(SlFlowEnd){ .span = span, .row = row, .depth = depth }, found);
    }
  return TRUE;
}

static void
file_free (SlSegmentSource *source)
{
  SlSegmentFile *self = (SlSegmentFile *) source;

  sl_vec_clear (&self->stored);
  sl_source_unref (self->source);
  sl_block_file_unref (self->file);
  g_free (self);
}

SlSegmentFile *
sl_segment_file_new (const SlLoadedTrace *loaded, const SlSegmentFileOptions *options)
{
  SlSegmentFile self = { { load, dispatch, find_flows, file_free },
                         .class = options->class,
                         .loaded = loaded,
                         .track_types = options->track_types,
                         .source = sl_source_ref (options->source),
                         .file = loaded->label_file.file != NULL ? sl_block_file_ref (loaded->label_file.file)
                                                                 : sl_block_file_new (options->folder) };

  return g_memdup2 (&self, sizeof self);
}

void
sl_segment_file_list_segments (SlSegmentFile *self)
{
  SL_VEC_FOREACH (stored, &self->stored)
    {
      *sl_vec_push (&self->parent.segments) = (SlSourceSegment){ stored->time, stored->starts, NULL };
      self->parent.n_stored_spans += stored->n_new_spans;
    }
}
