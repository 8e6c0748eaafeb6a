/* Plays the sort records to the file builder in the order of time: slices find their parents, and everything its row.
 */

#include "base/sl-latest-index.h"
#include "formats/chrome/sl-chrome-private.h"
#include "ingest/sl-flow-joiner.h"

#include <glib/gi18n-lib.h>
#include <math.h>

/* Within a process's ranks, after those of its threads. */
#define COUNTER_RANK SL_SLOT_RANKS
#define ASYNC_RANK (2 * SL_SLOT_RANKS)
#define PROCESS_RANKS (3 * SL_SLOT_RANKS)

/* Writers round a time and a duration one by one, so a child can end this much after its parent. */
#define MOST_OVERHANG 1000

typedef struct
{
  const char *title;
  gint64 rank;
  guint32 slots;
  guint32 exported_slots;
} Group;

typedef struct
{
  Chrome *chrome;
  SlSegmentFileBuilder *builder;
  Group *groups; /* by process */
  guint32 *thread_ranks;
  guint32 *threads;  /* their tracks plus 1, once they have one */
  guint32 *counters; /* their tracks */
  SlFlowJoiner flows;
  SL_VEC (ChromeSortRecord) early; /* linked slices that wait for their parents */
  SlLatestIndex early_by_parent;
  guint n_early;
  guint32 sample_callsite;
} Player;

static void
player_clear (Player *self)
{
  g_free (self->groups);
  g_free (self->thread_ranks);
  g_free (self->threads);
  g_free (self->counters);
  sl_flow_joiner_clear (&self->flows);
  sl_vec_clear (&self->early);
  sl_latest_index_clear (&self->early_by_parent);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Player, player_clear)

/* Rows */

/* IDs are mostly numbers, of which the shorter is the lower. */
static int
compare_owners (gconstpointer a, gconstpointer b)
{
  const ChromeOwner *x = *(const ChromeOwner *const *) a, *y = *(const ChromeOwner *const *) b;

  return x->sort_index != y->sort_index     ? SL_COMPARE (x->sort_index, y->sort_index)
         : strlen (x->id) != strlen (y->id) ? SL_COMPARE (strlen (x->id), strlen (y->id))
                                            : strcmp (x->id, y->id);
}

static GPtrArray *
sort_owners (const ChromeOwners *owners)
{
  GPtrArray *order = g_ptr_array_new ();

  SL_VEC_FOREACH (owner, &owners->list)
    g_ptr_array_add (order, owner);
  g_ptr_array_sort (order, compare_owners);
  return order;
}

static void
rank_threads (Player *self)
{
  g_autoptr (GPtrArray) order = sort_owners (&self->chrome->threads);

  for (guint32 i = 0; i < order->len; i++)
    self->thread_ranks[(const ChromeOwner *) order->pdata[i] - self->chrome->threads.list.at] = i;
}

/* PyTorch gives the name of its Python to each GPU's process, and tells them apart by their labels. */
static const char *
describe_owner (SlLoadedTrace *loaded, const ChromeOwner *owner, const char *if_nameless)
{
  return sl_loaded_trace_keep_text (loaded, "%s %s%s%s", owner->name != NULL ? owner->name : if_nameless, owner->id,
                                    owner->labels != NULL ? " · " : "", owner->labels != NULL ? owner->labels : "");
}

static void
add_groups (Player *self)
{
  Chrome *chrome = self->chrome;
  g_autoptr (GPtrArray) order = sort_owners (&chrome->processes);

  for (guint i = 0; i < order->len; i++)
    {
      const ChromeOwner *process = order->pdata[i];
      const char *title = describe_owner (chrome->loaded, process, _ ("Process"));
      SlNamedTrack slot = { .rank = i * PROCESS_RANKS + ASYNC_RANK,
                            .type = CHROME_ASYNC_TRACK,
                            .group = sl_loaded_trace_keep_text (chrome->loaded, _ ("%s · async"), title) };

      Group *group = &self->groups[process - chrome->processes.list.at];

      *group = (Group){ title, i * PROCESS_RANKS, sl_segment_file_builder_add_slots (self->builder, &slot) };
      slot.type = CHROME_EXPORTED_TRACK;
      group->exported_slots = sl_segment_file_builder_add_slots (self->builder, &slot);
    }
}

