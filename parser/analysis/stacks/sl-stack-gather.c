#include "analysis/stacks/sl-stack-gather.h"

#include <glib/gi18n-lib.h>

#include "analysis/stacks/sl-stack-sources.h"
#include "analysis/stacks/sl-stack-transform.h"

/* More would take about as long to write to the cache folder as to gather again. */
#define MOST_KEPT_FRAMES (1 << 22)

static gboolean
is_narrowed (const SlStackQuery *query)
{
  return query->window.from > SL_RANGE_ALL.from || query->window.to < SL_RANGE_ALL.to || query->track != NULL;
}

static SlStacks *
stacks_new (SlStore *store, const SlStackQuery *query)
{
  const SlProfile *profile = sl_store_get_profile (store);
  SlStacks *stacks = sl_stacks_new (store, query->value, profile != NULL && !query->has_lines ? profile->table : NULL);

  stacks->tally.is_narrowed = is_narrowed (query);
  stacks->is_split = query->split != NULL || query->splits_by_track || query->splits_by_type || query->splits_by_library
                     || query->splits_by_file;
  stacks->has_lines = query->has_lines;
  return stacks;
}

static void
reducer_restart (SlReducer *reducer)
{
  SlStackReducer *self = (SlStackReducer *) reducer;

  self->flush (self);
  sl_stacks_unref (self->all);
  self->all = stacks_new (self->store, &self->query);
  if (self->begin != NULL)
    self->begin (self);
}

static void
reducer_clear (SlReducer *reducer)
{
  SlStackReducer *self = (SlStackReducer *) reducer;

  self->flush (self);
  sl_stacks_unref (self->all);
}

static void
reducer_save (SlReducer *reducer, GString *out)
{
  SlStackReducer *self = (SlStackReducer *) reducer;

  self->flush (self);
  sl_stacks_save (self->all, out);
}

static void
reducer_restore (SlReducer *reducer, SlCursor *in)
{
  sl_stacks_restore (((SlStackReducer *) reducer)->all, in);
}

/* A region that overlaps its siblings shows only where it begins and ends, so reading must start where the first of
 * them began. One that nests on its track is among the ancestors of all that happens there. */
static gint64
find_first_overlap (SlStore *store, SlRange window)
{
  const SlFormat *format = sl_store_get_format (store);
  SlStoreStatus status = sl_store_get_status (store);
  gint64 first = window.from;

  if (format->track_types[format->worker_type].trackless_type == 0)
    return first;
  for (guint index = 0; index < status.n_linked; index++)
    if (sl_range_meets (sl_store_get_segment_reach (store, index), window))
      first = MIN (first, sl_store_get_segment_reach (store, index).from);
  return status.is_linked ? first : SL_RANGE_ALL.from;
}

SlReducer *
sl_stack_reducer_new (SlStore *store, const SlStackQuery *query)
{
  gboolean is_of_regions = query->value->source == SL_OF_REGIONS;
  SlStackReducer *self = is_of_regions                            ? sl_wall_reducer_new ()
                         : query->value->source == SL_OF_BLOCKERS ? sl_blocker_reducer_new ()
                                                                  : sl_sample_reducer_new ();

  self->parent.restart = reducer_restart;
  self->parent.clear = reducer_clear;
  self->parent.needs = sl_stack_query_get_needs (query);
  if (is_of_regions)
    self->parent.needs.time.from = find_first_overlap (store, query->window);
  self->store = store;
  self->query = *query;

  self->all = stacks_new (store, query);
  if (self->begin != NULL)
    self->begin (self);
  if (query->wants_only_groups && !self->only_lends && !self->all->tally.is_narrowed)
    {
      self->parent.name = sl_rule_dup_key (query->split, query->value->id);
      self->parent.save = reducer_save;
      self->parent.restore = reducer_restore;
    }
  return &self->parent;
}

SlStacks *
sl_stack_reducer_finish (SlReducer *reducer, GError **error)
{
  SlStackReducer *self = (SlStackReducer *) reducer;

  if (self->only_lends && !self->lend (self, self->all, error))
    return NULL;

  self->flush (self);
  return sl_stacks_finish (self->all, error) ? sl_stacks_ref (self->all) : NULL;
}

