/* Go before 1.17 kept a wait of d below the sampling rate R with the chance d/R, and recorded it as it was. So the
 * records of short waits are too small by R over their mean. docs/formats/pprof.md has the limits of what follows. */

#pragma once

#include "analysis/stacks/sl-stacks.h"

/* Whether it has the values of a block or mutex profile. */
gboolean sl_profile_is_of_waits (const SlProfile *profile);

/* Whether @value is one of those two. @profile may be NULL, here and above. */
gboolean sl_value_is_of_blocking (const SlValue *value, const SlProfile *profile);

/* Why such a profile must not be corrected for @rate, or NULL if nothing speaks against it. */
const char *sl_block_rate_find_objection (const SlProfile *profile, gint64 rate);

/* Weights one record's count and delay alike, which keeps its mean. Returns FALSE if they overflow. */
gboolean sl_block_rate_correct (gint64 rate, gint64 count, gint64 delay, SlAmount *counts, SlAmount *delays);

/* Nanoseconds, or a time with a unit. */
gboolean sl_block_rate_parse (const char *text, guint64 *rate, GError **error);
