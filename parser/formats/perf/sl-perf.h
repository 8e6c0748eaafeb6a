/* The text of `perf script`. docs/formats/perf.md has the rules. */

#pragma once

#include "formats/common/sl-format.h"

extern const SlFormat sl_perf_format;
