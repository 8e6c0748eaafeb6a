/* Samples and waits. Each is a sample: an amount with a stack, on one track and inside one region. Where a segment
 * cannot tell which region that is, the samples wait for one that can. */

#include "analysis/stacks/sl-stack-sources.h"

#include "analysis/stacks/sl-region-lookup.h"
#include "store/sl-function-reader.h"

#define UNWANTED (SL_NONE - 1)

typedef struct
{
  guint64 track_id;
  gint64 time;
  guint32 stack;
  SlAmount amount;
} Sample;

/* One track's samples since its regions last changed. */
typedef struct
{
  guint64 track_id;
  gint64 time; /* of any of them */
  SL_VEC (SlWeight) weights;
  SL_VEC (guint32) timed; /* their indexes among the timed samples of all */
} Waiting;

typedef struct
{
  SlStackReducer parent;
  GHashTable *waiting; /* a set of Waiting, or NULL */
  SlIdMap names;       /* by the frames of the trace's table of samples */
  guint subtrace;      /* of both */
} SampleReducer;

typedef struct
{
  SlRange time; /* in which its addresses have these names */
  guint32 stack;
  gboolean is_unnamed;
  gboolean is_cut;
} ReadStack;

typedef struct
{
  const SlStackQuery *query;
  const SlSegment *segment;
  const SlFormat *format;
  SlStacks *stacks;
  const SlSampleTable *table; /* if the trace has one. The numbers of stacks are then its own until they are merged */
  SlRegionLookup *region_lookup; /* NULL until it is needed */
  SlFunctionReader *functions;   /* or NULL, if the frames of waits must be read whole */
  SL_VEC (Sample) unplaced;
  SlIdMap tracks;    /* to a group, or UNWANTED */
  SlIdMap scopes;    /* of stacks' handles */
  SlIdMap by_handle; /* to an index of those that were read */
  SL_VEC (ReadStack) read;
  SlFields labels;
  GString *label;
  gint64 period; /* if it is its subtrace's own, and not that of all; otherwise 0 */
} Part;

static void
part_free (gpointer data)
{
  Part *self = data;

  g_clear_pointer (&self->region_lookup, sl_region_lookup_free);
  g_clear_pointer (&self->functions, sl_function_reader_free);
  sl_stacks_unref (self->stacks);
  sl_vec_clear (&self->unplaced);
  sl_id_map_clear (&self->tracks);
  sl_id_map_clear (&self->scopes);
  sl_id_map_clear (&self->by_handle);
  sl_vec_clear (&self->read);

  sl_fields_clear (&self->labels);
  g_string_free (self->label, TRUE);
  g_free (self);
}

static guint32
find_region (Part *self, guint64 track_id, gint64 time)
{
  if (self->region_lookup == NULL)
    self->region_lookup =
        sl_region_lookup_new (self->query->split, self->segment, self->format->worker_type, self->stacks->groups);
  return sl_region_lookup_find (self->region_lookup, track_id, time);
}

/* Returns whether there was room. Without all the times, none is of any use. */
static gboolean
add_timed (SlStacks *stacks, SlTimedSample sample)
{
  stacks->tally.lacks_times |= stacks->timed.len == SL_MAX_TIMED_SAMPLES;
  if (stacks->tally.lacks_times)
    sl_vec_clear (&stacks->timed);
  else
    *sl_vec_push (&stacks->timed) = sample;
  return !stacks->tally.lacks_times;
}

/* @group is 0 unless the sample's track or label has settled it. */
static void
add_sample (Part *self, const Sample *sample, guint32 group)
{
  if (group == 0 && self->query->split != NULL && sample->track_id != 0)
    group = find_region (self, sample->track_id, sample->time);
  if (group == SL_NONE)
    {
      *sl_vec_push (&self->unplaced) = *sample;
      return;
    }
  sl_stacks_add (self->stacks, sl_stacks_find_weight (self->stacks, sample->stack, group), sample->amount);
  if (self->query->wants_only_groups)
    add_timed (self->stacks, (SlTimedSample){ sample->time, sample->amount.value, group });
}

