#include "analysis/stacks/sl-region-lookup.h"

typedef struct
{
  guint32 first;
  guint32 end;
  gboolean tells;   /* even without a region */
  gint64 unsettled; /* as in SlTrack */
  gboolean is_sorted;
  guint32 index; /* in the segment */
} Track;

struct _SlRegionLookup
{
  const SlSegment *segment;
  const SlSpan *spans;
  SlResolver *resolver;
  SlIdMap by_id;
  SL_VEC (Track) tracks;
  guint32 *regions; /* by track and, once that is asked about, by start */
};

SlRegionLookup *
sl_region_lookup_new (const SlRule *rule, const SlSegment *segment, guint8 track_type, SlStringPool *names)
{
  const SlSpans *spans = &segment->spans[SL_KIND_REGION];
  g_autofree guint32 *numbers = g_new0 (guint32, segment->tracks.len + 1);
  SlRegionLookup *self = g_new (SlRegionLookup, 1);
  guint32 first = 0;

  /* The first track takes the regions of all other types. An ID may have several parts in a segment. */
  *self = (SlRegionLookup){ segment, spans->at, sl_resolver_new (rule, segment, SL_KIND_REGION, names),
                            .regions = g_new (guint32, spans->len + 1) };
  sl_vec_extend (&self->tracks, 1);
  for (guint i = 0; i < segment->tracks.len; i++)
    if (segment->tracks.at[i].type == track_type)
      {
        guint32 *number = sl_id_map_put (&self->by_id, segment->tracks.at[i].id);

        numbers[i] = *number = *number != SL_NONE ? *number : self->tracks.len;
        sl_vec_extend (&self->tracks, *number + 1);
        self->tracks.at[*number].index = i;
        self->tracks.at[*number].tells |= segment->tracks.at[i].dies_here || segment->tracks.at[i].has_requests;
        self->tracks.at[*number].unsettled =
            segment->tracks.at[i].has_requests ? segment->tracks.at[i].unsettled : G_MAXINT64;
      }

  SL_VEC_FOREACH (span, spans)
    self->tracks.at[numbers[span->track]].end++;
  SL_VEC_FOREACH (track, &self->tracks)
    {
      track->first = first;
      first += track->end;
      track->end = track->first;
    }
  for (guint32 i = 0; i < spans->len; i++)
    self->regions[self->tracks.at[numbers[spans->at[i].track]].end++] = i;
  return self;
}

void
sl_region_lookup_free (SlRegionLookup *self)
{
  sl_resolver_free (self->resolver);
  sl_id_map_clear (&self->by_id);
  sl_vec_clear (&self->tracks);
  g_free (self->regions);
  g_free (self);
}

gboolean
sl_region_lookup_check (SlRegionLookup *self, GError **error)
{
  return sl_resolver_check (self->resolver, error);
}

static int
compare_regions (gconstpointer a, gconstpointer b, gpointer spans)
{
  const SlSpan *x = (const SlSpan *) spans + *(const guint32 *) a, *y = (const SlSpan *) spans + *(const guint32 *) b;

  return x->start != y->start ? SL_COMPARE (x->start, y->start) : x->depth - y->depth;
}

static guint32
get_key (SlRegionLookup *self, guint32 region)
{
  guint32 key = region != SL_NONE ? sl_resolver_get (self->resolver, region) : SL_NONE;

  return key != SL_NONE ? key : 0;
}

guint32
sl_region_lookup_find (SlRegionLookup *self, guint64 track_id, gint64 time)
{
  guint32 number = sl_id_map_get (&self->by_id, track_id);
  Track *track = number != SL_NONE ? &self->tracks.at[number] : NULL;

  if (track == NULL || time >= track->unsettled)
    return SL_NONE;
  guint32 assigned = sl_segment_find_assignment (self->segment, track->index, time);

  if (assigned != SL_NONE)
    return get_key (self, assigned);
  if (track->first == track->end)
    return track->tells ? 0 : SL_NONE;
  if (!track->is_sorted)
    g_qsort_with_data (self->regions + track->first, (int) (track->end - track->first), sizeof (guint32),
                       compare_regions, (gpointer) self->spans);
  track->is_sorted = TRUE;

  guint32 low = track->first;

  for (guint32 high = track->end; low < high;)
    if (self->spans[self->regions[(low + high) / 2]].start > time)
      high = (low + high) / 2;
    else
      low = (low + high) / 2 + 1;

  guint32 region = low > track->first ? self->regions[low - 1] : SL_NONE;

  while (region != SL_NONE && !sl_span_is_open (&self->spans[region]) && self->spans[region].end <= time)
    region = self->spans[region].parent;

  return get_key (self, region);
}
