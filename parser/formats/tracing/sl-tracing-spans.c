/* The spans that are open: those that a `new` line created, and those that lines have only mentioned so far. In a log
 * of `close` lines alone, every parent is mentioned by its children before its own line comes. */

#include "formats/tracing/sl-tracing-private.h"
#include "text/sl-humanize.h"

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
  BY_TIME,  /* within its callsite, whatever its fields; only if it was created, and once a close has fitted no span */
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
  gboolean was_entered;
  SlFilePlace suspected_close;   /* the span's object in a close that fits only its time, or 0 */
  TracingSortRecord sort_record; /* its key's time and its reach cover all that was seen of its tree */
};

static guint64
scope_of (int entry, guint64 owner)
{
  return (owner * N_ENTRIES + (guint) entry) * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15);
}

static guint64
id_of (const Open *span)
{
  return span != NULL ? span->sort_record.id : 0;
}

static void
include (Open *span, gint64 from, gint64 to)
{
  span->sort_record.key.time = MIN (span->sort_record.key.time, from);
  span->sort_record.reach = MAX (span->sort_record.reach, to);
}

static Open *
open_new (Tracing *self, const TracingStep *step, const SlJsonValue *object, Open *parent)
{
  Open *span = g_new (Open, 1);

  *span = (Open){ .link.data = span,
                  .parent = parent,
                  .n_holds = 1,
                  .sort_record = { .key = { step->time, 0, sl_json_stream_get_place (&self->stream, object) },
                                   .time = { step->time, step->time },
                                   .reach = step->time,
                                   .id = ++self->n_spans,
                                   .parent = id_of (parent),
                                   .callsite = step->site.callsite,
                                   .type = TRACING_SORT_RECORD_SPAN } };
  if (parent != NULL)
    parent->n_holds++;
  return span;
}

static int
count_entries (const Tracing *self, const Open *span)
{
  return !span->is_created ? ANYWHERE : self->finds_by_time ? N_ENTRIES : BY_TIME;
}

/* The index knows it by its empty name. */
static const TracingMention any_span = { 0 };

static void
file_by_time (Tracing *self, Open *span)
{
  span->entries[BY_TIME] = (TracingEntry){ .time = span->sort_record.time.from, .serial = span->sort_record.id };
  tracing_index_add (self->index, &span->entries[BY_TIME], &any_span, scope_of (BY_TIME, span->sort_record.callsite),
                     span);
}

static void
file (Tracing *self, Open *span, const TracingMention *mention, const TracingStep *step)
{
  guint64 owners[N_ENTRIES] = {
    [UNDER_PARENT] = span->sort_record.parent, [BY_CLOSE] = span->is_created ? span->sort_record.callsite : SL_NONE
  };

  g_queue_push_tail_link (&self->open, &span->link);
  if (count_entries (self, span) > BY_TIME)
    file_by_time (self, span);
  for (int i = 0; i < MIN (count_entries (self, span), BY_TIME); i++)
    {
      span->entries[i] = (TracingEntry){ .thread = i != BY_CLOSE ? step->thread : 0,
                                         .time = step->time,
                                         .serial = span->sort_record.id };
      tracing_index_add (self->index, &span->entries[i], mention, scope_of (i, owners[i]), span);
    }

  if (!tracing_index_learn (self->index, mention))
    sl_json_stream_refuse (&self->stream, sl_file_place_get_offset (step->place),
                           _ ("Spans of one name have more than %s different sets of fields, which is the limit."),
                           sl_humanize_count (TRACING_MAX_SHAPES).text);
  if (self->open.length > SL_MAX_OPEN_SPANS && self->stream.error == NULL)
    sl_set_open_spans_error (&self->stream.error);
}

static void
unfile (Tracing *self, Open *span)
{
  g_queue_unlink (&self->open, &span->link);
  self->n_suspects -= span->suspected_close != 0;
  for (int i = 0; i < count_entries (self, span); i++)
    tracing_index_remove (self->index, &span->entries[i]);
}

/* A span is marked after all its children, and so gets a lower rank. */
static void
release (Tracing *self, Open *span)
{
  while (span != NULL && --span->n_holds == 0)
    {
      g_autofree Open *done = span;
      gboolean is_mere_mention = done->sort_record.flags == SL_SPAN_INCOMPLETE;

      span = done->parent;
      if ((is_mere_mention && !done->has_children) || self->stream.error != NULL)
        continue;
      if (is_mere_mention)
        done->sort_record.time = (SlRange){ done->sort_record.key.time, done->sort_record.reach };
      done->sort_record.key.rank = -(gint64) ++self->n_marked;
      *(TracingSortRecord *) sl_sorter_add (self->sort_records) = done->sort_record;
      if (span != NULL)
        {
          span->has_children = TRUE;
          include (span, done->sort_record.key.time, done->sort_record.reach);
        }
    }
}

