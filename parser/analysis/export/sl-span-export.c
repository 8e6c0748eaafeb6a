#include "analysis/export/sl-span-export.h"

#include <glib/gi18n-lib.h>
#include <xxhash.h>

#include "io/sl-output.h"
#include "model/sl-fields.h"
#include "text/sl-append.h"
#include "text/sl-table.h"

/* One segment's spans on their way into text. */
typedef struct
{
  const SlSegment *segment;
  const SlSubject *subject;
  SlStringPool *names;
  SlQueryIter matches;
  guint32 track; /* of the last span */
  char *track_name;
  gboolean is_new_track;
  GString *labels; /* of the present span, as the members of a JSON object */
} Writer;

typedef struct
{
  const char *ending;
  const char *head;
  void (*write) (Writer *writer, const SlSpan *span, GString *out);
  const char *tail;
} Dialect;

typedef struct
{
  SlReducer parent;
  const SlQuery *query;
  const Dialect *dialect;
  SlOutput *output;
  gboolean has_head;
  SlExported exported;
} ExportReducer;

typedef struct
{
  GString *text;
  SlExported exported;
} Part;

static const char *
name_of (Writer *self)
{
  return sl_string_pool_get (self->names, sl_query_iter_get_name (&self->matches));
}

static const char *
workload_of (Writer *self)
{
  return sl_string_pool_get (self->names, sl_query_iter_get_workload (&self->matches));
}

static const SlSpan *
parent_of (const Writer *self, const SlSpan *span)
{
  return span->parent != SL_NONE ? &self->segment->spans[self->subject->kind].at[span->parent] : NULL;
}

static const char *
describe_absence (const SlSpan *span)
{
  return (const char *[]){ "", "start", "end", "both" }[span->flags & SL_SPAN_INCOMPLETE];
}

/* CSV */

/* What the trace does not hold is an empty cell. */
static void
append_csv_time (GString *out, gint64 ns, gboolean is_known)
{
  if (is_known)
    sl_append_integer (out, ns);
  g_string_append_c (out, ',');
}

static void
write_csv (Writer *self, const SlSpan *span, GString *out)
{
  const SlSpan *parent = parent_of (self, span);
  g_autofree char *labels = self->labels->len > 0 ? g_strconcat ("{", self->labels->str, "}", NULL) : NULL;
  const char *texts[] = { self->track_name, workload_of (self),
                          parent != NULL ? sl_segment_callsite (self->segment, parent)->name : "",
                          describe_absence (span), labels != NULL ? labels : "" };

  sl_csv_append (out, name_of (self));
  g_string_append_c (out, ',');
  append_csv_time (out, span->start, !(span->flags & SL_SPAN_NO_START));
  append_csv_time (out, span->end, !(span->flags & SL_SPAN_NO_END));
  append_csv_time (out, sl_span_duration (span), !(span->flags & SL_SPAN_INCOMPLETE));
  append_csv_time (out, sl_span_self_ns (span), !(span->flags & SL_SPAN_INCOMPLETE));
  for (gsize i = 0; i < G_N_ELEMENTS (texts); i++)
    {
      if (texts[i][0] != '\0')
        sl_csv_append (out, texts[i]);
      g_string_append_c (out, i + 1 < G_N_ELEMENTS (texts) ? ',' : '\n');
    }
}

/* Chrome's trace events */

static void
append_microseconds (GString *out, const char *member, gint64 ns)
{
  const char fraction[] = { '.', (char) ('0' + ABS (ns) / 100 % 10), (char) ('0' + ABS (ns) / 10 % 10),
                            (char) ('0' + ABS (ns) % 10) };

  sl_append (sl_append (sl_append (out, ",\""), member), ns < 0 ? "\":-" : "\":");
  g_string_append_len (sl_append_integer (out, ABS (ns) / 1000), fraction, sizeof fraction);
}

/* Where regions end out of order, a lane can change from one segment to the next. It is needed only to tell siblings
 * apart that may overlap, and those lie on tracks with a name or without an ID. */
static int
find_level (const Writer *self, const SlSpan *span)
{
  const SlTrack *track = &self->segment->tracks.at[span->track];
  int level = 0;

  if (track->named != NULL || track->id == 0)
    return span->depth;
  while (level < SL_MAX_DEPTH && (span = parent_of (self, span)) != NULL)
    level++;
  return level;
}

/* The same in every segment that has the span. */
static unsigned long long
identify (const Writer *self, const SlSpan *span)
{
  const char *name = sl_segment_callsite (self->segment, span)->name;
  gboolean is_task = self->subject->kind == SL_KIND_TASK;
  const gint64 place[] = { span->flags & SL_SPAN_NO_START ? span->end : span->start,
                           (gint64) (is_task ? span->id : self->segment->tracks.at[span->track].serial),
                           is_task ? 0 : find_level (self, span) };

  return XXH3_64bits_withSeed (place, sizeof place, XXH3_64bits (name, strlen (name)));
}

