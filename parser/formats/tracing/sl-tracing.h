#pragma once

#include "formats/common/sl-format.h"

/* The JSON lines of Rust's tracing-subscriber. See docs/formats/rust-tracing.md. */
extern const SlFormat sl_tracing_format;
