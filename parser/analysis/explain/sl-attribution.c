#include "analysis/explain/sl-attribution.h"

#include "analysis/details/sl-inside.h"
#include "analysis/stacks/sl-stack-gather.h"

#include "analysis/stats/sl-durations.h"

#include <glib/gi18n-lib.h>

/* Longer features are told apart by their beginnings. */
#define MAX_FEATURE_CHARACTERS 200

/* All sets share one reducer, so that each segment is indexed once, and its events are read once. */
typedef struct
{
  SlReducer parent;
  SlStore *store;
  const SlSpanSet *const *span_sets;
  SlAttribution *attributions;
  guint n_span_sets;
  SlIdMap counted; /* a set, a member that is in several segments, and a feature that it was counted for */
} InsideReducer;

typedef struct
{
  guint32 member;
  guint32 feature;
} MemberFeature;

typedef struct
{
  gboolean is_set;
  guint64 track;
  gint64 time;
} Sighting;

typedef struct
{
  const SlSpanSet *span_set;
  const SlSegment *segment;
  SlPathSums *paths;
  SlSums by_state;
  SlIdMap state_keys;      /* by the address of a callsite */
  SL_VEC (SlState) states; /* by its keys */
  SlStringPool *features;
  SlIdMap counted;
  SL_VEC (MemberFeature) member_features;
  SL_VEC (Sighting) last_seen; /* by feature */

  SlFields fields;
  GString *text;
} Part;

static void
part_free (gpointer data)
{
  Part *self = data;

  sl_path_sums_free (self->paths);
  sl_sums_clear (&self->by_state);
  sl_vec_clear (&self->states);
  sl_string_pool_free (self->features);
  sl_id_map_clear (&self->counted);
  sl_vec_clear (&self->member_features);
  sl_vec_clear (&self->last_seen);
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
  const SlMember *member;

  SL_VEC_FOREACH (span, &self->segment->spans[self->span_set->kind])
    if ((span->flags & SL_SPAN_TELLS_BUSY) && (span->flags & SL_SPAN_COUNTED)
        && (member = sl_span_set_find (self->span_set, self->segment, span)) != NULL)
      {
        add_state (&busy, NULL, span->busy_ns * member->weight, self);
        add_state (&idle, NULL, (sl_span_duration (span) - span->busy_ns) * member->weight, self);
      }
}

/* Features */

static void
give_feature (Part *self, guint32 feature, const SlMember *holder)
{
  guint32 member = (guint32) (holder - self->span_set->members.at);
  guint32 *seen = sl_id_map_put (&self->counted, (guint64) feature << 32 | member);

  if (*seen == SL_NONE)
    *sl_vec_push (&self->member_features) = (MemberFeature){ member, feature };
  *seen = TRUE;
}

/* Gives the present text to each of @holders, and returns its number. */
static guint32
add_feature (Part *self, const SlHolders *holders)
{
  g_autofree char *head =
      g_utf8_substring (self->text->str, 0, MIN (g_utf8_strlen (self->text->str, -1), MAX_FEATURE_CHARACTERS));
  guint32 feature = sl_string_pool_add (self->features, head);

  SL_VEC_FOREACH (holder, holders)
    give_feature (self, feature, *holder);
  return feature;
}

/* Gives it to all that hold @time on the track of @latest. Thousands may, but those that also held its last time on
 * that track have it already. */
static void
add_feature_on_track (Part *self, guint32 feature, const SlMember *latest, gint64 time)
{
  sl_vec_extend (&self->last_seen, feature + 1);
  g_assert (self->last_seen.at != NULL);

  Sighting *last = &self->last_seen.at[feature];
  gint64 since = last->is_set && last->track == latest->track && last->time <= time ? last->time : G_MININT64;

  *last = (Sighting){ TRUE, latest->track, time };
  for (const SlMember *member = latest; member != NULL && member->start > since;
       member = sl_span_set_next_meeting (self->span_set, member->track, (SlRange){ time, time }, member))
    give_feature (self, feature, member);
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
      if (holders.len > 0)
        SL_LABELS_FOREACH (key, labels)
          {
            g_string_printf (self->text, "%s=%s", key, sl_label_get_value (key));
            add_feature (self, &holders);
          }
    }
  sl_vec_clear (&holders);
}

