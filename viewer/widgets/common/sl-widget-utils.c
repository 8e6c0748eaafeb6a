#include "widgets/common/sl-widget-utils.h"

#include "base/sl-id-map.h"
#include "text/sl-humanize.h"

#define SWATCH_SIZE 10

void
sl_label_set (GtkWidget *label, const char *text)
{
  g_autofree char *printable = sl_text_brief (text, 10000);
  gtk_label_set_text (GTK_LABEL (label), printable);
}

GtkWidget *
sl_label_new (const char *text, const char *classes)
{
  g_auto (GStrv) names = g_strsplit (classes != NULL ? classes : "", " ", -1);
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "css-classes", names, NULL);

  sl_label_set (label, text);
  return label;
}

static gboolean
tell_if_shortened (GtkLabel *label, int x, int y, gboolean is_for_keyboard, GtkTooltip *tooltip)
{
  g_autofree char *brief = sl_text_brief (gtk_label_get_text (label), SL_BRIEF);

  gtk_tooltip_set_text (tooltip, brief);
  return pango_layout_is_ellipsized (gtk_label_get_layout (label));
}

GtkWidget *
sl_cell_label_new (const char *classes, PangoEllipsizeMode where)
{
  GtkWidget *label = sl_label_new ("", classes);

  g_object_set (label, "ellipsize", where, "hexpand", TRUE, "has-tooltip", TRUE, NULL);
  g_signal_connect (label, "query-tooltip", G_CALLBACK (tell_if_shortened), NULL);
  return label;
}

GtkWidget *
sl_duration_label_new (void)
{
  GtkWidget *box = sl_hbox_new (3, NULL);

  sl_box_add (box, sl_label_new ("", "numeric"), sl_label_new ("", "secondary unit"), NULL);
  gtk_widget_set_halign (box, GTK_ALIGN_END);
  gtk_widget_set_direction (box, GTK_TEXT_DIR_LTR);
  return box;
}

void
sl_figure_label_set (GtkWidget *self, const char *figure)
{
  const char *unit = figure + strlen (figure);

  while (unit > figure && g_unichar_isalpha (g_utf8_get_char (g_utf8_prev_char (unit))))
    unit = g_utf8_prev_char (unit);

  g_autofree char *digits =
      g_strndup (figure, (gsize) ((*unit != '\0' && unit > figure ? g_utf8_prev_char (unit) : unit) - figure));

  gtk_label_set_text (GTK_LABEL (gtk_widget_get_first_child (self)), digits);
  gtk_label_set_text (GTK_LABEL (gtk_widget_get_last_child (self)), unit);
}

GtkColumnView *
sl_column_view_find (GtkWidget *widget)
{
  GtkColumnView *view = GTK_IS_COLUMN_VIEW (widget) ? GTK_COLUMN_VIEW (widget) : NULL;

  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL && view == NULL;
       child = gtk_widget_get_next_sibling (child))
    view = sl_column_view_find (child);
  return view;
}

GtkWidget *
sl_column_view_get_last_title (GtkColumnView *view)
{
  return gtk_widget_get_first_child (gtk_widget_get_last_child (gtk_widget_get_first_child (GTK_WIDGET (view))));
}

void
sl_column_view_scroll_to (GtkColumnView *view, guint position)
{
  gtk_widget_activate_action (gtk_widget_get_last_child (GTK_WIDGET (view)), "list.scroll-to-item", "u", position);
}

/* Rows can take the focus only once they are laid out. */
static gboolean
focus_row (GtkWidget *list, GdkFrameClock *clock, gpointer unused)
{
  GtkWidget *row = gtk_widget_get_first_child (list);

  /* Later versions of GTK give no size to the rows that are out of view. */
  while (row != NULL && !gtk_widget_get_child_visible (row))
    row = gtk_widget_get_next_sibling (row);
  if (row != NULL && gtk_widget_get_mapped (list) && gtk_widget_get_width (row) == 0)
    return G_SOURCE_CONTINUE;
  while (row != NULL && !(gtk_widget_get_state_flags (row) & GTK_STATE_FLAG_SELECTED))
    row = gtk_widget_get_next_sibling (row);
  if (row != NULL && gtk_widget_is_focus (list))
    gtk_widget_grab_focus (row);
  return G_SOURCE_REMOVE;
}

gboolean
sl_column_view_grab_focus (GtkColumnView *view)
{
  GtkWidget *list = gtk_widget_get_last_child (GTK_WIDGET (view));

  gtk_widget_set_focusable (list, TRUE);
  gtk_widget_add_tick_callback (list, focus_row, NULL, NULL);
  return gtk_widget_grab_focus (list);
}

/* The subject is a hue, or SL_N_ALL_HUES plus a state. */
static void
paint_swatch (SlChart *chart, SlCanvas *canvas, double width, double height)
{
  guint subject = GPOINTER_TO_UINT (sl_chart_get_subject (chart));

  sl_canvas_fill_rounded (canvas, (SlBox){ 0, 0, SWATCH_SIZE, SWATCH_SIZE }, 3,
                          subject < SL_N_ALL_HUES ? canvas->palette->tones[SL_TONE_SWATCH][subject]
                                                  : canvas->palette->states[subject - SL_N_ALL_HUES],
                          1);
}

