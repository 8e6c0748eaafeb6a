#include "session/sl-searcher.h"

#include <glib/gi18n-lib.h>

#include "analysis/events/sl-event-counts.h"
#include "session/sl-job.h"
#include "session/sl-object-utils.h"

/* A step leaves the zoom alone while the view is from the first to the second so many times as long as the match. */
#define LEAST_ROOM 2
#define MOST_ROOM 20

typedef struct
{
  SlMatchKey from;
  int count;
} PageRequest;

struct _SlSearcher
{
  GObject parent_instance;

  SlDocument *document;
  SlViewState *view;
  SlSelection *selection;
  const SlViewValues *values; /* the view state's */

  SlSearchResults found;
  SlRule *searched_rule; /* NULL until a search has been started */
  guint searched_kinds;
  PageRequest page_request;
  guint64 n_when_paged;
  int awaited_step; /* its direction, or 0 */
  SlJob searching;
  SlJob paging;
};

G_DEFINE_FINAL_TYPE (SlSearcher, sl_searcher, G_TYPE_OBJECT)

enum
{
  CHANGED,
  N_SIGNALS
};

static guint signals[N_SIGNALS];

const SlSearchResults *
sl_searcher_peek (SlSearcher *self)
{
  return &self->found;
}

static void
announce (SlSearcher *self)
{
  sl_view_state_set_matches (self->view, self->found.search);
  g_signal_emit (self, signals[CHANGED], 0);
}

static void
set_fault (SlSearcher *self, const GError *error)
{
  sl_set_string (&self->found.fault, error != NULL ? error->message : NULL);
}

/* Pages */

typedef struct
{
  SlSearch *search;
  SlStore *store;
  PageRequest request;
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
load_page (SlSearcher *self, PageRequest request, gboolean is_step)
{
  Paging paging = { sl_search_ref (self->found.search),
                    sl_store_ref (sl_document_get_store (self->document)),
                    request,
                    is_step,
                    self->found.is_done,
                    NULL };

  sl_job_start (&self->paging, run_paging, on_paged, self, g_memdup2 (&paging, sizeof paging), paging_free);
}

static PageRequest
from_the_end (int direction)
{
  return (PageRequest){ sl_match_key_before (direction > 0 ? SL_RANGE_ALL.from : SL_RANGE_ALL.to),
                        direction * SL_SEARCH_PAGE_LENGTH };
}

/* While the search runs, only the first page follows it: that one costs no segment. */
static void
catch_up (SlSearcher *self)
{
  const SlSearchResults *found = &self->found;
  int direction = self->awaited_step;

  if (sl_job_is_running (&self->paging) || found->search == NULL)
    return;
  self->awaited_step = 0;
  /* Somebody who has gone to another page is not brought back. A step may also begin the search anew. */
  if (direction != 0 && self->values->page == SL_PAGE_TIMELINE)
    sl_searcher_step (self, direction);
  if (found->search != NULL && !sl_job_is_running (&self->paging) && self->n_when_paged != found->search->count
      && (found->is_done || found->page == NULL
          || (found->page->n_before == 0 && found->page->matches.len < SL_SEARCH_PAGE_LENGTH)))
    load_page (self, found->page != NULL && found->page->n_before == 0 ? from_the_end (1) : self->page_request, FALSE);
}

static void
take_page (SlSearcher *self, Paging *paging)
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
  SlSearcher *self = owner;
  Paging *paging = data;
  int direction = paging->request.count > 0 ? 1 : -1;

  if (error != NULL)
    {
      sl_view_state_say (self->view, error->message);
      return;
    }

  guint length = paging->page->matches.len;

  sl_document_note_decoding (self->document);
  if (length > 0)
    take_page (self, paging);
  if (length > 0 && paging->is_step)
    sl_searcher_show_match (self, direction > 0 ? 0 : length - 1);
  else if (paging->is_step && !paging->is_final)
    self->awaited_step = direction;
  else if (paging->is_step && paging->search->count > 0)
    {
      sl_view_state_say (self->view,
                         direction > 0 ? _ ("Went on from the first match") : _ ("Went on from the last match"));
      load_page (self, from_the_end (direction), TRUE);
    }
  if (paging->search != self->found.search || self->found.is_done != paging->is_final
      || (length > 0 && self->awaited_step != 0))
    catch_up (self);
}