/* Finding */

static Open *
add_mentioned (Tracing *self, const TracingStep *step, const SlJsonValue *object, Open *parent)
{
  g_autofree char *name = sl_json_stream_dup_name (&self->stream, &self->other.name);
  Open *span = open_new (self, step, object, parent);

  span->sort_record.callsite = sl_loaded_trace_add_callsite (self->loaded, &(SlCallsite){ name, name, "" });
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

  tracing_mention_read (&self->other, object, self->replaced);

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

/* What a line's `spans` lists. They are found from the outermost down. */
typedef struct
{
  Open *innermost;
  Open *around;           /* the one before that */
  gboolean ends_with_own; /* the innermost looks like the line's `span` */
  gboolean is_guess;
} Listed;

static Listed
find_listed (Tracing *self, const TracingStep *step)
{
  Listed listed = { 0 };
  SlJsonValue entry;

  for (SlJson json = sl_json_inside (&step->line.spans, SL_JSON_ARRAY); sl_json_next_element (&json, &entry);)
    {
      if (entry.type != SL_JSON_OBJECT)
        continue;
      listed.around = listed.innermost;
      listed.innermost = find_mentioned (self, step, &entry, listed.around, &listed.is_guess);
      listed.ends_with_own = self->other.hash == self->own.hash;
      if (listed.innermost == NULL)
        break;
    }
  return listed;
}

static void
note_guess (Tracing *self, const TracingStep *step)
{
  sl_tally_add (&self->guessed, sl_file_place_get_offset (step->place));
}

static Open *
find_parent (Tracing *self, const TracingStep *step)
{
  Listed listed = find_listed (self, step);

  if (listed.is_guess)
    note_guess (self, step);
  return listed.innermost;
}

static Open *
find_created (Tracing *self, const TracingStep *step)
{
  return tracing_index_find_likeliest (self->index, &self->own, scope_of (ANYWHERE, 0), step->thread, &(gboolean){ 0 });
}

static void
move_under (Tracing *self, Open *span, Open *parent)
{
  TracingEntry *entry = &span->entries[UNDER_PARENT];
  Open *old = span->parent;

  for (const Open *ancestor = parent; ancestor != NULL; ancestor = ancestor->parent)
    if (ancestor == span)
      return;
  tracing_index_move (self->index, entry, scope_of (UNDER_PARENT, id_of (old)), scope_of (UNDER_PARENT, id_of (parent)),
                      span);
  span->parent = parent;
  span->sort_record.parent = id_of (parent);
  if (parent != NULL)
    parent->n_holds++;
  release (self, old);
}

/* A `new` line lists the thread's current span, which an explicit `parent:` overrides. Only `enter` lines list the true
 * ancestors. */
static Open *
enter_listed (Tracing *self, const TracingStep *step, Listed listed)
{
  Open *span = listed.innermost;

  if (span->was_entered && self->just_created.at[step->thread] != 0)
    {
      Open *fresh = find_created (self, step);

      span = id_of (fresh) == self->just_created.at[step->thread] ? fresh : span;
    }
  if (!span->was_entered && span->is_created && span->parent != listed.around && !listed.is_guess)
    move_under (self, span, listed.around);
  span->was_entered = TRUE;
  return span;
}

guint64
tracing_find_current (Tracing *self, const TracingStep *step)
{
  Listed listed = find_listed (self, step);

  if (step->line.span.type == SL_JSON_OBJECT && !listed.ends_with_own)
    return id_of (find_mentioned (self, step, &step->line.span, NULL, &listed.is_guess));
  return id_of (step->verb == TRACING_ENTER && listed.innermost != NULL ? enter_listed (self, step, listed)
                                                                        : listed.innermost);
}

/* An event's `spans` ends with its `span`. A true `new` or `exit` does so only in a recursion, and has its span's
 * callsite, as a true `enter` has. */
gboolean
tracing_is_logged_word (Tracing *self, const TracingStep *step)
{
  SlJsonValue entry, last = { 0 };

  if (step->site.has_closed)
    return FALSE;
  for (SlJson json = sl_json_inside (&step->line.spans, SL_JSON_ARRAY); sl_json_next_element (&json, &entry);)
    last = entry;
  tracing_mention_read (&self->other, &last, self->replaced);
  if (last.type != SL_JSON_OBJECT || self->other.hash != self->own.hash)
    return FALSE;
  if (tracing_index_find_nearest (self->index, &self->own, scope_of (BY_CLOSE, step->site.callsite), step->time)
      != NULL)
    return FALSE;
  return step->verb == TRACING_NEW || find_created (self, step) != NULL;
}

/* Lines */

guint64
tracing_create (Tracing *self, const TracingStep *step)
{
  Open *span = open_new (self, step, &step->line.span, find_parent (self, step));

  span->is_created = TRUE;
  file (self, span, &self->own, step);
  return span->sort_record.id;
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
  if (span->sort_record.key.time < start - LEAST_SLACK - (step->time - start) / 50)
    note_guess (self, step);
  unfile (self, span);
  return span;
}

/* The suspect is cleared if a close of its own comes after all. */
static void
suspect_replacement (Tracing *self, const TracingStep *step, gint64 start)
{
  for (GList *link = self->open.head; !self->finds_by_time && link != NULL; link = link->next)
    if (((Open *) link->data)->is_created)
      file_by_time (self, link->data);
  self->finds_by_time = TRUE;
  tracing_index_learn (self->index, &any_span);

  Open *span = tracing_index_find_nearest (self->index, &any_span, scope_of (BY_TIME, step->site.callsite), start);

  if (span == NULL || ABS (span->sort_record.time.from - start) > LEAST_SLACK + (step->time - start) / 100)
    return;
  self->n_suspects += span->suspected_close == 0;
  span->suspected_close = sl_json_stream_get_place (&self->stream, &step->line.span);
}

static void
read_mention_at (Tracing *self, SlFilePlace place, TracingMention *mention)
{
  g_autofree char *text = sl_json_stream_read_place (&self->stream, place);
  SlJsonValue object = { text, (guint32) sl_file_place_get_size (place),
                         text != NULL ? SL_JSON_OBJECT : SL_JSON_ABSENT };

  tracing_mention_read (mention, &object, self->replaced);
}

gboolean
tracing_learn_replaced (Tracing *self)
{
  guint n_known = self->replaced->len;

  for (GList *link = self->open.head; self->n_suspects > 0 && link != NULL; link = link->next)
    {
      const Open *span = link->data;

      if (span->suspected_close == 0)
        continue;
      read_mention_at (self, span->sort_record.key.place, &self->own);
      read_mention_at (self, span->suspected_close, &self->other);
      tracing_mention_compare (&self->own, &self->other, self->replaced);
    }
  return self->replaced->len > n_known;
}

guint64
tracing_close (Tracing *self, const TracingStep *step)
{
  gint64 start = step->time - step->busy_ns - step->idle_ns;
  Open *span = tracing_index_find_nearest (self->index, &self->own, scope_of (BY_CLOSE, step->site.callsite), start);

  if (span == NULL && self->may_learn && self->n_lines[TRACING_NEW] > 0)
    suspect_replacement (self, step, start);

  if (span == NULL)
    span = take_uncreated (self, step, start);
  else
    {
      unfile (self, span);
      gint64 told = step->time - start, seen = step->time - span->sort_record.time.from;
      gboolean are_coarse = step->time % COARSE_STAMP == 0 && span->sort_record.time.from % COARSE_STAMP == 0;

      if (seen >= 0 && !(are_coarse && ABS (seen - told) > told / 100))
        start = span->sort_record.time.from;
      else
        sl_tally_add (seen < 0 ? &self->stepped : &self->coarse, sl_file_place_get_offset (step->place));
    }

  guint64 id = span->sort_record.id;
  span->sort_record.key.place = sl_json_stream_get_place (&self->stream, &step->line.span);
  span->sort_record.time = (SlRange){ start, step->time };
  span->sort_record.busy_ns = MIN (step->busy_ns, step->time - start);
  span->sort_record.callsite = step->site.callsite;
  span->sort_record.flags = SL_SPAN_TELLS_BUSY;
  include (span, start, step->time);
  sl_range_include (&self->time, start, start);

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
      span->sort_record.flags = span->is_created ? SL_SPAN_NO_END : SL_SPAN_INCOMPLETE;
      if (span->is_created)
        {
          span->sort_record.time.to = span->sort_record.reach = self->time.to;
          sl_tally_add (&self->unclosed, sl_file_place_get_offset (span->sort_record.key.place));
        }
      else if (span->has_children && self->n_lines[TRACING_CLOSE] > 0)
        sl_tally_add (&self->orphaned, sl_file_place_get_offset (span->sort_record.key.place));
      release (self, span);
    }
}
