/* Finds the whole generations, and reports the bytes between them as lost. */

#include <glib/gi18n-lib.h>

#include "formats/go/sl-go-cut.h"
#include "formats/go/sl-go-sample-period.h"
#include "formats/go/sl-go-walk.h"
#include "text/sl-humanize.h"

/* From this version on, a mark ends each generation. So it does in the translation of an old trace. */
#define MARKED_VERSION 26
/* Of a real program, 256 GB in one second. */
#define MAX_BATCHES (1u << 22)

typedef struct
{
  SlSource *source;
  SlScanner *scanner;
  GCancellable *cancellable;
  gboolean is_marked;
  GoGeneration open;
  gboolean open_is_suspect; /* it follows damage, and may lack its beginning */
  guint n_whole;
  guint64 last_number; /* of the last whole generation */
  guint64 last_end;
  GoClock clock;
  GoSampleTimes samples;
  guint n_judged_samples;
} Scan;

static void
scan_clear (Scan *self)
{
  sl_vec_clear (&self->open.weights);
  sl_vec_clear (&self->samples);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Scan, scan_clear)

static gboolean
read_sync (Scan *self, const GoBatch *batch, GError **error)
{
  guint8 bytes[3 + 5 * SL_VARINT_MAX];
  gsize size = MIN (batch->size, sizeof bytes);

  if (!sl_source_read_exactly (self->source, batch->offset, bytes, size, error))
    return FALSE;

  for (SlCursor cursor = sl_cursor (bytes, size); sl_cursor_left (&cursor) > 0;)
    {
      guint8 type = sl_cursor_byte (&cursor);
      if (type == GO_FREQUENCY)
        self->open.frequency = sl_cursor_varint (&cursor);
      else if (type == GO_CLOCK_SNAPSHOT)
        {
          self->open.wall_ticks = batch->ticks + sl_cursor_varint (&cursor);
          sl_cursor_varint (&cursor); /* the monotonic clock */
          guint64 seconds = sl_cursor_varint (&cursor), ns = sl_cursor_varint (&cursor);
          if (!cursor.failed && seconds <= G_MAXUINT32 && ns < 1000000000)
            self->open.wall_ns = (gint64) (seconds * 1000000000 + ns);
        }
      else if (type != GO_SYNC)
        break;
    }
  return TRUE;
}

static gboolean
add_batch (Scan *self, guint64 offset, const GoBatch *batch, GError **error)
{
  GoGeneration *open = &self->open;

  if (open->number == 0)
    *open = (GoGeneration){ .number = batch->generation,
                            .offset = offset,
                            .weights = { open->weights.at, 0, open->weights.capacity } };
  open->end = batch->offset + batch->size;
  open->last_ticks = MAX (open->last_ticks, batch->ticks);

  if (open->weights.len == MAX_BATCHES)
    return SL_FAIL (error, SL_ERROR_LIMIT,
                    _ ("A generation has more than %s batches, which is the limit. No Go program writes such a trace."),
                    sl_humanize_count (MAX_BATCHES).text);
  if (go_batch_has_events (batch))
    *sl_vec_push (&open->weights) = (GoWeight){ batch->ticks, batch->thread, batch->size };
  else if (batch->type == GO_BATCH && (batch->content == GO_FREQUENCY || batch->content == GO_SYNC))
    return read_sync (self, batch, error);
  else if (batch->type == GO_BATCH && batch->size > 0 && batch->content == GO_CPU_SAMPLES)
    return go_sample_times_read (&self->samples, self->source, batch, error);
  return TRUE;
}

static gboolean
has_rows (const GoRows *rows, guint mask, const GoEvent *event)
{
  for (guint i = 0; mask != 0; i++, mask >>= 1)
    if ((mask & 1) && event->args[i] != 0 && go_rows_find (rows, event->args[i]) == NULL)
      return FALSE;
  return TRUE;
}

