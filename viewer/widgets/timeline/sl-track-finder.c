#include "widgets/timeline/sl-track-finder.h"

#include <glib/gi18n-lib.h>

#include "widgets/common/sl-section.h"
#include "widgets/common/sl-widget-utils.h"

#define MOST_ROWS 30

struct _SlTrackFinder
{
  GtkPopover parent_instance;
  SlSession *session;
  GtkEditable *entry;
  GtkListBox *list;
  guint32 rows[MOST_ROWS]; /* after these, the list may offer a search */
  guint n_rows;
};

G_DEFINE_FINAL_TYPE (SlTrackFinder, sl_track_finder, GTK_TYPE_POPOVER)

/* Tracks that share a row are in no table, so only a search finds one. */
static char *
make_query (SlTrackFinder *self)
{
  gboolean has_lives =
      (sl_store_get_format (sl_session_get_store (self->session))->kinds & SL_KIND_BIT (SL_KIND_LIFETIME)) != 0;

  return sl_filter_quote (has_lives ? "kind:goroutine track:" : "track:", gtk_editable_get_text (self->entry));
}

static void
on_pin_toggled (SlTrackFinder *self, GtkWidget *button)
{
  sl_marks_toggle_pin (self->session->marks, self->rows[gtk_list_box_row_get_index (GTK_LIST_BOX_ROW (
                                                 gtk_widget_get_ancestor (button, GTK_TYPE_LIST_BOX_ROW)))]);
}

static void
add_row (SlTrackFinder *self, guint32 row, const char *name, const char *group)
{
  GtkBox *box = sl_hbox_new (8, NULL);
  GtkWidget *pin = sl_icon_button_new (GTK_TYPE_TOGGLE_BUTTON, "view-pin-symbolic", _ ("Pin to the Top"));

  gtk_toggle_button_set_active (GTK_TOGGLE_BUTTON (pin),
                                sl_layout_is_pinned (sl_view_state_get_layout (self->session->view), row));
  g_signal_connect_swapped (pin, "toggled", G_CALLBACK (on_pin_toggled), self);
  sl_box_add (box, sl_shortened (sl_label_new (name, NULL), PANGO_ELLIPSIZE_END),
              sl_at_right (sl_shortened (sl_label_new (group, "secondary"), PANGO_ELLIPSIZE_START)), pin, NULL);
  gtk_list_box_append (self->list, GTK_WIDGET (box));
  self->rows[self->n_rows++] = row;
}

static void
update (SlTrackFinder *self)
{
  const SlLayout *layout = sl_view_state_get_layout (self->session->view);
  const char *text = gtk_editable_get_text (self->entry);
  g_autofree char *query = sl_filter_quote ("track:", text);
  g_autoptr (SlFilter) filter = sl_filter_parse (query, NULL, NULL);
  g_autofree char *offer = g_strdup_printf (_ ("Search all tracks for “%s”"), text);

  sl_list_box_empty (self->list);
  self->n_rows = 0;
  for (guint32 row = SL_MINIMAP_ROW + 1;
       filter != NULL && sl_layout_get_row (layout, row) != NULL && self->n_rows < MOST_ROWS; row++)
    {
      const char *group = sl_layout_get_group (layout, sl_layout_get_row (layout, row)->group)->name;
      g_autofree char *name = sl_layout_describe_row (layout, row);
      gboolean is_shared = sl_layout_get_row (layout, row)->n_tracks > 1; /* its name is a count */

      if (sl_filter_strike (filter, sl_filter_strike (filter, filter->of_type[SL_TERM_TRACK], NULL, group), NULL,
                            is_shared ? "" : name)
          == 0)
        add_row (self, row, name, group);
    }
  if (text[0] != '\0')
    gtk_list_box_append (self->list, sl_shortened (sl_label_new (offer, "secondary"), PANGO_ELLIPSIZE_END));
}

static void
choose (SlTrackFinder *self, guint index)
{
  g_autofree char *query = make_query (self);

  gtk_popover_popdown (GTK_POPOVER (self));
  if (index < self->n_rows)
    sl_selection_show_row (self->session->selection, self->rows[index]);
  else
    {
      sl_view_state_set_search (self->session->view, query);
      sl_searcher_step (self->session->searcher, 1);
    }
}

static void
on_row_activated (SlTrackFinder *self, GtkListBoxRow *row)
{
  choose (self, (guint) gtk_list_box_row_get_index (row));
}

static void
on_entered (SlTrackFinder *self)
{
  update (self);
  choose (self, 0);
}

static void
on_shown (SlTrackFinder *self)
{
  update (self);
  gtk_editable_select_region (self->entry, 0, -1);
  gtk_widget_grab_focus (GTK_WIDGET (self->entry));
}

GtkWidget *
sl_track_finder_new (SlSession *session)
{
  SlTrackFinder *self = g_object_new (SL_TYPE_TRACK_FINDER, "halign", GTK_ALIGN_START, "has-arrow", FALSE, NULL);
  GtkBox *box = g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 6, "width-request", 440,
                              "css-classes", (const char *[]){ "longest", NULL }, NULL);

  self->session = sl_hold (self, session);
  self->entry = g_object_new (GTK_TYPE_SEARCH_ENTRY, "placeholder-text", _ ("A track's name, number or group"), NULL);
  self->list = g_object_new (GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, NULL);
  sl_name_for_readers (self->entry, _ ("Find Track"));
  sl_box_add (box, self->entry, sl_scroller_new (GTK_WIDGET (self->list), 280), NULL);
  gtk_popover_set_child (GTK_POPOVER (self), GTK_WIDGET (box));
  g_signal_connect_swapped (self->entry, "search-changed", G_CALLBACK (update), self);
  g_signal_connect_swapped (self->entry, "activate", G_CALLBACK (on_entered), self);
  g_signal_connect_swapped (self->entry, "stop-search", G_CALLBACK (gtk_popover_popdown), self);
  g_signal_connect_swapped (self->list, "row-activated", G_CALLBACK (on_row_activated), self);
  g_signal_connect_after (self, "show", G_CALLBACK (on_shown), NULL);
  return GTK_WIDGET (self);
}

static void
sl_track_finder_class_init (SlTrackFinderClass *klass)
{
}

static void
sl_track_finder_init (SlTrackFinder *self)
{
}
