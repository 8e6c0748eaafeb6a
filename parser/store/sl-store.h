/* An open trace: its table of segments, the link, the index and the cache. Any thread may use it.
 *
 * Opening starts the scan, and returns at once. Nothing is decoded until a pass (sl-pass.h) goes over the segments,
 * which also links them; after that, any one can be had by its index.
 *
 * The table also holds closing segments, without bytes, at the trace's end and before each loss. Their spans are
 * those that were still open there.
 *
 * A finished link is kept in the user's cache folder, and a second opening of the same file begins with it.
 *
 * An unsegmented format is read to its end as it is opened. Its segments are then all linked.
 *
 * Several traces of one format can be opened as one. Each is then a subtrace, with its own rows and its times moved to
 * where its wall clock puts it. The table has all segments of one and then those of the next, so it is in the order of
 * time only within a subtrace.
 *
 * A store is live while it follows a trace that is still being written. Passes then end with the segments that there
 * are, unless they ask to follow too. */

#pragma once

#include "formats/sl-formats.h"
#include "io/sl-block-file.h"
#include "io/sl-input.h"
#include "store/link/sl-rows.h"
#include "store/link/sl-symbols.h"

typedef struct _SlStore SlStore;

/* As the kinds of a store that will be asked about no spans. */
#define SL_NO_KINDS (1u << SL_N_KINDS)

/* Zero means the default. No answer depends on the first three. */
typedef struct
{
  guint64 memory; /* the budget for decoded segments and tables */
  guint64 segment_size;
  guint jobs;                    /* decoding threads */
  guint kinds;                   /* of spans that will be asked about. Tracks get rows only with SL_KIND_LIFETIME */
  const char *const *label_keys; /* the only labels that will be asked about, up to a NULL */
  gboolean tells_tracks_apart;   /* spans that belong to no track get their slots, even without that kind */
  gboolean infers_jobs;          /* the jobs of workers' loops are regions, as requests are */
  gboolean is_hurried; /* a trace that is being written is read before enough has come to know how: see is_misread */
  gboolean never_combines;   /* files that are not parts of one trace are refused */
  gboolean no_cache;         /* neither read nor write the user's cache folder */
  guint64 tick_rate;         /* in hertz, for a trace that states none */
  gboolean never_jumps;      /* only passes will read it, and they are faster with larger segments */
  gboolean starts_paused;    /* background passes take one segment and the scan finds a few, until sl_store_resume() */
  guint64 disk_cache_limit;  /* of all that is kept in the cache folder */
  guint64 most_segment_size; /* for an answer that is many times as large as the segments that it decodes */
  const SlRange *time; /* if only this will be asked about, more of the kept links can serve. It is read at opening */
} SlStoreOptions;

/* How several files lie to each other. */
typedef enum
{
  SL_FILES_TOGETHER, /* they are one trace, or were recorded at the same time */
  SL_FILES_UNCLEAR,
  SL_FILES_APART, /* by a day or more */
} SlFilesRelation;

typedef struct
{
  gint64 offset;     /* where its own time 0 lies */
  gint64 correction; /* what the user has added to its clock */
  gint64 wall_clock; /* of its own time 0, without that; 0 if unknown */
  /* Its segments are from the first up to the other. Each is G_MAXUINT until the scan has come so far. */
  guint first_segment, end_segment;
  SlRange time;
  gint64 sample_period; /* as the gaps between its CPU samples show once it is scanned; 0 if they show none */
  guint n_processors;   /* the most that its linked segments tell of, or 0 */
  guint64 n_bytes;
  gboolean truncated;
  const char *name; /* of its file, unique in the store. It is NULL if there is only one */
} SlSubtrace;

static inline gint64
sl_subtrace_get_duration (const SlSubtrace *self)
{
  return sl_range_is_empty (self->time) ? 0 : self->time.to - self->offset;
}

