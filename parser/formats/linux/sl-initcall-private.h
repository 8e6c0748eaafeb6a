/* A boot is read in three steps, each in a file of its own: lines to records, records to spans, spans to the path. */

#pragma once

#include "formats/common/sl-format.h"
#include "formats/linux/sl-linux-log.h"
#include "ingest/sl-boot-path.h"
#include "io/text/sl-timestamp.h"

enum
{
  INITCALL_TRACK = SL_PATH_N_TRACKS,
  LINUX_LOG_TRACK,
  LINUX_N_TRACK_TYPES
};

#define LINUX_TRACK_TYPES                                                                                              \
  SL_PATH_TRACK_TYPES, [INITCALL_TRACK] = { .shape = SL_TRACK_FIXED, .group = N_ ("Threads") },                        \
                       [LINUX_LOG_TRACK] = LINUX_LOG_TRACK_TYPE

typedef enum
{
  INITCALL_CALLING,
  INITCALL_RETURN,
  INITCALL_PROBE,
  INITCALL_RUN,
  INITCALL_BANNER,
  INITCALL_N_TYPES,
} InitcallType;

/* Texts are numbers in the whole trace's, and 0 where the line has none. */
typedef struct
{
  InitcallType type;
  guint32 name;
  guint32 module;
  guint32 thread;
  guint32 pid;
  guint32 result;
  gint64 stamp; /* negative if it has none */
  gint64 reported_ns;
  guint64 line;
} InitcallRecord;

/* The records of one boot. */
typedef struct
{
  SL_VEC (InitcallRecord) records;
  guint32 version;
  gboolean has_banner;
  gboolean has_span;
  gboolean has_stamp;
  gboolean has_late_stamps; /* they tell when the journal read each line */
  gint64 wall_clock;        /* of its banner, if its stamps are of that clock; otherwise 0 */
  SlTimestamps stamps;
  gint64 sum_of_deltas; /* where each stamp is the time since the line before */
  gboolean has_deltas;
  SlLineTally dated; /* among those, later lines that have a date instead */
  SlLineTally dated_among_records;
  guint64 n_dropped;
  SL_VEC (guint32) drops; /* how many records came before each loss */
  SlLineTally damaged;
  LinuxLog log;
  gboolean has_systemd;
} InitcallBoot;

/* A span, in the order in which spans close. Those that never do come last. */
typedef struct
{
  const InitcallRecord *record; /* that closes it, or else opens it */
  gint64 start;
  gint64 end;
  guint32 pid;
  guint32 parent;
  guint32 span; /* its index among the trace's regions */
} InitcallCall;

typedef struct
{
  SlLoadedTrace *loaded;
  InitcallBoot present; /* whose lines are being read */
  InitcallBoot boot;    /* the last that had a span */
  guint n_boots;        /* that had one */
  gboolean is_stamped;
  gint64 origin; /* the trace's time at which the kernel's is 0 */
  SL_VEC (InitcallCall) calls;
  guint32 n_complete;
  SL_VEC (guint32) by_start; /* indexes of all calls, parents first */
  gint64 handover;           /* from the kernel to userspace */
} Initcall;

SlEvidence initcall_recognise (const char *text);
gboolean initcall_parse (Initcall *self, const SlReading *reading, GError **error);
void initcall_boot_clear (InitcallBoot *self);
void initcall_clear (Initcall *self);

/* The two halves of parsing, for a reader that has its own lines. The first returns whether @text was a call or a
 * return. */
gboolean initcall_take_line (Initcall *self, const char *text, const SlLines *lines);
void initcall_end_lines (Initcall *self);

gboolean initcall_add_spans (Initcall *self, GError **error);

/* Puts the calls on a boot path. */
typedef struct
{
  Initcall *initcall;
  SlPath *path;
  guint n_started;
  /* Of the calls that have started, those that close last; or SL_NONE. */
  guint32 last_initcall;
  guint32 last_probe;
  guint32 *last_children;
} InitcallSweep;

InitcallSweep initcall_sweep_new (Initcall *initcall, SlPath *path);
void initcall_sweep_clear (InitcallSweep *self);

/* Writes the path up to @until, with the calls of that time under @root. */
void initcall_sweep_run (InitcallSweep *self, const SlPathFrame *root, gint64 until);

gboolean initcall_write_path (Initcall *self, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Initcall, initcall_clear)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (InitcallSweep, initcall_sweep_clear)

static inline const char *
initcall_text (const Initcall *self, guint32 number)
{
  return sl_string_pool_get (self->loaded->texts, number);
}
