#include "io/text/sl-timestamp.h"

#include "io/text/sl-json.h"

#define SECONDS_AT (sizeof "2006-01-02T15:04:" - 1)
#define ZONE_AT (SECONDS_AT + 2)
#define SECOND G_GINT64_CONSTANT (1000000000)
#define MOST_SECONDS G_GINT64_CONSTANT (3800000000)

gboolean
sl_timestamps_read (SlTimestamps *self, const char *text, gsize size, gint64 *unix_ns)
{
  char minute[sizeof self->minute] = { 0 };
  gsize zone = ZONE_AT;
  gint64 ns;

  if (size < ZONE_AT || !g_ascii_isdigit (text[SECONDS_AT]))
    return FALSE;
  while (zone < size && (text[zone] == '.' || g_ascii_isdigit (text[zone])))
    zone++;
  /* A leap second is the 60th. */
  if (size - zone >= sizeof minute - ZONE_AT
      || !sl_json_read_fixed (&(SlJsonValue){ text + SECONDS_AT, (guint32) (zone - SECONDS_AT), SL_JSON_NUMBER }, 9,
                              &ns)
      || ns > 61 * SECOND)
    return FALSE;

  memcpy (minute, text, SECONDS_AT);
  memset (minute + SECONDS_AT, '0', 2);
  memcpy (minute + ZONE_AT, text + zone, size - zone);
  if (memcmp (minute, self->minute, sizeof minute) != 0)
    {
      g_autofree char *upper = g_ascii_strup (minute, -1);
      g_autoptr (GTimeZone) utc = g_time_zone_new_utc ();
      g_autoptr (GDateTime) time = g_date_time_new_from_iso8601 (upper, utc);

      if (time == NULL || ABS (g_date_time_to_unix (time)) > MOST_SECONDS)
        return FALSE;
      memcpy (self->minute, minute, sizeof minute);
      self->unix_seconds = g_date_time_to_unix (time);
    }
  *unix_ns = self->unix_seconds * SECOND + ns;
  return TRUE;
}
