/* From a segment's ordered steps to its spans. */

#include <glib/gi18n-lib.h>

#include "formats/go/sl-go-gather.h"

static const SlDiagnosticType diagnostic_lost_name = {
  N_ ("A generation's table of names, stacks or CPU samples is damaged. A "
      "name that it lacks is shown as “(name lost)”."),
  TRUE
};
static const SlDiagnosticType diagnostic_task_twice = {
  N_ ("A task began under an ID that was already in use, and was left out."), TRUE
};

typedef struct
{
  GoPieces pieces;
  GoCallsites callsites;
  SlBuilder *builder;
  GoClock clock;
  guint kinds;
  gboolean names_states; /* though it may build none */
  gboolean has_clues;
  GoClues clues;

  /* Of the present goroutine. */
  gboolean has_track;
  gboolean wants_name;
  GoStatus status;
} Decoder;

static inline gboolean
wants (const Decoder *self, SlKind kind)
{
  return (self->kinds & SL_KIND_BIT (kind)) != 0;
}

static inline guint32
site (Decoder *self, GoSite site, guint32 id)
{
  return go_callsites_get (&self->callsites, site, id);
}

static inline const GoRole *
role_of (const Decoder *self, guint32 stack)
{
  return go_roles_find (self->callsites.roles, stack);
}

/* Tasks and the runtime */

static guint32
task_site (Decoder *self, const GoTaskStep *begin)
{
  return site (self, self->has_clues && role_of (self, begin->stack)->serves ? GO_SITE_REQUEST_TASK : GO_SITE_NAMED,
               begin->name);
}

static void
decode_tasks (Decoder *self)
{
  sl_builder_track (self->builder, GO_TRACK_TASKS, 0);
  SL_VEC_FOREACH (begin, &self->pieces.task_begins)
    {
      gint64 time = go_clock_ns (&self->clock, begin->ticks);
      SlSpan *span = sl_builder_begin_task (self->builder, begin->id, task_site (self, begin), time);
      if (span != NULL)
        span->stack = begin->stack;
      else
        {
          sl_builder_diagnose (self->builder, &diagnostic_task_twice, 1, time);
          begin->parent = 0;
        }
    }
  SL_VEC_FOREACH (end, &self->pieces.task_ends)
    sl_builder_end_task (self->builder, end->id, end->parent, go_clock_ns (&self->clock, end->ticks));
  /* The runtime counts IDs upwards, so insisting on that costs nothing and rules out cycles. */
  SL_VEC_FOREACH (begin, &self->pieces.task_begins)
    if (begin->parent != 0 && begin->parent < begin->id)
      sl_builder_set_task_parent (self->builder, begin->id, begin->parent);
}

static void
spare_tasks (Decoder *self)
{
  sl_builder_track (self->builder, GO_TRACK_TASKS, 0);
  SL_VEC_FOREACH (begin, &self->pieces.task_begins)
    task_site (self, begin);
}

static void
decode_runtime_spans (Decoder *self, GoTrackType type, const GoSteps *steps)
{
  sl_builder_track (self->builder, type, 0);
  SL_VEC_FOREACH (step, steps)
    {
      gint64 time = go_clock_ns (&self->clock, step->ticks);
      guint32 callsite = step->type == GO_STW_END
                             ? 0
                             : site (self, type == GO_TRACK_PAUSES ? GO_SITE_PAUSE : GO_SITE_COLLECTION, step->string);

      if (step->type == GO_GC_BEGIN || step->type == GO_STW_BEGIN)
        sl_builder_begin_serial (self->builder, SL_KIND_GC, callsite, time)->stack = step->stack;
      else if (step->type == GO_GC_ACTIVE)
        sl_builder_continue_serial (self->builder, SL_KIND_GC, callsite, time);
      else
        sl_builder_end_serial (self->builder, SL_KIND_GC, callsite, time);
    }
}

