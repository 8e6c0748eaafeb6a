#pragma once

#include "model/sl-span.h"

/* Picks some of a row's spans. All four ends count. */
typedef struct
{
  SlRange durations;
  SlRange starts;
} SlBrush;

/* It picks all. */
#define SL_NO_BRUSH ((SlBrush){ SL_RANGE_ALL, SL_RANGE_ALL })

static inline gboolean
sl_brush_equal (SlBrush a, SlBrush b)
{
  return sl_range_equal (a.durations, b.durations) && sl_range_equal (a.starts, b.starts);
}

static inline gboolean
sl_brush_is_set (SlBrush self)
{
  return !sl_brush_equal (self, SL_NO_BRUSH);
}

static inline gboolean
sl_brush_holds (const SlBrush *self, SlRange span)
{
  return span.to - span.from >= self->durations.from && span.to - span.from <= self->durations.to
         && span.from >= self->starts.from && span.from <= self->starts.to;
}
