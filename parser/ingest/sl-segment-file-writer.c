#include "ingest/sl-segment-file-writer.h"

void
sl_segment_file_writer_clear (SlSegmentFileWriter *self)
{
  sl_vec_clear (&self->nodes);
  sl_vec_clear (&self->members);
  sl_vec_clear (&self->events);
  sl_vec_clear (&self->flows);
  sl_vec_clear (&self->tracks);
  sl_vec_clear (&self->shares);
  sl_vec_clear (&self->indexes);
  sl_vec_clear (&self->bytes);
}

static int
compare_tracks (const void *a, const void *b)
{
  return SL_COMPARE (*(const guint32 *) a, *(const guint32 *) b);
}

static void
count_members (SlSegmentFileWriter *self)
{
  SL_VEC_FOREACH (member, &self->members)
    {
      const SlStoredNode *node = &self->nodes.at[*member];

      sl_vec_extend (&self->shares, node->span.track + 1);
      g_assert (self->shares.at != NULL);

      guint32 *counts = self->shares.at[node->span.track].counts;
      if ((counts[SL_SORT_SPAN] | counts[SL_SORT_TICK] | counts[SL_SORT_SAMPLE]) == 0)
        *sl_vec_push (&self->tracks) = node->span.track;
      counts[node->sort]++;
      if (node->sort == SL_SORT_SPAN)
        self->shares.at[node->span.track].of_kind[node->kind]++;
    }
  sl_vec_sort (&self->tracks, compare_tracks);
}

/* A counting sort by track and sort, which also gives each member its index. A share's counts become its ends. */
static guint32 *
order_members (SlSegmentFileWriter *self)
{
  guint32 *order = g_new0 (guint32, self->members.len + 1), n_of_kind[SL_N_KINDS] = { 0 }, next = 0;

  count_members (self);
  SL_VEC_FOREACH (track, &self->tracks)
    for (SlStoredSort sort = 0; sort < SL_N_SORTS; sort++)
      {
        guint32 count = self->shares.at[*track].counts[sort];

        self->shares.at[*track].counts[sort] = next;
        next += count;
      }
  SL_VEC_FOREACH (track, &self->tracks)
    for (SlKind kind = 0; kind < SL_N_KINDS; kind++)
      {
        guint32 count = self->shares.at[*track].of_kind[kind];

        self->shares.at[*track].of_kind[kind] = n_of_kind[kind];
        n_of_kind[kind] += count;
      }
  sl_vec_reserve (&self->indexes, self->nodes.len);
  SL_VEC_FOREACH (member, &self->members)
    {
      SlStoredNode *node = &self->nodes.at[*member];
      SlStoredShare *share = &self->shares.at[node->span.track];

      order[share->counts[node->sort]++] = *member;
      if (node->sort == SL_SORT_SPAN)
        self->indexes.at[*member] = share->of_kind[node->kind]++;
    }
  return order;
}

static inline guint32
index_of (const SlSegmentFileWriter *self, guint32 handle)
{
  return handle != SL_NONE ? self->indexes.at[handle] : SL_NONE;
}

static SlWireOut
make_room (SlSegmentFileWriter *self, gsize n_records)
{
  sl_vec_reserve (&self->bytes, (n_records + 1) * SL_WIRE_MOST);
  return (SlWireOut){ self->bytes.at, { 0 } };
}

static gboolean
write_spans (SlSegmentFileWriter *self, SlBlockFile *file, GError **error)
{
  g_autofree guint32 *order = order_members (self);
  SlWireOut out = make_room (self, (gsize) self->members.len + self->tracks.len);
  guint32 next = 0;

  SL_VEC_FOREACH (track, &self->tracks)
    {
      const guint32 *ends = self->shares.at[*track].counts;

      sl_wire_put (&out, *track);
      for (SlStoredSort sort = 0; sort < SL_N_SORTS; sort++)
        sl_wire_put (&out, ends[sort] - (sort > 0 ? ends[sort - 1] : next));
      for (; next < ends[SL_SORT_TICK]; next++)
        {
          const SlStoredNode *node = &self->nodes.at[order[next]];
          sl_wire_put_span (&out, &node->span, node->sort == SL_SORT_SPAN ? node->kind : SL_KIND_EVENT,
                            index_of (self, node->span.parent), node->labels);
        }
      for (; next < ends[SL_SORT_SAMPLE]; next++)
        {
          sl_wire_put_time (&out, self->nodes.at[order[next]].span.start);
          sl_wire_put_signed (&out, self->nodes.at[order[next]].span.busy_ns);
        }
      self->shares.at[*track] = (SlStoredShare){ 0 };
    }
  return sl_block_file_append_plain (file, self->bytes.at, (gsize) (out.at - self->bytes.at), &self->segment.spans,
                                     error);
}

static gboolean
write_events (SlSegmentFileWriter *self, SlBlockFile *file, GError **error)
{
  SlWireOut out = make_room (self, self->events.len);

  SL_VEC_FOREACH (event, &self->events)
    {
      event->region = index_of (self, event->region);
      sl_wire_put_event (&out, event);
    }
  return sl_block_file_append_plain (file, self->bytes.at, (gsize) (out.at - self->bytes.at), &self->segment.events,
                                     error);
}

gboolean
sl_segment_file_writer_write (SlSegmentFileWriter *self, SlSegmentFile *segment_file, GError **error)
{
  gboolean is_written = write_spans (self, segment_file->file, error) && write_events (self, segment_file->file, error)
                        && sl_block_file_append (segment_file->file, self->flows.at, self->flows.len * sizeof (SlFlow),
                                                 &self->segment.flows, error);

  *sl_vec_push (&segment_file->stored) = self->segment;
  self->members.len = self->tracks.len = self->events.len = self->flows.len = 0;
  return is_written;
}
