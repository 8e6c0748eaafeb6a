/* V8's .cpuprofile, as `node --cpu-prof` writes it. docs/formats/v8.md has the rules. */

#pragma once

#include "formats/common/sl-format.h"

extern const SlFormat sl_cpuprofile_format;
