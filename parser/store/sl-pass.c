#include "store/sl-pass.h"

#include "store/sl-store-private.h"

/* So long without another segment shows that the writer has not flushed one. */
#define WAIT_FOR_WRITER (50 * G_TIME_SPAN_MILLISECOND)

/* One trip through the segments. Its counters are under the store's lock. */
typedef struct
{
  const SlPass *pass;
  SlStore *store;
  GCancellable *stop; /* cancelled by the caller or by the first error */
  gboolean uses_ancestors;

  gboolean uses_labels;
  gboolean uses_sampled_calls;
  gboolean uses_gaps;
  guint used_kinds;
  guint first_reaching; /* the first segment that reaches any reducer's time */
  guint revision;
  guint n_waiting; /* threads that are in take_segment() */

  guint end;     /* or 0, for that of the trace */
  guint n_taken; /* with those before the first */
  guint n_merged;
  GError *error;
} Round;

static gboolean
is_stale (const Round *self)
{
  return self->uses_ancestors && self->revision != self->store->revision;
}

static gboolean
is_exhausted (Round *self)
{
  if (self->end == 0 && self->store->status.is_live && self->pass->follow == NULL)
    self->end = self->store->records.len;
  return (self->n_taken >= self->store->records.len && self->store->status.is_scanned)
         || (self->end > 0 && self->n_taken >= self->end);
}

static gboolean
is_over (Round *self)
{
  /* One that follows may never get twice as far. */
  gboolean is_time_to_restart = (self->n_taken & (self->n_taken - 1)) == 0
                                || (self->store->status.is_live && self->n_taken == self->store->records.len);

  return (is_stale (self) && is_time_to_restart) || is_exhausted (self);
}

static gboolean
wants_decoder (const Round *self)
{
  return self->n_waiting > 0 && self->n_taken < self->store->records.len
         && !(self->store->is_paused && self->pass->is_background && self->n_taken > 0);
}

/* Passes take turns at the decoders, so that a long one cannot starve a short one. */
static gboolean
has_turn (const Round *self)
{
  const GList *next = self->store->passes.head;

  while (next != NULL && !wants_decoder (next->data))
    next = next->next;
  return next != NULL && next->data == self && self->store->n_busy_decoders < self->store->max_decoders;
}

/* Takes a decoder before a segment, so that a thread only ever waits for threads that have all they need. */
static SlDecoder *
take_segment (Round *self, guint *index, GError **error)
{
  SlStore *store = self->store;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&store->lock);
  gboolean goes_on = TRUE;

  self->n_waiting++;
  while (goes_on && !is_over (self) && !has_turn (self))
    goes_on = sl_store_wait (store, self->stop, error);
  self->n_waiting--;
  g_cond_broadcast (&store->changed);
  if (!goes_on || is_over (self))
    return NULL;

  g_queue_remove (&store->passes, self);
  g_queue_push_tail (&store->passes, self);
  *index = self->n_taken++;
  store->n_busy_decoders++;
  return store->idle_decoders->len > 0 ? g_ptr_array_steal_index (store->idle_decoders, 0) : sl_decoder_new (store);
}

static void
return_decoder (Round *self, SlDecoder *decoder)
{
  SlStore *store = self->store;

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&store->lock);

  if (is_exhausted (self))
    sl_decoder_free (decoder, store);
  else
    g_ptr_array_add (store->idle_decoders, decoder);
  store->n_busy_decoders--;
  g_cond_broadcast (&store->changed);
}

static gboolean
is_needed (const Round *self, const SlReducer *reducer, guint index)
{
  const SlNeeds *needs = &reducer->needs;

  if (index >= sl_store_get_status (self->store).n_linked)
    return TRUE;
  for (guint i = 0; i < needs->n_parts; i++)
    if (sl_range_meets (needs->parts[i], sl_store_get_segment_time (self->store, index)))
      return TRUE;
  if (needs->n_parts > 0)
    return FALSE;
  if (!sl_range_equal (needs->time, SL_RANGE_ALL))
    return index >= self->first_reaching && sl_store_get_segment_reach (self->store, index).from <= needs->time.to;
  return sl_range_equal (needs->starts, SL_RANGE_ALL)
         || sl_range_meets (needs->starts, sl_store_get_record (self->store, index).starts);
}