typedef struct
{
  guint n_subtraces;
  guint n_combined;         /* files that were opened as one though each is a trace or a profile by itself; or 0 */
  SlFilesRelation relation; /* of those, once it is scanned */
  gboolean is_live;
  gboolean is_misread; /* in the hurry. Its inputs must be opened again without that option */
  guint n_units;       /* the format's own, that were found whole */
  guint n_segments;
  guint n_linked;
  gboolean is_scanned;
  gboolean is_linked;      /* wholly */
  gboolean has_index;      /* what was read of it can be kept for a later opening */
  gboolean is_restored;    /* that was kept from an earlier opening */
  gboolean is_import_kept; /* it is of an unsegmented format, and the next opening need not read it */
  gboolean is_in_memory;   /* all of it, whatever the budget */
  gboolean lacks_events;
  gboolean truncated;
  gboolean has_loss;
  gboolean guesses_rate;    /* the first warning says so */
  gboolean uses_given_rate; /* its times depend on the tick rate that the user gave */
  guint64 assumed_rate;     /* that one, or the guess that stands in for it; 0 if the trace states its own */
  guint n_routine_warnings; /* the last ones, which most healthy traces have too */
  SlRange time;             /* exact once it is linked */
  gint64 duration;          /* as the format defines it, which may leave out some of that time */
  gint64 wall_clock;        /* of time 0, in nanoseconds since 1970; 0 if unknown */

  guint64 n_bytes;       /* of the units that were found; of a segment file, so many for each span */
  guint64 n_lost_events; /* as far as they can be counted */
  guint64 n_tracks;      /* slotted ones, linked so far. Some may be left out unless lifetimes are wanted */
  guint64 n_decoded;     /* times that a segment was decoded for the cache */
  gsize cache_used;
  gsize cache_budget;
} SlStoreStatus;

/* @inputs are SlInput: files of one format, or a folder with those or with a build. */
SlStore *sl_store_open (GPtrArray *inputs, const SlStoreOptions *options, GCancellable *cancellable, GError **error);
/* Only the first few megabytes, as if the file ended there. It fails with SL_ERROR_ABSENT unless the file is far longer
 * and must be read to its end before any of it can be shown. */
SlStore *sl_store_open_beginning (SlInput *input, const SlStoreOptions *options, GCancellable *cancellable,
                                  GError **error);
/* Takes @source. Its format is detected unless @format is given. */
SlStore *sl_store_open_source (SlSource *source, const SlFormat *format, const SlStoreOptions *options,
                               GCancellable *cancellable, GError **error);
SlStore *sl_store_ref (SlStore *self);
void sl_store_unref (SlStore *self);

const SlFormat *sl_store_get_format (SlStore *self);
const char *sl_store_get_version (SlStore *self);
/* Says why the time in any of @states, which are bits, is only a lower bound; or returns NULL. */
const char *sl_store_describe_undercount (SlStore *self, guint states);
/* "FreeBSD boot", and what its times are counted from: "Since power-on". Both may be empty. */
const char *sl_store_get_title (SlStore *self);
const char *sl_store_get_origin (SlStore *self);
/* The track that has @row to itself for the whole trace, or NULL. */
const SlNamedTrack *sl_store_get_named_track (SlStore *self, guint32 row);
/* It is zeroed unless the trace is a boot. */
const SlBootFacts *sl_store_get_boot_facts (SlStore *self);

/* It is zeroed unless the trace is a build. */
const SlBuildFacts *sl_store_get_build_facts (SlStore *self);
/* What can be added up by stack, up to a zeroed one. */
const SlValue *sl_store_get_values (SlStore *self);

/* NULL unless the trace is one. */
const SlProfile *sl_store_get_profile (SlStore *self);

/* For what is worked out from the trace, and is too large to hold. */
SlBlockFile *sl_store_new_block_file (SlStore *self);
/* Whether the answers of reducers that have names go to the user's cache folder. */
gboolean sl_store_keeps_answers (SlStore *self);
/* The same for answers of which a trace may have many. Those of a small one would only crowd the folder. */
gboolean sl_store_is_worth_keeping (SlStore *self);
/* Keeps an answer that is no reducer's. @name must tell all that it depends on. */
void sl_store_keep_answer (SlStore *self, const char *name, const GString *answer);
/* Returns NULL if there is none. */
GBytes *sl_store_find_answer (SlStore *self, const char *name);
/* Whether a later opening would find it, and the link that it needs. */
gboolean sl_store_has_answer (SlStore *self, const char *name);
/* The answer that this store has kept, or any other of the same trace; or NULL. It need not
 * wait for the link, but the rows and the segments that it names may be other ones. */
