/* Events come in no order, so a page is found in two steps: first the nearest keys, and then only their events. */

#include "analysis/events/sl-event-page.h"

#include <glib/gi18n-lib.h>

#include "base/sl-ref-count.h"
#include "text/sl-humanize.h"

#define SUMMARY_LENGTH 200

typedef struct
{
  SlStore *store;
  SlEventFilter filter;
  SlEventKey from;
  int direction;
  guint count;
  gboolean in_full;

  guint segment;
  SL_VEC (SlEventKey) keys;
  SlIdMap by_place; /* to a key of the segment */

  GPtrArray *records; /* by key */
} Search;

static void
search_clear (Search *self)
{
  sl_vec_clear (&self->keys);
  sl_id_map_clear (&self->by_place);

  g_clear_pointer (&self->records, g_ptr_array_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Search, search_clear)

int
sl_event_key_compare (const SlEventKey *a, const SlEventKey *b)
{
  return a->time != b->time         ? SL_COMPARE (a->time, b->time)
         : a->segment != b->segment ? SL_COMPARE (a->segment, b->segment)
                                    : SL_COMPARE (a->place, b->place);
}

static void
record_clear (gpointer data)
{
  SlEventRecord *self = data;

  g_free (self->site);
  g_free (self->track);
  g_free (self->summary);
  sl_fields_clear (&self->fields);
  sl_fields_clear (&self->labels);
  g_clear_pointer (&self->stack, g_array_unref);
}

SL_DEFINE_REF_COUNTED (SlEventRecord, sl_event_record, record_clear)

static void
unref_if_any (gpointer record)
{
  g_clear_pointer (&record, sl_event_record_unref);
}

/* Keys */

static int
compare_distances (gconstpointer a, gconstpointer b, gpointer direction)
{
  return sl_event_key_compare (a, b) * GPOINTER_TO_INT (direction);
}

/* Once there are enough, nothing beyond the furthest can matter. */
static void
keep_nearest (Search *self)
{
  if (self->keys.at == NULL)
    return;
  g_qsort_with_data (self->keys.at, (int) self->keys.len, sizeof (SlEventKey), compare_distances,
                     GINT_TO_POINTER (self->direction));
  self->keys.len = MIN (self->keys.len, self->count);
  if (self->keys.len > 0 && self->keys.len == self->count)
    *(self->direction > 0 ? &self->filter.time.to : &self->filter.time.from) = sl_vec_last (&self->keys)->time;
}

static void
add_key (const SlEvent *event, const SlEventCallsite *callsite, gpointer data)
{
  Search *self = data;
  SlEventKey key = { event->time, self->segment, event->place };

  if (sl_event_key_compare (&key, &self->from) != self->direction)
    return;
  *sl_vec_push (&self->keys) = key;
  if (self->keys.len > 2 * self->count)
    keep_nearest (self);
}

static gboolean
walk (Search *self, guint segment, SlEventFunc func, GCancellable *cancellable, GError **error)
{
  return !g_cancellable_set_error_if_cancelled (cancellable, error)
         && sl_events_walk (self->store, segment, &self->filter, SL_ALL_ROLES, func, self, error);
}

/* A segment's time is that of its spans, or what its headers claim. Its other events may lie between it and its
 * neighbours. */
static SlRange
find_reach (SlStore *store, guint index, guint n_segments)
{
  SlRange reach = sl_store_get_segment_time (store, index);
  SlSubtrace own = sl_store_get_subtrace (store, sl_store_find_subtrace_of_segment (store, index));
  SlRange before = index > own.first_segment ? sl_store_get_segment_time (store, index - 1) : SL_RANGE_EMPTY;
  SlRange after =
      index + 2 < MIN (n_segments, own.end_segment) ? sl_store_get_segment_time (store, index + 1) : SL_RANGE_EMPTY;

  if (!sl_store_get_format (store)->has_exact_times)
    sl_range_include (&reach, before.to, after.from);
  return reach;
}

static gboolean
find_keys (Search *self, GCancellable *cancellable, GError **error)
{
  guint n_segments = sl_store_get_status (self->store).n_segments;

  if (self->direction > 0)
    self->filter.time.from = MAX (self->filter.time.from, self->from.time);
  else
    self->filter.time.to = MIN (self->filter.time.to, self->from.time);

  for (guint i = 0; i < n_segments; i++)
    {
      self->segment = self->direction > 0 ? i : n_segments - 1 - i;
      if (!sl_range_meets (find_reach (self->store, self->segment, n_segments), self->filter.time))
        continue;
      if (!walk (self, self->segment, add_key, cancellable, error))
        return FALSE;
      keep_nearest (self);
    }
  self->direction = 1;
  keep_nearest (self);
  return TRUE;
}

/* Records */

static char *
summarise (const SlEventRecord *record)
{
  g_autoptr (GString) line = g_string_new (NULL);

  sl_fields_print_line (&record->fields, SUMMARY_LENGTH, line);
  sl_fields_print_line (&record->labels, SUMMARY_LENGTH, line);
  if (g_utf8_strlen (line->str, -1) > SUMMARY_LENGTH)
    g_string_append (
        g_string_truncate (line, (gsize) (g_utf8_offset_to_pointer (line->str, SUMMARY_LENGTH) - line->str)), "…");
  return sl_text_printable (line->str);
}

static void
add_record (const SlEvent *event, const SlEventCallsite *callsite, gpointer data)
{
  Search *self = data;
  guint32 index = sl_id_map_remove (&self->by_place, event->place);

  if (index == SL_NONE)
    return;

  SlEventRecord *record = self->records->pdata[index] = g_atomic_rc_box_new (SlEventRecord);

  *record = (SlEventRecord){ self->keys.at[index],
                             sl_event_site_new (callsite, NULL, sizeof (SlEventSite)),
                             sl_event_describe_track (event),
                             event->track_id,
                             event->track_type,
                             .row = SL_NONE };
  sl_event_read_traits (event, &record->traits);
  sl_event_read_fields (event, &record->fields);
  sl_event_read_labels (event, &record->labels);
  record->summary = summarise (record);
  if (self->in_full)
    record->stack = sl_event_read_stack (event);
  else
    {
      sl_fields_clear (&record->fields);
      sl_fields_clear (&record->labels);
    }
}

static gboolean
read_records (Search *self, GCancellable *cancellable, GError **error)
{
  self->filter.time = SL_RANGE_ALL;
  self->filter.query = NULL;
  self->records = g_ptr_array_new_with_free_func (unref_if_any);
  g_ptr_array_set_size (self->records, (int) self->keys.len);
  for (guint first = 0; first < self->keys.len; first++)
    {
      guint segment = self->keys.at[first].segment;

      if (self->records->pdata[first] != NULL)
        continue;
      for (guint i = first; i < self->keys.len; i++)
        if (self->keys.at[i].segment == segment)
          *sl_id_map_put (&self->by_place, self->keys.at[i].place) = i;
      if (!walk (self, segment, add_record, cancellable, error))
        return FALSE;
      if (self->by_place.len > 0)
        {
          sl_source_set_changed_error (error);
          return FALSE;
        }
    }
  return TRUE;
}

GPtrArray *
sl_event_page_load (SlStore *store, const SlEventFilter *filter, SlEventKey from, int count, GCancellable *cancellable,
                    GError **error)
{
  g_return_val_if_fail (count != 0, NULL);

  g_auto (Search) self = { store, *filter, from, count > 0 ? 1 : -1, (guint) ABS (count) };

  return find_keys (&self, cancellable, error) && read_records (&self, cancellable, error)
             ? g_steal_pointer (&self.records)
             : NULL;
}

SlEventRecord *
sl_event_record_load (SlStore *store, SlEventKey key, GCancellable *cancellable, GError **error)
{
  g_auto (Search) self = { store, SL_ALL_EVENTS, .in_full = TRUE };
  gboolean is_linked = key.segment < sl_store_get_status (store).n_linked;
  g_autoptr (SlSegment) segment = NULL;

  *sl_vec_push (&self.keys) = key;
  if (!read_records (&self, cancellable, error)
      || (is_linked && (segment = sl_store_get_segment (store, key.segment, cancellable, error)) == NULL))
    return NULL;

  SlEventRecord *record = self.records->pdata[0];

  sl_symbols_name_stack (sl_store_get_symbols (store, key.segment), record->stack, key.time);
  for (guint i = 0; segment != NULL && i < segment->tracks.len; i++)
    if (segment->tracks.at[i].id == record->track_id && segment->tracks.at[i].type == record->track_type)
      record->row = segment->tracks.at[i].row;
  return sl_event_record_ref (record);
}

char *
sl_event_record_describe (const SlEventRecord *event)
{
  g_autofree char *text =
      g_strdup_printf (_ ("%s %s on %s at %s: %s"), event->site->callsite.key, event->site->callsite.name, event->track,
                       sl_humanize_instant (event->key.time, 1).text, event->summary);

  return sl_text_printable (text);
}
