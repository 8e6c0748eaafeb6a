#pragma once

#include "analysis/stats/sl-durations.h"
#include "paint/charts/sl-duration-scale.h"

/* Bars with heights by square root. If @mark is not negative, a pin stands at that duration. */
void sl_small_histogram_paint (SlCanvas *canvas, const SlDurations *durations, SlRange domain, guint hue, gint64 mark,
                               SlBox box);
