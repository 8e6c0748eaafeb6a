#include "paint/common/sl-canvas.h"

#include "text/sl-humanize.h"

#define MAX_LAYOUTS 2000

SlCanvas *
sl_canvas_new (PangoContext *pango)
{
  SlCanvas *self = g_new0 (SlCanvas, 1);

  self->palette = sl_palette_get (FALSE, FALSE);
  self->density = 1;
  self->pango = pango;
  /* Time runs from the left in every locale, and “+5 ms” must not become “ms 5+”. */
  pango_context_set_base_dir (pango, PANGO_DIRECTION_LTR);
  for (guint style = 0; style < SL_N_TEXT_STYLES; style++)
    self->layouts[style] = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_object_unref);
  return self;
}

void
sl_canvas_free (SlCanvas *self)
{
  for (guint style = 0; style < SL_N_TEXT_STYLES; style++)
    g_hash_table_unref (self->layouts[style]);
  g_object_unref (self->pango);
  g_free (self);
}

void
sl_canvas_set_colour (SlCanvas *self, SlColour colour, double alpha)
{
  cairo_set_source_rgba (self->cr, (colour >> 16) / 255.0, (colour >> 8 & 0xff) / 255.0, (colour & 0xff) / 255.0,
                         alpha);
}

static SlBox
snap_box (const SlCanvas *self, SlBox box)
{
  double x = sl_canvas_snap (self, box.x), y = sl_canvas_snap (self, box.y);
  return (SlBox){ x, y, sl_canvas_snap (self, box.x + box.width) - x, sl_canvas_snap (self, box.y + box.height) - y };
}

void
sl_canvas_fill (SlCanvas *self, SlBox box, SlColour colour, double alpha)
{
  box = snap_box (self, box);
  sl_canvas_set_colour (self, colour, alpha);
  cairo_rectangle (self->cr, box.x, box.y, box.width, box.height);
  cairo_fill (self->cr);
}

void
sl_canvas_trace_rounded (SlCanvas *self, SlBox box, double radius)
{
  box = snap_box (self, box);
  radius = MIN (radius, MIN (box.width, box.height) / 2);
  cairo_new_sub_path (self->cr);
  cairo_arc (self->cr, box.x + box.width - radius, box.y + radius, radius, -G_PI_2, 0);
  cairo_arc (self->cr, box.x + box.width - radius, box.y + box.height - radius, radius, 0, G_PI_2);
  cairo_arc (self->cr, box.x + radius, box.y + box.height - radius, radius, G_PI_2, G_PI);
  cairo_arc (self->cr, box.x + radius, box.y + radius, radius, G_PI, 3 * G_PI_2);
  cairo_close_path (self->cr);
}

void
sl_canvas_push_clip (SlCanvas *self, SlBox box)
{
  box = snap_box (self, box);
  cairo_save (self->cr);
  cairo_rectangle (self->cr, box.x, box.y, MAX (box.width, 0), MAX (box.height, 0));
  cairo_clip (self->cr);
}

void
sl_canvas_fill_rounded (SlCanvas *self, SlBox box, double radius, SlColour colour, double alpha)
{
  sl_canvas_trace_rounded (self, box, radius);
  sl_canvas_set_colour (self, colour, alpha);
  cairo_fill (self->cr);
}

void
sl_canvas_stroke (SlCanvas *self, double width, SlColour colour, double alpha)
{
  sl_canvas_set_colour (self, colour, alpha);
  cairo_set_line_width (self->cr, width);
  cairo_stroke (self->cr);
}

void
sl_canvas_hatch (SlCanvas *self, SlBox box, SlColour colour, double alpha)
{
  enum
  {
    PITCH = 8
  };
  cairo_surface_t *tile = cairo_image_surface_create (CAIRO_FORMAT_A8, PITCH, PITCH);
  guint8 *pixels = cairo_image_surface_get_data (tile);

  for (int y = 0; y < PITCH; y++)
    pixels[y * cairo_image_surface_get_stride (tile) + PITCH - 1 - y] = 0xff;
  cairo_surface_mark_dirty (tile);

  cairo_pattern_t *pattern = cairo_pattern_create_for_surface (tile);
  cairo_pattern_set_extend (pattern, CAIRO_EXTEND_REPEAT);
  sl_canvas_push_clip (self, box);
  sl_canvas_set_colour (self, colour, alpha);
  cairo_mask (self->cr, pattern);
  cairo_restore (self->cr);
  cairo_pattern_destroy (pattern);
  cairo_surface_destroy (tile);
}

void
sl_canvas_chevron (SlCanvas *self, double x, double y, double angle)
{
  cairo_t *cr = self->cr;

  cairo_save (cr);
  cairo_translate (cr, x, y);
  cairo_rotate (cr, angle);
  cairo_move_to (cr, -4, -2);
  cairo_line_to (cr, 0, 2);
  cairo_line_to (cr, 4, -2);
  cairo_set_line_cap (cr, CAIRO_LINE_CAP_ROUND);
  sl_canvas_stroke (self, 1.5, self->palette->dim_text, 1);
  cairo_restore (cr);
}

