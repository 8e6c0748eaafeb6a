#include "formats/go/sl-go-gather.h"

#include <glib/gi18n-lib.h>

#include "formats/go/sl-go-walk.h"

static const SlDiagnosticType diagnostic_unreadable = {
  N_ ("A batch holds an unknown or damaged event, and the rest of that batch is lost."), TRUE
};
static const SlDiagnosticType diagnostic_homeless = {
  N_ ("An event was left out because its thread had no known goroutine."), TRUE, TRUE
};

typedef struct
{
  GoPieces *out;
  GoClues clues;
  GoClock clock;
  guint64 from, to;
  guint64 near_from, near_to; /* the last and the first tick that are within the margin of a cut */
  guint kinds;
  gboolean gathers_tasks; /* if only for their names */
  gboolean has_clues;
  gboolean omits_states;
  gboolean is_continuous; /* so far. It means nothing unless states are omitted */
  gboolean has_logs;

  /* Of the present thread's run. */
  guint32 goroutine; /* an index, or SL_NONE until it is needed */
  guint32 piece;     /* likewise */
  guint statuses;    /* as bits, those that the goroutine may have */
} Gather;

#if defined(__SANITIZE_ADDRESS__) || g_macro__has_feature(address_sanitizer)
/* With the sanitizer's checks in each copy, this file would take minutes to compile. */
#define HOT G_GNUC_NO_INLINE static
#else
#define HOT G_ALWAYS_INLINE static inline
#endif

static inline guint8
flags_at (const Gather *self, guint64 place)
{
  if (G_LIKELY (place > self->near_from && place < self->near_to))
    return 0;
  if (place < self->from)
    return GO_STEP_BEFORE;
  if (place > self->to)
    return GO_STEP_AFTER;
  return (place <= self->near_from ? GO_STEP_NEAR_FROM : 0) | (place >= self->near_to ? GO_STEP_NEAR_TO : 0);
}

static inline gboolean
is_inside (guint8 flags)
{
  return !(flags & (GO_STEP_BEFORE | GO_STEP_AFTER));
}

HOT void
diagnose (Gather *self, const SlDiagnosticType *type, GoStep step)
{
  if (is_inside (step.flags))
    sl_diagnostics_add (&self->out->diagnostics, type, 1, go_clock_ns (&self->clock, step.ticks));
}

HOT GoStep
with (GoStep step, guint64 value, guint64 string, guint64 stack)
{
  step.value = value;
  step.string = go_table_id (string);
  step.stack = go_table_id (stack);
  return step;
}

/* Continuity */

HOT GoGoroutine *
get_running (Gather *self, const GoEvent *event)
{
  /* Its run began before the first event that is read. */
  if (G_UNLIKELY (self->goroutine == SL_NONE))
    {
      self->goroutine = go_pieces_find_goroutine (self->out, event->before.goroutine);
      self->is_continuous &= event->before.seq < GO_CONTINUITY_MAX_SEQ;
      go_continuity_begin_piece (&self->out->goroutines.at[self->goroutine].continuity, event->before.seq,
                                 GO_STATUS_UNKNOWN);
    }
  return &self->out->goroutines.at[self->goroutine];
}

/* The running goroutine goes from one status to another. */
HOT void
follow_own (Gather *self, const GoEvent *event, GoStatus from, GoStatus to)
{
  if (!self->omits_states || event->before.goroutine == 0)
    return;
  self->is_continuous &= (self->statuses >> from & 1) != 0;
  self->statuses = 1u << to;
  if (to != GO_STATUS_RUNNING && to != GO_STATUS_SYSCALL)
    go_continuity_end_piece (&get_running (self, event)->continuity, event->before.seq, to);
}

/* The goroutine that the event names does. It has no status before its first piece. */
HOT void
follow_named (Gather *self, const GoEvent *event, GoGoroutine *goroutine, guint64 seq, GoStatus from, GoStatus to)
{
  if (!self->omits_states)
    return;
  self->is_continuous &= seq < GO_CONTINUITY_MAX_SEQ;
  go_continuity_begin_piece (&goroutine->continuity, seq, from);
  if (event->begins_run)
    self->statuses = 1u << to;
  else
    go_continuity_end_piece (&goroutine->continuity, seq, to);
}

/* Steps */

HOT gboolean
is_clue (const Gather *self, GoStep step)
{
  guint32 stack = step.type == GO_CREATE ? step.string : step.stack;

  return self->has_clues && (stack != 0 || step.type == GO_UNBLOCK || step.type == GO_CREATE)
         && go_clues_want (&self->clues, step.type, stack);
}

