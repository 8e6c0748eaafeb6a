#include "widgets/overview/sl-trace-facts.h"

#include <glib/gi18n-lib.h>

#include "text/sl-humanize.h"
#include "widgets/common/sl-panel.h"
#include "widgets/common/sl-section.h"
#include "widgets/common/sl-widget-utils.h"

#define MOST_NAMED_FILES 4
#define MOST_PROCESSES 100

struct _SlTraceFacts
{
  GtkBox parent_instance;
  SlSession *session;
  GtkWidget *remark;
  AdwBin *summary;
  GtkBox *content; /* of all the details */
};

G_DEFINE_FINAL_TYPE (SlTraceFacts, sl_trace_facts, GTK_TYPE_BOX)

static void
add_summary_fact (GtkWidget *facts, const char *title, const char *text)
{
  GtkWidget *name = sl_text_new (title, "secondary"),
            *value = sl_shortened (sl_text_new (text, "numeric"), PANGO_ELLIPSIZE_MIDDLE);

  gtk_label_set_width_chars (GTK_LABEL (name), 10);
  gtk_label_set_max_width_chars (GTK_LABEL (value), 24);
  sl_facts_add (facts, name, value);
}

static void
summarize (SlTraceFacts *self)
{
  const SlDocumentState *known = sl_session_peek (self->session);
  const SlStoreStatus *status = &known->status;
  SlStore *store = sl_session_get_store (self->session);
  const SlFormat *format = sl_store_get_format (store);
  const SlProfile *profile = sl_store_get_profile (store);
  const GPtrArray *inputs = sl_document_get_inputs (self->session->document);
  GtkWidget *facts = sl_facts_new ();
  guint n_warnings = g_strv_length (known->warnings);
  g_autofree char *title = g_strstrip (g_strjoin (" ", format->texts.title, sl_store_get_version (store), NULL));
  g_autofree char *tracks = sl_layout_describe_tracks (sl_view_state_get_layout (self->session->view));
  g_autoptr (GDateTime) start =
      status->wall_clock != 0 ? g_date_time_new_from_unix_local (status->wall_clock / 1000000000) : NULL;
  g_autofree char *recorded = start != NULL ? g_date_time_format (start, "%F %T %Z") : NULL;

  if (inputs->len > MOST_NAMED_FILES)
    add_summary_fact (facts, _ ("Files"), sl_humanize_count (inputs->len).text);
  for (guint i = 0; i < inputs->len && inputs->len <= MOST_NAMED_FILES; i++)
    add_summary_fact (facts, _ ("File"), sl_input_get_name (inputs->pdata[i]));
  add_summary_fact (facts, _ ("Format"), title);
  if (recorded != NULL)
    add_summary_fact (facts, _ ("Recorded"), recorded);
  if (profile == NULL || status->duration > 0)
    add_summary_fact (
        facts, _ ("Duration"),
        sl_humanize_duration (profile != NULL ? status->duration : status->time.to - status->time.from).text);
  if (profile != NULL)
    add_summary_fact (facts, _ ("Records"), sl_humanize_count (profile->records.len).text);
  if (format->texts.unit_title != NULL)
    add_summary_fact (facts, _ (format->texts.unit_title), sl_humanize_count (status->n_units).text);
  if (profile == NULL)
    add_summary_fact (facts, _ ("Tracks"), tracks[0] != '\0' ? tracks : sl_humanize_count (status->n_tracks).text);
  if (sl_lod_tree_count_spans (known->lod_tree, SL_KIND_REGION) > 0)
    add_summary_fact (facts, _ ("Spans"),
                      sl_humanize_count (sl_lod_tree_count_spans (known->lod_tree, SL_KIND_REGION)).text);
  add_summary_fact (facts, _ ("Warnings"), n_warnings > 0 ? sl_humanize_count (n_warnings).text : _ ("None"));
  adw_bin_set_child (self->summary, facts);
  sl_label_set (self->remark, known->state != SL_READ_ALL ? _ ("as far as it has been read") : "");
}

/* All the details */

static SlSection
add_panel (SlTraceFacts *self, const char *title)
{
  return sl_section_new (self->content, title, NULL);
}

