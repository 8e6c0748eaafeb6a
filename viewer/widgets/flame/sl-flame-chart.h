/* The flame graph's canvas. It emits "picked" when the user selects a node, and activates "flame.focus" for one. */

#pragma once

#include "paint/charts/sl-flame-paint.h"
#include "widgets/common/sl-chart.h"
#include "widgets/flame/sl-flame-answer.h"

#define SL_TYPE_FLAME_CHART (sl_flame_chart_get_type ())
G_DECLARE_FINAL_TYPE (SlFlameChart, sl_flame_chart, SL, FLAME_CHART, SlChart)

/* For a scrollbar beside it. */
GtkAdjustment *sl_flame_chart_get_adjustment (SlFlameChart *self);
void sl_flame_chart_set_menu (SlFlameChart *self, GMenuModel *menu);

/* Its answers are then of a difference. It borrows @divisors. */
void sl_flame_chart_set_divisors (SlFlameChart *self, const double *divisors);

/* @answer may be NULL. */
void sl_flame_chart_set_answer (SlFlameChart *self, SlFlameAnswer *answer);
/* Selects the widest frame of @function, which is interned or NULL, unless one of them is selected. */
void sl_flame_chart_set_function (SlFlameChart *self, const char *function);
void sl_flame_chart_unselect (SlFlameChart *self);

/* It has no flame while there is no answer. It is good until the main loop next runs. */
SlFlameScene sl_flame_chart_get_scene (SlFlameChart *self);
