#include "widgets/table/sl-top-table.h"

#include "analysis/stacks/sl-stack-notes.h"
#include "analysis/stats/sl-stats.h"
#include "paint/common/sl-name-paint.h"
#include "widgets/common/sl-widget-utils.h"

#include <glib/gi18n-lib.h>

/* A column's ID is its part, plus OF_TOTAL unless it is of a row's own amount. */
enum
{
  KEY,
  BASIS,
  VALUE,
  MOST,
  SHARE,
  BAR,
  OF_TOTAL
};

struct _SlTopTable
{
  SlTableView parent_instance;

  SlStacks *stacks;
  GArray *rows;       /* SlTopRow */
  char *group_title;  /* NULL if they are functions */
  gint64 greatest[2]; /* of any row's self and total */
};

G_DEFINE_FINAL_TYPE (SlTopTable, sl_top_table, SL_TYPE_TABLE_VIEW)

static SlHumanized
format (const SlStacks *stacks, int part, gint64 value)
{
  if (value == 0)
    return (SlHumanized){ "–" };
  if (part == SHARE)
    return sl_humanize_share ((double) value, (double) stacks->sum.value);
  if (part == BASIS && stacks->has_samples)
    return sl_value_format (&(SlValue){ .unit = SL_UNIT_COUNT }, value);
  return part == VALUE ? sl_stacks_format (stacks, value) : sl_value_format (stacks->value, value);
}

static void
fill_cell (gconstpointer data, guint index, int id, SlCell *cell)
{
  const SlTopTable *self = data;
  const SlTopRow *row = &g_array_index (self->rows, SlTopRow, index);
  const SlAmount *amount = id >= OF_TOTAL ? &row->total : &row->self;
  int part = id % OF_TOTAL;
  gint64 value = part == BASIS ? amount->basis : part == MOST ? amount->most : amount->value;

  if (part == KEY)
    cell->text = (self->group_title != NULL ? sl_group_or_none : sl_key_or_none) (row->key);
  else if (part == BAR)
    cell->number = (double) ABS (value) / (double) MAX (self->greatest[id >= OF_TOTAL], 1);
  else if (part != SHARE || !self->stacks->has_negatives)
    sl_cell_print (cell, (double) value / (part == SHARE ? (double) self->stacks->sum.value : 1), "%s",
                   format (self->stacks, part, value).text);
}

static char *
dup_key (SlTableView *view, guint row)
{
  return g_strdup (g_array_index (SL_TOP_TABLE (view)->rows, SlTopRow, row).key);
}

static void
style_column (SlTableView *view, GtkColumnViewColumn *built, const SlTableColumn *column)
{
  int part = column->id % OF_TOTAL;

  g_object_set (built, "expand", part == KEY || part == BAR, "fixed-width", part == KEY ? 280 : -1, NULL);
  if (part == SHARE)
    gtk_column_view_column_set_sorter (built, NULL);
}

static GtkWidget *
key_cell_new (void)
{
  GtkBox *box = sl_hbox_new (8, NULL);
  GtkWidget *name = sl_cell_label_new ("key", PANGO_ELLIPSIZE_MIDDLE),
            *scope = sl_cell_label_new ("secondary", PANGO_ELLIPSIZE_START);

  g_object_set (name, "hexpand", FALSE, NULL);
  g_object_set (scope, "max-width-chars", 1, NULL);
  return sl_box_add (box, sl_swatch_new (), name, scope, NULL);
}

static GtkWidget *
new_cell (SlTableView *view, const SlTableColumn *column)
{
  int part = column->id % OF_TOTAL;
  GtkWidget *widget = part == KEY ? key_cell_new () : part == BAR ? sl_meter_new (24) : sl_duration_label_new ();

  if (part != KEY && part != VALUE)
    gtk_widget_add_css_class (widget, "secondary");
  gtk_widget_set_margin_start (widget, part == BASIS || part == VALUE ? 16 : 0);
  return widget;
}

/* A function's own name comes first, and its package or class after it. */
static void
bind_key (SlTopTable *self, GtkWidget *box, const char *key, const char *text)
{
  gsize start =
      self->group_title == NULL && sl_value_has_functions (self->stacks->value) ? sl_name_find_function (key) : 0;
  g_autofree char *scope = g_strndup (key, start);

  while (scope[0] != '\0' && strchr (".:", scope[strlen (scope) - 1]) != NULL)
    scope[strlen (scope) - 1] = '\0';
  sl_label_set (gtk_widget_get_prev_sibling (gtk_widget_get_last_child (box)), text + start);
  sl_label_set (gtk_widget_get_last_child (box), scope);
}

static void
bind_cell (SlTableView *view, GtkWidget *widget, const SlTableColumn *column, guint row, const SlCell *cell)
{
  SlTopTable *self = SL_TOP_TABLE (view);
  const char *key = g_array_index (self->rows, SlTopRow, row).key;
  guint hue = key[0] == '\0' ? SL_HUE_NEUTRAL : self->group_title != NULL ? sl_hue_of_key (key) : sl_hue_of_frame (key);

  if (column->id == KEY)
    {
      sl_swatch_set_hue (gtk_widget_get_first_child (widget), hue);
      bind_key (self, widget, key, cell->text);
    }
  else if (column->shows == SL_SHOWS_BAR)
    sl_meter_set (widget, cell->number, column->id >= OF_TOTAL ? SL_NONE : hue);
  else
    {
      sl_figure_label_set (widget, sl_cell_get_text (cell));
      gtk_widget_set_visible (gtk_widget_get_last_child (widget),
                              column->unit != NULL && self->stacks->value->unit != SL_UNIT_COUNT);
    }
}

