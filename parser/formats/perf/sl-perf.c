#define XXH_INLINE_ALL

#include "formats/perf/sl-perf.h"

#include <glib/gi18n-lib.h>
#include <xxhash.h>

#include "formats/common/sl-sample-sorter.h"
#include "formats/perf/sl-perf-line.h"

#define UNKNOWN "[unknown]"
#define MOST_EVENTS 1000
#define MOST_THREADS 1000000
#define MOST_KNOWN_FRAMES (1 << 19)
/* Most lines are those of a few callers. So many fit the processor's cache, and the rest are quicker to parse again. */
#define N_RECENT_LINES (1 << 14)

typedef struct
{
  guint32 callsite;
  gboolean has_samples;
  gboolean has_periods;
} Event;

typedef struct
{
  gint64 pid, tid, cpu;
  guint32 command; /* its last, as a number in the trace's texts */
  guint64 n_samples;
} Thread;

typedef struct
{
  guint64 hash;
  guint32 frame; /* plus 1, or 0 */
} RecentLine;

typedef struct
{
  SlLoadedTrace *loaded;
  SlLines lines;
  SlSampleSorter sorter;
  GString *texts[2];

  SL_VEC (Event) events;   /* by callsite */
  SL_VEC (Thread) threads; /* by track */
  SlIdMap events_by_hash, threads_by_key;
  RecentLine *recent_lines; /* by their hashes */
  SlIdMap known_frames;     /* by a hash of the symbol and the library */
  SlIdMap roots;            /* the frames that a whole stack has begun with */
  SlLineTally foreign;

  /* The sample that is being read. */
  gboolean is_in_sample;
  gboolean has_chain; /* its frames are on lines of their own */
  gint64 time, period;
  guint32 event, thread;
  SL_VEC (guint32) frames;
} Reader;

static void
reader_clear (Reader *self)
{
  sl_lines_clear (&self->lines);
  sl_sample_sorter_clear (&self->sorter);
  g_string_free (self->texts[0], TRUE);
  g_string_free (self->texts[1], TRUE);
  sl_vec_clear (&self->events);
  sl_vec_clear (&self->threads);
  sl_id_map_clear (&self->events_by_hash);
  sl_id_map_clear (&self->threads_by_key);
  g_free (self->recent_lines);
  sl_id_map_clear (&self->known_frames);
  sl_id_map_clear (&self->roots);
  sl_vec_clear (&self->frames);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Reader, reader_clear)

/* A frame alone shows a text without times, which the reader can explain. */
static SlEvidence
recognise (const char *line)
{
  PerfHeading heading;
  PerfFrame frame;

  if (perf_parse_heading (line, &heading) && heading.tid != PERF_ABSENT
      && (heading.event.size > 0 || heading.rest[0] == '\0' || heading.frame == heading.rest))
    return SL_EVIDENCE_RECORD;
  return g_str_has_suffix (line, ")") && strspn (line, "0123456789abcdef") >= 4 && perf_parse_frame (line, &frame)
                 && frame.library.size > 0 && (frame.library.at[0] == '/' || frame.library.at[0] == '[')
             ? SL_EVIDENCE_HINT
             : SL_EVIDENCE_NONE;
}

/* Samples */

/* Good until the same @slot is next used. */
static const char *
copy_text (Reader *self, guint slot, PerfText text, const char *if_empty)
{
  return text.size > 0
             ? g_string_append_len (g_string_truncate (self->texts[slot], 0), text.at, (gssize) text.size)->str
             : if_empty;
}

/* An inlined function is in its caller's library. */
static guint32
find_frame (Reader *self, const PerfFrame *frame)
{
  if (self->known_frames.len == MOST_KNOWN_FRAMES)
    sl_id_map_empty (&self->known_frames);

  guint32 *known = sl_id_map_put (&self->known_frames, XXH3_64bits (frame->symbol.at, frame->symbol.size) * 3
                                                           + XXH3_64bits (frame->library.at, frame->library.size));

  if (*known == SL_NONE)
    {
      const char *library = copy_text (self, 1, frame->library, UNKNOWN);

      *known = sl_sample_table_add_frame (self->loaded->samples, copy_text (self, 0, frame->symbol, UNKNOWN),
                                          g_str_equal (library, "inlined") ? "" : library);
    }
  return *known;
}

