#include "analysis/explain/sl-distribution.h"

#include "analysis/stats/sl-durations.h"
#include "base/sl-ref-count.h"

typedef struct
{
  SlReducer parent;
  const SlQuery *query;
  const char *key;
  SlDistribution *distribution;
} DistributionReducer;

typedef struct
{
  const SlSegment *segment;
  SL_VEC (guint32) spans;
} Part;

static void
part_free (gpointer data)
{
  sl_vec_clear (&((Part *) data)->spans);
  g_free (data);
}

static Part *
part_new (const SlSegment *segment)
{
  return g_memdup2 (&(Part){ segment, { 0 } }, sizeof (Part));
}

static SlDistribution *
distribution_new (SlBrush brush, SlRange time)
{
  SlDistribution *self = g_atomic_rc_box_new0 (SlDistribution);

  self->brush = brush;
  self->ticks.time = time;
  self->durations = SL_RANGE_EMPTY;
  self->brushed = sl_span_list_new (SL_MAX_BRUSHED);
  self->incomplete = sl_span_list_new (SL_MAX_BRUSHED);
  return self;
}

static void
distribution_clear (gpointer data)
{
  sl_span_list_free (((SlDistribution *) data)->brushed);
  sl_span_list_free (((SlDistribution *) data)->incomplete);
}

SL_DEFINE_REF_COUNTED (SlDistribution, sl_distribution, distribution_clear)

/* The spans */

static gpointer
distribution_map (SlReducer *reducer, const SlSegment *segment, GError **error)
{
  const DistributionReducer *self = (DistributionReducer *) reducer;
  g_autoptr (SlStringPool) names = sl_string_pool_new ();
  g_auto (SlQueryIter) matches = { 0 };
  Part *part = part_new (segment);

  for (sl_query_iter_init (&matches, self->query, segment, names); sl_query_iter_next_of (&matches, self->key);)
    *sl_vec_push (&part->spans) = (guint32) (matches.span - segment->spans[self->query->subject->kind].at);
  if (!sl_query_iter_check (&matches, error))
    g_clear_pointer (&part, part_free);
  return part;
}

static guint
slot_of (SlRange time, gint64 start, guint n_slots)
{
  double slot = (double) (start - time.from) / (double) MAX (time.to - time.from, 1) * n_slots;

  return (guint) CLAMP (slot, 0, n_slots - 1);
}

static gboolean
distribution_merge (SlReducer *reducer, gpointer data, GError **error)
{
  SlDistribution *all = ((DistributionReducer *) reducer)->distribution;
  SlKind kind = ((DistributionReducer *) reducer)->query->subject->kind;
  const Part *part = data;

  SL_VEC_FOREACH (index, &part->spans)
    {
      const SlSpan *span = &part->segment->spans[kind].at[*index];

      if (span->flags & SL_SPAN_INCOMPLETE)
        {
          sl_span_list_add (all->incomplete, part->segment, kind, span);
          continue;
        }
      sl_range_include (&all->durations, sl_span_duration (span), sl_span_duration (span));
      all->heat[sl_bin_of (sl_span_duration (span), SL_HEAT_PER_OCTAVE)]
               [slot_of (all->ticks.time, span->start, SL_HEAT_COLUMNS)]++;
      if (!sl_brush_holds (&all->brush, span))
        continue;
      all->ticks.are_lit[slot_of (all->ticks.time, span->start, SL_N_TICKS)] = TRUE;
      sl_span_list_add (all->brushed, part->segment, kind, span);
    }
  return TRUE;
}

static void
distribution_restart (SlReducer *reducer)
{
  SlDistribution *old = ((DistributionReducer *) reducer)->distribution;

  ((DistributionReducer *) reducer)->distribution = distribution_new (old->brush, old->ticks.time);
  sl_distribution_unref (old);
}

