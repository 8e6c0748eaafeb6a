/* Two runs of a small Go server, whose figures can be worked out by hand.
 *
 * Every 50 ms, 200 times, goroutine 1 serves a "get", which is a task: 10 µs in "latch", and then 1 to 1.4 ms in
 * "read". A "put" of 1 ms follows. In the old run the first ten reads take 40 ms. In the new one, every tenth latch
 * blocks for 30 ms and 10 µs for each request so far, until goroutine 2 has done "compact" for that task; and a "get"
 * never ends.
 */

#pragma once

#include <glib.h>

GBytes *write_latch_trace (gboolean is_new);
