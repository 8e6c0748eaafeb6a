#include "paint/timeline/sl-lanes.h"

#include <glib/gi18n-lib.h>

#include "paint/common/sl-raster.h"

#include "paint/common/sl-name-paint.h"
#include "paint/timeline/sl-boot-overlay.h"
#include "paint/timeline/sl-dense.h"
#include "text/sl-humanize.h"

/* Narrower spans are pixels, without outline or label. */
#define LEAST_WIDTH 4
#define LEAST_ROUNDED_WIDTH 10
#define LEAST_LABELLED_WIDTH 22
#define LEAST_SELF_NAMING_WIDTH 140
#define AMPLE_CAPTION_WIDTH 200
#define INSET 5
#define TOOTH 3

typedef struct
{
  SlCanvas *canvas;
  const SlScene *scene;
  const SlLine *line;
  const SlLane *lane;
  const SlLane *parents; /* the lane above, or NULL */
  SlBox box;
  int last_lane;
  gboolean is_of_requests; /* whose inner spans share their workload's colour. A thread's would all be alike */
  gboolean has_paths;      /* as its names, which are not to be cut at their dots */
} Painter;

static const char *
text_of (const Painter *self, guint32 number)
{
  return sl_string_pool_get (self->scene->view_data->names, number);
}

/* The gap before the next span comes out of a span's own width. */
static SlBox
box_of (const Painter *self, const SlItem *item)
{
  double left = sl_scene_get_x (self->scene, item->start);
  return (SlBox){ left, self->box.y, sl_scene_get_x (self->scene, item->end) - left, self->box.height };
}

static gboolean
is_in_view (const Painter *self, const SlItem *item)
{
  SlRange time = item->level != 0 ? sl_bin_around (item->start, item->level) : (SlRange){ item->start, item->end };
  return sl_range_meets (time, self->scene->view);
}

static gboolean
is_sampled (const Painter *self)
{
  return sl_lane_get_kind (self->lane->id) == SL_KIND_SAMPLED_CALL;
}

/* Labels */

static gboolean
repeats_parent (const Painter *self, const SlItem *item, const SlHumanized *duration)
{
  for (guint i = 0; self->parents != NULL && i < self->parents->items.len; i++)
    {
      const SlItem *parent = &self->parents->items.at[i];
      if (parent->start <= item->start && parent->end >= item->end && !(parent->flags & SL_ITEM_INCOMPLETE))
        return g_str_equal (sl_humanize_duration (parent->end - parent->start).text, duration->text);
    }
  return FALSE;
}

static void
paint_caption (const Painter *self, const char *caption, SlColour colour, SlBox room)
{
  sl_canvas_text_within (self->canvas, sl_name_shorten_path (self->canvas, caption, room.width), SL_TEXT_SMALL, colour,
                         room.x, room.y + room.height / 2, room.width);
}

