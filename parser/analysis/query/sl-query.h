/* Which spans a statistic is about, and how it groups them. */

#pragma once

#include "analysis/query/sl-filter-matcher.h"

#define SL_MAX_LEVELS 2

/* Keys that appear after this many others share one row. */
#define SL_STATS_MAX_KEYS 100000

typedef enum
{
  SL_BY_NOTHING,
  SL_BY_NAME,
  SL_BY_CALLSITE,
  SL_BY_WORKLOAD,
  SL_BY_STACK,
  SL_BY_FILE,
  SL_BY_RULE
} SlBy;

/* Filled in by its maker, then immutable and shared. */
typedef struct
{
  const SlSubject *subject;
  SlRule *workload;
  SlBy by[SL_MAX_LEVELS];
  SlRule *by_rule[SL_MAX_LEVELS]; /* a path or a label */
  char *name;                     /* only spans of this name, if not NULL */
  SlRange starts;                 /* only spans that start in it */
  SlFilter *filter;               /* only spans that it matches, if not NULL */
} SlQuery;

/* All regions, by name, under the automatic rule. */
SlQuery *sl_query_new (void);
/* One that its maker may change. */
SlQuery *sl_query_copy (const SlQuery *self);
SlQuery *sl_query_ref (SlQuery *self);
void sl_query_unref (SlQuery *self);
void sl_query_set_workload (SlQuery *self, SlRule *rule);
/* As --by spells it. */
gboolean sl_query_parse_by (SlQuery *self, const char *text, GError **error);

/* The title of a column of keys. */
const char *sl_query_get_level_title (const SlQuery *self, guint level);
/* @filter may be NULL. If it names a kind, that becomes the subject. */
void sl_query_set_filter (SlQuery *self, SlFilter *filter);

gboolean sl_query_is_by_workload (const SlQuery *self);

/* Whether they have the same answer. */
gboolean sl_query_equal (const SlQuery *a, const SlQuery *b);

/* The name under which an answer to it is kept, or NULL if it is not asked often enough to be worth that. */
char *sl_query_dup_answer_name (const SlQuery *self, const char *purpose);

/* What it takes to find its spans and their keys, and nothing else of them. */
SlNeeds sl_query_get_key_needs (const SlQuery *self);
/* The same, and to tell each one's workload and labels. */
SlNeeds sl_query_get_needs (const SlQuery *self);
/* The only labels that its keys need, or NULL if they may need any. */
GStrv sl_query_dup_label_keys (const SlQuery *self);

typedef struct
{
  guint32 name; /* SL_NONE leaves its spans out */
  guint32 key;
  gboolean is_judged;
} SlQueryCallsite;

/* Goes through the spans that one segment counts for a query. */
typedef struct
{
  const SlSpan *span;
  guint32 keys[SL_MAX_LEVELS]; /* numbers in the names */
  guint64 n_without_workload;  /* spans passed over for having no workload or label. Those with children may only wrap
                                  one, and are not counted */

  /*< private >*/
  const SlQuery *query;
  const SlSegment *segment;
  SlStringPool *names;
  guint32 next;
  guint32 file;                          /* its name's number */
  SlResolver *beginnings[SL_MAX_LEVELS]; /* a span counts only where the key of one of these begins; up to a NULL */
  SlQueryCallsite *callsites;
  SlIdMap verdicts; /* by keys: whether they are the row's */
  SlIdMap stacks;   /* to their keys */
  GError *error;    /* of reading one */
  SlFilterMatcher matcher;
  SlResolver *workloads;
  SlResolver *levels[SL_MAX_LEVELS];
} SlQueryIter;

void sl_query_iter_init (SlQueryIter *self, const SlQuery *query, const SlSegment *segment, SlStringPool *names);
void sl_query_iter_clear (SlQueryIter *self);
gboolean sl_query_iter_next (SlQueryIter *self);
/* Whether the query takes a span of the segment, as far as that is known here. It need not be counted here. */
gboolean sl_query_iter_includes (SlQueryIter *self, guint32 index);
/* The same for one row. @key is as sl_stats_dup_key() gives it, and the same in every call. */
gboolean sl_query_iter_next_of (SlQueryIter *self, const char *key);
/* Of the present span, as sl_stats_dup_key() gives it. */
char *sl_query_iter_dup_key (const SlQueryIter *self);

/* Of the present span, as numbers in the names. */
guint32 sl_query_iter_get_name (SlQueryIter *self);
guint32 sl_query_iter_get_workload (SlQueryIter *self);
/* Call after the last span. */
gboolean sl_query_iter_check (SlQueryIter *self, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlQuery, sl_query_unref)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (SlQueryIter, sl_query_iter_clear)