static void
decode_runtime (Decoder *self)
{
  guint32 heap = sl_builder_track (self->builder, GO_TRACK_HEAP, 0);
  /* With the collector off, the goal is no size. */
  SL_VEC_FOREACH (step, &self->pieces.heap)
    sl_builder_sample (self->builder, heap, step->type == GO_HEAP_GOAL, go_clock_ns (&self->clock, step->ticks),
                       step->value < (guint64) 1 << 56 ? (gint64) step->value : 0);
  sl_builder_count_processors (self->builder, self->pieces.n_processors);
  sl_builder_track (self->builder, GO_TRACK_STATE_COUNTER, 0);
  decode_runtime_spans (self, GO_TRACK_COLLECTOR, &self->pieces.collections);
  decode_runtime_spans (self, GO_TRACK_PAUSES, &self->pieces.pauses);
}

/* Goroutines */

static void
lose_track (Decoder *self, gint64 time)
{
  sl_builder_abandon (self->builder, time);
  if (self->has_clues)
    sl_builder_add_clue (self->builder, (SlClue){ time, .type = SL_CLUE_LOSS });
  self->status = GO_STATUS_UNKNOWN;
}

static inline void
expect (Decoder *self, GoStatus status, gint64 time)
{
  if (G_UNLIKELY (self->status != status && self->status != GO_STATUS_UNKNOWN) && !self->pieces.omits_states)
    {
      sl_builder_diagnose (self->builder, &sl_diagnostic_state_jump, 1, time);
      lose_track (self, time);
    }
  self->status = status;
}

static inline guint32
state_site (Decoder *self, GoSite state, guint32 reason)
{
  return self->names_states ? site (self, state, reason) : 0;
}

/* Returns the stack of the state that ends, as far as this segment knows it. @waking is the step that ends a wait. */
static inline guint32
leave (Decoder *self, GoStatus status, gint64 time, const GoStep *waking)
{
  guint32 callsite = state_site (self, (GoSite) status, 0);

  expect (self, status, time);
  if (!wants (self, SL_KIND_STATE))
    return 0;

  SlSpan *span = sl_builder_end_serial (self->builder, SL_KIND_STATE, callsite, time);

  if (waking != NULL && (span->id = waking->value) != 0)
    sl_builder_add_wake (self->builder, span, waking->string);
  return span->stack;
}

/* Returns NULL if states are not wanted. */
static inline SlSpan *
enter (Decoder *self, GoSite state, guint32 reason, guint32 stack, gint64 time)
{
  guint32 callsite = state_site (self, state, reason);

  self->status = (GoStatus) MIN (state, GO_SITE_WAITING); /* All later sites of states are waits. */
  if (!wants (self, SL_KIND_STATE))
    return NULL;

  SlSpan *span = sl_builder_begin_serial (self->builder, SL_KIND_STATE, callsite, time);

  span->stack = stack;
  return span;
}

/* A status is no transition: it tells what the state has been up to now. */
static SlSpan *
restate (Decoder *self, GoStatus status, gint64 time)
{
  guint32 callsite = state_site (self, (GoSite) status, 0);

  expect (self, status, time);
  return wants (self, SL_KIND_STATE) ? sl_builder_continue_serial (self->builder, SL_KIND_STATE, callsite, time) : NULL;
}

/* Only its stack tells why a goroutine waits that blocked before the trace. */
static void
take_status (Decoder *self, GoStatus status, guint32 stack, gint64 time)
{
  SlSpan *span = restate (self, status, time);
  gboolean is_parked = status == GO_STATUS_WAITING && stack != 0;
  guint32 callsite = is_parked ? state_site (self, GO_SITE_PARKED, stack) : 0;

  if (span == NULL || span->stack != 0)
    return;
  span->stack = stack;
  if (is_parked && (span->flags & SL_SPAN_NO_START))
    span->callsite = callsite;
}

static gboolean
is_creation (const GoStep *step)
{
  return step->type == GO_CREATE || step->type == GO_CREATE_BLOCKED || step->type == GO_CREATE_SYSCALL;
}

