#include "analysis/explain/sl-explanation.h"

#include "analysis/explain/sl-time-sample.h"

static gint64
find_shortest (const SlSpanSet *span_set)
{
  gint64 shortest = G_MAXINT64;

  SL_VEC_FOREACH (member, &span_set->members)
    shortest = MIN (shortest, member->end - member->start);
  return shortest;
}

/* The span sets */

typedef struct
{
  const SlExplanation *explanation;
  gboolean has_choice;
  SlSpanSetBuilder row, chosen;
} Selection;

static void
select_span (const SlTableSpan *span, gpointer data)
{
  Selection *self = data;
  const SlExplanation *explanation = self->explanation;
  SlRange time = { span->place.start, span->place.end };

  if (span->flags & SL_SPAN_INCOMPLETE)
    return;
  sl_span_set_builder_add (&self->row, span->serial, time, span->depth);
  if (self->has_choice && (explanation->filter == NULL || span->matches) && sl_brush_holds (&explanation->brush, time))
    sl_span_set_builder_add (&self->chosen, span->serial, time, span->depth);
}

static gboolean
select_sets (SlExplanation *self, GCancellable *cancellable, GError **error)
{
  Selection selection = { self, sl_brush_is_set (self->brush) || self->filter != NULL };
  gboolean is_done =
      sl_span_table_foreach (self->table, self->key, self->query->starts, select_span, &selection, cancellable, error);
  SlKind kind = self->query->subject->kind;
  g_autoptr (SlSpanSet) chosen = selection.has_choice ? sl_span_set_builder_dup_all (&selection.chosen, kind) : NULL;
  g_autoptr (SlSpanSet) slowest = sl_span_set_builder_dup_slowest (&selection.row, kind);

  self->row = (SlSetSize){ selection.row.set.members.len, selection.row.set.is_sampled };
  if (chosen != NULL)
    self->chosen = (SlSetSize){ chosen->members.len, chosen->is_sampled };
  self->slowest_from = find_shortest (slowest);
  self->span_sets[0] = self->mode == SL_EXPLAIN_TAIL ? sl_span_set_builder_dup_typical (&selection.row, kind)
                       : self->mode == SL_EXPLAIN_CHOSEN && chosen != NULL
                           ? g_steal_pointer (&chosen)
                           : sl_span_set_builder_dup_all (&selection.row, kind);
  self->span_sets[1] =
      self->mode == SL_EXPLAIN_TAIL && chosen == NULL ? g_steal_pointer (&slowest) : g_steal_pointer (&chosen);
  sl_span_set_builder_clear (&selection.row);
  sl_span_set_builder_clear (&selection.chosen);
  return is_done;
}

/* The distribution */

typedef struct
{
  const SlExplanation *explanation;
  GCancellable *cancellable;
} Distributing;

static void
distribute_span (const SlTableSpan *span, gpointer distribution)
{
  sl_distribution_add (distribution, span);
}

/* Returns an error, or NULL. */
static gpointer
distribute (gpointer data)
{
  const Distributing *work = data;
  const SlExplanation *self = work->explanation;
  GError *error = NULL;

  sl_span_table_foreach (self->table, self->key, self->query->starts, distribute_span, self->distribution,
                         work->cancellable, &error);
  sl_distribution_settle (self->distribution);
  return error;
}

/* The first step */

/* The sets and the distribution take about equally long, so each has a thread. */
static gboolean
select_spans (SlExplanation *self, GCancellable *cancellable, GError **error)
{
  if (!self->wants_distribution)
    return select_sets (self, cancellable, error);

  SlRange whole = sl_store_get_status (self->store).time, starts = self->query->starts;
  Distributing work = { self, cancellable };

  self->distribution =
      sl_distribution_new (self->brush, (SlRange){ MAX (whole.from, starts.from), MIN (whole.to, starts.to) });

  GThread *thread = g_thread_new ("distribute", distribute, &work);
  gboolean has_sets = select_sets (self, cancellable, error);
  g_autoptr (GError) failure = g_thread_join (thread);

  if (!has_sets || failure == NULL)
    return has_sets;
  g_propagate_error (error, g_steal_pointer (&failure));
  return FALSE;
}

/* Only answers about a whole row are kept, as brushes and filters are too many. */
static char *
name_answer (const SlExplanation *self, const SlPass *base)
{
  if (!sl_store_is_worth_keeping (self->store) || self->filter != NULL || sl_brush_is_set (self->brush)
      || base->n_segments > 0)
    return NULL;

  g_autofree char *purpose =
      g_strdup_printf ("explanation %d %d %d %" G_GSIZE_FORMAT " %s", self->mode, self->is_hurried,
                       self->wants_distribution, strlen (self->key), self->key);

  return sl_query_dup_answer_name (self->query, purpose);
}

