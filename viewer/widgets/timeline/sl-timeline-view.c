#include <glib/gi18n-lib.h>

#include "paint/timeline/sl-legend.h"
#include "paint/timeline/sl-timeline.h"
#include "session/sl-object-utils.h"
#include "widgets/common/sl-actions.h"
#include "widgets/common/sl-context-menu.h"
#include "widgets/timeline/sl-timeline-view-private.h"

/* Rows this far out of view are fetched along with those in it. */
#define NEARBY 160

G_DEFINE_FINAL_TYPE_WITH_CODE (SlTimelineView, sl_timeline_view, SL_TYPE_CHART,
                               G_IMPLEMENT_INTERFACE (GTK_TYPE_SCROLLABLE, NULL))

enum
{
  PROP_HADJUSTMENT = 1,
  PROP_VADJUSTMENT,
  PROP_HSCROLL_POLICY,
  PROP_VSCROLL_POLICY
};

static guint painted_signal;

SlScene
sl_timeline_view_get_scene (SlTimelineView *self)
{
  const SlDocumentState *known = sl_session_peek (self->session);
  const SlViewValues *values = sl_view_state_peek (self->session->view);
  const SlDetails *details = sl_selection_get_details (self->session->selection);
  double zoom = sl_chart_get_zoom (SL_CHART (self));

  return (SlScene){
    .layout = sl_view_state_get_layout (self->session->view),
    .view_data = sl_view_data_loader_get (self->loader),
    .losses = known->losses,
    .view = values->view,
    .end = known->status.time.to,
    .scroll = gtk_adjustment_get_value (sl_timeline_view_scroller (self)),
    .width = gtk_widget_get_width (GTK_WIDGET (self)) / zoom,
    .height = gtk_widget_get_height (GTK_WIDGET (self)) / zoom,
    .range = values->range,
    .cursor = values->cursor,
    .selection = values->selection,
    .chosen_group = values->selection.row == SL_NONE ? self->chosen_group : SL_NONE,
    .selected = details,
    .step = sl_selection_get_step (self->session->selection),
    .colouring = values->colouring,
    .wake = sl_selection_get_wake (self->session->selection),
    .boot = sl_view_state_get_boot_view (self->session->view),
    .wall_clock = known->status.wall_clock,
    .search = sl_searcher_peek (self->session->searcher)->search,
    .bookmarks = sl_marks_peek (self->session->marks),
    .chosen_row = sl_view_state_get_chosen_row (self->session->view),
    .hovered_row = self->hovered_row,
  };
}

static void
paint (SlChart *chart, SlCanvas *canvas, double width, double height)
{
  SlTimelineView *self = SL_TIMELINE_VIEW (chart);
  SlScene scene = sl_timeline_view_get_scene (self);
  g_autoptr (GArray) needed = sl_scene_list_rows (&scene, 0);
  g_autoptr (GArray) nearby = sl_scene_list_rows (&scene, NEARBY);

  sl_view_data_loader_want (self->loader, scene.view, sl_scene_get_level (&scene, canvas->density), needed, nearby);
  scene.view_data = sl_view_data_loader_get (self->loader);
  scene.matches =
      sl_match_loader_get (self->match_loader, &scene, sl_scene_get_level (&scene, canvas->density), nearby);
  sl_timeline_paint (canvas, &scene);
  self->is_painted = sl_view_data_loader_is_settled (self->loader) && !sl_match_loader_is_busy (self->match_loader);
  if (self->is_painted)
    sl_document_note_painted (self->session->document);
  g_signal_emit (self, painted_signal, 0);
}

gboolean
sl_timeline_view_is_settled (SlTimelineView *self)
{
  return self->is_painted && sl_view_data_loader_is_settled (self->loader);
}