/* One step of any kind gives the goroutine a part in the segment, and with that its open regions. */
HOT gboolean
keeps (const Gather *self, GoGoroutine *goroutine, GoStep step)
{
  if (!self->omits_states)
    return TRUE;

  gboolean is_needed =
      step.flags != 0 || !(go_step_only_changes_state (step.type) || step.type == GO_DESTROY) || is_clue (self, step);

  if (!is_needed && step.type != GO_CREATE && step.type != GO_DESTROY && (goroutine->marks & GO_MARK_HAS_PART))
    return FALSE;
  goroutine->marks |= (step.flags == 0 ? GO_MARK_HAS_PART : 0) | (is_needed ? GO_MARK_NEEDED : 0)
                      | (step.type == GO_CREATE    ? GO_MARK_BORN
                         : step.type == GO_DESTROY ? GO_MARK_DIES
                                                   : 0);
  return TRUE;
}

/* Adds to the run of the goroutine that the thread had before the event. */
HOT void
add_own (Gather *self, const GoEvent *event, GoStep step)
{
  if (G_UNLIKELY (event->before.goroutine == 0))
    {
      if (step.type != GO_UNREADABLE)
        diagnose (self, &diagnostic_homeless, step);
      return;
    }
  if (!keeps (self, get_running (self, event), step))
    return;
  if (self->piece == SL_NONE)
    self->piece = go_pieces_begin (self->out, self->goroutine, event->before.seq);
  go_pieces_add_step (self->out, self->piece, step);
}

/* Begins a piece of the goroutine that the event names, and returns that goroutine. */
HOT GoGoroutine *
add_named (Gather *self, const GoEvent *event, guint64 seq, GoStatus from, GoStatus to, GoStep step)
{
  guint32 index = go_pieces_find_goroutine (self->out, event->args[0]), piece = SL_NONE;
  GoGoroutine *goroutine = &self->out->goroutines.at[index];

  follow_named (self, event, goroutine, seq, from, to);
  if (keeps (self, goroutine, step))
    {
      step.flags |= event->begins_run ? 0 : GO_STEP_FOREIGN;
      go_pieces_add_step (self->out, piece = go_pieces_begin (self->out, index, seq), step);
    }
  if (event->begins_run)
    {
      self->goroutine = index;
      self->piece = piece;
    }
  return goroutine;
}

/* Without clues, this step only serves to give the goroutine its part. */
HOT void
add_act (Gather *self, const GoEvent *event, GoStep step, guint64 stack)
{
  step.type = GO_ACTS;
  if ((self->has_clues || self->piece == SL_NONE) && event->before.goroutine != 0)
    add_own (self, event, with (step, 0, 0, stack));
}

HOT void
add_transition (Gather *self, const GoEvent *event, GoStatus from, GoStatus to, GoStep step)
{
  follow_own (self, event, from, to);
  add_own (self, event, step);
}

/* Events */

/* Events of the runtime and of tasks belong to no goroutine's order, so their places alone decide their segment. */
HOT void
gather_shared (Gather *self, const GoEvent *event, GoStep step)
{
  GoPieces *out = self->out;
  const guint64 *args = event->args;

  switch (event->type)
    {
    case GO_TASK_BEGIN:
      if (self->gathers_tasks)
        *sl_vec_push (&out->task_begins) =
            (GoTaskStep){ step.ticks, args[0], args[1], go_table_id (args[2]), go_table_id (args[3]) };
      break;
    case GO_TASK_END:
      if (self->kinds & SL_KIND_BIT (SL_KIND_TASK))
        *sl_vec_push (&out->task_ends) =
            (GoTaskStep){ .ticks = step.ticks, .id = args[0], .parent = event->before.goroutine };
      break;
    case GO_GC_ACTIVE:
    case GO_GC_BEGIN:
    case GO_GC_END:
      *sl_vec_push (&out->collections) = with (step, args[0], 0, event->type == GO_GC_BEGIN ? args[1] : 0);
      break;
    case GO_PROCS_CHANGE:
      out->n_processors = (guint32) CLAMP (args[0], out->n_processors, G_MAXUINT16);
      break;
    case GO_STW_BEGIN:
      *sl_vec_push (&out->pauses) = with (step, step.ticks, args[0], args[1]);
      break;
    case GO_STW_END:
      *sl_vec_push (&out->pauses) = with (step, step.ticks, 0, 0);
      break;
    case GO_HEAP_ALLOC:
    case GO_HEAP_GOAL:
      *sl_vec_push (&out->heap) = with (step, args[0], 0, 0);
      break;
    default:
      break;
    }
}

