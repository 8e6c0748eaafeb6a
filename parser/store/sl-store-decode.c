/* The way from a record in the table to a linked segment, and the cache in front of it. */

#include "store/link/sl-context.h"
#include "store/sl-sampled-calls.h"
#include "store/sl-store-private.h"

/* In bytes, with its share of its track. */
#define OPEN_SPAN_COST 160

SlDecoder *
sl_decoder_new (SlStore *store)
{
  SlDecoder *self = g_new0 (SlDecoder, 1);

  self->builder = sl_builder_new (store->options.kinds, store->options.label_keys);
  return self;
}

/* One that a reducer has kept goes to the store, so that whichever decoder next needs one can use it again. */
SlSegment *
sl_decoder_lend_segment (SlDecoder *self, SlStore *store)
{
  if (self->segment != NULL && self->segment->n_keepers == 0)
    return self->segment;

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&store->lock);
  GPtrArray *kept = store->kept_segments;

  if (self->segment != NULL)
    g_ptr_array_add (kept, self->segment);
  for (guint i = 0; i < kept->len; i++)
    if (((SlSegment *) kept->pdata[i])->n_keepers == 0)
      return self->segment = g_ptr_array_steal_index_fast (kept, i);
  return self->segment = sl_segment_new (store->format->track_types);
}

void
sl_decoder_free (SlDecoder *self, SlStore *store)
{
  if (self->workspace != NULL)
    store->format->decoder->free_workspace (self->workspace);
  sl_builder_free (self->builder);
  g_clear_pointer (&self->segment, sl_segment_unref);
  g_free (self);
}

void
sl_store_reset_segment (SlStore *self, SlSegment *segment, guint index)
{
  sl_segment_reset (segment, index);

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  const SlSubtraceReader *reader = sl_store_reader_at (self, self->records.at[index].subtrace);

  segment->subtrace = reader->index;
  segment->first_index = reader->about.first_segment;
  segment->file = reader->about.name;
}

static GArray *
read_stack (gpointer self, const SlSpan *span, GError **error)
{
  return sl_store_read_stack (self, span, error);
}

static gboolean
decode (SlStore *self, SlDecoder *decoder, guint index, SlSegment *segment, GError **error)
{
  g_auto (SlOpenPart) open = { 0 };

  sl_store_reset_segment (self, segment, index);
  segment->read_stack = read_stack;
  segment->store = self;
  if (sl_store_get_record (self, index).closes)
    {
      /* It needs no workspace, and may be the largest segment of all. */
      g_clear_pointer (&decoder->workspace, self->format->decoder->free_workspace);
      return TRUE;
    }
  if (!sl_store_open_part (self, index, &open, error))
    return FALSE;

  sl_builder_skip (decoder->builder, decoder->skips ? self->format->decoder->skippable_kinds : 0);
  sl_builder_start (decoder->builder, segment);
  gboolean decoded = self->format->decoder->decode (&open.input, decoder->builder, &decoder->workspace, error);
  sl_builder_finish (decoder->builder);
  return decoded;
}

static guint32
shape_of (const SlSegment *segment, guint skipped)
{
  guint32 shape = (segment->tracks.len * 31 + segment->callsites->len) * 31 + segment->labels->len;

  for (SlKind kind = 0; kind < SL_N_KINDS; kind++)
    if (!(skipped & SL_KIND_BIT (kind)))
      shape = shape * 1000003 + segment->spans[kind].len;
  SL_VEC_FOREACH (edge, &segment->edges)
    if (!(skipped & SL_KIND_BIT (edge->kind)))
      shape = shape * 31 + edge->index;
  SL_VEC_FOREACH (edge, &segment->async_edges)
    shape = shape * 31 + (guint32) edge->keys[0] + edge->type;
  return shape;
}

