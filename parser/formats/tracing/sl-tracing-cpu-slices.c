/* What each thread did: a turn lasts from an `enter` line to its `exit`. */

#include "formats/tracing/sl-tracing-private.h"

/* Only a log without `exit` lines has so many on one thread. */
#define MOST_ENTERED 1024

static TracingCpuSlices *
get_cpu_slices (Tracing *self, guint32 thread)
{
  sl_vec_extend (&self->entered, thread + 1);
  g_assert (self->entered.at != NULL);
  return &self->entered.at[thread];
}

static void
sort_record_cpu_slice (Tracing *self, const TracingCpuSlice *cpu_slice, guint32 thread, gint64 end, guint8 flags)
{
  SlRange time = { cpu_slice->start, MAX (cpu_slice->start, end) };

  *(TracingSortRecord *) sl_sorter_add (self->sort_records) =
      (TracingSortRecord){ .key = { time.from, G_MAXINT64 / 2 - (time.to - time.from), cpu_slice->labels },
                           .time = time,
                           .parent = cpu_slice->span,
                           .callsite = cpu_slice->callsite,
                           .track = thread,
                           .type = TRACING_SORT_RECORD_CPU_SLICE,
                           .flags = flags };
}

void
tracing_enter (Tracing *self, const TracingStep *step, guint64 span)
{
  TracingCpuSlices *cpu_slices = get_cpu_slices (self, step->thread);

  if (cpu_slices->len == MOST_ENTERED)
    sl_tally_add (&self->unexited, sl_file_place_get_offset (step->place));
  else
    *sl_vec_push (cpu_slices) =
        (TracingCpuSlice){ step->time, sl_json_stream_get_place (&self->stream, &step->line.span), self->own.hash, span,
                           step->site.of_verb[TRACING_ENTER] };
}

/* Without threads' IDs, the turns of all lie together and end in any order. */
guint64
tracing_exit (Tracing *self, const TracingStep *step)
{
  TracingCpuSlices *cpu_slices = get_cpu_slices (self, step->thread);
  TracingCpuSlice *found = NULL;

  for (guint i = cpu_slices->len; i-- > 0 && (found == NULL || found->hash != self->own.hash);)
    if (cpu_slices->at[i].callsite == step->site.of_verb[TRACING_ENTER]
        && (found == NULL || cpu_slices->at[i].hash == self->own.hash))
      found = &cpu_slices->at[i];
  if (found == NULL)
    {
      sl_tally_add (&self->unexited, sl_file_place_get_offset (step->place));
      return 0;
    }

  guint64 span = found->span;
  sort_record_cpu_slice (self, found, step->thread, step->time, 0);
  memmove (found, found + 1, (gsize) (sl_vec_last (cpu_slices) - found) * sizeof *found);
  cpu_slices->len--;
  return span;
}

void
tracing_end_cpu_slices (Tracing *self)
{
  SL_VEC_FOREACH (cpu_slices, &self->entered)
    SL_VEC_FOREACH (cpu_slice, cpu_slices)
      if (self->n_lines[TRACING_EXIT] > 0)
        sort_record_cpu_slice (self, cpu_slice, (guint32) (cpu_slices - self->entered.at), self->time.to,
                               SL_SPAN_NO_END);
      else
        sl_tally_add (&self->unexited, sl_file_place_get_offset (cpu_slice->labels));
}