SlStacks *
sl_stack_reducer_copy (SlReducer *reducer, GError **error)
{
  SlStackReducer *self = (SlStackReducer *) reducer;
  g_autoptr (SlStacks) copy = sl_stacks_new_like (self->all, self->all->value, NULL);

  for (guint32 i = 0; i < self->all->weights.len; i++)
    sl_stacks_add (copy, sl_stacks_copy_weight (copy, self->all, i), self->all->weights.at[i].amount);
  return (self->lend == NULL || self->lend (self, copy, error)) && sl_stacks_finish (copy, error)
             ? g_steal_pointer (&copy)
             : NULL;
}

/* Samples need only the scan, so a short time of a trace that is still being read need not wait for the link. */
static gboolean
reduce_unlinked (SlStore *store, SlReducer *reducer, GCancellable *cancellable, GError **error)
{
  g_autoptr (SlSegment) segment = sl_segment_new (sl_store_get_format (store)->track_types);
  gboolean has_next = TRUE;

  for (guint index = 0; has_next; index++)
    {
      /* A segment's reach is known once the next is found. */
      if (!sl_store_await_segment (store, index + 1, &has_next, cancellable, error))
        return FALSE;
      if (index == sl_store_get_status (store).n_segments
          || !sl_range_meets (reducer->needs.time, sl_store_get_segment_reach (store, index)))
        continue;

      sl_store_reset_segment (store, segment, index);

      gpointer part = reducer->map (reducer, segment, error);
      gboolean is_merged = part != NULL && reducer->merge (reducer, part, error);

      g_clear_pointer (&part, reducer->free_part);
      if (!is_merged)
        return FALSE;
    }
  return TRUE;
}

static SlStacks *
reduce_more (SlStore *store, const SlStackQuery *query, SlReducer **reducer, const SlPass *base,
             GCancellable *cancellable, GError **error)
{
  if (*reducer == NULL)
    *reducer = sl_stack_reducer_new (store, query);
  return sl_pass_run_with (base, reducer, 1, store, cancellable, error) ? sl_stack_reducer_copy (*reducer, error)
                                                                        : NULL;
}

static SlStacks *
reduce_stacks (SlStore *store, const SlStackQuery *query, const SlPass *base, GCancellable *cancellable, GError **error)
{
  g_autoptr (SlReducer) reducer = sl_stack_reducer_new (store, query);
  gboolean is_linked = sl_store_get_status (store).is_linked;
  gboolean skips_link =
      query->may_be_early && !is_linked && reducer->needs.kinds == 0 && query->window.from > SL_RANGE_ALL.from;
  gboolean awaits_symbols = !query->may_be_early && !is_linked && sl_store_get_format (store)->has_late_symbols
                            && query->value->source != SL_OF_REGIONS;

  if ((awaits_symbols || (query->value->source == SL_OF_BLOCKERS && !is_linked))
      && !sl_pass_run (base, store, cancellable, error))
    return NULL;
  if (skips_link ? !reduce_unlinked (store, reducer, cancellable, error)
                 : !sl_pass_run_with (base, &reducer, 1, store, cancellable, error))
    return NULL;
  return sl_stack_reducer_finish (reducer, error);
}

/* Only answers about the whole trace are kept, as ranges and tracks are too many. */
static char *
name_answer (const SlStackQuery *query, const SlPass *base)
{
  if (is_narrowed (query) || query->span_set != NULL || base->n_segments > 0)
    return NULL;

  g_autofree char *purpose = g_strdup_printf ("stacks %d %d %d %d %d %d %s", query->splits_by_track,
                                              query->splits_by_type, query->splits_by_library, query->splits_by_file,
                                              query->has_lines, query->wants_only_groups, query->value->id);

  return sl_rule_dup_key (query->split, purpose);
}

static SlStacks *
recall_or_reduce (SlStore *store, const SlStackQuery *query, const SlPass *base, GCancellable *cancellable,
                  GError **error)
{
  g_autofree char *name = name_answer (query, base);
  g_autoptr (GBytes) kept = sl_store_find_answer (store, name);
  g_autoptr (SlStacks) stacks =
      kept != NULL ? stacks_new (store, query) : reduce_stacks (store, query, base, cancellable, error);

  if (kept != NULL)
    {
      SlCursor in = sl_cursor_for_bytes (kept);

      sl_stacks_restore (stacks, &in);
      return sl_stacks_finish (stacks, error) ? g_steal_pointer (&stacks) : NULL;
    }
  if (stacks != NULL && name != NULL && sl_store_is_worth_keeping (store)
      && stacks->table->frames.len <= MOST_KEPT_FRAMES)
    {
      g_autoptr (GString) out = g_string_new (NULL);

      sl_stacks_save (stacks, out);
      sl_store_keep_answer (store, name, out);
    }
  return g_steal_pointer (&stacks);
}

