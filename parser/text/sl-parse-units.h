/* Numbers and times as people write them. */

#pragma once

#include <glib.h>

/* Of a clock, in hertz. */
#define SL_MAX_RATE G_GUINT64_CONSTANT (1000000000000000)

/* "1.5s", "200ms", "0". */
gboolean sl_parse_duration (const char *text, gint64 *ns, GError **error);
/* The same, after a plus or a minus if there is one. */
gboolean sl_parse_signed_duration (const char *text, gint64 *ns, GError **error);
/* A time in a trace: "1.5s" or "1.5" from its start; "14:02:35.630" by the local clock; or a date and time as in ISO
 * 8601.
 * @wall_clock is that of its start, in nanoseconds since 1970, or 0 if unknown. */
gboolean sl_parse_instant (const char *text, gint64 wall_clock, gint64 *ns, GError **error);
/* "0x80", "128". It has at least one bit. */
gboolean sl_parse_mask (const char *text, guint64 *mask, GError **error);
/* "64M", "2G", "4096". */
gboolean sl_parse_size (const char *text, guint64 *bytes, GError **error);

/* "24000000", "2.4GHz", "24 MHz". */
gboolean sl_parse_rate (const char *text, guint64 *hertz, GError **error);
