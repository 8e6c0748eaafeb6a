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

void
cli_append_padded (GString *out, const char *text, int width)
{
  int padding = width != 0 ? MAX (ABS (width) - width_of (text), 0) : 0;

  g_string_append_printf (out, "%*s%s%*s", width < 0 ? padding : 0, "", text, width < 0 ? 0 : padding, "");
}

void
cli_append_markdown (GString *out, const char *text)
{
  for (; *text != '\0'; text++)
    {
      if (strchr ("\\`*_[]<>|&~$:@", *text) != NULL)
        g_string_append_c (out, '\\');
      g_string_append_c (out, *text);
    }
}

static void
print_aligned (CliTable *self, guint n_columns)
{
  g_autofree int *widths = g_new0 (int, n_columns);

  for (guint i = 0; i < self->cells->len; i++)
    widths[i % n_columns] = MAX (widths[i % n_columns], width_of (self->cells->pdata[i]));

  for (guint i = 0; i < self->cells->len; i++)
    {
      g_autoptr (GString) cell = g_string_new (NULL);
      guint column = i % n_columns;
      gboolean is_last = column == n_columns - 1, is_right = self->alignments[column] == 'r';

      cli_append_padded (cell, self->cells->pdata[i], is_right ? -widths[column] : is_last ? 0 : widths[column]);
      cli_print ("%s%s", cell->str, is_last ? "\n" : "  ");
    }
}

static void
print_markdown (CliTable *self, guint n_columns)
{
  for (guint i = 0; i < self->cells->len; i++)
    {
      g_autoptr (GString) cell = g_string_new ("| ");

      cli_append_markdown (cell, self->cells->pdata[i]);
      cli_print ("%s%s", cell->str, (i + 1) % n_columns == 0 ? " |\n" : " ");

      for (guint column = 0; i + 1 == n_columns && column < n_columns; column++)
        cli_print ("| %s %s", self->alignments[column] == 'r' ? "---:" : "---", column + 1 == n_columns ? "|\n" : "");
    }
}

void
cli_table_print (CliTable *self, CliStyle style)
{
  (style == CLI_MARKDOWN ? print_markdown : print_aligned) (self, (guint) strlen (self->alignments));
}
