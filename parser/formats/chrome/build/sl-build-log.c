/* Ninja appends every build to one log, and each counts from 0 again. This finds the last. */

#include <glib/gi18n-lib.h>

#include "formats/chrome/build/sl-build-private.h"

#define HEADING "# ninja log v"
#define MOST_LINES 5000000
/* A file's time is from a coarse clock. */
#define JITTER (50 * BUILD_MS)
/* From 2001 on. An earlier time is 0, or in the unit of Windows. */
#define EARLIEST_DATE G_GINT64_CONSTANT (1000000000000000000)
/* From this version on, the time is that at which the command began, and not that of its output. */
#define FIRST_VERSION_OF_STARTS 6

typedef struct
{
  SlRange time;
  gint64 date; /* 0 if it tells nothing of when the command ran */
  guint64 hash;
  guint32 output;
} Line;

typedef struct
{
  SlLoadedTrace *loaded;
  SL_VEC (Line) lines;
  SlIdMap by_output; /* its last line */
  guint64 version;
  SlLineTally damaged;
} Log;

static void
log_clear (Log *self)
{
  sl_vec_clear (&self->lines);
  sl_id_map_clear (&self->by_output);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Log, log_clear)

char *
build_probe_log (const guint8 *head, gsize size, GError **error)
{
  const char *heading = size > 0 ? g_strstr_len ((const char *) head, (gssize) MIN (size, 32), HEADING) : NULL;

  return heading != NULL && strspn ((const char *) head, "\xef\xbb\xbf \r\n") == (gsize) (heading - (const char *) head)
             ? g_strdup ("")
             : NULL;
}

/* Lines */

static gboolean
read_field (char **at, gint64 most, gint64 *number)
{
  char *field = *at;

  *number = g_ascii_strtoll (field, at, 10);
  if (*at == field || (**at != '\t' && **at != ' '))
    return FALSE;
  *at += **at == '\t' ? 1 : strspn (*at, " ");
  return *number <= most;
}

/* A hash has 16 digits but for its leading zeros, so one with fewer that the text ends in may be cut. */
static gboolean
read_line (Log *self, char *text, gboolean is_unended)
{
  char *hash = strrchr (text, strchr (text, '\t') != NULL ? '\t' : ' ');
  Line line;

  if (!read_field (&text, SL_TIME_MAX / BUILD_MS, &line.time.from)
      || !read_field (&text, SL_TIME_MAX / BUILD_MS, &line.time.to) || !read_field (&text, G_MAXINT64, &line.date)
      || line.time.from < 0 || line.time.to < line.time.from || hash <= text || (is_unended && strlen (hash + 1) < 16))
    return FALSE;
  *hash = '\0';
  line.time = (SlRange){ line.time.from * BUILD_MS, line.time.to * BUILD_MS };
  line.date = line.date >= EARLIEST_DATE && line.date < G_MAXINT64 / 2 ? line.date : 0;
  line.hash = g_ascii_strtoull (hash + 1, NULL, 16);
  line.output = sl_string_pool_add (self->loaded->texts, g_strchomp (text));
  *sl_vec_push (&self->lines) = line;
  return TRUE;
}

static gboolean
read_lines (Log *self, const SlReading *reading, guint index, GError **error)
{
  g_auto (SlLines) lines = { 0 };

  sl_lines_init (&lines, reading->sources[index], reading->names[index], reading->cancellable);
  while (sl_lines_next (&lines))
    {
      if (g_str_has_prefix (lines.text, HEADING))
        self->version = g_ascii_strtoull (lines.text + strlen (HEADING), NULL, 10);
      else if (lines.text[0] != '#' && !read_line (self, lines.text, sl_lines_is_unended (&lines)))
        sl_lines_tally (&lines, &self->damaged);
      if (self->lines.len > MOST_LINES)
        return SL_FAIL (
            error, SL_ERROR_LIMIT,
            _ ("The log has more than five million lines, which is the limit. Shorten it with “ninja -t recompact”."));
    }
  sl_line_tally_add (&self->damaged, &lines.overlong);
  return sl_lines_check (&lines, error);
}

