/* Keeps a widget supplied with a picture of its viewport, off the main thread.
 *
 * A quick query answers from the summary and the cache. If that is coarse, it stands in while a deep one decodes.
 * Then the next segment in the direction of travel is read ahead. */

#pragma once

#include <gtk/gtk.h>

#include "session/sl-session.h"

typedef struct _SlPictureFeed SlPictureFeed;

/* @widget is drawn again whenever the picture changes. Both must outlive the feed. */
SlPictureFeed *sl_picture_feed_new (GtkWidget *widget, SlSession *session, SlEffort most_effort);
void sl_picture_feed_free (SlPictureFeed *self);

/* Asks for the guint32 rows in @needed, and takes those in @nearby along when a query has to be made. */
void sl_picture_feed_want (SlPictureFeed *self, SlRange time, guint level, const GArray *needed, GArray *nearby);
/* The best that there is, or NULL. Once there is one, it is replaced only from the main loop. */
const SlPicture *sl_picture_feed_get (SlPictureFeed *self);
/* Whether the picture is all that was last asked for. */
gboolean sl_picture_feed_is_settled (SlPictureFeed *self);
