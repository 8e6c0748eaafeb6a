#include "model/sl-value.h"

#include <glib/gi18n-lib.h>
#include <math.h>

const SlValue sl_value_of_time = { .unit = SL_UNIT_NANOSECONDS };

const char *
sl_unit_get_title (SlUnit unit)
{
  static const char *const titles[] = { N_ ("counts"), N_ ("bytes"), "ns", "µs", "ms", "s" };

  return _ (titles[unit]);
}

SlFigure
sl_value_format (const SlValue *self, gint64 amount)
{
  static const gint64 lengths[] = { [SL_UNIT_NANOSECONDS] = 1,
                                    [SL_UNIT_MICROSECONDS] = 1000,
                                    [SL_UNIT_MILLISECONDS] = 1000000,
                                    [SL_UNIT_SECONDS] = 1000000000 };
  guint64 size = amount < 0 ? -(guint64) amount : (guint64) amount;
  gint64 length = lengths[self->unit];
  SlFigure figure;

  if (self->unit == SL_UNIT_COUNT)
    figure = sl_figure_count (size);
  else if (self->unit == SL_UNIT_BYTES)
    {
      g_autofree char *text = g_format_size (size);

      g_strlcpy (figure.text, text, sizeof figure.text);
    }
  else if (size <= (guint64) (G_MAXINT64 / length))
    figure = sl_figure_duration ((gint64) size * length);
  else
    {
      figure = sl_figure_count (size / (guint64) (lengths[SL_UNIT_SECONDS] / length));
      g_strlcat (figure.text, " s", sizeof figure.text);
    }

  SlFigure with_sign = { "−" };

  g_strlcat (with_sign.text, figure.text, sizeof with_sign.text);
  return amount < 0 ? with_sign : figure;
}

SlFigure
sl_value_format_growth (const SlValue *self, double growth)
{
  gint64 amount = llround (CLAMP (growth, -0x1.fp62, 0x1.fp62));
  SlFigure figure;

  g_snprintf (figure.text, sizeof figure.text, "%s%s", amount > 0 ? "+" : "", sl_value_format (self, amount).text);
  return figure;
}

gboolean
sl_value_covers (const SlValue *self, const SlCallsite *state)
{
  return (self->states & 1u << state->state)
         && (self->reasons == NULL || g_strv_contains (self->reasons, state->reason));
}
