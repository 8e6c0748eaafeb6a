/* Where each of several traces lies on the one axis. */

#include <glib/gi18n-lib.h>

#include "bookmarks/sl-bookmark-store.h"
#include "store/sl-store-private.h"
#include "text/sl-humanize.h"

#define SECOND ((gint64) 1000 * 1000 * 1000)
#define DAY (SECOND * 24 * 3600)
/* Gaps that take this many times as long as the traces leave little to see, unless they are short anyway. */
#define SQUEEZING_GAPS 10
#define LEAST_SQUEEZING_GAP (60 * SECOND)

SlSubtraceReader *
sl_subtrace_reader_new (const SlFormat *format, SlInput *input, SlSource *source, const char *name)
{
  SlSubtraceReader reader = {
    .about = { .first_segment = G_MAXUINT, .end_segment = G_MAXUINT, .time = SL_RANGE_EMPTY, .name = g_strdup (name) },
    .format = format,
    .input = input != NULL ? sl_input_ref (input) : NULL,
    .source = sl_source_ref (source),
    .symbols = sl_symbols_new ()
  };

  return g_memdup2 (&reader, sizeof reader);
}

void
sl_subtrace_reader_free (SlSubtraceReader *self)
{
  if (self->scanner.shared != NULL)
    self->format->decoder->close (self->scanner.shared);
  g_clear_pointer (&self->loaded, sl_loaded_trace_free);
  g_clear_pointer (&self->source, sl_source_unref);
  g_clear_pointer (&self->input, sl_input_unref);
  sl_symbols_free (self->symbols);
  g_free ((char *) self->about.name);
  g_free (self);
}

char *
sl_subtrace_reader_dup_message (const SlSubtraceReader *self, const char *message)
{
  return self->about.name != NULL ? g_strdup_printf ("%s: %s", self->about.name, message) : g_strdup (message);
}

/* Joining */

/* A scan that stops as soon as it knows when the trace begins. */
typedef struct
{
  SlScanner scanner;
  GCancellable *stop;
  gint64 wall_clock;
} Glance;

static void
stop_at_segment (SlScanner *scanner, const SlSegmentInfo *info)
{
  g_cancellable_cancel (((Glance *) scanner)->stop);
}

static void
stop_at_wall_clock (SlScanner *scanner, gint64 unix_ns)
{
  ((Glance *) scanner)->wall_clock = unix_ns;
  g_cancellable_cancel (((Glance *) scanner)->stop);
}

static void
ignore_loss (SlScanner *scanner, const char *message, gboolean is_end_of_file)
{
}

static void
ignore_period (SlScanner *scanner, gint64 ns)
{
}

static void
ignore_version (SlScanner *scanner, const char *version)
{
}

static void
ignore_fact (SlScanner *scanner, const char *title, const char *value)
{
}

/* Whatever goes wrong here does so again in the real scan, which tells of it. */
static gint64
find_wall_clock (const SlSubtraceReader *reader)
{
  const SlFormatDecoder *decoder = reader->format->decoder;
  g_autoptr (GCancellable) stop = g_cancellable_new ();
  Glance glance = { { G_MAXUINT32, 0, decoder->open (reader->source, stop, NULL), stop_at_segment, ignore_loss,
                      stop_at_wall_clock, ignore_period, ignore_version, ignore_fact },
                    stop };

  if (glance.scanner.shared != NULL)
    {
      decoder->scan (reader->source, &glance.scanner, stop, NULL);
      decoder->close (glance.scanner.shared);
    }
  return glance.wall_clock;
}

static int
compare_wall_clocks (gconstpointer a, gconstpointer b)
{
  return SL_COMPARE ((*(SlSubtraceReader *const *) a)->about.wall_clock,
                     (*(SlSubtraceReader *const *) b)->about.wall_clock);
}

