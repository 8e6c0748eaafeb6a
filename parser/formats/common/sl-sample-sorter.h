/* For a format that has nothing but samples: takes them in any order, and writes the trace's segment file. */

#pragma once

#include "formats/common/sl-format-importer.h"

/* For a format's tables. Its threads are of type 0. */
#define SL_SAMPLED_TRACK_TYPE                                                                                          \
  {                                                                                                                    \
    .shape = SL_TRACK_FIXED, .has_events = TRUE, .tick_titles = { [2] = N_ ("Sample") }                                \
  }

typedef struct
{
  SlRange time; /* of the samples, unless the format widens it. Its start becomes 0 */

  /*< private >*/
  SlSorter *sorter;
  guint64 n_samples;
} SlSampleSorter;

SlSampleSorter sl_sample_sorter (const SlReading *reading);
void sl_sample_sorter_clear (SlSampleSorter *self);

void sl_sample_sorter_add (SlSampleSorter *self, gint64 time, guint32 callsite, guint32 track, guint32 stack,
                           gint64 weight);
gboolean sl_sample_sorter_write (SlSampleSorter *self, const SlReading *reading, SlLoadedTrace *loaded, GError **error);

/* The callsite of the samples of one event, such as "cpu-clock". */
guint32 sl_sample_callsite_add (SlLoadedTrace *loaded, const char *event);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (SlSampleSorter, sl_sample_sorter_clear)
