#pragma once

#include <glib-object.h>

/* A signal of @klass that returns nothing, and has one argument or, for G_TYPE_NONE, none. */
static inline guint
sl_signal_new (gpointer klass, const char *name, GType argument)
{
  return g_signal_new (name, G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                       argument != G_TYPE_NONE, argument);
}

/* Keeps a reference to @object until @owner is finalized, and returns @object. */
static inline gpointer
sl_hold (gpointer owner, gpointer object)
{
  GQuark quark = g_quark_from_static_string ("sl-held");
  GPtrArray *held = g_object_get_qdata (owner, quark);

  if (held == NULL)
    g_object_set_qdata_full (owner, quark, held = g_ptr_array_new_with_free_func (g_object_unref),
                             (GDestroyNotify) g_ptr_array_unref);
  g_ptr_array_add (held, g_object_ref (object));
  return object;
}

/* As g_set_str(), which GLib has from 2.76. */
static inline void
sl_set_string (char **member, const char *text)
{
  g_autofree char *old = *member;

  *member = g_strdup (text);
}
