/* What one side of a comparison is asked in the window, and how a worker answers it. */

#pragma once

#include "analysis/compare/sl-side.h"
#include "session/sl-job.h"
#include "session/sl-session.h"

/* It holds all that it points to. */
typedef struct
{
  SlStore *store;

  SlQuery *query;
  SlRange window;       /* that stacks and boots are cut to */
  const SlValue *value; /* if it is compared by stacks */

  GStrv further_runs;
  SlStoreOptions options;
  gboolean shows_firmware;
  gboolean is_live; /* it is asked again when its trace has ended */
} SlSideQuestion;

/* The side's document must have been read. */
SlSideQuestion sl_side_question_new (SlSession *owner, guint side);

void sl_side_question_clear (SlSideQuestion *self);

gboolean sl_side_question_equal (const SlSideQuestion *a, const SlSideQuestion *b);

/* Its runs are the steps of one half of the job, which @half chooses. */
SlSide *sl_side_question_answer (const SlSideQuestion *self, guint half, SlJobRun *run, const SlPass *base,
                                 GCancellable *cancellable, GError **error);

/* The value by whose stacks @side is compared, or NULL: the one that @owner has chosen, or failing that a profile's
 * own default. */
const SlValue *sl_side_question_choose_value (SlSession *owner, SlSession *side);
