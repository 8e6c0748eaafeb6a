#include "analysis/findings/sl-finding.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "analysis/stacks/sl-stack-notes.h"

static void
finding_free (gpointer data)
{
  SlFinding *self = data;

  SL_VEC_FOREACH (stack, &self->stacks)
    {
      g_free (stack->title);
      g_free (stack->remark);
      g_array_unref (stack->frames);
    }
  sl_vec_clear (&self->stacks);
  g_free (self->title);
  g_free (self->detail);
  g_free (self->caption);
  g_free (self->culprit);
  g_free (self->occurrences.parts);
  g_free (self->workload);
  g_free (self);
}

/* The list */

void
sl_findings_init (SlFindings *self)
{
  *self = (SlFindings){ NULL, g_ptr_array_new_with_free_func (finding_free), g_ptr_array_new_with_free_func (g_free),
                        g_ptr_array_new_with_free_func (g_free) };
}

void
sl_findings_clear (SlFindings *self)
{
  g_clear_pointer (&self->all, g_ptr_array_unref);
  g_clear_pointer (&self->fine, g_ptr_array_unref);
  g_clear_pointer (&self->unchecked, g_ptr_array_unref);
}

SlFinding *
sl_findings_add (SlFindings *self, const char *format, ...)
{
  SlFinding *finding = g_new (SlFinding, 1);
  va_list arguments;

  va_start (arguments, format);
  *finding = (SlFinding){
    .key = self->key, .title = g_strdup_vprintf (format, arguments), .share = NAN, .worst.span = SL_NO_SPAN
  };
  va_end (arguments);
  g_ptr_array_add (self->all, finding);
  return finding;
}

void
sl_findings_add_fine (SlFindings *self, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_ptr_array_add (self->fine, g_strdup_vprintf (format, arguments));
  va_end (arguments);
}

void
sl_findings_add_unchecked (SlFindings *self, const char *text)
{
  if (!g_ptr_array_find_with_equal_func (self->unchecked, text, g_str_equal, NULL))
    g_ptr_array_add (self->unchecked, g_strdup (text));
}

void
sl_findings_add_lack (SlFindings *self, const char *title, const char *setting)
{
  SlFinding *finding = sl_findings_add (self, "%s", title);

  finding->key = "lost-data";
  finding->culprit = g_strdup (setting);
  finding->detail = g_strdup (setting);
}

/* One finding */

double
sl_evidence_share (const SlFindingEvidence *self, gint64 ns)
{
  return self->request_ns > 0 ? MIN ((double) ns / (double) self->request_ns, 1) : 0;
}

void
sl_finding_set_cost (SlFinding *self, const SlFindingEvidence *evidence, gint64 ns)
{
  self->cost_ns = MIN (ns, evidence->request_ns);
  self->share = sl_evidence_share (evidence, ns);
  self->is_problem = self->share >= SL_PROBLEM_SHARE;
  self->is_estimate = evidence->culprits->is_estimate;
}

void
sl_finding_add_occurrence (SlFinding *self, const SlFindingEvidence *evidence, SlSpanRef span, SlRange time)
{
  const SlCauseExample example = { span, { MAX (time.from, evidence->time.from), MIN (time.to, evidence->time.to) } };

  sl_occurrences_add (&self->occurrences, evidence->time, &example);
  sl_cause_example_add (&self->worst, &example);
}

void
sl_finding_add_bins (SlFinding *self, const SlFindingEvidence *evidence, SlSumKind kind, gint64 least)
{
  const SlTimeBins *bins = &evidence->survey->bins;
  gboolean has_worst = self->worst.time.to > self->worst.time.from;
  gint64 most = 0;

  for (guint i = 0; i < SL_N_TIME_BINS; i++)
    {
      const SlCauseExample example = { SL_NO_SPAN, sl_time_bins_get_time (bins, i, evidence->time.to) };
      gint64 sum = sl_time_bins_get (bins, i, kind);

      if (sum >= least)
        sl_occurrences_add (&self->occurrences, evidence->time, &example);
      if (sum > most && !has_worst)
        self->worst = example;
      most = MAX (most, sum);
    }
}

SlFindingStack *
sl_finding_add_stack (SlFinding *self, const char *title, char *remark, SlState state, GArray *frames)
{
  if (frames->len == 0)
    {
      g_free (remark);
      return NULL;
    }
  *sl_vec_push (&self->stacks) =
      (SlFindingStack){ g_strdup (title), remark, state, g_array_ref (frames), (guint) sl_frames_find_place (frames) };
  g_free (self->culprit);
  self->culprit = sl_frames_fold (frames);
  return sl_vec_last (&self->stacks);
}