/* The tables come last, so a generation that holds all that its events refer to has not been cut. */
static gboolean
check_references (Scan *self, gboolean *is_whole, GError **error)
{
  g_autoptr (GoTables) tables =
      go_tables_load (self->source, self->open.offset, self->open.end - self->open.offset, error);
  if (tables == NULL || !go_tables_check_stacks (tables, is_whole, error))
    return FALSE;

  GoWalk *walk = go_walk_new (tables, 0, G_MAXUINT64);
  GoEvent event = { 0 };
  while (*is_whole && go_walk_next (walk, &event))
    {
      const GoEventSpec *spec = &go_event_specs[event.type];
      *is_whole =
          has_rows (&tables->strings, spec->strings, &event) && has_rows (&tables->stacks, spec->stacks, &event);
    }
  return go_walk_finish (walk, error);
}

/* Where the tick rate changes, time goes on from where the old rate left it. */
static void
set_clock (Scan *self)
{
  const GoGeneration *open = &self->open;
  guint64 first = open->weights.len > 0 ? open->weights.at[0].ticks : open->last_ticks;
  double ns_per_tick = 1e9 / (double) open->frequency;

  if (self->n_whole == 0 || ns_per_tick != self->clock.ns_per_tick)
    self->clock =
        go_clock (first, self->n_whole == 0 ? self->scanner->offset : go_clock_ns (&self->clock, first), ns_per_tick);
  if (self->n_whole == 0 && open->wall_ns != 0)
    self->scanner->set_wall_clock (
        self->scanner, open->wall_ns - (go_clock_ns (&self->clock, open->wall_ticks) - self->scanner->offset));
}

static void
report_gap (Scan *self)
{
  const GoGeneration *open = &self->open;
  g_autofree char *message = NULL;

  if (open->offset > self->last_end)
    message = g_strdup_printf (_ ("Bytes %s to %s are damaged, or belong to a generation that is, and were left out. "
                                  "Spans that were open there count as incomplete."),
                               sl_humanize_count (self->last_end).text, sl_humanize_count (open->offset).text);
  else if (self->n_whole > 0 && open->number != self->last_number + 1)
    message =
        g_strdup_printf (_ ("Generations are missing at byte %s. Spans that were open there count as incomplete."),
                         sl_humanize_count (open->offset).text);
  if (message != NULL)
    self->scanner->add_loss (self->scanner, message, FALSE);
}

static void
tell_sample_period (Scan *self)
{
  if (self->samples.len > self->n_judged_samples)
    self->scanner->set_sample_period (self->scanner,
                                      go_sample_times_find_period (&self->samples, self->clock.ns_per_tick));
  self->n_judged_samples = self->samples.len;
}

/* Hands over the open generation if it is whole. @ended_well says that nothing suggests otherwise. */
static gboolean
close_generation (Scan *self, gboolean ended_well, GError **error)
{
  GoGeneration *open = &self->open;
  gboolean is_whole = open->number > self->last_number && open->frequency > 0 && (ended_well || !self->is_marked);

  if (is_whole && (!ended_well || self->open_is_suspect) && !check_references (self, &is_whole, error))
    return FALSE;
  if (is_whole)
    {
      go_generation_sort (open);
      set_clock (self);
      report_gap (self);
      if (self->source->is_live)
        tell_sample_period (self);
      go_generation_cut (open, self->n_whole++, &self->clock, self->scanner);
      self->last_number = open->number;
      self->last_end = open->end;
    }
  self->open_is_suspect = !is_whole;
  open->number = 0;
  return TRUE;
}

/* The runtime pads a batch's size to ten bytes, which events hardly ever imitate. Sets @offset to the next such
 * header, or to the end. */
