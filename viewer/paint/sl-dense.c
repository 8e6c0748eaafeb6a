#include "paint/sl-dense.h"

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

static guint32
premultiply (SlColour colour, guint32 alpha)
{
  return alpha << 24 | ((colour >> 16) * alpha / 255) << 16 | ((colour >> 8 & 0xff) * alpha / 255) << 8
         | (colour & 0xff) * alpha / 255;
}

/* Both are premultiplied. Two channels go through each multiplication. */
static guint32
blend (guint32 over, guint32 under)
{
  guint32 rest = 255 - (over >> 24), halves[2];

  for (int i = 0; i < 2; i++)
    {
      guint32 product = (under >> (8 * i) & 0xff00ff) * rest + 0x800080;
      halves[i] = (product + (product >> 8 & 0xff00ff)) >> 8 & 0xff00ff;
    }
  return over + (halves[0] | halves[1] << 8);
}

static gboolean
is_drawn_on_pixels (const SlCanvas *canvas)
{
  cairo_matrix_t matrix;

  cairo_get_matrix (canvas->cr, &matrix);
  return cairo_status (canvas->cr) == CAIRO_STATUS_SUCCESS
         && cairo_surface_get_type (cairo_get_target (canvas->cr)) == CAIRO_SURFACE_TYPE_IMAGE
         && matrix.xx == canvas->density;
}

/* Fills the clip with @line, which begins at @left. What lies under one row of a lane nearly always lies under the
 * next, so that one is copied, several times as fast as cairo would blend it. */
static void
stretch_into_image (cairo_t *cr, const guint32 *line, int n_pixels, double left)
{
  cairo_surface_t *image = cairo_get_target (cr);
  double x1, y1, x2, y2, unused = 0;

  cairo_clip_extents (cr, &x1, &y1, &x2, &y2);
  cairo_user_to_device (cr, &x1, &y1);
  cairo_user_to_device (cr, &x2, &y2);
  cairo_user_to_device (cr, &left, &unused);

  long origin = lround (left), from = MAX (lround (x1), origin), to = MIN (lround (x2), origin + n_pixels);
  while (from < to && line[from - origin] == 0)
    from++;
  while (from < to && line[to - 1 - origin] == 0)
    to--;
  if (from >= to)
    return;

  gsize size = (gsize) (to - from) * sizeof *line;
  g_autofree guint32 *under = g_malloc (size);
  const guint32 *blended = NULL;

  cairo_surface_flush (image);
  for (long y = lround (y1); y < lround (y2); y++)
    {
      guint32 *row =
          (guint32 *) (cairo_image_surface_get_data (image) + y * cairo_image_surface_get_stride (image)) + from;

      if (blended != NULL && memcmp (row, under, size) == 0)
        {
          memcpy (row, blended, size);
          continue;
        }
      memcpy (under, row, size);
      for (long x = 0; x < to - from; x++)
        row[x] = blend (line[from - origin + x], under[x]);
      blended = row;
    }
  cairo_surface_mark_dirty (image);
}

void
sl_dense_paint (SlDense *self, double top, double height, double least_alpha, double most_alpha)
{
  if (self->pixels == NULL)
    return;

  SlCanvas *canvas = self->canvas;
  double left = sl_canvas_snap (canvas, sl_gutter_width (self->scene->width));
  cairo_surface_t *line = cairo_image_surface_create (CAIRO_FORMAT_ARGB32, self->n_pixels, 1);
  guint32 *out = (guint32 *) cairo_image_surface_get_data (line);

  for (int x = 0; out != NULL && x < self->n_pixels; x++)
    if (self->pixels[x].longest > 0)
      out[x] =
          premultiply (self->pixels[x].colour,
                       (guint32) (255 * (least_alpha + (most_alpha - least_alpha) * MIN (self->pixels[x].cover, 1))));
  cairo_surface_mark_dirty (line);

  sl_canvas_push_clip (canvas, (SlBox){ left, top, self->n_pixels / canvas->density, height });
  if (out != NULL && is_drawn_on_pixels (canvas))
    stretch_into_image (canvas->cr, out, self->n_pixels, left);
  else
    {
      cairo_translate (canvas->cr, left, top - 1);
      cairo_scale (canvas->cr, 1 / canvas->density, height + 2);
      cairo_set_source_surface (canvas->cr, line, 0, 0);
      cairo_pattern_set_filter (cairo_get_source (canvas->cr), CAIRO_FILTER_NEAREST);
      cairo_paint (canvas->cr);
    }
  cairo_restore (canvas->cr);
  cairo_surface_destroy (line);
}
