/* The Overview's short tables. Each is a panel, or NULL if it would be empty. They lead to the pages that have more. */

#pragma once

#include <gtk/gtk.h>

#include "analysis/findings/sl-overview.h"
#include "session/sl-session.h"

GtkWidget *sl_requests_table_new (SlSession *session, SlOverview *overview);
/* Of the greatest groups of @stacks if they are split, and else of their functions. @stacks may be NULL. */
GtkWidget *sl_heaviest_table_new (SlSession *session, SlStacks *stacks);
GtkWidget *sl_phases_table_new (SlSession *session);
GtkWidget *sl_collections_table_new (const SlRuntime *runtime);
GtkWidget *sl_figures_table_new (SlSession *session, const SlRuntime *runtime);