/* NULL if the stacks have nothing for the column. A group has only one amount, which its row has twice. */
static const char *
get_title (const SlTopTable *self, int id)
{
  const SlStacks *stacks = self->stacks;
  gboolean is_corrected = stacks->block_rate != 0, has_groups = self->group_title != NULL;

  if (has_groups && id >= OF_TOTAL)
    return NULL;
  switch (id % OF_TOTAL)
    {
    case KEY:
      return has_groups ? self->group_title : sl_value_has_functions (stacks->value) ? _ ("Function") : _ ("Name");
    case BASIS:
      return is_corrected ? _ ("Raw") : stacks->has_samples && id == BASIS ? _ ("Samples") : NULL;
    case VALUE:
      if (has_groups)
        return is_corrected ? _ ("Corrected") : sl_value_get_title (stacks->value);
      if (id == VALUE)
        return is_corrected ? _ ("Self, corrected") : _ ("Self");
      return is_corrected ? _ ("Total, corrected") : _ ("Total");
    case MOST:
      return stacks->sum.most != 0 ? _ ("Up to") : NULL;
    default:
      return id % OF_TOTAL == SHARE ? _ ("Share") : "";
    }
}

static void
show_rows (SlTopTable *self)
{
  SlTable table = { fill_cell, self, MIN (self->rows->len, SL_MAX_TOP_ROWS) };

  for (int id = KEY; id < 2 * OF_TOTAL; id++)
    {
      int part = id % OF_TOTAL;
      const char *title = get_title (self, id);
      gboolean has_unit = part == VALUE || part == MOST || (part == BASIS && !self->stacks->has_samples);

      if (id != OF_TOTAL + KEY)
        sl_table_add_column (&table,
                             (SlTableColumn){ title != NULL ? title : "",
                                              has_unit ? sl_unit_get_title (self->stacks->value->unit) : NULL, id,
                                              part == KEY   ? SL_SHOWS_TEXT
                                              : part == BAR ? SL_SHOWS_BAR
                                                            : SL_SHOWS_NUMBER,
                                              .is_hidden = title == NULL, .is_first_order = id == VALUE });
    }
  sl_table_view_set (SL_TABLE_VIEW (self), &table);
}

static int
compare_totals (gconstpointer a, gconstpointer b)
{
  return SL_COMPARE (ABS (((const SlTopRow *) b)->total.value), ABS (((const SlTopRow *) a)->total.value));
}

static void
clear (SlTopTable *self)
{
  g_clear_pointer (&self->stacks, sl_stacks_unref);
  g_clear_pointer (&self->rows, g_array_unref);
  g_clear_pointer (&self->group_title, g_free);
  self->greatest[0] = self->greatest[1] = 0;
}

void
sl_top_table_set_rows (SlTopTable *self, SlStacks *stacks, GArray *rows, const char *group_title)
{
  sl_table_view_set (SL_TABLE_VIEW (self), NULL);
  clear (self);
  if (rows == NULL)
    return;
  self->stacks = sl_stacks_ref (stacks);
  self->rows = g_array_copy (rows);
  self->group_title = g_strdup (group_title);
  for (guint i = 0; i < rows->len; i++)
    {
      self->greatest[0] = MAX (self->greatest[0], ABS (g_array_index (rows, SlTopRow, i).self.value));
      self->greatest[1] = MAX (self->greatest[1], ABS (g_array_index (rows, SlTopRow, i).total.value));
    }
  if (rows->len > SL_MAX_TOP_ROWS)
    g_array_sort (self->rows, compare_totals);
  show_rows (self);
}

static gboolean
sl_top_table_grab_focus (GtkWidget *widget)
{
  GtkSelectionModel *selection = gtk_column_view_get_model (sl_table_view_get_column_view (SL_TABLE_VIEW (widget)));

  if (sl_table_view_get_selected_key (SL_TABLE_VIEW (widget)) == NULL)
    gtk_single_selection_set_selected (GTK_SINGLE_SELECTION (selection), 0);
  return GTK_WIDGET_CLASS (sl_top_table_parent_class)->grab_focus (widget);
}

static void
sl_top_table_finalize (GObject *object)
{
  clear (SL_TOP_TABLE (object));
  G_OBJECT_CLASS (sl_top_table_parent_class)->finalize (object);
}

static void
sl_top_table_class_init (SlTopTableClass *klass)
{
  SlTableViewClass *view_class = SL_TABLE_VIEW_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = sl_top_table_finalize;
  GTK_WIDGET_CLASS (klass)->grab_focus = sl_top_table_grab_focus;
  view_class->style_column = style_column;
  view_class->new_cell = new_cell;
  view_class->bind_cell = bind_cell;
  view_class->dup_key = dup_key;
}

static void
sl_top_table_init (SlTopTable *self)
{
  sl_table_view_set_needs_selection (SL_TABLE_VIEW (self), FALSE);
}
