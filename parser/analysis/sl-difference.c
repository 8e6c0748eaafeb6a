#include "analysis/sl-difference.h"

#include <math.h>

SlStacks *
sl_difference_merge (const SlDifference *self, GError **error)
{
  const SlStacks *model = self->stacks[self->stacks[1] != NULL];
  g_autoptr (SlStacks) both = sl_stacks_new (model->store, model->value, NULL);

  both->has_samples = FALSE;
  both->is_split = model->is_split;
  both->block_rate = model->block_rate;
  for (guint side = 0; side < 2; side++)
    for (guint32 i = 0; self->stacks[side] != NULL && i < self->stacks[side]->weights.len; i++)
      {
        gint64 value = self->stacks[side]->weights.at[i].amount.value;

        sl_stacks_add (both, sl_stacks_copy_weight (both, self->stacks[side], i),
                       side == 0 ? (SlAmount){ .basis = value } : (SlAmount){ .most = value });
      }
  SL_VEC_FOREACH (weight, &both->weights)
    {
      double vanished = ceil (fabs (sl_difference_get_side (self->divisors, weight->amount, 0)) * self->divisors[1]);

      weight->amount.value = weight->amount.most != 0 ? weight->amount.most : (gint64) MIN (vanished, 0x1p62);
    }
  return sl_stacks_finish (both, error) ? g_steal_pointer (&both) : NULL;
}
