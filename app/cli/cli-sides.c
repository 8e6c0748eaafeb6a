/* The two runs of compare and explain: two files, or two times of one. */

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

static gboolean
take_side (const Cli *self, guint index, Cli *side, GError **error)
{
  *side = *self;
  side->inputs = g_ptr_array_new_with_free_func ((GDestroyNotify) sl_input_unref);
  side->query = sl_query_copy (self->query);
  g_ptr_array_add (side->inputs, sl_input_ref (self->inputs->pdata[MIN (index, self->inputs->len - 1)]));
  return cli_parse_window (side->query, bounds[index][0], bounds[index][1], error);
}

gboolean
cli_read_sides (const Cli *self, Cli sides[2], CliSideFunc read, gpointer data, GError **error)
{
  if (self->inputs->len > 2 || !cli_has_sides (self))
    {
      g_set_error (error, SL_ERROR, SL_ERROR_USAGE,
                   _ ("Name two files, A and then B; or one, with --from-a, --to-a, --from-b and --to-b. Join a boot's "
                      "two dumps with cat."));
      return FALSE;
    }
  if (!take_side (self, 0, &sides[0], error) || !take_side (self, 1, &sides[1], error))
    return FALSE;
  for (guint index = 0; index < 2; index++)
    {
      g_autofree char *speaker =
          g_strdup_printf ("%s (%s): ", index == 0 ? "A" : "B", sl_input_get_name (sides[index].inputs->pdata[0]));

      cli_set_speaker (speaker);

      gboolean is_read = read (sides, index, data, error);

      cli_set_speaker ("");
      if (!is_read)
        {
          g_prefix_error (error, "%s", speaker);
          return FALSE;
        }
    }
  return TRUE;
}
