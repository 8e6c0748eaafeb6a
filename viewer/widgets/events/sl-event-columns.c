#include "widgets/events/sl-event-columns.h"

#include <glib/gi18n-lib.h>

#include "text/sl-humanize.h"
#include "widgets/common/sl-widget-utils.h"
#include "widgets/events/sl-event-list.h"
#include "widgets/table/sl-table-copy.h"

typedef enum
{
  COLUMN_TIME,
  COLUMN_TRACK,
  COLUMN_EVENT,
  COLUMN_PROVIDER,
  COLUMN_LEVEL,
  COLUMN_FIELDS,
  N_COLUMNS
} Column;

/* Widths are fixed, or they would change as the list slides. */
static const struct
{
  const char *title;
  int width;
  PangoEllipsizeMode ellipsize;
} columns[N_COLUMNS] = {
  [COLUMN_TIME] = { N_ ("Time"), 132, PANGO_ELLIPSIZE_END },
  [COLUMN_TRACK] = { N_ ("Track"), 130, PANGO_ELLIPSIZE_END },
  [COLUMN_EVENT] = { N_ ("Event"), 170, PANGO_ELLIPSIZE_MIDDLE },
  [COLUMN_PROVIDER] = { N_ ("Provider"), 130, PANGO_ELLIPSIZE_START },
  [COLUMN_LEVEL] = { N_ ("Level"), 100, PANGO_ELLIPSIZE_END },
  [COLUMN_FIELDS] = { N_ ("Fields and Labels"), -1, PANGO_ELLIPSIZE_END },
};

static Column
column_of (GtkSignalListItemFactory *factory)
{
  return GPOINTER_TO_UINT (g_object_get_data (G_OBJECT (factory), "column"));
}

static void
on_setup (GtkSignalListItemFactory *factory, GtkListItem *cell)
{
  Column column = column_of (factory);
  GtkWidget *label = sl_cell_label_new (column == COLUMN_TIME       ? "numeric"
                                        : column == COLUMN_PROVIDER ? "secondary"
                                                                    : NULL,
                                        columns[column].ellipsize);

  g_object_set (label, "xalign", column == COLUMN_TIME ? 1.0 : 0.0, "max-width-chars", column == COLUMN_FIELDS ? 12 : 1,
                NULL);
  gtk_list_item_set_child (cell, label);
}

static const SlFormat *
format_of (gconstpointer model)
{
  return g_object_get_data (G_OBJECT (model), "format");
}

static void
describe (const SlEventRecord *event, const SlFormat *format, Column column, SlCell *cell)
{
  const SlEventCallsite *callsite = &event->site->callsite;
  g_autofree char *level =
      column == COLUMN_LEVEL
          ? sl_trait_describe (SL_TRAIT_LEVEL, event->traits.values[SL_TRAIT_LEVEL], format->texts.level_titles)
          : NULL;
  const char *const texts[N_COLUMNS] = { [COLUMN_TRACK] = event->track,
                                         [COLUMN_EVENT] = callsite->name[0] != '\0' ? callsite->name : callsite->key,
                                         [COLUMN_PROVIDER] = callsite->provider,
                                         [COLUMN_FIELDS] = event->summary };

  cell->text = texts[column];
  if (column == COLUMN_TIME)
    sl_cell_print (cell, (double) event->key.time, "%s", sl_humanize_instant (event->key.time, 1).text);
  else if (column == COLUMN_LEVEL)
    sl_cell_print (cell, 0, "%s%s", level, event->traits.overridden & 1u << SL_TRAIT_LEVEL ? " *" : "");
}

static void
fill_cell (gconstpointer model, guint row, int column, SlCell *cell)
{
  g_autoptr (GObject) item = g_list_model_get_item ((gpointer) model, row);

  describe (sl_event_item_peek (item), format_of (model), (Column) column, cell);
}

