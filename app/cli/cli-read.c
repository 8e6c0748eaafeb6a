#include <stdio.h>
#include <unistd.h>

#include "analysis/stats/sl-dominant-root.h"
#include "analysis/stats/sl-id-rule.h"
#include "analysis/stats/sl-stats-request.h"
#include "cli.h"
#include "text/sl-humanize.h"

#define BAR_WIDTH 30
#define BAR_DELAY (200 * G_TIME_SPAN_MILLISECOND)
#define BAR_INTERVAL (100 * G_TIME_SPAN_MILLISECOND)

static void
draw_bar (double fraction, gpointer data)
{
  CliBar *bar = data;
  g_autoptr (GString) cells = g_string_new (NULL);

  /* A pass may begin again; the bar waits for it to catch up. */
  bar->fraction = MAX (bar->fraction, fraction);
  if (g_get_monotonic_time () < bar->next_time)
    return;
  bar->next_time = g_get_monotonic_time () + BAR_INTERVAL;

  for (guint i = 0; i < BAR_WIDTH; i++)
    g_string_append (cells, (fraction < 0 ? i == bar->n_draws % BAR_WIDTH : i < bar->fraction * BAR_WIDTH) ? "█" : "░");
  if (fraction >= 0)
    g_string_append_printf (cells, " %3d%%", (int) (bar->fraction * 100));
  fprintf (stderr, "\r%s %s", _ ("Reading"), cells->str);
  bar->n_draws++;
}

gboolean
cli_open_any (Cli *self, guint kinds, GError **error)
{
  if (self->store != NULL)
    return TRUE;
  for (guint i = 0; i < self->inputs->len; i++)
    if (g_str_equal (sl_input_get_path (self->inputs->pdata[i]), "-") && isatty (STDIN_FILENO))
      return SL_FAIL (error, SL_ERROR_READ, _ ("This is a terminal. Pipe a trace in, or name a file."));

  self->options.kinds = kinds;
  /* A filter may name a track. */
  self->options.tells_tracks_apart |= self->query->filter != NULL && kinds != SL_NO_KINDS;
  self->options.time = &self->query->starts;
  self->options.infers_jobs = self->query->workload->type == SL_RULE_JOB;
  return (self->store = sl_store_open (self->inputs, &self->options, self->cancellable, error)) != NULL;
}

gboolean
cli_open (Cli *self, guint kinds, GError **error)
{
  if (!cli_open_any (self, kinds, error))
    return FALSE;
  if (sl_store_get_profile (self->store) != NULL)
    return SL_FAIL (error, SL_ERROR_ABSENT,
                    _ ("This is a profile, which has no spans and no events. Use info, top, folded, compare or render "
                       "--view flame."));

  const SlFormat *format = sl_store_get_format (self->store);
  const SlSubject *subject = self->query->subject;
  if (format->kinds & SL_KIND_BIT (subject->kind))
    return TRUE;

  g_autofree char *offered = sl_subjects_list (format->kinds), *formats = sl_format_list_offering (subject->kind);
  return SL_FAIL (error, SL_ERROR_ABSENT, _ ("--kind %s is for %s, and this is %s. Its kinds are: %s."), subject->id,
                  formats, format->id, offered);
}

gboolean
cli_open_with_labels (Cli *self, guint kinds, GStrv label_keys, GError **error)
{
  self->options.label_keys = (const char *const *) label_keys;

  gboolean is_open = cli_open (self, kinds, error);

  self->options.label_keys = NULL;
  g_strfreev (label_keys);
  return is_open;
}

SlBoot *
cli_open_boot (Cli *self, guint kinds, const char *what, GError **error)
{
  if (!cli_open (self, kinds | SL_KIND_BIT (SL_KIND_PATH), error))
    return NULL;

  SlBoot *boot = sl_boot_new (self->store);
  g_autofree char *formats = sl_format_list_offering (SL_KIND_PATH);
  if (boot == NULL)
    g_set_error (
        error, SL_ERROR, SL_ERROR_ABSENT,
        _ ("%s is for boots (%s), and this is %s. Use info, stats, spans, hist, events, top, folded, render or slice."),
        what, formats, sl_store_get_format (self->store)->id);
  return boot;
}

