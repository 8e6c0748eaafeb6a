#include <errno.h>
#include <stdio.h>

#include "analysis/events/sl-event-counts.h"
#include "analysis/events/sl-event-stream.h"
#include "cli.h"
#include "text/sl-append.h"
#include "text/sl-humanize.h"
#include "text/sl-parse-units.h"

/* As text, a segment is about fifty times as large. */
#define LISTED_SEGMENT_SIZE ((guint64) 512 * 1024)
#define MAX_TRAIT 255

static gboolean wants_count;
static char *provider;
static char *callsite_key;
static char *keywords;
static int level = SL_ANY;
static int opcode = SL_ANY;

/* Counts */

static void
print_json_counts (const GArray *rows)
{
  for (guint i = 0; i < rows->len; i++)
    {
      const SlEventCount *row = &g_array_index (rows, SlEventCount, i);

      cli_begin_json_row (i, "key", row->callsite.key);
      cli_print ("%s, \"count\": %" G_GUINT64_FORMAT ", \"name\": ", row->is_rest ? ", \"rest\": true" : "",
                 row->count);
      cli_print_json_string (row->callsite.name);
    }
  cli_end_json_rows (rows->len);
}

/* A name is only worth a column where it is no part of the key. */
static gboolean
has_own_name (const SlEventCallsite *callsite)
{
  return !g_str_has_suffix (callsite->key, callsite->name);
}

static void
print_table_of_counts (const GArray *rows, CliStyle style)
{
  gboolean has_names = FALSE;

  for (guint i = 0; i < rows->len; i++)
    has_names |= has_own_name (&g_array_index (rows, SlEventCount, i).callsite);

  g_autoptr (CliTable) table = cli_table_new (has_names ? "llr" : "lr");

  for (guint i = 0; i <= rows->len; i++)
    {
      const SlEventCount *row = i > 0 ? &g_array_index (rows, SlEventCount, i - 1) : NULL;

      cli_table_add (table, row != NULL ? row->callsite.key : _ ("Callsite"));
      if (has_names)
        cli_table_add (table, row != NULL ? row->callsite.name : _ ("Name"));
      cli_table_add (table, row != NULL ? sl_humanize_count (row->count).text : _ ("Count"));
    }
  cli_table_print (table, style);
}

static gboolean
count (Cli *cli, const SlEventFilter *filter, GError **error)
{
  g_autoptr (SlReducer) reducer = sl_event_counts_reducer_new (cli->store, filter);

  if (!cli_reduce (cli, &reducer, 1, error))
    return FALSE;

  g_autoptr (GArray) rows = sl_event_counts_reducer_dup (reducer);

  if (rows->len > SL_STATS_MAX_KEYS)
    cli_warn_of_rest ();
  if (cli->style == CLI_JSON)
    print_json_counts (rows);
  else
    print_table_of_counts (rows, cli->style);
  return TRUE;
}

/* The list */

static void
print_json_event (const SlEvent *event, const SlEventCallsite *callsite, SlFields *fields, GString *out, gpointer data)
{
  g_autofree char *track = sl_event_describe_track (event);
  SlTraits traits;

  sl_append_integer (sl_append (out, "{\"time_ns\": "), event->time);
  sl_print_json_string (callsite->key, sl_append (out, ", \"callsite\": "));
  sl_print_json_string (callsite->name, sl_append (out, ", \"name\": "));
  sl_print_json_string (track, sl_append (out, ", \"track\": "));
  sl_event_read_fields (event, fields);
  sl_fields_print_json (fields, sl_append (out, ", \"fields\": "));
  sl_event_read_labels (event, fields);
  sl_fields_print_json (fields, sl_append (out, ", \"labels\": "));
  sl_event_read_traits (event, &traits);
  for (SlTrait trait = 0; trait < SL_N_TRAITS; trait++)
    if (traits.present & 1u << trait)
      {
        sl_print_json_string (sl_trait_get_id (trait), sl_append (out, ", "));
        sl_append_natural (sl_append (out, ": "), traits.values[trait]);
      }
  sl_append (out, "}\n");
}

/* A list without end cannot be measured first, so its columns have fixed widths. */
static void
print_cells (const char *const cells[4], CliStyle style, GString *out)
{
  static const int widths[] = { -16, 24, 40, 0 };

  for (gsize i = 0; i < G_N_ELEMENTS (widths); i++)
    {
      g_autofree char *text = sl_text_printable (cells[i]);

      if (style == CLI_MARKDOWN)
        sl_markdown_append (sl_append (out, i == 0 ? "| " : " | "), text);
      else
        cli_append_padded (sl_append (out, i == 0 ? "" : "  "), text, widths[i]);
    }
  sl_append (out, style == CLI_MARKDOWN ? " |\n" : "\n");
}

static void
print_event_line (const SlEvent *event, const SlEventCallsite *callsite, SlFields *fields, GString *out, gpointer data)
{
  g_autofree char *track = sl_event_describe_track (event);
  g_autofree char *title =
      has_own_name (callsite) ? g_strconcat (callsite->key, " ", callsite->name, NULL) : g_strdup (callsite->key);
  g_autoptr (GString) values = g_string_new (NULL);

  sl_event_read_fields (event, fields);
  sl_fields_print_line (fields, G_MAXSIZE, values);
  sl_event_read_labels (event, fields);
  sl_fields_print_line (fields, G_MAXSIZE, values);
  print_cells ((const char *[]){ sl_humanize_instant (event->time, 1).text, track, title, values->str },
               ((Cli *) data)->style, out);
}

