#include "paint/timeline/sl-legend.h"

#include <glib/gi18n-lib.h>

#include "paint/timeline/sl-lanes.h"
#include "text/sl-humanize.h"

#define MIDDLE (SL_LEGEND_HEIGHT / 2.0)
#define MARGIN 12
#define GAP 14

/* Returns where the next entry begins. */
static double
paint_entry (SlCanvas *canvas, double x, double width, double height, SlColour colour, const char *title)
{
  sl_canvas_fill (canvas, (SlBox){ x, MIDDLE - floor (height / 2), width, height }, colour, 1);
  return x + width + 21
         + sl_canvas_text (canvas, title, SL_TEXT_SMALL, canvas->palette->dim_text, x + width + 6, MIDDLE, 0);
}

static double
paint_state (SlCanvas *canvas, double x, SlState state)
{
  return paint_entry (canvas, x, 14, sl_state_get_thickness (state, SL_STRIP_HEIGHT), canvas->palette->states[state],
                      sl_state_get_title (state));
}

static double
paint_ticks (SlCanvas *canvas, double x, const SlTrackType *type)
{
  static const SlState states[] = { SL_STATE_NONE, SL_STATE_OF_WARNING, SL_STATE_OF_SAMPLE };

  for (gsize i = 0; i < G_N_ELEMENTS (states); i++)
    if (type->tick_titles[i] != NULL)
      x = paint_entry (canvas, x, 2, sl_tick_get_height (states[i]) + 2,
                       sl_tick_get_colour (canvas->palette, states[i]), _ (type->tick_titles[i]));
  return x;
}

void
sl_legend_paint (SlCanvas *canvas, const SlScene *scene)
{
  const SlPalette *palette = canvas->palette;
  gboolean is_provisional = scene->view_data != NULL && scene->view_data->read_until < scene->view.from;
  guint n_hidden = sl_layout_count_hidden (scene->layout);
  g_autofree char *tracks =
      n_hidden > 0 ? g_strdup_printf (g_dngettext (GETTEXT_PACKAGE, "%s row hidden", "%s rows hidden", n_hidden),
                                      sl_humanize_count (n_hidden).text)
                   : sl_layout_describe_tracks (scene->layout);
  g_autofree char *extent = g_strdup_printf (_ ("%s%s%s in view"), tracks, tracks[0] != '\0' ? " · " : "",
                                             sl_humanize_duration (scene->view.to - scene->view.from).text);
  const char *status = is_provisional ? _ ("Provisional: not yet read up to here") : extent;
  const SlTrackType *ticking = sl_layout_get_ticking_type (scene->layout);
  double x = ticking != NULL ? paint_ticks (canvas, MARGIN, ticking) : MARGIN;

  sl_canvas_fill (canvas, (SlBox){ 0, 0, scene->width, 1 }, palette->hairline, 1);
  if (ticking != NULL && sl_layout_has_states (scene->layout))
    {
      x = paint_state (canvas, x, SL_STATE_COMPILING);
      x = paint_state (canvas, x, SL_STATE_BLOCKED);
      x = paint_state (canvas, x, SL_STATE_COLLECTOR);
    }
  else if (sl_layout_has_states (scene->layout))
    for (SlState state = SL_STATE_RUNNING; state <= SL_STATE_SLEEPING; state++)
      x = paint_state (canvas, x, state);
  if (x + sl_canvas_measure (canvas, status, SL_TEXT_FIGURES) < scene->width)
    sl_canvas_text (canvas, status, SL_TEXT_FIGURES, is_provisional ? palette->warning : palette->dim_text,
                    scene->width - MARGIN, MIDDLE, 1);
}

/* From the most room to the least. */
typedef enum
{
  ALL_TOTALS,
  TOTALS_OF_WASTE,
  ONLY_WASTE
} Brevity;

/* A wait's time is that of the work under it, so it has no total of its own. Hatching and its label tell it apart. */
static gboolean
is_listed (const SlBootTotals *totals, SlCategory category)
{
  return (totals->present & 1u << category) && category != SL_CATEGORY_WAIT;
}

/* Returns where the entries end, and paints them only if they end by @width. */
static double
lay_out (SlCanvas *canvas, const SlBoot *boot, const SlBootTotals *totals, Brevity brevity, double width)
{
  const SlPalette *palette = canvas->palette;
  double x = MARGIN;

  for (SlCategory category = 0; category < SL_N_CATEGORIES; category++)
    {
      if (!is_listed (totals, category) || (brevity == ONLY_WASTE && !sl_category_is_waste (category)))
        continue;

      const char *title = sl_boot_get_category_title (boot, category);
      SlHumanized total = brevity == ALL_TOTALS || sl_category_is_waste (category)
                              ? sl_humanize_duration (totals->self_ns[category])
                              : (SlHumanized){ "" };
      double total_x = x + 15 + sl_canvas_measure (canvas, title, SL_TEXT_SMALL) + (total.text[0] != '\0' ? 5 : 0);
      double end = total_x + sl_canvas_measure (canvas, total.text, SL_TEXT_BOLD | SL_TEXT_FIGURES);

      if (end <= width)
        {
          sl_canvas_fill_rounded (canvas, (SlBox){ x, MIDDLE - 5, 10, 10 }, 3,
                                  palette->tones[SL_TONE_DENSE][sl_hue_of_category (category)], 1);
          sl_canvas_text (canvas, title, SL_TEXT_SMALL, palette->dim_text, x + 15, MIDDLE, 0);
          sl_canvas_text (canvas, total.text, SL_TEXT_BOLD | SL_TEXT_FIGURES, palette->text, total_x, MIDDLE, 0);
        }
      x = end + GAP;
    }
  return x - GAP;
}

void
sl_legend_paint_boot (SlCanvas *canvas, const SlBoot *boot, const SlBootTotals *totals, double width)
{
  Brevity brevity = ALL_TOTALS;

  while (brevity < ONLY_WASTE && lay_out (canvas, boot, totals, brevity, 0) > width)
    brevity++;
  lay_out (canvas, boot, totals, brevity, width);
}

char *
sl_legend_describe_boot (const SlBoot *boot, const SlBootTotals *totals)
{
  GString *text = g_string_new (_ ("Self time on the boot path, by kind"));
  double whole = 0;

  for (SlCategory category = 0; category < SL_N_CATEGORIES; category++)
    whole += (double) totals->self_ns[category];
  for (SlCategory category = 0; category < SL_N_CATEGORIES; category++)
    if (is_listed (totals, category))
      g_string_append_printf (text, "\n%s: %s, %s", sl_boot_get_category_title (boot, category),
                              sl_humanize_duration (totals->self_ns[category]).text,
                              sl_humanize_share ((double) totals->self_ns[category], whole).text);
  return g_string_free (text, FALSE);
}
