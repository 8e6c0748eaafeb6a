/* Hands a painted image to the renderer, in the way that is quickest for it. */

#pragma once

#include <gtk/gtk.h>

/* @image covers @widget, in the device's pixels. The nodes hold references to it, and it must not change until they go.
 */
void sl_snapshot_append_image (GtkSnapshot *snapshot, GtkWidget *widget, cairo_surface_t *image);
