/* A picture on its way to a file. The file appears whole or not at all. */

#pragma once

#include "paint/common/sl-canvas.h"

#define SL_IMAGE_FILE_TITLE_HEIGHT 32

typedef struct
{
  SlCanvas *canvas;
  double width;
  double height;

  /*< private >*/
  char *path;
  cairo_surface_t *surface;
  GString *bytes;
} SlImageFile;

/* Fails unless @path ends as a PNG, an SVG or a PDF does. That ending chooses the sheet's format. */
gboolean sl_image_file_check_path (const char *path, GError **error);
SlImageFile *sl_image_file_new (const char *path, int width, int height, gboolean is_dark, GError **error);
void sl_image_file_free (SlImageFile *self);

/* Names the trace and what is shown, and says if data was lost. Returns the height that it took. */
double sl_image_file_paint_title (SlImageFile *self, const char *name, const char *subject, gboolean has_loss);
gboolean sl_image_file_save (SlImageFile *self, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlImageFile, sl_image_file_free)