/* Takes @name. */
static guint32
judge_track (Part *self, guint64 track_id, char *name)
{
  guint32 group = sl_stack_query_group_track (self->query, self->segment, name, self->stacks);

  g_free (name);
  *sl_id_map_put (&self->tracks, track_id) = group != SL_NONE ? group : UNWANTED;
  return group != SL_NONE ? group : UNWANTED;
}

/* The same addresses mean other functions in another process. */
static guint32 *
look_up_stack (Part *self, guint32 handle, guint32 origin, guint64 track_id)
{
  guint64 process = self->format->track_types[self->format->worker_type].has_process ? track_id >> 32 : 0;
  guint32 *scope = sl_id_map_put (&self->scopes, process << 32 | origin);

  *scope = *scope != SL_NONE ? *scope : self->scopes.len;
  return sl_id_map_put (&self->by_handle, (guint64) *scope << 32 | handle);
}

/* The one that @index names, if it was read and holds at @time. */
static inline const ReadStack *
recall_stack (const Part *self, guint32 index, gint64 time)
{
  const ReadStack *read = index != SL_NONE ? &self->read.at[index] : NULL;

  return index != SL_NONE && read->time.from <= time && time <= read->time.to ? read : NULL;
}

/* Sets @index to what it returns. */
static const ReadStack *
remember_stack (Part *self, ReadStack read, guint32 *index)
{
  *index = self->read.len;
  *sl_vec_push (&self->read) = read;
  return sl_vec_last (&self->read);
}

/* The same for @frames, which it names. */
static const ReadStack *
add_stack (Part *self, GArray *frames, gint64 time, guint32 *index)
{
  SlSymbols *symbols = sl_store_get_symbols (self->stacks->store, self->segment->index);
  const SlFrame *leaf = frames->len > 0 ? &g_array_index (frames, SlFrame, 0) : NULL;
  ReadStack read = { .is_unnamed = leaf != NULL && leaf->function == NULL
                                   && sl_symbols_find (symbols, leaf->process, leaf->address, time) == NULL,
                     .is_cut = leaf != NULL && frames->len == self->query->value->most_frames };

  read.time = sl_symbols_name_stack (symbols, frames, time);
  read.stack = sl_stacks_add_frames (self->stacks, frames);
  return remember_stack (self, read, index);
}

/* Samples */

static ReadStack
read_sampled_stack (Part *self, const SlEvent *event)
{
  if (event->class->get_table != NULL)
    {
      self->table = event->class->get_table (event);
      self->stacks->is_sharing = TRUE;
      return (ReadStack){ SL_RANGE_ALL, event->stack };
    }

  guint32 *index = look_up_stack (self, event->stack, 0, event->track_id);
  const ReadStack *known = recall_stack (self, *index, event->time);

  if (known != NULL)
    return *known;

  g_autoptr (GArray) frames = sl_event_read_stack (event);

  /* An allocation counts even so. */
  if (frames->len == 0 && self->query->value->topic != SL_TOPIC_NONE)
    sl_stack_add_function (frames, sl_stacks_get_bare_name ());

  return *add_stack (self, frames, event->time, index);
}

static guint32
read_label (Part *self, const SlEvent *event)
{
  sl_event_read_labels (event, &self->labels);
  for (const char *const *key = self->query->split->label_keys; *key != NULL; key++)
    if (sl_fields_find (&self->labels, *key) >= 0)
      {
        sl_fields_print_value (&self->labels, (guint) sl_fields_find (&self->labels, *key),
                               g_string_truncate (self->label, 0));
        return sl_stacks_add_group (self->stacks, self->label->str);
      }
  return 0;
}

