/* A label that lost its first digit at the chart's edge would be read as another number. */

#include "paint/charts/sl-duration-scale.h"
#include "paint/charts/sl-histogram.h"
#include "paint/common/sl-image-file.h"

static guint
count_painted_at (cairo_surface_t *surface, int x)
{
  const guint32 *pixels = (const guint32 *) (gconstpointer) cairo_image_surface_get_data (surface);
  gsize width = (gsize) cairo_image_surface_get_width (surface);
  guint n_painted = 0;

  cairo_surface_flush (surface);
  for (int y = 0; y < cairo_image_surface_get_height (surface); y++)
    n_painted += pixels[(gsize) y * width + (gsize) x] != pixels[0];
  return n_painted;
}

static void
test_counts_fit (void)
{
  SlDurations durations = { 0 };

  sl_durations_init (&durations, (gint64[]){ 1000 }, 1);
  while (durations.count < G_MAXUINT32)
    {
      g_autoptr (SlImageFile) file = sl_image_file_new ("unsaved.png", 400, 300, FALSE, NULL);
      SlCurve curve = { "work", &durations, TRUE };
      SlHistogram histogram = sl_histogram_new (&curve, 1, SL_HEIGHTS_COUNT, file->width, file->height);
      SlDurations doubled = { 0 };

      histogram.plot.class->paint (file->canvas, &histogram.plot);
      g_assert_cmpuint (count_painted_at (file->surface, SL_PLOT_LEFT - 12), >, 0);
      g_assert_cmpuint (count_painted_at (file->surface, 0), ==, 0);
      sl_durations_merge (&doubled, &durations);
      sl_durations_merge (&durations, &doubled);
      sl_durations_clear (&doubled);
    }
  sl_durations_clear (&durations);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/histogram/counts-fit", test_counts_fit);
  return g_test_run ();
}
