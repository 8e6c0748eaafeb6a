#include "paint/timeline/sl-boot-overlay.h"

#include <glib/gi18n-lib.h>

#include "text/sl-humanize.h"

#define INSET 7
#define PILL_HEIGHT 18
#define MARKER_WIDTH 168
/* A narrower part of a wait gets its arrow only when it is selected. */
#define LEAST_LINKED_WIDTH 40

/* Phases */

static void
paint_phase_text (SlCanvas *canvas, const SlScene *scene, const SlItem *item, SlBox room)
{
  SlRange time = sl_boot_view_get_time (&scene->boot);
  gint64 counted = MIN (item->end, time.to) - MAX (item->start, time.from);
  SlHumanized duration = sl_humanize_duration (counted > 0 ? counted : item->end - item->start);
  g_autofree char *figures =
      counted > 0 ? g_strdup_printf ("%s · %s", duration.text,
                                     sl_humanize_share ((double) counted, (double) (time.to - time.from)).text)
                  : g_strdup (duration.text);
  const char *fitting = sl_canvas_measure (canvas, figures, SL_TEXT_FIGURES) <= room.width ? figures : duration.text;
  const char *name = sl_string_pool_get (scene->view_data->names, item->detail);

  if (sl_canvas_count_fitting (canvas, name, SL_TEXT_BOLD, room.width) >= 3
      || sl_canvas_measure (canvas, name, SL_TEXT_BOLD) <= room.width)
    sl_canvas_text_within (canvas, name, SL_TEXT_BOLD, canvas->palette->text, room.x, room.y + 11, room.width);
  if (sl_canvas_measure (canvas, fitting, SL_TEXT_FIGURES) <= room.width)
    sl_canvas_text (canvas, fitting, SL_TEXT_FIGURES, canvas->palette->dim_text, room.x, room.y + 27, 0);
}

void
sl_boot_paint_phase (SlCanvas *canvas, const SlScene *scene, const SlItem *item, SlBox box)
{
  double left = MAX (box.x, sl_gutter_width (scene->width) + 2), right = MIN (box.x + box.width - 1, scene->width);
  gboolean is_firmware = item->category == SL_CATEGORY_FIRMWARE;

  box.width = MAX (box.width - 1, 1);
  if (is_firmware)
    box = (SlBox){ left, box.y, MAX (right - left, 0), box.height };
  sl_canvas_fill_rounded (canvas, box, 4, canvas->palette->phase, 1);

  if (is_firmware && sl_boot_view_collapses_firmware (&scene->boot))
    sl_canvas_hatch (canvas, box, canvas->palette->tick, 0.7);
  if (is_firmware && box.width >= 14)
    {
      right -= 18;
      sl_canvas_chevron (canvas, box.x + box.width - MIN (box.width / 2, 12), box.y + box.height / 2,
                         sl_boot_view_collapses_firmware (&scene->boot) ? -G_PI_2 : G_PI_2);
    }
  if (sl_canvas_wants_tooltips (canvas))
    sl_canvas_add_span_tooltip (canvas, box, sl_string_pool_get (scene->view_data->names, item->detail),
                                item->end - item->start);

  double inset = right - left < 60 ? 2 : INSET;
  paint_phase_text (canvas, scene, item, (SlBox){ left + inset, box.y, right - left - inset, box.height });
}

void
sl_boot_paint_caption (SlCanvas *canvas, const SlScene *scene, double x, double middle)
{
  const SlBoot *boot = scene->boot.boot;
  SlRange time = sl_boot_view_get_time (&scene->boot);
  double room = sl_gutter_width (scene->width) - x - 6;
  gboolean is_collapsed = sl_boot_view_collapses_firmware (&scene->boot);
  g_autofree char *length = g_strdup_printf (is_collapsed ? _ ("%s after the firmware") : _ ("%s in all"),
                                             sl_humanize_duration (time.to - time.from).text);
  g_autofree char *folded =
      g_strdup_printf (_ ("%s of firmware folded"), sl_humanize_duration (boot->firmware_end - boot->time.from).text);

  sl_canvas_text_within (canvas, length, SL_TEXT_FIGURES, canvas->palette->dim_text, x, middle, room);
  if (is_collapsed)
    sl_canvas_text_within (canvas, folded, SL_TEXT_FIGURES, canvas->palette->dim_text, x, middle + 17, room);
}

/* The end */

