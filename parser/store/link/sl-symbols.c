/* Symbols may lie inside one another, and an address may be given to other code later. So the addresses are cut into
 * ranges that do not overlap, and each range has the history of its owners. */

#include "store/link/sl-symbols.h"

#include "model/sl-event.h"

/* A symbol visits every range inside it. This bounds both the ranges and the time that it takes to make them. */
#define MOST_VISITS (4 * SL_MAX_SYMBOLS)

typedef struct
{
  const char *name;
  guint64 address, size; /* of its whole symbol */
  gint64 since;          /* before this, the range was the previous owner's */
  gint64 last_seen;      /* the time of its latest event */
  guint32 previous;      /* or SL_NONE */
} Owner;

typedef struct
{
  guint64 first, last; /* both belong to it */
  guint32 process;
  guint32 owner; /* the latest */
} Range;

struct _SlSymbols
{
  GMutex lock;
  GStringChunk *names;
  GHashTable *processes; /* their names, by ID */
  GTree *ranges;         /* a set of Range */
  SL_VEC (Owner) owners;
  guint count;
  guint n_visits;
};

static int
compare_ranges (gconstpointer a, gconstpointer b, gpointer unused)
{
  const Range *x = a, *y = b;

  return x->process != y->process ? SL_COMPARE (x->process, y->process) : SL_COMPARE (x->last, y->last);
}

SlSymbols *
sl_symbols_new (void)
{
  SlSymbols *self = g_new0 (SlSymbols, 1);

  g_mutex_init (&self->lock);
  self->names = g_string_chunk_new (4096);
  self->processes = g_hash_table_new (NULL, NULL);
  self->ranges = g_tree_new_full (compare_ranges, NULL, g_free, NULL);
  return self;
}

void
sl_symbols_free (SlSymbols *self)
{
  sl_vec_clear (&self->owners);
  g_tree_unref (self->ranges);
  g_hash_table_unref (self->processes);
  g_string_chunk_free (self->names);
  g_mutex_clear (&self->lock);
  g_free (self);
}

/* The process's first range that does not end before @address, or NULL. */
static Range *
find_range (SlSymbols *self, guint32 process, guint64 address)
{
  GTreeNode *node = g_tree_lower_bound (self->ranges, &(Range){ .last = address, .process = process });
  Range *range = node != NULL ? g_tree_node_key (node) : NULL;

  return range != NULL && range->process == process ? range : NULL;
}

/* Adding */

static Range *
add_range (SlSymbols *self, Range range)
{
  Range *copy = g_memdup2 (&range, sizeof range);

  g_tree_insert (self->ranges, copy, NULL);
  return copy;
}

/* Returns the part of @range that ends at @last. */
static Range *
split (SlSymbols *self, Range *range, guint64 last)
{
  Range head = { range->first, last, range->process, range->owner };

  range->first = last + 1;
  return add_range (self, head);
}

/* Returns what should be told of it, or NULL. Two names of one range are aliases. */
static const SlDiagnosticType *
claim (SlSymbols *self, Range *range, const SlSymbol *symbol, const char *name)
{
  gboolean is_owned = range->owner != SL_NONE;
  Owner *old = is_owned ? &self->owners.at[range->owner] : NULL;
  Owner owner = { name, symbol->address, symbol->size, G_MININT64, symbol->time, SL_NONE };

  if (is_owned && old->name == name)
    {
      old->last_seen = symbol->time;
      return NULL;
    }

  gboolean is_timeless = is_owned && symbol->lifetime == SL_SYMBOL_TIMELESS;
  gboolean is_reused = is_timeless && old->address == symbol->address && old->size != symbol->size;

  if (is_timeless && !is_reused && old->size < symbol->size)
    return NULL;
  if (is_owned && symbol->lifetime != SL_SYMBOL_TIMELESS)
    {
      owner.since = symbol->lifetime == SL_SYMBOL_LOADED ? symbol->time : old->last_seen + 1;
      owner.previous = range->owner;
    }
  range->owner = self->owners.len;
  *sl_vec_push (&self->owners) = owner;
  return is_reused ? &sl_diagnostic_reused_address : NULL;
}

