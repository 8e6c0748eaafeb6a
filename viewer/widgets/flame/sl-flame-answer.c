#include "widgets/flame/sl-flame-answer.h"

#include "analysis/query/sl-pattern.h"
#include "analysis/stacks/sl-stack-notes.h"
#include "analysis/stacks/sl-stack-transform.h"
#include "base/sl-ref-count.h"

static void
answer_clear (gpointer data)
{
  SlFlameAnswer *self = data;

  g_clear_pointer (&self->flame, sl_flame_free);
  g_clear_pointer (&self->functions, g_array_unref);
  g_clear_pointer (&self->stacks, sl_stacks_unref);
  sl_stacks_unref (self->gathered);
  g_strfreev (self->notes);
  g_free (self->matches);
  g_clear_pointer (&self->search, sl_filter_unref);
}

SL_DEFINE_REF_COUNTED (SlFlameAnswer, sl_flame_answer, answer_clear)

static gboolean
transform (SlFlameAnswer *self, GError **error)
{
  g_autoptr (GRegex) hidden =
      self->choice.hidden != NULL ? sl_pattern_parse (self->choice.hidden, SL_TEXT_ANYWHERE, error) : NULL;

  return (self->choice.hidden == NULL || hidden != NULL)
         && (self->stacks = sl_stacks_transform (
                 self->gathered, (SlStackShape){ hidden, self->choice.collapses_recursion, !self->choice.shows_idle },
                 error))
                != NULL;
}

static gboolean
find_matches (SlFlameAnswer *self, GError **error)
{
  if ((self->matches = sl_stacks_search (self->stacks, self->search, error)) == NULL)
    return FALSE;
  self->matched = sl_stacks_sum_matches (self->stacks, self->matches);
  return TRUE;
}

static void
list_functions (SlFlameAnswer *self)
{
  GArray *rows = self->functions = sl_top_functions (self->stacks);
  guint n_kept = 0;

  for (guint i = 0; i < rows->len; i++)
    if (self->matches == NULL
        || self->matches[sl_string_pool_find (self->stacks->table->names, g_array_index (rows, SlTopRow, i).key)])
      g_array_index (rows, SlTopRow, n_kept++) = g_array_index (rows, SlTopRow, i);
  g_array_set_size (rows, n_kept);
}

/* With no function chosen, the callers are those of the table's first. */
static GStrv
split_focus (const SlFlameAnswer *self)
{
  const char *focus = self->choice.focus;

  if (focus == NULL && self->choice.mode == SL_FLAME_CALLERS)
    focus = self->functions->len > 0 ? g_array_index (self->functions, SlTopRow, 0).key : "";
  if (focus == NULL || focus[0] == '\0')
    return g_strdupv ((char *[]){ (char *) focus, NULL });
  return g_strsplit (focus, SL_FOCUS_SEPARATOR, -1);
}

static gboolean
run_answer (SlJobRun *run, gpointer data, GCancellable *cancellable, GError **error)
{
  SlFlameAnswer *self = data;

  if ((self->stacks == NULL && !transform (self, error)) || (self->search != NULL && !find_matches (self, error)))
    return FALSE;
  if (self->functions == NULL)
    list_functions (self);

  g_auto (GStrv) focus = split_focus (self);

  self->notes = sl_stacks_dup_notes (self->stacks);
  return (self->flame = sl_flame_new (self->stacks, self->choice.mode, (const char *const *) focus, cancellable, error))
         != NULL;
}

static gboolean
has_same_frames (const SlFlameChoice *a, const SlFlameChoice *b)
{
  return a->hidden == b->hidden && a->collapses_recursion == b->collapses_recursion && a->shows_idle == b->shows_idle;
}

gboolean
sl_flame_choice_looks_like (const SlFlameChoice *a, const SlFlameChoice *b)
{
  return has_same_frames (a, b) && a->mode == b->mode && a->focus == b->focus;
}

void
sl_flame_answer_start (SlJob *job, SlStacks *gathered, const SlFlameChoice *choice, SlFilter *search,
                       SlFlameAnswer *last, SlJobCallback callback, gpointer owner)
{
  SlFlameAnswer *self = g_atomic_rc_box_new (SlFlameAnswer);

  *self = (SlFlameAnswer){ sl_stacks_ref (gathered), *choice, search != NULL ? sl_filter_ref (search) : NULL };
  if (last != NULL && last->gathered == gathered && has_same_frames (&last->choice, choice))
    {
      self->stacks = sl_stacks_ref (last->stacks);
      self->functions = sl_filter_equal (last->search, search) ? g_array_ref (last->functions) : NULL;
    }
  sl_job_start (job, run_answer, callback, owner, self, (GDestroyNotify) sl_flame_answer_unref);
}

char *
sl_flame_answer_dup_focus (const SlFlameAnswer *self, guint32 node)
{
  const SlFlame *flame = self->flame;
  g_autoptr (GSList) names = NULL;

  if (flame->mode == SL_FLAME_CALLERS)
    return g_strdup (sl_flame_get_name (flame, &flame->nodes.at[node]));
  for (; node != 0; node = flame->nodes.at[node].parent)
    names = g_slist_prepend (names, (gpointer) sl_flame_get_name (flame, &flame->nodes.at[node]));

  GString *focus = self->choice.focus != NULL ? g_string_new (self->choice.focus) : NULL;

  for (const GSList *name = names; name != NULL; name = name->next)
    {
      focus = focus != NULL ? g_string_append (focus, SL_FOCUS_SEPARATOR) : g_string_new (NULL);
      g_string_append (focus, name->data);
    }
  return focus != NULL ? g_string_free (focus, FALSE) : NULL;
}
