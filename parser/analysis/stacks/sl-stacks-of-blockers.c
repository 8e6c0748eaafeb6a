/* Waits, under the stacks that their critical paths lead to. A wait's workload is that of the worker that waits. */

#include "analysis/path/sl-path-sums.h"
#include "analysis/stacks/sl-region-lookup.h"
#include "analysis/stacks/sl-stack-sources.h"

/* A group that only a later segment can tell goes by this, the worker's ID and a time. No name holds such a byte. */
#define UNPLACED "\xff"

typedef struct
{
  guint64 track_id;
  gint64 time;
  char group[48];
} Unplaced;

typedef struct
{
  SlStackReducer parent;
  SlPathSums *sums;
  SL_VEC (Unplaced) unplaced;
  GHashTable *placed; /* their groups, to the true ones */
} BlockerReducer;

typedef struct
{
  gboolean is_first; /* of its subtrace */
  SlPathSums *sums;
  SlStringPool *groups;
  SlRegionLookup *region_lookup; /* or NULL */
  SL_VEC (Unplaced) unplaced;
} Part;

static void
part_free (gpointer data)
{
  Part *self = data;

  g_clear_pointer (&self->region_lookup, sl_region_lookup_free);
  sl_path_sums_free (self->sums);
  sl_string_pool_free (self->groups);
  sl_vec_clear (&self->unplaced);
  g_free (self);
}

static const char *
find_group (Part *self, const SlTrack *track, const SlSpan *wait)
{
  guint32 group = sl_region_lookup_find (self->region_lookup, track->id, wait->start);

  if (group != SL_NONE)
    return sl_string_pool_get (self->groups, group);

  /* A track's waits come together, and all of these lie in one region or in none. */
  if (self->unplaced.len == 0 || sl_vec_last (&self->unplaced)->track_id != track->id)
    {
      Unplaced *unplaced = sl_vec_push (&self->unplaced);

      *unplaced = (Unplaced){ track->id, wait->start };
      g_snprintf (unplaced->group, sizeof unplaced->group, UNPLACED "%" G_GUINT64_FORMAT " %" G_GINT64_FORMAT,
                  track->id, wait->start);
    }
  return sl_vec_last (&self->unplaced)->group;
}

static void
add_wait (Part *self, const SlStackQuery *query, const SlSegment *segment, const SlSpan *wait)
{
  const SlTrack *track = &segment->tracks.at[wait->track];
  g_autofree char *name = sl_stack_query_names_tracks (query) ? sl_segment_describe_track (segment, track) : NULL;

  if (query->track == NULL || g_strcmp0 (name, query->track) == 0)
    sl_path_sums_add (self->sums, SL_KIND_STATE, wait,
                      query->splits_by_track && name != NULL           ? name
                      : query->splits_by_file && segment->file != NULL ? segment->file
                      : self->region_lookup != NULL                    ? find_group (self, track, wait)
                                                                       : "",
                      1);
}

static gpointer
blockers_map (SlReducer *reducer, const SlSegment *segment, GError **error)
{
  const BlockerReducer *self = (BlockerReducer *) reducer;
  const SlStackQuery *query = &self->parent.query;

  g_autoptr (SlSchedule) schedule = sl_schedule_new (self->parent.store, segment, error);

  if (schedule == NULL)
    return NULL;

  Part *part = g_memdup2 (&(Part){ segment->index == segment->first_index, sl_path_sums_new_part (self->sums, schedule),
                                   sl_string_pool_new () },
                          sizeof (Part));

  if (query->split != NULL)
    part->region_lookup = sl_region_lookup_new (query->split, segment,
                                                sl_store_get_format (self->parent.store)->worker_type, part->groups);
  SL_VEC_FOREACH (span, &segment->spans[SL_KIND_STATE])
    if ((span->flags & SL_SPAN_ENDS_HERE) && span->id != 0
        && sl_value_covers (query->value, sl_segment_callsite (segment, span))
        && !(sl_segment_callsite (segment, span)->traits & SL_CALLSITE_ROOT_CAUSE)
        && sl_stack_query_clip (query, span) > 0)
      add_wait (part, query, segment, span);
  if (!sl_path_sums_finish_part (part->sums, error))
    g_clear_pointer (&part, part_free);
  return part;
}

