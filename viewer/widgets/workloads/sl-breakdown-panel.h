/* Breakdown: two sets of spans side by side, by cause, by inner span and by state, and what sets the second apart. */

#pragma once

#include "analysis/explain/sl-attribution.h"

#include <gtk/gtk.h>

#define SL_TYPE_BREAKDOWN_PANEL (sl_breakdown_panel_get_type ())
G_DECLARE_FINAL_TYPE (SlBreakdownPanel, sl_breakdown_panel, SL, BREAKDOWN_PANEL, GtkBox)

typedef struct
{
  const SlAttribution *sides[2]; /* neither is empty */
  const char *titles[2];         /* which must outlive the panel */
  const char *remark;
  const char *key; /* of their row */
  gboolean is_of_runs;
} SlBreakdownView;

void sl_breakdown_panel_show (SlBreakdownPanel *self, const SlBreakdownView *view);
/* In the figures' place. */
void sl_breakdown_panel_say (SlBreakdownPanel *self, const char *text);
