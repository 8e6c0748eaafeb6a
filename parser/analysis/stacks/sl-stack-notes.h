/* What a person should know to read SlStacks. */

#pragma once

#include "analysis/stacks/sl-stacks.h"

static inline gboolean
sl_stacks_are_estimates (const SlStacks *self)
{
  return self->value->is_estimate || self->block_rate != 0;
}

/* What the figures are, and whether they are an estimate; or, if there are none, how to get some. */
char *sl_stacks_describe (const SlStacks *self);
/* Sentences on what the figures leave out, and on any marked frames. */
GStrv sl_stacks_dup_notes (const SlStacks *self);
/* "2.84 s"; or "≈ 2.84 s", or "≥ 2.84 s" for a corrected value. */
SlHumanized sl_stacks_format (const SlStacks *self, gint64 value);
/* What it puts before each figure. */
const char *sl_stacks_get_mark (const SlStacks *self);
/* Translated, where that applies. */
const char *sl_value_get_title (const SlValue *self);
/* @name, or words that stand for being in no group. */
const char *sl_group_or_none (const char *name);