/* Sets @is_joined if it has made @first hold both. */
static gboolean
join (SlSubtraceReader *first, const SlSubtraceReader *second, gboolean *is_joined, GCancellable *cancellable,
      GError **error)
{
  SlSource *joined = NULL;

  if (!first->format->decoder->join (first->source, second->source, &joined, cancellable, error))
    return FALSE;
  if ((*is_joined = joined != NULL))
    {
      sl_source_unref (first->source);
      first->source = joined;
    }
  return TRUE;
}

gboolean
sl_subtraces_join (GPtrArray *readers, GCancellable *cancellable, GError **error)
{
  SlSubtraceReader **all = (SlSubtraceReader **) readers->pdata;

  for (guint i = 0; i < readers->len; i++)
    all[i]->about.wall_clock = find_wall_clock (all[i]);
  g_ptr_array_sort (readers, compare_wall_clocks);
  /* Without wall clocks, the one that continues another may come before it. */
  for (guint i = 0; all[0]->format->decoder->join != NULL && i < readers->len; i++)
    for (guint j = 0; j < readers->len;)
      {
        gboolean is_joined = FALSE;

        if (i != j && (j > i || all[i]->about.wall_clock == all[j]->about.wall_clock) && !all[j]->source->is_live
            && !join (all[i], all[j], &is_joined, cancellable, error))
          return FALSE;
        if (is_joined)
          g_ptr_array_remove_index (readers, j);
        i -= is_joined && j < i;
        j = is_joined ? 0 : j + 1;
      }
  if (readers->len == 1)
    g_clear_pointer ((char **) &all[0]->about.name, g_free);
  return TRUE;
}

/* Placing */

static int
compare_offsets (gconstpointer a, gconstpointer b)
{
  return SL_COMPARE ((*(SlSubtraceReader *const *) a)->about.offset, (*(SlSubtraceReader *const *) b)->about.offset);
}

gboolean
sl_subtraces_place (GPtrArray *readers, gint64 *wall_clock, GError **error)
{
  SlSubtraceReader **all = (SlSubtraceReader **) readers->pdata;
  gint64 earliest = G_MAXINT64;

  for (guint i = 0; i < readers->len; i++)
    earliest = all[i]->about.wall_clock > 0 ? MIN (earliest, all[i]->about.wall_clock) : earliest;
  for (guint i = 0; i < readers->len; i++)
    {
      SlSubtrace *about = &all[i]->about;

      about->correction = readers->len > 1 ? sl_correction_recall (all[i]->input) : 0;
      about->offset =
          MIN (about->wall_clock > 0 ? about->wall_clock - earliest : 0, 2 * SL_TIME_MAX) + about->correction;
    }
  g_ptr_array_sort (readers, compare_offsets);

  gint64 origin = all[0]->about.offset;

  for (guint i = 0; i < readers->len; i++)
    if ((all[i]->about.offset -= origin) > SL_TIME_MAX / 2)
      return SL_FAIL (
          error, SL_ERROR_USAGE,
          _ ("%s begins more than a year after %s, which is too far for one timeline. Open them separately, "
             "or compare them."),
          all[i]->about.name, all[0]->about.name);
  *wall_clock = earliest < G_MAXINT64 - SL_TIME_MAX * 4 ? earliest + origin : 0;
  return TRUE;
}

static void
note_clocks (SlStore *self)
{
  g_autoptr (GString) names = g_string_new (NULL);
  guint n_without = 0;

  for (guint i = 0; i < self->subtraces->len; i++)
    {
      const SlSubtrace *about = &sl_store_reader_at (self, i)->about;

      if (about->wall_clock <= 0 && n_without++ < 3)
        g_string_append_printf (names, "%s%s", names->len > 0 ? ", " : "", about->name);
      if (about->correction != 0)
        g_ptr_array_add (
            self->notes,
            g_strdup_printf (about->correction > 0
                                 ? _ ("%s lies %s later than its clock says, as it was corrected by hand.")
                                 : _ ("%s lies %s earlier than its clock says, as it was corrected by hand."),
                             about->name, sl_humanize_duration (ABS (about->correction)).text));
    }
  if (n_without == 0)
    return;
  self->status.relation = MAX (self->status.relation, SL_FILES_UNCLEAR);
  g_ptr_array_add (
      self->notes,
      n_without == self->subtraces->len
          ? g_strdup (_ (
              "These files have no wall clock, so they begin together. What seems to happen at one time may not have."))
          : g_strdup_printf (_ ("Some files have no wall clock, so they begin together with the first: %s%s."),
                             names->str, n_without > 3 ? ", …" : ""));
}

