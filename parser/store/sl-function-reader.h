/* Reads the stacks of many spans as the numbers of their functions' names. Each name is read only once, so a frame
 * costs no more than a lookup of a number. It belongs to one thread. */

#pragma once

#include "model/sl-stack-table.h"
#include "store/sl-store.h"

typedef struct _SlFunctionReader SlFunctionReader;

/* Returns NULL unless the trace's stacks name their functions themselves. Both arguments must outlive it. */
SlFunctionReader *sl_function_reader_new (SlStore *store, SlStringPool *names);
void sl_function_reader_free (SlFunctionReader *self);

/* Sets @frames, root first. They are borrowed until the next call. */
gboolean sl_function_reader_read (SlFunctionReader *self, const SlSpan *span, SlFrames *frames, GError **error);
