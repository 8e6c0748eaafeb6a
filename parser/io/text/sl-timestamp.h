/* Time stamps in any spelling of RFC 3339. GDateTime reads them, but is slow and stops at microseconds, so it is asked
 * only once for each minute and zone. */

#pragma once

#include <glib.h>

/* Zeroed at first. */
typedef struct
{
  char minute[sizeof "2006-01-02T15:04:00+07:00"];
  gint64 unix_seconds;
} SlTimestamps;

/* Sets nanoseconds since 1970. Returns FALSE if @text is no such stamp, or is more than 120 years from then. */
gboolean sl_timestamps_read (SlTimestamps *self, const char *text, gsize size, gint64 *unix_ns);
