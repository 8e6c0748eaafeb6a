#include "widgets/common/sl-panel-pair.h"

#include "widgets/common/sl-panel.h"

#define GAP 12
#define TOGGLES_GAP 4

struct _SlPanelPair
{
  GtkWidget parent_instance;

  GtkWidget *toggles;
  GtkWidget *panels[2];
  double share;
};

G_DEFINE_FINAL_TYPE (SlPanelPair, sl_panel_pair, GTK_TYPE_WIDGET)

static int
measure_least (GtkWidget *widget, GtkOrientation orientation)
{
  int least;

  gtk_widget_measure (widget, orientation, -1, &least, NULL, NULL, NULL);
  return least;
}

static gboolean
has_both (SlPanelPair *self)
{
  return gtk_widget_get_visible (self->panels[0]) && gtk_widget_get_visible (self->panels[1]);
}

static void
sl_panel_pair_measure (GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum, int *natural,
                       int *minimum_baseline, int *natural_baseline)
{
  SlPanelPair *self = SL_PANEL_PAIR (widget);
  int first = measure_least (self->panels[0], orientation), second = measure_least (self->panels[1], orientation),
      toggles = measure_least (self->toggles, orientation);

  *minimum = *natural = MAX (MAX (first, second), toggles);
  if (orientation == GTK_ORIENTATION_VERTICAL && has_both (self))
    {
      *minimum += toggles + TOGGLES_GAP;
      *natural = MAX (first + GAP + second, *minimum);
    }
}

static void
place (GtkWidget *child, gboolean is_shown, GtkAllocation allocation)
{
  gtk_widget_set_child_visible (child, is_shown);
  if (is_shown)
    gtk_widget_size_allocate (child, &allocation, -1);
}

static void
sl_panel_pair_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  SlPanelPair *self = SL_PANEL_PAIR (widget);
  int first = measure_least (self->panels[0], GTK_ORIENTATION_VERTICAL),
      second = measure_least (self->panels[1], GTK_ORIENTATION_VERTICAL);
  gboolean fit = has_both (self) && first + GAP + second <= height;
  int top = has_both (self) && !fit ? measure_least (self->toggles, GTK_ORIENTATION_VERTICAL) + TOGGLES_GAP : 0;
  guint alone = has_both (self) ? sl_toggles_get_active (self->toggles) : !gtk_widget_get_visible (self->panels[0]);

  first = fit ? CLAMP ((int) ((height - GAP) * self->share), first, height - GAP - second) : height - top;
  place (self->toggles, top > 0, (GtkAllocation){ 0, 0, width, top - TOGGLES_GAP });
  place (self->panels[0], fit || alone == 0, (GtkAllocation){ 0, top, width, first });
  place (self->panels[1], fit || alone == 1,
         fit ? (GtkAllocation){ 0, first + GAP, width, height - first - GAP }
             : (GtkAllocation){ 0, top, width, height - top });
}

GtkWidget *
sl_panel_pair_new (GtkWidget *first, const char *first_title, GtkWidget *second, const char *second_title, double share)
{
  SlPanelPair *self = g_object_new (SL_TYPE_PANEL_PAIR, NULL);

  self->toggles =
      sl_toggles_new ((const char *[]){ first_title, second_title, NULL }, G_CALLBACK (gtk_widget_queue_resize), self);
  self->panels[0] = first;
  self->panels[1] = second;
  self->share = share;
  gtk_widget_set_halign (self->toggles, GTK_ALIGN_START);
  gtk_widget_set_parent (self->toggles, GTK_WIDGET (self));
  gtk_widget_set_parent (first, GTK_WIDGET (self));
  gtk_widget_set_parent (second, GTK_WIDGET (self));
  return GTK_WIDGET (self);
}

static void
sl_panel_pair_dispose (GObject *object)
{
  for (GtkWidget *child; (child = gtk_widget_get_first_child (GTK_WIDGET (object))) != NULL;)
    gtk_widget_unparent (child);
  G_OBJECT_CLASS (sl_panel_pair_parent_class)->dispose (object);
}

static void
sl_panel_pair_class_init (SlPanelPairClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = sl_panel_pair_dispose;
  GTK_WIDGET_CLASS (klass)->measure = sl_panel_pair_measure;
  GTK_WIDGET_CLASS (klass)->size_allocate = sl_panel_pair_size_allocate;
  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "panelpair");
}

static void
sl_panel_pair_init (SlPanelPair *self)
{
}
