/* A small trace in the layout of Go 1.11 to 1.21, whose figures can be worked out by hand. A tick is a nanosecond.
 *
 * Goroutine 1, main.main, begins a task and a region on processor 0, starts goroutine 2, and waits on a channel. That
 * one, main.worker, makes a blocking system call on processor 1, wakes the first and ends. Processor 1's batch comes
 * first in the file. */

#pragma once

#include <glib.h>

/* Sets @events_end to where the clock's rate has been written, and only stacks follow. It may be NULL. */
GBytes *go_old_trace_write (guint minor, gsize *events_end);