/* Whether a reader that goes by time may meet it before one of its ancestors. */
static gboolean
is_early (const Writer *self, const SlSpan *span)
{
  const SlSpan *ancestor = span;

  for (int level = 0; level < SL_MAX_DEPTH && (ancestor = parent_of (self, ancestor)) != NULL; level++)
    if (ancestor->start >= span->start)
      return TRUE;
  return (span->flags & SL_SPAN_NO_START) != 0;
}

/* Times alone cannot tell the parent of a span that overlaps its siblings, or that lies on another track. */
static void
write_link (Writer *self, const SlSpan *span, GString *out)
{
  const SlSpan *parent = parent_of (self, span);

  g_string_append_printf (out, ",\"spanlight\":{\"id\":\"%llx\"", identify (self, span));
  /* A region with neither end may only have been mentioned, and is then not written. */
  if (parent != NULL && (parent->flags & SL_SPAN_INCOMPLETE) != SL_SPAN_INCOMPLETE
      && sl_query_iter_includes (&self->matches, span->parent))
    g_string_append_printf (out, ",\"parent\":\"%llx\"%s", identify (self, parent),
                            is_early (self, span) ? ",\"early\":true" : "");
  if (self->segment->track_types[self->segment->tracks.at[span->track].type].work == SL_WORK_NONE)
    sl_append (out, ",\"lifetime\":true");
  g_string_append_c (out, '}');
}

static void
write_chrome_event (Writer *self, const SlSpan *span, char phase, gint64 time, GString *out)
{
  g_string_append_printf (out,
                          ",\n{\"ph\":\"%c\",\"pid\":1,\"tid\":%" G_GUINT64_FORMAT ",\"cat\":\"%s\",\"name\":", phase,
                          self->segment->tracks.at[span->track].serial, self->subject->id);
  sl_print_json_string (name_of (self), out);
  append_microseconds (out, "ts", time);
  if (phase == 'X')
    append_microseconds (out, "dur", sl_span_duration (span));
  else
    g_string_append_printf (out, ",\"id\":\"0x%x%08x\"", self->segment->index,
                            (guint) (span - self->segment->spans[self->subject->kind].at));

  write_link (self, span, out);
  if (phase == 'e' && !(span->flags & SL_SPAN_NO_START))
    {
      g_string_append_c (out, '}');
      return;
    }
  sl_print_json_string (workload_of (self), sl_append (out, ",\"args\":{\"workload\":"));
  if (span->flags & SL_SPAN_INCOMPLETE)
    g_string_append_printf (out, ",\"missing\":\"%s\"", describe_absence (span));
  if (self->labels->len > 0)
    g_string_append_printf (out, ",\"labels\":{%s}", self->labels->str);
  sl_append (out, "}}");
}

/* On a named track, a span that overlaps a sibling is moved below the lane that its ancestors give it. */
static gboolean
lies_under_ancestors (const Writer *self, const SlSpan *span)
{
  for (const SlSpan *parent; span->depth > 0 && span->depth < SL_MAX_DEPTH; span = parent)
    if ((parent = parent_of (self, span)) == NULL || parent->track != span->track || parent->depth != span->depth - 1
        || parent->start > span->start || parent->end < span->end)
      return FALSE;
  return TRUE;
}

/* A viewer drops a slice that overlaps another of its thread without nesting. */
static gboolean
nests_on_track (const Writer *self, const SlSpan *span)
{
  const SlTrack *track = &self->segment->tracks.at[span->track];
  SlTrackShape shape = self->segment->track_types[track->type].shape;
  const SlSpan *parent = parent_of (self, span);

  if (self->segment->track_types[track->type].work == SL_WORK_NONE)
    return FALSE;
  if (shape == SL_TRACK_HIDDEN || (shape == SL_TRACK_SLOTTED && track->id == 0) || self->subject->kind == SL_KIND_TASK)
    return FALSE;
  if (track->named != NULL && self->subject->kind == SL_KIND_REGION && !lies_under_ancestors (self, span))
    return FALSE;
  return parent == NULL || parent->track != span->track || (parent->flags & SL_SPAN_NO_END) || parent->end >= span->end;
}

static void
write_chrome (Writer *self, const SlSpan *span, GString *out)
{
  if (!(span->flags & SL_SPAN_INCOMPLETE) && nests_on_track (self, span))
    {
      if (self->is_new_track)
        {
          g_string_append_printf (out,
                                  ",\n{\"ph\":\"M\",\"pid\":1,\"tid\":%" G_GUINT64_FORMAT
                                  ",\"name\":\"thread_name\",\"args\":{\"name\":",
                                  self->segment->tracks.at[span->track].serial);
          sl_print_json_string (self->track_name, out);
          sl_append (out, "}}");
        }
      self->is_new_track = FALSE;
      write_chrome_event (self, span, 'X', span->start, out);
      return;
    }

  if (!(span->flags & SL_SPAN_NO_START) || (span->flags & SL_SPAN_NO_END))
    write_chrome_event (self, span, 'b', span->start, out);
  if (!(span->flags & SL_SPAN_NO_END))
    write_chrome_event (self, span, 'e', span->end, out);
}

