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
  SlPicture *picture; /* NULL if it could not be taken */
} Request;

struct _SlMatchFeed
{
  GtkWidget *widget;
  SlSession *session;
  SlJob job;
  Request answered;
};

static void
request_clear (Request *self)
{
  g_clear_pointer (&self->picture, sl_picture_free);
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

  return (request->picture = sl_search_take_picture (request->search, request->store, &viewport, cancellable, error))
         != NULL;
}

static void
on_answer (gpointer owner, gpointer data, const GError *error)
{
  SlMatchFeed *self = owner;
  Request old = self->answered;

  self->answered = *(Request *) data;
  *(Request *) data = old;
  gtk_widget_queue_draw (self->widget);
  if (error != NULL)
    sl_session_say (self->session, error->message);
}

static gboolean
is_answered (const Request *last, const SlScene *scene, guint level, const GArray *rows)
{
  return last->search == scene->search && sl_range_equal (last->view, scene->view) && last->level == level
         && last->rows->len == rows->len
         && (rows->len == 0 || memcmp (last->rows->data, rows->data, rows->len * sizeof (guint32)) == 0);
}

const SlPicture *
sl_match_feed_get (SlMatchFeed *self, const SlScene *scene, guint level, GArray *rows)
{
  SlSearch *search = sl_session_get_findings (self->session)->search;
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
  gboolean is_usable = last->picture != NULL && last->search->filter == search->filter
                       && last->picture->time.from <= scene->view.from && last->picture->time.to >= scene->view.to;

  return is_usable ? last->picture : NULL;
}

gboolean
sl_match_feed_is_busy (SlMatchFeed *self)
{
  return sl_job_is_running (&self->job);
}

SlMatchFeed *
sl_match_feed_new (GtkWidget *widget, SlSession *session)
{
  return g_memdup2 (&(SlMatchFeed){ .widget = widget, .session = session }, sizeof (SlMatchFeed));
}

void
sl_match_feed_free (SlMatchFeed *self)
{
  sl_job_cancel (&self->job);
  request_clear (&self->answered);
  g_free (self);
}
