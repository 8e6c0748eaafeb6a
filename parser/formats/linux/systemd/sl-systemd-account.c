/* The accounts of a boot: whether they agree, and the best of each fact. */

#include <glib/gi18n-lib.h>

#include "formats/linux/systemd/sl-systemd-private.h"
#include "io/sl-error.h"

/* A unit that starts so long after start-up has finished is no part of the boot. */
#define AFTERMATH_NS (60 * SYSTEMD_SECOND)

/* With fewer units in common, two accounts cannot be told apart by them. */
#define LEAST_WITNESSES 8

SystemdAccount *
systemd_get_account (Systemd *self, SystemdSort sort)
{
  if (self->by_sort[sort] == NULL)
    {
      self->by_sort[sort] = g_memdup2 (&(SystemdAccount){ sort, self->file, .kernel.loaded = self->loaded,
                                                          .has_whole_seconds = sort == SYSTEMD_DUMP },
                                       sizeof (SystemdAccount));
      g_ptr_array_add (self->accounts, self->by_sort[sort]);
    }
  return self->by_sort[sort];
}

void
systemd_account_clear (SystemdAccount *self)
{
  sl_vec_clear (&self->runs);
  sl_vec_clear (&self->dependencies);
  sl_id_map_clear (&self->starting);
  initcall_clear (&self->kernel);
  linux_log_clear (&self->log);
}

SystemdRun *
systemd_account_add_run (SystemdAccount *self, SystemdRun run)
{
  if (self->runs.len == SYSTEMD_MOST_RUNS)
    {
      self->is_full = TRUE;
      return NULL;
    }
  *sl_vec_push (&self->runs) = run;
  return sl_vec_last (&self->runs);
}

/* Agreement */

/* How far its times may be from the manager's own. */
static gint64
get_slack (const SystemdAccount *self, gboolean is_of_run)
{
  if (self->has_whole_seconds)
    return SYSTEMD_SECOND + 100 * SYSTEMD_MS;
  if (self->sort <= SYSTEMD_PLOT && !self->was_saved)
    return SYSTEMD_MS / 100;
  return (is_of_run ? 25 : 4) * SYSTEMD_MS;
}

static gboolean
differ (gint64 a, gint64 b, gint64 slack)
{
  return a != 0 && b != 0 && ABS (a - b) > slack;
}

static int
compare_times (const void *a, const void *b)
{
  return SL_COMPARE (*(const gint64 *) a, *(const gint64 *) b);
}

static gboolean
holds_most (const gint64 *leads, guint n_leads, gint64 middle, gint64 slack, double share)
{
  guint n_near = 0;

  for (guint i = 0; i < n_leads; i++)
    n_near += ABS (leads[i] - middle) <= slack;
  return n_near >= share * n_leads;
}

/* A unit may run once in the initrd and once after it. */
static guint64
key_of (const SystemdRun *run, const SystemdAccount *boot)
{
  return (guint64) run->name << 1 | (guint) systemd_run_is_in_initrd (run, boot);
}

/* By each unit's last run. The clock of the kernel's log may be ahead of the manager's or behind it, by a constant. */
static gboolean
runs_agree (const SystemdAccount *a, const SystemdAccount *b)
{
  gint64 slack = MAX (get_slack (a, TRUE), get_slack (b, TRUE));
  g_autoptr (GArray) leads = g_array_new (FALSE, FALSE, sizeof (gint64));
  const SystemdAccount *boot = a->stamps[SYSTEMD_USERSPACE] != 0 ? a : b;
  g_auto (SlIdMap) last = { 0 };

  SL_VEC_FOREACH (run, &a->runs)
    *sl_id_map_put (&last, key_of (run, boot)) = (guint32) (run - a->runs.at);
  for (guint i = b->runs.len; i-- > 0;)
    {
      guint32 other = sl_id_map_remove (&last, key_of (&b->runs.at[i], boot));

      if (other != SL_NONE && !((a->runs.at[other].missing | b->runs.at[i].missing) & SL_SPAN_NO_END))
        g_array_append_vals (leads, &(gint64){ a->runs.at[other].end - b->runs.at[i].end }, 1);
    }
  g_array_sort (leads, compare_times);

  const gint64 *all = (const gint64 *) leads->data;

  if (leads->len < LEAST_WITNESSES)
    return TRUE;
  if (MAX (a->sort, b->sort) == SYSTEMD_KERNEL_LOG && MIN (a->sort, b->sort) <= SYSTEMD_PLOT && !a->was_saved
      && !b->was_saved)
    return holds_most (all, leads->len, all[leads->len / 2], 2 * SYSTEMD_MS, 0.7);
  return holds_most (all, leads->len, 0, slack, 0.5);
}

static gboolean
agree (const SystemdAccount *a, const SystemdAccount *b)
{
  gint64 slack = MAX (get_slack (a, FALSE), get_slack (b, FALSE));

  if (a->boot_id != 0 && b->boot_id != 0)
    return a->boot_id == b->boot_id;
  return !differ (a->stamps[SYSTEMD_FINISH], b->stamps[SYSTEMD_FINISH], slack)
         && !differ (a->stamps[SYSTEMD_FIRMWARE], b->stamps[SYSTEMD_FIRMWARE], MIN (slack, 4 * SYSTEMD_MS))
         && !differ (a->stamps[SYSTEMD_INIT_PROCESS], b->stamps[SYSTEMD_INIT_PROCESS], SYSTEMD_MS / 100)
         && runs_agree (a, b);
}

