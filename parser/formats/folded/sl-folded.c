/* A line is frames with semicolons between, root first, then a space and a count. */

#include "formats/folded/sl-folded.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "io/text/sl-json.h"

#define MOST_DECIMALS 12
/* All counts together stay below ten to this power, in the unit of their last decimal. */
#define MOST_DIGITS 18

/* How the lines are to be read. Only a first reading of all of them tells. */
typedef struct
{
  int decimals;
  gboolean has_two_counts;
} Layout;

typedef struct
{
  SlProfile *profile;
  Layout layout;
  SlLines lines;
  SL_VEC (guint32) frames;
  SlLineTally uncounted;
  SlLineTally rounded;
  gboolean is_unended;

  guint64 n_with_two_counts;
  int most_decimals;
  double magnitude;
} Reader;

static void
reader_clear (Reader *self)
{
  sl_lines_clear (&self->lines);
  sl_vec_clear (&self->frames);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Reader, reader_clear)

static gboolean
parse_count (const char *text, int decimals, gint64 *count)
{
  return sl_json_read_fixed (&(SlJsonValue){ text, (guint32) strlen (text), SL_JSON_NUMBER }, decimals, count);
}

/* Returns the space before the line's count, or NULL if it has none. */
static const char *
find_count (const char *line)
{
  const char *space = strrchr (line, ' '), *tab = strrchr (space != NULL ? space : line, '\t');

  space = tab != NULL ? tab : space;
  return space != NULL && parse_count (space + 1, 0, &(gint64){ 0 }) ? space : NULL;
}

static gboolean
resembles (const char *line)
{
  return find_count (line) != NULL;
}

/* How many it takes to write @count in full. */
static int
count_decimals (const char *count)
{
  const char *exponent = count + strcspn (count, "eE"), *point = strchr (count, '.'), *end = exponent;

  while (point != NULL && end[-1] == '0')
    end--;

  gint64 shift = *exponent != '\0' ? CLAMP (g_ascii_strtoll (exponent + 1, NULL, 10), -G_MAXINT, G_MAXINT) : 0;

  return (int) CLAMP ((point != NULL ? end - point - 1 : 0) - shift, 0, MOST_DECIMALS + 1);
}

static gboolean
read_count (Reader *self, const char *text, gint64 *count, GError **error)
{
  int decimals = count_decimals (text);

  parse_count (text, self->layout.decimals, count);
  self->most_decimals = MAX (self->most_decimals, decimals);
  self->magnitude += fabs ((double) *count) + 1;
  if (decimals > self->layout.decimals)
    sl_lines_tally (&self->lines, &self->rounded);
  if (ABS (*count) < G_MAXINT64)
    return TRUE;
  return SL_FAIL (error, SL_ERROR_LIMIT, _ ("The count on line %s does not fit in 64 bits."),
                  sl_humanize_count (self->lines.number).text);
}

static gboolean
read_line (Reader *self, char *line, GError **error)
{
  char *space = (char *) find_count (line);
  gint64 count = 0;

  if (space == NULL)
    {
      sl_lines_tally (&self->lines, &self->uncounted);
      return TRUE;
    }
  if (!read_count (self, space + 1, &count, error))
    return FALSE;
  self->is_unended = sl_lines_is_unended (&self->lines);
  *space = '\0';

  char *first_count = (char *) find_count (line);

  self->n_with_two_counts += first_count != NULL;
  if (first_count != NULL && self->layout.has_two_counts)
    *(space = first_count) = '\0';
  self->frames.len = 0;
  for (char *frame = line, *end; space > line && frame <= space; frame = end + 1)
    {
      end = frame + strcspn (frame, ";");
      *end = '\0';
      *sl_vec_push (&self->frames) = sl_string_pool_add (self->profile->table->names, frame);
    }
  return sl_profile_add_record (self->profile, (SlFrames){ self->frames.at, self->frames.len }, 0, &count, error);
}

static void
warn (const Reader *self, SlLoadedTrace *loaded)
{
  sl_loaded_trace_warn_of_lines (loaded, SL_WARN_OF_LOSS, &self->uncounted,
                                 _ ("Lines that do not end in a count were left out."));
  sl_loaded_trace_warn_of_lines (loaded, SL_WARN_OF_ROUTINE, &self->rounded,
                                 _ ("Counts have more decimals than can be added up exactly, and were rounded."));
  if (self->is_unended)
    sl_loaded_trace_warn (loaded, SL_WARN_OF_ODDITY,
                          _ ("The last line has no line feed, so the file may be cut inside its count."));
  if (self->layout.has_two_counts)
    sl_loaded_trace_warn (
        loaded, SL_WARN_OF_ODDITY,
        _ ("Every line ends in two counts, as in a difference of two profiles. Only the second is shown."));
}

/* Reads by @layout, and sets it to what the lines turn out to have. */
static gboolean
read_once (const SlReading *reading, SlLoadedTrace *loaded, Layout *layout, GError **error)
{
  g_auto (Reader) self = { loaded->profile = sl_profile_new (), *layout };

  loaded->title = _ ("Folded stacks");
  sl_profile_add_value (self.profile, &(SlValue){ "samples", _ ("Count"), SL_OF_PROFILE, SL_UNIT_COUNT,
                                                  _ ("The file does not say what its numbers count."),
                                                  .decimals = layout->decimals });
  sl_lines_init (&self.lines, reading->sources[0], NULL, reading->cancellable);
  self.lines.longest = SL_MAX_STACK_LINE;
  self.lines.keeps_indent = TRUE;
  while (sl_lines_next (&self.lines))
    if (!g_str_has_prefix (self.lines.text, "# ") && !g_str_equal (self.lines.text, "#")
        && !read_line (&self, self.lines.text, error))
      return FALSE;

  int room = MAX (MOST_DIGITS - (int) ceil (log10 (self.magnitude + 1)), 0);

  *layout = (Layout){ MIN (MIN (self.most_decimals, MOST_DECIMALS), room),
                      self.n_with_two_counts > 0 && self.n_with_two_counts == self.profile->records.len };
  warn (&self, loaded);
  return sl_lines_check (&self.lines, error) && sl_profile_finish (self.profile, reading->sources[0], error);
}

static gboolean
read_stacks (const SlReading *reading, SlLoadedTrace *loaded, GError **error)
{
  Layout layout = { 0 };

  if (!read_once (reading, loaded, &layout, error))
    return FALSE;
  if (layout.decimals == 0 && !layout.has_two_counts)
    return TRUE;
  sl_loaded_trace_reset (loaded);
  return read_once (reading, loaded, &layout, error);
}

const SlFormat sl_folded_format = {
  .id = "folded",
  .texts = { .title = "Folded stacks" },
  .detector = { .resembles = resembles },
  .importer = &(const SlFormatImporter){ .read = read_stacks },
};