void
sl_canvas_add_span_tooltip (SlCanvas *self, SlBox box, const char *name, gint64 duration)
{
  g_autofree char *printable = sl_text_brief (name, SL_BRIEF);
  g_autofree char *text = g_strconcat (printable, "\n", sl_humanize_duration (duration).text, NULL);

  sl_svg_layer_add_tooltip (self->svg_layer, self->cr, box, text);
}

static int
get_font_size (SlTextStyle style)
{
  return style & SL_TEXT_NORMAL ? 13 : 12;
}

/* Shaping text costs more than all else in a frame, and the same labels return in the next. */
static PangoLayout *
get_layout (SlCanvas *self, const char *text, SlTextStyle style)
{
  PangoLayout *layout = g_hash_table_lookup (self->layouts[style], text);
  if (layout != NULL)
    return layout;

  g_autofree char *printable = sl_text_brief (text, SL_BRIEF);
  PangoAttrList *attributes = pango_attr_list_new ();

  pango_attr_list_insert (attributes, pango_attr_size_new_absolute (get_font_size (style) * PANGO_SCALE));
  pango_attr_list_insert (attributes,
                          pango_attr_weight_new (style & SL_TEXT_BOLD ? PANGO_WEIGHT_BOLD : PANGO_WEIGHT_NORMAL));
  if (style & SL_TEXT_FIGURES)
    pango_attr_list_insert (attributes, pango_attr_font_features_new ("tnum"));
  layout = pango_layout_new (self->pango);
  pango_layout_set_auto_dir (layout, FALSE);
  pango_layout_set_attributes (layout, attributes);
  pango_layout_set_text (layout, printable, -1);
  pango_attr_list_unref (attributes);

  if (g_hash_table_size (self->layouts[style]) == MAX_LAYOUTS)
    g_hash_table_remove_all (self->layouts[style]);
  g_hash_table_insert (self->layouts[style], g_strdup (text), layout);
  return layout;
}

static double
width_of (PangoLayout *layout)
{
  int width;

  pango_layout_get_pixel_size (layout, &width, NULL);
  return width;
}

double
sl_canvas_measure (SlCanvas *self, const char *text, SlTextStyle style)
{
  return width_of (get_layout (self, text, style));
}

double
sl_canvas_text (SlCanvas *self, const char *text, SlTextStyle style, SlColour colour, double x, double middle,
                double align)
{
  PangoLayout *layout = get_layout (self, text, style);
  double width = width_of (layout);
  SlBox line = { sl_canvas_snap (self, x - align * width), sl_canvas_snap (self, middle + 4.4), width,
                 get_font_size (style) };

  sl_canvas_set_colour (self, colour, 1);
  if (self->svg_layer != NULL)
    {
      sl_svg_layer_add_text (self->svg_layer, self->cr, line, (style & SL_TEXT_BOLD) != 0, colour,
                             pango_layout_get_text (layout));
      return width;
    }
  cairo_move_to (self->cr, line.x, line.y);
  pango_cairo_show_layout_line (self->cr, pango_layout_get_line_readonly (layout, 0));
  cairo_new_path (self->cr);
  return width;
}

glong
sl_canvas_count_fitting (SlCanvas *self, const char *text, SlTextStyle style, double width)
{
  double room = width - sl_canvas_measure (self, "…", style);
  PangoLayout *layout = get_layout (self, text, style);
  const char *all = pango_layout_get_text (layout);
  glong n_fitting = 0;

  /* Widths are added up, since a place tells nothing of what comes before it in a text that runs from the right. */
  for (const char *at = all; *at != '\0'; at = g_utf8_next_char (at), n_fitting++)
    {
      PangoRectangle box;

      pango_layout_index_to_pos (layout, (int) (at - all), &box);
      if ((room -= ABS (box.width) / (double) PANGO_SCALE) < 0)
        break;
    }
  return MIN (n_fitting, g_utf8_strlen (text, -1));
}

double
sl_canvas_text_within (SlCanvas *self, const char *text, SlTextStyle style, SlColour colour, double x, double middle,
                       double width)
{
  if (sl_canvas_measure (self, text, style) <= width)
    return sl_canvas_text (self, text, style, colour, x, middle, 0);

  glong n_characters = sl_canvas_count_fitting (self, text, style, width);
  g_autofree char *head = g_utf8_substring (pango_layout_get_text (get_layout (self, text, style)), 0, n_characters);
  g_autofree char *cut = g_strconcat (head, "…", NULL);
  return n_characters > 0 ? sl_canvas_text (self, cut, style, colour, x, middle, 0) : 0;
}
