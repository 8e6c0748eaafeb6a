#include "store/sl-symbols.h"

#include "model/sl-event.h"

struct _SlSymbols
{
  GMutex lock;
  GStringChunk *names;
  GTree *tree; /* a set of SlSymbol. A process's own name comes before its addresses */
};

static int
compare_symbols (gconstpointer a, gconstpointer b, gpointer unused)
{
  const SlSymbol *x = a, *y = b;
  int order = SL_COMPARE (x->process, y->process);

  order = order != 0 ? order : SL_COMPARE (x->size > 0, y->size > 0);
  return order != 0 ? order : SL_COMPARE (x->address, y->address);
}

SlSymbols *
sl_symbols_new (void)
{
  SlSymbols *self = g_new0 (SlSymbols, 1);

  g_mutex_init (&self->lock);
  self->names = g_string_chunk_new (4096);
  self->tree = g_tree_new_full (compare_symbols, NULL, g_free, NULL);
  return self;
}

void
sl_symbols_free (SlSymbols *self)
{
  g_tree_unref (self->tree);
  g_string_chunk_free (self->names);
  g_mutex_clear (&self->lock);
  g_free (self);
}

const SlNoteType *
sl_symbols_add (SlSymbols *self, const SlSymbol *symbol)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  if (g_tree_nnodes (self->tree) == SL_MAX_SYMBOLS)
    return &sl_note_many_symbols;

  const SlSymbol *old = g_tree_lookup (self->tree, symbol);
  /* Two names of one range are aliases. */
  gboolean is_reused = old != NULL && old->size != symbol->size && !g_str_equal (old->name, symbol->name);
  SlSymbol *copy = g_memdup2 (symbol, sizeof *symbol);
  copy->name = g_string_chunk_insert_const (self->names, symbol->name);
  g_tree_replace (self->tree, copy, copy);
  return is_reused ? &sl_note_reused_address : NULL;
}

const char *
sl_symbols_find (SlSymbols *self, guint32 process, guint64 address)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  GTreeNode *after = g_tree_upper_bound (self->tree, &(SlSymbol){ address, 1, process });
  GTreeNode *node = after != NULL ? g_tree_node_previous (after) : g_tree_node_last (self->tree);
  const SlSymbol *symbol = node != NULL ? g_tree_node_value (node) : NULL;

  return symbol != NULL && symbol->process == process && address - symbol->address < symbol->size ? symbol->name : NULL;
}

const char *
sl_symbols_find_process (SlSymbols *self, guint32 process)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  const SlSymbol *symbol = g_tree_lookup (self->tree, &(SlSymbol){ .process = process });

  return symbol != NULL ? symbol->name : NULL;
}

guint
sl_symbols_count (SlSymbols *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  return (guint) g_tree_nnodes (self->tree);
}

/* The name, or else the address in hexadecimal. */
static char *
describe (SlSymbols *self, guint32 process, guint64 address)
{
  const char *name = sl_symbols_find (self, process, address);

  return name != NULL ? g_strdup (name) : g_strdup_printf ("0x%" G_GINT64_MODIFIER "x", address);
}

void
sl_symbols_name_stack (SlSymbols *self, GArray *frames)
{
  for (guint i = 0; i < frames->len; i++)
    {
      SlFrame *frame = &g_array_index (frames, SlFrame, i);

      if (frame->function == NULL)
        frame->function = describe (self, frame->process, frame->address);
    }
}

void
sl_symbols_save (SlSymbols *self, GString *out)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  sl_put_varint (out, (guint64) g_tree_nnodes (self->tree));
  for (GTreeNode *node = g_tree_node_first (self->tree); node != NULL; node = g_tree_node_next (node))
    {
      const SlSymbol *symbol = g_tree_node_value (node);

      sl_put_struct (out, symbol);
      sl_put_text (out, symbol->name);
    }
}

void
sl_symbols_restore (SlSymbols *self, SlCursor *in)
{
  for (guint64 left = sl_cursor_varint (in); left > 0; left--)
    {
      SlSymbol symbol;

      sl_cursor_struct (in, &symbol);
      symbol.name = (char *) sl_cursor_text (in);
      sl_symbols_add (self, &symbol);
    }
}
