#include "analysis/path/sl-path-sums.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#define N_KEPT_SEGMENTS 2
/* Few paths cross all of a larger one, so it is kept alone. */
#define MOST_STATES_OF_SMALL_SEGMENT 200000
#define MOST_WAITING_WALKS 50000
/* Shorter steps are no occurrences. */
#define LEAST_OCCURRENCE_NS 100000

typedef struct
{
  SlPathWalk *walk;
  guint32 group;
  guint32 weight;
} Unfinished;

/* The time of equal steps, whose stacks have not been read. */
typedef struct
{
  SlStepCause cause;
  guint32 group;
  gint64 ns;
  guint64 n_steps;
  SlCauseExample example;
  SlOccurrences occurrences;
} Tally;

typedef struct
{
  const SlCallsite *callsite;
  gint64 ns;
} RegionTally;

struct _SlPathSums
{
  SlStore *store;
  SlRange window;
  gboolean wants_regions;
  SlCauses *causes;
  SlSums regions;

  gboolean looks_for_faults;
  SlRange fault_time;
  SlSchedule *schedules[N_KEPT_SEGMENTS]; /* the latest first */
  SlStringPool *groups;
  SL_VEC (Unfinished) unfinished;
  SlPathWalk *spare;

  /* These borrow callsites from the walks, so they are emptied before any is freed. */
  Unfinished present; /* the walk that is going on */
  SL_VEC (Tally) tallies;
  SlIdMap by_hash;
  SL_VEC (RegionTally) region_tallies;
  SlIdMap by_region;
};

SlPathSums *
sl_path_sums_new (SlStore *store, SlRange window, gboolean wants_regions)
{
  return g_memdup2 (&(SlPathSums){ store, window, wants_regions, sl_causes_new (store), sl_sums_new (),
                                   .groups = sl_string_pool_new () },
                    sizeof (SlPathSums));
}

void
sl_path_sums_look_for_faults (SlPathSums *self, SlRange time)
{
  self->looks_for_faults = TRUE;
  self->fault_time = time;
}

static void
drop_schedules (SlPathSums *self)
{
  for (guint i = 0; i < N_KEPT_SEGMENTS; i++)
    g_clear_pointer (&self->schedules[i], sl_schedule_unref);
}

static void
drop_scaffolding (SlPathSums *self)
{
  drop_schedules (self);
  SL_VEC_FOREACH (unfinished, &self->unfinished)
    sl_path_walk_free (unfinished->walk);
  sl_vec_clear (&self->unfinished);
  g_clear_pointer (&self->spare, sl_path_walk_free);
  SL_VEC_FOREACH (tally, &self->tallies)
    g_free (tally->occurrences.parts);
  sl_vec_clear (&self->tallies);
  sl_id_map_clear (&self->by_hash);
  sl_vec_clear (&self->region_tallies);
  sl_id_map_clear (&self->by_region);
}

void
sl_path_sums_free (SlPathSums *self)
{
  drop_scaffolding (self);
  sl_causes_free (self->causes);
  sl_sums_clear (&self->regions);
  sl_string_pool_free (self->groups);
  g_free (self);
}

const SlCauses *
sl_path_sums_get_causes (const SlPathSums *self)
{
  return self->causes;
}

const SlSums *
sl_path_sums_get_regions (const SlPathSums *self)
{
  return &self->regions;
}

void
sl_path_sums_save (const SlPathSums *self, GString *out)
{
  sl_causes_save (self->causes, out);
  sl_put_sums (out, &self->regions);
}

void
sl_path_sums_restore (SlPathSums *self, SlCursor *in)
{
  sl_causes_restore (self->causes, in);
  sl_cursor_sums (in, &self->regions);
}

/* Tallies */

