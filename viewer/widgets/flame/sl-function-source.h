/* The source of the function that is selected in the flame graph. It is hidden while there is none. */

#pragma once

#include <gtk/gtk.h>

#include "session/sl-session.h"

GtkWidget *sl_function_source_new (SlSession *session);
