#include "analysis/explain/sl-attribution.h"

#include "analysis/events/sl-event-filter.h"
#include "analysis/stacks/sl-stack-query.h"
#include "analysis/stacks/sl-top.h"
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
  gboolean has_named_events;
  SlSums by_state;
  SL_VEC (SlState) states; /* by its keys */
  SlStringPool *features;
  SlIdMap counted;
  SL_VEC (MemberFeature) member_features;
  SL_VEC (const SlMember *) holders;
  SlIdMap tracks; /* that have events, by ID */
  GPtrArray *sites;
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
  sl_vec_clear (&self->holders);
  sl_id_map_clear (&self->tracks);
  g_ptr_array_unref (self->sites);
  sl_fields_clear (&self->fields);
  g_string_free (self->text, TRUE);
  g_free (self);
}

/* States */

/* An instant counts for each member that holds it. */
static gint64
measure_overlap (const Part *self, guint32 track, SlRange time)
{
  gint64 ns = 0;

  for (const SlMember *member = NULL;
       (member = sl_span_set_next_meeting (self->span_set, self->segment->tracks.at[track].serial, time, member))
       != NULL;)
    ns += MAX (MIN (member->end, time.to) - MAX (member->start, time.from), 0);
  return ns;
}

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
add_states (Part *self)
{
  g_autofree guint32 *keys = g_new0 (guint32, self->segment->callsites->len);

  SL_VEC_FOREACH (span, &self->segment->spans[SL_KIND_STATE])
    {
      gint64 ns = (span->flags & SL_SPAN_ENDS_HERE) && span->parent == SL_NONE
                      ? measure_overlap (self, span->track, (SlRange){ span->start, span->end })
                      : 0;

      if (ns == 0)
        continue;
      if (keys[span->callsite] == 0)
        keys[span->callsite] = name_state (self, sl_segment_callsite (self->segment, span));
      *sl_sums_at (&self->by_state, keys[span->callsite]) += ns;
    }
}

static void
add_busy_times (Part *self)
{
  SL_VEC_FOREACH (span, &self->segment->spans[SL_KIND_REGION])
    if ((span->flags & SL_SPAN_TELLS_BUSY) && (span->flags & SL_SPAN_COUNTED)
        && sl_span_set_find (self->span_set, self->segment, span) != NULL)
      {
        *sl_sums_at (&self->by_state, name_state (self, &(SlCallsite){ "", "busy", "", SL_STATE_RUNNING })) +=
            span->busy_ns;
        *sl_sums_at (&self->by_state, name_state (self, &(SlCallsite){ "", "idle", "", SL_STATE_SLEEPING })) +=
            sl_span_duration (span) - span->busy_ns;
      }
}

static gint64
end_of (const SlSpan *span)
{
  return sl_span_is_open (span) ? G_MAXINT64 : span->end;
}

