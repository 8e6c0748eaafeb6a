/* libspanlight reads traces of any size in bounded memory, in every format that Spanlight opens.
 *
 * All that this header declares keeps working in every later release. Build with
 * `pkg-config --cflags --libs spanlight`.
 *
 * Times are nanoseconds from the trace's start, and texts are valid UTF-8. What a "get" returns is borrowed from its
 * object; what a "dup" returns is the caller's to free. A function that takes a GError blocks until it is done, and
 * its error's message names the cause. Several threads may use one trace. */

#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

/* Traces */

typedef struct _SpanlightTrace SpanlightTrace;

/* @path is a file, which may be compressed with gzip, zstd or zip, or "-" for standard input. The format is found
 * from the content. */
SpanlightTrace *spanlight_trace_open (const char *path, GCancellable *cancellable, GError **error);
void spanlight_trace_free (SpanlightTrace *self);

/* As spanlight-cli info prints it, such as go-trace or nettrace. Later releases have more. */
const char *spanlight_trace_get_format (SpanlightTrace *self);

/* Sentences on all that is lost or odd in the trace: show them beside any figure. It reads the whole trace, unless
 * statistics have. */
GStrv spanlight_trace_dup_warnings (SpanlightTrace *self, GCancellable *cancellable, GError **error);

/* Statistics */

typedef struct _SpanlightStats SpanlightStats;

/* As a row of `spanlight-cli stats`. Later releases may append members, so only use it through a pointer. */
typedef struct
{
  const char *key;
  guint64 count; /* of complete spans, which all the times are of */
  guint64 incomplete;
  gint64 total_ns; /* G_MAXINT64 if it is more, like the next */
  gint64 self_ns;
  gint64 min_ns;
  gint64 max_ns;
  gint64 mean_ns;
  gint64 p50_ns;
  gint64 p90_ns;
  gint64 p99_ns;
  gboolean percentiles_exact; /* otherwise they are within 1% */
  gboolean is_rest;           /* the row of all keys after the first 100,000 */
} SpanlightStatsRow;

/* The three texts are as --kind, --by and --workload take them. NULL stands for "region", "name" and "auto". */
SpanlightStats *spanlight_trace_compute_stats (SpanlightTrace *self, const char *kind, const char *by,
                                               const char *workload, GCancellable *cancellable, GError **error);
void spanlight_stats_free (SpanlightStats *self);
/* The greatest total comes first. Returns NULL past the last. */
const SpanlightStatsRow *spanlight_stats_get_row (SpanlightStats *self, guint index);

/* Events
 *
 * A callsite is one kind of event. A consumer is asked about each callsite once, and answers with a handler or with no
 * interest. An event then costs one call of its handler, and its payload is only decoded if the handler asks. */

typedef struct _SlEventCallsite SpanlightCallsite;
typedef struct _SlEvent SpanlightEvent;

/* @event is only valid during the call. */
typedef void (*SpanlightHandler) (const SpanlightEvent *event, gpointer handler_data);

/* Returns NULL for no interest. @callsite is only valid during the call. @handler_data begins as @user_data, and may
 * be set to something of this callsite's own. */
typedef SpanlightHandler (*SpanlightConsumer) (const SpanlightCallsite *callsite, gpointer *handler_data,
                                               gpointer user_data);

/* Passes every event to its callsite's handler, on the calling thread. Segments come in order, but the events inside
 * one are not sorted by time. Memory is bounded, so after 100,000 callsites the answers are forgotten, and the
 * consumer may be asked again. */
gboolean spanlight_trace_dispatch (SpanlightTrace *self, SpanlightConsumer consumer, gpointer user_data,
                                   GCancellable *cancellable, GError **error);

/* As `spanlight-cli events` gives it: "Shop-Server/3", "log/slow". */
const char *spanlight_callsite_get_key (const SpanlightCallsite *self);
/* "RequestStart" and "Shop-Server". Either may be empty. */
const char *spanlight_callsite_get_name (const SpanlightCallsite *self);
const char *spanlight_callsite_get_provider (const SpanlightCallsite *self);

gint64 spanlight_event_get_time (const SpanlightEvent *self);
/* "Thread 12", or empty. */
char *spanlight_event_dup_track (const SpanlightEvent *self);

/* Both are of the type a{sv}. A value is b, x, t, d or s; an array is av, an object a{sv}, and JSON's null an empty mv.
 * Bytes are a text of hexadecimal digits. */
GVariant *spanlight_event_dup_fields (const SpanlightEvent *self);
GVariant *spanlight_event_dup_labels (const SpanlightEvent *self);

typedef enum
{
  SPANLIGHT_TRAIT_OPCODE,
  SPANLIGHT_TRAIT_LEVEL,
  SPANLIGHT_TRAIT_KEYWORDS,
  SPANLIGHT_TRAIT_VERSION
} SpanlightTrait;

/* Gives the event's own value if it has one, and else its callsite's. Returns FALSE if its format has none. */
gboolean spanlight_event_get_trait (const SpanlightEvent *self, SpanlightTrait trait, guint64 *value);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SpanlightTrace, spanlight_trace_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (SpanlightStats, spanlight_stats_free)

G_END_DECLS
