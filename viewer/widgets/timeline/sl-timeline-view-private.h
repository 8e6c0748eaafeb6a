#pragma once

#include "widgets/timeline/sl-match-loader.h"
#include "widgets/timeline/sl-timeline-view.h"
#include "widgets/timeline/sl-view-data-loader.h"

typedef enum
{
  SL_GLIDE_IN,
  SL_GLIDE_OUT,
  SL_GLIDE_LEFT,
  SL_GLIDE_RIGHT,
  SL_N_GLIDES
} SlGlide;

struct _SlTimelineView
{
  SlChart parent_instance;
  SlSession *session;
  SlViewDataLoader *loader;
  SlMatchLoader *match_loader;
  GtkAdjustment *adjustments[2]; /* by orientation; only the vertical one is used */
  gboolean is_restoring_scroll;
  guint32 row_to_reveal;

  gboolean is_painted;
  GMenuModel *menu_model;
  char *spoken;    /* the accessible label */
  GtkWidget *menu; /* made when it is first opened */

  /* The pointer, in the painters' pixels. */
  double pointer_x;    /* negative outside */
  guint32 hovered_row; /* by its name */
  gboolean is_dragging;
  gboolean drag_pans;
  gboolean drag_moves_end;
  gint64 drag_time;
  SlRange gesture_view;
  double gesture_scroll;

  /* The keyboard. */
  guint32 chosen_group;
  gboolean is_held[SL_N_GLIDES];
  gint64 least_until[SL_N_GLIDES];
  gint64 glide_time;
  guint glide_id;
};

/* Scrolls as little as will show the line. */
void sl_timeline_view_scroll_to (SlTimelineView *self, const SlLine *line);
/* At a point of the scene. */
void sl_timeline_view_open_menu (SlTimelineView *self, double x, double y);

void sl_timeline_view_add_pointer (SlTimelineView *self);
void sl_timeline_view_add_keyboard (SlTimelineView *self);

static inline GtkAdjustment *
sl_timeline_view_scroller (SlTimelineView *self)
{
  return self->adjustments[GTK_ORIENTATION_VERTICAL];
}
