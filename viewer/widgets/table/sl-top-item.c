#include "widgets/table/sl-top-item.h"

#include "analysis/stacks/sl-stack-notes.h"
#include "analysis/stats/sl-stats.h"
#include "paint/common/sl-name-paint.h"
#include "widgets/common/sl-widget-utils.h"

G_DEFINE_FINAL_TYPE (SlTopItem, sl_top_item, G_TYPE_OBJECT)

static void
sl_top_item_finalize (GObject *object)
{
  sl_stacks_unref (SL_TOP_ITEM (object)->stacks);
  G_OBJECT_CLASS (sl_top_item_parent_class)->finalize (object);
}

static void
sl_top_item_class_init (SlTopItemClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = sl_top_item_finalize;
}

static void
sl_top_item_init (SlTopItem *self)
{
}

/* A column is its part, twice, plus 1 if it is of the total. */

static SlTopPart
part_of (gpointer column)
{
  return GPOINTER_TO_UINT (column) / 2;
}

static gboolean
is_of_total (gpointer column)
{
  return GPOINTER_TO_UINT (column) % 2 == 1;
}

static gint64
value_of (const SlTopItem *item, gpointer column)
{
  const SlAmount *amount = is_of_total (column) ? &item->row.total : &item->row.self;

  return part_of (column) == SL_TOP_BASIS  ? amount->basis
         : part_of (column) == SL_TOP_MOST ? amount->most
                                           : amount->value;
}

static int
compare_items (gconstpointer a, gconstpointer b, gpointer column)
{
  const SlTopItem *x = a, *y = b;

  return part_of (column) == SL_TOP_KEY ? gtk_ordering_from_cmpfunc (strcmp (x->row.key, y->row.key))
                                        : SL_COMPARE (value_of (x, column), value_of (y, column));
}

static guint
hue_of (const SlTopItem *item)
{
  if (item->row.key[0] == '\0')
    return sl_hue_of_category (SL_CATEGORY_SLEEPING);
  return item->is_group ? sl_hue_of_key (item->row.key) : sl_hue_of_frame (item->row.key);
}

static void
paint_bar (SlChart *chart, SlCanvas *canvas, double width, double height)
{
  const SlTopItem *item = sl_chart_get_subject (chart);
  gpointer column = g_object_get_data (G_OBJECT (chart), "column");
  gint64 value = item != NULL ? ABS (value_of (item, column)) : 0;

  if (value == 0)
    return;
  sl_canvas_trace_rounded (
      canvas, (SlBox){ 0, 0, MAX (width * (double) value / (double) item->greatest[is_of_total (column)], 1), height },
      3);
  sl_canvas_set_colour (canvas,
                        is_of_total (column) && !item->is_group ? canvas->palette->tick
                                                                : canvas->palette->tones[SL_TONE_SWATCH][hue_of (item)],
                        1);
  cairo_fill (canvas->cr);
}

static GtkWidget *
key_cell_new (void)
{
  GtkBox *box = GTK_BOX (gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 8));
  GtkWidget *name = sl_cell_label_new ("key", PANGO_ELLIPSIZE_MIDDLE),
            *scope = sl_cell_label_new ("secondary", PANGO_ELLIPSIZE_START);

  g_object_set (name, "hexpand", FALSE, NULL);
  g_object_set (scope, "max-width-chars", 1, NULL);
  gtk_box_append (box, sl_swatch_new ());
  gtk_box_append (box, name);
  gtk_box_append (box, scope);
  return GTK_WIDGET (box);
}

static void
on_setup (GtkSignalListItemFactory *factory, GtkListItem *cell, gpointer column)
{
  SlTopPart part = part_of (column);
  GtkWidget *child = part == SL_TOP_KEY   ? key_cell_new ()
                     : part == SL_TOP_BAR ? sl_chart_new (paint_bar, 24, 8, NULL)
                                          : sl_duration_label_new ();

  if (part != SL_TOP_KEY && part != SL_TOP_VALUE)
    gtk_widget_add_css_class (child, "secondary");
  gtk_widget_set_valign (child, GTK_ALIGN_CENTER);
  gtk_widget_set_margin_start (child, part == SL_TOP_BASIS || part == SL_TOP_VALUE ? 16 : 0);
  g_object_set_data (G_OBJECT (child), "column", column);
  gtk_list_item_set_child (cell, child);
}

