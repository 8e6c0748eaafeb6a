#include "session/sl-document.h"

#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>

#include "analysis/explain/sl-table-stats.h"
#include "analysis/index/sl-indexing.h"
#include "paint/common/sl-name-paint.h"
#include "session/sl-job.h"
#include "session/sl-object-utils.h"
#include "text/sl-humanize.h"

/* Reading waits no longer than this for the first frame. Low priority is not enough where cores share their units. */
#define FIRST_FRAME_DEADLINE_MS 150

struct _SlDocument
{
  GObject parent_instance;
  GPtrArray *inputs;
  char *name;
  SlStoreOptions options;
  SlQuery *query;
  SlDocumentState known;
  SlSpanTable *spans;   /* or NULL */
  SlStacks *samples;    /* of its rows, or NULL */
  SlJob reading;        /* the level-of-detail tree, with the figures that were wanted as it began */
  SlJob counting;       /* figures that were wanted later */
  gboolean reads_again; /* once the present reading has stopped */
  GCancellable *stop_reading;
  guint deadline_id;     /* while reading waits for the first frame */
  GFileMonitor *monitor; /* or NULL */
  gint64 size;           /* of its one file, as reading began or following ended */
};

G_DEFINE_FINAL_TYPE (SlDocument, sl_document, G_TYPE_OBJECT)

enum
{
  CHANGED,
  STATS_CHANGED,
  CACHE_CHANGED,
  N_SIGNALS
};

static guint signals[N_SIGNALS];

/* One pass, and its latest news. */
typedef struct
{
  GPtrArray *inputs;
  SlStoreOptions options;
  SlBoot *boot;
  SlIndexing indexing; /* with references to its tree and its query. Counting uses only those and its request */

  SlSpanTable *spans; /* from which it counts, or NULL */
  SlStacks *samples;
  GCancellable *stop; /* only in a reading */

  gboolean has_sought_whole;
  SlStats *whole; /* figures that an earlier run has left, or NULL */
  SlStats *stats;
  SlRowList *rows;
  SlHighlights *highlights;
} Pass;

static void
pass_free (gpointer data)
{
  Pass *pass = data;

  g_clear_pointer (&pass->inputs, g_ptr_array_unref);
  g_clear_pointer (&pass->boot, sl_boot_unref);
  g_clear_pointer (&pass->spans, sl_span_table_unref);
  g_clear_pointer (&pass->samples, sl_stacks_unref);
  sl_indexing_clear (&pass->indexing);
  g_clear_pointer (&pass->indexing.lod_tree, sl_lod_tree_unref);
  sl_query_unref (pass->indexing.request.query);
  g_clear_pointer (&pass->whole, sl_stats_unref);
  g_clear_pointer (&pass->stats, sl_stats_unref);
  g_clear_pointer (&pass->rows, sl_row_list_unref);
  g_clear_pointer (&pass->highlights, sl_highlights_unref);
  g_clear_object (&pass->stop);
  g_free (pass);
}

/* On the main thread */

/* Takes the figures of @pass, which may be NULL. */
static void
set_stats (SlDocument *self, Pass *pass, gboolean are_final, const GError *error)
{
  g_autoptr (SlStats) old = self->known.stats;
  const SlJob *job = pass == NULL ? &(SlJob){ 0 } : pass->stop != NULL ? &self->reading : &self->counting;

  self->known.stats = pass != NULL ? g_steal_pointer (&pass->stats) : NULL;
  if (self->known.stats != NULL)
    sl_hues_spread_rows (self->known.stats);
  self->known.stats_fraction = job->fraction;
  self->known.stats_frontier = job->frontier;
  self->known.stats_are_final = are_final;
  self->known.stats_are_whole = are_final || (self->known.stats != NULL && self->known.stats == pass->whole);
  sl_set_string (&self->known.stats_error, error != NULL ? error->message : NULL);
  g_signal_emit (self, signals[STATS_CHANGED], 0);
}

void
sl_document_note_painted (SlDocument *self)
{
  if (self->deadline_id != 0)
    sl_store_resume (sl_lod_tree_get_store (self->known.lod_tree));
  g_clear_handle_id (&self->deadline_id, g_source_remove);
}