static gboolean
can_skip (const Round *self, guint index)
{
  for (guint i = 0; i < self->pass->n_reducers; i++)
    if (index >= self->pass->reducers[i]->place.next_segment && is_needed (self, self->pass->reducers[i], index))
      return FALSE;
  return self->pass->n_reducers > 0 && index < sl_store_get_status (self->store).n_linked;
}

static gboolean
wait_to_merge (Round *self, guint index, GError **error)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->store->lock);

  while (self->n_merged < index)
    if (!sl_store_wait (self->store, self->stop, error))
      return FALSE;
  return !g_cancellable_set_error_if_cancelled (self->stop, error);
}

static double
measure_progress (SlStore *store, const SlRecord *record, guint index)
{
  if (store->loaded != NULL)
    return (index + 1.0) / store->records.len;

  double fraction =
      sl_source_get_fraction (sl_store_reader_at (store, record->subtrace)->source, record->info.progress);

  return store->subtraces->len > 1 ? (record->subtrace + MAX (fraction, 0)) / store->subtraces->len : fraction;
}

static void
tell_progress (const Round *self, const SlRecord *record, guint index)
{
  const SlPass *pass = self->pass;
  SlStore *store = self->store;

  gboolean is_waiting = pass->follow != NULL && store->subtraces->len == 1 && store->loaded == NULL
                        && sl_store_reader_at (store, 0)->source->is_live
                        && !sl_store_expect_segment (store, index + 1, WAIT_FOR_WRITER);

  if (is_waiting)
    sl_store_go_live (store);
  if (pass->follow != NULL && sl_store_get_status (store).is_live)
    pass->follow (index + 1, is_waiting, pass->data);
  else if (pass->progress != NULL)
    pass->progress (measure_progress (store, record, index), pass->data);
}

static gboolean
reduce_segment (Round *self, SlDecoder *decoder, guint index, gpointer *parts, GError **error)
{
  const SlPass *pass = self->pass;
  SlStore *store = self->store;
  guint n_reducers = pass->n_reducers;
  SlRecord record = sl_store_get_record (store, index);
  SlSegment *segment = record.resident != NULL ? record.resident : sl_decoder_lend_segment (decoder, store);

  /* It may be the largest segment of all, and waits for the memory of the other decoders. */
  if (record.closes && !wait_to_merge (self, index, error))
    return FALSE;

  decoder->skips = store->format->decoder != NULL && !(self->used_kinds & store->format->decoder->skippable_kinds)
                   && index < sl_store_get_status (store).n_linked;
  decoder->skips_labels = !self->uses_labels;
  decoder->adds_sampled_calls = self->uses_sampled_calls;
  sl_builder_want_gaps (decoder->builder, self->uses_gaps);
  if (can_skip (self, index))
    n_reducers = 0;
  else if (record.resident == NULL && self->used_kinds == 0 && index < sl_store_get_status (store).n_linked)
    {
      sl_store_reset_segment (store, segment, index);
      segment->time = sl_store_get_segment_time (store, index);
    }
  else if (record.resident == NULL && !sl_store_load (store, decoder, index, segment, self->stop, error))
    return FALSE;

  for (guint i = 0; i < n_reducers; i++)
    if (index >= pass->reducers[i]->place.next_segment
        && (parts[i] = pass->reducers[i]->map (pass->reducers[i], segment, error)) == NULL)
      return FALSE;
  if (!wait_to_merge (self, index, error))
    return FALSE;
  for (guint i = 0; i < n_reducers; i++)
    if (parts[i] != NULL && !pass->reducers[i]->merge (pass->reducers[i], parts[i], error))
      return FALSE;
  tell_progress (self, &record, index);

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&store->lock);
  self->n_merged++;
  g_cond_broadcast (&store->changed);
  return TRUE;
}