void
sl_store_share_budget (SlStore *self)
{
  guint64 decoders = self->passes.length > 0 ? self->max_decoders * SL_DECODER_FACTOR * self->options.segment_size : 0;
  /* One that builds states or every kind of span takes about twice as much, and the cache has a decoder of its own. */
  if (self->options.kinds == self->format->kinds || (self->options.kinds & SL_KIND_BIT (SL_KIND_STATE)))
    decoders *= 2;

  guint64 others = decoders + (self->passes.length > 0 ? self->n_open_spans * OPEN_SPAN_COST : 0);

  sl_lru_cache_set_budget (self->cache, self->memory - MIN (others, self->memory / 4 * 3));
}

static void
publish (SlStore *self, const SlSegment *segment, const SlRecord *record, const SlLinked *linked)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  SlSubtrace *about = &sl_store_reader_at (self, segment->subtrace)->about;

  self->records.at[segment->index] = *record;
  sl_range_include (&self->linked_time, segment->time.from, segment->time.to);
  self->revision += linked->revises ? 1 : 0;
  self->status.n_tracks += linked->n_new_tracks;
  about->n_processors = MAX (about->n_processors, segment->n_processors);
  self->status.n_linked++;
  /* The spans of a closing segment take as much again, until its pass ends. */
  self->n_open_spans = MAX (sl_link_count_open (self->link), record->closes ? self->n_open_spans : 0);
  sl_store_share_budget (self);
  SL_VEC_FOREACH (diagnostic, &self->link_diagnostics)
    sl_diagnostics_add (&self->diagnostics, diagnostic->type, diagnostic->count, diagnostic->first_time);
  self->link_diagnostics.len = 0;
  g_cond_broadcast (&self->changed);
}

/* The link has moved on and cannot go back, so nothing later can be linked. */
static void
break_link (SlStore *self, const GError *error)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  g_clear_error (&self->failure);
  self->failure = g_error_copy (error);
  self->is_link_broken = TRUE;
  g_cond_broadcast (&self->changed);
}

static GBytes *
link_segment (SlStore *self, const SlSegment *segment, GError **error)
{
  SlRecord record = sl_store_get_record (self, segment->index);
  if (segment->index == segment->first_index)
    {
      self->link_end = sl_store_reader_at (self, segment->subtrace)->about.offset;
      sl_rows_begin_subtrace (self->rows, segment->subtrace, segment->file);
    }

  gint64 end = self->link_end = MAX (self->link_end, segment->time.to);
  SlLinked linked = record.closes ? sl_link_close (self->link, segment, end)
                                  : sl_link_add (self->link, segment, record.info.time.from);
  g_autoptr (GBytes) context = linked.context;
  g_autoptr (GError) failure = NULL;

  sl_lost_events_add (self->lost_events, segment, &self->link_diagnostics);
  SL_VEC_FOREACH (symbol, &segment->symbols)
    {
      const SlDiagnosticType *diagnostic =
          sl_symbols_add (sl_store_reader_at (self, segment->subtrace)->symbols, symbol);

      if (diagnostic != NULL)
        sl_diagnostics_add (&self->link_diagnostics, diagnostic, 1, segment->time.from);
    }

  record.info.time = record.closes ? (SlRange){ end, end } : segment->time;
  record.starts = linked.starts;
  record.shape = shape_of (segment, 0);
  record.skipped_shape = shape_of (segment, self->format->decoder->skippable_kinds);
  record.n_tracks = segment->tracks.len;
  record.n_callsites = segment->callsites->len;
  if (sl_link_count_open (self->link) > SL_MAX_OPEN_SPANS)
    sl_set_open_spans_error (&failure);
  else if (sl_block_file_append (self->index, g_bytes_get_data (context, NULL), g_bytes_get_size (context),
                                 &record.context, &failure))
    {
      publish (self, segment, &record, &linked);
      return g_steal_pointer (&context);
    }
  break_link (self, failure);
  g_propagate_error (error, g_steal_pointer (&failure));
  return NULL;
}

static gboolean
wait_for_turn (SlStore *self, guint index, GCancellable *cancellable, GError **error)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  while (self->status.n_linked < index && !self->is_link_broken)
    if (!sl_store_wait (self, cancellable, error))
      return FALSE;
  return TRUE;
}

