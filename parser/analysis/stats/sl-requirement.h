/* A budget for a row of statistics, such as "checkout: p99<50ms". */

#pragma once

#include "analysis/stats/sl-stats.h"

typedef struct _SlRequirement SlRequirement;

SlRequirement *sl_requirement_parse (const char *text, GError **error);
void sl_requirement_free (SlRequirement *self);

/* Adds a sentence to @faults for each row that does not meet it, or for having no row. */
void sl_requirement_check (const SlRequirement *self, const SlStats *stats, GPtrArray *faults);