static void
on_sample (const SlEvent *event, gpointer data)
{
  Part *self = data;
  const SlStackQuery *query = self->query;
  SlStackTally *tally = &self->stacks->tally;
  guint32 group = sl_stack_query_names_tracks (query) ? sl_id_map_get (&self->tracks, event->track_id) : 0;

  if (event->time < query->window.from || event->time >= query->window.to)
    return;
  if ((group = group != SL_NONE ? group : judge_track (self, event->track_id, sl_event_describe_track (event)))
      == UNWANTED)
    return;

  ReadStack read = query->wants_only_groups ? (ReadStack){ .stack = SL_EMPTY_STACK } : read_sampled_stack (self, event);

  if (query->splits_by_type)
    group = sl_stacks_add_group (self->stacks, event->class->read_type (event));
  if (query->splits_by_library)
    group =
        sl_stacks_add_group (self->stacks, sl_sample_table_get_library (event->class->get_table (event), event->stack));
  if (query->value->topic == SL_TOPIC_NONE
      && (event->stack == 0 || (read.stack == SL_EMPTY_STACK && !query->wants_only_groups)))
    {
      tally->n_stackless++;
      return;
    }
  tally->n_samples++;
  tally->n_unnamed += read.is_unnamed;
  tally->n_cut += read.is_cut;
  add_sample (self,
              &(Sample){ event->track_id,
                         event->time,
                         read.stack,
                         { self->period != 0              ? self->period
                           : query->value->counts_samples ? 1
                                                          : sl_event_read_weight (event),
                           self->stacks->has_samples || query->value->topic == SL_TOPIC_ALLOCATION, 0 } },
              query->split != NULL ? read_label (self, event) : group);
}

static SlEventHandler
on_callsite (const SlEventCallsite *callsite, gpointer data)
{
  const SlValue *value = ((Part *) data)->query->value;

  return (SlEventHandler){ sl_value_takes (value, callsite) ? on_sample : NULL, data };
}

/* Waits */

static const ReadStack *
read_waiting_stack (Part *self, const SlSpan *span, guint32 *index, GError **error)
{
  SlFrames functions = { 0 };

  if (self->functions != NULL && !sl_function_reader_read (self->functions, span, &functions, error))
    return NULL;
  if (functions.len > 0)
    return remember_stack (self,
                           (ReadStack){ SL_RANGE_ALL, sl_stacks_add_numbered (self->stacks, functions),
                                        .is_cut = functions.len == self->query->value->most_frames },
                           index);

  g_autoptr (GArray) frames = sl_store_read_addresses (self->stacks->store, span, error);

  if (frames == NULL)
    return NULL;
  if (frames->len == 0)
    sl_stack_add_function (frames, sl_stacks_get_bare_name ());
  return add_stack (self, frames, span->start, index);
}

static gboolean
add_wait (Part *self, const SlSpan *span, GError **error)
{
  const SlTrack *track = &self->segment->tracks.at[span->track];
  guint32 group = sl_stack_query_names_tracks (self->query) ? sl_id_map_get (&self->tracks, track->id) : 0;
  gint64 ns = sl_stack_query_clip (self->query, span);

  if ((group =
           group != SL_NONE ? group : judge_track (self, track->id, sl_segment_describe_track (self->segment, track)))
      == UNWANTED)
    return TRUE;
  gboolean is_unknown = !sl_span_has_own_time (span, SL_KIND_STATE);

  self->stacks->tally.n_unbegun += is_unknown;
  if (ns == 0 || is_unknown)
    return TRUE;

  guint32 *index = look_up_stack (self, span->stack, span->origin, track->id);
  const ReadStack *read = recall_stack (self, *index, span->start);

  if (G_UNLIKELY (read == NULL) && (read = read_waiting_stack (self, span, index, error)) == NULL)
    return FALSE;

  guint32 stack = span->flags & SL_SPAN_NO_END ? sl_stacks_extend_unended (self->stacks, read->stack) : read->stack;

  self->stacks->tally.n_cut += read->is_cut;
  add_sample (self, &(Sample){ track->id, span->start, stack, { ns, 1 } }, group);
  return TRUE;
}

static gboolean
add_waits (Part *self, GError **error)
{
  const GPtrArray *callsites = self->segment->callsites;
  g_autofree gboolean *is_wanted = g_new (gboolean, callsites->len);
  SlRange window = self->query->window;

  if (!self->query->has_lines)
    self->functions = sl_function_reader_new (self->stacks->store, self->stacks->table->names);
  for (guint i = 0; i < callsites->len; i++)
    is_wanted[i] = sl_value_covers (self->query->value, callsites->pdata[i]);
  SL_VEC_FOREACH (span, &self->segment->spans[sl_value_get_kind (self->query->value)])
    if (is_wanted[span->callsite] && self->segment->tracks.at[span->track].type == self->format->worker_type
        && (span->flags & SL_SPAN_COUNTED) && span->start < window.to && span->end >= window.from
        && !add_wait (self, span, error))
      return FALSE;
  return TRUE;
}

