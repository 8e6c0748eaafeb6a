#include "ingest/sl-coverage.h"

/* A part that ends at one of these is no child. It counts the children that are open since its start. */
#define EXPECTED G_MAXINT64
#define NO_LONGER_EXPECTED G_MININT64

/* Fewer parts are not worth packing, and their memory is kept for the next span. */
#define FEW_PARTS 64

static inline gboolean
is_child (SlRange part)
{
  return part.to != EXPECTED && part.to != NO_LONGER_EXPECTED;
}

static int
compare_starts (const void *a, const void *b)
{
  return SL_COMPARE (((const SlRange *) a)->from, ((const SlRange *) b)->from);
}

static void
sort (SlCoverage *self)
{
  for (guint i = 1; i < self->parts.len; i++)
    if (self->parts.at[i - 1].from > self->parts.at[i].from)
      {
        sl_vec_sort (&self->parts, compare_starts);
        return;
      }
}

void
sl_coverage_clear (SlCoverage *self)
{
  sl_vec_clear (&self->parts);
  self->n_packed = 0;
}

gint64
sl_coverage_take (SlCoverage *self, SlRange parent)
{
  gint64 covered = 0;

  sort (self);
  SL_VEC_FOREACH (part, &self->parts)
    if (is_child (*part))
      {
        covered += sl_range_overlap (*part, parent);
        parent.from = MAX (parent.from, part->to);
      }
  self->parts.len = self->n_packed = 0;
  if (self->parts.capacity > FEW_PARTS)
    sl_coverage_clear (self);
  return covered;
}

void
sl_coverage_expect (SlCoverage *self, gint64 start)
{
  *sl_vec_push (&self->parts) = (SlRange){ start, EXPECTED };
}

void
sl_coverage_stop_expecting (SlCoverage *self, gint64 start)
{
  *sl_vec_push (&self->parts) = (SlRange){ start, NO_LONGER_EXPECTED };
}

/* A child that is yet to come covers all or none of the time between two expected starts, so only the amount that is
 * covered there matters. Each part is therefore moved later, until it touches the next one. */
void
sl_coverage_pack (SlCoverage *self, gint64 now)
{
  if (self->parts.len <= MAX (2 * self->n_packed, FEW_PARTS))
    return;

  SlCoverage packed = { 0 };
  SlRange run = { 0, 0 }; /* all that is covered since the last expected start */
  gint64 n_expected = 0;

  sort (self);
  run.from = run.to = self->parts.at[0].from;
  SL_VEC_FOREACH (part, &self->parts)
    {
      if (part->from > run.to && part->from <= now)
        run = (SlRange){ part->from - (run.to - run.from), part->from };
      else if (part->from > run.to)
        {
          sl_coverage_add (&packed, run);
          run = (SlRange){ part->from, part->from };
        }

      if (is_child (*part))
        run.to = MAX (run.to, part->to);
      else
        n_expected += part->to == EXPECTED ? 1 : -1;

      if (n_expected == 0 || (part != sl_vec_last (&self->parts) && part[1].from == part->from))
        continue;
      sl_coverage_add (&packed, (SlRange){ run.from, part->from });
      run.from = part->from;
      for (; n_expected > 0; n_expected--)
        sl_coverage_expect (&packed, part->from);
    }
  sl_coverage_add (&packed, run);
  packed.n_packed = packed.parts.len;
  sl_coverage_clear (self);
  *self = packed;
}

void
sl_spans_measure_children (SlSpans *spans)
{
  /* Both hold an index plus 1. */
  g_autofree guint32 *first_child = g_new0 (guint32, spans->len), *next_sibling = g_new0 (guint32, spans->len);
  SlCoverage children = { 0 };

  for (guint32 i = spans->len; i-- > 0;)
    if (spans->at[i].parent != SL_NONE && !(spans->at[i].flags & SL_SPAN_INCOMPLETE))
      {
        next_sibling[i] = first_child[spans->at[i].parent];
        first_child[spans->at[i].parent] = i + 1;
      }
  for (guint32 i = 0; i < spans->len; i++)
    {
      for (guint32 child = first_child[i]; child != 0; child = next_sibling[child - 1])
        sl_coverage_add (&children, sl_span_get_time (&spans->at[child - 1]));
      if (first_child[i] != 0)
        spans->at[i].inner_ns = sl_coverage_take (&children, sl_span_get_time (&spans->at[i]));
    }
  sl_coverage_clear (&children);
}
