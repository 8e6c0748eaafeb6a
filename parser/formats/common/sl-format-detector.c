#include "formats/common/sl-format-detector.h"

#define MOST_BLANKS 16

char *
sl_probe_json (const guint8 *head, gsize size, char bracket, const char *pattern)
{
  /* Most files are told apart without compiling anything. */
  if (size == 0 || memchr (head, bracket, MIN (size, MOST_BLANKS)) == NULL)
    return NULL;

  g_autofree char *whole = g_strdup_printf ("\\A(?:\\xef\\xbb\\xbf)?\\s*\\%c\\s*%s", bracket, pattern);
  g_autoptr (GRegex) regex = g_regex_new (whole, G_REGEX_RAW, 0, NULL);

  return g_regex_match_full (regex, (const char *) head, (gssize) size, 0, 0, NULL, NULL) ? g_strdup ("") : NULL;
}
