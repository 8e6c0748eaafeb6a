/* Packets are decoded in the file's order, since each sequence has a state, but the file is not in the order of time:
 *
 *     packets ─► events ─► sorter ─► pairs ─► sorter ─► file builder
 *
 * The numbers of fields are those of protos/perfetto/trace in Perfetto's source. */

#pragma once

#include "formats/perfetto/sl-perfetto-clocks.h"
#include "formats/perfetto/sl-perfetto.h"

#define PERFETTO_MOST_TRACKS 2000000
/* Counters' values in one event. */
#define PERFETTO_MOST_EXTRAS 8

enum
{
  PERFETTO_THREAD_ROW,
  PERFETTO_TICKING_THREAD_ROW,
  PERFETTO_SCHEDULED_THREAD_ROW,
  PERFETTO_ASYNC_ROW,
  PERFETTO_TICKING_ASYNC_ROW,
  PERFETTO_COUNTER_ROW,
  PERFETTO_CPU_ROW,
};

typedef enum
{
  PERFETTO_PLAIN_TRACK,
  PERFETTO_PROCESS_TRACK,
  PERFETTO_THREAD_TRACK,
  PERFETTO_COUNTER_TRACK,
  PERFETTO_THREAD_TIME_TRACK,
  PERFETTO_CPU_TRACK,
} PerfettoTrackSort;

typedef struct
{
  guint32 name, labels; /* numbers in the trace's texts */
  guint32 parent;       /* or SL_NONE */
  gint32 pid, tid;      /* 0 if it has none. A CPU's number is its tid */
  guint8 sort;
  guint8 is_incremental, has_fractions, has_states;
  guint8 is_alias; /* of its parent */

  /* Of a counter. */
  guint32 generation; /* of the sequence's state from which it has been counting */
  double unit, total, greatest;

  /* Of a CPU, as of a sequence. */
  guint32 stretch;
  gint64 last_time;

  /* While events are paired. */
  guint32 open;                /* its innermost open slice, or SL_NONE */
  guint32 row;                 /* its track in the trace, or SL_NONE. That of a process is its slots */
  guint32 gauge, run_callsite; /* each plus 1, or 0 */
} PerfettoTrack;

typedef enum
{
  PERFETTO_BEGIN,
  PERFETTO_END,
  PERFETTO_WHOLE, /* a slice with its end */
  PERFETTO_INSTANT,
  PERFETTO_READING,
  PERFETTO_FLOW,
  PERFETTO_FLOW_END,
  PERFETTO_SWITCH,
  PERFETTO_RUN, /* from one switch to the next */
} PerfettoRole;

typedef struct
{
  SlSortKey key; /* its time, its number in the file, and the place of its labels */
  union
  {
    gint64 thread_ns; /* of a begin or an end; negative if it does not tell */
    gint64 end;
    double value;
    guint64 flow;
  };
  guint32 callsite; /* of a switch, the track of the thread that comes, or SL_NONE */
  guint32 track;
  guint32 stretch;
  guint16 role;
  guint16 is_parent; /* of a slice, once it is paired */
} PerfettoEvent;

typedef struct
{
  guint32 number;
  guint32 stretch;    /* an index of the losses: it has lost nothing since that began */
  guint32 generation; /* of its state, among those of all sequences */
  gboolean has_packets, lacks_state;
  gint64 last_time;

  SlStringPool *texts; /* or NULL */
  SlIdMap interned;    /* by sort and ID, a number in those */
  SlIdMap callsites;   /* by a hash of interned IDs */
  guint64 clock;
  guint32 track;                   /* or SL_NONE */
  SL_VEC (guint32) extra_counters; /* tracks */
  gint64 legacy_us;
} PerfettoSequence;

typedef struct
{
  const SlReading *reading;
  SlLoadedTrace *loaded;
  GError *error;
  PerfettoClocks clocks;
  GString *key, *text;
  guint8 *unpacked; /* or NULL */

  SL_VEC (PerfettoSequence) sequences;
  SlIdMap sequences_by_id;
  guint32 n_generations;
  SL_VEC (gint64) losses; /* by stretch: the time after which its sequence lost packets, or G_MAXINT64 */

  SL_VEC (PerfettoTrack) tracks;
  SlIdMap by_uuid, by_thread, by_tid, by_pid, by_cpu;

  SlSorter *events;
  SlSorter *paired;
  gint64 n_events;
  SlRange time;

  SlIdMap unread; /* by the number of a packet's field, how many had it */
  guint64 n_unread_packets, n_unread_kernel_events, n_unread_events, n_typed_arguments;
  guint64 n_losses, n_skipped, n_untimed, n_damaged, n_unbegun, n_unended;
} Perfetto;

/* sl-perfetto.c */
/* The caller fills in the rest at once. */
PerfettoEvent *perfetto_add_event (Perfetto *self, PerfettoRole role, guint32 track, gint64 time);
/* Stretch 0 is of no sequence, and never ends. */
guint32 perfetto_begin_stretch (Perfetto *self);
/* The texts may be any bytes. */
guint32 perfetto_find_callsite (Perfetto *self, const char *category, const char *name);

/* sl-perfetto-packets.c */
gboolean perfetto_is_trace (const guint8 *head, gsize size);
void perfetto_read_packet (Perfetto *self, SlCursor packet, gboolean may_be_packed);
void perfetto_sequence_clear (PerfettoSequence *self);

/* The tables of InternedData, by their fields' numbers. */
typedef enum
{
  PERFETTO_CATEGORIES = 1,
  PERFETTO_NAMES = 2,
  PERFETTO_ANNOTATION_NAMES = 3,
  PERFETTO_SOURCE_LOCATIONS = 4,
  PERFETTO_ANNOTATION_TEXTS = 29,
} PerfettoTable;

/* Returns "" for one that it does not have. */
const char *perfetto_get_interned (const PerfettoSequence *self, PerfettoTable table, guint64 id);

/* sl-perfetto-tracks.c. Those that find a track add it if need be, and past the limit fail the reading. */
guint32 perfetto_find_track (Perfetto *self, guint64 uuid);
/* @pid is 0 if it is not known. */
guint32 perfetto_find_thread (Perfetto *self, gint32 pid, gint32 tid);
guint32 perfetto_find_process (Perfetto *self, gint32 pid);
guint32 perfetto_find_cpu (Perfetto *self, gint32 cpu);
guint32 perfetto_add_text (Perfetto *self, SlCursor text);
void perfetto_read_track (Perfetto *self, SlCursor descriptor);
guint32 perfetto_read_thread (Perfetto *self, SlCursor descriptor);
guint32 perfetto_read_process (Perfetto *self, SlCursor descriptor);
void perfetto_read_process_tree (Perfetto *self, SlCursor tree);

/* sl-perfetto-track-event.c. @time is negative if the packet has none. */
void perfetto_read_track_event (Perfetto *perfetto, PerfettoSequence *sequence, SlCursor bytes, gint64 time);

/* sl-perfetto-ftrace.c */
void perfetto_read_ftrace (Perfetto *self, SlCursor in);

/* sl-perfetto-replay.c */
SlSorter *perfetto_new_paired_sorter (const SlReading *reading);
/* For one whose end is known at once. */
void perfetto_add_run (Perfetto *perfetto, guint32 cpu, guint32 thread, SlRange time);
gboolean perfetto_play (Perfetto *perfetto, GError **error);
