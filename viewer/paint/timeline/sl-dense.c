#include "paint/timeline/sl-dense.h"

#include "paint/common/sl-raster.h"

SlDense
sl_dense (SlCanvas *canvas, const SlScene *scene)
{
  return (SlDense){ canvas, scene, (int) ceil (sl_scene_get_span_width (scene) * canvas->density),
                    canvas->density / sl_scene_get_ns_per_pixel (scene), NULL };
}

void
sl_dense_clear (SlDense *self)
{
  g_free (self->pixels);
}

/* Of a number that is not negative. round() would be a call. */
static int
nearest (double x)
{
  return ((int) (2 * x) + 1) / 2;
}

void
sl_dense_add (SlDense *self, const SlItem *item, SlColour colour)
{
  SlRange time = item->level != 0 ? sl_bin_around (item->start, item->level) : (SlRange){ item->start, item->end };
  double left = (double) (time.from - self->scene->view.from) * self->pixels_per_ns;
  double right = (double) (time.to - self->scene->view.from) * self->pixels_per_ns;
  double fullness = item->level != 0 ? (double) item->value / (double) (time.to - time.from + 1) : 1;
  gint64 length = item->end - item->start + 1;

  if (right < 0 || left >= self->n_pixels)
    return;
  if (self->pixels == NULL)
    self->pixels = g_new0 (SlDensePixel, self->n_pixels);

  /* A span takes the pixels whose middles it holds, or else the one in which it starts. */
  int first = nearest (MAX (left, 0)), end = nearest (MIN (right, self->n_pixels));
  if (end <= first)
    {
      first = (int) MAX (left, 0);
      end = first + 1;
    }
  for (SlDensePixel *pixel = self->pixels + first; pixel < self->pixels + end; pixel++)
    {
      pixel->cover += (float) (fullness * MIN (right - left, 1));
      if (length > pixel->longest)
        {
          pixel->longest = length;
          pixel->colour = colour;
        }
    }
}

void
sl_dense_paint (SlDense *self, double top, double height, double least_alpha, double most_alpha)
{
  if (self->pixels == NULL)
    return;

  SlCanvas *canvas = self->canvas;
  double left = sl_canvas_snap (canvas, sl_gutter_width (self->scene->width));
  g_autofree guint32 *line = g_new0 (guint32, self->n_pixels);

  for (int x = 0; x < self->n_pixels; x++)
    if (self->pixels[x].longest > 0)
      line[x] = sl_raster_premultiply (
          self->pixels[x].colour,
          (guint32) (255 * (least_alpha + (most_alpha - least_alpha) * MIN (self->pixels[x].cover, 1))));
  sl_raster_stretch (canvas, (SlBox){ left, top, self->n_pixels / canvas->density, height }, line, self->n_pixels);
}
