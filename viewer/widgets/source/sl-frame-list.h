/* The frames of a stack, one on each line. A frame's file and line are a link to its source. */

#pragma once

#include "widgets/source/sl-source-view.h"

/* Lists @n_frames of @frames, which are SlFrame, from @first on. A link shows its line in @source or, if that is NULL,
 * below its frame. */
GtkWidget *sl_frame_list_new (const GArray *frames, guint first, guint n_frames, SlSourceView *source);

/* Marks a frame, by its index in the stack, and shows its source if it has a line. */
void sl_frame_list_choose (GtkWidget *widget, guint index);
/* Only marks it. */
void sl_frame_list_mark (GtkWidget *widget, guint index);
