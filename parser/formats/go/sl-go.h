/* Go execution traces, from Go 1.11 to 1.27. docs/formats/go.md says how they are read. */

#pragma once

#include "formats/common/sl-format.h"

extern const SlFormat sl_go_format;
