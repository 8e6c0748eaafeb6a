#include "cli.h"
#include "text/sl-parse-units.h"

#define MAX_JOBS 1024

/* Texts are taken as bytes and then checked, since a trace's names are UTF-8 whatever the locale is. */
typedef struct
{
  char *kind, *by, *name, *filter, *workload, *from, *to, *memory, *jobs, *segment_size, *tick_rate;
} Texts;

static void
texts_clear (Texts *self)
{
  char *all[] = { self->kind, self->by,     self->name, self->filter,       self->workload, self->from,
                  self->to,   self->memory, self->jobs, self->segment_size, self->tick_rate };

  for (gsize i = 0; i < G_N_ELEMENTS (all); i++)
    g_free (all[i]);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Texts, texts_clear)

gboolean
cli_parse_window (SlQuery *query, const char *from, const char *to, GError **error)
{
  gint64 end = 0;

  if ((from != NULL && !sl_parse_duration (from, &query->starts.from, error))
      || (to != NULL && !sl_parse_duration (to, &end, error)))
    return FALSE;
  /* The end is left out, so that windows which meet add up. */
  if (to != NULL)
    query->starts.to = end - 1;
  return (query->starts.to >= MAX (query->starts.from, 0))
         || SL_FAIL (error, SL_ERROR_USAGE, _ ("--to must be later than --from."));
}

static gboolean
parse_filter (SlQuery *query, const Texts *texts, GError **error)
{
  g_autoptr (SlFilter) filter = sl_filter_parse (texts->filter, NULL, error);

  if (filter == NULL)
    return FALSE;
  if (texts->kind != NULL && filter->subject != NULL && filter->subject != query->subject)
    return SL_FAIL (error, SL_ERROR_USAGE, _ ("--kind and the filter name different kinds of span."));
  sl_query_set_filter (query, filter);
  return TRUE;
}

static gboolean
parse_query (SlQuery *query, const Texts *texts, GError **error)
{
  const char *from_traces[] = { texts->by, texts->name, texts->filter, texts->workload };

  for (gsize i = 0; i < G_N_ELEMENTS (from_traces); i++)
    if (from_traces[i] != NULL && !g_utf8_validate (from_traces[i], -1, NULL))
      return SL_FAIL (error, SL_ERROR_USAGE, _ ("Names and patterns must be UTF-8."));

  g_autoptr (SlRule) rule = sl_rule_parse (texts->workload != NULL ? texts->workload : "auto", error);
  if (rule == NULL)
    return FALSE;
  sl_query_set_workload (query, rule);
  query->name = g_strdup (texts->name);
  return (texts->by == NULL || sl_query_parse_by (query, texts->by, error))
         && cli_parse_window (query, texts->from, texts->to, error)
         && (texts->kind == NULL || (query->subject = sl_subject_parse (texts->kind, error)) != NULL)
         && (texts->filter == NULL || parse_filter (query, texts, error));
}

static gboolean
parse_resources (SlStoreOptions *options, const Texts *texts, GError **error)
{
  guint64 jobs = 0;

  if (texts->jobs != NULL && !g_ascii_string_to_unsigned (texts->jobs, 10, 1, MAX_JOBS, &jobs, NULL))
    return SL_FAIL (error, SL_ERROR_USAGE, _ ("--jobs takes a number from 1 to 1024."));
  options->jobs = (guint) jobs;
  return (texts->memory == NULL || sl_parse_size (texts->memory, &options->memory, error))
         && (texts->segment_size == NULL || sl_parse_size (texts->segment_size, &options->segment_size, error))
         && (texts->tick_rate == NULL || sl_parse_rate (texts->tick_rate, &options->tick_rate, error));
}

