/* A segment's bytes with the tables of its unit, and what is read from those without building spans. */

#include "store/sl-store-private.h"

/* Tables */

static void
drop_tables (SlStore *self, SlRecentTables *recent)
{
  if (recent->box != NULL)
    g_atomic_rc_box_release_full (g_steal_pointer (&recent->box), self->format->decoder->clear_tables);
}

void
sl_store_drop_recent_tables (SlStore *self, guint n_kept)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->tables_lock);

  for (guint i = n_kept; i < G_N_ELEMENTS (self->recent_tables); i++)
    drop_tables (self, &self->recent_tables[i]);
}

/* Tables that are too large for the cache would be loaded again for each segment, so the latest two stay. */
static gpointer
get_tables (SlStore *self, const SlDecoderInput *input, guint64 key, GError **error)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->tables_lock);
  SlRecentTables *recent = self->recent_tables;
  gpointer tables = sl_lru_cache_get (self->cache, key);
  gsize cost;

  for (guint i = 0; tables == NULL && i < G_N_ELEMENTS (self->recent_tables); i++)
    if (recent[i].box != NULL && recent[i].key == key)
      tables = g_atomic_rc_box_acquire (recent[i].box);
  if (tables != NULL)
    return tables;

  drop_tables (self, &recent[1]);
  if ((tables = self->format->decoder->load_tables (input, &cost, error)) == NULL)
    return NULL;
  recent[1] = recent[0];
  recent[0] = (SlRecentTables){ key, g_atomic_rc_box_acquire (tables) };
  /* A pass leaves each unit's tables behind. Charging them well keeps that trail short. */
  sl_lru_cache_put (self->cache, key, tables, self->format->decoder->clear_tables,
                    MAX (cost, self->options.segment_size));
  return tables;
}

gboolean
sl_store_open_part (SlStore *self, guint index, SlOpenPart *out, GError **error)
{
  if (!sl_store_await_segment (self, index, &(gboolean){ 0 }, NULL, error))
    return FALSE;

  const SlSubtraceReader *reader = sl_store_find_reader (self, index);

  out->info = sl_store_get_record (self, index).info;
  out->clear_tables = self->format->decoder->clear_tables;
  out->input = (SlDecoderInput){ reader->source, reader->scanner.shared,    &out->info,
                                 NULL,           self->options.infers_jobs, reader->about.name };
  out->input.tables =
      get_tables (self, &out->input, sl_cache_key (SL_CACHED_TABLES, reader->index, out->info.unit), error);
  return out->input.tables != NULL;
}

/* Events, flows and stacks */

gboolean
sl_store_dispatch (SlStore *self, guint index, SlEventConsumer consumer, gpointer data, GError **error)
{
  g_auto (SlOpenPart) open = { 0 };

  if (self->loaded != NULL)
    {
      const SlSubtraceReader *reader = sl_store_find_reader (self, index);

      return reader->loaded->segments->dispatch (reader->loaded->segments, index - reader->about.first_segment,
                                                 consumer, data, error);
    }
  return sl_store_get_record (self, index).closes
         || (sl_store_open_part (self, index, &open, error)
             && self->format->decoder->dispatch (&open.input, consumer, data, error));
}

gboolean
sl_store_dispatch_samples (SlStore *self, guint index, SlEventConsumer consumer, gpointer data, GError **error)
{
  g_auto (SlOpenPart) open = { 0 };

  if (self->loaded != NULL || self->format->decoder->dispatch_samples == NULL)
    return sl_store_dispatch (self, index, consumer, data, error);
  return sl_store_get_record (self, index).closes
         || (sl_store_open_part (self, index, &open, error)
             && self->format->decoder->dispatch_samples (&open.input, consumer, data, error));
}

GArray *
sl_store_find_flows (SlStore *self, guint32 row, int depth, SlRange span, GError **error)
{
  SlRange segments = sl_store_get_linked_segments (self, sl_store_find_subtrace_of_row (self, row));
  const SlSegmentSource *source = self->loaded != NULL && !sl_range_is_empty (segments)
                                      ? sl_store_find_reader (self, (guint) segments.from)->loaded->segments
                                      : NULL;
  g_autoptr (GArray) flows = g_array_new (FALSE, FALSE, sizeof (SlNamedFlow));

  if (source != NULL && source->find_flows != NULL && !source->find_flows (source, row, depth, span, flows, error))
    return NULL;
  return g_steal_pointer (&flows);
}

GArray *
sl_store_read_addresses (SlStore *self, const SlSpan *span, GError **error)
{
  g_autoptr (GArray) frames = sl_stack_new ();
  g_auto (SlOpenPart) open = { 0 };

  if (self->loaded == NULL && span->stack != 0
      && (!sl_store_open_part (self, span->origin, &open, error)
          || !self->format->decoder->read_stack (&open.input, span->stack, span->id, frames, error)))
    return NULL;
  return g_steal_pointer (&frames);
}

GArray *
sl_store_read_stack (SlStore *self, const SlSpan *span, GError **error)
{
  GArray *frames = sl_store_read_addresses (self, span, error);

  if (frames != NULL && frames->len > 0)
    sl_symbols_name_stack (sl_store_get_symbols (self, span->origin), frames, span->start);
  return frames;
}
