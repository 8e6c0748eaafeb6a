/* The shared query, the search for it, and steps from match to match. */

#include <glib/gi18n-lib.h>

#include "analysis/events/sl-event-counts.h"
#include "session/sl-session-private.h"

/* A step leaves the zoom alone while the view is from the first to the second so many times as long as the match. */
#define LEAST_ROOM 2
#define MOST_ROOM 20

const SlSearchResults *
sl_session_get_search_results (SlSession *self)
{
  return &self->found;
}

static void
announce (SlSession *self)
{
  g_signal_emit (self, sl_session_signals[FOUND], 0);
}

static void
set_fault (SlSession *self, const GError *error)
{
  g_free (self->found.fault);
  self->found.fault = error != NULL ? g_strdup (error->message) : NULL;
}

/* Pages */

typedef struct
{
  SlSearch *search;
  SlStore *store;
  SlPageRequest request;
  gboolean is_step;
  gboolean is_final;
  SlSearchPage *page;
} Paging;

static void
paging_free (gpointer data)
{
  Paging *paging = data;

  g_clear_pointer (&paging->page, sl_search_page_free);
  sl_search_unref (paging->search);
  sl_store_unref (paging->store);
  g_free (paging);
}

static gboolean
run_paging (SlJobRun *run, gpointer data, GCancellable *cancellable, GError **error)
{
  Paging *paging = data;

  return (paging->page = sl_search_page_load (paging->search, paging->store, paging->request.from,
                                              paging->request.count, cancellable, error))
         != NULL;
}

static void on_paged (gpointer owner, gpointer data, const GError *error);

static void
load_page (SlSession *self, SlPageRequest request, gboolean is_step)
{
  Paging paging = { sl_search_ref (self->found.search),
                    sl_store_ref (sl_session_get_store (self)),
                    request,
                    is_step,
                    self->found.is_done,
                    NULL };

  sl_job_start (&self->paging, run_paging, on_paged, self, g_memdup2 (&paging, sizeof paging), paging_free);
}

static SlPageRequest
from_the_end (int direction)
{
  return (SlPageRequest){ sl_match_key_before (direction > 0 ? SL_RANGE_ALL.from : SL_RANGE_ALL.to),
                          direction * SL_SEARCH_PAGE_LENGTH };
}

/* While the search runs, only the first page follows it: that one costs no segment. */
static void
catch_up (SlSession *self)
{
  const SlSearchResults *found = &self->found;
  int direction = self->awaited_step;

  if (sl_job_is_running (&self->paging) || found->search == NULL)
    return;
  self->awaited_step = 0;
  /* Somebody who has gone to another page is not brought back. A step may also begin the search anew. */
  if (direction != 0 && self->place.page == SL_PAGE_TIMELINE)
    sl_session_step (self, direction);
  if (found->search != NULL && !sl_job_is_running (&self->paging) && self->n_when_paged != found->search->count
      && (found->is_done || found->page == NULL
          || (found->page->n_before == 0 && found->page->matches.len < SL_SEARCH_PAGE_LENGTH)))
    load_page (self, found->page != NULL && found->page->n_before == 0 ? from_the_end (1) : self->page_request, FALSE);
}

static void
take_page (SlSession *self, Paging *paging)
{
  g_autoptr (SlSearchPage) old = self->found.page;
  const SlMatch *current = self->found.current != SL_NONE ? &old->matches.at[self->found.current] : NULL;

  self->found.page = g_steal_pointer (&paging->page);
  self->found.current = SL_NONE;
  self->page_request = paging->request;
  self->n_when_paged = paging->search->count;
  for (guint i = 0; current != NULL && i < self->found.page->matches.len; i++)
    if (sl_match_key_compare (&self->found.page->matches.at[i].key, &current->key) == 0)
      self->found.current = i;
  announce (self);
}

static void
on_paged (gpointer owner, gpointer data, const GError *error)
{
  SlSession *self = owner;
  Paging *paging = data;
  int direction = paging->request.count > 0 ? 1 : -1;

  if (error != NULL)
    {
      sl_session_say (self, error->message);
      return;
    }

  guint length = paging->page->matches.len;

  sl_session_note_decoding (self);
  if (length > 0)
    take_page (self, paging);
  if (length > 0 && paging->is_step)
    sl_session_show_match (self, direction > 0 ? 0 : length - 1);
  else if (paging->is_step && !paging->is_final)
    self->awaited_step = direction;
  else if (paging->is_step && paging->search->count > 0)
    {
      sl_session_say (self, direction > 0 ? _ ("Went on from the first match") : _ ("Went on from the last match"));
      load_page (self, from_the_end (direction), TRUE);
    }
  if (paging->search != self->found.search || self->found.is_done != paging->is_final
      || (length > 0 && self->awaited_step != 0))
    catch_up (self);
}