GtkWidget *
sl_swatch_new (void)
{
  GtkWidget *swatch = sl_chart_new (paint_swatch, SWATCH_SIZE, SWATCH_SIZE, NULL);

  gtk_widget_set_valign (swatch, GTK_ALIGN_CENTER);

  return swatch;
}

void
sl_swatch_set_hue (GtkWidget *self, guint hue)
{
  sl_chart_set_subject (SL_CHART (self), GUINT_TO_POINTER (hue), NULL);
}

void
sl_swatch_set_state (GtkWidget *self, SlState state)
{
  sl_swatch_set_hue (self, SL_N_ALL_HUES + state);
}

typedef struct
{
  double share;
  guint hue;
} Meter;

static void
paint_meter (SlChart *chart, SlCanvas *canvas, double width, double height)
{
  const Meter *meter = sl_chart_get_subject (chart);

  if (meter == NULL || meter->share == 0)
    return;
  sl_canvas_fill_rounded (
      canvas, (SlBox){ 0, 0, MAX (width * meter->share, 1), height }, 3,
      meter->hue == SL_NONE ? canvas->palette->tick : canvas->palette->tones[SL_TONE_SWATCH][meter->hue], 1);
}

GtkWidget *
sl_meter_new (int width)
{
  return sl_chart_new (paint_meter, width, 8, NULL);
}

void
sl_meter_set (GtkWidget *self, double share, guint hue)
{
  sl_chart_set_subject (SL_CHART (self), g_memdup2 (&(Meter){ share, hue }, sizeof (Meter)), g_free);
}

void
sl_widget_set_class (GtkWidget *widget, const char *name, gboolean is_set)
{
  (is_set ? gtk_widget_add_css_class : gtk_widget_remove_css_class) (widget, name);
}

gboolean
sl_widget_release_focus (GtkWidget *widget)
{
  GtkRoot *root = gtk_widget_get_root (widget);
  GtkWidget *focus = root != NULL ? gtk_root_get_focus (root) : NULL;
  gboolean holds_focus = focus != NULL && (focus == widget || gtk_widget_is_ancestor (focus, widget));

  if (holds_focus)
    gtk_root_set_focus (root, NULL);
  return holds_focus;
}

void
sl_name_for_readers (gpointer widget, const char *name)
{
  GtkColumnView *view = sl_column_view_find (widget);

  gtk_accessible_update_property (view != NULL ? (gpointer) view : widget, GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
  if (view != NULL)
    sl_name_for_readers (gtk_widget_get_last_child (GTK_WIDGET (view)), name);
}

GtkWidget *
sl_scale_legend_new (const char *low, GtkWidget *scale, const char *high)
{
  GtkWidget *box = sl_hbox_new (8, NULL);

  gtk_widget_set_direction (box, GTK_TEXT_DIR_LTR);
  return sl_box_add (box, sl_label_new (low, "secondary caption-text"), scale,
                     sl_label_new (high, "secondary caption-text"), NULL);
}

GtkWidget *
sl_icon_button_new (GType type, const char *icon, const char *title)
{
  GtkWidget *button = g_object_new (type, "icon-name", icon, "has-frame", FALSE, "valign", GTK_ALIGN_CENTER,
                                    "tooltip-text", title, NULL);

  gtk_accessible_update_property (GTK_ACCESSIBLE (button), GTK_ACCESSIBLE_PROPERTY_LABEL, title, -1);
  return button;
}

static void
set_up_choice (GtkSignalListItemFactory *factory, GtkListItem *item, const int *widths)
{
  GtkWidget *label = sl_label_new ("", NULL);
  GtkExpression *string = gtk_property_expression_new (GTK_TYPE_LIST_ITEM, NULL, "item");

  g_object_set (label, "ellipsize", PANGO_ELLIPSIZE_END, "width-chars", widths[0], "max-width-chars", widths[1], NULL);
  gtk_expression_bind (gtk_property_expression_new (GTK_TYPE_STRING_OBJECT, string, "string"), label, "label", item);
  gtk_list_item_set_child (item, label);
}

GtkListItemFactory *
sl_choice_factory_new (int least, int most)
{
  GtkListItemFactory *factory = gtk_signal_list_item_factory_new ();

  g_signal_connect_data (factory, "setup", G_CALLBACK (set_up_choice),
                         g_memdup2 ((int[]){ least, most }, 2 * sizeof (int)), (GClosureNotify) (GCallback) g_free,
                         G_CONNECT_DEFAULT);
  return factory;
}

GtkWidget *
sl_scroller_new (GtkWidget *child, int height)
{
  return g_object_new (GTK_TYPE_SCROLLED_WINDOW, "hscrollbar-policy", GTK_POLICY_NEVER, "min-content-height", height,
                       "child", g_object_new (GTK_TYPE_VIEWPORT, "scroll-to-focus", TRUE, "child", child, NULL), NULL);
}
