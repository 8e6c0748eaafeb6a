/* The lines of a text, in bounded memory.
 *
 * Text is UTF-8: a byte order mark is skipped, and an invalid byte becomes U+FFFD. What terminals and crashes leave
 * at either end of a line is dropped: blanks, carriage returns and NULs. Where no line feed comes, a carriage return
 * ends a line. */

#pragma once

#include "io/sl-source.h"

/* A longer line is passed over, and tallied. */
#define SL_MAX_LINE 65536
/* What a format may ask for instead, if it has a whole stack on a line. A longer line fails the reading. */
#define SL_MAX_STACK_LINE ((gsize) 16 * 1024 * 1024)

/* Lines that have one fault. A zeroed one has none. */
typedef struct
{
  guint64 count;
  guint64 first;
  const char *file; /* of the first; NULL if the trace is one file */
} SlLineTally;

typedef struct
{
  char *text; /* the caller may change it; good until the next line */
  gsize length;
  guint64 number;
  gboolean follows_tab; /* which was dropped from its start */
  SlLineTally overlong;
  guint64 stop_at;       /* an offset at which the text is taken to end */
  gsize longest;         /* SL_MAX_LINE at first */
  gboolean keeps_indent; /* spaces at a line's start */

  /*< private >*/
  SlSource *source;
  const char *file;
  GCancellable *cancellable;
  GError *error;
  char *buffer;
  char *repaired;
  gsize size, next, filled;
  guint64 offset;
  gboolean has_ended;
  gboolean is_plain; /* all of the buffer */
} SlLines;

/* @file names the source in tallies, and may be NULL. */
void sl_lines_init (SlLines *self, SlSource *source, const char *file, GCancellable *cancellable);
void sl_lines_clear (SlLines *self);

/* Goes to the next line that is not blank. Returns FALSE at the end, or if reading fails. */
gboolean sl_lines_next (SlLines *self);
/* Call after the last line. */
gboolean sl_lines_check (SlLines *self, GError **error);

/* Counts the present line in @tally. */
void sl_lines_tally (const SlLines *self, SlLineTally *tally);
void sl_line_tally_add (SlLineTally *self, const SlLineTally *later);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (SlLines, sl_lines_clear)

/* Whether the text ends inside the present line, as it does if it was cut there. */
static inline gboolean
sl_lines_is_unended (const SlLines *self)
{
  return self->next > self->filled;
}