/* Of the events that the list holds now. */
static SlTable
get_table (GtkWidget *bin)
{
  GtkColumnView *view =
      GTK_COLUMN_VIEW (gtk_scrolled_window_get_child (GTK_SCROLLED_WINDOW (gtk_widget_get_first_child (bin))));
  GListModel *shown = gtk_column_view_get_columns (view), *model = G_LIST_MODEL (gtk_column_view_get_model (view));
  SlTable table = { fill_cell, model, g_list_model_get_n_items (model) };

  for (guint i = 0; i < g_list_model_get_n_items (shown); i++)
    {
      g_autoptr (GtkColumnViewColumn) own = g_list_model_get_item (shown, i);
      Column column = column_of (GTK_SIGNAL_LIST_ITEM_FACTORY (gtk_column_view_column_get_factory (own)));

      sl_table_add_column (&table,
                           (SlTableColumn){ _ (columns[column].title), column == COLUMN_TIME ? "ns" : NULL,
                                            (int) column, column == COLUMN_TIME ? SL_SHOWS_NUMBER : SL_SHOWS_TEXT });
    }
  return table;
}

static void
set_class (GtkWidget *widget, const char *name, gboolean is_set)
{
  (is_set ? gtk_widget_add_css_class : gtk_widget_remove_css_class) (widget, name);
}

static void
on_bind (GtkSignalListItemFactory *factory, GtkListItem *cell, SlSession *session)
{
  const SlEventRecord *event = sl_event_item_peek (gtk_list_item_get_item (cell));
  GtkWidget *label = gtk_list_item_get_child (cell);
  SlRange range = sl_view_state_peek (session->view)->range;
  guint64 level = event->traits.values[SL_TRAIT_LEVEL];
  SlCell own = { 0 };

  describe (event, format_of (factory), column_of (factory), &own);
  sl_label_set (label, sl_cell_get_text (&own));
  g_object_set_data (G_OBJECT (label), "event", (gpointer) event);
  set_class (label, "outside",
             !sl_range_is_empty (range) && !sl_range_meets (range, (SlRange){ event->key.time, event->key.time }));
  set_class (label, "severe",
             column_of (factory) == COLUMN_LEVEL && level >= SL_LEVEL_CRITICAL && level <= SL_LEVEL_WARNING);
}

void
sl_event_columns_append (GtkColumnView *view, SlSession *session)
{
  const SlFormat *format = sl_store_get_format (sl_lod_tree_get_store (sl_session_peek (session)->lod_tree));

  g_object_set_data (G_OBJECT (gtk_column_view_get_model (view)), "format", (gpointer) format);
  sl_table_copy_offer (gtk_widget_get_parent (gtk_widget_get_parent (GTK_WIDGET (view))), get_table);
  for (Column column = 0; column < N_COLUMNS; column++)
    {
      if ((column == COLUMN_PROVIDER && format->traits == 0 && !format->names_events)
          || (column == COLUMN_LEVEL && !(format->traits & 1u << SL_TRAIT_LEVEL)))
        continue;

      GtkListItemFactory *factory = gtk_signal_list_item_factory_new ();
      g_autoptr (GtkColumnViewColumn) added = gtk_column_view_column_new (_ (columns[column].title), factory);

      g_object_set_data (G_OBJECT (factory), "column", GUINT_TO_POINTER (column));
      g_object_set_data (G_OBJECT (factory), "format", (gpointer) format);
      g_signal_connect (factory, "setup", G_CALLBACK (on_setup), NULL);
      g_signal_connect_object (factory, "bind", G_CALLBACK (on_bind), session, 0);
      g_object_set (added, "fixed-width", columns[column].width, "resizable", TRUE, "expand", column == COLUMN_FIELDS,
                    NULL);
      gtk_column_view_append_column (view, added);
    }
}

gconstpointer
sl_event_columns_peek (GtkWidget *row)
{
  GtkWidget *cell = gtk_widget_get_first_child (row), *label = cell != NULL ? gtk_widget_get_first_child (cell) : NULL;

  return label != NULL ? g_object_get_data (G_OBJECT (label), "event") : NULL;
}