G_GNUC_PRINTF (3, 4) static void add_fact (SlSection *section, const char *title, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_autofree char *value = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  GtkWidget *label = sl_text_new (title, "secondary");

  g_object_set (label, "width-chars", 26, "max-width-chars", 26, "ellipsize", PANGO_ELLIPSIZE_END, "valign",
                GTK_ALIGN_START, NULL);
  sl_section_add_line (section, sl_pair_new (label, sl_wrapped (sl_text_new (value, "numeric"))), NULL, NULL);
}

static void
add_trace (SlTraceFacts *self, SlStore *store, const SlStoreStatus *status)
{
  SlSection section = sl_section_new (self->content, NULL, NULL);
  g_auto (GStrv) facts = sl_store_dup_facts (store);

  if (sl_store_get_profile (store) == NULL)
    add_fact (&section, _ ("Time"), _ ("From %s to %s"), sl_humanize_instant (status->time.from, 1000).text,
              sl_humanize_instant (status->time.to, 1000).text);
  if (status->n_subtraces == 1 && status->n_segments > 0 && sl_symbols_count (sl_store_get_symbols (store, 0)) > 0)
    add_fact (&section, _ ("Symbols"), "%s",
              sl_humanize_count (sl_symbols_count (sl_store_get_symbols (store, 0))).text);
  for (guint i = 0; status->n_subtraces > 1 && sl_store_get_profile (store) == NULL && i < status->n_subtraces; i++)
    {
      SlSubtrace file = sl_store_get_subtrace (store, i);

      add_fact (&section, file.name, _ ("Begins at %s, and lasts %s"), sl_humanize_duration (file.offset).text,
                sl_humanize_duration (sl_subtrace_get_duration (&file)).text);
    }
  for (char **fact = facts; *fact != NULL; fact += 2)
    add_fact (&section, fact[0], "%s", fact[1]);
}

static void
add_losses (SlTraceFacts *self, const SlStoreStatus *status)
{
  const SlDocumentState *known = sl_session_peek (self->session);
  SlSection section = add_panel (self, _ ("Losses and Warnings"));

  add_fact (&section, _ ("Lost events"), "%s",
            status->n_lost_events > 0 ? sl_humanize_count (status->n_lost_events).text
            : status->has_loss        ? _ ("None that can be counted")
                                      : _ ("None"));
  add_fact (&section, _ ("Cut off"), "%s", status->truncated ? _ ("Yes") : _ ("No"));
  for (char **warning = known->warnings; *warning != NULL; warning++)
    sl_section_add_line (&section, sl_wrapped (sl_text_new (*warning, NULL)), NULL, NULL);
}

static void
add_processes (SlTraceFacts *self, SlStore *store)
{
  const SlLayout *layout = sl_view_state_get_layout (self->session->view);
  g_auto (SlIdMap) seen = { 0 };
  SlSection section = { 0 };
  const SlRow *row;

  for (guint32 number = SL_MINIMAP_ROW + 1; (row = sl_layout_get_row (layout, number)) != NULL; number++)
    {
      const SlTrackType *type = sl_layout_get_type (layout, number);

      if (!type->has_process || sl_id_map_get (&seen, row->group) != SL_NONE)
        continue;
      *sl_id_map_put (&seen, row->group) = number;
      if (seen.len > MOST_PROCESSES)
        continue;

      const SlGroup *group = sl_layout_get_group (layout, row->group);
      const char *name = sl_symbols_find_process (
          sl_store_get_symbols (store, sl_store_get_subtrace (store, row->subtrace).first_segment),
          (guint32) (row->first_id >> 32));

      if (section.grid == NULL)
        section = add_panel (self, _ ("Processes"));
      add_fact (&section, group->name, "%s%s%s %s", name != NULL ? name : "", name != NULL ? " · " : "",
                sl_humanize_count (group->n_tracks).text,
                g_dngettext (GETTEXT_PACKAGE, type->singular, type->plural, group->n_tracks));
    }
  sl_section_add_remainder (&section, MIN (seen.len, MOST_PROCESSES), seen.len);
}

