#include <glib/gprintf.h>
#include <stdio.h>

#include "cli.h"
#include "model/sl-figures.h"

void
cli_say (const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_autofree char *raw = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  g_autofree char *valid = g_utf8_make_valid (raw, -1);
  g_autofree char *printable = sl_text_printable (valid);
  fprintf (stderr, "spanlight-cli: %s\n", printable);
}

void
cli_print (const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_vprintf (format, arguments);
  va_end (arguments);
}

void
cli_print_json_string (const char *text)
{
  g_autoptr (GString) quoted = g_string_new (NULL);

  sl_print_json_string (text, quoted);
  fputs (quoted->str, stdout);
}

void
cli_begin_json_row (guint i, const char *member, const char *text)
{
  printf ("%s{\"%s\": ", i == 0 ? "[\n  " : "},\n  ", member);
  cli_print_json_string (text);
}

void
cli_end_json_rows (guint n_rows)
{
  puts (n_rows == 0 ? "[]" : "}\n]");
}

void
cli_begin_json_stats_row (guint i, const SlStats *stats)
{
  const SlStatsRow *row = stats->rows->pdata[i];
  g_autofree char *key = sl_stats_dup_key (stats, row);

  cli_begin_json_row (i, "key", key);
  if (row->is_rest)
    fputs (", \"rest\": true", stdout);
  else if (stats->query->by[1] != SL_BY_NOTHING)
    {
      fputs (", \"keys\": [", stdout);
      cli_print_json_string (row->keys[0]);
      fputs (", ", stdout);
      cli_print_json_string (row->keys[1]);
      putchar (']');
    }
}
