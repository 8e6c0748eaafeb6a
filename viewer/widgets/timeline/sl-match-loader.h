/* Keeps a picture of the search's matches for a timeline, wherever that takes only a few segments. */

#pragma once

#include <gtk/gtk.h>

#include "session/sl-session.h"

typedef struct _SlMatchFeed SlMatchFeed;

/* It draws @widget again when there is a better picture. Both must outlive it. */
SlMatchFeed *sl_match_feed_new (GtkWidget *widget, SlSession *session);
void sl_match_feed_free (SlMatchFeed *self);

/* The best picture so far for the scene, or NULL. @rows are those in view and near it. */
const SlPicture *sl_match_feed_get (SlMatchFeed *self, const SlScene *scene, guint level, GArray *rows);
gboolean sl_match_feed_is_busy (SlMatchFeed *self);
