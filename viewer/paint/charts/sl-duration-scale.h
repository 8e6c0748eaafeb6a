/* A logarithmic axis of durations, and its bins. */

#pragma once

#include "model/sl-span.h"
#include "paint/common/sl-canvas.h"

/* The room round a plot, which charts above one another share. */
#define SL_PLOT_LEFT 70
#define SL_PLOT_RIGHT 30

typedef struct
{
  SlRange domain;
  SlBox box;
  guint per_octave;
  int first_bin;
  int n_bins;
} SlDurationScale;

/* Round durations that enclose those from @least to @most. */
SlRange sl_duration_scale_round_domain (gint64 least, gint64 most);

SlDurationScale sl_duration_scale_new (SlRange domain, SlBox box, double least_bin_width, guint most_per_octave);

/* From 0 at the domain's start to 1 at its end, and back to a duration of two digits. */
double sl_duration_scale_get_share (SlRange domain, gint64 duration);
gint64 sl_duration_scale_get_duration (SlRange domain, double share);

static inline double
sl_duration_scale_get_x (const SlDurationScale *self, gint64 duration)
{
  return self->box.x + self->box.width * sl_duration_scale_get_share (self->domain, duration);
}

/* The least duration of its bin number @i. */
gint64 sl_duration_scale_get_edge (const SlDurationScale *self, int i);

/* Below its box. */
void sl_duration_scale_paint (SlCanvas *canvas, const SlDurationScale *self);
