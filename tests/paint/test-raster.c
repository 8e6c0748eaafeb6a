/* What is written straight into an image looks like what cairo draws. */

#include "paint/common/sl-raster.h"

#include <pango/pangocairo.h>

#define SIZE 120

static void
paint_shapes (cairo_surface_t *surface, double density, guint32 seed)
{
  g_autoptr (SlCanvas) canvas = sl_canvas_new (pango_font_map_create_context (pango_cairo_font_map_get_default ()));
  g_autoptr (GRand) dice = g_rand_new_with_seed (seed);
  guint32 line[SIZE];

  canvas->cr = cairo_create (surface);
  canvas->density = density;
  cairo_scale (canvas->cr, density, density);
  sl_canvas_fill (canvas, (SlBox){ 0, 0, SIZE, SIZE }, 0xffffff, 1);
  sl_canvas_push_clip (canvas, (SlBox){ 4, 6, 50, 48 });
  for (int i = 0; i < SIZE; i++)
    line[i] = sl_raster_premultiply (g_rand_int (dice) >> 8, i % 3 * 100u);
  sl_raster_fill_rounded (canvas,
                          (SlBox){ g_rand_double_range (dice, -10, 50), g_rand_double_range (dice, -4, 20),
                                   g_rand_double_range (dice, 10, 60), 17 },
                          3, 0x3584e4);
  sl_raster_fill_boxes (canvas, (SlBox[]){ { -3, 20, 10, 14 }, { g_rand_int_range (dice, 7, 60), 18, 9, 100 } }, 2,
                        0xe01b24, 0.4);
  sl_raster_stretch (canvas, (SlBox){ 2, 30, SIZE / density, 40 }, line, SIZE);
  cairo_destroy (canvas->cr);
}

static void
test_like_cairo (void)
{
  for (guint32 seed = 0; seed < 100; seed++)
    {
      cairo_surface_t *direct = cairo_image_surface_create (CAIRO_FORMAT_ARGB32, SIZE, SIZE);
      cairo_surface_t *played = cairo_image_surface_create (CAIRO_FORMAT_ARGB32, SIZE, SIZE);
      cairo_surface_t *recording = cairo_recording_surface_create (CAIRO_CONTENT_COLOR_ALPHA, NULL);
      cairo_t *cr = cairo_create (played);
      const guint8 *ours = cairo_image_surface_get_data (direct), *theirs = cairo_image_surface_get_data (played);
      guint n_unlike = 0, n_painted = 0;

      paint_shapes (direct, 1 + seed % 2, seed);
      paint_shapes (recording, 1 + seed % 2, seed);
      cairo_set_source_surface (cr, recording, 0, 0);
      cairo_paint (cr);
      cairo_destroy (cr);
      for (int i = 0; i < SIZE * SIZE * 4; i++)
        {
          /* Only the corners' pixels are shaded a little differently. */
          g_assert_cmpint (ABS (ours[i] - theirs[i]), <=, 24);
          n_unlike += ABS (ours[i] - theirs[i]) > 2;
          n_painted += theirs[i] != 0xff;
        }
      g_assert_cmpuint (n_unlike, <=, 132); /* three channels of eleven in each */
      g_assert_cmpuint (n_painted, >, 1000);
      cairo_surface_destroy (direct);
      cairo_surface_destroy (played);
      cairo_surface_destroy (recording);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/raster/like-cairo", test_like_cairo);
  return g_test_run ();
}
