#include "widgets/workloads/sl-explanation-loader.h"

/* It holds what its explanations point to. */
typedef struct
{
  SlExplanation sides[2];
  guint n_sides;
  char *key;

  /* Only for the main thread. */
  gboolean is_selected;
  SlDistribution *earlier[2]; /* of the same row under another brush, or NULL */
} Request;

struct _SlExplanationLoader
{
  SlLoader parent_instance;
};

G_DEFINE_FINAL_TYPE (SlExplanationLoader, sl_explanation_loader, SL_TYPE_LOADER)

static void
request_clear (gpointer data)
{
  Request *self = data;

  for (guint side = 0; side < self->n_sides; side++)
    {
      g_clear_pointer (&self->earlier[side], sl_distribution_unref);
      sl_explanation_clear (&self->sides[side]);
      sl_query_unref ((SlQuery *) self->sides[side].query);
      sl_store_unref (self->sides[side].store);
    }
  g_free (self->key);
}

static void
on_selected (gpointer self, gpointer request, const GError *error)
{
  ((Request *) request)->is_selected = TRUE;
  g_signal_emit_by_name (self, "changed");
}

static gboolean
answer (gpointer data, SlJobRun *run, const SlPass *base, GCancellable *cancellable, GError **error)
{
  Request *self = data;
  gboolean is_done = TRUE;

  for (guint step = 0; is_done && step < 2 * self->n_sides; step++)
    {
      SlExplanation *side = &self->sides[step % self->n_sides];

      sl_job_set_step (run, step, 2 * self->n_sides);
      if (step == self->n_sides)
        sl_job_report (run, on_selected, self);
      is_done = step < self->n_sides ? sl_explanations_select (&side, 1, base, cancellable, error)
                                     : sl_explanation_attribute (side, base, cancellable, error);
    }
  return is_done;
}

void
sl_explanation_loader_ask (SlExplanationLoader *self, SlStore *const *stores, SlQuery *const *queries, guint n_sides,
                           const char *key, SlBrush brush)
{
  const Request *last = sl_loader_get_request (self);
  gboolean is_same_row = last != NULL && g_str_equal (key, last->key);

  for (guint side = 0; is_same_row && side < n_sides; side++)
    is_same_row = stores[side] == last->sides[side].store && sl_query_equal (queries[side], last->sides[side].query);
  if (is_same_row && sl_brush_equal (brush, last->sides[0].brush))
    return;

  Request *request = g_atomic_rc_box_new0 (Request);

  request->n_sides = n_sides;
  request->key = g_strdup (key);
  for (guint side = 0; side < n_sides; side++)
    {
      SlDistribution *earlier = is_same_row ? sl_explanation_loader_get_any_distribution (self, side) : NULL;

      request->earlier[side] = earlier != NULL ? sl_distribution_ref (earlier) : NULL;
      request->sides[side] = (SlExplanation){ sl_store_ref (stores[side]),
                                              sl_query_ref (queries[side]),
                                              request->key,
                                              brush,
                                              n_sides == 2 ? SL_EXPLAIN_SIDE : SL_EXPLAIN_TAIL,
                                              TRUE };
    }
  sl_loader_load (self, request);
}

SlDistribution *
sl_explanation_loader_get_any_distribution (SlExplanationLoader *self, guint side)
{
  const Request *request = sl_loader_get_request (self);

  return request == NULL ? NULL : request->is_selected ? request->sides[side].distribution : request->earlier[side];
}

const SlExplanation *
sl_explanation_loader_get (SlExplanationLoader *self, guint side)
{
  const Request *request = sl_loader_get_request (self);

  return request != NULL && request->is_selected ? &request->sides[side] : NULL;
}

static void
sl_explanation_loader_class_init (SlExplanationLoaderClass *klass)
{
  SL_LOADER_CLASS (klass)->answer = answer;
  SL_LOADER_CLASS (klass)->clear_request = request_clear;
}

static void
sl_explanation_loader_init (SlExplanationLoader *self)
{
}