void
sl_finding_add_heaviest (SlFinding *self, const char *title, const SlStacks *stacks, const char *group)
{
  const SlWeight *heaviest = NULL;

  SL_VEC_FOREACH (weight, &stacks->weights)
    if (g_str_equal (sl_string_pool_get (stacks->groups, weight->group), group)
        && (heaviest == NULL || weight->amount.value > heaviest->amount.value))
      heaviest = weight;
  if (heaviest == NULL)
    return;

  g_autoptr (GArray) frames = sl_stacks_dup_frames (stacks, heaviest->stack);

  sl_finding_add_stack (
      self, title, g_strdup_printf (_ ("%s at this stack"), sl_stacks_format (stacks, heaviest->amount.value).text),
      SL_STATE_RUNNING, frames);
}

SlRange
sl_finding_get_time (const SlFinding *self, SlRange whole)
{
  SlRange time = SL_RANGE_EMPTY;

  for (guint i = 0; self->occurrences.parts != NULL && i < SL_N_OCCURRENCES; i++)
    if (self->occurrences.parts[i].time.to > self->occurrences.parts[i].time.from)
      sl_range_include (&time, self->occurrences.parts[i].time.from, self->occurrences.parts[i].time.to);
  return sl_range_is_empty (time) ? whole : time;
}

const SlFrame *
sl_finding_get_frame (const SlFinding *self)
{
  const SlFindingStack *stack = self->stacks.len > 0 ? sl_vec_last (&self->stacks) : NULL;

  return stack != NULL ? &g_array_index (stack->frames, SlFrame, stack->marked) : NULL;
}

/* Causes */

static void
group_free (gpointer data)
{
  SlCauseGroup *self = data;

  g_free (self->occurrences.parts);
  g_ptr_array_unref (self->members);
  g_free (self);
}

static int
compare_groups (gconstpointer a, gconstpointer b)
{
  return SL_COMPARE ((*(SlCauseGroup *const *) b)->ns, (*(SlCauseGroup *const *) a)->ns);
}

GPtrArray *
sl_causes_group (const GPtrArray *causes, SlCauseKeyFunc func, gconstpointer data)
{
  g_autoptr (GHashTable) by_key = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  GPtrArray *groups = g_ptr_array_new_with_free_func (group_free);

  for (guint i = 0; i < causes->len; i++)
    {
      SlCause *cause = causes->pdata[i];
      g_autofree char *key = func (cause, data);

      if (key == NULL)
        continue;

      SlCauseGroup *group = g_hash_table_lookup (by_key, key);

      if (group == NULL)
        {
          group = g_memdup2 (&(SlCauseGroup){ .greatest = cause, .members = g_ptr_array_new () }, sizeof *group);
          g_hash_table_insert (by_key, g_steal_pointer (&key), group);
          g_ptr_array_add (groups, group);
        }
      sl_time_add (&group->ns, cause->ns);
      group->n_steps += cause->n_steps;
      sl_cause_example_add (&group->worst, &cause->example);
      sl_occurrences_merge (&group->occurrences, &cause->occurrences);
      g_ptr_array_add (group->members, cause);
    }
  g_ptr_array_sort (groups, compare_groups);
  return groups;
}

char *
sl_cause_dup_place (const SlCause *cause, gconstpointer unused)
{
  return g_strdup (cause->frames->len > 0 ? sl_frames_get_place (cause->frames) : "");
}

void
sl_finding_add_group (SlFinding *self, const SlCauseGroup *group)
{
  sl_cause_example_add (&self->worst, &group->worst);
  sl_occurrences_merge (&self->occurrences, &group->occurrences);
}

char *
sl_cause_describe_doing (const SlCause *self)
{
  const char *place = sl_frames_get_place (self->frames), *reason = strstr (self->state, ": ");
  g_autofree char *wait = reason != NULL ? g_strdup_printf (_ ("waits (%s)"), reason + 2) : NULL;
  const char *doing = self->class == SL_STATE_RUNNABLE          ? _ ("waits for a processor")
                      : self->class == SL_STATE_SYSCALL         ? _ ("makes a system call")
                      : self->traits & SL_CALLSITE_OF_COLLECTOR ? _ ("is held up by the collector")
                      : self->class == SL_STATE_RUNNING         ? _ ("runs")
                      : reason == NULL                          ? NULL
                      : g_str_equal (reason, ": sleep")         ? _ ("sleeps")
                      : g_str_equal (reason, ": network")       ? _ ("waits for the network")
                                                                : wait;

  if (doing == NULL)
    return g_strdup_printf (_ ("is in “%s”"), self->action);
  if (place == NULL)
    return g_strdup (doing);
  return g_strdup_printf (self->source == SL_STACK_OF_NEXT_EVENT ? _ ("%s up to an event in %s") : _ ("%s in %s"),
                          doing, place);
}