gboolean
sl_explanations_select (SlExplanation *const *rows, guint n_rows, const SlPass *base, GCancellable *cancellable,
                        GError **error)
{
  for (guint i = 0; i < n_rows; i++)
    {
      SlExplanation *row = rows[i];
      SlSpanTable *known = i > 0 ? rows[i - 1]->table : row->table;
      g_autoptr (SlSpanTable) old = row->table;

      row->table =
          known != NULL && sl_span_table_covers (known, row->store, row->query, row->filter, row->key)
              ? sl_span_table_bring_up_to_date (known, base, cancellable, error)
              : sl_span_table_new (row->store, row->query, row->filter,
                                   n_rows == 1 && !row->wants_distribution ? row->key : NULL, base, cancellable, error);
      if (row->table == NULL || !select_spans (row, cancellable, error))
        return FALSE;
      row->answer_name = name_answer (row, base);
      row->kept = sl_store_find_answer (row->store, row->answer_name);
    }
  return TRUE;
}

/* The second step */

/* Returns how many have members. The first step leaves this undone, as its list of spans need not wait for it. */
static guint
order_sets (SlExplanation *self)
{
  sl_span_set_order (self->span_sets[0]);
  if (self->span_sets[1] != NULL)
    sl_span_set_order (self->span_sets[1]);
  return self->span_sets[0]->members.len == 0                                ? 0
         : self->span_sets[1] != NULL && self->span_sets[1]->members.len > 0 ? 2
                                                                             : 1;
}

gboolean
sl_explanation_estimate (SlExplanation *self, const SlPass *base, GCancellable *cancellable, GError **error)
{
  SlSpanSet *samples[2] = { NULL };

  if (self->kept != NULL || order_sets (self) < 2 || !sl_time_sample_glance (self->store, self->span_sets, 2, samples))
    return TRUE;

  gboolean is_done = sl_attribution_take (self->store, samples, self->estimates, 2, base, cancellable, error);

  sl_span_set_free (samples[0]);
  sl_span_set_free (samples[1]);
  return is_done;
}

static gboolean
attribute (SlExplanation *self, const SlPass *base, GCancellable *cancellable, GError **error)
{
  g_autoptr (SlReducer) waits = NULL;
  SlPass pass = { &waits, 1, base->progress, base->data, base->is_background, base->n_segments };

  guint n_slices = sl_time_sample_count_slices (
      self->store, self->is_hurried ? sl_time_sample_measure_share (self->store, self->query->starts) : 1);

  if (self->mode == SL_EXPLAIN_TAIL && self->distribution != NULL && self->distribution->brushed->count > 0)
    {
      self->waited_ns = g_new0 (gint64, SL_MAX_BRUSHED);
      self->n_waited = MIN (self->distribution->brushed->longest.len,
                            self->is_hurried && n_slices > 0 ? SL_FEW_BRUSHED : SL_MAX_BRUSHED);
      waits = sl_distribution_waits_reducer_new (self->distribution, self->n_waited, self->waited_ns);
    }

  guint n_sets = order_sets (self);

  if (n_sets > 0 && (self->is_hurried || (self->span_sets[0]->is_sampled && self->span_sets[n_sets - 1]->is_sampled)))
    sl_time_sample_take (self->span_sets, n_sets, sl_store_get_status (self->store).time,
                         n_slices > 0 ? sl_time_sample_count_slices (self->store, 1) : 0);

  return n_sets == 0
         || sl_attribution_take (self->store, self->span_sets, self->attributions, n_sets, &pass, cancellable, error);
}

static void
keep_answer (const SlExplanation *self)
{
  g_autoptr (GString) out = g_string_new (NULL);

  sl_put_varint (out, self->n_waited);
  for (guint i = 0; i < self->n_waited; i++)
    sl_put_signed (out, self->waited_ns[i]);
  sl_attribution_save (&self->attributions[0], out);
  sl_attribution_save (&self->attributions[1], out);
  sl_store_keep_answer (self->store, self->answer_name, out);
}

static gboolean
restore_answer (SlExplanation *self, GError **error)
{
  SlCursor in = sl_cursor_for_bytes (self->kept);

  self->n_waited = (guint) sl_cursor_varint (&in);
  self->waited_ns = g_new (gint64, self->n_waited);
  for (guint i = 0; i < self->n_waited; i++)
    self->waited_ns[i] = sl_cursor_signed (&in);
  return sl_attribution_restore (&self->attributions[0], self->store, &in, error)
         && sl_attribution_restore (&self->attributions[1], self->store, &in, error);
}

gboolean
sl_explanation_attribute (SlExplanation *self, const SlPass *base, GCancellable *cancellable, GError **error)
{
  gboolean is_done = self->kept != NULL ? restore_answer (self, error) : attribute (self, base, cancellable, error);

  if (is_done && self->kept == NULL && self->answer_name != NULL)
    keep_answer (self);
  g_clear_pointer (&self->kept, g_bytes_unref);

  for (guint i = 0; i < 2; i++)
    g_clear_pointer (&self->span_sets[i], sl_span_set_free);
  return is_done;
}

void
sl_explanation_clear (SlExplanation *self)
{
  g_clear_pointer (&self->distribution, sl_distribution_unref);
  g_clear_pointer (&self->waited_ns, g_free);
  g_clear_pointer (&self->answer_name, g_free);
  g_clear_pointer (&self->kept, g_bytes_unref);
  g_clear_pointer (&self->table, sl_span_table_unref);
  for (guint i = 0; i < 2; i++)
    {
      g_clear_pointer (&self->span_sets[i], sl_span_set_free);
      sl_attribution_clear (&self->estimates[i]);
      sl_attribution_clear (&self->attributions[i]);
    }
}
