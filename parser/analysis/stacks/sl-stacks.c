#include "analysis/stacks/sl-stacks.h"

#include "base/sl-ref-count.h"

#include <glib/gi18n-lib.h>
#include <math.h>

SlStacks *
sl_stacks_new (SlStore *store, const SlValue *value, SlStackTable *table)
{
  SlStacks *self = g_atomic_rc_box_new (SlStacks);

  *self = (SlStacks){ sl_store_ref (store),
                      value,
                      table != NULL ? sl_stack_table_ref (table) : sl_stack_table_new (),
                      sl_string_pool_new (),
                      .has_samples = value->usual_period != 0 || value->is_weighted,
                      .is_sharing = table != NULL };
  return self;
}

static void
drop_maps (SlStacks *self)
{
  sl_id_map_clear (&self->by_key);
  sl_vec_clear (&self->by_stack);
  sl_id_map_clear (&self->extensions);
  sl_vec_clear (&self->scratch);
}

static void
stacks_clear (gpointer data)
{
  SlStacks *self = data;

  drop_maps (self);
  sl_vec_clear (&self->weights);
  sl_vec_clear (&self->timed);
  sl_string_pool_free (self->groups);
  sl_stack_table_unref (self->table);
  sl_store_unref (self->store);
  g_clear_pointer (&self->value_store, sl_store_unref);
}

SL_DEFINE_REF_COUNTED (SlStacks, sl_stacks, stacks_clear)

/* Stacks */

const char *
sl_stacks_get_rest_name (void)
{
  return _ ("(all further keys)");
}

const char *
sl_stacks_get_unended_name (void)
{
  return _ ("(never ended)");
}

const char *
sl_stacks_get_bare_name (void)
{
  return _ ("(no stack)");
}

static gboolean
is_full (const SlStacks *self)
{
  return sl_stack_table_count (self->table) > SL_MAX_STACKS || self->table->frames.len > SL_MAX_GATHERED_FRAMES;
}

/* A marked stack is added however full the table is. */
static guint32
get_rest (SlStacks *self)
{
  self->tally.has_rest = TRUE;
  return sl_stack_table_add (
      self->table, (SlFrames){ &(guint32){ sl_string_pool_add (self->table->names, sl_stacks_get_rest_name ()) }, 1 });
}

/* Once it is full, a new name is SL_NONE, which is in no stack. */
guint32
sl_stacks_add_name (SlStacks *self, const char *name)
{
  guint32 number =
      is_full (self) ? sl_string_pool_find (self->table->names, name) : sl_string_pool_add (self->table->names, name);

  return number != 0 || name[0] == '\0' ? number : SL_NONE;
}

guint32
sl_stacks_add_numbered (SlStacks *self, SlFrames frames)
{
  guint32 stack = is_full (self) ? sl_stack_table_find (self->table, frames) : sl_stack_table_add (self->table, frames);

  return stack != SL_NONE ? stack : get_rest (self);
}

static guint32
add_scratch (SlStacks *self)
{
  SlFrames frames = { self->scratch.at, self->scratch.len };

  self->scratch.len = 0;
  return sl_stacks_add_numbered (self, frames);
}

guint32
sl_stacks_add_frames (SlStacks *self, const GArray *frames)
{
  for (guint i = frames->len; i > 0; i--)
    {
      const SlFrame *frame = &g_array_index (frames, SlFrame, i - 1);
      g_autofree char *with_line = self->has_lines ? sl_frame_dup_name_with_line (frame) : NULL;

      *sl_vec_push (&self->scratch) = sl_stacks_add_name (self, with_line != NULL ? with_line : frame->function);
    }
  return add_scratch (self);
}

guint32
sl_stacks_copy_stack (SlStacks *self, const SlStackTable *from, guint32 stack)
{
  SlFrames frames = sl_stack_table_get (from, stack);

  for (guint i = 0; i < frames.len; i++)
    *sl_vec_push (&self->scratch) = sl_stacks_add_name (self, sl_string_pool_get (from->names, frames.at[i]));
  return add_scratch (self);
}

