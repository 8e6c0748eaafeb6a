/* Keeps view data of the search's matches for a timeline, wherever that takes only a few segments. */

#pragma once

#include <gtk/gtk.h>

#include "session/sl-session.h"

typedef struct _SlMatchLoader SlMatchLoader;

/* It draws @widget again when there is a better view data. Both must outlive it. */
SlMatchLoader *sl_match_loader_new (GtkWidget *widget, SlSession *session);
void sl_match_loader_free (SlMatchLoader *self);

/* The best view data so far for the scene, or NULL. @rows are those in view and near it. */
const SlViewData *sl_match_loader_get (SlMatchLoader *self, const SlScene *scene, guint level, GArray *rows);
gboolean sl_match_loader_is_busy (SlMatchLoader *self);