static void
take_rows (SlDocument *self, Pass *pass)
{
  SlDocumentState *known = &self->known;
  SlStore *store = sl_lod_tree_get_store (pass->indexing.lod_tree);

  if (known->lod_tree == NULL)
    {
      known->lod_tree = sl_lod_tree_ref (pass->indexing.lod_tree);
      known->boot = g_steal_pointer (&pass->boot);

      sl_document_set_memory (self, self->options.memory);
      self->deadline_id =
          g_timeout_add_once (FIRST_FRAME_DEADLINE_MS, (GSourceOnceFunc) sl_document_note_painted, self);
    }
  g_clear_pointer (&known->rows, sl_row_list_unref);
  known->rows = g_steal_pointer (&pass->rows);
  g_clear_pointer (&known->highlights, sl_highlights_unref);
  known->highlights = g_steal_pointer (&pass->highlights);
  g_strfreev (known->warnings);
  g_clear_pointer (&known->losses, g_array_unref);
  known->warnings = sl_store_dup_warnings (store);
  known->losses = sl_store_dup_losses (store);
  known->status = sl_store_get_status (store);
  known->fraction = self->reading.fraction < 0 ? -1 : MAX (known->fraction, self->reading.fraction);
  /* The rest of a small trace takes less time than a frame. */
  if (known->fraction >= 0.5)
    sl_document_note_painted (self);
}

static void
on_news (gpointer owner, gpointer data, const GError *error)
{
  SlDocument *self = owner;
  Pass *pass = data;

  if (pass->rows != NULL)
    {
      take_rows (self, pass);
      self->known.frontier = self->reading.frontier;
      self->known.state = self->known.frontier > 0 ? SL_FOLLOWING : SL_READING;
      g_signal_emit (self, signals[CHANGED], 0);
    }
  if (pass->indexing.request.query == self->query && (pass->whole == NULL || pass->whole != self->known.stats))
    set_stats (self, pass, FALSE, NULL);
}

static void
on_counted (gpointer owner, gpointer data, const GError *error)
{
  Pass *pass = data;
  gboolean is_stopped = g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);

  if (pass->indexing.request.query == SL_DOCUMENT (owner)->query)
    set_stats (owner, pass, error == NULL, is_stopped ? NULL : error);
}

static gint64
measure_file (SlDocument *self)
{
  GStatBuf file;

  return self->inputs->len == 1 && g_stat (sl_input_get_path (self->inputs->pdata[0]), &file) == 0
                 && S_ISREG (file.st_mode)
             ? file.st_size
             : -1;
}

static void
look_for_growth (SlDocument *self)
{
  if (self->known.has_grown || self->known.state != SL_READ_ALL || self->size < 0 || measure_file (self) <= self->size)
    return;
  self->known.has_grown = TRUE;
  g_signal_emit (self, signals[CHANGED], 0);
}

static void
watch_file (SlDocument *self)
{
  g_autoptr (GFile) file = g_file_new_for_path (sl_input_get_path (self->inputs->pdata[0]));

  if (self->monitor == NULL && self->size >= 0
      && (self->monitor = g_file_monitor_file (file, G_FILE_MONITOR_NONE, NULL, NULL)) != NULL)
    g_signal_connect_object (self->monitor, "changed", G_CALLBACK (look_for_growth), self, G_CONNECT_SWAPPED);
  look_for_growth (self);
}

