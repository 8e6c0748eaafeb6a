/* Goes through the lines, and learns their callsites and threads. */

#include "formats/tracing/sl-tracing-private.h"
#include "io/sl-error.h"

#include <glib/gi18n-lib.h>

/* The lines of different threads are this much out of order at the very most. */
#define MOST_DISORDER G_GINT64_CONSTANT (1000000000)
/* So many are enough to learn from, and reading on would only pile up spans that never close. */
#define MOST_SUSPECTS 1000

typedef struct
{
  Tracing *tracing;
  TracingStep step;
  SlTimestamps stamps;
  SL_VEC (TracingSite) sites;
  SlIdMap sites_by_hash;
  SlIdMap threads;
  SlRange stamped; /* the first line's time and the last's */
  gboolean is_cut;
  SlTally foreign, damaged, untimed;
} Reader;

static void
reader_clear (Reader *self)
{
  sl_vec_clear (&self->sites);
  sl_id_map_clear (&self->sites_by_hash);
  sl_id_map_clear (&self->threads);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Reader, reader_clear)

static TracingSite
add_site (Reader *self, const SlJsonValue *own_name, guint8 level)
{
  const TracingLine *line = &self->step.line;
  SlJsonStream *stream = &self->tracing->stream;
  SlLoadedTrace *loaded = self->tracing->loaded;
  gboolean is_event = self->step.verb == TRACING_EVENT;
  g_autofree char *name = sl_json_stream_dup_name (stream, own_name),
                  *target = sl_json_stream_dup_name (stream, &line->target);
  g_autofree char *file = sl_json_stream_dup_name (stream, &line->filename),
                  *number = sl_json_stream_dup_name (stream, &line->line_number);
  g_autoptr (GString) key = g_string_new (NULL);

  g_string_printf (key, "%s%s%s", target, target[0] != '\0' ? "/" : "", is_event ? "event" : name);
  if (file[0] != '\0' && number[0] != '\0')
    g_string_append_printf (key, "@%s:%s", file, number);

  SlState state = is_event && level <= SL_LEVEL_WARNING ? SL_STATE_OF_WARNING : SL_STATE_NONE;
  TracingSite site = { sl_loaded_trace_add_callsite (loaded, &(SlCallsite){ key->str, name, target, state }) };

  site.of_verb[TRACING_EVENT] = site.callsite;
  if (!is_event)
    {
      site.of_verb[TRACING_NEW] =
          sl_loaded_trace_add_callsite (loaded, &(SlCallsite){ key->str, "new", name, SL_STATE_OF_SAMPLE });
      site.of_verb[TRACING_CLOSE] =
          sl_loaded_trace_add_callsite (loaded, &(SlCallsite){ key->str, "close", name, SL_STATE_OF_SAMPLE });
      site.of_verb[TRACING_ENTER] = sl_loaded_trace_add_callsite (loaded, &(SlCallsite){ key->str, name, "" });
    }
  return site;
}

/* An event has no name of its own, so it goes by its level. */
static TracingSite
find_site (Reader *self, guint8 level)
{
  const TracingLine *line = &self->step.line;
  gboolean is_event = self->step.verb == TRACING_EVENT;
  const SlJsonValue *name = is_event ? &line->level : &self->tracing->own.name;
  guint32 *index = sl_id_map_put (
      &self->sites_by_hash,
      sl_json_hash (
          name, sl_json_hash (&line->target,
                              sl_json_hash (&line->filename, sl_json_hash (&line->line_number, (guint64) is_event)))));

  if (*index == SL_NONE)
    {
      TracingSite site = add_site (self, name, level);

      *index = self->sites.len;
      *sl_vec_push (&self->sites) = site;
    }
  self->sites.at[*index].has_closed |= self->step.verb == TRACING_CLOSE;
  return self->sites.at[*index];
}

/* A pool's threads often have one name. */
static const char *
name_thread (Reader *self)
{
  SlLoadedTrace *loaded = self->tracing->loaded;
  g_autofree char *name = sl_json_stream_dup_name (&self->tracing->stream, &self->step.line.thread_name);
  g_autofree char *id = sl_json_stream_dup_name (&self->tracing->stream, &self->step.line.thread_id);
  const char *number =
      g_strstrip (g_strdelimit (id + (g_str_has_prefix (id, "ThreadId(") ? strlen ("ThreadId") : 0), "()", ' '));
  gboolean is_known = sl_string_pool_find (loaded->texts, name) != 0;

  if (name[0] == '\0' && number[0] == '\0')
    return _ ("All threads");
  if (name[0] == '\0' || is_known)
    return sl_loaded_trace_keep_text (loaded, "%s %s", is_known ? name : _ ("Thread"), number);
  return sl_string_pool_get (loaded->texts, sl_string_pool_add (loaded->texts, name));
}

