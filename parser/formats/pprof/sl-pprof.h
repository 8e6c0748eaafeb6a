#pragma once

#include "formats/sl-format.h"

extern const SlFormat sl_pprof_format;