void
sl_searcher_turn_page (SlSearcher *self, int direction)
{
  const SlSearchPage *page = self->found.page;

  g_return_if_fail (page != NULL);
  load_page (self,
             (PageRequest){ page->matches.at[direction > 0 ? page->matches.len - 1 : 0].key,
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
sl_searcher_show_match (SlSearcher *self, guint index)
{
  const SlMatch *match = &self->found.page->matches.at[index];
  SlSpanRef place = match->key.place;
  SlRange view = self->values->view;
  gint64 duration = MIN (place.end - place.start, SL_TIME_MAX / MOST_ROOM), length = view.to - view.from;

  length = duration > 0 ? CLAMP (length, duration * LEAST_ROOM, duration * MOST_ROOM)
                        : sl_view_state_choose_close_length (self->view, place.start);
  if (self->found.current == SL_NONE)
    sl_view_state_remember (self->view);
  self->found.current = index;
  if (place.row == SL_NONE)
    sl_selection_show_listed (self->selection, &(SlListedSpan){ .place = place, .id = match->id });
  else
    {
      if (length != view.to - view.from || place.start < view.from || place.end > view.to)
        sl_view_state_set_view (self->view, (SlRange){ place.start + duration / 2 - length / 2,
                                                       place.start + duration / 2 - length / 2 + length });
      sl_selection_select (self->selection, can_select (&place) ? &place : &SL_NO_SPAN);
      sl_view_state_reveal_row (self->view, place.row);
    }
  announce (self);
}

/* The match that was last shown, unless another span has been selected since; or else that span, or the view's edge. */
static SlMatchKey
find_footing (SlSearcher *self, int direction)
{
  const SlMatchKey *current =
      self->found.current != SL_NONE ? &self->found.page->matches.at[self->found.current].key : NULL;
  const SlSpanRef *selection = &self->values->selection;

  if (current != NULL && (!can_select (&current->place) || sl_span_ref_equal (&current->place, selection)))
    return *current;
  if (selection->row != SL_NONE)
    return (SlMatchKey){ *selection, direction > 0 ? G_MAXUINT : 0, 0 };
  return sl_match_key_before (direction > 0 ? self->values->view.from : self->values->view.to + 1);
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
has_reached (SlSearcher *self, gint64 time)
{
  const SlSearch *search = self->found.search;

  return search != NULL
         && (self->found.is_done
             || (search->segments.len > 0
                 && sl_store_get_segment_time (sl_document_get_store (self->document), search->segments.len - 1).to
                        >= time));
}

void
sl_searcher_step (SlSearcher *self, int direction)
{
  if (self->found.filter == NULL || self->found.fault != NULL)
    return;
  if (self->values->page != SL_PAGE_TIMELINE)
    sl_view_state_set_page (self->view, SL_PAGE_TIMELINE);

  SlMatchKey from = find_footing (self, direction);

  if (!has_reached (self, from.place.start) || self->found.search->count == 0 || sl_job_is_running (&self->paging))
    {
      self->awaited_step = self->found.is_done && !sl_job_is_running (&self->paging) ? 0 : direction;
      return;
    }

  guint index = find_in_page (&self->found, &from, direction);

  if (index != SL_NONE)
    sl_searcher_show_match (self, index);
  else
    load_page (self, (PageRequest){ from, direction * SL_SEARCH_PAGE_LENGTH }, TRUE);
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
  SlSearcher *self = owner;
  SlSearchResults *news = &((Searching *) data)->news;

  if (news->search != NULL)
    {
      g_clear_pointer (&self->found.search, sl_search_unref);
      self->found.search = g_steal_pointer (&news->search);
    }
  self->found.fraction = self->searching.fraction;
  self->found.frontier = self->searching.frontier;
  self->found.is_done = news->is_done || self->found.frontier > 0;
  self->found.n_events = news->n_events;
  set_fault (self, error);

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
  self->news.n_events = sl_event_counts_reducer_get_total (reducer);
  return TRUE;
}

static gboolean
run_searching (SlJobRun *run, gpointer data, GCancellable *cancellable, GError **error)
{
  Searching *self = data;

  SlPass base = sl_job_follow_passes (run, (SlJobProgress){ gather_news, on_news, TRUE, .follows = TRUE });

  if (!sl_pass_run_with (&base, &self->reducer, 1, self->store, cancellable, error))
    return FALSE;
  self->news.is_done = TRUE;
  gather_news (self);
  sl_job_end_following (run);
  sl_job_report (run, on_news, self);
  return sl_filter_is_for_spans (self->filter) || count_events (self, cancellable, error);
}

static void
forget_matches (SlSearcher *self)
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

static void
update_search (SlSearcher *self)
{
  SlFilter *filter = self->found.filter;

  if (filter == NULL || self->values->page != SL_PAGE_TIMELINE || sl_document_peek (self->document)->lod_tree == NULL)
    return;

  SlStore *store = sl_document_get_store (self->document);
  SlRule *rule = sl_document_get_query (self->document)->workload;
  guint kinds =
      sl_search_choose_kinds (filter, sl_store_get_format (store), !sl_document_lacks_regions (self->document));

  if (rule == self->searched_rule && kinds == self->searched_kinds)
    return;

  Searching searching = { sl_store_ref (store),
                          sl_search_reducer_new (filter, rule, kinds, sl_store_get_status (store).time),
                          sl_filter_ref (filter) };

  forget_matches (self);
  self->searched_rule = sl_rule_ref (rule);
  self->searched_kinds = kinds;
  sl_job_start (&self->searching, run_searching, on_news, self, g_memdup2 (&searching, sizeof searching),
                searching_free);
  announce (self);
}

static void
on_query_changed (SlSearcher *self)
{
  const char *text = self->values->search;
  g_autoptr (GError) error = NULL;

  forget_matches (self);
  g_clear_pointer (&self->found.filter, sl_filter_unref);
  self->found.filter = text != NULL ? sl_filter_parse (text, &self->found.fault_place, &error) : NULL;
  set_fault (self, error);
  announce (self);
  update_search (self);
}

gboolean
sl_searcher_is_paging (SlSearcher *self)
{
  return sl_job_is_running (&self->paging);
}

SlSearcher *
sl_searcher_new (SlDocument *document, SlViewState *view, SlSelection *selection)
{
  SlSearcher *self = g_object_new (SL_TYPE_SEARCHER, NULL);

  self->document = sl_hold (self, document);
  self->view = sl_hold (self, view);
  self->selection = sl_hold (self, selection);
  self->values = sl_view_state_peek (view);
  sl_view_state_watch (view, "search", G_CALLBACK (on_query_changed), self, G_CONNECT_DEFAULT);
  sl_view_state_watch (view, "page", G_CALLBACK (update_search), self, G_CONNECT_DEFAULT);
  g_signal_connect_object (document, "changed", G_CALLBACK (update_search), self, G_CONNECT_SWAPPED);
  on_query_changed (self);
  return self;
}

static void
sl_searcher_finalize (GObject *object)
{
  SlSearcher *self = SL_SEARCHER (object);

  forget_matches (self);
  g_clear_pointer (&self->found.filter, sl_filter_unref);
  G_OBJECT_CLASS (sl_searcher_parent_class)->finalize (object);
}

static void
sl_searcher_class_init (SlSearcherClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = sl_searcher_finalize;
  signals[CHANGED] = sl_signal_new (klass, "changed", G_TYPE_NONE);
}

static void
sl_searcher_init (SlSearcher *self)
{
}