/* @text is the present line, or the end of it. Returns FALSE if it is no frame. */
static inline gboolean
add_frame (Reader *self, const char *text)
{
  guint64 hash = XXH3_64bits (text, self->lines.length - (gsize) (text - self->lines.text));
  RecentLine *recent = &self->recent_lines[hash % N_RECENT_LINES];
  PerfFrame frame;

  if (recent->hash != hash || recent->frame == 0)
    {
      if (!perf_parse_frame (text, &frame))
        return FALSE;
      *recent = (RecentLine){ hash, find_frame (self, &frame) + 1 };
    }
  if (self->frames.len < SL_MAX_SAMPLED_DEPTH)
    *sl_vec_push (&self->frames) = recent->frame - 1;
  return TRUE;
}

static guint32
find_event (Reader *self, PerfText name)
{
  guint32 *index = sl_id_map_put (&self->events_by_hash, XXH3_64bits (name.at, name.size));

  if (*index == SL_NONE)
    {
      *index = sl_sample_callsite_add (self->loaded, copy_text (self, 0, name, "period"));
      if (*index == self->events.len)
        *sl_vec_push (&self->events) = (Event){ *index };
    }
  return *index;
}

/* The idle task has the ID 0 on every processor. */
static guint32
find_thread (Reader *self, const PerfHeading *heading)
{
  guint32 command = sl_string_pool_add (self->loaded->texts, copy_text (self, 0, heading->command, ""));
  const gint64 key[] = { heading->tid, heading->tid == 0 ? heading->cpu : PERF_ABSENT,
                         heading->tid == PERF_ABSENT ? command : 0 };
  guint32 *index = sl_id_map_put (&self->threads_by_key, XXH3_64bits (key, sizeof key));

  if (*index == SL_NONE)
    {
      *index = sl_loaded_trace_add_track (self->loaded, &(SlNamedTrack){ .name = "" });
      *sl_vec_push (&self->threads) = (Thread){ heading->pid, heading->tid, key[1] };
    }
  self->threads.at[*index].command = command;
  return *index;
}

static gboolean
end_sample (Reader *self, GError **error)
{
  if (!self->is_in_sample)
    return TRUE;
  self->is_in_sample = FALSE;
  if (self->frames.len == 0)
    *sl_vec_push (&self->frames) = sl_sample_table_add_frame (self->loaded->samples, UNKNOWN, UNKNOWN);
  *sl_id_map_put (&self->roots, *sl_vec_last (&self->frames)) = TRUE;

  guint32 stack = sl_sample_table_add_stack (self->loaded->samples, self->frames.at, self->frames.len, error);

  if (stack == SL_NONE)
    return FALSE;
  self->threads.at[self->thread].n_samples++;
  self->events.at[self->event].has_samples = TRUE;
  self->events.at[self->event].has_periods |= self->period != PERF_ABSENT;
  sl_sample_sorter_add (&self->sorter, self->time, self->event, self->thread, stack,
                        self->period != PERF_ABSENT ? self->period : 1);
  return TRUE;
}

/* The --show options add records that are no samples. */
static gboolean
begin_sample (Reader *self, const PerfHeading *heading, GError **error)
{
  if (!end_sample (self, error))
    return FALSE;
  if (g_str_has_prefix (heading->rest, "PERF_RECORD_LOST lost "))
    self->loaded->n_lost_events +=
        MIN (g_ascii_strtoull (heading->rest + strlen ("PERF_RECORD_LOST lost "), NULL, 10), G_MAXUINT32);
  if (g_str_has_prefix (heading->event.size > 0 ? heading->event.at : heading->rest, "PERF_RECORD_"))
    return TRUE;

  self->is_in_sample = TRUE;
  self->has_chain = FALSE;
  self->time = heading->time;
  self->period = heading->period;
  self->event = find_event (self, heading->event);
  self->thread = find_thread (self, heading);
  self->frames.len = 0;
  if (heading->frame != NULL)
    add_frame (self, heading->frame);
  return (self->events.len <= MOST_EVENTS && self->threads.len <= MOST_THREADS)
         || SL_FAIL (error, SL_ERROR_LIMIT,
                     _ ("There are more than 1,000 sorts of event or a million threads, which is the limit."));
}

static inline gboolean
add_to_chain (Reader *self, const char *line)
{
  guint n_before = self->frames.len;

  self->frames.len = self->has_chain ? n_before : 0;
  if (add_frame (self, line))
    return self->has_chain = TRUE;
  self->frames.len = n_before;
  return FALSE;
}

/* Lines */

