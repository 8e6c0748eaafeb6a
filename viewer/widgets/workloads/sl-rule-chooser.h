/* A button that names the workload rule in force, and offers the others with a preview of their keys. */

#pragma once

#include <adwaita.h>

#include "session/sl-session.h"

#define SL_TYPE_RULE_CHOOSER (sl_rule_chooser_get_type ())
G_DECLARE_FINAL_TYPE (SlRuleChooser, sl_rule_chooser, SL, RULE_CHOOSER, AdwBin)

GtkWidget *sl_rule_chooser_new (SlSession *session);
