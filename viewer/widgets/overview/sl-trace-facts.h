/* The Overview's foot: what the trace is, what it lacks, and what of it is in memory. */

#pragma once

#include <adwaita.h>

#include "session/sl-session.h"

#define SL_TYPE_TRACE_FACTS (sl_trace_facts_get_type ())
G_DECLARE_FINAL_TYPE (SlTraceFacts, sl_trace_facts, SL, TRACE_FACTS, GtkBox)

GtkWidget *sl_trace_facts_new (SlSession *session);
