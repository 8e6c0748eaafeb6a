#include "model/sl-segment.h"

#include "model/sl-event.h"

#include "base/sl-ref-count.h"

#define MOST_IDLE_BYTES ((gsize) 1024 * 1024)

SlSegment *
sl_segment_new (const SlTrackType *track_types)
{
  SlSegment *self = g_atomic_rc_box_new0 (SlSegment);

  self->track_types = track_types;

  self->labels = g_ptr_array_new_with_free_func ((GDestroyNotify) g_ref_string_release);

  g_ptr_array_add (self->labels, g_ref_string_new (""));
  sl_segment_reset (self, 0);
  return self;
}

static void
drop_symbols (SlSegment *self)
{
  SL_VEC_FOREACH (symbol, &self->symbols)
    g_free (symbol->name);
  sl_vec_clear (&self->symbols);
}

/* All that only the link needs. */
static void
drop_leftovers (SlSegment *self)
{
  sl_vec_clear (&self->edges);
  sl_vec_clear (&self->clues);
  sl_vec_clear (&self->carried_requests);
  sl_vec_clear (&self->async_edges);
  sl_vec_clear (&self->numberings);
  drop_symbols (self);
}

void
sl_segment_clear (SlSegment *self)
{
  for (SlKind kind = 0; kind < SL_N_KINDS; kind++)
    sl_vec_clear (&self->spans[kind]);
  drop_leftovers (self);
  sl_vec_clear (&self->tracks);
  sl_vec_clear (&self->gaps);
  sl_vec_clear (&self->strays);
  sl_vec_clear (&self->samples);
  sl_vec_clear (&self->wakes);
  sl_vec_clear (&self->assignments);
  sl_vec_clear (&self->task_ends);
  sl_vec_clear (&self->diagnostics);
  g_ptr_array_unref (self->callsites);
  g_ptr_array_unref (self->labels);
}

SL_DEFINE_REF_COUNTED (SlSegment, sl_segment, sl_segment_clear)

/* A rare segment needs far more of an array than the others: in Go, the one with every goroutine's status. */
#define EMPTY(vec)                                                                                                     \
  (sl_vec_bytes (vec) > MOST_IDLE_BYTES && (vec)->len < (vec)->capacity / 4 ? sl_vec_clear (vec) : ((vec)->len = 0))

void
sl_segment_reset (SlSegment *self, guint index)
{
  self->index = index;
  self->time = SL_RANGE_EMPTY;
  self->lacks_logs = FALSE;
  self->n_processors = 0;
  for (SlKind kind = 0; kind < SL_N_KINDS; kind++)
    EMPTY (&self->spans[kind]);
  EMPTY (&self->tracks);
  EMPTY (&self->edges);
  self->strays.len = self->samples.len = self->diagnostics.len = 0;
  self->wakes.len = self->assignments.len = self->task_ends.len = self->clues.len = self->carried_requests.len = 0;
  self->async_edges.len = self->numberings.len = self->gaps.len = 0;
  drop_symbols (self);
  /* A walk along a critical path may still hold the old array. */
  g_clear_pointer (&self->callsites, g_ptr_array_unref);
  self->callsites = g_ptr_array_new_with_free_func ((GDestroyNotify) sl_callsite_unref);
  g_ptr_array_add (self->callsites, sl_callsite_copy (&(SlCallsite){ "", "", "", SL_STATE_NONE }));
  g_ptr_array_set_size (self->labels, 1);
  sl_segment_end_tracks (self);
}

SlSegment *
sl_segment_keep (const SlSegment *lent)
{
  SlSegment *self = sl_segment_ref ((SlSegment *) lent);

  self->n_keepers++;
  return self;
}

void
sl_segment_let_go (SlSegment *self)
{
  self->n_keepers--;
  sl_segment_unref (self);
}

gsize
sl_segment_trim (SlSegment *self)
{
  gsize bytes = sizeof *self + sl_vec_bytes (&self->tracks) + sl_vec_bytes (&self->strays)
                + sl_vec_bytes (&self->samples) + sl_vec_bytes (&self->wakes) + sl_vec_bytes (&self->assignments)
                + sl_vec_bytes (&self->task_ends);

  drop_leftovers (self);
  for (SlKind kind = 0; kind < SL_N_KINDS; kind++)
    {
      sl_vec_trim (&self->spans[kind]);
      bytes += sl_vec_bytes (&self->spans[kind]);
    }
  for (guint i = 0; i < self->callsites->len; i++)
    bytes += 2 * g_atomic_rc_box_get_size (self->callsites->pdata[i]);
  for (guint i = 0; i < self->labels->len; i++)
    bytes += 2 * g_ref_string_length (self->labels->pdata[i]);
  return bytes;
}

void
sl_segment_end_tracks (SlSegment *self)
{
  sl_vec_reserve (&self->tracks, self->tracks.len + 1);

  SlTrack *end = &self->tracks.at[self->tracks.len];
  *end = (SlTrack){ .first_edge = self->edges.len, .first_clue = self->clues.len, .row = SL_NONE };
  for (SlKind kind = 0; kind < SL_N_KINDS; kind++)
    end->first_span[kind] = self->spans[kind].len;
}

SlTrack *
sl_segment_add_track (SlSegment *self, guint8 type, guint64 id)
{
  sl_segment_end_tracks (self);

  SlTrack *track = &self->tracks.at[self->tracks.len++];
  track->type = type;
  track->id = id;
  return track;
}