SlBox
sl_boot_get_marker_box (const SlScene *scene)
{
  if (scene->boot.boot == NULL || scene->boot.boot->frames.len == 0
      || !sl_range_meets (scene->view, (SlRange){ scene->boot.end, scene->boot.end }))
    return (SlBox){ 0 };

  double x = sl_scene_get_x (scene, scene->boot.end);
  return (SlBox){ x - MARKER_WIDTH >= sl_gutter_width (scene->width) ? x + 1 - MARKER_WIDTH : x, 4, MARKER_WIDTH,
                  PILL_HEIGHT };
}

void
sl_boot_paint_marker (SlCanvas *canvas, const SlScene *scene)
{
  SlBox box = sl_boot_get_marker_box (scene);

  if (box.width == 0)
    return;

  const SlBoot *boot = scene->boot.boot;
  const char *title = scene->boot.end == boot->time.to ? sl_store_get_boot_facts (boot->store)->end_title : NULL;
  g_autofree char *text = g_strdup_printf ("%s  %s", title != NULL ? title : _ ("End of boot"),
                                           sl_humanize_duration (scene->boot.end).text);
  double lack = MAX (sl_canvas_measure (canvas, text, SL_TEXT_BOLD | SL_TEXT_FIGURES) + 2 * INSET - box.width, 0);

  box.x -= box.x < sl_scene_get_x (scene, scene->boot.end) - 1 ? lack : 0;
  box.width += lack;
  sl_canvas_fill (canvas, (SlBox){ sl_scene_get_x (scene, scene->boot.end), box.y + 4, 1, SL_AXIS_HEIGHT },
                  canvas->palette->text, 1);
  sl_canvas_fill_rounded (canvas, box, 4, canvas->palette->text, 1);
  sl_canvas_text (canvas, text, SL_TEXT_BOLD | SL_TEXT_FIGURES, canvas->palette->canvas, box.x + box.width / 2,
                  box.y + box.height / 2, 0.5);
}

/* Waits */

static gboolean
is_linked (const SlScene *scene, const SlBlame *blame)
{
  const SlSpanRef *frame = &blame->frame, *selection = &scene->selection;
  gboolean is_selected = selection->row == frame->row && selection->lane >= frame->lane - 1
                         && selection->start < frame->end && selection->end > frame->start;

  return sl_range_meets (scene->view, (SlRange){ frame->start, frame->end })
         && (is_selected
             || (double) (frame->end - frame->start) >= LEAST_LINKED_WIDTH * sl_scene_get_ns_per_pixel (scene));
}

static void
paint_arrow (SlCanvas *canvas, double x, double from_y, double to_y)
{
  cairo_t *cr = canvas->cr;
  double rise = from_y - to_y, bulge = CLAMP (rise / 8, 12, 28), angle = atan2 (-rise / 4, -bulge);

  sl_canvas_set_colour (canvas, canvas->palette->text, 1);
  cairo_set_line_width (cr, 1.25);
  cairo_move_to (cr, x, from_y);
  cairo_curve_to (cr, x + bulge, from_y - rise / 4, x + bulge, to_y + rise / 4, x - 4 * cos (angle),
                  to_y - 4 * sin (angle));
  cairo_stroke (cr);
  cairo_arc (cr, x, from_y, 2.5, 0, 2 * G_PI);
  cairo_move_to (cr, x, to_y);
  cairo_line_to (cr, x - 8 * cos (angle - 0.42), to_y - 8 * sin (angle - 0.42));
  cairo_line_to (cr, x - 8 * cos (angle + 0.42), to_y - 8 * sin (angle + 0.42));
  cairo_fill (cr);
}

/* Behind the rows it shades the blamed time on the holder's. Over them it draws the arrow. */
static void
paint_links (SlCanvas *canvas, const SlScene *scene, const SlLine *path, gboolean is_over)
{
  SL_VEC_FOREACH (blame, &scene->boot.boot->blames)
    {
      const SlLine *holder =
          is_linked (scene, blame) ? sl_layout_find_line (scene->layout, SL_NONE, blame->holder_row) : NULL;

      if (holder == NULL)
        continue;

      double left = sl_scene_get_x (scene, blame->frame.start), right = sl_scene_get_x (scene, blame->frame.end);
      double top = CLAMP (sl_scene_get_top (scene, holder), -scene->height, 2 * scene->height);
      SlBox wait = sl_scene_get_lane_box (scene, path, blame->frame.lane - 1);

      if (!is_over)
        sl_canvas_hatch (canvas, (SlBox){ left, top, right - left, holder->height - 1 }, canvas->palette->tick, 0.6);
      else if (top > 0)
        paint_arrow (canvas, right - 1, top + SL_ROW_PADDING + SL_LANE_HEIGHT / 2.0, wait.y + wait.height / 2);
    }
}