/* The reducer */

static gboolean
add_samples (Part *self, GError **error)
{
  SlStore *store = self->stacks->store;
  SlSubtrace own;

  if (self->query->value->usual_period != 0 && self->segment->file != NULL)
    {
      if (!sl_store_await_subtrace (store, self->segment->subtrace, &own, NULL, error))
        return FALSE;
      self->period = own.sample_period != 0 ? own.sample_period : self->query->value->usual_period;
    }
  return sl_store_dispatch_samples (store, self->segment->index, on_callsite, self, error);
}

static gpointer
samples_map (SlReducer *reducer, const SlSegment *segment, GError **error)
{
  const SlStackReducer *self = (SlStackReducer *) reducer;
  Part *part = g_new (Part, 1);

  *part = (Part){ &self->query, segment, sl_store_get_format (self->store),
                  sl_stacks_new (self->store, self->query.value, NULL), .label = g_string_new (NULL) };
  part->stacks->has_lines = self->query.has_lines;
  if (!(self->query.value->source == SL_OF_WAITS ? add_waits (part, error) : add_samples (part, error)))
    g_clear_pointer (&part, part_free);
  return part;
}

static void
waiting_free (gpointer data)
{
  sl_vec_clear (&((Waiting *) data)->weights);
  sl_vec_clear (&((Waiting *) data)->timed);
  g_free (data);
}

static void
place (const SampleReducer *self, const Waiting *waiting, const char *group, SlStacks *to)
{
  const SlStacks *all = self->parent.all;

  SL_VEC_FOREACH (weight, &waiting->weights)
    {
      guint32 stack = to == all ? weight->stack : sl_stacks_copy_stack (to, all->table, weight->stack);

      sl_stacks_add (to, sl_stacks_find_weight (to, stack, sl_stacks_add_group (to, group)), weight->amount);
    }
  for (guint i = 0; to == all && !all->tally.lacks_times && i < waiting->timed.len; i++)
    to->timed.at[waiting->timed.at[i]].group = sl_stacks_add_group (to, group);
}

static int
compare_stacks (const void *a, const void *b)
{
  return SL_COMPARE (((const SlWeight *) a)->stack, ((const SlWeight *) b)->stack);
}

/* A track that is never in a region must not keep every sample. */
static void
add_up_equals (Waiting *self, SlStackTally *tally)
{
  guint n_kept = 0;

  sl_vec_sort (&self->weights, compare_stacks);
  SL_VEC_FOREACH (weight, &self->weights)
    if (n_kept > 0 && self->weights.at[n_kept - 1].stack == weight->stack)
      tally->overflows |= !sl_amount_add_checked (&self->weights.at[n_kept - 1].amount, weight->amount);
    else
      self->weights.at[n_kept++] = *weight;
  self->weights.len = n_kept;
  sl_vec_reserve (&self->weights, (gsize) 2 * n_kept);
}

/* @names is for the part's own table. */
static guint32
copy_stack (SampleReducer *self, const Part *part, guint32 stack, SlIdMap *names)
{
  const SlStackTable *table = part->table != NULL ? part->table->stacks : part->stacks->table;

  return sl_stacks_copy_numbered (self->parent.all, sl_stack_table_get (table, stack),
                                  part->table != NULL ? part->table->frames.at : NULL, table->names,
                                  part->table != NULL ? &self->names : names);
}

