#include "analysis/stacks/sl-instances.h"

#include "analysis/stacks/sl-stack-sources.h"

#include <glib/gi18n-lib.h>

#define MOST_LISTED 200

typedef struct
{
  SlReducer parent;
  SlStore *store;
  const SlStackQuery *query;
  const char *function;
  SlInstances *all;
} InstanceReducer;

void
sl_instances_free (SlInstances *self)
{
  SL_VEC_FOREACH (instance, &self->longest)
    g_free (instance->track);
  sl_vec_clear (&self->longest);
  g_free (self);
}

SlInstances *
sl_instances_new (guint limit)
{
  return g_memdup2 (&(SlInstances){ .limit = limit }, sizeof (SlInstances));
}

static gint64
duration_of (const SlInstance *instance)
{
  return instance->place.end - instance->place.start;
}

static int
compare_instances (const void *a, const void *b)
{
  const SlInstance *x = a, *y = b;

  return duration_of (x) != duration_of (y) ? SL_COMPARE (duration_of (y), duration_of (x))
         : x->place.start != y->place.start ? SL_COMPARE (x->place.start, y->place.start)
                                            : SL_COMPARE (x->place.row, y->place.row);
}

SlInstances *
sl_instances_settle (SlInstances *self)
{
  sl_vec_sort (&self->longest, compare_instances);
  for (; self->longest.len > self->limit; self->least = duration_of (sl_vec_last (&self->longest)))
    g_free (self->longest.at[--self->longest.len].track);
  return self;
}

/* Returns the place for its track's name, or NULL if it is too short to be listed. */
static char **
insert (SlInstances *self, SlInstance instance)
{
  if (self->longest.len == 2 * self->limit)
    sl_instances_settle (self);
  if (duration_of (&instance) < self->least)
    return NULL;
  *sl_vec_push (&self->longest) = instance;
  return &sl_vec_last (&self->longest)->track;
}

void
sl_instances_add (SlInstances *self, const SlSegment *segment, SlKind kind, const SlSpan *span)
{
  const SlTrack *own = &segment->tracks.at[span->track];
  char **track = insert (self, (SlInstance){ sl_span_ref_of (segment, kind, span), NULL, own->serial, span->id,
                                             (span->flags & SL_SPAN_NO_END) != 0 });

  self->count++;
  if (track != NULL)
    *track = sl_segment_describe_track (segment, own);
}

static SlInstances *
find_in_boot (SlStore *store, SlRange window, const char *function)
{
  g_autoptr (SlBoot) boot = sl_boot_new (store);
  SlInstances *self = sl_instances_new (MOST_LISTED);

  SL_VEC_FOREACH (frame, &boot->frames)
    {
      if (sl_boot_frame_clip (frame, window) == 0 || !g_str_equal (frame->callsite->name, function))
        continue;

      char **track = insert (self, (SlInstance){ sl_boot_get_ref (boot, frame) });

      self->count++;
      if (track != NULL)
        *track = g_strdup (frame->source_row != SL_NONE
                               ? sl_loaded_trace_get_row (sl_store_get_loaded (store), frame->source_row)->name
                               : _ ("Boot path"));
    }
  return sl_instances_settle (self);
}

/* @verdicts keeps what is known of the segment's stacks. */
static gboolean
is_under (const InstanceReducer *self, const SlSpan *wait, SlIdMap *verdicts, GError **error)
{
  guint32 *verdict = sl_id_map_put (verdicts, (guint64) wait->origin << 32 | wait->stack);

  if (*verdict == SL_NONE)
    {
      g_autoptr (GArray) frames = sl_store_read_stack (self->store, wait, error);

      *verdict = frames != NULL && frames->len == 0 && g_str_equal (self->function, sl_stacks_get_bare_name ());
      for (guint i = 0; frames != NULL && i < frames->len; i++)
        *verdict |= g_str_equal (g_array_index (frames, SlFrame, i).function, self->function);
    }
  return *verdict != 0;
}

static gboolean
is_on_track (const InstanceReducer *self, const SlSegment *segment, const SlSpan *span)
{
  g_autofree char *name =
      self->query->track != NULL ? sl_segment_describe_track (segment, &segment->tracks.at[span->track]) : NULL;

  return g_strcmp0 (name, self->query->track) == 0;
}

static gpointer
instances_map (SlReducer *reducer, const SlSegment *segment, GError **error)
{
  const InstanceReducer *self = (InstanceReducer *) reducer;
  SlKind kind = self->query->value->source == SL_OF_WAITS ? SL_KIND_STATE : SL_KIND_REGION;
  gboolean wants_unended = g_str_equal (self->function, sl_stacks_get_unended_name ());
  g_autofree gboolean *is_wanted = g_new (gboolean, segment->callsites->len);
  g_autoptr (SlInstances) part = sl_instances_new (MOST_LISTED);
  g_auto (SlIdMap) verdicts = { 0 };
  GError *fault = NULL;

  for (guint i = 0; i < segment->callsites->len; i++)
    is_wanted[i] =
        kind == SL_KIND_STATE
            ? sl_value_covers (self->query->value, segment->callsites->pdata[i])
            : wants_unended || g_str_equal (((const SlCallsite *) segment->callsites->pdata[i])->name, self->function);

  for (guint i = 0; fault == NULL && i < segment->spans[kind].len; i++)
    {
      const SlSpan *span = &segment->spans[kind].at[i];
      gboolean is_unended = (span->flags & SL_SPAN_NO_END) != 0;

      if (!is_wanted[span->callsite] || !(span->flags & SL_SPAN_COUNTED) || !sl_span_has_own_time (span, kind)
          || sl_stack_query_clip (self->query, span) == 0
          || (wants_unended ? !is_unended : kind == SL_KIND_STATE && !is_under (self, span, &verdicts, &fault))
          || !is_on_track (self, segment, span))
        continue;

      sl_instances_add (part, segment, kind, span);
    }
  if (fault == NULL)
    return g_steal_pointer (&part);
  g_propagate_error (error, fault);
  return NULL;
}

static gboolean
instances_merge (SlReducer *reducer, gpointer data, GError **error)
{
  SlInstances *all = ((InstanceReducer *) reducer)->all, *part = data;

  all->count += part->count;
  SL_VEC_FOREACH (instance, &part->longest)
    {
      char **track = insert (all, *instance);

      if (track != NULL)
        instance->track = NULL;
    }
  return TRUE;
}

static void
instances_restart (SlReducer *reducer)
{
  InstanceReducer *self = (InstanceReducer *) reducer;

  sl_instances_free (self->all);
  self->all = sl_instances_new (MOST_LISTED);
}

SlInstances *
sl_instances_find (SlStore *store, const SlStackQuery *query, const char *function, GCancellable *cancellable,
                   GError **error)
{
  if (query->value->source == SL_OF_BOOT)
    return find_in_boot (store, query->window, function);

  InstanceReducer reducer = { { sl_stack_query_get_needs (query), instances_map, instances_merge,
                                (GDestroyNotify) sl_instances_free, instances_restart },
                              store,
                              query,
                              function,
                              sl_instances_new (MOST_LISTED) };

  if (sl_pass_run (&(SlPass){ (SlReducer *[]){ &reducer.parent }, 1, .is_background = TRUE }, store, cancellable,
                   error))
    return sl_instances_settle (reducer.all);
  sl_instances_free (reducer.all);
  return NULL;
}