static guint32
find_thread (Reader *self)
{
  const TracingLine *line = &self->step.line;
  guint32 *track =
      sl_id_map_put (&self->threads, sl_json_hash (&line->thread_name, sl_json_hash (&line->thread_id, 0)));

  if (*track == SL_NONE)
    *track = sl_loaded_trace_add_track (self->tracing->loaded, &(SlNamedTrack){ .name = name_thread (self),

                                                                                .type = TRACING_THREAD_TRACK,
                                                                                .group = _ ("Threads") });
  return *track;
}

static guint64
play_verb (Tracing *tracing, const TracingStep *step)
{
  if (step->verb == TRACING_NEW || step->verb == TRACING_CLOSE)
    return (step->verb == TRACING_NEW ? tracing_create : tracing_close) (tracing, step);
  if (step->verb == TRACING_EXIT)
    return tracing_exit (tracing, step);

  guint64 span = tracing_find_current (tracing, step);
  if (step->verb == TRACING_ENTER)
    tracing_enter (tracing, step, span);
  return span;
}

static void
add_line (Reader *self, guint8 level)
{
  Tracing *tracing = self->tracing;
  TracingStep *step = &self->step;

  step->place = sl_json_stream_get_place (&tracing->stream, &step->line.object);
  step->verb = tracing_line_get_verb (&step->line, &step->busy_ns, &step->idle_ns);
  tracing_mention_read (&tracing->own, &step->line.span, tracing->replaced);
  step->site = find_site (self, level);
  step->thread = find_thread (self);
  if (step->verb != TRACING_EVENT && tracing_is_logged_word (tracing, step))
    {
      step->verb = TRACING_EVENT;
      step->site = find_site (self, level);
    }
  sl_vec_extend (&tracing->just_created, step->thread + 1);
  g_assert (tracing->just_created.at != NULL);

  self->stamped = (SlRange){ sl_range_is_empty (tracing->time) ? step->time : self->stamped.from, step->time };
  sl_range_include (&tracing->time, step->time, step->time);
  tracing->n_lines[step->verb]++;
  if (step->verb == TRACING_CLOSE && step->line.spans.type == SL_JSON_ABSENT)
    sl_tally_add (&tracing->unlisted, sl_file_place_get_offset (step->place));

  guint64 span = play_verb (tracing, step);
  gboolean is_cpu_slice = step->verb == TRACING_ENTER || step->verb == TRACING_EXIT;

  tracing->just_created.at[step->thread] = step->verb == TRACING_NEW ? span : 0;
  *(TracingSortRecord *) sl_sorter_add (tracing->sort_records) =
      (TracingSortRecord){ .key = { step->time, G_MAXINT64, step->place },
                           .parent = span,
                           .callsite = step->site.callsite,
                           .track = step->thread,
                           .tick = is_cpu_slice ? SL_NONE : step->site.of_verb[step->verb],
                           .type = TRACING_SORT_RECORD_LINE,
                           .level = level,
                           .is_log = step->verb == TRACING_EVENT };
}

/* Passes a prefix such as "shop-1 | ", which a container's log puts before each line. */
static gboolean
find_brace (SlJsonStream *stream, char first)
{
  return first == '{' || sl_json_stream_skip_line (stream, '{') == '{';
}

/* Returns FALSE at the end. */
static gboolean
read_line (Reader *self)
{
  SlJsonStream *stream = &self->tracing->stream;
  const TracingLine *line = &self->step.line;
  char first = sl_json_stream_peek (stream);
  guint64 offset = sl_json_stream_tell (stream);

  if (first == '\0')
    return FALSE;

  if (!find_brace (stream, first))
    {
      sl_tally_add (&self->foreign, offset);
      return TRUE;
    }

  SlJsonFault fault = sl_json_stream_parse (stream, tracing_line_parse, &self->step.line);
  if (fault != SL_JSON_SOUND)
    {
      gboolean is_damaged = line->timestamp.type != SL_JSON_ABSENT;

      /* One that was cut may have been spread over several lines. */
      self->is_cut =
          (sl_json_stream_skip_line (stream, '\n') == '\0' && (first == '{' || is_damaged || fault == SL_JSON_CUT))
          || (is_damaged && fault == SL_JSON_CUT);
      if (!self->is_cut)
        sl_tally_add (is_damaged ? &self->damaged : &self->foreign, offset);
      return !self->is_cut;
    }

  guint8 level = tracing_line_get_level (line);
  if (level == 0)
    sl_tally_add (&self->foreign, offset);
  else if (!sl_timestamps_read (&self->stamps, line->timestamp.text, line->timestamp.size, &self->step.time))
    sl_tally_add (&self->untimed, offset);
  else
    add_line (self, level);
  return TRUE;
}

