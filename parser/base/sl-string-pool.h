/* A pool that numbers strings by their content. Number 0 is the empty string.
 *
 * A pool belongs to one answer or one piece of work. There is no global one, or memory would follow the trace. */

#pragma once

#include <glib.h>

typedef struct _SlStringPool SlStringPool;

SlStringPool *sl_string_pool_new (void);
void sl_string_pool_free (SlStringPool *self);

guint32 sl_string_pool_add (SlStringPool *self, const char *text);
/* Returns 0 if @text is not there. */
guint32 sl_string_pool_find (const SlStringPool *self, const char *text);
/* The text lives as long as the pool. */
const char *sl_string_pool_get (const SlStringPool *self, guint32 number);
guint32 sl_string_pool_count (const SlStringPool *self);

/* As g_str_hash(), which is slow on texts as long as a stack. */
guint sl_text_hash (gconstpointer text);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlStringPool, sl_string_pool_free)