static gpointer
work (gpointer data)
{
  Round *self = data;
  const SlPass *pass = self->pass;
  g_autofree gpointer *parts = g_new0 (gpointer, pass->n_reducers);
  g_autoptr (GError) error = NULL;
  gboolean has_given_way = FALSE;
  SlDecoder *decoder;
  guint index;

  while (error == NULL && (decoder = take_segment (self, &index, &error)) != NULL)
    {
      /* The first segment is the one that somebody is waiting for. */
      if (pass->is_background && index > 0 && !has_given_way)
        {
          sl_thread_lower_priority ();
          has_given_way = TRUE;
        }
      reduce_segment (self, decoder, index, parts, &error);
      for (guint i = 0; i < pass->n_reducers; i++)
        g_clear_pointer (&parts[i], pass->reducers[i]->free_part);
      return_decoder (self, decoder);
    }

  if (error != NULL)
    {
      g_mutex_lock (&self->store->lock);
      if (self->error == NULL)
        self->error = g_steal_pointer (&error);
      g_mutex_unlock (&self->store->lock);
      g_cancellable_cancel (self->stop);
    }
  return NULL;
}

static void
run_round (Round *self)
{
  guint n_threads = self->store->options.jobs;
  g_autofree GThread **threads = g_new (GThread *, n_threads);

  for (guint i = 0; i < n_threads; i++)
    threads[i] = g_thread_new ("decode", work, self);
  for (guint i = 0; i < n_threads; i++)
    g_thread_join (threads[i]);
}

static guint
find_first_reaching (SlStore *store, gint64 time)
{
  guint index = 0;

  for (guint n_linked = sl_store_get_status (store).n_linked;
       index < n_linked && sl_store_get_segment_reach (store, index).to < time;)
    index++;
  return index;
}

static void
forward_cancellation (GCancellable *cancellable, gpointer stop)
{
  g_cancellable_cancel (stop);
}

/* Makes those begin again whose answers lack a late parent. Returns the first segment that any wants. */
static guint
rewind_stale (const SlPass *pass, guint revision, gboolean is_again)
{
  guint first = pass->n_reducers > 0 ? G_MAXUINT : 0;

  for (guint i = 0; i < pass->n_reducers; i++)
    {
      SlReducer *reducer = pass->reducers[i];
      SlReducerPlace *place = &reducer->place;
      gboolean is_stale =
          place->next_segment > place->first_segment && place->revision != revision && reducer->needs.ancestors;

      if ((is_again || is_stale) && reducer->restart != NULL)
        reducer->restart (reducer);
      place->next_segment =
          is_again || is_stale ? place->first_segment : MAX (place->next_segment, place->first_segment);
      place->revision = revision;
      first = MIN (first, place->next_segment);
    }
  return first;
}

