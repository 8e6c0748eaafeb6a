/* The differential flame graph. */

#pragma once

#include "analysis/stacks/sl-stacks.h"

#include <gtk/gtk.h>

#define SL_TYPE_DIFFERENCE_PANEL (sl_difference_panel_get_type ())
G_DECLARE_FINAL_TYPE (SlDifferencePanel, sl_difference_panel, SL, DIFFERENCE_PANEL, GtkBox)

typedef struct
{
  SlStacks *stacks; /* NULL if only the other side has any */
  guint64 n_spans;  /* that they are of, or 0 */
  double share;     /* how many runs' worth they are */
  gint64 length;    /* of one run; 0 if unknown */
} SlDifferenceSide;

/* @sides may be NULL. */
void sl_difference_panel_set (SlDifferencePanel *self, const SlDifferenceSide *sides, const char *remark);
/* Selects the widest frame of this name. */
void sl_difference_panel_point_out (SlDifferencePanel *self, const char *name);
