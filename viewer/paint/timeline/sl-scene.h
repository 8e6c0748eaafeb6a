/* All that one frame of the timeline shows, and its geometry: where a time or a span lies, and what lies at a point. */

#pragma once

#include "analysis/details/sl-details.h"
#include "analysis/search/sl-search.h"
#include "analysis/timeline/sl-find.h"
#include "bookmarks/sl-bookmark-store.h"
#include "paint/common/sl-canvas.h"
#include "paint/timeline/sl-boot-view.h"
#include "paint/timeline/sl-layout.h"

#define SL_AXIS_HEIGHT 28
#define SL_NO_CURSOR G_MININT64

/* The shortest view, in nanoseconds. */
#define SL_LEAST_VIEW 1000

typedef enum
{
  SL_COLOUR_BY_DEFAULT, /* a span's category if it has one, or else its workload */
  SL_COLOUR_BY_NAME,
  SL_COLOUR_WASTE, /* by category, with all but waste pale */
} SlColouring;

/* One row's track ended the wait of another's. */
typedef struct
{
  guint32 waker; /* SL_NONE if there is none to show */
  guint32 woken;
  gint64 time;
  const char *waker_name; /* or NULL */
} SlWake;

typedef struct
{
  const SlLayout *layout;
  const SlViewData *view_data; /* may be NULL, or of another view: it is drawn where it falls */
  const GArray *losses;        /* SlRange, or NULL */
  SlRange view;
  gint64 end; /* of the trace */
  double scroll;
  double width;
  double height; /* with the axis, without the legend */
  SlRange range; /* empty if none */
  gint64 cursor; /* a time that was gone to, or SL_NO_CURSOR */
  SlSpanRef selection;
  const SlDetails *selected;  /* of the selection, once they are known */
  const SlCriticalStep *step; /* the chosen one, while the selection's critical path is shown; or NULL */
  guint32 chosen_group;       /* the heading that has the keyboard, or SL_NONE */
  SlColouring colouring;
  const char *only_name; /* if not NULL, regions of other names are pale */
  gint64 wall_clock;
  SlWake wake;
  SlBootView boot;

  const SlSearch *search;       /* or NULL */
  const SlViewData *matches;    /* those in view, or NULL if they are too many to decode */
  const SlBookmarks *bookmarks; /* or NULL */
  guint32 chosen_row;           /* whose name stands out, or SL_NONE */
  guint32 hovered_row;          /* whose name the pointer is on, or SL_NONE */
} SlScene;

#define SL_SCENE_INIT                                                                                                  \
  {                                                                                                                    \
    .range = SL_RANGE_EMPTY, .cursor = SL_NO_CURSOR, .selection = SL_NO_SPAN, .chosen_group = SL_NONE,                 \
    .chosen_row = SL_NONE, .hovered_row = SL_NONE, .wake.waker = SL_NONE                                               \
  }

/* The width of the names at the left of a timeline or a minimap. */
static inline double
sl_gutter_width (double width)
{
  return width < 860 ? 168 : 208;
}

static inline double
sl_scene_get_span_width (const SlScene *self)
{
  return MAX (self->width - sl_gutter_width (self->width), 1);
}

static inline double
sl_scene_get_ns_per_pixel (const SlScene *self)
{
  return (double) (self->view.to - self->view.from) / sl_scene_get_span_width (self);
}

/* The origin is subtracted in integers, so that nanoseconds hold still an hour into a trace. The result is kept near
 * the canvas, since cairo's coordinates have only 24 bits. */
static inline double
sl_scene_get_x (const SlScene *self, gint64 time)
{
  double x = sl_gutter_width (self->width) + (double) (time - self->view.from) / sl_scene_get_ns_per_pixel (self);
  return CLAMP (x, -1000, self->width + 1000);
}

static inline gint64
sl_scene_get_time (const SlScene *self, double x)
{
  return self->view.from + llround ((x - sl_gutter_width (self->width)) * sl_scene_get_ns_per_pixel (self));
}

/* Of the pinned lines, which stay while the rest scrolls under them; or 0 if they would leave too little room. */
static inline double
sl_scene_get_fixed_height (const SlScene *self)
{
  double height = sl_layout_get_pinned_height (self->layout);

  return height < (self->height - SL_AXIS_HEIGHT) * 2 / 3 ? height : 0;
}

static inline double
sl_scene_get_top (const SlScene *self, const SlLine *line)
{
  return SL_AXIS_HEIGHT + line->y - (line->y < sl_scene_get_fixed_height (self) ? 0 : round (self->scroll));
}

/* The level whose bins are no wider than a device pixel. */
guint sl_scene_get_level (const SlScene *self, double density);
/* The scrolling lines in view, and within @margin of it. */
const SlLine *sl_scene_get_lines (const SlScene *self, double margin, guint *n_lines);
const SlLine *sl_scene_get_fixed_lines (const SlScene *self, guint *n_lines);
/* guint32: the rows that the view data of those lines needs. */
GArray *sl_scene_list_rows (const SlScene *self, double margin);
/* The whole width of a lane of a row. */
SlBox sl_scene_get_lane_box (const SlScene *self, const SlLine *line, int lane);

/* The middle of a lane of a row; for a row that is collapsed away, of its heading. Returns FALSE if it has neither. */
gboolean sl_scene_find_middle (const SlScene *self, guint32 row, int lane, double *y);

typedef struct
{
  const SlLine *line; /* NULL over the axis or below the last line */
  const SlItem *item; /* the longest that is there, or NULL */
  SlSpanRef span;     /* of the item */
  guint64 count;      /* of the spans in that pixel, where they are too narrow to tell apart; otherwise 1 */
} SlHit;

SlHit sl_scene_hit (const SlScene *self, double x, double y);
/* The heading that has scrolled out of view while its rows have not, or NULL. It stays over them, at @top. */
const SlLine *sl_scene_get_sticky_heading (const SlScene *self, double *top);
/* The edge of a span in the row at @y that is within a few pixels of @x, or else the time at @x. */
gint64 sl_scene_snap (const SlScene *self, double x, double y);
