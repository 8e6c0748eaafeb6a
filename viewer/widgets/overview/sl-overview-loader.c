#include "widgets/overview/sl-overview-loader.h"

#include "session/sl-object-utils.h"

/* Each beginning is so many times as long as the last, so that all of them cost little beside the whole. */
#define GROWTH 8

typedef struct
{
  SlStore *store;
  SlQuery *query;
  guint n_segments;         /* or 0 for all */
  SlOverviewReader *reader; /* of a trace that is followed, or NULL */
  SlOverview *overview;
} Request;

struct _SlOverviewLoader
{
  SlLoader parent_instance;
  SlSession *session;
  Request *latest; /* that was answered, or NULL */
};

G_DEFINE_FINAL_TYPE (SlOverviewLoader, sl_overview_loader, SL_TYPE_LOADER)

static void
request_clear (gpointer data)
{
  Request *self = data;

  g_clear_pointer (&self->overview, sl_overview_unref);
  g_clear_pointer (&self->reader, sl_overview_reader_free);
  sl_query_unref (self->query);
  sl_store_unref (self->store);
}

static void
request_unref (Request *self)
{
  g_atomic_rc_box_release_full (self, request_clear);
}

static gboolean
answer (gpointer data, SlJobRun *run, const SlPass *base, GCancellable *cancellable, GError **error)
{
  Request *self = data;
  SlPass pass = *base;

  if (base->n_segments > 0)
    {
      self->reader = self->reader != NULL ? self->reader : sl_overview_reader_new (self->store, self->query);
      return (self->overview = sl_overview_reader_read (self->reader, base, cancellable, error)) != NULL;
    }
  pass.n_segments = self->n_segments;
  return (self->overview = sl_overview_compute (self->store, self->query, &pass, cancellable, error)) != NULL;
}

static gpointer
renew (SlLoader *loader, gpointer data, gboolean has_ended)
{
  Request *old = data;
  Request request = { sl_store_ref (old->store), sl_query_ref (old->query), 0,
                      has_ended ? NULL : g_steal_pointer (&old->reader) };

  return g_atomic_rc_box_dup (sizeof request, &request);
}

static SlQuery *
dup_query (SlOverviewLoader *self)
{
  SlRange range = sl_view_state_peek (self->session->view)->range;
  SlQuery *query = sl_query_new ();

  query->starts = sl_range_is_empty (range) ? SL_RANGE_ALL : range;
  if (sl_session_peek (self->session)->boot != NULL)
    query->starts = sl_view_state_get_counted (self->session->view);
  sl_query_set_workload (query, sl_document_get_query (self->session->document)->workload);
  return query;
}

static guint
choose_length (SlOverviewLoader *self)
{
  const SlDocumentState *known = sl_session_peek (self->session);
  guint n_read = sl_lod_tree_get_length (known->lod_tree), length = 1;

  if (known->state == SL_READ_ALL || known->state == SL_FOLLOWING || known->status.n_subtraces > 1
      || known->boot != NULL || !sl_range_is_empty (sl_view_state_peek (self->session->view)->range))
    return 0;
  if (known->state == SL_READ_STOPPED)
    return MAX (n_read, 1);
  while (length * GROWTH <= n_read && (length == 1 || known->fraction < 0.25))
    length *= GROWTH;
  return length;
}

static void
ask (SlOverviewLoader *self)
{
  const Request *last = sl_loader_get_request (self);
  gboolean is_running = last != NULL && sl_loader_get_answer (self) == NULL && sl_loader_get_error (self) == NULL;

  if (sl_view_state_peek (self->session->view)->page != SL_PAGE_OVERVIEW)
    {
      if (is_running)
        sl_loader_load (self, NULL);
      return;
    }

  g_autoptr (SlQuery) query = dup_query (self);
  guint n_segments = choose_length (self);

  sl_loader_follow (self, sl_session_peek (self->session)->frontier);
  if (last != NULL && sl_query_equal (query, last->query)
      && (last->n_segments == 0 || (n_segments != 0 && n_segments <= last->n_segments)))
    return;

  Request request = { sl_store_ref (sl_session_get_store (self->session)), g_steal_pointer (&query), n_segments };

  sl_loader_load (self, g_atomic_rc_box_dup (sizeof request, &request));
}

static void
keep_answer (SlLoader *loader)
{
  SlOverviewLoader *self = SL_OVERVIEW_LOADER (loader);
  Request *answered = sl_loader_get_answer (self);

  if (answered == NULL && sl_loader_get_error (self) == NULL)
    return;
  g_clear_pointer (&self->latest, request_unref);
  self->latest = answered != NULL ? g_atomic_rc_box_acquire (answered) : NULL;
}

SlOverview *
sl_overview_loader_get (SlOverviewLoader *self)
{
  return self->latest != NULL ? self->latest->overview : NULL;
}

gboolean
sl_overview_loader_is_stale (SlOverviewLoader *self)
{
  g_autoptr (SlQuery) query = dup_query (self);

  return self->latest != NULL && !sl_query_equal (query, self->latest->query);
}

SlOverviewLoader *
sl_overview_loader_new (SlSession *session)
{
  SlOverviewLoader *self = g_object_new (SL_TYPE_OVERVIEW_LOADER, NULL);

  self->session = sl_hold (self, session);
  sl_view_state_watch (session->view, "page range boot-end shows-firmware", G_CALLBACK (ask), self, G_CONNECT_DEFAULT);
  g_signal_connect_object (session->document, "changed", G_CALLBACK (ask), self, G_CONNECT_SWAPPED);
  ask (self);
  return self;
}

static void
sl_overview_loader_finalize (GObject *object)
{
  g_clear_pointer (&SL_OVERVIEW_LOADER (object)->latest, request_unref);
  G_OBJECT_CLASS (sl_overview_loader_parent_class)->finalize (object);
}

static void
sl_overview_loader_class_init (SlOverviewLoaderClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = sl_overview_loader_finalize;
  SL_LOADER_CLASS (klass)->answer = answer;
  SL_LOADER_CLASS (klass)->clear_request = request_clear;
  SL_LOADER_CLASS (klass)->changed = keep_answer;
  SL_LOADER_CLASS (klass)->renew = renew;
}

static void
sl_overview_loader_init (SlOverviewLoader *self)
{
}
