/* An overview's findings in words, for the window, the terminal and a report. None holds any source text. */

#pragma once

#include "analysis/findings/sl-overview.h"

/* "2 problems and 1 note", "No findings" */
char *sl_overview_describe_count (const SlOverview *self);
/* What the findings and their shares are of, or an empty text. */
char *sl_overview_describe_cost (const SlOverview *self);
/* The texts of a list of the findings, with dots between. */
char *sl_findings_join (const GPtrArray *texts);

/* Both are a dash if it has none. */
SlHumanized sl_finding_format_cost (const SlFinding *self);
SlHumanized sl_finding_format_share (const SlFinding *self);
/* "main.go:72", or NULL. */
char *sl_frame_dup_short_line (const SlFrame *self);

char *sl_overview_to_markdown (const SlOverview *self);
