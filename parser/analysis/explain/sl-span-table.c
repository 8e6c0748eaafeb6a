/* A segment's rows are written in the order of their keys' hashes, in chunks. A row is its key, its size, and its
 * spans. A span leaves out what it shares with the one before. */

#include "analysis/explain/sl-span-table.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "analysis/explain/sl-number-pairs.h"
#include "base/sl-ref-count.h"

#define CHUNK_SIZE ((gsize) 16 * 1024)
/* So many spans are decoded before any is used. A processor stalls if it copies fields that it has only just stored. */
#define BATCH_SIZE 64

/* In a span's first byte, above its flags of being incomplete. */
enum
{
  MATCHES = 1 << 2,
  HAS_TRACK = 1 << 3,
  HAS_CALLSITE = 1 << 4, /* and its depth. A row defines a callsite where it first uses it */
  HAS_ID = 1 << 5,
  HAS_BUSY = 1 << 6,
  HAS_INNER = 1 << 7,
};

typedef struct
{
  guint32 first_hash, last_hash;
  SlRange starts;
  SlBlock block;
} Chunk;

typedef SL_VEC (Chunk) Chunks;

struct _SlSpanTable
{
  SlStore *store;
  SlQuery *query;
  SlFilter *filter;
  char *key;
  Chunks chunks;
  SlBlockFile *file;
  SlReducerPlace place;
};

static void
table_clear (gpointer data)
{
  SlSpanTable *self = data;

  sl_store_unref (self->store);
  sl_query_unref (self->query);
  g_clear_pointer (&self->filter, sl_filter_unref);
  g_free (self->key);
  sl_vec_clear (&self->chunks);
  g_clear_pointer (&self->file, sl_block_file_unref);
}

SL_DEFINE_REF_COUNTED (SlSpanTable, sl_span_table, table_clear)

static guint32
hash_key (const char *key)
{
  return (guint32) XXH3_64bits (key, strlen (key));
}

/* Writing */

typedef struct
{
  SlReducer parent;
  SlSpanTable *table;
} TableReducer;

typedef struct
{
  char *key;
  guint32 hash;
  SL_VEC (guint32) spans; /* their indexes */
} Row;

typedef SL_VEC (Row) Rows;

typedef struct
{
  const SlSegment *segment;
  SlKind kind;
  SlFilterMatcher *matcher; /* or NULL */
  SlIdMap callsites;        /* to their numbers in the present row */
  GString *body;
  SlRange starts; /* of the present chunk */
} Writer;

static void
put_track (Writer *self, const SlTrack *track, const SlTrack *before)
{
  g_autofree char *name = track->title != 0 || track->named != NULL || self->segment->file != NULL
                              ? sl_segment_describe_track (self->segment, track)
                              : NULL;

  sl_put_pair (self->body, sl_zigzag ((gint64) (track->serial - before->serial)),
               sl_zigzag ((gint64) (track->id - before->id)));
  sl_put_pair (self->body, (guint32) (track->row + 1), (guint64) track->type << 1 | (name != NULL));
  if (name != NULL)
    sl_put_text (self->body, name);
}

static void
put_callsite (Writer *self, const SlSpan *span)
{
  guint32 *number = sl_id_map_put (&self->callsites, span->callsite);

  sl_put_signed (self->body, span->depth);
  sl_put_varint (self->body, *number != SL_NONE ? *number : self->callsites.len - 1);
  if (*number == SL_NONE)
    {
      *number = self->callsites.len - 1;
      sl_callsite_save (sl_segment_callsite (self->segment, span), self->body);
    }
}

static void
put_spans (Writer *self, const Row *row)
{
  const SlTrack *tracks = self->segment->tracks.at, *last_track = &(const SlTrack){ 0 };
  const SlSpan *last = &(const SlSpan){ .track = SL_NONE, .callsite = SL_NONE };

  sl_id_map_clear (&self->callsites);
  SL_VEC_FOREACH (index, &row->spans)
    {
      const SlSpan *span = &self->segment->spans[self->kind].at[*index];
      guint head = (span->flags & SL_SPAN_INCOMPLETE)
                   | (self->matcher != NULL && sl_filter_matcher_passes (self->matcher, span) ? MATCHES : 0)
                   | (span->track != last->track ? HAS_TRACK : 0)
                   | (span->callsite != last->callsite || span->depth != last->depth ? HAS_CALLSITE : 0)
                   | (self->kind == SL_KIND_TASK ? HAS_ID : 0) | (span->flags & SL_SPAN_TELLS_BUSY ? HAS_BUSY : 0)
                   | (span->inner_ns != 0 ? HAS_INNER : 0);

      g_string_append_c (self->body, (char) head);
      sl_put_pair (self->body, sl_zigzag (span->start - last->start), (guint64) sl_span_duration (span));
      if (head & HAS_TRACK)
        put_track (self, &tracks[span->track], last_track);
      if (head & HAS_CALLSITE)
        put_callsite (self, span);
      if (head & HAS_ID)
        sl_put_varint (self->body, span->id);
      if (head & HAS_BUSY)
        sl_put_signed (self->body, span->busy_ns);
      if (head & HAS_INNER)
        sl_put_signed (self->body, span->inner_ns);
      sl_range_include (&self->starts, span->start, span->start);
      last = span;
      last_track = &tracks[span->track];
    }
}

