#pragma once

#include <adwaita.h>

/* The welcome page's rows that open this computer's boot, and list its earlier ones. */
GtkWidget *sl_boot_rows_new (void);
