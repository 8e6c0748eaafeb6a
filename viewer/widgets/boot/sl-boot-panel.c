#include "widgets/boot/sl-boot-panel.h"

#include <glib/gi18n-lib.h>

#include "analysis/stats/sl-boot-saving.h"
#include "analysis/stats/sl-boot-stats.h"
#include "session/sl-job.h"
#include "text/sl-humanize.h"
#include "widgets/common/sl-widget-utils.h"
#include "widgets/table/sl-stats-table.h"

/* In a narrower panel the callers take the histograms' place too. */
#define LEAST_ROOMY_WIDTH 1240

struct _SlBootPanel
{
  AdwBin parent_instance;

  SlSession *session;
  SlRange counted; /* by the figures that are shown, or on their way */
  char *callee;    /* likewise */
  SlJob naming;
  SlJob calling;

  SlStatsTable *names, *callers;
  GtkWidget *scope, *saving, *callers_title;
  GtkToggleButton *callers_button;
};

G_DEFINE_FINAL_TYPE (SlBootPanel, sl_boot_panel, ADW_TYPE_BIN)

typedef struct
{
  SlBoot *boot;
  SlRange counted;
  char *callee; /* NULL to ask for all names */
  SlStats *stats;
} Request;

static void
request_free (gpointer data)
{
  Request *request = data;

  g_clear_pointer (&request->stats, sl_stats_unref);
  sl_boot_unref (request->boot);
  g_free (request->callee);
  g_free (request);
}

static gboolean
run_request (SlJobRun *run, gpointer data, GCancellable *cancellable, GError **error)
{
  Request *request = data;

  request->stats = request->callee != NULL ? sl_boot_stats_callers (request->boot, request->counted, request->callee)
                                           : sl_boot_stats_names (request->boot, request->counted);
  return TRUE;
}

static void
ask (SlBootPanel *self, SlJob *job, const char *callee, SlJobCallback done)
{
  Request request = { sl_boot_ref (sl_session_peek (self->session)->boot), self->counted, g_strdup (callee), NULL };

  sl_job_start (job, run_request, done, self, g_memdup2 (&request, sizeof request), request_free);
}

/* Callers */

static void
on_callers (gpointer owner, gpointer data, const GError *error)
{
  SlBootPanel *self = owner;
  const Request *request = data;
  g_autofree char *title = g_strdup_printf (_ ("Callers of %s"), request->callee);

  sl_label_set (self->callers_title, title);
  sl_stats_table_set_stats (self->callers, request->stats);
}

static void
show_callers (SlBootPanel *self)
{
  const SlStatsRow *row =
      gtk_toggle_button_get_active (self->callers_button) ? sl_stats_table_get_selected (self->names) : NULL;

  if (row != NULL && g_strcmp0 (self->callee, row->keys[0]) == 0)
    return;
  g_free (self->callee);
  self->callee = row != NULL ? g_strdup (row->keys[0]) : NULL;
  if (row != NULL)
    {
      ask (self, &self->calling, self->callee, on_callers);
      return;
    }
  sl_job_cancel (&self->calling);
  sl_label_set (self->callers_title, _ ("Select a name to see its callers"));
  sl_stats_table_set_stats (self->callers, NULL);
}

static void
on_callers_toggled (SlBootPanel *self)
{
  gboolean is_alone = !gtk_toggle_button_get_active (self->callers_button);
  gboolean has_room = is_alone || gtk_widget_get_width (GTK_WIDGET (self)) >= LEAST_ROOMY_WIDTH;

  sl_stats_table_show_column (self->names, SL_COLUMN_KIND, is_alone);
  sl_stats_table_show_column (self->names, SL_COLUMN_BAR, is_alone);
  sl_stats_table_show_column (self->names, SL_COLUMN_HISTOGRAM, has_room);
  show_callers (self);
}

/* Names */

/* Self times never overlap, so they can be added. The boot may then wait for something else, so their sum is a bound.
 */
static void
show_saving (SlBootPanel *self)
{
  g_autoptr (GPtrArray) rows = sl_stats_table_list_ticked (self->names, NULL);
  SlBootSaving saving = sl_boot_estimate_saving (sl_session_peek (self->session)->boot,
                                                 (const SlStatsRow *const *) rows->pdata, rows->len);
  g_autofree char *limit = saving.limit != NULL ? sl_text_brief (saving.limit, 60) : NULL;
  g_autofree char *sum = g_markup_printf_escaped (
      saving.is_modelled ? g_dngettext (GETTEXT_PACKAGE, "%u row ticked: saves about <b>%s</b> (%s)",
                                        "%u rows ticked: saves about <b>%s</b> (%s)", rows->len)
                         : g_dngettext (GETTEXT_PACKAGE, "%u row ticked: saves at most <b>%s</b> (%s)",
                                        "%u rows ticked: saves at most <b>%s</b> (%s)", rows->len),
      rows->len, sl_humanize_duration (saving.ns).text,
      sl_humanize_share ((double) saving.ns, (double) sl_stats_table_get_self_ns (self->names)).text);
  g_autofree char *rest = limit != NULL ? g_markup_printf_escaped (_ (", and then %s is the limit"), limit) : NULL;
  g_autofree char *markup = rows->len == 0 ? g_markup_escape_text (_ ("Tick rows to see what they would save"), -1)
                                           : g_strconcat (sum, rest, NULL);

  gtk_label_set_markup (GTK_LABEL (self->saving), markup);
}

