#pragma once

/* A whole boot of a Linux system that runs systemd. docs/formats/systemd.md has the rules. */

#include "formats/common/sl-format.h"

extern const SlFormat sl_systemd_format;
