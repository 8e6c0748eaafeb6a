/* From the merged account to spans, arrows, phases and the boot path. */

#include <glib/gi18n-lib.h>

#include "formats/linux/systemd/sl-systemd-private.h"
#include "text/sl-humanize.h"

typedef enum
{
  FIRMWARE,
  LOADER,
  KERNEL,
  INITRD,
  USERSPACE,
  UNDIVIDED, /* stands for the last three, if their beginnings are not known */
  N_PHASES
} Phase;

static const struct
{
  const char *root;
  const char *title;
  SlCategory category;
} phases[N_PHASES] = {
  { "firmware", N_ ("Firmware"), SL_CATEGORY_FIRMWARE },
  { "loader", N_ ("Loader"), SL_CATEGORY_MANAGER },
  { "kernel", N_ ("Kernel"), SL_CATEGORY_UNEXPLAINED },
  { "initrd", N_ ("Initrd"), SL_CATEGORY_UNEXPLAINED },
  { "userspace", N_ ("Userspace"), SL_CATEGORY_UNEXPLAINED },
  { "boot", N_ ("Kernel and userspace"), SL_CATEGORY_UNEXPLAINED },
};

typedef struct
{
  Systemd *systemd;
  const SystemdAccount *boot;
  SlLoadedTrace *loaded;
  gint64 origin; /* the trace's time at which the kernel's is 0 */
  SystemdChain chain;
  SlPath path;
} Chart;

/* Units. Each run's span has the run's own index. */

/* Most units are targets, sockets and the like, which would push those that took time out of view. */
static gboolean
is_brief (const Chart *self, const SystemdRun *run)
{
  return run->end - run->start < 10 * SYSTEMD_MS && !run->has_failed && run->missing == 0
         && !self->boot->has_whole_seconds;
}

static guint32
add_labels (Chart *self, const SystemdRun *run)
{
  const char *labels[7] = { NULL }, **next = labels;
  const char *const all[][2] = { { "description",
                                   run->description != 0 ? systemd_text (self->systemd, run->description) : NULL },
                                 { "result", run->has_failed ? "failed" : NULL },
                                 { "phase", systemd_run_is_in_initrd (run, self->boot) ? "initrd" : NULL } };

  for (gsize i = 0; i < G_N_ELEMENTS (all); i++)
    if (all[i][1] != NULL)
      {
        *next++ = all[i][0];
        *next++ = all[i][1];
      }
  return next > labels ? sl_loaded_trace_add_labels (self->loaded, labels) : 0;
}

static void
add_unit (Chart *self, const SystemdRun *run)
{
  const char *name = sl_loaded_trace_keep_text (self->loaded, "%s", systemd_text (self->systemd, run->name));
  SlCallsite callsite = { name, name, "",
                          .category = g_str_has_suffix (name, ".device") ? SL_CATEGORY_DEVICE : SL_CATEGORY_PROCESS };
  const char *const groups[] = { _ ("Units"), _ ("Units of the initrd"), _ ("Units that took less than 10 ms") };
  gint64 group = is_brief (self, run) ? 2 : systemd_run_is_in_initrd (run, self->boot);
  SlNamedTrack track = { .name =
                             run->has_failed ? sl_loaded_trace_keep_text (self->loaded, _ ("%s (failed)"), name) : name,
                         .rank = group * SYSTEMD_MOST_RUNS + (run - self->boot->runs.at),
                         .type = is_brief (self, run) ? SYSTEMD_BRIEF_UNIT_TRACK : SYSTEMD_UNIT_TRACK,
                         .group = groups[group] };
  sl_loaded_trace_add_span (self->loaded, SL_KIND_UNIT,
                            &(SlSpan){ self->origin + run->start, self->origin + run->end,
                                       .callsite = sl_loaded_trace_add_callsite (self->loaded, &callsite),
                                       .labels = add_labels (self, run),
                                       .track = sl_loaded_trace_add_track (self->loaded, &track), .parent = SL_NONE,
                                       .flags = (guint16) run->missing });
  self->loaded->time.to = MAX (self->loaded->time.to, self->origin + run->end);
}

static SlFlowEnd
flow_end_of (const Chart *self, guint32 run, gboolean is_at_end, guint32 flow)
{
  const SlSpan *span = &self->loaded->spans[SL_KIND_UNIT].at[run];

  return (SlFlowEnd){ is_at_end ? span->end : span->start,
                      sl_span_get_time (span),
                      sl_loaded_trace_row_of (span->track),
                      span->callsite,
                      0,
                      flow };
}

