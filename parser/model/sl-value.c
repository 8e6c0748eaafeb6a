#include "model/sl-value.h"

#include <glib/gi18n-lib.h>
#include <math.h>

const SlValue sl_value_of_time = { .unit = SL_UNIT_NANOSECONDS };

/* pprof's sizes go by powers of two. */
static const struct
{
  const char *title;
  SlUnit base;
  gint64 size;
} units[SL_N_UNITS] = {
  [SL_UNIT_COUNT] = { N_ ("counts"), SL_UNIT_COUNT, 1 },
  [SL_UNIT_BYTES] = { N_ ("bytes"), SL_UNIT_BYTES, 1 },
  [SL_UNIT_KILOBYTES] = { "KiB", SL_UNIT_BYTES, 1 << 10 },
  [SL_UNIT_MEGABYTES] = { "MiB", SL_UNIT_BYTES, 1 << 20 },
  [SL_UNIT_GIGABYTES] = { "GiB", SL_UNIT_BYTES, 1 << 30 },
  [SL_UNIT_NANOSECONDS] = { "ns", SL_UNIT_NANOSECONDS, 1 },
  [SL_UNIT_MICROSECONDS] = { "µs", SL_UNIT_NANOSECONDS, 1000 },
  [SL_UNIT_MILLISECONDS] = { "ms", SL_UNIT_NANOSECONDS, 1000000 },
  [SL_UNIT_SECONDS] = { "s", SL_UNIT_NANOSECONDS, 1000000000 },
  [SL_UNIT_MINUTES] = { "min", SL_UNIT_NANOSECONDS, 60000000000 },
  [SL_UNIT_HOURS] = { "h", SL_UNIT_NANOSECONDS, 3600000000000 },
};

const char *
sl_unit_get_title (SlUnit unit)
{
  return _ (units[unit].title);
}

static gint64
power_of_ten (int exponent)
{
  return llround (pow (10, exponent));
}

gint64
sl_value_get_factor_to (const SlValue *self, const SlValue *other)
{
  if (units[self->unit].base != units[other->unit].base)
    return 0;
  return MAX (units[self->unit].size / units[other->unit].size, 1)
         * power_of_ten (MAX (other->decimals - self->decimals, 0));
}

gboolean
sl_values_are_alike (const SlValue *a, const SlValue *b)
{
  return sl_value_get_factor_to (a, b) != 0 && g_str_equal (a->id, b->id);
}

double
sl_value_get_scale (const SlValue *self)
{
  return (double) units[self->unit].size / (double) power_of_ten (self->decimals);
}

/* Appends the fraction of @size, without the zeros at its end. */
static void
append_fraction (SlHumanized *figure, guint64 size, int decimals)
{
  guint64 fraction = size % (guint64) power_of_ten (decimals);
  gsize length = strlen (figure->text);

  for (; fraction != 0 && fraction % 10 == 0; fraction /= 10)
    decimals--;
  if (fraction != 0)
    g_snprintf (figure->text + length, sizeof figure->text - length, ".%0*" G_GUINT64_FORMAT, decimals, fraction);
}

static guint64
magnitude_of (gint64 amount)
{
  return amount < 0 ? -(guint64) amount : (guint64) amount;
}

SlHumanized
sl_value_format_plain (const SlValue *self, gint64 amount)
{
  SlHumanized figure;

  g_snprintf (figure.text, sizeof figure.text, "%s%" G_GUINT64_FORMAT, amount < 0 ? "-" : "",
              magnitude_of (amount) / (guint64) power_of_ten (self->decimals));
  append_fraction (&figure, magnitude_of (amount), self->decimals);
  return figure;
}

/* A fraction is shown as far as the fourth digit of the whole. */
static SlHumanized
format_count (guint64 size, int decimals)
{
  int n_dropped = 0;

  while (n_dropped < decimals && size / (guint64) power_of_ten (n_dropped) >= 10000)
    n_dropped++;
  size = (size + (guint64) power_of_ten (n_dropped) / 2) / (guint64) power_of_ten (n_dropped);

  SlHumanized figure = sl_humanize_count (size / (guint64) power_of_ten (decimals - n_dropped));

  append_fraction (&figure, size, decimals - n_dropped);
  return figure;
}

SlHumanized
sl_value_format (const SlValue *self, gint64 amount)
{
  guint64 size = magnitude_of (amount);
  gint64 unit = units[self->unit].size;
  SlHumanized figure;

  if (self->unit == SL_UNIT_COUNT)
    figure = format_count (size, self->decimals);
  else if (size > (guint64) (G_MAXINT64 / unit))
    g_snprintf (figure.text, sizeof figure.text, "%s %s", sl_humanize_count (size).text,
                sl_unit_get_title (self->unit));
  else if (units[self->unit].base == SL_UNIT_NANOSECONDS)
    figure = sl_humanize_duration ((gint64) size * unit);
  else
    {
      g_autofree char *text = g_format_size (size * (guint64) unit);

      g_strlcpy (figure.text, text, sizeof figure.text);
    }

  if (amount >= 0)
    return figure;

  SlHumanized with_sign = { "−" };

  g_strlcat (with_sign.text, figure.text, sizeof with_sign.text);
  return with_sign;
}

SlHumanized
sl_value_format_growth (const SlValue *self, double growth)
{
  gint64 amount = llround (CLAMP (growth, -0x1.fp62, 0x1.fp62));
  SlHumanized figure;

  g_snprintf (figure.text, sizeof figure.text, "%s%s", amount > 0 ? "+" : "", sl_value_format (self, amount).text);
  return figure;
}

gboolean
sl_value_covers (const SlValue *self, const SlCallsite *state)
{
  return (self->states & 1u << state->state)
         && (self->reasons == NULL || g_strv_contains (self->reasons, state->reason));
}
