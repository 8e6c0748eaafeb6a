/* The spans that are open: those that a `new` line created, and those that lines have only mentioned so far. In a log
 * of `close` lines alone, every parent is mentioned by its children before its own line comes. */

#include "formats/tracing/sl-tracing-private.h"
#include "model/sl-figures.h"

#include <glib/gi18n-lib.h>

/* In a log that closes no span, mentions would pile up for nothing. */
#define MOST_IDLE_MENTIONS 10000
/* A close's timings have three digits, and its stamp is taken a little after them. */
#define LEAST_SLACK 1000000
/* Two stamps that are both whole milliseconds come from a timer that has no finer digits. */
#define COARSE_STAMP 1000000

/* The ways to find a span. */
enum
{
  UNDER_PARENT,
  BY_CLOSE, /* within its callsite; if it is only mentioned, within no callsite */
  ANYWHERE, /* only if it was created */
  N_ENTRIES,
};

typedef struct _Open Open;

struct _Open
{
  GList link;
  TracingEntry entries[N_ENTRIES];
  Open *parent;
  guint n_holds; /* its being open, and its children that are not yet marked */
  gboolean is_created;
  gboolean has_children;
  TracingMark mark; /* its key's time and its reach cover all that was seen of its tree */
};

static guint64
scope_of (int entry, guint64 owner)
{
  return (owner * N_ENTRIES + (guint) entry) * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15);
}

static guint64
id_of (const Open *span)
{
  return span != NULL ? span->mark.id : 0;
}

static void
include (Open *span, gint64 from, gint64 to)
{
  span->mark.key.time = MIN (span->mark.key.time, from);
  span->mark.reach = MAX (span->mark.reach, to);
}

static Open *
open_new (Tracing *self, const TracingStep *step, const SlJsonValue *object, Open *parent)
{
  Open *span = g_new (Open, 1);

  *span = (Open){ .link.data = span,
                  .parent = parent,
                  .n_holds = 1,
                  .mark = { .key = { step->time, 0, sl_json_stream_get_place (&self->stream, object) },
                            .time = { step->time, step->time },
                            .reach = step->time,
                            .id = ++self->n_spans,
                            .parent = id_of (parent),
                            .callsite = step->site.callsite,
                            .type = TRACING_MARK_SPAN } };
  if (parent != NULL)
    parent->n_holds++;
  return span;
}

static void
file (Tracing *self, Open *span, const TracingMention *mention, const TracingStep *step)
{
  guint64 owners[N_ENTRIES] = {
    [UNDER_PARENT] = span->mark.parent, [BY_CLOSE] = span->is_created ? span->mark.callsite : SL_NONE
  };

  g_queue_push_tail_link (&self->open, &span->link);
  for (int i = 0; i < (span->is_created ? N_ENTRIES : ANYWHERE); i++)
    {
      span->entries[i] =
          (TracingEntry){ .thread = i != BY_CLOSE ? step->thread : 0, .time = step->time, .serial = span->mark.id };
      tracing_index_add (self->index, &span->entries[i], mention, scope_of (i, owners[i]), span);
    }

  if (!tracing_index_learn (self->index, mention))
    sl_json_stream_refuse (&self->stream, sl_file_place_get_offset (step->place),
                           _ ("Spans of one name have more than %s different sets of fields, which is the limit."),
                           sl_figure_count (TRACING_MAX_SHAPES).text);
  if (self->open.length > SL_MAX_OPEN_SPANS && self->stream.error == NULL)
    sl_set_open_spans_error (&self->stream.error);
}

static void
unfile (Tracing *self, Open *span)
{
  g_queue_unlink (&self->open, &span->link);
  for (int i = 0; i < (span->is_created ? N_ENTRIES : ANYWHERE); i++)
    tracing_index_remove (self->index, &span->entries[i]);
}

/* A span is marked after all its children, and so gets a lower rank. */
static void
release (Tracing *self, Open *span)
{
  while (span != NULL && --span->n_holds == 0)
    {
      g_autofree Open *done = span;
      gboolean is_mere_mention = done->mark.flags == SL_SPAN_INCOMPLETE;

      span = done->parent;
      if ((is_mere_mention && !done->has_children) || self->stream.error != NULL)
        continue;
      if (is_mere_mention)
        done->mark.time = (SlRange){ done->mark.key.time, done->mark.reach };
      done->mark.key.rank = -(gint64) ++self->n_marked;
      *(TracingMark *) sl_sorter_add (self->marks) = done->mark;
      if (span != NULL)
        {
          span->has_children = TRUE;
          include (span, done->mark.key.time, done->mark.reach);
        }
    }
}

/* Finding */

static Open *
add_mentioned (Tracing *self, const TracingStep *step, const SlJsonValue *object, Open *parent)
{
  g_autofree char *name = sl_json_stream_dup_name (&self->stream, &self->other.name);
  Open *span = open_new (self, step, object, parent);

  span->mark.callsite = sl_whole_add_callsite (self->whole, &(SlCallsite){ name, name, "" });
  file (self, span, &self->other, step);
  return span;
}

