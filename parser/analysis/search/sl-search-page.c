#include "analysis/search/sl-search-page.h"

#include "analysis/timeline/sl-lod-builder.h"

SlSearchPage *
sl_search_page_load (const SlSearch *search, SlStore *store, SlMatchKey from, int count, GCancellable *cancellable,
                     GError **error)
{
  g_return_val_if_fail (count != 0, NULL);

  if (count == SL_SEARCH_PAGE_LENGTH
      && (search->count == 0 || sl_match_key_compare (&from, &search->first->matches.at[0].key) < 0))
    return sl_search_page_copy (search->first);

  SlPager self = sl_pager (from, count);
  g_autoptr (SlSearchPage) page = self.page;
  gboolean is_forward = count > 0;

  for (guint i = 0; i < search->segments.len; i++)
    {
      guint index = is_forward ? i : search->segments.len - 1 - i;
      const SlSegmentHits *hits = &search->segments.at[index];

      if (is_forward ? hits->starts.to < from.place.start : hits->starts.from > from.place.start)
        self.n_behind += hits->count;
      else if (hits->count > 0 && (is_forward ? hits->starts.from <= self.bound : hits->starts.to >= self.bound))
        {
          g_autoptr (SlSegment) segment = sl_store_get_segment (store, index, cancellable, error);

          if (segment == NULL || !sl_search_visit (search, segment, sl_pager_add, &self, error))
            return NULL;
          sl_pager_settle (&self);
        }
    }

  self.direction = 1;
  sl_pager_settle (&self);
  page->n_before = is_forward ? self.n_behind : search->count - MIN (self.n_behind + page->matches.len, search->count);
  return g_steal_pointer (&page);
}

/* View data */

typedef struct
{
  SlViewData *view_data;
  SlLodBuilder builder;
} Building;

static gboolean
shows (const SlSegmentHits *hits, SlRange time)
{
  return hits->count > 0 && sl_range_meets (hits->reach, time);
}

guint
sl_search_count_segments (const SlSearch *search, SlRange time)
{
  guint count = 0;

  SL_VEC_FOREACH (hits, &search->segments)
    count += shows (hits, time) ? 1 : 0;
  return count;
}

static void
add_match (const SlSegment *segment, SlKind kind, const SlSpan *span, gpointer data)
{
  Building *self = data;
  SlLodRow *lod_row = (SlLodRow *) sl_view_data_get_lod_row (self->view_data, segment->tracks.at[span->track].row);

  if (lod_row != NULL)
    sl_lod_builder_add_span (&self->builder, kind, span, self->view_data->time, lod_row);
}

SlViewData *
sl_search_load_view_data (const SlSearch *search, SlStore *store, const SlViewport *viewport, GCancellable *cancellable,
                          GError **error)
{
  g_autoptr (SlViewData) view_data = sl_view_data_new (viewport);

  for (guint index = 0; index < search->segments.len; index++)
    {
      if (!shows (&search->segments.at[index], view_data->time))
        continue;

      g_autoptr (SlSegment) segment = sl_store_get_segment (store, index, cancellable, error);
      Building building = { view_data, { 0 } };

      if (segment == NULL)
        return NULL;
      sl_lod_builder_init (&building.builder, segment, viewport->workload, view_data->names);

      gboolean is_built = sl_search_visit (search, segment, add_match, &building, error);

      sl_lod_builder_clear (&building.builder);
      if (!is_built)
        return NULL;
    }
  return g_steal_pointer (&view_data);
}
