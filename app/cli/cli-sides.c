/* The two sides of compare and explain: two files or folders of runs, or two times of one. */

#include "cli.h"

#include <glib/gi18n.h>

static char *bounds[2][2];

const GOptionEntry cli_side_options[] = {
  { "from-a", 0, 0, G_OPTION_ARG_FILENAME, &bounds[0][0], N_ ("As --from, for A alone"), N_ ("TIME") },
  { "to-a", 0, 0, G_OPTION_ARG_FILENAME, &bounds[0][1], N_ ("As --to, for A alone"), N_ ("TIME") },
  { "from-b", 0, 0, G_OPTION_ARG_FILENAME, &bounds[1][0], N_ ("As --from, for B alone"), N_ ("TIME") },
  { "to-b", 0, 0, G_OPTION_ARG_FILENAME, &bounds[1][1], N_ ("As --to, for B alone"), N_ ("TIME") },
  { 0 },
};

gboolean
cli_has_side_times (void)
{
  return bounds[0][0] != NULL || bounds[0][1] != NULL || bounds[1][0] != NULL || bounds[1][1] != NULL;
}

gboolean
cli_has_sides (const Cli *self)
{
  return self->inputs->len > 1 || cli_has_side_times ();
}

static SlInput *
get_input (const Cli *self, guint side)
{
  return self->inputs->pdata[MIN (side, self->inputs->len - 1)];
}

char *
cli_dup_side_name (const Cli *self, guint side)
{
  SlInput *input = get_input (self, side);

  return g_str_equal (sl_input_get_path (input), "-") ? g_strdup (sl_input_get_name (input))
                                                      : g_filename_display_name (sl_input_get_path (input));
}

/* A file that was named itself stays open, since it may be a pipe. */
static GPtrArray *
list_inputs (const Cli *self, guint side, const char *path)
{
  if (!g_str_equal (path, sl_input_get_path (get_input (self, side))))
    return sl_inputs_new ((const char *[]){ path, NULL });

  GPtrArray *inputs = sl_inputs_new ((const char *[]){ NULL });

  g_ptr_array_add (inputs, sl_input_ref (get_input (self, side)));
  return inputs;
}

static void
run_free (gpointer run)
{
  cli_clear (run);
  g_free (run);
}

GPtrArray *
cli_list_runs (const Cli *self, guint side, GError **error)
{
  if (self->inputs->len > 2 || !cli_has_sides (self))
    return SL_FAIL_NULL (
        error, SL_ERROR_USAGE,
        _ ("Name two files or folders, A and then B; or one, with --from-a, --to-a, --from-b and --to-b. Put "
           "several runs of a side in a folder, and join a boot's two dumps with cat."));

  g_auto (GStrv) paths = sl_run_list_files (sl_input_get_path (get_input (self, side)), error);
  g_autoptr (GPtrArray) runs = g_ptr_array_new_with_free_func (run_free);

  if (paths == NULL)
    return NULL;
  for (guint i = 0; paths[i] != NULL; i++)
    {
      Cli *run = g_memdup2 (self, sizeof *self);

      run->inputs = list_inputs (self, side, paths[i]);
      run->query = sl_query_copy (self->query);
      run->store = NULL;
      run->offsets = NULL;
      run->hidden = NULL;
      run->omits_notes = i > 0;
      g_ptr_array_add (runs, run);
      if (!cli_parse_window (run->query, bounds[side][0], bounds[side][1], error))
        return NULL;
    }
  return g_steal_pointer (&runs);
}

gboolean
cli_read_as_side (Cli *run, guint side, CliRunFunc read, gpointer data, GError **error)
{
  g_autofree char *name = cli_dup_side_name (run, 0);
  g_autofree char *speaker = g_strdup_printf ("%s (%s): ", side == 0 ? "A" : "B", name);

  cli_set_speaker (speaker);

  gboolean is_read = read (run, side, data, error);

  cli_set_speaker ("");
  if (!is_read)
    g_prefix_error (error, "%s", speaker);
  return is_read;
}

gboolean
cli_read_side (const Cli *self, guint side, guint run, CliRunFunc read, gpointer data, GError **error)
{
  g_autoptr (GPtrArray) runs = cli_list_runs (self, side, error);

  return runs != NULL && (run >= runs->len || cli_read_as_side (runs->pdata[run], side, read, data, error));
}
