/* What the user adds to the timeline: a search's matches, marks and pins. */

#pragma once

#include "paint/timeline/sl-scene.h"

/* Beyond so many segments with matches, a view has only their coarse ticks. */
#define SL_MOST_MATCHED_SEGMENTS 8

/* A click left of this pins a row. */
#define SL_PIN_WIDTH 24

/* Over a row's spans: ticks and, where there is detail, a veil over all but the matches. */
void sl_matches_paint (SlCanvas *canvas, const SlScene *scene, const SlLine *line);

/* Over the axis and all rows. */
void sl_marks_paint (SlCanvas *canvas, const SlScene *scene);

/* Beside a row's name, if it is pinned or could be. */
void sl_pin_paint (SlCanvas *canvas, const SlScene *scene, const SlLine *line);

/* The small sign of a mark, hanging from @x and @y. */
void sl_mark_paint_sign (SlCanvas *canvas, double x, double y);
