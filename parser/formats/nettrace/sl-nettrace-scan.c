/* Walks the blocks' headers, finds the units, and cuts the large ones by time. */

#include <glib/gi18n-lib.h>

#include "formats/nettrace/sl-nettrace-private.h"
#include "text/sl-humanize.h"

/* A block is read by every segment that its time touches. Segments grow until that is no more than so many, on
 * average. */
#define MOST_READINGS 32
/* They may double to get below this. */
#define FEW_READINGS 2

typedef struct
{
  SlRange time;
  guint32 size;
} Events;

/* Some of a block's bytes, taken to lie at one time. */
typedef struct
{
  gint64 time;
  guint32 size;
} Weight;

typedef struct
{
  NtTrace *trace;
  SlScanner *scanner;
  NtBuffer buffer;
  gboolean knows_version;
  guint64 epochs[NT_N_SUBJECTS];
  guint64 n_faulty;

  /* The open unit. */
  SlSegmentInfo info;
  NtPiece piece;
  guint64 last_point_start;
  guint64 last_point; /* the end of the last sequence point after its events, or 0 */
  guint n_blocks;     /* since the last sequence point */
  SL_VEC (Events) events;
  SL_VEC (Weight) weights;
  SL_VEC (gint64) cuts; /* the first times of its segments but the first */
} Scan;

static void
scan_clear (Scan *self)
{
  sl_vec_clear (&self->buffer);
  sl_vec_clear (&self->events);
  sl_vec_clear (&self->weights);
  sl_vec_clear (&self->cuts);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Scan, scan_clear)

/* Cutting */

static int
compare_weights (const void *a, const void *b)
{
  return SL_COMPARE (((const Weight *) a)->time, ((const Weight *) b)->time);
}

/* A block is spread evenly over its time: the threads' blocks all begin at about the same moment. Returns the bytes of
 * all. */
static guint64
weigh (Scan *self, guint64 grain)
{
  guint64 total = 0;

  self->weights.len = 0;
  SL_VEC_FOREACH (block, &self->events)
    {
      gint64 n_grains = (gint64) MIN (block->size / grain, 64) + 1;

      for (gint64 i = 0; i < n_grains; i++)
        *sl_vec_push (&self->weights) =
            (Weight){ block->time.from + (block->time.to - block->time.from) / (2 * n_grains) * (2 * i + 1),
                      (guint32) (block->size / n_grains) };
      total += block->size;
    }
  sl_vec_sort (&self->weights, compare_weights);
  return total;
}

static void
place_cuts (Scan *self, guint64 share)
{
  guint64 size = 0;

  self->cuts.len = 0;
  SL_VEC_FOREACH (weight, &self->weights)
    {
      if (size >= share && weight->time > weight[-1].time)
        {
          *sl_vec_push (&self->cuts) = weight->time;
          size = 0;
        }
      size += weight->size;
    }
}

static guint
find_piece (const Scan *self, gint64 time)
{
  guint low = 0;

  for (guint high = self->cuts.len; low < high;)
    if (self->cuts.at[(low + high) / 2] > time)
      high = (low + high) / 2;
    else
      low = (low + high) / 2 + 1;
  return low;
}

static guint64
count_bytes_read (const Scan *self)
{
  guint64 total = 0;

  SL_VEC_FOREACH (block, &self->events)
    total += (guint64) block->size * (find_piece (self, block->time.to) - find_piece (self, block->time.from) + 1);
  return total;
}

/* An event takes fewer bytes than one of Go, and more memory, so segments are half the usual size. */
static void
cut (Scan *self)
{
  guint64 target = MAX (self->scanner->segment_size / 2, 4), n_pieces = (self->info.size + target / 2) / target;

  self->cuts.len = 0;
  if (n_pieces < 2)
    return;

  guint64 total = weigh (self, target / 128 + 1), share = total / n_pieces + 1;

  place_cuts (self, share);
  for (guint64 most = self->info.unit > 0 ? FEW_READINGS : MOST_READINGS; count_bytes_read (self) > most * total;
       most = MOST_READINGS)
    place_cuts (self, share *= 2);
}

static void
close_unit (Scan *self, guint64 end)
{
  SlSegmentInfo info = self->info;

  info.size = self->info.size = end - info.offset;
  cut (self);
  for (guint i = 0; i <= self->cuts.len; i++)
    {
      self->piece.time = (SlRange){ i > 0 ? self->cuts.at[i - 1] : SL_RANGE_ALL.from,
                                    i < self->cuts.len ? self->cuts.at[i] - 1 : SL_RANGE_ALL.to };
      info.time =
          (SlRange){ MAX (self->piece.time.from, self->info.time.from), MIN (self->piece.time.to, self->info.time.to) };
      info.progress = end - info.size / (self->cuts.len + 1) * (self->cuts.len - i);
      memcpy (info.details, &self->piece, sizeof self->piece);
      self->scanner->add_segment (self->scanner, &info);
    }
  self->info = (SlSegmentInfo){ .unit = info.unit + 1, .offset = end };
  self->piece.previous_point = self->last_point_start;
  self->events.len = 0;
  self->last_point = 0;
}

/* Blocks */

static void
add_events (Scan *self, const NtBlock *block)
{
  if (self->last_point != 0)
    close_unit (self, self->last_point);
  if (self->events.len == 0)
    {
      memcpy (self->piece.epochs, self->epochs, sizeof self->epochs);
      self->info.time = SL_RANGE_EMPTY;
    }
  self->info.follows_flush = self->info.unit > 0 && self->piece.epochs[NT_METADATA] >= self->info.offset;
  sl_range_include (&self->info.time, block->time.from, block->time.to);
  *sl_vec_push (&self->events) = (Events){ block->time, block->size };
}

