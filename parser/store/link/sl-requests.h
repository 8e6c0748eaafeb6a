/* Adds inferred requests to a linked segment, as regions one lane above the program's own.
 *
 * A request is added where it ends. If it holds regions of an earlier segment, that needs their parent before the link
 * can know its name, or whether it is a span at all. The link then presumes an answer. Where that proves wrong, the
 * right one is kept here, beside the contexts, and passes begin again as they do for a late parent. */

#pragma once

#include "io/sl-cursor.h"
#include "model/sl-segment.h"

typedef struct _SlRequestCorrections SlRequestCorrections;

SlRequestCorrections *sl_request_corrections_new (void);
void sl_request_corrections_free (SlRequestCorrections *self);
/* @callsite is NULL if the request is no span. Returns FALSE if there are too many. */
gboolean sl_request_corrections_add (SlRequestCorrections *self, guint64 track_serial, gint64 start,
                                     SlCallsite *callsite);
void sl_request_corrections_save (SlRequestCorrections *self, GString *out);
void sl_request_corrections_restore (SlRequestCorrections *self, SlCursor *in);

/* The segment has its context and its late parents. */
void sl_requests_add (SlSegment *segment, SlRequestCorrections *corrections);
