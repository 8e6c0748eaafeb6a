/* The controls by which Compare is asked for another value or another threshold. */

#pragma once

#include "session/sl-session.h"

#include <gtk/gtk.h>

/* Of a profile, its values. Of a trace, its spans and then its values. */
GtkWidget *sl_compared_value_chooser_new (SlSession *session);
GtkWidget *sl_threshold_chooser_new (SlSession *session);
