/* The events that tell of allocations, exceptions, the thread pool and counters, and what their fields mean. */

#pragma once

#include "model/sl-event.h"

SlEventTopic nt_find_topic (const char *provider, const char *name);

/* These take the fields of an event that has the topic. What they return is borrowed from those, or from @scratch. */
gint64 nt_read_allocated_bytes (const SlFields *fields);
const char *nt_read_type (const SlFields *fields);
gboolean nt_read_counter (const SlFields *fields, GString *scratch, SlCounterReading *reading);
