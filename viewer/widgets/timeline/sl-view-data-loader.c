#include "widgets/timeline/sl-view-data-loader.h"

#include "session/sl-job.h"

/* View data reaches this share of the view beyond each side, so that a short pan needs no query. */
#define MARGIN_DIVISOR 6

struct _SlViewDataLoader
{
  GtkWidget *widget;
  SlSession *session;
  SlEffort most_effort;
  gulong handler;

  SlRange time;
  guint level;
  GArray *needed;
  GArray *nearby;
  int direction;
  guint edition; /* counts changes of the document */

  SlViewData *view_data;
  guint data_edition;
  gboolean needs_quick;
  gboolean needs_deep;
  SlRange deep_time;
  SlJob quick;
  SlJob deep;
  SlJob ahead;
};

typedef struct
{
  SlLodTree *lod_tree;
  SlRule *workload;
  GArray *rows;
  SlViewport viewport;
  guint edition;
  guint segment; /* to read ahead */
  SlViewData *view_data;
} Request;

static Request *
request_new (SlViewDataLoader *self, SlEffort effort)
{
  Request *request = g_new0 (Request, 1);
  gint64 margin = (self->time.to - self->time.from) / MARGIN_DIVISOR;

  request->lod_tree = sl_lod_tree_ref (sl_session_peek (self->session)->lod_tree);
  request->workload = sl_rule_ref (sl_document_get_query (self->session->document)->workload);
  request->rows = g_array_ref (self->nearby);
  request->viewport = (SlViewport){ { self->time.from - margin, self->time.to + margin },
                                    self->level,
                                    (guint32 *) request->rows->data,
                                    request->rows->len,
                                    request->workload,
                                    effort };
  request->edition = self->edition;
  return request;
}

static void
request_free (gpointer data)
{
  Request *request = data;

  g_clear_pointer (&request->view_data, sl_view_data_free);
  g_array_unref (request->rows);
  sl_rule_unref (request->workload);
  sl_lod_tree_unref (request->lod_tree);
  g_free (request);
}

static gboolean
run_query (SlJobRun *run, gpointer data, GCancellable *cancellable, GError **error)
{
  Request *request = data;

  request->view_data = sl_view_data_load (request->lod_tree, &request->viewport, cancellable, error);
  return request->view_data != NULL;
}

static gboolean
run_read_ahead (SlJobRun *run, gpointer data, GCancellable *cancellable, GError **error)
{
  Request *request = data;
  g_autoptr (SlSegment) segment =
      sl_store_get_segment (sl_lod_tree_get_store (request->lod_tree), request->segment, cancellable, error);

  return segment != NULL;
}

/* A failure will show when the segment is really needed. */
static void
on_read_ahead (gpointer owner, gpointer data, const GError *error)
{
  sl_document_note_decoding (((SlViewDataLoader *) owner)->session->document);
}

static void
read_ahead (SlViewDataLoader *self)
{
  SlRange segments = self->view_data->segments;
  gint64 next = self->direction > 0 ? segments.to + 1 : segments.from - 1;

  if (self->direction == 0 || self->most_effort != SL_EFFORT_DECODE || sl_range_is_empty (segments) || next < 0
      || next >= sl_session_peek (self->session)->status.n_linked || sl_job_is_running (&self->ahead))
    return;

  Request *request = request_new (self, SL_EFFORT_DECODE);
  request->segment = (guint) next;
  sl_job_start (&self->ahead, run_read_ahead, on_read_ahead, self, request, request_free);
}

static gboolean
covers (const SlViewDataLoader *self, const SlViewData *view_data)
{
  if (view_data == NULL || view_data->time.from > self->time.from || view_data->time.to < self->time.to)
    return FALSE;
  for (guint i = 0; i < self->needed->len; i++)
    if (sl_view_data_get_lod_row (view_data, g_array_index (self->needed, guint32, i)) == NULL)
      return FALSE;
  return TRUE;
}

static gboolean
is_fine (const SlViewDataLoader *self, const SlViewData *view_data)
{
  return !view_data->is_coarse || self->most_effort == SL_EFFORT_TILES;
}

gboolean
sl_view_data_loader_is_settled (SlViewDataLoader *self)
{
  return covers (self, self->view_data) && self->view_data->level == self->level && is_fine (self, self->view_data)
         && self->data_edition == self->edition;
}

/* The old view data goes back with the request, to be freed on the worker. */
static void
show (SlViewDataLoader *self, Request *request)
{
  SlViewData *old = self->view_data;

  self->view_data = request->view_data;
  self->data_edition = request->edition;
  request->view_data = old;
  gtk_widget_queue_draw (self->widget);
  if (is_fine (self, self->view_data))
    read_ahead (self);
}

