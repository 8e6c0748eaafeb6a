/* Finds a row and a lane for each span of a whole trace, as they come by their starts. */

#pragma once

#include "ingest/sl-loaded-trace.h"

typedef struct _SlPlacer SlPlacer;

SlPlacer *sl_placer_new (SlWhole *whole);
void sl_placer_free (SlPlacer *self);

guint32 sl_placer_add_slots (SlPlacer *self, const SlNamedTrack *model);
/* Sets the depth of @span, and its track if it has none. A tree that takes a slot has it during @tree. */
void sl_placer_place (SlPlacer *self, SlSpan *span, const SlSpan *parent, guint32 slots, SlRange tree);
/* Gives the names that took many slots headings of their own. */
void sl_placer_finish (SlPlacer *self);
