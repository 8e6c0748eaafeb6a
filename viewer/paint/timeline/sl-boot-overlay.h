/* What a boot adds to the timeline: its phases, the marker of its end, and the links from waits to their holders. */

#pragma once

#include "paint/timeline/sl-scene.h"

/* A span of the phases' lane, in @box. */
void sl_boot_paint_phase (SlCanvas *canvas, const SlScene *scene, const SlItem *item, SlBox box);
/* The path's length, under its name in the gutter. */
void sl_boot_paint_caption (SlCanvas *canvas, const SlScene *scene, double x, double middle);
/* Behind the rows, and over them. */
void sl_boot_paint_under (SlCanvas *canvas, const SlScene *scene);
void sl_boot_paint_over (SlCanvas *canvas, const SlScene *scene);

/* The end's marker, on the axis. */
void sl_boot_paint_marker (SlCanvas *canvas, const SlScene *scene);
/* Where the marker is, which can be dragged. It has no width if it is out of view. */
SlBox sl_boot_get_marker_box (const SlScene *scene);