/* A span whose parent was given explicitly is listed under another than its `new` line was. */
static Open *
find_mentioned (Tracing *self, const TracingStep *step, const SlJsonValue *object, Open *parent, gboolean *is_guess)
{
  gboolean may_add =
      step->verb == TRACING_NEW || self->n_lines[TRACING_CLOSE] > 0 || self->open.length < MOST_IDLE_MENTIONS;
  gboolean is_own_guess = FALSE;

  tracing_mention_read (&self->other, object);

  Open *span = tracing_index_find_likeliest (self->index, &self->other, scope_of (UNDER_PARENT, id_of (parent)),
                                             step->thread, &is_own_guess);
  if (span == NULL || *is_guess)
    {
      Open *any =
          tracing_index_find_likeliest (self->index, &self->other, scope_of (ANYWHERE, 0), step->thread, is_guess);
      span = span != NULL ? span : any;
    }
  *is_guess |= is_own_guess;
  if (span == NULL && may_add && self->stream.error == NULL)
    span = add_mentioned (self, step, object, parent);
  if (span != NULL)
    include (span, step->time, step->time);
  return span;
}

/* The innermost of the line's `spans`, which is found from the outermost down. */
static Open *
find_innermost (Tracing *self, const TracingStep *step, SlJsonValue *last, gboolean *is_guess)
{
  Open *span = NULL;

  for (SlJson json = sl_json_inside (&step->line.spans, SL_JSON_ARRAY); sl_json_next_element (&json, last);)
    if (last->type == SL_JSON_OBJECT && (span = find_mentioned (self, step, last, span, is_guess)) == NULL)
      break;
  return span;
}

static Open *
find_parent (Tracing *self, const TracingStep *step)
{
  gboolean is_guess = FALSE;
  SlJsonValue last;
  Open *parent = find_innermost (self, step, &last, &is_guess);

  if (is_guess)
    sl_tally_add (&self->guessed, sl_file_place_get_offset (step->place));
  return parent;
}

guint64
tracing_find_current (Tracing *self, const TracingStep *step)
{
  const SlJsonValue *own = &step->line.span;
  gboolean is_guess = FALSE;
  SlJsonValue last = { 0 };
  Open *span = find_innermost (self, step, &last, &is_guess);

  if (own->type == SL_JSON_OBJECT && (last.type != SL_JSON_OBJECT || self->other.hash != self->own.hash))
    span = find_mentioned (self, step, own, NULL, &is_guess);
  return id_of (span);
}

/* Lines */

guint64
tracing_create (Tracing *self, const TracingStep *step)
{
  Open *span = open_new (self, step, &step->line.span, find_parent (self, step));

  span->is_created = TRUE;
  file (self, span, &self->own, step);
  return span->mark.id;
}

/* The span of a close that has no `new`. Where it was mentioned, that line knew its ancestors better. */
static Open *
take_uncreated (Tracing *self, const TracingStep *step, gint64 start)
{
  Open *parent = find_parent (self, step);
  gboolean is_guess = FALSE;
  Open *span = tracing_index_find_likeliest (self->index, &self->own, scope_of (UNDER_PARENT, id_of (parent)),
                                             step->thread, &is_guess);

  if (span == NULL && parent == NULL)
    span = tracing_index_find_nearest (self->index, &self->own, scope_of (BY_CLOSE, SL_NONE), start);
  if (span == NULL || span->is_created)
    return open_new (self, step, &step->line.span, parent);

  /* It has the children of another that looked the same. */
  if (span->mark.key.time < start - LEAST_SLACK - (step->time - start) / 50)
    sl_tally_add (&self->guessed, sl_file_place_get_offset (step->place));
  unfile (self, span);
  return span;
}

guint64
tracing_close (Tracing *self, const TracingStep *step)
{
  gint64 start = step->time - step->busy_ns - step->idle_ns;
  Open *span = tracing_index_find_nearest (self->index, &self->own, scope_of (BY_CLOSE, step->site.callsite), start);

  if (span == NULL)
    span = take_uncreated (self, step, start);
  else
    {
      unfile (self, span);
      gint64 told = step->time - start, seen = step->time - span->mark.time.from;
      gboolean are_coarse = step->time % COARSE_STAMP == 0 && span->mark.time.from % COARSE_STAMP == 0;

      if (seen >= 0 && !(are_coarse && ABS (seen - told) > told / 100))
        start = span->mark.time.from;
      else
        sl_tally_add (seen < 0 ? &self->stepped : &self->coarse, sl_file_place_get_offset (step->place));
    }

  guint64 id = span->mark.id;
  span->mark.key.place = sl_json_stream_get_place (&self->stream, &step->line.span);
  span->mark.time = (SlRange){ start, step->time };
  span->mark.busy_ns = MIN (step->busy_ns, step->time - start);
  span->mark.callsite = step->site.callsite;
  span->mark.flags = SL_SPAN_TELLS_BUSY;
  include (span, start, step->time);
  sl_range_include (&self->time, start, start);
  if (span->parent != NULL)
    sl_time_add (&span->parent->mark.inner_ns, step->time - start);
  release (self, span);
  return id;
}

void
tracing_end_spans (Tracing *self)
{
  /* A refusal does not wait for millions of them to be taken apart. */
  for (GList *link; self->stream.error != NULL && (link = g_queue_pop_tail_link (&self->open)) != NULL;)
    release (self, link->data);
  for (Open *span; (span = g_queue_peek_tail (&self->open)) != NULL;)
    {
      unfile (self, span);
      span->mark.flags = span->is_created ? SL_SPAN_NO_END : SL_SPAN_INCOMPLETE;
      if (span->is_created)
        {
          span->mark.time.to = span->mark.reach = self->time.to;
          sl_tally_add (&self->unclosed, sl_file_place_get_offset (span->mark.key.place));
        }
      else if (span->has_children && self->n_lines[TRACING_CLOSE] > 0)
        sl_tally_add (&self->orphaned, sl_file_place_get_offset (span->mark.key.place));
      release (self, span);
    }
}