/* The selection */

/* Ticks along the bottom of the path show where else the selected name has time. */
static void
paint_same_names (SlCanvas *canvas, const SlScene *scene, double bottom)
{
  const SlBoot *boot = scene->boot.boot;
  guint32 name = sl_string_pool_find (boot->names, scene->selected->callsite->name);
  double painted_until = -G_MAXDOUBLE;

  SL_VEC_FOREACH (frame, &boot->frames)
    {
      if (frame->name != name || sl_boot_frame_clip (frame, scene->view) == 0)
        continue;

      double left = floor (sl_scene_get_x (scene, frame->start)),
             right = MAX (sl_scene_get_x (scene, frame->end) - 1, left + 1);
      if (right > painted_until + 0.5)
        sl_canvas_fill (canvas, (SlBox){ left, bottom - 5, right - left, 4 }, canvas->palette->selection, 1);
      painted_until = MAX (painted_until, right);
    }
}

/* A selected frame that is too narrow to name itself gets a pill below. */
static void
paint_callout (SlCanvas *canvas, const SlScene *scene, const SlLine *path, double bottom)
{
  const SlSpanRef *selection = &scene->selection;
  g_autofree char *text = g_strdup_printf ("%s  %s", sl_callsite_get_label (scene->selected->callsite),
                                           sl_humanize_duration (selection->end - selection->start).text);
  double gutter = sl_gutter_width (scene->width), left = sl_scene_get_x (scene, selection->start),
         right = sl_scene_get_x (scene, selection->end);
  double width = MIN (sl_canvas_measure (canvas, text, SL_TEXT_BOLD | SL_TEXT_FIGURES) + 16, scene->width - gutter - 4),
         x = floor ((left + right) / 2);
  SlBox lane = sl_scene_get_lane_box (scene, path, selection->lane);
  SlBox pill = { CLAMP (x - width / 2, gutter + 2, scene->width - width - 2),
                 MIN (bottom - 8, scene->height - 4) - PILL_HEIGHT, width, PILL_HEIGHT };

  if (right - left >= width + 12 || right < gutter || left > scene->width || pill.y < lane.y + lane.height)
    return;
  sl_canvas_fill (canvas, (SlBox){ x, lane.y + lane.height, 1, pill.y - lane.y - lane.height },
                  canvas->palette->selection, 1);
  sl_canvas_fill_rounded (canvas, pill, PILL_HEIGHT / 2.0, canvas->palette->pill, 1);
  sl_canvas_text_within (canvas, text, SL_TEXT_BOLD | SL_TEXT_FIGURES, 0xffffff, pill.x + 8, pill.y + PILL_HEIGHT / 2.0,
                         width - 15);
}

static const SlLine *
find_path (const SlScene *scene)
{
  return scene->boot.boot != NULL && scene->boot.boot->row != SL_NONE
             ? sl_layout_find_line (scene->layout, SL_NONE, scene->boot.boot->row)
             : NULL;
}

void
sl_boot_paint_under (SlCanvas *canvas, const SlScene *scene)
{
  if (find_path (scene) != NULL)
    paint_links (canvas, scene, find_path (scene), FALSE);
}

void
sl_boot_paint_over (SlCanvas *canvas, const SlScene *scene)
{
  const SlLine *path = find_path (scene);

  if (path == NULL)
    return;

  double bottom = MAX (sl_scene_get_top (scene, path) + path->height - 1, 0),
         end = sl_scene_get_x (scene, scene->boot.end);

  /* What follows a marker that was moved forward is in no figure. */
  if (scene->boot.end < scene->boot.boot->time.to)
    sl_canvas_fill (canvas, (SlBox){ end, 0, scene->width - end, bottom }, canvas->palette->canvas, 0.65);
  sl_canvas_fill (canvas, (SlBox){ end, 0, 1, scene->height }, canvas->palette->text, 0.7);
  paint_links (canvas, scene, path, TRUE);

  if (scene->selected != NULL)
    paint_same_names (canvas, scene, bottom);
  if (scene->selected != NULL && scene->selection.row == path->row)
    paint_callout (canvas, scene, path, bottom);
}
