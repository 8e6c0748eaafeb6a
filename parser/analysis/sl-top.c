#include "analysis/sl-top.h"

#include <glib/gi18n-lib.h>

#include "analysis/sl-stats.h"

typedef struct
{
  guint64 self;
  guint64 total;
} Counts;

typedef struct
{
  SlNames *keys;
  SL_VEC (Counts) counts; /* by key */
  SlTopTally tally;
} Table;

typedef struct
{
  SlFold parent;
  SlStore *store;
  SlRange time;
  const char *label;
  Table all;
  guint64 rest;
} TopFold;

/* One track's samples with one stack. */
typedef struct
{
  guint32 first; /* its keys, leaf first */
  guint32 end;
  guint64 count;
  gboolean is_unnamed;
} Stack;

typedef struct
{
  const TopFold *fold;
  Table *table;
  SlIdMap tracks;
  SlIdMap by_id; /* a track's number and a stack's ID, to an index of stacks */
  SL_VEC (Stack) stacks;
  SL_VEC (guint32) keys;
  SlFields labels;
} Reader;

static void
table_clear (Table *self)
{
  sl_names_free (self->keys);
  sl_vec_clear (&self->counts);
}

static void
table_free (gpointer table)
{
  table_clear (table);
  g_free (table);
}

static Counts *
table_get (Table *self, guint32 key)
{
  sl_vec_extend (&self->counts, key + 1);
  return &self->counts.at[key];
}

static Stack
read_stack (Reader *self, const SlEvent *event)
{
  SlSymbols *symbols = sl_store_get_symbols (self->fold->store);
  g_autoptr (GArray) frames = sl_event_read_stack (event);
  const SlFrame *leaf = frames->len > 0 ? &g_array_index (frames, SlFrame, 0) : NULL;
  Stack stack = { self->keys.len, self->keys.len + frames->len, 0,
                  leaf != NULL && leaf->function == NULL
                      && sl_symbols_find (symbols, leaf->process, leaf->address) == NULL };

  sl_symbols_name_stack (symbols, frames);
  for (guint i = 0; i < frames->len; i++)
    *sl_vec_push (&self->keys) =
        self->fold->label == NULL ? sl_names_add (self->table->keys, g_array_index (frames, SlFrame, i).function) : 0;
  return stack;
}

static void
count_label (Reader *self, const SlEvent *event)
{
  g_autoptr (GString) value = g_string_new (NULL);

  sl_event_read_labels (event, &self->labels);

  int index = sl_fields_find (&self->labels, self->fold->label);

  if (index >= 0)
    sl_fields_print_value (&self->labels, (guint) index, value);

  Counts *counts = table_get (self->table, sl_names_add (self->table->keys, value->str));

  *counts = (Counts){ counts->self + 1, counts->total + 1 };
}

static void
on_sample (const SlEvent *event, gpointer data)
{
  Reader *self = data;

  if (event->time < self->fold->time.from || event->time > self->fold->time.to)
    return;

  guint32 *track = sl_id_map_put (&self->tracks, event->track_id);

  *track = *track != SL_NONE ? *track : self->tracks.len;

  guint32 *index = sl_id_map_put (&self->by_id, (guint64) *track << 32 | event->stack);

  if (*index == SL_NONE)
    {
      *index = self->stacks.len;
      *sl_vec_push (&self->stacks) = read_stack (self, event);
    }

  Stack *stack = &self->stacks.at[*index];

  stack->count++;
  if (self->fold->label != NULL && stack->end > stack->first)
    count_label (self, event);
}

static SlEventHandler
on_callsite (const SlEventCallsite *callsite, gpointer data)
{
  return (SlEventHandler){ callsite->role == SL_EVENT_SAMPLE ? on_sample : NULL, data };
}

