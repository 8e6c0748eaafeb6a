#include "analysis/query/sl-pattern.h"

#include <glib/gi18n-lib.h>

#include "io/sl-error.h"

#define LEAST_ID_LENGTH 12

static GRegex *
compile (const char *source, GError **error)
{
  g_autoptr (GError) fault = NULL;
  GRegex *regex = g_regex_new (source, 0, 0, &fault);

  if (regex == NULL)
    g_set_error_literal (error, SL_ERROR, SL_ERROR_USAGE, fault->message);
  return regex;
}

GRegex *
sl_pattern_for_text (const char *text, SlTextMatch match, GError **error)
{
  static const char *const formats[] = {
    [SL_TEXT_ANYWHERE] = "(?i:%s)",
    [SL_TEXT_BETWEEN_NUMBERS] = "(?!(?<=\\d)\\d)(?i:%s)(?!(?<=\\d)\\d)",
    [SL_TEXT_WHOLE] = "\\A%s\\z",
  };
  g_autofree char *escaped = g_regex_escape_string (text, -1);
  g_autofree char *source = g_strdup_printf (formats[match], escaped);

  return compile (source, error);
}

GRegex *
sl_pattern_parse (const char *text, SlTextMatch match, GError **error)
{
  gsize length = strlen (text);
  g_autofree char *source =
      length > 2 && text[0] == '/' && text[length - 1] == '/' ? g_strndup (text + 1, length - 2) : NULL;

  if (source != NULL)
    return compile (source, error);
  /* A path such as /etc/rc.d is a plain text, but this can hardly be one. */
  if (text[0] != '/' || strpbrk (text, "\\^$|?*+()[]{}") == NULL)
    return sl_pattern_for_text (text, match, error);
  return SL_FAIL_NULL (error, SL_ERROR_USAGE, _ ("The pattern's closing slash is missing."));
}

char *
sl_pattern_add_name (const char *text, const char *name)
{
  g_autoptr (GRegex) old = text != NULL ? sl_pattern_parse (text, SL_TEXT_ANYWHERE, NULL) : NULL;
  g_autofree char *escaped = g_regex_escape_string (name, -1);

  if (old == NULL)
    return g_strdup_printf ("/^%s$/", escaped);
  return g_strdup_printf ("/%s|^%s$/", g_regex_get_pattern (old), escaped);
}

GRegex *
sl_pattern_for_key (const char *text)
{
  g_autoptr (GRegex) wrapping = g_regex_new ("^[\\s\"'`]*(?:(?:0x|\\\\x)(?=[[:xdigit:]]))?(.{0,1000}?)[\\s\"'`,]*$",
                                             G_REGEX_CASELESS | G_REGEX_DOTALL, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  g_autofree char *id = g_regex_match (wrapping, text, 0, &match)
                            ? g_match_info_fetch (match, 1)
                            : g_utf8_substring (text, 0, MIN (g_utf8_strlen (text, -1), 1000));
  g_autofree char *escaped = g_regex_escape_string (id, -1);
  g_autoptr (GString) source = g_string_new (escaped);
  guint64 number;

  for (guint base = 10; base <= 16 && strlen (id) >= LEAST_ID_LENGTH; base += 6)
    if (g_ascii_string_to_unsigned (id, base, 0, G_MAXUINT64, &number, NULL))
      g_string_append_printf (source, "|^(0x)?0*(%" G_GINT64_MODIFIER "x|%" G_GUINT64_FORMAT ")$", number, number);
  return g_regex_new (source->str, G_REGEX_CASELESS, 0, NULL);
}