static void
add_counters (Player *self)
{
  SL_VEC_FOREACH (counter, &self->chrome->counters)
    {
      const Group *group = &self->groups[counter->process];

      self->counters[counter - self->chrome->counters.at] = sl_loaded_trace_add_track (
          self->chrome->loaded,
          &(SlNamedTrack){ .name = counter->name,
                           .rank = group->rank + COUNTER_RANK,
                           .type = CHROME_COUNTER_TRACK,
                           .decimals = sl_gauge_choose_decimals (counter->greatest, counter->has_fractions),
                           .group = group->title });
    }
}

/* A thread that is only named gets no row. */
static inline guint32
get_track (Player *self, const ChromeSortRecord *sort_record)
{
  if (G_UNLIKELY (self->threads[sort_record->thread] == 0))
    {
      SlLoadedTrace *loaded = self->chrome->loaded;
      const ChromeOwner *thread = &self->chrome->threads.list.at[sort_record->thread];
      const Group *group = &self->groups[thread->process];

      self->threads[sort_record->thread] =
          1
          + sl_loaded_trace_add_track (
              loaded, &(SlNamedTrack){ .name = describe_owner (loaded, thread, _ ("Thread")),
                                       .rank = group->rank + self->thread_ranks[sort_record->thread],
                                       .type = sort_record->is_linked ? CHROME_EXPORTED_TRACK : CHROME_THREAD_TRACK,
                                       .group = group->title });
    }
  return self->threads[sort_record->thread] - 1;
}

/* Slices */

/* The last slice of the sort record's track that does not end before @time. Any that ends sooner than a later one can
 * never be that, so it is enough to look up from the latest. */
static inline guint32
find_enclosing (Player *self, const ChromeSortRecord *sort_record, gint64 time)
{
  guint32 slice = sl_segment_file_builder_find (self->builder, chrome_sort_record_get_track (sort_record));

  while (slice != SL_NONE && sl_segment_file_builder_peek (self->builder, slice)->end < time)
    slice = sl_segment_file_builder_peek (self->builder, slice)->parent;
  return slice;
}

static void
diagnostic_unbound (Player *self, const ChromeSortRecord *sort_record)
{
  sl_tally_add (&self->chrome->unbound, sl_file_place_get_offset (sort_record->key.place));
}

static void
bind_flow (Player *self, const ChromeSortRecord *sort_record, guint32 slice, gint64 now, gboolean reaches,
           gboolean leaves)
{
  if (slice == SL_NONE)
    {
      diagnostic_unbound (self, sort_record);
      return;
    }

  SlFlowEnd end = sl_flow_joiner_place (&self->flows, slice, now, sort_record->callsite);
  if (reaches && !sl_flow_joiner_reach (&self->flows, sort_record->id, &end, !leaves))
    diagnostic_unbound (self, sort_record);
  if (leaves)
    sl_flow_joiner_leave (&self->flows, sort_record->id, &end);
}

static inline SlSpanDraft
draft_slice (Player *self, const ChromeSortRecord *sort_record)
{
  Chrome *chrome = self->chrome;
  const Group *group = &self->groups[chrome->threads.list.at[sort_record->thread].process];
  gboolean is_unended = sort_record->role == CHROME_UNENDED || sort_record->role == CHROME_OPEN;

  return (SlSpanDraft){
    .span = { .start = sort_record->key.time - chrome->time.from,
              .end = (is_unended ? chrome->time.to : -sort_record->key.rank) - chrome->time.from,
              .callsite = sort_record->callsite,
              .track = sort_record->is_async ? SL_NONE : get_track (self, sort_record),
              .parent = SL_NONE,
              .busy_ns = sort_record->has_cpu_time ? sort_record->cpu_ns : 0,
              .flags = sort_record->has_cpu_time             ? SL_SPAN_TELLS_BUSY
                       : is_unended                          ? SL_SPAN_NO_END
                       : sort_record->role == CHROME_UNBEGUN ? SL_SPAN_NO_START
                                                             : 0 },
    .labels = { sort_record->has_args ? sort_record->key.place : 0,
                sort_record->is_linked || sort_record->has_cpu_time ? 0 : sort_record->end },
    .slots = sort_record->is_linked && !sort_record->is_lifetime ? group->exported_slots : group->slots,
  };
}