static void
add_event (const SlEvent *event, const SlEventCallsite *callsite, const SlHolders *holders, const SlMember *latest,
           gpointer data)
{
  Part *self = data;

  g_string_assign (self->text, callsite->name[0] != '\0' ? callsite->name : callsite->key);
  sl_event_read_fields (event, &self->fields);
  if (sl_fields_find (&self->fields, "message") >= 0)
    sl_fields_print_value (&self->fields, (guint) sl_fields_find (&self->fields, "message"),
                           g_string_append (self->text, ": "));

  guint32 feature = add_feature (self, holders);

  if (latest != NULL)
    add_feature_on_track (self, feature, latest, event->time);
}

/* The reducer */

static gboolean
add_paths (Part *self, GError **error)
{
  const SlMember *member;

  SL_VEC_FOREACH (span, &self->segment->spans[self->span_set->kind])
    if ((span->flags & SL_SPAN_ENDS_HERE) && (member = sl_span_set_find (self->span_set, self->segment, span)) != NULL)
      sl_path_sums_add (self->paths, self->span_set->kind, span, "", member->weight);
  return sl_path_sums_finish_part (self->paths, error);
}

static gpointer
inside_map (SlReducer *reducer, const SlSegment *segment, GError **error)
{
  const InsideReducer *self = (InsideReducer *) reducer;
  /* Where events have no names of the program's own, the others only repeat the states. */
  guint roles = 1u << SL_EVENT_LOG | (sl_store_get_format (self->store)->names_events ? 1u << SL_EVENT_PLAIN : 0);
  g_autoptr (SlSchedule) schedule = sl_schedule_new (self->store, segment, error);
  g_autoptr (GPtrArray) parts = g_ptr_array_new_with_free_func (part_free);

  if (schedule == NULL)
    return NULL;
  for (guint i = 0; i < self->n_span_sets; i++)
    {
      Part *part = g_new (Part, 1);

      *part = (Part){ self->span_sets[i],
                      segment,
                      sl_path_sums_new_part (self->attributions[i].paths, schedule),
                      sl_sums_new (),
                      .features = sl_string_pool_new (),
                      .text = g_string_new (NULL) };
      g_ptr_array_add (parts, part);
      sl_inside_walk_states (part->span_set, segment, add_state, part);
      add_busy_times (part);
      add_labels (part);
      if (!add_paths (part, error))
        return NULL;
    }
  if (!sl_inside_walk_events (self->span_sets, self->n_span_sets, self->store, segment, NULL, roles, add_event,
                              parts->pdata, error))
    return NULL;
  return g_steal_pointer (&parts);
}

static gboolean
merge_part (InsideReducer *self, guint set, const Part *part, GError **error)
{
  SlAttribution *all = &self->attributions[set];

  for (guint32 i = 0; i < part->by_state.sums.len; i++)
    *sl_sums_of (&all->by_state, sl_string_pool_get (part->by_state.keys, i)) += part->by_state.sums.at[i];
  for (guint32 i = 0; i < part->states.len; i++)
    *sl_sums_of (&all->states, sl_string_pool_get (part->by_state.keys, i)) = part->states.at[i];
  SL_VEC_FOREACH (member_feature, &part->member_features)
    {
      const SlMember *member = &part->span_set->members.at[member_feature->member];
      const char *text = sl_string_pool_get (part->features, member_feature->feature);
      guint32 key = sl_string_pool_count (all->features.keys) <= SL_MAX_FEATURES
                        ? sl_string_pool_add (all->features.keys, text)
                        : sl_string_pool_find (all->features.keys, text);
      gboolean is_inside = member->start > part->segment->time.from && member->end < part->segment->time.to;
      guint32 *seen = is_inside || key == 0
                          ? NULL
                          : sl_id_map_put (&self->counted,
                                           ((guint64) key * self->n_span_sets + set) << 32 | member_feature->member);

      all->has_more_features |= key == 0;
      *sl_sums_at (&all->features, key) += key != 0 && (seen == NULL || *seen == SL_NONE) ? member->weight : 0;
      if (seen != NULL)
        *seen = TRUE;
    }
  return sl_path_sums_merge (all->paths, part->paths, error);
}

static gboolean
inside_merge (SlReducer *reducer, gpointer data, GError **error)
{
  const GPtrArray *parts = data;

  for (guint i = 0; i < parts->len; i++)
    if (!merge_part ((InsideReducer *) reducer, i, parts->pdata[i], error))
      return FALSE;
  return TRUE;
}

