/* The spans of a query in a few bytes each, by their keys. One pass writes it to a file, and from then on the spans of
 * any row are found without decoding the trace. */

#pragma once

#include "analysis/query/sl-query.h"
#include "analysis/query/sl-span-list.h"
#include "store/sl-pass.h"

/* Immutable and shared. */
typedef struct _SlSpanTable SlSpanTable;

/* It is borrowed from the table, until the next one. */
typedef struct
{
  const char *key;
  gboolean begins_run; /* those that follow it have the same key, until the next that begins one */
  gboolean matches;    /* the table's filter, if it has one */
  SlSpanRef place;
  gint64 inner_ns;
  guint flags; /* of being incomplete */
  int depth;
  SlCallsite *callsite;
  guint64 id;     /* of a task */
  gint64 busy_ns; /* negative if it does not tell */

  /* Of its track. */
  guint64 serial;
  guint64 track_id;
  const SlTrackType *track_type;
  const char *track_name; /* NULL if the two above give it */
} SlTableSpan;

/* @filter marks some of the spans, and may be NULL. If @key is not NULL, the table may have only that row. */
SlSpanTable *sl_span_table_new (SlStore *store, const SlQuery *query, SlFilter *filter, const char *key,
                                const SlPass *base, GCancellable *cancellable, GError **error);
/* Returns a reducer for a pass that is run anyway, after which a table of @query without a filter needs no pass of its
 * own. It returns NULL if the store could not keep that table. */
SlReducer *sl_span_table_prepare (SlStore *store, const SlQuery *query);
/* Returns a table that also has the segments that the store has gained since, and reads only those. */
SlSpanTable *sl_span_table_bring_up_to_date (SlSpanTable *old, const SlPass *base, GCancellable *cancellable,
                                             GError **error);
SlSpanTable *sl_span_table_ref (SlSpanTable *self);
void sl_span_table_unref (SlSpanTable *self);

/* Whether it has all that a table of these arguments would. It may also have spans that start outside the query's time.
 */
gboolean sl_span_table_covers (const SlSpanTable *self, SlStore *store, const SlQuery *query, const SlFilter *filter,
                               const char *key);

const SlQuery *sl_span_table_get_query (const SlSpanTable *self);

typedef void (*SlTableSpanFunc) (const SlTableSpan *span, gpointer data);

/* Calls @func for the spans of one row that start in @starts. @key is as sl_stats_dup_key() gives it, or NULL for all
 * rows. */
gboolean sl_span_table_foreach (const SlSpanTable *self, const char *key, SlRange starts, SlTableSpanFunc func,
                                gpointer data, GCancellable *cancellable, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlSpanTable, sl_span_table_unref)
