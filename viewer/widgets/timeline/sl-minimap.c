#include "widgets/timeline/sl-minimap.h"

#include <glib/gi18n-lib.h>

#include "paint/timeline/sl-minimap-paint.h"
#include "widgets/common/sl-containers.h"
#include "widgets/timeline/sl-view-data-loader.h"

#define EDGE_REACH 4

typedef enum
{
  DRAG_VIEW,
  DRAG_FROM,
  DRAG_TO,
  DRAG_NEW_VIEW,
  DRAG_RANGE
} Drag;

struct _SlMinimap
{
  SlChart parent_instance;
  SlSession *session;
  SlSession *owner; /* of the brush */
  gboolean is_of_side;
  gboolean is_side_b;
  SlViewDataLoader *loader;
  GArray *segments; /* NULL until they are next painted */
  Drag drag;
  SlRange drag_view;
  double drag_x;
  gboolean is_remembered; /* the view before the drag */
};

G_DEFINE_FINAL_TYPE (SlMinimap, sl_minimap, SL_TYPE_CHART)

/* Two boots have one scale, so that the longer one looks longer. */
static gint64
find_shared_length (SlMinimap *self)
{
  SlSession *other = self->is_of_side ? sl_session_get_side (self->owner, !self->is_side_b) : NULL;

  if (other == NULL || sl_session_peek (other)->boot == NULL || sl_session_peek (self->session)->boot == NULL)
    return 0;
  return sl_view_state_get_extent (other->view).to - sl_view_state_get_extent (other->view).from;
}

static SlMinimapScene
get_scene (SlMinimap *self)
{
  const SlDocumentState *known = sl_session_peek (self->session);
  const SlViewValues *values = sl_view_state_peek (self->session->view);
  const SlSearch *search = sl_searcher_peek (self->session->searcher)->search;
  double zoom = sl_chart_get_zoom (SL_CHART (self));

  return (SlMinimapScene){
    sl_view_data_loader_get (self->loader),
    sl_layout_get_pause_row (sl_view_state_get_layout (self->session->view)),
    known->losses,
    self->segments,
    sl_view_state_get_extent (self->session->view),
    values->page == SL_PAGE_TIMELINE ? values->view
    : values->page == SL_PAGE_EVENTS ? values->listed
                                     : SL_RANGE_EMPTY,
    values->range,
    gtk_widget_get_width (GTK_WIDGET (self)) / zoom,
    gtk_widget_get_height (GTK_WIDGET (self)) / zoom,
    search != NULL && values->page == SL_PAGE_TIMELINE ? &search->ticks
                                                       : sl_session_get_ticks (self->session, self->owner),
    self->is_side_b,
    sl_marks_peek (self->session->marks),
    find_shared_length (self),
  };
}

static void
paint (SlChart *chart, SlCanvas *canvas, double width, double height)
{
  SlMinimap *self = SL_MINIMAP (chart);

  if (self->segments == NULL)
    self->segments = sl_store_dup_segment_states (sl_session_get_store (self->session));

  SlMinimapScene scene = get_scene (self);
  g_autoptr (GArray) rows = g_array_new (FALSE, FALSE, sizeof (guint32));

  g_array_append_vals (rows, (guint32[]){ SL_MINIMAP_ROW, scene.pause_row }, scene.pause_row != SL_NONE ? 2 : 1);
  sl_view_data_loader_want (self->loader, scene.trace,
                            sl_level_for ((gint64) ((double) (scene.trace.to - scene.trace.from) / width * 2)), rows,
                            rows);
  scene.view_data = sl_view_data_loader_get (self->loader);
  sl_minimap_scene_paint (canvas, &scene);
}