static void
redraw (SlTimelineView *self)
{
  self->is_painted = FALSE;
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

/* Scrolling is anchored to a line, so that rows which grow above it move nothing. */

static void
on_scrolled (SlTimelineView *self)
{
  double scroll = gtk_adjustment_get_value (sl_timeline_view_scroller (self));
  guint n_lines;
  const SlLine *line = sl_layout_get_lines (sl_view_state_get_layout (self->session->view), scroll, &n_lines);

  if (!self->is_restoring_scroll && line != NULL)
    sl_view_state_set_top (self->session->view, scroll > 0 ? line->group : SL_NONE, scroll > 0 ? line->row : SL_NONE,
                           scroll - line->y);
  redraw (self);
}

static void
restore_scroll (SlTimelineView *self)
{
  const SlViewValues *values = sl_view_state_peek (self->session->view);
  SlScene scene = sl_timeline_view_get_scene (self);
  const SlLine *line = sl_layout_find_line (scene.layout, values->top_group, values->top_row);
  double page = MAX (scene.height - SL_AXIS_HEIGHT, 1), offset = values->top_offset;

  if (line == NULL)
    {
      line = sl_layout_find_line (scene.layout, values->top_group, SL_NONE);
      offset = 0;
    }
  self->is_restoring_scroll = TRUE;
  gtk_adjustment_configure (sl_timeline_view_scroller (self), line != NULL ? line->y + offset : 0, 0,
                            MAX (sl_layout_get_height (scene.layout), page), 3 * SL_LANE_HEIGHT, page * 0.9, page);
  self->is_restoring_scroll = FALSE;
  redraw (self);
}

void
sl_timeline_view_scroll_to (SlTimelineView *self, const SlLine *line)
{
  SlScene scene = sl_timeline_view_get_scene (self);
  double fixed = sl_scene_get_fixed_height (&scene);

  if (line->y < fixed)
    return;
  gtk_adjustment_clamp_page (sl_timeline_view_scroller (self), line->y - fixed - SL_GROUP_HEIGHT,
                             line->y + line->height + SL_GROUP_HEIGHT);

  /* The row may be higher than the view. */
  if (scene.selection.row == line->row && line->row != SL_NONE)
    {
      SlBox lane = sl_scene_get_lane_box (&scene, line, scene.selection.lane);
      double top = line->y + lane.y - sl_scene_get_top (&scene, line);

      gtk_adjustment_clamp_page (sl_timeline_view_scroller (self), top - fixed - SL_GROUP_HEIGHT,
                                 top + lane.height + SL_GROUP_HEIGHT);
    }
}

static void
reveal (SlTimelineView *self, guint row)
{
  const SlLine *line =
      row != SL_NONE ? sl_layout_find_line (sl_view_state_get_layout (self->session->view), SL_NONE, row) : NULL;

  /* A page that has never been shown has no height yet. */
  self->row_to_reveal = gtk_widget_get_height (GTK_WIDGET (self)) == 0 ? row : SL_NONE;
  if (line != NULL && self->row_to_reveal == SL_NONE)
    sl_timeline_view_scroll_to (self, line);
}

static char *
describe_choice (SlTimelineView *self)
{
  const SlDetails *details = sl_selection_get_details (self->session->selection);
  const SlEventRecord *event = sl_selection_get_event (self->session->selection);
  const SlLayout *layout = sl_view_state_get_layout (self->session->view);
  guint32 row = sl_view_state_get_chosen_row (self->session->view);

  if (event != NULL)
    return sl_event_record_describe (event);
  if (details != NULL)
    return sl_details_describe (details);
  if (self->chosen_group != SL_NONE && sl_layout_find_line (layout, self->chosen_group, SL_NONE) != NULL)
    {
      const SlGroup *group = sl_layout_get_group (layout, self->chosen_group);
      g_autofree char *name = sl_text_brief (group->name, SL_BRIEF);

      return g_strdup_printf (group->is_collapsed ? _ ("%s, a folded group") : _ ("%s, an open group"), name);
    }
  if (row != SL_NONE && sl_layout_get_row (layout, row) != NULL)
    return sl_layout_describe_row (layout, row);
  return g_strdup (_ ("Timeline. The arrow keys select spans."));
}

static void
name_selection (SlTimelineView *self)
{
  g_autofree char *label = describe_choice (self);

  if (g_strcmp0 (label, self->spoken) != 0)
    {
      gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL, label, -1);
      g_free (self->spoken);
      self->spoken = g_steal_pointer (&label);
    }
  redraw (self);
}

void
sl_timeline_view_open_menu (SlTimelineView *self, double x, double y)
{
  double zoom = sl_chart_get_zoom (SL_CHART (self));

  if (self->menu == NULL)
    self->menu = sl_context_menu_new (GTK_WIDGET (self), self->menu_model);
  sl_context_menu_open (self->menu, x * zoom, y * zoom);
}

static void
paint_legend (SlChart *chart, SlCanvas *canvas, double width, double height)
{
  SlScene scene = sl_timeline_view_get_scene (sl_chart_get_subject (chart));

  scene.width = width;
  sl_legend_paint (canvas, &scene);
}

