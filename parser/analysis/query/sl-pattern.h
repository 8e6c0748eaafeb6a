/* Patterns for a single name, as people type them. */

#pragma once

#include <glib.h>

/* A part of a name in either case, or a regular expression between slashes. */
GRegex *sl_pattern_parse (const char *text, GError **error);

/* A text for that function which also matches exactly @name. @text may be NULL. */
char *sl_pattern_add_name (const char *text, const char *name);
/* For a workload's ID as people paste it: in quotes, with 0x or leading zeros, or in the other of hexadecimal and
 * decimal. */
GRegex *sl_pattern_for_key (const char *text);
