#include "widgets/events/sl-event-tally.h"

typedef struct
{
  SlEventTally tally;
  SlStore *store;
  SlEventFilter *filter;
  SlReducer *reducer;

  SlJobCallback callback;

} Counting;

static void
counting_free (gpointer data)
{
  Counting *counting = data;

  g_clear_pointer (&counting->tally.rows, g_array_unref);
  sl_reducer_free (counting->reducer);
  sl_store_unref (counting->store);
  sl_event_filter_free (counting->filter);
  g_free (counting);
}

static void
gather (gpointer data)
{
  Counting *counting = data;
  SlEventTally *tally = &counting->tally;

  g_clear_pointer (&tally->rows, g_array_unref);
  *tally = (SlEventTally){ sl_event_counts_reducer_dup (counting->reducer),
                           sl_event_counts_reducer_get_total (counting->reducer) };
}

static gboolean
run_counting (SlJobRun *run, gpointer data, GCancellable *cancellable, GError **error)
{
  Counting *counting = data;

  SlPass base = sl_job_follow_passes (run, (SlJobProgress){ gather, counting->callback, .follows = TRUE });
  gboolean is_done = sl_pass_run_with (&base, &counting->reducer, 1, counting->store, cancellable, error);

  gather (counting);
  return counting->tally.is_final = is_done;
}

void
sl_event_tally_start (SlJob *job, SlStore *store, const SlEventFilter *filter, SlJobCallback callback, gpointer owner)
{
  Counting *counting = g_new (Counting, 1);

  *counting =
      (Counting){ .store = sl_store_ref (store), .filter = sl_event_filter_copy (filter), .callback = callback };
  counting->reducer = sl_event_counts_reducer_new (store, counting->filter);
  sl_job_start (job, run_counting, callback, owner, counting, counting_free);
}
