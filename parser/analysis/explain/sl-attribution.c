#include "analysis/explain/sl-attribution.h"

#include "analysis/details/sl-inside.h"
#include "analysis/stacks/sl-stack-gather.h"

#include "analysis/stats/sl-durations.h"

#include <glib/gi18n-lib.h>

/* Longer features are told apart by their beginnings. */
#define MAX_FEATURE_CHARACTERS 200

typedef struct
{
  SlReducer parent;
  SlStore *store;
  const SlSpanSet *span_set;
  SlAttribution *attribution;
  SlIdMap counted; /* a member that is in several segments, and a feature that it was counted for */
} InsideReducer;

typedef struct
{
  guint32 member;
  guint32 feature;
} MemberFeature;

typedef struct
{
  const SlSpanSet *span_set;
  const SlSegment *segment;
  SlSums by_state;
  SlIdMap state_keys;      /* by the address of a callsite */
  SL_VEC (SlState) states; /* by its keys */
  SlStringPool *features;
  SlIdMap counted;
  SL_VEC (MemberFeature) member_features;

  SlFields fields;
  GString *text;
} Part;

static void
part_free (gpointer data)
{
  Part *self = data;

  sl_sums_clear (&self->by_state);
  sl_vec_clear (&self->states);
  sl_string_pool_free (self->features);
  sl_id_map_clear (&self->counted);
  sl_vec_clear (&self->member_features);
  sl_id_map_clear (&self->state_keys);
  sl_fields_clear (&self->fields);
  g_string_free (self->text, TRUE);
  g_free (self);
}

/* States */

static guint32
name_state (Part *self, const SlCallsite *state)
{
  gboolean tells_reason = (SL_STATES_WAITING & 1u << state->state) && state->reason[0] != '\0';
  g_autofree char *key = g_strjoin (": ", state->state == SL_STATE_COLLECTOR ? "collector" : state->name,
                                    tells_reason ? state->reason : NULL, NULL);

  guint32 number = sl_string_pool_add (self->by_state.keys, key);

  sl_vec_extend (&self->states, number + 1);
  g_assert (self->states.at != NULL);
  self->states.at[number] = state->state;
  return number;
}

static void
add_state (const SlCallsite *state, const SlSpan *span, gint64 ns, gpointer data)
{
  Part *self = data;
  guint32 *key = sl_id_map_put (&self->state_keys, GPOINTER_TO_SIZE (state));

  if (*key == SL_NONE)
    *key = name_state (self, state);
  *sl_sums_at (&self->by_state, *key) += ns;
}

static void
add_busy_times (Part *self)
{
  static const SlCallsite busy = { "", "busy", "", SL_STATE_RUNNING }, idle = { "", "idle", "", SL_STATE_SLEEPING };
  SL_VEC_FOREACH (span, &self->segment->spans[self->span_set->kind])
    if ((span->flags & SL_SPAN_TELLS_BUSY) && (span->flags & SL_SPAN_COUNTED)
        && sl_span_set_find (self->span_set, self->segment, span) != NULL)
      {
        add_state (&busy, NULL, span->busy_ns, self);
        add_state (&idle, NULL, sl_span_duration (span) - span->busy_ns, self);
      }
}

/* Features */

static void
add_feature (Part *self, const SlMember *member)
{
  g_autofree char *head =
      g_utf8_substring (self->text->str, 0, MIN (g_utf8_strlen (self->text->str, -1), MAX_FEATURE_CHARACTERS));
  MemberFeature member_feature = { (guint32) (member - self->span_set->members.at),
                                   sl_string_pool_add (self->features, head) };
  guint32 *seen = sl_id_map_put (&self->counted, (guint64) member_feature.feature << 32 | member_feature.member);

  if (*seen == SL_NONE)
    *sl_vec_push (&self->member_features) = member_feature;
  *seen = TRUE;
}

static void
add_labels (Part *self)
{
  SlHolders holders = { 0 };
  SL_VEC_FOREACH (span, &self->segment->spans[SL_KIND_REGION])
    {
      const char *labels = self->segment->labels->pdata[span->labels];

      if (span->labels == 0 || !(span->flags & SL_SPAN_COUNTED) || self->span_set->kind != SL_KIND_REGION)
        continue;
      sl_inside_find_holders (self->span_set, self->segment, (guint32) (span - self->segment->spans[SL_KIND_REGION].at),
                              &holders);
      SL_VEC_FOREACH (holder, &holders)
        SL_LABELS_FOREACH (key, labels)
          {
            g_string_printf (self->text, "%s=%s", key, sl_label_get_value (key));
            add_feature (self, *holder);
          }
    }
  sl_vec_clear (&holders);
}

