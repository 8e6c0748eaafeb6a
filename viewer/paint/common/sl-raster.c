#include "paint/common/sl-raster.h"

#include <math.h>
#include <string.h>

/* In the device's pixels. The right and the bottom are beyond it. */
typedef struct
{
  long left, top, right, bottom;
} Area;

typedef struct
{
  cairo_surface_t *image; /* NULL if the target is no image */
  guint8 *data;
  long stride;
  cairo_matrix_t matrix;
  Area clip;
} Raster;

static Area
to_device (const Raster *self, SlBox box)
{
  const cairo_matrix_t *m = &self->matrix;

  return (Area){ lround (box.x * m->xx + m->x0), lround (box.y * m->yy + m->y0),
                 lround ((box.x + box.width) * m->xx + m->x0), lround ((box.y + box.height) * m->yy + m->y0) };
}

static Area
clip (const Raster *self, Area area)
{
  return (Area){ MAX (area.left, self->clip.left), MAX (area.top, self->clip.top), MIN (area.right, self->clip.right),
                 MIN (area.bottom, self->clip.bottom) };
}

static Raster
raster_open (const SlCanvas *canvas)
{
  cairo_surface_t *target = cairo_get_target (canvas->cr);
  Raster self = { NULL };
  double x1, y1, x2, y2;

  cairo_get_matrix (canvas->cr, &self.matrix);
  if (cairo_status (canvas->cr) != CAIRO_STATUS_SUCCESS || cairo_surface_get_type (target) != CAIRO_SURFACE_TYPE_IMAGE
      || self.matrix.xx != canvas->density)
    return self;

  cairo_surface_flush (target);
  cairo_clip_extents (canvas->cr, &x1, &y1, &x2, &y2);
  self.image = target;
  self.data = cairo_image_surface_get_data (target);
  self.stride = cairo_image_surface_get_stride (target);
  self.clip = to_device (&self, (SlBox){ x1, y1, x2 - x1, y2 - y1 });
  return self;
}

static void
raster_close (Raster *self)
{
  if (self->image != NULL)
    cairo_surface_mark_dirty (self->image);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Raster, raster_close)

static guint32 *
get_row (const Raster *self, long y)
{
  return (guint32 *) (self->data + y * self->stride);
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

void
sl_raster_fill_boxes (SlCanvas *canvas, const SlBox *boxes, guint n_boxes, SlColour colour, double alpha)
{
  g_auto (Raster) raster = raster_open (canvas);
  guint32 pixel = sl_raster_premultiply (colour, (guint32) lround (255 * alpha));

  if (raster.image == NULL)
    {
      for (guint i = 0; i < n_boxes; i++)
        cairo_rectangle (canvas->cr, boxes[i].x, boxes[i].y, boxes[i].width, boxes[i].height);
      sl_canvas_set_colour (canvas, colour, alpha);
      cairo_fill (canvas->cr);
      return;
    }
  for (guint i = 0; i < n_boxes; i++)
    {
      Area area = clip (&raster, to_device (&raster, boxes[i]));

      for (long y = area.top; y < area.bottom; y++)
        for (long x = area.left; x < area.right; x++)
          get_row (&raster, y)[x] = blend (pixel, get_row (&raster, y)[x]);
    }
}

/* How far the middle of the pixel @at lies outside the straight part of an edge. */
static double
overhang (long at, long from, long to, double radius)
{
  return MAX (radius - 0.5 - (double) MIN (at - from, to - 1 - at), 0);
}

void
sl_raster_fill_rounded (SlCanvas *canvas, SlBox box, double radius, SlColour colour)
{
  g_auto (Raster) raster = raster_open (canvas);

  if (raster.image == NULL)
    {
      sl_canvas_fill_rounded (canvas, box, radius, colour, 1);
      return;
    }

  Area whole = to_device (&raster, box), area = clip (&raster, whole);
  guint32 solid = sl_raster_premultiply (colour, 255);

  radius = MIN (radius, MIN (box.width, box.height) / 2) * canvas->density;
  for (long y = area.top; y < area.bottom; y++)
    {
      double dy = overhang (y, whole.top, whole.bottom, radius);
      long corner = dy > 0 ? lround (radius) : 0;
      long from = MAX (whole.left + corner, area.left), to = MIN (whole.right - corner, area.right);
      guint32 *row = get_row (&raster, y);

      for (long x = from; x < to; x++)
        row[x] = solid;
      for (long x = area.left; x < area.right; x++)
        if (x >= from && x < to)
          x = to - 1;
        else
          {
            double dx = overhang (x, whole.left, whole.right, radius), cover = radius + 0.5 - sqrt (dx * dx + dy * dy);

            row[x] = blend (sl_raster_premultiply (colour, (guint32) (255 * CLAMP (cover, 0, 1))), row[x]);
          }
    }
}

static void
stretch_through_cairo (SlCanvas *canvas, SlBox box, const guint32 *line, int n_pixels)
{
  cairo_surface_t *image = cairo_image_surface_create (CAIRO_FORMAT_ARGB32, n_pixels, 1);

  if (cairo_surface_status (image) == CAIRO_STATUS_SUCCESS)
    memcpy (cairo_image_surface_get_data (image), line, (gsize) n_pixels * sizeof *line);
  cairo_surface_mark_dirty (image);
  sl_canvas_push_clip (canvas, box);
  cairo_translate (canvas->cr, box.x, box.y - 1);
  cairo_scale (canvas->cr, 1 / canvas->density, box.height + 2);
  cairo_set_source_surface (canvas->cr, image, 0, 0);
  cairo_pattern_set_filter (cairo_get_source (canvas->cr), CAIRO_FILTER_NEAREST);
  cairo_paint (canvas->cr);
  cairo_restore (canvas->cr);
  cairo_surface_destroy (image);
}

/* What lies under one row nearly always lies under the next, which is then a copy. */
void
sl_raster_stretch (SlCanvas *canvas, SlBox box, const guint32 *line, int n_pixels)
{
  g_auto (Raster) raster = raster_open (canvas);

  if (raster.image == NULL)
    {
      stretch_through_cairo (canvas, box, line, n_pixels);
      return;
    }

  Area whole = to_device (&raster, box), area = clip (&raster, whole);
  long from = area.left, to = MIN (area.right, whole.left + n_pixels);

  while (from < to && line[from - whole.left] == 0)
    from++;
  while (from < to && line[to - 1 - whole.left] == 0)
    to--;
  if (from >= to)
    return;

  gsize size = (gsize) (to - from) * sizeof *line;
  g_autofree guint32 *under = g_malloc (size);

  for (long y = area.top; y < area.bottom; y++)
    {
      guint32 *row = get_row (&raster, y) + from;

      if (y > area.top && memcmp (row, under, size) == 0)
        {
          memcpy (row, get_row (&raster, y - 1) + from, size);
          continue;
        }
      memcpy (under, row, size);
      for (long x = 0; x < to - from; x++)
        row[x] = blend (line[from - whole.left + x], under[x]);
    }
}