static const char *
find_misfit (const SlStackQuery *query)
{
  SlValueSource source = query->value->source;

  if (query->has_lines && !sl_value_has_functions (query->value))
    return _ ("The frames of this value are the names of spans, which have no lines.");
  if (query->splits_by_type && query->value->topic == SL_TOPIC_NONE)
    return _ ("Only the values “alloc” and “exceptions” of a .NET trace have types.");
  if (query->splits_by_library && !query->value->has_libraries)
    return _ ("Only the samples of perf and of V8 tell their libraries.");
  if (source != SL_OF_PROFILE && (query->labels != NULL || query->second_split != NULL))
    return _ ("Only a profile can be filtered by a label, or grouped by two. Group a trace by one label.");
  if (source != SL_OF_PROFILE && query->block_rate != 0)
    return _ ("Only a block profile has a sampling rate to correct for. A trace holds every wait.");
  if (source == SL_OF_BOOT && query->splits_by_file)
    return _ ("A boot is one trace, so it cannot be split by file.");
  if (source == SL_OF_BOOT && (query->split != NULL || sl_stack_query_names_tracks (query)))
    return _ ("A boot path has no workloads and no tracks. The value “wall” has both.");
  if (source == SL_OF_PROFILE && sl_stack_query_names_tracks (query))
    return _ ("A profile has no tracks.");
  if (source == SL_OF_PROFILE && (query->window.from > SL_RANGE_ALL.from || query->window.to < SL_RANGE_ALL.to))
    return _ ("A profile has no timeline, so no part of its time can be chosen.");
  if (source == SL_OF_PROFILE && query->split != NULL && query->split->label_keys[0] == NULL)
    return _ ("A profile has no spans, so its workloads come from labels. Use the rule auto or label:KEY.");
  return NULL;
}

static SlStacks *
gather (SlStore *store, const SlStackQuery *query, SlReducer **reducer, const SlPass *base, GCancellable *cancellable,
        GError **error)
{
  if (query->value->source != SL_OF_PROFILE && query->value->source != SL_OF_BOOT)
    return reducer != NULL ? reduce_more (store, query, reducer, base, cancellable, error)
                           : recall_or_reduce (store, query, base, cancellable, error);

  g_autoptr (SlStacks) stacks = stacks_new (store, query);

  if (query->value->source == SL_OF_BOOT)
    sl_stacks_add_boot (stacks, query);
  else if (!sl_stacks_add_profile (stacks, query, error))
    return NULL;
  return sl_stacks_finish (stacks, error) ? g_steal_pointer (&stacks) : NULL;
}

SlStacks *
sl_stacks_gather (SlStore *store, const SlStackQuery *query, const SlPass *base, GCancellable *cancellable,
                  GError **error)
{
  return sl_stacks_gather_more (store, query, NULL, base, cancellable, error);
}

SlStacks *
sl_stacks_gather_more (SlStore *store, const SlStackQuery *query, SlReducer **reducer, const SlPass *base,
                       GCancellable *cancellable, GError **error)
{
  /* Merged profiles have their files as a label. */
  g_autoptr (SlRule) by_file = query->splits_by_file && query->value->source == SL_OF_PROFILE
                                   ? sl_rule_new (SL_RULE_LABEL, SL_FILE_LABEL, NULL)
                                   : NULL;
  SlStackQuery own = *query;

  own.split = by_file != NULL ? by_file : own.split;
  own.splits_by_file &= by_file == NULL;

  const char *misfit = find_misfit (&own);
  g_autoptr (SlStacks) stacks = misfit == NULL ? gather (store, &own, reducer, base, cancellable, error) : NULL;

  if (misfit != NULL)
    g_set_error_literal (error, SL_ERROR, SL_ERROR_ABSENT, misfit);
  return stacks != NULL ? sl_stacks_transform (
             stacks, (SlStackShape){ query->hidden, query->collapses_recursion, query->hides_idle }, error)
                        : NULL;
}