static gboolean
write_chunks (Writer *self, const Rows *rows, SlBlockFile *file, Chunks *chunks, GError **error)
{
  g_autoptr (GString) bytes = g_string_new (NULL);
  guint32 first_hash = 0;

  SL_VEC_FOREACH (row, rows)
    {
      if (bytes->len == 0)
        {
          first_hash = row->hash;
          self->starts = SL_RANGE_EMPTY;
        }
      g_string_truncate (self->body, 0);
      put_spans (self, row);
      sl_put_text (bytes, row->key);
      sl_put_varint (bytes, self->body->len);
      g_string_append_len (bytes, self->body->str, (gssize) self->body->len);
      if (row < sl_vec_last (rows) && bytes->len < CHUNK_SIZE && row[1].spans.len < CHUNK_SIZE / 8)
        continue;
      g_string_append_len (bytes, (char[SL_PAIR_PADDING]){ 0 }, SL_PAIR_PADDING);
      *sl_vec_push (chunks) = (Chunk){ first_hash, row->hash, self->starts };
      if (!sl_block_file_append_plain (file, bytes->str, bytes->len, &sl_vec_last (chunks)->block, error))
        return FALSE;
      g_string_truncate (bytes, 0);
    }
  return TRUE;
}

static gboolean
gather_rows (const SlSpanTable *table, const SlSegment *segment, Rows *rows, GError **error)
{
  g_autoptr (SlStringPool) names = sl_string_pool_new ();
  g_auto (SlQueryIter) matches = { 0 };
  g_auto (SlIdMap) by_keys = { 0 };

  sl_query_iter_init (&matches, table->query, segment, names);
  while (table->key != NULL ? sl_query_iter_next_of (&matches, table->key) : sl_query_iter_next (&matches))
    {
      guint32 *index = sl_id_map_put (&by_keys, (guint64) matches.keys[1] << 32 | matches.keys[0]);

      if (*index == SL_NONE)
        {
          char *key = sl_query_iter_dup_key (&matches);

          *index = rows->len;
          *sl_vec_push (rows) = (Row){ key, hash_key (key) };
        }
      g_assert (rows->at != NULL);
      *sl_vec_push (&rows->at[*index].spans) =
          (guint32) (matches.span - segment->spans[table->query->subject->kind].at);
    }
  return sl_query_iter_check (&matches, error);
}

static int
compare_rows (const void *a, const void *b)
{
  return SL_COMPARE (((const Row *) a)->hash, ((const Row *) b)->hash);
}

static void
chunks_free (gpointer data)
{
  sl_vec_clear ((Chunks *) data);
  g_free (data);
}

static gpointer
table_map (SlReducer *reducer, const SlSegment *segment, GError **error)
{
  const SlSpanTable *table = ((TableReducer *) reducer)->table;
  g_auto (SlFilterMatcher) matcher = { 0 };
  g_autoptr (GString) body = g_string_new (NULL);
  Writer writer = { segment, table->query->subject->kind, table->filter != NULL ? &matcher : NULL, .body = body };
  Chunks *chunks = g_new0 (Chunks, 1);
  Rows rows = { 0 };
  gboolean is_done = gather_rows (table, segment, &rows, error);

  if (table->filter != NULL)
    sl_filter_matcher_init (&matcher, table->filter, table->query->workload, segment, writer.kind);
  sl_vec_sort (&rows, compare_rows);
  if (!is_done || !write_chunks (&writer, &rows, reducer->blocks, chunks, error)
      || (table->filter != NULL && !sl_filter_matcher_check (&matcher, error)))
    g_clear_pointer (&chunks, chunks_free);
  SL_VEC_FOREACH (row, &rows)
    {
      g_free (row->key);
      sl_vec_clear (&row->spans);
    }
  sl_vec_clear (&rows);
  sl_id_map_clear (&writer.callsites);
  return chunks;
}

