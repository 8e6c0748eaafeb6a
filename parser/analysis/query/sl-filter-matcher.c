#include "analysis/query/sl-filter-matcher.h"

enum
{
  UNKNOWN,
  FAILS,
  PASSES
};

SlNeeds
sl_filter_matcher_add_needs (const SlFilter *filter, const SlRule *workload, SlNeeds needs)
{
  if (filter == NULL)
    return needs;
  needs.symbols |= filter->of_type[SL_TERM_STACK] != 0;
  needs.labels |= filter->of_type[SL_TERM_FIELD] != 0;
  needs.details |= filter->of_type[SL_TERM_NAME] != 0;
  needs.kinds |= filter->task != 0 ? SL_KIND_BIT (SL_KIND_TASK) : 0;
  return sl_rule_add_needs (filter->of_type[SL_TERM_WORKLOAD] != 0 ? workload : NULL, needs);
}

void
sl_filter_matcher_init (SlFilterMatcher *self, SlFilter *filter, const SlRule *workload, const SlSegment *segment,
                        SlKind kind)
{
  *self = (SlFilterMatcher){ filter, segment, kind };
  if (filter->of_type[SL_TERM_WORKLOAD] == 0)
    return;
  self->names = sl_string_pool_new ();
  self->workloads = sl_resolver_new (workload, segment, kind, self->names);
}

void
sl_filter_matcher_clear (SlFilterMatcher *self)
{
  g_clear_pointer (&self->workloads, sl_resolver_free);
  g_clear_pointer (&self->names, sl_string_pool_free);
  sl_id_map_clear (&self->stack_verdicts);
  g_clear_error (&self->error);
  for (SlTermType type = 0; type < SL_N_TERM_TYPES; type++)
    sl_vec_clear (&self->verdicts[type]);
}

gboolean
sl_filter_matcher_check (SlFilterMatcher *self, GError **error)
{
  if (self->error != NULL)
    g_propagate_error (error, g_error_copy (self->error));
  return self->error == NULL && sl_filter_check (self->filter, error)
         && (self->workloads == NULL || sl_resolver_check (self->workloads, error));
}

static gboolean
judge_callsite (SlFilterMatcher *self, guint32 terms, const SlCallsite *callsite)
{
  const SlSubject *subject = self->filter->subject;

  if (subject != NULL && (subject->kind != self->kind || !sl_subject_covers (subject, callsite)))
    return FALSE;

  terms = sl_filter_strike (self->filter, terms, NULL, callsite->name);
  if (self->kind == SL_KIND_STATE)
    terms = sl_filter_strike (self->filter, terms, NULL, callsite->reason);
  return terms == 0;
}

static gboolean
judge_labels (SlFilterMatcher *self, guint32 terms, char *labels)
{
  for (const char *key = labels, *end = labels + g_ref_string_length (labels); key < end;)
    {
      const char *value = key + strlen (key) + 1;

      terms = sl_filter_strike (self->filter, terms, key, value);
      key = value + strlen (value) + 1;
    }
  return terms == 0;
}

static guint8
matcher (SlFilterMatcher *self, SlTermType type, guint32 index)
{
  const SlSegment *segment = self->segment;
  guint32 terms = self->filter->of_type[type];
  g_autofree char *name = type == SL_TERM_TRACK  ? sl_segment_describe_track (segment, &segment->tracks.at[index])
                          : type == SL_TERM_FILE ? g_strdup (segment->file != NULL ? segment->file : "")
                                                 : NULL;
  gboolean passes =
      type == SL_TERM_NAME ? judge_callsite (self, terms, segment->callsites->pdata[index])
      : type == SL_TERM_FIELD
          ? judge_labels (self, terms, segment->labels->pdata[index])
          : sl_filter_strike (self->filter, terms, NULL, name != NULL ? name : sl_string_pool_get (self->names, index))
                == 0;

  sl_vec_extend (&self->verdicts[type], index + 1);
  g_assert (self->verdicts[type].at != NULL);
  return self->verdicts[type].at[index] = passes ? PASSES : FAILS;
}

static inline gboolean
recall (SlFilterMatcher *self, SlTermType type, guint32 index)
{
  guint8 verdict = index < self->verdicts[type].len ? self->verdicts[type].at[index] : UNKNOWN;

  return (G_LIKELY (verdict != UNKNOWN) ? verdict : matcher (self, type, index)) == PASSES;
}

static inline gboolean
has_name (SlFilterMatcher *self, const SlSpan *span)
{
  if (recall (self, SL_TERM_NAME, span->callsite))
    return TRUE;

  const char *detail = sl_segment_get_detail (self->segment, span);

  return detail != NULL
         && judge_callsite (self, sl_filter_strike (self->filter, self->filter->of_type[SL_TERM_NAME], NULL, detail),
                            sl_segment_callsite (self->segment, span));
}

/* An incomplete span may be longer than any bound. */
static inline gboolean
lasts (SlRange durations, const SlSpan *span)
{
  return sl_span_duration (span) >= durations.from
         && (span->flags & SL_SPAN_INCOMPLETE ? SL_RANGE_ALL.to : sl_span_duration (span)) <= durations.to;
}

static gboolean
is_of_task (SlFilterMatcher *self, const SlSpan *span)
{
  if (self->kind != SL_KIND_TASK && span->owner == SL_NONE)
    return FALSE;
  return (self->kind == SL_KIND_TASK ? span : &self->segment->spans[SL_KIND_TASK].at[span->owner])->id
         == self->filter->task;
}

static gboolean
is_of_workload (SlFilterMatcher *self, const SlSpan *span)
{
  guint32 workload = sl_resolver_get (self->workloads, (guint32) (span - self->segment->spans[self->kind].at));

  return workload != SL_NONE && recall (self, SL_TERM_WORKLOAD, workload);
}

static gboolean
has_stack (SlFilterMatcher *self, const SlSpan *span)
{
  guint32 *verdict = sl_id_map_put (&self->stack_verdicts, (guint64) span->origin << 32 | span->stack);

  if (*verdict == SL_NONE)
    {
      g_autofree char *stack =
          self->error == NULL ? sl_segment_describe_stack (self->segment, span, &self->error) : NULL;

      *verdict =
          stack != NULL && sl_filter_strike (self->filter, self->filter->of_type[SL_TERM_STACK], NULL, stack) == 0;
    }
  return *verdict != 0;
}

gboolean
sl_filter_matcher_passes (SlFilterMatcher *self, const SlSpan *span)
{
  const SlFilter *filter = self->filter;

  return has_name (self, span) && lasts (filter->durations, span)
         && (filter->of_type[SL_TERM_FIELD] == 0 || recall (self, SL_TERM_FIELD, span->labels))
         && (filter->of_type[SL_TERM_TRACK] == 0 || recall (self, SL_TERM_TRACK, span->track))
         && (filter->of_type[SL_TERM_FILE] == 0 || recall (self, SL_TERM_FILE, 0))
         && (filter->task == 0 || is_of_task (self, span)) && (self->workloads == NULL || is_of_workload (self, span))
         && (filter->of_type[SL_TERM_STACK] == 0 || has_stack (self, span));
}
