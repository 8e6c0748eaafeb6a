/* The boot path. Where spans overlap it takes the one that closes last, since the boot waited longest for that.
 *
 * Ends rise with the order of closing. So of the spans that have started, the one that closes last is running if any
 * is, and one index for each list of rivals is all that the sweep needs. */

#include <glib/gi18n-lib.h>

#include "formats/linux/sl-initcall-private.h"

/* After so long with no span, the boot is over. A device that is plugged in later is not on the path. */
#define QUIET_NS ((gint64) 30 * 1000000000)

static gboolean
is_eligible (const Initcall *self, guint32 call)
{
  return call < self->n_complete && (self->is_stamped || self->calls.at[call].record->type != INITCALL_PROBE);
}

static gint64
find_end (Initcall *self)
{
  gint64 end = self->handover;
  guint n_late = 0;

  SL_VEC_FOREACH (index, &self->by_start)
    if (is_eligible (self, *index) && self->calls.at[*index].start - end <= QUIET_NS)
      end = MAX (end, self->calls.at[*index].end);
    else
      n_late += is_eligible (self, *index) ? 1 : 0;
  if (n_late > 0)
    sl_loaded_trace_warn (
        self->loaded, SL_WARN_OF_ROUTINE,
        _ ("Spans that start after 30 quiet seconds are taken to follow the boot, and are off its path. There are %u."),
        n_late);
  return end;
}

static void
start_call (InitcallSweep *self, guint32 index)
{
  const InitcallCall *call = &self->initcall->calls.at[index];
  guint32 *last = call->parent != SL_NONE                ? &self->last_children[call->parent]
                  : call->record->type == INITCALL_PROBE ? &self->last_probe
                                                         : &self->last_initcall;

  if (is_eligible (self->initcall, index) && (*last == SL_NONE || *last < index))
    *last = index;
}

static gboolean
is_running (const InitcallSweep *self, guint32 call)
{
  return call != SL_NONE && self->initcall->calls.at[call].end > self->path->now;
}

static SlPathFrame
frame_of (InitcallSweep *self, const InitcallCall *call)
{
  SlPathFrame frame = sl_path_frame_of (self->path, SL_KIND_REGION, call->span);
  SlCallsite callsite = *(const SlCallsite *) self->initcall->loaded->callsites->pdata[frame.callsite];

  callsite.key = callsite.name;
  frame.callsite = sl_loaded_trace_add_callsite (self->initcall->loaded, &callsite);
  return frame;
}

/* Writes the present stack, until @until or the first end of a span in it. */
static void
advance (InitcallSweep *self, const SlPathFrame *root, gint64 until)
{
  guint32 index = is_running (self, self->last_initcall) ? self->last_initcall : self->last_probe;
  guint depth = 1;

  sl_path_enter (self->path, 0, root);
  for (; is_running (self, index) && depth <= SL_PATH_MAX_NESTING; index = self->last_children[index], depth++)
    {
      const InitcallCall *call = &self->initcall->calls.at[index];
      SlPathFrame frame = sl_path_frame_of (self->path, SL_KIND_REGION, call->span);

      if (!sl_path_has (self->path, depth, &frame))
        frame = frame_of (self, call);
      sl_path_enter (self->path, depth, &frame);
      until = MIN (until, call->end);
    }
  self->path->is_cut |= is_running (self, index);
  sl_path_run (self->path, depth, until);
}

InitcallSweep
initcall_sweep_new (Initcall *initcall, SlPath *path)
{
  guint32 *last_children = g_new (guint32, initcall->calls.len + 1);

  memset (last_children, 0xff, initcall->calls.len * sizeof *last_children);
  return (InitcallSweep){ initcall, path, 0, SL_NONE, SL_NONE, last_children };
}

void
initcall_sweep_clear (InitcallSweep *self)
{
  g_free (self->last_children);
}

void
initcall_sweep_run (InitcallSweep *self, const SlPathFrame *root, gint64 until)
{
  const Initcall *initcall = self->initcall;

  while (self->path->now < until)
    {
      gint64 next = until;

      for (; self->n_started < initcall->by_start.len; self->n_started++)
        {
          gint64 start = initcall->calls.at[initcall->by_start.at[self->n_started]].start;

          if (start > self->path->now)
            {
              next = MIN (next, start);
              break;
            }
          start_call (self, initcall->by_start.at[self->n_started]);
        }
      advance (self, root, next);
    }
}

gboolean
initcall_write_path (Initcall *self, GError **error)
{
  static const char *const roots[] = { "kernel", "userspace" }, *const phases[] = { N_ ("Kernel"), N_ ("Userspace") };
  const gint64 ends[] = { self->handover, find_end (self) };
  SlPath path;

  sl_path_init (&path, self->loaded, 0);

  g_auto (InitcallSweep) sweep = initcall_sweep_new (self, &path);

  for (gsize phase = 0; phase < G_N_ELEMENTS (ends); phase++)
    {
      SlPathFrame root = sl_path_frame_new (
          &path, &(SlCallsite){ roots[phase], roots[phase], "", .category = SL_CATEGORY_UNEXPLAINED });

      initcall_sweep_run (&sweep, &root, ends[phase]);
      sl_path_end_phase (&path, phases[phase], SL_CATEGORY_UNEXPLAINED, ends[phase]);
    }
  return sl_path_finish (&path, error);
}
