/* The timeline as a picture in a file: all of its rows, or a boot's chart with its costliest names. */

#pragma once

#include "paint/timeline/sl-scene.h"

#define SL_IMAGE_MAX_SIDE 16384

typedef struct
{
  SlLodTree *lod_tree; /* of the whole trace */
  const char *name;    /* of the trace */
  const SlRule *workload;
  const char *only_name; /* as in a scene; likewise the next two */
  SlColouring colouring;
  SlBootView boot;
  gboolean is_boot_chart; /* only the path and its holders, over a table */
  SlRange view;
  SlRange range;    /* empty if none is to be shown */
  SlRange counted;  /* by a boot's totals and table */
  SlSearch *search; /* whose matches stand out, or NULL */
  int width;
  int height; /* 0 makes a boot's chart as high as it needs */
  gboolean is_dark;
} SlTimelineImage;

/* The ending of @path chooses PNG, SVG or PDF. Sets the height, if it was 0. */
gboolean sl_timeline_image_save (SlTimelineImage *self, const char *path, GCancellable *cancellable, GError **error);
