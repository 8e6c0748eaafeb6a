#include "analysis/events/sl-event-counts.h"

#include <glib/gi18n-lib.h>

#include "analysis/query/sl-query.h"

typedef struct
{
  SlEventSite site; /* its owner is the filter */
  guint64 count;
  gint64 first;
} Counter;

typedef struct
{
  SlEventFilter *filter;
  GPtrArray *counters;
  SlIdMap *tracks;
} Part;

typedef struct
{
  SlReducer parent;
  SlStore *store;
  SlEventFilter filter;
  GHashTable *counters; /* by key */
  guint64 rest, total;
} CountsReducer;

static void
count_event (const SlEvent *event, gpointer data)
{
  Counter *counter = data;

  if (sl_event_filter_passes (counter->site.owner, &counter->site, event))
    counter->first = counter->count++ == 0 ? event->time : MIN (counter->first, event->time);
}

static SlEventHandler
on_callsite (const SlEventCallsite *callsite, gpointer data)
{
  Part *part = data;

  if (!sl_event_filter_lists (part->filter, callsite))
    return (SlEventHandler){ 0 };

  Counter *counter = sl_event_filter_keep (part->filter, callsite, part->tracks, part->filter, sizeof (Counter));

  if (counter == NULL)
    return (SlEventHandler){ 0 };

  g_ptr_array_add (part->counters, counter);
  return (SlEventHandler){ count_event, counter };
}

static int
compare_appearances (gconstpointer a, gconstpointer b)
{
  const Counter *x = *(Counter *const *) a, *y = *(Counter *const *) b;

  return x->first != y->first ? SL_COMPARE (x->first, y->first) : strcmp (x->site.callsite.key, y->site.callsite.key);
}

static gpointer
counts_map (SlReducer *reducer, const SlSegment *segment, GError **error)
{
  CountsReducer *self = (CountsReducer *) reducer;
  g_autoptr (GPtrArray) counters = g_ptr_array_new_with_free_func (g_free);
  g_auto (SlIdMap) tracks = { 0 };

  if (sl_store_get_format (self->store)->has_exact_times && !sl_range_meets (segment->time, self->filter.time))
    return g_steal_pointer (&counters);
  if (!sl_store_dispatch (self->store, segment->index, on_callsite, &(Part){ &self->filter, counters, &tracks }, error)
      || !sl_filter_check (self->filter.query, error))
    return NULL;
  g_ptr_array_sort (counters, compare_appearances);
  return g_steal_pointer (&counters);
}

static gboolean
counts_merge (SlReducer *reducer, gpointer part, GError **error)
{
  CountsReducer *self = (CountsReducer *) reducer;
  GPtrArray *counters = part;

  for (guint i = 0; i < counters->len; i++)
    {
      const Counter *more = counters->pdata[i];
      Counter *counter = g_hash_table_lookup (self->counters, more->site.callsite.key);

      if (counter == NULL && more->count > 0 && g_hash_table_size (self->counters) < SL_STATS_MAX_KEYS)
        {
          counter = sl_event_site_new (&more->site.callsite, NULL, sizeof (Counter));
          g_hash_table_insert (self->counters, (gpointer) counter->site.callsite.key, counter);
        }
      /* Events of several names may share a key. */
      if (counter != NULL && more->count > 0 && !g_str_equal (counter->site.callsite.name, more->site.callsite.name))
        counter->site.callsite.name = "";
      *(counter != NULL ? &counter->count : &self->rest) += more->count;
      self->total += more->count;
    }
  return TRUE;
}

static void
counts_restart (SlReducer *reducer)
{
  g_hash_table_remove_all (((CountsReducer *) reducer)->counters);
  ((CountsReducer *) reducer)->rest = ((CountsReducer *) reducer)->total = 0;
}

static void
counts_clear (SlReducer *reducer)
{
  g_hash_table_unref (((CountsReducer *) reducer)->counters);
}

SlReducer *
sl_event_counts_reducer_new (SlStore *store, const SlEventFilter *filter)
{
  CountsReducer *self = g_new (CountsReducer, 1);

  *self = (CountsReducer){ { sl_needs_during (SL_NEEDS_EVENTS, filter->time), counts_map, counts_merge,
                             (GDestroyNotify) g_ptr_array_unref, counts_restart, counts_clear },
                           store,
                           *filter,
                           g_hash_table_new_full (g_str_hash, g_str_equal, NULL, g_free),
                           0 };
  return &self->parent;
}

guint64
sl_event_counts_reducer_get_total (SlReducer *reducer)
{
  return ((CountsReducer *) reducer)->total;
}

static int
compare_counts (gconstpointer a, gconstpointer b)
{
  const SlEventCount *x = a, *y = b;

  return x->count != y->count ? SL_COMPARE (y->count, x->count) : strcmp (x->callsite.key, y->callsite.key);
}

GArray *
sl_event_counts_reducer_dup (SlReducer *reducer)
{
  CountsReducer *self = (CountsReducer *) reducer;
  GArray *rows = g_array_new (FALSE, FALSE, sizeof (SlEventCount));
  GHashTableIter iter;
  gpointer counter;

  for (g_hash_table_iter_init (&iter, self->counters); g_hash_table_iter_next (&iter, NULL, &counter);)
    g_array_append_vals (
        rows, &(SlEventCount){ ((Counter *) counter)->site.callsite, ((Counter *) counter)->count, FALSE }, 1);
  g_array_sort (rows, compare_counts);
  if (self->rest > 0)
    g_array_append_vals (rows,
                         &(SlEventCount){ { _ ("(all further keys)"), "", "", SL_EVENT_PLAIN }, self->rest, TRUE }, 1);
  return rows;
}
