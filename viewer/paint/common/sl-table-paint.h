#pragma once

#include "paint/common/sl-canvas.h"
#include "text/sl-table.h"

#define SL_TABLE_ROW_HEIGHT 24

/* A cell of SL_SHOWS_BAR. */
void sl_table_paint_bar (SlCanvas *canvas, const SlCell *cell, SlBox box);

/* Its titles and its first @n_rows. Where it is too wide, its names are shortened, and then columns are left out. */
void sl_table_paint (SlCanvas *canvas, const SlTable *table, guint n_rows, double x, double y, double width);
