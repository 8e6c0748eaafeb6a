#pragma once

#include "formats/common/sl-format.h"

extern const SlFormat sl_pprof_format;