static void
on_read (gpointer owner, gpointer data, const GError *error)
{
  SlDocument *self = owner;
  SlDocumentState *known = &self->known;
  Pass *pass = data;

  if (pass->rows != NULL)
    take_rows (self, pass);
  if (self->reads_again)
    {
      sl_document_resume (self);
      return;
    }

  if (error == NULL)
    {
      g_clear_pointer (&known->by_name, sl_stats_unref);
      g_free (known->dominant_root);
      known->by_name = g_steal_pointer (&pass->indexing.by_name);
      known->dominant_root = g_steal_pointer (&pass->indexing.dominant_root);
    }
  else if (!g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    known->error = g_strdup (error->message);
  known->state = error == NULL ? SL_READ_ALL : SL_READ_STOPPED;
  known->frontier = 0;
  if (sl_input_is_followed (self->inputs->pdata[0]))
    self->size = measure_file (self);
  g_signal_emit (self, signals[CHANGED], 0);
  on_counted (self, pass, error);
  watch_file (self);
}

/* On a worker */

static void
gather_rows (Pass *pass)
{
  g_clear_pointer (&pass->highlights, sl_highlights_unref);
  pass->highlights = sl_highlights_reducer_copy (pass->indexing.highlights);
  if (pass->rows == NULL)
    pass->rows = sl_row_list_new (pass->indexing.lod_tree);
}

static void
gather_news (gpointer data)
{
  Pass *pass = data;
  SlStore *store = sl_lod_tree_get_store (pass->indexing.lod_tree);

  if (pass->stop != NULL && !pass->has_sought_whole)
    pass->whole = sl_stats_recall (store, pass->indexing.request.query);
  pass->has_sought_whole = TRUE;
  g_clear_pointer (&pass->stats, sl_stats_unref);
  pass->stats =
      pass->whole != NULL ? sl_stats_ref (pass->whole) : sl_stats_request_copy_partial (&pass->indexing.request, store);
  if (pass->stop != NULL)
    gather_rows (pass);
}

static gboolean
run_counting (SlJobRun *run, gpointer data, GCancellable *cancellable, GError **error)
{
  Pass *pass = data;
  SlPass base = sl_job_follow_passes (run, (SlJobProgress){ gather_news, on_news, .follows = TRUE });
  SlStats *stats = NULL;
  gboolean is_done =
      pass->spans != NULL
          ? (stats = sl_span_table_count (pass->spans, pass->indexing.request.query, pass->samples, cancellable, error))
                != NULL
          : sl_stats_compute (sl_lod_tree_get_store (pass->indexing.lod_tree), &pass->indexing.request, &base, &stats,
                              cancellable, error);

  g_clear_pointer (&pass->stats, sl_stats_unref);
  pass->stats = stats;
  return is_done;
}

static gboolean
run_reading (SlJobRun *run, gpointer data, GCancellable *unused, GError **error)
{
  Pass *pass = data;

  if (pass->indexing.lod_tree == NULL)
    {
      g_autoptr (SlStore) store = sl_store_open (pass->inputs, &pass->options, pass->stop, error);

      if (store == NULL)
        return FALSE;
      pass->indexing.lod_tree = sl_lod_tree_new (store);
      pass->boot = sl_boot_new (store);
    }

  SlPass base = sl_job_follow_passes (run, (SlJobProgress){ gather_news, on_news, TRUE, .follows = TRUE });
  gboolean is_done = sl_indexing_run (&pass->indexing, &base, pass->stop, error);

  gather_rows (pass);
  g_clear_pointer (&pass->stats, sl_stats_unref);
  pass->stats = !is_done && pass->whole != NULL ? sl_stats_ref (pass->whole) : g_steal_pointer (&pass->indexing.stats);
  return is_done;
}

static Pass *
pass_new (SlDocument *self)
{
  Pass *pass = g_new0 (Pass, 1);

  pass->indexing.lod_tree = self->known.lod_tree != NULL ? sl_lod_tree_ref (self->known.lod_tree) : NULL;
  pass->indexing.request.query = sl_query_ref (self->query);
  pass->indexing.request.wants_cpu = TRUE;
  return pass;
}

static void
count (SlDocument *self)
{
  Pass *pass = pass_new (self);

  /* The figures of the whole trace are kept in the cache folder. */
  if (self->spans != NULL && !sl_range_equal (self->query->starts, SL_RANGE_ALL)
      && sl_span_table_covers (self->spans, sl_document_get_store (self), self->query, NULL, NULL))
    {
      pass->spans = sl_span_table_ref (self->spans);
      pass->samples = self->samples != NULL ? sl_stacks_ref (self->samples) : NULL;
    }
  sl_job_start (&self->counting, run_counting, on_counted, self, pass, pass_free);
}

void
sl_document_offer_spans (SlDocument *self, SlSpanTable *table)
{
  if (table == self->spans || !self->known.stats_are_final || !sl_span_table_explains (table, self->known.stats))
    return;
  g_clear_pointer (&self->spans, sl_span_table_unref);
  g_clear_pointer (&self->samples, sl_stacks_unref);
  self->spans = sl_span_table_ref (table);
  self->samples = self->known.stats->samples != NULL ? sl_stacks_ref (self->known.stats->samples) : NULL;
}

/* Only one pass may write the level-of-detail tree, so a new one waits for the old one's last word. */
void
sl_document_resume (SlDocument *self)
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
  pass->options.starts_paused = TRUE;

  g_clear_pointer (&self->known.error, g_free);
  self->known.state = SL_READING;
  self->known.fraction = 0;
  self->known.frontier = 0;
  sl_job_start (&self->reading, run_reading, on_read, self, pass, pass_free);
  g_signal_emit (self, signals[CHANGED], 0);
}

static void
replace_query (SlDocument *self, SlQuery *query)
{
  g_autoptr (SlQuery) old = self->query;

  self->query = sl_query_ref (query);
  set_stats (self, NULL, FALSE, NULL);
}

void
sl_document_ask (SlDocument *self, SlQuery *query)
{
  g_return_if_fail (self->known.lod_tree != NULL);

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
  sl_document_resume (self);
}

static void
stop_recording (SlDocument *self)
{
  for (guint i = 0; i < self->inputs->len; i++)
    if (sl_input_get_recorder (self->inputs->pdata[i]) != NULL)
      sl_recorder_stop (sl_input_get_recorder (self->inputs->pdata[i]));
}

