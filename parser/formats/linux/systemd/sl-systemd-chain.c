/* The critical chain: from the default target, back through the runs that each one waited for. */

#include "formats/linux/systemd/sl-systemd-private.h"

typedef struct
{
  Systemd *systemd;
  const SystemdAccount *boot;
  const SystemdRun *runs;
  SlIdMap by_name;         /* the last run of each unit in userspace that start-up did not finish before */
  SlIdMap first_of_unit;   /* among the dependencies, which are in the order of their units */
  SL_VEC (guint32) by_end; /* the runs that an inferred chain may take */
} Finder;

static gboolean
is_of_userspace (const Finder *self, const SystemdRun *run)
{
  gint64 finish = self->boot->stamps[SYSTEMD_FINISH];

  /* With whole seconds, a run's place in that one second is not known. */
  return !systemd_run_is_in_initrd (run, self->boot)
         && (finish == 0 || run->end <= finish + (self->boot->has_whole_seconds ? SYSTEMD_SECOND : 25 * SYSTEMD_MS));
}

static int
compare_dependencies (const void *a, const void *b)
{
  const SystemdDependency *x = a, *y = b;

  return x->unit != y->unit ? SL_COMPARE (x->unit, y->unit) : SL_COMPARE (x->after, y->after);
}

static int
compare_ends (gconstpointer a, gconstpointer b, gpointer runs)
{
  return SL_COMPARE (((const SystemdRun *) runs)[*(const guint32 *) a].end,
                     ((const SystemdRun *) runs)[*(const guint32 *) b].end);
}

static Finder
finder_new (Systemd *systemd)
{
  Finder self = { systemd, &systemd->merged, systemd->merged.runs.at };

  sl_vec_sort (&systemd->merged.dependencies, compare_dependencies);
  for (guint32 i = self.boot->dependencies.len; i-- > 0;)
    *sl_id_map_put (&self.first_of_unit, self.boot->dependencies.at[i].unit) = i;
  for (guint32 i = 0; i < self.boot->runs.len; i++)
    {
      if (is_of_userspace (&self, &self.runs[i]))
        *sl_id_map_put (&self.by_name, self.runs[i].name) = i;
      /* A device's time is a wait since the manager started, which would hide all else. */
      if (!(self.runs[i].missing & SL_SPAN_NO_END)
          && !g_str_has_suffix (systemd_text (systemd, self.runs[i].name), ".device"))
        *sl_vec_push (&self.by_end) = i;
    }
  g_qsort_with_data (self.by_end.at, (int) self.by_end.len, sizeof (guint32), compare_ends, (gpointer) self.runs);
  return self;
}

/* Goes through the runs of the units in a run's After=. @next is 0 at first. Returns SL_NONE after the last. */
static guint32
next_dependency (const Finder *self, guint32 run, guint32 *next)
{
  guint32 unit = self->runs[run].name, first = sl_id_map_get (&self->first_of_unit, unit), found = SL_NONE;

  for (; found == SL_NONE && first != SL_NONE && first + *next < self->boot->dependencies.len
         && self->boot->dependencies.at[first + *next].unit == unit;
       ++*next)
    found = sl_id_map_get (&self->by_name, self->boot->dependencies.at[first + *next].after);
  return found;
}

static gboolean
is_later (const Finder *self, guint32 run, guint32 than)
{
  return than == SL_NONE || self->runs[run].end > self->runs[than].end;
}

static gboolean
precedes (const Finder *self, guint32 run, guint32 dependant)
{
  return run < dependant && self->runs[run].end <= self->runs[dependant].start;
}

/* The target */

/* Without its default target, a boot leads to the run that has been under way longest, or else to the last. */
static void
find_target (SystemdChain *self, const Finder *finder)
{
  const SlStringPool *names = finder->systemd->names;
  const guint32 targets[] = { finder->boot->default_target, sl_string_pool_find (names, "graphical.target"),
                              sl_string_pool_find (names, "multi-user.target") };
  gboolean has_finished = finder->boot->stamps[SYSTEMD_FINISH] != 0;

  for (gsize i = 0; i < G_N_ELEMENTS (targets) && !self->is_ready; i++)
    {
      self->target = sl_id_map_get (&finder->by_name, targets[i]);
      self->is_ready = self->target != SL_NONE && finder->runs[self->target].stays_active
                       && (targets[i] == targets[0] || targets[0] == 0 || has_finished);
    }
  if (self->is_ready)
    return;
  self->target = SL_NONE;
  for (guint32 i = 0; i < finder->boot->runs.len; i++)
    if (is_of_userspace (finder, &finder->runs[i])
        && (is_later (finder, i, self->target)
            || (finder->runs[i].end == finder->runs[self->target].end
                && finder->runs[i].missing > finder->runs[self->target].missing)))
      self->target = i;
}

