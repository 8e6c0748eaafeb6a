/* .NET's NetTrace, versions 4 to 6. */

#pragma once

#include "formats/common/sl-format.h"

extern const SlFormat sl_nettrace_format;