static void
warn (Reader *self)
{
  Tracing *tracing = self->tracing;
  const SlFault faults[] = {
    { &self->damaged, SL_WARN_OF_LOSS, _ ("Lines of the log that are not valid JSON were left out.") },
    { &self->untimed, SL_WARN_OF_LOSS, _ ("Lines without a time stamp in RFC 3339 were left out.") },
    { &self->foreign, SL_WARN_OF_ODDITY, _ ("Lines that are not part of the log were skipped.") },
    { &tracing->guessed, SL_WARN_OF_ODDITY,
      _ ("Several open spans had the same name and fields, so a child's parent is a guess, and so is that parent's "
         "self time. Give them a field that tells them apart.") },
    { &tracing->stepped, SL_WARN_OF_ODDITY,
      _ ("The clock stepped back while a span was open. Its duration is its busy and idle time.") },
    { &tracing->coarse, SL_WARN_OF_ODDITY,
      _ ("The stamps are too coarse for some spans. Those last their busy and idle time, and their places are "
         "rough.") },
    { &tracing->unlisted, SL_WARN_OF_ODDITY,
      _ ("Spans close without the list of their parents, so none is nested and self times are totals. Leave "
         "with_span_list() on.") },
    { &tracing->orphaned, SL_WARN_OF_ROUTINE, _ ("Spans have children but never close, and count as incomplete.") },
    { &tracing->unexited, SL_WARN_OF_ROUTINE,
      _ ("Lines of “enter” or “exit” that lack the other are not drawn on their threads.") },
    { &tracing->unclosed, SL_WARN_OF_ROUTINE, _ ("Spans are created that never close. They count as incomplete.") },
  };

  tracing->loaded->truncated = self->is_cut;
  if (self->is_cut)
    sl_loaded_trace_warn (tracing->loaded, SL_WARN_OF_LOSS,
                          _ ("The log ends inside a line, which was left out. Whatever followed is missing."));
  if (tracing->n_lines[TRACING_NEW] + tracing->n_lines[TRACING_CLOSE] == 0)
    sl_loaded_trace_warn (tracing->loaded, SL_WARN_OF_ODDITY, _ ("This log has events and no spans. %s"),
                          _ (sl_tracing_format.texts.region_hint));
  if (tracing->n_lines[TRACING_CLOSE] > 0 && tracing->n_lines[TRACING_NEW] + tracing->n_lines[TRACING_ENTER] == 0)
    sl_loaded_trace_warn (
        tracing->loaded, SL_WARN_OF_ROUTINE,
        _ ("This log has only “close” lines, so its nesting is unsure: a span that closes on another thread "
           "than its parent's has lost that parent. Record with FmtSpan::FULL to be sure."));
  sl_loaded_trace_warn_of_faults (tracing->loaded, &tracing->stream, faults, G_N_ELEMENTS (faults));
}

gboolean
tracing_read_lines (Tracing *tracing, gboolean *must_repeat, GError **error)
{
  g_auto (Reader) self = { tracing };
  SlLoadedTrace *loaded = tracing->loaded;

  gboolean has_more = TRUE;

  while (has_more && !*must_repeat)
    {
      has_more = read_line (&self);
      if (tracing->may_learn && (!has_more || tracing->n_suspects == MOST_SUSPECTS))
        {
          *must_repeat = tracing_learn_replaced (tracing);
          tracing->may_learn = FALSE;
        }
    }
  tracing_end_cpu_slices (tracing);
  tracing_end_spans (tracing);
  warn (&self);
  if (!sl_json_stream_check (&tracing->stream, error) || !sl_loaded_trace_set_extent (loaded, tracing->time, error))
    return FALSE;
  if (sl_range_is_empty (tracing->time))
    return SL_FAIL (error, SL_ERROR_ABSENT,
                    _ ("No line of this log has a time stamp in RFC 3339. Record it with the default timer, and not "
                       "with .without_time() or an uptime."));

  loaded->wall_clock = tracing->time.from;
  if (self.stamped.from == tracing->time.from && self.stamped.to > tracing->time.to - MOST_DISORDER)
    loaded->duration = self.stamped.to - self.stamped.from;
  return TRUE;
}

gint64
tracing_find_record (SlJsonStream *stream)
{
  TracingLine line;

  for (char first; (first = sl_json_stream_peek (stream)) != '\0';)
    {
      guint64 offset = sl_json_stream_tell (stream);

      if (!find_brace (stream, first))
        continue;
      if (sl_json_stream_parse (stream, tracing_line_parse, &line) != SL_JSON_SOUND)
        sl_json_stream_skip_line (stream, '\n');
      else if (tracing_line_get_level (&line) != 0
               && (line.fields.type != SL_JSON_ABSENT || line.target.type != SL_JSON_ABSENT
                   || line.span.type != SL_JSON_ABSENT))
        return (gint64) offset;
    }
  return -1;
}
