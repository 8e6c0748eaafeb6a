#include <glib/gprintf.h>
#include <stdio.h>

#include "analysis/stacks/sl-stack-notes.h"
#include "cli.h"
#include "text/sl-humanize.h"

static const char *speaker = "";

void
cli_set_speaker (const char *text)
{
  speaker = text;
}

void
cli_say (const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_autofree char *raw = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  g_autofree char *whole = g_strconcat (speaker, raw, NULL), *valid = g_utf8_make_valid (whole, -1);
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
cli_separate_json_rows (guint i)
{
  fputs (i == 0 ? "[\n  " : "},\n  ", stdout);
}

void
cli_begin_json_object (const char *member, const char *text)
{
  printf ("{\"%s\": ", member);
  cli_print_json_string (text);
}

void
cli_print_json_text (const char *member, const char *text)
{
  printf (", \"%s\": ", member);
  cli_print_json_string (text);
}

void
cli_begin_json_row (guint i, const char *member, const char *text)
{
  cli_separate_json_rows (i);
  cli_begin_json_object (member, text);
}

void
cli_end_json_rows (guint n_rows)
{
  puts (n_rows == 0 ? "[]" : "}\n]");
}

void
cli_begin_json_stats_row (const SlStats *stats, const SlStatsRow *row)
{
  g_autofree char *key = sl_stats_dup_key (stats, row);

  cli_begin_json_object ("key", key);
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

void
cli_print_json_stats_row (const SlStats *stats, const SlStatsRow *row)
{
  static const guint percents[] = { 50, 90, 99 };
  const SlDurations *durations = &row->durations;

  cli_begin_json_stats_row (stats, row);
  cli_print (", \"count\": %" G_GUINT64_FORMAT ", \"total_ns\": %" G_GINT64_FORMAT ", \"self_ns\": %" G_GINT64_FORMAT,
             durations->count, sl_sum_get (durations->total), sl_sum_get (row->self));
  cli_print (", \"min_ns\": %" G_GINT64_FORMAT ", \"max_ns\": %" G_GINT64_FORMAT ", \"mean_ns\": %" G_GINT64_FORMAT,
             durations->min, durations->max, sl_durations_mean (durations));
  for (gsize p = 0; p < G_N_ELEMENTS (percents); p++)
    cli_print (", \"p%u_ns\": %" G_GINT64_FORMAT, percents[p], sl_durations_percentile (durations, percents[p]));
  cli_print (", \"incomplete\": %" G_GUINT64_FORMAT ", \"percentiles_exact\": %s", row->incomplete,
             sl_durations_are_exact (durations) ? "true" : "false");
  cli_print (", \"inferred\": %s%s", sl_stats_row_is_inferred (row) ? "true" : "false",
             sl_stats_row_is_biased (row) ? ", \"biased\": true" : "");
  if (row->tells_busy)
    cli_print (", \"busy_ns\": %" G_GINT64_FORMAT ", \"idle_ns\": %" G_GINT64_FORMAT, sl_sum_get (row->busy),
               sl_sum_get (row->idle));
  if (row->failed > 0)
    cli_print (", \"failed\": %" G_GUINT64_FORMAT, row->failed);
}

void
cli_print_json_top_row (const SlStacks *stacks, const SlTopRow *row)
{
  cli_begin_json_object ("key", row->key);
  if (stacks->tally.has_rest && g_str_equal (row->key, sl_stacks_get_rest_name ()))
    cli_print (", \"rest\": true");
  cli_print (", \"self\": %s, \"total\": %s", sl_value_format_plain (stacks->value, row->self.value).text,
             sl_value_format_plain (stacks->value, row->total.value).text);
  if (sl_stacks_are_estimates (stacks))
    cli_print (", \"estimate\": true");
  if (stacks->block_rate != 0)
    cli_print (", \"raw_self\": %" G_GINT64_FORMAT ", \"raw_total\": %" G_GINT64_FORMAT, row->self.basis,
               row->total.basis);
  if (stacks->sum.most != 0)
    cli_print (", \"self_up_to\": %" G_GINT64_FORMAT ", \"total_up_to\": %" G_GINT64_FORMAT, row->self.most,
               row->total.most);
}
