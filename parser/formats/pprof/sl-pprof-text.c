/* Go's block and mutex profiles with debug=1: a heading, settings, and records that each have their frames below. */

#include "formats/pprof/sl-pprof-private.h"

#include <glib/gi18n-lib.h>

#define BLANKS " \t"
#define RATE "cycles/second="
#define PERIOD "sampling period="

enum
{
  CONTENTIONS,
  DELAY,
  N_VALUES
};

typedef struct
{
  SlLoadedTrace *loaded;
  SlLines lines;
  gboolean has_heading;
  double cycles_per_ns;
  gboolean has_names;
  SlLineTally foreign;
  gint64 period;

  /* Of the present record. */
  char *addresses; /* NULL if there is none */
  gint64 amounts[N_VALUES];
  SL_VEC (guint32) frames;
} Reader;

static void
reader_clear (Reader *self)
{
  sl_lines_clear (&self->lines);
  sl_vec_clear (&self->frames);
  g_free (self->addresses);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Reader, reader_clear)

static gboolean
is_heading (const char *line)
{
  return g_str_equal (line, "--- contention:") || g_str_equal (line, "--- mutex:");
}

/* Go's other profiles begin "NAME profile: total N", or "heap profile: ". The reader says how to fetch them. */
SlEvidence
pprof_recognise_text (const char *line)
{
  const char *total = strstr (line, " profile: total ");

  if (is_heading (line))
    return SL_EVIDENCE_RECORD;
  return g_str_has_prefix (line, "heap profile: ")
                 || (total != NULL && memchr (line, ';', (gsize) (total - line)) == NULL)
             ? SL_EVIDENCE_HINT
             : SL_EVIDENCE_NONE;
}

static gboolean
refuse (Reader *self, const char *fault, GError **error)
{
  return SL_FAIL (error, SL_ERROR_READ, _ ("The profile cannot be read at line %s: %s"),
                  sl_humanize_count (self->lines.number).text, fault);
}

/* A record without names has its addresses. */
static gboolean
end_record (Reader *self, GError **error)
{
  g_autofree char *addresses = g_steal_pointer (&self->addresses);
  char *rest = addresses;

  if (addresses == NULL)
    return TRUE;
  for (gboolean is_bare = self->frames.len == 0; is_bare && g_str_has_prefix (rest += strspn (rest, BLANKS), "0x");)
    *sl_vec_push (&self->frames) = pprof_name_address (self->loaded->profile, g_ascii_strtoull (rest + 2, &rest, 16));
  return pprof_add_record (self->loaded->profile, self->frames.at, self->frames.len, 0, self->amounts, error);
}

/* "CYCLES COUNT @ ADDRESSES" */
static gboolean
begin_record (Reader *self, const char *line, GError **error)
{
  g_auto (GStrv) words = g_regex_split_simple ("[ \t]+", line, 0, 0);
  gint64 cycles;

  if (!end_record (self, error))
    return FALSE;
  if (g_strv_length (words) < 3 || !g_str_equal (words[2], "@")
      || !g_ascii_string_to_signed (words[0], 10, 0, G_MAXINT64, &cycles, NULL)
      || !g_ascii_string_to_signed (words[1], 10, 0, G_MAXINT64, &self->amounts[CONTENTIONS], NULL))
    return refuse (self, _ ("a record is cut off or damaged."), error);
  if (!(self->cycles_per_ns > 0))
    return refuse (self, _ ("no “cycles/second” comes before the first record."), error);
  if (!((double) cycles / self->cycles_per_ns < 0x1p63))
    return refuse (self, _ ("a delay does not fit in 64 bits."), error);

  self->amounts[DELAY] = (gint64) ((double) cycles / self->cycles_per_ns);
  self->addresses = g_strdup (strchr (line, '@') + 1);
  self->frames.len = 0;
  return TRUE;
}

/* "ADDRESS NAME+0xOFFSET FILE:LINE", or only an address. A name may hold spaces. */
static gboolean
add_frame (Reader *self, char *text, GError **error)
{
  char *name;
  guint64 address = g_ascii_strtoull (text, &name, 16);

  name += strspn (name, BLANKS);

  char *offset = strstr (name, "+0x");

  char *line = offset != NULL ? strrchr (offset, ':') : NULL;

  if (*name != '\0' && (line == NULL || !g_ascii_isdigit (line[1])))
    return refuse (self, _ ("a frame is cut off or damaged."), error);
  SlFrame frame = { name };

  if (line != NULL)
    {
      *offset = *line = '\0';
      frame.file = offset + 1 + strcspn (offset + 1, BLANKS);
      frame.file += strspn (frame.file, BLANKS);
      frame.line = g_ascii_strtoull (line + 1, NULL, 10);
    }
  *sl_vec_push (&self->frames) = *name != '\0' ? sl_profile_add_frame (self->loaded->profile, &frame)
                                               : pprof_name_address (self->loaded->profile, address);
  self->has_names = TRUE;
  return TRUE;
}

