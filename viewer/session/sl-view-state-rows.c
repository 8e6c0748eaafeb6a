/* The layout of the timeline's rows. It may leave out those that are idle in the range, and those without a match. */

#include "analysis/timeline/sl-idle-rows.h"
#include "session/sl-view-state-private.h"

typedef struct
{
  SlLodTree *lod_tree;
  SlRange time;
  GArray *idle;
} Idleness;

void
sl_view_state_hide_rows (SlViewState *self)
{
  SlLayout *layout = self->layout;
  const SlSearch *search = self->values.only_matches ? self->matches : NULL;
  g_autoptr (GArray) hidden = g_array_new (FALSE, FALSE, sizeof (gboolean));

  if (layout == NULL)
    return;
  for (guint32 row = 0; (search != NULL || self->idle != NULL) && sl_layout_get_row (layout, row) != NULL; row++)
    {
      gboolean is_hidden = (self->idle != NULL && row < self->idle->len && g_array_index (self->idle, gboolean, row))
                           || (search != NULL && !sl_search_has_row (search, row));

      is_hidden &= row != self->values.selection.row;
      g_array_append_val (hidden, is_hidden);
    }
  sl_layout_hide (layout, hidden);
  g_signal_emit (self, sl_view_state_signals[LAYOUT_CHANGED], 0);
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
  SlViewState *self = owner;

  g_clear_pointer (&self->idle, g_array_unref);
  self->idle = data != NULL ? g_steal_pointer (&((Idleness *) data)->idle) : NULL;
  sl_view_state_hide_rows (self);
  g_signal_emit (self, sl_view_state_signals[REVEAL], 0, self->values.selection.row);
  if (error != NULL)
    sl_view_state_say (self, error->message);
}

void
sl_view_state_update_idle (SlViewState *self, gboolean is_forced)
{
  SlLodTree *lod_tree = sl_document_peek (self->document)->lod_tree;
  SlRange time = self->values.hides_idle && lod_tree != NULL ? self->values.range : SL_RANGE_EMPTY;

  if (sl_range_equal (time, self->idle_time) && (!is_forced || sl_range_is_empty (time)))
    return;
  self->idle_time = time;
  sl_job_cancel (&self->finding_idle);
  if (sl_range_is_empty (time))
    on_idle_found (self, NULL, NULL);
  else
    sl_job_start (&self->finding_idle, run_finding_idle, on_idle_found, self,
                  g_memdup2 (&(Idleness){ sl_lod_tree_ref (lod_tree), time, NULL }, sizeof (Idleness)), idleness_free);
}

void
sl_view_state_set_matches (SlViewState *self, SlSearch *search)
{
  g_autoptr (SlSearch) old = self->matches;

  self->matches = search != NULL ? sl_search_ref (search) : NULL;
  if (self->values.only_matches && search != old)
    sl_view_state_hide_rows (self);
}

gboolean
sl_view_state_is_busy (SlViewState *self)
{
  return sl_job_is_running (&self->finding_idle);
}

/* The layout */

void
sl_view_state_follow_rows (SlViewState *self)
{
  const SlDocumentState *known = sl_document_peek (self->document);

  if (self->layout == NULL)
    self->layout = sl_layout_new (sl_store_get_format (sl_document_get_store (self->document))->track_types);
  sl_layout_update (self->layout, sl_row_list_ref (known->rows));
  /* Groups were ordered as they appeared. Somebody who has not scrolled yet is better served by the final order. */
  if ((known->state == SL_READ_ALL || known->state == SL_FOLLOWING) && !self->is_sorted
      && self->values.top_group == SL_NONE)
    sl_layout_sort (self->layout, self->values.order);
  self->is_sorted |= known->state == SL_READ_ALL || known->state == SL_FOLLOWING;
  sl_view_state_update_idle (self, known->state == SL_READ_ALL);
  if (self->values.only_matches)
    sl_view_state_hide_rows (self);
  g_signal_emit (self, sl_view_state_signals[LAYOUT_CHANGED], 0);
}

const SlLayout *
sl_view_state_get_layout (SlViewState *self)
{
  return self->layout;
}

guint32
sl_view_state_get_chosen_row (SlViewState *self)
{
  return self->values.selection.row != SL_NONE ? self->values.selection.row : self->values.chosen_row;
}

void
sl_view_state_pin (SlViewState *self, const guint32 *rows, guint n_rows)
{
  if (sl_layout_pin (self->layout, rows, n_rows))
    g_signal_emit (self, sl_view_state_signals[LAYOUT_CHANGED], 0);
}

void
sl_view_state_show_path_rows (SlViewState *self, const SlCriticalPath *path)
{
  guint n_rows = path != NULL ? path->rows.len : 0;
  g_autofree guint32 *rows = g_new (guint32, n_rows + 1);

  for (guint i = 0; i < n_rows; i++)
    rows[i] = path->rows.at[i].row;
  if (self->layout == NULL || !sl_layout_isolate (self->layout, rows, n_rows))
    return;

  g_signal_emit (self, sl_view_state_signals[LAYOUT_CHANGED], 0);
  if (path == NULL && self->values.selection.row != SL_NONE)
    sl_view_state_reveal_row (self, self->values.selection.row);
}

void
sl_view_state_set_top (SlViewState *self, guint32 group, guint32 row, double offset)
{
  self->values.top_group = group;
  self->values.top_row = row;
  self->values.top_offset = offset;
}

void
sl_view_state_sort (SlViewState *self, SlOrder order)
{
  self->values.order = order;
  sl_layout_sort (self->layout, order);
  sl_view_state_set_top (self, SL_NONE, SL_NONE, 0);
  g_signal_emit (self, sl_view_state_signals[LAYOUT_CHANGED], 0);
  sl_view_state_commit (self);
}

void
sl_view_state_collapse (SlViewState *self, guint32 group, gboolean is_collapsed)
{
  if (group == SL_NONE)
    sl_layout_collapse_all (self->layout, is_collapsed);
  else
    sl_layout_set_collapsed (self->layout, group, is_collapsed);
  self->is_untouched = FALSE;
  g_signal_emit (self, sl_view_state_signals[LAYOUT_CHANGED], 0);
}

void
sl_view_state_restore_folds (SlViewState *self, const char *const *groups, gboolean are_collapsed)
{
  sl_layout_restore_chosen (self->layout, groups, are_collapsed);
  g_signal_emit (self, sl_view_state_signals[LAYOUT_CHANGED], 0);
}

void
sl_view_state_show_samples (SlViewState *self, gboolean shows_samples)
{
  sl_layout_show_samples (self->layout, shows_samples);

  g_signal_emit (self, sl_view_state_signals[LAYOUT_CHANGED], 0);
}

void
sl_view_state_reveal_row (SlViewState *self, guint32 row)
{
  const SlRow *info = sl_layout_get_row (self->layout, row);

  if (sl_layout_unhide (self->layout, row))
    g_signal_emit (self, sl_view_state_signals[LAYOUT_CHANGED], 0);
  if (info != NULL && sl_layout_get_group (self->layout, info->group)->is_collapsed)
    sl_view_state_collapse (self, info->group, FALSE);
  g_signal_emit (self, sl_view_state_signals[REVEAL], 0, row);
}
