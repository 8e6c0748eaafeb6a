#include "widgets/details/sl-range-details.h"

#include <glib/gi18n-lib.h>

#include "analysis/details/sl-range-summary.h"
#include "analysis/stacks/sl-top.h"
#include "paint/charts/sl-plot.h"
#include "session/sl-object-utils.h"
#include "widgets/common/sl-widget-utils.h"
#include "widgets/details/sl-chart-sections.h"

#define MOST_LINES 6
/* A range that is being dragged is not read at each step. */
#define REST_MS 120

#define SL_TYPE_RANGE_DETAILS (sl_range_details_get_type ())
G_DECLARE_FINAL_TYPE (SlRangeDetails, sl_range_details, SL, RANGE_DETAILS, GtkBox)

struct _SlRangeDetails
{
  GtkBox parent_instance;
  SlSession *session;
  SlRange range;
  SlJob job;
  guint rest_id;
  GtkWidget *status;
};

G_DEFINE_FINAL_TYPE (SlRangeDetails, sl_range_details, GTK_TYPE_BOX)

typedef struct
{
  SlStore *store;
  SlRule *workload;
  SlRange range;
  SlRangeSummary summary;
} Request;

static void
request_free (gpointer data)
{
  Request *self = data;

  sl_range_summary_clear (&self->summary);
  sl_rule_unref (self->workload);
  sl_store_unref (self->store);
  g_free (self);
}

static GtkWidget *
name_new (const char *name)
{
  return sl_shortened (sl_text_new (sl_key_or_none (name), NULL), PANGO_ELLIPSIZE_MIDDLE);
}

static GtkWidget *
figure_new (const char *text)
{
  return sl_at_right (sl_text_new (text, "secondary numeric"));
}

static void
add_requests (SlRangeDetails *self, const SlStats *requests)
{
  if (requests->rows->len == 0)
    return;

  SlSection section = sl_section_new (GTK_BOX (self), _ ("Requests that start in it"), _ ("count and p99"));

  for (guint i = 0; i < MIN (requests->rows->len, MOST_LINES); i++)
    {
      const SlStatsRow *row = requests->rows->pdata[i];

      sl_section_add_line (
          &section, name_new (row->keys[0]), figure_new (sl_humanize_count (row->durations.count).text),
          sl_duration_new (row->durations.count > 0 ? sl_durations_percentile (&row->durations, 99) : -1));
    }
  sl_section_add_remainder (&section, MOST_LINES, requests->rows->len);
}

static void
add_names (SlRangeDetails *self, const SlStacks *wall)
{
  g_autoptr (GArray) rows = sl_top_functions (wall);

  if (rows->len == 0)
    return;

  SlSection section = sl_section_new (GTK_BOX (self), _ ("Heaviest names"), _ ("self time in the range"));

  for (guint i = 0; i < MIN (rows->len, MOST_LINES); i++)
    {
      const SlTopRow *row = &g_array_index (rows, SlTopRow, i);

      sl_section_add_line (&section, name_new (row->key),
                           figure_new (sl_humanize_share ((double) row->self.value, (double) wall->sum.value).text),
                           sl_duration_new (row->self.value));
    }
  sl_section_add_remainder (&section, MOST_LINES, rows->len);
}

static void
on_answered (gpointer owner, gpointer data, const GError *error)
{
  SlRangeDetails *self = owner;
  SlRangeSummary *summary = &((Request *) data)->summary;

  sl_label_set (self->status, error != NULL ? error->message : _ ("No span lies in this range."));
  if (error != NULL)
    return;

  /* A server's idle workers would leave no room for the rest. */
  summary->state_ns[SL_STATE_SLEEPING] = 0;
  add_requests (self, summary->requests);
  add_names (self, summary->wall);
  sl_sections_add_shares (GTK_BOX (self), _ ("of all tracks, unless idle"), summary->state_ns, FALSE);
  gtk_widget_set_visible (self->status, gtk_widget_get_next_sibling (self->status) == NULL);
}

static void
on_progress (gpointer owner, gpointer data, const GError *error)
{
  SlRangeDetails *self = owner;
  g_autofree char *progress = sl_describe_progress (self->job.fraction, _ ("Reading…"));

  sl_label_set (self->status, progress);
}

static gboolean
run_request (SlJobRun *run, gpointer data, GCancellable *cancellable, GError **error)
{
  Request *self = data;
  SlPass base = sl_job_follow_passes (run, (SlJobProgress){ .callback = on_progress });

  return sl_range_summary_compute (&self->summary, self->store, self->workload, self->range, &base, cancellable, error);
}

static void
ask (gpointer data)
{
  SlRangeDetails *self = data;
  Request request = { sl_store_ref (sl_session_get_store (self->session)),
                      sl_rule_ref (sl_document_get_query (self->session->document)->workload), self->range };

  self->rest_id = 0;
  sl_job_start (&self->job, run_request, on_answered, self, g_memdup2 (&request, sizeof request), request_free);
}

static void
sl_range_details_map (GtkWidget *widget)
{
  SlRangeDetails *self = SL_RANGE_DETAILS (widget);

  GTK_WIDGET_CLASS (sl_range_details_parent_class)->map (widget);
  if (gtk_widget_get_next_sibling (self->status) == NULL)
    self->rest_id = g_timeout_add_once (REST_MS, ask, self);
}

static void
sl_range_details_unmap (GtkWidget *widget)
{
  sl_job_cancel (&SL_RANGE_DETAILS (widget)->job);
  g_clear_handle_id (&SL_RANGE_DETAILS (widget)->rest_id, g_source_remove);
  GTK_WIDGET_CLASS (sl_range_details_parent_class)->unmap (widget);
}

GtkWidget *
sl_range_details_new (SlSession *session)
{
  SlRangeDetails *self =
      g_object_new (SL_TYPE_RANGE_DETAILS, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 16, NULL);
  SlSection section = sl_section_new (GTK_BOX (self), NULL, NULL);

  self->session = sl_hold (self, session);
  self->range = sl_view_state_peek (session->view)->range;
  self->status = sl_wrapped (sl_label_new (_ ("Reading…"), "secondary"));

  g_autofree char *time = sl_range_describe (self->range);

  sl_section_add_line (&section, sl_label_new (_ ("Range"), "details-title"), NULL, NULL);
  sl_section_add_line (&section, sl_wrapped (sl_text_new (time, "secondary numeric")), NULL, NULL);
  return sl_box_add (self, self->status, NULL);
}

static void
sl_range_details_class_init (SlRangeDetailsClass *klass)
{
  GTK_WIDGET_CLASS (klass)->map = sl_range_details_map;
  GTK_WIDGET_CLASS (klass)->unmap = sl_range_details_unmap;
}

static void
sl_range_details_init (SlRangeDetails *self)
{
}