/* Builds */

/* When a line's build can have begun, since its date lies somewhere within its command. */
static SlRange
get_origins (const Line *line)
{
  return (SlRange){ line->date - line->time.to, line->date - line->time.from };
}

static gboolean
is_same_edge (const Line *a, const Line *b)
{
  return sl_range_equal (a->time, b->time) && a->hash == b->hash;
}

/* A date can be old, where a command left its output alone or copied its date. So it shows a new build only by a jump
 * from dates that are trusted: that two edges agree on, or that are later than an earlier build's. */
typedef struct
{
  guint first; /* line */
  guint n_builds;
  gint64 latest; /* of the origins that the dates so far allow */
  gboolean is_trusted;
  guint jump; /* the line of the last jump that was not trusted, or 0 */
} Splitter;

static void
begin_build (Splitter *self, guint first)
{
  self->first = first;
  self->n_builds++;
  self->is_trusted = FALSE;
  self->jump = 0;
}

static void
consider_date (Splitter *self, const Log *log, guint index)
{
  const Line *line = &log->lines.at[index];
  SlRange origins = get_origins (line);
  gboolean jumps = origins.from > self->latest + JITTER;

  if (jumps && self->is_trusted)
    begin_build (self, index);
  else if (jumps && index > self->first)
    self->jump = index;
  self->is_trusted |= jumps ? self->n_builds > 1
                            : index > self->first && !is_same_edge (line, line - 1)
                                  && origins.to + JITTER >= self->latest - line[-1].time.to;
  self->latest = MAX (self->latest, origins.to);
}

/* Lines are written as edges end, and a build writes each output once. */
static Splitter
split (Log *self)
{
  Splitter splitter = { .n_builds = 1 };

  for (guint i = 0; i < self->lines.len; i++)
    {
      Line *line = &self->lines.at[i];
      guint32 *last = sl_id_map_put (&self->by_output, line->output);

      if (i > 0 && line->time.to < line[-1].time.to)
        begin_build (&splitter, i);
      if (line->date != 0)
        consider_date (&splitter, self, i);
      if (*last != SL_NONE && *last >= splitter.first)
        begin_build (&splitter, splitter.jump > *last ? splitter.jump : i);
      *last = i;
    }
  return splitter;
}

/* Ninja sometimes writes the log anew, in no order. Only the dates then tell which lines are of the last build. Returns
 * whether that is so, and leaves only those lines. */
static gboolean
unshuffle (Log *self, guint first)
{
  gint64 origin = 0, last_end = 0;
  gboolean is_shuffled = FALSE, reaches_back = FALSE;
  guint n_kept = 0;

  SL_VEC_FOREACH (line, &self->lines)
    origin = MAX (origin, get_origins (line).from);
  for (guint i = 0; i < self->lines.len; i++)
    if (origin > 0 && self->lines.at[i].date - self->lines.at[i].time.from >= origin - JITTER
        && (self->version >= FIRST_VERSION_OF_STARTS || get_origins (&self->lines.at[i]).from >= origin - 4 * JITTER))
      {
        is_shuffled |= self->lines.at[i].time.to < last_end;
        reaches_back |= i < first;
        last_end = self->lines.at[i].time.to;
      }
  /* A log that was written anew has each output once. */
  if (!is_shuffled || !reaches_back || self->by_output.len < self->lines.len)
    return FALSE;
  SL_VEC_FOREACH (line, &self->lines)
    if (get_origins (line).to >= origin - JITTER)
      self->lines.at[n_kept++] = *line;
  self->lines.len = n_kept;
  return TRUE;
}

static int
compare_dates (const void *a, const void *b)
{
  return SL_COMPARE (*(const gint64 *) a, *(const gint64 *) b);
}

