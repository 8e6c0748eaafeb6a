#include "analysis/timeline/sl-idle-rows.h"

#define N_BINS 256
#define ROWS_AT_ONCE 1024

static gboolean
is_activity (const SlTrackType *type, int lane, const SlItem *item)
{
  /* A runtime samples its waiting threads too. */
  if (sl_lane_get_kind (lane) == SL_KIND_SAMPLED_CALL)
    return type->shape != SL_TRACK_SLOTTED;
  if (lane == SL_LANE_OF_KIND (SL_KIND_EVENT))
    return item->state != SL_STATE_OF_SAMPLE;

  /* Where only a few states are recorded, each is news. Several that were merged have a run between them. */
  return lane != SL_LANE_OF_KIND (SL_KIND_STATE) || type->has_events || item->count > 1
         || !(SL_STATES_WAITING & 1u << item->state);
}

static gboolean
is_active (const SlTrackType *type, const SlLodRow *lod_row, SlRange time)
{
  gint64 bin = (gint64) 1 << lod_row->level;

  SL_VEC_FOREACH (lane, &lod_row->lanes)
    SL_VEC_FOREACH (item, &lane->items)
      {
        SlRange reach =
            item->level != 0 ? sl_bin_around (item->start, item->level) : (SlRange){ item->start, item->end };

        reach.to += item->level != 0 && lane->id != SL_LANE_OF_KIND (SL_KIND_EVENT) ? bin : 0;
        if (sl_range_meets (reach, time) && is_activity (type, lane->id, item))
          return TRUE;
      }
  return FALSE;
}

GArray *
sl_idle_find (SlLodTree *lod_tree, SlRange time, GCancellable *cancellable, GError **error)
{
  SlStore *store = sl_lod_tree_get_store (lod_tree);
  const SlTrackType *types = sl_store_get_format (store)->track_types;
  g_auto (GStrv) groups = NULL;
  g_autoptr (GArray) rows = sl_store_dup_rows (store, &groups);
  g_autoptr (GArray) idle = g_array_set_size (g_array_new (FALSE, TRUE, sizeof (gboolean)), rows->len);
  g_autoptr (SlRule) rule = sl_rule_new (SL_RULE_ROOT, "", NULL);
  guint level = sl_level_for ((time.to - time.from) / N_BINS);
  guint32 numbers[ROWS_AT_ONCE];

  for (guint32 next = SL_MINIMAP_ROW + 1; next < rows->len;)
    {
      /* A short span is only found by the bin in which it starts. */
      SlViewport viewport = {
        { time.from - ((gint64) 1 << level), time.to }, level, numbers, 0, rule, SL_EFFORT_DECODE
      };

      for (; next < rows->len && viewport.n_rows < ROWS_AT_ONCE; next++)
        {
          const SlRow *row = &g_array_index (rows, SlRow, next);

          if (row->group != 0 && types[row->type].shape != SL_TRACK_GAUGE
              && types[row->type].shape != SL_TRACK_STATE_COUNTER)
            numbers[viewport.n_rows++] = next;
        }

      g_autoptr (SlViewData) view_data = sl_view_data_load (lod_tree, &viewport, cancellable, error);

      if (view_data == NULL)
        return NULL;
      for (guint i = 0; i < viewport.n_rows && view_data->read_until >= time.to; i++)
        g_array_index (idle, gboolean, numbers[i]) =
            !is_active (&types[g_array_index (rows, SlRow, numbers[i]).type],
                        sl_view_data_get_lod_row (view_data, numbers[i]), time);
    }
  return g_steal_pointer (&idle);
}
