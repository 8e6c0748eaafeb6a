#include "analysis/explain/sl-time-sample.h"

/* About so many slices are read. */
#define N_GROUPS 32
#define N_GLANCED_GROUPS 4
#define SLICE_BYTES ((guint64) 2 * 1024 * 1024)

double
sl_time_sample_measure_share (SlStore *store, SlRange time)
{
  SlRange whole = sl_store_get_status (store).time;

  return (double) sl_range_overlap (time, whole) / (double) MAX (whole.to - whole.from, 1);
}

guint
sl_time_sample_count_slices (SlStore *store, double share)
{
  guint64 n_slices = (guint64) ((double) sl_store_get_status (store).n_bytes * MIN (share, 1)) / SLICE_BYTES;

  return n_slices / N_GROUPS >= 3 ? (guint) n_slices : 0;
}

static SlSampledSlice *
find_slice (SlSampledSlice *slices, guint n_slices, SlRange time, const SlMember *member)
{
  double place = (double) (member->start - time.from) / (double) MAX (time.to - time.from, 1) * n_slices;

  return &slices[(guint) CLAMP (place, 0, n_slices - 1)];
}

static void
add_scores (SlSampledSlice *slices, guint n_slices, SlRange time, const SlSpanSet *span_set, double share)
{
  double total = 0;

  /* Even a span of no length must have a chance. */
  SL_VEC_FOREACH (member, &span_set->members)
    total += (double) (member->end - member->start + 1);
  SL_VEC_FOREACH (member, &span_set->members)
    {
      SlSampledSlice *slice = find_slice (slices, n_slices, time, member);

      slice->time = slice->score > 0 ? slice->time : SL_RANGE_EMPTY;
      slice->score += (double) (member->end - member->start + 1) / total * share;
      sl_range_include (&slice->time, member->start, member->end + SL_SLICE_MARGIN_NS);
    }
}

static int
compare_scores (gconstpointer a, gconstpointer b)
{
  const SlSampledSlice *x = *(SlSampledSlice *const *) a, *y = *(SlSampledSlice *const *) b;

  return SL_COMPARE (y->score, x->score);
}

/* The choice within a group is random, so that it cannot keep step with a period of the program's. The seed is fixed,
 * so that a question always has the same answer. */
static void
choose (SlSampledSlice *slices, guint n_slices, guint n_groups)
{
  g_autoptr (GPtrArray) order = g_ptr_array_new ();
  g_autoptr (GRand) random = g_rand_new_with_seed (n_slices);
  double score = 0;

  for (guint i = 0; i < n_slices; i++)
    if (slices[i].score > 0)
      g_ptr_array_add (order, &slices[i]);
  g_ptr_array_sort (order, compare_scores);

  for (guint first = 0, end = 1; first < order->len; end++)
    if ((score += ((SlSampledSlice *) order->pdata[end - 1])->score) >= 1.0 / n_groups || end == order->len)
      {
        ((SlSampledSlice *) order->pdata[g_rand_int_range (random, (gint32) first, (gint32) end)])->weight =
            end - first;
        first = end;
        score = 0;
      }
}

void
sl_time_sample_choose (SlSampledSlice *slices, guint n_slices)
{
  choose (slices, n_slices, N_GROUPS);
}

static SlSpanSet *
dup_chosen (const SlSpanSet *span_set, SlSampledSlice *slices, guint n_slices, SlRange time)
{
  SlSpanSet *chosen = g_memdup2 (&(SlSpanSet){ .kind = span_set->kind, .is_sampled = TRUE }, sizeof *chosen);

  SL_VEC_FOREACH (member, &span_set->members)
    {
      guint32 weight = find_slice (slices, n_slices, time, member)->weight;

      if (weight == 0)
        continue;
      *sl_vec_push (&chosen->members) = *member;
      sl_vec_last (&chosen->members)->weight = weight;
    }
  for (guint i = 0; i < n_slices; i++)
    if (slices[i].weight > 0)
      *sl_vec_push (&chosen->parts) = slices[i].time;
  return sl_span_set_settle (chosen);
}

/* Returns an SlSpanSet for each, or NULL if one would be empty. */
static GPtrArray *
dup_samples (SlSpanSet *const *span_sets, guint n_span_sets, SlRange time, guint n_slices, guint n_groups)
{
  if (n_slices == 0)
    return NULL;

  g_autofree SlSampledSlice *slices = g_new0 (SlSampledSlice, n_slices);
  g_autoptr (GPtrArray) samples = g_ptr_array_new_with_free_func ((GDestroyNotify) sl_span_set_free);

  for (guint i = 0; i < n_span_sets; i++)
    add_scores (slices, n_slices, time, span_sets[i], 1.0 / n_span_sets);
  choose (slices, n_slices, n_groups);
  for (guint i = 0; i < n_span_sets; i++)
    {
      g_ptr_array_add (samples, dup_chosen (span_sets[i], slices, n_slices, time));
      if (((SlSpanSet *) samples->pdata[i])->members.len == 0)
        return NULL;
    }
  return g_steal_pointer (&samples);
}

void
sl_time_sample_take (SlSpanSet **span_sets, guint n_span_sets, SlRange time, guint n_slices)
{
  g_autoptr (GPtrArray) samples = dup_samples (span_sets, n_span_sets, time, n_slices, N_GROUPS);

  for (guint i = 0; samples != NULL && i < n_span_sets; i++)
    {
      SlSpanSet *whole = span_sets[i];

      span_sets[i] = samples->pdata[i];
      samples->pdata[i] = whole;
    }
}

gboolean
sl_time_sample_glance (SlStore *store, SlSpanSet *const *span_sets, guint n_span_sets, SlSpanSet **samples)
{
  SlStoreStatus status = sl_store_get_status (store);
  g_autoptr (GPtrArray) chosen =
      dup_samples (span_sets, n_span_sets, status.time, (guint) (status.n_bytes / SLICE_BYTES), N_GLANCED_GROUPS);
  double read_ns = 0;

  if (chosen == NULL)
    return FALSE;
  SL_VEC_FOREACH (part, &((SlSpanSet *) chosen->pdata[0])->parts)
    read_ns += (double) (part->to - part->from);
  if (3 * read_ns > (double) (span_sets[0]->time.to - span_sets[0]->time.from))
    return FALSE;
  for (guint i = 0; i < n_span_sets; i++)
    samples[i] = g_ptr_array_steal_index (chosen, 0);
  return TRUE;
}
