#include "widgets/flame/sl-flame-chart.h"

#include "widgets/common/sl-context-menu.h"
#include "widgets/common/sl-widget-utils.h"

#include <glib/gi18n-lib.h>

#define WHEEL_STEP (3 * SL_FLAME_ROW_HEIGHT)

struct _SlFlameChart
{
  SlChart parent_instance;

  SlFlameAnswer *answer;
  const char *function;
  const double *divisors;
  guint32 selected;
  GtkAdjustment *scroll; /* in the painters' pixels */
  gboolean shows_root;   /* at the next allocation */
  GtkWidget *menu;
};

G_DEFINE_FINAL_TYPE (SlFlameChart, sl_flame_chart, SL_TYPE_CHART)

static guint picked_signal;

SlFlameScene
sl_flame_chart_get_scene (SlFlameChart *self)
{
  double zoom = sl_chart_get_zoom (SL_CHART (self));

  return (SlFlameScene){ self->answer != NULL ? self->answer->flame : NULL,
                         self->answer != NULL ? self->answer->matches : NULL,
                         self->function,
                         self->selected,
                         gtk_widget_get_width (GTK_WIDGET (self)) / zoom,
                         gtk_widget_get_height (GTK_WIDGET (self)) / zoom,
                         gtk_adjustment_get_value (self->scroll),
                         self->divisors };
}

static void
paint (SlChart *chart, SlCanvas *canvas, double width, double height)
{
  SlFlameScene scene = sl_flame_chart_get_scene (SL_FLAME_CHART (chart));

  if (scene.flame != NULL)
    sl_flame_paint (canvas, &scene);
}

/* Selection */

static void
select_node (SlFlameChart *self, guint32 node)
{
  SlFlameScene scene = sl_flame_chart_get_scene (self);
  g_autofree char *label =
      node != SL_NONE ? sl_flame_describe (&scene, &self->answer->flame->nodes.at[node]) : g_strdup (_ ("Flame graph"));

  self->selected = node;
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL, label, -1);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
reveal_selection (SlFlameChart *self)
{
  double top =
      self->selected != SL_NONE ? (double) self->answer->flame->nodes.at[self->selected].row * SL_FLAME_ROW_HEIGHT : -1;

  if (top >= 0)
    gtk_adjustment_clamp_page (self->scroll, top, top + SL_FLAME_ROW_HEIGHT + 2 * SL_FLAME_MARGIN);
}

static void
pick (SlFlameChart *self, guint32 node)
{
  const SlFlameNode *picked = node != SL_NONE ? &self->answer->flame->nodes.at[node] : NULL;

  self->function = picked != NULL && picked->type == SL_FLAME_FRAME
                       ? g_intern_string (sl_flame_get_name (self->answer->flame, picked))
                       : NULL;
  select_node (self, node);
  g_signal_emit (self, picked_signal, 0);
}

void
sl_flame_chart_unselect (SlFlameChart *self)
{
  pick (self, SL_NONE);
}

void
sl_flame_chart_set_function (SlFlameChart *self, const char *function)
{
  if (function == self->function)
    return;
  self->function = function;
  select_node (self, self->answer != NULL ? sl_flame_find_function (self->answer->flame, function) : SL_NONE);
  reveal_selection (self);
}

void
sl_flame_chart_set_answer (SlFlameChart *self, SlFlameAnswer *answer)
{
  SlFlameAnswer *old = self->answer;
  const SlFlame *flame = answer != NULL ? answer->flame : NULL;
  gboolean has_root_chosen =
      flame != NULL && flame->nodes.at[0].type != SL_FLAME_ALL
      && (self->function == NULL || g_str_equal (sl_flame_get_name (flame, flame->nodes.at), self->function));

  self->shows_root |= old == NULL || answer == NULL || !sl_flame_choice_looks_like (&old->choice, &answer->choice);
  self->answer = answer != NULL ? sl_flame_answer_ref (answer) : NULL;
  select_node (self, has_root_chosen ? 0 : flame != NULL ? sl_flame_find_function (flame, self->function) : SL_NONE);
  g_clear_pointer (&old, sl_flame_answer_unref);
  /* Not only an allocation: ours moves the scrollbar, and GTK then loses the next request for one. */
  gtk_widget_queue_resize (GTK_WIDGET (self));
}

/* Input */

static guint32
find_at (SlFlameChart *self, double x, double y)
{
  SlFlameScene scene = sl_flame_chart_get_scene (self);
  double zoom = sl_chart_get_zoom (SL_CHART (self));

  return scene.flame != NULL ? sl_flame_scene_pick (&scene, x / zoom, y / zoom) : SL_NONE;
}

