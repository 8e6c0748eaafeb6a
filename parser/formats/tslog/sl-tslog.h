/* The boot profiles of FreeBSD and NetBSD. docs/formats/tslog.md has the rules. */

#pragma once

#include "formats/common/sl-format.h"

extern const SlFormat sl_tslog_format;
