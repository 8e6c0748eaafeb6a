/* The boot path. Where spans overlap it takes the one that closes last, since the boot waited longest for that.
 *
 * Ends rise with the order of closing. So of the spans that have started, the one that closes last is running if any
 * is, and one index for each list of rivals is all that the sweep needs. */

#include <glib/gi18n-lib.h>

#include "formats/initcall/sl-initcall-private.h"

/* After so long with no span, the boot is over. A device that is plugged in later is not on the path. */
#define QUIET_NS ((gint64) 30 * 1000000000)

typedef struct
{
  Initcall *initcall;
  SlPath path;
  /* Of the calls that have started, those that close last; or SL_NONE. */
  guint32 last_initcall;
  guint32 last_probe;
  guint32 *last_children;
} Sweep;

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
start_call (Sweep *self, guint32 index)
{
  const InitcallCall *call = &self->initcall->calls.at[index];
  guint32 *last = call->parent != SL_NONE                ? &self->last_children[call->parent]
                  : call->record->type == INITCALL_PROBE ? &self->last_probe
                                                         : &self->last_initcall;

  if (is_eligible (self->initcall, index) && (*last == SL_NONE || *last < index))
    *last = index;
}

static gboolean
is_running (const Sweep *self, guint32 call)
{
  return call != SL_NONE && self->initcall->calls.at[call].end > self->path.now;
}

static SlPathFrame
frame_of (Sweep *self, const InitcallCall *call)
{
  SlPathFrame frame = sl_path_frame_of (&self->path, SL_KIND_REGION, call->span);
  SlCallsite callsite = *(const SlCallsite *) self->initcall->loaded->callsites->pdata[frame.callsite];

  callsite.key = callsite.name;
  frame.callsite = sl_loaded_trace_add_callsite (self->initcall->loaded, &callsite);
  return frame;
}

/* Writes the present stack, until @until or the first end of a span in it. */
static void
advance (Sweep *self, const SlPathFrame *root, gint64 until)
{
  guint32 index = is_running (self, self->last_initcall) ? self->last_initcall : self->last_probe;
  guint depth = 1;

  sl_path_enter (&self->path, 0, root);
  for (; is_running (self, index) && depth <= SL_PATH_MAX_NESTING; index = self->last_children[index], depth++)
    {
      const InitcallCall *call = &self->initcall->calls.at[index];
      SlPathFrame frame = sl_path_frame_of (&self->path, SL_KIND_REGION, call->span);

      if (!sl_path_has (&self->path, depth, &frame))
        frame = frame_of (self, call);
      sl_path_enter (&self->path, depth, &frame);
      until = MIN (until, call->end);
    }
  self->path.is_cut |= is_running (self, index);
  sl_path_run (&self->path, depth, until);
}

gboolean
initcall_write_path (Initcall *self, GError **error)
{
  static const char *const roots[] = { "kernel", "userspace" }, *const phases[] = { N_ ("Kernel"), N_ ("Userspace") };
  g_autofree guint32 *last_children = g_new (guint32, self->calls.len + 1);
  Sweep sweep = { .initcall = self, .last_initcall = SL_NONE, .last_probe = SL_NONE, .last_children = last_children };
  const gint64 ends[] = { self->handover, find_end (self) };
  guint n_started = 0;

  memset (last_children, 0xff, self->calls.len * sizeof *last_children);
  sl_path_init (&sweep.path, self->loaded, 0);
  for (gsize phase = 0; phase < G_N_ELEMENTS (ends); phase++)
    {
      SlPathFrame root = sl_path_frame_new (
          &sweep.path, &(SlCallsite){ roots[phase], roots[phase], "", .category = SL_CATEGORY_UNEXPLAINED });

      while (sweep.path.now < ends[phase])
        {
          gint64 next = ends[phase];

          for (; n_started < self->by_start.len; n_started++)
            {
              gint64 start = self->calls.at[self->by_start.at[n_started]].start;

              if (start > sweep.path.now)
                {
                  next = MIN (next, start);
                  break;
                }
              start_call (&sweep, self->by_start.at[n_started]);
            }
          advance (&sweep, &root, next);
        }
      sl_path_end_phase (&sweep.path, phases[phase], SL_CATEGORY_UNEXPLAINED, ends[phase]);
    }
  return sl_path_finish (&sweep.path, error);
}
