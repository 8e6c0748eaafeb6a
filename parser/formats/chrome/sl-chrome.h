#pragma once

#include "formats/common/sl-format.h"

/* Chrome's trace-event JSON. See docs/formats/chrome-json.md. */
extern const SlFormat sl_chrome_format;

/* A build: Ninja's log with any of clang's time traces, or those traces alone. docs/formats/builds.md has the rules. */
extern const SlFormat sl_ninja_format;
extern const SlFormat sl_clang_format;
