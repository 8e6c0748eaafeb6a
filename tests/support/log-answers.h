/* The same as answers.h, for Chrome traces and Rust logs. */

#pragma once

#include "analysis/details/sl-details.h"
#include "support/boot-answers.h"
#include "writers/log-simulation.h"

/* JSON in tests has single quotes, for which this puts double ones. */
char *requote (const char *text);
SlStore *open_json (const char *text);

/* Of the longest region of this name. */
SlDetails *load_details (SlStore *store, const char *name);
/* "TIME CALLSITE FIELDS" for each event in their order, with " | " between. */
char *tell_event_list (SlStore *store);

/* Simulates logs of several shapes, and compares their figures with the truth at several sizes of segment. */
void check_simulated_logs (LogDialect dialect);