/* A function's own name comes first, and its package or class after it. */
static void
fill_key (const SlTopItem *item, GtkWidget *child)
{
  const char *key = item->row.key;
  gsize start = item->is_group || !sl_value_has_functions (item->stacks->value) ? 0 : sl_name_find_function (key);
  g_autofree char *scope = g_strndup (key, start);
  GtkWidget *swatch = gtk_widget_get_first_child (child);

  while (start > 0 && scope[0] != '\0' && strchr (".:", scope[strlen (scope) - 1]) != NULL)
    scope[strlen (scope) - 1] = '\0';
  sl_swatch_set_hue (swatch, hue_of (item));
  sl_label_set (gtk_widget_get_next_sibling (swatch),
                (item->is_group ? sl_group_or_none : sl_key_or_none) (key + start));
  sl_label_set (gtk_widget_get_last_child (child), scope);
}

static SlHumanized
format (const SlStacks *stacks, SlTopPart part, gint64 value)
{
  if (value == 0 || (part == SL_TOP_SHARE && stacks->has_negatives))
    return (SlHumanized){ "–" };
  if (part == SL_TOP_SHARE)
    return sl_humanize_share ((double) value, (double) stacks->sum.value);
  if (part == SL_TOP_BASIS && stacks->has_samples)
    return sl_value_format (&(SlValue){ .unit = SL_UNIT_COUNT }, value);
  return part == SL_TOP_VALUE ? sl_stacks_format (stacks, value) : sl_value_format (stacks->value, value);
}

static void
on_bind (GtkSignalListItemFactory *factory, GtkListItem *cell, gpointer column)
{
  SlTopItem *item = gtk_list_item_get_item (cell);
  GtkWidget *child = gtk_list_item_get_child (cell);
  SlTopPart part = part_of (column);

  if (part == SL_TOP_KEY)
    fill_key (item, child);
  else if (part == SL_TOP_BAR)
    sl_chart_set_subject (SL_CHART (child), g_object_ref (item), g_object_unref);
  else
    {
      sl_figure_label_set (child, format (item->stacks, part, value_of (item, column)).text);
      gtk_widget_set_visible (gtk_widget_get_last_child (child),
                              part != SL_TOP_SHARE && item->stacks->value->unit != SL_UNIT_COUNT
                                  && !(part == SL_TOP_BASIS && item->stacks->has_samples));
    }
}

GtkColumnViewColumn *
sl_top_columns_append (GtkColumnView *view, SlTopPart part, gboolean is_total)
{
  gpointer column = GUINT_TO_POINTER (2 * part + (is_total ? 1 : 0));
  GtkListItemFactory *factory = gtk_signal_list_item_factory_new ();
  g_autoptr (GtkColumnViewColumn) added = gtk_column_view_column_new ("", factory);
  g_autoptr (GtkSorter) sorter = GTK_SORTER (gtk_custom_sorter_new (compare_items, column, NULL));

  g_signal_connect (factory, "setup", G_CALLBACK (on_setup), column);
  g_signal_connect (factory, "bind", G_CALLBACK (on_bind), column);
  gtk_column_view_column_set_expand (added, part == SL_TOP_KEY || part == SL_TOP_BAR);
  gtk_column_view_column_set_fixed_width (added, part == SL_TOP_KEY ? 280 : -1);
  gtk_column_view_column_set_sorter (added, part < SL_TOP_SHARE ? sorter : NULL);
  gtk_column_view_append_column (view, added);
  if (part != SL_TOP_KEY)
    gtk_widget_set_halign (sl_column_view_get_last_title (view), GTK_ALIGN_END);
  return added;
}

SlTableColumn
sl_top_column_describe (SlTopPart part, gboolean is_total, const char *title, const SlStacks *stacks)
{
  gboolean has_unit = part == SL_TOP_VALUE || part == SL_TOP_MOST || (part == SL_TOP_BASIS && !stacks->has_samples);

  return (SlTableColumn){ title, has_unit ? sl_unit_get_title (stacks->value->unit) : NULL,
                          (int) (2 * part) + (is_total ? 1 : 0),
                          part == SL_TOP_KEY   ? SL_SHOWS_TEXT
                          : part == SL_TOP_BAR ? SL_SHOWS_BAR
                                               : SL_SHOWS_NUMBER };
}

void
sl_top_column_fill (int id, const SlTopItem *item, SlCell *cell)
{
  SlTopPart part = part_of (GINT_TO_POINTER (id));
  gint64 value = value_of (item, GINT_TO_POINTER (id));

  if (part == SL_TOP_KEY)
    cell->text = (item->is_group ? sl_group_or_none : sl_key_or_none) (item->row.key);
  else if (part != SL_TOP_SHARE || !item->stacks->has_negatives)
    sl_cell_print (cell, (double) value / (part == SL_TOP_SHARE ? (double) item->stacks->sum.value : 1), "%s",
                   format (item->stacks, part, value).text);
}
