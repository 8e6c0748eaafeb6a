/* The Overview's plots, which share one axis of time, and the strips that say when a finding happened. */

#pragma once

#include "analysis/findings/sl-overview.h"
#include "paint/common/sl-canvas.h"

/* The room for figures at the right of the plots. */
#define SL_RUNTIME_FIGURES_WIDTH 100

typedef struct
{
  const SlRuntimePlots *plots;
  gboolean of_counters;     /* only those, or only the others */
  const SlFinding *finding; /* that is shaded, or NULL */
  gint64 pointer;           /* the instant that is read, or negative */
  SlRange swept;            /* or empty */
  double width, height;
} SlRuntimeScene;

guint sl_runtime_scene_count (const SlRuntimeScene *self);
double sl_runtime_scene_get_least_height (const SlRuntimeScene *self);
/* Where the curves are. */
SlBox sl_runtime_scene_get_area (const SlRuntimeScene *self);
void sl_runtime_scene_paint (SlCanvas *canvas, const SlRuntimeScene *self);

/* These take @box to be as wide as @time. */
gint64 sl_time_at (SlRange time, SlBox box, double x);
void sl_paint_time_labels (SlCanvas *canvas, SlRange time, SlBox box);
void sl_paint_occurrences (SlCanvas *canvas, const SlFinding *finding, SlRange time, SlBox box, double alpha);