HOT void
gather_event (Gather *self, const GoEvent *event, guint8 flags)
{
  const guint64 *args = event->args;
  const guint64 actor = event->before.goroutine;
  GoStep step = { .ticks = event->ticks, .type = event->type, .flags = flags };

  switch (event->type)
    {
    case GO_REGION_BEGIN:
    case GO_REGION_END:
    case GO_LOG:
      self->has_logs |= event->type == GO_LOG;
      add_own (self, event, with (step, args[0], args[1], event->type == GO_LOG ? args[3] : args[2]));
      break;
    case GO_STOP:
    case GO_BLOCK:
    case GO_SYSCALL_BEGIN:
      add_transition (self, event, GO_STATUS_RUNNING,
                      event->type == GO_STOP    ? GO_STATUS_RUNNABLE
                      : event->type == GO_BLOCK ? GO_STATUS_WAITING
                                                : GO_STATUS_SYSCALL,
                      with (step, 0, args[0], args[1]));
      break;
    case GO_SYSCALL_END:
    case GO_SYSCALL_END_BLOCKED:
      add_transition (self, event, GO_STATUS_SYSCALL,
                      event->type == GO_SYSCALL_END ? GO_STATUS_RUNNING : GO_STATUS_RUNNABLE, step);
      break;
    case GO_DESTROY:
    case GO_DESTROY_SYSCALL:
      add_transition (self, event, event->type == GO_DESTROY ? GO_STATUS_RUNNING : GO_STATUS_SYSCALL, GO_STATUS_UNKNOWN,
                      step);
      break;
    case GO_LABEL:
      add_transition (self, event, GO_STATUS_RUNNING, GO_STATUS_RUNNING, with (step, 0, args[0], 0));
      break;
    case GO_ASSIST_BEGIN:
    case GO_ASSIST_END:
      add_own (self, event, with (step, 0, 0, event->type == GO_ASSIST_BEGIN ? args[0] : 0));
      break;
    case GO_UNREADABLE:
      diagnose (self, &diagnostic_unreadable, step);
      add_own (self, event, step);
      self->is_continuous = FALSE;
      break;
    case GO_SWITCH:
    case GO_SWITCH_DESTROY:
      step.type = event->type == GO_SWITCH ? GO_SWITCH_AWAY : GO_DESTROY;
      add_transition (self, event, GO_STATUS_RUNNING, event->type == GO_SWITCH ? GO_STATUS_WAITING : GO_STATUS_UNKNOWN,
                      step);
      step.type = GO_SWITCH;
      add_named (self, event, args[1], GO_STATUS_WAITING, GO_STATUS_RUNNING, with (step, actor, 0, 0));
      break;
    case GO_START:
      add_named (self, event, args[1], GO_STATUS_RUNNABLE, GO_STATUS_RUNNING, with (step, actor, 0, 0));
      break;
    case GO_UNBLOCK:
      add_act (self, event, step, args[2]);
      add_named (self, event, args[1], GO_STATUS_WAITING, GO_STATUS_RUNNABLE, with (step, actor, args[2], 0));
      break;
    case GO_CREATE:
    case GO_CREATE_BLOCKED:
      add_act (self, event, step, args[2]);
      add_named (self, event, 0, GO_STATUS_UNKNOWN, event->type == GO_CREATE ? GO_STATUS_RUNNABLE : GO_STATUS_WAITING,
                 with (step, actor, args[1], args[2]));
      break;
    case GO_CREATE_SYSCALL:
      add_named (self, event, 0, GO_STATUS_UNKNOWN, GO_STATUS_SYSCALL, step)->marks |= GO_MARK_MAY_BE_REBORN;
      self->is_continuous = FALSE;
      break;
    case GO_STATUS:
    case GO_STATUS_STACK:
      self->is_continuous &= go_status_is_valid (args[2]);
      add_named (self, event, 0, GO_STATUS_UNKNOWN,
                 go_status_is_valid (args[2]) ? (GoStatus) args[2] : GO_STATUS_UNKNOWN,
                 with (step, args[2], 0, event->type == GO_STATUS_STACK ? args[3] : 0));
      break;
    case GO_TASK_BEGIN:
      if (self->has_clues && actor != 0)
        add_own (self, event, with (step, 0, args[2], args[3]));
      G_GNUC_FALLTHROUGH;
    default:
      if (is_inside (flags))
        gather_shared (self, event, step);
      break;
    }
}

HOT gboolean
gather_next (Gather *self, GoWalk *walk, GoPosition *position, guint64 latest, guint8 type)
{
  GoEvent event;

  if (!go_position_try_event (position, type, latest, &event))
    return FALSE;
  if (self->kinds & SL_KIND_BIT (SL_KIND_CPU_SLICE))
    go_cpu_slices_take (&self->out->cpu_slices, walk, type, event.ticks, event.before.goroutine, event.after.goroutine);
  gather_event (self, &event, 0);
  return TRUE;
}