static gboolean
check_accounts (const Systemd *self, GError **error)
{
  const SystemdAccount *const *all = (const SystemdAccount *const *) self->accounts->pdata;
  gboolean has_conflict = self->has_conflict;

  for (guint i = 0; i < self->accounts->len; i++)
    for (guint j = 0; j < i; j++)
      if (agree (all[j], all[i]))
        continue;
      else if (all[j]->file == all[i]->file)
        has_conflict = TRUE;
      else
        return SL_FAIL (error, SL_ERROR_ABSENT,
                        _ ("%s and %s are of two different boots, so they are not one trace. Open them one by one, or "
                           "compare them."),
                        all[j]->file, all[i]->file);
  return !has_conflict
         || SL_FAIL (error, SL_ERROR_ABSENT,
                     _ ("This holds the outputs of two different boots. Save each boot in a file of its own."));
}

/* Merging */

static void
merge_facts (SystemdAccount *self, const SystemdAccount *more)
{
  for (SystemdStamp stamp = 0; stamp < SYSTEMD_N_STAMPS; stamp++)
    if (self->stamps[stamp] == 0)
      self->stamps[stamp] = more->stamps[stamp];
  if (self->wall_clock == 0 || more->sort == SYSTEMD_JSON_JOURNAL)
    self->wall_clock = more->wall_clock;
  self->version = self->version != 0 ? self->version : more->version;
  /* A journal tells which target this boot was for, and the others only which one is usual. */
  if (more->default_target != 0
      && (self->default_target == 0 || more->sort == SYSTEMD_JSON_JOURNAL || more->sort == SYSTEMD_TEXT_JOURNAL))
    self->default_target = more->default_target;
  self->begins_in_userspace |= more->begins_in_userspace;
  self->knows_initrd_units |= more->knows_initrd_units;
  self->is_full |= more->is_full;
  SL_VEC_FOREACH (dependency, &more->dependencies)
    *sl_vec_push (&self->dependencies) = *dependency;
}

/* Takes the runs of units that no better account has, counting those of the initrd apart. */
static void
merge_runs (SystemdAccount *self, const SystemdAccount *more, SlIdMap *givers, guint32 giver)
{
  gint64 finish = self->stamps[SYSTEMD_FINISH];
  gboolean is_first = self->runs.len == 0;

  SL_VEC_FOREACH (run, &more->runs)
    {
      /* Whole seconds cannot tell the initrd's runs from the others. */
      gboolean is_vague = more->has_whole_seconds && !is_first;

      if (is_vague || (finish != 0 && run->start > finish + AFTERMATH_NS)
          || (more->sort == SYSTEMD_KERNEL_LOG && run->missing != 0)
          || (self->begins_in_userspace && systemd_run_is_in_initrd (run, self)))
        continue;

      guint32 *first_giver = sl_id_map_put (givers, key_of (run, self));

      *first_giver = MIN (*first_giver, giver);
      if (*first_giver == giver)
        systemd_account_add_run (self, *run);
    }
  self->has_whole_seconds |= is_first && self->runs.len > 0 && more->has_whole_seconds;
}

static int
compare_sorts (gconstpointer a, gconstpointer b)
{
  return SL_COMPARE ((*(SystemdAccount *const *) a)->sort, (*(SystemdAccount *const *) b)->sort);
}

static int
compare_runs (gconstpointer a, gconstpointer b, gpointer unused)
{
  const SystemdRun *x = a, *y = b;

  return x->start != y->start ? SL_COMPARE (x->start, y->start) : SL_COMPARE (x->end, y->end);
}

gboolean
systemd_merge (Systemd *self, GError **error)
{
  SystemdAccount *merged = &self->merged;
  g_auto (SlIdMap) givers = { 0 };

  if (!check_accounts (self, error))
    return FALSE;
  g_ptr_array_sort (self->accounts, compare_sorts);
  for (guint i = 0; i < self->accounts->len; i++)
    merge_facts (merged, self->accounts->pdata[i]);
  for (guint i = 0; i < self->accounts->len; i++)
    {
      const SystemdAccount *account = self->accounts->pdata[i];

      merge_runs (merged, account, &givers, i);
      merged->last_time = MAX (merged->last_time, account->sort != SYSTEMD_KERNEL_LOG ? account->last_time : 0);
    }

  /* What never ends has lasted for as long as anything else is known. */
  for (SystemdStamp stamp = SYSTEMD_INITRD; stamp < SYSTEMD_N_STAMPS; stamp++)
    merged->last_time = MAX (merged->last_time, merged->stamps[stamp]);
  SL_VEC_FOREACH (run, &merged->runs)
    merged->last_time = MAX (merged->last_time, run->end);
  SL_VEC_FOREACH (run, &merged->runs)
    if (run->missing & SL_SPAN_NO_END)
      run->end =
          MAX (run->start, merged->stamps[SYSTEMD_FINISH] != 0 ? merged->stamps[SYSTEMD_FINISH] : merged->last_time);
  g_qsort_with_data (merged->runs.at, (int) merged->runs.len, sizeof (SystemdRun), compare_runs, NULL);
  return TRUE;
}
