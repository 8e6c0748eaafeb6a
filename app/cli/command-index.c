#include "analysis/index/sl-indexing.h"
#include "cli/cli.h"
#include "io/sl-disk-cache.h"
#include "text/sl-humanize.h"

/* Does what the window does at a first opening. */
static gboolean
answer_ahead (Cli *cli, gboolean *is_kept, GError **error)
{
  g_autoptr (SlLodTree) lod_tree = sl_lod_tree_new (cli->store);
  g_auto (SlIndexing) indexing = { lod_tree, { cli->query } };
  CliBar bar;
  const SlPass *base = cli_bar_start (&bar, cli);

  cli->query->by[0] = SL_BY_WORKLOAD;
  if (!cli_bar_finish (&bar, sl_indexing_run (&indexing, base, NULL, error)
                                 && sl_indexing_answer_ahead (&indexing, base, NULL, error)))
    return FALSE;
  *is_kept = sl_lod_tree_is_kept (lod_tree, cli->query->workload);
  return TRUE;
}

static gboolean
run (Cli *cli, GError **error)
{
  if (cli->options.no_cache)
    return SL_FAIL (error, SL_ERROR_USAGE, _ ("This command only fills the cache, so it cannot take --no-cache."));
  if (!cli_open_any (cli, 0, error))
    return FALSE;

  SlStoreStatus status = sl_store_get_status (cli->store);

  if (!status.has_index)
    return SL_FAIL (
        error, SL_ERROR_ABSENT,
        _ ("No index is kept of this input. What comes through a pipe or from perf is read each time, so save "
           "the trace in a file first."));

  g_autofree char *path = sl_disk_cache_dup_folder (), *folder = g_filename_display_name (path),
                  *printable = sl_text_printable (folder), *limit = g_format_size (SL_DISK_CACHE_DEFAULT_LIMIT);
  gboolean is_kept = status.is_import_kept;

  if (!status.is_in_memory && !answer_ahead (cli, &is_kept, error))
    return FALSE;
  cli_print_warnings (cli);
  if (!is_kept)
    return SL_FAIL (error, SL_ERROR_WRITE,
                    _ ("The index could not be kept in %s. That folder must be writable and have room, and it holds "
                       "at most %s."),
                    folder, limit);
  if (cli->style == CLI_JSON)
    cli_begin_json_object ("folder", folder);
  cli_print (cli->style == CLI_JSON ? "}\n" : _ ("The window will now open this trace from its index in %s\n"),
             printable);
  return TRUE;
}

const CliCommand cli_index = {
  .name = "index",
  .summary = N_ ("Read a trace ahead, so that the window opens it at once"),
  .examples = N_ ("It does all that the window does at a first opening, and keeps that in the cache.\n\n"
                  "Example:\n  spanlight-cli index app.trace && spanlight app.trace\n"),
  .has_workloads = TRUE,
  .run = run,
};
