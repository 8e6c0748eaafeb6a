/* All that the Flame Graph page shows of some stacks, worked out off the main thread. */

#pragma once

#include "analysis/stacks/sl-top.h"
#include "session/sl-job.h"
#include "session/sl-session.h"

/* Immutable and shared. */
typedef struct
{
  SlStacks *gathered;
  SlFlameChoice choice;
  SlFilter *search; /* or NULL */

  SlStacks *stacks;  /* with frames hidden and folded */
  GArray *functions; /* SlTopRow: those that match the search. It is the same array for as long as they are the same */
  guint8 *matches;   /* NULL without a search */
  SlAmount matched;
  SlFlame *flame;
  GStrv notes;
} SlFlameAnswer;

/* @callback gets an SlFlameAnswer, which is whole unless there is an error. What still holds of @last, which may be
 * NULL, is not worked out again. */
void sl_flame_answer_start (SlJob *job, SlStacks *gathered, const SlFlameChoice *choice, SlFilter *search,
                            SlFlameAnswer *last, SlJobCallback callback, gpointer owner);

SlFlameAnswer *sl_flame_answer_ref (SlFlameAnswer *self);
void sl_flame_answer_unref (SlFlameAnswer *self);

/* Whether two places have the same frames in the same layout. */
gboolean sl_flame_choice_looks_like (const SlFlameChoice *a, const SlFlameChoice *b);
/* The focus that makes a node the root, as in SlFlameChoice. */
char *sl_flame_answer_dup_focus (const SlFlameAnswer *self, guint32 node);