static void
distribution_reducer_clear (SlReducer *reducer)
{
  sl_distribution_unref (((DistributionReducer *) reducer)->distribution);
}

SlReducer *
sl_distribution_reducer_new (const SlQuery *query, const char *key, SlBrush brush, SlRange time)
{
  DistributionReducer reducer = { { sl_query_get_needs (query), distribution_map, distribution_merge, part_free,
                                    distribution_restart, distribution_reducer_clear },
                                  query,
                                  key,
                                  distribution_new (brush, time) };

  return g_memdup2 (&reducer, sizeof reducer);
}

SlDistribution *
sl_distribution_reducer_get (SlReducer *reducer)
{
  SlDistribution *distribution = ((DistributionReducer *) reducer)->distribution;

  sl_span_list_settle (distribution->brushed);
  sl_span_list_settle (distribution->incomplete);
  return distribution;
}

/* Their waits */

typedef struct
{
  SlReducer parent;
  const SlSpanList *listed;
  gint64 *waited_ns;
  SlIdMap first_of_track; /* by serial, an index into those listed */
  guint32 next_of_track[SL_MAX_BRUSHED];
} WaitsReducer;

static gpointer
waits_map (SlReducer *reducer, const SlSegment *segment, GError **error)
{
  const WaitsReducer *self = (WaitsReducer *) reducer;
  gint64 *waited_ns = g_new0 (gint64, SL_MAX_BRUSHED);

  SlRange reach = SL_RANGE_EMPTY;

  SL_VEC_FOREACH (span, &segment->spans[SL_KIND_STATE])
    sl_range_include (&reach, span->start, span->end);
  SL_VEC_FOREACH (track, &segment->tracks)
    for (guint32 i = sl_id_map_get (&self->first_of_track, track->serial); i != SL_NONE; i = self->next_of_track[i])
      {
        const SlListedSpan *instance = &self->listed->longest.at[i];

        if (sl_range_is_empty (reach) || instance->place.end < reach.from || instance->place.start > segment->time.to)
          continue;

        SlSpanIter iter = sl_segment_iter (segment, track, SL_KIND_STATE);

        for (const SlSpan *span; (span = sl_span_iter_next (&iter)) != NULL;)
          if (span->parent == SL_NONE && (SL_STATES_WAITING & 1u << sl_segment_callsite (segment, span)->state))
            sl_time_add (&waited_ns[i],
                         MAX (MIN (span->end, instance->place.end) - MAX (span->start, instance->place.start), 0));
      }
  return waited_ns;
}

static gboolean
waits_merge (SlReducer *reducer, gpointer part, GError **error)
{
  for (guint i = 0; i < SL_MAX_BRUSHED; i++)
    sl_time_add (&((WaitsReducer *) reducer)->waited_ns[i], ((const gint64 *) part)[i]);
  return TRUE;
}

static void
waits_reducer_clear (SlReducer *reducer)
{
  sl_id_map_clear (&((WaitsReducer *) reducer)->first_of_track);
}

SlReducer *
sl_distribution_waits_reducer_new (const SlDistribution *distribution, gint64 waited_ns[SL_MAX_BRUSHED])
{
  WaitsReducer *self = g_new (WaitsReducer, 1);

  *self = (WaitsReducer){ { sl_needs_during (sl_needs_of_kinds (SL_KIND_BIT (SL_KIND_STATE)), SL_RANGE_EMPTY),
                            waits_map, waits_merge, g_free, NULL, waits_reducer_clear },
                          distribution->brushed,
                          waited_ns };
  SL_VEC_FOREACH (instance, &distribution->brushed->longest)
    {
      guint32 *first = sl_id_map_put (&self->first_of_track, instance->serial),
              index = (guint32) (instance - distribution->brushed->longest.at);

      sl_range_include (&self->parent.needs.time, instance->place.start, instance->place.end);
      self->next_of_track[index] = *first;
      *first = index;
    }
  return &self->parent;
}