static const Dialect dialects[] = {
  { ".csv", "name,start_ns,end_ns,duration_ns,self_ns,track,workload,parent,missing,labels\n", write_csv, "" },
  { ".json",
    "{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n{\"ph\":\"M\",\"pid\":1,\"tid\":0,\"name\":\"process_name\","
    "\"args\":{\"name\":\"Spans\"}}",
    write_chrome, "\n]}\n" },
};

/* The reducer */

static void
prepare (Writer *self, const SlSpan *span)
{
  char *labels = self->segment->labels->pdata[span->labels];

  if (span->track != self->track)
    {
      g_free (self->track_name);
      self->track_name =
          sl_segment_describe_track (self->segment, &self->segment->tracks.at[self->track = span->track]);
      self->is_new_track = TRUE;
    }

  g_string_truncate (self->labels, 0);
  for (gsize at = 0, n_texts = 0; at < g_ref_string_length (labels); at += strlen (labels + at) + 1, n_texts++)
    sl_print_json_string (labels + at, sl_append (self->labels, n_texts == 0 ? "" : n_texts % 2 == 0 ? "," : ":"));
  if (sl_segment_callsite (self->segment, span)->traits & SL_CALLSITE_INFERRED)
    sl_append (self->labels, "\"inferred\":\"true\"");
}

static void
part_free (gpointer data)
{
  g_string_free (((Part *) data)->text, TRUE);
  g_free (data);
}

static gpointer
export_map (SlReducer *reducer, const SlSegment *segment, GError **error)
{
  const ExportReducer *self = (ExportReducer *) reducer;
  g_autoptr (SlStringPool) names = sl_string_pool_new ();
  g_autoptr (GString) labels = g_string_new (NULL);
  Writer writer = { segment, self->query->subject, names, .track = SL_NONE, .labels = labels };
  Part *part = g_memdup2 (&(Part){ g_string_new (NULL), { 0 } }, sizeof (Part));

  for (sl_query_iter_init (&writer.matches, self->query, segment, names); sl_query_iter_next (&writer.matches);)
    {
      prepare (&writer, writer.matches.span);
      self->dialect->write (&writer, writer.matches.span, part->text);
      part->exported.count++;
      part->exported.n_incomplete += (writer.matches.span->flags & SL_SPAN_INCOMPLETE) != 0;
    }
  if (!sl_query_iter_check (&writer.matches, error))
    g_clear_pointer (&part, part_free);
  sl_query_iter_clear (&writer.matches);
  g_free (writer.track_name);
  return part;
}

/* The head replaces whatever an earlier round of the pass wrote. */
static gboolean
put (ExportReducer *self, const char *text, GError **error)
{
  self->has_head =
      self->has_head
      || (sl_output_rewind (self->output, error) && sl_output_write (self->output, self->dialect->head, error));
  return self->has_head && sl_output_write (self->output, text, error);
}

static gboolean
export_merge (SlReducer *reducer, gpointer data, GError **error)
{
  ExportReducer *self = (ExportReducer *) reducer;
  const Part *part = data;

  self->exported.count += part->exported.count;
  self->exported.n_incomplete += part->exported.n_incomplete;
  return put (self, part->text->str, error);
}

static void
export_restart (SlReducer *reducer)
{
  ((ExportReducer *) reducer)->has_head = FALSE;
  ((ExportReducer *) reducer)->exported = (SlExported){ 0 };
}

static const Dialect *
find_dialect (const char *path, GError **error)
{
  const char *dot = strrchr (path, '.');

  for (gsize i = 0; dot != NULL && i < G_N_ELEMENTS (dialects); i++)
    if (g_ascii_strcasecmp (dot, dialects[i].ending) == 0)
      return &dialects[i];
  return SL_FAIL_NULL (error, SL_ERROR_USAGE, _ ("The name must end in .csv, or in .json for Chrome's trace events."));
}

gboolean
sl_span_export_check_path (const char *path, GError **error)
{
  return find_dialect (path, error) != NULL;
}

gboolean
sl_span_export (SlStore *store, const SlQuery *query, const char *path, const SlPass *base, SlExported *exported,
                GCancellable *cancellable, GError **error)
{
  const Dialect *dialect = find_dialect (path, error);
  g_autoptr (SlOutput) output = dialect != NULL ? sl_output_new (path, error) : NULL;
  ExportReducer reducer = { { sl_query_get_needs (query), export_map, export_merge, part_free, export_restart },
                            query,
                            dialect,
                            output,
                            FALSE,
                            { 0 } };
  if (output == NULL || !sl_pass_run_with (base, (SlReducer *[]){ &reducer.parent }, 1, store, cancellable, error))
    return FALSE;

  *exported = reducer.exported;
  return put (&reducer, dialect->tail, error) && sl_output_commit (output, error);
}
