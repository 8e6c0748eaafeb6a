/* Under a boot's timeline: self time on the boot path by name, the sum of the ticked rows, and a name's callers.
 * Its selected row is the name of the selected span, and choosing a row selects that name's longest call. */

#pragma once

#include <adwaita.h>

#include "session/sl-session.h"

#define SL_TYPE_BOOT_PANEL (sl_boot_panel_get_type ())
G_DECLARE_FINAL_TYPE (SlBootPanel, sl_boot_panel, SL, BOOT_PANEL, AdwBin)

GtkWidget *sl_boot_panel_new (SlSession *session);
