#include "widgets/sl-event-columns.h"

#include <glib/gi18n-lib.h>

#include "model/sl-figures.h"
#include "widgets/sl-event-list.h"
#include "widgets/sl-parts.h"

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

static char *
describe (const SlEventRecord *event, Column column)
{
  const SlEventCallsite *callsite = &event->site->callsite;
  g_autofree char *level =
      column == COLUMN_LEVEL ? sl_trait_describe (SL_TRAIT_LEVEL, event->traits.values[SL_TRAIT_LEVEL]) : NULL;

  switch (column)
    {
    case COLUMN_TIME:
      return g_strdup (sl_figure_instant (event->key.time, 1).text);
    case COLUMN_TRACK:
      return g_strdup (event->track);
    case COLUMN_EVENT:
      return g_strdup (callsite->name[0] != '\0' ? callsite->name : callsite->key);
    case COLUMN_PROVIDER:
      return g_strdup (callsite->provider);
    case COLUMN_LEVEL:
      return g_strconcat (level, event->traits.overridden & 1u << SL_TRAIT_LEVEL ? " *" : "", NULL);
    default:
      return g_strdup (event->summary);
    }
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
  SlRange range = sl_session_get_place (session)->range;
  guint64 level = event->traits.values[SL_TRAIT_LEVEL];
  g_autofree char *text = describe (event, column_of (factory));

  sl_label_set (label, text);
  g_object_set_data (G_OBJECT (label), "event", (gpointer) event);
  set_class (label, "outside",
             !sl_range_is_empty (range) && !sl_range_meets (range, (SlRange){ event->key.time, event->key.time }));
  set_class (label, "severe",
             column_of (factory) == COLUMN_LEVEL && level >= SL_LEVEL_CRITICAL && level <= SL_LEVEL_WARNING);
}

void
sl_event_columns_append (GtkColumnView *view, SlSession *session, gboolean has_traits)
{
  for (Column column = 0; column < N_COLUMNS; column++)
    {
      if (!has_traits && (column == COLUMN_PROVIDER || column == COLUMN_LEVEL))
        continue;

      GtkListItemFactory *factory = gtk_signal_list_item_factory_new ();
      g_autoptr (GtkColumnViewColumn) added = gtk_column_view_column_new (_ (columns[column].title), factory);

      g_object_set_data (G_OBJECT (factory), "column", GUINT_TO_POINTER (column));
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
