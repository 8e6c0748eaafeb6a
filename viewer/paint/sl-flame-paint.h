/* Paints a flame graph, and tells what lies where. */

#pragma once

#include "analysis/sl-flame.h"
#include "paint/sl-canvas.h"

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
} SlFlameScene;

void sl_flame_paint (SlCanvas *canvas, const SlFlameScene *scene);

double sl_flame_get_height (const SlFlame *flame);
SlBox sl_flame_scene_get_box (const SlFlameScene *self, const SlFlameNode *node);
/* The node at a point, or SL_NONE. */
guint32 sl_flame_scene_pick (const SlFlameScene *self, double x, double y);

/* Its name and figures, in lines of plain text. */
char *sl_flame_describe (const SlFlame *flame, const SlFlameNode *node);