/* An arrow passes through brief units, to the one that they in turn waited for. Earlier runs have theirs already. */
static void
add_flow (Chart *self, guint32 run)
{
  guint32 *blocker = &self->chain.blockers[run];

  if (is_brief (self, &self->boot->runs.at[*blocker]) && self->chain.blockers[*blocker] != SL_NONE)
    *blocker = self->chain.blockers[*blocker];
  gboolean is_inferred =
      self->boot->dependencies.len == 0 || systemd_run_is_in_initrd (&self->boot->runs.at[run], self->boot);
  const char *name = is_inferred ? _ ("inferred from times") : _ ("by their dependencies");
  guint32 flow = sl_loaded_trace_add_callsite (self->loaded, &(SlCallsite){ name, name, "" });

  *sl_vec_push (&self->loaded->flows) =
      (SlFlow){ flow_end_of (self, *blocker, TRUE, flow), flow_end_of (self, run, FALSE, flow) };
}

/* The path */

static void
run_frame (Chart *self, const SlPathFrame *root, const SlPathFrame *frame, gint64 until)
{
  if (until <= self->path.now)
    return;
  sl_path_enter (&self->path, 0, root);
  if (frame != NULL)
    sl_path_enter (&self->path, 1, frame);
  sl_path_run (&self->path, frame != NULL ? 2 : 1, until);
}

/* Time that no unit covers is the manager's own where that is known, and otherwise unexplained. */
static void
run_gap (Chart *self, const SlPathFrame *root, gint64 until)
{
  static const char *const steps[] = { "systemd: loading the security policy", "systemd: running generators",
                                       "systemd: loading units" };

  for (guint stamp = SYSTEMD_FIRST_STEP; stamp < SYSTEMD_N_STAMPS; stamp += 2)
    {
      const char *name = steps[(stamp - SYSTEMD_FIRST_STEP) / 2 % G_N_ELEMENTS (steps)];
      SlRange step = { MAX (self->origin + self->boot->stamps[stamp], self->path.now),
                       MIN (self->origin + self->boot->stamps[stamp + 1], until) };

      if (self->boot->stamps[stamp] == 0 || step.from >= step.to)
        continue;

      SlPathFrame frame =
          sl_path_frame_new (&self->path, &(SlCallsite){ name, name, "", .category = SL_CATEGORY_MANAGER,
                                                         .label = name + strlen ("systemd: ") });

      run_frame (self, root, NULL, step.from);
      run_frame (self, root, &frame, step.to);
    }
  run_frame (self, root, NULL, until);
}

/* @chain begins with its last run. Each is cut off where any that waited for it starts. */
static void
run_chain (Chart *self, const SlPathFrame *root, const guint32 *chain, guint length, gint64 until)
{
  const SlSpan *spans = self->loaded->spans[SL_KIND_UNIT].at;
  g_autofree gint64 *ends = g_new (gint64, length + 1);
  gint64 limit = until;

  for (guint i = 0; i < length; i++)
    {
      ends[i] = MIN (spans[chain[i]].end, limit);
      limit = MIN (limit, spans[chain[i]].start);
    }
  for (guint i = length; i-- > 0;)
    if (ends[i] > MAX (spans[chain[i]].start, self->path.now))
      {
        SlPathFrame frame = sl_path_frame_of (&self->path, SL_KIND_UNIT, chain[i]);

        run_gap (self, root, spans[chain[i]].start);
        run_frame (self, root, &frame, ends[i]);
      }
  run_gap (self, root, until);
}

/* systemd counts an initrd in which it does not run as a part of the kernel. */
static gint64
find_phase_end (const Chart *self, Phase phase, gint64 end)
{
  const gint64 *stamps = self->boot->stamps;
  gint64 initrd = stamps[SYSTEMD_INITRD] != 0 ? stamps[SYSTEMD_INITRD] : stamps[SYSTEMD_INIT_PROCESS],
         userspace = stamps[SYSTEMD_USERSPACE];
  const gint64 ends[N_PHASES] = {
    [FIRMWARE] = -stamps[SYSTEMD_LOADER],
    [KERNEL] = initrd != 0 && (initrd < userspace || userspace == 0) ? initrd : userspace,
    [INITRD] = userspace == 0 && stamps[SYSTEMD_INITRD] != 0 && !self->chain.is_ready ? end : userspace,
    [USERSPACE] = userspace != 0 || initrd != 0 ? end : 0,
    [UNDIVIDED] = end,
  };

  return self->origin + MIN (ends[phase], end);
}

