#include "paint/common/sl-svg-layer.h"

static void
append_number (GString *out, const char *name, double number)
{
  char digits[G_ASCII_DTOSTR_BUF_SIZE];

  g_string_append_printf (out, " %s=\"%s\"", name, g_ascii_formatd (digits, sizeof digits, "%.6g", number));
}

/* XML has no way to write these two characters. */
static void
append_text (GString *out, const char *text)
{
  g_autofree char *markup = g_markup_escape_text (text, -1);
  g_autoptr (GString) escaped = g_string_new (markup);

  g_string_replace (escaped, "\xef\xbf\xbe", "\ufffd", 0);
  g_string_replace (escaped, "\xef\xbf\xbf", "\ufffd", 0);
  g_string_append (out, escaped->str);
}

static SlBox
to_device (cairo_t *cr, SlBox box)
{
  cairo_user_to_device (cr, &box.x, &box.y);
  cairo_user_to_device_distance (cr, &box.width, &box.height);
  return box;
}

/* The part of @box that is not clipped away. Its size may be negative. */
static SlBox
clip (cairo_t *cr, SlBox box)
{
  double left, top, right, bottom;

  cairo_clip_extents (cr, &left, &top, &right, &bottom);
  left = MAX (left, box.x);
  top = MAX (top, box.y);
  return (SlBox){ left, top, MIN (right, box.x + box.width) - left, MIN (bottom, box.y + box.height) - top };
}

void
sl_svg_layer_add_text (GString *layer, cairo_t *cr, SlBox line, gboolean is_bold, SlColour colour, const char *text)
{
  SlBox seen = clip (cr, (SlBox){ line.x, line.y - line.height, line.width, line.height });

  if (seen.width < line.width / 2 || seen.height < line.height / 2 || line.width <= 0)
    return;
  line = to_device (cr, line);
  g_string_append (layer, "<text");
  append_number (layer, "x", line.x);
  append_number (layer, "y", line.y);
  append_number (layer, "font-size", line.height);
  /* The reader may lack the font, and another must not run over its neighbours. */
  append_number (layer, "textLength", line.width);
  g_string_append_printf (layer, " lengthAdjust=\"spacingAndGlyphs\" fill=\"#%06x\"%s>", colour,
                          is_bold ? " font-weight=\"bold\"" : "");
  append_text (layer, text);
  g_string_append (layer, "</text>\n");
}

void
sl_svg_layer_add_tooltip (GString *layer, cairo_t *cr, SlBox box, const char *text)
{
  box = to_device (cr, clip (cr, box));
  if (box.width <= 0 || box.height <= 0)
    return;
  g_string_append (layer, "<rect");
  append_number (layer, "x", box.x);
  append_number (layer, "y", box.y);
  append_number (layer, "width", box.width);
  append_number (layer, "height", box.height);
  g_string_append (layer, " fill=\"none\" pointer-events=\"all\"><title>");
  append_text (layer, text);
  g_string_append (layer, "</title></rect>\n");
}

/* Texts let the pointer through, to the tooltips. */
void
sl_svg_layer_lay_over (const GString *layer, GString *svg)
{
  g_autofree char *group =
      g_strconcat ("<g font-family=\"Cantarell, sans-serif\" pointer-events=\"none\" xml:space=\"preserve\">\n",
                   layer->str, "</g>\n", NULL);

  g_string_insert (svg, g_strrstr (svg->str, "</svg>") - svg->str, group);
}