guint32
sl_stacks_copy_numbered (SlStacks *self, SlFrames frames, const SlSampledFrame *functions, const SlStringPool *names,
                         SlIdMap *known)
{
  for (guint i = 0; i < frames.len; i++)
    {
      guint32 *name = sl_id_map_put (known, frames.at[i]);

      if (G_UNLIKELY (*name == SL_NONE))
        *name = sl_stacks_add_name (
            self, sl_string_pool_get (names, functions != NULL ? functions[frames.at[i]].function : frames.at[i]));
      *sl_vec_push (&self->scratch) = *name;
    }
  return add_scratch (self);
}

guint32
sl_stacks_extend (SlStacks *self, guint32 stack, guint32 name)
{
  guint64 key = (guint64) stack << 32 | name;
  guint32 known = sl_id_map_get (&self->extensions, key);

  if (G_LIKELY (known != SL_NONE))
    return known;

  SlFrames frames = sl_stack_table_get (self->table, stack);

  if (frames.len > SL_MAX_EXTENSION)
    return stack;
  for (guint i = 0; i < frames.len; i++)
    *sl_vec_push (&self->scratch) = frames.at[i];
  *sl_vec_push (&self->scratch) =
      frames.len < SL_MAX_EXTENSION ? name : sl_stacks_add_name (self, _ ("(deeper frames)"));
  known = add_scratch (self);
  return is_full (self) ? known : (*sl_id_map_put (&self->extensions, key) = known);
}

guint32
sl_stacks_extend_unended (SlStacks *self, guint32 stack)
{
  self->tally.has_unended = TRUE;
  return sl_stacks_extend (self, stack, sl_stacks_add_name (self, sl_stacks_get_unended_name ()));
}

/* Weights */

guint32
sl_stacks_add_group (SlStacks *self, const char *name)
{
  if (self->is_sharing || sl_string_pool_count (self->groups) <= SL_MAX_GROUPS || name[0] == '\0'
      || sl_string_pool_find (self->groups, name) != 0)
    return sl_string_pool_add (self->groups, name);
  self->tally.has_rest = TRUE;
  return sl_string_pool_add (self->groups, sl_stacks_get_rest_name ());
}

/* Most stacks are in no group, and those need no hash. */
static inline guint32
get_weight (const SlStacks *self, guint32 stack, guint32 group)
{
  if (group != 0)
    return sl_id_map_get (&self->by_key, (guint64) group << 32 | stack);
  return stack < self->by_stack.len && self->by_stack.at[stack] > 0 ? self->by_stack.at[stack] - 1 : SL_NONE;
}

static guint32
add_weight (SlStacks *self, guint32 stack, guint32 group)
{
  *sl_vec_push (&self->weights) = (SlWeight){ stack, group, { 0 } };
  if (group != 0)
    return *sl_id_map_put (&self->by_key, (guint64) group << 32 | stack) = self->weights.len - 1;
  sl_vec_extend (&self->by_stack, stack + 1);
  g_assert (self->by_stack.at != NULL);
  return (self->by_stack.at[stack] = self->weights.len) - 1;
}

/* A group keeps its total when its stacks are too many. */
guint32
sl_stacks_find_weight (SlStacks *self, guint32 stack, guint32 group)
{
  guint32 known = get_weight (self, stack, group);

  if (G_UNLIKELY (known == SL_NONE) && !self->is_sharing && self->weights.len >= SL_MAX_STACKS)
    known = get_weight (self, stack = get_rest (self), group);
  return known != SL_NONE ? known : add_weight (self, stack, group);
}

guint32
sl_stacks_copy_weight (SlStacks *self, const SlStacks *from, guint32 weight)
{
  const SlWeight *model = &from->weights.at[weight];

  return sl_stacks_find_weight (self, sl_stacks_copy_stack (self, from->table, model->stack),
                                sl_stacks_add_group (self, sl_string_pool_get (from->groups, model->group)));
}

void
sl_stacks_add (SlStacks *self, guint32 weight, SlAmount amount)
{
  self->tally.overflows |= !sl_amount_add_checked (&self->weights.at[weight].amount, amount);
}

