/* What a user can do with a session, as named actions that keys, menus, buttons and tests share. */

#pragma once

#include "session/sl-session.h"

/* The group is meant for the prefix "trace". It keeps the session, and enables each action when it applies. */
GSimpleActionGroup *sl_actions_new (SlSession *session);
