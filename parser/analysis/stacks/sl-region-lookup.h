/* Which region a track was in at an instant, and so which workload a sample or a wait belongs to.
 *
 * A linked segment that holds any region of a track holds all that enclose them. So it tells for all of its own time,
 * and back to the last segment that told. */

#pragma once

#include "analysis/query/sl-rule.h"

typedef struct _SlRegionLookup SlRegionLookup;

/* For the tracks of one type. Keys are numbers in @names. All three must outlive it. */
SlRegionLookup *sl_region_lookup_new (const SlRule *rule, const SlSegment *segment, guint8 track_type,
                                      SlStringPool *names);
void sl_region_lookup_free (SlRegionLookup *self);

/* The key of the innermost region, 0 if there is none, or SL_NONE if only a later segment can tell. */
guint32 sl_region_lookup_find (SlRegionLookup *self, guint64 track_id, gint64 time);
/* As sl_resolver_check(). */
gboolean sl_region_lookup_check (SlRegionLookup *self, GError **error);