static void
take_step (const SlPathStep *step, gpointer data)
{
  SlPathSums *self = data;
  const SlStepCause *cause = &step->cause;
  gint64 ns = sl_range_overlap ((SlRange){ step->start, step->end }, self->window);
  const guint64 key[] = { GPOINTER_TO_SIZE (cause->what),
                          (guint64) cause->stack.origin << 32 | cause->stack.stack,
                          cause->stack.id,
                          GPOINTER_TO_SIZE (cause->wait),
                          GPOINTER_TO_SIZE (cause->names),
                          (guint64) cause->waiter.origin << 32 | cause->waiter.stack,
                          (guint64) self->present.group << 32 | cause->source << 1 | (guint) cause->is_contended };
  const SlCauseExample example = { step->span, { step->start, step->end } };

  if (ns == 0)
    return;

  guint32 *index = sl_id_map_put (&self->by_hash, XXH3_64bits (key, sizeof key));

  if (*index == SL_NONE)
    {
      *index = self->tallies.len;
      *sl_vec_push (&self->tallies) = (Tally){ *cause, self->present.group };
    }
  sl_time_add (&self->tallies.at[*index].ns, ns * self->present.weight);
  self->tallies.at[*index].n_steps += self->present.weight;
  sl_cause_example_add (&self->tallies.at[*index].example, &example);
  if (self->looks_for_faults && ns >= LEAST_OCCURRENCE_NS)
    sl_occurrences_add (&self->tallies.at[*index].occurrences, self->fault_time, &example);
}

static void
take_region (const SlCallsite *region, gint64 ns, gpointer data)
{
  SlPathSums *self = data;
  guint32 *index = sl_id_map_put (&self->by_region, GPOINTER_TO_SIZE (region) / sizeof (gpointer));

  if (*index == SL_NONE)
    {
      *index = self->region_tallies.len;
      *sl_vec_push (&self->region_tallies) = (RegionTally){ region, 0 };
    }
  sl_time_add (&self->region_tallies.at[*index].ns, ns * self->present.weight);
}

static int
compare_tallies (gconstpointer a, gconstpointer b, gpointer unused)
{
  return SL_COMPARE (((const Tally *) b)->ns, ((const Tally *) a)->ns);
}

static gboolean
empty_tallies (SlPathSums *self, GError **error)
{
  /* If there are more than the causes have room for, the greatest must have their whole stacks. */
  if (self->tallies.len > SL_MAX_FRAMES_OF_CAUSES / 256)
    g_qsort_with_data (self->tallies.at, (int) self->tallies.len, sizeof (Tally), compare_tallies, NULL);
  SL_VEC_FOREACH (tally, &self->tallies)
    {
      SlCause *cause =
          sl_causes_find (self->causes, sl_string_pool_get (self->groups, tally->group), &tally->cause, error);

      if (cause == NULL)
        return FALSE;
      sl_time_add (&cause->ns, tally->ns);
      cause->n_steps += tally->n_steps;
      sl_cause_example_add (&cause->example, &tally->example);
      sl_occurrences_merge (&cause->occurrences, &tally->occurrences);
      g_clear_pointer (&tally->occurrences.parts, g_free);
    }
  SL_VEC_FOREACH (tally, &self->region_tallies)
    sl_time_add (sl_sums_of (&self->regions, tally->callsite->name), tally->ns);

  self->tallies.len = self->region_tallies.len = 0;
  sl_id_map_empty (&self->by_hash);
  sl_id_map_empty (&self->by_region);
  return TRUE;
}

static gboolean
advance (SlPathSums *self, const Unfinished *unfinished, SlSchedule *schedule)
{
  self->present = *unfinished;
  return sl_path_walk_advance (
      unfinished->walk, schedule,
      &(SlPathSink){ take_step, self->wants_regions ? take_region : NULL, self, self->looks_for_faults });
}

/* One segment */

SlPathSums *
sl_path_sums_new_part (const SlPathSums *whole, SlSchedule *schedule)
{
  SlPathSums *part = sl_path_sums_new (whole->store, whole->window, whole->wants_regions);

  part->looks_for_faults = whole->looks_for_faults;
  part->fault_time = whole->fault_time;
  part->schedules[0] = sl_schedule_ref (schedule);
  return part;
}