SlRange
cli_get_window (const Cli *self)
{
  return (SlRange){ self->query->starts.from, self->query->starts.to + 1 };
}

SlPass *
cli_bar_start (CliBar *bar, const Cli *cli)
{
  *bar = (CliBar){ .next_time = g_get_monotonic_time () + BAR_DELAY,
                   .pass = { .progress = isatty (STDERR_FILENO) && !cli->prints_while_reading ? draw_bar : NULL,
                             .data = bar } };
  return &bar->pass;
}

gboolean
cli_bar_finish (const CliBar *bar, gboolean is_done)
{
  if (bar->n_draws > 0)
    fputs ("\r\033[K", stderr);
  return is_done;
}

gboolean
cli_read (Cli *self, SlReducer **reducers, guint n_reducers, GError **error)
{
  CliBar bar;

  return cli_bar_finish (&bar,
                         sl_pass_run_with (cli_bar_start (&bar, self), reducers, n_reducers, self->store, NULL, error));
}

void
cli_warn_of_undercount (Cli *self, guint states)
{
  const char *undercount = sl_store_describe_undercount (self->store, states);

  if (undercount != NULL)
    cli_say (_ ("note: %s"), undercount);
}

void
cli_print_warnings (Cli *self)
{
  g_auto (GStrv) warnings = sl_store_dup_warnings (self->store);

  for (char **warning = warnings; *warning != NULL; warning++)
    cli_say (_ ("warning: %s"), *warning);
  if (self->query->subject->kind == SL_KIND_STATE)
    cli_warn_of_undercount (self, self->query->subject->states != 0 ? self->query->subject->states : G_MAXUINT);
}

void
cli_warn_of_rest (void)
{
  cli_say (_ ("warning: There are more than %s keys. Those that appear later share the last row."),
           sl_humanize_count (SL_STATS_MAX_KEYS).text);
}

gboolean
cli_reduce (Cli *self, SlReducer **reducers, guint n_reducers, GError **error)
{
  if (!cli_read (self, reducers, n_reducers, error))
    return FALSE;
  cli_print_warnings (self);
  return TRUE;
}

void
cli_explain_no_spans (Cli *self)
{
  const SlQuery *query = self->query;
  const char *hint = sl_store_get_format (self->store)->texts.region_hint;
  g_autofree char *kinds = sl_subjects_list (sl_store_get_format (self->store)->kinds & ~SL_KIND_BIT (SL_KIND_REGION));

  if (query->name != NULL || query->filter != NULL || !sl_range_equal (query->starts, SL_RANGE_ALL))
    cli_say (_ ("note: No span matches these options."));
  else if (query->subject->kind == SL_KIND_REGION && hint != NULL && sl_store_get_status (self->store).n_units > 0)
    {
      if (kinds[0] != '\0')
        cli_say (_ ("note: The program marked no spans in this trace. Try another --kind (%s). %s"), kinds, _ (hint));
      else
        cli_say (_ ("note: The program marked no spans in this trace. %s"), _ (hint));
    }
}

