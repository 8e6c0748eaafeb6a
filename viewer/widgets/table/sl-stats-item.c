#include "widgets/table/sl-stats-item.h"

#include "session/sl-signals.h"

G_DEFINE_FINAL_TYPE (SlStatsItem, sl_stats_item, G_TYPE_OBJECT)

static guint changed_signal;

void
sl_stats_item_set (SlStatsItem *self, SlStats *stats, const SlStatsRow *row, SlStatsScale scale, gboolean is_ticked)
{
  g_autoptr (SlStats) old = self->stats;

  self->stats = sl_stats_ref (stats);
  self->row = row;
  self->key = self->key != NULL ? self->key : sl_stats_dup_key (stats, row);
  self->scale = scale;
  self->is_ticked = is_ticked;
  g_signal_emit (self, changed_signal, 0);
}

static void
sl_stats_item_finalize (GObject *object)
{
  g_clear_pointer (&SL_STATS_ITEM (object)->stats, sl_stats_unref);
  g_free (SL_STATS_ITEM (object)->key);
  G_OBJECT_CLASS (sl_stats_item_parent_class)->finalize (object);
}

static void
sl_stats_item_class_init (SlStatsItemClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = sl_stats_item_finalize;
  changed_signal = sl_signal_new (klass, "changed", G_TYPE_NONE);
}

static void
sl_stats_item_init (SlStatsItem *self)
{
}
