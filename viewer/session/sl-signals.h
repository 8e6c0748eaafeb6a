#pragma once

#include <glib-object.h>

/* A signal of @klass that returns nothing, and has one argument or, for G_TYPE_NONE, none. */
static inline guint
sl_signal_new (gpointer klass, const char *name, GType argument)
{
  return g_signal_new (name, G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                       argument != G_TYPE_NONE, argument);
}
