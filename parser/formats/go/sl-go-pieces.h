/* Regroups a segment's events from threads to goroutines, with no merge by time.
 *
 * A piece is what one thread says of one goroutine at a stretch: a run, or a single creation, wake-up or status.
 * Each begins with a sequence number, and those give the goroutine's true order even where clocks disagree.
 *
 * Clocks may disagree right at a cut, too. So a segment also gathers a margin on either side, and a step that comes
 * after one beyond the cut goes with it, whatever its own time. Both neighbours see the same steps there, and agree. */

#pragma once

#include "formats/go/sl-go-continuity.h"
#include "formats/go/sl-go-cpu-slices.h"

typedef enum
{
  GO_STEP_BEFORE = 1 << 0,    /* in the margin before the segment */
  GO_STEP_NEAR_FROM = 1 << 1, /* in the segment, within the margin of its start */
  GO_STEP_NEAR_TO = 1 << 2,
  GO_STEP_AFTER = 1 << 3,
  GO_STEP_FOREIGN = 1 << 4, /* about another goroutine than the one whose run it interrupts */
} GoStepFlags;

/* The half of a coroutine switch that concerns the goroutine that is left. No real event has this type. */
#define GO_SWITCH_AWAY 255
/* A goroutine wakes or creates another. That is the other's step, and this one only tells where the first stood. */
#define GO_ACTS 254

/* Whether a step of this type makes no span but a state. It may still be a clue. */
static inline gboolean
go_step_only_changes_state (guint8 type)
{
  return type == GO_ACTS || type == GO_SWITCH_AWAY || type == GO_SWITCH || type == GO_CREATE || type == GO_START
         || (type >= GO_STOP && type <= GO_SYSCALL_END_BLOCKED);
}

/* An event, reduced to what makes spans. */
typedef struct
{
  guint64 ticks;
  guint64 value;  /* a task, a status, a heap size, an order among the runtime's steps, or the goroutine that acted */
  guint32 string; /* or the stack of a new goroutine, or of the one that wakes this */
  guint32 stack;
  guint8 type;
  guint8 flags;
} GoStep;

typedef struct
{
  guint32 seq;
  guint32 goroutine; /* an index */
  guint32 first_step;
  guint32 end_step;
} GoPiece;

/* All but the first are only set while states are omitted. */
typedef enum
{
  GO_MARK_MAY_BE_REBORN = 1 << 0,
  GO_MARK_HAS_PART = 1 << 1, /* it has a step that is certainly this segment's */
  GO_MARK_NEEDED = 1 << 2,   /* it has one that does more than change its state */
  GO_MARK_BORN = 1 << 3,
  GO_MARK_DIES = 1 << 4,
} GoMarks;

typedef struct
{
  guint64 id;
  guint32 first_piece;
  guint32 n_pieces;
  GoContinuity continuity;
  GoMarks marks;
} GoGoroutine;

typedef struct
{
  guint64 ticks;
  guint64 id;
  guint64 parent; /* or, for an end, the goroutine that ends it */
  guint32 name;
  guint32 stack;
} GoTaskStep;

typedef SL_VEC (GoStep) GoSteps;

/* Its memory is kept from one segment to the next. A zeroed one is empty. */
typedef struct
{
  GoSteps steps;
  SL_VEC (GoPiece) pieces; /* by goroutine, each one's in order */
  SL_VEC (GoGoroutine) goroutines;
  SL_VEC (GoTaskStep) task_begins;
  SL_VEC (GoTaskStep) task_ends;
  GoSteps collections; /* in order */
  GoSteps pauses;      /* in order */
  GoSteps heap;
  guint32 n_processors; /* the most that GOMAXPROCS was said to be, or 0 */
  GoCpuSlices cpu_slices;
  SlDiagnostics diagnostics;
  gboolean omits_states; /* steps that only change one are missing, and no event is */

  SL_VEC (GoPiece) unordered;
  SlIdMap blocks;                     /* of IDs, to where they begin in the next */
  SL_VEC (guint32) goroutine_indexes; /* plus 1, or 0 */
} GoPieces;

/* The runtime hands out IDs in blocks of this many. A map of the blocks fits the processor's cache. */
#define GO_IDS_IN_BLOCK 16

/* Only for go_pieces_find_goroutine(). */
guint32 go_pieces_add_block (GoPieces *self);

/* Returns its index, and adds it if it is new. */
G_ALWAYS_INLINE static inline guint32
go_pieces_find_goroutine (GoPieces *self, guint64 id)
{
  guint32 *block = sl_id_map_put (&self->blocks, id / GO_IDS_IN_BLOCK);

  if (G_UNLIKELY (*block == SL_NONE))
    *block = go_pieces_add_block (self);

  guint32 *index = &self->goroutine_indexes.at[*block + id % GO_IDS_IN_BLOCK];

  if (*index == 0)
    {
      *sl_vec_push (&self->goroutines) = (GoGoroutine){ .id = id, .continuity = GO_CONTINUITY_INIT };
      *index = self->goroutines.len;
    }
  return *index - 1;
}

/* Returns the new piece, which must get a step. */
G_ALWAYS_INLINE static inline guint32
go_pieces_begin (GoPieces *self, guint32 goroutine, guint64 seq)
{
  self->goroutines.at[goroutine].n_pieces++;
  *sl_vec_push (&self->unordered) = (GoPiece){ (guint32) MIN (seq, G_MAXUINT32), goroutine, self->steps.len };
  return self->unordered.len - 1;
}

/* Member by member: copying the whole would read back what was just stored in parts, and stall the processor. */
G_ALWAYS_INLINE static inline void
go_pieces_add_step (GoPieces *self, guint32 piece, GoStep step)
{
  GoStep *to = sl_vec_push (&self->steps);

  self->unordered.at[piece].end_step = self->steps.len;
  to->ticks = step.ticks;
  to->value = step.value;
  to->string = step.string;
  to->stack = step.stack;
  to->type = step.type;
  to->flags = step.flags;
}

/* Call it after the last step. A goroutine that is left out has no pieces afterwards. */
void go_pieces_order (GoPieces *self);
void go_pieces_empty (GoPieces *self);
void go_pieces_clear (GoPieces *self);
