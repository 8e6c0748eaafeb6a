#pragma once

#include "model/sl-span.h"

#define SL_N_TICKS 2048

/* Where some spans start, for the minimap. */
typedef struct
{
  SlRange time; /* which they part evenly */
  guint8 are_lit[SL_N_TICKS];
} SlTicks;
