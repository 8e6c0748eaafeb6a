#include "analysis/details/sl-stack-at-time.h"

#include "analysis/events/sl-event-filter.h"

static void
keep_first_stack (const SlEvent *event, const SlEventCallsite *callsite, gpointer data)
{
  GArray **stack = data;

  if (event->stack != 0 && *stack == NULL)
    *stack = sl_event_read_stack (event);
}

GArray *
sl_stack_at_time (SlStore *store, guint subtrace, guint64 track_id, gint64 time, GError **error)
{
  SlEventFilter filter = { { time, time }, .level = SL_ANY, .opcode = SL_ANY, .track_id = track_id };
  SlRange segments = sl_store_get_linked_segments (store, subtrace);
  g_autoptr (GArray) stack = NULL;

  for (guint index = (guint) segments.from; index <= segments.to && stack == NULL; index++)
    if (sl_range_meets (sl_store_get_segment_time (store, index), filter.time)
        && !sl_events_walk (store, index, &filter, 1u << SL_EVENT_PLAIN, keep_first_stack, &stack, error))
      return NULL;
  return stack != NULL ? g_steal_pointer (&stack) : sl_stack_new ();
}
