#include "analysis/events/sl-event-filter.h"

gpointer
sl_event_site_new (const SlEventCallsite *callsite, gpointer owner, gsize size)
{
  SlEventSite *self =
      g_malloc0 (size + strlen (callsite->key) + strlen (callsite->name) + strlen (callsite->provider) + 3);
  char *key = (char *) self + size;
  char *name = g_stpcpy (key, callsite->key) + 1;
  char *provider = g_stpcpy (name, callsite->name) + 1;

  g_stpcpy (provider, callsite->provider);
  *self = (SlEventSite){ owner, { key, name, provider, callsite->role, callsite->topic }, 0 };
  return self;
}

SlEventFilter *
sl_event_filter_copy (const SlEventFilter *self)
{
  const char *provider = self->provider != NULL ? self->provider : "",
             *callsite = self->callsite != NULL ? self->callsite : "";
  SlEventFilter *copy = g_malloc (sizeof *copy + strlen (provider) + strlen (callsite) + 2);
  char *first = (char *) (copy + 1), *second = g_stpcpy (first, provider) + 1;

  g_stpcpy (second, callsite);
  *copy = *self;
  copy->provider = self->provider != NULL ? first : NULL;
  copy->callsite = self->callsite != NULL ? second : NULL;
  if (copy->query != NULL)
    sl_filter_ref (copy->query);
  return copy;
}

void
sl_event_filter_free (SlEventFilter *copy)
{
  if (copy != NULL)
    g_clear_pointer (&copy->query, sl_filter_unref);
  g_free (copy);
}

gboolean
sl_event_filter_equal (const SlEventFilter *a, const SlEventFilter *b)
{
  return sl_range_equal (a->time, b->time) && g_strcmp0 (a->provider, b->provider) == 0
         && g_strcmp0 (a->callsite, b->callsite) == 0 && a->level == b->level && a->opcode == b->opcode
         && a->keywords == b->keywords && a->track_id == b->track_id && sl_filter_equal (a->query, b->query);
}

/* Whether its events may have every field that the query asks for. A log's category is one too. */
static gboolean
may_have_fields (const SlFilter *query, const SlEventCallsite *callsite)
{
  guint32 lacking = query->of_type[SL_TERM_FIELD];

  for (guint i = 0; i < callsite->n_field_names; i++)
    if (callsite->field_names[i] != NULL)
      lacking &= ~sl_filter_find_terms_of (query, callsite->field_names[i]);
  if (callsite->role == SL_EVENT_LOG)
    lacking &= ~sl_filter_find_terms_of (query, callsite->name);
  return callsite->field_names == NULL || lacking == 0;
}

gpointer
sl_event_filter_keep (const SlEventFilter *self, const SlEventCallsite *callsite, SlIdMap *tracks, gpointer owner,
                      gsize size)
{
  SlFilter *query = self->query;
  guint32 names = query != NULL ? query->of_type[SL_TERM_NAME] : 0;

  if ((self->provider != NULL && !g_str_equal (self->provider, callsite->provider))
      || (self->callsite != NULL && !g_str_equal (self->callsite, callsite->key))
      || (query != NULL && (sl_filter_is_for_spans (query) || !may_have_fields (query, callsite))))
    return NULL;

  /* A log's message is as good as its name. */
  if (names != 0)
    names = sl_filter_strike (query, sl_filter_strike (query, names, NULL, callsite->name), NULL, callsite->key);
  if (names != 0 && callsite->role != SL_EVENT_LOG)
    return NULL;

  SlEventSite *site = sl_event_site_new (callsite, owner, size);

  site->tracks = tracks;
  site->unmet = query != NULL ? names | query->of_type[SL_TERM_TRACK] | query->of_type[SL_TERM_FILE]
                                    | query->of_type[SL_TERM_FIELD]
                              : 0;
  return site;
}

/* A log's message is also the value of its category. */
static guint32
strike_fields (SlFilter *query, guint32 terms, const SlEventCallsite *callsite, const SlFields *fields)
{
  g_autoptr (GString) value = NULL;

  for (guint i = 0; terms != 0 && i < fields->items.len; i = sl_fields_skip (fields, i))
    {
      const char *name = sl_fields_get_text (fields, fields->items.at[i].name);

      gboolean is_message = callsite->role == SL_EVENT_LOG && g_str_equal (name, "message");

      if (!is_message && !(terms & sl_filter_find_terms_of (query, name)))
        continue;
      value = value != NULL ? g_string_truncate (value, 0) : g_string_new (NULL);
      sl_fields_print_value (fields, i, value);
      terms = sl_filter_strike (query, terms, name, value->str);
      if (is_message)
        terms = sl_filter_strike (query, sl_filter_strike (query, terms, NULL, value->str), callsite->name, value->str);
    }
  return terms;
}

static gboolean
is_on_track (SlFilter *query, const SlEventSite *site, const SlEvent *event)
{
  guint32 *verdict = sl_id_map_put (site->tracks, event->track_id ^ (guint64) event->track_type << 56);

  if (*verdict == SL_NONE)
    {
      g_autofree char *track = sl_event_describe_track (event);

      *verdict =
          sl_filter_strike (query, query->of_type[SL_TERM_TRACK], NULL, track) == 0
          && sl_filter_strike (query, query->of_type[SL_TERM_FILE], NULL, event->file != NULL ? event->file : "") == 0;
    }
  return *verdict != 0;
}

gboolean
sl_event_meets_terms (SlFilter *query, const SlEventSite *site, const SlEvent *event)
{
  guint32 terms = site->unmet & ~(query->of_type[SL_TERM_TRACK] | query->of_type[SL_TERM_FILE]);

  if (terms != site->unmet && !is_on_track (query, site, event))
    return FALSE;

  g_auto (SlFields) fields = { 0 };
  for (int are_labels = FALSE; are_labels <= TRUE && terms != 0; are_labels++)
    {
      (are_labels ? sl_event_read_labels : sl_event_read_fields) (event, &fields);
      terms = strike_fields (query, terms, &site->callsite, &fields);
    }
  return terms == 0;
}

/* Walking */

typedef struct
{
  const SlEventFilter *filter;
  guint roles;
  SlEventFunc func;
  gpointer data;
  GPtrArray *sites;
  SlIdMap *tracks;
} Walk;

static void
on_event (const SlEvent *event, gpointer data)
{
  const SlEventSite *site = data;
  const Walk *walk = site->owner;

  if (sl_event_filter_passes (walk->filter, site, event))
    walk->func (event, &site->callsite, walk->data);
}

static SlEventHandler
on_callsite (const SlEventCallsite *callsite, gpointer data)
{
  Walk *walk = data;
  gboolean is_wanted = walk->roles == SL_ALL_ROLES ? sl_event_filter_lists (walk->filter, callsite)
                                                   : (walk->roles & 1u << callsite->role) != 0;
  SlEventSite *site =
      is_wanted ? sl_event_filter_keep (walk->filter, callsite, walk->tracks, walk, sizeof *site) : NULL;

  g_ptr_array_add (walk->sites, site);
  return (SlEventHandler){ site != NULL ? on_event : NULL, site };
}

gboolean
sl_events_walk (SlStore *store, guint segment, const SlEventFilter *filter, guint roles, SlEventFunc func,
                gpointer data, GError **error)
{
  g_autoptr (GPtrArray) sites = g_ptr_array_new_with_free_func (g_free);
  g_auto (SlIdMap) tracks = { 0 };

  return sl_store_dispatch (store, segment, on_callsite, &(Walk){ filter, roles, func, data, sites, &tracks }, error)
         && sl_filter_check (filter->query, error);
}
