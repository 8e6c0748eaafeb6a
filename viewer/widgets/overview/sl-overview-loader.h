/* Loads the overview of the range while its page is shown. Of a trace that is still being read, it loads the beginning.
 */

#pragma once

#include "analysis/findings/sl-overview.h"
#include "session/sl-loader.h"
#include "session/sl-session.h"

#define SL_TYPE_OVERVIEW_LOADER (sl_overview_loader_get_type ())
G_DECLARE_FINAL_TYPE (SlOverviewLoader, sl_overview_loader, SL, OVERVIEW_LOADER, SlLoader)

SlOverviewLoader *sl_overview_loader_new (SlSession *session);

/* The latest, or NULL. It stays while the next is worked out. */
SlOverview *sl_overview_loader_get (SlOverviewLoader *self);
/* Whether that is of another range or another rule than the present ones. */
gboolean sl_overview_loader_is_stale (SlOverviewLoader *self);
