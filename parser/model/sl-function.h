/* What the name of a function in a stack says of whose code it is. */

#pragma once

#include <glib.h>

/* Whether it belongs to the innards of Go or .NET, which no program calls by that name. */
gboolean sl_function_is_of_runtime (const char *name);
/* Whether it belongs to the standard library of either, and so not to the recorded program. */
gboolean sl_function_is_standard (const char *name);

/* These three know only .NET. */
/* Whether it only starts a thread or carries an async method on. */
gboolean sl_function_is_plumbing (const char *name);
/* Whether a thread that stands in it waits. */
gboolean sl_function_blocks (const char *name);
/* Whether it runs the thread pool's work. */
gboolean sl_function_runs_pool (const char *name);