static gboolean
read_line (Reader *self, char *line, GError **error)
{
  if (is_heading (line))
    {
      if (self->has_heading)
        return refuse (self, _ ("another profile begins. Open one at a time."), error);
      self->has_heading = TRUE;
      self->loaded->profile->is_of_mutexes = strstr (line, "mutex") != NULL;
    }
  else if (!self->has_heading)
    return TRUE;
  else if (g_ascii_isdigit (line[0]))
    return begin_record (self, line, error);
  else if (line[0] == '#')
    {
      line += 1 + strspn (line + 1, BLANKS);
      return self->addresses == NULL || !g_str_has_prefix (line, "0x") || add_frame (self, line, error);
    }
  else if (g_str_has_prefix (line, RATE))
    self->cycles_per_ns = (double) g_ascii_strtoll (line + strlen (RATE), NULL, 10) / 1e9;
  else if (!g_str_has_prefix (line, PERIOD))
    sl_lines_tally (&self->lines, &self->foreign);
  else
    self->period = g_ascii_strtoll (line + strlen (PERIOD), NULL, 10);
  return TRUE;
}

/* A Go that scales a mutex profile adds the period to a count for each wait that it samples. */
static gboolean
scale (Reader *self, GError **error)
{
  SlProfile *profile = self->loaded->profile;
  gboolean is_scaled = TRUE;
  profile->period = self->period;

  for (guint i = 0; i < profile->records.len; i++)
    is_scaled &= sl_profile_get_amount (profile, i, CONTENTIONS) % self->period == 0;
  SL_VEC_FOREACH (value, &profile->values)
    {
      value->is_estimate = TRUE;
      value->meaning = sl_loaded_trace_keep_text (self->loaded, _ ("One wait in %s was sampled."),
                                                  sl_humanize_count ((guint64) self->period).text);
    }
  if (is_scaled)
    sl_loaded_trace_warn (
        self->loaded, SL_WARN_OF_ROUTINE,
        _ ("One wait in %s was sampled. Every count is a multiple of that, so Go has scaled the values up "
           "already, and they are shown as they stand."),
        sl_humanize_count ((guint64) self->period).text);
  SL_VEC_FOREACH (amount, &profile->amounts)
    if (!is_scaled && __builtin_mul_overflow (*amount, self->period, amount))
      return refuse (self, _ ("a value times the sampling period does not fit in 64 bits."), error);
  return TRUE;
}

gboolean
pprof_read_text (const SlReading *reading, SlLoadedTrace *loaded, GError **error)
{
  g_auto (Reader) self = { loaded };
  guint64 last_line = 0;

  loaded->version = "text";
  pprof_add_value (loaded, "contentions", "count", NULL);
  pprof_add_value (loaded, "delay", "nanoseconds", NULL);
  loaded->profile->default_value = DELAY;

  sl_lines_init (&self.lines, reading->sources[0], NULL, reading->cancellable);
  self.lines.longest = SL_MAX_STACK_LINE;
  for (; sl_lines_next (&self.lines); last_line = self.lines.number)
    if (!read_line (&self, self.lines.text, sl_lines_is_unended (&self.lines) ? NULL : error))
      {
        if (!sl_lines_is_unended (&self.lines))
          return FALSE;
        loaded->truncated = TRUE;
      }
  if (!sl_lines_check (&self.lines, error))
    return FALSE;

  if (!self.has_heading)
    return SL_FAIL (error, SL_ERROR_VERSION,
                    _ ("Only block and mutex profiles are read as text. Fetch this one again without debug=1."));
  if (self.lines.overlong.count > 0)
    return refuse (&self, _ ("a line before it is longer than 16 MB."), error);
  loaded->truncated |= self.has_names && self.frames.len == 0;
  sl_loaded_trace_warn_of_lines (loaded, SL_WARN_OF_ODDITY, &self.foreign,
                                 _ ("Lines that are no part of a profile were passed over."));
  if (loaded->truncated)
    {
      g_clear_pointer (&self.addresses, g_free);
      sl_loaded_trace_warn (
          loaded, SL_WARN_OF_LOSS,
          _ ("The profile is cut off at line %s. Its last record was left out, and any that followed are "
             "missing. Whole records: %s."),
          sl_humanize_count (last_line).text, sl_humanize_count (loaded->profile->records.len).text);
    }
  else if (self.lines.number == last_line)
    sl_loaded_trace_warn (loaded, SL_WARN_OF_ODDITY,
                          _ ("No blank line ends the last record, so the profile may be cut off at line %s."),
                          sl_humanize_count (last_line).text);
  return end_record (&self, error) && (self.period <= 1 || scale (&self, error));
}