static void
add_cache (SlTraceFacts *self, SlStore *store, const SlStoreStatus *status)
{
  g_autoptr (GArray) states = sl_store_dup_segment_states (store);
  g_autofree char *used = g_format_size (status->cache_used), *budget = g_format_size (status->cache_budget);
  SlSection section = add_panel (self, _ ("Memory"));
  guint n_decoded = 0, n_flushes = 0;

  if (status->is_in_memory)
    {
      sl_section_add_line (
          &section, sl_wrapped (sl_text_new (_ ("A trace of this format is read whole, and stays in memory."), NULL)),
          NULL, NULL);
      return;
    }
  for (guint i = 0; i < states->len; i++)
    {
      n_decoded += g_array_index (states, SlSegmentState, i).is_decoded;
      n_flushes += g_array_index (states, SlSegmentState, i).follows_flush;
    }
  if (status->has_index)
    add_fact (&section, _ ("Index"), "%s",
              status->is_restored ? _ ("Kept from an earlier opening") : _ ("Made in this opening"));
  add_fact (&section, _ ("Cache"), _ ("%s of %s"), used, budget);
  if (states->len > 0)
    add_fact (&section, _ ("Decoded now"), _ ("%s of %s parts, green on the minimap"),
              sl_humanize_count (n_decoded).text, sl_humanize_count (states->len).text);
  add_fact (&section, _ ("Decodings for views"), "%s", sl_humanize_count (status->n_decoded).text);
  if (sl_store_get_format (store)->has_late_symbols)
    add_fact (&section, _ ("Flushes of metadata"), "%s", sl_humanize_count (n_flushes).text);
}

static void
rebuild (SlTraceFacts *self)
{
  const SlDocumentState *known = sl_session_peek (self->session);
  SlStore *store = sl_lod_tree_get_store (known->lod_tree);
  SlStoreStatus status = sl_store_get_status (store);
  if (!gtk_widget_get_mapped (GTK_WIDGET (self->content)))
    return;
  sl_box_empty (self->content);
  add_trace (self, store, &status);
  add_losses (self, &status);
  add_processes (self, store);
  add_cache (self, store, &status);
}

static void
on_document_changed (SlTraceFacts *self)
{
  if (gtk_widget_get_mapped (GTK_WIDGET (self)))
    summarize (self);
}

static void
toggle (SlTraceFacts *self, GtkButton *link)
{
  gboolean is_shown = !gtk_widget_get_visible (GTK_WIDGET (self->content));

  gtk_widget_set_visible (GTK_WIDGET (self->content), is_shown);
  gtk_button_set_label (link, is_shown ? _ ("Fewer Details") : _ ("All Details"));
}

GtkWidget *
sl_trace_facts_new (SlSession *session)
{
  SlTraceFacts *self = g_object_new (SL_TYPE_TRACE_FACTS, "vexpand", FALSE, NULL);
  SlPanel panel = sl_panel_fill (self, _ ("About this trace"), GTK_WIDGET (self->summary = ADW_BIN (adw_bin_new ())));

  self->session = sl_hold (self, session);
  self->remark = panel.remark;
  sl_box_add (self, self->content = sl_vbox_new (16, "trace-facts"), NULL);
  gtk_widget_set_visible (GTK_WIDGET (self->content), FALSE);
  sl_box_add (panel.controls, sl_link_button_new (_ ("All Details"), G_CALLBACK (toggle), self), NULL);
  g_signal_connect_object (session->document, "changed", G_CALLBACK (on_document_changed), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (session->document, "cache-changed", G_CALLBACK (rebuild), self, G_CONNECT_SWAPPED);
  g_signal_connect_after (self, "map", G_CALLBACK (summarize), NULL);
  g_signal_connect_object (self->content, "map", G_CALLBACK (rebuild), self, G_CONNECT_SWAPPED | G_CONNECT_AFTER);
  return GTK_WIDGET (self);
}

static void
sl_trace_facts_class_init (SlTraceFactsClass *klass)
{
}

static void
sl_trace_facts_init (SlTraceFacts *self)
{
}