void
sl_stacks_add_tally (SlStacks *self, const SlStackTally *more)
{
  self->tally.n_samples += more->n_samples;
  self->tally.n_stackless += more->n_stackless;
  self->tally.n_unnamed += more->n_unnamed;
  self->tally.n_cut += more->n_cut;
  self->tally.n_unbegun += more->n_unbegun;
  self->tally.has_unended |= more->has_unended;
  self->tally.has_inferred |= more->has_inferred;
  self->tally.has_rest |= more->has_rest;
  self->tally.lacks_times |= more->lacks_times;
  self->tally.overflows |= more->overflows;
}

/* The samples of several files have their values already. */
static void
apply_period (SlStacks *self)
{
  guint n_subtraces = sl_store_get_status (self->store).n_subtraces;

  for (guint i = n_subtraces; i-- > 0;)
    {
      gint64 measured = sl_store_get_subtrace (self->store, i).sample_period,
             period = measured != 0 ? measured : self->value->usual_period;

      self->is_period_measured |= measured != 0;
      self->has_other_periods |= self->period != 0 && self->period != period;
      self->period = period;
    }
  if (n_subtraces == 1)
    SL_VEC_FOREACH (weight, &self->weights)
      self->tally.overflows |= __builtin_mul_overflow (weight->amount.basis, self->period, &weight->amount.value);
}

gboolean
sl_stacks_finish (SlStacks *self, GError **error)
{
  SlAmount magnitude = { 0 };
  guint n_kept = 0;

  if (self->value->usual_period != 0 && self->period == 0)
    apply_period (self);
  drop_maps (self);
  if (!self->is_sharing)
    sl_stack_table_seal (self->table);
  SL_VEC_FOREACH (weight, &self->weights)
    {
      SlAmount amount = weight->amount;

      if (self->tally.overflows || MIN (amount.value, MIN (amount.basis, amount.most)) == G_MININT64
          || !sl_amount_add_checked (&magnitude,
                                     (SlAmount){ ABS (amount.value), ABS (amount.basis), ABS (amount.most) }))
        return SL_FAIL (error, SL_ERROR_LIMIT,
                        _ ("The values of “%s” add up to more than 63 bits hold, so no figure of them would be right."),
                        self->value->id);
      sl_amount_add (&self->sum, amount);
      self->has_negatives |= amount.value < 0;
      if (amount.value != 0)
        self->weights.at[n_kept++] = *weight;
    }
  self->weights.len = n_kept;
  sl_vec_trim (&self->weights);
  return TRUE;
}

void
sl_stacks_save (const SlStacks *self, GString *out)
{
  sl_stack_table_save (self->table, out);
  sl_put_pool (out, self->groups);
  sl_put_vec (out, &self->weights);
  sl_put_vec (out, &self->timed);
  sl_put_struct (out, &self->tally);
}

void
sl_stacks_restore (SlStacks *self, SlCursor *in)
{
  sl_vec_clear (&self->weights);
  sl_stack_table_restore (self->table, in);
  sl_cursor_pool (in, self->groups);
  sl_cursor_vec (in, &self->weights);
  sl_cursor_vec (in, &self->timed);
  sl_cursor_struct (in, &self->tally);
}

SlStacks *
sl_stacks_new_like (const SlStacks *model, const SlValue *value, SlStackTable *table)
{
  SlStacks *self = sl_stacks_new (model->store, value, table);

  self->is_split = model->is_split;
  self->has_lines = model->has_lines;
  self->group_label = model->group_label;
  self->tally = model->tally;
  self->has_samples = model->has_samples;
  self->period = model->period;
  self->is_period_measured = model->is_period_measured;
  self->has_other_periods = model->has_other_periods;
  self->block_rate = model->block_rate;
  return self;
}

