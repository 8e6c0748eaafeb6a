/* Chooses the parts of a large trace that an explanation reads, where its figures are estimates anyway.
 *
 * The trace is divided into equal slices of time, and each gets a score: its share of the spans' time. A slice with a
 * high score is always read, so no long stall is missed. The others form groups of similar scores. One slice of each
 * group is read, and its spans stand for those of the whole group. */

#pragma once

#include "analysis/query/sl-span-set.h"

/* Replaces each set by its members in the slices that are chosen, unless there would be few others. */
void sl_time_sample_take (SlSpanSet **span_sets, guint n_span_sets, SlRange time, guint n_slices);