/* Takes the keys that only stacks have out of @by, and returns the others or NULL. */
static char *
take_stack_keys (Cli *self, const char *by)
{
  g_auto (GStrv) keys = g_strsplit (by, ",", -1);
  g_autoptr (GString) others = g_string_new (NULL);

  for (char **key = keys; *key != NULL; key++)
    if (key[1] == NULL && (g_str_equal (*key, "function") || g_str_equal (*key, "line")))
      {
        self->is_by_frame = TRUE;
        self->is_by_line = g_str_equal (*key, "line");
      }
    else if (key == keys && (g_str_equal (*key, "track") || g_str_equal (*key, "thread")))
      self->is_by_track = TRUE;
    else if (key == keys && g_str_equal (*key, "file"))
      self->is_by_file = TRUE;
    else if (key == keys && (g_str_equal (*key, "type") || g_str_equal (*key, "library")))
      *(g_str_equal (*key, "type") ? &self->is_by_type : &self->is_by_library) = TRUE;
    else
      g_string_append (g_string_append (others, others->len > 0 ? "," : ""), *key);
  return others->len > 0 || by[0] == '\0' ? g_strdup (others->str) : NULL;
}

gboolean
cli_parse (Cli *self, const CliCommand *command, char **arguments, GError **error)
{
  g_auto (Texts) texts = { 0 };
  g_auto (GStrv) files = NULL;
  gboolean json = FALSE, markdown = FALSE;
  const GOptionEntry span_options[] = {
    { "kind", 0, 0, G_OPTION_ARG_FILENAME, &texts.kind,
      N_ ("Which spans: region (default), task, goroutine, state, wait, gc; of a boot: process, unit, boot, phase"),
      N_ ("KIND") },
    { "name", 0, 0, G_OPTION_ARG_FILENAME, &texts.name, N_ ("Only spans of this name"), N_ ("NAME") },
    { 0 },
  };
  const GOptionEntry filter_options[] = {
    { "filter", 0, 0, G_OPTION_ARG_FILENAME, &texts.filter,
      N_ ("Only what a search matches: text, /regex/, dur>5ms, workload:X, track:X, file:X, KEY=VALUE"), N_ ("QUERY") },
    { 0 },
  };
  const GOptionEntry grouping_options[] = {
    { "by", 0, 0, G_OPTION_ARG_FILENAME, &texts.by,
      command->selects_spans
          ? N_ ("Group by name, path, workload, callsite, file or label:KEY; or two, as in workload,name")
          : N_ ("Group by function (default), line, workload, track, file, type or label:KEY; or two, as in "
                "workload,function"),
      N_ ("KEYS") },
    { 0 },
  };
  const GOptionEntry workload_options[] = {
    { "workload", 0, 0, G_OPTION_ARG_FILENAME, &texts.workload,
      N_ ("What a workload is: auto (default), root, under:NAME, task, job, label:KEY, regex:PATTERN"), N_ ("RULE") },
    { 0 },
  };
  const GOptionEntry style_options[] = {
    { "json", 0, 0, G_OPTION_ARG_NONE, &json, N_ ("Print JSON, with times in nanoseconds"), NULL },
    { "markdown", 0, 0, G_OPTION_ARG_NONE, &markdown, N_ ("Print a Markdown table"), NULL },
    { 0 },
  };
  const GOptionEntry trace_options[] = {
    { "from", 0, 0, G_OPTION_ARG_FILENAME, &texts.from, N_ ("Only what starts at or after this time, such as 1.5s"),
      N_ ("TIME") },
    { "to", 0, 0, G_OPTION_ARG_FILENAME, &texts.to, N_ ("Only what starts before this time"), N_ ("TIME") },
    { "offset", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &self->offsets,
      N_ ("Move one of several files from where its clock puts it, and remember that; may be repeated"),
      N_ ("FILE=TIME") },
    { "tsc-freq", 0, 0, G_OPTION_ARG_FILENAME, &texts.tick_rate,
      N_ ("The tick rate of a TSLOG dump that does not state it, such as 2.4GHz"), N_ ("HZ") },
    { "memory", 0, 0, G_OPTION_ARG_FILENAME, &texts.memory,
      N_ ("The budget for decoded segments (32M for each core, from 128M to 512M)"), N_ ("SIZE") },
    { "jobs", 0, 0, G_OPTION_ARG_FILENAME, &texts.jobs, N_ ("Decoding threads (all cores that the budget allows)"),
      "N" },
    { "no-cache", 0, 0, G_OPTION_ARG_NONE, &self->options.no_cache, N_ ("Neither read nor write the cache folder"),
      NULL },
    { "segment-size", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_FILENAME, &texts.segment_size, NULL, NULL },
    { G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &files, NULL, N_ ("FILE…") },
    { 0 },
  };
  g_autofree char *program = g_strconcat ("spanlight-cli ", command->name, NULL);
  g_autoptr (GOptionContext) context = g_option_context_new (NULL);
  g_auto (GStrv) copy = g_strdupv (arguments);

  g_set_prgname (program);
  g_option_context_set_summary (context, _ (command->summary));
  g_option_context_set_description (context, _ (command->examples));
  if (command->options != NULL)
    g_option_context_add_main_entries (context, command->options, GETTEXT_PACKAGE);
  if (command->selects_spans)
    g_option_context_add_main_entries (context, span_options, GETTEXT_PACKAGE);
  if (command->selects_spans || command->selects_events)
    g_option_context_add_main_entries (context, filter_options, GETTEXT_PACKAGE);
  if (command->has_sides)
    g_option_context_add_main_entries (context, cli_side_options, GETTEXT_PACKAGE);
  if (command->compares)
    g_option_context_add_main_entries (context, cli_comparison_options, GETTEXT_PACKAGE);
  if (command->sums_stacks)
    g_option_context_add_main_entries (context, cli_stack_options, GETTEXT_PACKAGE);
  if (command->selects_spans || command->sums_stacks)
    g_option_context_add_main_entries (context, grouping_options, GETTEXT_PACKAGE);
  if (command->selects_spans || command->sums_stacks || command->has_workloads)
    g_option_context_add_main_entries (context, workload_options, GETTEXT_PACKAGE);
  g_option_context_add_main_entries (context, style_options, GETTEXT_PACKAGE);
  if (!command->reads_no_trace)
    g_option_context_add_main_entries (context, trace_options, GETTEXT_PACKAGE);
  if (!g_option_context_parse_strv (context, &copy, error))
    return FALSE;

  if (command->reads_no_trace && copy[1] != NULL)
    return SL_FAIL (error, SL_ERROR_USAGE, _ ("This command takes no file."));
  if (files == NULL && !command->reads_no_trace && command->default_path == NULL)
    return SL_FAIL (error, SL_ERROR_USAGE, _ ("Name a trace, or - for standard input."));
  if (json && markdown)
    return SL_FAIL (error, SL_ERROR_USAGE, _ ("Choose --json or --markdown, not both."));
  self->inputs = sl_inputs_new (files != NULL ? (const char *const *) files
                                              : (const char *const[]){ command->default_path, NULL });
  self->style = json ? CLI_JSON : markdown ? CLI_MARKDOWN : CLI_TABLE;
  if (command->sums_stacks && texts.by != NULL)
    {
      g_autofree char *all = texts.by;

      texts.by = take_stack_keys (self, all);
    }
  self->has_grouping = texts.by != NULL;
  self->query = sl_query_new ();
  if (!parse_resources (&self->options, &texts, error) || !parse_query (self->query, &texts, error))
    return FALSE;
  self->has_kind = texts.kind != NULL || (self->query->filter != NULL && self->query->filter->subject != NULL);
  return TRUE;
}

void
cli_clear (Cli *self)
{
  g_clear_pointer (&self->store, sl_store_unref);
  g_clear_pointer (&self->hidden, g_regex_unref);
  g_clear_pointer (&self->query, sl_query_unref);
  g_clear_pointer (&self->inputs, g_ptr_array_unref);
  g_clear_pointer (&self->offsets, g_strfreev);
}
