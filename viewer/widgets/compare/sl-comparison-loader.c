#include "widgets/compare/sl-comparison-loader.h"

#include "session/sl-object-utils.h"
#include "widgets/compare/sl-side-question.h"

#include <glib/gi18n-lib.h>

typedef struct
{
  SlSideQuestion questions[2];
  double threshold;
  SlSide *sides[2]; /* each is NULL until it is known */
  SlComparison *comparison;
} Request;

struct _SlComparisonLoader
{
  SlLoader parent_instance;

  SlSession *session;
  Request *answered; /* the last, of which one side often still holds; or NULL */

  /* While it waits for the traces. */
  double fraction;
  char *error;
};

G_DEFINE_FINAL_TYPE (SlComparisonLoader, sl_comparison_loader, SL_TYPE_LOADER)

static void
request_clear (gpointer data)
{
  Request *self = data;

  g_clear_pointer (&self->comparison, sl_comparison_unref);
  for (guint side = 0; side < 2; side++)
    {
      g_clear_pointer (&self->sides[side], sl_side_unref);
      sl_side_question_clear (&self->questions[side]);
    }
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

  if (!sl_run_sorts_check (sl_run_sort_of (self->questions[0].store), sl_run_sort_of (self->questions[1].store), error))
    return FALSE;
  for (guint side = 0; side < 2; side++)
    if (self->sides[side] == NULL
        && (self->sides[side] = sl_side_question_answer (&self->questions[side], side, run, base, cancellable, error))
               == NULL)
      return FALSE;
  return (self->comparison = sl_comparison_new (self->sides, self->threshold, error)) != NULL;
}

static void
keep_answer (SlLoader *loader)
{
  SlComparisonLoader *self = SL_COMPARISON_LOADER (loader);

  if (sl_loader_get_answer (self) == NULL)
    return;
  g_clear_pointer (&self->answered, request_unref);
  self->answered = g_atomic_rc_box_acquire (sl_loader_get_answer (self));
}

/* Says how far they are, or why one cannot be read, unless both are ready. */
static gboolean
await_sides (SlComparisonLoader *self)
{
  g_autofree char *error = NULL;
  gboolean are_ready = TRUE;
  double fraction = 0;

  for (guint side = 0; side < 2; side++)
    {
      SlSession *session = sl_session_get_side (self->session, side);
      const SlDocumentState *known = sl_session_peek (session);

      if (error == NULL && (known->error != NULL || (known->state != SL_READING && known->lod_tree == NULL)))
        error = g_strdup_printf (_ ("%s cannot be compared. %s"), sl_document_get_name (session->document),
                                 known->error != NULL ? known->error : "");
      are_ready &= known->state != SL_READING;
      fraction += (known->state == SL_READING ? MAX (known->fraction, 0) : 1) / 2;
    }
  if (are_ready && error == NULL)
    return TRUE;
  g_free (self->error);
  self->error = g_steal_pointer (&error);
  self->fraction = fraction;
  sl_loader_load (self, NULL);
  g_signal_emit_by_name (self, "changed");
  return FALSE;
}

/* From the last comparison, or NULL. */
static SlSide *
recall_side (SlComparisonLoader *self, const SlSideQuestion *question)
{
  for (guint side = 0; self->answered != NULL && side < 2; side++)
    if (sl_side_question_equal (question, &self->answered->questions[side]))
      return sl_side_ref (self->answered->sides[side]);
  return NULL;
}

static void
ask (SlComparisonLoader *self)
{
  if (sl_view_state_peek (self->session->view)->page != SL_PAGE_COMPARE || !await_sides (self))
    return;

  const Request *last = sl_loader_get_request (self);
  Request request = { { sl_side_question_new (self->session, 0), sl_side_question_new (self->session, 1) },
                      sl_view_state_peek (self->session->view)->comparing.threshold };

  for (guint side = 0; side < 2; side++)
    request.sides[side] = recall_side (self, &request.questions[side]);
  if (last != NULL && request.threshold == last->threshold
      && sl_side_question_equal (&request.questions[0], &last->questions[0])
      && sl_side_question_equal (&request.questions[1], &last->questions[1]))
    request_clear (&request);
  else
    sl_loader_load (self, g_atomic_rc_box_dup (sizeof request, &request));
}

SlComparison *
sl_comparison_loader_get (SlComparisonLoader *self)
{
  const Request *request = sl_loader_get_answer (self);

  return request != NULL ? request->comparison : NULL;
}

const char *
sl_comparison_loader_get_error (SlComparisonLoader *self)
{
  return sl_loader_get_request (self) != NULL ? sl_loader_get_error (self) : self->error;
}

double
sl_comparison_loader_get_fraction (SlComparisonLoader *self)
{
  return sl_loader_get_request (self) != NULL ? sl_loader_get_fraction (self) : self->fraction;
}

SlComparisonLoader *
sl_comparison_loader_new (SlSession *session)
{
  SlComparisonLoader *self = g_object_new (SL_TYPE_COMPARISON_LOADER, NULL);

  self->session = sl_hold (self, session);
  sl_view_state_watch (session->view, "page range rows search flame comparing boot-end shows-firmware",
                       G_CALLBACK (ask), self, G_CONNECT_DEFAULT);
  g_signal_connect_object (session, "runs-changed", G_CALLBACK (ask), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (session, "other-changed", G_CALLBACK (ask), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (session->document, "changed", G_CALLBACK (ask), self, G_CONNECT_SWAPPED);
  ask (self);
  return self;
}

static void
sl_comparison_loader_finalize (GObject *object)
{
  SlComparisonLoader *self = SL_COMPARISON_LOADER (object);

  g_clear_pointer (&self->answered, request_unref);
  g_free (self->error);
  G_OBJECT_CLASS (sl_comparison_loader_parent_class)->finalize (object);
}

static void
sl_comparison_loader_class_init (SlComparisonLoaderClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = sl_comparison_loader_finalize;
  SL_LOADER_CLASS (klass)->answer = answer;
  SL_LOADER_CLASS (klass)->clear_request = request_clear;
  SL_LOADER_CLASS (klass)->changed = keep_answer;
}

static void
sl_comparison_loader_init (SlComparisonLoader *self)
{
}