static gboolean
blockers_merge (SlReducer *reducer, gpointer data, GError **error)
{
  BlockerReducer *self = (BlockerReducer *) reducer;
  Part *part = data;
  guint n_kept = 0;

  if (part->is_first)
    self->unplaced.len = 0;
  SL_VEC_FOREACH (unplaced, &self->unplaced)
    {
      guint32 group = sl_region_lookup_find (part->region_lookup, unplaced->track_id, unplaced->time);

      if (group == SL_NONE)
        self->unplaced.at[n_kept++] = *unplaced;
      else if (group != 0)
        g_hash_table_insert (self->placed, g_strdup (unplaced->group),
                             g_strdup (sl_string_pool_get (part->groups, group)));
    }
  self->unplaced.len = n_kept;
  SL_VEC_FOREACH (unplaced, &part->unplaced)
    *sl_vec_push (&self->unplaced) = *unplaced;

  return sl_path_sums_merge (self->sums, part->sums, error)
         && (part->region_lookup == NULL || sl_region_lookup_check (part->region_lookup, error));
}

static gboolean
blockers_lend (SlStackReducer *reducer, SlStacks *all, GError **error)
{
  BlockerReducer *self = (BlockerReducer *) reducer;

  if (!sl_path_sums_finish (self->sums, NULL, error))
    return FALSE;

  g_autoptr (GPtrArray) causes = sl_causes_list (sl_path_sums_get_causes (self->sums));

  for (guint i = 0; i < causes->len; i++)
    {
      const SlCause *cause = causes->pdata[i];
      const char *group =
          g_str_has_prefix (cause->group, UNPLACED) ? g_hash_table_lookup (self->placed, cause->group) : cause->group;
      guint32 stack = sl_stacks_add_frames (all, cause->frames);

      /* A frame for the state, where the stack does not say it. */
      if (cause->frames->len == 0 || cause->class == SL_STATE_RUNNABLE)
        {
          g_autofree char *name = g_strdup_printf (cause->action[0] == '(' ? "%s" : "(%s)",
                                                   cause->frames->len == 0 ? cause->action : cause->state);

          stack = sl_stacks_extend (all, stack, sl_stacks_add_name (all, name));
        }
      sl_stacks_add (all, sl_stacks_find_weight (all, stack, sl_stacks_add_group (all, group != NULL ? group : "")),
                     (SlAmount){ cause->ns, (gint64) cause->n_steps, 0 });
    }
  return TRUE;
}

static void
blockers_begin (SlStackReducer *reducer)
{
  BlockerReducer *self = (BlockerReducer *) reducer;

  self->sums = sl_path_sums_new (reducer->store, reducer->query.window, FALSE);
  self->placed = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
}

static void
blockers_flush (SlStackReducer *reducer)
{
  BlockerReducer *self = (BlockerReducer *) reducer;

  g_clear_pointer (&self->sums, sl_path_sums_free);
  g_clear_pointer (&self->placed, g_hash_table_unref);
  sl_vec_clear (&self->unplaced);
}

SlStackReducer *
sl_blocker_reducer_new (void)
{
  BlockerReducer *self = g_new0 (BlockerReducer, 1);

  self->parent.parent = (SlReducer){ .map = blockers_map, .merge = blockers_merge, .free_part = part_free };
  self->parent.lend = blockers_lend;
  self->parent.only_lends = TRUE;
  self->parent.begin = blockers_begin;
  self->parent.flush = blockers_flush;
  return &self->parent;
}