/* Chains */

/* As `systemd-analyze critical-chain` does, but that also through a unit that did its work and ended. */
static void
follow_dependencies (SystemdChain *self, const Finder *finder)
{
  g_autofree gboolean *is_visited = g_new0 (gboolean, finder->boot->runs.len);

  for (guint32 run = self->target, latest; run != SL_NONE; run = latest)
    {
      *sl_vec_push (&self->of_userspace) = run;
      is_visited[run] = TRUE;
      latest = SL_NONE;
      for (guint32 next = 0, other; (other = next_dependency (finder, run, &next)) != SL_NONE;)
        if (is_visited[other])
          self->has_cycle = TRUE;
        else if ((finder->runs[other].stays_active || precedes (finder, other, run))
                 && is_later (finder, other, latest))
          latest = other;
    }
}

/* Steps from @time back to the run that ended last before it, and on from that one's start. */
static void
infer (SystemdChain *self, const Finder *finder, guint32 run, gint64 time, gboolean is_of_initrd)
{
  for (guint place = finder->by_end.len; place-- > 0;)
    {
      guint32 other = finder->by_end.at[place];

      if (finder->runs[other].end > time || other >= run
          || systemd_run_is_in_initrd (&finder->runs[other], finder->boot) != is_of_initrd)
        continue;
      if (run != SL_NONE)
        self->blockers[run] = other;
      *(is_of_initrd ? sl_vec_push (&self->of_initrd) : sl_vec_push (&self->of_userspace)) = run = other;
      time = finder->runs[run].start;
    }
}

/* The graph */

static void
find_blockers (SystemdChain *self, const Finder *finder, gint64 origin)
{
  SlLoadedTrace *loaded = finder->systemd->loaded;
  SlBootFacts *facts = &loaded->boot;

  for (guint32 run = 0; run < finder->boot->runs.len; run++)
    {
      const SystemdRun *own = &finder->runs[run];
      gboolean is_in_graph = self->is_ready && run <= self->target && !finder->boot->has_whole_seconds;
      guint32 first = facts->dependencies.len;

      for (guint32 next = 0, other; sl_id_map_get (&finder->by_name, own->name) == run
                                    && (other = next_dependency (finder, run, &next)) != SL_NONE;)
        {
          if (!precedes (finder, other, run))
            continue;
          if (is_later (finder, other, self->blockers[run]))
            self->blockers[run] = other;
          if (is_in_graph)
            *sl_vec_push (&facts->dependencies) = other;
        }
      if (is_in_graph)
        *sl_vec_push (&facts->units) =
            (SlBootUnit){ sl_loaded_trace_keep_text (loaded, "%s",
                                                     systemd_run_is_in_initrd (own, finder->boot)
                                                         ? ""
                                                         : systemd_text (finder->systemd, own->name)),
                          { origin + own->start, origin + own->end },
                          first,
                          facts->dependencies.len };
    }
}

void
systemd_chain_init (SystemdChain *self, Systemd *systemd, gint64 origin)
{
  Finder finder = finder_new (systemd);
  const SystemdAccount *boot = finder.boot;

  *self = (SystemdChain){ .blockers = g_new (guint32, boot->runs.len + 1) };
  memset (self->blockers, 0xff, boot->runs.len * sizeof *self->blockers);
  find_target (self, &finder);
  if (boot->dependencies.len > 0)
    {
      find_blockers (self, &finder, origin);
      follow_dependencies (self, &finder);
    }
  else if (self->target != SL_NONE)
    {
      *sl_vec_push (&self->of_userspace) = self->target;
      infer (self, &finder, self->target, finder.runs[self->target].start, FALSE);
    }
  if (boot->knows_initrd_units)
    infer (self, &finder, SL_NONE, boot->stamps[SYSTEMD_USERSPACE], TRUE);

  sl_id_map_clear (&finder.by_name);
  sl_id_map_clear (&finder.first_of_unit);
  sl_vec_clear (&finder.by_end);
}

void
systemd_chain_clear (SystemdChain *self)
{
  g_free (self->blockers);
  sl_vec_clear (&self->of_initrd);
  sl_vec_clear (&self->of_userspace);
}