void
sl_session_turn_page (SlSession *self, int direction)
{
  const SlSearchPage *page = self->found.page;

  g_return_if_fail (page != NULL);
  load_page (self,
             (SlPageRequest){ page->matches.at[direction > 0 ? page->matches.len - 1 : 0].key,
                              direction * SL_SEARCH_PAGE_LENGTH },
             FALSE);
}

/* Steps */

static gboolean
can_select (const SlSpanRef *place)
{
  return place->row != SL_NONE && sl_lane_get_kind (place->lane) != SL_KIND_LIFETIME;
}

void
sl_session_show_match (SlSession *self, guint index)
{
  const SlMatch *match = &self->found.page->matches.at[index];
  SlSpanRef place = match->key.place;
  SlRange view = self->place.view;
  gint64 duration = MIN (place.end - place.start, SL_TIME_MAX / MOST_ROOM), length = view.to - view.from;

  length = duration > 0 ? CLAMP (length, duration * LEAST_ROOM, duration * MOST_ROOM)
                        : sl_session_choose_close_length (self, place.start);
  if (self->found.current == SL_NONE)
    sl_session_remember (self);
  self->found.current = index;
  if (place.row == SL_NONE)
    sl_session_show_instance (self, &(SlListedSpan){ .place = place, .id = match->id });
  else
    {
      if (length != view.to - view.from || place.start < view.from || place.end > view.to)
        sl_session_set_view (self, (SlRange){ place.start + duration / 2 - length / 2,
                                              place.start + duration / 2 - length / 2 + length });
      sl_session_select (self, can_select (&place) ? &place : &SL_NO_SPAN);
      sl_session_reveal_row (self, place.row);
    }
  announce (self);
}

/* The match that was last shown, unless another span has been selected since; or else that span, or the view's edge. */
static SlMatchKey
find_footing (SlSession *self, int direction)
{
  const SlMatchKey *current =
      self->found.current != SL_NONE ? &self->found.page->matches.at[self->found.current].key : NULL;
  const SlSpanRef *selection = &self->place.selection;

  if (current != NULL && (!can_select (&current->place) || sl_span_ref_equal (&current->place, selection)))
    return *current;
  if (selection->row != SL_NONE)
    return (SlMatchKey){ *selection, direction > 0 ? G_MAXUINT : 0, 0 };
  return sl_match_key_before (direction > 0 ? self->place.view.from : self->place.view.to + 1);
}

/* SL_NONE if a match outside the page may be nearer. */
static guint
find_in_page (const SlSearchResults *found, const SlMatchKey *from, int direction)
{
  const SlSearchPage *page = found->page;

  for (guint i = 0; page != NULL && i < page->matches.len; i++)
    {
      guint index = direction > 0 ? i : page->matches.len - 1 - i;
      gboolean is_outermost = direction > 0
                                  ? page->n_before == 0
                                  : found->is_done && page->n_before + page->matches.len == found->search->count;

      if (sl_match_key_compare (&page->matches.at[index].key, from) == direction)
        return i > 0 || is_outermost ? index : SL_NONE;
    }
  return SL_NONE;
}

static gboolean
has_reached (SlSession *self, gint64 time)
{
  const SlSearch *search = self->found.search;

  return search != NULL
         && (self->found.is_done
             || (search->segments.len > 0
                 && sl_store_get_segment_time (sl_session_get_store (self), search->segments.len - 1).to >= time));
}

void
sl_session_step (SlSession *self, int direction)
{
  if (self->found.filter == NULL || self->found.fault != NULL)
    return;
  if (self->place.page != SL_PAGE_TIMELINE)
    sl_session_set_page (self, SL_PAGE_TIMELINE);

  SlMatchKey from = find_footing (self, direction);

  if (!has_reached (self, from.place.start) || self->found.search->count == 0 || sl_job_is_running (&self->paging))
    {
      self->awaited_step = self->found.is_done && !sl_job_is_running (&self->paging) ? 0 : direction;
      return;
    }

  guint index = find_in_page (&self->found, &from, direction);

  if (index != SL_NONE)
    sl_session_show_match (self, index);
  else
    load_page (self, (SlPageRequest){ from, direction * SL_SEARCH_PAGE_LENGTH }, TRUE);
}

/* The search */

typedef struct
{
  SlStore *store;
  SlReducer *reducer;
  SlFilter *filter;

  SlSearchResults news;
} Searching;

static void
searching_free (gpointer data)
{
  Searching *searching = data;

  g_clear_pointer (&searching->news.search, sl_search_unref);
  sl_reducer_free (searching->reducer);
  sl_filter_unref (searching->filter);
  sl_store_unref (searching->store);
  g_free (searching);
}

