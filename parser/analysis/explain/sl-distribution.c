#include "analysis/explain/sl-distribution.h"

#include "analysis/explain/sl-time-sample.h"

#include "analysis/stats/sl-durations.h"
#include "base/sl-ref-count.h"

SlDistribution *
sl_distribution_new (SlBrush brush, SlRange time)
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

static guint
slot_of (SlRange time, gint64 start, guint n_slots)
{
  double slot = (double) (start - time.from) / (double) MAX (time.to - time.from, 1) * n_slots;

  return (guint) CLAMP (slot, 0, n_slots - 1);
}

static void
list_span (SlSpanList *list, const SlTableSpan *span)
{
  SlListedSpan *listed = sl_span_list_add_place (list, span->place);

  if (listed != NULL)
    *listed = (SlListedSpan){ span->place,
                              sl_callsite_ref (span->callsite),
                              span->callsite->name,
                              span->track_name != NULL ? g_strdup (span->track_name)
                                                       : sl_track_describe (span->track_type, span->track_id, NULL),
                              NULL,
                              span->serial,
                              span->id,
                              span->busy_ns,
                              span->flags };
}

void
sl_distribution_add (SlDistribution *self, const SlTableSpan *span)
{
  gint64 start = span->place.start, duration = span->place.end - start;

  if (span->flags & SL_SPAN_INCOMPLETE)
    {
      list_span (self->incomplete, span);
      return;
    }
  sl_range_include (&self->durations, duration, duration);
  self->heat[sl_bin_of (duration, SL_HEAT_PER_OCTAVE)][slot_of (self->ticks.time, start, SL_HEAT_COLUMNS)]++;
  if (!sl_brush_holds (&self->brush, (SlRange){ start, span->place.end }))
    return;
  self->ticks.are_lit[slot_of (self->ticks.time, start, SL_N_TICKS)] = TRUE;
  list_span (self->brushed, span);
}

void
sl_distribution_settle (SlDistribution *self)
{
  sl_span_list_settle (self->brushed);
  sl_span_list_settle (self->incomplete);
}

/* Their waits */

typedef struct
{
  SlReducer parent;
  const SlSpanList *listed;
  gint64 *waited_ns;
  SlIdMap first_of_track; /* by serial, an index into those listed */
  guint32 next_of_track[SL_MAX_BRUSHED];
  SlRange times[SL_MAX_BRUSHED];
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
sl_distribution_waits_reducer_new (const SlDistribution *distribution, guint n_spans, gint64 waited_ns[SL_MAX_BRUSHED])
{
  WaitsReducer *self = g_new (WaitsReducer, 1);

  *self = (WaitsReducer){ { sl_needs_during (sl_needs_of_kinds (SL_KIND_BIT (SL_KIND_STATE)), SL_RANGE_EMPTY),
                            waits_map, waits_merge, g_free, NULL, waits_reducer_clear },
                          distribution->brushed,
                          waited_ns };
  for (guint index = 0; index < n_spans; index++)
    {
      const SlListedSpan *instance = &distribution->brushed->longest.at[index];
      guint32 *first = sl_id_map_put (&self->first_of_track, instance->serial);

      self->times[index] = (SlRange){ instance->place.start, instance->place.end + SL_SLICE_MARGIN_NS };
      sl_range_include (&self->parent.needs.time, instance->place.start, instance->place.end);
      self->next_of_track[index] = *first;
      *first = index;
    }
  if (n_spans <= SL_FEW_BRUSHED)
    {
      self->parent.needs.parts = self->times;
      self->parent.needs.n_parts = n_spans;
    }
  return &self->parent;
}