static Drag
drag_at (SlMinimap *self, double x)
{
  SlMinimapScene scene = get_scene (self);
  SlBox handle = sl_minimap_scene_get_handle (&scene);
  gboolean has_edges = handle.width > 5 * EDGE_REACH;

  if (sl_view_state_peek (self->session->view)->page != SL_PAGE_TIMELINE)
    return DRAG_RANGE;
  if (has_edges && fabs (x - handle.x) <= EDGE_REACH)
    return DRAG_FROM;
  if (has_edges && fabs (x - handle.x - handle.width) <= EDGE_REACH)
    return DRAG_TO;
  /* A view of everything has nowhere to move. */
  if (scene.view.to - scene.view.from >= scene.trace.to - scene.trace.from)
    return DRAG_NEW_VIEW;
  return DRAG_VIEW;
}

static void
on_drag_begin (SlMinimap *self, double x)
{
  SlMinimapScene scene = get_scene (self);
  SlBox handle = sl_minimap_scene_get_handle (&scene);

  self->drag_x = x / sl_chart_get_zoom (SL_CHART (self));
  self->drag = drag_at (self, self->drag_x);
  self->is_remembered = self->drag != DRAG_RANGE;
  if (self->is_remembered)
    sl_view_state_remember (self->session->view);
  if (self->drag == DRAG_VIEW
      && (self->drag_x < handle.x - EDGE_REACH || self->drag_x > handle.x + handle.width + EDGE_REACH))
    {
      gint64 length = scene.view.to - scene.view.from,
             from = sl_minimap_scene_get_time (&scene, self->drag_x) - length / 2;
      sl_view_state_set_view (self->session->view, (SlRange){ from, from + length });
    }
  self->drag_view = sl_view_state_peek (self->session->view)->view;
}

static void
on_drag_update (SlMinimap *self, double dx)
{
  SlMinimapScene scene = get_scene (self);
  gint64 start = sl_minimap_scene_get_time (&scene, self->drag_x),
         time = sl_minimap_scene_get_time (&scene, self->drag_x + dx / sl_chart_get_zoom (SL_CHART (self)));
  gint64 fixed = self->drag == DRAG_FROM ? self->drag_view.to : self->drag == DRAG_TO ? self->drag_view.from : start;
  SlRange swept = { MAX (MIN (fixed, time), scene.trace.from), MIN (MAX (fixed, time), scene.trace.to) };

  if (!self->is_remembered && fabs (dx) >= EDGE_REACH)
    {
      sl_view_state_remember (self->session->view);
      self->is_remembered = TRUE;
    }
  if (self->drag == DRAG_VIEW)
    sl_view_state_set_view (self->session->view,
                            (SlRange){ self->drag_view.from + time - start, self->drag_view.to + time - start });
  else if (fabs (dx) >= EDGE_REACH && swept.from < swept.to)
    (self->drag == DRAG_RANGE ? sl_view_state_set_range : sl_view_state_set_view) (self->session->view, swept);
}

/* In the list of events, a click goes to its time. */
static void
on_drag_end (SlMinimap *self, double dx)
{
  SlMinimapScene scene = get_scene (self);
  gint64 time = sl_minimap_scene_get_time (&scene, self->drag_x);

  if (fabs (dx) < EDGE_REACH && sl_view_state_peek (self->session->view)->page == SL_PAGE_EVENTS)
    sl_view_state_set_cursor (self->session->view, CLAMP (time, scene.trace.from, scene.trace.to));
}

static gboolean
on_query_tooltip (SlMinimap *self, int x, int y, gboolean is_for_keyboard, GtkTooltip *tooltip)
{
  SlMinimapScene scene = get_scene (self);
  g_autofree char *text = sl_minimap_scene_describe (&scene, x / sl_chart_get_zoom (SL_CHART (self)));

  gtk_tooltip_set_text (tooltip, text);
  return text != NULL;
}

