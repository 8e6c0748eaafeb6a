/* Traces from before Go 1.22 are translated into the later layout, as one generation, and then read like any other. */

#pragma once

#include "io/sl-source.h"

/* The translation keeps the header of @old, and ends its generation with a mark. @folder is as for a spool. */
SlSource *go_old_translate (SlSource *old, guint minor, const char *folder, GError **error);
