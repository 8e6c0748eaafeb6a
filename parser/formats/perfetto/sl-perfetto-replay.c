/* Pairs the events in the order of time, and plays the slices to the file builder in the order of their starts. */

#include <glib/gi18n-lib.h>
#include <math.h>

#include "formats/perfetto/sl-perfetto-private.h"
#include "ingest/sl-flow-joiner.h"

/* Within a process's ranks, after those of its threads. */
#define COUNTER_RANK SL_SLOT_RANKS
#define ASYNC_RANK (2 * SL_SLOT_RANKS)
#define PROCESS_RANKS (3 * SL_SLOT_RANKS)
#define MOST_PARENTS 64

/* An event, which is a whole slice if it began one. */
typedef struct
{
  PerfettoEvent event; /* its stretch has become the flags of its span */
  gint64 end;
  gint64 parent; /* the number of the slice around it, or 0 */
  SlFilePlace end_labels;
} Paired;

typedef struct
{
  Paired slice;
  guint32 outer; /* or the next spare one; SL_NONE for none */
} Open;

typedef struct
{
  Perfetto *perfetto;

  SL_VEC (Open) open;
  guint32 spare;

  SlSegmentFileBuilder *builder;
  SlFlowJoiner flows;
  SlIdMap groups; /* by a process's track, a number in the trace's texts */
  guint32 running;
} Player;

