#include "store/sl-slice.h"

#include <glib/gi18n-lib.h>

#include "io/sl-output.h"
#include "store/sl-store-private.h"
#include "text/sl-humanize.h"

/* SlSegmentInfo: one for each unit, with the time of all its segments. */
static GArray *
list_units (SlStore *store, GCancellable *cancellable, GError **error)
{
  g_autoptr (GArray) units = g_array_new (FALSE, FALSE, sizeof (SlSegmentInfo));
  gboolean exists;

  for (guint index = 0; sl_store_await_segment (store, index, &exists, cancellable, error); index++)
    {
      if (!exists)
        return g_steal_pointer (&units);

      SlRecord record = sl_store_get_record (store, index);

      if (record.closes)
        continue;
      if (record.info.unit == units->len)
        g_array_append_val (units, record.info);
      sl_range_include (&g_array_index (units, SlSegmentInfo, units->len - 1).time, record.info.time.from,
                        record.info.time.to);
    }
  return NULL;
}

static gboolean
choose_units (SlStore *store, GArray *units, SlRange time, SlSlice *slice, GError **error)
{
  SlRange touched = SL_RANGE_EMPTY, all = sl_store_get_status (store).time;

  /* Where headers only say when batches begin, a unit lasts until the next. */
  for (guint i = 0; !store->format->has_exact_times && i < units->len; i++)
    {
      SlSegmentInfo *unit = &g_array_index (units, SlSegmentInfo, i);

      unit->time.to = MAX (unit->time.to, i + 1 < units->len ? unit[1].time.from - 1 : all.to);
    }

  for (guint i = 0; i < units->len; i++)
    if (sl_range_meets (g_array_index (units, SlSegmentInfo, i).time, time))
      sl_range_include (&touched, i, i);
  if (sl_range_is_empty (touched))
    return SL_FAIL (error, SL_ERROR_ABSENT, _ ("No segment lies in that time. The trace's events are from %s to %s."),
                    sl_humanize_instant (all.from, 1000).text, sl_humanize_instant (all.to, 1000).text);
  *slice = (SlSlice){ (guint) (touched.to - touched.from + 1), units->len, SL_RANGE_EMPTY, FALSE };
  g_array_set_size (g_array_remove_range (units, 0, (guint) touched.from), slice->n_units);
  for (guint i = 0; i < units->len; i++)
    sl_range_include (&slice->time, g_array_index (units, SlSegmentInfo, i).time.from,
                      g_array_index (units, SlSegmentInfo, i).time.to);
  return TRUE;
}

const char *
sl_slice_get_suffix (SlStore *store)
{
  return store->format->decoder != NULL && store->subtraces->len == 1 ? store->format->decoder->suffix : NULL;
}

gboolean
sl_slice_write (SlStore *store, const GPtrArray *inputs, SlRange time, const char *path, SlSlice *slice,
                GCancellable *cancellable, GError **error)
{
  if (sl_inputs_include (inputs, path))
    return SL_FAIL (error, SL_ERROR_USAGE, _ ("The slice would replace the trace. Choose another name."));
  if (store->subtraces->len > 1)
    return SL_FAIL (error, SL_ERROR_USAGE, _ ("Several traces cannot be written as one file. Slice each by itself."));
  if (sl_slice_get_suffix (store) == NULL)
    return SL_FAIL (error, SL_ERROR_ABSENT,
                    _ ("Only a trace that comes in segments can be sliced (go-trace, nettrace), and this is %s. Use "
                       "info, stats, spans, hist, events, folded or render."),
                    store->format->id);

  g_autoptr (GArray) units = list_units (store, cancellable, error);
  g_autoptr (SlOutput) output =
      units != NULL && choose_units (store, units, time, slice, error) ? sl_output_new (path, error) : NULL;

  if (output == NULL)
    return FALSE;

  SlSlicing slicing = { sl_store_reader_at (store, 0)->source,
                        sl_store_reader_at (store, 0)->scanner.shared,
                        &g_array_index (units, SlSegmentInfo, 0),
                        units->len,
                        sl_output_get_stream (output),
                        cancellable,
                        FALSE };

  if (!store->format->decoder->write_slice (&slicing, error))
    {
      sl_output_explain (output, error);
      return FALSE;
    }
  slice->leaves_symbols = slicing.has_addresses && slice->n_units < slice->n_all_units;
  return sl_output_commit (output, error);
}

const char *
sl_slice_get_symbols_remark (void)
{
  return _ ("Symbols in the other segments stay behind, so the slice's stacks may show addresses. The runtime writes "
            "most symbols at a trace's end.");
}
