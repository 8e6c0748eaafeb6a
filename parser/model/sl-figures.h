/* How numbers and names are written for people, and how people write numbers. */

#pragma once

#include <glib.h>

/* Returned by value, so that sl_figure_count (n).text can stand among a call's arguments. */
typedef struct
{
  char text[40];
} SlFigure;

/* Of a clock, in hertz. */
#define SL_MAX_RATE G_GUINT64_CONSTANT (1000000000000000)

/* Three significant digits: "748 µs", "54.0 ms". */
SlFigure sl_figure_duration (gint64 ns);
/* A round duration with no more digits than it has: "20 ms", "1.5 s". */
SlFigure sl_figure_tick (gint64 ns);
/* Seconds, to the digits that tell instants @resolution apart: "4.640591 s". */
SlFigure sl_figure_instant (gint64 ns, gint64 resolution);
/* "38,145" */
SlFigure sl_figure_count (guint64 count);
/* The same up to a million, and then "39.6 M". */
SlFigure sl_figure_brief (guint64 count);
/* Of a ratio: "+48%", "−21%", and from double upwards "×8.8". */
SlFigure sl_figure_change (double ratio);
/* "5.2%" */
SlFigure sl_figure_share (double part, double whole);

/* "1.5s", "200ms", "0". */
gboolean sl_parse_duration (const char *text, gint64 *ns, GError **error);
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

/* A trace's text on one line, with control characters spelled out so that they cannot act on a terminal. */
char *sl_text_printable (const char *text);
