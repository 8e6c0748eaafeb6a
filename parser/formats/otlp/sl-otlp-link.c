/* Finds the parents within one trace at a time, and plays all spans to the file builder. */

#include <glib/gi18n-lib.h>

#include "formats/otlp/sl-otlp-private.h"

#define MOST_IN_A_TRACE 1000000

typedef struct
{
  OtlpRecord record;
  SlRange tree; /* of itself and its descendants */
  guint32 parent;
  guint32 depth; /* SL_NONE until it is known */
  guint32 n_unfinished_children;
  gboolean is_copy;
} Node;

/* A parent is played no later than its first descendant, which another machine's clock may put before it. */
typedef struct
{
  SlSortKey key; /* that time, its depth, and the count by which it is found */
  SlRange time;
  gint64 reach;
  guint64 parent; /* that count, plus 1; or 0 */
  SlFilePlace labels;
  guint32 callsite;
  guint service : 30;
  guint is_event : 1;
  guint begins_service : 1;
} Linked;

typedef struct
{
  Otlp *otlp;
  SlSorter *linked;
  SL_VEC (Node) nodes;    /* of one trace, by their IDs */
  SL_VEC (guint32) order; /* children before their parents */
} Linker;

static void
linker_clear (Linker *self)
{
  sl_sorter_free (self->linked);
  sl_vec_clear (&self->nodes);
  sl_vec_clear (&self->order);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Linker, linker_clear)

/* One trace */

static int
compare_nodes (const void *a, const void *b)
{
  const OtlpRecord *x = &((const Node *) a)->record, *y = &((const Node *) b)->record;

  return x->key.rank != y->key.rank                   ? SL_COMPARE (x->key.rank, y->key.rank)
         : x->parent != y->parent && x->key.rank == 0 ? SL_COMPARE (x->parent, y->parent)
         : x->time.from != y->time.from               ? SL_COMPARE (x->time.from, y->time.from)
         : x->time.to != y->time.to                   ? SL_COMPARE (y->time.to, x->time.to)
                                                      : SL_COMPARE (x->key.place, y->key.place);
}

/* An exporter that tries again sends a span twice. Zipkin's clients and servers give two spans one ID. */
static void
find_copies (Linker *self)
{
  gboolean has_repeats = FALSE;

  for (guint32 i = 1; i < self->nodes.len; i++)
    has_repeats |= self->nodes.at[i].record.key.rank != 0
                   && self->nodes.at[i].record.key.rank == self->nodes.at[i - 1].record.key.rank;
  if (!has_repeats)
    return;
  sl_vec_sort (&self->nodes, compare_nodes);
  for (Node *node = self->nodes.at + 1; node <= sl_vec_last (&self->nodes); node++)
    {
      const OtlpRecord *own = &node->record, *last = &node[-1].record;

      if (own->key.rank != last->key.rank || (own->key.rank == 0 && !own->is_event))
        continue;
      node->is_copy = sl_range_equal (own->time, last->time) && own->callsite == last->callsite
                      && own->parent == last->parent
                      && sl_file_place_get_size (own->labels) == sl_file_place_get_size (last->labels);
      if (!own->is_event)
        ++*(node->is_copy ? &self->otlp->n_copies : &self->otlp->n_shared_ids);
    }
}

/* The last span with this ID, or SL_NONE. */
static guint32
find_span (const Linker *self, guint64 id)
{
  guint32 end = 0;

  for (guint32 high = self->nodes.len, middle; (middle = (end + high) / 2) < high;)
    if (self->nodes.at[middle].record.key.rank <= (gint64) id)
      end = middle + 1;
    else
      high = middle;

  return end > 0 && self->nodes.at[end - 1].record.key.rank == (gint64) id ? end - 1 : SL_NONE;
}

static void
find_parents (Linker *self)
{
  guint n_kept = 0;

  SL_VEC_FOREACH (node, &self->nodes)
    if (!node->is_copy)
      self->nodes.at[n_kept++] = *node;
  self->nodes.len = n_kept;
  SL_VEC_FOREACH (node, &self->nodes)
    {
      node->parent = node->record.parent != 0 ? find_span (self, node->record.parent) : SL_NONE;
      self->otlp->n_orphans += node->record.parent != 0 && node->parent == SL_NONE;
      if (node->parent != SL_NONE)
        self->nodes.at[node->parent].n_unfinished_children++;
    }
}

/* Puts a span in order, and each ancestor whose last child that makes it. */
static void
finish (Linker *self, guint32 index)
{
  for (Node *node; (node = &self->nodes.at[index])->n_unfinished_children == 0 && node->depth == SL_NONE;
       index = node->parent)
    {
      node->depth = 0;
      *sl_vec_push (&self->order) = index;
      if (node->parent == SL_NONE)
        break;
      self->nodes.at[node->parent].n_unfinished_children--;
      sl_range_include (&self->nodes.at[node->parent].tree, node->tree.from, node->tree.to);
    }
}

