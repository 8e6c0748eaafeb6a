/* The spans behind a function of a flame graph: the regions or calls of that name, or the waits under it. */

#pragma once

#include "analysis/query/sl-span-list.h"
#include "analysis/stacks/sl-stack-query.h"

static inline gboolean
sl_value_has_instances (const SlValue *value)
{
  return value->source != SL_OF_PROFILE && value->source != SL_OF_SAMPLES;
}

SlSpanList *sl_instances_find (SlStore *store, const SlStackQuery *query, const char *function,
                               GCancellable *cancellable, GError **error);
