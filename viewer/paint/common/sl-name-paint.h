/* Names in the room that a span or a frame has. */

#pragma once

#include "analysis/stats/sl-stats.h"
#include "paint/common/sl-canvas.h"

/* Where a function's own name begins, after its path, package or class and the separator; 0 if it has none. */
gsize sl_name_find_function (const char *name);

/* That of its package; or a warm one, for the time of spans that never ended. */
guint sl_hue_of_frame (const char *name);
/* As sl_hues_spread(), for the rows with the greatest totals. */
void sl_hues_spread_rows (const SlStats *stats);

/* The file at the end of @name, if that is a path which is wider than @width. Otherwise @name. */
const char *sl_name_shorten_path (SlCanvas *canvas, const char *name, double width);

/* Draws as much as fits: the whole name; or, unless it @is_brief, its telling part; or the beginning of that. */
void sl_paint_name (SlCanvas *canvas, const char *name, gboolean is_brief, SlTextStyle style, SlColour colour,
                    SlBox room);