static gboolean
table_merge (SlReducer *reducer, gpointer part, GError **error)
{
  SL_VEC_FOREACH (chunk, (Chunks *) part)
    *sl_vec_push (&((TableReducer *) reducer)->table->chunks) = *chunk;
  return TRUE;
}

static void
table_restart (SlReducer *reducer)
{
  sl_vec_clear (&((TableReducer *) reducer)->table->chunks);
}

static void
table_save (SlReducer *reducer, GString *out)
{
  sl_put_vec (out, &((TableReducer *) reducer)->table->chunks);
}

static void
table_restore (SlReducer *reducer, SlCursor *in)
{
  sl_cursor_vec (in, &((TableReducer *) reducer)->table->chunks);
}

static void
table_reducer_clear (SlReducer *reducer)
{
  sl_span_table_unref (((TableReducer *) reducer)->table);
}

/* It takes @name, and has the table's file until it is done. */
static SlReducer *
table_reducer_new (SlSpanTable *table, char *name)
{
  TableReducer *self = g_new (TableReducer, 1);

  *self = (TableReducer){
    { sl_filter_matcher_add_needs (table->filter, table->query->workload, sl_query_get_key_needs (table->query)),
      table_map, table_merge, chunks_free, table_restart, table_reducer_clear, .name = name, .save = table_save,
      .restore = table_restore, .blocks = g_steal_pointer (&table->file), .place = table->place },
    sl_span_table_ref (table)
  };
  return &self->parent;
}

static gboolean
fill (SlSpanTable *self, char *name, const SlPass *base, GCancellable *cancellable, GError **error)
{
  g_autoptr (SlReducer) reducer = table_reducer_new (self, name);
  gboolean is_done = sl_pass_run_with (base, &reducer, 1, self->store, cancellable, error);

  self->file = g_steal_pointer (&reducer->blocks);
  self->place = reducer->place;
  return is_done;
}

static SlSpanTable *
table_new (SlStore *store, const SlQuery *query, SlFilter *filter, const char *key, SlBlockFile *file)
{
  SlSpanTable table = { sl_store_ref (store), sl_query_copy (query), filter != NULL ? sl_filter_ref (filter) : NULL,
                        g_strdup (key), .file = file };

  return g_atomic_rc_box_dup (sizeof table, &table);
}

/* Returns NULL unless the store would keep a table of @query. */
static char *
name_table (SlStore *store, const SlQuery *query)
{
  return sl_store_keeps_answers (store) ? sl_query_dup_answer_name (query, "spans") : NULL;
}

SlReducer *
sl_span_table_prepare (SlStore *store, const SlQuery *query)
{
  char *name = name_table (store, query);
  g_autoptr (SlSpanTable) table =
      name != NULL ? table_new (store, query, NULL, NULL, sl_store_new_block_file (store)) : NULL;

  return table != NULL ? table_reducer_new (table, name) : NULL;
}

/* One that is kept for later questions has all rows. */
SlSpanTable *
sl_span_table_new (SlStore *store, const SlQuery *query, SlFilter *filter, const char *key, const SlPass *base,
                   GCancellable *cancellable, GError **error)
{
  char *name = filter == NULL ? name_table (store, query) : NULL;
  g_autoptr (SlSpanTable) self =
      table_new (store, query, filter, name == NULL ? key : NULL, sl_store_new_block_file (store));

  return fill (self, name, base, cancellable, error) ? g_steal_pointer (&self) : NULL;
}

/* One that was restored has come nowhere, and is whole. */
SlSpanTable *
sl_span_table_bring_up_to_date (SlSpanTable *old, const SlPass *base, GCancellable *cancellable, GError **error)
{
  guint end = base->n_segments > 0 ? base->n_segments : sl_store_get_status (old->store).n_segments;

  if (old->place.next_segment == 0 || old->place.next_segment >= end)
    return sl_span_table_ref (old);

  g_autoptr (SlSpanTable) self =
      table_new (old->store, old->query, old->filter, old->key, sl_block_file_ref (old->file));

  self->place = old->place;
  SL_VEC_FOREACH (chunk, &old->chunks)
    *sl_vec_push (&self->chunks) = *chunk;
  return fill (self, NULL, base, cancellable, error) ? g_steal_pointer (&self) : NULL;
}

/* Reading */

gboolean
sl_span_table_covers (const SlSpanTable *self, SlStore *store, const SlQuery *query, const SlFilter *filter,
                      const char *key)
{
  SlQuery widened = *query;

  widened.starts = self->query->starts;
  return store == self->store && sl_query_equal (&widened, self->query) && query->starts.from >= widened.starts.from
         && query->starts.to <= widened.starts.to && sl_filter_equal (filter, self->filter)
         && (self->key == NULL || g_strcmp0 (key, self->key) == 0);
}

