#include "analysis/sl-event-filter.h"

gpointer
sl_kept_callsite_new_sized (const SlEventCallsite *callsite, gpointer owner, gsize size)
{
  SlKeptCallsite *self =
      g_malloc0 (size + strlen (callsite->key) + strlen (callsite->name) + strlen (callsite->provider) + 3);
  char *key = (char *) self + size;
  char *name = g_stpcpy (key, callsite->key) + 1;
  char *provider = g_stpcpy (name, callsite->name) + 1;

  g_stpcpy (provider, callsite->provider);
  *self = (SlKeptCallsite){ owner, { key, name, provider, callsite->role } };
  return self;
}

SlKeptCallsite *
sl_kept_callsite_new (const SlEventCallsite *callsite, gpointer owner)
{
  return sl_kept_callsite_new_sized (callsite, owner, sizeof (SlKeptCallsite));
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
  return copy;
}

gboolean
sl_event_filter_equal (const SlEventFilter *a, const SlEventFilter *b)
{
  return sl_range_equal (a->time, b->time) && g_strcmp0 (a->provider, b->provider) == 0
         && g_strcmp0 (a->callsite, b->callsite) == 0 && a->level == b->level && a->opcode == b->opcode
         && a->keywords == b->keywords && a->track_id == b->track_id;
}