static void
on_pressed (SlFlameChart *self, int n_presses, double x, double y, GtkGestureSingle *click)
{
  guint button = gtk_gesture_single_get_current_button (click);

  gtk_widget_grab_focus (GTK_WIDGET (self));
  if (self->answer == NULL || (button != GDK_BUTTON_PRIMARY && button != GDK_BUTTON_SECONDARY))
    return;
  pick (self, find_at (self, x, y));
  if (button == GDK_BUTTON_SECONDARY)
    sl_context_menu_open (self->menu, x, y);
  else if (n_presses == 2)
    gtk_widget_activate_action (GTK_WIDGET (self), self->selected == 0 ? "flame.widen" : "flame.focus", NULL);
}

static gboolean
on_scroll (SlFlameChart *self, double dx, double dy, GtkEventControllerScroll *controller)
{
  gtk_adjustment_set_value (
      self->scroll,
      gtk_adjustment_get_value (self->scroll)
          + dy * (gtk_event_controller_scroll_get_unit (controller) == GDK_SCROLL_UNIT_WHEEL ? WHEEL_STEP : 1));
  return GDK_EVENT_STOP;
}

/* A neighbour in its row, or the first that it touches in the next. */
static guint32
find_neighbour (const SlFlame *flame, guint32 from, int across, int down)
{
  const SlFlameNode *node = &flame->nodes.at[from];
  SlFlameRow row = flame->rows.at[node->row];
  guint32 next =
      across != 0 ? from + (guint32) across : sl_flame_find_from (flame, node->row + (guint32) down, node->offset);

  if (across != 0)
    return next >= row.first && next < row.end ? next : from;
  return next != SL_NONE && flame->nodes.at[next].offset < node->offset + node->width ? next : from;
}

static gboolean
on_arrow (GtkWidget *widget, GVariant *arguments, gpointer unused)
{
  SlFlameChart *self = SL_FLAME_CHART (widget);
  int across, down;

  g_variant_get (arguments, "(ii)", &across, &down);
  if (self->answer == NULL)
    return GDK_EVENT_PROPAGATE;
  pick (self, self->selected != SL_NONE ? find_neighbour (self->answer->flame, self->selected, across, down) : 0);
  reveal_selection (self);
  return GDK_EVENT_STOP;
}

static gboolean
on_page_key (GtkWidget *widget, GVariant *pages, gpointer unused)
{
  GtkAdjustment *scroll = SL_FLAME_CHART (widget)->scroll;

  gtk_adjustment_set_value (scroll, gtk_adjustment_get_value (scroll)
                                        + g_variant_get_double (pages) * gtk_adjustment_get_page_size (scroll));
  return GDK_EVENT_STOP;
}

static gboolean
on_menu_key (GtkWidget *widget, GVariant *arguments, gpointer unused)
{
  SlFlameChart *self = SL_FLAME_CHART (widget);
  SlFlameScene scene = sl_flame_chart_get_scene (self);
  SlBox box = scene.flame != NULL && self->selected != SL_NONE
                  ? sl_flame_scene_get_box (&scene, &scene.flame->nodes.at[self->selected])
                  : (SlBox){ 0 };

  sl_context_menu_open (self->menu, box.x * sl_chart_get_zoom (SL_CHART (self)),
                        (box.y + box.height) * sl_chart_get_zoom (SL_CHART (self)));
  return GDK_EVENT_STOP;
}

static gboolean
sl_flame_chart_query_tooltip (GtkWidget *widget, int x, int y, gboolean is_for_keyboard, GtkTooltip *tooltip)
{
  SlFlameChart *self = SL_FLAME_CHART (widget);
  guint32 node = is_for_keyboard ? self->selected : find_at (self, x, y);
  SlFlameScene scene = sl_flame_chart_get_scene (self);

  if (scene.flame == NULL || node == SL_NONE)
    return FALSE;

  g_autofree char *text = sl_flame_describe (&scene, &scene.flame->nodes.at[node]);
  SlBox box = sl_flame_scene_get_box (&scene, &scene.flame->nodes.at[node]);
  double zoom = sl_chart_get_zoom (SL_CHART (self));

  /* The tooltip stays put while the pointer is in this area, and so must follow it from frame to frame. */
  gtk_tooltip_set_tip_area (tooltip,
                            &(GdkRectangle){ (int) (box.x * zoom), (int) (box.y * zoom), (int) ((box.width + 2) * zoom),
                                             (int) (SL_FLAME_ROW_HEIGHT * zoom) });
  gtk_tooltip_set_text (tooltip, text);
  return TRUE;
}

