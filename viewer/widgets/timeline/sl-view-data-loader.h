/* Keeps a widget supplied with the view data of its viewport, off the main thread.
 *
 * A quick query answers from the level-of-detail tree and the cache. If that is coarse, it stands in while a deep one
 * decodes. Then the next segment in the direction of travel is read ahead. */

#pragma once

#include <gtk/gtk.h>

#include "session/sl-session.h"

typedef struct _SlViewDataLoader SlViewDataLoader;

/* @widget is drawn again whenever the view data changes. Both must outlive the loader. */
SlViewDataLoader *sl_view_data_loader_new (GtkWidget *widget, SlSession *session, SlEffort most_effort);
void sl_view_data_loader_free (SlViewDataLoader *self);

/* Asks for the guint32 rows in @needed, and takes those in @nearby along when a query has to be made. */
void sl_view_data_loader_want (SlViewDataLoader *self, SlRange time, guint level, const GArray *needed, GArray *nearby);
/* The best that there is, or NULL. Once there is one, it is replaced only from the main loop. */
const SlViewData *sl_view_data_loader_get (SlViewDataLoader *self);
/* Whether the view data is all that was last asked for. */
gboolean sl_view_data_loader_is_settled (SlViewDataLoader *self);
