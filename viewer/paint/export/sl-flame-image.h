/* A flame graph as a picture in a file. */

#pragma once

#include "paint/charts/sl-flame-paint.h"

/* @name is the trace's. A scene without a height is given all that it needs. The ending of @path chooses the format. */
gboolean sl_flame_image_save (SlFlameScene *scene, const char *name, gboolean is_dark, const char *path,
                              GError **error);
