/* The timeline's canvas. It scrolls by itself inside a GtkScrolledWindow. It emits "painted" after each frame. */

#pragma once

#include "paint/timeline/sl-scene.h"
#include "session/sl-session.h"
#include "widgets/common/sl-chart.h"

#define SL_TYPE_TIMELINE_VIEW (sl_timeline_view_get_type ())
G_DECLARE_FINAL_TYPE (SlTimelineView, sl_timeline_view, SL, TIMELINE_VIEW, SlChart)

/* The session's document must have a level-of-detail tree. @menu is the context menu. */
GtkWidget *sl_timeline_view_new (SlSession *session, GMenuModel *menu);
/* The legend that belongs under it. */
GtkWidget *sl_timeline_view_new_legend (SlTimelineView *self);

/* What it shows, good until the main loop next runs. */
SlScene sl_timeline_view_get_scene (SlTimelineView *self);
/* Whether it has painted the present view in full detail. */
gboolean sl_timeline_view_is_settled (SlTimelineView *self);

/* The tooltip for a point of a scene, or NULL. */
char *sl_timeline_describe_point (const SlScene *scene, double x, double y);
