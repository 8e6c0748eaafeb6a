/* The rows that the timeline leaves out: those that are idle in the range, and those without a match. */

#include "analysis/timeline/sl-idle-rows.h"
#include "session/sl-session-private.h"

typedef struct
{
  SlLodTree *lod_tree;
  SlRange time;
  GArray *idle;
} Idleness;

void
sl_session_hide_rows (SlSession *self)
{
  SlLayout *layout = sl_session_peek (self)->layout;
  const SlSearch *search = self->place.only_matches ? self->found.search : NULL;
  g_autoptr (GArray) hidden = g_array_new (FALSE, FALSE, sizeof (gboolean));

  if (layout == NULL)
    return;
  for (guint32 row = 0; (search != NULL || self->idle != NULL) && sl_layout_get_row (layout, row) != NULL; row++)
    {
      gboolean is_hidden = (self->idle != NULL && row < self->idle->len && g_array_index (self->idle, gboolean, row))
                           || (search != NULL && !sl_search_has_row (search, row));

      is_hidden &= row != self->place.selection.row;
      g_array_append_val (hidden, is_hidden);
    }
  sl_layout_hide (layout, hidden);
  g_signal_emit (self, sl_session_signals[LAYOUT_CHANGED], 0);
}

static void
idleness_free (gpointer data)
{
  Idleness *idleness = data;

  g_clear_pointer (&idleness->idle, g_array_unref);
  sl_lod_tree_unref (idleness->lod_tree);
  g_free (idleness);
}

static gboolean
run_finding_idle (SlJobRun *run, gpointer data, GCancellable *cancellable, GError **error)
{
  Idleness *idleness = data;

  return (idleness->idle = sl_idle_find (idleness->lod_tree, idleness->time, cancellable, error)) != NULL;
}

static void
on_idle_found (gpointer owner, gpointer data, const GError *error)
{
  SlSession *self = owner;

  g_clear_pointer (&self->idle, g_array_unref);
  self->idle = data != NULL ? g_steal_pointer (&((Idleness *) data)->idle) : NULL;
  sl_session_hide_rows (self);
  g_signal_emit (self, sl_session_signals[REVEAL], 0, self->place.selection.row);
  if (error != NULL)
    sl_session_say (self, error->message);
}

void
sl_session_update_idle (SlSession *self, gboolean is_forced)
{
  SlRange time = self->place.hides_idle ? self->place.range : SL_RANGE_EMPTY;

  if (sl_range_equal (time, self->idle_time) && (!is_forced || sl_range_is_empty (time)))
    return;
  self->idle_time = time;
  sl_job_cancel (&self->finding_idle);
  if (sl_range_is_empty (time))
    on_idle_found (self, NULL, NULL);
  else
    sl_job_start (
        &self->finding_idle, run_finding_idle, on_idle_found, self,
        g_memdup2 (&(Idleness){ sl_lod_tree_ref (sl_session_peek (self)->lod_tree), time, NULL }, sizeof (Idleness)),
        idleness_free);
}

void
sl_session_hide_idle (SlSession *self, gboolean is_hidden)
{
  self->place.hides_idle = is_hidden;
  sl_session_set_range (self, self->place.range);
}