/* The whole */

static const SlValue wall_time = SL_VALUE_WALL;

void
sl_attribution_clear (SlAttribution *self)
{
  g_clear_pointer (&self->paths, sl_path_sums_free);
  sl_sums_clear (&self->by_state);
  sl_sums_clear (&self->states);
  sl_sums_clear (&self->features);
  g_clear_pointer (&self->stacks, sl_stacks_unref);
}

/* Gives it empty sums, and leaves its figures as they are. */
static void
prepare (SlAttribution *self, SlStore *store)
{
  self->paths = sl_path_sums_new (store, SL_RANGE_ALL, TRUE);
  self->by_state = sl_sums_new ();
  self->states = sl_sums_new ();
  self->features = sl_sums_new ();
  self->undercount = sl_store_describe_undercount (store, G_MAXUINT);
}

/* Half of the range is left as room for clocks that disagree. */
static gboolean
begin (SlAttribution *self, SlStore *store, const SlSpanSet *span_set, GError **error)
{
  SlSum total = { 0 };

  guint64 count = 0;
  guint32 most_weight = 1;

  SL_VEC_FOREACH (member, &span_set->members)
    {
      for (guint32 i = 0; i < member->weight; i++)
        sl_sum_add (&total, (SlSum){ (guint64) (member->end - member->start), 0 });
      count += member->weight;
      most_weight = MAX (most_weight, member->weight);
    }
  *self = (SlAttribution){ count, sl_sum_get (total), most_weight, span_set->is_sampled };
  prepare (self, store);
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
  InsideReducer inside = { { sl_needs_during (SL_NEEDS_ALL, SL_RANGE_EMPTY), inside_map, inside_merge,
                             (GDestroyNotify) g_ptr_array_unref },
                           store,
                           (const SlSpanSet *const *) span_sets,
                           attributions,
                           n_span_sets };
  g_autofree SlReducer **reducers = g_new0 (SlReducer *, n_span_sets + 1);
  gboolean is_done = TRUE;

  for (guint i = 0; is_done && i < n_span_sets; i++)
    {
      SlRange time = span_sets[i]->time;

      is_done = begin (&attributions[i], store, span_sets[i], error);
      sl_range_include (&inside.parent.needs.time, time.from, time.to);
      if (span_sets[i]->kind == SL_KIND_REGION)
        reducers[i] = sl_stack_reducer_new (store, &(SlStackQuery){ &wall_time, time, .span_set = span_sets[i] });
    }
  reducers[n_span_sets] = &inside.parent;
  for (guint i = 0; i <= n_span_sets; i++)
    if (reducers[i] != NULL)
      {
        reducers[i]->needs.parts = span_sets[0]->parts.at;
        reducers[i]->needs.n_parts = span_sets[0]->parts.len;
      }

  is_done = is_done && sl_pass_run_with (base, reducers, n_span_sets + 1, store, cancellable, error);
  for (guint i = 0; i < n_span_sets; i++)
    {
      is_done = is_done && finish (&attributions[i], reducers[i], cancellable, error);
      g_clear_pointer (&reducers[i], sl_reducer_free);
    }
  sl_id_map_clear (&inside.counted);
  return is_done;
}

/* Keeping */

void
sl_attribution_save (const SlAttribution *self, GString *out)
{
  sl_put_struct (out, self);
  if (self->paths == NULL)
    return;
  sl_path_sums_save (self->paths, out);
  sl_put_sums (out, &self->by_state);
  sl_put_sums (out, &self->states);
  sl_put_sums (out, &self->features);
  if (self->stacks != NULL)
    sl_stacks_save (self->stacks, out);
}

gboolean
sl_attribution_restore (SlAttribution *self, SlStore *store, SlCursor *in, GError **error)
{
  sl_cursor_struct (in, self);
  if (self->paths == NULL)
    return TRUE;
  prepare (self, store);
  sl_path_sums_restore (self->paths, in);
  sl_cursor_sums (in, &self->by_state);
  sl_cursor_sums (in, &self->states);
  sl_cursor_sums (in, &self->features);
  if (self->stacks == NULL)
    return TRUE;
  self->stacks = sl_stacks_new (store, &wall_time, NULL);
  sl_stacks_restore (self->stacks, in);
  return sl_stacks_finish (self->stacks, error);
}