/* A B that never ends lasts as long as the slice around it. */
static inline void
nest_by_time (Player *self, const ChromeSortRecord *sort_record, SlSpanDraft *draft)
{
  SlSpan *span = &draft->span;

  draft->key = chrome_sort_record_get_track (sort_record);
  span->parent = find_enclosing (
      self, sort_record, MAX (span->start + 1, sort_record->role == CHROME_OPEN ? 0 : span->end - MOST_OVERHANG));
  if (sort_record->role == CHROME_OPEN && span->parent != SL_NONE)
    span->end = sl_segment_file_builder_peek (self->builder, span->parent)->end;
}

static void
play_slice (Player *self, const ChromeSortRecord *sort_record, gint64 now)
{
  SlSpanDraft draft = draft_slice (self, sort_record);

  if (sort_record->is_linked)
    {
      draft.key = sort_record->id;
      draft.span.parent = sl_segment_file_builder_find (self->builder, sort_record->parent);
    }
  else if (sort_record->role == CHROME_SLICE || sort_record->role == CHROME_OPEN)
    nest_by_time (self, sort_record, &draft);

  guint32 slice = sl_segment_file_builder_add_span (self->builder, &draft),
          track = sl_segment_file_builder_peek (self->builder, slice)->track;
  if (sort_record->role == CHROME_UNBEGUN)
    return;
  sl_segment_file_builder_add_event (self->builder, sort_record->key.place, sort_record->callsite, track, SL_NONE, 0,
                                     SL_EVENT_PLAIN);
  sl_flow_joiner_arrive (&self->flows, track, slice);
  if (sort_record->flows_in || sort_record->flows_out)
    bind_flow (self, sort_record, slice, now, sort_record->flows_in != 0, sort_record->flows_out != 0);
}

/* Plays a slice, and then all that have waited for it or for one another. */
static void
play_family (Player *self, ChromeSortRecord sort_record, gint64 now)
{
  SL_VEC (guint64) played = { 0 };

  play_slice (self, &sort_record, now);
  if (self->n_early > 0)
    *sl_vec_push (&played) = sort_record.id;
  while (played.len > 0)
    {
      guint32 child = sl_latest_index_find (&self->early_by_parent, *sl_vec_last (&played));

      if (child == SL_NONE)
        {
          played.len--;
          continue;
        }
      sl_latest_index_remove (&self->early_by_parent, child);
      self->early.at[child].is_early = FALSE;
      self->n_early--;
      play_slice (self, &self->early.at[child], now);
      *sl_vec_push (&played) = self->early.at[child].id;
    }
  sl_vec_clear (&played);
  if (self->n_early == 0)
    self->early.len = 0;
}

static void
play_linked (Player *self, const ChromeSortRecord *sort_record, gint64 now)
{
  if (!sort_record->is_early || sort_record->parent == 0 || self->early.len == SL_MAX_OPEN_SPANS
      || sl_segment_file_builder_find (self->builder, sort_record->parent) != SL_NONE)
    {
      play_family (self, *sort_record, now);
      return;
    }
  sl_latest_index_add (&self->early_by_parent, self->early.len, sort_record->parent);
  *sl_vec_push (&self->early) = *sort_record;
  self->n_early++;
}

/* Only a file that was cut lacks their parents. */
static void
play_orphans (Player *self)
{
  for (guint32 i = 0; i < self->early.len; i++)
    if (self->early.at[i].is_early)
      {
        sl_latest_index_remove (&self->early_by_parent, i);
        self->n_early--;
        play_family (self, self->early.at[i], 0);
      }
}

/* Other events */

static void
play_closing (Player *self, const ChromeSortRecord *sort_record, gint64 now)
{
  guint32 slice = sort_record->is_async ? find_enclosing (self, sort_record, now) : SL_NONE;
  guint32 track = !sort_record->is_async ? get_track (self, sort_record)
                  : slice != SL_NONE     ? sl_segment_file_builder_peek (self->builder, slice)->track
                                         : SL_NONE;

  sl_segment_file_builder_add_event (self->builder, sort_record->key.place, sort_record->callsite, track, SL_NONE, 0,
                                     SL_EVENT_PLAIN);
}

static void
play_instant (Player *self, const ChromeSortRecord *sort_record, gint64 now)
{
  guint32 slice = find_enclosing (self, sort_record, now), track = get_track (self, sort_record);

  sl_segment_file_builder_add_event (self->builder, sort_record->key.place, sort_record->callsite, track, slice, 0,
                                     SL_EVENT_PLAIN);
  self->chrome->loaded->tracks.at[track].type = CHROME_TICKING_THREAD_TRACK;
  sl_segment_file_builder_add_tick (self->builder, sort_record->callsite, track);
  if (sort_record->flows_in || sort_record->flows_out)
    bind_flow (self, sort_record, slice, now, sort_record->flows_in != 0, sort_record->flows_out != 0);
}

