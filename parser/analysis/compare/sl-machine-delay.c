#include "analysis/compare/sl-machine-delay.h"

#include "analysis/compare/sl-verdict.h"

/* Most waits are this short, and delay nothing that a verdict could see. */
#define LEAST_WAIT 20000
/* A span may wait several times, and a thread that loses its processor leaves no wait in the trace at all. */
#define WAITS_PER_SPAN 2

typedef struct
{
  SlReducer parent;
  SlTimeSlices waits;
} DelayReducer;

static gpointer
delay_map (SlReducer *reducer, const SlSegment *segment, GError **error)
{
  SL_VEC (gint64) durations = { 0 }, ends = { 0 };
  SlTimeSlices *part = g_new (SlTimeSlices, 1);

  SL_VEC_FOREACH (span, &segment->spans[SL_KIND_STATE])
    if (sl_span_duration (span) >= LEAST_WAIT
        && (span->flags & (SL_SPAN_COUNTED | SL_SPAN_INCOMPLETE)) == SL_SPAN_COUNTED
        && sl_segment_callsite (segment, span)->state == SL_STATE_RUNNABLE
        && sl_range_meets (reducer->needs.starts, (SlRange){ span->start, span->start }))
      {
        *sl_vec_push (&durations) = sl_span_duration (span);
        *sl_vec_push (&ends) = span->end;
      }
  sl_time_slices_init (part, durations.at, ends.at, ends.len);
  sl_vec_clear (&durations);
  sl_vec_clear (&ends);
  return part;
}

static gboolean
delay_merge (SlReducer *reducer, gpointer part, GError **error)
{
  sl_time_slices_merge (&((DelayReducer *) reducer)->waits, part);
  return TRUE;
}

static void
part_free (gpointer part)
{
  sl_time_slices_clear (part);
  g_free (part);
}

static void
delay_restart (SlReducer *reducer)
{
  sl_time_slices_clear (&((DelayReducer *) reducer)->waits);
}

static void
delay_save (SlReducer *reducer, GString *out)
{
  sl_put_struct (out, &((DelayReducer *) reducer)->waits.ends);
  sl_put_vec (out, &((DelayReducer *) reducer)->waits.cells);
}

static void
delay_restore (SlReducer *reducer, SlCursor *in)
{
  sl_cursor_struct (in, &((DelayReducer *) reducer)->waits.ends);
  sl_cursor_vec (in, &((DelayReducer *) reducer)->waits.cells);
}

SlReducer *
sl_machine_delay_reducer_new (SlRange starts)
{
  DelayReducer self = { { sl_needs_of_kinds (SL_KIND_BIT (SL_KIND_STATE)), delay_map, delay_merge, part_free,
                          delay_restart, delay_restart,
                          .name = sl_range_equal (starts, SL_RANGE_ALL) ? g_strdup ("machine delay") : NULL,
                          .save = delay_save, .restore = delay_restore } };

  self.parent.needs.starts = starts;
  return g_memdup2 (&self, sizeof self);
}

/* Longer waits were too rare to make a tail. */
gint64
sl_machine_delay_reducer_get (SlReducer *reducer)
{
  return WAITS_PER_SPAN * sl_time_slices_get_peak (&((DelayReducer *) reducer)->waits, SL_LEAST_TAIL_SLICES);
}