guint32
sl_segment_find_assignment (const SlSegment *self, guint32 track, gint64 time)
{
  const SlAssignment *all = self->assignments.at;
  guint low = 0;

  for (guint high = self->assignments.len, middle; (middle = (low + high) / 2) < high;)
    if (all[middle].track != track ? all[middle].track > track : all[middle].time > time)
      high = middle;
    else
      low = middle + 1;
  if (low == 0 || all[low - 1].track != track || all[low - 1].region == SL_NONE)
    return SL_NONE;

  const SlSpan *region = &self->spans[SL_KIND_REGION].at[all[low - 1].region];

  return sl_span_is_open (region) || region->end > time ? all[low - 1].region : SL_NONE;
}

const char *
sl_segment_owner_name (const SlSegment *self, const SlSpan *span)
{
  return span->owner == SL_NONE ? "" : sl_segment_callsite (self, &self->spans[SL_KIND_TASK].at[span->owner])->name;
}

SlTrack *
sl_segment_add_empty_track (SlSegment *self, guint8 type, guint64 id)
{
  sl_vec_reserve (&self->tracks, self->tracks.len + 2);

  SlTrack *track = &self->tracks.at[self->tracks.len++];
  track[1] = *track;
  track->type = type;
  track->id = id;
  return track;
}

/* A counting sort: first_stray is each track's count, then the end of its strays, then their beginning. */
void
sl_segment_index_strays (SlSegment *self)
{
  SlTrack *tracks = self->tracks.at, *end = tracks + self->tracks.len;

  for (SlTrack *track = tracks; track <= end; track++)
    track->first_stray = 0;
  for (SlKind kind = 0; kind < SL_N_KINDS; kind++)
    for (guint32 i = end->first_span[kind]; i < self->spans[kind].len; i++)
      if (self->spans[kind].at[i].flags & SL_SPAN_ENDS_HERE)
        tracks[self->spans[kind].at[i].track].first_stray++;
  for (SlTrack *track = tracks; track < end; track++)
    track[1].first_stray += track->first_stray;

  sl_vec_reserve (&self->strays, end->first_stray);
  self->strays.len = end->first_stray;
  for (guint kind = SL_N_KINDS; self->strays.len > 0 && kind-- > 0;)
    for (guint32 i = self->spans[kind].len; i-- > end->first_span[kind];)
      if (self->spans[kind].at[i].flags & SL_SPAN_ENDS_HERE)
        self->strays.at[--tracks[self->spans[kind].at[i].track].first_stray] = (SlStray){ i, (guint8) kind };
}

SlCallsite *
sl_segment_dup_callsite (const SlSegment *self, const SlSpan *span)
{
  SlCallsite *shared = self->callsites->pdata[span->callsite];

  if (sl_segment_get_number (self, span) == 0)
    return sl_callsite_ref (shared);

  g_autofree char *name = sl_name_with_number (shared->name, span->id);

  return sl_callsite_copy (&(SlCallsite){ name, name, "" });
}

char *
sl_segment_describe_track (const SlSegment *self, const SlTrack *track)
{
  return sl_track_name_add_file (track->title != 0
                                     ? g_strdup (((const SlCallsite *) self->callsites->pdata[track->title])->name)
                                     : sl_track_describe (&self->track_types[track->type], track->id, track->named),
                                 self->file);
}

char *
sl_segment_describe_stack (const SlSegment *self, const SlSpan *span, GError **error)
{
  g_autoptr (GArray) frames = self->read_stack != NULL ? self->read_stack (self->store, span, error) : sl_stack_new ();

  if (frames == NULL)
    return NULL;

  GString *text = g_string_new (NULL);

  for (guint i = 0; i < frames->len; i++)
    if (text->len > 0 || i + 1 == frames->len
        || !g_str_has_prefix (g_array_index (frames, SlFrame, i).function, "runtime."))
      g_string_append (g_string_append (text, text->len > 0 ? " ← " : ""), g_array_index (frames, SlFrame, i).function);
  return g_string_free (text, FALSE);
}

#define MOST_CAPTION_CHARACTERS 120

char *
sl_segment_dup_caption (const SlSegment *self, const SlSpan *span)
{
  const char *const *key = self->track_types[self->tracks.at[span->track].type].telling_keys;
  const char *labels = self->labels->pdata[span->labels], *value = NULL;

  if (key == NULL || span->labels == 0)
    return NULL;
  for (; *key != NULL && (value == NULL || value[0] == '\0'); key++)
    value = sl_labels_find (labels, *key);
  if (value == NULL && self->track_types[self->tracks.at[span->track].type].has_only_telling_captions)
    return NULL;
  if (value != NULL && value[0] == '\0' && *sl_label_get_value (labels) == '\0')
    return NULL;

  g_autofree char *caption = value == NULL || value[0] == '\0'
                                 ? g_strdup_printf ("%s=%s", labels, sl_label_get_value (labels))
                                 : g_strdup (value);
  glong excess = g_utf8_strlen (caption, -1) - MOST_CAPTION_CHARACTERS;

  if (excess <= 0)
    return g_steal_pointer (&caption);
  /* The end of a path tells more than its beginning. */
  if (caption[0] == '/')
    return g_strconcat ("…", g_utf8_offset_to_pointer (caption, excess), NULL);
  return g_strdup_printf ("%.*s…", (int) (g_utf8_offset_to_pointer (caption, MOST_CAPTION_CHARACTERS) - caption),
                          caption);
}
