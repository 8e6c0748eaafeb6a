#include "analysis/stacks/sl-instances.h"

#include <glib/gi18n-lib.h>

#include "analysis/boot/sl-boot.h"

#define MOST_LISTED 200

typedef struct
{
  SlReducer parent;
  SlStore *store;
  const SlStackQuery *query;
  const char *function;
  SlSpanList *all;
} InstanceReducer;

static SlSpanList *
find_in_boot (SlStore *store, SlRange window, const char *function)
{
  g_autoptr (SlBoot) boot = sl_boot_new (store);
  SlSpanList *self = sl_span_list_new (MOST_LISTED);

  SL_VEC_FOREACH (frame, &boot->frames)
    {
      if (sl_boot_frame_clip (frame, window) == 0 || !g_str_equal (frame->callsite->name, function))
        continue;

      SlListedSpan *listed = sl_span_list_add_place (self, sl_boot_get_ref (boot, frame));
      const SlNamedTrack *source = sl_store_get_named_track (store, frame->source_row);

      if (listed != NULL)
        listed->track = g_strdup (source != NULL ? source->name : _ ("Boot path"));
    }
  return sl_span_list_settle (self);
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
  SlKind kind = sl_value_get_kind (self->query->value);
  gboolean wants_unended = g_str_equal (self->function, sl_stacks_get_unended_name ());
  g_autofree gboolean *is_wanted = g_new (gboolean, segment->callsites->len);
  g_autoptr (SlSpanList) part = sl_span_list_new (MOST_LISTED);
  g_auto (SlIdMap) verdicts = { 0 };
  GError *fault = NULL;

  for (guint i = 0; i < segment->callsites->len; i++)
    is_wanted[i] =
        kind != SL_KIND_REGION
            ? sl_value_covers (self->query->value, segment->callsites->pdata[i])
            : wants_unended || g_str_equal (((const SlCallsite *) segment->callsites->pdata[i])->name, self->function);

  for (guint i = 0; fault == NULL && i < segment->spans[kind].len; i++)
    {
      const SlSpan *span = &segment->spans[kind].at[i];
      gboolean is_unended = (span->flags & SL_SPAN_NO_END) != 0;

      if (!is_wanted[span->callsite] || !(span->flags & SL_SPAN_COUNTED) || !sl_span_has_own_time (span, kind)
          || (kind == SL_KIND_GC
              && segment->tracks.at[span->track].type != sl_store_get_format (self->store)->worker_type)
          || sl_stack_query_clip (self->query, span) == 0
          || (wants_unended ? !is_unended : kind != SL_KIND_REGION && !is_under (self, span, &verdicts, &fault))
          || !is_on_track (self, segment, span))
        continue;

      sl_span_list_add (part, segment, kind, span);
    }
  if (fault == NULL)
    return g_steal_pointer (&part);
  g_propagate_error (error, fault);
  return NULL;
}

static gboolean
instances_merge (SlReducer *reducer, gpointer data, GError **error)
{
  sl_span_list_merge (((InstanceReducer *) reducer)->all, data);
  return TRUE;
}

static void
instances_restart (SlReducer *reducer)
{
  InstanceReducer *self = (InstanceReducer *) reducer;

  sl_span_list_free (self->all);
  self->all = sl_span_list_new (MOST_LISTED);
}

SlSpanList *
sl_instances_find (SlStore *store, const SlStackQuery *query, const char *function, GCancellable *cancellable,
                   GError **error)
{
  /* A blocker's time is in pieces of waits, and is no span. */
  if (query->value->source == SL_OF_BLOCKERS)
    return sl_span_list_new (MOST_LISTED);
  if (query->value->source == SL_OF_BOOT)
    return find_in_boot (store, query->window, function);

  InstanceReducer reducer = { { sl_stack_query_get_needs (query), instances_map, instances_merge,
                                (GDestroyNotify) sl_span_list_free, instances_restart },
                              store,
                              query,
                              function,
                              sl_span_list_new (MOST_LISTED) };

  if (sl_pass_run (&(SlPass){ (SlReducer *[]){ &reducer.parent }, 1, .is_background = TRUE }, store, cancellable,
                   error))
    return sl_span_list_settle (reducer.all);
  sl_span_list_free (reducer.all);
  return NULL;
}