/* The context counts on the tracks and callsites that were skipped at the end. */
static void
pad (SlSegment *segment, const SlRecord *record)
{
  while (segment->tracks.len < record->n_tracks)
    sl_segment_add_empty_track (segment, 0, 0);
  while (segment->callsites->len < record->n_callsites)
    g_ptr_array_add (segment->callsites, sl_callsite_ref (segment->callsites->pdata[0]));
}

static GBytes *
get_context (SlStore *self, SlSegment *segment, guint skipped, GError **error)
{
  if (segment->index >= sl_store_get_status (self).n_linked)
    {
      /* Whoever holds this lock alone changes what the link has published. */
      g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->link_lock);
      if (self->is_link_broken)
        {
          g_propagate_error (error, g_error_copy (self->failure));
          return NULL;
        }
      if (segment->index == self->status.n_linked)
        return link_segment (self, segment, error);
    }

  SlRecord record = sl_store_get_record (self, segment->index);
  if (skipped != 0)
    pad (segment, &record);
  if ((skipped != 0 ? record.skipped_shape : record.shape) != shape_of (segment, skipped))
    {
      sl_source_set_changed_error (error);
      return NULL;
    }
  return sl_block_file_read (self->index, &record.context, error);
}

static gboolean
load (SlStore *self, SlDecoder *decoder, guint index, SlSegment *segment, GCancellable *cancellable, GError **error)
{
  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return FALSE;
  if (self->loaded != NULL)
    {
      sl_store_reset_segment (self, segment, index);
      const SlSegmentSource *source = sl_store_reader_at (self, segment->subtrace)->loaded->segments;

      return source->load (source, segment, !decoder->skips_labels, error);
    }
  if (!decode (self, decoder, index, segment, error) || !wait_for_turn (self, index, cancellable, error))
    return FALSE;

  guint skipped = decoder->skips ? self->format->decoder->skippable_kinds : 0;
  g_autoptr (GBytes) context = get_context (self, segment, skipped, error);
  if (context == NULL)
    return FALSE;
  /* The format may have required a kind after all. A closing segment cannot know, and its regions may need tasks. */
  sl_context_apply (context, segment,
                    skipped
                        & ~(sl_store_get_record (self, index).closes ? SL_KIND_BIT (SL_KIND_TASK)
                                                                     : sl_builder_get_kinds (decoder->builder)));
  sl_late_parents_apply (self->late_parents, segment);
  sl_requests_add (segment, self->corrections);
  segment->time = sl_store_get_segment_time (self, index);
  return TRUE;
}

gboolean
sl_store_knows_names (SlStore *self)
{
  return !self->format->has_late_symbols || sl_store_get_status (self).is_linked;
}

gboolean
sl_store_load (SlStore *self, SlDecoder *decoder, guint index, SlSegment *segment, GCancellable *cancellable,
               GError **error)
{
  return load (self, decoder, index, segment, cancellable, error)
         && (!decoder->adds_sampled_calls || !sl_store_knows_names (self)
             || sl_sampled_calls_add (segment, self, error));
}

static guint64
segment_key (SlStore *self, guint index)
{
  SlCached what = sl_store_knows_names (self) ? SL_CACHED_SEGMENT : SL_CACHED_UNNAMED_SEGMENT;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  return sl_cache_key (what, self->revision, index);
}

SlSegment *
sl_store_get_cached_segment (SlStore *self, guint index)
{
  SlSegment *resident = sl_store_get_record (self, index).resident;

  return resident != NULL ? sl_segment_ref (resident) : sl_lru_cache_get (self->cache, segment_key (self, index));
}

