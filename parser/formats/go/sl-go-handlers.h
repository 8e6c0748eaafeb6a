/* Finds the handler in a request's stack.
 *
 * The handler is among the first frames after the last function that dispatches. Whether a closure or a ServeHTTP
 * method there is the handler, or only leads to it, shows in how the stacks of other requests part from it. That is
 * learnt once, from the trace's first generations, so that a name means the same all through the trace. */

#pragma once

#include "formats/go/sl-go-frames.h"

typedef struct _GoHandlers GoHandlers;

/* It reads nothing yet. Any thread may use it. */
GoHandlers *go_handlers_new (SlSource *source);
void go_handlers_free (GoHandlers *self);

/* As SlFormatDecoder.hurry. */
gboolean go_handlers_hurry (gpointer data, guint64 offset, gboolean has_ended);

/* Call this before the next. Only the first call reads. */
gboolean go_handlers_learn (GoHandlers *self, GError **error);
/* Returns the index of the handler's frame, or 0 if the stack shows none. */
guint go_handlers_find (const GoHandlers *self, const GoFrames *frames);
