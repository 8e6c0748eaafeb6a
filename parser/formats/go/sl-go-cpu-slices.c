#include "formats/go/sl-go-cpu-slices.h"

#include "formats/go/sl-go.h"

#include <glib/gi18n-lib.h>

#define MAX_PROCESSORS 4096

static const SlDiagnosticType note_strays = {
  N_ ("Processors from number 4096 on have no track. No figure depends on those."), FALSE
};

/* A thread that never had a processor has no turns. */
static void
open_cpu_slice (GoCpuSlices *self, GoWalk *walk, guint64 ticks, guint64 goroutine, guint missing)
{
  guint64 id = goroutine != 0 ? go_walk_find_processor (walk) : GO_NO_PROCESSOR;

  self->running = NULL;
  self->has_strays |= id >= MAX_PROCESSORS && id != GO_NO_PROCESSOR;
  if (id >= MAX_PROCESSORS)
    return;
  sl_vec_extend (&self->processors, (guint) id + 1);
  self->running = &self->processors.at[id];
  *sl_vec_push (self->running) = (GoCpuSlice){ ticks, ticks, goroutine, missing | SL_SPAN_NO_END };
}

static void
end_cpu_slice (GoCpuSlices *self, GoWalk *walk, guint64 ticks, guint64 goroutine)
{
  if (self->running == NULL)
    open_cpu_slice (self, walk, ticks, goroutine, SL_SPAN_NO_START);
  if (self->running == NULL)
    return;
  sl_vec_last (self->running)->to = ticks;
  sl_vec_last (self->running)->missing &= ~(guint) SL_SPAN_NO_END;
  self->running = NULL;
}

void
go_cpu_slices_take (GoCpuSlices *self, GoWalk *walk, guint8 type, guint64 ticks, guint64 before, guint64 after)
{
  gboolean is_switch = type == GO_SWITCH || type == GO_SWITCH_DESTROY;

  if (is_switch || type == GO_STOP || type == GO_BLOCK || type == GO_DESTROY || type == GO_SYSCALL_BEGIN)
    end_cpu_slice (self, walk, ticks, before);
  if (is_switch || type == GO_START || type == GO_SYSCALL_END)
    open_cpu_slice (self, walk, ticks, after, 0);
}

void
go_cpu_slices_take_any (GoCpuSlices *self, GoWalk *walk, const GoEvent *event)
{
  if (G_UNLIKELY (walk->batch->thread != self->thread || event->type == GO_UNREADABLE))
    self->running = NULL;
  self->thread = walk->batch->thread;
  if ((event->type == GO_STATUS || event->type == GO_STATUS_STACK) && event->args[2] == GO_STATUS_RUNNING
      && self->running == NULL)
    open_cpu_slice (self, walk, event->ticks, event->after.goroutine, SL_SPAN_NO_START);
  go_cpu_slices_take (self, walk, event->type, event->ticks, event->before.goroutine, event->after.goroutine);
}

static void
build_cpu_slice (SlBuilder *builder, guint32 callsite, const GoClock *clock, const GoCpuSlice *cpu_slice)
{
  (cpu_slice->missing & SL_SPAN_NO_START ? sl_builder_continue_serial : sl_builder_begin_serial) (
      builder, SL_KIND_CPU_SLICE, callsite, go_clock_ns (clock, cpu_slice->from))
      ->id = cpu_slice->goroutine;
  if (!(cpu_slice->missing & SL_SPAN_NO_END))
    sl_builder_end_serial (builder, SL_KIND_CPU_SLICE, callsite, go_clock_ns (clock, cpu_slice->to));
}

/* Only the turn that came in and the one that goes on must be in order: first and last. */
void
go_cpu_slices_build (GoCpuSlices *self, SlBuilder *builder, const GoClock *clock)
{
  static const guint rounds[] = { SL_SPAN_NO_START, 0, SL_SPAN_INCOMPLETE, SL_SPAN_NO_END };
  const char *title = _ (sl_go_format.track_types[GO_TRACK_GOROUTINE].title);

  SL_VEC_FOREACH (processor, &self->processors)
    {
      if (processor->len == 0)
        continue;

      guint32 callsite =
          sl_builder_callsite (builder, &(SlCallsite){ title, title, "", .traits = SL_CALLSITE_NUMBERED });

      sl_builder_track (builder, GO_TRACK_PROCESSOR, (guint64) (processor - self->processors.at));
      for (gsize round = 0; round < G_N_ELEMENTS (rounds); round++)
        SL_VEC_FOREACH (cpu_slice, processor)
          if (cpu_slice->missing == rounds[round])
            build_cpu_slice (builder, callsite, clock, cpu_slice);
    }
  if (self->has_strays)
    sl_builder_diagnose (builder, &note_strays, 1, clock->base_ns);
}

void
go_cpu_slices_empty (GoCpuSlices *self)
{
  SL_VEC_FOREACH (processor, &self->processors)
    processor->len = 0;
  self->running = NULL;
  self->has_strays = FALSE;
}

void
go_cpu_slices_clear (GoCpuSlices *self)
{
  SL_VEC_FOREACH (processor, &self->processors)
    sl_vec_clear (processor);
  sl_vec_clear (&self->processors);
}
