#include "formats/go/sl-go-pieces.h"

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
  SlBuilder *builder;
  GoSlice slice;
  guint64 near_from, near_to; /* the last and the first tick that are within the margin of a cut */
  guint kinds;
  gboolean gathers_tasks; /* if only for their names */
  gboolean wants_stacks;
  guint32 run; /* the piece that the thread's goroutine is adding to */
  guint64 thread;
  gboolean has_logs;
} Gather;

static inline guint8
flags_at (const Gather *self, guint64 place)
{
  if (G_LIKELY (place > self->near_from && place < self->near_to))
    return 0;
  if (place < self->slice.from)
    return GO_STEP_BEFORE;
  if (place > self->slice.to)
    return GO_STEP_AFTER;
  return (place <= self->near_from ? GO_STEP_NEAR_FROM : 0) | (place >= self->near_to ? GO_STEP_NEAR_TO : 0);
}

static guint32
begin_piece (GoPieces *out, guint64 goroutine, guint64 seq)
{
  guint32 *index = sl_id_map_put (&out->goroutine_indexes, goroutine);

  if (*index == SL_NONE)
    {
      *index = out->goroutines.len;
      *sl_vec_push (&out->goroutines) = (GoGoroutine){ .id = goroutine };
    }
  out->goroutines.at[*index].n_pieces++;
  *sl_vec_push (&out->unordered) = (GoPiece){ seq, *index, out->steps.len, out->steps.len };
  return out->unordered.len - 1;
}

/* Member by member: copying the whole would read back what was just stored in parts, and stall the processor. */
G_ALWAYS_INLINE static inline void
add_step (GoPieces *out, guint32 piece, GoStep step)
{
  GoStep *to = sl_vec_push (&out->steps);

  to->ticks = step.ticks;
  to->value = step.value;
  to->string = step.string;
  to->stack = step.stack;
  to->type = step.type;
  to->flags = step.flags;
  out->unordered.at[piece].end_step = out->steps.len;
}

static inline gboolean
is_inside (guint8 flags)
{
  return !(flags & (GO_STEP_BEFORE | GO_STEP_AFTER));
}

/* Adds to the run of the goroutine that the thread had before the event. */
G_ALWAYS_INLINE static inline void
add_own (Gather *self, const GoEvent *event, GoStep step)
{
  if (G_UNLIKELY (event->before.goroutine == 0))
    {
      if (is_inside (step.flags) && step.type != GO_UNREADABLE)
        sl_builder_diagnose (self->builder, &diagnostic_homeless, 1, go_clock_ns (&self->slice.clock, step.ticks));
      return;
    }
  if (G_UNLIKELY (self->run == SL_NONE))
    self->run = begin_piece (self->out, event->before.goroutine, event->before.seq);
  add_step (self->out, self->run, step);
}

/* Begins a piece of the goroutine that the event names. */
G_ALWAYS_INLINE static inline void
add_named (Gather *self, const GoEvent *event, guint64 seq, GoStep step)
{
  guint32 piece = begin_piece (self->out, event->args[0], seq);

  if (event->begins_run)
    self->run = piece;
  else
    step.flags |= GO_STEP_FOREIGN;
  add_step (self->out, piece, step);
}

static inline GoStep
with (GoStep step, guint64 value, guint64 string, guint64 stack)
{
  step.value = value;
  step.string = go_table_id (string);
  step.stack = go_table_id (stack);
  return step;
}

/* The first step of a run gives the goroutine a part in the segment, and with that its open regions. */
static inline void
add_act (Gather *self, const GoEvent *event, GoStep step, guint64 stack)
{
  step.type = GO_ACTS;
  if ((self->wants_stacks || self->run == SL_NONE) && event->before.goroutine != 0)
    add_own (self, event, with (step, 0, 0, stack));
}

