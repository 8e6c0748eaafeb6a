#include "analysis/stacks/sl-stack-query.h"

#include <glib/gi18n-lib.h>

/* A sampler runs from the trace's start, as a rule. */
#define N_SEGMENTS_PROBED 16

const SlValue *
sl_value_find (SlStore *store, const char *id, GError **error)
{
  g_autoptr (GString) ids = g_string_new (NULL);

  for (const SlValue *value = sl_store_get_values (store); value->id != NULL; value++)
    {
      if (g_str_equal (value->id, id))
        return value;
      g_string_append_printf (ids, "%s%s", ids->len > 0 ? ", " : "", value->id);
    }
  return SL_FAIL_NULL (error, SL_ERROR_ABSENT, _ ("This file has no value “%s”. Its values are: %s."), id, ids->str);
}

static void
note_sample (const SlEvent *event, gpointer has_samples)
{
  *(gboolean *) has_samples = TRUE;
}

static SlEventHandler
want_samples (const SlEventCallsite *callsite, gpointer has_samples)
{
  return (SlEventHandler){ callsite->role == SL_EVENT_SAMPLE ? note_sample : NULL, has_samples };
}

static gboolean
has_only_lifetimes (SlStore *store)
{
  guint n_by_work[SL_WORK_NONE + 1] = { 0 };
  const SlNamedTrack *track;

  for (guint32 row = 1; (track = sl_store_get_named_track (store, row)) != NULL; row++)
    n_by_work[sl_store_get_format (store)->track_types[track->type].work] += track->has_spans;
  return n_by_work[SL_WORK_NONE] > 0 && n_by_work[SL_WORK_OF_THREAD] + n_by_work[SL_WORK_OF_TREES] == 0;
}

const SlValue *
sl_value_choose_default (SlStore *store, GCancellable *cancellable, GError **error)
{
  const SlValue *value = sl_store_get_values (store);
  gboolean has_samples = FALSE, exists = TRUE;

  if (sl_store_get_profile (store) != NULL)
    return value + sl_store_get_profile (store)->default_value;
  for (guint index = 0; value->source == SL_OF_SAMPLES && index < N_SEGMENTS_PROBED && exists && !has_samples; index++)
    if (!sl_store_await_segment (store, index, &exists, cancellable, error)
        || (exists && !sl_store_dispatch_samples (store, index, want_samples, &has_samples, error)))
      return NULL;
  while (value->source == SL_OF_SAMPLES && !has_samples && value[1].id != NULL)
    value++;
  return value[1].is_of_lifetimes && has_only_lifetimes (store) ? value + 1 : value;
}

SlNeeds
sl_stack_query_get_needs (const SlStackQuery *self)
{
  SlValueSource source = self->value->source;
  SlNeeds needs =
      sl_needs_of_kinds ((source == SL_OF_REGIONS ? SL_KIND_BIT (SL_KIND_REGION)
                          : self->split != NULL   ? SL_ASSIGNMENT_KINDS
                                                  : 0)
                         | (source == SL_OF_BLOCKERS ? SL_KIND_BIT (SL_KIND_STATE) | SL_KIND_BIT (SL_KIND_GC) : 0)
                         | (source == SL_OF_WAITS ? SL_KIND_BIT (sl_value_get_kind (self->value)) : 0)
                         | (source == SL_OF_BOOT ? SL_KIND_BIT (SL_KIND_PATH) : 0));

  needs.ancestors = needs.details = source == SL_OF_REGIONS;
  return sl_needs_during (sl_rule_add_needs (self->split, needs), self->window);
}

guint32
sl_stack_query_group_track (const SlStackQuery *self, const SlSegment *segment, const char *name, SlStacks *stacks)
{
  if (self->track != NULL && !g_str_equal (name, self->track))
    return SL_NONE;
  if (self->splits_by_file && segment->file != NULL)
    return sl_stacks_add_group (stacks, segment->file);
  return self->splits_by_track ? sl_stacks_add_group (stacks, name) : 0;
}