static gboolean
run_rounds (const SlPass *pass, SlStore *store, GCancellable *cancellable, GError **error)
{
  g_autoptr (GCancellable) stop = g_cancellable_new ();
  gulong handler =
      cancellable != NULL ? g_cancellable_connect (cancellable, G_CALLBACK (forward_cancellation), stop, NULL) : 0;
  gulong stop_handler = sl_store_wake_on_cancel (store, stop);
  Round round = { .pass = pass, .store = store, .stop = stop, .first_reaching = G_MAXUINT, .end = pass->n_segments };
  gboolean is_again = FALSE;

  for (guint i = 0; i < pass->n_reducers; i++)
    {
      const SlNeeds *needs = &pass->reducers[i]->needs;

      round.uses_ancestors |= needs->ancestors && (needs->kinds & SL_KIND_BIT (SL_KIND_REGION));
      round.used_kinds |= needs->kinds;
      round.uses_labels |= needs->labels
                           || (needs->details && store->format->track_types != NULL
                               && store->format->track_types[store->format->worker_type].searched_key != NULL);
      round.uses_sampled_calls |= needs->sampled_calls;
      round.uses_gaps |= needs->gaps;
      if (!sl_range_equal (needs->time, SL_RANGE_ALL))
        round.first_reaching = MIN (round.first_reaching, find_first_reaching (store, needs->time.from));
    }

  g_mutex_lock (&store->lock);
  g_queue_push_head (&store->passes, &round);
  sl_store_share_budget (store);
  do
    {
      guint n_linked = store->status.n_linked;

      round.revision = store->revision;
      g_mutex_unlock (&store->lock);

      guint first = rewind_stale (pass, round.revision, is_again);

      g_mutex_lock (&store->lock);
      round.n_taken = round.n_merged = MIN (first, n_linked);
      g_mutex_unlock (&store->lock);
      run_round (&round);
      is_again = TRUE;
      g_mutex_lock (&store->lock);
    }
  while (round.error == NULL && is_stale (&round));

  for (guint i = 0; i < pass->n_reducers; i++)
    pass->reducers[i]->place.next_segment = MAX (pass->reducers[i]->place.next_segment, round.n_merged);
  if (round.error == NULL && store->failure != NULL)
    round.error = g_error_copy (store->failure);
  g_queue_remove (&store->passes, &round);
  while (store->passes.length == 0 && store->idle_decoders->len > 0)
    sl_decoder_free (g_ptr_array_steal_index (store->idle_decoders, 0), store);
  if (store->passes.length == 0)
    g_ptr_array_set_size (store->kept_segments, 0);
  sl_store_share_budget (store);
  g_mutex_unlock (&store->lock);

  sl_store_drop_recent_tables (store, 1);
  g_cancellable_disconnect (cancellable, handler);
  g_cancellable_disconnect (stop, stop_handler);
  if (round.error != NULL)
    g_propagate_error (error, round.error);
  return round.error == NULL;
}

static gboolean
is_whole (const SlPass *pass, const SlReducer *reducer)
{
  return pass->n_segments == 0 && reducer->place.first_segment == 0 && reducer->place.next_segment == 0;
}

gboolean
sl_pass_run_with (const SlPass *base, SlReducer *const *reducers, guint n_reducers, SlStore *store,
                  GCancellable *cancellable, GError **error)
{
  g_autofree SlReducer **unanswered = g_new (SlReducer *, n_reducers + base->n_reducers + 1);
  SlPass pass = { unanswered, 0, base->progress, base->data, base->is_background, base->n_segments, base->follow };
  guint n_restored = 0;

  for (guint i = 0; i < n_reducers + base->n_reducers; i++)
    {
      SlReducer *reducer = i < n_reducers ? reducers[i] : base->reducers[i - n_reducers];

      if (reducer != NULL && is_whole (&pass, reducer) && sl_store_restore_answer (store, reducer))
        n_restored++;
      else if (reducer != NULL)
        unanswered[pass.n_reducers++] = reducer;
    }
  if (pass.n_reducers == 0 && (n_restored > 0 || sl_store_get_status (store).is_restored))
    return TRUE;
  gboolean awaits_symbols = FALSE;

  for (guint i = 0; i < pass.n_reducers; i++)
    awaits_symbols |= unanswered[i]->needs.symbols && store->format->has_late_symbols
                      && !sl_store_get_status (store).is_linked && !sl_store_get_status (store).is_live;
  if ((awaits_symbols && !run_rounds (&(SlPass){ .is_background = pass.is_background }, store, cancellable, error))
      || !run_rounds (&pass, store, cancellable, error))
    return FALSE;

  sl_store_save_link (store);
  for (guint i = 0; i < pass.n_reducers; i++)
    if (pass.n_segments == 0 && unanswered[i]->place.first_segment == 0)
      sl_store_save_answer (store, unanswered[i]);
  return TRUE;
}

gboolean
sl_pass_run (const SlPass *pass, SlStore *store, GCancellable *cancellable, GError **error)
{
  return sl_pass_run_with (pass, NULL, 0, store, cancellable, error);
}
