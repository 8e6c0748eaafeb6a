/* Finds open spans by what lines say of them, since they have no IDs.
 *
 * A span gains fields as it lives, so it is filed under a hash of those that it had at first. A later line is hashed
 * once for each set of keys that spans of its name have been filed with. */

#pragma once

#include "base/sl-id-map.h"
#include "base/sl-vec.h"
#include "io/text/sl-json.h"

/* Each optional field of a span doubles them. */
#define TRACING_MAX_SHAPES 1024

typedef struct
{
  guint64 key;
  guint64 pair;
} TracingFieldHash;

/* A span's name and fields, as one line has them. It is used again from line to line. */
typedef struct
{
  SlJsonValue name;
  guint64 name_hash;
  guint64 hash;                     /* of all */
  SL_VEC (TracingFieldHash) fields; /* by key */
} TracingMention;

/* @replaced is a set of the fields whose values record() replaces. They do not identify a span, and are left out. */
void tracing_mention_read (TracingMention *self, const SlJsonValue *span, const SlIdMap *replaced);
/* Adds the fields that have another value in @later to @replaced. */
void tracing_mention_compare (const TracingMention *self, const TracingMention *later, SlIdMap *replaced);

/* One way to find a span. */
typedef struct
{
  guint64 hash;
  guint32 thread;
  gint64 time;
  guint64 serial;
} TracingEntry;

typedef struct _TracingIndex TracingIndex;

TracingIndex *tracing_index_new (void);
void tracing_index_free (TracingIndex *self);

/* Lets spans that are filed as @mention be found. Returns FALSE past the limit. */
gboolean tracing_index_learn (TracingIndex *self, const TracingMention *mention);
/* A lookup finds only what was filed with its own @scope. @entry must stay where it is until it is removed. */
void tracing_index_add (TracingIndex *self, TracingEntry *entry, const TracingMention *mention, guint64 scope,
                        gpointer span);
void tracing_index_remove (TracingIndex *self, TracingEntry *entry);
void tracing_index_move (TracingIndex *self, TracingEntry *entry, guint64 from_scope, guint64 to_scope, gpointer span);

/* Of those whose fields all recur in @mention, the one whose time is nearest; or NULL. They must have no thread. */
gpointer tracing_index_find_nearest (TracingIndex *self, const TracingMention *mention, guint64 scope, gint64 time);
/* Of those with the most fields, the latest of @thread, or else any. */
gpointer tracing_index_find_likeliest (TracingIndex *self, const TracingMention *mention, guint64 scope, guint32 thread,
                                       gboolean *is_guess);