/* What --header tells. It names the events in the order in which they were asked for. */
static void
read_comment (Reader *self, const char *line)
{
  static const char *const facts[][2] = { { "# cmdline : ", N_ ("Command") },
                                          { "# os release : ", N_ ("Kernel") },
                                          { "# cpudesc : ", N_ ("Processor") } };
  const char *end = strstr (line, ", ");

  for (gsize i = 0; i < G_N_ELEMENTS (facts); i++)
    if (g_str_has_prefix (line, facts[i][0]) && self->loaded->facts->len < 2 * G_N_ELEMENTS (facts))
      sl_loaded_trace_add_fact (self->loaded, _ (facts[i][1]), line + strlen (facts[i][0]));
  if (g_str_has_prefix (line, "# perf version : ") && self->loaded->version[0] == '\0')
    self->loaded->version = sl_loaded_trace_keep_text (self->loaded, "%s", line + strlen ("# perf version : "));
  if (g_str_has_prefix (line, "# event : name = ") && end != NULL && self->events.len < MOST_EVENTS)
    {
      line += strlen ("# event : name = ");
      find_event (self, (PerfText){ line, (gsize) (end - line) });
    }
}

/* A tab tells a frame at once, but a text that was pasted has spaces in its place. */
static inline gboolean
read_line (Reader *self, const char *line, GError **error)
{
  PerfHeading heading;

  if (self->is_in_sample && self->lines.follows_tab && add_to_chain (self, line))
    return TRUE;
  if (perf_parse_heading (line, &heading))
    return begin_sample (self, &heading, error);
  if (line[0] == '#')
    read_comment (self, line);
  /* -F +srcline puts a place in the source under each frame. */
  else if (!self->is_in_sample || !(add_to_chain (self, line) || (self->frames.len > 0 && strchr (line, ' ') == NULL)))
    sl_lines_tally (&self->lines, &self->foreign);
  return TRUE;
}

/* A blank line ends a chain of frames, but an editor may have taken the last one away. Then the chain is whole if it
 * ends as another did. A sample on one line is whole with its line feed, or with its library. */
static gboolean
is_last_whole (const Reader *self, gboolean had_chains, gboolean is_unended, gboolean has_library)
{
  gboolean has_known_root =
      self->frames.len > 0 && sl_id_map_get (&self->roots, *sl_vec_last (&self->frames)) != SL_NONE;

  if (self->has_chain || had_chains)
    return has_known_root;
  return !is_unended || has_known_root || has_library;
}

static gboolean
read_lines (Reader *self, GError **error)
{
  gboolean had_chains = FALSE, is_unended = FALSE, has_library = FALSE;
  guint64 last = 0, n_foreign = 0;

  for (; sl_lines_next (&self->lines); last = self->lines.number)
    {
      had_chains |= self->has_chain;
      n_foreign = self->foreign.count;
      is_unended = sl_lines_is_unended (&self->lines);
      has_library = is_unended && g_str_has_suffix (self->lines.text, ")");
      if (!read_line (self, self->lines.text, error))
        return FALSE;
    }

  gboolean ends_in_heading = is_unended && (self->foreign.count > n_foreign || !self->is_in_sample);

  if (self->is_in_sample && self->lines.number == last && !is_last_whole (self, had_chains, is_unended, has_library))
    self->is_in_sample = FALSE;
  else if (!ends_in_heading)
    return sl_lines_check (&self->lines, error) && end_sample (self, error);
  self->foreign.count = ends_in_heading ? n_foreign : self->foreign.count;
  self->loaded->truncated = TRUE;
  sl_loaded_trace_warn (
      self->loaded, SL_WARN_OF_LOSS,
      _ ("The file ends inside a sample, or lacks the blank line after its last one. That sample was left out."));
  return sl_lines_check (&self->lines, error) && end_sample (self, error);
}

/* The whole */

static const char *
name_thread (Reader *self, const Thread *thread)
{
  const char *command = thread->command != 0 ? sl_string_pool_get (self->loaded->texts, thread->command) : _ ("Thread");

  if (thread->cpu != PERF_ABSENT)
    return sl_loaded_trace_keep_text (self->loaded, _ ("%s on CPU %lld"), command, (long long) thread->cpu);
  return thread->tid != PERF_ABSENT
             ? sl_loaded_trace_keep_text (self->loaded, "%s %lld", command, (long long) thread->tid)
             : command;
}

