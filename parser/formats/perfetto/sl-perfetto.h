/* Perfetto's protobuf traces. docs/formats/perfetto.md has the rules. */

#pragma once

#include "formats/common/sl-format.h"

extern const SlFormat sl_perfetto_format;