/* Running that helps the collector counts as the collector's, in the segment where the first of the two ends. */
static void
add_assists (Part *self)
{
  const SlSegment *segment = self->segment;

  SL_VEC_FOREACH (assist, &segment->spans[SL_KIND_GC])
    {
      const SlTrack *track = &segment->tracks.at[assist->track];

      for (guint32 i = track->first_span[SL_KIND_STATE]; i < track[1].first_span[SL_KIND_STATE]; i++)
        {
          const SlSpan *run = &segment->spans[SL_KIND_STATE].at[i];
          SlRange shared = { MAX (run->start, assist->start), MIN (end_of (run), end_of (assist)) };
          gint64 ns = shared.from < shared.to && shared.to != G_MAXINT64
                              && sl_segment_callsite (segment, run)->state == SL_STATE_RUNNING
                          ? measure_overlap (self, assist->track, shared)
                          : 0;

          if (ns == 0)
            continue;
          *sl_sums_at (&self->by_state, name_state (self, sl_segment_callsite (segment, run))) -= ns;
          *sl_sums_at (&self->by_state, name_state (self, &(SlCallsite){ .state = SL_STATE_COLLECTOR })) += ns;
        }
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

/* Lists the members that hold all of @time. */
static void
find_holders (Part *self, guint64 track, SlRange time)
{
  self->holders.len = 0;
  for (const SlMember *member = NULL;
       (member = sl_span_set_next_meeting (self->span_set, track, time, member)) != NULL;)
    if (member->start <= time.from && member->end >= time.to)
      *sl_vec_push (&self->holders) = member;
}

/* The same by descent, where rows are shared and say nothing of what belongs together. */
static void
find_ancestors (Part *self, guint32 region)
{
  const SlSpan *spans = self->segment->spans[SL_KIND_REGION].at;

  self->holders.len = 0;
  for (int level = 0; region != SL_NONE && level < SL_MAX_DEPTH; region = spans[region].parent, level++)
    {
      const SlMember *member = sl_span_set_find (self->span_set, self->segment, &spans[region]);
      if (member != NULL)
        *sl_vec_push (&self->holders) = member;
    }
}

static void
add_labels (Part *self, gboolean goes_by_descent)
{
  SL_VEC_FOREACH (span, &self->segment->spans[SL_KIND_REGION])
    {
      const char *labels = self->segment->labels->pdata[span->labels];

      if (span->labels == 0 || !(span->flags & SL_SPAN_COUNTED))
        continue;
      if (goes_by_descent)
        find_ancestors (self, (guint32) (span - self->segment->spans[SL_KIND_REGION].at));
      else
        find_holders (self, self->segment->tracks.at[span->track].serial, (SlRange){ span->start, span->end });
      SL_VEC_FOREACH (holder, &self->holders)
        SL_LABELS_FOREACH (key, labels)
          {
            g_string_printf (self->text, "%s=%s", key, sl_label_get_value (key));
            add_feature (self, *holder);
          }
    }
}

static void
on_event (const SlEvent *event, gpointer data)
{
  const SlEventSite *site = data;
  Part *self = site->owner;
  guint32 index = sl_id_map_get (&self->tracks, event->track_id);
  if (event->region != 0)
    find_ancestors (self, event->region - 1);
  else if (index != SL_NONE)
    find_holders (self, self->segment->tracks.at[index].serial, (SlRange){ event->time, event->time });
  if ((event->region == 0 && index == SL_NONE) || self->holders.len == 0)
    return;
  g_string_assign (self->text, site->callsite.name[0] != '\0' ? site->callsite.name : site->callsite.key);
  sl_event_read_fields (event, &self->fields);
  if (sl_fields_find (&self->fields, "message") >= 0)
    sl_fields_print_value (&self->fields, (guint) sl_fields_find (&self->fields, "message"),
                           g_string_append (self->text, ": "));
  SL_VEC_FOREACH (holder, &self->holders)
    add_feature (self, *holder);
}

/* Where events have no names of the program's own, the others only repeat the states. */
static SlEventHandler
on_callsite (const SlEventCallsite *callsite, gpointer data)
{
  Part *self = data;

  if (callsite->role != SL_EVENT_LOG && !(callsite->role == SL_EVENT_PLAIN && self->has_named_events))
    return (SlEventHandler){ 0 };
  g_ptr_array_add (self->sites, sl_event_site_new (callsite, self));
  return (SlEventHandler){ on_event, self->sites->pdata[self->sites->len - 1] };
}

/* The reducer */

static gpointer
inside_map (SlReducer *reducer, const SlSegment *segment, GError **error)
{
  const InsideReducer *self = (InsideReducer *) reducer;
  const SlFormat *format = sl_store_get_format (self->store);
  Part *part = g_new (Part, 1);

  *part = (Part){ self->span_set,
                  segment,
                  format->names_events,
                  sl_sums_new (),
                  .features = sl_string_pool_new (),
                  .sites = g_ptr_array_new_with_free_func (g_free),
                  .text = g_string_new (NULL) };
  SL_VEC_FOREACH (track, &segment->tracks)
    if (track->type == format->worker_type || track->named != NULL)
      *sl_id_map_put (&part->tracks, track->id) = (guint32) (track - segment->tracks.at);
  add_states (part);
  add_assists (part);
  add_busy_times (part);
  add_labels (part, sl_store_get_segment_file (self->store) != NULL);
  if (!sl_store_dispatch (self->store, segment->index, on_callsite, part, error))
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
inside_free (SlReducer *reducer)
{
  sl_id_map_clear (&((InsideReducer *) reducer)->counted);
  g_free (reducer);
}

void
sl_attribution_clear (SlAttribution *self)
{
  sl_sums_clear (&self->by_name);
  sl_sums_clear (&self->by_state);
  sl_sums_clear (&self->states);
  sl_sums_clear (&self->features);
  g_clear_pointer (&self->stacks, sl_stacks_unref);
}

/* Half of the range is left as room for clocks that disagree. */
static gboolean
begin (SlAttribution *self, const SlSpanSet *span_set, GError **error)
{
  SlSum total = { 0 };

  SL_VEC_FOREACH (member, &span_set->members)
    sl_sum_add (&total, (SlSum){ (guint64) (member->end - member->start), 0 });
  *self = (SlAttribution){ span_set->members.len, sl_sum_get (total), span_set->is_sampled, sl_sums_new (),
                           sl_sums_new (),        sl_sums_new (),     sl_sums_new () };
  if (self->total_ns < G_MAXINT64 / 2)
    return TRUE;
  g_set_error (error, SL_ERROR, SL_ERROR_LIMIT, _ ("These spans add up to more than 146 years, which is the limit."));
  return FALSE;
}

static gboolean
finish (SlAttribution *self, SlReducer *wall, GError **error)
{
  const SlStacks *stacks = self->stacks = sl_stack_reducer_finish (wall, error);
  g_autoptr (GArray) rows = stacks != NULL ? sl_top_functions (stacks) : NULL;

  for (guint i = 0; rows != NULL && i < rows->len; i++)
    *sl_sums_of (&self->by_name, g_array_index (rows, SlTopRow, i).key) = g_array_index (rows, SlTopRow, i).self.value;
  return rows != NULL;
}

/* The span sets came from a pass, so the trace is linked and this one never begins again. */
gboolean
sl_attribution_take (SlStore *store, SlSpanSet *const *span_sets, SlAttribution *attributions, guint n_span_sets,
                     const SlPass *style, GCancellable *cancellable, GError **error)
{
  static const SlValue wall = SL_VALUE_WALL;
  g_autoptr (GPtrArray) reducers = g_ptr_array_new_with_free_func ((GDestroyNotify) sl_reducer_free);
  SlPass pass = *style;

  for (guint i = 0; i < n_span_sets; i++)
    {
      InsideReducer inside = { { sl_needs_during (SL_NEEDS_ALL, span_sets[i]->time), inside_map, inside_merge,
                                 part_free, NULL, inside_free },
                               store,
                               span_sets[i],
                               &attributions[i],
                               { 0 } };

      if (!begin (&attributions[i], span_sets[i], error))
        return FALSE;
      attributions[i].undercount = sl_store_describe_undercount (store, G_MAXUINT);
      g_ptr_array_add (reducers, sl_stack_reducer_new (
                                     store, &(SlStackQuery){ &wall, span_sets[i]->time, .span_set = span_sets[i] }));
      g_ptr_array_add (reducers, g_memdup2 (&inside, sizeof inside));
    }
  g_autoptr (GPtrArray) all = g_ptr_array_new ();

  g_ptr_array_extend (all, reducers, NULL, NULL);
  for (guint i = 0; i < style->n_reducers; i++)
    g_ptr_array_add (all, style->reducers[i]);
  pass.reducers = (SlReducer **) all->pdata;
  pass.n_reducers = all->len;

  gboolean is_done = sl_pass_run (&pass, store, cancellable, error);

  for (gsize i = 0; is_done && i < n_span_sets; i++)
    is_done = finish (&attributions[i], pass.reducers[2 * i], error);
  return is_done;
}
