/* A pool that numbers strings by their content. Number 0 is the empty string.
 *
 * A pool belongs to one answer or one piece of work. There is no global one, or memory would follow the trace. */

#pragma once

#include <glib.h>

typedef struct _SlNames SlNames;

SlNames *sl_names_new (void);
void sl_names_free (SlNames *self);

guint32 sl_names_add (SlNames *self, const char *text);
/* Returns 0 if @text is not there. */
guint32 sl_names_find (const SlNames *self, const char *text);
/* The text lives as long as the pool. */
const char *sl_names_get (const SlNames *self, guint32 number);
guint32 sl_names_count (const SlNames *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlNames, sl_names_free)
