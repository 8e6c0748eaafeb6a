/* A boot is read in steps, each in a file of its own and each adding to one Tslog:
 *
 *   parse      lines to records and process rows
 *   clock      ticks to nanoseconds
 *   threads    records to regions, waits and holds
 *   processes  rows to a tree of spans
 *   path       all of those to the boot path and its phases */

#pragma once

#include "formats/common/sl-format.h"
#include "ingest/sl-boot-path.h"

enum
{
  TSLOG_TRACK_THREAD = SL_PATH_N_TRACKS,
  TSLOG_TRACK_PROCESS
};

typedef enum
{
  TSLOG_ENTER,
  TSLOG_EXIT,
  TSLOG_THREAD,
  TSLOG_EVENT,
  TSLOG_N_TYPES
} TslogType;

/* Stamps are ticks until the clock has converted them. Texts are numbers in the whole trace's. */
typedef struct
{
  guint64 stamp;
  guint32 text;
  guint32 address : 30; /* an index into the addresses */
  guint32 type : 2;
} TslogRecord;

typedef struct
{
  guint64 fork;
  guint64 exit;
  guint32 pid;
  guint32 ppid;
  guint32 exec;
  guint32 namei;
  gboolean has_exited;
  /* Indexes of processes, which are also those of their spans. */
  guint32 first_child;
  guint32 next_sibling;
} TslogProcess;

/* From `time` on, a thread's innermost open region is `top`, or none if that is SL_NONE. */
typedef struct
{
  gint64 time;
  guint32 top;
  gboolean is_cut; /* there are deeper ones, too deep for the path */
} TslogStep;

/* One use of an address. */
typedef struct
{
  guint32 address;
  guint32 name;  /* SL_NONE without a THREAD record */
  guint32 track; /* SL_NONE until it has something to show */
  gint64 birth;  /* 0 without a THREAD record */
  gint64 last_time;
  guint32 top;
  guint32 depth;
  SL_VEC (TslogStep) steps; /* the first is at time 0 */
  SL_VEC (guint32) waits;
} TslogThread;

/* A record's place among all. Equal stamps are common, and the file's order then decides. */
typedef struct
{
  gint64 time;
  guint32 record;
  guint32 step; /* of its thread */
} TslogMoment;

typedef struct
{
  guint32 thread;
  guint32 topic;
  TslogMoment begin;
  TslogMoment end; /* its record is SL_NONE if there is no UNWAIT */
  /* A thread may wait a second at a time, and then all those waits are blamed as one. */
  guint32 first;        /* of those, as an index */
  TslogMoment last_end; /* in the first: that of the last */
} TslogWait;

typedef struct
{
  guint32 thread;
  guint32 topic;
  gint64 begin;
  TslogMoment release;
} TslogHold;

typedef struct
{
  SlLoadedTrace *loaded;

  /* parse */
  SL_VEC (TslogRecord) records;
  SL_VEC (guint64) addresses;
  SL_VEC (TslogProcess) processes; /* by fork, once the clock has run */
  guint64 tick_rate;
  guint32 main_record; /* these two are SL_NONE if there is no such thing */
  guint32 loader_address;
  gboolean is_netbsd;

  /* clock */
  SlRange loader_time; /* of the stamps of each part; empty if it has none */
  SlRange kernel_time;
  SlRange table_time;
  gint64 kernel_start; /* the stamp of its first record */

  /* threads; indexes are SL_NONE if there is no such thread */
  SL_VEC (TslogThread) threads;
  SL_VEC (TslogWait) waits; /* in the order of their beginnings */
  SL_VEC (TslogHold) holds;
  guint32 loader;
  guint32 main;
  guint32 init;
  gint64 init_start;
  gint64 init_end; /* negative without EXIT start_init */
  gboolean init_mounts_root;

  /* processes */
  guint32 rc;
} Tslog;

SlEvidence tslog_recognise (const char *line);
gboolean tslog_parse (Tslog *self, const SlReading *reading, GError **error);
gboolean tslog_set_clock (Tslog *self, guint64 given_rate, GError **error);
void tslog_pair_threads (Tslog *self);
/* Gives the thread a track if it has none. */
guint32 tslog_get_track (Tslog *self, guint32 index);
void tslog_add_processes (Tslog *self);
gboolean tslog_write_path (Tslog *self, GError **error);

static inline const char *
tslog_text (const Tslog *self, guint32 number)
{
  return sl_string_pool_get (self->loaded->texts, number);
}

/* What follows @prefix in @text, or NULL if it does not begin so. */
static inline const char *
tslog_after (const char *text, const char *prefix)
{
  return strncmp (text, prefix, strlen (prefix)) == 0 ? text + strlen (prefix) : NULL;
}