static gboolean
find_next_batch (Scan *self, guint64 *offset, GError **error)
{
  guint8 bytes[16 * 1024];

  for (*offset += 1;;)
    {
      gssize got = sl_source_read (self->source, *offset, bytes, sizeof bytes, self->cancellable, error);
      if (got <= 0)
        return got == 0;

      gsize usable = (gsize) got < sizeof bytes ? (gsize) got : sizeof bytes - GO_MAX_BATCH_HEADER_SIZE;
      for (gsize i = 0; i < usable; i++, *offset += 1)
        {
          GoBatch batch;
          if (bytes[i] == GO_BATCH && go_batch_parse (bytes + i, (gsize) got - i, *offset, &batch) == GO_READ_OK
              && batch.has_padded_size)
            return TRUE;
        }
    }
}

/* Reading ends at the file's end, or at what seemed damage and is the header of another trace. */
static gboolean
finish (Scan *self, GoRead last_read, guint64 offset, const GoBatch *batch, GError **error)
{
  gboolean open_is_cut = last_read == GO_READ_CUT && batch->generation == self->open.number;
  gboolean next_has_begun = last_read == GO_READ_CUT && batch->generation == self->open.number + 1;

  gboolean is_joined = last_read == GO_READ_DAMAGED;

  if (!open_is_cut && !close_generation (self, next_has_begun && !self->is_marked, error))
    return FALSE;
  self->n_judged_samples = 0;
  if (self->n_whole > 0)
    tell_sample_period (self);
  if (is_joined)
    {
      g_autofree char *message = go_describe_joined (offset);

      self->scanner->add_loss (self->scanner, message, FALSE);
    }
  if ((last_read == GO_READ_END || is_joined) && self->last_end == offset)
    return TRUE;

  g_autofree char *message =
      self->n_whole == 0
          ? g_strdup (_ ("The trace is cut off or damaged before its first generation ends, so nothing in it can be "
                         "named or shown. Let the program call trace.Stop, or copy the file again."))
          : g_strdup_printf (_ ("The trace is cut off or damaged. Everything after byte %s is lost, because an "
                                "unfinished generation lacks its names."),
                             sl_humanize_count (self->last_end).text);
  self->scanner->add_loss (self->scanner, message, TRUE);
  return TRUE;
}

static gboolean
take_batch (Scan *self, guint64 offset, const GoBatch *batch, GError **error)
{
  if (batch->type == GO_END_OF_GENERATION)
    {
      self->open.end = batch->offset;
      return close_generation (self, TRUE, error);
    }
  if (self->open.number != 0 && batch->generation != self->open.number
      && !close_generation (self, !self->is_marked && batch->generation == self->open.number + 1, error))
    return FALSE;
  return add_batch (self, offset, batch, error);
}

gboolean
go_scan (SlSource *source, SlScanner *scanner, GCancellable *cancellable, GError **error)
{
  g_auto (Scan) self = { .source = source, .scanner = scanner, .cancellable = cancellable, .last_end = GO_HEADER_SIZE };
  guint minor = go_read_version (source, error);

  if (minor == 0)
    return FALSE;
  self.is_marked = minor >= MARKED_VERSION || minor < GO_FIRST_WITH_GENERATIONS;
  if (minor < GO_FIRST_WITH_GENERATIONS)
    scanner->add_fact (scanner, _ ("System calls"),
                       _ ("Before version 1.22, Go times only those that block. The others count as taking no time."));

  for (guint64 offset = GO_HEADER_SIZE;;)
    {
      GoBatch batch;
      GoRead result = go_batch_read (source, offset, &batch, cancellable, error);

      if (result == GO_READ_FAILED)
        return FALSE;
      if (result == GO_READ_END || result == GO_READ_CUT
          || (result == GO_READ_DAMAGED && go_is_header_at (source, offset)))
        return finish (&self, result, offset, &batch, error);
      if (result == GO_READ_DAMAGED || (batch.type == GO_END_OF_GENERATION && !self.is_marked))
        {
          if (!close_generation (&self, FALSE, error) || !find_next_batch (&self, &offset, error))
            return FALSE;
          self.open_is_suspect = TRUE;
          continue;
        }
      if (!take_batch (&self, offset, &batch, error))
        return FALSE;
      offset = batch.offset + batch.size;
    }
}
