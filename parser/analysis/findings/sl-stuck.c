#include "analysis/findings/sl-stuck.h"

typedef struct
{
  SlStuckGroup group;
  gint64 longest_ended;
} Group;

typedef struct
{
  const SlFindingEvidence *evidence;
  GPtrArray *groups;
  GHashTable *by_text; /* of stacks with their lines */
  SlIdMap by_number;   /* of stacks, to an index of the groups */
} Lister;

static void
group_free (gpointer data)
{
  SlStuckGroup *self = data;

  g_array_unref (self->frames);
  sl_vec_clear (&self->waits);
  g_free (self);
}

/* A wait from before the trace has the runtime's own frames at its inner end, and others lack those. */
static char *
dup_text (const GArray *frames)
{
  GString *text = g_string_new (NULL);

  for (guint i = (guint) MAX (sl_frames_find_place (frames), 0); i < frames->len; i++)
    {
      g_autofree char *name = sl_frame_dup_name_with_line (&g_array_index (frames, SlFrame, i));

      g_string_append_c (g_string_append (text, name), '\n');
    }
  return g_string_free (text, FALSE);
}

static Group *
find_group (Lister *self, const SlNotedSpan *wait, GError **error)
{
  guint32 *index = sl_id_map_put (&self->by_number, (guint64) wait->origin << 32 | wait->stack);

  if (*index != SL_NONE)
    return self->groups->pdata[*index];

  g_autoptr (GArray) frames = sl_noted_span_read_stack (wait, self->evidence->store, error);

  if (frames == NULL)
    return NULL;

  const char *reason = sl_string_pool_get (self->evidence->survey->names, wait->name);
  g_autofree char *stack = dup_text (frames), *text = g_strconcat (reason, "\n", stack, NULL);
  gpointer known;

  if (!g_hash_table_lookup_extended (self->by_text, text, NULL, &known))
    {
      known = GUINT_TO_POINTER (self->groups->len);
      g_hash_table_insert (self->by_text, g_steal_pointer (&text), known);
      g_ptr_array_add (self->groups,
                       g_memdup2 (&(Group){ { g_steal_pointer (&frames), reason, wait->traits } }, sizeof (Group)));
    }
  return self->groups->pdata[*index = GPOINTER_TO_UINT (known)];
}

static gboolean
is_wanted (const SlNotedSpan *wait, gboolean are_at_locks)
{
  return ((wait->traits & SL_CALLSITE_LOCK) != 0) == are_at_locks;
}

static int
compare_starts (const void *a, const void *b)
{
  const SlNotedSpan *x = *(const SlNotedSpan *const *) a, *y = *(const SlNotedSpan *const *) b;

  return x->span.start != y->span.start ? SL_COMPARE (x->span.start, y->span.start)
                                        : SL_COMPARE (x->span.row, y->span.row);
}

static int
compare_sizes (gconstpointer a, gconstpointer b)
{
  const SlStuckGroup *x = *(SlStuckGroup *const *) a, *y = *(SlStuckGroup *const *) b;

  return x->waits.len != y->waits.len ? SL_COMPARE (y->waits.len, x->waits.len)
                                      : compare_starts (x->waits.at, y->waits.at);
}

static gboolean
add_unended (Lister *self, gboolean are_at_locks, GError **error)
{
  gint64 end = sl_store_get_subtrace (self->evidence->store, self->evidence->subtrace).time.to;

  SL_VEC_FOREACH (wait, &self->evidence->survey->unended_waits)
    {
      if (wait->span.end < end || !is_wanted (wait, are_at_locks))
        continue;

      Group *group = find_group (self, wait, error);

      if (group == NULL)
        return FALSE;
      *sl_vec_push (&group->group.waits) = wait;
    }
  return TRUE;
}

/* Reading a stack takes long, so only the waits that could matter are looked at. */
static gboolean
add_ended (Lister *self, gboolean are_at_locks, guint least, gint64 *longest_of_all, GError **error)
{
  g_autoptr (GHashTable) reasons = g_hash_table_new (NULL, NULL);

  for (guint i = 0; i < self->groups->len; i++)
    if (((Group *) self->groups->pdata[i])->group.waits.len >= least)
      g_hash_table_add (reasons, (gpointer) ((Group *) self->groups->pdata[i])->group.reason);

  SL_VEC_FOREACH (wait, &self->evidence->survey->long_waits)
    {
      gint64 duration = wait->span.end - wait->span.start;

      if (!is_wanted (wait, are_at_locks)
          || !g_hash_table_contains (reasons, sl_string_pool_get (self->evidence->survey->names, wait->name)))
        continue;

      Group *group = are_at_locks ? NULL : find_group (self, wait, error);
      gint64 *longest = are_at_locks ? longest_of_all : group != NULL ? &group->longest_ended : NULL;

      if (longest == NULL)
        return FALSE;
      *longest = MAX (*longest, duration);
    }
  return TRUE;
}

static void
keep_stuck (Group *self, gint64 longest_ended)
{
  guint n_kept = 0;

  SL_VEC_FOREACH (wait, &self->group.waits)
    if ((*wait)->span.end - (*wait)->span.start > 2 * MAX (longest_ended, SL_LONG_SPAN_NS))
      self->group.waits.at[n_kept++] = *wait;
  self->group.waits.len = n_kept;
  sl_vec_sort (&self->group.waits, compare_starts);
}

GPtrArray *
sl_stuck_list (const SlFindingEvidence *evidence, gboolean are_at_locks, guint least, GError **error)
{
  g_autoptr (GPtrArray) groups = g_ptr_array_new_with_free_func (group_free);
  g_autoptr (GHashTable) by_text = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  Lister self = { evidence, groups, by_text };
  gint64 longest_of_all = 0;
  gboolean is_done =
      add_unended (&self, are_at_locks, error) && add_ended (&self, are_at_locks, least, &longest_of_all, error);

  sl_id_map_clear (&self.by_number);
  if (!is_done)
    return NULL;
  for (guint i = groups->len; i-- > 0;)
    {
      Group *group = groups->pdata[i];

      keep_stuck (group, MAX (group->longest_ended, longest_of_all));
      if (group->group.waits.len < least)
        g_ptr_array_remove_index_fast (groups, i);
    }
  g_ptr_array_sort (groups, compare_sizes);
  return g_steal_pointer (&groups);
}

void
sl_finding_add_stuck (SlFinding *self, const SlFindingEvidence *evidence, const SlStuckGroup *group)
{
  gint64 width = (evidence->time.to - evidence->time.from) / SL_N_OCCURRENCES + 1;

  SL_VEC_FOREACH (wait, &group->waits)
    {
      const SlSpanRef *span = &(*wait)->span;

      sl_finding_add_occurrence (self, evidence, *span,
                                 (SlRange){ span->start, MAX (span->start, evidence->time.from) + width });
    }
}
