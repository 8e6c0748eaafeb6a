/* What somebody searches for: terms with spaces between, all of which must hold. docs/searching.md has the language. */

#pragma once

#include "analysis/query/sl-subject.h"
#include "base/sl-vec.h"

/* So that a set of terms is one word. */
#define SL_MAX_TERMS 32

typedef enum
{
  SL_TERM_NAME,
  SL_TERM_WORKLOAD,
  SL_TERM_TRACK,
  SL_TERM_FILE,
  SL_TERM_FIELD,
  SL_TERM_STACK,
  SL_N_TERM_TYPES
} SlTermType;

typedef struct
{
  char *key; /* of a field or label */
  GRegex *pattern;
} SlTerm;

/* Immutable and shared, but for the memory of a pattern that ran away. */
typedef struct
{
  char *text;
  SL_VEC (SlTerm) terms;
  guint32 of_type[SL_N_TERM_TYPES]; /* the terms of each, as bits */
  SlRange durations;
  const SlSubject *subject; /* or NULL */
  guint64 task;             /* or 0 */

  /*< private >*/
  GError *fault;
} SlFilter;

/* If it fails, @place is set to the bytes of the term at fault, without the last. @place may be NULL. */
SlFilter *sl_filter_parse (const char *text, SlRange *place, GError **error);
SlFilter *sl_filter_ref (SlFilter *self);
void sl_filter_unref (SlFilter *self);

/* Either may be NULL. */
gboolean sl_filter_equal (const SlFilter *a, const SlFilter *b);

/* Whether it has a term that no event can meet. */
gboolean sl_filter_is_for_spans (const SlFilter *self);

/* Whether it has no terms but names, which are all that a frame of a stack can meet. */
gboolean sl_filter_is_of_names (const SlFilter *self);

/* Those of @terms that @text does not meet. For fields, @key is the name of the one whose value it is. */
guint32 sl_filter_strike (SlFilter *self, guint32 terms, const char *key, const char *text);

/* The terms about the field of this name. */
guint32 sl_filter_find_terms_of (const SlFilter *self, const char *key);

/* Fails if a pattern could not be matched to the end. From then on nothing matches. @self may be NULL. */
gboolean sl_filter_check (const SlFilter *self, GError **error);

/* A term that finds @text, after @prefix, such as "track:". */
char *sl_filter_quote (const char *prefix, const char *text);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlFilter, sl_filter_unref)
