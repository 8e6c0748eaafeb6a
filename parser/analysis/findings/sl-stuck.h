/* The goroutines that wait until the trace ends, by their stacks. */

#pragma once

#include "analysis/findings/sl-finding.h"

typedef struct
{
  GArray *frames;
  const char *reason;
  guint traits;
  SL_VEC (const SlNotedSpan *) waits; /* those that are more than twice as long as any that ended there; by start */
} SlStuckGroup;

/* SlStuckGroup, the greatest first: of the waits for a lock, or else of all others. A wait that has ended at one lock
 * counts for all. Groups of less than @least are left out. */
GPtrArray *sl_stuck_list (const SlFindingEvidence *evidence, gboolean are_at_locks, guint least, GError **error);

/* Makes each wait's beginning an occurrence, and the first the worst. */
void sl_finding_add_stuck (SlFinding *self, const SlFindingEvidence *evidence, const SlStuckGroup *group);
