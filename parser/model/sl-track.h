#pragma once

#include "model/sl-span.h"

typedef enum
{
  SL_TRACK_HIDDEN,        /* its spans are counted, but have no row */
  SL_TRACK_SLOTTED,       /* one of many that come and go. They share rows, in groups named by their lifetime spans */
  SL_TRACK_FIXED,         /* spans, in a row of its own */
  SL_TRACK_PAUSES,        /* like the last; its spans stop the whole program, and are painted behind all rows */
  SL_TRACK_GAUGE,         /* measured values */
  SL_TRACK_STATE_COUNTER, /* how many tracks are in certain states, worked out from their spans */
} SlTrackShape;

/* How the regions of a track add up to wall time. */
typedef enum
{
  SL_WORK_OF_TREES,  /* each outermost region is a piece of work, whatever else is open */
  SL_WORK_OF_THREAD, /* each instant counts once, even where outermost regions overlap */
  SL_WORK_NONE,      /* they are the lifetimes of things, such as promises */
} SlTrackWork;

#define SL_MAX_SERIES 2

typedef struct
{
  const char *title;
  guint states; /* those that a state counter counts, as bits. No two series share one */
} SlSeries;

/* What a format says of one type of its tracks. Texts are translated where they are shown. */
typedef struct
{
  SlTrackShape shape;
  SlKind kind; /* of the spans that nest in its lanes */
  SlTrackWork work;
  gboolean starts_collapsed;
  gboolean has_events;   /* it marks its instants, and its states are only the few that were recorded */
  gboolean has_states;   /* of a type whose tracks have names; others have them if they are slotted */
  gboolean is_numbered;  /* its name has its ID, though it is not slotted */
  gboolean has_process;  /* which is the upper half of its ID */
  guint8 trackless_type; /* of the slots for the spans that begin on it but belong to no track */
  gboolean in_bytes;     /* the unit of a gauge */
  const char *title;     /* "Goroutine" */
  const char *singular;  /* "goroutine" and "goroutines", to count those of a slotted type */
  const char *plural;
  const char *group; /* of its row, if that has a heading; for a slotted type, of tracks whose lifetime has no name */
  SlSeries series[SL_MAX_SERIES];
  const char *tick_titles[3]; /* for the legend: of its plain instants, its warnings and its faint ones, or NULL */
  /* If not NULL, its spans show a label beside their names: the first of these keys, or else their own first. */
  const char *const *telling_keys;
  const char *searched_key;           /* of a label that a search finds as it does a name, or NULL */
  gboolean has_only_telling_captions; /* and never a span's own first label */
  gboolean is_named_by_label;         /* an inner span shows its caption first */
} SlTrackType;

/* Fills in both words, and lets xgettext find them. */
#define SL_COUNTED(one, many) .singular = (one), .plural = (many)

/* A track of an unsegmented format, which has a name and a row of its own. It lives as long as the store. */
typedef struct
{
  const char *name;
  const char *remark; /* a second line, or NULL */
  gint64 rank;        /* the lowest comes first in its group */
  guint32 pid;        /* of a process's track */
  guint8 type;
  guint8 indent;      /* where the tracks form a tree */
  guint8 decimals;    /* of a gauge, whose values are so many powers of ten too great */
  const char *group;  /* in place of its type's, or NULL. Such groups come in the order of their lowest ranks */
  gboolean has_spans; /* only in a segment file */
} SlNamedTrack;

/* A track's part in one segment. */
typedef struct
{
  guint64 id;
  guint8 type; /* an index into the format's track types */
  guint8 born_here;
  guint8 dies_here;
  gint64 first_time; /* of its first event here */
  gint64 death;
  /* Where its spans, edges and strays begin in the segment's arrays. They end where the next track's begin. */
  guint32 first_span[SL_N_KINDS];
  guint32 first_edge;
  guint32 first_stray;
  guint32 first_clue;

  guint32 title; /* if not 0, a callsite whose name is the track's, and whose reason is its group's */
  /* From the link. */
  guint32 row;
  guint64 serial;            /* unique in the trace, which `id` need not be */
  const SlNamedTrack *named; /* or NULL */
  gboolean has_requests;
  gint64 unsettled; /* if so, a later segment may still add one that begins at this time; or it is G_MAXINT64 */
} SlTrack;

/* As many as a double of the magnitude @greatest holds. */
guint8 sl_gauge_choose_decimals (double greatest, gboolean has_fractions);

/* "Goroutine 23", "Heap". @named may be NULL. */
char *sl_track_describe (const SlTrackType *type, guint64 id, const SlNamedTrack *named);
/* "Goroutine 23 in a.trace". Takes @name. @file may be NULL. */
char *sl_track_name_add_file (char *name, const char *file);
