#include "paint/charts/sl-flame-paint.h"
#include "model/sl-function.h"

#include "analysis/compare/sl-difference.h"
#include "analysis/stacks/sl-stack-notes.h"
#include "analysis/stats/sl-stats.h"
#include "paint/common/sl-name-paint.h"
#include "paint/common/sl-raster.h"

#include <glib/gi18n-lib.h>

/* Narrower frames run together with their neighbours. */
#define LEAST_WIDTH 3
#define LEAST_ROUNDED_WIDTH 10
#define LEAST_LABELLED_WIDTH 22
#define INSET 5

/* Geometry */

double
sl_flame_get_height (const SlFlame *flame)
{
  return (flame->rows.len + (flame->is_cut ? 1 : 0)) * SL_FLAME_ROW_HEIGHT + 2 * SL_FLAME_MARGIN;
}

static double
scale_of (const SlFlameScene *self)
{
  return (self->width - 2 * SL_FLAME_MARGIN + 1) / (double) MAX (self->flame->nodes.at[0].width, 1);
}

/* The gap before the next frame comes out of a frame's own width. */
SlBox
sl_flame_scene_get_box (const SlFlameScene *self, const SlFlameNode *node)
{
  return (SlBox){ SL_FLAME_MARGIN + (double) node->offset * scale_of (self),
                  SL_FLAME_MARGIN + (double) node->row * SL_FLAME_ROW_HEIGHT - self->scroll,
                  MAX ((double) node->width * scale_of (self) - 1, 1), SL_FLAME_ROW_HEIGHT - 1 };
}

static guint32
row_at (const SlFlameScene *self, double y)
{
  return (guint32) MAX ((y + self->scroll - SL_FLAME_MARGIN) / SL_FLAME_ROW_HEIGHT, 0);
}

guint32
sl_flame_scene_pick (const SlFlameScene *self, double x, double y)
{
  double offset = (x - SL_FLAME_MARGIN) / scale_of (self);

  if (offset < 0 || offset >= (double) self->flame->nodes.at[0].width || y + self->scroll < SL_FLAME_MARGIN)
    return SL_NONE;

  guint32 index = sl_flame_find_from (self->flame, row_at (self, y), (gint64) offset);

  return index != SL_NONE && sl_flame_scene_get_box (self, &self->flame->nodes.at[index]).x <= x + 1 ? index : SL_NONE;
}

/* Words */

static char *
dup_title (const SlFlame *flame, const SlFlameNode *node)
{
  const char *name = sl_flame_get_name (flame, node);

  if (node->type == SL_FLAME_NARROW)
    return g_strdup_printf (g_dngettext (GETTEXT_PACKAGE, "%s narrow frame", "%s narrow frames", node->name),
                            sl_humanize_count (node->name).text);
  return g_strdup (name == NULL                   ? _ ("Everything")
                   : node->type == SL_FLAME_GROUP ? sl_group_or_none (name)
                                                  : sl_key_or_none (name));
}

static SlHumanized
format_change (const SlFlameScene *scene, const SlFlameNode *node)
{
  const SlStacks *stacks = scene->flame->stacks;
  double growth = sl_difference_get_side (scene->divisors, node->total, 1)
                  - sl_difference_get_side (scene->divisors, node->total, 0);
  SlHumanized figure;

  g_snprintf (figure.text, sizeof figure.text, "%s%s", sl_stacks_are_estimates (stacks) ? "≈ " : "",
              sl_value_format_growth (stacks->value, growth).text);
  return figure;
}

static char *
describe_change (GString *text, const SlFlameScene *scene, const SlFlameNode *node)
{
  double sides[2];

  for (guint side = 0; side < 2; side++)
    {
      sides[side] = sl_difference_get_side (scene->divisors, node->total, side);
      g_string_append_printf (
          text, side == 0 ? "\nA  %s" : "\nB  %s",
          sides[side] != 0
              ? sl_stacks_format (scene->flame->stacks, llround (CLAMP (sides[side], -0x1p62, 0x1p62))).text
              : "–");
    }
  g_string_append_printf (text, "\n%s", format_change (scene, node).text);
  if (sides[0] > 0 && sides[1] > 0)
    g_string_append_printf (text, " (%s)", sl_humanize_change (sides[1] / sides[0]).text);
  return g_string_free (text, FALSE);
}