SlRecorder *
sl_document_get_recorder (SlDocument *self)
{
  SlRecorder *recorder = NULL;

  for (guint i = 0; i < self->inputs->len && recorder == NULL; i++)
    recorder = sl_input_get_recorder (self->inputs->pdata[i]);
  return recorder;
}

gboolean
sl_document_is_recording (SlDocument *self)
{
  return sl_document_get_recorder (self) != NULL && sl_recorder_is_running (sl_document_get_recorder (self));
}

void
sl_document_stop (SlDocument *self)
{
  if (sl_document_is_recording (self))
    {
      stop_recording (self);
      return;
    }
  if (self->known.state == SL_FOLLOWING)
    {
      sl_store_stop_following (sl_document_get_store (self));
      return;
    }
  self->reads_again = FALSE;
  g_cancellable_cancel (self->stop_reading);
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
  if (self->known.lod_tree != NULL && memory != 0)
    sl_store_set_memory (sl_lod_tree_get_store (self->known.lod_tree), memory);
}

const char *
sl_document_get_name (SlDocument *self)
{
  return self->name;
}

const SlDocumentState *
sl_document_peek (SlDocument *self)
{
  return &self->known;
}

SlStore *
sl_document_get_store (SlDocument *self)
{
  return sl_lod_tree_get_store (self->known.lod_tree);
}

GStrv
sl_document_dup_file_names (SlDocument *self)
{
  GStrv names = g_new0 (char *, self->known.status.n_subtraces + 1);

  for (guint i = 0; i < self->known.status.n_subtraces; i++)
    names[i] = sl_text_brief (sl_store_get_subtrace (sl_document_get_store (self), i).name, 60);
  return names;
}

gboolean
sl_document_lacks_regions (SlDocument *self)
{
  return (self->known.state == SL_READ_ALL || self->known.state == SL_FOLLOWING) && self->known.boot == NULL
         && sl_lod_tree_count_spans (self->known.lod_tree, SL_KIND_REGION) == 0;
}

void
sl_document_note_decoding (SlDocument *self)
{
  g_signal_emit (self, signals[CACHE_CHANGED], 0);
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
  /* Inputs that have been opened before have had their time. */
  self->options.is_hurried = inputs->len == 1 && !sl_input_is_open (inputs->pdata[0]);
  self->name = inputs->len > 1
                   ? g_strdup_printf (_ ("%s and %u more"), sl_input_get_name (inputs->pdata[0]), inputs->len - 1)
                   : g_strdup (sl_input_get_name (inputs->pdata[0]));
  self->size = measure_file (self);
  self->query = sl_query_new ();
  self->query->by[0] = SL_BY_WORKLOAD;
  if (workload != NULL)
    sl_query_set_workload (self->query, workload);
  self->options.infers_jobs = self->query->workload->type == SL_RULE_JOB;
  sl_document_resume (self);
  return self;
}

static void
sl_document_finalize (GObject *object)
{
  SlDocument *self = SL_DOCUMENT (object);
  SlDocumentState *known = &self->known;

  sl_document_note_painted (self);
  sl_job_cancel (&self->reading);
  sl_job_cancel (&self->counting);
  g_cancellable_cancel (self->stop_reading);
  g_clear_object (&self->stop_reading);
  g_clear_object (&self->monitor);
  g_clear_pointer (&known->rows, sl_row_list_unref);
  g_clear_pointer (&known->boot, sl_boot_unref);
  g_clear_pointer (&self->spans, sl_span_table_unref);
  g_clear_pointer (&self->samples, sl_stacks_unref);
  g_clear_pointer (&known->lod_tree, sl_lod_tree_unref);
  g_clear_pointer (&known->losses, g_array_unref);
  g_clear_pointer (&known->by_name, sl_stats_unref);
  g_clear_pointer (&known->stats, sl_stats_unref);
  g_clear_pointer (&known->highlights, sl_highlights_unref);
  g_strfreev (known->warnings);
  g_free (known->error);
  g_free (known->dominant_root);
  g_free (known->stats_error);
  sl_query_unref (self->query);
  g_free (self->name);
  g_ptr_array_unref (self->inputs);
  G_OBJECT_CLASS (sl_document_parent_class)->finalize (object);
}

static void
sl_document_class_init (SlDocumentClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = sl_document_finalize;
  signals[CHANGED] = sl_signal_new (klass, "changed", G_TYPE_NONE);
  signals[STATS_CHANGED] = sl_signal_new (klass, "stats-changed", G_TYPE_NONE);
  signals[CACHE_CHANGED] = sl_signal_new (klass, "cache-changed", G_TYPE_NONE);
}

static void
sl_document_init (SlDocument *self)
{
  g_signal_connect_after (self, "changed", G_CALLBACK (sl_document_note_decoding), NULL);
}
