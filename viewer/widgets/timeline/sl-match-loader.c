#include "widgets/timeline/sl-match-loader.h"

#include "paint/timeline/sl-overlay.h"
#include "session/sl-job.h"

typedef struct
{
  SlSearch *search;
  SlStore *store;
  GArray *rows;
  SlRange view;
  guint level;
  SlViewData *view_data; /* NULL if it could not be taken */
} Request;

struct _SlMatchLoader
{
  GtkWidget *widget;
  SlSession *session;
  SlJob job;
  Request answered;
};

static void
request_clear (Request *self)
{
  g_clear_pointer (&self->view_data, sl_view_data_free);
  g_clear_pointer (&self->search, sl_search_unref);
  g_clear_pointer (&self->store, sl_store_unref);
  g_clear_pointer (&self->rows, g_array_unref);
}

static void
request_free (gpointer data)
{
  request_clear (data);
  g_free (data);
}

/* It reaches a little beyond the view, so that a short pan keeps its veil. */
static SlRange
widen (SlRange view)
{
  return (SlRange){ view.from - (view.to - view.from) / 6, view.to + (view.to - view.from) / 6 };
}

static gboolean
run_request (SlJobRun *run, gpointer data, GCancellable *cancellable, GError **error)
{
  Request *request = data;
  SlViewport viewport = { widen (request->view),           request->level,
                          (guint32 *) request->rows->data, request->rows->len,
                          request->search->workload,       SL_EFFORT_DECODE };

  return (request->view_data =
              sl_search_load_view_data (request->search, request->store, &viewport, cancellable, error))
         != NULL;
}

static void
on_answer (gpointer owner, gpointer data, const GError *error)
{
  SlMatchLoader *self = owner;
  Request old = self->answered;

  self->answered = *(Request *) data;
  *(Request *) data = old;
  gtk_widget_queue_draw (self->widget);
  if (error != NULL)
    sl_view_state_say (self->session->view, error->message);
}

static gboolean
is_answered (const Request *last, const SlScene *scene, guint level, const GArray *rows)
{
  return last->search == scene->search && sl_range_equal (last->view, scene->view) && last->level == level
         && last->rows->len == rows->len
         && (rows->len == 0 || memcmp (last->rows->data, rows->data, rows->len * sizeof (guint32)) == 0);
}

const SlViewData *
sl_match_loader_get (SlMatchLoader *self, const SlScene *scene, guint level, GArray *rows)
{
  SlSearch *search = sl_searcher_peek (self->session->searcher)->search;
  const Request *last = &self->answered;

  if (search == NULL || sl_search_count_segments (search, widen (scene->view)) > SL_MOST_MATCHED_SEGMENTS)
    {
      sl_job_cancel (&self->job);
      request_clear (&self->answered);
      return NULL;
    }

  if (!is_answered (last, scene, level, rows) && !sl_job_is_running (&self->job))
    sl_job_start (&self->job, run_request, on_answer, self,
                  g_memdup2 (&(Request){ sl_search_ref (search), sl_store_ref (sl_session_get_store (self->session)),
                                         g_array_ref (rows), scene->view, level, NULL },
                             sizeof (Request)),
                  request_free);

  /* Outside its time, the veil would hide matches. */
  gboolean is_usable = last->view_data != NULL && last->search->filter == search->filter
                       && last->view_data->time.from <= scene->view.from && last->view_data->time.to >= scene->view.to;

  return is_usable ? last->view_data : NULL;
}

gboolean
sl_match_loader_is_busy (SlMatchLoader *self)
{
  return sl_job_is_running (&self->job);
}

SlMatchLoader *
sl_match_loader_new (GtkWidget *widget, SlSession *session)
{
  return g_memdup2 (&(SlMatchLoader){ .widget = widget, .session = session }, sizeof (SlMatchLoader));
}

void
sl_match_loader_free (SlMatchLoader *self)
{
  sl_job_cancel (&self->job);
  request_clear (&self->answered);
  g_free (self);
}
