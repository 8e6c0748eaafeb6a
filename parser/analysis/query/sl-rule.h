/* A rule gives a span a key that it may inherit from its ancestors: its workload, a label, or its path. */

#pragma once

#include "base/sl-string-pool.h"
#include "model/sl-segment.h"
#include "store/sl-needs.h"

typedef enum
{
  SL_RULE_AUTO,  /* a workload label; else X of a name "w:X r:Y"; else the outermost name */
  SL_RULE_ROOT,  /* the outermost name */
  SL_RULE_UNDER, /* the name just below the outermost span that has a given name */
  SL_RULE_TASK,
  SL_RULE_LABEL,
  SL_RULE_REGEX, /* the first group of the nearest name that matches */
  SL_RULE_JOB,   /* as the first, in a store that infers jobs */
  SL_RULE_PATH,  /* all names from the outermost down; not a rule for workloads */
} SlRuleType;

/* Immutable and shared. */
typedef struct
{
  SlRuleType type;
  char *argument; /* the name, key or pattern; otherwise empty */
  GRegex *regex;
  const char *label_keys[5]; /* of the labels that it takes a key from, up to a NULL */
} SlRule;

/* Fails only for a faulty pattern. */
SlRule *sl_rule_new (SlRuleType type, const char *argument, GError **error);
/* Reads a workload rule as the command line spells it. */
SlRule *sl_rule_parse (const char *text, GError **error);
/* The reverse, for a workload rule. */
char *sl_rule_dup_spelling (const SlRule *self);
/* Either may be NULL. */
gboolean sl_rule_equal (const SlRule *a, const SlRule *b);
/* The key that it takes from @labels, which are as in a segment; or NULL. */
const char *sl_rule_find_label (const SlRule *self, const char *labels);
/* @purpose, and a text that only equal rules share. @self may be NULL. */
char *sl_rule_dup_key (const SlRule *self, const char *purpose);

/* Adds what it takes to apply the rule. @self may be NULL. */
SlNeeds sl_rule_add_needs (const SlRule *self, SlNeeds needs);

SlRule *sl_rule_ref (SlRule *self);
void sl_rule_unref (SlRule *self);

/* Applies a rule to the spans of one kind in one segment, looking at each span and each callsite once. */
typedef struct _SlResolver SlResolver;

/* Keys are numbers in @names. All three must outlive the resolver. */
SlResolver *sl_resolver_new (const SlRule *rule, const SlSegment *segment, SlKind kind, SlStringPool *names);
void sl_resolver_free (SlResolver *self);
/* Returns the key of the span at @index, or SL_NONE. */
guint32 sl_resolver_get (SlResolver *self, guint32 index);
/* Whether the span's key begins at it, and is not that of its parent or of the request that it is a part of. */
gboolean sl_resolver_begins (SlResolver *self, guint32 index);
/* The number of a callsite's name. */
guint32 sl_resolver_get_name (SlResolver *self, guint32 callsite);
/* Fails if a pattern could not be matched to the end. */
gboolean sl_resolver_check (SlResolver *self, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlRule, sl_rule_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlResolver, sl_resolver_free)
