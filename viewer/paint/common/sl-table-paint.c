#include "paint/common/sl-table-paint.h"

#include <string.h>

#define GAP 18
#define BAR_WIDTH 110
#define LEAST_NAME_WIDTH 130
#define MOST_PATH_BYTES 400

void
sl_table_paint_bar (SlCanvas *canvas, const SlCell *cell, SlBox box)
{
  const SlPalette *palette = canvas->palette;
  double half = box.width / 2 - 2, zero = floor (box.x + box.width / 2), middle = floor (box.y + box.height / 2);

  sl_canvas_fill (canvas, (SlBox){ zero, box.y, 1, box.height }, palette->tick, 1);
  if (isnan (cell->number))
    return;
  sl_canvas_fill_rounded (
      canvas, (SlBox){ zero + MIN (cell->number, 0) * half, middle - 4, MAX (fabs (cell->number) * half, 1), 9 }, 2,
      cell->tone == SL_CELL_MORE   ? palette->more
      : cell->tone == SL_CELL_LESS ? palette->less
                                   : palette->states[SL_STATE_SLEEPING],
      1);
  if (cell->low == cell->high)
    return;
  sl_canvas_fill (canvas, (SlBox){ zero + cell->low * half, middle, (cell->high - cell->low) * half, 1 }, palette->text,
                  0.8);
  sl_canvas_fill (canvas, (SlBox){ zero + cell->low * half, middle - 2, 1, 5 }, palette->text, 0.8);
  sl_canvas_fill (canvas, (SlBox){ zero + cell->high * half, middle - 2, 1, 5 }, palette->text, 0.8);
}

static SlTextStyle
style_of (const SlTableColumn *column, const SlCell *cell)
{
  return SL_TEXT_NORMAL | (column->shows >= SL_SHOWS_NUMBER ? SL_TEXT_FIGURES : 0)
         | (cell->tone >= SL_CELL_MORE ? SL_TEXT_BOLD : 0);
}

/* The titles are line 0. */
static SlCell
get_cell (const SlTable *table, guint line, guint column)
{
  return line == 0 ? (SlCell){ table->columns[column].title, .number = NAN, .tone = SL_CELL_DIM }
                   : sl_table_get (table, line - 1, column);
}

/* A path loses its outermost names first. */
static void
paint_name (SlCanvas *canvas, const char *text, SlTextStyle style, SlColour colour, SlBox box)
{
  g_autofree char *tail = NULL;

  for (const char *rest = text + MAX (strlen (text), MOST_PATH_BYTES) - MOST_PATH_BYTES;
       *rest != '\0' && sl_canvas_measure (canvas, text, style) > box.width && (rest = strchr (rest + 1, ';')) != NULL;)
    {
      g_free (tail);
      text = tail = g_strconcat ("…", rest, NULL);
    }
  sl_canvas_text_within (canvas, text, style, colour, box.x, box.y + box.height / 2, box.width + 1);
}

static void
paint_cell (SlCanvas *canvas, const SlTableColumn *column, const SlCell *cell, SlBox box)
{
  const SlPalette *palette = canvas->palette;
  const SlColour colours[] = { palette->text, palette->dim_text, palette->warning, palette->selection };

  if (column->shows == SL_SHOWS_BAR)
    sl_table_paint_bar (canvas, cell, box);
  else if (column->shows >= SL_SHOWS_NUMBER)
    sl_canvas_text (canvas, sl_cell_get_text (cell), style_of (column, cell), colours[cell->tone], box.x + box.width,
                    box.y + box.height / 2, 1);
  else
    paint_name (canvas, sl_cell_get_text (cell), style_of (column, cell), colours[cell->tone], box);
}

void
sl_table_paint (SlCanvas *canvas, const SlTable *table, guint n_rows, double x, double y, double width)
{
  double widths[SL_MAX_COLUMNS] = { 0 }, spare = width + GAP, right = x + width;

  for (guint i = 0; i < table->n_columns; i++)
    {
      for (guint line = 0; line <= n_rows && table->columns[i].shows > SL_SHOWS_TEXT; line++)
        {
          SlCell cell = get_cell (table, line, i);

          widths[i] = table->columns[i].shows == SL_SHOWS_BAR
                          ? BAR_WIDTH
                          : MAX (widths[i], sl_canvas_measure (canvas, sl_cell_get_text (&cell),
                                                               style_of (&table->columns[i], &cell)));
        }
      spare -= table->columns[i].audience != SL_FOR_PROGRAMS ? widths[i] + GAP : 0;
    }
  sl_canvas_fill (canvas, (SlBox){ x, y + SL_TABLE_ROW_HEIGHT - 1, width, 1 }, canvas->palette->hairline, 1);
  for (guint i = 0; i < table->n_columns; i++)
    {
      double own = table->columns[i].shows > SL_SHOWS_TEXT ? widths[i] : MAX (spare, LEAST_NAME_WIDTH);

      if (table->columns[i].audience == SL_FOR_PROGRAMS)
        continue;
      for (guint line = 0; line <= n_rows && x + own <= right + 1; line++)
        {
          SlCell cell = get_cell (table, line, i);

          paint_cell (canvas, &table->columns[i], &cell,
                      (SlBox){ x, y + line * SL_TABLE_ROW_HEIGHT, own, SL_TABLE_ROW_HEIGHT });
        }
      x += own + GAP;
    }
}