static void
play_sample (Player *self, const ChromeSortRecord *sort_record)
{
  guint32 track = get_track (self, sort_record);

  self->chrome->loaded->tracks.at[track].type = CHROME_TICKING_THREAD_TRACK;
  sl_segment_file_builder_add_sample (self->builder, self->sample_callsite, track, (guint32) sort_record->id,
                                      sort_record->weight);
}

static void
play_counter (Player *self, const ChromeSortRecord *sort_record)
{
  guint32 track = self->counters[sort_record->id];

  sl_segment_file_builder_add_reading (
      self->builder, track, llround (sort_record->value * pow (10, self->chrome->loaded->tracks.at[track].decimals)));
  if (sort_record->role == CHROME_COUNTER)
    sl_segment_file_builder_add_event (self->builder, sort_record->key.place, sort_record->callsite, track, SL_NONE, 0,
                                       SL_EVENT_PLAIN);
}

static void
play_flow (Player *self, const ChromeSortRecord *sort_record, gint64 now)
{
  guint32 slice = find_enclosing (self, sort_record, now), track = get_track (self, sort_record);

  sl_segment_file_builder_add_event (self->builder, sort_record->key.place, sort_record->callsite, track, SL_NONE, 0,
                                     SL_EVENT_PLAIN);
  if (sort_record->role != CHROME_FLOW_END_AHEAD
      || (slice != SL_NONE && sl_segment_file_builder_peek (self->builder, slice)->start == now))
    bind_flow (self, sort_record, slice, now, sort_record->role != CHROME_FLOW_START,
               sort_record->role <= CHROME_FLOW_STEP);
  else if (!sl_flow_joiner_await (&self->flows, sort_record->id, track,
                                  sl_file_place_get_offset (sort_record->key.place)))
    diagnostic_unbound (self, sort_record);
}

gboolean
chrome_play (Chrome *chrome, SlSegmentFileBuilder *builder, GError **error)
{
  g_auto (Player) self = { chrome,
                           builder,
                           g_new0 (Group, chrome->processes.list.len + 1),
                           g_new0 (guint32, chrome->threads.list.len + 1),
                           g_new0 (guint32, chrome->threads.list.len + 1),
                           g_new0 (guint32, chrome->counters.len + 1),
                           { builder } };

  rank_threads (&self);
  add_groups (&self);
  add_counters (&self);
  if (chrome->n_samples > 0)
    self.sample_callsite =
        sl_loaded_trace_add_callsite (chrome->loaded, &(SlCallsite){ SL_V8_EVENT, SL_V8_EVENT, "", SL_STATE_OF_SAMPLE,
                                                                     .traits = SL_CALLSITE_EMBEDDED });
  for (const ChromeSortRecord *sort_record; (sort_record = sl_sorter_next (chrome->sort_records)) != NULL;)
    {
      gint64 now = sort_record->key.time - chrome->time.from;

      if (!sl_segment_file_builder_advance (builder, now))
        break;
      if (sort_record->role <= CHROME_UNBEGUN)
        (sort_record->is_linked ? play_linked : play_slice) (&self, sort_record, now);
      else if (sort_record->role == CHROME_SUM)
        sl_segment_file_builder_add_event (builder, sort_record->key.place, sort_record->callsite, SL_NONE, SL_NONE, 0,
                                           SL_EVENT_PLAIN);
      else if (sort_record->role == CHROME_SAMPLE)
        play_sample (&self, sort_record);
      else if (sort_record->role == CHROME_CLOSING)
        play_closing (&self, sort_record, now);
      else if (sort_record->role == CHROME_INSTANT)
        play_instant (&self, sort_record, now);
      else if (sort_record->role <= CHROME_FURTHER_SERIES)
        play_counter (&self, sort_record);
      else
        play_flow (&self, sort_record, now);
    }
  play_orphans (&self);
  SL_VEC_FOREACH (awaited, &self.flows.awaited)
    for (guint i = 0; i < awaited->starts.len; i++)
      sl_tally_add (&chrome->unbound, awaited->offset);
  return sl_sorter_check (chrome->sort_records, error) && sl_segment_file_builder_finish (builder, error);
}
