/* Small, sound inputs of every sort, which are mutated, cut and fuzzed. */

#pragma once

#include <glib.h>

/* GBytes, for a format or for "json", "query", "index" or "marks". A format's last one is its first in gzip. */
GPtrArray *list_fixtures (const char *name);
/* Adds the files of a folder in tests/fuzz, if there is one, by name. */
void add_files (GPtrArray *inputs, const char *folder, const char *name);
