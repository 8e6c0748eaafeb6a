#include "widgets/workloads/sl-explanation-loader.h"

/* One may take some megabytes. */
#define MOST_KEPT 8

/* It holds what its explanations point to. */
typedef struct
{
  SlExplanation sides[2];
  guint n_sides;
  char *key;

  /* Only for the main thread. */
  gboolean is_selected;
  gboolean is_estimated;
  SlDistribution *earlier[2]; /* of the same row under another brush, or NULL */
} Request;

struct _SlExplanationLoader
{
  SlLoader parent_instance;
  SlSpanTable *tables[2]; /* or NULL */
  GQueue answered;        /* Request, the latest first */
  guint frontier;         /* of those */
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
request_unref (gpointer self)
{
  g_atomic_rc_box_release_full (self, request_clear);
}

static void
on_selected (gpointer owner, gpointer data, const GError *error)
{
  SlExplanationLoader *self = owner;
  Request *request = data;

  request->is_selected = TRUE;
  for (guint side = 0; side < request->n_sides; side++)
    {
      g_clear_pointer (&self->tables[side], sl_span_table_unref);
      self->tables[side] = g_steal_pointer (&request->sides[side].table);
    }
  g_signal_emit_by_name (self, "changed");
}

static void
on_estimated (gpointer owner, gpointer request, const GError *error)
{
  ((Request *) request)->is_estimated = TRUE;
  g_signal_emit_by_name (owner, "changed");
}

static gboolean
answer (gpointer data, SlJobRun *run, const SlPass *base, GCancellable *cancellable, GError **error)
{
  Request *self = data;

  for (guint side = 0; side < self->n_sides; side++)
    {
      sl_job_set_step (run, side, 2 * self->n_sides);
      if (!sl_explanations_select (&(SlExplanation *){ &self->sides[side] }, 1, base, cancellable, error))
        return FALSE;
    }
  sl_job_report (run, on_selected, self);
  if (self->n_sides == 1 && !sl_explanation_estimate (self->sides, &(SlPass){ 0 }, cancellable, error))
    return FALSE;
  if (self->sides[0].estimates[0].count > 0)
    sl_job_report (run, on_estimated, self);
  for (guint side = 0; side < self->n_sides; side++)
    {
      sl_job_set_step (run, self->n_sides + side, 2 * self->n_sides);
      if (!sl_explanation_attribute (&self->sides[side], base, cancellable, error))
        return FALSE;
    }
  return TRUE;
}

static void
keep_answer (SlLoader *loader)
{
  GQueue *answered = &SL_EXPLANATION_LOADER (loader)->answered;
  Request *request = sl_loader_get_answer (loader);

  if (request == NULL || sl_loader_get_frontier (loader) != SL_EXPLANATION_LOADER (loader)->frontier)
    return;
  g_queue_push_head (answered, g_queue_remove (answered, request) ? request : g_atomic_rc_box_acquire (request));
  if (answered->length > MOST_KEPT)
    request_unref (g_queue_pop_tail (answered));
}

static gboolean
is_of_row (const Request *self, SlStore *const *stores, SlQuery *const *queries, const char *key)
{
  for (guint side = 0; side < self->n_sides; side++)
    if (stores[side] != self->sides[side].store || !sl_query_equal (queries[side], self->sides[side].query))
      return FALSE;
  return g_str_equal (key, self->key);
}

/* They would keep a trace open that has been replaced. */
static void
forget_others (SlExplanationLoader *self, SlStore *const *stores)
{
  const Request *latest = g_queue_peek_head (&self->answered);

  if (latest != NULL
      && (latest->sides[0].store != stores[0]
          || latest->sides[latest->n_sides - 1].store != stores[latest->n_sides - 1]))
    g_queue_clear_full (&self->answered, request_unref);
}

static Request *
request_new (SlExplanationLoader *self, SlStore *const *stores, SlQuery *const *queries, guint n_sides, const char *key,
             SlBrush brush)
{
  Request *request = g_atomic_rc_box_new0 (Request);

  request->n_sides = n_sides;
  request->key = g_strdup (key);
  for (guint side = 0; side < n_sides; side++)
    request->sides[side] =
        (SlExplanation){ sl_store_ref (stores[side]),
                         sl_query_ref (queries[side]),
                         request->key,
                         brush,
                         n_sides == 2 ? SL_EXPLAIN_SIDE : SL_EXPLAIN_TAIL,
                         TRUE,
                         .is_hurried = TRUE,
                         .table = self->tables[side] != NULL ? sl_span_table_ref (self->tables[side]) : NULL };
  return request;
}

static gpointer
renew (SlLoader *loader, gpointer data, gboolean has_ended)
{
  const Request *old = data;

  return request_new (SL_EXPLANATION_LOADER (loader), (SlStore *[]){ old->sides[0].store, old->sides[1].store },
                      (SlQuery *[]){ (SlQuery *) old->sides[0].query, (SlQuery *) old->sides[1].query }, old->n_sides,
                      old->key, old->sides[0].brush);
}

/* A table's stacks may lack names that only the trace's end gives. */
void
sl_explanation_loader_follow (SlExplanationLoader *self, guint frontier)
{
  if (frontier == self->frontier)
    return;
  self->frontier = frontier;
  g_queue_clear_full (&self->answered, request_unref);
  for (guint side = 0; side < 2 && frontier == 0; side++)
    g_clear_pointer (&self->tables[side], sl_span_table_unref);
  sl_loader_follow (self, frontier);
}

void
sl_explanation_loader_ask (SlExplanationLoader *self, SlStore *const *stores, SlQuery *const *queries, guint n_sides,
                           const char *key, SlBrush brush)
{
  const Request *last = sl_loader_get_request (self);
  gboolean is_same_row = last != NULL && is_of_row (last, stores, queries, key);

  if (is_same_row && sl_brush_equal (brush, last->sides[0].brush))
    return;
  forget_others (self, stores);
  for (const GList *link = self->answered.head; link != NULL; link = link->next)
    if (is_of_row (link->data, stores, queries, key)
        && sl_brush_equal (brush, ((const Request *) link->data)->sides[0].brush))
      {
        sl_loader_load_answered (self, g_atomic_rc_box_acquire (link->data));
        return;
      }

  Request *request = request_new (self, stores, queries, n_sides, key, brush);

  for (guint side = 0; side < n_sides; side++)
    {
      SlDistribution *earlier = is_same_row ? sl_explanation_loader_get_any_distribution (self, side) : NULL;

      request->earlier[side] = earlier != NULL ? sl_distribution_ref (earlier) : NULL;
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

const SlAttribution *
sl_explanation_loader_get_estimates (SlExplanationLoader *self)
{
  const Request *request = sl_loader_get_request (self);

  return request != NULL && request->is_estimated && sl_loader_get_error (self) == NULL ? request->sides[0].estimates
                                                                                        : NULL;
}

SlSpanTable *
sl_explanation_loader_get_table (SlExplanationLoader *self)
{
  return self->tables[0];
}

static void
sl_explanation_loader_finalize (GObject *object)
{
  SlExplanationLoader *self = SL_EXPLANATION_LOADER (object);

  g_queue_clear_full (&self->answered, request_unref);
  g_clear_pointer (&self->tables[0], sl_span_table_unref);
  g_clear_pointer (&self->tables[1], sl_span_table_unref);
  G_OBJECT_CLASS (sl_explanation_loader_parent_class)->finalize (object);
}

static void
sl_explanation_loader_class_init (SlExplanationLoaderClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = sl_explanation_loader_finalize;
  SL_LOADER_CLASS (klass)->changed = keep_answer;
  SL_LOADER_CLASS (klass)->renew = renew;
  SL_LOADER_CLASS (klass)->answer = answer;
  SL_LOADER_CLASS (klass)->clear_request = request_clear;
}

static void
sl_explanation_loader_init (SlExplanationLoader *self)
{
}