static void
paint_label (const Painter *self, const SlItem *item, const char *name, SlBox box, SlColour colour)
{
  const SlSpanRef place = { self->line->row, self->lane->id, item->start, item->end };
  SlTextStyle style = sl_span_ref_equal (&place, &self->scene->selection) ? SL_TEXT_BOLD : SL_TEXT_SMALL;
  double left = MAX (box.x, self->box.x) + INSET, right = MIN (box.x + box.width, self->scene->width) - INSET;

  if (right - left < LEAST_LABELLED_WIDTH - 2 * INSET)
    return;
  sl_paint_name (self->canvas, self->has_paths ? sl_name_shorten_path (self->canvas, name, right - left) : name,
                 self->has_paths || item->category != SL_CATEGORY_NONE, style, colour,
                 (SlBox){ left, box.y, right - left + 2, box.height });

  double room = right - left - sl_canvas_measure (self->canvas, name, style) - 12;
  if (room < 30)
    return;

  SlHumanized exact = sl_humanize_duration (item->end - item->start), duration = { "" };

  g_snprintf (duration.text, sizeof duration.text, "%s%s", is_sampled (self) ? "≈ " : "", exact.text);
  double duration_width = sl_canvas_measure (self->canvas, duration.text, SL_TEXT_FIGURES);
  double caption_width =
      item->caption != 0
          ? MIN (sl_canvas_measure (self->canvas, text_of (self, item->caption), SL_TEXT_SMALL), AMPLE_CAPTION_WIDTH)
                + 12
          : 0;
  gboolean tells_duration =
      duration_width + caption_width <= room && !(item->flags & SL_ITEM_INCOMPLETE)
      && (!sl_kind_is_solitary (sl_lane_get_kind (self->lane->id)) || box.width >= LEAST_SELF_NAMING_WIDTH)
      && !repeats_parent (self, item, &exact);

  if (tells_duration)
    sl_canvas_text (self->canvas, duration.text, SL_TEXT_FIGURES, colour, right, box.y + box.height / 2, 1);
  if (item->caption != 0)
    paint_caption (
        self, text_of (self, item->caption), colour,
        (SlBox){ right - room - 5, box.y, room + 5 - (tells_duration ? duration_width + 12 : 0), box.height });
}

/* Regions */

/* An end that the trace does not hold is torn. */
static void
trace_ragged (cairo_t *cr, SlBox box, guint8 flags)
{
  enum
  {
    N_POINTS = 6
  };

  for (int i = 0; i <= N_POINTS; i++)
    cairo_line_to (cr, box.x + ((flags & SL_ITEM_NO_START) && i % 2 == 0 ? TOOTH : 0),
                   box.y + box.height * i / N_POINTS);
  for (int i = N_POINTS; i >= 0; i--)
    cairo_line_to (cr, box.x + box.width - ((flags & SL_ITEM_NO_END) && i % 2 == 0 ? TOOTH : 0),
                   box.y + box.height * i / N_POINTS);
  cairo_close_path (cr);
}

static void
paint_span (const Painter *self, const SlItem *item, SlBox box, SlColour colour)
{
  box.width -= 1;
  if (box.width < LEAST_ROUNDED_WIDTH || !(item->flags & SL_ITEM_INCOMPLETE))
    {
      sl_raster_fill_rounded (self->canvas, box, box.width < LEAST_ROUNDED_WIDTH ? 0 : 3, colour);
      return;
    }
  trace_ragged (self->canvas->cr, box, item->flags);
  sl_canvas_set_colour (self->canvas, colour, 1);
  cairo_fill (self->canvas->cr);
}

typedef struct
{
  guint hue;
  SlTone wide;
  SlTone narrow;
} Paint;

static Paint
choose_paint (const Painter *self, const SlItem *item)
{
  const SlScene *scene = self->scene;
  const char *name = text_of (self, item->name);
  Paint paint = { 0, SL_TONE_SPAN, SL_TONE_DENSE };
  gboolean is_pale = is_sampled (self);

  if (!sl_lane_is_nested (self->lane->id))
    paint = (Paint){ SL_HUE_COLLECTOR, SL_TONE_DENSE, SL_TONE_DENSE }; /* to stand out from the pauses behind it */
  else if (scene->colouring != SL_COLOUR_BY_NAME && item->category != SL_CATEGORY_NONE)
    paint.hue = sl_hue_of_category (item->category);
  else if (scene->colouring != SL_COLOUR_BY_NAME && item->detail != 0
           && (self->is_of_requests || !(item->flags & SL_ITEM_NESTED)))
    {
      paint.hue = sl_hue_of_key (text_of (self, item->detail));
      is_pale = (item->flags & SL_ITEM_NESTED) != 0 && scene->view_data != scene->matches;
    }
  else
    paint.hue = sl_hue_of_name (name);

  if (scene->only_name != NULL)
    is_pale = !g_str_equal (name, scene->only_name);
  else if (scene->colouring == SL_COLOUR_WASTE && sl_category_is_waste (item->category))
    return (Paint){ paint.hue, SL_TONE_DENSE, SL_TONE_SWATCH };
  else if (scene->colouring == SL_COLOUR_WASTE)
    return (Paint){ paint.hue, SL_TONE_NESTED, SL_TONE_NESTED };
  return is_pale ? (Paint){ paint.hue, SL_TONE_NESTED, SL_TONE_SPAN } : paint;
}

