/* The way from the top of a flame graph to its focus, as buttons. */

#pragma once

#include <gtk/gtk.h>

/* Fills @box for a focus as in SlFlameChoice, and hides it without one. A button activates "flame.keep" with the number
 * of names up to its own. */
void sl_breadcrumbs_show (GtkBox *box, const char *focus);
/* The first @n_names of a focus, or all but the last if that is negative. NULL if that leaves none. */
char *sl_breadcrumbs_cut (const char *focus, int n_names);