/* The busiest come first. A process goes by the name of its main thread. */
static void
name_tracks (Reader *self)
{
  g_auto (SlIdMap) by_tid = { 0 };

  for (guint32 i = 0; i < self->threads.len; i++)
    {
      self->loaded->tracks.at[i] = (SlNamedTrack){ .name = name_thread (self, &self->threads.at[i]),
                                                   .rank = -(gint64) self->threads.at[i].n_samples };
      *sl_id_map_put (&by_tid, (guint64) self->threads.at[i].tid) = i;
    }
  for (guint32 i = 0; i < self->threads.len; i++)
    {
      gint64 pid = self->threads.at[i].pid;
      guint32 main_thread = sl_id_map_get (&by_tid, (guint64) pid);

      self->loaded->tracks.at[i].group =
          pid <= 0                 ? _ ("Threads")
          : main_thread != SL_NONE ? self->loaded->tracks.at[main_thread].name
                                   : sl_loaded_trace_keep_text (self->loaded, _ ("Process %lld"), (long long) pid);
    }
}

/* No value adds two events together, so the plain count is of the first. */
static void
add_values (Reader *self)
{
  SlValue value = { .source = SL_OF_SAMPLES, .is_estimate = TRUE, .role = SL_EVENT_SAMPLE, .has_libraries = TRUE },
          count = value;

  SL_VEC_FOREACH (event, &self->events)
    {
      const char *name = ((const SlCallsite *) self->loaded->callsites->pdata[event->callsite])->name;

      count.event = count.event == NULL && event->has_samples ? name : count.event;
      if (!event->has_samples || g_str_equal (name, "samples") || (!event->has_periods && g_str_equal (name, "period")))
        continue;
      value.id = value.title = value.event = name;
      value.unit = event->has_periods && (g_str_has_prefix (name, "cpu-clock") || g_str_has_prefix (name, "task-clock"))
                       ? SL_UNIT_NANOSECONDS
                       : SL_UNIT_COUNT;
      value.is_weighted = event->has_periods;
      value.meaning =
          event->has_periods ? _ ("Each counts for its period.") : _ ("The file has no periods, so each counts as 1.");
      sl_sample_table_add_value (self->loaded->samples, &value);
    }

  g_autofree char *meaning = self->loaded->samples->values.len > 1
                                 ? g_strdup_printf (_ ("Only those of the first event, %s, are counted."), count.event)
                                 : g_strdup (_ ("Each counts as 1, whatever its period."));

  count.id = "samples";
  count.title = _ ("Samples");
  count.meaning = meaning;
  count.counts_samples = TRUE;
  sl_sample_table_add_value (self->loaded->samples, &count);
}

static gboolean
read_script (const SlReading *reading, SlLoadedTrace *loaded, GError **error)
{
  g_auto (Reader)
      self = { loaded, .sorter = sl_sample_sorter (reading), .texts = { g_string_new (NULL), g_string_new (NULL) } };

  self.recent_lines = g_new0 (RecentLine, N_RECENT_LINES);
  sl_lines_init (&self.lines, reading->sources[0], NULL, reading->cancellable);
  self.lines.longest = SL_MAX_STACK_LINE;
  if (!read_lines (&self, error))
    return FALSE;
  if (sl_range_is_empty (self.sorter.time))
    return SL_FAIL (
        error, SL_ERROR_ABSENT,
        _ ("This output of perf has no whole sample with a time. Print it again with “perf script -F +time”."));

  loaded->title = _ ("perf recording");
  name_tracks (&self);
  add_values (&self);
  if (loaded->n_lost_events > 0)
    sl_loaded_trace_warn (loaded, SL_WARN_OF_LOSS,
                          _ ("perf lost %s events. Record at a lower rate, or with a larger buffer (-m)."),
                          sl_humanize_count (loaded->n_lost_events).text);
  sl_loaded_trace_warn_of_lines (loaded, SL_WARN_OF_ODDITY, &self.foreign,
                                 _ ("Lines that are neither samples nor frames were skipped."));
  return sl_sample_sorter_write (&self.sorter, reading, loaded, error);
}

const SlFormat sl_perf_format = {
  .id = "perf-script",
  .kinds = SL_KIND_BIT (SL_KIND_REGION) | SL_KIND_BIT (SL_KIND_EVENT),
  .track_types = (const SlTrackType[]){ SL_SAMPLED_TRACK_TYPE },
  .has_exact_times = TRUE,
  .texts = { .title = "perf",
             .region_hint = N_ (
                 "A recording of perf has samples, and no spans. The flame graph and the command top add them up.") },
  .detector = { .recognise = recognise },
  .importer = &(const SlFormatImporter){ read_script, &sl_self_contained_class },
};
