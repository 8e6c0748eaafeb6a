#include <math.h>

#include "analysis/findings/sl-overview-text.h"
#include "cli/cli.h"

static gboolean fails_on_problem;
static gboolean wants_figures;

static void
print_json_number (const char *member, double value)
{
  char digits[G_ASCII_DTOSTR_BUF_SIZE];

  if (!isnan (value))
    cli_print (", \"%s\": %s", member, g_ascii_formatd (digits, sizeof digits, "%.9g", value));
}

static void
print_json (const SlOverview *overview)
{
  for (guint i = 0; i < overview->findings.all->len; i++)
    {
      const SlFinding *finding = overview->findings.all->pdata[i];
      const SlFrame *frame = sl_finding_get_frame (finding);
      SlRange time = sl_finding_get_time (finding, overview->time);

      cli_begin_json_row (i, "key", finding->key);
      cli_print_json_text ("severity", finding->is_problem ? "problem" : "note");
      if (finding->file != NULL)
        cli_print_json_text ("trace", finding->file);
      cli_print_json_text ("title", finding->title);
      cli_print_json_text ("culprit", finding->culprit != NULL ? finding->culprit : "");
      if (frame != NULL && frame->file != NULL && frame->line != 0)
        {
          cli_print_json_text ("file", frame->file);
          cli_print (", \"line\": %" G_GUINT64_FORMAT, frame->line);
        }
      cli_print (", \"cost_ns\": %" G_GINT64_FORMAT ", \"count\": %" G_GUINT64_FORMAT ", \"from_ns\": %" G_GINT64_FORMAT
                 ", \"to_ns\": %" G_GINT64_FORMAT "%s",
                 finding->cost_ns, finding->count, time.from, time.to,
                 finding->is_estimate ? ", \"estimate\": true" : "");
      print_json_number ("share", finding->share);
    }
  cli_end_json_rows (overview->findings.all->len);
}

/* Prints nothing for an empty text. */
static void
print_line (const char *lead, const char *text)
{
  g_autofree char *printable = text != NULL && text[0] != '\0' ? sl_text_printable (text) : NULL;

  if (printable != NULL)
    cli_print ("%s%s\n", lead, printable);
}

static void
print_finding (const SlFinding *finding)
{
  const SlFrame *frame = sl_finding_get_frame (finding);
  g_autofree char *lead =
      g_strdup_printf ("\n%s (%s): ", finding->is_problem ? _ ("Problem") : _ ("Note"), finding->key);
  g_autofree char *cost = finding->cost_ns > 0
                              ? g_strjoin (", ", sl_finding_format_cost (finding).text,
                                           isnan (finding->share) ? NULL : sl_finding_format_share (finding).text, NULL)
                              : NULL;
  g_autofree char *place =
      frame == NULL ? NULL
      : frame->file != NULL && frame->line != 0
          ? g_strdup_printf ("%s, %s:%" G_GUINT64_FORMAT, frame->function, frame->file, frame->line)
          : g_strdup (frame->function);

  print_line (lead, finding->title);
  print_line (_ ("  Cost: "), cost);
  print_line (_ ("  Seen: "), finding->detail);
  print_line (_ ("  Look at: "), place);
  print_line ("  ", finding->caption);
}

static void
print_text (const SlOverview *overview)
{
  g_autofree char *count = sl_overview_describe_count (overview), *cost = sl_overview_describe_cost (overview);
  g_autofree char *fine = sl_findings_join (overview->findings.fine),
                  *unchecked = sl_findings_join (overview->findings.unchecked);

  cli_print ("%s.%s%s\n", count, cost[0] != '\0' ? " " : "", cost);
  for (guint i = 0; i < overview->findings.all->len; i++)
    print_finding (overview->findings.all->pdata[i]);
  print_line (_ ("\nFine: "), fine);
  print_line (_ ("\nNot checked: "), unchecked);
}

static void
print_json_figures (const SlOverview *overview)
{
  guint n_rows = 0;

  SL_VEC_FOREACH (runtime, &overview->runtimes)
    for (SlFigure figure = 0; figure < SL_N_FIGURES; figure++)
      if (!isnan (runtime->figures.at[figure]))
        {
          cli_begin_json_row (n_rows++, "key", sl_figure_get_id (figure));
          if (runtime->file != NULL)
            cli_print_json_text ("trace", runtime->file);
          print_json_number ("value", runtime->figures.at[figure]);
          cli_print ("%s", sl_figure_is_estimate (figure) ? ", \"estimate\": true" : "");
        }
  cli_end_json_rows (n_rows);
}

static void
print_figures (const SlOverview *overview, CliStyle style)
{
  g_autoptr (CliTable) table = cli_table_new (overview->runtimes.len > 1 ? "llr" : "lr");

  if (overview->runtimes.len > 1)
    cli_table_add (table, _ ("File"));
  cli_table_add (table, _ ("Figure"), _ ("Value"));
  SL_VEC_FOREACH (runtime, &overview->runtimes)
    for (SlFigure figure = 0; figure < SL_N_FIGURES; figure++)
      if (!isnan (runtime->figures.at[figure]))
        {
          if (overview->runtimes.len > 1)
            cli_table_add (table, runtime->file);
          cli_table_add (table, sl_figure_get_title (figure),
                         sl_runtime_figures_format (&runtime->figures, figure).text);
        }
  cli_table_print (table, style);
}

static gboolean
run (Cli *cli, GError **error)
{
  CliBar bar;

  cli->options.tells_tracks_apart = TRUE;
  if (!cli_open_with_labels (cli, sl_overview_get_kinds (cli->query), sl_overview_dup_label_keys (cli->query), error))
    return FALSE;

  g_autoptr (SlOverview) overview =
      sl_overview_compute (cli->store, cli->query, cli_bar_start (&bar, cli), NULL, error);

  if (!cli_bar_finish (&bar, overview != NULL) || overview == NULL)
    return FALSE;
  cli_print_warnings (cli);
  if (overview->time.to == overview->time.from)
    return SL_FAIL (error, SL_ERROR_ABSENT, _ ("The trace holds nothing in this time, so nothing could be checked."));

  g_autofree char *markdown = cli->style == CLI_MARKDOWN ? sl_overview_to_markdown (overview) : NULL;

  if (wants_figures && cli->style == CLI_JSON)
    print_json_figures (overview);
  else if (wants_figures)
    print_figures (overview, cli->style);
  else if (markdown != NULL)
    cli_print ("%s", markdown);
  else
    (cli->style == CLI_JSON ? print_json : print_text) (overview);
  cli->has_regression = fails_on_problem && overview->findings.all->len > 0
                        && ((const SlFinding *) overview->findings.all->pdata[0])->is_problem;
  return TRUE;
}

const CliCommand cli_findings = {
  .name = "findings",
  .summary = N_ ("What is wrong in a trace, what it costs, and where in the source"),
  .examples = N_ ("Examples:\n"
                  "  spanlight-cli findings app.trace\n"
                  "  spanlight-cli findings --markdown --fail-on-problem app.trace\n"),
  .options = (const GOptionEntry[]){ { "fail-on-problem", 0, 0, G_OPTION_ARG_NONE, &fails_on_problem,
                                       N_ ("Exit with 3 if any finding is a problem"), NULL },
                                     { "figures", 0, 0, G_OPTION_ARG_NONE, &wants_figures,
                                       N_ ("Print the runtime's own figures instead"), NULL },
                                     { 0 } },
  .has_workloads = TRUE,
  .run = run,
};
