#include "widgets/common/sl-image-node.h"

#include "io/sl-allocator.h"

/* The cairo renderer plays each node into a new image. A band's stays in the heap, and in the processor's cache. */
#define BAND_BYTES (256 * 1024)

static void
append_texture (GtkSnapshot *snapshot, cairo_surface_t *image, int width, int height)
{
  gsize stride = (gsize) cairo_image_surface_get_stride (image);
  g_autoptr (GBytes) bytes = g_bytes_new_with_free_func (
      cairo_image_surface_get_data (image), stride * (gsize) cairo_image_surface_get_height (image),
      (GDestroyNotify) cairo_surface_destroy, cairo_surface_reference (image));
  g_autoptr (GdkTexture) texture = gdk_memory_texture_new (
      cairo_image_surface_get_width (image), cairo_image_surface_get_height (image), GDK_MEMORY_DEFAULT, bytes, stride);

  gtk_snapshot_append_texture (snapshot, texture, &GRAPHENE_RECT_INIT (0, 0, (float) width, (float) height));
}

static cairo_surface_t *
acquire_image (cairo_pattern_t *pattern, void *image, cairo_surface_t *target, const cairo_rectangle_int_t *extents)
{
  return image;
}

static cairo_status_t
hold_image (cairo_pattern_t *pattern, void *image, const cairo_pattern_t *original)
{
  cairo_surface_reference (image);
  return CAIRO_STATUS_SUCCESS;
}

static void
drop_image (cairo_pattern_t *pattern, void *image)
{
  cairo_surface_destroy (image);
}

/* Of a plain surface, cairo would make a copy when it is next painted on. */
static cairo_pattern_t *
lend_image (cairo_surface_t *image)
{
  cairo_pattern_t *pattern = cairo_pattern_create_raster_source (
      cairo_surface_reference (image), CAIRO_CONTENT_COLOR_ALPHA, cairo_image_surface_get_width (image),
      cairo_image_surface_get_height (image));

  cairo_raster_source_pattern_set_acquire (pattern, acquire_image, NULL);
  cairo_raster_source_pattern_set_copy (pattern, hold_image);
  cairo_raster_source_pattern_set_finish (pattern, drop_image);
  cairo_pattern_set_extend (pattern, CAIRO_EXTEND_NONE);
  return pattern;
}

static void
append_bands (GtkSnapshot *snapshot, cairo_surface_t *image, int width, int height)
{
  int scale = cairo_image_surface_get_width (image) / width;
  int band = MAX (BAND_BYTES / (cairo_image_surface_get_stride (image) * scale), 1);
  cairo_pattern_t *pattern = lend_image (image);

  for (int top = 0; top < height; top += band)
    {
      cairo_t *cr = gtk_snapshot_append_cairo (
          snapshot, &GRAPHENE_RECT_INIT (0, (float) top, (float) width, (float) MIN (band, height - top)));

      cairo_scale (cr, 1.0 / scale, 1.0 / scale);
      cairo_set_source (cr, pattern);
      cairo_set_operator (cr, CAIRO_OPERATOR_SOURCE);
      cairo_paint (cr);
      cairo_destroy (cr);
    }
  cairo_pattern_destroy (pattern);
}

static gsize lent_size;

static gboolean
take_room_back (gpointer unused)
{
  sl_allocator_keep_room (lent_size);
  lent_size = 0;
  return G_SOURCE_REMOVE;
}

/* The cairo renderer allocates an image of the whole window for each frame. */
static void
lend_room (gsize size)
{
  if (lent_size == 0)
    {
      sl_allocator_lend_room ();
      g_idle_add_full (G_PRIORITY_HIGH, take_room_back, NULL, NULL);
    }
  lent_size = MAX (lent_size, size);
}

/* The cairo renderer of GTK 4.8 would take each pixel of a texture through floating point, in every frame. */
void
sl_snapshot_append_image (GtkSnapshot *snapshot, GtkWidget *widget, cairo_surface_t *image)
{
  GtkNative *native = gtk_widget_get_native (widget);
  gsize scale = (gsize) gtk_widget_get_scale_factor (widget);

  if (!GSK_IS_CAIRO_RENDERER (gtk_native_get_renderer (native)))
    {
      append_texture (snapshot, image, gtk_widget_get_width (widget), gtk_widget_get_height (widget));
      return;
    }
  append_bands (snapshot, image, gtk_widget_get_width (widget), gtk_widget_get_height (widget));
  if (cairo_image_surface_get_stride (image) * (gint64) cairo_image_surface_get_height (image) > (gint64) BAND_BYTES)
    lend_room (4 * scale * scale * (gsize) gtk_widget_get_width (GTK_WIDGET (native))
               * (gsize) gtk_widget_get_height (GTK_WIDGET (native)));
}
