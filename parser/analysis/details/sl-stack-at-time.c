#include "analysis/details/sl-stack-at-time.h"

typedef struct
{
  guint64 track_id;
  gint64 time;
  GArray *stack;
} Search;

static void
on_event (const SlEvent *event, gpointer data)
{
  Search *search = data;

  if (event->time == search->time && event->track_id == search->track_id && event->stack != 0 && search->stack == NULL)
    search->stack = sl_event_read_stack (event);
}

static SlEventHandler
on_callsite (const SlEventCallsite *callsite, gpointer search)
{
  return (SlEventHandler){ callsite->role == SL_EVENT_PLAIN ? on_event : NULL, search };
}

GArray *
sl_stack_at_time (SlStore *store, guint64 track_id, gint64 time, GError **error)
{
  Search search = { track_id, time, NULL };
  guint n_linked = sl_store_get_status (store).n_linked;

  for (guint index = 0; index < n_linked && search.stack == NULL; index++)
    if (sl_range_meets (sl_store_get_segment_time (store, index), (SlRange){ time, time })
        && !sl_store_dispatch (store, index, on_callsite, &search, error))
      {
        g_clear_pointer (&search.stack, g_array_unref);
        return NULL;
      }
  return search.stack != NULL ? search.stack : sl_stack_new ();
}