static void
add_event (const SlEvent *event, const SlEventCallsite *callsite, const SlHolders *holders, gpointer data)
{
  Part *self = data;

  g_string_assign (self->text, callsite->name[0] != '\0' ? callsite->name : callsite->key);
  sl_event_read_fields (event, &self->fields);
  if (sl_fields_find (&self->fields, "message") >= 0)
    sl_fields_print_value (&self->fields, (guint) sl_fields_find (&self->fields, "message"),
                           g_string_append (self->text, ": "));
  SL_VEC_FOREACH (holder, holders)
    add_feature (self, *holder);
}

/* The reducer */

static gpointer
inside_map (SlReducer *reducer, const SlSegment *segment, GError **error)
{
  const InsideReducer *self = (InsideReducer *) reducer;
  /* Where events have no names of the program's own, the others only repeat the states. */
  guint roles = 1u << SL_EVENT_LOG | (sl_store_get_format (self->store)->names_events ? 1u << SL_EVENT_PLAIN : 0);
  Part *part = g_new (Part, 1);

  *part =
      (Part){ self->span_set, segment, sl_sums_new (), .features = sl_string_pool_new (), .text = g_string_new (NULL) };
  sl_inside_walk_states (self->span_set, segment, add_state, part);
  add_busy_times (part);
  add_labels (part);
  if (!sl_inside_walk_events (self->span_set, self->store, segment, NULL, roles, add_event, part, error))
    g_clear_pointer (&part, part_free);
  return part;
}

static gboolean
inside_merge (SlReducer *reducer, gpointer data, GError **error)
{
  InsideReducer *self = (InsideReducer *) reducer;
  SlAttribution *all = self->attribution;
  Part *part = data;

  for (guint32 i = 0; i < part->by_state.sums.len; i++)
    *sl_sums_of (&all->by_state, sl_string_pool_get (part->by_state.keys, i)) += part->by_state.sums.at[i];
  for (guint32 i = 0; i < part->states.len; i++)
    *sl_sums_of (&all->states, sl_string_pool_get (part->by_state.keys, i)) = part->states.at[i];
  SL_VEC_FOREACH (member_feature, &part->member_features)
    {
      const SlMember *member = &self->span_set->members.at[member_feature->member];
      const char *text = sl_string_pool_get (part->features, member_feature->feature);
      guint32 key = sl_string_pool_count (all->features.keys) <= SL_MAX_FEATURES
                        ? sl_string_pool_add (all->features.keys, text)
                        : sl_string_pool_find (all->features.keys, text);
      gboolean is_inside = member->start > part->segment->time.from && member->end < part->segment->time.to;
      guint32 *seen =
          is_inside || key == 0 ? NULL : sl_id_map_put (&self->counted, (guint64) key << 32 | member_feature->member);

      all->has_more_features |= key == 0;
      *sl_sums_at (&all->features, key) += key != 0 && (seen == NULL || *seen == SL_NONE);
      if (seen != NULL)
        *seen = TRUE;
    }
  return TRUE;
}

static void
inside_clear (SlReducer *reducer)
{
  sl_id_map_clear (&((InsideReducer *) reducer)->counted);
}

/* Critical paths. All sets share one reducer, so that each segment is copied and indexed once. */

typedef struct
{
  SlReducer parent;
  SlStore *store;
  SlSpanSet *const *span_sets;
  SlAttribution *attributions;
  guint n_span_sets;
} PathReducer;

static gpointer
paths_map (SlReducer *reducer, const SlSegment *lent, GError **error)
{
  const PathReducer *self = (PathReducer *) reducer;
  g_autoptr (SlSegment) segment = sl_segment_copy (lent);
  g_autoptr (SlSchedule) schedule = sl_schedule_new (self->store, segment, error);
  g_autoptr (GPtrArray) parts = g_ptr_array_new_with_free_func ((GDestroyNotify) sl_path_sums_free);

  for (guint i = 0; schedule != NULL && i < self->n_span_sets; i++)
    {
      const SlSpanSet *span_set = self->span_sets[i];
      SlPathSums *part = sl_path_sums_new_part (self->attributions[i].paths, schedule);

      g_ptr_array_add (parts, part);
      SL_VEC_FOREACH (span, &segment->spans[span_set->kind])
        if ((span->flags & SL_SPAN_ENDS_HERE) && sl_span_set_find (span_set, segment, span) != NULL)
          sl_path_sums_add (part, span_set->kind, span, "");
      if (!sl_path_sums_finish_part (part, error))
        return NULL;
    }
  return schedule != NULL ? g_steal_pointer (&parts) : NULL;
}

