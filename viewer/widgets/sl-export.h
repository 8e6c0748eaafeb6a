#pragma once

#include "widgets/sl-job.h"
#include "widgets/sl-session.h"

/* Writes the chart of the session's boot as it is framed and zoomed, in the background, and says how that went.
 * The ending of @path chooses PNG, SVG or PDF. The session must outlive @job. */
void sl_export_boot_chart (SlSession *session, const char *path, gboolean is_dark, SlJob *job);
/* The same for the whole segments that the session's range touches, as a trace. */
void sl_export_range (SlSession *session, const char *path, SlJob *job);