static void
begin_goroutine (Decoder *self, guint64 id, const GoStep *step, gint64 time)
{
  gboolean born_here = is_creation (step);

  sl_builder_track (self->builder, GO_TRACK_GOROUTINE, id);
  sl_builder_appear (self->builder, time, born_here);
  self->has_track = TRUE;
  self->status = GO_STATUS_UNKNOWN;
  self->wants_name = wants (self, SL_KIND_LIFETIME);
  go_clues_begin_goroutine (&self->clues);
  if (self->wants_name && born_here)
    {
      const GoRole *role = role_of (self, step->string);
      guint32 callsite =
          role->has_weak_name ? site (self, GO_SITE_CREATED, step->stack) : site (self, GO_SITE_LIFETIME, step->string);
      SlSpan *span = sl_builder_begin_serial (self->builder, SL_KIND_LIFETIME, callsite, time);

      span->stack = step->stack;
      span->id = step->value;
      self->wants_name = callsite == 0 || role->has_weak_name;
    }
  else if (self->wants_name)
    sl_builder_continue_serial (self->builder, SL_KIND_LIFETIME, 0, time);
}

/* A goroutine from before the trace, or one that a wrapper starts, shows its function only in its later stacks. */
static void
learn_name (Decoder *self, guint32 stack, gint64 time)
{
  guint32 callsite = site (self, GO_SITE_LIFETIME, stack);

  SlSpan *span = sl_builder_continue_serial (self->builder, SL_KIND_LIFETIME, 0, time);

  self->wants_name = callsite == 0 || role_of (self, stack)->has_weak_name;
  if (!self->wants_name || span->callsite == 0)
    span->callsite = callsite;
}

static void
end_goroutine (Decoder *self, GoStatus status, gint64 time)
{
  leave (self, status, time, NULL);
  if (wants (self, SL_KIND_LIFETIME))
    sl_builder_end_serial (self->builder, SL_KIND_LIFETIME, 0, time);
  sl_builder_die (self->builder, time);
  self->has_track = FALSE;
}

static inline gboolean
is_of_region (const GoStep *step)
{
  return step->type == GO_REGION_BEGIN || step->type == GO_REGION_END;
}

G_ALWAYS_INLINE static inline void
take_region_step (Decoder *self, const GoStep *step, gint64 time)
{
  if (step->type == GO_REGION_END)
    {
      sl_builder_end_nested (self->builder, site (self, GO_SITE_NAMED, step->string), time);
      return;
    }
  guint32 owner = step->value != 0 && wants (self, SL_KIND_TASK)
                      ? sl_builder_find_task (self->builder, step->value, time)
                      : SL_NONE;
  SlSpan *span = sl_builder_begin_nested (self->builder, site (self, GO_SITE_NAMED, step->string), time);

  span->stack = step->stack;
  span->owner = owner;
  if (G_UNLIKELY (self->has_clues) && !self->clues.infers_jobs && !role_of (self, step->stack)->serves)
    span->flags |= SL_SPAN_ASIDE;
}