static void
on_chosen (SlBootPanel *self)
{
  show_saving (self);
  show_callers (self);
}

static void
follow_selection (SlBootPanel *self)
{
  const SlDetails *details = sl_selection_get_details (self->session->selection);

  if (details != NULL || sl_view_state_peek (self->session->view)->selection.row == SL_NONE)
    sl_stats_table_select (self->names, details != NULL ? details->callsite->name : NULL);
}

static void
on_names (gpointer owner, gpointer data, const GError *error)
{
  SlBootPanel *self = owner;
  const Request *request = data;
  gboolean has_range = !sl_range_is_empty (sl_view_state_peek (self->session->view)->range);
  SlHumanized length = sl_humanize_duration (request->counted.to - request->counted.from);
  g_autofree char *scope = request->stats->rows->len == 0
                               ? g_strdup (has_range ? _ ("none of it is in the range") : _ ("this trace has none"))
                               : g_strdup_printf (has_range ? _ ("%s, in the range") : "%s", length.text);

  sl_label_set (self->scope, scope);
  g_clear_pointer (&self->callee, g_free);
  sl_stats_table_set_stats (self->names, request->stats);
}

static void
on_view_changed (SlBootPanel *self)
{
  SlRange counted = sl_view_state_get_counted (self->session->view);

  if (sl_range_equal (counted, self->counted))
    return;
  self->counted = counted;
  ask (self, &self->naming, NULL, on_names);
}

static void
on_picked (SlBootPanel *self, SlStatsTable *table)
{
  SlSpanRef span = sl_stats_table_get_selected (table)->longest;

  if (span.row != SL_NONE)
    sl_selection_point_out (self->session->selection, &span);
}

static void
on_activated (SlBootPanel *self, SlStatsTable *table)
{
  SlSpanRef span = sl_stats_table_get_selected (table)->longest;

  if (span.row != SL_NONE)
    sl_selection_show (self->session->selection, &span);
}

GtkWidget *
sl_boot_panel_new (SlSession *session)
{
  SlBootPanel *self = g_object_new (SL_TYPE_BOOT_PANEL, NULL);

  self->session = sl_hold (self, session);
  sl_view_state_watch (session->view, "range boot-end shows-firmware", G_CALLBACK (on_view_changed), self,
                       G_CONNECT_DEFAULT);
  g_signal_connect_object (session->selection, "changed", G_CALLBACK (follow_selection), self, G_CONNECT_SWAPPED);
  on_view_changed (self);
  on_chosen (self);
  return GTK_WIDGET (self);
}

static void
sl_boot_panel_dispose (GObject *object)
{
  SlBootPanel *self = SL_BOOT_PANEL (object);

  sl_job_cancel (&self->naming);
  sl_job_cancel (&self->calling);
  g_clear_pointer (&self->callee, g_free);
  G_OBJECT_CLASS (sl_boot_panel_parent_class)->dispose (object);
}

static void
sl_boot_panel_class_init (SlBootPanelClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = sl_boot_panel_dispose;
  g_type_ensure (SL_TYPE_STATS_TABLE);
  gtk_widget_class_set_template_from_resource (widget_class, "/org/spanlight/Spanlight/sl-boot-panel.ui");
  gtk_widget_class_bind_template_child (widget_class, SlBootPanel, names);
  gtk_widget_class_bind_template_child (widget_class, SlBootPanel, callers);
  gtk_widget_class_bind_template_child (widget_class, SlBootPanel, scope);
  gtk_widget_class_bind_template_child (widget_class, SlBootPanel, saving);
  gtk_widget_class_bind_template_child (widget_class, SlBootPanel, callers_title);
  gtk_widget_class_bind_template_child (widget_class, SlBootPanel, callers_button);
  gtk_widget_class_bind_template_callback (widget_class, on_callers_toggled);
  gtk_widget_class_bind_template_callback (widget_class, on_chosen);
  gtk_widget_class_bind_template_callback (widget_class, on_picked);
  gtk_widget_class_bind_template_callback (widget_class, on_activated);
}

static void
sl_boot_panel_init (SlBootPanel *self)
{
  static const SlTableStyle names = { { SL_COLUMN_TICKED_KEY, SL_COLUMN_KIND, SL_COLUMN_SELF, SL_COLUMN_SHARE,
                                        SL_COLUMN_BAR, SL_COLUMN_TOTAL, SL_COLUMN_CALLS, SL_COLUMN_LONGEST,
                                        SL_COLUMN_HISTOGRAM },
                                      SL_COLUMN_SELF };
  static const SlTableStyle callers = { { SL_COLUMN_KEY, SL_COLUMN_SELF, SL_COLUMN_TOTAL, SL_COLUMN_CALLS },
                                        SL_COLUMN_SELF };

  self->counted = SL_RANGE_EMPTY;
  gtk_widget_init_template (GTK_WIDGET (self));
  sl_stats_table_setup (self->names, &names);
  sl_stats_table_setup (self->callers, &callers);
  sl_name_for_readers (self->names, _ ("Self time on the boot path"));
  sl_name_for_readers (self->callers, _ ("Callers"));
}
