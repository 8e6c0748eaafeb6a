#include "text/sl-table.h"

#include "text/sl-append.h"

#include <math.h>
#include <string.h>

void
sl_table_add_column (SlTable *self, SlTableColumn column)
{
  g_return_if_fail (self->n_columns < SL_MAX_COLUMNS);
  self->columns[self->n_columns++] = column;
}

SlCell
sl_table_get (const SlTable *self, guint row, guint column)
{
  SlCell cell = { .own = "–", .number = NAN };

  self->fill (self->data, row, self->columns[column].id, &cell);
  return cell;
}

void
sl_cell_print (SlCell *self, double number, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_vsnprintf (self->own, sizeof self->own, format, arguments);
  va_end (arguments);
  self->number = number;
}

void
sl_cell_set_duration (SlCell *self, gint64 ns)
{
  if (ns >= 0)
    sl_cell_print (self, (double) ns, "%s", sl_humanize_duration (ns).text);
}

void
sl_cell_set_count (SlCell *self, guint64 count)
{
  sl_cell_print (self, (double) count, "%s", sl_humanize_count (count).text);
}

/* Markdown */

void
sl_markdown_append (GString *out, const char *text)
{
  g_autofree char *printable = sl_text_printable (text);

  for (text = printable; *text != '\0'; text++)
    {
      if (strchr ("\\`*_[]<>|&~$:@", *text) != NULL && !g_str_has_prefix (text, ": "))
        g_string_append_c (out, '\\');
      g_string_append_c (out, *text);
    }
}

/* The titles are line 0, and the rule under them is line 1. */
static void
append_markdown_cell (GString *out, const SlTable *self, guint line, guint column)
{
  SlCell cell = line < 2 ? (SlCell){ self->columns[column].title } : sl_table_get (self, line - 2, column);

  g_string_append (out, "| ");
  if (line == 1)
    g_string_append (out, self->columns[column].shows >= SL_SHOWS_NUMBER ? "---:" : "---");
  else
    sl_markdown_append (out, sl_cell_get_text (&cell));
  g_string_append_c (out, ' ');
}

char *
sl_table_to_markdown (const SlTable *self)
{
  GString *out = g_string_new (NULL);

  for (guint line = 0; line < self->n_rows + 2; line++)
    {
      for (guint column = 0; column < self->n_columns; column++)
        if (sl_table_column_is_read (&self->columns[column]))
          append_markdown_cell (out, self, line, column);
      g_string_append (out, "|\n");
    }
  return g_string_free (out, FALSE);
}

/* CSV */

/* A spreadsheet takes a leading apostrophe to mean text. */
void
sl_csv_append (GString *out, const char *text)
{
  sl_append (out, strspn (text + strspn (text, " \t\r\n"), "=+-@") > 0 || strspn (text, "\t\r") > 0 ? "\"'" : "\"");
  for (const char *quote; (quote = strchr (text, '"')) != NULL; text = quote + 1)
    sl_append (g_string_append_len (out, text, quote - text), "\"\"");
  g_string_append_c (sl_append (out, text), '"');
}

/* It may be pasted into a terminal. */
static void
append_csv_text (GString *out, const char *text)
{
  g_autofree char *printable = sl_text_printable (text);

  sl_csv_append (out, printable);
}

static void
append_csv_cell (GString *out, const SlTable *self, guint row, guint column)
{
  SlCell cell = sl_table_get (self, row, column);
  char digits[G_ASCII_DTOSTR_BUF_SIZE];

  if (self->columns[column].shows >= SL_SHOWS_NUMBER && !isnan (cell.number))
    g_string_append (out, g_ascii_formatd (digits, sizeof digits, cell.number == floor (cell.number) ? "%.19g" : "%.6g",
                                           cell.number));
  else if (cell.text != NULL || !g_str_equal (cell.own, "–"))
    append_csv_text (out, sl_cell_get_text (&cell));
}

static void
append_csv_title (GString *out, const SlTableColumn *column)
{
  g_autofree char *title =
      column->unit != NULL ? g_strdup_printf ("%s (%s)", column->title, column->unit) : g_strdup (column->title);

  append_csv_text (out, title);
}

char *
sl_table_to_csv (const SlTable *self)
{
  GString *out = g_string_new (NULL);

  for (guint line = 0; line <= self->n_rows; line++)
    {
      for (guint column = 0, n_written = 0; column < self->n_columns; column++)
        {
          if (self->columns[column].shows == SL_SHOWS_BAR || self->columns[column].audience == SL_FOR_PEOPLE)
            continue;
          g_string_append (out, n_written++ > 0 ? "," : "");
          if (line == 0)
            append_csv_title (out, &self->columns[column]);
          else
            append_csv_cell (out, self, line - 1, column);
        }
      g_string_append_c (out, '\n');
    }
  return g_string_free (out, FALSE);
}
