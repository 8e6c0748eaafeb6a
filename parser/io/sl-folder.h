#pragma once

#include "io/sl-error.h"

/* The paths of the regular files in @folder, and below it if @descends, whose names @is_wanted takes: the shallowest
 * first, and then by name. It follows links to folders, but visits none twice, and passes over hidden ones. */
GStrv sl_folder_search (const char *folder, gboolean (*is_wanted) (const char *name), gboolean descends,
                        GCancellable *cancellable, GError **error);