/* Takes the events that come next for as long as they are of the commonest types and far from any cut. Each type has
 * its own copy of the code above, from which the compiler removes all tests of the type. The local copies let it keep
 * the state in registers. */
G_GNUC_NO_INLINE static void
gather_common_events (Gather *shared, GoWalk *walk)
{
  Gather self = *shared;
  GoPosition position = walk->position;
  const guint64 latest = MIN (self.near_to - 1, walk->batch->ceiling);

#define GATHER(type)                                                                                                   \
  case type:                                                                                                           \
    goes_on = gather_next (&self, walk, &position, latest, type);                                                      \
    break;

  for (gboolean goes_on = TRUE; goes_on;)
    switch (*position.at)
      {
        GO_COMMON_EVENTS (GATHER)
      default:
        goes_on = FALSE;
      }
  walk->position = position;
  *shared = self;
}

static inline void
forget_run (Gather *self)
{
  self->goroutine = self->piece = SL_NONE;
  self->statuses = G_MAXUINT;
}

/* Sets @covered to the first and the last tick of the segment's own events. */
static gboolean
gather_all (Gather *self, const SlDecoderInput *input, guint64 covered[2], GError **error)
{
  guint64 margin = go_slice_of (input->info).margin, thread = 0;
  GoWalk *walk = go_walk_new (input->tables, self->from - MIN (self->from, margin),
                              self->to + MIN (G_MAXUINT64 - self->to, margin));
  GoEvent event = { 0 };

  go_pieces_empty (self->out);
  forget_run (self);
  while (walk->error == NULL && (self->is_continuous || !self->omits_states) && go_walk_next (walk, &event))
    {
      guint8 flags = flags_at (self, event.place);

      if (G_UNLIKELY (walk->batch->thread != thread))
        {
          thread = walk->batch->thread;
          forget_run (self);
        }
      if (is_inside (flags) && (self->kinds & SL_KIND_BIT (SL_KIND_CPU_SLICE)))
        go_cpu_slices_take_any (&self->out->cpu_slices, walk, &event);
      gather_event (self, &event, flags);
      if (flags == 0 && event.ticks == event.place)
        gather_common_events (self, walk);
      if (is_inside (flags))
        {
          covered[0] = MIN (covered[0], event.ticks);
          covered[1] = MAX (covered[1], walk->position.ticks);
        }
    }
  SL_VEC_FOREACH (goroutine, &self->out->goroutines)
    self->is_continuous &= go_continuity_holds (&goroutine->continuity);
  return go_walk_finish (walk, error);
}

gboolean
go_gather (GoPieces *pieces, const SlDecoderInput *input, const GoClues *clues, SlBuilder *builder, GError **error)
{
  const guint of_states =
      SL_KIND_BIT (SL_KIND_STATE) | SL_KIND_BIT (SL_KIND_LIFETIME) | SL_KIND_BIT (SL_KIND_CPU_SLICE);
  const guint named = sl_builder_get_kinds (builder) | sl_builder_get_skipped (builder);
  const GoSlice slice = go_slice_of (input->info);
  guint64 covered[] = { G_MAXUINT64, 0 };
  Gather self = {
    .out = pieces,
    .clues = clues != NULL ? *clues : (GoClues){ 0 },
    .clock = slice.clock,
    .from = slice.from,
    .to = slice.to,
    .near_from = slice.from + slice.margin - 1,
    .near_to = slice.to - slice.margin + 1,
    .kinds = sl_builder_get_kinds (builder),
    .gathers_tasks = (named & SL_KIND_BIT (SL_KIND_TASK)) != 0,
    .has_clues = clues != NULL,
    .omits_states = !(named & of_states),
    .is_continuous = TRUE,
  };

  if (!gather_all (&self, input, covered, error))
    return FALSE;
  /* Only all the steps can show where events are missing. */
  if (self.omits_states && !self.is_continuous)
    {
      self.omits_states = FALSE;
      if (!gather_all (&self, input, covered, error))
        return FALSE;
    }

  SL_VEC_FOREACH (diagnostic, &pieces->diagnostics)
    sl_builder_diagnose (builder, diagnostic->type, diagnostic->count, diagnostic->first_time);
  if (covered[0] <= covered[1])
    sl_builder_cover (builder, go_clock_ns (&slice.clock, covered[0]), go_clock_ns (&slice.clock, covered[1]));
  if (!self.has_logs)
    sl_builder_lack_logs (builder);
  pieces->omits_states = self.omits_states;
  go_pieces_order (pieces);
  return TRUE;
}