char *
sl_flame_describe (const SlFlameScene *scene, const SlFlameNode *node)
{
  const SlFlame *flame = scene->flame;
  const SlStacks *stacks = flame->stacks;
  g_autofree char *title = dup_title (flame, node), *printable = sl_text_brief (title, SL_BRIEF);
  GString *text = g_string_new (printable);

  if (scene->divisors != NULL)
    return describe_change (text, scene, node);
  g_string_append_printf (text, "\n%s", sl_stacks_format (stacks, node->total.value).text);
  if (!stacks->has_negatives)
    g_string_append_printf (text, _ (", %s of everything"),
                            sl_humanize_share ((double) node->total.value, (double) stacks->sum.value).text);
  if (node->type == SL_FLAME_FRAME && node->self != 0 && flame->mode != SL_FLAME_BOTTOM_UP
      && node->row >= flame->nodes.at[0].row)
    g_string_append_printf (g_string_append_c (text, '\n'), _ ("Self %s"), sl_stacks_format (stacks, node->self).text);
  if (stacks->has_samples)
    g_string_append_printf (g_string_append_c (text, '\n'),
                            g_dngettext (GETTEXT_PACKAGE, "%s sample", "%s samples", (gulong) ABS (node->total.basis)),
                            sl_humanize_count ((guint64) ABS (node->total.basis)).text);
  if (stacks->block_rate != 0)
    g_string_append_printf (g_string_append_c (text, '\n'), _ ("Recorded as %s"),
                            sl_value_format (stacks->value, node->total.basis).text);
  if (node->total.most != 0)
    g_string_append_printf (text, _ ("; it may be up to %s"), sl_value_format (stacks->value, node->total.most).text);
  if (node->type == SL_FLAME_NARROW)
    g_string_append_printf (text, "\n%s", _ ("Focus on a frame nearer the root to see them."));
  return g_string_free (text, FALSE);
}

/* Painting */

typedef struct
{
  SlColour fill;
  SlColour label;
  gboolean is_notable; /* it shows however narrow it is */
} Paint;

static gboolean
is_chosen (const SlFlameScene *scene, const SlFlameNode *node)
{
  return node->type == SL_FLAME_FRAME && g_strcmp0 (scene->function, sl_flame_get_name (scene->flame, node)) == 0;
}

SlColour
sl_flame_get_change_colour (const SlPalette *palette, double change)
{
  SlColour full = change > 0 ? palette->more : palette->less, mixed = 0;
  double strength = MIN (fabs (change) * 1.5, 1);

  for (guint shift = 0; shift < 24; shift += 8)
    mixed |= (SlColour) lround ((full >> shift & 0xff) * strength + (palette->phase >> shift & 0xff) * (1 - strength))
             << shift;
  return mixed;
}

static Paint
choose_change_paint (const SlPalette *palette, const SlFlameScene *scene, const SlFlameNode *node)
{
  double a = sl_difference_get_side (scene->divisors, node->total, 0),
         b = sl_difference_get_side (scene->divisors, node->total, 1);

  return (Paint){ sl_flame_get_change_colour (palette, a != b ? (b - a) / MAX (fabs (a), fabs (b)) : 0), palette->text,
                  is_chosen (scene, node) };
}

static Paint
choose_paint (const SlPalette *palette, const SlFlameScene *scene, const SlFlameNode *node)
{
  const char *name = sl_flame_get_name (scene->flame, node);
  gboolean is_frame = node->type == SL_FLAME_FRAME,
           is_match = is_frame && scene->matches != NULL && scene->matches[node->name];

  if (scene->divisors != NULL)
    return choose_change_paint (palette, scene, node);
  if (name == NULL || name[0] == '\0')
    return (Paint){ palette->tones[SL_TONE_SPAN][SL_HUE_NEUTRAL], palette->text, FALSE };
  if (is_frame && scene->matches != NULL && !is_match)
    return (Paint){ palette->phase, palette->dim_text, is_chosen (scene, node) };

  guint hue = is_frame ? sl_hue_of_frame (name) : sl_hue_of_key (name);
  gboolean is_notable = is_match || is_chosen (scene, node);

  return (Paint){
    palette->tones[is_frame && sl_function_is_of_runtime (name) && !is_notable ? SL_TONE_NESTED : SL_TONE_SPAN][hue],
    palette->tones[SL_TONE_LABEL][hue], is_notable
  };
}

/* Those of a build's files and a boot's units must not be cut at their dots. */
static gboolean
has_file_names (const SlStacks *stacks)
{
  const SlFormat *format = sl_store_get_format (stacks->store);

  return stacks->value->source == SL_OF_BOOT
         || (stacks->value->source == SL_OF_REGIONS && format->track_types[format->worker_type].is_named_by_label);
}

