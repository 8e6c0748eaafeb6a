#pragma once

#include "store/sl-store.h"

/* SlFrame: the stack of an event that a track has at exactly @time, such as its waking of another. It may be empty. */
GArray *sl_stack_at_time (SlStore *store, guint subtrace, guint64 track_id, gint64 time, GError **error);
