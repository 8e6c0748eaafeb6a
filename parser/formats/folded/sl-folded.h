#pragma once

#include "formats/sl-format.h"

extern const SlFormat sl_folded_format;