SlStacks *
sl_stacks_narrow (const SlStacks *self, SlRange window, GError **error)
{
  g_autoptr (SlStacks) part = sl_stacks_new (self->store, self->value, NULL);

  SL_VEC_FOREACH (sample, &self->timed)
    if (window.from <= sample->time && sample->time < window.to)
      {
        guint32 group = sl_stacks_add_group (part, sl_string_pool_get (self->groups, sample->group));

        sl_stacks_add (part, sl_stacks_find_weight (part, SL_EMPTY_STACK, group), (SlAmount){ sample->value, 1 });
      }
  return sl_stacks_finish (part, error) ? g_steal_pointer (&part) : NULL;
}

SlStacks *
sl_stacks_convert (SlStacks *self, const SlStacks *other, GError **error)
{
  gint64 factor = sl_value_get_factor_to (self->value, other->value);

  if (factor <= 1)
    return sl_stacks_ref (self);

  g_autoptr (SlStacks) copy = sl_stacks_new_like (self, other->value, self->table);

  copy->value_store = sl_store_ref (other->value_store != NULL ? other->value_store : other->store);
  SL_VEC_FOREACH (weight, &self->weights)
    {
      SlAmount amount = weight->amount;

      copy->tally.overflows |= __builtin_mul_overflow (amount.value, factor, &amount.value);
      sl_stacks_add (
          copy,
          sl_stacks_find_weight (copy, weight->stack,
                                 sl_stacks_add_group (copy, sl_string_pool_get (self->groups, weight->group))),
          amount);
    }
  return sl_stacks_finish (copy, error) ? g_steal_pointer (&copy) : NULL;
}

SlStacks *
sl_stacks_merge (SlStacks *a, SlStacks *b, GError **error)
{
  g_autoptr (SlStacks) first = sl_stacks_convert (a, b, error);
  g_autoptr (SlStacks) second = first != NULL ? sl_stacks_convert (b, a, error) : NULL;

  if (second == NULL)
    return NULL;

  g_autoptr (SlStacks) sum = sl_stacks_new_like (first, first->value, NULL);
  const SlStacks *parts[] = { first, second };

  sum->value_store = first->value_store != NULL ? sl_store_ref (first->value_store) : NULL;
  sl_stacks_add_tally (sum, &second->tally);
  for (gsize i = 0; i < G_N_ELEMENTS (parts); i++)
    for (guint32 weight = 0; weight < parts[i]->weights.len; weight++)
      sl_stacks_add (sum, sl_stacks_copy_weight (sum, parts[i], weight), parts[i]->weights.at[weight].amount);
  return sl_stacks_finish (sum, error) ? g_steal_pointer (&sum) : NULL;
}

/* Counts are taken as Poisson's. Waits also differ in length, which is taken to double the variance. */
double
sl_stacks_get_relative_error (const SlStacks *self, SlAmount amount)
{
  gboolean is_count = self->value->unit == SL_UNIT_COUNT;

  if (self->block_rate != 0 || self->has_negatives)
    return 0;
  if (amount.basis > 0)
    return sqrt ((self->has_samples || is_count ? 1 : 2) / (double) amount.basis);
  return is_count && self->value->decimals == 0 && amount.value > 0 ? 1 / sqrt ((double) amount.value) : 0;
}

GArray *
sl_stacks_dup_frames (const SlStacks *self, guint32 stack)
{
  SlFrames names = sl_stack_table_get (self->table, stack);
  GArray *frames = sl_stack_new ();

  for (guint i = names.len; i > 0; i--)
    sl_stack_add_function (frames, sl_string_pool_get (self->table->names, names.at[i - 1]));
  return frames;
}

static void
append_name (GString *key, const char *name)
{
  gsize start = key->len;

  g_strdelimit (g_string_append (key, name)->str + start, ";", ':');
  g_string_append_c (key, ';');
}

char *
sl_stacks_dup_key (const SlStacks *self, const SlWeight *weight)
{
  SlFrames frames = sl_stack_table_get (self->table, weight->stack);
  GString *key = g_string_new (NULL);

  if (self->is_split)
    append_name (key, sl_string_pool_get (self->groups, weight->group));
  for (guint i = 0; i < frames.len; i++)
    append_name (key, sl_string_pool_get (self->table->names, frames.at[i]));
  return g_string_free (g_string_truncate (key, MAX (key->len, 1) - 1), FALSE);
}
