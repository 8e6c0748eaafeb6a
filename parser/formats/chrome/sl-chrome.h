#pragma once

#include "formats/common/sl-format.h"

/* Chrome's trace-event JSON. See docs/formats/chrome-json.md. */
extern const SlFormat sl_chrome_format;
