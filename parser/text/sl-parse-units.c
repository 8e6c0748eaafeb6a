#include "text/sl-parse-units.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "base/sl-range.h"
#include "io/sl-error.h"

typedef struct
{
  const char *name;
  double size;
} Unit;

/* Reads a decimal number and one of @units. The result is at most SL_TIME_MAX. */
static gboolean
parse_with_unit (const char *text, const Unit *units, gsize n_units, gint64 *result)
{
  char *rest;
  double number = g_ascii_strtod (text, &rest);

  if (!g_ascii_isdigit (text[text[0] == '.']))
    return FALSE;
  rest += strspn (rest, " ");
  for (gsize i = 0; i < n_units; i++)
    if ((g_ascii_strcasecmp (rest, units[i].name) == 0 || (number == 0 && *rest == '\0'))
        && number * units[i].size <= (double) SL_TIME_MAX)
      {
        *result = llround (number * units[i].size);
        return TRUE;
      }
  return FALSE;
}

gboolean
sl_parse_duration (const char *text, gint64 *ns, GError **error)
{
  static const Unit units[] = { { "ns", 1 },  { "us", 1e3 }, { "µs", 1e3 },   { "ms", 1e6 },
                                { "s", 1e9 }, { "m", 60e9 }, { "min", 60e9 }, { "h", 3600e9 } };

  if (parse_with_unit (text, units, G_N_ELEMENTS (units), ns))
    return TRUE;
  return SL_FAIL (error, SL_ERROR_USAGE, _ ("“%s” is not a time. Write a number and a unit, such as 1.5s or 200ms."),
                  text);
}

gboolean
sl_parse_signed_duration (const char *text, gint64 *ns, GError **error)
{
  gboolean is_negative = text[0] == '-' || g_str_has_prefix (text, "−");

  if (!sl_parse_duration (is_negative || text[0] == '+' ? g_utf8_next_char (text) : text, ns, error))
    return FALSE;
  *ns = is_negative ? -*ns : *ns;
  return TRUE;
}

/* A time of day is the first such from an hour before the trace on. */
static GDateTime *
parse_wall_time (const char *text, gint64 wall_clock)
{
  g_autoptr (GTimeZone) zone = g_time_zone_new_local ();
  g_autoptr (GDateTime) earliest = g_date_time_new_from_unix_local (wall_clock / 1000000000 - 3600);
  g_autofree char *day = g_date_time_format (earliest, "%FT");
  g_autofree char *dated = g_strconcat (day, text, strchr (text, ':') == strrchr (text, ':') ? ":00" : "", NULL);
  g_autoptr (GDateTime) time = g_date_time_new_from_iso8601 (dated, zone);

  if (time == NULL)
    return g_date_time_new_from_iso8601 (text, zone);
  return g_date_time_add_days (time, g_date_time_compare (time, earliest) < 0 ? 1 : 0);
}

gboolean
sl_parse_instant (const char *text, gint64 wall_clock, gint64 *ns, GError **error)
{
  g_autofree char *stripped = g_strstrip (g_strdup (text));
  g_autofree char *in_seconds = g_strconcat (stripped, "s", NULL);
  g_autoptr (GDateTime) time = strchr (text, ':') != NULL ? parse_wall_time (stripped, wall_clock) : NULL;

  if (sl_parse_duration (stripped, ns, NULL) || sl_parse_duration (in_seconds, ns, NULL))
    return TRUE;
  if (time == NULL)
    g_set_error (error, SL_ERROR, SL_ERROR_USAGE,
                 _ ("“%s” is not a time. Write one from the trace's start, such as 1.5s, or a time of day, such as "
                    "14:02:35.630."),
                 text);
  else if (wall_clock == 0)
    g_set_error (error, SL_ERROR, SL_ERROR_ABSENT,
                 _ ("This trace does not say when it was recorded. Give a time from its start, such as 1.5s."));
  else
    {
      gint64 seconds = CLAMP (g_date_time_to_unix (time) - wall_clock / 1000000000, -SL_TIME_MAX / 1000000000,
                              SL_TIME_MAX / 1000000000);

      *ns = seconds * 1000000000 + (gint64) g_date_time_get_microsecond (time) * 1000 - wall_clock % 1000000000;
      return TRUE;
    }
  return FALSE;
}

gboolean
sl_parse_mask (const char *text, guint64 *mask, GError **error)
{
  gboolean is_hexadecimal = g_ascii_strncasecmp (text, "0x", 2) == 0;

  if (g_ascii_string_to_unsigned (text + (is_hexadecimal ? 2 : 0), is_hexadecimal ? 16 : 10, 1, G_MAXUINT64, mask,
                                  NULL))
    return TRUE;
  return SL_FAIL (error, SL_ERROR_USAGE, _ ("“%s” is not a mask. Write a number with at least one bit, such as 0x80."),
                  text);
}

gboolean
sl_parse_size (const char *text, guint64 *bytes, GError **error)
{
  static const Unit units[] = { { "", 1 },        { "K", 0x1p10 }, { "KB", 0x1p10 }, { "M", 0x1p20 },
                                { "MB", 0x1p20 }, { "G", 0x1p30 }, { "GB", 0x1p30 } };
  gint64 size;

  if (parse_with_unit (text, units, G_N_ELEMENTS (units), &size) && size > 0)
    {
      *bytes = (guint64) size;
      return TRUE;
    }
  return SL_FAIL (error, SL_ERROR_USAGE, _ ("“%s” is not a size. Write one such as 64M or 2G."), text);
}

gboolean
sl_parse_rate (const char *text, guint64 *hertz, GError **error)
{
  static const Unit units[] = { { "", 1 }, { "Hz", 1 }, { "kHz", 1e3 }, { "MHz", 1e6 }, { "GHz", 1e9 } };
  gint64 rate;

  /* A bare "2.4" is surely not in hertz. */
  if (parse_with_unit (text, units, G_N_ELEMENTS (units), &rate) && rate > 0 && (guint64) rate <= SL_MAX_RATE
      && (rate >= 1000 || strchr (text, '.') == NULL))
    {
      *hertz = (guint64) rate;
      return TRUE;
    }
  return SL_FAIL (error, SL_ERROR_USAGE, _ ("“%s” is not a tick rate. Write one such as 2400000000 or 2.4GHz."), text);
}