/* The widget */

static void
sl_flame_chart_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  SlFlameChart *self = SL_FLAME_CHART (widget);
  const SlFlame *flame = self->answer != NULL ? self->answer->flame : NULL;
  double page = height / sl_chart_get_zoom (SL_CHART (self)),
         root = flame != NULL ? (double) flame->nodes.at[0].row * SL_FLAME_ROW_HEIGHT : 0;

  gtk_adjustment_configure (
      self->scroll, self->shows_root ? MAX (root - page / 2, 0) : gtk_adjustment_get_value (self->scroll), 0,
      MAX (flame != NULL ? sl_flame_get_height (flame) : 0, page), SL_FLAME_ROW_HEIGHT, page, page);
  self->shows_root = FALSE;
  gtk_popover_present (GTK_POPOVER (self->menu));
}

GtkAdjustment *
sl_flame_chart_get_adjustment (SlFlameChart *self)
{
  return self->scroll;
}

void
sl_flame_chart_set_divisors (SlFlameChart *self, const double *divisors)
{
  self->divisors = divisors;
}

void
sl_flame_chart_set_menu (SlFlameChart *self, GMenuModel *menu)
{
  gtk_popover_menu_set_menu_model (GTK_POPOVER_MENU (self->menu), menu);
}

static void
sl_flame_chart_dispose (GObject *object)
{
  SlFlameChart *self = SL_FLAME_CHART (object);

  g_clear_pointer (&self->answer, sl_flame_answer_unref);
  g_clear_object (&self->scroll);
  G_OBJECT_CLASS (sl_flame_chart_parent_class)->dispose (object);
}

static void
sl_flame_chart_class_init (SlFlameChartClass *klass)
{
  static const struct
  {
    guint key;

    const char *action;
  } actions[] = {
    { GDK_KEY_Return, "flame.focus" },    { GDK_KEY_KP_Enter, "flame.focus" }, { GDK_KEY_f, "flame.focus" },
    { GDK_KEY_BackSpace, "flame.widen" }, { GDK_KEY_0, "flame.show-all" },     { GDK_KEY_c, "flame.show-callers" },
    { GDK_KEY_s, "flame.show-spans" },    { GDK_KEY_h, "flame.hide" },
  };
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = sl_flame_chart_dispose;
  widget_class->size_allocate = sl_flame_chart_size_allocate;
  widget_class->query_tooltip = sl_flame_chart_query_tooltip;
  picked_signal = sl_signal_new (klass, "picked", G_TYPE_NONE);

  for (gsize i = 0; i < G_N_ELEMENTS (actions); i++)
    gtk_widget_class_add_binding_action (widget_class, actions[i].key, 0, actions[i].action, NULL);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Left, 0, on_arrow, "(ii)", -1, 0);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Right, 0, on_arrow, "(ii)", 1, 0);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Up, 0, on_arrow, "(ii)", 0, -1);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Down, 0, on_arrow, "(ii)", 0, 1);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Page_Up, 0, on_page_key, "d", -0.9);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Page_Down, 0, on_page_key, "d", 0.9);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Home, 0, on_page_key, "d", -1e9);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_End, 0, on_page_key, "d", 1e9);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Menu, 0, on_menu_key, NULL);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_F10, GDK_SHIFT_MASK, on_menu_key, NULL);
}

static void
sl_flame_chart_init (SlFlameChart *self)
{
  self->scroll = g_object_ref_sink (gtk_adjustment_new (0, 0, 0, 0, 0, 0));
  self->menu = sl_context_menu_new (GTK_WIDGET (self), NULL);
  sl_chart_setup (SL_CHART (self), paint, 300, 5 * SL_FLAME_ROW_HEIGHT);
  g_object_set (self, "focusable", TRUE, "has-tooltip", TRUE, NULL);
  select_node (self, SL_NONE);

  g_signal_connect_object (self->scroll, "value-changed", G_CALLBACK (gtk_widget_queue_draw), self, G_CONNECT_SWAPPED);
  sl_add_controller (self, g_object_new (GTK_TYPE_GESTURE_CLICK, "button", 0, NULL), "pressed", on_pressed, NULL);
  sl_add_controller (self, gtk_event_controller_scroll_new (GTK_EVENT_CONTROLLER_SCROLL_VERTICAL), "scroll", on_scroll,
                     NULL);
}
