/* How numbers and names are written for people. */

#pragma once

#include <glib.h>

/* Returned by value, so that sl_humanize_count (n).text can stand among a call's arguments. */
typedef struct
{
  char text[40];
} SlHumanized;

/* Three significant digits: "748 µs", "54.0 ms". */
SlHumanized sl_humanize_duration (gint64 ns);
/* A round duration with no more digits than it has: "20 ms", "1.5 s". */
SlHumanized sl_humanize_tick (gint64 ns);
/* Seconds, to the digits that tell instants @resolution apart: "4.640591 s". */
SlHumanized sl_humanize_instant (gint64 ns, gint64 resolution);
/* From nanoseconds since 1970: "2026-03-01 14:02:35.630 UTC". */
SlHumanized sl_humanize_wall_clock (gint64 ns);
/* "38,145" */
SlHumanized sl_humanize_count (guint64 count);
/* The same up to a million, and then "39.6 M". */
SlHumanized sl_humanize_brief (guint64 count);
/* Of a ratio: "+48%", "−21%", and from double upwards "×8.8". */
SlHumanized sl_humanize_change (double ratio);
/* "5.2%" */
SlHumanized sl_humanize_share (double part, double whole);

/* A trace's text on one line, with control characters spelled out so that they cannot act on a terminal. */
char *sl_text_printable (const char *text);
GString *sl_append_printable (GString *out, const char *text);
/* The same, with an ellipsis after @most characters. Cairo draws on nothing larger than 32,767 pixels. */
char *sl_text_brief (const char *text, glong most);
/* For a tooltip, or a name on a canvas. */
#define SL_BRIEF 400