static void
hold (SampleReducer *self, const Part *part, SlIdMap *names)
{
  g_auto (SlIdMap) stacks = { 0 };

  if (self->waiting == NULL)
    self->waiting = g_hash_table_new_full (g_int64_hash, g_int64_equal, waiting_free, NULL);
  SL_VEC_FOREACH (sample, &part->unplaced)
    {
      Waiting *waiting = g_hash_table_lookup (self->waiting, &sample->track_id);

      if (waiting == NULL)
        g_hash_table_add (self->waiting,
                          waiting = g_memdup2 (&(Waiting){ sample->track_id, sample->time, { 0 } }, sizeof (Waiting)));
      guint32 *stack = sl_id_map_put (&stacks, sample->stack);

      *stack = *stack != SL_NONE ? *stack : copy_stack (self, part, sample->stack, names);
      if (waiting->weights.len == waiting->weights.capacity)
        add_up_equals (waiting, &self->parent.all->tally);
      *sl_vec_push (&waiting->weights) = (SlWeight){ *stack, 0, sample->amount };
      if (part->query->wants_only_groups
          && add_timed (self->parent.all, (SlTimedSample){ sample->time, sample->amount.value }))
        *sl_vec_push (&waiting->timed) = self->parent.all->timed.len - 1;
    }
}

static void
add_weights (SampleReducer *self, const Part *part, SlIdMap *names)
{
  SlStacks *all = self->parent.all;

  SL_VEC_FOREACH (weight, &part->stacks->weights)
    {
      guint32 stack = copy_stack (self, part, weight->stack, names),
              group = sl_stacks_add_group (all, sl_string_pool_get (part->stacks->groups, weight->group));

      sl_stacks_add (all, sl_stacks_find_weight (all, stack, group), weight->amount);
    }
  SL_VEC_FOREACH (sample, &part->stacks->timed)
    add_timed (all,
               (SlTimedSample){ sample->time, sample->value,
                                sl_stacks_add_group (all, sl_string_pool_get (part->stacks->groups, sample->group)) });
}

static gboolean
samples_merge (SlReducer *reducer, gpointer data, GError **error)
{
  SampleReducer *self = (SampleReducer *) reducer;
  SlStacks *all = self->parent.all;
  Part *part = data;
  g_auto (SlIdMap) names = { 0 };

  /* Neither tracks nor the frames of a table go on into another file. */
  if (part->segment->subtrace != self->subtrace)
    self->parent.flush (&self->parent);
  self->subtrace = part->segment->subtrace;
  for (guint i = 0; self->waiting != NULL && i < part->segment->tracks.len; i++)
    {
      const SlTrack *track = &part->segment->tracks.at[i];
      const Waiting *waiting =
          track->type == part->format->worker_type ? g_hash_table_lookup (self->waiting, &track->id) : NULL;
      guint32 group = waiting != NULL ? find_region (part, track->id, waiting->time) : SL_NONE;

      if (group == SL_NONE)
        continue;
      place (self, waiting, sl_string_pool_get (part->stacks->groups, group), all);
      g_hash_table_remove (self->waiting, waiting);
    }
  if (part->unplaced.len > 0)
    hold (self, part, &names);
  add_weights (self, part, &names);
  sl_stacks_add_tally (all, &part->stacks->tally);
  return part->region_lookup == NULL || sl_region_lookup_check (part->region_lookup, error);
}

static int
compare_tracks (gconstpointer a, gconstpointer b)
{
  return SL_COMPARE (((const Waiting *) a)->track_id, ((const Waiting *) b)->track_id);
}

static gboolean
samples_lend (SlStackReducer *reducer, SlStacks *stacks, GError **error)
{
  const SampleReducer *self = (SampleReducer *) reducer;
  g_autoptr (GList) tracks =
      self->waiting != NULL ? g_list_sort (g_hash_table_get_keys (self->waiting), compare_tracks) : NULL;

  for (const GList *track = tracks; track != NULL; track = track->next)
    place (self, track->data, "", stacks);
  return TRUE;
}

static void
samples_flush (SlStackReducer *reducer)
{
  SampleReducer *self = (SampleReducer *) reducer;

  samples_lend (reducer, reducer->all, NULL);
  g_clear_pointer (&self->waiting, g_hash_table_unref);
  sl_id_map_clear (&self->names);
}

SlStackReducer *
sl_sample_reducer_new (void)
{
  SampleReducer *self = g_new0 (SampleReducer, 1);

  self->parent.parent = (SlReducer){ .map = samples_map, .merge = samples_merge, .free_part = part_free };
  self->parent.flush = samples_flush;
  self->parent.lend = samples_lend;
  return &self->parent;
}