const SlQuery *
sl_span_table_get_query (const SlSpanTable *self)
{
  return self->query;
}

/* What a span may share with the one before. */
typedef struct
{
  guint64 serial, id;
  guint32 row;
  const SlTrackType *type;
  const char *name;
} Track;

static inline Track
read_track (SlCursor *in, Track before, const SlTrackType *types)
{
  SlNumberPair steps = sl_cursor_pair (in), row_and_type = sl_cursor_pair (in);

  return (Track){ before.serial + (guint64) sl_unzigzag (steps.first), before.id + (guint64) sl_unzigzag (steps.second),
                  (guint32) row_and_type.first - 1, &types[row_and_type.second >> 1],
                  row_and_type.second & 1 ? sl_cursor_text (in) : NULL };
}

/* The copy lets the caller's cursor stay in registers. */
static inline SlCallsite *
read_callsite (SlCursor *in, GPtrArray *callsites)
{
  guint64 number = sl_cursor_varint (in);

  if (number == callsites->len)
    {
      SlCursor copy = *in;

      g_ptr_array_add (callsites, sl_callsite_restore (&copy));
      *in = copy;
    }
  return callsites->pdata[number];
}

static void
read_row (const SlSpanTable *self, const char *key, SlCursor in, SlRange starts, SlTableSpanFunc func, gpointer data)
{
  g_autoptr (GPtrArray) callsites = g_ptr_array_new_with_free_func ((GDestroyNotify) sl_callsite_unref);
  const SlTrackType *types = sl_store_get_format (self->store)->track_types;
  SlTableSpan batch[BATCH_SIZE];
  guint64 n_read = 0;
  SlCallsite *callsite = NULL;
  Track track = { 0 };
  gint64 start = 0;
  int depth = 0;

  while (sl_cursor_left (&in) > 0)
    {
      guint n_batched = 0;

      while (n_batched < BATCH_SIZE && sl_cursor_left (&in) > 0)
        {
          SlTableSpan *span = &batch[n_batched];
          guint head = sl_cursor_byte (&in);
          SlNumberPair step_and_duration = sl_cursor_pair (&in);

          start += sl_unzigzag (step_and_duration.first);
          if (head & HAS_TRACK)
            track = read_track (&in, track, types);
          if (head & HAS_CALLSITE)
            {
              depth = (int) sl_cursor_signed (&in);
              callsite = read_callsite (&in, callsites);
            }
          span->key = key;
          span->begins_run = n_read + n_batched == 0;
          span->place = (SlSpanRef){ track.row, sl_lane_of (self->query->subject->kind, depth), start,
                                     start + (gint64) step_and_duration.second };
          span->flags = head & SL_SPAN_INCOMPLETE;
          span->matches = (head & MATCHES) != 0;
          span->depth = depth;
          span->callsite = callsite;
          span->id = head & HAS_ID ? sl_cursor_varint (&in) : 0;
          span->busy_ns = head & HAS_BUSY ? sl_cursor_signed (&in) : -1;
          span->inner_ns = head & HAS_INNER ? sl_cursor_signed (&in) : 0;
          span->serial = track.serial;
          span->track_id = track.id;
          span->track_type = track.type;
          span->track_name = track.name;
          n_batched += start >= starts.from && start <= starts.to;
        }
      for (guint i = 0; i < n_batched; i++)
        func (&batch[i], data);
      n_read += n_batched;
    }
}

gboolean
sl_span_table_foreach (const SlSpanTable *self, const char *key, SlRange starts, SlTableSpanFunc func, gpointer data,
                       GCancellable *cancellable, GError **error)
{
  guint32 hash = key != NULL ? hash_key (key) : 0;

  SL_VEC_FOREACH (chunk, &self->chunks)
    {
      if ((key != NULL && (hash < chunk->first_hash || hash > chunk->last_hash))
          || !sl_range_meets (chunk->starts, starts))
        continue;

      g_autoptr (GBytes) bytes = sl_block_file_read (self->file, &chunk->block, error);

      if (bytes == NULL || g_cancellable_set_error_if_cancelled (cancellable, error))
        return FALSE;
      for (SlCursor in = sl_cursor_for_bytes (bytes); sl_cursor_left (&in) > SL_PAIR_PADDING;)
        {
          const char *own = sl_cursor_text (&in);
          SlCursor row = sl_cursor_part (&in, sl_cursor_varint (&in));

          if (key == NULL || g_str_equal (own, key))
            read_row (self, own, row, starts, func, data);
        }
    }
  return TRUE;
}
