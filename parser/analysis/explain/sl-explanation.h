/* Explains one row of a statistic in two steps: which spans it has, and then where their time went. */

#pragma once

#include "analysis/explain/sl-attribution.h"
#include "analysis/explain/sl-distribution.h"

/* The sets of spans whose time is attributed. The chosen spans are those that the brush or the filter picks. */
typedef enum
{
  SL_EXPLAIN_TAIL,   /* the typical spans; and the chosen ones, or else the slowest hundredth */
  SL_EXPLAIN_SIDE,   /* all spans, and the chosen ones */
  SL_EXPLAIN_CHOSEN, /* only one set: the chosen spans, or else all */
} SlExplainMode;

typedef struct
{
  guint n_members;
  gboolean is_sampled;
} SlSetSize;

typedef struct
{
  /* The question. Its maker keeps what these point to. */
  SlStore *store;
  const SlQuery *query;
  const char *key;
  SlBrush brush;
  SlExplainMode mode;
  gboolean wants_distribution; /* for which the store must be wholly linked */
  SlFilter *filter;            /* or NULL */

  gboolean is_hurried; /* in a large trace it reads only a sample, however few spans the row has */
  SlSpanTable *table;  /* a reference to one from an earlier question, or NULL. The first step replaces it if it must */

  /* After the first step. */
  SlSetSize row, chosen;
  SlDistribution *distribution;
  gint64 slowest_from; /* the least duration of its slowest hundredth */

  /* After sl_explanation_estimate(). They are of no span if the second step will be about as quick. */
  SlAttribution estimates[2];

  /* After the second. Each may be of no span. */
  SlAttribution attributions[2];
  gint64 *waited_ns; /* of a tail with a distribution: for the first of its brushed spans */
  guint n_waited;

  /*< private >*/
  SlSpanSet *span_sets[2];
  char *answer_name; /* under which the second step's answer is kept in the cache folder, or NULL */
  GBytes *kept;      /* that answer, if an earlier opening has left it */
} SlExplanation;

/* The first step, for at least one row of one store. */
gboolean sl_explanations_select (SlExplanation *const *rows, guint n_rows, const SlPass *base,
                                 GCancellable *cancellable, GError **error);
/* A quick first answer of the second step, for somebody who is waiting. */
gboolean sl_explanation_estimate (SlExplanation *self, const SlPass *base, GCancellable *cancellable, GError **error);

gboolean sl_explanation_attribute (SlExplanation *self, const SlPass *base, GCancellable *cancellable, GError **error);
void sl_explanation_clear (SlExplanation *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (SlExplanation, sl_explanation_clear)
