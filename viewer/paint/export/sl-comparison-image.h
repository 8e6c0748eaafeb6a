#pragma once

#include "analysis/compare/sl-comparison.h"

/* Its first rows, over the first one's histograms, or over the differential flame graph of two boots or profiles.
 * Sets @height, if it is 0, to what that needs. */
gboolean sl_comparison_image_save (const SlComparison *comparison, const char *title, int width, int *height,
                                   gboolean is_dark, const char *path, GError **error);
