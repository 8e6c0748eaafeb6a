#pragma once

#include "base/sl-id-map.h"
#include "base/sl-range.h"

/* A span's parent and children are of its own kind. */
typedef enum
{
  SL_KIND_REGION,   /* nested work that the program named */
  SL_KIND_TASK,     /* a piece of work that regions on any track belong to */
  SL_KIND_LIFETIME, /* a track's lifetime, named by what it started in */
  SL_KIND_STATE,    /* running, waiting and so on */
  SL_KIND_GC,       /* collections, pauses and help given to the collector */
  SL_KIND_EVENT,    /* an instant on a track that is the end of no span */

  /* Only unsegmented formats have these four. */
  SL_KIND_PROCESS, /* from fork to exit, under the process that forked it */
  SL_KIND_PATH,    /* a frame of the boot path: a span, or the piece of it that the boot waited for */
  SL_KIND_PHASE,   /* of a boot */

  SL_KIND_CPU_SLICE, /* a track's time on a processor, or a region's on a thread, on the track of that */

  SL_KIND_UNIT, /* the start of a service or another part of a system */
  /* Neighbouring samples of a track that have the same frames so far. No format makes these: see sl-sampled-calls.h. */
  SL_KIND_SAMPLED_CALL,
  SL_N_KINDS,
} SlKind;

#define SL_KIND_BIT(kind) (1u << (kind))
#define SL_KINDS_ALL (SL_KIND_BIT (SL_N_KINDS) - 1)

/* A format that assigns tracks to regions does so only if all of these are wanted. */
#define SL_ASSIGNMENT_KINDS (SL_KIND_BIT (SL_KIND_REGION) | SL_KIND_BIT (SL_KIND_EVENT))

/* Whether each span of this kind has a row to itself. */
static inline gboolean
sl_kind_is_solitary (SlKind kind)
{
  return kind == SL_KIND_PROCESS || kind == SL_KIND_UNIT;
}

/* Depths beyond this, either way, are drawn in one lane. */
#define SL_MAX_DEPTH 256

/* A span that crosses segments appears in several. It begins, ends and is counted in exactly one of them each. */
typedef enum
{
  SL_SPAN_NO_START = 1 << 0, /* its beginning was not seen: `start` is only as far back as it may reach */
  SL_SPAN_NO_END = 1 << 1,   /* its end was not seen */
  SL_SPAN_BEGINS_HERE = 1 << 2,
  SL_SPAN_ENDS_HERE = 1 << 3,  /* or is given up here. Both times are final, and this segment draws it */
  SL_SPAN_COUNTED = 1 << 4,    /* its descendants have ended too. All is final, and this segment counts it */
  SL_SPAN_TELLS_BUSY = 1 << 5, /* it has `busy_ns` */
  SL_SPAN_ASIDE = 1 << 6,      /* a region in a server, on a track that serves no requests itself */
} SlSpanFlags;

#define SL_SPAN_INCOMPLETE (SL_SPAN_NO_START | SL_SPAN_NO_END)

typedef struct
{
  gint64 start;
  gint64 end;
  gint64 inner_ns; /* the time that its complete direct children cover; see sl-coverage.h */
  /* What it is depends on the kind.
   *
   *   task          its own ID
   *   lifetime      the ID of the track that created this one, or 0
   *   wait          the ID of the track that ended it, or 0. A track's first runnable state has its creator's
   *   CPU slice     the ID of the track that runs
   *   boot path     the call that this frame is a piece of
   *   async span    the ID of the track on which it began */
  guint64 id;
  /* Indexes into the segment. */
  guint32 callsite;
  guint32 labels;
  guint32 track;
  guint32 parent;
  guint32 owner; /* its task */
  union
  {
    /* The stack at its beginning, 0 if none, in the tables of the segment `origin`. */
    struct
    {
      guint32 stack;
      guint32 origin;
    };
    /* For a frame of the boot path, where its call or its wait's holder is drawn; for a CPU slice of an unsegmented
     * format, where its region is. The row may be SL_NONE. */
    struct
    {
      guint32 row;
      gint32 depth;
    } source;
    /* How long the program says that it worked in it. It was idle for the rest. */
    gint64 busy_ns;
  };
  /* Only layout. It is signed, so that a parent met late goes above its children and moves nothing. */
  gint16 depth;
  guint16 flags;
} SlSpan;

/* Of a linked segment: whether it goes on into a later one. */
static inline gboolean
sl_span_is_open (const SlSpan *self)
{
  return (self->flags & (SL_SPAN_NO_END | SL_SPAN_ENDS_HERE)) == SL_SPAN_NO_END;
}

static inline SlRange
sl_span_get_time (const SlSpan *self)
{
  return (SlRange){ self->start, self->end };
}

static inline gint64
sl_span_duration (const SlSpan *self)
{
  return self->end - self->start;
}

static inline gint64
sl_span_self_ns (const SlSpan *self)
{
  return MAX (sl_span_duration (self) - self->inner_ns, 0);
}

/* It stops at a value that no span reaches, so that a faulty clock cannot make it overflow. */
static inline void
sl_time_add (gint64 *sum, gint64 more)
{
  *sum = MIN (*sum + more, 4 * SL_TIME_MAX);
}

static inline gint16
sl_depth_add (int depth, int more)
{
  return (gint16) MIN (depth + more, G_MAXINT16);
}