GtkWidget *
sl_timeline_view_new_legend (SlTimelineView *self)
{
  GtkWidget *legend = sl_chart_new (paint_legend, 0, SL_LEGEND_HEIGHT, _ ("The colours of states"));

  sl_chart_set_subject (SL_CHART (legend), self, NULL);
  g_signal_connect_object (self->session->view, "notify", G_CALLBACK (gtk_widget_queue_draw), legend,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (self->session->view, "layout-changed", G_CALLBACK (gtk_widget_queue_draw), legend,
                           G_CONNECT_SWAPPED);
  return legend;
}

GtkWidget *
sl_timeline_view_new (SlSession *session, GMenuModel *menu)
{
  SlTimelineView *self = g_object_new (SL_TYPE_TIMELINE_VIEW, NULL);

  self->session = g_object_ref (session);
  self->loader = sl_view_data_loader_new (GTK_WIDGET (self), session, SL_EFFORT_DECODE);
  self->match_loader = sl_match_loader_new (GTK_WIDGET (self), session);
  self->menu_model = g_object_ref (menu);
  g_signal_connect_object (session->searcher, "changed", G_CALLBACK (redraw), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (session->marks, "changed", G_CALLBACK (redraw), self, G_CONNECT_SWAPPED);

  g_signal_connect_object (session->view, "notify", G_CALLBACK (name_selection), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (session->view, "layout-changed", G_CALLBACK (name_selection), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (session->view, "layout-changed", G_CALLBACK (restore_scroll), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (session->view, "reveal", G_CALLBACK (reveal), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (session->selection, "take-focus", G_CALLBACK (gtk_widget_grab_focus), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (session->selection, "changed", G_CALLBACK (name_selection), self, G_CONNECT_SWAPPED);
  sl_timeline_view_add_pointer (self);
  sl_timeline_view_add_keyboard (self);
  name_selection (self);
  return GTK_WIDGET (self);
}

static void
sl_timeline_view_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  SlTimelineView *self = SL_TIMELINE_VIEW (widget);

  restore_scroll (self);
  reveal (self, self->row_to_reveal);
  if (self->menu != NULL)
    gtk_popover_present (GTK_POPOVER (self->menu));
}

static void
set_adjustment (SlTimelineView *self, GtkOrientation orientation, GtkAdjustment *adjustment)
{
  GtkAdjustment **held = &self->adjustments[orientation];

  if (*held != NULL)
    g_signal_handlers_disconnect_by_data (*held, self);
  g_clear_object (held);
  *held = g_object_ref_sink (adjustment != NULL ? adjustment : gtk_adjustment_new (0, 0, 0, 0, 0, 0));
  if (orientation == GTK_ORIENTATION_VERTICAL)
    g_signal_connect_object (*held, "value-changed", G_CALLBACK (on_scrolled), self, G_CONNECT_SWAPPED);
}

static void
sl_timeline_view_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  if (id == PROP_HADJUSTMENT || id == PROP_VADJUSTMENT)
    set_adjustment (SL_TIMELINE_VIEW (object), id - PROP_HADJUSTMENT, g_value_get_object (value));
}

static void
sl_timeline_view_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  if (id == PROP_HADJUSTMENT || id == PROP_VADJUSTMENT)
    g_value_set_object (value, SL_TIMELINE_VIEW (object)->adjustments[id - PROP_HADJUSTMENT]);
  else
    g_value_set_enum (value, GTK_SCROLL_MINIMUM);
}

static void
sl_timeline_view_dispose (GObject *object)
{
  SlTimelineView *self = SL_TIMELINE_VIEW (object);

  g_clear_pointer (&self->loader, sl_view_data_loader_free);
  g_clear_pointer (&self->match_loader, sl_match_loader_free);
  g_clear_object (&self->adjustments[0]);
  g_clear_object (&self->adjustments[1]);
  g_clear_object (&self->menu_model);
  g_clear_pointer (&self->spoken, g_free);
  g_clear_object (&self->session);
  G_OBJECT_CLASS (sl_timeline_view_parent_class)->dispose (object);
}

static void
sl_timeline_view_class_init (SlTimelineViewClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->dispose = sl_timeline_view_dispose;
  object_class->set_property = sl_timeline_view_set_property;
  object_class->get_property = sl_timeline_view_get_property;
  widget_class->size_allocate = sl_timeline_view_size_allocate;
  g_object_class_override_property (object_class, PROP_HADJUSTMENT, "hadjustment");
  g_object_class_override_property (object_class, PROP_VADJUSTMENT, "vadjustment");
  g_object_class_override_property (object_class, PROP_HSCROLL_POLICY, "hscroll-policy");
  g_object_class_override_property (object_class, PROP_VSCROLL_POLICY, "vscroll-policy");
  painted_signal = sl_signal_new (klass, "painted", G_TYPE_NONE);
}

static void
sl_timeline_view_init (SlTimelineView *self)
{
  self->pointer_x = -1;
  self->chosen_group = self->row_to_reveal = self->hovered_row = SL_NONE;
  sl_chart_setup (SL_CHART (self), paint, 360, 120);
  gtk_widget_set_focusable (GTK_WIDGET (self), TRUE);
}