static inline void
gather_task (Gather *self, guint8 type, guint64 ticks, guint64 goroutine, const guint64 *args)
{
  if (type == GO_TASK_BEGIN)
    *sl_vec_push (&self->out->task_begins) =
        (GoTaskStep){ ticks, args[0], args[1], go_table_id (args[2]), go_table_id (args[3]) };
  else if (self->kinds & SL_KIND_BIT (SL_KIND_TASK))
    *sl_vec_push (&self->out->task_ends) = (GoTaskStep){ .ticks = ticks, .id = args[0], .parent = goroutine };
}

/* Events of the runtime and of tasks belong to no goroutine's order, so their places alone decide their segment. */
static void
gather_shared (Gather *self, const GoEvent *event, GoStep step)
{
  GoPieces *out = self->out;
  const guint64 *args = event->args;

  switch (event->type)
    {
    case GO_TASK_BEGIN:
    case GO_TASK_END:
      if (self->gathers_tasks)
        gather_task (self, event->type, step.ticks, event->before.goroutine, args);
      break;
    case GO_GC_ACTIVE:
    case GO_GC_BEGIN:
    case GO_GC_END:
      *sl_vec_push (&out->collections) = with (step, args[0], 0, event->type == GO_GC_BEGIN ? args[1] : 0);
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

static inline void
gather_event (Gather *self, const GoEvent *event, guint8 flags)
{
  const guint64 *args = event->args;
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
      add_own (self, event, with (step, 0, args[0], args[1]));
      break;
    case GO_LABEL:
      add_own (self, event, with (step, 0, args[0], 0));
      break;
    case GO_ASSIST_BEGIN:
      add_own (self, event, with (step, 0, 0, args[0]));
      break;
    case GO_UNREADABLE:
      if (is_inside (flags))
        sl_builder_diagnose (self->builder, &diagnostic_unreadable, 1, go_clock_ns (&self->slice.clock, step.ticks));
      G_GNUC_FALLTHROUGH;
    case GO_DESTROY:
    case GO_DESTROY_SYSCALL:
    case GO_SYSCALL_END:
    case GO_SYSCALL_END_BLOCKED:
    case GO_ASSIST_END:
      add_own (self, event, step);
      break;
    case GO_SWITCH:
    case GO_SWITCH_DESTROY:
      step.type = event->type == GO_SWITCH ? GO_SWITCH_AWAY : GO_DESTROY;
      add_own (self, event, step);
      step.type = GO_SWITCH;
      G_GNUC_FALLTHROUGH;
    case GO_START:
      add_named (self, event, args[1], with (step, event->before.goroutine, 0, 0));
      break;
    case GO_UNBLOCK:
      add_act (self, event, step, args[2]);
      add_named (self, event, args[1], with (step, event->before.goroutine, args[2], 0));
      break;
    case GO_CREATE:
    case GO_CREATE_BLOCKED:
      add_act (self, event, step, args[2]);
      add_named (self, event, 0, with (step, event->before.goroutine, args[1], args[2]));
      break;
    case GO_CREATE_SYSCALL:
      add_named (self, event, 0, step);
      self->out->goroutines.at[sl_vec_last (&self->out->unordered)->goroutine].may_be_reborn = TRUE;
      break;
    case GO_STATUS:
    case GO_STATUS_STACK:
      add_named (self, event, 0, with (step, args[2], 0, event->type == GO_STATUS_STACK ? args[3] : 0));
      break;
    case GO_TASK_BEGIN:
      if (self->wants_stacks && event->before.goroutine != 0)
        add_own (self, event, with (step, 0, args[2], args[3]));
      G_GNUC_FALLTHROUGH;
    default:
      if (is_inside (flags))
        gather_shared (self, event, step);
      break;
    }
}

static inline gboolean
is_annotation (guint8 type)
{
  return type >= GO_TASK_BEGIN && type <= GO_REGION_END;
}

/* Four events in five begin or end a region or a task, in the middle of a run and far from any cut. This takes those
 * that come next in a third of the time that the general way needs, and leaves all else to that. */
G_GNUC_NO_INLINE static void
gather_annotations (Gather *self, GoWalk *walk)
{
  GoSteps *steps = &self->out->steps;
  const guint8 *at = walk->cursor.at, *end = walk->cursor.end;
  guint64 ticks = walk->ticks, latest = MIN (self->near_to - 1, walk->batch->ceiling);

  sl_vec_reserve (steps, steps->len + sl_cursor_left (&walk->cursor) / 5 + 1);

  GoStep *step = steps->at + steps->len;

  for (guint8 type; is_annotation (type = *at);)
    {
      const guint8 *next = at + 1;
      gboolean is_sound = TRUE;
      guint64 delta = go_read_padded_varint (&next, &is_sound);
      guint64 task = go_read_padded_varint (&next, &is_sound), second = go_read_padded_varint (&next, &is_sound);
      guint64 third = type != GO_TASK_END ? go_read_padded_varint (&next, &is_sound) : 0;
      guint64 fourth = type == GO_TASK_BEGIN ? go_read_padded_varint (&next, &is_sound) : 0;

      if (G_UNLIKELY (!is_sound || next > end || delta > latest - ticks))
        break;
      at = next;
      ticks += delta;
      if (type >= GO_REGION_BEGIN)
        *step++ = (GoStep){ ticks, task, go_table_id (second), go_table_id (third), type, 0 };
      else if (self->gathers_tasks)
        gather_task (self, type, ticks, walk->running.goroutine, (const guint64[]){ task, second, third, fourth });
    }
  if (step > steps->at + steps->len)
    self->out->unordered.at[self->run].end_step = steps->len = (guint) (step - steps->at);
  walk->cursor.at = at;
  walk->ticks = ticks;
}

/* Ordering */

static int
compare_seqs (gconstpointer a, gconstpointer b, gpointer unused)
{
  return SL_COMPARE (((const GoPiece *) a)->seq, ((const GoPiece *) b)->seq);
}

static int
compare_times (gconstpointer a, gconstpointer b, gpointer steps)
{
  const GoStep *first = steps;
  return SL_COMPARE (first[((const GoPiece *) a)->first_step].ticks, first[((const GoPiece *) b)->first_step].ticks);
}

/* In a sound trace the numbers are consecutive, so each piece can be put straight into its place. */
static gboolean
place_by_seq (GoPiece *pieces, guint32 n, GoPiece *spare)
{
  guint64 least = G_MAXUINT64;

  for (guint32 i = 0; i < n; i++)
    {
      least = MIN (least, pieces[i].seq);
      spare[i].goroutine = SL_NONE;
    }
  for (guint32 i = 0; i < n; i++)
    {
      guint64 place = pieces[i].seq - least;
      if (place >= n || spare[place].goroutine != SL_NONE)
        return FALSE;
      spare[place] = pieces[i];
    }
  memcpy (pieces, spare, n * sizeof *pieces);
  return TRUE;
}

/* A goroutine that serves calls from C is destroyed and created again under one ID, and counts from 0 each time. */
static void
order_goroutine (GoPieces *self, const GoGoroutine *goroutine)
{
  GoPiece *pieces = self->pieces.at + goroutine->first_piece;
  guint32 n = goroutine->n_pieces;

  if (!goroutine->may_be_reborn && place_by_seq (pieces, n, self->unordered.at))
    return;

  g_qsort_with_data (pieces, (int) n, sizeof *pieces, compare_times, self->steps.at);
  for (guint32 first = 0, end = 1; first < n; end++)
    if (end == n || self->steps.at[pieces[end].first_step].type == GO_CREATE_SYSCALL)
      {
        g_qsort_with_data (pieces + first, (int) (end - first), sizeof *pieces, compare_seqs, NULL);
        first = end;
      }
}

static void
order_pieces (GoPieces *self)
{
  guint32 n = 0;

  SL_VEC_FOREACH (goroutine, &self->goroutines)
    {
      goroutine->first_piece = n;
      n += goroutine->n_pieces;
      goroutine->n_pieces = 0;
    }
  sl_vec_reserve (&self->pieces, n);
  self->pieces.len = n;
  SL_VEC_FOREACH (piece, &self->unordered)
    {
      GoGoroutine *goroutine = &self->goroutines.at[piece->goroutine];
      self->pieces.at[goroutine->first_piece + goroutine->n_pieces++] = *piece;
    }
  SL_VEC_FOREACH (goroutine, &self->goroutines)
    if (goroutine->n_pieces > 1)
      order_goroutine (self, goroutine);
}

/* Of two at one tick, an end comes first. */
static int
compare_values (const void *a, const void *b)
{
  const GoStep *x = a, *y = b;
  return x->value != y->value ? SL_COMPARE (x->value, y->value) : SL_COMPARE (y->type, x->type);
}

static void
empty (GoPieces *self)
{
  self->steps.len = self->unordered.len = self->goroutines.len = self->task_begins.len = self->task_ends.len = 0;
  self->collections.len = self->pauses.len = self->heap.len = 0;
  sl_id_map_empty (&self->goroutine_indexes);
  go_cpu_slices_empty (&self->cpu_slices);
}

gboolean
go_pieces_gather (GoPieces *self, const SlDecoderInput *input, gboolean wants_stacks, SlBuilder *builder,
                  GError **error)
{
  GoSlice slice = go_slice_of (input->info);
  Gather gather = {
    .out = self,
    .builder = builder,
    .slice = slice,
    .kinds = sl_builder_get_kinds (builder),
    .gathers_tasks =
        ((sl_builder_get_kinds (builder) | sl_builder_get_skipped (builder)) & SL_KIND_BIT (SL_KIND_TASK)) != 0,
    .wants_stacks = wants_stacks,
    .run = SL_NONE,
    .near_from = slice.from + slice.margin - 1,
    .near_to = slice.to - slice.margin + 1,
  };
  GoWalk *walk = go_walk_new (input->tables, slice.from - MIN (slice.from, slice.margin),
                              slice.to + MIN (G_MAXUINT64 - slice.to, slice.margin));
  guint64 first = G_MAXUINT64, last = 0;
  GoEvent event = { 0 };

  empty (self);
  while (walk->error == NULL && go_walk_next (walk, &event))
    {
      guint8 flags = flags_at (&gather, event.place);
      if (G_UNLIKELY (walk->batch->thread != gather.thread))
        {
          gather.thread = walk->batch->thread;
          gather.run = SL_NONE;
        }
      if (is_inside (flags) && (gather.kinds & SL_KIND_BIT (SL_KIND_CPU_SLICE)))
        go_cpu_slices_take (&self->cpu_slices, walk, &event);
      gather_event (&gather, &event, flags);
      if (flags == 0 && is_annotation (*walk->cursor.at) && !wants_stacks && gather.run != SL_NONE
          && event.after.goroutine != 0 && event.ticks == event.place)
        gather_annotations (&gather, walk);
      if (is_inside (flags))
        {
          first = MIN (first, event.ticks);
          last = MAX (last, walk->ticks);
        }
    }
  if (!go_walk_finish (walk, error))
    return FALSE;

  if (first <= last)
    sl_builder_cover (builder, go_clock_ns (&slice.clock, first), go_clock_ns (&slice.clock, last));
  /* Otherwise gather_annotations() may have passed over some. */
  if (wants_stacks && !gather.has_logs)
    sl_builder_lack_logs (builder);
  order_pieces (self);
  sl_vec_sort (&self->collections, compare_values);
  sl_vec_sort (&self->pauses, compare_values);
  return TRUE;
}

void
go_pieces_clear (GoPieces *self)
{
  sl_vec_clear (&self->steps);
  sl_vec_clear (&self->pieces);
  sl_vec_clear (&self->goroutines);
  sl_vec_clear (&self->task_begins);
  sl_vec_clear (&self->task_ends);
  sl_vec_clear (&self->collections);
  sl_vec_clear (&self->pauses);
  sl_vec_clear (&self->heap);
  go_cpu_slices_clear (&self->cpu_slices);
  sl_vec_clear (&self->unordered);
  sl_id_map_clear (&self->goroutine_indexes);
}
