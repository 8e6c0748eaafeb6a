#include "text/sl-humanize.h"

#include <math.h>

#include "base/sl-range.h"
#include "text/sl-append.h"

#define MOST_DIGITS 23

G_STATIC_ASSERT (sizeof (SlHumanized) >= sizeof "− µs" + MOST_DIGITS);

typedef struct
{
  const char *name;
  double size;
} Unit;

static const Unit shown_units[] = { { "ns", 1 }, { "µs", 1e3 }, { "ms", 1e6 }, { "s", 1e9 } };

/* The largest unit in which @ns, rounded to three digits, is at least 1. */
static const Unit *
unit_for (double ns)
{
  const Unit *unit = shown_units;

  while (unit < &shown_units[G_N_ELEMENTS (shown_units) - 1] && ns >= 999.5 * unit->size)
    unit++;
  return unit;
}

/* Rounds the product as printf() would, which is by its exact value. */
static guint64
round_product (double value, double factor)
{
  double product = MIN (value * factor, 0x1p63), nearest = rint (product);
  double lost = fabs (product - nearest) == 0.5 ? fma (value, factor, -product) : 0;

  return (guint64) (lost != 0 ? product + copysign (0.5, lost) : nearest);
}

/* Figures use a full stop in every locale, as their thousands use a comma. A table may have millions, and printf()
 * is slow. */
static SlHumanized
decimal (double value, int places, const char *unit)
{
  char digits[MOST_DIGITS + 1] = "", *first = digits + MOST_DIGITS;
  double factor = 1;
  SlHumanized figure;

  for (int i = 0; i < places; i++)
    factor *= 10;

  guint64 rest = round_product (fabs (value), factor);

  for (int place = places; rest > 0 || place >= 0; place--, rest /= 10)
    {
      *--first = (char) ('0' + rest % 10);
      if (place == 1)
        *--first = '.';
    }
  g_stpcpy (g_stpcpy (g_stpcpy (g_stpcpy (figure.text, value < 0 ? "−" : ""), first), *unit == '%' ? "" : " "), unit);
  return figure;
}

SlHumanized
sl_humanize_duration (gint64 ns)
{
  const Unit *unit = unit_for (fabs ((double) ns));
  double value = (double) ns / unit->size;

  if (value >= 999.5)
    {
      SlHumanized figure = sl_humanize_count ((guint64) llround (value));
      g_strlcat (figure.text, " s", sizeof figure.text);
      return figure;
    }
  return decimal (value, unit == shown_units || fabs (value) >= 99.95 ? 0 : fabs (value) >= 9.995 ? 1 : 2, unit->name);
}

SlHumanized
sl_humanize_tick (gint64 ns)
{
  const Unit *unit = unit_for (fabs ((double) ns));
  int places = 0;

  if (ns == 0)
    return (SlHumanized){ "0" };
  for (gint64 step = (gint64) unit->size; ns % step != 0; step /= 10)
    places++;
  return decimal ((double) ns / unit->size, places, unit->name);
}

SlHumanized
sl_humanize_instant (gint64 ns, gint64 resolution)
{
  gint64 step = 1000000000, size = ABS (ns);
  const char *sign = ns < 0 ? "−" : "";
  int places = 0;
  SlHumanized figure;

  for (; step > MAX (resolution, 1); step /= 10)
    places++;
  if (places == 0)
    g_snprintf (figure.text, sizeof figure.text, "%s%" G_GINT64_FORMAT " s", sign, size / step);
  else
    g_snprintf (figure.text, sizeof figure.text, "%s%" G_GINT64_FORMAT ".%0*d s", sign, size / 1000000000, places,
                (int) (size % 1000000000 / step));
  return figure;
}

SlHumanized
sl_humanize_wall_clock (gint64 ns)
{
  g_autoptr (GDateTime) time = g_date_time_new_from_unix_utc (MAX (ns, 0) / 1000000000);
  g_autofree char *second = g_date_time_format (time, "%F %T");
  SlHumanized clock;

  g_snprintf (clock.text, sizeof clock.text, "%s.%03d UTC", second, (int) (MAX (ns, 0) / 1000000 % 1000));
  return clock;
}

SlHumanized
sl_humanize_count (guint64 count)
{
  char digits[24];
  int length = g_snprintf (digits, sizeof digits, "%" G_GUINT64_FORMAT, count);
  SlHumanized figure = { 0 };
  char *out = figure.text;

  for (int i = 0; i < length; i++)
    {
      if (i > 0 && (length - i) % 3 == 0)
        *out++ = ',';
      *out++ = digits[i];
    }
  return figure;
}

SlHumanized
sl_humanize_brief (guint64 count)
{
  return count < 1000000 ? sl_humanize_count (count) : decimal ((double) count / 1e6, count < 99950000 ? 1 : 0, "M");
}

SlHumanized
sl_humanize_change (double ratio)
{
  double percent = round (100 * (ratio - 1));
  SlHumanized figure = { "" };

  if (ratio >= 1e6)
    return (SlHumanized){ "> ×1,000,000" };
  g_strlcat (figure.text, percent >= 100 ? "×" : percent > 0 ? "+" : "", sizeof figure.text);
  g_strlcat (figure.text,
             percent >= 100 ? decimal (ratio, ratio < 9.95 ? 1 : 0, "").text : decimal (percent, 0, "%").text,
             sizeof figure.text);
  g_strchomp (figure.text);
  return figure;
}

SlHumanized
sl_humanize_share (double part, double whole)
{
  return decimal (whole > 0 ? 100 * part / whole : 0, 1, "%");
}

GString *
sl_append_printable (GString *out, const char *text)
{
  const char *plain = text;

  while (*text >= ' ' && *text < 0x7f)
    text++;
  sl_append_bytes (out, plain, (gsize) (text - plain));
  for (; *text != '\0'; text = g_utf8_next_char (text))
    {
      gunichar c = g_utf8_get_char (text);
      /* Separators of lines and paragraphs, overrides of direction, and isolates. */
      gboolean moves_text = (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
      if (c == '\n')
        g_string_append (out, "\\n");
      else if (g_unichar_iscntrl (c) || moves_text)
        g_string_append_printf (out, c < 0x100 ? "\\x%02x" : "\\u%04x", c);
      else
        g_string_append_unichar (out, c);
    }
  return out;
}

char *
sl_text_printable (const char *text)
{
  return g_string_free (sl_append_printable (g_string_new (NULL), text), FALSE);
}

char *
sl_text_brief (const char *text, glong most)
{
  const char *end = text;

  for (; *end != '\0' && most > 0; most--)
    end = g_utf8_next_char (end);

  g_autofree char *head = g_strdup_printf ("%.*s%s", (int) (end - text), text, *end != '\0' ? "…" : "");

  return sl_text_printable (head);
}
