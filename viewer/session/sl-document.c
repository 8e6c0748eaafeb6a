#include "session/sl-document.h"

#include <glib/gi18n-lib.h>

#include "analysis/stacks/sl-stack-query.h"
#include "analysis/stats/sl-dominant-root.h"
#include "io/sl-allocator.h"
#include "session/sl-job.h"

#define LEAST_REPORT_INTERVAL (250 * G_TIME_SPAN_MILLISECOND)

/* Reading pauses this long after its first news. Low priority is not enough where cores share their units. */
#define FIRST_PICTURE_TIME (150 * G_TIME_SPAN_MILLISECOND)

struct _SlDocument
{
  GObject parent_instance;
  GPtrArray *inputs;
  SlStoreOptions options;
  SlQuery *query;
  SlKnowledge known;
  SlJob reading;        /* the summary, with the figures that were wanted as it began */
  SlJob counting;       /* figures that were wanted later */
  gboolean reads_again; /* once the present reading has stopped */
  GCancellable *stop_reading;
};

G_DEFINE_FINAL_TYPE (SlDocument, sl_document, G_TYPE_OBJECT)

enum
{
  CHANGED,
  STATS_CHANGED,
  N_SIGNALS
};

static guint signals[N_SIGNALS];

/* One pass, and its latest news. */
typedef struct
{
  GPtrArray *inputs;
  SlStoreOptions options;
  SlSummary *summary;
  SlBoot *boot;
  SlQuery *query;
  gboolean summarises;
  gboolean is_opening;
  GCancellable *stop;

  SlJobRun *run;
  SlFold *stats_fold;
  SlFold *cpu_fold; /* NULL unless the figures are of workloads that may have samples */
  SlFold *highlights_fold;
  gint64 next_report;
  double fraction;
  SlStats *stats;
  SlRowList *rows;
  SlHighlights *highlights;
  SlStats *by_name;
  char *wrapper;
} Pass;

static void
pass_free (gpointer data)
{
  Pass *pass = data;

  g_clear_pointer (&pass->inputs, g_ptr_array_unref);
  g_clear_pointer (&pass->boot, sl_boot_unref);
  g_clear_pointer (&pass->stats_fold, sl_fold_free);
  g_clear_pointer (&pass->cpu_fold, sl_fold_free);
  g_clear_pointer (&pass->highlights_fold, sl_fold_free);
  g_clear_pointer (&pass->summary, sl_summary_unref);
  g_clear_pointer (&pass->stats, sl_stats_unref);
  g_clear_pointer (&pass->rows, sl_row_list_free);
  g_clear_pointer (&pass->highlights, sl_highlights_unref);
  g_clear_pointer (&pass->by_name, sl_stats_unref);
  g_clear_object (&pass->stop);
  sl_query_unref (pass->query);
  g_free (pass->wrapper);
  g_free (pass);
}

/* On the main thread */

static void
set_stats (SlDocument *self, SlStats *stats, double fraction, gboolean are_final, const GError *error)
{
  g_autoptr (SlStats) old = self->known.stats;

  self->known.stats = stats;
  self->known.stats_fraction = fraction;
  self->known.stats_are_final = are_final;
  g_free (self->known.stats_error);
  self->known.stats_error = error != NULL ? g_strdup (error->message) : NULL;
  g_signal_emit (self, signals[STATS_CHANGED], 0);
}

static void
take_rows (SlDocument *self, Pass *pass)
{
  SlKnowledge *known = &self->known;
  SlStore *store = sl_summary_get_store (pass->summary);

  if (known->summary == NULL)
    {
      known->summary = sl_summary_ref (pass->summary);
      known->boot = g_steal_pointer (&pass->boot);
      known->layout = sl_layout_new (sl_store_get_format (store)->track_types);
      sl_document_set_memory (self, self->options.memory);
    }
  sl_layout_update (known->layout, g_steal_pointer (&pass->rows));
  g_clear_pointer (&known->highlights, sl_highlights_unref);
  known->highlights = g_steal_pointer (&pass->highlights);
  g_strfreev (known->warnings);
  g_clear_pointer (&known->losses, g_array_unref);
  known->warnings = sl_store_dup_warnings (store);
  known->losses = sl_store_dup_losses (store);
  known->status = sl_store_get_status (store);
  known->fraction = pass->fraction < 0 ? -1 : MAX (known->fraction, pass->fraction);
}

