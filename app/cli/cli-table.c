#include "cli.h"
#include "model/sl-figures.h"

struct _CliTable
{
  const char *alignments;
  GPtrArray *cells;
};

CliTable *
cli_table_new (const char *alignments)
{
  CliTable *self = g_new (CliTable, 1);

  *self = (CliTable){ alignments, g_ptr_array_new_with_free_func (g_free) };
  return self;
}

void
cli_table_free (CliTable *self)
{
  g_ptr_array_unref (self->cells);
  g_free (self);
}

void
cli_table_add (CliTable *self, const char *text)
{
  g_ptr_array_add (self->cells, sl_text_printable (text));
}

static int
width_of (const char *text)
{
  int width = 0;

  for (; *text != '\0'; text = g_utf8_next_char (text))
    width += g_unichar_iszerowidth (g_utf8_get_char (text)) ? 0 : g_unichar_iswide (g_utf8_get_char (text)) ? 2 : 1;
  return width;
}

static void
print_aligned (CliTable *self, guint n_columns)
{
  g_autofree int *widths = g_new0 (int, n_columns);

  for (guint i = 0; i < self->cells->len; i++)
    widths[i % n_columns] = MAX (widths[i % n_columns], width_of (self->cells->pdata[i]));

  for (guint i = 0; i < self->cells->len; i++)
    {
      const char *text = self->cells->pdata[i];
      guint column = i % n_columns;
      gboolean is_last = column == n_columns - 1, is_right = self->alignments[column] == 'r';
      int padding = widths[column] - width_of (text);
      cli_print ("%*s%s%*s%s", is_right ? padding : 0, "", text, is_right || is_last ? 0 : padding, "",
                 is_last ? "\n" : "  ");
    }
}

static void
print_markdown (CliTable *self, guint n_columns)
{
  for (guint i = 0; i < self->cells->len; i++)
    {
      cli_print ("| ");
      for (const char *c = self->cells->pdata[i]; *c != '\0'; c++)
        cli_print (strchr ("\\`*_[]<>|&~$:@", *c) != NULL ? "\\%c" : "%c", *c);
      cli_print ((i + 1) % n_columns == 0 ? " |\n" : " ");

      for (guint column = 0; i + 1 == n_columns && column < n_columns; column++)
        cli_print ("| %s %s", self->alignments[column] == 'r' ? "---:" : "---", column + 1 == n_columns ? "|\n" : "");
    }
}

void
cli_table_print (CliTable *self, CliStyle style)
{
  (style == CLI_MARKDOWN ? print_markdown : print_aligned) (self, (guint) strlen (self->alignments));
}
