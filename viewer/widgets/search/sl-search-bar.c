#include "widgets/search/sl-search-bar.h"

#include <glib/gi18n-lib.h>

#include "text/sl-humanize.h"
#include "widgets/common/sl-widget-utils.h"

struct _SlSearchBar
{
  GtkBox parent_instance;
  SlSession *session;
  GtkWidget *list;
  gboolean is_begun; /* and still empty */
  GtkSearchEntry *entry;
  GtkWidget *status, *events_button, *steps, *only_button, *list_button;
};

G_DEFINE_FINAL_TYPE (SlSearchBar, sl_search_bar, GTK_TYPE_BOX)

/* Any entry */

static void
commit (GtkEditable *entry, SlSession *session)
{
  sl_view_state_set_search (session->view, gtk_editable_get_text (entry));
}

/* The entry lags behind the keys, so it only takes a query that has changed since it last looked. */
static void
follow (GtkEditable *entry)
{
  SlSession *session = g_object_get_data (G_OBJECT (entry), "session");
  const char *text = sl_view_state_peek (session->view)->search;
  SlRange place = sl_searcher_peek (session->searcher)->fault_place;
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();

  if (text != g_object_get_data (G_OBJECT (entry), "query") && g_strcmp0 (text, gtk_editable_get_text (entry)) != 0)
    {
      /* It is emptied on the way, and would ask at once for no search. */
      g_signal_handlers_block_by_func (entry, commit, session);
      gtk_editable_set_text (entry, text != NULL ? text : "");
      g_signal_handlers_unblock_by_func (entry, commit, session);
    }
  g_object_set_data (G_OBJECT (entry), "query", (gpointer) text);

  if (!sl_range_is_empty (place))
    {
      PangoAttribute *squiggle = pango_attr_underline_new (PANGO_UNDERLINE_ERROR);

      squiggle->start_index = (guint) place.from;
      squiggle->end_index = (guint) place.to;
      pango_attr_list_insert (attributes, squiggle);
    }
  gtk_text_set_attributes (GTK_TEXT (gtk_editable_get_delegate (entry)), attributes);
  sl_widget_set_class (GTK_WIDGET (entry), "error", sl_searcher_peek (session->searcher)->fault != NULL);
}

void
sl_search_entry_share (GtkSearchEntry *entry, SlSession *session)
{
  g_object_set_data (G_OBJECT (entry), "session", session);
  follow (GTK_EDITABLE (entry));
  g_signal_connect_object (entry, "search-changed", G_CALLBACK (commit), session, 0);
  g_signal_connect_object (session->searcher, "changed", G_CALLBACK (follow), entry, G_CONNECT_SWAPPED);
}

/* The bar */

static char *
describe_matches (const SlSearchResults *found, SlStore *store)
{
  guint64 count = found->search != NULL ? found->search->count : 0;
  g_autofree char *tally =
      found->current != SL_NONE
          ? g_strdup_printf (_ ("%s of %s"), sl_humanize_count (found->page->n_before + found->current + 1).text,
                             sl_humanize_count (count).text)
          : g_strdup_printf (g_dngettext (GETTEXT_PACKAGE, "%s match", "%s matches", count),
                             sl_humanize_count (count).text);

  g_autofree char *until = found->frontier > 0 ? sl_describe_frontier (store, found->frontier) : NULL;

  if (until != NULL)
    return g_strjoin (" · ", tally, until, NULL);
  if (found->is_done && count == 0)
    return g_strdup (found->n_events > 0 ? _ ("Only events match") : _ ("No span matches"));
  if (found->is_done)
    return g_steal_pointer (&tally);
  return found->fraction >= 0
             ? g_strdup_printf (_ ("%s so far · %d%% searched"), tally, (int) MIN (found->fraction * 100, 99))
             : g_strdup_printf (_ ("%s so far"), tally);
}

