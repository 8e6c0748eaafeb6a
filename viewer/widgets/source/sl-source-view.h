/* The source around one line of a stack, with what each line costs in the margin. Where the file is not found, it
 * offers to locate the project. Its text is left out of exported images. */

#pragma once

#include <adwaita.h>

#include "analysis/stacks/sl-top.h"

#define SL_TYPE_SOURCE_VIEW (sl_source_view_get_type ())
G_DECLARE_FINAL_TYPE (SlSourceView, sl_source_view, SL, SOURCE_VIEW, GtkBox)

/* It is at least @n_lines high. */
SlSourceView *sl_source_view_new (int n_lines);

/* @frame must have a file and a line. */
void sl_source_view_show (SlSourceView *self, const SlFrame *frame);
/* Shows a function at its heaviest line. @stacks have lines. Returns FALSE if they have none of that function. */
gboolean sl_source_view_show_costs (SlSourceView *self, SlStacks *stacks, const char *function);
