/* A picture on its way to a file. The file appears whole or not at all. */

#pragma once

#include "paint/common/sl-canvas.h"

#define SL_SHEET_TITLE_HEIGHT 32

typedef struct
{
  SlCanvas *canvas;
  double width;
  double height;

  /*< private >*/
  char *path;
  cairo_surface_t *surface;
  GByteArray *bytes;
} SlSheet;

/* Fails unless @path ends as a PNG, an SVG or a PDF does. That ending chooses the sheet's format. */
gboolean sl_sheet_check_path (const char *path, GError **error);
SlSheet *sl_sheet_new (const char *path, int width, int height, gboolean is_dark, GError **error);
void sl_sheet_free (SlSheet *self);

/* Names the trace and what is shown, and says if data was lost. Returns the height that it took. */
double sl_sheet_paint_title (SlSheet *self, const char *name, const char *subject, gboolean has_loss);
gboolean sl_sheet_save (SlSheet *self, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlSheet, sl_sheet_free)