static void
on_news (gpointer owner, gpointer data, const GError *error)
{
  SlSession *self = owner;
  SlSearchResults *news = &((Searching *) data)->news;

  if (news->search != NULL)
    {
      g_clear_pointer (&self->found.search, sl_search_unref);
      self->found.search = g_steal_pointer (&news->search);
    }
  self->found.fraction = self->searching.fraction;
  self->found.is_done = news->is_done;
  self->found.n_events = news->n_events;
  set_fault (self, error);
  if (self->place.only_matches)
    sl_session_hide_rows (self);
  announce (self);
  if (error == NULL)
    catch_up (self);
}

static void
gather_news (gpointer data)
{
  Searching *self = data;

  g_clear_pointer (&self->news.search, sl_search_unref);
  self->news.search = sl_search_reducer_copy (self->reducer);
}

static gboolean
count_events (Searching *self, GCancellable *cancellable, GError **error)
{
  SlEventFilter filter = SL_ALL_EVENTS;

  filter.query = self->filter;

  g_autoptr (SlReducer) reducer = sl_event_counts_reducer_new (self->store, &filter);

  if (!sl_pass_run (&(SlPass){ &reducer, 1, .is_background = TRUE }, self->store, cancellable, error))
    return FALSE;

  g_autoptr (GArray) rows = sl_event_counts_reducer_dup (reducer);

  for (guint i = 0; i < rows->len; i++)
    self->news.n_events += g_array_index (rows, SlEventCount, i).count;
  return TRUE;
}

static gboolean
run_searching (SlJobRun *run, gpointer data, GCancellable *cancellable, GError **error)
{
  Searching *self = data;

  SlPass base = sl_job_follow_passes (run, (SlJobProgress){ gather_news, on_news, TRUE });

  if (!sl_pass_run_with (&base, &self->reducer, 1, self->store, cancellable, error))
    return FALSE;
  self->news.is_done = TRUE;
  gather_news (self);
  sl_job_report (run, on_news, self);
  return sl_filter_is_for_spans (self->filter) || count_events (self, cancellable, error);
}

void
sl_session_forget_matches (SlSession *self)
{
  sl_job_cancel (&self->searching);
  sl_job_cancel (&self->paging);
  g_clear_pointer (&self->found.search, sl_search_unref);
  g_clear_pointer (&self->found.page, sl_search_page_free);
  g_clear_pointer (&self->searched_rule, sl_rule_unref);
  g_free (self->found.fault);
  self->found = (SlSearchResults){ self->found.filter, .fault_place = SL_RANGE_EMPTY, .current = SL_NONE };
  self->page_request = from_the_end (1);
  self->n_when_paged = 0;
  self->awaited_step = 0;
}

void
sl_session_update_search (SlSession *self)
{
  SlFilter *filter = self->found.filter;

  if (filter == NULL || self->place.page != SL_PAGE_TIMELINE || sl_session_peek (self)->lod_tree == NULL)
    return;

  SlStore *store = sl_session_get_store (self);
  SlRule *rule = sl_document_get_query (self->document)->workload;
  guint kinds = sl_search_choose_kinds (filter, sl_store_get_format (store), !sl_session_lacks_regions (self));

  if (rule == self->searched_rule && kinds == self->searched_kinds)
    return;

  Searching searching = { sl_store_ref (store),
                          sl_search_reducer_new (filter, rule, kinds, sl_store_get_status (store).time),
                          sl_filter_ref (filter) };

  sl_session_forget_matches (self);
  self->searched_rule = sl_rule_ref (rule);
  self->searched_kinds = kinds;
  sl_job_start (&self->searching, run_searching, on_news, self, g_memdup2 (&searching, sizeof searching),
                searching_free);
  announce (self);
}

void
sl_session_search (SlSession *self, const char *text)
{
  g_autoptr (GError) error = NULL;

  text = text[strspn (text, " ")] != '\0' ? g_intern_string (text) : NULL;
  if (text == self->place.search)
    return;

  self->place.search = text;
  sl_session_forget_matches (self);
  g_clear_pointer (&self->found.filter, sl_filter_unref);
  self->found.filter = text != NULL ? sl_filter_parse (text, &self->found.fault_place, &error) : NULL;
  set_fault (self, error);
  if (self->place.only_matches)
    sl_session_hide_rows (self);
  announce (self);
  g_signal_emit (self, sl_session_signals[MOVED], 0);
}

void
sl_session_show_only_matches (SlSession *self, gboolean only_matches)
{
  self->place.only_matches = only_matches;
  sl_session_hide_rows (self);
  g_signal_emit (self, sl_session_signals[MOVED], 0);
}
