#include "formats/common/sl-sample-sorter.h"

typedef struct
{
  SlSortKey key;
  gint64 weight;
  guint32 callsite, track, stack;
} Record;

SlSampleSorter
sl_sample_sorter (const SlReading *reading)
{
  return (SlSampleSorter){ SL_RANGE_EMPTY_WIDE, sl_reading_new_sorter (reading, sizeof (Record)) };
}

void
sl_sample_sorter_clear (SlSampleSorter *self)
{
  g_clear_pointer (&self->sorter, sl_sorter_free);
}

void
sl_sample_sorter_add (SlSampleSorter *self, gint64 time, guint32 callsite, guint32 track, guint32 stack, gint64 weight)
{
  Record *record = memset (sl_sorter_add (self->sorter), 0, sizeof *record);

  *record = (Record){ { time, 0, self->n_samples++ }, weight, callsite, track, stack };
  sl_range_include (&self->time, time, time);
}

gboolean
sl_sample_sorter_write (SlSampleSorter *self, const SlReading *reading, SlLoadedTrace *loaded, GError **error)
{
  if (!sl_loaded_trace_set_extent (loaded, self->time, error))
    return FALSE;

  g_autoptr (SlSegmentFileBuilder) builder = sl_segment_file_builder_new (loaded, &reading->segment_file);

  for (const Record *record; (record = sl_sorter_next (self->sorter)) != NULL
                             && sl_segment_file_builder_advance (builder, record->key.time - self->time.from);)
    sl_segment_file_builder_add_sample (builder, record->callsite, record->track, record->stack, record->weight);
  return sl_sorter_check (self->sorter, error) && sl_segment_file_builder_finish (builder, error);
}

guint32
sl_sample_callsite_add (SlLoadedTrace *loaded, const char *event)
{
  return sl_loaded_trace_add_callsite (loaded, &(SlCallsite){ event, event, "", SL_STATE_OF_SAMPLE });
}
