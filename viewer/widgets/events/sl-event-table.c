#include "widgets/events/sl-event-table.h"

#include <glib/gi18n-lib.h>

#include "widgets/common/sl-panel.h"
#include "widgets/common/sl-widget-utils.h"

enum
{
  TIME,
  TRACK,
  EVENT,
  PROVIDER,
  LEVEL,
  FIELDS,
  N_COLUMNS
};

struct _SlEventTable
{
  SlTableView parent_instance;

  SlViewState *view;
  const SlFormat *format;
  SlEventList *list;
  GtkColumnViewColumn *built[N_COLUMNS]; /* NULL for those that the format lacks */
};

G_DEFINE_FINAL_TYPE (SlEventTable, sl_event_table, SL_TYPE_TABLE_VIEW)

/* Widths are fixed, or they would change as the list slides. */
static const struct
{
  const char *title;
  int widths[2]; /* in a wide window, and in a narrow one. 0 hides it */
  PangoEllipsizeMode ellipsize;
  const char *classes;
} columns[N_COLUMNS] = {
  [TIME] = { N_ ("Time"), { 132, 132 }, PANGO_ELLIPSIZE_END, "numeric" },
  [TRACK] = { N_ ("Track"), { 130, 110 }, PANGO_ELLIPSIZE_END },
  [EVENT] = { N_ ("Event"), { 170, 150 }, PANGO_ELLIPSIZE_MIDDLE },
  [PROVIDER] = { N_ ("Provider"), { 130, 0 }, PANGO_ELLIPSIZE_START, "secondary" },
  [LEVEL] = { N_ ("Level"), { 100, 90 }, PANGO_ELLIPSIZE_END },
  [FIELDS] = { N_ ("Fields and Labels"), { -1, -1 }, PANGO_ELLIPSIZE_END },
};

static void
fill_cell (gconstpointer data, guint row, int id, SlCell *cell)
{
  const SlEventTable *self = data;
  const SlEventRecord *event = sl_event_list_peek (self->list, row);
  const SlEventCallsite *callsite = &event->site->callsite;
  g_autofree char *level = id == LEVEL ? sl_trait_describe (SL_TRAIT_LEVEL, event->traits.values[SL_TRAIT_LEVEL],
                                                            self->format->texts.level_titles)
                                       : NULL;
  const char *const texts[N_COLUMNS] = { [TRACK] = event->track,
                                         [EVENT] = callsite->name[0] != '\0' ? callsite->name : callsite->key,
                                         [PROVIDER] = callsite->provider,
                                         [FIELDS] = event->summary };

  cell->text = texts[id];
  if (id == TIME)
    sl_cell_print (cell, (double) event->key.time, "%s", sl_humanize_instant (event->key.time, 1).text);
  else if (id == LEVEL)
    sl_cell_print (cell, 0, "%s%s", level, event->traits.overridden & 1u << SL_TRAIT_LEVEL ? " *" : "");
}

static void
style_column (SlTableView *view, GtkColumnViewColumn *built, const SlTableColumn *column)
{
  SL_EVENT_TABLE (view)->built[column->id] = built;
  g_object_set (built, "fixed-width", columns[column->id].widths[0], "resizable", TRUE, "expand", column->id == FIELDS,
                NULL);
}

static void
arrange (GtkWidget *widget, gboolean is_narrow)
{
  GtkColumnViewColumn *const *built = SL_EVENT_TABLE (widget)->built;

  for (int id = 0; id < N_COLUMNS; id++)
    if (built[id] != NULL)
      g_object_set (built[id], "fixed-width", columns[id].widths[is_narrow], "visible",
                    columns[id].widths[is_narrow] != 0, NULL);
}

static GtkWidget *
new_cell (SlTableView *view, const SlTableColumn *column)
{
  GtkWidget *label = sl_cell_label_new (columns[column->id].classes, columns[column->id].ellipsize);

  g_object_set (label, "xalign", column->id == TIME ? 1.0 : 0.0, "max-width-chars", column->id == FIELDS ? 12 : 1,
                NULL);
  return label;
}

static void
bind_cell (SlTableView *view, GtkWidget *label, const SlTableColumn *column, guint row, const SlCell *cell)
{
  const SlEventRecord *event = sl_event_list_peek (SL_EVENT_TABLE (view)->list, row);
  SlRange range = sl_view_state_peek (SL_EVENT_TABLE (view)->view)->range;
  guint64 level = event->traits.values[SL_TRAIT_LEVEL];

  sl_label_set (label, sl_cell_get_text (cell));
  g_object_set_data (G_OBJECT (label), "event", (gpointer) event);
  sl_widget_set_class (label, "outside",
                       !sl_range_is_empty (range)
                           && !sl_range_meets (range, (SlRange){ event->key.time, event->key.time }));
  sl_widget_set_class (label, "severe", column->id == LEVEL && level >= SL_LEVEL_CRITICAL && level <= SL_LEVEL_WARNING);
}

void
sl_event_table_setup (SlEventTable *self, SlSession *session, SlEventList *list)
{
  const SlFormat *format = sl_store_get_format (sl_session_get_store (session));
  SlTable table = { fill_cell, self };

  self->view = session->view;
  self->format = format;
  self->list = list;
  for (int id = 0; id < N_COLUMNS; id++)
    if (id == PROVIDER ? format->traits != 0 || format->names_events
                       : id != LEVEL || (format->traits & 1u << SL_TRAIT_LEVEL))
      sl_table_add_column (&table, (SlTableColumn){ _ (columns[id].title), id == TIME ? "ns" : NULL, id,
                                                    id == TIME ? SL_SHOWS_NUMBER : SL_SHOWS_TEXT });
  sl_table_view_set_sliding (SL_TABLE_VIEW (self), &table, sl_event_list_get_model (list));
  sl_follow_width (GTK_WIDGET (self), arrange);
}

void
sl_event_table_focus_row (SlEventTable *self, guint position)
{
  GtkWidget *rows = gtk_widget_get_last_child (GTK_WIDGET (sl_table_view_get_column_view (SL_TABLE_VIEW (self))));

  for (GtkWidget *row = gtk_widget_get_first_child (rows); row != NULL; row = gtk_widget_get_next_sibling (row))
    {
      GtkWidget *cell = gtk_widget_get_first_child (row),
                *label = cell != NULL ? gtk_widget_get_first_child (cell) : NULL;

      if (label != NULL && g_object_get_data (G_OBJECT (label), "event") == sl_event_list_peek (self->list, position))
        gtk_widget_grab_focus (row);
    }
}

static void
sl_event_table_class_init (SlEventTableClass *klass)
{
  SL_TABLE_VIEW_CLASS (klass)->style_column = style_column;
  SL_TABLE_VIEW_CLASS (klass)->new_cell = new_cell;
  SL_TABLE_VIEW_CLASS (klass)->bind_cell = bind_cell;
}

static void
sl_event_table_init (SlEventTable *self)
{
  sl_table_view_set_needs_selection (SL_TABLE_VIEW (self), FALSE);
}