GBytes *sl_store_borrow_answer (SlStore *self, const char *name);
/* The budget that lets so many threads decode, within bounds. */
guint64 sl_store_choose_memory (guint jobs);
void sl_store_resume (SlStore *self);
/* Changes the budget that it was opened with. */
void sl_store_set_memory (SlStore *self, guint64 memory);
SlStoreStatus sl_store_get_status (SlStore *self);
/* Sentences on all that was lost or odd so far, losses first. */
GStrv sl_store_dup_warnings (SlStore *self);
/* What the trace says of itself: a title, a value, a title and so on. */
GStrv sl_store_dup_facts (SlStore *self);
/* Whether the frames of its stacks have their names yet. */
gboolean sl_store_knows_names (SlStore *self);
/* Those of the subtrace that has this segment, as far as it is linked. */
SlSymbols *sl_store_get_symbols (SlStore *self, guint segment);
/* SlRange: where data is missing. A fault at one instant has no length. */
GArray *sl_store_dup_losses (SlStore *self);
/* SlRow, by number. Sets @groups to the names of their groups. */
GArray *sl_store_dup_rows (SlStore *self, GStrv *groups);

/* Subtraces, which are in the order of their starts */

SlSubtrace sl_store_get_subtrace (SlStore *self, guint subtrace);
/* The same, once the scan has passed it. */
gboolean sl_store_await_subtrace (SlStore *self, guint index, SlSubtrace *subtrace, GCancellable *cancellable,
                                  GError **error);
/* The first and the last of its segments that are linked. It is empty if none is. */
SlRange sl_store_get_linked_segments (SlStore *self, guint subtrace);
guint sl_store_find_subtrace_of_row (SlStore *self, guint32 row);
guint sl_store_find_subtrace_of_segment (SlStore *self, guint index);
/* Moves a subtrace by @ns from where its clock puts it, from the next opening on and wherever it is opened with others.
 */
gboolean sl_store_correct_subtrace (SlStore *self, guint subtrace, gint64 ns, GError **error);

/* Following */

/* Whether its format can be read while it is written. */
gboolean sl_store_can_follow (SlStore *self);
/* Makes it live, unless its trace has ended. A pass that follows does so too, once it has to wait for the writer. */
void sl_store_go_live (SlStore *self);
/* Takes the trace to end with the segments that there are. */
void sl_store_stop_following (SlStore *self);

/* Segments */

/* Empties @segment, and makes it the one with this index. */
void sl_store_reset_segment (SlStore *self, SlSegment *segment, guint index);

typedef struct
{
  SlRange time;
  gboolean begins_unit;
  gboolean follows_flush;
  gboolean is_decoded; /* it is in the cache now */
} SlSegmentState;

/* Returns FALSE if the segment has no events, or the format is unsegmented. */
gboolean sl_store_get_segment_state (SlStore *self, guint index, SlSegmentState *state);
/* SlSegmentState, for the segments that have events. It is empty for an unsegmented format. */
GArray *sl_store_dup_segment_states (SlStore *self);
/* The times of a segment's own events: exact once it is linked, and empty if it has none. */
SlRange sl_store_get_segment_time (SlStore *self, guint index);

/* A time that holds all of a segment's events and, once it is linked, all spans that it counts. */
SlRange sl_store_get_segment_reach (SlStore *self, guint index);
/* Waits until the scan has found the segment, or has ended. A live store waits only for its first. */
gboolean sl_store_await_segment (SlStore *self, guint index, gboolean *exists, GCancellable *cancellable,
                                 GError **error);
/* A linked segment, from the cache or else decoded again. */
SlSegment *sl_store_get_segment (SlStore *self, guint index, GCancellable *cancellable, GError **error);
/* The same if it is in the cache, otherwise NULL. */
SlSegment *sl_store_get_cached_segment (SlStore *self, guint index);
/* A segment that the link has not reached, laid out alone: its rows are guessed, and spans stop at its edges. */
SlSegment *sl_store_guess_segment (SlStore *self, guint index, GCancellable *cancellable, GError **error);
/* A segment of the spans that are open in @rows as far as the link has come. */
SlSegment *sl_store_peek_open (SlStore *self, const guint32 *rows, guint n_rows);

gboolean sl_store_dispatch (SlStore *self, guint index, SlEventConsumer consumer, gpointer data, GError **error);
/* The same, but it may leave out all events that are no samples. */
gboolean sl_store_dispatch_samples (SlStore *self, guint index, SlEventConsumer consumer, gpointer data,
                                    GError **error);
/* SlNamedFlow: those that leave or reach a region. */
GArray *sl_store_find_flows (SlStore *self, guint32 row, int depth, SlRange span, GError **error);
/* SlFrame, leaf first, named as far as the symbols are known. */
GArray *sl_store_read_stack (SlStore *self, const SlSpan *span, GError **error);
/* The same, with no name looked up for an address. */
GArray *sl_store_read_addresses (SlStore *self, const SlSpan *span, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlStore, sl_store_unref)
