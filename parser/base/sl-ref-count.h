#pragma once

#include <glib.h>

/* Defines prefix_ref() and prefix_unref() for a type that lives in an atomic rc box. @clear frees its members. */
/* NOLINTBEGIN(bugprone-macro-parentheses): a type cannot have them. */
#define SL_DEFINE_REF_COUNTED(Type, prefix, clear)                                                                     \
  Type *prefix##_ref (Type *self) { return g_atomic_rc_box_acquire (self); }                                           \
  void prefix##_unref (Type *self) { g_atomic_rc_box_release_full (self, (GDestroyNotify) (clear)); }
/* NOLINTEND(bugprone-macro-parentheses) */