/* Where a workload begins and its name does not tell it, it is added if it fits. */
static char *
compose_label (const Painter *self, const SlItem *item, double width)
{
  const char *name = text_of (self, item->name), *detail = text_of (self, item->detail);

  if (item->category != SL_CATEGORY_NONE)
    return g_strdup (detail);
  if ((item->flags & SL_ITEM_INFERRED) && width >= 2 * LEAST_SELF_NAMING_WIDTH)
    return g_strdup_printf (_ ("%s · inferred"), name);
  if (width < 4 * LEAST_LABELLED_WIDTH || !sl_lane_is_nested (self->lane->id) || (item->flags & SL_ITEM_NESTED)
      || strstr (name, detail) != NULL || strstr (text_of (self, item->caption), detail) != NULL)
    return g_strdup (name);

  g_autofree char *both = g_strdup_printf ("%s · %s", name, detail);

  return sl_canvas_measure (self->canvas, both, SL_TEXT_BOLD) <= width - 2 * INSET ? g_steal_pointer (&both)
                                                                                   : g_strdup (name);
}

static gboolean
look_alike (const SlItem *a, const SlItem *b)
{
  return a->name == b->name && a->detail == b->detail && a->category == b->category && a->flags == b->flags;
}

static void
paint_spans (const Painter *self)
{
  const SlPalette *palette = self->canvas->palette;
  gboolean is_solitary = sl_kind_is_solitary (sl_lane_get_kind (self->lane->id));

  const SlItem *painted = NULL;
  Paint paint = { 0 };
  g_auto (SlDense) dense = sl_dense (self->canvas, self->scene);

  SL_VEC_FOREACH (item, &self->lane->items)
    {
      if (!is_in_view (self, item)
          || (item->category == SL_CATEGORY_FIRMWARE && sl_boot_view_collapses_firmware (&self->scene->boot)))
        continue;

      /* Zoomed out, there is an item for each pixel, and most are like their neighbours. */
      if (painted == NULL || !look_alike (item, painted))
        paint = choose_paint (self, painted = item);

      gboolean has_failed = item->state == SL_STATE_OF_WARNING && sl_lane_get_kind (self->lane->id) == SL_KIND_REGION;
      SlBox box = item->level == 0 || is_solitary ? box_of (self, item) : (SlBox){ 0 };

      if (sl_canvas_wants_tooltips (self->canvas) && item->level == 0)
        sl_canvas_add_span_tooltip (self->canvas, (SlBox){ box.x, box.y, MAX (box.width, 1), box.height },
                                    sl_key_or_none (text_of (self, item->name)), item->end - item->start);

      /* It is alone in its row, so its duration can stand beside it. */
      if (is_solitary && box.width < LEAST_SELF_NAMING_WIDTH && !(item->flags & SL_ITEM_INCOMPLETE))
        sl_canvas_text (self->canvas, sl_humanize_duration (item->end - item->start).text, SL_TEXT_FIGURES,
                        palette->dim_text, box.x + box.width + INSET, box.y + box.height / 2, 0);
      if (item->level != 0 || box.width < LEAST_WIDTH)
        {
          sl_dense_add (&dense, item,
                        has_failed                           ? palette->states[item->state]
                        : sl_lane_is_nested (self->lane->id) ? palette->tones[paint.narrow][paint.hue]
                                                             : palette->states[SL_STATE_COLLECTOR]);
          continue;
        }
      paint_span (self, item, box,
                  sl_lane_is_nested (self->lane->id) || box.width >= 2 * LEAST_LABELLED_WIDTH
                      ? palette->tones[paint.wide][paint.hue]
                      : palette->states[SL_STATE_COLLECTOR]);
      if (has_failed)
        sl_canvas_fill (self->canvas, (SlBox){ box.x, box.y + box.height - 3, box.width - 1, 3 },
                        palette->states[item->state], 1);
      /* Under such a frame, a gap between its children is not idleness. */
      if (item->category == SL_CATEGORY_UNEXPLAINED && self->lane->id < self->last_lane)
        sl_canvas_hatch (self->canvas, (SlBox){ box.x, box.y + box.height + 1, box.width - 1, box.height },
                         palette->tones[SL_TONE_SWATCH][sl_hue_of_category (item->category)], 0.8);
      if (item->category == SL_CATEGORY_WAIT || item->category == SL_CATEGORY_FIRMWARE)
        sl_canvas_hatch (self->canvas, (SlBox){ box.x + 1, box.y, box.width - 3, box.height }, palette->tick, 0.6);

      /* Inside a build's edge, nearly every span is a "Source" or the like, and only its detail tells it apart. */
      if (item->caption != 0 && self->has_paths && self->lane->id > 0)
        {
          SlItem named = *item;

          named.caption = item->name;
          paint_label (self, &named, text_of (self, item->caption), box, palette->tones[SL_TONE_LABEL][paint.hue]);
          continue;
        }

      g_autofree char *label = compose_label (self, item, box.width);

      paint_label (self, item, label, box, palette->tones[SL_TONE_LABEL][paint.hue]);
    }
  sl_dense_paint (&dense, self->box.y, self->box.height, 0.6, 1);
}

