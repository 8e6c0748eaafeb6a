/* Chooses the parts of a large trace that an explanation reads, where its figures are estimates anyway.
 *
 * The trace is divided into equal slices of time, and each gets a score: its share of the spans' time. A slice with a
 * high score is always read, so no long stall is missed. The others form groups of similar scores. One slice of each
 * group is read, and its spans stand for those of the whole group. */

#pragma once

#include "analysis/query/sl-span-set.h"

/* The state in which a span ends must be read too. It ends when its worker next waits or is preempted. */
#define SL_SLICE_MARGIN_NS ((gint64) 25 * 1000 * 1000)

typedef struct
{
  double score;   /* all of them add up to 1 */
  guint32 weight; /* the size of its group, or 0 if it is not read */
  SlRange time;   /* of its spans, with the margin */
} SlSampledSlice;

/* The share of the trace's time that lies in @time. */
double sl_time_sample_measure_share (SlStore *store, SlRange time);

/* How many slices of a size that is worth skipping this share of the trace has, or 0 if there would be too few. */
guint sl_time_sample_count_slices (SlStore *store, double share);

/* Gives the slices their weights. */
void sl_time_sample_choose (SlSampledSlice *slices, guint n_slices);

/* Replaces each set by its members in the slices that are chosen. */
void sl_time_sample_take (SlSpanSet **span_sets, guint n_span_sets, SlRange time, guint n_slices);

/* Sets @samples to the members of each set in only a handful of slices. Returns FALSE, and sets none, unless that
 * leaves out most of the reading. */
gboolean sl_time_sample_glance (SlStore *store, SlSpanSet *const *span_sets, guint n_span_sets, SlSpanSet **samples);
