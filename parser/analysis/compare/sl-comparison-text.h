/* A comparison in sentences. All may hold text from a trace. */

#pragma once

#include "analysis/compare/sl-comparison.h"

/* How many rows changed; or the two totals, and their verdict. */
char *sl_comparison_dup_headline (const SlComparison *self);
/* Why a row has its verdict. It does not name the row. */
char *sl_comparison_dup_reason (const SlComparison *self, const SlComparedRow *row);
/* All that weakens its figures, and possible renamings. */
GStrv sl_comparison_dup_caveats (const SlComparison *self);
/* How to read its table. */
char *sl_comparison_dup_legend (const SlComparison *self);

/* One of a side's totals, marked if it is an estimate. */
SlHumanized sl_comparison_format_total (const SlComparison *self, guint side, gint64 total);