static gboolean
emit (const char *text, gsize size, gpointer data, GError **error)
{
  if (fwrite (text, 1, size, stdout) == size)
    return TRUE;
  g_set_error (error, SL_ERROR, SL_ERROR_WRITE, _ ("The output cannot be written: %s."), g_strerror (errno));
  clearerr (stdout);
  return FALSE;
}

static gboolean
list (Cli *cli, const SlEventFilter *filter, GError **error)
{
  g_autoptr (SlReducer) reducer = sl_event_stream_reducer_new (
      cli->store, filter, &(SlEventSink){ cli->style == CLI_JSON ? print_json_event : print_event_line, emit, cli });
  g_autoptr (GString) head = g_string_new (NULL);
  guint64 n_late;

  if (cli->style != CLI_JSON)
    print_cells ((const char *[]){ _ ("Time"), _ ("Track"), _ ("Callsite"), _ ("Fields and labels") }, cli->style,
                 head);
  cli_print ("%s%s", head->str, cli->style == CLI_MARKDOWN ? "| ---: | --- | --- | --- |\n" : "");
  cli->prints_while_reading = TRUE;
  if (!cli_read (cli, &reducer, 1, error) || !sl_event_stream_reducer_finish (reducer, &n_late, error))
    return FALSE;
  cli_print_warnings (cli);
  if (n_late > 0)
    cli_say (
        _ ("warning: The trace's clock goes back between segments, so some events are listed after later ones: %s."),
        sl_humanize_count (n_late).text);
  return TRUE;
}

static gboolean
parse_filter (SlEventFilter *filter, GError **error)
{
  filter->provider = provider;
  filter->callsite = callsite_key;
  filter->level = level;
  filter->opcode = opcode;
  if (filter->query != NULL && sl_filter_is_for_spans (filter->query))
    return SL_FAIL (
        error, SL_ERROR_USAGE,
        _ ("Only spans have dur, workload:, kind: and task:. Events take text, /regex/, track:X and KEY=VALUE."));
  if (MIN (level, opcode) >= SL_ANY && MAX (level, opcode) <= MAX_TRAIT)
    return keywords == NULL || sl_parse_mask (keywords, &filter->keywords, error);
  return SL_FAIL (error, SL_ERROR_USAGE, _ ("--level and --opcode take a number from 0 to %d."), MAX_TRAIT);
}

static gboolean
run (Cli *cli, GError **error)
{
  SlEventFilter filter = SL_ALL_EVENTS;

  filter.time = cli->query->starts;
  filter.query = cli->query->filter;
  cli->options.most_segment_size = wants_count ? 0 : LISTED_SEGMENT_SIZE;
  if (!parse_filter (&filter, error) || !cli_open (cli, SL_NO_KINDS, error))
    return FALSE;
  const SlFormat *format = sl_store_get_format (cli->store);
  if (sl_event_filter_get_traits (&filter) & ~format->traits)
    return SL_FAIL (error, SL_ERROR_ABSENT,
                    format->traits == 0
                        ? _ ("The events of %s have no level, keywords or opcode. Use --provider or --callsite.")
                        : _ ("The events of %s have no keywords or opcode. Use --level, --provider or --callsite."),
                    format->id);
  return (wants_count ? count : list) (cli, &filter, error);
}

const CliCommand cli_events = {
  .name = "events",
  .summary = N_ ("Every event in the order of time, or how many each callsite has"),
  .examples = N_ ("With --json each event is one line. Examples:\n"
                  "  spanlight-cli events --count app.nettrace\n"
                  "  spanlight-cli events --from 1.5s --to 1.6s --level 3 app.nettrace\n"
                  "  spanlight-cli events --provider log --json app.trace\n"),
  .options =
      (const GOptionEntry[]){
          { "count", 0, 0, G_OPTION_ARG_NONE, &wants_count, N_ ("Count the events of each callsite"), NULL },
          { "provider", 0, 0, G_OPTION_ARG_FILENAME, &provider, N_ ("Only this provider's; of Go, go or log"),
            N_ ("NAME") },
          { "callsite", 0, 0, G_OPTION_ARG_FILENAME, &callsite_key, N_ ("Only this callsite's, as --count names it"),
            N_ ("KEY") },
          { "level", 0, 0, G_OPTION_ARG_INT, &level,
            N_ ("Only this level and the more severe: 1 critical, 2 error, 3 warning, 4 information, 5 and 6 finer"),
            "N" },
          { "keywords", 0, 0, G_OPTION_ARG_STRING, &keywords, N_ ("Only events with any of these keywords"),
            N_ ("MASK") },
          { "opcode", 0, 0, G_OPTION_ARG_INT, &opcode, N_ ("Only this opcode: 1 is Start, 2 is Stop"), "N" },
          { 0 },
      },
  .selects_events = TRUE,
  .run = run,
};