/* A runnable goroutine stands where it waited, or at its start function. */
static void
take_scheduling_step (Decoder *self, const GoStep *step, gint64 time)
{
  SlSpan *span;
  guint32 stack, callsite;

  switch (step->type)
    {
    case GO_CREATE:
      if ((span = enter (self, GO_SITE_RUNNABLE, 0, step->string, time)) != NULL && (span->id = step->value) != 0)
        sl_builder_add_wake (self->builder, span, step->stack);
      break;
    case GO_CREATE_BLOCKED:
    case GO_CREATE_SYSCALL:
      enter (self, step->type == GO_CREATE_BLOCKED ? GO_SITE_SWITCHED : GO_SITE_SYSCALL, 0, step->string, time);
      break;
    case GO_START:
      leave (self, GO_STATUS_RUNNABLE, time, NULL);
      enter (self, GO_SITE_RUNNING, 0, 0, time);
      break;
    case GO_STOP:
    case GO_BLOCK:
      leave (self, GO_STATUS_RUNNING, time, NULL);
      enter (self,
             step->type == GO_STOP ? GO_SITE_RUNNABLE
             : self->names_states  ? go_site_of_wait (role_of (self, step->stack))
                                   : GO_SITE_WAITING,
             step->string, step->stack, time);
      break;
    case GO_SYSCALL_BEGIN:
    case GO_SWITCH_AWAY:
      leave (self, GO_STATUS_RUNNING, time, NULL);
      enter (self, step->type == GO_SYSCALL_BEGIN ? GO_SITE_SYSCALL : GO_SITE_SWITCHED, 0, step->stack, time);
      break;
    case GO_UNBLOCK:
    case GO_SWITCH:
      stack = leave (self, GO_STATUS_WAITING, time, step);
      enter (self, step->type == GO_UNBLOCK ? GO_SITE_RUNNABLE : GO_SITE_RUNNING, 0,
             step->type == GO_UNBLOCK ? stack : 0, time);
      break;
    case GO_SYSCALL_END:
    case GO_SYSCALL_END_BLOCKED:
      stack = leave (self, GO_STATUS_SYSCALL, time, NULL);
      enter (self, step->type == GO_SYSCALL_END ? GO_SITE_RUNNING : GO_SITE_RUNNABLE, 0,
             step->type == GO_SYSCALL_END ? 0 : stack, time);
      break;
    case GO_DESTROY:
    case GO_DESTROY_SYSCALL:
      end_goroutine (self, step->type == GO_DESTROY ? GO_STATUS_RUNNING : GO_STATUS_SYSCALL, time);
      break;
    case GO_STATUS:
    case GO_STATUS_STACK:
      if (!go_status_is_valid (step->value))
        sl_builder_diagnose (self->builder, &sl_diagnostic_state_jump, 1, time);
      else
        take_status (self, (GoStatus) step->value, step->stack, time);
      break;
    case GO_LABEL:
      callsite = state_site (self, GO_SITE_RUNNING, step->string);
      if ((span = restate (self, GO_STATUS_RUNNING, time)) != NULL)
        span->callsite = callsite;
      break;
    case GO_ASSIST_BEGIN:
      if (wants (self, SL_KIND_GC))
        sl_builder_begin_serial (self->builder, SL_KIND_GC, site (self, GO_SITE_ASSIST, 0), time)->stack = step->stack;
      break;
    case GO_ASSIST_END:
      if (wants (self, SL_KIND_GC))
        sl_builder_end_serial (self->builder, SL_KIND_GC, site (self, GO_SITE_ASSIST, 0), time);
      break;
    case GO_UNREADABLE:
      lose_track (self, time);
      break;
    default:
      break;
    }
}

static inline void
take_step (Decoder *self, guint64 id, const GoStep *step)
{
  gint64 time = go_clock_ns (&self->clock, step->ticks);

  if (G_UNLIKELY (!self->has_track || is_creation (step)))
    begin_goroutine (self, id, step, time);
  if (G_UNLIKELY (step->flags & GO_STEP_BEFORE))
    sl_builder_cover (self->builder, time, time);
  if (G_UNLIKELY (self->wants_name) && step->stack != 0 && !is_creation (step))
    learn_name (self, step->stack, time);

  if (self->has_clues)
    go_clues_take (&self->clues, step, time);
  if (self->pieces.omits_states && go_step_only_changes_state (step->type))
    return;
  if (!is_of_region (step))
    take_scheduling_step (self, step, time);
  else if (wants (self, SL_KIND_REGION))
    take_region_step (self, step, time);
}

/* Most steps come in runs of regions' ends that need none of the checks above. Returns the next that does. */
G_GNUC_NO_INLINE static const GoStep *
take_plain_steps (Decoder *self, const GoStep *step, const GoStep *end)
{
  for (; step < end && step->flags == 0 && is_of_region (step); step++)
    if (wants (self, SL_KIND_REGION))
      take_region_step (self, step, go_clock_ns (&self->clock, step->ticks));
  return step;
}

/* @seen is the flags of the goroutine's earlier steps. sl-go-pieces.h has the rule. */
static inline gboolean
belongs_here (guint8 flags, guint8 seen)
{
  if (flags & GO_STEP_BEFORE)
    return seen & GO_STEP_NEAR_FROM;
  return !(flags & GO_STEP_AFTER) && !((flags & GO_STEP_NEAR_TO) && (seen & GO_STEP_AFTER));
}

/* A goroutine's pieces lie all over the steps. Waiting for memory would be two fifths of this file's time. */
#define PREFETCH_DISTANCE 12

static inline void
prefetch_steps (const GoStep *steps, const GoPiece *piece)
{
  for (guint32 i = piece->first_step; i <= MIN (piece->end_step, piece->first_step + 24); i += 2)
    __builtin_prefetch (steps + i);
}