static void
paint_phases (const Painter *self)
{
  SL_VEC_FOREACH (item, &self->lane->items)
    if (is_in_view (self, item))
      sl_boot_paint_phase (self->canvas, self->scene, item, box_of (self, item));
}

/* States */

double
sl_state_get_thickness (SlState state, double height)
{
  if (state == SL_STATE_BLOCKED)
    return 2;
  return SL_STATES_WAITING & 1u << state ? 1 : MIN (height, 10);
}

static double
state_top (const Painter *self, SlState state)
{
  double thickness = sl_state_get_thickness (state, self->box.height);
  double spare = self->box.height - thickness;

  /* In a tall lane a wait lies low, with its reason above it. */
  return self->box.y + (self->box.height > SL_STRIP_HEIGHT ? spare - 2 : floor (spare / 2));
}

/* Each thickness is a layer of its own, so that a short run shows within a pixel of waiting. */
static void
paint_states (const Painter *self)
{
  static const SlState layers[] = { SL_STATE_SLEEPING, SL_STATE_BLOCKED, SL_STATE_RUNNING };
  const SlPalette *palette = self->canvas->palette;

  for (gsize layer = 0; layer < G_N_ELEMENTS (layers); layer++)
    {
      double thickness = sl_state_get_thickness (layers[layer], self->box.height),
             top = state_top (self, layers[layer]);
      g_auto (SlDense) dense = sl_dense (self->canvas, self->scene);

      SL_VEC_FOREACH (item, &self->lane->items)
        {
          if (sl_state_get_thickness (item->state, self->box.height) != thickness || !is_in_view (self, item))
            continue;

          sl_dense_add (&dense, item, palette->states[item->state]);
          if (self->box.height <= SL_STRIP_HEIGHT || layers[layer] == SL_STATE_RUNNING || item->level != 0)
            continue;

          SlBox box = box_of (self, item);

          if (box.width > 3 * LEAST_LABELLED_WIDTH)
            paint_label (self, item,
                         item->detail != 0 ? text_of (self, item->detail) : sl_state_get_title (item->state),
                         (SlBox){ box.x, box.y - 4, box.width, box.height }, palette->dim_text);
        }
      sl_dense_paint (&dense, top, thickness, 0.6, thickness > SL_STRIP_HEIGHT ? 0.8 : 1);
    }
}