static void
add_sequence_point (Scan *self, const NtBlock *block, guint64 start, guint64 end)
{
  for (NtSubject subject = 0; subject < NT_N_SUBJECTS; subject++)
    if (block->point.flushes & 1u << subject)
      self->epochs[subject] = end;
  self->last_point = self->events.len > 0 ? end : 0;
  self->last_point_start = start;
  self->n_blocks = 0;
}

/* Only its metadata tells version 5 from version 4. */
static gboolean
look_for_tags (Scan *self, const NtBlock *block, GError **error)
{
  const NtHeader *header = &self->trace->header;
  SlCursor body;

  if (!nt_block_load (header, block, &self->buffer, &body, error))
    return FALSE;
  for (NtRows rows = nt_rows_open (header, body); !self->knows_version && nt_rows_next (&rows);)
    {
      NtType *type = nt_type_parse (header, sl_cursor (rows.row.payload, rows.row.size));

      self->knows_version = type->has_tags != 0;
      g_atomic_rc_box_release (type);
    }
  if (self->knows_version)
    self->scanner->set_version (self->scanner, "5");
  return TRUE;
}

static gboolean
add_block (Scan *self, const NtBlock *block, guint64 start, guint64 end, GError **error)
{
  if (++self->n_blocks > NT_MAX_BLOCKS)
    return SL_FAIL (error, SL_ERROR_LIMIT,
                    _ ("More than %s blocks lie between two sequence points, which is the limit. Have the writer add "
                       "sequence points."),
                    sl_humanize_count (NT_MAX_BLOCKS).text);
  nt_catalogue_add (self->trace->catalogue, block, start, end);
  self->n_faulty += block->kind == NT_BLOCK_FAULTY;
  if (block->kind == NT_BLOCK_EVENTS)
    add_events (self, block);
  else if (block->kind == NT_BLOCK_SEQUENCE)
    add_sequence_point (self, block, start, end);
  return block->kind != NT_BLOCK_METADATA || self->knows_version || look_for_tags (self, block, error);
}

static void
tell_facts (const NtHeader *header, SlScanner *scanner)
{
  g_autofree char *clock = g_strdup_printf (_ ("%s ticks a second"), sl_humanize_count (header->frequency).text);

  scanner->set_wall_clock (scanner, header->wall_clock);
  scanner->add_fact (scanner, _ ("Clock"), clock);
  scanner->add_fact (scanner, _ ("Pointers"), header->pointer_size == 4 ? _ ("32 bits") : _ ("64 bits"));
  for (guint i = 0; i < header->facts->len; i += 2)
    scanner->add_fact (scanner, header->facts->pdata[i], header->facts->pdata[i + 1]);
}

/* @end is that of the last whole block. */
static void
finish (Scan *self, NtRead result, guint64 end, gboolean has_more)
{
  g_autofree char *message = NULL;

  if (self->events.len > 0)
    close_unit (self, end);
  if (result == NT_READ_CUT)
    message =
        g_strdup_printf (_ ("The trace is cut off after byte %s. Later events are lost, and with them any symbols that "
                            "were to come at its end. Spans that were open there count as incomplete."),
                         sl_humanize_count (end).text);
  else if (result == NT_READ_DAMAGED)
    message = g_strdup_printf (
        _ ("The trace is damaged at byte %s. Nothing marks where a later block begins, so all that follows is lost."),
        sl_humanize_count (end).text);
  else if (has_more)
    message = g_strdup_printf (
        _ ("The trace ends at byte %s, but the file goes on, and the rest was not read. If several traces were joined, "
           "open each by itself."),
        sl_humanize_count (end).text);
  else if (self->info.unit == 0 && self->n_faulty > 0)
    message = g_strdup (_ ("The trace has damaged blocks, and no events outside them."));
  if (message != NULL)
    self->scanner->add_loss (self->scanner, message, result != NT_READ_OK);
}

gboolean
nt_scan (SlSource *source, SlScanner *scanner, GCancellable *cancellable, GError **error)
{
  NtTrace *trace = scanner->shared;
  guint64 first = trace->header.first_block;
  g_auto (Scan) self = { .trace = trace,
                         .scanner = scanner,
                         .knows_version = trace->header.is_version_6,
                         .epochs = { first, first },
                         .info.offset = first };
  NtWalk walk = { &trace->header, first, cancellable };

  trace->header.offset = scanner->offset;
  tell_facts (&trace->header, scanner);
  for (;;)
    {
      guint64 start = walk.offset;
      NtBlock block;
      NtRead result = nt_walk_next (&walk, &block, error);
      guint8 next;

      if (result == NT_READ_FAILED)
        return FALSE;
      if (result != NT_READ_OK || block.kind == NT_BLOCK_END)
        {
          gssize n_more = result == NT_READ_OK ? sl_source_read (source, walk.offset, &next, 1, cancellable, error) : 0;

          finish (&self, result, start, n_more > 0);
          return n_more >= 0;
        }
      if (!add_block (&self, &block, start, walk.offset, error))
        return FALSE;
      /* The next events may be long in coming. */
      if (source->is_live && self.last_point != 0 && walk.n_held == 1)
        close_unit (&self, self.last_point);
    }
}
