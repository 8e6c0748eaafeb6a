#pragma once

#include <adwaita.h>

#include "session/sl-job.h"
#include "session/sl-session.h"

/* Writes the chart of the session's boot as it is framed and zoomed, in the background, and says how that went.
 * The ending of @path chooses PNG, SVG or PDF. The session must outlive @job. */
void sl_export_boot_chart (SlSession *session, const char *path, gboolean is_dark, SlJob *job);
/* The same for the whole segments that the session's range touches, as a trace. */
void sl_export_range (SlSession *session, const char *path, SlJob *job);

/* The spans of the present kind that are in the range and match the search, as CSV or Chrome's trace events. */
void sl_export_spans (SlSession *session, const char *path, SlJob *job);

/* The visible page as it is on the screen, with its charts and text as vectors. It is done when this returns. */
void sl_export_page (SlSession *session, AdwViewStack *pages, const char *path, gboolean is_dark);
