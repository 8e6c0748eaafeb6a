#include <stdio.h>

#include "cli.h"
#include "text/sl-append.h"

/* In characters. The last column pushes no other aside, so it may be wider. */
#define WIDEST_CELL 100
#define WIDEST_LAST_CELL 240

struct _CliTable
{
  const char *alignments;
  guint n_columns;
  GStringChunk *texts;
  GPtrArray *cells;
};

static int
width_of (const char *text)
{
  int width = 0;

  for (; *text != '\0'; text = g_utf8_next_char (text))
    width += (guchar) *text < 0x80                            ? 1
             : g_unichar_iszerowidth (g_utf8_get_char (text)) ? 0
             : g_unichar_iswide (g_utf8_get_char (text))      ? 2
                                                              : 1;
  return width;
}

static void
append_spaces (GString *out, int count)
{
  for (; count > 0; count--)
    g_string_append_c (out, ' ');
}

void
cli_append_padded (GString *out, const char *text, int width)
{
  int padding = width != 0 ? ABS (width) - width_of (text) : 0;

  append_spaces (out, width < 0 ? padding : 0);
  append_spaces (sl_append (out, text), width > 0 ? padding : 0);
}

/* Appends a cell's text and a NUL. The titles are line 0. Returns whether it was shortened. */
static gboolean
append_cell (GString *out, const SlTable *table, guint line, guint column)
{
  SlCell cell = line == 0 ? (SlCell){ table->columns[column].title } : sl_table_get (table, line - 1, column);
  gsize start = out->len;
  const char *text = sl_append_printable (out, sl_cell_get_text (&cell))->str + start;
  glong most = column == table->n_columns - 1 ? WIDEST_LAST_CELL : WIDEST_CELL;
  glong length = out->len - start > (gsize) most ? g_utf8_strlen (text, -1) : 0;

  if (length > most)
    {
      const char *cut = g_utf8_offset_to_pointer (text, most / 2);
      gssize at = cut - out->str;

      g_string_insert (g_string_erase (out, at, g_utf8_offset_to_pointer (cut, length - most + 1) - cut), at, "…");
    }
  g_string_append_c (out, '\0');
  return length > most;
}

/* The last column needs no width unless it stands at the right. */
static gboolean
is_padded (const SlTable *table, guint column)
{
  return column < table->n_columns - 1 || table->columns[column].shows >= SL_SHOWS_NUMBER;
}

/* @texts are those of the line's cells, each with its NUL. Returns those that follow. */
static const char *
print_line (const SlTable *table, const char *texts, const int *widths, GString *out)
{
  g_string_truncate (out, 0);
  for (guint column = 0; column < table->n_columns; column++)
    if (sl_table_column_is_read (&table->columns[column]))
      {
        cli_append_padded (out, texts,
                           table->columns[column].shows >= SL_SHOWS_NUMBER ? -widths[column] : widths[column]);
        sl_append (out, column == table->n_columns - 1 ? "" : "  ");
        texts += strlen (texts) + 1;
      }
  puts (out->str);
  return texts;
}

void
cli_print_table (const SlTable *table, CliStyle style)
{
  int widths[SL_MAX_COLUMNS] = { 0 };
  gboolean is_shortened = FALSE;

  if (style == CLI_MARKDOWN)
    {
      g_autofree char *text = sl_table_to_markdown (table);

      cli_print ("%s", text);
      return;
    }

  g_autoptr (GString) texts = g_string_new (NULL), out = g_string_new (NULL);

  for (guint line = 0; line <= table->n_rows; line++)
    for (guint column = 0; column < table->n_columns; column++)
      if (sl_table_column_is_read (&table->columns[column]))
        {
          gsize start = texts->len;

          is_shortened |= append_cell (texts, table, line, column);

          int width = is_padded (table, column) ? width_of (texts->str + start) : 0;

          widths[column] = MAX (widths[column], width);
        }
  for (const char *next = texts->str; next < texts->str + texts->len;)
    next = print_line (table, next, widths, out);
  if (is_shortened)
    cli_say (_ ("note: Very long names are shortened in the middle. --json has them whole."));
}

/* A table that is filled cell by cell */

CliTable *
cli_table_new (const char *alignments)
{
  CliTable *self = g_new (CliTable, 1);

  *self = (CliTable){ alignments, (guint) strlen (alignments), g_string_chunk_new (4096), g_ptr_array_new () };
  return self;
}

void
cli_table_free (CliTable *self)
{
  g_ptr_array_unref (self->cells);
  g_string_chunk_free (self->texts);
  g_free (self);
}

void
cli_table_add_cells (CliTable *self, const char *const *texts)
{
  for (; *texts != NULL; texts++)
    g_ptr_array_add (self->cells, g_string_chunk_insert (self->texts, *texts));
}

static void
fill_cell (gconstpointer data, guint row, int column, SlCell *cell)
{
  const CliTable *self = data;

  cell->text = self->cells->pdata[(row + 1) * self->n_columns + (guint) column];
}

void
cli_table_print (CliTable *self, CliStyle style)
{
  SlTable table = { fill_cell, self, self->cells->len / self->n_columns - 1 };

  for (int column = 0; self->alignments[column] != '\0'; column++)
    sl_table_add_column (&table, (SlTableColumn){ self->cells->pdata[column], NULL, column,
                                                  self->alignments[column] == 'r' ? SL_SHOWS_NUMBER : SL_SHOWS_TEXT });
  cli_print_table (&table, style);
}
