/* Studies one row in the background, in one trace or on both sides of a comparison.
 * It emits "changed" when its answers come or go, and "progressed" in between. */

#pragma once

#include "analysis/explain/sl-explanation.h"

#define SL_TYPE_STUDY_FEED (sl_study_feed_get_type ())
G_DECLARE_FINAL_TYPE (SlStudyFeed, sl_study_feed, SL, STUDY_FEED, GObject)

/* The same question again changes nothing. */
void sl_study_feed_ask (SlStudyFeed *self, SlStore *const *stores, SlQuery *const *queries, guint n_sides,
                        const char *key, SlBrush brush);
void sl_study_feed_forget (SlStudyFeed *self);

/* The row's, under this brush or an earlier one; or NULL. */
SlRoster *sl_study_feed_get_any_roster (SlStudyFeed *self, guint side);
/* NULL until it has its roster. Read nothing else of it until it is done. */
const SlStudy *sl_study_feed_get (SlStudyFeed *self, guint side);
gboolean sl_study_feed_is_done (SlStudyFeed *self);

/* Why it is not, for people: the progress or the error. Empty if nothing was asked. */
const char *sl_study_feed_describe (SlStudyFeed *self);
