/* A boot is read in three steps, each in a file of its own: lines to records, records to spans, spans to the path. */

#pragma once

#include "formats/common/sl-format.h"
#include "ingest/sl-boot-path.h"
#include "io/sl-timestamp.h"

enum
{
  INITCALL_TRACK = SL_PATH_N_TRACKS
};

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
  InitcallBoot boot;
  gboolean is_stamped;
  SL_VEC (InitcallCall) calls;
  guint32 n_complete;
  SL_VEC (guint32) by_start; /* indexes of all calls, parents first */
  gint64 handover;           /* from the kernel to userspace */
} Initcall;

SlEvidence initcall_recognise (const char *text);
gboolean initcall_parse (Initcall *self, const SlReading *reading, GError **error);
void initcall_boot_clear (InitcallBoot *self);
gboolean initcall_add_spans (Initcall *self, GError **error);
gboolean initcall_write_path (Initcall *self, GError **error);

static inline const char *
initcall_text (const Initcall *self, guint32 number)
{
  return sl_string_pool_get (self->loaded->texts, number);
}
