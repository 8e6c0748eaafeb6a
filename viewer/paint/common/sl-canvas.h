/* What every painter draws with: a cairo context, a palette, and text.
 *
 * Painters measure in the pixels of the design, whose font is 11 points. A caller with another font size scales the
 * context, and sets `density` so that lines still fall on the device's pixels. */

#pragma once

#include <math.h>
#include <pango/pangocairo.h>

#include "paint/common/sl-svg-layer.h"

typedef enum
{
  SL_TEXT_SMALL = 0,       /* 12 pixels, for canvases and captions */
  SL_TEXT_NORMAL = 1 << 0, /* 13 pixels */
  SL_TEXT_BOLD = 1 << 1,
  SL_TEXT_FIGURES = 1 << 2, /* digits of one width */
} SlTextStyle;

#define SL_N_TEXT_STYLES 8

typedef struct
{
  cairo_t *cr; /* borrowed, during painting */
  const SlPalette *palette;
  double density; /* device pixels to one of ours */

  GString *svg_layer; /* borrowed, if it paints an SVG picture */

  /*< private >*/
  PangoContext *pango;
  GHashTable *layouts[SL_N_TEXT_STYLES]; /* by text */
} SlCanvas;

static inline gboolean
sl_box_holds (SlBox self, double x, double y)
{
  return x >= self.x && x < self.x + self.width && y >= self.y && y < self.y + self.height;
}

/* Takes @pango, whose font gives the family. */
SlCanvas *sl_canvas_new (PangoContext *pango);
void sl_canvas_free (SlCanvas *self);

static inline double
sl_canvas_snap (const SlCanvas *self, double position)
{
  return round (position * self->density) / self->density;
}

void sl_canvas_set_colour (SlCanvas *self, SlColour colour, double alpha);
/* These put their edges on the device's pixels. */
void sl_canvas_fill (SlCanvas *self, SlBox box, SlColour colour, double alpha);
void sl_canvas_fill_rounded (SlCanvas *self, SlBox box, double radius, SlColour colour, double alpha);
void sl_canvas_trace_rounded (SlCanvas *self, SlBox box, double radius);
/* Along the path that has been traced. */
void sl_canvas_stroke (SlCanvas *self, double width, SlColour colour, double alpha);
/* Diagonal lines, for what is unread or lost. */
void sl_canvas_hatch (SlCanvas *self, SlBox box, SlColour colour, double alpha);
/* It points down at an @angle of 0, and right at a quarter turn back. */
void sl_canvas_chevron (SlCanvas *self, double x, double y, double angle);
/* Saves the context and clips it; cairo_restore() undoes both. */
void sl_canvas_push_clip (SlCanvas *self, SlBox box);

/* Only a picture in SVG keeps tooltips. The window makes its own when they are wanted. */
static inline gboolean
sl_canvas_wants_tooltips (const SlCanvas *self)
{
  return self->svg_layer != NULL;
}

void sl_canvas_add_span_tooltip (SlCanvas *self, SlBox box, const char *name, gint64 duration);

/* Text is never markup, and its control characters are spelled out. */

double sl_canvas_measure (SlCanvas *self, const char *text, SlTextStyle style);
/* Draws one line centred on @middle. @x is its left edge if @align is 0, its right edge if 1. Returns its width. */
double sl_canvas_text (SlCanvas *self, const char *text, SlTextStyle style, SlColour colour, double x, double middle,
                       double align);
/* How many characters of @text fit in @width if an ellipsis follows them. */
glong sl_canvas_count_fitting (SlCanvas *self, const char *text, SlTextStyle style, double width);
/* Draws from the left, ending in an ellipsis if @width is too little. Returns the width used. */
double sl_canvas_text_within (SlCanvas *self, const char *text, SlTextStyle style, SlColour colour, double x,
                              double middle, double width);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlCanvas, sl_canvas_free)
