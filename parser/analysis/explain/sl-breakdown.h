/* Two span sets side by side: where B's extra time went, and what sets its spans apart. */

#pragma once

#include "analysis/explain/sl-attribution.h"

typedef struct
{
  const char *key;      /* borrowed from the attributions */
  gint64 ns[2];         /* the mean for a span of each side */
  const SlCause *cause; /* only by cause: of all with this title, the one that has the most time */
} SlBreakdownRow;

typedef struct
{
  const char *key;
  double shares[2]; /* of each side's spans that have it */
} SlFeature;

typedef struct
{
  gint64 mean_ns[2];
  /* SlBreakdownRow, the most growth first. Each side of each adds up to its mean exactly. */
  GArray *by_cause;
  GArray *by_name;
  GArray *by_state;
  GArray *apart; /* SlFeature, the most typical of B first */
} SlBreakdown;

/* @sides are A and B, and neither may be empty. */
SlBreakdown sl_breakdown_new (const SlAttribution sides[2]);
void sl_breakdown_clear (SlBreakdown *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (SlBreakdown, sl_breakdown_clear)
