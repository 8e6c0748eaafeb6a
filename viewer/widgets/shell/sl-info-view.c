#include "widgets/shell/sl-info-view.h"

#include <glib/gi18n-lib.h>

#include "text/sl-humanize.h"
#include "widgets/common/sl-section.h"
#include "widgets/common/sl-widget-utils.h"

#define MOST_PROCESSES 100

struct _SlInfoView
{
  AdwBin parent_instance;

  SlSession *session;
  GtkBox *content;
};

G_DEFINE_FINAL_TYPE (SlInfoView, sl_info_view, ADW_TYPE_BIN)

static SlSection
add_panel (SlInfoView *self, const char *title, const char *remark)
{
  SlSection section = sl_section_new (self->content, title, remark);

  gtk_widget_add_css_class (GTK_WIDGET (section.grid), "panel");
  gtk_grid_set_row_spacing (section.grid, 6);
  return section;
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
add_trace (SlInfoView *self, SlStore *store, const SlStoreStatus *status, const char *caveat)
{
  const SlFormat *format = sl_store_get_format (store);
  const char *version = sl_store_get_version (store);
  const SlProfile *profile = sl_store_get_profile (store);
  const GPtrArray *inputs = sl_document_get_inputs (self->session->document);
  SlSection section = add_panel (self, _ ("Trace"), caveat);
  g_auto (GStrv) facts = sl_store_dup_facts (store);
  g_autofree char *tracks = sl_layout_describe_tracks (sl_view_state_get_layout (self->session->view));
  g_autoptr (GDateTime) start =
      status->wall_clock != 0 ? g_date_time_new_from_unix_local (status->wall_clock / 1000000000) : NULL;
  g_autofree char *recorded = start != NULL ? g_date_time_format (start, "%F %T %Z") : NULL;

  for (guint i = 0; i < inputs->len; i++)
    add_fact (&section, _ ("File"), "%s", sl_input_get_name (inputs->pdata[i]));
  add_fact (&section, _ ("Format"), "%s%s%s", format->texts.title, version[0] != '\0' ? " " : "", version);
  if (recorded != NULL)
    add_fact (&section, _ ("Recorded"), "%s", recorded);
  if (profile != NULL && status->duration > 0)
    add_fact (&section, _ ("Duration"), "%s", sl_humanize_duration (status->duration).text);
  if (profile != NULL)
    add_fact (&section, _ ("Records"), "%s", sl_humanize_count (profile->records.len).text);
  else
    add_fact (&section, _ ("Duration"), _ ("%s, from %s to %s"),
              sl_humanize_duration (status->time.to - status->time.from).text,
              sl_humanize_instant (status->time.from, 1000).text, sl_humanize_instant (status->time.to, 1000).text);
  if (format->texts.unit_title != NULL)
    add_fact (&section, _ (format->texts.unit_title), "%s", sl_humanize_count (status->n_units).text);
  if (profile == NULL)
    add_fact (&section, _ ("Tracks"), "%s", tracks[0] != '\0' ? tracks : sl_humanize_count (status->n_tracks).text);
  if (sl_symbols_count (sl_store_get_symbols (store)) > 0)
    add_fact (&section, _ ("Symbols"), "%s", sl_humanize_count (sl_symbols_count (sl_store_get_symbols (store))).text);
  for (char **fact = facts; *fact != NULL; fact += 2)
    add_fact (&section, fact[0], "%s", fact[1]);
}

static void
add_losses (SlInfoView *self, const SlStoreStatus *status, const char *caveat)
{
  const SlDocumentState *known = sl_session_peek (self->session);
  SlSection section = add_panel (self, _ ("Losses and Warnings"), caveat);

  add_fact (&section, _ ("Lost events"), "%s",
            status->n_lost_events > 0 ? sl_humanize_count (status->n_lost_events).text
            : status->has_loss        ? _ ("None that can be counted")
                                      : _ ("None"));
  add_fact (&section, _ ("Cut off"), "%s", status->truncated ? _ ("Yes") : _ ("No"));
  for (char **warning = known->warnings; *warning != NULL; warning++)
    sl_section_add_line (&section, sl_wrapped (sl_text_new (*warning, NULL)), NULL, NULL);
}

static void
add_processes (SlInfoView *self, SlStore *store, const char *caveat)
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
      const char *name = sl_symbols_find_process (sl_store_get_symbols (store), (guint32) (row->first_id >> 32));

      if (section.grid == NULL)
        section = add_panel (self, _ ("Processes"), caveat);
      add_fact (&section, group->name, "%s%s%s %s", name != NULL ? name : "", name != NULL ? " · " : "",
                sl_humanize_count (group->n_tracks).text,
                g_dngettext (GETTEXT_PACKAGE, type->singular, type->plural, group->n_tracks));
    }
  sl_section_add_remainder (&section, MIN (seen.len, MOST_PROCESSES), seen.len);
}

static void
add_cache (SlInfoView *self, SlStore *store, const SlStoreStatus *status)
{
  g_autoptr (GArray) states = sl_store_dup_segment_states (store);
  g_autofree char *used = g_format_size (status->cache_used), *budget = g_format_size (status->cache_budget);
  SlSection section = add_panel (self, _ ("Memory"), NULL);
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
rebuild (SlInfoView *self)
{
  const SlDocumentState *known = sl_session_peek (self->session);
  SlStore *store = sl_lod_tree_get_store (known->lod_tree);
  SlStoreStatus status = sl_store_get_status (store);
  const char *caveat = known->state != SL_READ_ALL ? _ ("as far as it has been read") : NULL;

  if (!gtk_widget_get_mapped (GTK_WIDGET (self)))
    return;
  sl_box_empty (self->content);
  add_trace (self, store, &status, caveat);
  add_losses (self, &status, caveat);
  add_processes (self, store, caveat);
  add_cache (self, store, &status);
}

GtkWidget *
sl_info_view_new (SlSession *session)
{
  SlInfoView *self = g_object_new (SL_TYPE_INFO_VIEW, NULL);

  self->session = sl_hold (self, session);
  g_signal_connect_object (session->document, "cache-changed", G_CALLBACK (rebuild), self, G_CONNECT_SWAPPED);
  g_signal_connect_after (self, "map", G_CALLBACK (rebuild), NULL);
  return GTK_WIDGET (self);
}

static gboolean
sl_info_view_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (adw_bin_get_child (ADW_BIN (widget)));
}

static void
sl_info_view_class_init (SlInfoViewClass *klass)
{
  GTK_WIDGET_CLASS (klass)->grab_focus = sl_info_view_grab_focus;
}

static void
sl_info_view_init (SlInfoView *self)
{
  self->content = sl_vbox_new (12, "trace-info");
  adw_bin_set_child (ADW_BIN (self),
                     g_object_new (GTK_TYPE_SCROLLED_WINDOW, "hscrollbar-policy", GTK_POLICY_NEVER, "child",
                                   g_object_new (ADW_TYPE_CLAMP, "maximum-size", 760, "tightening-threshold", 760,
                                                 "child", self->content, NULL),
                                   NULL));
}