static char *
describe (SlSearchBar *self)
{
  const SlSearchResults *found = sl_searcher_peek (self->session->searcher);
  SlPage page = sl_view_state_peek (self->session->view)->page;

  if (found->fault != NULL)
    return g_strdup (found->fault);
  if (found->filter == NULL)
    return g_strdup (_ ("text, /regex/, dur>5ms, workload:X, track:X, KEY=VALUE, kind:wait"));
  if (page == SL_PAGE_TIMELINE)
    return describe_matches (found, sl_session_get_store (self->session));
  if (page == SL_PAGE_EVENTS)
    return g_strdup (sl_filter_is_for_spans (found->filter) ? _ ("Only spans have dur, workload:, kind: and task:")
                                                            : _ ("Only events that match are listed"));
  if (sl_store_get_profile (sl_session_get_store (self->session)) != NULL
      || (page == SL_PAGE_COMPARE && sl_session_peek (self->session)->boot != NULL))
    return g_strdup (_ ("The search does not change these figures"));
  return g_strdup (_ ("Only spans that match are counted"));
}

static void
update (SlSearchBar *self)
{
  const SlSearchResults *found = sl_searcher_peek (self->session->searcher);
  const SlViewValues *values = sl_view_state_peek (self->session->view);
  gboolean is_timeline = values->page == SL_PAGE_TIMELINE;
  g_autofree char *status = describe (self);
  g_autofree char *events = g_strdup_printf (g_dngettext (GETTEXT_PACKAGE, "%s Event", "%s Events", found->n_events),
                                             sl_humanize_count (found->n_events).text);

  self->is_begun = (self->is_begun && values->search == NULL) || gtk_widget_get_focus_child (GTK_WIDGET (self)) != NULL;

  /* The flame graph has an entry of its own. */
  gtk_widget_set_visible (GTK_WIDGET (self), (values->search != NULL || self->is_begun) && values->page != SL_PAGE_FLAME
                                                 && values->page != SL_PAGE_OVERVIEW);
  sl_label_set (self->status, status);
  gtk_widget_set_css_classes (
      self->status,
      (const char *[]){ "numeric",
                        found->fault != NULL || (is_timeline && found->filter != NULL && !found->is_done) ? "partial"
                                                                                                          : "secondary",
                        NULL });
  gtk_button_set_label (GTK_BUTTON (self->events_button), events);
  gtk_widget_set_visible (self->events_button, is_timeline && found->n_events > 0);
  gtk_widget_set_visible (self->steps, is_timeline);
  gtk_widget_set_visible (self->only_button, is_timeline);
  gtk_widget_set_visible (self->list_button, is_timeline);
  gtk_widget_set_visible (self->list, is_timeline && found->filter != NULL
                                          && !(found->is_done && found->search->count == 0)
                                          && gtk_toggle_button_get_active (GTK_TOGGLE_BUTTON (self->list_button)));
}

void
sl_search_bar_begin (SlSearchBar *self)
{
  self->is_begun = TRUE;
  update (self);
  gtk_editable_select_region (GTK_EDITABLE (self->entry), 0, -1);
  gtk_widget_grab_focus (GTK_WIDGET (self->entry));
}

static void
end (SlSearchBar *self)
{
  gtk_widget_activate_action (GTK_WIDGET (self), "view.focus-page", NULL);
  gtk_editable_set_text (GTK_EDITABLE (self->entry), "");
  sl_view_state_set_search (self->session->view, "");
  self->is_begun = FALSE;
  gtk_widget_set_visible (GTK_WIDGET (self), FALSE);
}

static void
step (GtkWidget *widget, const char *action, GVariant *direction)
{
  SlSearchBar *self = SL_SEARCH_BAR (widget);

  commit (GTK_EDITABLE (self->entry), self->session);
  if (sl_view_state_peek (self->session->view)->page == SL_PAGE_TIMELINE)
    sl_searcher_step (self->session->searcher, g_variant_get_int32 (direction));
  else
    gtk_widget_activate_action (widget, "view.focus-page", NULL);
}

static void
on_activated (GtkWidget *self)
{
  gtk_widget_activate_action (self, "search.step", "i", 1);
}

