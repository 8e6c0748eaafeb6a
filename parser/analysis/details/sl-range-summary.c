#include "analysis/details/sl-range-summary.h"

#include <glib/gi18n-lib.h>

#include "analysis/stacks/sl-stack-gather.h"

typedef struct
{
  SlReducer parent;
  gint64 *state_ns;
} StateReducer;

static gpointer
states_map (SlReducer *reducer, const SlSegment *segment, GError **error)
{
  SlStackQuery query = { .window = reducer->needs.time };
  gint64 *part = g_new0 (gint64, SL_N_STATES);

  SL_VEC_FOREACH (span, &segment->spans[SL_KIND_STATE])
    if (span->flags & SL_SPAN_ENDS_HERE)
      {
        gint64 *sum = &part[sl_segment_callsite (segment, span)->state];

        *sum += MIN (sl_stack_query_clip (&query, span), G_MAXINT64 - *sum);
      }
  return part;
}

static gboolean
states_merge (SlReducer *reducer, gpointer data, GError **error)
{
  gint64 *sums = ((StateReducer *) reducer)->state_ns;
  const gint64 *part = data;

  for (SlState state = 0; state < SL_N_STATES; state++)
    sums[state] += MIN (part[state], G_MAXINT64 - sums[state]);
  return TRUE;
}

static void
states_restart (SlReducer *reducer)
{
  memset (((StateReducer *) reducer)->state_ns, 0, SL_N_STATES * sizeof (gint64));
}

gboolean
sl_range_summary_compute (SlRangeSummary *self, SlStore *store, SlRule *workload, SlRange range, const SlPass *base,
                          GCancellable *cancellable, GError **error)
{
  static const SlValue wall_time = SL_VALUE_WALL;
  g_autoptr (SlQuery) query = sl_query_new ();
  StateReducer states = { { sl_needs_during (sl_needs_of_kinds (SL_KIND_BIT (SL_KIND_STATE)), range), states_map,
                            states_merge, g_free, states_restart },
                          self->state_ns };

  query->by[0] = SL_BY_WORKLOAD;
  query->starts = range;
  sl_query_set_workload (query, workload);

  g_autoptr (SlReducer) requests = sl_stats_reducer_new (query),
                        wall = sl_stack_reducer_new (store, &(SlStackQuery){ &wall_time, range });

  if (!sl_pass_run_with (base, (SlReducer *[]){ &states.parent, requests, wall }, 3, store, cancellable, error))
    return FALSE;
  self->requests = sl_stats_reducer_take (requests);
  return (self->wall = sl_stack_reducer_finish (wall, error)) != NULL;
}

void
sl_range_summary_clear (SlRangeSummary *self)
{
  g_clear_pointer (&self->requests, sl_stats_unref);
  g_clear_pointer (&self->wall, sl_stacks_unref);
}