/* A date can only be too early for its build, so this takes a late one among them. */
static gint64
find_origin (const Log *self, guint first)
{
  SL_VEC (gint64) origins = { 0 };

  for (const Line *line = self->lines.at + first; line < self->lines.at + self->lines.len; line++)
    if (line->date != 0)
      *sl_vec_push (&origins) =
          self->version >= FIRST_VERSION_OF_STARTS ? get_origins (line).to : get_origins (line).from;
  sl_vec_sort (&origins, compare_dates);

  gint64 origin = origins.len > 0 ? origins.at[(gsize) origins.len * 3 / 4] : 0;

  sl_vec_clear (&origins);
  return origin;
}

/* Jobs */

static int
compare_lines (gconstpointer a, gconstpointer b, gpointer unused)
{
  const Line *x = a, *y = b;

  return x->time.from != y->time.from ? SL_COMPARE (x->time.from, y->time.from)
         : x->time.to != y->time.to   ? SL_COMPARE (x->time.to, y->time.to)
                                      : SL_COMPARE (x->hash, y->hash);
}

/* clang's file has the name of the object, which an edge may write along with others of the same stem. */
static void
add_jobs (Build *self, Line *lines, guint n_lines, const char *folder)
{
  g_qsort_with_data (lines, (int) n_lines, sizeof *lines, compare_lines, NULL);
  for (guint i = 0; i < n_lines; i++)
    {
      const char *output = sl_string_pool_get (self->loaded->texts, lines[i].output);
      char *stem = build_dup_stem (output, folder);

      if (i == 0 || !is_same_edge (&lines[i], &lines[i - 1]))
        *sl_vec_push (&self->jobs) = (BuildJob){ lines[i].time, g_ptr_array_new () };
      g_ptr_array_add (sl_vec_last (&self->jobs)->outputs, (gpointer) output);
      if (g_str_has_suffix (output, ".o") || g_str_has_suffix (output, ".obj")
          || !g_hash_table_contains (self->by_stem, stem))
        g_hash_table_insert (self->by_stem, stem, GUINT_TO_POINTER (self->jobs.len));
      else
        g_free (stem);
    }
}

gboolean
build_read_log (Build *self, guint index, GError **error)
{
  g_auto (Log) log = { self->loaded };
  g_autofree char *folder = g_path_get_dirname (self->reading->paths != NULL ? self->reading->paths[index] : ".");

  if (!read_lines (&log, self->reading, index, error))
    return FALSE;
  if (log.lines.len == 0)
    return SL_FAIL (error, SL_ERROR_ABSENT,
                    _ ("Ninja's log has no whole line of a command. Run the build, and open it again."));

  Splitter splitter = split (&log);

  if (unshuffle (&log, splitter.first))
    {
      splitter.first = 0;
      sl_loaded_trace_warn (self->loaded, SL_WARN_OF_ODDITY,
                            _ ("Ninja has rewritten this log, so the last build was found by the dates of its outputs. "
                               "Commands that left their outputs alone are missing."));
    }
  else if (splitter.n_builds > 1)
    sl_loaded_trace_warn (self->loaded, SL_WARN_OF_ROUTINE, _ ("The log holds %u builds, and only the last is read."),
                          splitter.n_builds);
  self->loaded->truncated |= log.damaged.count > 0;
  sl_loaded_trace_warn_of_lines (self->loaded, SL_WARN_OF_LOSS, &log.damaged,
                                 _ ("A line is cut or damaged, and was skipped."));
  self->loaded->version = sl_loaded_trace_keep_text (self->loaded, "%" G_GUINT64_FORMAT, log.version);
  self->has_log = TRUE;
  self->origin = find_origin (&log, splitter.first);
  add_jobs (self, log.lines.at + splitter.first, log.lines.len - splitter.first, folder);
  return TRUE;
}
