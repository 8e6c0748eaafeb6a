#pragma once

/* The texts and the tooltips of an SVG picture. Cairo would draw each letter as a shape, which cannot be searched or
 * copied, so these are written here and laid over what it draws. */

#include <cairo.h>

#include "paint/common/sl-palette.h"

/* Where something lies, in the user space of a cairo context. */
typedef struct
{
  double x, y, width, height;
} SlBox;

/* @line has the text's left end, its baseline, its width and its font's size. */
void sl_svg_layer_add_text (GString *layer, cairo_t *cr, SlBox line, gboolean is_bold, SlColour colour,
                            const char *text);

void sl_svg_layer_add_tooltip (GString *layer, cairo_t *cr, SlBox box, const char *text);

/* @svg is what cairo wrote. */
void sl_svg_layer_lay_over (const GString *layer, GString *svg);