/* What is left after all trees are finished lies on cycles. The earliest span of each becomes its root. */
static void
break_cycle (Linker *self, guint32 member)
{
  guint32 root = member;

  for (guint32 at = self->nodes.at[member].parent; at != member; at = self->nodes.at[at].parent)
    root = self->nodes.at[at].record.time.from < self->nodes.at[root].record.time.from ? at : root;

  guint32 parent = self->nodes.at[root].parent;

  self->otlp->n_cycles++;
  self->nodes.at[root].parent = SL_NONE;
  self->nodes.at[parent].n_unfinished_children--;
  finish (self, parent);
}

static void
link_trace (Linker *self)
{
  const guint32 *services = self->otlp->resources.at;

  find_copies (self);
  find_parents (self);
  self->order.len = 0;
  for (guint32 i = 0; i < self->nodes.len; i++)
    finish (self, i);
  for (guint32 i = 0; i < self->nodes.len; i++)
    if (self->nodes.at[i].depth == SL_NONE)
      break_cycle (self, i);
  for (guint i = self->order.len; i-- > 0;)
    {
      Node *node = &self->nodes.at[self->order.at[i]];
      const Node *parent = node->parent != SL_NONE ? &self->nodes.at[node->parent] : NULL;
      const OtlpRecord *record = &node->record;

      node->depth = parent != NULL ? parent->depth + 1 : 0;
      *(Linked *) sl_sorter_add (self->linked) =
          (Linked){ { node->tree.from, node->depth, record->key.place },
                    record->time,
                    node->tree.to,
                    parent != NULL ? parent->record.key.place + 1 : 0,
                    record->labels,
                    record->callsite,
                    services[record->resource] & 0x3fffffff,
                    record->is_event,
                    parent == NULL || services[parent->record.resource] != services[record->resource] };
    }
  self->nodes.len = 0;
}

/* All traces */

static void
play (Otlp *self, SlSegmentFileBuilder *builder, const Linked *linked)
{
  OtlpService *service = &self->services.at[linked->service];
  guint32 parent = linked->parent != 0 ? sl_segment_file_builder_find (builder, linked->parent) : SL_NONE;
  gint64 origin = self->time.from;

  if (linked->is_event && parent != SL_NONE)
    {
      guint32 track = sl_segment_file_builder_peek (builder, parent)->track;

      self->loaded->tracks.at[track].type = OTLP_TICKING_TRACK;
      sl_segment_file_builder_add_own_event (builder, linked->labels, linked->callsite, track, parent, SL_EVENT_LOG);
      sl_segment_file_builder_add_tick (builder, linked->callsite, track);
    }
  if (linked->is_event)
    return;
  /* Services come in the order in which a request first reaches them. */
  if (service->slots == SL_NONE)
    service->slots = sl_segment_file_builder_add_slots (
        builder, &(SlNamedTrack){ .rank = self->n_played_services++ * SL_SLOT_RANKS, .group = service->name });
  sl_segment_file_builder_add_span (builder, &(SlSpanDraft){ .span = { .start = linked->time.from - origin,
                                                                       .end = linked->time.to - origin,
                                                                       .callsite = linked->callsite,
                                                                       .track = SL_NONE,
                                                                       .parent = parent },
                                                             .reach = linked->reach - origin,
                                                             .key = linked->key.place + 1,
                                                             .labels = { service->labels, linked->labels },
                                                             .slots = service->slots,
                                                             .takes_own_slot = linked->begins_service != 0,
                                                             .slot_name = service->name });
}

gboolean
otlp_link (Otlp *otlp, GError **error)
{
  g_auto (Linker) self = { otlp, sl_reading_new_sorter (otlp->reading, sizeof (Linked)) };

  for (const OtlpRecord *record; (record = sl_sorter_next (otlp->records)) != NULL;)
    {
      if (self.nodes.len > 0 && record->key.time != self.nodes.at[0].record.key.time)
        link_trace (&self);
      if (self.nodes.len == MOST_IN_A_TRACE)
        return SL_FAIL (error, SL_ERROR_LIMIT,
                        _ ("More than a million spans and events have one trace ID, which is the limit."));
      *sl_vec_push (&self.nodes) = (Node){ *record, record->time, .depth = SL_NONE };
    }
  link_trace (&self);
  if (!sl_sorter_check (otlp->records, error))
    return FALSE;
  g_clear_pointer (&otlp->records, sl_sorter_free);

  g_autoptr (SlSegmentFileBuilder) builder = sl_segment_file_builder_new (otlp->loaded, &otlp->reading->segment_file);

  for (const Linked *linked; (linked = sl_sorter_next (self.linked)) != NULL
                             && sl_segment_file_builder_advance (builder, linked->key.time - otlp->time.from);)
    play (otlp, builder, linked);
  return sl_sorter_check (self.linked, error) && sl_segment_file_builder_finish (builder, error);
}