static void
paint_label (SlCanvas *canvas, const SlFlameScene *scene, const SlFlameNode *node, SlBox box, SlColour colour)
{
  const SlFlame *flame = scene->flame;
  SlTextStyle style = node->type == SL_FLAME_GROUP || (guint32) (node - flame->nodes.at) == scene->selected
                          ? SL_TEXT_BOLD
                          : SL_TEXT_SMALL;
  SlHumanized figure =
      scene->divisors != NULL ? format_change (scene, node) : sl_stacks_format (flame->stacks, node->total.value);
  g_autofree char *title = dup_title (flame, node);
  double room = box.width - 2 * INSET - sl_canvas_measure (canvas, title, style) - 12;
  gboolean is_file = has_file_names (flame->stacks);

  sl_paint_name (canvas, is_file ? sl_name_shorten_path (canvas, title, box.width - 2 * INSET) : title,
                 is_file || node->type != SL_FLAME_FRAME, style, colour,
                 (SlBox){ box.x + INSET, box.y, box.width - 2 * INSET + 2, box.height });
  if (room < 20
      || (node->parent != SL_NONE && scene->divisors == NULL
          && g_str_equal (figure.text,
                          sl_stacks_format (flame->stacks, flame->nodes.at[node->parent].total.value).text)))
    return;
  if (sl_canvas_measure (canvas, figure.text, SL_TEXT_FIGURES) <= room)
    sl_canvas_text (canvas, figure.text, SL_TEXT_FIGURES, colour, box.x + box.width - INSET, box.y + box.height / 2, 1);
}

static void
paint_ring (SlCanvas *canvas, SlBox box, double thickness)
{
  double radius = box.width < LEAST_ROUNDED_WIDTH ? 1 : 3;

  sl_canvas_trace_rounded (canvas, (SlBox){ box.x - 1, box.y - 1, box.width + 2, box.height + 2 }, radius + 1);
  if (box.width > 2 * thickness - 2)
    sl_canvas_trace_rounded (canvas,
                             (SlBox){ box.x + thickness - 1, box.y + thickness - 1, box.width - 2 * thickness + 2,
                                      box.height - 2 * thickness + 2 },
                             radius + 1 - thickness);
  sl_canvas_set_colour (canvas, canvas->palette->selection, 1);
  cairo_set_fill_rule (canvas->cr, CAIRO_FILL_RULE_EVEN_ODD);
  cairo_fill (canvas->cr);
  cairo_set_fill_rule (canvas->cr, CAIRO_FILL_RULE_WINDING);
}

static void
paint_frame (SlCanvas *canvas, const SlFlameScene *scene, const SlFlameNode *node, SlBox box, Paint paint)
{
  sl_raster_fill_rounded (canvas, box, box.width < LEAST_ROUNDED_WIDTH ? 0 : 3, paint.fill);
  if (scene->divisors != NULL && sl_difference_get_side (scene->divisors, node->total, 1) == 0)
    sl_canvas_hatch (canvas, box, canvas->palette->canvas, 0.5);
  if (box.width >= LEAST_LABELLED_WIDTH)
    paint_label (canvas, scene, node, box, paint.label);
  if (is_chosen (scene, node))
    paint_ring (canvas, box, 1);
}

/* A run of narrow frames is one rectangle, in the colour of its first. */
static void
paint_row (SlCanvas *canvas, const SlFlameScene *scene, SlFlameRow row)
{
  SlBox run = { 0 };
  SlColour run_colour = 0;

  for (const SlFlameNode *node = scene->flame->nodes.at + row.first; node < scene->flame->nodes.at + row.end; node++)
    {
      SlBox box = sl_flame_scene_get_box (scene, node);
      Paint paint = choose_paint (canvas->palette, scene, node);
      gboolean is_narrow = box.width < LEAST_WIDTH && !paint.is_notable;
      g_autofree char *tooltip = sl_canvas_wants_tooltips (canvas) ? sl_flame_describe (scene, node) : NULL;

      if (tooltip != NULL)
        sl_svg_layer_add_tooltip (canvas->svg_layer, canvas->cr, box, tooltip);

      if (is_narrow && run.width > 0 && box.x < run.x + run.width + 1)
        {
          run.width = box.x + box.width - run.x;
          continue;
        }
      if (run.width > 0)
        sl_canvas_fill (canvas, run, run_colour, 1);
      run = is_narrow ? box : (SlBox){ 0 };
      run_colour = paint.fill;
      if (!is_narrow)
        paint_frame (canvas, scene, node, box, paint);
    }
  if (run.width > 0)
    sl_canvas_fill (canvas, run, run_colour, 1);
}

void
sl_flame_paint (SlCanvas *canvas, const SlFlameScene *scene)
{
  const SlFlame *flame = scene->flame;

  if (flame->nodes.at[0].width == 0)
    return;
  for (guint32 row = row_at (scene, 0); row <= row_at (scene, scene->height) && row < flame->rows.len; row++)
    paint_row (canvas, scene, flame->rows.at[row]);
  if (scene->selected != SL_NONE)
    paint_ring (canvas, sl_flame_scene_get_box (scene, &flame->nodes.at[scene->selected]), 2);
  if (flame->is_cut)
    sl_canvas_text (canvas,
                    _ ("There are too many frames, so the outermost rows are left out. Focus on a frame to go on."),
                    SL_TEXT_SMALL, canvas->palette->warning, SL_FLAME_MARGIN,
                    sl_flame_get_height (flame) - SL_FLAME_MARGIN - SL_FLAME_ROW_HEIGHT / 2.0 - scene->scroll, 0);
}
