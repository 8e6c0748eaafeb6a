/* What to speed up in a build: the time in which few jobs ran, and the costliest headers and templates. */

#include <glib/gi18n-lib.h>

#include "analysis/findings/sl-finding.h"

#define MOST_OF_A_SORT 3
/* Of the most jobs that ran at once. */
#define LEAST_GOOD_USE 0.75

typedef struct
{
  gint64 time;
  guint32 job;
  gboolean is_start;
} Change;

/* The time in which one job ran, and no other. */
typedef struct
{
  const SlBuildJob *job;
  gint64 ns;
  SlRange last;
} Solitude;

typedef struct
{
  gint64 length, job_ns;
  guint most_running;
  gint64 last_company; /* when two jobs last ran together */
  Solitude *solitudes; /* the longest first */
} Concurrency;

static int
compare_changes (const void *a, const void *b)
{
  return SL_COMPARE (((const Change *) a)->time, ((const Change *) b)->time);
}

static int
compare_solitudes (const void *a, const void *b)
{
  const Solitude *x = a, *y = b;

  return x->ns != y->ns ? SL_COMPARE (y->ns, x->ns) : SL_COMPARE (x->job, y->job);
}

/* While only one job runs, the exclusive or of all that run is that one. */
static Concurrency
measure (const SlBuildFacts *build, SlRange window)
{
  Concurrency self = { window.to - window.from, .solitudes = g_new0 (Solitude, build->jobs.len) };
  gsize n_changes = (gsize) 2 * build->jobs.len;
  g_autofree Change *changes = g_new (Change, n_changes);
  guint32 only = 0;
  int n_running = 0;

  for (guint32 i = 0; i < build->jobs.len; i++)
    {
      changes[i] = (Change){ CLAMP (build->jobs.at[i].span.start, window.from, window.to), i, TRUE };
      changes[build->jobs.len + i] = (Change){ CLAMP (build->jobs.at[i].span.end, window.from, window.to), i, FALSE };
      self.solitudes[i].job = &build->jobs.at[i];
    }
  qsort (changes, n_changes, sizeof *changes, compare_changes);
  for (gsize i = 0; i + 1 < n_changes; i++)
    {
      SlRange time = { changes[i].time, changes[i + 1].time };

      only ^= changes[i].job;
      n_running += changes[i].is_start ? 1 : -1;
      if (time.from == time.to)
        continue;
      self.most_running = MAX (self.most_running, (guint) n_running);
      self.last_company = n_running > 1 ? time.to : self.last_company;
      if (n_running == 1)
        self.solitudes[only] = (Solitude){ &build->jobs.at[only], self.solitudes[only].ns + time.to - time.from, time };
    }
  for (guint32 i = 0; i < build->jobs.len; i++)
    sl_time_add (&self.job_ns,
                 sl_range_overlap ((SlRange){ build->jobs.at[i].span.start, build->jobs.at[i].span.end }, window));
  qsort (self.solitudes, build->jobs.len, sizeof *self.solitudes, compare_solitudes);
  return self;
}

static void
check_use (const Concurrency *concurrency, SlFindings *findings)
{
  double mean = (double) concurrency->job_ns / (double) concurrency->length;

  if (concurrency->most_running == 1)
    {
      sl_findings_add (findings, _ ("The build never ran two jobs at once."))->detail =
          g_strdup (_ ("Allow more with: ninja -j"));
      return;
    }
  if (mean >= LEAST_GOOD_USE * concurrency->most_running)
    {
      sl_findings_add_fine (findings, _ ("%.1f jobs ran at once on average, of at most %u"), mean,
                            concurrency->most_running);
      return;
    }

  SlFinding *finding = sl_findings_add (findings, _ ("On average only %.1f jobs ran at once, though at times %u did."),
                                        mean, concurrency->most_running);

  finding->cost_ns = concurrency->length - concurrency->job_ns / concurrency->most_running;
  finding->share = (double) finding->cost_ns / (double) concurrency->length;
  finding->is_estimate = TRUE;
  finding->caption = g_strdup (_ ("The cost is what the build would save if that many had always run. The log holds no "
                                  "dependencies, and those may not allow it."));
}