static SlHumanized
describe_gap (gint64 ns)
{
  SlHumanized text = sl_humanize_duration (ns);

  if (ns >= 2 * DAY)
    g_snprintf (text.text, sizeof text.text, _ ("%.0f days"), (double) ns / DAY);
  return text;
}

void
sl_store_relate_subtraces (SlStore *self)
{
  const SlSubtrace *after_longest = NULL;
  gint64 end = G_MININT64, gaps = 0, longest = 0;

  if (self->subtraces->len == 1)
    return;
  for (guint i = 0; i < self->subtraces->len; i++)
    {
      const SlSubtrace *about = &sl_store_reader_at (self, i)->about;
      gint64 gap = end != G_MININT64 && !sl_range_is_empty (about->time) ? MAX (about->time.from - end, 0) : 0;

      after_longest = gap > longest ? about : after_longest;
      longest = MAX (longest, gap);
      gaps += gap;
      end = sl_range_is_empty (about->time) ? end : MAX (end, about->time.to);
    }
  self->status.relation = longest >= DAY ? SL_FILES_APART : longest > 0 ? SL_FILES_UNCLEAR : SL_FILES_TOGETHER;
  if (after_longest != NULL
      && (longest >= DAY || (longest >= LEAST_SQUEEZING_GAP && gaps / SQUEEZING_GAPS >= end - gaps)))
    g_ptr_array_add (self->notes,
                     g_strdup_printf (_ ("These files lie far apart: %s begins %s after those before it have ended, so "
                                         "the timeline is mostly empty. To see how they differ, compare them instead."),
                                      after_longest->name, describe_gap (longest).text));
  note_clocks (self);
}

/* Asking */

SlSubtraceReader *
sl_store_find_reader (SlStore *self, guint index)
{
  return sl_store_reader_at (self, sl_store_get_record (self, index).subtrace);
}

SlSubtrace
sl_store_get_subtrace (SlStore *self, guint subtrace)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  SlSubtrace about = sl_store_reader_at (self, subtrace)->about;

  if (self->loaded != NULL || about.end_segment > self->status.n_linked || about.first_segment == about.end_segment)
    return about;
  /* The scan could only guess at its end. */
  about.time.to = self->records.at[about.end_segment - 1].info.time.to;
  return about;
}

SlRange
sl_store_get_linked_segments (SlStore *self, guint subtrace)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  const SlSubtrace *about = &sl_store_reader_at (self, subtrace)->about;

  return (SlRange){ about->first_segment, (gint64) MIN (about->end_segment, self->status.n_linked) - 1 };
}

guint
sl_store_find_subtrace_of_row (SlStore *self, guint32 row)
{
  if (self->subtraces->len == 1)
    return 0;

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->link_lock);
  guint n_rows;
  const SlRow *rows = sl_rows_peek (self->rows, &n_rows);

  return row < n_rows ? rows[row].subtrace : 0;
}

guint
sl_store_find_subtrace_of_segment (SlStore *self, guint index)
{
  return sl_store_get_record (self, index).subtrace;
}

gboolean
sl_store_correct_subtrace (SlStore *self, guint subtrace, gint64 ns, GError **error)
{
  return sl_correction_remember (sl_store_reader_at (self, subtrace)->input, ns, error);
}
