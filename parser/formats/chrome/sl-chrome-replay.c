/* Plays the marks to the archiver in the order of time: slices find their parents, and everything its row. */

#include "base/sl-latest-index.h"
#include "formats/chrome/sl-chrome-flows.h"
#include "formats/chrome/sl-chrome-private.h"

#include <glib/gi18n-lib.h>
#include <math.h>

/* Within a process's ranks, after those of its threads. */
#define COUNTER_RANK SL_SLOT_RANKS
#define ASYNC_RANK (2 * SL_SLOT_RANKS)
#define PROCESS_RANKS (3 * SL_SLOT_RANKS)
/* A double holds so many. */
#define MOST_DIGITS 15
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
  SlArchiver *archiver;
  Group *groups; /* by process */
  guint32 *thread_ranks;
  guint32 *threads;  /* their tracks plus 1, once they have one */
  guint32 *counters; /* their tracks */
  ChromeFlows flows;
  SL_VEC (ChromeMark) early; /* linked slices that wait for their parents */
  SlChains early_by_parent;
  guint n_early;
} Player;

static void
player_clear (Player *self)
{
  g_free (self->groups);
  g_free (self->thread_ranks);
  g_free (self->threads);
  g_free (self->counters);
  chrome_flows_clear (&self->flows);
  sl_vec_clear (&self->early);
  sl_chains_clear (&self->early_by_parent);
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

static void
add_groups (Player *self)
{
  Chrome *chrome = self->chrome;
  g_autoptr (GPtrArray) order = sort_owners (&chrome->processes);

  for (guint i = 0; i < order->len; i++)
    {
      const ChromeOwner *process = order->pdata[i];
      const char *title = sl_whole_keep_text (chrome->whole, "%s %s",
                                              process->name != NULL ? process->name : _ ("Process"), process->id);
      SlNamedTrack slot = { .rank = i * PROCESS_RANKS + ASYNC_RANK,
                            .type = CHROME_ASYNC_TRACK,
                            .group = sl_whole_keep_text (chrome->whole, _ ("%s · async"), title) };

      Group *group = &self->groups[process - chrome->processes.list.at];

      *group = (Group){ title, i * PROCESS_RANKS, sl_archiver_add_slots (self->archiver, &slot) };
      slot.type = CHROME_EXPORTED_TRACK;
      group->exported_slots = sl_archiver_add_slots (self->archiver, &slot);
    }
}

static void
add_counters (Player *self)
{
  SL_VEC_FOREACH (counter, &self->chrome->counters)
    {
      const Group *group = &self->groups[counter->process];
      int decimals = counter->has_fractions ? MOST_DIGITS - 1 - (int) floor (log10 (counter->greatest)) : 0;

      self->counters[counter - self->chrome->counters.at] = sl_whole_add_track (
          self->chrome->whole, &(SlNamedTrack){ .name = counter->name,
                                                .rank = group->rank + COUNTER_RANK,
                                                .type = CHROME_COUNTER_TRACK,
                                                .decimals = (guint8) CLAMP (decimals, 0, G_MAXUINT8),
                                                .group = group->title });
    }
}

/* A thread that is only named gets no row. */
static inline guint32
get_track (Player *self, const ChromeMark *mark)
{
  if (G_UNLIKELY (self->threads[mark->thread] == 0))
    {
      SlWhole *whole = self->chrome->whole;
      const ChromeOwner *thread = &self->chrome->threads.list.at[mark->thread];
      const Group *group = &self->groups[thread->process];

      self->threads[mark->thread] =
          1
          + sl_whole_add_track (
              whole,
              &(SlNamedTrack){ .name = sl_whole_keep_text (
                                   whole, "%s %s", thread->name != NULL ? thread->name : _ ("Thread"), thread->id),
                               .rank = group->rank + self->thread_ranks[mark->thread],
                               .type = mark->is_linked ? CHROME_EXPORTED_TRACK : CHROME_THREAD_TRACK,
                               .group = group->title });
    }
  return self->threads[mark->thread] - 1;
}

/* Slices */

/* The last slice of the mark's track that does not end before @time. Any that ends sooner than a later one can never
 * be that, so it is enough to look up from the latest. */
static inline guint32
find_enclosing (Player *self, const ChromeMark *mark, gint64 time)
{
  guint32 slice = sl_archiver_find (self->archiver, chrome_mark_get_track (mark));

  while (slice != SL_NONE && sl_archiver_peek (self->archiver, slice)->end < time)
    slice = sl_archiver_peek (self->archiver, slice)->parent;
  return slice;
}

static void
note_unbound (Player *self, const ChromeMark *mark)
{
  sl_tally_add (&self->chrome->unbound, sl_file_place_get_offset (mark->key.place));
}

static void
bind_flow (Player *self, const ChromeMark *mark, guint32 slice, gint64 now, gboolean reaches, gboolean leaves)
{
  if (slice == SL_NONE)
    {
      note_unbound (self, mark);
      return;
    }

  SlFlowEnd end = chrome_flows_place (&self->flows, slice, now, mark->callsite);
  if (reaches && !chrome_flows_reach (&self->flows, mark->id, &end, !leaves))
    note_unbound (self, mark);
  if (leaves)
    chrome_flows_leave (&self->flows, mark->id, &end);
}

static inline SlDraft
draft_slice (Player *self, const ChromeMark *mark)
{
  Chrome *chrome = self->chrome;
  const Group *group = &self->groups[chrome->threads.list.at[mark->thread].process];
  gboolean is_unended = mark->role == CHROME_UNENDED || mark->role == CHROME_OPEN;

  return (SlDraft){
    .span = { .start = mark->key.time - chrome->time.from,
              .end = (is_unended ? chrome->time.to : -mark->key.rank) - chrome->time.from,
              .callsite = mark->callsite,
              .track = mark->is_async ? SL_NONE : get_track (self, mark),
              .parent = SL_NONE,
              .flags = is_unended                     ? SL_SPAN_NO_END
                       : mark->role == CHROME_UNBEGUN ? SL_SPAN_NO_START
                                                      : 0 },
    .labels = { mark->has_args ? mark->key.place : 0, mark->is_linked ? 0 : mark->end },
    .slots = mark->is_linked && !mark->is_lifetime ? group->exported_slots : group->slots,
  };
}

/* A B that never ends lasts as long as the slice around it. */
static inline void
nest_by_time (Player *self, const ChromeMark *mark, SlDraft *draft)
{
  SlSpan *span = &draft->span;

  draft->key = chrome_mark_get_track (mark);
  span->parent =
      find_enclosing (self, mark, MAX (span->start + 1, mark->role == CHROME_OPEN ? 0 : span->end - MOST_OVERHANG));
  if (mark->role == CHROME_OPEN && span->parent != SL_NONE)
    span->end = sl_archiver_peek (self->archiver, span->parent)->end;
}

static void
play_slice (Player *self, const ChromeMark *mark, gint64 now)
{
  SlDraft draft = draft_slice (self, mark);

  if (mark->is_linked)
    {
      draft.key = mark->id;
      draft.span.parent = sl_archiver_find (self->archiver, mark->parent);
    }
  else if (mark->role == CHROME_SLICE || mark->role == CHROME_OPEN)
    nest_by_time (self, mark, &draft);

  guint32 slice = sl_archiver_add_span (self->archiver, &draft),
          track = sl_archiver_peek (self->archiver, slice)->track;
  if (mark->role == CHROME_UNBEGUN)
    return;
  sl_archiver_add_event (self->archiver, mark->key.place, mark->callsite, track, SL_NONE, 0, SL_EVENT_PLAIN);
  chrome_flows_arrive (&self->flows, track, slice);
  if (mark->flows_in || mark->flows_out)
    bind_flow (self, mark, slice, now, mark->flows_in != 0, mark->flows_out != 0);
}

/* Plays a slice, and then all that have waited for it or for one another. */
static void
play_family (Player *self, ChromeMark mark, gint64 now)
{
  SL_VEC (guint64) played = { 0 };

  play_slice (self, &mark, now);
  if (self->n_early > 0)
    *sl_vec_push (&played) = mark.id;
  while (played.len > 0)
    {
      guint32 child = sl_chains_find (&self->early_by_parent, *sl_vec_last (&played));

      if (child == SL_NONE)
        {
          played.len--;
          continue;
        }
      sl_chains_remove (&self->early_by_parent, child);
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
play_linked (Player *self, const ChromeMark *mark, gint64 now)
{
  if (!mark->is_early || mark->parent == 0 || self->early.len == SL_MAX_OPEN_SPANS
      || sl_archiver_find (self->archiver, mark->parent) != SL_NONE)
    {
      play_family (self, *mark, now);
      return;
    }
  sl_chains_add (&self->early_by_parent, self->early.len, mark->parent);
  *sl_vec_push (&self->early) = *mark;
  self->n_early++;
}

/* Only a file that was cut lacks their parents. */
static void
play_orphans (Player *self)
{
  for (guint32 i = 0; i < self->early.len; i++)
    if (self->early.at[i].is_early)
      {
        sl_chains_remove (&self->early_by_parent, i);
        self->n_early--;
        play_family (self, self->early.at[i], 0);
      }
}

/* Other events */

static void
play_closing (Player *self, const ChromeMark *mark, gint64 now)
{
  guint32 slice = mark->is_async ? find_enclosing (self, mark, now) : SL_NONE;
  guint32 track = !mark->is_async    ? get_track (self, mark)
                  : slice != SL_NONE ? sl_archiver_peek (self->archiver, slice)->track
                                     : SL_NONE;

  sl_archiver_add_event (self->archiver, mark->key.place, mark->callsite, track, SL_NONE, 0, SL_EVENT_PLAIN);
}

static void
play_instant (Player *self, const ChromeMark *mark, gint64 now)
{
  guint32 slice = find_enclosing (self, mark, now), track = get_track (self, mark);

  sl_archiver_add_event (self->archiver, mark->key.place, mark->callsite, track, slice, 0, SL_EVENT_PLAIN);
  self->chrome->whole->tracks.at[track].type = CHROME_TICKING_THREAD_TRACK;
  sl_archiver_add_tick (self->archiver, mark->callsite, track);
  if (mark->flows_in || mark->flows_out)
    bind_flow (self, mark, slice, now, mark->flows_in != 0, mark->flows_out != 0);
}

static void
play_counter (Player *self, const ChromeMark *mark)
{
  guint32 track = self->counters[mark->id];

  sl_archiver_add_sample (self->archiver, track,
                          llround (mark->value * pow (10, self->chrome->whole->tracks.at[track].decimals)));
  if (mark->role == CHROME_COUNTER)
    sl_archiver_add_event (self->archiver, mark->key.place, mark->callsite, track, SL_NONE, 0, SL_EVENT_PLAIN);
}

static void
play_flow (Player *self, const ChromeMark *mark, gint64 now)
{
  guint32 slice = find_enclosing (self, mark, now), track = get_track (self, mark);

  sl_archiver_add_event (self->archiver, mark->key.place, mark->callsite, track, SL_NONE, 0, SL_EVENT_PLAIN);
  if (mark->role != CHROME_FLOW_END_AHEAD
      || (slice != SL_NONE && sl_archiver_peek (self->archiver, slice)->start == now))
    bind_flow (self, mark, slice, now, mark->role != CHROME_FLOW_START, mark->role <= CHROME_FLOW_STEP);
  else if (!chrome_flows_await (&self->flows, mark->id, track, sl_file_place_get_offset (mark->key.place)))
    note_unbound (self, mark);
}

gboolean
chrome_play (Chrome *chrome, SlArchiver *archiver, GError **error)
{
  g_auto (Player) self = { chrome,
                           archiver,
                           g_new0 (Group, chrome->processes.list.len + 1),
                           g_new0 (guint32, chrome->threads.list.len + 1),
                           g_new0 (guint32, chrome->threads.list.len + 1),
                           g_new0 (guint32, chrome->counters.len + 1),
                           { archiver } };

  rank_threads (&self);
  add_groups (&self);
  add_counters (&self);
  for (const ChromeMark *mark; (mark = sl_sorter_next (chrome->marks)) != NULL;)
    {
      gint64 now = mark->key.time - chrome->time.from;

      if (!sl_archiver_advance (archiver, now))
        break;
      if (mark->role <= CHROME_UNBEGUN)
        (mark->is_linked ? play_linked : play_slice) (&self, mark, now);
      else if (mark->role == CHROME_SUM)
        sl_archiver_add_event (archiver, mark->key.place, mark->callsite, SL_NONE, SL_NONE, 0, SL_EVENT_PLAIN);
      else if (mark->role == CHROME_CLOSING)
        play_closing (&self, mark, now);
      else if (mark->role == CHROME_INSTANT)
        play_instant (&self, mark, now);
      else if (mark->role <= CHROME_FURTHER_SERIES)
        play_counter (&self, mark);
      else
        play_flow (&self, mark, now);
    }
  play_orphans (&self);
  SL_VEC_FOREACH (awaited, &self.flows.awaited)
    for (guint i = 0; i < awaited->starts.len; i++)
      sl_tally_add (&chrome->unbound, awaited->offset);
  return sl_sorter_check (chrome->marks, error) && sl_archiver_finish (archiver, error);
}
