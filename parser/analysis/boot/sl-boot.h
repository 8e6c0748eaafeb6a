/* A boot's path, gathered from the segments into one tree. It is immutable and shared. */

#pragma once

#include "model/sl-span-ref.h"
#include "store/sl-store.h"

typedef struct
{
  gint64 start;
  gint64 end;
  const SlCallsite *callsite;
  guint32 name;       /* a number in the boot's names */
  guint32 parent;     /* or SL_NONE */
  guint32 call;       /* pieces of one call share it */
  guint32 source_row; /* where it is seen off the path, or SL_NONE */
  int depth;
} SlBootFrame;

/* A part of a wait, and the row of the thread that it is blamed on. */
typedef struct
{
  SlSpanRef frame;
  guint32 holder_row;
} SlBlame;

typedef struct
{
  SlStore *store;
  guint32 row;                 /* of the path */
  SlRange time;                /* both ends are 0 if there is no path */
  gint64 firmware_end;         /* where the path begins if it has no firmware */
  SL_VEC (SlBootFrame) frames; /* by start, each after its parent */
  SL_VEC (SlBlame) blames;
  SL_VEC (SlBootFrame) phases; /* only their times and callsites */
  SlStringPool *names;
  guint32 n_calls;
} SlBoot;

/* Returns NULL if the trace is no boot. @store must hold spans of SL_KIND_PATH if its format has them. */
SlBoot *sl_boot_new (SlStore *store);
SlBoot *sl_boot_ref (SlBoot *self);
void sl_boot_unref (SlBoot *self);

static inline SlSpanRef
sl_boot_get_ref (const SlBoot *self, const SlBootFrame *frame)
{
  return (SlSpanRef){ self->row, sl_lane_of (SL_KIND_PATH, frame->depth), frame->start, frame->end };
}

/* A wait is drawn between a call and its callees, but is in no stack, and its own time is that call's. */
static inline gboolean
sl_boot_frame_is_call (const SlBootFrame *self)
{
  return self->callsite->key[0] != '\0';
}

/* How much of a frame lies in @window. */
static inline gint64
sl_boot_frame_clip (const SlBootFrame *self, SlRange window)
{
  return MAX (MIN (self->end, window.to) - MAX (self->start, window.from), 0);
}

/* Returns the time on the path of the call that a frame is a piece of, and sets @n_pieces. */
gint64 sl_boot_measure_call (const SlBoot *self, const SlSpanRef *frame, guint *n_pieces);
/* "Loader 222 ms", and so on with @separator between, for the part of each phase that lies in @window. */
char *sl_boot_describe_phases (const SlBoot *self, SlRange window, const char *separator);
/* The track of the process that a row shows, or NULL if it shows none. @row may be SL_NONE. */
const SlNamedTrack *sl_boot_get_process (const SlBoot *self, guint32 row);
/* Translated. NULL if the boot's format does not use @category. */
const char *sl_boot_get_category_title (const SlBoot *self, SlCategory category);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlBoot, sl_boot_unref)
