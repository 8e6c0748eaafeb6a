#include "widgets/common/sl-chart.h"

#include <adwaita.h>

#include "widgets/common/sl-image-node.h"
#include "widgets/common/sl-node-paint.h"

/* 11 points at 96 to the inch. */
#define DESIGN_FONT_PIXELS (11 * 96 / 72.0)

typedef struct
{
  SlPaintFunc paint;
  int least_size[2]; /* by orientation */
  gpointer subject;
  GDestroyNotify free_subject;
  SlCanvas *canvas;
  cairo_surface_t *images[2]; /* of the last frame and of the one before, or NULL */
  double zoom;                /* 0 until it is worked out */
} SlChartPrivate;

G_DEFINE_TYPE_WITH_PRIVATE (SlChart, sl_chart, GTK_TYPE_WIDGET)

/* From the settings and not from the widget's own font, which style classes make smaller. */
double
sl_measure_font_zoom (GtkWidget *widget)
{
  g_autofree char *font_name = NULL;
  int dpi = 0;

  g_object_get (gtk_widget_get_settings (widget), "gtk-font-name", &font_name, "gtk-xft-dpi", &dpi, NULL);

  PangoFontDescription *font = pango_font_description_from_string (font_name);
  double pixels = pango_font_description_get_size (font) / (double) PANGO_SCALE
                  * (pango_font_description_get_size_is_absolute (font) ? 1 : (dpi > 0 ? dpi / 1024.0 : 96) / 72);

  pango_font_description_free (font);
  return pixels < DESIGN_FONT_PIXELS * 1.03 ? 1 : pixels / DESIGN_FONT_PIXELS;
}

double
sl_chart_get_zoom (SlChart *self)
{
  SlChartPrivate *priv = sl_chart_get_instance_private (self);

  if (priv->zoom == 0)
    priv->zoom = sl_measure_font_zoom (GTK_WIDGET (self));
  return priv->zoom;
}

/* How many of the device's pixels make one of the painters'. */
static double
get_density (SlChart *self)
{
  return sl_chart_get_zoom (self) * gtk_widget_get_scale_factor (GTK_WIDGET (self));
}

/* The toolkit holds the last frame's image. The one before is used again, which saves a page fault for each 4 kB. */
static cairo_surface_t *
get_blank_image (SlChartPrivate *priv, int width, int height)
{
  cairo_surface_t *image = priv->images[1];

  if (image != NULL && cairo_surface_get_reference_count (image) == 1 && cairo_image_surface_get_width (image) == width
      && cairo_image_surface_get_height (image) == height)
    {
      cairo_t *cr = cairo_create (image);

      cairo_set_operator (cr, CAIRO_OPERATOR_CLEAR);
      cairo_paint (cr);
      cairo_destroy (cr);
    }
  else
    {
      cairo_surface_destroy (image);
      image = cairo_image_surface_create (CAIRO_FORMAT_ARGB32, width, height);
    }
  priv->images[1] = priv->images[0];
  return priv->images[0] = image;
}

static void
forget_images (SlChartPrivate *priv)
{
  g_clear_pointer (&priv->images[0], cairo_surface_destroy);
  g_clear_pointer (&priv->images[1], cairo_surface_destroy);
}

/* While a widget is drawn into a picture. */
static struct
{
  GtkWidget *widget;
  SlCanvas *picture;
} export;

/* Takes @cr, which has @scale device pixels to one of the widget's. */
static void
paint_on (SlChart *self, cairo_t *cr, int scale, GString *svg_layer)
{
  SlChartPrivate *priv = sl_chart_get_instance_private (self);
  AdwStyleManager *style = adw_style_manager_get_default ();
  GtkWidget *widget = GTK_WIDGET (self);

  if (priv->canvas == NULL)
    priv->canvas = sl_canvas_new (gtk_widget_create_pango_context (widget));

  SlCanvas *canvas = priv->canvas;

  canvas->cr = cr;
  canvas->svg_layer = svg_layer;
  canvas->palette = sl_palette_get (adw_style_manager_get_dark (style), adw_style_manager_get_high_contrast (style));
  canvas->density = get_density (self);
  cairo_scale (cr, priv->zoom * scale, priv->zoom * scale);
  priv->paint (self, canvas, gtk_widget_get_width (widget) / priv->zoom, gtk_widget_get_height (widget) / priv->zoom);
  g_clear_pointer (&canvas->cr, cairo_destroy);
}

void
sl_charts_leave_out (GtkWidget *widget)
{
  gtk_widget_add_css_class (widget, "not-exported");
}

static void
prepare_charts (GtkWidget *widget, gboolean is_exporting)
{
  if (SL_IS_CHART (widget))
    gtk_widget_queue_draw (widget);
  if (gtk_widget_has_css_class (widget, "not-exported"))
    gtk_widget_set_opacity (widget, is_exporting ? 0 : 1);
  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    prepare_charts (child, is_exporting);
}

void
sl_charts_draw_within (GtkWidget *widget, SlCanvas *picture)
{
  GtkSnapshot *snapshot = gtk_snapshot_new ();

  prepare_charts (widget, TRUE);
  export.widget = widget;
  export.picture = picture;
  gtk_widget_snapshot_child (gtk_widget_get_parent (widget), widget, snapshot);
  export.picture = NULL;
  prepare_charts (widget, FALSE);

  g_autoptr (GskRenderNode) node = gtk_snapshot_free_to_node (snapshot);

  if (node != NULL)
    sl_node_paint (node, picture->cr);
}