static void read_trace (SlDocument *self);

static void
on_news (gpointer owner, gpointer data, const GError *error)
{
  SlDocument *self = owner;
  Pass *pass = data;

  if (pass->rows != NULL)
    {
      take_rows (self, pass);
      g_signal_emit (self, signals[CHANGED], 0);
    }
  if (pass->query == self->query)
    set_stats (self, g_steal_pointer (&pass->stats), pass->fraction, FALSE, NULL);
}

static void
on_counted (gpointer owner, gpointer data, const GError *error)
{
  Pass *pass = data;
  gboolean is_stopped = g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);

  if (pass->query == SL_DOCUMENT (owner)->query)
    set_stats (owner, g_steal_pointer (&pass->stats), pass->fraction, error == NULL, is_stopped ? NULL : error);
}

static void
on_read (gpointer owner, gpointer data, const GError *error)
{
  SlDocument *self = owner;
  SlKnowledge *known = &self->known;
  Pass *pass = data;

  if (pass->rows != NULL)
    take_rows (self, pass);
  if (self->reads_again)
    {
      read_trace (self);
      return;
    }

  if (error == NULL)
    {
      g_clear_pointer (&known->by_name, sl_stats_unref);
      g_free (known->wrapper);
      known->by_name = g_steal_pointer (&pass->by_name);
      known->wrapper = g_steal_pointer (&pass->wrapper);
    }
  else if (!g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    known->error = g_strdup (error->message);
  known->state = error == NULL ? SL_READ_ALL : SL_READ_STOPPED;
  g_signal_emit (self, signals[CHANGED], 0);
  on_counted (self, pass, error);
}

/* On a worker */

static void
begin_cpu (Pass *pass)
{
  SlStore *store = sl_summary_get_store (pass->summary);
  const SlValue *value = sl_values_of (store);
  SlRange starts = pass->query->starts;

  /* A sample knows its workload, but not whether its span matches. */
  if (value->usual_period != 0 && pass->query->filter == NULL && pass->query->by[0] == SL_BY_WORKLOAD
      && pass->query->by[1] == SL_BY_NOTHING)
    pass->cpu_fold = sl_stack_fold_new (
        store,
        &(SlStackQuery){ value, { starts.from, starts.to + 1 }, pass->query->workload, .wants_only_groups = TRUE });
}

/* A sample's region may be known only at the end, so partial figures have none. */
static gboolean
finish_cpu (Pass *pass, GError **error)
{
  g_autoptr (SlStacks) samples = pass->cpu_fold != NULL ? sl_stack_fold_finish (pass->cpu_fold, error) : NULL;

  if (samples != NULL)
    sl_stats_add_cpu (pass->stats, samples);
  return pass->cpu_fold == NULL || samples != NULL;
}

static void
gather_news (Pass *pass, gboolean is_last)
{
  g_clear_pointer (&pass->stats, sl_stats_unref);
  pass->stats = is_last ? sl_stats_fold_take (pass->stats_fold) : sl_stats_fold_copy (pass->stats_fold);
  if (!pass->summarises)
    return;
  g_clear_pointer (&pass->highlights, sl_highlights_unref);
  pass->highlights = sl_highlights_fold_copy (pass->highlights_fold);
  if (pass->rows == NULL)
    pass->rows = sl_row_list_new (pass->summary);
}

static void
on_progress (double fraction, gpointer data)
{
  Pass *pass = data;
  gint64 now = g_get_monotonic_time ();

  pass->fraction = fraction;
  if (now < pass->next_report)
    return;
  gather_news (pass, FALSE);
  gint64 cost = 3 * (g_get_monotonic_time () - now);
  sl_job_report (pass->run, on_news, pass);
  /* What a pass and the pictures free between them would otherwise stay with the process. */
  sl_allocator_trim ();
  if (pass->is_opening && fraction < 0.5)
    g_usleep (FIRST_PICTURE_TIME);
  pass->is_opening = FALSE;
  /* News of very many rows is costly, here and twice over on the main thread, and comes more seldom. */
  pass->next_report = now + CLAMP (10 * cost, LEAST_REPORT_INTERVAL, 8 * LEAST_REPORT_INTERVAL);
}

static gboolean
run_counting (SlJobRun *run, gpointer data, GCancellable *cancellable, GError **error)
{
  Pass *pass = data;

  pass->run = run;
  pass->next_report = g_get_monotonic_time () + LEAST_REPORT_INTERVAL / 2;
  begin_cpu (pass);

  SlFold *folds[] = { pass->stats_fold, pass->cpu_fold };
  gboolean is_done = sl_pass_run (&(SlPass){ folds, pass->cpu_fold != NULL ? 2 : 1, on_progress, pass, TRUE },
                                  sl_summary_get_store (pass->summary), cancellable, error);

  gather_news (pass, TRUE);
  return is_done && finish_cpu (pass, error);
}

static gboolean
run_reading (SlJobRun *run, gpointer data, GCancellable *unused, GError **error)
{
  Pass *pass = data;

  if (pass->summary == NULL)
    {
      g_autoptr (SlStore) store = sl_store_open (pass->inputs, &pass->options, pass->stop, error);
      if (store == NULL)
        return FALSE;
      pass->summary = sl_summary_new (store);
      pass->boot = sl_boot_new (store);
    }

  g_autoptr (SlQuery) by_name = sl_query_new ();
  g_autoptr (SlFold) summary = sl_summary_fold_new (pass->summary, pass->query->workload);
  g_autoptr (SlFold) names = sl_stats_fold_new (by_name);
  g_autoptr (SlFold) wrapper = sl_wrapper_fold_new (pass->query->workload);

  pass->highlights_fold = sl_highlights_fold_new (sl_summary_get_store (pass->summary));

  begin_cpu (pass);

  SlFold *folds[] = { summary, pass->stats_fold, names, wrapper, pass->highlights_fold, pass->cpu_fold };

  pass->run = run;
  gboolean is_done = sl_pass_run (
      &(SlPass){ folds, G_N_ELEMENTS (folds) - (pass->cpu_fold == NULL), on_progress, pass, TRUE, pass->is_opening },
      sl_summary_get_store (pass->summary), pass->stop, error);
  gather_news (pass, TRUE);
  pass->by_name = sl_stats_fold_take (names);
  pass->wrapper = sl_wrapper_fold_dup_name (wrapper);
  return is_done && finish_cpu (pass, error);
}

static Pass *
pass_new (SlDocument *self)
{
  Pass *pass = g_new0 (Pass, 1);

  pass->summary = self->known.summary != NULL ? sl_summary_ref (self->known.summary) : NULL;
  pass->query = sl_query_ref (self->query);
  pass->stats_fold = sl_stats_fold_new (self->query);
  return pass;
}

static void
count (SlDocument *self)
{
  sl_job_start (&self->counting, run_counting, on_counted, self, pass_new (self), pass_free);
}

/* Only one pass may write the summary, so a new one waits for the old one's last word. */
static void
read_trace (SlDocument *self)
{
  self->reads_again = sl_job_is_running (&self->reading);
  g_cancellable_cancel (self->stop_reading);
  sl_job_cancel (&self->counting);
  if (self->reads_again)
    return;

  Pass *pass = pass_new (self);
  g_clear_object (&self->stop_reading);
  self->stop_reading = g_cancellable_new ();
  pass->stop = g_object_ref (self->stop_reading);
  pass->inputs = g_ptr_array_ref (self->inputs);
  pass->options = self->options;
  pass->options.scan_rest = 2 * FIRST_PICTURE_TIME;
  pass->summarises = TRUE;
  pass->is_opening = pass->summary == NULL;
  g_clear_pointer (&self->known.error, g_free);
  self->known.state = SL_READING;
  self->known.fraction = 0;
  sl_job_start (&self->reading, run_reading, on_read, self, pass, pass_free);
  g_signal_emit (self, signals[CHANGED], 0);
}

static void
replace_query (SlDocument *self, SlQuery *query)
{
  g_autoptr (SlQuery) old = self->query;

  self->query = sl_query_ref (query);
  set_stats (self, NULL, 0, FALSE, NULL);
}

void
sl_document_ask (SlDocument *self, SlQuery *query)
{
  g_return_if_fail (self->known.summary != NULL);

  if (sl_query_equal (query, self->query))
    return;
  replace_query (self, query);
  count (self);
}

void
sl_document_set_workload (SlDocument *self, SlRule *workload)
{
  if (sl_rule_equal (workload, self->query->workload))
    return;

  g_autoptr (SlQuery) query = sl_query_copy (self->query);

  sl_query_set_workload (query, workload);
  replace_query (self, query);
  read_trace (self);
}

void
sl_document_stop (SlDocument *self)
{
  self->reads_again = FALSE;
  g_cancellable_cancel (self->stop_reading);
}

void
sl_document_resume (SlDocument *self)
{
  read_trace (self);
}

GPtrArray *
sl_document_get_inputs (SlDocument *self)
{
  return self->inputs;
}

const SlStoreOptions *
sl_document_get_options (SlDocument *self)
{
  return &self->options;
}

void
sl_document_set_memory (SlDocument *self, guint64 memory)
{
  self->options.memory = memory;
  if (self->known.summary != NULL && memory != 0)
    sl_store_set_memory (sl_summary_get_store (self->known.summary), memory);
}

const char *
sl_document_get_name (SlDocument *self)
{
  return sl_input_get_name (self->inputs->pdata[0]);
}

const SlKnowledge *
sl_document_peek (SlDocument *self)
{
  return &self->known;
}

const SlQuery *
sl_document_get_query (SlDocument *self)
{
  return self->query;
}

SlDocument *
sl_document_new (GPtrArray *inputs, const SlStoreOptions *options, SlRule *workload)
{
  SlDocument *self = g_object_new (SL_TYPE_DOCUMENT, NULL);

  self->inputs = g_ptr_array_ref (inputs);
  self->options = *options;
  self->query = sl_query_new ();
  self->query->by[0] = SL_BY_WORKLOAD;
  if (workload != NULL)
    sl_query_set_workload (self->query, workload);
  read_trace (self);
  return self;
}

static void
sl_document_finalize (GObject *object)
{
  SlDocument *self = SL_DOCUMENT (object);
  SlKnowledge *known = &self->known;

  sl_job_cancel (&self->reading);
  sl_job_cancel (&self->counting);
  g_cancellable_cancel (self->stop_reading);
  g_clear_object (&self->stop_reading);
  g_clear_pointer (&known->layout, sl_layout_free);
  g_clear_pointer (&known->boot, sl_boot_unref);
  g_clear_pointer (&known->summary, sl_summary_unref);
  g_clear_pointer (&known->losses, g_array_unref);
  g_clear_pointer (&known->by_name, sl_stats_unref);
  g_clear_pointer (&known->stats, sl_stats_unref);
  g_clear_pointer (&known->highlights, sl_highlights_unref);
  g_strfreev (known->warnings);
  g_free (known->error);
  g_free (known->wrapper);
  g_free (known->stats_error);
  sl_query_unref (self->query);
  g_ptr_array_unref (self->inputs);
  G_OBJECT_CLASS (sl_document_parent_class)->finalize (object);
}

static void
sl_document_class_init (SlDocumentClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = sl_document_finalize;
  signals[CHANGED] = g_signal_new ("changed", SL_TYPE_DOCUMENT, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  signals[STATS_CHANGED] =
      g_signal_new ("stats-changed", SL_TYPE_DOCUMENT, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
sl_document_init (SlDocument *self)
{
}
