/* What top, folded and the flame graph share, so that they give the same figures. */

#include "analysis/query/sl-pattern.h"
#include "analysis/stacks/sl-block-rate.h"
#include "analysis/stacks/sl-stack-gather.h"
#include "analysis/stacks/sl-stack-notes.h"

#include "cli.h"

#include <glib/gi18n.h>

static char *value_id;
static char *block_rate;
static char *track;
static char *hidden;
static char **labels;
static gboolean hides_idle;
static gboolean collapses_recursion;
static gboolean shows_firmware;

const GOptionEntry cli_stack_options[] = {
  { "value", 0, 0, G_OPTION_ARG_FILENAME, &value_id,
    N_ ("What to add up: a profile's sample type; or cpu, samples, wall, async, boot, lock, channel, network, syscall, "
        "scheduler, wait, assist, blocker, alloc, exceptions"),
    N_ ("VALUE") },
  { "block-rate", 0, 0, G_OPTION_ARG_STRING, &block_rate,
    N_ ("Correct a block profile from before Go 1.17 that was sampled at this rate"), N_ ("NS") },
  { "track", 0, 0, G_OPTION_ARG_FILENAME, &track, N_ ("Only the stacks of this track, such as \"Goroutine 23\""),
    N_ ("NAME") },
  { "hide", 0, 0, G_OPTION_ARG_FILENAME, &hidden, N_ ("Leave out the frames that hold this text, or match /REGEX/"),
    N_ ("PATTERN") },
  { "label", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &labels,
    N_ ("Only a profile's samples that have this label; may be repeated"), N_ ("KEY=VALUE") },
  { "hide-idle", 0, 0, G_OPTION_ARG_NONE, &hides_idle, N_ ("Leave out .NET's idle threads and async plumbing"), NULL },
  { "fold-recursion", 0, 0, G_OPTION_ARG_NONE, &collapses_recursion, N_ ("Keep one round of each recursion"), NULL },
  { "firmware", 0, 0, G_OPTION_ARG_NONE, &shows_firmware, N_ ("Show and count a boot's firmware"), NULL },
  { 0 },
};

gboolean
cli_shows_firmware (void)
{
  return shows_firmware;
}

gboolean
cli_has_stack_options (void)
{
  return value_id != NULL || block_rate != NULL || track != NULL || hidden != NULL || collapses_recursion
         || labels != NULL || hides_idle;
}

static const SlRule *
get_split (const SlQuery *spans, guint level)
{
  gboolean is_by_label = spans->by[level] == SL_BY_RULE && spans->by_rule[level]->type == SL_RULE_LABEL;

  return spans->by[level] == SL_BY_WORKLOAD ? spans->workload : is_by_label ? spans->by_rule[level] : NULL;
}

static gboolean
parse (Cli *cli, SlStackQuery *query, GError **error)
{
  const SlQuery *spans = cli->query;
  const char *texts[] = { value_id, track, hidden }, *fault = NULL;
  *query = (SlStackQuery){ NULL,
                           cli_get_window (cli),
                           get_split (spans, 0),
                           cli->is_by_track,
                           track,
                           .has_pids = cli->has_whole_boot,
                           .collapses_recursion = collapses_recursion,
                           .has_lines = cli->is_by_line,
                           .hides_idle = hides_idle,
                           .splits_by_type = cli->is_by_type,
                           .splits_by_library = cli->is_by_library,
                           .splits_by_file = cli->is_by_file,
                           .second_split = get_split (spans, 1),
                           .labels = (const char *const *) labels };

  if (cli->has_grouping
      && (query->split == NULL || (spans->by[1] != SL_BY_NOTHING && query->second_split == NULL) || cli->is_by_track
          || cli->is_by_type || cli->is_by_library || cli->is_by_file))
    fault =
        _ ("For stacks, --by takes function, line, workload, track or thread, file, type, library or label:KEY. One of "
           "the last six may be followed by function or line, and a profile's label by another.");
  if (cli->is_by_line && !cli->takes_lines)
    fault = _ ("Only the command top takes --by line.");
  for (char **label = labels; label != NULL && *label != NULL; label++)
    if (strchr (*label, '=') == NULL)
      fault = _ ("--label takes a key and its value, as in --label tenant=acme.");
  if (spans->name != NULL || spans->subject != sl_subject_find ("region"))
    fault = _ ("A flame graph takes --value, and not --kind or --name.");
  for (gsize i = 0; i < G_N_ELEMENTS (texts); i++)
    if (texts[i] != NULL && !g_utf8_validate (texts[i], -1, NULL))
      fault = _ ("Names and patterns must be UTF-8.");
  if (fault != NULL)
    g_set_error_literal (error, SL_ERROR, SL_ERROR_USAGE, fault);
  return fault == NULL && (block_rate == NULL || sl_block_rate_parse (block_rate, &query->block_rate, error))
         && (hidden == NULL || hidden[0] == '\0'
             || (query->hidden = cli->hidden = sl_pattern_parse (hidden, SL_TEXT_ANYWHERE, error)) != NULL);
}

