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