static const SlDiagnosticType *
add_addresses (SlSymbols *self, const SlSymbol *symbol, const char *name)
{
  guint64 next = symbol->address, last = next + MIN (symbol->size - 1, G_MAXUINT64 - next);

  const SlDiagnosticType *diagnostic = NULL;

  for (; self->n_visits < MOST_VISITS; self->n_visits++)
    {
      Range *range = find_range (self, symbol->process, next);

      if (range == NULL || range->first > next)
        range = add_range (
            self, (Range){ next, range != NULL ? MIN (last, range->first - 1) : last, symbol->process, SL_NONE });
      if (range->first < next)
        split (self, range, next - 1);
      if (range->last > last)
        range = split (self, range, last);
      const SlDiagnosticType *own_diagnostic = claim (self, range, symbol, name);

      diagnostic = own_diagnostic != NULL ? own_diagnostic : diagnostic;
      if (range->last == last)
        return diagnostic;
      next = range->last + 1;
    }
  return &sl_diagnostic_many_symbols;
}

const SlDiagnosticType *
sl_symbols_add (SlSymbols *self, const SlSymbol *symbol)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  if (self->count == SL_MAX_SYMBOLS)
    return &sl_diagnostic_many_symbols;

  char *name = g_string_chunk_insert_const (self->names, symbol->name);
  guint n_owners = self->owners.len;
  const SlDiagnosticType *diagnostic = symbol->size > 0 ? add_addresses (self, symbol, name) : NULL;

  if (symbol->size == 0 ? g_hash_table_insert (self->processes, GUINT_TO_POINTER (symbol->process), name)
                        : self->owners.len > n_owners)
    self->count++;
  return diagnostic;
}

/* Finding */

/* Narrows @steady to the time in which the answer holds. */
static const char *
find_name (SlSymbols *self, guint32 process, guint64 address, gint64 time, SlRange *steady)
{
  const Range *range = find_range (self, process, address);

  if (range == NULL || range->first > address)
    return NULL;

  const Owner *owner = &self->owners.at[range->owner];

  for (; owner->since > time; owner = &self->owners.at[owner->previous])
    steady->to = MIN (steady->to, owner->since - 1);
  steady->from = MAX (steady->from, owner->since);
  return owner->name;
}

const char *
sl_symbols_find (SlSymbols *self, guint32 process, guint64 address, gint64 time)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  return find_name (self, process, address, time, &(SlRange){ 0 });
}

const char *
sl_symbols_find_process (SlSymbols *self, guint32 process)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  return g_hash_table_lookup (self->processes, GUINT_TO_POINTER (process));
}

guint
sl_symbols_count (SlSymbols *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  return self->count;
}

SlRange
sl_symbols_name_stack (SlSymbols *self, GArray *frames, gint64 time)
{
  SlRange steady = SL_RANGE_ALL;

  for (guint i = 0; i < frames->len; i++)
    {
      SlFrame *frame = &g_array_index (frames, SlFrame, i);

      if (frame->function != NULL)
        continue;

      g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
      const char *name = find_name (self, frame->process, frame->address, time, &steady);
      g_autofree char *address = name == NULL ? g_strdup_printf ("0x%" G_GINT64_MODIFIER "x", frame->address) : NULL;

      frame->function = g_ref_string_new (name != NULL ? name : address);
    }
  return steady;
}

/* Keeping */

void
sl_symbols_save (SlSymbols *self, GString *out)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  GHashTableIter iter;
  gpointer process, name;

  sl_put_varint (out, self->count);
  sl_put_vec (out, &self->owners);
  SL_VEC_FOREACH (owner, &self->owners)
    sl_put_text (out, owner->name);
  sl_put_varint (out, (guint64) g_tree_nnodes (self->ranges));
  for (GTreeNode *node = g_tree_node_first (self->ranges); node != NULL; node = g_tree_node_next (node))
    sl_put_struct (out, (const Range *) g_tree_node_key (node));
  sl_put_varint (out, g_hash_table_size (self->processes));
  for (g_hash_table_iter_init (&iter, self->processes); g_hash_table_iter_next (&iter, &process, &name);)
    {
      sl_put_varint (out, GPOINTER_TO_UINT (process));
      sl_put_text (out, name);
    }
}

void
sl_symbols_restore (SlSymbols *self, SlCursor *in)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  Range range;

  self->count = (guint) sl_cursor_varint (in);
  sl_cursor_vec (in, &self->owners);
  SL_VEC_FOREACH (owner, &self->owners)
    owner->name = g_string_chunk_insert_const (self->names, sl_cursor_text (in));
  for (guint64 left = sl_cursor_varint (in); left > 0; left--)
    {
      sl_cursor_struct (in, &range);
      add_range (self, range);
    }
  for (guint64 left = sl_cursor_varint (in); left > 0; left--)
    {
      gpointer process = GUINT_TO_POINTER (sl_cursor_varint (in));

      g_hash_table_insert (self->processes, process, g_string_chunk_insert_const (self->names, sl_cursor_text (in)));
    }
}