static void
decode_goroutine (Decoder *self, const GoGoroutine *goroutine)
{
  const GoPiece *pieces = self->pieces.pieces.at + goroutine->first_piece;
  const GoPiece *last_of_all = sl_vec_last (&self->pieces.pieces);
  const GoStep *steps = self->pieces.steps.at;
  guint8 seen = 0;

  self->has_track = FALSE;
  for (const GoPiece *piece = pieces; piece < pieces + goroutine->n_pieces; piece++)
    {
      const GoStep *first = &steps[piece->first_step];

      if (piece + PREFETCH_DISTANCE <= last_of_all)
        prefetch_steps (steps, &piece[PREFETCH_DISTANCE]);
      /* A missing piece may have ended any region and begun another of that name. */
      if (G_UNLIKELY (!self->pieces.omits_states && self->has_track && piece->seq != 0
                      && piece->seq != piece[-1].seq + 1)
          && belongs_here (first->flags, seen))
        {
          gint64 time = go_clock_ns (&self->clock, first->ticks);
          sl_builder_diagnose (self->builder, &sl_diagnostic_state_jump, 1, time);
          lose_track (self, time);
        }
      for (const GoStep *step = first, *end = steps + piece->end_step; step < end; step++)
        {
          if (is_of_region (step) && self->has_track && !self->wants_name && !self->has_clues
              && (step = take_plain_steps (self, step, end)) == end)
            break;
          if (step != first && (step->flags & GO_STEP_FOREIGN))
            continue;
          if (belongs_here (step->flags, seen))
            take_step (self, goroutine->id, step);
          seen |= step->flags;
        }
    }
}

gboolean
go_decode (const SlDecoderInput *input, SlBuilder *builder, gpointer *workspace, GError **error)
{
  if (*workspace == NULL)
    *workspace = g_new0 (Decoder, 1);

  Decoder *self = *workspace;
  GoCallsites *callsites = &self->callsites;
  const GoRoles *roles = go_roles_get (input->tables, input->shared, error);

  if (roles == NULL)
    return FALSE;

  self->has_clues =
      (roles->has_servers || input->infers_jobs) && (sl_builder_get_kinds (builder) & SL_KIND_BIT (SL_KIND_REGION));
  self->clues = (GoClues){ callsites, roles, input->infers_jobs, roles->has_queues || input->infers_jobs };
  /* A region's task tells whether it is a part of a request. */
  if (self->has_clues)
    sl_builder_require (builder, SL_KIND_BIT (SL_KIND_TASK));
  if (!go_gather (&self->pieces, input, self->has_clues ? &self->clues : NULL, builder, error))
    return FALSE;

  self->builder = builder;
  self->clock = go_slice_of (input->info).clock;
  self->kinds = sl_builder_get_kinds (builder);
  self->names_states = ((self->kinds | sl_builder_get_skipped (builder)) & SL_KIND_BIT (SL_KIND_STATE)) != 0;
  sl_id_map_empty (&callsites->known);
  *callsites = (GoCallsites){ .tables = input->tables, .roles = roles, .builder = builder, .known = callsites->known };

  if (wants (self, SL_KIND_TASK))
    decode_tasks (self);
  else if (sl_builder_get_skipped (builder) & SL_KIND_BIT (SL_KIND_TASK))
    spare_tasks (self);
  if (wants (self, SL_KIND_GC))
    decode_runtime (self);

  SL_VEC_FOREACH (goroutine, &self->pieces.goroutines)
    decode_goroutine (self, goroutine);
  go_cpu_slices_build (&self->pieces.cpu_slices, builder, &self->clock);

  if (callsites->lost_a_name || callsites->tables->is_damaged)
    sl_builder_diagnose (builder, &diagnostic_lost_name, 1, input->info->time.from);
  if (callsites->error != NULL)
    {
      g_propagate_error (error, callsites->error);
      return FALSE;
    }
  return TRUE;
}

void
go_free_workspace (gpointer workspace)
{
  Decoder *self = workspace;

  go_pieces_clear (&self->pieces);
  sl_id_map_clear (&self->callsites.known);
  g_free (self);
}
