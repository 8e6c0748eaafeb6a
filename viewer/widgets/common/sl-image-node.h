/* Hands a painted image to the renderer, in the way that is quickest for it. */

#pragma once

#include <gtk/gtk.h>

/* @image covers @widget, in the device's pixels. It must not change while the nodes hold references to it. */
void sl_snapshot_append_image (GtkSnapshot *snapshot, GtkWidget *widget, cairo_surface_t *image);