void
sl_path_sums_add (SlPathSums *part, SlKind kind, const SlSpan *span, const char *group, guint32 weight)
{
  Unfinished walk = { part->spare != NULL ? g_steal_pointer (&part->spare)
                                          : sl_path_walk_new (sl_store_get_format (part->store)),
                      group[0] != '\0' ? sl_string_pool_add (part->groups, group) : 0, weight };

  sl_path_walk_begin (walk.walk, part->schedules[0], kind, span, part->window.from);
  if (advance (part, &walk, part->schedules[0]))
    part->spare = walk.walk;
  else
    *sl_vec_push (&part->unfinished) = walk;
}

gboolean
sl_path_sums_finish_part (SlPathSums *part, GError **error)
{
  return empty_tallies (part, error);
}

/* All segments */

/* Takes the walks from number @first on through one more segment, if they need it. */
static gboolean
advance_all (SlPathSums *self, guint first, SlSchedule *schedule, GError **error)
{
  g_autoptr (GPtrArray) finished = g_ptr_array_new_with_free_func ((GDestroyNotify) sl_path_walk_free);
  guint n_kept = first;

  for (guint i = first; i < self->unfinished.len; i++)
    {
      Unfinished *unfinished = &self->unfinished.at[i];

      if (sl_path_walk_get_next (unfinished->walk) == sl_schedule_get_segment (schedule)->index
          && advance (self, unfinished, schedule))
        g_ptr_array_add (finished, unfinished->walk);
      else
        self->unfinished.at[n_kept++] = *unfinished;
    }
  self->unfinished.len = n_kept;
  return empty_tallies (self, error);
}

static gboolean
finish_walks (SlPathSums *self, GCancellable *cancellable, GError **error)
{
  while (self->unfinished.len > 0)
    {
      guint index = 0;

      SL_VEC_FOREACH (unfinished, &self->unfinished)
        index = MAX (index, sl_path_walk_get_next (unfinished->walk));

      g_autoptr (SlSegment) segment = sl_store_get_segment (self->store, index, cancellable, error);
      g_autoptr (SlSchedule) schedule = segment != NULL ? sl_schedule_new (self->store, segment, error) : NULL;

      if (schedule == NULL || !advance_all (self, 0, schedule, error))
        return FALSE;
    }
  return TRUE;
}

gboolean
sl_path_sums_merge (SlPathSums *self, SlPathSums *part, GError **error)
{
  guint first = self->unfinished.len;

  sl_causes_merge (self->causes, part->causes);
  for (guint32 i = 0; i < part->regions.sums.len; i++)
    sl_time_add (sl_sums_of (&self->regions, sl_string_pool_get (part->regions.keys, i)), part->regions.sums.at[i]);
  SL_VEC_FOREACH (unfinished, &part->unfinished)
    *sl_vec_push (&self->unfinished) =
        (Unfinished){ unfinished->walk,
                      sl_string_pool_add (self->groups, sl_string_pool_get (part->groups, unfinished->group)),
                      unfinished->weight };
  part->unfinished.len = 0;

  for (guint i = 0; i < N_KEPT_SEGMENTS && self->schedules[i] != NULL; i++)
    if (!advance_all (self, first, self->schedules[i], error))
      return FALSE;

  g_clear_pointer (&self->schedules[N_KEPT_SEGMENTS - 1], sl_schedule_unref);
  for (guint i = N_KEPT_SEGMENTS - 1; i > 0; i--)
    self->schedules[i] = self->schedules[i - 1];
  self->schedules[0] = sl_schedule_ref (part->schedules[0]);
  if (sl_schedule_get_segment (self->schedules[0])->spans[SL_KIND_STATE].len > MOST_STATES_OF_SMALL_SEGMENT)
    for (guint i = 1; i < N_KEPT_SEGMENTS; i++)
      g_clear_pointer (&self->schedules[i], sl_schedule_unref);
  return self->unfinished.len < MOST_WAITING_WALKS || finish_walks (self, NULL, error);
}

gboolean
sl_path_sums_finish (SlPathSums *self, GCancellable *cancellable, GError **error)
{
  drop_schedules (self);

  gboolean is_done = finish_walks (self, cancellable, error);

  drop_scaffolding (self);
  return is_done;
}
