#include "widgets/search/sl-match-list.h"

#include <glib/gi18n-lib.h>

#include "analysis/stats/sl-stats.h"
#include "widgets/common/sl-widget-utils.h"
#include "widgets/table/sl-table-view.h"

#define HEIGHT 150

enum
{
  NUMBER,
  NAME,
  TRACK,
  START,
  DURATION
};

struct _SlMatchList
{
  GtkBox parent_instance;
  SlSession *session;
  const SlSearchPage *page; /* only to tell when it has changed */
  SlTableView *table;
  GtkWidget *earlier, *later;
};

G_DEFINE_FINAL_TYPE (SlMatchList, sl_match_list, GTK_TYPE_BOX)

static void
fill_cell (gconstpointer data, guint row, int id, SlCell *cell)
{
  const SlSearchPage *page = sl_searcher_peek (((const SlMatchList *) data)->session->searcher)->page;

  if (page == NULL || row >= page->matches.len)
    return;

  const SlMatch *match = &page->matches.at[row];
  const SlSpanRef *place = &match->key.place;

  if (id == NUMBER)
    sl_cell_set_count (cell, page->n_before + row + 1);
  else if (id == NAME || id == TRACK)
    cell->text = id == NAME ? sl_key_or_none (match->name) : match->track;
  else if (id == START && !(match->flags & SL_SPAN_NO_START))
    sl_cell_print (cell, (double) place->start, "%s", sl_humanize_instant (place->start, 1000).text);
  else if (id == DURATION && sl_lane_get_kind (place->lane) != SL_KIND_EVENT)
    sl_cell_print (cell, match->flags != 0 ? NAN : (double) (place->end - place->start), "%s%s",
                   match->flags != 0 ? "≥ " : "", sl_humanize_duration (place->end - place->start).text);
}

static void
update (SlMatchList *self)
{
  const SlSearchResults *found = sl_searcher_peek (self->session->searcher);
  const SlSearchPage *page = found->page;
  SlTable table = { fill_cell, self, page != NULL ? page->matches.len : 0 };

  gtk_widget_set_sensitive (self->earlier, page != NULL && page->n_before > 0);
  gtk_widget_set_sensitive (self->later, page != NULL && page->n_before + page->matches.len < found->search->count);
  sl_table_add_column (&table, (SlTableColumn){ _ ("Match"), NULL, NUMBER, SL_SHOWS_NUMBER });
  sl_table_add_column (&table, (SlTableColumn){ _ ("Start"), "ns", START, SL_SHOWS_QUANTITY });
  sl_table_add_column (&table, (SlTableColumn){ _ ("Duration"), "ns", DURATION, SL_SHOWS_QUANTITY });
  sl_table_add_column (&table, (SlTableColumn){ _ ("Name"), NULL, NAME, SL_SHOWS_TEXT });
  sl_table_add_column (&table, (SlTableColumn){ _ ("Track"), NULL, TRACK, SL_SHOWS_TEXT });
  if (page != self->page || page == NULL)
    sl_table_view_set (self->table, &table);
  self->page = page;
  if (found->current != SL_NONE)
    sl_table_view_select (self->table, found->current);
}

static void
on_picked (SlMatchList *self)
{
  guint row = sl_table_view_get_selected (self->table);

  if (row != GTK_INVALID_LIST_POSITION)
    sl_searcher_show_match (self->session->searcher, row);
}

static void
on_turned (SlMatchList *self, GtkWidget *button)
{
  sl_searcher_turn_page (self->session->searcher, button == self->later ? 1 : -1);
}

static GtkWidget *
add_turn (SlMatchList *self, GtkBox *box, const char *icon, const char *title)
{
  GtkWidget *button = sl_icon_button_new (GTK_TYPE_BUTTON, icon, title);

  gtk_widget_set_vexpand (button, TRUE);
  gtk_widget_set_valign (button, GTK_ALIGN_FILL);
  g_signal_connect_swapped (button, "clicked", G_CALLBACK (on_turned), self);
  gtk_box_append (box, button);
  return button;
}

GtkWidget *
sl_match_list_new (SlSession *session)
{
  SlMatchList *self =
      g_object_new (SL_TYPE_MATCH_LIST, "vexpand", FALSE, "css-classes", (const char *[]){ "events", NULL }, NULL);
  GtkBox *turns = sl_vbox_new (0, NULL);

  self->session = sl_hold (self, session);
  self->table = g_object_new (SL_TYPE_TABLE_VIEW, "hexpand", TRUE, "height-request", HEIGHT, NULL);
  sl_name_for_readers (self->table, _ ("Matches"));
  self->earlier = add_turn (self, turns, "go-up-symbolic", _ ("Earlier Matches"));
  self->later = add_turn (self, turns, "go-down-symbolic", _ ("Later Matches"));
  sl_box_add (self, self->table, turns, NULL);
  g_signal_connect_swapped (self->table, "picked", G_CALLBACK (on_picked), self);
  g_signal_connect_swapped (self->table, "activated", G_CALLBACK (on_picked), self);
  g_signal_connect_object (session->searcher, "changed", G_CALLBACK (update), self, G_CONNECT_SWAPPED);
  update (self);
  return GTK_WIDGET (self);
}

static void
sl_match_list_class_init (SlMatchListClass *klass)
{
}

static void
sl_match_list_init (SlMatchList *self)
{
}