SlSearchBar *
sl_search_bar_new (SlSession *session, GtkWidget *list, gboolean has_room)
{
  SlSearchBar *self = g_object_new (SL_TYPE_SEARCH_BAR, NULL);

  self->session = sl_hold (self, session);
  self->list = list;
  gtk_toggle_button_set_active (GTK_TOGGLE_BUTTON (self->list_button), has_room);
  sl_search_entry_share (self->entry, session);
  g_signal_connect_object (session->searcher, "changed", G_CALLBACK (update), self, G_CONNECT_SWAPPED);
  sl_view_state_watch (session->view, "page search", G_CALLBACK (update), self, G_CONNECT_DEFAULT);
  update (self);
  return self;
}

static void
sl_search_bar_class_init (SlSearchBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_install_action (widget_class, "search.step", "i", step);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Return, GDK_SHIFT_MASK, "search.step", "i", -1);
  gtk_widget_class_set_template_from_resource (widget_class, "/org/spanlight/Spanlight/sl-search-bar.ui");
  gtk_widget_class_bind_template_child (widget_class, SlSearchBar, entry);
  gtk_widget_class_bind_template_child (widget_class, SlSearchBar, events_button);
  gtk_widget_class_bind_template_child (widget_class, SlSearchBar, steps);
  gtk_widget_class_bind_template_child (widget_class, SlSearchBar, only_button);
  gtk_widget_class_bind_template_child (widget_class, SlSearchBar, list_button);
  gtk_widget_class_bind_template_callback (widget_class, on_activated);
  gtk_widget_class_bind_template_callback (widget_class, update);
  gtk_widget_class_bind_template_callback (widget_class, end);
}

static void
make_syntax (GtkMenuButton *button, gpointer unused)
{
  static const char *const terms[][2] = {
    { "read  \"cache miss\"", N_ ("The name contains this text") },
    { "/^storage\\./", N_ ("The name matches this regular expression") },
    { "dur>5ms  dur<1s", N_ ("The span is longer or shorter than this") },
    { "workload:checkout", N_ ("It belongs to this workload") },
    { "track:23", N_ ("It is on this thread or goroutine") },
    { "file:n2", N_ ("It is in this one of several files") },
    { "tenant=acme", N_ ("It has this label or field") },
    { "stack:lookup", N_ ("Its stack has this function") },
    { "kind:wait", N_ ("It is of this kind, such as wait, task or gc") },
  };
  GtkGrid *grid = gtk_menu_button_get_popover (button) == NULL
                      ? g_object_new (GTK_TYPE_GRID, "row-spacing", 4, "column-spacing", 18, NULL)
                      : NULL;

  if (grid == NULL)
    return;
  gtk_grid_attach (grid, sl_label_new (_ ("Put spaces between the terms. A match must meet all of them."), "secondary"),
                   0, -1, 2, 1);
  for (int i = 0; i < (int) G_N_ELEMENTS (terms); i++)
    {
      gtk_grid_attach (grid, sl_label_new (terms[i][0], "monospace"), 0, i, 1, 1);
      gtk_grid_attach (grid, sl_label_new (_ (terms[i][1]), NULL), 1, i, 1, 1);
    }
  gtk_menu_button_set_popover (button, g_object_new (GTK_TYPE_POPOVER, "child", grid, NULL));
}

static void
sl_search_bar_init (SlSearchBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->status = sl_cell_label_new (NULL, PANGO_ELLIPSIZE_END);
  gtk_box_insert_child_after (GTK_BOX (self), self->status, self->steps);

  GtkWidget *syntax =
      g_object_new (GTK_TYPE_MENU_BUTTON, "label", _ ("Syntax"), "has-frame", FALSE, "valign", GTK_ALIGN_CENTER, NULL);

  gtk_menu_button_set_create_popup_func (GTK_MENU_BUTTON (syntax), make_syntax, NULL, NULL);
  gtk_box_insert_child_after (GTK_BOX (self), syntax, self->status);
}
