/* A line is frames with semicolons between, root first, then a space and a count. */

#include "formats/folded/sl-folded.h"

#include <glib/gi18n-lib.h>

#define DIGITS "0123456789"

typedef struct
{
  SlProfile *profile;
  SlLines lines;
  SL_VEC (guint32) frames;
  SlLineTally uncounted;
  SlLineTally fractional;
  guint64 n_with_two_counts;
} Reader;

static void
reader_clear (Reader *self)
{
  sl_lines_clear (&self->lines);
  sl_vec_clear (&self->frames);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Reader, reader_clear)

/* Returns the space before the line's count, or NULL if it has none. */
static const char *
find_count (const char *line)
{
  const char *space = strrchr (line, ' '), *tab = strrchr (space != NULL ? space : line, '\t');

  space = tab != NULL ? tab : space;

  if (space == NULL)
    return NULL;

  const char *digits = space + (space[1] == '-' ? 2 : 1), *rest = digits + strspn (digits, DIGITS);

  if (rest > digits && *rest == '.')
    rest += 1 + strspn (rest + 1, DIGITS);
  return rest > digits && *rest == '\0' ? space : NULL;
}

static gboolean
resembles (const char *line)
{
  return find_count (line) != NULL;
}

static gboolean
parse_count (Reader *self, char *text, gint64 *count, GError **error)
{
  char *point = strchr (text, '.');
  int rounding = point == NULL || point[1] < '5' ? 0 : text[0] == '-' ? -1 : 1;

  if (point != NULL)
    {
      if (point[1 + strspn (point + 1, "0")] != '\0')
        sl_lines_tally (&self->lines, &self->fractional);
      *point = '\0';
    }
  if (g_ascii_string_to_signed (text, 10, -G_MAXINT64, G_MAXINT64, count, NULL)
      && !__builtin_add_overflow (*count, rounding, count))
    return TRUE;
  g_set_error (error, SL_ERROR, SL_ERROR_LIMIT, _ ("The count on line %s does not fit in 64 bits."),
               sl_figure_count (self->lines.number).text);
  return FALSE;
}

static gboolean
read_line (Reader *self, char *line, GError **error)
{
  char *space = (char *) find_count (line);
  gint64 count;

  if (space == NULL)
    {
      sl_lines_tally (&self->lines, &self->uncounted);
      return TRUE;
    }
  *space = '\0';
  self->n_with_two_counts += resembles (line);
  self->frames.len = 0;
  for (char *frame = line, *end; space > line && frame <= space; frame = end + 1)
    {
      end = frame + strcspn (frame, ";");
      *end = '\0';
      *sl_vec_push (&self->frames) = sl_names_add (self->profile->table->names, frame);
    }
  return parse_count (self, space + 1, &count, error)
         && sl_profile_add_record (self->profile, (SlFrames){ self->frames.at, self->frames.len }, 0, &count, error);
}

static gboolean
read_stacks (const SlReading *reading, SlWhole *whole, GError **error)
{
  g_auto (Reader) self = { whole->profile = sl_profile_new () };

  whole->title = _ ("Folded stacks");
  sl_profile_add_value (self.profile, &(SlValue){ "samples", _ ("Count"), SL_OF_PROFILE, SL_UNIT_COUNT,
                                                  _ ("The file does not say what its numbers count.") });
  sl_lines_init (&self.lines, reading->sources[0], NULL, reading->cancellable);
  self.lines.longest = SL_MAX_STACK_LINE;
  self.lines.keeps_indent = TRUE;
  while (sl_lines_next (&self.lines))
    if (!read_line (&self, self.lines.text, error))
      return FALSE;

  sl_whole_warn_of_lines (whole, SL_WARN_OF_LOSS, &self.uncounted,
                          _ ("Lines that do not end in a count were left out."));
  sl_whole_warn_of_lines (whole, SL_WARN_OF_ODDITY, &self.fractional,
                          _ ("Counts with a fraction were rounded to whole numbers. Write them in a smaller unit."));
  if (self.n_with_two_counts == self.profile->records.len && self.n_with_two_counts > 1)
    sl_whole_warn (whole, SL_WARN_OF_ODDITY,
                   _ ("Every line ends in two numbers, as in a difference of two profiles. The last was read as the "
                      "count, and the other as part of a name."));
  return sl_lines_check (&self.lines, error) && sl_profile_finish (self.profile, reading->sources[0], error);
}

const SlFormat sl_folded_format = {
  .id = "folded",
  .title = "Folded stacks",
  .summary = N_ ("stacks with counts, as for flamegraph.pl"),
  .resembles = resembles,
  .read = read_stacks,
};