static gboolean
paths_merge (SlReducer *reducer, gpointer data, GError **error)
{
  const GPtrArray *parts = data;

  for (guint i = 0; i < parts->len; i++)
    if (!sl_path_sums_merge (((PathReducer *) reducer)->attributions[i].paths, parts->pdata[i], error))
      return FALSE;
  return TRUE;
}

/* The whole */

void
sl_attribution_clear (SlAttribution *self)
{
  g_clear_pointer (&self->paths, sl_path_sums_free);
  sl_sums_clear (&self->by_state);
  sl_sums_clear (&self->states);
  sl_sums_clear (&self->features);
  g_clear_pointer (&self->stacks, sl_stacks_unref);
}

/* Half of the range is left as room for clocks that disagree. */
static gboolean
begin (SlAttribution *self, SlStore *store, const SlSpanSet *span_set, GError **error)
{
  SlSum total = { 0 };

  SL_VEC_FOREACH (member, &span_set->members)
    sl_sum_add (&total, (SlSum){ (guint64) (member->end - member->start), 0 });
  *self = (SlAttribution){ span_set->members.len, sl_sum_get (total),
                           span_set->is_sampled,  sl_path_sums_new (store, SL_RANGE_ALL, TRUE),
                           sl_sums_new (),        sl_sums_new (),
                           sl_sums_new () };
  if (self->total_ns < G_MAXINT64 / 2)
    return TRUE;
  return SL_FAIL (error, SL_ERROR_LIMIT, _ ("These spans add up to more than 146 years, which is the limit."));
}

static gboolean
finish (SlAttribution *self, SlReducer *wall, GCancellable *cancellable, GError **error)
{
  return sl_path_sums_finish (self->paths, cancellable, error)
         && (wall == NULL || (self->stacks = sl_stack_reducer_finish (wall, error)) != NULL);
}

/* The span sets came from a pass, so the trace is linked and this one never begins again. */
gboolean
sl_attribution_take (SlStore *store, SlSpanSet *const *span_sets, SlAttribution *attributions, guint n_span_sets,
                     const SlPass *base, GCancellable *cancellable, GError **error)
{
  static const SlValue wall = SL_VALUE_WALL;
  PathReducer paths = { { sl_needs_during (SL_NEEDS_ALL, SL_RANGE_EMPTY), paths_map, paths_merge,
                          (GDestroyNotify) g_ptr_array_unref },
                        store,
                        span_sets,
                        attributions,
                        n_span_sets };
  guint n_own = 2 * n_span_sets;
  g_autofree SlReducer **reducers = g_new0 (SlReducer *, n_own + 1);
  gboolean is_done = TRUE;

  for (gsize i = 0; is_done && i < n_span_sets; i++)
    {
      SlRange time = span_sets[i]->time;
      InsideReducer inside = { { sl_needs_during (SL_NEEDS_ALL, time), inside_map, inside_merge, part_free, NULL,
                                 inside_clear },
                               store,
                               span_sets[i],
                               &attributions[i],
                               { 0 } };

      is_done = begin (&attributions[i], store, span_sets[i], error);
      attributions[i].undercount = sl_store_describe_undercount (store, G_MAXUINT);
      sl_range_include (&paths.parent.needs.time, time.from, time.to);
      if (span_sets[i]->kind == SL_KIND_REGION)
        reducers[2 * i] = sl_stack_reducer_new (store, &(SlStackQuery){ &wall, time, .span_set = span_sets[i] });
      reducers[2 * i + 1] = g_memdup2 (&inside, sizeof inside);
    }
  reducers[n_own] = &paths.parent;

  is_done = is_done && sl_pass_run_with (base, reducers, n_own + 1, store, cancellable, error);
  for (gsize i = 0; is_done && i < n_span_sets; i++)
    is_done = finish (&attributions[i], reducers[2 * i], cancellable, error);
  for (guint i = 0; i < n_own; i++)
    g_clear_pointer (&reducers[i], sl_reducer_free);
  return is_done;
}
