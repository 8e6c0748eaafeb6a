/* Answers a page's latest question in the background, and keeps the answer, the progress or the error for it.
 *
 * A request holds a question and gets its answer. It is an atomic rc box, of a type that the subclass chooses.
 *
 * Signals: "changed" when the request is replaced or has more of its answer; "progressed" in between. */

#pragma once

#include "session/sl-job.h"

#define SL_TYPE_LOADER (sl_loader_get_type ())
G_DECLARE_DERIVABLE_TYPE (SlLoader, sl_loader, SL, LOADER, GObject)

struct _SlLoaderClass
{
  GObjectClass parent_class;

  /* On a worker. @base tells of the progress of its passes. */
  gboolean (*answer) (gpointer request, SlJobRun *run, const SlPass *base, GCancellable *cancellable, GError **error);
  GDestroyNotify clear_request;
  /* Runs before all other handlers of that signal. It may be NULL. */
  void (*changed) (SlLoader *self);
  /* Returns a new request for the question of @answered, from which it may take what has been read, unless the trace
   * has ended. Only a loader that follows needs it. */
  gpointer (*renew) (SlLoader *self, gpointer answered, gboolean has_ended);
};

/* Takes @request, or with NULL stops. The old answer lasts until all have heard of the change. */
void sl_loader_load (gpointer self, gpointer request);
/* The same for a request that an earlier load has answered. */
void sl_loader_load_answered (gpointer self, gpointer request);

/* For a trace that is still being written, with any number of segments. */
#define SL_ANY_FRONTIER G_MAXUINT

/* Says how many segments answers are to have from now on, which is 0 for all of a trace that has ended. An answer that
 * has others is renewed in the background, and stays until then. */
void sl_loader_follow (gpointer self, guint frontier);
/* That of the present answer. */
guint sl_loader_get_frontier (gpointer self);

/* The request or NULL. Only its question may be read while it is not done. */
gpointer sl_loader_get_request (gpointer self);
/* NULL unless the request has been answered. */
gpointer sl_loader_get_answer (gpointer self);
/* Why it has failed, or NULL. */
const char *sl_loader_get_error (gpointer self);
/* The share that is done, or a negative number. */
double sl_loader_get_fraction (gpointer self);
/* Why there is no answer, for people: the progress or the error. It is empty if nothing is awaited. */
const char *sl_loader_describe (gpointer self);
