/* Paints the spans of a row: regions, states and the collector's work. */

#pragma once

#include "paint/timeline/sl-scene.h"

void sl_lanes_paint (SlCanvas *canvas, const SlScene *scene, const SlLine *line, const SlLodRow *lod_row);
/* Paints the pauses as bands from @top to @bottom. */
void sl_lanes_paint_pauses (SlCanvas *canvas, const SlScene *scene, double top, double bottom);

/* How high a state is drawn in a lane of @height: waiting is thin, so that work stands out. */
double sl_state_get_thickness (SlState state, double height);
/* The same for an instant's tick, and its colour. */
double sl_tick_get_height (SlState state);
SlColour sl_tick_get_colour (const SlPalette *palette, SlState state);
