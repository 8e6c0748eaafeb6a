/* The values of a view state (sl-view-state.h). */

#pragma once

#include "analysis/events/sl-event-page.h"
#include "analysis/query/sl-brush.h"
#include "analysis/query/sl-query.h"
#include "analysis/stacks/sl-flame.h"
#include "paint/timeline/sl-scene.h"

typedef enum
{
  SL_PAGE_TIMELINE,
  SL_PAGE_FLAME,
  SL_PAGE_WORKLOADS,
  SL_PAGE_EVENTS,
  SL_PAGE_COMPARE,
  SL_PAGE_OVERVIEW,
  SL_N_PAGES
} SlPage;

/* "timeline" */
extern const char *const sl_page_names[SL_N_PAGES];
/* Returns SL_N_PAGES for any other name. */
SlPage sl_page_from_name (const char *name);

/* Parts the names of a focus. No text holds it. */
#define SL_FOCUS_SEPARATOR "\xff"

/* The split of allocations and exceptions by their types. */
#define SL_SPLIT_BY_TYPE "type"
#define SL_SPLIT_BY_LIBRARY "library"
#define SL_SPLIT_BY_FILE "file"

/* What the flame graph is asked. Its texts are interned, and NULL where nothing is chosen. */
typedef struct
{
  const char *value; /* an ID */
  const char *split; /* as --by spells it */
  const char *track;
  guint64 block_rate;
  const char *hidden; /* a pattern */
  gboolean collapses_recursion;
  gboolean shows_idle; /* threads, and async plumbing */
  SlFlameMode mode;
  const char *focus;    /* as for sl_flame_new() */
  const char *function; /* that is selected */
} SlFlameChoice;

/* What the rows of Workloads and Compare are. */
typedef struct
{
  const SlSubject *subject;
  SlBy by[SL_MAX_LEVELS];
} SlRowChoice;

/* What Compare is asked, besides its rows. */
typedef struct
{
  double threshold;  /* as a share */
  const char *value; /* of two traces: the ID of that by whose stacks they are compared, or NULL for their spans */
} SlCompareChoice;

/* Its texts are interned. */
typedef struct
{
  SlPage page; /* SL_N_PAGES until the trace's format is known */
  SlRange view;
  SlRange range; /* empty if there is none */
  SlSpanRef selection;
  gboolean has_event; /* the selection is this event, and may also be its place on the timeline */
  SlEventKey event;
  gint64 cursor;       /* the time that was last gone to, or SL_NO_CURSOR */
  gboolean hides_idle; /* the rows on which nothing happens in the range */
  /* The line at the top of the timeline, and how far it is scrolled out. These have no property. */
  guint32 top_group;
  guint32 top_row;
  double top_offset;
  /* Of a boot. */
  gint64 boot_end; /* 0 unless it was moved */
  gboolean shows_firmware;
  guint32 chosen_row; /* that was last pointed at, if no span is selected; or SL_NONE */
  gint64 path_time;   /* in the chosen step, while the timeline shows the selection's critical path; or SL_NO_CURSOR */
  SlFlameChoice flame;

  SlWake wake; /* that was last followed to its waker. It has no name */

  SlRowChoice rows; /* without a subject until some are chosen */
  const char *row;  /* the key of the selected one, or NULL */
  SlBrush brush;    /* of that row */
  /* Back and Forward leave these as they are. */
  SlColouring colouring;
  SlOrder order;
  gboolean is_comparing;
  gboolean is_side_a;
  const char *search; /* or NULL */
  gboolean only_matches;
  SlCompareChoice comparing;
  SlRange listed; /* the time of the events that the list shows, or empty */
} SlViewValues;
