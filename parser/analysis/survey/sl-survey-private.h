/* The survey of one segment. */

#pragma once

#include "analysis/survey/sl-survey.h"

typedef struct
{
  gint64 time;
  gint64 size;
  gboolean is_in_pause; /* so it may be what a collection left */
} SlHeapSize;

typedef struct
{
  SlSurvey survey;
  SL_VEC (gint64) ticks;    /* in which anything happened, in order */
  SL_VEC (SlHeapSize) heap; /* in order, if they tell what was allocated */
} SlSurveyPart;

void sl_survey_init (SlSurvey *self, gint64 origin);
void sl_survey_clear (SlSurvey *self);

SlSurveyPart *sl_survey_part_new (SlStore *store, const SlSegment *segment, const SlRule *workload, SlRange window,
                                  GError **error);
void sl_survey_part_free (SlSurveyPart *self);
