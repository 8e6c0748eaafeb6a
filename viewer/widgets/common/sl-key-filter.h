/* The keys of a page's search entry. */

#pragma once

#include <gtk/gtk.h>

/* Ctrl+F and / in @page go to @entry. There Enter goes on to @target, and so does Escape, which first clears it. */
void sl_key_filter_setup (GtkSearchEntry *entry, GtkWidget *page, GtkWidget *target);