static void
forget_segments (SlMinimap *self)
{
  g_clear_pointer (&self->segments, g_array_unref);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
on_motion (SlMinimap *self, double x)
{
  static const char *const cursors[] = { [DRAG_VIEW] = "default",
                                         [DRAG_FROM] = "ew-resize",
                                         [DRAG_TO] = "ew-resize",
                                         [DRAG_NEW_VIEW] = "text",
                                         [DRAG_RANGE] = "text" };

  gtk_widget_set_cursor_from_name (GTK_WIDGET (self), cursors[drag_at (self, x / sl_chart_get_zoom (SL_CHART (self)))]);
}

/* Moves the range's edges, each by so many hundredths of the trace. */
static gboolean
on_arrow (GtkWidget *widget, GVariant *arguments, gpointer unused)
{
  SlSession *session = SL_MINIMAP (widget)->session;
  SlRange all = sl_view_state_get_extent (session->view), range = sl_view_state_peek (session->view)->range;
  gint64 step = MAX ((all.to - all.from) / 100, 1);
  int from, to;

  g_variant_get (arguments, "(ii)", &from, &to);
  range = sl_range_is_empty (range) ? all : range;
  range = (SlRange){ MAX (range.from + from * step, all.from), MIN (range.to + to * step, all.to) };
  if (range.from < range.to)
    sl_view_state_set_range (session->view, range);
  return GDK_EVENT_STOP;
}

GtkWidget *
sl_minimap_new (SlSession *session)
{
  SlMinimap *self = g_object_new (SL_TYPE_MINIMAP, NULL);

  self->session = g_object_ref (session);
  self->owner = g_object_ref (session);
  self->loader = sl_view_data_loader_new (GTK_WIDGET (self), session, SL_EFFORT_TILES);
  g_signal_connect_object (session->view, "notify", G_CALLBACK (gtk_widget_queue_draw), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (session->searcher, "changed", G_CALLBACK (gtk_widget_queue_draw), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (session->marks, "changed", G_CALLBACK (gtk_widget_queue_draw), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (session->document, "cache-changed", G_CALLBACK (forget_segments), self, G_CONNECT_SWAPPED);
  return GTK_WIDGET (self);
}

GtkWidget *
sl_minimap_new_for_side (SlSession *owner, guint side)
{
  SlMinimap *self = SL_MINIMAP (sl_minimap_new (sl_session_get_side (owner, side)));

  g_set_object (&self->owner, owner);
  self->is_of_side = TRUE;
  self->is_side_b = side == 1;
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  side == 0 ? _ ("Overview and range of A") : _ ("Overview and range of B"), -1);
  sl_chart_setup (SL_CHART (self), paint, 200, 42);
  gtk_widget_set_hexpand (GTK_WIDGET (self), TRUE);
  g_signal_connect_object (owner, "other-changed", G_CALLBACK (gtk_widget_queue_draw), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (owner->view, "notify", G_CALLBACK (gtk_widget_queue_draw), self, G_CONNECT_SWAPPED);
  return GTK_WIDGET (self);
}

static void
sl_minimap_dispose (GObject *object)
{
  SlMinimap *self = SL_MINIMAP (object);

  g_clear_pointer (&self->loader, sl_view_data_loader_free);
  g_clear_pointer (&self->segments, g_array_unref);
  g_clear_object (&self->session);
  g_clear_object (&self->owner);
  G_OBJECT_CLASS (sl_minimap_parent_class)->dispose (object);
}

static void
sl_minimap_class_init (SlMinimapClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = sl_minimap_dispose;
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Left, 0, on_arrow, "(ii)", -1, 0);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Right, 0, on_arrow, "(ii)", 1, 0);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Left, GDK_SHIFT_MASK, on_arrow, "(ii)", 0, -1);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Right, GDK_SHIFT_MASK, on_arrow, "(ii)", 0, 1);
}

static void
sl_minimap_init (SlMinimap *self)
{
  sl_chart_setup (SL_CHART (self), paint, 200, 50);
  sl_add_controller (self, gtk_gesture_drag_new (), "drag-begin", on_drag_begin, "drag-update", on_drag_update,
                     "drag-end", on_drag_end, NULL);
  sl_add_controller (self, gtk_event_controller_motion_new (), "motion", on_motion, NULL);
  g_signal_connect (self, "query-tooltip", G_CALLBACK (on_query_tooltip), NULL);
  g_object_set (self, "has-tooltip", TRUE, "focusable", TRUE, NULL);

  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  _ ("Minimap of the whole trace"), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                  _ ("Left and Right move the start of the range, and with Shift its end."), -1);
}