static gboolean
write_path (Chart *self, Initcall *kernel, gint64 end, GError **error)
{
  sl_path_init (&self->path, self->loaded, 0);

  g_auto (InitcallSweep) sweep = initcall_sweep_new (kernel, &self->path);

  for (Phase phase = 0; phase < N_PHASES; phase++)
    {
      const char *name = phases[phase].root;
      SlPathFrame root =
          sl_path_frame_new (&self->path, &(SlCallsite){ name, name, "", .category = phases[phase].category });
      gint64 until = find_phase_end (self, phase, end);
      gboolean has_manager = phase == INITRD && self->boot->stamps[SYSTEMD_INITRD] != 0;

      if (phase >= USERSPACE || (has_manager && self->boot->stamps[SYSTEMD_USERSPACE] == 0))
        run_chain (self, &root, self->chain.of_userspace.at, self->chain.of_userspace.len, until);
      else if (has_manager)
        run_chain (self, &root, self->chain.of_initrd.at, self->chain.of_initrd.len, until);
      else
        initcall_sweep_run (&sweep, &root, until);
      sl_path_end_phase (&self->path, phases[phase].title, phases[phase].category, until);
    }
  return sl_path_finish (&self->path, error);
}

/* The whole */

static void
explain_chain (const Chart *self)
{
  const SystemdAccount *boot = self->boot;
  SlLoadedTrace *loaded = self->loaded;

  if (!self->chain.is_ready)
    loaded->boot.end_title = boot->stamps[SYSTEMD_FINISH] != 0 ? _ ("End of start-up") : _ ("Last record");
  if (!self->chain.is_ready && boot->stamps[SYSTEMD_FINISH] == 0)
    {
      loaded->truncated = TRUE;
      sl_loaded_trace_warn (loaded, SL_WARN_OF_LOSS,
                            _ ("The boot had not finished when this was saved, or the file is cut. The chart ends with "
                               "the last record, at %s."),
                            sl_humanize_duration (self->origin + boot->last_time).text);
    }
  else if (!self->chain.is_ready && boot->runs.len > 0)
    sl_loaded_trace_warn (
        loaded, SL_WARN_OF_ODDITY,
        _ ("The default target was not reached, or is missing here. The chart leads to the end of start-up instead."));
  if (self->chain.has_cycle)
    sl_loaded_trace_warn (loaded, SL_WARN_OF_ODDITY,
                          _ ("The dependencies of the chain's units form a cycle. The chain takes each of them once."));
  if (boot->runs.len > 0 && boot->dependencies.len == 0)
    sl_loaded_trace_warn (
        loaded, SL_WARN_OF_ODDITY,
        _ ("The units' dependencies are missing, so the chain is inferred from their times, and may hold a unit that "
           "only happened to end then. For the real chain, add the output of: systemctl show --all '*'"));
  else if (self->chain.of_initrd.len > 0)
    sl_loaded_trace_warn (
        loaded, SL_WARN_OF_ROUTINE,
        _ ("The initrd's dependencies are gone once it has ended, so its part of the chain is inferred from times."));
}

gboolean
systemd_write_chart (Systemd *systemd, Initcall *kernel, const LinuxLog *log, GError **error)
{
  const SystemdAccount *boot = &systemd->merged;
  SlLoadedTrace *loaded = systemd->loaded;
  gint64 finish = boot->stamps[SYSTEMD_FINISH];
  Chart self = { systemd, boot, loaded,
                 boot->begins_in_userspace ? -boot->stamps[SYSTEMD_USERSPACE]
                                           : MAX (boot->stamps[SYSTEMD_FIRMWARE], boot->stamps[SYSTEMD_LOADER]) };

  kernel->origin = self.origin;
  if (kernel->n_boots > 0 && !initcall_add_spans (kernel, error))
    return FALSE;
  systemd_chain_init (&self.chain, systemd, self.origin);

  gint64 end = MAX (self.chain.is_ready ? boot->runs.at[self.chain.target].end
                    : finish != 0       ? finish
                                        : boot->last_time,
                    -self.origin);

  loaded->time.to = MAX (loaded->time.to, self.origin + MAX (end, finish));
  SL_VEC_FOREACH (run, &boot->runs)
    add_unit (&self, run);
  for (guint32 run = 0; run < boot->runs.len; run++)
    if (self.chain.blockers[run] != SL_NONE)
      add_flow (&self, run);
  linux_log_write (log, loaded, LINUX_LOG_TRACK, self.origin);
  explain_chain (&self);

  loaded->duration = loaded->time.to;
  loaded->boot.finished = finish != 0 ? MAX (self.origin + finish, 0) : 0;
  loaded->wall_clock = boot->wall_clock > 0 ? boot->wall_clock - self.origin : 0;
  loaded->origin = boot->begins_in_userspace             ? _ ("Since systemd started")
                   : boot->stamps[SYSTEMD_FIRMWARE] != 0 ? _ ("Since power-on")
                   : self.origin > 0                     ? _ ("Since the loader started")
                                                         : _ ("Since the kernel started");

  gboolean is_written = write_path (&self, kernel, end, error);

  systemd_chain_clear (&self.chain);
  return is_written;
}