/* The texts of a chart that can be scrolled out of view stay shapes, since those are clipped. */
static void
paint_for_export (SlChart *self, cairo_t *cr)
{
  GtkWidget *widget = GTK_WIDGET (self);
  graphene_point_t place;

  if (export.picture->svg_layer == NULL || gtk_widget_get_ancestor (widget, GTK_TYPE_VIEWPORT) != NULL
      || gtk_widget_get_ancestor (widget, GTK_TYPE_COLUMN_VIEW) != NULL
      || !gtk_widget_compute_point (widget, gtk_widget_get_parent (export.widget), &GRAPHENE_POINT_INIT (0, 0), &place))
    {
      paint_on (self, cr, 1, NULL);
      return;
    }

  double x = place.x, y = place.y;

  cairo_user_to_device (export.picture->cr, &x, &y);
  g_string_append_printf (export.picture->svg_layer, "<g transform=\"translate(%d %d)\">\n", (int) x, (int) y);
  paint_on (self, cr, 1, export.picture->svg_layer);
  g_string_append (export.picture->svg_layer, "</g>\n");
}

/* For the screen, into an image and not a cairo node, which would record every stroke and play it again at each
 * repaint. */
static void
sl_chart_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  int width = gtk_widget_get_width (widget), height = gtk_widget_get_height (widget),
      scale = gtk_widget_get_scale_factor (widget);
  graphene_rect_t bounds = GRAPHENE_RECT_INIT (0, 0, (float) width, (float) height);

  if (width == 0 || height == 0)
    return;
  if (export.picture != NULL)
    {
      paint_for_export (SL_CHART (widget), gtk_snapshot_append_cairo (snapshot, &bounds));
      return;
    }

  cairo_surface_t *image =
      get_blank_image (sl_chart_get_instance_private (SL_CHART (widget)), width * scale, height * scale);

  if (cairo_surface_status (image) != CAIRO_STATUS_SUCCESS) /* It is wider or higher than 32,767 pixels. */
    return;
  paint_on (SL_CHART (widget), cairo_create (image), scale, NULL);
  cairo_surface_flush (image);
  sl_snapshot_append_image (snapshot, widget, image);
}

static void
sl_chart_unmap (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (sl_chart_parent_class)->unmap (widget);
  forget_images (sl_chart_get_instance_private (SL_CHART (widget)));
}

static void
sl_chart_measure (GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum, int *natural,
                  int *minimum_baseline, int *natural_baseline)
{
  SlChartPrivate *priv = sl_chart_get_instance_private (SL_CHART (widget));

  *minimum = *natural = (int) ceil (priv->least_size[orientation] * sl_chart_get_zoom (SL_CHART (widget)));
}

static void
sl_chart_system_setting_changed (GtkWidget *widget, GtkSystemSetting setting)
{
  SlChartPrivate *priv = sl_chart_get_instance_private (SL_CHART (widget));

  g_clear_pointer (&priv->canvas, sl_canvas_free);
  priv->zoom = 0;
  gtk_widget_queue_resize (widget);
  GTK_WIDGET_CLASS (sl_chart_parent_class)->system_setting_changed (widget, setting);
}

void
sl_chart_set_subject (SlChart *self, gpointer subject, GDestroyNotify free_subject)
{
  SlChartPrivate *priv = sl_chart_get_instance_private (self);

  if (priv->free_subject != NULL)
    priv->free_subject (priv->subject);
  priv->subject = subject;
  priv->free_subject = free_subject;
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

gpointer
sl_chart_get_subject (SlChart *self)
{
  return ((SlChartPrivate *) sl_chart_get_instance_private (self))->subject;
}

void
sl_chart_setup (SlChart *self, SlPaintFunc paint, int width, int height)
{
  SlChartPrivate *priv = sl_chart_get_instance_private (self);

  priv->paint = paint;
  priv->least_size[GTK_ORIENTATION_HORIZONTAL] = width;
  priv->least_size[GTK_ORIENTATION_VERTICAL] = height;
}

GtkWidget *
sl_chart_new (SlPaintFunc paint, int width, int height, const char *name)
{
  SlChart *self = g_object_new (SL_TYPE_CHART, "accessible-role",
                                name != NULL ? GTK_ACCESSIBLE_ROLE_IMG : GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL);

  if (name != NULL)
    gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);

  sl_chart_setup (self, paint, width, height);
  return GTK_WIDGET (self);
}

static void
sl_chart_finalize (GObject *object)
{
  SlChartPrivate *priv = sl_chart_get_instance_private (SL_CHART (object));

  if (priv->free_subject != NULL)
    priv->free_subject (priv->subject);
  g_clear_pointer (&priv->canvas, sl_canvas_free);
  forget_images (priv);
  G_OBJECT_CLASS (sl_chart_parent_class)->finalize (object);
}

static void
sl_chart_class_init (SlChartClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = sl_chart_finalize;
  widget_class->snapshot = sl_chart_snapshot;
  widget_class->unmap = sl_chart_unmap;
  widget_class->measure = sl_chart_measure;
  widget_class->system_setting_changed = sl_chart_system_setting_changed;
  gtk_widget_class_set_css_name (widget_class, "chart");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_IMG);
}

static void
sl_chart_init (SlChart *self)
{
  g_signal_connect_object (adw_style_manager_get_default (), "notify", G_CALLBACK (gtk_widget_queue_draw), self,
                           G_CONNECT_SWAPPED);
}