static void
player_clear (Player *self)
{
  sl_vec_clear (&self->open);
  sl_flow_joiner_clear (&self->flows);
  sl_id_map_clear (&self->groups);
  g_clear_pointer (&self->builder, sl_segment_file_builder_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Player, player_clear)

/* Pairing */

SlSorter *
perfetto_new_paired_sorter (const SlReading *reading)
{
  return sl_reading_new_sorter (reading, sizeof (Paired));
}

void
perfetto_add_run (Perfetto *perfetto, guint32 cpu, guint32 thread, SlRange time)
{
  *(Paired *) sl_sorter_add (perfetto->paired) =
      (Paired){ { { time.from, ++perfetto->n_events }, .callsite = thread, .track = cpu, .role = PERFETTO_RUN },
                time.to };
}

static inline void
push_open (Player *self, PerfettoTrack *track)
{
  guint32 index = self->spare;

  if (index != SL_NONE)
    self->spare = self->open.at[index].outer;
  else
    index = (sl_vec_push (&self->open), self->open.len - 1);
  self->open.at[index].outer = track->open;
  track->open = index;
}

/* A run on a CPU is also a state of its thread. @end may be NULL. */
static void
close_slice (Player *self, PerfettoTrack *track, gint64 time, guint flags, const PerfettoEvent *end)
{
  Open *open = &self->open.at[track->open];
  Paired *slice = sl_sorter_add (self->perfetto->paired);

  *slice = open->slice;
  gint64 thread_ns =
      slice->event.role == PERFETTO_BEGIN && end != NULL && MIN (slice->event.thread_ns, end->thread_ns) >= 0
          ? end->thread_ns - slice->event.thread_ns
          : -1;
  guint32 outer = open->outer;

  slice->end = MAX (time, slice->event.key.time);
  slice->end_labels = end != NULL ? end->key.place : 0;
  slice->event.thread_ns = MIN (thread_ns, slice->end - slice->event.key.time);
  slice->event.stretch = flags;
  self->perfetto->n_unended += flags != 0 && slice->event.role != PERFETTO_RUN;

  open->outer = self->spare;
  self->spare = track->open;
  track->open = outer;
}

/* Nothing is paired across a loss in the sequence that began it. */
static inline void
close_lapsed (Player *self, PerfettoTrack *track, gint64 now)
{
  while (track->open != SL_NONE)
    {
      g_assert (self->open.at != NULL);

      const PerfettoEvent *begin = &self->open.at[track->open].slice.event;
      gint64 end = begin->role == PERFETTO_WHOLE ? begin->end : self->perfetto->losses.at[begin->stretch];

      if (end > now || (end == now && begin->role != PERFETTO_WHOLE))
        break;
      close_slice (self, track, end, begin->role == PERFETTO_WHOLE ? 0 : SL_SPAN_NO_END, NULL);
    }
}

static void
add_unbegun (Player *self, const PerfettoEvent *end, guint32 track)
{
  Perfetto *perfetto = self->perfetto;
  Paired *slice = sl_sorter_add (self->perfetto->paired);

  perfetto->n_unbegun++;
  *slice = (Paired){ *end, end->key.time };
  /* Chromium ends hundreds of async slices that it never began, and each would take a row. */
  if (perfetto->tracks.at[track].sort == PERFETTO_THREAD_TRACK)
    slice->event.key.time = perfetto->time.from;
  slice->event.track = track;
  slice->event.thread_ns = -1;
  slice->event.stretch = SL_SPAN_NO_START;
}

static inline void
pair (Player *self, const PerfettoEvent *event)
{
  PerfettoTrack *tracks = self->perfetto->tracks.at;
  guint32 index = G_UNLIKELY (tracks[event->track].is_alias) ? tracks[event->track].parent : event->track;
  PerfettoTrack *track = &tracks[index];

  close_lapsed (self, track, event->key.time);
  while (event->role == PERFETTO_END && track->open != SL_NONE
         && self->open.at[track->open].slice.event.role == PERFETTO_WHOLE)
    close_slice (self, track, self->open.at[track->open].slice.event.end, 0, NULL);
  if (track->open != SL_NONE && (event->role == PERFETTO_END || event->role == PERFETTO_SWITCH))
    close_slice (self, track, event->key.time, 0, event);
  else if (event->role == PERFETTO_END)
    add_unbegun (self, event, index);
  if (event->role == PERFETTO_END || (event->role == PERFETTO_SWITCH && event->callsite == SL_NONE))
    return;

  gint64 parent = 0;

  if (track->open != SL_NONE)
    {
      parent = self->open.at[track->open].slice.event.key.rank;
      self->open.at[track->open].slice.event.is_parent = TRUE;
    }
  gboolean opens = event->role == PERFETTO_BEGIN || event->role == PERFETTO_WHOLE || event->role == PERFETTO_SWITCH;
  Paired *paired =
      opens ? (push_open (self, track), &self->open.at[track->open].slice) : sl_sorter_add (self->perfetto->paired);

  *paired = (Paired){ *event, .parent = parent };
  paired->event.track = index;
  paired->event.role = event->role == PERFETTO_SWITCH ? PERFETTO_RUN : event->role;
}

static gboolean
pair_all (Player *self, GError **error)
{
  Perfetto *perfetto = self->perfetto;

  for (const PerfettoEvent *event; (event = sl_sorter_next (perfetto->events)) != NULL;)
    {
      pair (self, event);
      if (self->open.len > SL_MAX_OPEN_SPANS)
        {
          sl_set_open_spans_error (error);
          return FALSE;
        }
    }
  SL_VEC_FOREACH (track, &perfetto->tracks)
    for (close_lapsed (self, track, perfetto->time.to); track->open != SL_NONE;
         close_lapsed (self, track, perfetto->time.to))
      close_slice (self, track, perfetto->time.to, SL_SPAN_NO_END, NULL);
  return sl_sorter_check (perfetto->events, error);
}

/* Rows */

static const char *
get_text (const Player *self, guint32 number, const char *if_empty)
{
  return number != 0 ? sl_string_pool_get (self->perfetto->loaded->texts, number) : if_empty;
}

/* The group and the first rank of the process that a track lies under. Adding that moves the tracks. */
static SlNamedTrack
describe_group (Player *self, guint32 index, guint32 *process)
{
  Perfetto *perfetto = self->perfetto;

  for (guint i = 0;
       i < MOST_PARENTS && perfetto->tracks.at[index].pid == 0 && perfetto->tracks.at[index].parent != SL_NONE; i++)
    index = perfetto->tracks.at[index].parent;
  *process = perfetto_find_process (perfetto, perfetto->tracks.at[index].pid);

  const PerfettoTrack *owner = &perfetto->tracks.at[*process];
  guint32 *title = sl_id_map_put (&self->groups, *process);

  if (*title == SL_NONE)
    {
      g_autofree char *text =
          owner->pid == 0 ? g_strdup (_ ("Other tracks"))
                          : g_strdup_printf ("%s %d%s%s", get_text (self, owner->name, _ ("Process")), owner->pid,
                                             owner->labels != 0 ? " · " : "", get_text (self, owner->labels, ""));

      *title = sl_string_pool_add (perfetto->loaded->texts, text);
    }
  return (SlNamedTrack){ .rank = (owner->pid == 0 ? 1 << 24 : 1 + (owner->pid & 0xffffff)) * PROCESS_RANKS,
                         .group = get_text (self, *title, "") };
}

static const char *
describe_thread (Player *self, const PerfettoTrack *thread)
{
  return sl_loaded_trace_keep_text (self->perfetto->loaded, "%s %d", get_text (self, thread->name, _ ("Thread")),
                                    thread->tid);
}

/* Of a thread, a CPU or a counter. */
static guint32
get_row (Player *self, guint32 index, gboolean is_counter)
{
  Perfetto *perfetto = self->perfetto;
  guint32 process, known = is_counter ? perfetto->tracks.at[index].gauge : perfetto->tracks.at[index].row + 1;

  if (G_LIKELY (known != 0))
    return known - 1;

  SlNamedTrack row = describe_group (self, index, &process);
  PerfettoTrack *track = &perfetto->tracks.at[index];

  if (is_counter)
    row = (SlNamedTrack){ get_text (self, track->name, _ ("Counter")),
                          NULL,
                          row.rank + COUNTER_RANK,
                          .type = PERFETTO_COUNTER_ROW,
                          .decimals = sl_gauge_choose_decimals (track->greatest, track->has_fractions),
                          .group = row.group };
  else if (track->sort == PERFETTO_CPU_TRACK)
    row = (SlNamedTrack){ sl_loaded_trace_keep_text (perfetto->loaded, "CPU %d", track->tid), NULL, track->tid,
                          .type = PERFETTO_CPU_ROW, .group = _ ("CPUs") };
  else
    row = (SlNamedTrack){ describe_thread (self, track), NULL, row.rank + (guint32) track->tid,
                          .type = track->has_states ? PERFETTO_SCHEDULED_THREAD_ROW : PERFETTO_THREAD_ROW,
                          .group = row.group };
  known = sl_loaded_trace_add_track (perfetto->loaded, &row);
  *(is_counter ? &track->gauge : &track->row) = known + (is_counter ? 1 : 0);
  return known;
}

/* Chromium has a track for each async slice, so those of one name share their rows. */
static guint32
get_slots (Player *self, guint32 index)
{
  Perfetto *perfetto = self->perfetto;
  guint32 process;
  SlNamedTrack model = describe_group (self, index, &process);

  if (perfetto->tracks.at[process].row == SL_NONE)
    perfetto->tracks.at[process].row = sl_segment_file_builder_add_slots (
        self->builder,
        &(SlNamedTrack){ .rank = model.rank + ASYNC_RANK,
                         .type = PERFETTO_ASYNC_ROW,
                         .group = sl_loaded_trace_keep_text (perfetto->loaded, _ ("%s · async"), model.group) });
  return perfetto->tracks.at[process].row;
}

/* Playing */

static inline SlSpanDraft
draft_of (Player *self, const Paired *paired, guint32 parent)
{
  const PerfettoEvent *event = &paired->event;
  gint64 origin = self->perfetto->time.from;
  gboolean is_on_thread = self->perfetto->tracks.at[event->track].sort == PERFETTO_THREAD_TRACK;
  guint32 slots = is_on_thread ? 0 : get_slots (self, event->track);
  const PerfettoTrack *track = &self->perfetto->tracks.at[event->track];
  const char *slot_name =
      !is_on_thread && track->sort != PERFETTO_PROCESS_TRACK ? get_text (self, track->name, NULL) : NULL;

  return (SlSpanDraft){
    .span = { .start = event->key.time - origin,
              .end = paired->end - origin,
              .callsite = event->callsite,
              .track = is_on_thread ? get_row (self, event->track, FALSE) : SL_NONE,
              .parent = parent,
              .busy_ns = is_on_thread ? MAX (event->thread_ns, 0) : 0,
              .flags = (guint16) (event->stretch | (is_on_thread && event->thread_ns >= 0 ? SL_SPAN_TELLS_BUSY : 0)) },
    .key = event->is_parent ? (guint64) event->key.rank : 0,
    .labels = { event->key.place, paired->end_labels },
    .slots = slots,
    .slot_name = slot_name
  };
}

static void
play_run (Player *self, const Paired *run)
{
  Perfetto *perfetto = self->perfetto;
  guint32 thread = run->event.callsite, cpu = get_row (self, run->event.track, FALSE),
          row = get_row (self, thread, FALSE);
  const char *name = perfetto->loaded->tracks.at[row].name;
  SlSpanDraft draft = { .span = { .start = run->event.key.time - perfetto->time.from,
                                  .end = run->end - perfetto->time.from,
                                  .callsite = self->running,
                                  .track = row,
                                  .parent = SL_NONE,
                                  .flags = (guint16) run->event.stretch },
                        .is_state = TRUE };

  sl_segment_file_builder_add_span (self->builder, &draft);
  if (perfetto->tracks.at[thread].run_callsite == 0)
    perfetto->tracks.at[thread].run_callsite =
        1 + sl_loaded_trace_add_callsite (perfetto->loaded, &(SlCallsite){ name, name, "" });
  draft.span.callsite = perfetto->tracks.at[thread].run_callsite - 1;
  draft.span.track = cpu;
  draft.span.source.row = SL_NONE;
  draft.is_state = FALSE;
  sl_segment_file_builder_add_span (self->builder, &draft);
}

/* Outside any slice, an instant of a track without a row is only in the list of events. */
static void
play_instant (Player *self, const PerfettoEvent *event, guint32 parent)
{
  SlLoadedTrace *loaded = self->perfetto->loaded;
  guint32 row = parent != SL_NONE ? sl_segment_file_builder_peek (self->builder, parent)->track
                : self->perfetto->tracks.at[event->track].sort == PERFETTO_THREAD_TRACK
                    ? get_row (self, event->track, FALSE)
                    : SL_NONE;

  sl_segment_file_builder_add_own_event (self->builder, event->key.place, event->callsite, row, parent, SL_EVENT_PLAIN);
  if (row == SL_NONE)
    return;
  if (loaded->tracks.at[row].type == PERFETTO_THREAD_ROW || loaded->tracks.at[row].type == PERFETTO_ASYNC_ROW)
    loaded->tracks.at[row].type =
        loaded->tracks.at[row].type == PERFETTO_THREAD_ROW ? PERFETTO_TICKING_THREAD_ROW : PERFETTO_TICKING_ASYNC_ROW;
  sl_segment_file_builder_add_tick (self->builder, event->callsite, row);
}

static void
play_flow (Player *self, const PerfettoEvent *event, guint32 slice)
{
  SlFlowEnd end =
      sl_flow_joiner_place (&self->flows, slice, event->key.time - self->perfetto->time.from, event->callsite);

  sl_flow_joiner_reach (&self->flows, event->flow, &end, FALSE);
  if (event->role == PERFETTO_FLOW_END)
    {
      sl_flow_joiner_forget (&self->flows, event->flow);
      return;
    }
  sl_flow_joiner_leave (&self->flows, event->flow, &end);
  sl_flow_joiner_let_lapse (&self->flows, event->flow);
}

static inline void
play (Player *self, const Paired *paired)
{
  const PerfettoEvent *event = &paired->event;
  guint32 parent =
      paired->parent != 0 ? sl_segment_file_builder_find (self->builder, (guint64) paired->parent) : SL_NONE;

  if (event->role <= PERFETTO_WHOLE)
    {
      SlSpanDraft draft = draft_of (self, paired, parent);

      sl_segment_file_builder_add_span (self->builder, &draft);
    }
  else if (event->role == PERFETTO_RUN)
    play_run (self, paired);
  else if (event->role == PERFETTO_INSTANT)
    play_instant (self, event, parent);
  else if (event->role == PERFETTO_READING)
    {
      guint32 gauge = get_row (self, event->track, TRUE);

      sl_segment_file_builder_add_reading (
          self->builder, gauge, llround (event->value * pow (10, self->perfetto->loaded->tracks.at[gauge].decimals)));
    }
  else if (parent != SL_NONE)
    play_flow (self, event, parent);
}

gboolean
perfetto_play (Perfetto *perfetto, GError **error)
{
  g_auto (Player) self = { perfetto, .spare = SL_NONE };

  if (!pair_all (&self, error))
    return FALSE;
  g_clear_pointer (&perfetto->events, sl_sorter_free);
  self.flows.builder = self.builder = sl_segment_file_builder_new (perfetto->loaded, &perfetto->reading->segment_file);
  self.running =
      sl_loaded_trace_add_callsite (perfetto->loaded, &(SlCallsite){ "running", "running", "", SL_STATE_RUNNING });
  for (const Paired *paired;
       (paired = sl_sorter_next (perfetto->paired)) != NULL
       && sl_segment_file_builder_advance (self.builder, paired->event.key.time - perfetto->time.from);)
    play (&self, paired);
  return sl_sorter_check (perfetto->paired, error) && sl_segment_file_builder_finish (self.builder, error);
}