/* The format is not known yet, but a value's ID means the same in all. */
static guint
choose_kinds (SlStackQuery query)
{
  query.value = value_id != NULL ? sl_format_find_any_value (value_id) : NULL;

  guint kinds = query.value != NULL
                    ? sl_stack_query_get_needs (&query).kinds
                    : SL_KIND_BIT (SL_KIND_REGION) | SL_KIND_BIT (SL_KIND_PATH)
                          | (query.split != NULL ? SL_KIND_BIT (SL_KIND_TASK) | SL_ASSIGNMENT_KINDS : 0);

  return kinds != 0 ? kinds : SL_NO_KINDS;
}

void
cli_explain_stacks (Cli *cli, const SlStacks *stacks)
{
  g_autofree char *meaning = sl_stacks_describe (stacks);
  g_auto (GStrv) notes = sl_stacks_dup_notes (stacks);

  cli_print_warnings (cli);
  if (cli->omits_notes)
    return;
  if (stacks->group_label != NULL)
    cli_say (_ ("note: The workloads are the values of the label “%s”. Choose another with --by label:KEY."),
             stacks->group_label);
  if (stacks->refusal != NULL)
    cli_say (_ ("warning: %s"), stacks->refusal);
  if (meaning[0] != '\0' || value_id == NULL)
    cli_say (_ ("note: The value is %s. %s"), stacks->value->id, meaning);
  for (char **note = notes; *note != NULL; note++)
    cli_say (_ ("note: %s"), *note);
}

/* As the boot's table does, unless the chosen time asks for it. */
static void
leave_out_firmware (Cli *cli, SlRange *window)
{
  g_autoptr (SlBoot) boot = sl_boot_new (cli->store);

  if (window->from > SL_RANGE_ALL.from || window->to <= boot->firmware_end || boot->firmware_end == boot->time.from)
    return;
  window->from = boot->firmware_end;
  cli_say (_ ("note: The firmware's %s is left out. Add --firmware to count it."),
           sl_humanize_duration (boot->firmware_end - boot->time.from).text);
}

gboolean
cli_open_for_stacks (Cli *cli, SlStackQuery *query, GError **error)
{
  cli->options.tells_tracks_apart = TRUE;
  if (!parse (cli, query, error) || !cli_open_any (cli, choose_kinds (*query), error))
    return FALSE;
  query->value = value_id != NULL ? sl_value_find (cli->store, value_id, error)
                                  : sl_value_choose_default (cli->store, NULL, error);
  if (query->value != NULL && query->value->source == SL_OF_BOOT && !cli->has_whole_boot && !shows_firmware)
    leave_out_firmware (cli, &query->window);
  return query->value != NULL;
}

SlStacks *
cli_compute_stacks (Cli *cli, GError **error)
{
  SlStackQuery query;
  CliBar bar;

  if (!cli_open_for_stacks (cli, &query, error))
    return NULL;

  SlStacks *stacks = sl_stacks_gather (cli->store, &query, cli_bar_start (&bar, cli), NULL, error);

  cli_bar_finish (&bar, TRUE);
  if (stacks != NULL)
    cli_explain_stacks (cli, stacks);
  return stacks;
}
