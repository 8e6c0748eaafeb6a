#include "analysis/explain/sl-explanation.h"

static gint64
find_shortest (const SlCohort *cohort)
{
  gint64 shortest = G_MAXINT64;

  SL_VEC_FOREACH (member, &cohort->members)
    shortest = MIN (shortest, member->end - member->start);
  return shortest;
}

gboolean
sl_study_list (SlStudy *self, const SlPass *style, GCancellable *cancellable, GError **error)
{
  SlRange whole = sl_store_get_status (self->store).time, starts = self->query->starts;
  gboolean has_brush = sl_brush_is_set (self->brush);
  g_autoptr (SlFold) roster = sl_roster_fold_new (
      self->query, self->key, self->brush, (SlRange){ MAX (whole.from, starts.from), MIN (whole.to, starts.to) });
  g_autoptr (SlFold) all = sl_cohort_fold_new (self->query, self->key, SL_NO_BRUSH);
  g_autoptr (SlFold) brushed = sl_cohort_fold_new (self->query, self->key, self->brush);
  SlFold *folds[] = { roster, all, brushed };
  SlPass pass = *style;

  pass.folds = folds;
  pass.n_folds = has_brush ? 3 : 2;

  if (!sl_pass_run (&pass, self->store, cancellable, error))
    return FALSE;

  g_autoptr (SlCohort) row = sl_cohort_fold_take (all);
  g_autoptr (SlCohort) slowest = sl_cohort_dup_slowest (row);

  self->roster = sl_roster_ref (sl_roster_fold_get (roster));
  self->slowest_from = find_shortest (slowest);
  self->cohorts[0] = self->is_of_pair ? g_steal_pointer (&row) : sl_cohort_dup_typical (row);
  self->cohorts[1] = has_brush || self->is_of_pair ? sl_cohort_fold_take (brushed) : g_steal_pointer (&slowest);
  return TRUE;
}

gboolean
sl_study_look_inside (SlStudy *self, const SlPass *style, GCancellable *cancellable, GError **error)
{
  g_autoptr (SlFold) waits = sl_roster_waits_fold_new (self->roster, self->waited_ns);
  SlPass pass = *style;

  pass.folds = &waits;
  pass.n_folds = !self->is_of_pair && self->roster->brushed->count > 0 ? 1 : 0;

  gboolean is_done = self->query->subject->kind != SL_KIND_REGION || self->cohorts[0]->members.len == 0
                     || sl_anatomy_take (self->store, self->cohorts, self->anatomies,
                                         self->cohorts[1]->members.len > 0 ? 2 : 1, &pass, cancellable, error);

  for (guint i = 0; i < 2; i++)
    g_clear_pointer (&self->cohorts[i], sl_cohort_free);
  return is_done;
}

void
sl_study_clear (SlStudy *self)
{
  g_clear_pointer (&self->roster, sl_roster_unref);
  for (guint i = 0; i < 2; i++)
    {
      g_clear_pointer (&self->cohorts[i], sl_cohort_free);
      sl_anatomy_clear (&self->anatomies[i]);
    }
}
