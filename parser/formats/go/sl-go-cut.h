/* Cuts a generation into segments by time, from its batch headers alone. */

#pragma once

#include "formats/go/sl-go-private.h"

typedef struct
{
  guint64 ticks;
  guint64 thread;
  guint32 size;
} GoWeight;

/* What a scan learns of a generation. */
typedef struct
{
  guint64 number; /* 0 while there is none */
  guint64 offset;
  guint64 end;
  guint64 frequency;
  guint64 last_ticks; /* of any batch; tables are written as the generation ends */
  guint64 wall_ticks;
  gint64 wall_ns;            /* at wall_ticks; 0 if unknown */
  SL_VEC (GoWeight) weights; /* of its batches of events, by time once it is whole */
} GoGeneration;

void go_generation_sort (GoGeneration *self);
void go_generation_cut (const GoGeneration *self, guint unit, const GoClock *clock, SlScanner *scanner);
