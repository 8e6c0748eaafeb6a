/* Paints a flame graph, and tells what lies where. */

#pragma once

#include "analysis/stacks/sl-flame.h"
#include "paint/common/sl-canvas.h"

#define SL_FLAME_ROW_HEIGHT 20
#define SL_FLAME_MARGIN 12

typedef struct
{
  const SlFlame *flame;
  const guint8 *matches; /* by name, or NULL. The other frames are pale */
  const char *function;  /* whose frames are all outlined, or NULL */
  guint32 selected;      /* a node, or SL_NONE */
  double width;
  double height;
  double scroll;
  const double *divisors; /* if the flame is of a difference, as in SlDifference; otherwise NULL */
} SlFlameScene;

void sl_flame_paint (SlCanvas *canvas, const SlFlameScene *scene);

double sl_flame_get_height (const SlFlame *flame);
SlBox sl_flame_scene_get_box (const SlFlameScene *self, const SlFlameNode *node);
/* The node at a point, or SL_NONE. */
guint32 sl_flame_scene_pick (const SlFlameScene *self, double x, double y);

/* Its name and figures, in lines of plain text. */
char *sl_flame_describe (const SlFlameScene *scene, const SlFlameNode *node);

/* The fill of a difference's frame, from -1 for one that vanished to 1 for a new one. */
SlColour sl_flame_get_change_colour (const SlPalette *palette, double change);