/* Instants */

double
sl_tick_get_height (SlState state)
{
  return state == SL_STATE_OF_SAMPLE ? 2 : state == SL_STATE_OF_WARNING ? SL_TICKS_HEIGHT - 1 : 4;
}

SlColour
sl_tick_get_colour (const SlPalette *palette, SlState state)
{
  return state == SL_STATE_OF_SAMPLE    ? palette->tick
         : state == SL_STATE_OF_WARNING ? palette->states[state]
                                        : palette->dim_text;
}

static void
paint_ticks (const Painter *self)
{
  static const SlState layers[] = { SL_STATE_OF_SAMPLE, SL_STATE_NONE, SL_STATE_OF_WARNING };

  for (gsize layer = 0; layer < G_N_ELEMENTS (layers); layer++)
    {
      double height = sl_tick_get_height (layers[layer]);
      g_auto (SlDense) dense = sl_dense (self->canvas, self->scene);

      SL_VEC_FOREACH (item, &self->lane->items)
        if (item->state == layers[layer] && is_in_view (self, item))
          sl_dense_add (&dense, item, sl_tick_get_colour (self->canvas->palette, item->state));
      sl_dense_paint (&dense, self->box.y + self->box.height - height, height, 0.85, 1);
    }
}

void
sl_lanes_paint (SlCanvas *canvas, const SlScene *scene, const SlLine *line, const SlLodRow *lod_row)
{
  const SlRowLoad *load = sl_layout_get_load (scene->layout, line->row);
  gboolean is_slotted = sl_layout_get_type (scene->layout, line->row)->shape == SL_TRACK_SLOTTED;
  Painter self = { .canvas = canvas,
                   .scene = scene,
                   .line = line,
                   .last_lane = load->first_lane + load->n_lanes - 1,
                   .is_of_requests = sl_layout_get_type (scene->layout, line->row)->work != SL_WORK_OF_THREAD,
                   .has_paths = sl_layout_get_type (scene->layout, line->row)->is_named_by_label };

  /* Regions that are still open, or only guessed at, may lie outside the lanes that the row has so far. */
  for (int position = 0; position < sl_layout_count_lanes (scene->layout, line->row); position++)
    {
      int id = sl_layout_get_lane (scene->layout, line->row, position);
      self.parents = self.lane;
      self.lane = sl_lod_row_find_lane (lod_row, id);
      self.box = sl_scene_get_lane_box (scene, line, id);
      if (self.lane != NULL && self.box.y < scene->height && self.box.y + self.box.height > 0)
        (sl_lane_get_kind (id) == SL_KIND_PHASE && scene->boot.boot != NULL ? paint_phases : paint_spans) (&self);
    }

  self.parents = NULL;
  for (SlKind kind = SL_KIND_STATE; kind <= SL_KIND_EVENT; kind++)
    {
      self.lane = sl_lod_row_find_lane (lod_row, SL_LANE_OF_KIND (kind));
      self.box = sl_scene_get_lane_box (scene, line, SL_LANE_OF_KIND (kind));
      if (self.lane != NULL)
        (kind == SL_KIND_EVENT                 ? paint_ticks
         : is_slotted || kind == SL_KIND_STATE ? paint_states
                                               : paint_spans) (&self);
    }
}

void
sl_lanes_paint_pauses (SlCanvas *canvas, const SlScene *scene, double top, double bottom)
{
  const SlLane *lane =
      sl_view_data_get_lane (scene->view_data, sl_layout_get_pause_row (scene->layout), SL_LANE_OF_KIND (SL_KIND_GC));
  g_auto (SlDense) dense = sl_dense (canvas, scene);

  for (guint i = 0; lane != NULL && i < lane->items.len; i++)
    sl_dense_add (&dense, &lane->items.at[i], canvas->palette->states[SL_STATE_COLLECTOR]);
  sl_dense_paint (&dense, top, bottom - top, 0.03, 0.22);
}
