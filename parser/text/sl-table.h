/* A table whose cells are worked out as they are wanted, for a terminal, a picture, the window or the clipboard. */

#pragma once

#include "text/sl-humanize.h"

#define SL_MAX_COLUMNS 21

typedef enum
{
  SL_SHOWS_KEY, /* a name from the trace, which has a colour */
  SL_SHOWS_TEXT,
  SL_SHOWS_VERDICT,
  SL_SHOWS_WORD, /* a short text of our own */
  /* These stand at the right. */
  SL_SHOWS_NUMBER,
  SL_SHOWS_QUANTITY, /* with a unit */
  SL_SHOWS_BAR,      /* from 0 to its number, between -1 and 1. It is only ever drawn */
} SlShows;

typedef enum
{
  SL_FOR_ALL,
  SL_FOR_PEOPLE,
  SL_FOR_PROGRAMS
} SlAudience;

typedef struct
{
  const char *title;
  const char *unit; /* of its numbers, or NULL */
  int id;           /* for its maker */
  SlShows shows;
  SlAudience audience;
  /* For the window, which keeps a hidden column in case it comes back. */
  gboolean is_hidden;
  gboolean is_first_order; /* it sorts by this, descending, until the user chooses */
} SlTableColumn;

typedef enum
{
  SL_CELL_PLAIN,
  SL_CELL_DIM,
  SL_CELL_MORE,
  SL_CELL_LESS
} SlCellTone;

typedef struct
{
  const char *text; /* borrowed; or NULL for its own */
  char own[2 * sizeof (SlHumanized) + 16];
  double number;    /* for sorting and for programs; NaN if it has none */
  double low, high; /* of a bar's whisker, if they differ */
  SlCellTone tone;
} SlCell;

typedef struct
{
  /* The cell is a dash until then. */
  void (*fill) (gconstpointer data, guint row, int id, SlCell *cell);
  gconstpointer data;
  guint n_rows;
  guint n_columns;
  SlTableColumn columns[SL_MAX_COLUMNS];
} SlTable;

void sl_table_add_column (SlTable *self, SlTableColumn column);
SlCell sl_table_get (const SlTable *self, guint row, guint column);

static inline const char *
sl_cell_get_text (const SlCell *self)
{
  return self->text != NULL ? self->text : self->own;
}

void sl_cell_print (SlCell *self, double number, const char *format, ...) G_GNUC_PRINTF (3, 4);
/* A negative one is absent. */
void sl_cell_set_duration (SlCell *self, gint64 ns);
void sl_cell_set_count (SlCell *self, guint64 count);

/* Whether a column has words for people. */
static inline gboolean
sl_table_column_is_read (const SlTableColumn *self)
{
  return self->shows != SL_SHOWS_BAR && self->audience != SL_FOR_PROGRAMS;
}

/* In both, no text from a trace can become a link, markup or a formula. */
char *sl_table_to_markdown (const SlTable *self);
/* With plain numbers, whose units are in the titles. */
char *sl_table_to_csv (const SlTable *self);

void sl_markdown_append (GString *out, const char *text);

/* One field, in quotes. */
void sl_csv_append (GString *out, const char *text);
