/* Patterns for a single name, as people type them. */

#pragma once

#include <glib.h>

/* Where a plain text must stand in a name. */
typedef enum
{
  SL_TEXT_ANYWHERE,        /* in either case */
  SL_TEXT_BETWEEN_NUMBERS, /* the same, but with neither end inside a number */
  SL_TEXT_WHOLE,
} SlTextMatch;

GRegex *sl_pattern_for_text (const char *text, SlTextMatch match, GError **error);
/* A regular expression between slashes, or else a plain text. */
GRegex *sl_pattern_parse (const char *text, SlTextMatch match, GError **error);

/* A text for that function which also matches exactly @name. @text may be NULL. */
char *sl_pattern_add_name (const char *text, const char *name);
/* For a workload's ID as people paste it: in quotes, with 0x or leading zeros, or in the other of hexadecimal and
 * decimal. */
GRegex *sl_pattern_for_key (const char *text);
