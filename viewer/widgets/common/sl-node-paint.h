#pragma once

#include <gtk/gtk.h>

/* As gsk_render_node_draw(), which paints a border of several colours with a mesh. SVG has none, so cairo would turn
 * the whole picture into pixels. Here a border has the colour of its widest side. */
void sl_node_paint (GskRenderNode *node, cairo_t *cr);
