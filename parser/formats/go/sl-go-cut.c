#include "formats/go/sl-go-cut.h"

/* In ticks, of 64 ns on Linux. A wider margin forgives more skew, and is decoded twice. */
#define LEAST_MARGIN 64
#define MOST_MARGIN 16384

#define LEAST_HALVED_SIZE ((guint64) 2 * 1024 * 1024)

static int
compare_weights (const void *a, const void *b)
{
  return SL_COMPARE (((const GoWeight *) a)->ticks, ((const GoWeight *) b)->ticks);
}

void
go_generation_sort (GoGeneration *self)
{
  sl_vec_sort (&self->weights, compare_weights);
}

static void
add_slice (const GoGeneration *self, guint unit, const GoSlice *slice, double share_done, SlScanner *scanner)
{
  guint64 size = self->end - self->offset;
  guint64 first = self->weights.len > 0 ? self->weights.at[0].ticks : self->last_ticks;
  SlSegmentInfo info = {
    .unit = unit,
    .offset = self->offset,
    .size = size,
    .progress = self->offset + (guint64) ((double) size * share_done),
    .time.from = go_clock_ns (&slice->clock, MAX (slice->from, first)),
  };

  info.time.to = MAX (info.time.from, go_clock_ns (&slice->clock, MIN (slice->to, self->last_ticks)));
  memcpy (info.details, slice, sizeof *slice);
  scanner->add_segment (scanner, &info);
}

/* Each cut reads a batch of every thread twice. Where that is little, smaller segments cost no time, and save memory.
 */
static guint64
choose_segment_size (const GoGeneration *self, guint64 most)
{
  g_auto (SlIdMap) by_thread = { 0 };
  guint64 read_twice = 0;

  SL_VEC_FOREACH (weight, &self->weights)
    {
      guint32 *largest = sl_id_map_put (&by_thread, weight->thread), before = *largest != SL_NONE ? *largest : 0;

      *largest = MAX (before, weight->size);
      read_twice += *largest - before;
    }
  return most >= LEAST_HALVED_SIZE && read_twice <= most / 4 ? most / 2 : most;
}

/* A batch's bytes are taken to lie evenly between its own beginning and the next of any thread. That is wrong by at
 * most one batch for each thread. */
void
go_generation_cut (const GoGeneration *self, guint unit, const GoClock *clock, SlScanner *scanner)
{
  guint64 total = 0;
  SL_VEC_FOREACH (weight, &self->weights)
    total += weight->size;

  guint64 n_slices = total / choose_segment_size (self, scanner->segment_size) + 1;
  guint64 share = total / n_slices + 1;
  guint64 length = total > 0 ? self->last_ticks - self->weights.at[0].ticks : 0;
  GoSlice slice = { *clock, 0, 0, CLAMP (length / n_slices / 8, LEAST_MARGIN, MOST_MARGIN) };
  /* The first picture of a large trace waits for its first segment, so that one is short. */
  guint64 passed = 0, next_cut = unit == 0 && n_slices > 4 ? share / 3 + 1 : share;

  SL_VEC_FOREACH (weight, &self->weights)
    {
      guint64 gap = (weight < sl_vec_last (&self->weights) ? weight[1].ticks : self->last_ticks) - weight->ticks;
      for (; next_cut < passed + weight->size; next_cut += share)
        {
          guint64 cut = weight->ticks + (guint64) ((double) gap * (double) (next_cut - passed) / weight->size);
          if (cut < slice.from || cut - slice.from < slice.margin)
            continue;
          slice.to = cut - 1;
          add_slice (self, unit, &slice, (double) next_cut / (double) total, scanner);
          slice.from = cut;
        }
      passed += weight->size;
    }
  slice.to = G_MAXUINT64;
  add_slice (self, unit, &slice, 1, scanner);
}