static void
count_stacks (Reader *self)
{
  g_autofree const Stack **last_in = g_new0 (const Stack *, sl_names_count (self->table->keys));
  SlTopTally *tally = &self->table->tally;

  SL_VEC_FOREACH (stack, &self->stacks)
    {
      *(stack->end > stack->first ? &tally->n_samples : &tally->n_without_stack) += stack->count;
      tally->n_unnamed += stack->is_unnamed ? stack->count : 0;
      for (guint32 i = stack->first; i < stack->end && self->fold->label == NULL; i++)
        {
          Counts *counts = table_get (self->table, self->keys.at[i]);

          counts->self += i == stack->first ? stack->count : 0;
          counts->total += last_in[self->keys.at[i]] != stack ? stack->count : 0;
          last_in[self->keys.at[i]] = stack;
        }
    }
}

static gpointer
top_map (SlFold *fold, const SlSegment *segment, GError **error)
{
  Reader reader = { (TopFold *) fold, g_new0 (Table, 1) };

  reader.table->keys = sl_names_new ();
  if (sl_store_dispatch (reader.fold->store, segment->index, on_callsite, &reader, error))
    count_stacks (&reader);
  else
    g_clear_pointer (&reader.table, table_free);
  sl_id_map_clear (&reader.tracks);
  sl_id_map_clear (&reader.by_id);
  sl_vec_clear (&reader.stacks);
  sl_vec_clear (&reader.keys);
  sl_fields_clear (&reader.labels);
  return reader.table;
}

static gboolean
top_merge (SlFold *fold, gpointer data, GError **error)
{
  TopFold *self = (TopFold *) fold;
  const Table *part = data;

  for (guint32 i = 0; i < part->counts.len; i++)
    {
      const char *text = sl_names_get (part->keys, i);
      guint32 key = sl_names_count (self->all.keys) <= SL_STATS_MAX_KEYS ? sl_names_add (self->all.keys, text)
                                                                         : sl_names_find (self->all.keys, text);
      Counts *counts = table_get (&self->all, key);

      if (key == 0 && i != 0)
        self->rest += part->counts.at[i].self;
      else
        *counts = (Counts){ counts->self + part->counts.at[i].self, counts->total + part->counts.at[i].total };
    }
  self->all.tally.n_samples += part->tally.n_samples;
  self->all.tally.n_without_stack += part->tally.n_without_stack;
  self->all.tally.n_unnamed += part->tally.n_unnamed;
  return TRUE;
}

static void
top_restart (SlFold *fold)
{
  TopFold *self = (TopFold *) fold;

  table_clear (&self->all);
  self->all = (Table){ sl_names_new () };
  self->rest = 0;
}

static void
top_free (SlFold *fold)
{
  table_clear (&((TopFold *) fold)->all);
  g_free (fold);
}

SlFold *
sl_top_fold_new (SlStore *store, SlRange time, const char *label)
{
  TopFold *self = g_new (TopFold, 1);

  *self = (TopFold){ { top_map, top_merge, table_free, top_restart, top_free, .reads_only_events = TRUE },
                     store,
                     time,
                     label,
                     { sl_names_new () },
                     0 };
  return &self->parent;
}

static int
compare_rows (gconstpointer a, gconstpointer b)
{
  const SlTopRow *x = a, *y = b;

  return x->self != y->self     ? SL_COMPARE (y->self, x->self)
         : x->total != y->total ? SL_COMPARE (y->total, x->total)
                                : strcmp (x->key, y->key);
}

GArray *
sl_top_fold_dup (SlFold *fold, SlTopTally *tally)
{
  TopFold *self = (TopFold *) fold;
  GArray *rows = g_array_new (FALSE, FALSE, sizeof (SlTopRow));

  for (guint32 key = 0; key < self->all.counts.len; key++)
    if (self->all.counts.at[key].total > 0)
      g_array_append_vals (rows,
                           &(SlTopRow){ sl_names_get (self->all.keys, key), self->all.counts.at[key].self,
                                        self->all.counts.at[key].total, FALSE },
                           1);
  g_array_sort (rows, compare_rows);
  if (sl_names_count (self->all.keys) > SL_STATS_MAX_KEYS && self->rest > 0)
    g_array_append_vals (rows, &(SlTopRow){ _ ("(all further keys)"), self->rest, self->rest, TRUE }, 1);
  *tally = self->all.tally;
  return rows;
}
