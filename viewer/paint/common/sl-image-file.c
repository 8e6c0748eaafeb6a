#include "paint/common/sl-image-file.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>
#include <glib/gi18n-lib.h>

#include "io/sl-error.h"
#include "io/sl-output.h"

static cairo_status_t
append (void *bytes, const unsigned char *data, unsigned int size)
{
  g_string_append_len (bytes, (const char *) data, size);
  return CAIRO_STATUS_SUCCESS;
}

static gboolean
ends_in (const char *path, const char *ending)
{
  const char *dot = strrchr (path, '.');

  return dot != NULL && g_ascii_strcasecmp (dot, ending) == 0;
}

gboolean
sl_image_file_check_path (const char *path, GError **error)
{
  if (ends_in (path, ".png") || ends_in (path, ".svg") || ends_in (path, ".pdf"))
    return TRUE;
  return SL_FAIL (error, SL_ERROR_USAGE, _ ("A picture's name must end in .png, .svg or .pdf."));
}

static cairo_surface_t *
create_surface (const char *path, int width, int height, GString *bytes)
{
  if (ends_in (path, ".png"))
    return cairo_image_surface_create (CAIRO_FORMAT_RGB24, width, height);
  if (ends_in (path, ".pdf"))
    return cairo_pdf_surface_create_for_stream (append, bytes, width, height);

  cairo_surface_t *surface = cairo_svg_surface_create_for_stream (append, bytes, width, height);
  cairo_svg_surface_set_document_unit (surface, CAIRO_SVG_UNIT_PX);
  return surface;
}

SlImageFile *
sl_image_file_new (const char *path, int width, int height, gboolean is_dark, GError **error)
{
  if (!sl_image_file_check_path (path, error))
    return NULL;

  GString *bytes = g_string_new (NULL);
  cairo_surface_t *surface = create_surface (path, width, height, bytes);
  cairo_t *cr = cairo_create (surface);
  PangoContext *pango = pango_cairo_create_context (cr);
  PangoFontDescription *font = pango_font_description_from_string ("Cantarell, Sans");
  pango_context_set_font_description (pango, font);
  pango_font_description_free (font);

  SlImageFile *self = g_new (SlImageFile, 1);
  *self = (SlImageFile){ sl_canvas_new (pango), width, height, g_strdup (path), surface, bytes };
  self->canvas->cr = cr;
  self->canvas->svg_layer = ends_in (path, ".svg") ? g_string_new (NULL) : NULL;
  self->canvas->palette = sl_palette_get (is_dark, FALSE);
  sl_canvas_fill (self->canvas, (SlBox){ 0, 0, width, height }, self->canvas->palette->canvas, 1);
  return self;
}

void
sl_image_file_free (SlImageFile *self)
{
  cairo_destroy (self->canvas->cr);
  if (self->canvas->svg_layer != NULL)
    g_string_free (self->canvas->svg_layer, TRUE);
  sl_canvas_free (self->canvas);
  cairo_surface_destroy (self->surface);
  g_string_free (self->bytes, TRUE);
  g_free (self->path);
  g_free (self);
}

double
sl_image_file_paint_title (SlImageFile *self, const char *name, const char *subject, gboolean has_loss)
{
  SlCanvas *canvas = self->canvas;

  double middle = SL_IMAGE_FILE_TITLE_HEIGHT / 2.0, x = 12, right = self->width - 12;

  if (has_loss)
    right -= sl_canvas_text (canvas, _ ("Part of this trace is lost"), SL_TEXT_NORMAL, canvas->palette->warning, right,
                             middle, 1)
             + 12;
  x += sl_canvas_text_within (canvas, name, SL_TEXT_NORMAL | SL_TEXT_BOLD, canvas->palette->text, x, middle, right - x)
       + 10;
  sl_canvas_text_within (canvas, subject, SL_TEXT_NORMAL, canvas->palette->dim_text, x, middle, right - x);
  sl_canvas_fill (canvas, (SlBox){ 0, SL_IMAGE_FILE_TITLE_HEIGHT - 1, self->width, 1 }, canvas->palette->hairline, 1);
  return SL_IMAGE_FILE_TITLE_HEIGHT;
}

gboolean
sl_image_file_save (SlImageFile *self, GError **error)
{
  cairo_status_t status = cairo_status (self->canvas->cr);

  if (status == CAIRO_STATUS_SUCCESS && cairo_surface_get_type (self->surface) == CAIRO_SURFACE_TYPE_IMAGE)
    status = cairo_surface_write_to_png_stream (self->surface, append, self->bytes);
  cairo_surface_finish (self->surface);
  if (status == CAIRO_STATUS_SUCCESS)
    status = cairo_surface_status (self->surface);
  if (status != CAIRO_STATUS_SUCCESS)
    return SL_FAIL (error, SL_ERROR_WRITE, _ ("The picture cannot be drawn: %s."), cairo_status_to_string (status));

  if (self->canvas->svg_layer != NULL)
    sl_svg_layer_lay_over (self->canvas->svg_layer, self->bytes);

  g_autoptr (SlOutput) output = sl_output_new (self->path, error);

  if (output == NULL)
    return FALSE;
  if (g_output_stream_write_all (sl_output_get_stream (output), self->bytes->str, self->bytes->len, NULL, NULL, error))
    return sl_output_commit (output, error);
  sl_output_explain (output, error);
  return FALSE;
}