static void
check_solitudes (const Concurrency *concurrency, guint n_jobs, const SlFindingEvidence *evidence, SlFindings *findings)
{
  for (guint i = 0; i < MIN (n_jobs, MOST_OF_A_SORT) && concurrency->most_running > 1; i++)
    {
      const Solitude *solitude = &concurrency->solitudes[i];
      double share = (double) solitude->ns / (double) concurrency->length;

      if (share < SL_NOTE_SHARE)
        break;

      SlFinding *finding = sl_findings_add (findings,
                                            solitude->last.from >= concurrency->last_company
                                                ? _ ("%s ran alone for %s, at the end of the build.")
                                                : _ ("%s ran alone for %s."),
                                            solitude->job->name, sl_humanize_duration (solitude->ns).text);

      finding->culprit = g_strdup (solitude->job->name);
      finding->detail = g_strdup_printf (
          _ ("It took %s in all"), sl_humanize_duration (solitude->job->span.end - solitude->job->span.start).text);
      finding->cost_ns = solitude->ns;
      finding->share = share;
      finding->count = 1;
      sl_finding_add_occurrence (finding, evidence, solitude->job->span, solitude->last);
    }
}

static int
compare_costs (gconstpointer a, gconstpointer b)
{
  return SL_COMPARE ((*(const SlBuildCost *const *) b)->direct_ns, (*(const SlBuildCost *const *) a)->direct_ns);
}

/* A header that only other headers include is in their time, and is seldom the one to change. */
static void
check_costs (const SlBuildFacts *build, SlBuildSort sort, gint64 job_ns, const SlFindingEvidence *evidence,
             SlFindings *findings)
{
  g_autoptr (GPtrArray) costs = g_ptr_array_new ();

  SL_VEC_FOREACH (cost, &build->costs)
    if (cost->sort == sort && cost->direct_ns > 0 && (double) cost->direct_ns >= SL_NOTE_SHARE * (double) job_ns)
      g_ptr_array_add (costs, cost);
  g_ptr_array_sort (costs, compare_costs);
  if (costs->len == 0)
    sl_findings_add_fine (findings, "%s",
                          sort == SL_BUILD_HEADER ? _ ("no header takes a large share of the jobs' time")
                                                  : _ ("no template takes a large share of the jobs' time"));
  for (guint i = 0; i < MIN (costs->len, MOST_OF_A_SORT); i++)
    {
      const SlBuildCost *cost = costs->pdata[i];
      SlFinding *finding =
          sl_findings_add (findings,
                           sort == SL_BUILD_HEADER ? _ ("Reading the header %s takes %s over all files.")
                                                   : _ ("Instantiating %s takes %s over all files."),
                           cost->name, sl_humanize_duration (cost->ns).text);

      finding->culprit = g_strdup (cost->name);
      finding->detail = g_strdup_printf (g_dngettext (GETTEXT_PACKAGE, "%s compilation · %s of all jobs' time",
                                                      "%s compilations · %s of all jobs' time", cost->n_jobs),
                                         sl_humanize_count (cost->n_jobs).text,
                                         sl_humanize_share ((double) cost->ns, (double) job_ns).text);
      finding->caption = g_strdup (sort == SL_BUILD_HEADER
                                       ? _ ("This includes the headers that it was the first to include. Jobs run "
                                            "side by side, so the build would gain less.")
                                       : _ ("This includes all of its instances, and those that they need. Jobs run "
                                            "side by side, so the build would gain less."));
      finding->cost_ns = cost->ns;
      finding->count = cost->n_jobs;
      sl_finding_add_occurrence (finding, evidence, build->jobs.at[cost->worst_job].span, cost->worst);
    }
}

gboolean
sl_check_build (const SlFindingEvidence *evidence, SlFindings *findings, GError **error)
{
  const SlBuildFacts *build = sl_store_get_build_facts (evidence->store);

  if (build->jobs.len == 0)
    return TRUE;

  Concurrency concurrency = measure (build, evidence->time);

  if (concurrency.most_running > 0 && build->jobs.len > 1)
    check_use (&concurrency, findings);
  check_solitudes (&concurrency, build->jobs.len, evidence, findings);
  g_free (concurrency.solitudes);
  if (!build->has_compilations)
    sl_findings_add_unchecked (findings,
                               _ ("headers and templates, which need the folder of a build with clang -ftime-trace"));
  else if (!sl_range_equal (evidence->time, sl_store_get_status (evidence->store).time))
    sl_findings_add_unchecked (findings, _ ("headers and templates, which are added up only for the whole build"));
  else
    for (SlBuildSort sort = 0; sort < SL_N_BUILD_SORTS; sort++)
      check_costs (build, sort, concurrency.job_ns, evidence, findings);
  return TRUE;
}
