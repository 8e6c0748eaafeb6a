/* Requests wait for a lock, a semaphore or a queue. */

#include <glib/gi18n-lib.h>

#include "analysis/findings/sl-overview-text.h"

#define MOST_FINDINGS 5
/* Waits that are all shorter are a lock's ordinary work, unless they take this share of the requests' time. */
#define LEAST_WAIT_NS ((gint64) 1000 * 1000)
#define LEAST_SHARE_OF_SHORT_WAITS 0.2

static char *
dup_lock (const SlCause *cause, gconstpointer unused)
{
  const char *place = sl_frames_get_place (cause->waiter_frames);

  return cause->is_contended ? g_strconcat (cause->wait, " ", place, NULL) : NULL;
}

static char *
dup_action (const SlCause *cause, gconstpointer unused)
{
  return g_strdup (cause->action);
}

/* The holder's own function is the one that both released the lock and stood in the root cause. */
static int
find_holder (const SlCause *cause, const char *waiter)
{
  const char *releaser = sl_frames_get_place (cause->release_frames);

  if (releaser == NULL || g_str_equal (releaser, waiter) || !g_str_has_prefix (cause->wait, "sync."))
    return -1;
  for (guint i = 0; i < cause->frames->len; i++)
    if (g_str_equal (g_array_index (cause->frames, SlFrame, i).function, releaser))
      return (int) i;
  return -1;
}

static const char *
name_lock (const SlCause *cause)
{
  return g_str_equal (cause->wait, "chan send")    ? _ ("room in a channel")
         : g_str_has_prefix (cause->wait, "sync.") ? cause->wait
         : cause->traits & SL_CALLSITE_LOCK        ? _ ("a lock")
                                                   : _ ("their turn");
}

static void
add_finding (const SlFindingEvidence *evidence, SlFindings *findings, const SlCauseGroup *lock)
{
  g_autoptr (GPtrArray) actions = sl_causes_group (lock->members, dup_action, NULL);
  const SlCauseGroup *root = actions->pdata[0];
  const SlCause *cause = root->greatest;
  const char *waiter = sl_key_or_none (cause->waiter_frames->len > 0 ? sl_frames_get_place (cause->waiter_frames) : "");
  g_autofree char *doing = sl_cause_describe_doing (cause);
  g_autofree char *what =
      g_strdup_printf (g_str_has_prefix (cause->wait, "sync.") ? _ ("a %s") : "%s", name_lock (cause));
  int holder = find_holder (cause, waiter);
  SlFinding *finding =
      cause->is_own ? sl_findings_add (findings, _ ("Requests wait for %s in %s."), what, waiter)
      : holder >= 0
          ? sl_findings_add (findings, _ ("Requests wait in %s for %s, which %s holds while it %s."), waiter, what,
                             g_array_index (cause->frames, SlFrame, holder).function, doing)
          : sl_findings_add (findings, _ ("Requests wait in %s for %s, while the goroutine ahead of them %s."), waiter,
                             what, doing);

  sl_finding_set_cost (finding, evidence, lock->ns);
  sl_finding_add_group (finding, lock);
  finding->count = root->n_steps;
  finding->workload = cause->group[1] != '\0' ? g_strdup (cause->group + 1) : NULL;
  finding->detail = g_strdup_printf (_ ("it held a request up %s%s times, by up to %s"),
                                     finding->is_estimate ? "≈ " : "", sl_humanize_count (root->n_steps).text,
                                     sl_humanize_duration (lock->worst.time.to - lock->worst.time.from).text);
  sl_finding_add_stack (finding, _ ("Waiters"),
                        g_strdup_printf (_ ("%s in all"), sl_finding_format_cost (finding).text), SL_STATE_BLOCKED,
                        cause->waiter_frames);
  if (cause->is_own)
    {
      finding->caption = g_strdup (_ ("The trace does not record who held it."));
      return;
    }

  SlFindingStack *stack = sl_finding_add_stack (
      finding, _ ("Holder"),
      g_strdup_printf (_ ("%s of that time"), sl_humanize_share ((double) root->ns, (double) lock->ns).text),
      cause->class, cause->frames);

  if (stack != NULL && holder >= 0)
    stack->marked = (guint) holder;
  finding->caption = g_strdup (_ ("A trace does not record who holds a lock. The holder is inferred from who woke each "
                                  "waiter, and who woke that one."));
}

gboolean
sl_check_contention (const SlFindingEvidence *evidence, SlFindings *findings, GError **error)
{
  if (!(evidence->format->kinds & SL_KIND_BIT (SL_KIND_STATE)) || !(evidence->format->kinds & SL_KIND_BIT (SL_KIND_GC)))
    return TRUE;
  if (evidence->request_ns == 0)
    {
      sl_findings_add_unchecked (findings, _ ("contention and slow tails, as there are no requests"));
      return TRUE;
    }

  g_autoptr (GPtrArray) locks = sl_causes_group (evidence->culprits->of_requests, dup_lock, NULL);
  gint64 total_ns = 0;
  guint n_found = 0;

  for (guint i = 0; i < locks->len; i++)
    {
      const SlCauseGroup *lock = locks->pdata[i];

      gboolean is_short = lock->worst.time.to - lock->worst.time.from < LEAST_WAIT_NS;

      total_ns += lock->ns;
      if (sl_evidence_share (evidence, lock->ns) >= (is_short ? LEAST_SHARE_OF_SHORT_WAITS : SL_NOTE_SHARE)
          && lock->n_steps >= SL_LEAST_REPEATS && n_found++ < MOST_FINDINGS)
        add_finding (evidence, findings, lock);
    }
  if (n_found == 0 && (evidence->format->tells_wakers || locks->len > 0))
    sl_findings_add_fine (findings, _ ("locks and queues took %s of the requests' time"),
                          sl_humanize_share (sl_evidence_share (evidence, total_ns), 1).text);
  else if (n_found == 0)
    sl_findings_add_unchecked (findings, _ ("contention, of which there was none or which was not recorded"));
  return TRUE;
}
