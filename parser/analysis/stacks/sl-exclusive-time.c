#include "analysis/stacks/sl-exclusive-time.h"

void
sl_exclusive_time_begin (SlExclusiveTime *self, SlStacks *stacks, SlRange window)
{
  *self = (SlExclusiveTime){ stacks, window.from, window.to, self->open };
}

static inline void
retire (SlExclusiveTime *self, const SlActiveSpan *span)
{
  SlStacks *stacks = self->stacks;
  guint32 weight = span->weight;
  gint64 ns;

  if (G_UNLIKELY (span->is_unended) && span->own_ns > 0)
    weight = sl_stacks_find_weight (stacks, sl_stacks_extend_unended (stacks, stacks->weights.at[weight].stack),
                                    stacks->weights.at[weight].group);
  stacks->tally.overflows |= __builtin_mul_overflow (span->own_ns, span->times, &ns);
  sl_stacks_add (stacks, weight, (SlAmount){ ns });
}

static inline void
advance (SlExclusiveTime *self, gint64 time)
{
  for (time = MIN (time, self->until); self->open.len > 0; self->open.len--)
    {
      SlActiveSpan *top = sl_vec_last (&self->open);
      gint64 reached = MAX (self->now, MIN (top->end, time));

      top->own_ns += reached - self->now;
      self->now = reached;
      if (top->end > time)
        break;
      retire (self, top);
    }
  self->now = MAX (self->now, time);
}

static inline int
compare_claims (const SlActiveSpan *a, const SlActiveSpan *b)
{
  return a->level != b->level   ? SL_COMPARE (a->level, b->level)
         : a->start != b->start ? SL_COMPARE (a->start, b->start)
                                : SL_COMPARE (a->lane, b->lane);
}

/* The position after all whose claims are no stronger. */
static inline guint
find_place (const SlExclusiveTime *self, const SlActiveSpan *span)
{
  guint low = 0, high = self->open.len;

  if (high == 0 || compare_claims (&self->open.at[high - 1], span) <= 0)
    return high;
  while (low < high)
    if (compare_claims (&self->open.at[(low + high) / 2], span) > 0)
      high = (low + high) / 2;
    else
      low = (low + high) / 2 + 1;
  return low;
}

void
sl_exclusive_time_add (SlExclusiveTime *self, const SlActiveSpan *span)
{
  advance (self, span->start);

  guint place = find_place (self, span);

  *sl_vec_push (&self->open) = *span;
  if (G_LIKELY (place == self->open.len - 1))
    return;
  memmove (self->open.at + place + 1, self->open.at + place, (self->open.len - 1 - place) * sizeof *span);
  self->open.at[place] = *span;
}

gboolean
sl_exclusive_time_update (SlExclusiveTime *self, const SlActiveSpan *span)
{
  guint place = find_place (self, span);
  SlActiveSpan *known =
      place > 0 && compare_claims (&self->open.at[place - 1], span) == 0 ? &self->open.at[place - 1] : NULL;

  if (known == NULL)
    return FALSE;
  known->end = span->end;
  known->is_unended = span->is_unended;
  return TRUE;
}

void
sl_exclusive_time_settle (SlExclusiveTime *self, gint64 time)
{
  guint n_kept = 0;

  advance (self, time);
  SL_VEC_FOREACH (span, &self->open)
    if (span->end <= self->now)
      retire (self, span);
    else
      self->open.at[n_kept++] = *span;
  self->open.len = n_kept;
}

/* Only a pass that was given up leaves a span without any end. */
void
sl_exclusive_time_end (SlExclusiveTime *self)
{
  SL_VEC_FOREACH (span, &self->open)
    span->end = span->end != G_MAXINT64 ? span->end : self->now;
  advance (self, G_MAXINT64);
  while (self->open.len > 0)
    retire (self, &self->open.at[--self->open.len]);
}
