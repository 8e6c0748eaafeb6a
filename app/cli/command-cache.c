#include <glib/gi18n.h>

#include "cli/cli.h"
#include "io/sl-disk-cache.h"

static gboolean clears;

static void
print_json (const char *folder, const GArray *uses, guint64 total)
{
  cli_begin_json_object ("folder", folder);
  cli_print (", \"bytes\": %" G_GUINT64_FORMAT ", \"limit_bytes\": %" G_GUINT64_FORMAT ", \"traces\": ", total,
             SL_DISK_CACHE_DEFAULT_LIMIT);
  for (guint i = 0; i < uses->len; i++)
    {
      const SlDiskCacheUse *use = &g_array_index (uses, SlDiskCacheUse, i);

      cli_begin_json_row (i, "path", use->trace);
      cli_print (", \"bytes\": %" G_GUINT64_FORMAT ", \"last_use\": %" G_GINT64_FORMAT, use->size, use->last_use);
    }
  cli_end_json_rows (uses->len);
  cli_print ("}\n");
}

static void
print_table (const GArray *uses, CliStyle style)
{
  g_autoptr (CliTable) table = cli_table_new ("lrl");

  cli_table_add (table, _ ("Trace"), _ ("Index"), _ ("Last used"));
  for (guint i = 0; i < uses->len; i++)
    {
      const SlDiskCacheUse *use = &g_array_index (uses, SlDiskCacheUse, i);
      g_autoptr (GDateTime) time = g_date_time_new_from_unix_local (use->last_use);
      g_autofree char *size = g_format_size (use->size),
                      *date = time != NULL ? g_date_time_format (time, "%F %R") : g_strdup ("");

      cli_table_add (table, use->trace[0] != '\0' ? use->trace : _ ("(damaged or unfinished)"), size, date);
    }
  cli_table_print (table, style);
  cli_print ("\n");
}

static gboolean
run (Cli *cli, GError **error)
{
  if (clears && !sl_disk_cache_clear (error))
    return FALSE;

  g_autoptr (GArray) uses = sl_disk_cache_list ();
  g_autofree char *path = sl_disk_cache_dup_folder (), *folder = g_filename_display_name (path);
  guint64 total = sl_disk_cache_add_up (uses);
  g_autofree char *size = g_format_size (total), *limit = g_format_size (SL_DISK_CACHE_DEFAULT_LIMIT),
                  *printable = sl_text_printable (folder);

  if (cli->style == CLI_JSON)
    {
      print_json (folder, uses, total);
      return TRUE;
    }
  if (uses->len > 0)
    print_table (uses, cli->style);
  cli_print (_ ("%s holds %s of at most %s.\n"), printable, size, limit);
  return TRUE;
}

const CliCommand cli_cache = {
  .name = "cache",
  .summary = N_ ("Show or clear the indexes that make a second opening fast"),
  .examples = N_ ("Example:\n  spanlight-cli cache --clear\n"),
  .options =
      (const GOptionEntry[]){
          { "clear", 0, 0, G_OPTION_ARG_NONE, &clears, N_ ("Remove them all. Marks and settings stay"), NULL }, { 0 } },
  .reads_no_trace = TRUE,
  .run = run,
};
