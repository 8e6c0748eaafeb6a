/* Regroups a segment's events from threads to goroutines, with no merge by time.
 *
 * A piece is what one thread says of one goroutine at a stretch: a run, or a single creation, wake-up or status.
 * Each begins with a sequence number, and those give the goroutine's true order even where clocks disagree.
 *
 * Clocks may disagree right at a cut, too. So a segment also gathers a margin on either side, and a step that comes
 * after one beyond the cut goes with it, whatever its own time. Both neighbours see the same steps there, and agree. */

#pragma once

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
  guint64 seq;
  guint32 goroutine; /* an index */
  guint32 first_step;
  guint32 end_step;
} GoPiece;

typedef struct
{
  guint64 id;
  guint32 first_piece;
  guint32 n_pieces;
  gboolean may_be_reborn;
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
  GoCpuSlices cpu_slices;

  SL_VEC (GoPiece) unordered;
  SlIdMap goroutine_indexes;
} GoPieces;

/* Every stack of a goroutine becomes one of its steps only with @wants_stacks. */
gboolean go_pieces_gather (GoPieces *self, const SlDecoderInput *input, gboolean wants_stacks, SlBuilder *builder,
                           GError **error);
void go_pieces_clear (GoPieces *self);