static void
explain (Cli *self, const SlStats *stats)
{
  gboolean overflows = FALSE, has_rest = FALSE, has_inferred = FALSE;

  for (guint i = 0; i < stats->rows->len; i++)
    {
      const SlStatsRow *row = stats->rows->pdata[i];
      overflows |= !sl_sum_fits (row->durations.total);
      has_rest |= row->is_rest;
      has_inferred |= row->n_inferred > 0;
      if (sl_stats_row_is_biased (row))
        cli_say (
            _ ("warning: The row “%s” is biased. This handler shows in the trace only when it is preempted or held "
               "up, so its other requests are in “(handler not seen)”."),
            row->keys[0]);
    }
  g_autoptr (SlRule) id_rule = sl_id_rule_suggest (stats);
  g_autofree char *spelling = id_rule != NULL ? sl_rule_dup_spelling (id_rule) : NULL;

  if (spelling != NULL)
    cli_say (_ ("note: The names of these workloads hold IDs. To group them by what comes before the ID, add "
                "--workload '%s'"),
             spelling);
  if (overflows)
    cli_say (_ ("warning: A total exceeds 292 years, the most that can be printed, and is shown as that."));
  if (has_rest)
    cli_warn_of_rest ();
  if (has_inferred)
    cli_say (_ ("note: Requests that the program did not mark were inferred from its stacks."));
  if (stats->n_without_workload > 0)
    cli_say (sl_query_is_by_workload (stats->query)
                 ? _ ("note: Some spans have no workload under this rule, so they are left out. There are at least %s "
                      "of them.")
                 : _ ("note: Some spans lack this label, so they are left out. There are at least %s of them."),
             sl_humanize_count (stats->n_without_workload).text);
  else if (stats->rows->len == 0)
    cli_explain_no_spans (self);
}

static gboolean
open_for_query (Cli *self, GError **error)
{
  self->options.never_jumps = TRUE;
  return cli_open_with_labels (self, sl_query_get_key_needs (self->query).kinds, sl_query_dup_label_keys (self->query),
                               error);
}

/* Returns NULL if no region can hide the query's workloads. */
static SlReducer *
dominant_root_new (const Cli *self)
{
  const SlQuery *query = self->query;
  gboolean may_hide = sl_query_is_by_workload (query) && query->subject->kind == SL_KIND_REGION
                      && (query->workload->type == SL_RULE_AUTO || query->workload->type == SL_RULE_ROOT);

  return may_hide && !self->omits_notes ? sl_dominant_root_reducer_new (query->workload, query->starts) : NULL;
}

static void
suggest_rule (SlReducer *dominant_root)
{
  g_autofree char *name = dominant_root != NULL ? sl_dominant_root_reducer_dup_name (dominant_root) : NULL;

  if (name == NULL)
    return;

  g_autofree char *rule = g_strconcat ("under:", name, NULL);
  g_autofree char *quoted = g_shell_quote (rule);

  cli_say (_ ("note: “%s” encloses nearly every span. To see the workloads inside it, add --workload %s"), name,
           quoted);
}

SlStats *
cli_compute_stats (Cli *self, GError **error)
{
  g_autoptr (SlReducer) dominant_root = dominant_root_new (self);
  g_autoptr (SlStats) stats = NULL;
  CliBar bar;
  SlPass *pass = cli_bar_start (&bar, self);

  pass->reducers = &dominant_root;
  pass->n_reducers = 1;
  if (!open_for_query (self, error)
      || !cli_bar_finish (&bar,
                          sl_stats_compute (self->store, &(SlStatsRequest){ self->query }, pass, &stats, NULL, error)))
    return NULL;
  cli_print_warnings (self);
  explain (self, stats);
  suggest_rule (dominant_root);
  return g_steal_pointer (&stats);
}

gboolean
cli_read_run (Cli *self, const SlRunRequest *request, SlRun *run, GError **error)
{
  gboolean is_of_spans =
      request->stacks.value == NULL && (request->wants_spans || sl_run_sort_of (self->store) == SL_RUN_OF_SPANS);
  g_autoptr (SlReducer) dominant_root = is_of_spans ? dominant_root_new (self) : NULL;
  CliBar bar;
  SlPass *pass = cli_bar_start (&bar, self);

  pass->reducers = &dominant_root;
  pass->n_reducers = 1;
  if ((is_of_spans && !cli_open (self, 0, error))
      || !cli_bar_finish (&bar, sl_run_read (run, self->store, request, pass, NULL, error)))
    return FALSE;
  if (request->stacks.value != NULL)
    cli_explain_stacks (self, run->stacks);
  else
    cli_print_warnings (self);
  if (is_of_spans && !self->omits_notes)
    explain (self, run->stats);
  suggest_rule (dominant_root);
  return TRUE;
}
