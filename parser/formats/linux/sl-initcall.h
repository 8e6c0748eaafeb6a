/* The log of a Linux kernel that was booted with initcall_debug. docs/formats/linux-initcall.md has the rules. */

#pragma once

#include "formats/common/sl-format.h"

extern const SlFormat sl_initcall_format;