gboolean
sl_store_get_segment_state (SlStore *self, guint index, SlSegmentState *state)
{
  SlRecord record = sl_store_get_record (self, index), before = sl_store_get_record (self, MAX (index, 1) - 1);
  gboolean begins_unit = index == 0 || before.closes || before.info.unit != record.info.unit;

  *state = (SlSegmentState){ record.info.time, begins_unit, begins_unit && record.info.follows_flush,
                             sl_lru_cache_has (self->cache, segment_key (self, index))
                                 || sl_lru_cache_has (self->cache, sl_cache_key (SL_CACHED_GUESS, 0, index)) };
  return self->loaded == NULL && !record.closes && !sl_range_is_empty (record.info.time);
}

GArray *
sl_store_dup_segment_states (SlStore *self)
{
  GArray *states = g_array_new (FALSE, FALSE, sizeof (SlSegmentState));
  SlSegmentState state;

  for (guint index = 0, n_segments = sl_store_get_status (self).n_segments; index < n_segments; index++)
    if (sl_store_get_segment_state (self, index, &state))
      g_array_append_val (states, state);
  return states;
}

/* With no context, a span that crosses an edge is drawn up to that edge. */
static void
stop_at_edges (SlSegment *segment)
{
  for (SlKind kind = 0; kind < SL_N_KINDS; kind++)
    SL_VEC_FOREACH (span, &segment->spans[kind])
      {
        if (span->flags & SL_SPAN_NO_START)
          span->start = MIN (span->start, segment->time.from);
        if (!(span->flags & SL_SPAN_ENDS_HERE))
          span->end = MAX (span->start, segment->time.to);
        span->flags |= SL_SPAN_ENDS_HERE;
      }
  sl_segment_index_strays (segment);
}

static gboolean
guess (SlStore *self, SlDecoder *decoder, guint index, SlSegment *segment, GCancellable *cancellable, GError **error)
{
  if (g_cancellable_set_error_if_cancelled (cancellable, error) || !decode (self, decoder, index, segment, error))
    return FALSE;

  g_mutex_lock (&self->link_lock);
  g_autoptr (GBytes) context = sl_link_guess (self->link, segment);
  g_mutex_unlock (&self->link_lock);
  sl_context_apply (context, segment, 0);
  sl_requests_add (segment, self->corrections);
  stop_at_edges (segment);
  return TRUE;
}

static SlSegment *
get_through_cache (SlStore *self, guint index, gboolean is_guess, GCancellable *cancellable, GError **error)
{
  guint64 key = is_guess ? sl_cache_key (SL_CACHED_GUESS, 0, index) : segment_key (self, index);
  g_autoptr (SlSegment) segment =
      is_guess ? sl_lru_cache_get (self->cache, key) : sl_store_get_cached_segment (self, index);
  if (segment != NULL)
    return g_steal_pointer (&segment);

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->cache_decoder_lock);
  if ((segment = sl_lru_cache_get (self->cache, key)) != NULL)
    return g_steal_pointer (&segment);

  segment = sl_segment_new (self->format->track_types);
  if (!(is_guess ? guess : sl_store_load) (self, self->cache_decoder, index, segment, cancellable, error))
    return NULL;
  sl_lru_cache_put (self->cache, key, segment, (GDestroyNotify) sl_segment_clear, sl_segment_trim (segment));
  g_mutex_lock (&self->lock);
  self->status.n_decoded++;
  g_mutex_unlock (&self->lock);
  return g_steal_pointer (&segment);
}

SlSegment *
sl_store_get_segment (SlStore *self, guint index, GCancellable *cancellable, GError **error)
{
  g_return_val_if_fail (index < sl_store_get_status (self).n_linked, NULL);
  return get_through_cache (self, index, FALSE, cancellable, error);
}

SlSegment *
sl_store_guess_segment (SlStore *self, guint index, GCancellable *cancellable, GError **error)
{
  return get_through_cache (self, index, TRUE, cancellable, error);
}

SlSegment *
sl_store_peek_open (SlStore *self, const guint32 *rows, guint n_rows)
{
  SlSegment *segment = sl_segment_new (self->format->track_types);
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->link_lock);
  g_autoptr (GBytes) context = sl_link_peek (self->link, segment, rows, n_rows, self->link_end);

  sl_context_apply (context, segment, 0);
  return segment;
}
