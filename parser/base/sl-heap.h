/* A binary heap with the lowest priority first. A zeroed one is empty. */

#pragma once

#include "base/sl-vec.h"

typedef struct
{
  gint64 priority;
  guint64 value;
} SlHeaped;

typedef SL_VEC (SlHeaped) SlHeap;

static inline void
sl_heap_push (SlHeap *self, gint64 priority, guint64 value)
{
  guint at = self->len;

  (void) sl_vec_push (self);
  for (; at > 0 && self->at[(at - 1) / 2].priority > priority; at = (at - 1) / 2)
    self->at[at] = self->at[(at - 1) / 2];
  self->at[at] = (SlHeaped){ priority, value };
}

static inline SlHeaped
sl_heap_pop (SlHeap *self)
{
  SlHeaped first = self->at[0], moved = self->at[--self->len];
  guint at = 0;

  for (guint child = 1; child < self->len; child = 2 * at + 1)
    {
      if (child + 1 < self->len && self->at[child + 1].priority < self->at[child].priority)
        child++;
      if (moved.priority <= self->at[child].priority)
        break;
      self->at[at] = self->at[child];
      at = child;
    }
  self->at[at] = moved;
  return first;
}
