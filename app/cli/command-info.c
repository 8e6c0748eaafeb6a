#include "analysis/stacks/sl-stack-query.h"
#include "cli.h"
#include "text/sl-humanize.h"

static void
print_json_files (SlStore *store, guint n_subtraces)
{
  cli_print ("  \"files\": [");
  for (guint i = 0; i < n_subtraces; i++)
    {
      SlSubtrace file = sl_store_get_subtrace (store, i);

      cli_print (i == 0 ? "\n    " : ",\n    ");
      cli_begin_json_object ("name", file.name);
      if (file.wall_clock != 0)
        cli_print (", \"started_unix_ns\": %" G_GINT64_FORMAT, file.wall_clock);
      cli_print (", \"offset_ns\": %" G_GINT64_FORMAT ", \"correction_ns\": %" G_GINT64_FORMAT
                 ", \"duration_ns\": %" G_GINT64_FORMAT "}",
                 file.offset, file.correction, sl_subtrace_get_duration (&file));
    }
  cli_print ("\n  ],\n");
}

static void
print_files (Cli *cli, guint n_subtraces)
{
  g_autoptr (CliTable) table = cli_table_new ("lrrl");

  cli_table_add (table, _ ("File"), _ ("Begins at"), _ ("Duration"), _ ("Recorded"));
  for (guint i = 0; i < n_subtraces; i++)
    {
      SlSubtrace file = sl_store_get_subtrace (cli->store, i);

      cli_table_add (table, file.name, sl_humanize_duration (file.offset).text,
                     sl_humanize_duration (sl_subtrace_get_duration (&file)).text,
                     file.wall_clock != 0 ? sl_humanize_wall_clock (file.wall_clock).text : "–");
    }
  cli_print ("\n");
  cli_table_print (table, cli->style);
}

/* Merged profiles have no time. */
static gboolean
has_files (SlStore *store)
{
  return sl_store_get_status (store).n_subtraces > 1 && sl_store_get_profile (store) == NULL;
}

static void
print_json (Cli *cli, const SlStoreStatus *status, const SlBoot *boot)
{
  g_auto (GStrv) warnings = sl_store_dup_warnings (cli->store);

  cli_print ("{\n  \"format\": \"%s\",\n  \"version\": ", sl_store_get_format (cli->store)->id);
  cli_print_json_string (sl_store_get_version (cli->store));
  cli_print (",\n  \"segments\": %u,\n", status->n_units);
  if (boot != NULL)
    cli_print ("  \"boot_ns\": %" G_GINT64_FORMAT ",\n", boot->time.to - boot->time.from);
  if (sl_store_get_boot_facts (cli->store)->finished != 0)
    cli_print ("  \"finished_ns\": %" G_GINT64_FORMAT ",\n", sl_store_get_boot_facts (cli->store)->finished);
  if (status->wall_clock != 0)
    cli_print ("  \"started_unix_ns\": %" G_GINT64_FORMAT ",\n", status->wall_clock);
  if (has_files (cli->store))
    print_json_files (cli->store, status->n_subtraces);
  cli_print ("  \"duration_ns\": %" G_GINT64_FORMAT ",\n  \"lost_events\": %" G_GUINT64_FORMAT
             ",\n  \"truncated\": %s,\n  \"warnings\": [",
             status->duration, status->n_lost_events, status->truncated ? "true" : "false");
  for (guint i = 0; warnings[i] != NULL; i++)
    {
      cli_print (i == 0 ? "\n    " : ",\n    ");
      cli_print_json_string (warnings[i]);
    }
  cli_print ("%s]\n}\n", warnings[0] != NULL ? "\n  " : "");
}

static void
print_table (Cli *cli, const SlStoreStatus *status, const SlBoot *boot)
{
  const SlProfile *profile = sl_store_get_profile (cli->store);
  g_autoptr (GString) values = g_string_new (NULL);
  g_autoptr (CliTable) table = cli_table_new ("ll");

  cli_table_add (table, _ ("Format"), sl_store_get_format (cli->store)->id);
  if (sl_store_get_version (cli->store)[0] != '\0')
    cli_table_add (table, _ ("Version"), sl_store_get_version (cli->store));
  if (status->wall_clock != 0)
    cli_table_add (table, _ ("Recorded"), sl_humanize_wall_clock (status->wall_clock).text);
  if (status->duration > 0 || profile == NULL)
    cli_table_add (table, _ ("Duration"), sl_humanize_duration (status->duration).text);
  if (boot != NULL)
    cli_table_add (table, _ ("Boot path"), sl_humanize_duration (boot->time.to - boot->time.from).text);
  if (sl_store_get_boot_facts (cli->store)->finished != 0)
    cli_table_add (table, _ ("Start-up finished"),
                   sl_humanize_duration (sl_store_get_boot_facts (cli->store)->finished).text);
  cli_table_add (table, profile != NULL ? _ ("Records") : _ ("Segments"),
                 sl_humanize_count (profile != NULL ? profile->records.len : status->n_units).text);
  if (profile == NULL)
    cli_table_add (table, _ ("Tracks"), sl_humanize_count (status->n_tracks).text);
  for (const SlValue *value = sl_store_get_values (cli->store); value->id != NULL; value++)
    g_string_append_printf (values, "%s%s", values->len > 0 ? ", " : "", value->id);
  cli_table_add (table, _ ("Values"), values->str);
  cli_table_add (table, _ ("Truncated"), status->truncated ? _ ("yes") : _ ("no"));
  if (status->n_lost_events > 0)
    cli_table_add (table, _ ("Lost events"), sl_humanize_count (status->n_lost_events).text);
  cli_table_add (table, _ ("Data lost"), status->has_loss ? _ ("yes, see the warnings") : _ ("none"));
  cli_table_print (table, cli->style);
  if (has_files (cli->store))
    print_files (cli, status->n_subtraces);
}

static gboolean
run (Cli *cli, GError **error)
{
  if (!cli_open_any (cli, SL_KINDS_ALL, error) || !cli_reduce (cli, NULL, 0, error))
    return FALSE;

  SlStoreStatus status = sl_store_get_status (cli->store);
  g_autoptr (SlBoot) boot = sl_boot_new (cli->store);
  (cli->style == CLI_JSON ? print_json : print_table) (cli, &status, boot);
  return TRUE;
}

const CliCommand cli_info = {
  .name = "info",
  .summary = N_ ("The format, the length, and whether anything was lost"),
  .examples = N_ ("It always describes the whole trace."),
  .run = run,
};