static void pump (SlViewDataLoader *self);

static void
on_quick (gpointer owner, gpointer data, const GError *error)
{
  SlViewDataLoader *self = owner;
  Request *request = data;

  if (error != NULL)
    {
      sl_view_state_say (self->session->view, error->message);
      return;
    }

  /* Full detail from a moment ago is better than a coarse view of now. */
  gboolean old_will_do =
      covers (self, self->view_data) && is_fine (self, self->view_data) && self->view_data->level <= self->level + 1;
  self->needs_deep = !is_fine (self, request->view_data);
  if (!self->needs_deep || !old_will_do)
    show (self, request);
  pump (self);
}

static void
on_deep (gpointer owner, gpointer data, const GError *error)
{
  SlViewDataLoader *self = owner;
  Request *request = data;

  if (error != NULL)
    {
      sl_view_state_say (self->session->view, error->message);
      return;
    }
  if (covers (self, request->view_data) && !sl_view_data_loader_is_settled (self))
    show (self, request);
  /* What it decoded is in the cache, and may serve the present view. */
  sl_document_note_decoding (self->session->document);
  self->needs_quick = TRUE;
  pump (self);
}

static void
pump (SlViewDataLoader *self)
{
  if (sl_view_data_loader_is_settled (self))
    return;
  if (self->needs_quick && !sl_job_is_running (&self->quick))
    {
      self->needs_quick = FALSE;
      sl_job_start (&self->quick, run_query, on_quick, self,
                    request_new (self, MIN (self->most_effort, SL_EFFORT_CACHED)), request_free);
    }
  if (self->needs_deep && (!sl_job_is_running (&self->deep) || !sl_range_meets (self->deep_time, self->time)))
    {
      self->needs_deep = FALSE;
      self->deep_time = self->time;
      sl_job_start (&self->deep, run_query, on_deep, self, request_new (self, SL_EFFORT_DECODE), request_free);
    }
}

static gboolean
arrays_equal (const GArray *a, const GArray *b)
{
  return a->len == b->len && (a->len == 0 || memcmp (a->data, b->data, a->len * sizeof (guint32)) == 0);
}

void
sl_view_data_loader_want (SlViewDataLoader *self, SlRange time, guint level, const GArray *needed, GArray *nearby)
{
  self->needs_quick |=
      !sl_range_equal (time, self->time) || level != self->level || !arrays_equal (needed, self->needed);
  /* After a jump, decoding need not wait for the quick query to ask for it. */
  self->needs_deep |=
      self->view_data != NULL && self->most_effort == SL_EFFORT_DECODE && !sl_range_meets (time, self->time);
  if (level == self->level && time.from != self->time.from)
    self->direction = SL_COMPARE (time.from, self->time.from);
  self->time = time;
  self->level = level;
  g_array_append_vals (g_array_set_size (self->needed, 0), needed->data, needed->len);
  g_array_unref (self->nearby);
  self->nearby = g_array_ref (nearby);

  /* The level-of-detail tree alone costs no more than its pixels, and spares the user a first frame with nothing in it.
   */
  if (self->view_data == NULL)
    {
      Request *request = request_new (self, SL_EFFORT_TILES);
      self->view_data = sl_view_data_load (request->lod_tree, &request->viewport, NULL, NULL);
      self->data_edition = self->edition;
      request_free (request);
    }
  pump (self);
}

const SlViewData *
sl_view_data_loader_get (SlViewDataLoader *self)
{
  return self->view_data;
}

static void
on_document_changed (SlViewDataLoader *self)
{
  self->edition++;
  self->needs_quick = TRUE;
  gtk_widget_queue_draw (self->widget);
}

SlViewDataLoader *
sl_view_data_loader_new (GtkWidget *widget, SlSession *session, SlEffort most_effort)
{
  SlViewDataLoader *self = g_new (SlViewDataLoader, 1);

  *self = (SlViewDataLoader){ .widget = widget,
                              .session = session,
                              .most_effort = most_effort,
                              .needed = g_array_new (FALSE, FALSE, sizeof (guint32)),
                              .nearby = g_array_new (FALSE, FALSE, sizeof (guint32)),
                              .needs_quick = TRUE };
  self->handler = g_signal_connect_swapped (session->document, "changed", G_CALLBACK (on_document_changed), self);
  return self;
}

void
sl_view_data_loader_free (SlViewDataLoader *self)
{
  g_signal_handler_disconnect (self->session->document, self->handler);
  sl_job_cancel (&self->quick);
  sl_job_cancel (&self->deep);
  sl_job_cancel (&self->ahead);
  g_clear_pointer (&self->view_data, sl_view_data_free);
  g_array_unref (self->needed);
  g_array_unref (self->nearby);
  g_free (self);
}
