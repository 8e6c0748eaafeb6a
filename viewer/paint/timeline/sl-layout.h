/* Where each row of the timeline lies: groups, their order, their collapsing and all heights.
 *
 * While a trace is read, rows only appear or grow. Their order changes only when it is asked to. */

#pragma once

#include "paint/timeline/sl-row-list.h"

#define SL_GROUP_HEIGHT 24
#define SL_LANE_HEIGHT 18
#define SL_ROW_PADDING 5
#define SL_STRIP_HEIGHT 4
/* A row that marks its instants has this much more at its top. */
#define SL_TICKS_HEIGHT 8

/* A row of a critical path has this much more at its foot. */
#define SL_RIBBON_HEIGHT 28

/* The group of the rows that stand under no heading, at the top. */
#define SL_NO_GROUP 0

typedef enum
{
  SL_ORDER_START,
  SL_ORDER_BUSY,
  SL_ORDER_LONGEST
} SlOrder;

/* A group's heading, or a row. */
typedef struct
{
  double y;
  float height;
  guint32 group;
  guint32 row; /* SL_NONE for a heading */
} SlLine;

typedef struct
{
  const char *name;
  guint32 n_rows;
  guint64 n_tracks;
  gint64 running_ns;
  gint64 longest_ns;
  gboolean is_slotted;
  gboolean has_regions;
  gboolean has_events;
  guint32 n_hidden; /* of its rows, or pinned */
  gboolean is_collapsed;

  /*< private >*/
  gboolean starts_collapsed;
  guint subtrace;
  gboolean is_placed;

  guint32 heading; /* its line */
  guint32 next_line;
} SlGroup;

/* How a row's nested lanes lie in it. */
typedef struct
{
  float top;
  float pitch;
  float bottom;
  float least_height; /* of the row, for its name */
} SlLaneMetrics;

typedef struct _SlLayout SlLayout;

SlLayout *sl_layout_new (const SlTrackType *track_types);
void sl_layout_free (SlLayout *self);

/* Takes @rows. */
void sl_layout_update (SlLayout *self, SlRowList *rows);
void sl_layout_sort (SlLayout *self, SlOrder order);
void sl_layout_set_collapsed (SlLayout *self, guint32 group, gboolean is_collapsed);
/* The names of the groups that were set so. */
GStrv sl_layout_dup_chosen (const SlLayout *self, gboolean are_collapsed);
/* Sets the groups of these names, also those that have yet to appear. */
void sl_layout_restore_chosen (SlLayout *self, const char *const *names, gboolean are_collapsed);
void sl_layout_collapse_all (SlLayout *self, gboolean is_collapsed);

/* Until this is called, sampled calls are shown unless they would push a runtime's regions out of view. */
void sl_layout_show_samples (SlLayout *self, gboolean shows_samples);
gboolean sl_layout_shows_samples (const SlLayout *self);
gboolean sl_layout_has_samples (const SlLayout *self);

/* Takes a reference to @idle, which has a gboolean for each row that there was. NULL shows all again. */
void sl_layout_hide (SlLayout *self, GArray *idle);
/* Returns whether it was hidden. */
gboolean sl_layout_unhide (SlLayout *self, guint32 row);

/* These rows leave their groups for the top, where they are never hidden. Returns whether that changed anything. */
gboolean sl_layout_pin (SlLayout *self, const guint32 *rows, guint n_rows);
/* Shows only these rows, in this order, without headings and with room for a ribbon. With none it shows all again.
 * Returns whether that changed anything. */
gboolean sl_layout_isolate (SlLayout *self, const guint32 *rows, guint n_rows);
gboolean sl_layout_is_pinned (const SlLayout *self, guint32 row);
double sl_layout_get_pinned_height (const SlLayout *self);

double sl_layout_get_height (const SlLayout *self);

/* What follows is borrowed until the layout next changes. */

/* The lines from the one that holds @y, or else the nearest, to the last. */
const SlLine *sl_layout_get_lines (const SlLayout *self, double y, guint *n_lines);
/* The line of @row, or that of the heading of @group if @row is SL_NONE. NULL if it is collapsed away. */
const SlLine *sl_layout_find_line (const SlLayout *self, guint32 group, guint32 row);
/* That of the group which @line stands in, or NULL if it stands in none. */
const SlLine *sl_layout_get_heading (const SlLayout *self, const SlLine *line);
const SlGroup *sl_layout_get_group (const SlLayout *self, guint32 group);
/* NULL if there is no such row yet. */
const SlRow *sl_layout_get_row (const SlLayout *self, guint32 row);
/* That of the row's file, if there are several. Otherwise no time is later. */
gint64 sl_layout_get_end (const SlLayout *self, guint32 row);
const SlRowLoad *sl_layout_get_load (const SlLayout *self, guint32 row);
const SlTrackType *sl_layout_get_type (const SlLayout *self, guint32 row);
float sl_layout_get_row_height (const SlLayout *self, guint32 row);
SlLaneMetrics sl_layout_get_metrics (const SlLayout *self, guint32 row);
/* A row's nested lanes, from the top: those of its own spans, and then those of its sampled calls. */
int sl_layout_count_lanes (const SlLayout *self, guint32 row);
int sl_layout_get_lane (const SlLayout *self, guint32 row, int position);
int sl_layout_find_lane (const SlLayout *self, guint32 row, int lane);
/* The row whose spans are painted behind all others, or SL_NONE. */
guint32 sl_layout_get_pause_row (const SlLayout *self);
/* "Goroutine 23", or "1,204 goroutines" for a slot that several have had. */
char *sl_layout_describe_row (const SlLayout *self, guint32 row);
/* The type of the rows that mark their instants, or NULL. */
const SlTrackType *sl_layout_get_ticking_type (const SlLayout *self);
gboolean sl_layout_has_states (const SlLayout *self);
/* "1,204 goroutines" for all slotted tracks. */
char *sl_layout_describe_tracks (const SlLayout *self);
guint sl_layout_count_hidden (const SlLayout *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlLayout, sl_layout_free)
